//! The computing core of ntangle, which compares networks by their connected subgraphs. It has no Python in
//! it.
//!
//! | To | See |
//! |---|---|
//! | Read a file | [`text`] |
//! | Make a [`Graph`] from a list of links | [`graph::clean()`] |
//! | Compute signatures | [`sampling::levels`], [`batch::signatures`] |
//! | Describe and compare networks | [`profile`], [`descriptors`], [`aligned`], [`distance`] |
//! | Measure nodes, edges and paths | [`measures`] |
//! | Test, explain and track differences | [`explain`], [`contrast`], [`evolution`] |
//!
//! Long functions take a [`Control`], which they poll and report progress to, and spread their work over the
//! current rayon pool. No result depends on the number of threads or on the CPU's vector width.

pub mod aligned;
pub mod batch;
pub mod contrast;
pub mod control;
pub mod decimal;
pub mod descriptors;
pub mod distance;
pub mod error;
pub mod evolution;
pub mod explain;
pub mod graph;
mod inverted_index;
pub mod measures;
pub mod pool;
pub mod profile;
pub mod random;
pub mod sampling;
pub mod signature;
mod simd;
mod sorting;
pub mod text;

pub use control::{Control, Monitor};
pub use error::{Error, Result};
pub use graph::Graph;
