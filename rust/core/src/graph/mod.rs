//! Simple undirected graphs, and the one rule that makes them from raw input.

mod bit_rows;
mod clean;
mod components;
mod cuts;
mod directions;
mod edge_index;
mod ids;
mod memory;
mod network;
mod reading;
mod relabel;

mod square;
mod twins;

pub use bit_rows::{BitRows, Line, has_bit, set_bit};
pub use clean::{Changes, Listing, clean};
pub use components::Components;
pub use cuts::{Negative, WEIGHT_SHARES};
pub use directions::{Directions, IN, MUTUAL, OUT, Pair, turned};
pub use edge_index::EdgeIndex;
pub use ids::{NodeIds, integer_id};
pub use memory::{ensure_room, expect, prefer_huge_pages, zeroed};
pub use network::{ArcRows, Network};
pub use reading::{Remarks, Selection, read};
pub use square::{Square, of_square};
pub use twins::Twins;

use crate::sorting::counts_to_starts;
use crate::{Control, Result};

/// The most nodes in a graph, so that an index fits 31 bits.
pub const MAX_NODES: usize = (1 << 31) - 1;
/// The most edges in a graph, so that a position in the adjacency array fits 31 bits.
pub const MAX_EDGES: usize = (1 << 30) - 1;

/// A simple undirected graph in compressed sparse rows. A node's *row* is the list of its neighbours.
///
/// Invariants, which kernels rely on: rows are strictly increasing, symmetric, free of loops, and hold only
/// indices below `node_count`.
///
/// # Examples
///
/// ```
/// use ntangle_core::Graph;
///
/// // The repeated edge and the loop are dropped.
/// let graph = Graph::from_edges(4, [[1, 0], [0, 1], [1, 2], [2, 2]])?;
/// assert_eq!((graph.node_count(), graph.edge_count()), (4, 2));
/// assert_eq!(graph.neighbours(1), [0, 2]);
/// assert_eq!(graph.degree(3), 0);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Graph {
    offsets: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    /// The graph on `0..nodes` with these edges, less loops and repeats.
    pub fn from_edges(nodes: usize, edges: impl IntoIterator<Item = [u32; 2]>) -> Result<Graph> {
        let listing = Listing::unweighted(NodeIds::range(0, nodes), edges.into_iter().collect());
        Ok(clean(listing, None, Control::unwatched())?.graph)
    }

    /// The graph with these edges, which must be as [`edges`](Self::edges) gives them.
    fn from_sorted_edges(nodes: usize, edges: &[[u32; 2]], control: Control) -> Result<Graph> {
        // `offsets[u + 1]` serves as the next free place in the row of `u`, and so ends up at that row's end.
        let mut offsets = vec![0u32; nodes + 1];
        control.for_each(edges.as_flattened(), |&end| offsets[end as usize + 1] += 1)?;
        let total = counts_to_starts(&mut offsets[1..]);
        let mut neighbours = vec![0; total as usize];
        control.for_each(edges, |&[u, v]| {
            for (node, neighbour) in [(u, v), (v, u)] {
                neighbours[offsets[node as usize + 1] as usize] = neighbour;
                offsets[node as usize + 1] += 1;
            }
        })?;
        Ok(Graph { offsets, neighbours })
    }

    #[inline(always)]
    pub fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    #[inline(always)]
    pub fn nodes(&self) -> std::ops::Range<u32> {
        0..self.node_count() as u32
    }

    #[inline(always)]
    pub fn degree(&self, node: u32) -> u32 {
        self.offsets[node as usize + 1] - self.offsets[node as usize]
    }

    pub fn max_degree(&self) -> u32 {
        self.offsets.windows(2).map(|row| row[1] - row[0]).max().unwrap_or(0)
    }

    #[inline(always)]
    pub fn neighbours(&self, node: u32) -> &[u32] {
        &self.neighbours[self.offsets[node as usize] as usize..self.offsets[node as usize + 1] as usize]
    }

    /// The neighbours whose index is larger than the node's own. Each edge is in one such list.
    #[inline(always)]
    pub fn larger_neighbours(&self, node: u32) -> &[u32] {
        let row = self.neighbours(node);
        &row[row.partition_point(|&other| other < node)..]
    }

    /// Where each node's row starts in [`adjacency`](Self::adjacency), then the total.
    #[inline(always)]
    pub fn offsets(&self) -> &[u32] {
        &self.offsets
    }

    /// All rows, end to end.
    #[inline(always)]
    pub fn adjacency(&self) -> &[u32] {
        &self.neighbours
    }

    /// Each edge once, smaller end first, in sorted order.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        self.nodes().flat_map(|u| self.larger_neighbours(u).iter().map(move |&v| [u, v]))
    }
}
