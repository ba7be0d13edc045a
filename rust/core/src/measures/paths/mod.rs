//! Shortest paths between all pairs, searched from many sources at once, one component at a time.

mod betweenness;
mod bfs;
mod brandes;
mod component;
mod distances;
mod shells;

pub use betweenness::Betweenness;
pub use component::ComponentGraph;
pub use distances::Distances;
pub use shells::{Shell, shell_seconds, shells};

/// The number of sources that stand for all the nodes of a component too large for an exact answer.
pub const PIVOTS: usize = 256;
