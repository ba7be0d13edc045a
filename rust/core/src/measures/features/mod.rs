//! The named features of a network, in groups. A value that is undefined is NaN.

mod order;
mod structural;

use std::borrow::Cow;
use std::cell::OnceCell;

use super::summary::FeatureRow;
use super::{bipartite, directed, triangles, weighted};
use crate::graph::{Components, Listing, Network, NodeIds, Twins, clean};
use crate::{Control, Error, Graph, Result};

/// Features that are measured, and offered to a model, together.
#[derive(Clone, Copy)]
pub struct Group {
    pub name: &'static str,
    /// Roughly its time relative to the other groups, for the progress bar.
    cost: f64,
    /// Adds its features to the row. It must add the same names for every network, even an empty one.
    describe: fn(&MeasuredNetwork, &mut FeatureRow, Control) -> Result<()>,
}

/// Every group. A new one needs only a row here.
pub const GROUPS: &[Group] = &[
    Group { name: "basic", cost: 1.0, describe: |of, row, control| of.basic(row, control) },
    Group { name: "local", cost: 1.0, describe: |of, row, control| of.local(row, control) },
    Group { name: "paths", cost: 10.0, describe: |of, row, control| of.paths(row, control) },
    Group { name: "tangle", cost: 1.0, describe: |of, row, control| of.tangle(row, control) },
    Group { name: "pca", cost: 1.0, describe: |of, row, control| of.histograms(row, control) },
    Group {
        name: "bipartite",
        cost: 10.0,
        describe: |of, row, control| {
            bipartite::describe(of.graph, &of.sides(control)?, of.seed, row, control)
        },
    },
    Group {
        name: "weighted",
        cost: 3.0,
        describe: |of, row, control| weighted::describe(of.network, &of.triangles(control)?.0, row, control),
    },
    Group {
        name: "directed",
        cost: 3.0,
        describe: |of, row, control| directed::describe(of.network, row, control),
    },
];

impl Group {
    pub fn named(name: &str) -> Result<Group> {
        let found = GROUPS.iter().find(|group| group.name == name);
        found.copied().ok_or_else(|| Error::Input(format!("there is no feature group {name:?}")))
    }

    /// The names of its features, which are the same for every network.
    pub fn features(self) -> Result<Vec<String>> {
        let mut row = FeatureRow { names: Some(Vec::new()), ..FeatureRow::default() };
        let empty = clean(Listing::unweighted(NodeIds::range(0, 0), Vec::new()), None, Control::unwatched())?;
        (self.describe)(&MeasuredNetwork::new(&empty, None, 0), &mut row, Control::unwatched())?;
        Ok(row.names.unwrap_or_default())
    }
}

/// The features of these groups, end to end. `sides` are inferred if they are needed and not given.
///
/// # Examples
///
/// ```
/// use ntangle_core::Control;
/// use ntangle_core::graph::{Listing, NodeIds, clean};
/// use ntangle_core::measures::features::{Group, features};
///
/// let control = Control::unwatched();
/// let triangle = Listing::unweighted(NodeIds::range(0, 3), vec![[0, 1], [1, 2], [2, 0]]);
/// let basic = Group::named("basic")?;
/// let values = features(&clean(triangle, None, control)?, None, &[basic], 0, control)?;
/// assert_eq!(basic.features()?[..4], ["nodes", "edges", "mean_degree", "triangles"]);
/// assert_eq!(values[..4], [3.0, 3.0, 2.0, 1.0]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
pub fn features(
    network: &Network,
    sides: Option<&[bool]>,
    groups: &[Group],
    seed: u64,
    control: Control,
) -> Result<Vec<f64>> {
    let (measured, mut row) = (MeasuredNetwork::new(network, sides, seed), FeatureRow::default());
    let total: f64 = groups.iter().map(|group| group.cost).sum();
    for group in groups {
        (group.describe)(&measured, &mut row, control.part(group.cost / total))?;
    }
    Ok(row.values)
}

/// A network, with the measures that several groups need. Each is computed when it is first asked for.
struct MeasuredNetwork<'a> {
    network: &'a Network,
    graph: &'a Graph,
    sides: Option<&'a [bool]>,
    seed: u64,
    components: OnceCell<Components>,
    twins: OnceCell<Twins>,
    /// The triangles on each edge and at each node.
    triangles: OnceCell<(Vec<u32>, Vec<u64>)>,
}

fn once<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

impl<'a> MeasuredNetwork<'a> {
    fn new(network: &'a Network, sides: Option<&'a [bool]>, seed: u64) -> Self {
        MeasuredNetwork {
            network,
            graph: &network.graph,
            sides,
            seed,
            components: OnceCell::new(),
            twins: OnceCell::new(),
            triangles: OnceCell::new(),
        }
    }

    fn components(&self, control: Control) -> Result<&Components> {
        once(&self.components, || Components::of(self.graph, control))
    }

    fn twins(&self, control: Control) -> Result<&Twins> {
        once(&self.twins, || Ok(Twins::of(self.graph, usize::MAX, control)?.unwrap_or_default()))
    }

    fn triangles(&self, control: Control) -> Result<&(Vec<u32>, Vec<u64>)> {
        once(&self.triangles, || {
            let per_edge = triangles::per_edge(self.graph, control)?;
            triangles::per_node(self.graph, &per_edge, control).map(|per_node| (per_edge, per_node))
        })
    }

    /// The sides that the network declares, or else those that its structure implies.
    fn sides(&self, control: Control) -> Result<Cow<'a, [bool]>> {
        match self.sides {
            Some(sides) => Ok(sides.into()),
            None => bipartite::infer_sides(self.graph, control).map(Cow::Owned),
        }
    }
}
