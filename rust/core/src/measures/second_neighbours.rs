//! The number of nodes at distance exactly two from each node.
//!
//! Method. The size of the union of the neighbours' rows, found in the cheaper of two ways. Either rows are
//! joined as bits, or their nodes are marked one by one. In the second way the largest row is not read at all
//! if it belongs to a hub, so the leaves of a star take constant time each.
//!
//! Invariant. Both ways give the exact count.
//!
//! Cost. For each node, the smaller of the sum of its neighbours' degrees and a bit row for each neighbour.

use rayon::prelude::*;

use super::bits::{BitSet, Line};
use crate::graph::{BitRows, has_bit, set_bit};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// Joining or counting 512 bits takes about as long as marking this many nodes.
const MARKS_FOR_A_LINE: usize = 2;

pub struct SecondNeighbours<'a> {
    graph: &'a Graph,
    rows: BitRows<'a>,
}

/// How one node's union is found. `largest` is its neighbour of highest degree, and `cost` is the time in
/// units of marking one node.
struct UnionPlan {
    as_bits: bool,
    largest: u32,
    cost: usize,
}

impl<'a> SecondNeighbours<'a> {
    pub fn new(graph: &'a Graph, control: Control) -> Result<Self> {
        let least_degree = MARKS_FOR_A_LINE * graph.node_count().div_ceil(512);
        Ok(SecondNeighbours { graph, rows: BitRows::new(graph, least_degree as u32, control)? })
    }

    /// Roughly the seconds that [`count`](Self::count) takes on one core.
    pub fn seconds(&self, control: Control) -> Result<f64> {
        let mut marks = 0.0;
        control.for_each(self.graph.nodes(), |node| marks += self.plan(node).cost as f64)?;
        Ok(marks / 1e9)
    }

    pub fn count(&self, control: Control) -> Result<Vec<u64>> {
        let nodes = self.graph.node_count();
        /// Each task must clear marks for all the nodes, so there are only a few tasks for each thread.
        const TASKS_PER_THREAD: usize = 4;
        /// Fewer nodes than this do not repay a task.
        const FEWEST_NODES: usize = 1024;
        let chunk = nodes.div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()).max(FEWEST_NODES);
        let mut counts = vec![0; nodes];
        counts.par_chunks_mut(chunk).enumerate().try_for_each(|(index, counts)| {
            let (mut marks, mut union) = (vec![u32::MAX; nodes], vec![Line::default(); self.rows.lines()]);
            vectorised(
                #[inline(always)]
                || {
                    for (node, count) in ((index * chunk) as u32..).zip(counts) {
                        control.check()?;
                        let within_two = match self.plan(node) {
                            _ if self.graph.degree(node) == 0 => continue,
                            UnionPlan { as_bits: true, .. } => self.join_bits(node, &mut union),
                            UnionPlan { largest, .. } => self.mark(node, largest, &mut marks),
                        };
                        *count = within_two - 1 - u64::from(self.graph.degree(node));
                    }
                    Ok(())
                },
            )
        })?;
        Ok(counts)
    }

    #[inline(always)]
    fn plan(&self, node: u32) -> UnionPlan {
        let (row_cost, least) = (MARKS_FOR_A_LINE * self.rows.lines(), self.rows.least_degree() as usize);
        let (mut as_marks, mut as_bits, mut largest) = (0, 2 * row_cost, 0);
        for &other in self.graph.neighbours(node) {
            let degree = self.graph.degree(other) as usize;
            as_marks += degree;
            as_bits += if degree >= least { row_cost } else { degree };
            largest = largest.max((degree as u64) << 32 | u64::from(other));
        }
        let largest_degree = (largest >> 32) as usize;
        as_marks -= if largest_degree >= least { largest_degree } else { 0 };
        UnionPlan { as_bits: as_bits < as_marks, largest: largest as u32, cost: as_bits.min(as_marks) }
    }

    /// The number of nodes within two steps, which includes the node itself.
    #[inline(always)]
    fn join_bits(&self, node: u32, union: &mut [Line]) -> u64 {
        union.fill(Line::default());
        for &member in self.graph.neighbours(node).iter().chain([&node]) {
            if let Some(row) = self.rows.row(member) {
                for (ours, &theirs) in union.iter_mut().zip(row) {
                    *ours = ours.with(theirs);
                }
            } else {
                for &other in self.graph.neighbours(member) {
                    set_bit(union, other);
                }
            }
        }
        union.iter().fold(
            0,
            #[inline(always)]
            |count, line| count + line.count(),
        )
    }

    /// The same count as `join_bits` gives. A node's mark is the last node from which it was reached.
    #[inline(always)]
    fn mark(&self, node: u32, largest: u32, marks: &mut [u32]) -> u64 {
        let hub_row = self.rows.row(largest);
        let mut count = hub_row.map_or(0, |_| u64::from(self.graph.degree(largest)));
        for &member in self.graph.neighbours(node).iter().chain([&node]) {
            if hub_row.is_none() || member != largest {
                for &other in self.graph.neighbours(member) {
                    let is_new = std::mem::replace(&mut marks[other as usize], node) != node;
                    count += u64::from(is_new & hub_row.is_none_or(|row| !has_bit(row, other)));
                }
            }
        }
        count
    }
}
