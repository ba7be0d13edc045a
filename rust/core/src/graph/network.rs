//! A cleaned graph with all that its input said of its links: ids, weights and directions.

use super::directions::{Directions, IN, OUT, Pair, turned};
use super::{Changes, EdgeIndex, Graph, NodeIds};
use crate::sorting::{counts_to_starts, positions_in};
use crate::{Control, Result};

/// A cleaned graph with its nodes in label order, and with its ids, weights and directions.
/// [`clean`](super::clean()) makes one.
///
/// # Examples
///
/// ```
/// use ntangle_core::Control;
/// use ntangle_core::graph::{Listing, NodeIds, clean};
///
/// let control = Control::unwatched();
/// let (links, weights) = (vec![[0, 1], [1, 0], [2, 1]], Some(vec![5.0, 1.0, 3.0]));
/// let network = clean(Listing { ids: NodeIds::range(0, 3), links, weights, directed: true }, None, control)?;
///
/// // The graph is undirected, and an edge weighs as much as its stronger arc.
/// assert_eq!(network.graph.edge_count(), 2);
/// assert_eq!(network.weights, Some(vec![5.0, 3.0]));
///
/// // The arcs are kept too. A cut keeps those that weigh at least its threshold.
/// let strong = network.cut(2.0, control)?;
/// assert_eq!(strong.arcs().collect::<Vec<_>>(), [([0, 1], 5.0), ([2, 1], 3.0)]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Network {
    pub graph: Graph,
    pub ids: NodeIds,
    /// In the order of [`Graph::edges`]. An edge weighs as much as the stronger of its two arcs.
    pub weights: Option<Vec<f64>>,
    pub directions: Directions,
    /// Whether the input said that its links have a direction. A plain edge list keeps the directions in
    /// which it was written, but does not say whether they mean anything.
    pub declared: bool,
    /// The position in the listing's ids of each node, unless the order is the same.
    pub origin: Option<Vec<u32>>,
    /// The position in the listing's links at which each edge is first listed, if that was asked for.
    pub edge_origin: Option<Vec<u32>>,
    pub changes: Changes,
}

/// The arcs that leave each node, in compressed sparse rows. Rows are strictly increasing.
#[derive(Debug, Clone)]
pub struct ArcRows {
    pub offsets: Vec<u32>,
    pub neighbours: Vec<u32>,
    /// One for each of `neighbours`, if the network has weights.
    pub weights: Option<Vec<f64>>,
}

impl ArcRows {
    #[inline(always)]
    pub fn row(&self, node: u32) -> &[u32] {
        &self.neighbours[self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize]
    }
}

impl Network {
    /// Each edge, smaller end first, with its arcs. Without weights, each arc weighs 1.
    pub fn pairs(&self) -> impl Iterator<Item = ([u32; 2], Pair)> {
        let weight = |edge| self.weights.as_ref().map_or(1.0, |weights| weights[edge]);
        self.graph.edges().zip(self.directions.pairs((0..self.graph.edge_count()).map(weight)))
    }

    /// Each arc as `[source, target]` with its weight, in the order of the edges. An undirected edge gives
    /// two.
    pub fn arcs(&self) -> impl Iterator<Item = ([u32; 2], f64)> {
        self.pairs().flat_map(|([u, v], Pair { way, weights })| {
            let out = (way & OUT != 0).then_some(([u, v], weights[0]));
            out.into_iter().chain((way & IN != 0).then_some(([v, u], weights[1])))
        })
    }

    /// For each entry of [`Graph::adjacency`]: [`OUT`], [`IN`] or both, as seen from the row's node.
    pub fn ways(&self, control: Control) -> Result<Vec<u8>> {
        let mut ways = vec![0; self.graph.adjacency().len()];
        let mut next = self.graph.offsets().to_vec();
        control.for_each(self.pairs(), |([u, v], Pair { way, .. })| {
            for (node, way) in [(u, way), (v, turned(way))] {
                ways[next[node as usize] as usize] = way;
                next[node as usize] += 1;
            }
        })?;
        Ok(ways)
    }

    /// The targets of each node's arcs. It takes time in proportion to the nodes and edges.
    pub fn out_rows(&self, control: Control) -> Result<ArcRows> {
        // `offsets[u + 1]` serves as the next free place in the row of `u`, and so ends up at that row's end.
        let mut offsets = vec![0u32; self.graph.node_count() + 1];
        control.for_each(self.arcs(), |([source, _], _)| offsets[source as usize + 1] += 1)?;
        let total = counts_to_starts(&mut offsets[1..]) as usize;
        let (mut neighbours, mut weights) = (vec![0; total], self.weights.as_ref().map(|_| vec![0.0; total]));
        // The edges are sorted, so each row receives its targets in order.
        control.for_each(self.arcs(), |([source, target], weight)| {
            let next = &mut offsets[source as usize + 1];
            neighbours[*next as usize] = target;
            if let Some(weights) = &mut weights {
                weights[*next as usize] = weight;
            }
            *next += 1;
        })?;
        Ok(ArcRows { offsets, neighbours, weights })
    }

    /// Sets `edge_origin` from the links of the listing that was cleaned.
    pub(super) fn trace_edges(&mut self, listed: &[[u32; 2]], control: Control) -> Result<()> {
        let node_of = self.origin.as_deref().map(|origin| positions_in(origin, control)).transpose()?;
        let index = EdgeIndex::of(&self.graph);
        let mut first = vec![u32::MAX; self.graph.edge_count()];
        control.for_each(listed.iter().zip(0..), |(link, place)| {
            let [u, v] = link.map(|end| node_of.as_ref().map_or(end, |nodes| nodes[end as usize]));
            if let Some(edge) = index.position(u, v) {
                first[edge] = first[edge].min(place);
            }
        })?;
        self.edge_origin = Some(first);
        Ok(())
    }
}
