//! What a signature is: for each subgraph size, a distribution of each statistic.

use num_bigint::BigUint;

/// A whole number measured on a connected induced subgraph.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statistic {
    Edges,
    MaxDegree,
    Triangles,
    Leaves,
    /// The pairs that have an arc each way.
    Mutual,
    /// The nodes that no arc of the subgraph enters.
    Sources,
    /// The nodes that no arc of the subgraph leaves.
    Sinks,
}

impl Statistic {
    /// The statistics that ignore direction.
    pub const ALL: [Statistic; 4] = [Self::Edges, Self::MaxDegree, Self::Triangles, Self::Leaves];
    /// The statistics that need the direction of each link.
    pub const DIRECTED: [Statistic; 3] = [Self::Mutual, Self::Sources, Self::Sinks];

    pub fn is_directed(self) -> bool {
        Self::DIRECTED.contains(&self)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Edges => "edges",
            Self::MaxDegree => "max_degree",
            Self::Triangles => "triangles",
            Self::Leaves => "leaves",
            Self::Mutual => "mutual",
            Self::Sources => "sources",
            Self::Sinks => "sinks",
        }
    }

    /// The smallest and largest values on connected graphs of `n >= 3` nodes.
    pub fn range(self, n: u32) -> (u32, u32) {
        match self {
            Self::Edges => (n - 1, n * (n - 1) / 2),
            Self::MaxDegree => (2, n - 1),
            Self::Triangles => (0, n * (n - 1) * (n - 2) / 6),
            Self::Leaves | Self::Sources | Self::Sinks => (0, n - 1),
            Self::Mutual => (0, n * (n - 1) / 2),
        }
    }
}

/// A sparse distribution: increasing values, each with a positive probability. It is empty if there is no
/// sample.
///
/// # Examples
///
/// ```
/// use ntangle_core::signature::Histogram;
///
/// let histogram = Histogram::from_weights([(3, 6.0), (4, 0.0), (5, 2.0)]);
/// assert_eq!(histogram.values, [3, 5]);
/// assert_eq!(histogram.probabilities, [0.75, 0.25]);
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Histogram {
    pub values: Vec<u32>,
    pub probabilities: Vec<f64>,
}

impl Histogram {
    /// Normalises `(value, weight)` pairs that come in increasing order of value.
    pub fn from_weights(weights: impl IntoIterator<Item = (u32, f64)>) -> Self {
        let (values, mut probabilities): (Vec<u32>, Vec<f64>) =
            weights.into_iter().filter(|&(_, weight)| weight > 0.0).unzip();
        let total: f64 = probabilities.iter().sum();
        probabilities.iter_mut().for_each(|weight| *weight /= total);
        Histogram { values, probabilities }
    }
}

/// The number of connected induced subgraphs of one size.
#[derive(Debug, Clone, PartialEq)]
pub struct Count {
    /// Its natural logarithm, which is minus infinity for none.
    pub log: f64,
    pub exact: Option<BigUint>,
}

/// A signature at one size.
#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    /// One for each statistic asked for, in that order.
    pub histograms: Vec<Histogram>,
    /// A 95% bound on the KS error of each histogram: 0 if they are exact, NaN if they are empty.
    pub error: f64,
    /// Known in the uniform ensemble only.
    pub count: Option<Count>,
}

impl Level {
    /// The level of a size that no component reaches.
    pub fn out_of_reach(statistics: usize, count: Option<Count>) -> Self {
        Level { histograms: vec![Histogram::default(); statistics], error: f64::NAN, count }
    }
}
