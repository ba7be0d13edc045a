//! Networks on shared nodes: their alignment by node id, and the distances that compare them pair by pair.
//!
//! A network is treated as a vector with an entry for each pair of nodes. The entry is the link's weight, or
//! zero if the network has no such link or lacks one of the nodes.
//!
//! | Module | Job |
//! |---|---|
//! | `links` | Stores one network's vector as a descriptor, and reads it back |
//! | `deltacon` | Computes the vector of node affinities that DeltaCon uses in place of the links |
//! | `alignment` | Gives the nodes and pairs of many networks one numbering |
//! | `products`, `dense_product` | Compute the dot products of all the vectors at once |
//! | `kernels` | Turns the dot products into distances |
//! | `overlap` | Finds which networks share enough nodes to be compared in this way |
//! | `table` | Lays the vectors out as a sparse table, for tests of single edges |

mod alignment;
mod deltacon;
mod dense_product;
mod kernels;
mod links;
mod overlap;
mod products;
mod table;

pub use kernels::KERNELS;
pub use overlap::{LEAST_OVERLAP, overlapping_groups};
pub use table::PairTable;
