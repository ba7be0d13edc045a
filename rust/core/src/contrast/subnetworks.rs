//! The network-based statistic: the number of edges in a connected set of edges whose statistics all pass a
//! threshold.
//!
//! Method. The edges that pass in one null draw are joined by union-find, and the largest set is kept.
//!
//! Cost. For each draw, one pass over its marks and over the nodes, and a union-find step for each marked
//! edge.
//!
//! Source. Zalesky, Fornito and Bullmore, "Network-based statistic: identifying differences in brain
//! networks", NeuroImage 53, 2010.

use rayon::prelude::*;

use super::LANES;
use crate::graph::Components;
use crate::{Control, Error, Result};

/// For each draw, the number of edges in the largest connected set of marked edges. `marks` is laid out as in
/// [`NullShares`](super::NullShares), with a bit for each of `ends`.
pub fn largest_subnetworks(marks: &[u16], ends: &[[u32; 2]], control: Control) -> Result<Vec<u32>> {
    let words = ends.len().div_ceil(LANES);
    if words == 0 || !marks.len().is_multiple_of(words) {
        return Err(Error::Input("each draw must have a mark for each edge".into()));
    }
    let nodes = node_count(ends);
    let largest = |marks: &[u16]| {
        let mut marked = Vec::new();
        for (&word, ends) in marks.iter().zip(ends.chunks(LANES)).filter(|&(&word, _)| word != 0) {
            marked.extend(
                ends.iter().enumerate().filter(|(lane, _)| word >> lane & 1 == 1).map(|(_, edge)| edge),
            );
        }
        let components = Components::of_edges(nodes, &marked, control)?;
        let mut edges = vec![0; components.sizes.len()];
        marked.iter().for_each(|&[end, _]| edges[components.of_node[end as usize] as usize] += 1);
        Ok(edges.into_iter().max().unwrap_or(0))
    };
    marks.par_chunks(words).map(largest).collect()
}

/// A number for each edge, which is the same for the edges of one connected set.
pub fn subnetwork_of_each_edge(ends: &[[u32; 2]], control: Control) -> Result<Vec<u32>> {
    let components = Components::of_edges(node_count(ends), ends, control)?;
    Ok(ends.iter().map(|&[end, _]| components.of_node[end as usize]).collect())
}

fn node_count(ends: &[[u32; 2]]) -> usize {
    ends.as_flattened().iter().max().map_or(0, |&last| last as usize + 1)
}
