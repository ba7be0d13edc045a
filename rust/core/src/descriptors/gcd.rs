//! The graphlet correlation distance: GCD-11, and DGCD-13 for directed networks.
//!
//! Method. Count each node's orbits, and add a dummy node whose counts are all one, as the authors do. The
//! descriptor is Spearman's correlation between each pair of orbits, and the distance is Euclidean. An orbit
//! that is constant even with the dummy has no correlation, which counts as zero.
//!
//! Invariant. Ranks are whole numbers and their products are summed exactly, so the order of the nodes does
//! not change a bit.
//!
//! Cost. That of counting the [`orbits`].
//!
//! Source. Yaveroglu and others, "Revealing the hidden language of complex networks", Scientific Reports 4,
//! 2014. Sarajlic, Malod-Dognin, Yaveroglu and Przulj, "Graphlet-based characterization of directed
//! networks", Scientific Reports 6, 2016.

use super::frequencies::Frequencies;
use super::{USE_A_CHEAPER_METRIC, check_time, orbit_columns, vectors};
use crate::distance::{Descriptor, Input, Kernel, View};
use crate::measures::ordered::DegreeOrdered;
use crate::measures::{directed_orbits, orbits};
use crate::simd::vectorised;
use crate::{Control, Result};

/// The orbits of up to four nodes that the others do not determine.
const INDEPENDENT_ORBITS: [usize; 11] = [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11];

pub struct GraphletCorrelation;

impl Kernel for GraphletCorrelation {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let graph = &input.network.graph;
        let columns = if input.directed {
            let ordered = DegreeOrdered::of(graph, control)?;
            let seconds = directed_orbits::seconds(&ordered, control)?;
            check_time("counting its directed orbits", seconds, USE_A_CHEAPER_METRIC)?;
            let ways = ordered.carry(graph, &input.network.ways(control)?, control)?;
            let mut columns = directed_orbits::count(&ordered, &ways, control)?;
            columns.iter_mut().for_each(|column| column.resize(graph.node_count(), 0));
            columns.into()
        } else {
            let mut all = orbit_columns(graph, control)?;
            INDEPENDENT_ORBITS.map(|orbit| std::mem::take(&mut all[orbit])).into()
        };
        Ok(Descriptor { values: correlations(columns, control)?, ..Descriptor::default() })
    }

    fn seconds(&self, input: Input, control: Control) -> Result<f64> {
        let seconds = if input.directed { directed_orbits::seconds } else { orbits::seconds };
        seconds(&DegreeOrdered::of(&input.network.graph, control)?, control)
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        vectors::euclidean(rows, lines, control)
    }
}

/// The upper triangle of the matrix of rank correlations, row by row.
fn correlations(columns: Vec<Vec<u64>>, control: Control) -> Result<Vec<f64>> {
    let mut ranks = Vec::with_capacity(columns.len());
    for mut column in columns {
        column.push(1);
        ranks.push(Frequencies::centred_ranks(&column, control)?);
    }
    vectorised(
        #[inline(always)]
        || {
            let mut squares = Vec::with_capacity(ranks.len());
            for column in &ranks {
                squares.push(dot(column, column));
            }
            let mut values = Vec::with_capacity(ranks.len() * ranks.len() / 2);
            for a in 0..ranks.len() {
                for b in a + 1..ranks.len() {
                    control.check()?;
                    let scale = (squares[a] * squares[b]).sqrt();
                    values.push(if scale > 0.0 { dot(&ranks[a], &ranks[b]) / scale } else { 0.0 });
                }
            }
            Ok(values)
        },
    )
}

/// The dot product of two columns of centred ranks. It is exact until it is rounded at the end.
#[inline(always)]
fn dot(a: &[i32], b: &[i32]) -> f64 {
    /// No rank is larger than the length of the column, and the cube of this length fits 63 bits.
    const SHORT: usize = 2_000_000;
    let products = a.iter().zip(b).map(|(&a, &b)| i64::from(a) * i64::from(b));
    if a.len() > SHORT {
        return products.map(i128::from).sum::<i128>() as f64;
    }
    let mut sum = 0;
    for product in products {
        sum += product;
    }
    sum as f64
}
