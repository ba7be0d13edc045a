//! The distance of the normalised Weisfeiler-Lehman subtree kernel.
//!
//! Method. Count the nodes of each colour before refinement and after each round. The kernel `k` is the
//! cosine between two networks' counts, and the distance is `sqrt(2 - 2k)`.
//!
//! Invariant. Keys are colours, by round and then in increasing order. Values are whole numbers, so their dot
//! products are exact.
//!
//! Cost. A pass over the edges and a sort of the nodes for each round.
//!
//! Source. Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman graph kernels",
//! Journal of Machine Learning Research 12, 2011.

use super::sparse;
use crate::distance::{Descriptor, Input, Kernel, View};
use crate::measures::wl::Colours;
use crate::{Control, Result};

/// The usual depth, and the default of the GraKeL library.
const ROUNDS: usize = 5;

pub struct Subtrees;

impl Kernel for Subtrees {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let graph = &input.network.graph;
        if graph.node_count() == 0 {
            return Ok(sparse::of_no_nodes());
        }
        let colours = Colours::refine(graph, input.labels, None, ROUNDS, control)?;
        let mut descriptor = Descriptor::default();
        for round in 0..=ROUNDS {
            let counts = colours.counts(round, control)?;
            descriptor.keys.extend(counts.iter().map(|&(colour, _)| colour));
            descriptor.values.extend(counts.iter().map(|&(_, nodes)| f64::from(nodes)));
        }
        Ok(descriptor)
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        sparse::from_overlaps(
            rows,
            lines,
            control,
            #[inline(always)]
            |count| count * count,
            #[inline(always)]
            |overlap, ours, theirs| (2.0 - 2.0 * overlap / (ours * theirs).sqrt()).max(0.0).sqrt(),
        )
    }
}
