//! Copies of a graph with its nodes in another order.

use super::Graph;
use crate::sorting::counts_to_starts;
use crate::{Control, Result};

impl Graph {
    /// The copy in which node `i` is `order[i]`. `order` must list whole components, each node once.
    pub(crate) fn relabelled(&self, order: &[u32], control: Control) -> Result<Graph> {
        let (mut offsets, mut next, mut end) = (vec![0], vec![0; self.node_count()], 0);
        control.for_each(order, |&node| {
            next[node as usize] = end;
            end += self.degree(node);
            offsets.push(end);
        })?;
        // Handing out the new names in increasing order leaves every row sorted.
        let mut neighbours = vec![0; end as usize];
        for (name, &node) in (0..).zip(order) {
            control.check()?;
            for &other in self.neighbours(node) {
                neighbours[next[other as usize] as usize] = name;
                next[other as usize] += 1;
            }
        }
        Ok(Graph { offsets, neighbours })
    }

    /// The nodes that `keep` accepts, from the highest degree down, and in order within a degree.
    pub(crate) fn by_falling_degree(&self, keep: impl Fn(u32) -> bool, control: Control) -> Result<Vec<u32>> {
        let mut starts = vec![0; self.max_degree() as usize + 1];
        let kept = || self.nodes().filter(|&node| keep(node));
        control.for_each(kept(), |node| starts[self.degree(node) as usize] += 1)?;
        let mut order = vec![0; counts_to_starts(starts.iter_mut().rev())];
        control.for_each(kept(), |node| {
            let start = &mut starts[self.degree(node) as usize];
            order[*start] = node;
            *start += 1;
        })?;
        Ok(order)
    }
}
