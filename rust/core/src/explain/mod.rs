//! Null models: permutations and sign flips of a term against a distance matrix, and graphs rewired at
//! random.

mod edge_set;
mod mantel;
mod permute;
mod rewire;

pub use mantel::mantel;
pub use permute::{NullDraws, forms, orders};
pub use rewire::{rewire, rewire_arcs};
