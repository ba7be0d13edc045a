//! Portrait divergence.
//!
//! Method. Draw an ordered pair of nodes that a path joins, where a node may be paired with itself. The
//! portrait is the joint distribution of their distance and of the number of nodes at that distance from the
//! first. The distance between two networks is the Jensen-Shannon divergence of their portraits, in base 2.
//!
//! Invariant. A key holds a distance in its high half and a number of nodes in its low half. Keys increase,
//! and their values sum to one.
//!
//! Cost. All shortest paths, by [`shells`].
//!
//! Source. Bagrow and Bollt, "An information-theoretic, all-scales approach to comparing networks", Applied
//! Network Science 4, 2019.

use super::{USE_A_CHEAPER_METRIC, check_time, sparse};
use crate::distance::{Descriptor, Input, Kernel, View, log2};
use crate::measures::paths::{Shell, shell_seconds, shells};
use crate::{Control, Result};

/// Finding all shortest paths takes at most a step for each node and edge together. With fewer steps than
/// this it takes seconds, so its time is not estimated.
const SURELY_QUICK: f64 = 1e10;

pub struct PortraitDivergence;

impl Kernel for PortraitDivergence {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let graph = &input.network.graph;
        if graph.node_count() == 0 {
            return Ok(sparse::of_no_nodes());
        }
        check_time("finding all its shortest paths", self.seconds(input, control)?, USE_A_CHEAPER_METRIC)?;
        let shells = shells(graph, control)?;
        let pairs = |shell: &Shell| u64::from(shell.size) * u64::from(shell.nodes);
        let total = shells.iter().map(pairs).sum::<u64>() as f64;
        Ok(Descriptor {
            keys: shells
                .iter()
                .map(|shell| u64::from(shell.distance) << 32 | u64::from(shell.size))
                .collect(),
            values: shells.iter().map(|shell| pairs(shell) as f64 / total).collect(),
            error: 0.0,
        })
    }

    fn seconds(&self, input: Input, control: Control) -> Result<f64> {
        let graph = &input.network.graph;
        let is_quick = graph.node_count() as f64 * graph.edge_count() as f64 <= SURELY_QUICK;
        if is_quick { Ok(0.0) } else { shell_seconds(graph, control) }
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        sparse::from_overlaps(
            rows,
            lines,
            control,
            #[inline(always)]
            |share| share * log2(share),
            // The overlap of a portrait with itself is 2. Dividing by the computed values cancels their
            // rounding.
            #[inline(always)]
            |overlap, ours, theirs| (1.0 - 2.0 * overlap / (ours + theirs)).clamp(0.0, 1.0),
        )
    }
}
