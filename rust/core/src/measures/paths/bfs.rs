//! Breadth-first search from many sources at once.
//!
//! Method. Each search has one bit, its *lane*, in a word at every node. A step passes the words of the
//! frontier along its edges, so the searches that reach a node at the same depth share one reading of its
//! row.
//!
//! Invariant. A lane arrives at each node exactly once, at the node's distance from that lane's source.
//!
//! Cost. A node's row is read once for each distinct distance from it to the sources.
//!
//! Source. Then et al. (2014), "The more the merrier: efficient multi-source graph traversal".

use super::component::{ComponentGraph, Source};
use crate::measures::bits::BitSet;
use crate::{Control, Result};

/// A smaller frontier stays in the cache, so putting it in order gains nothing.
const MIN_SORTED_FRONTIER: usize = 1024;
/// Putting a frontier in order takes a pass over all nodes, so it must hold more than one node in this many.
const NODES_PER_SORTED: usize = 16;

/// The state of a batch of searches in one component. `L` holds a bit for each search.
pub struct MultiSourceBfs<L> {
    /// The nodes reached at the present depth, and the searches that reached each.
    pub frontier: Vec<u32>,
    pub arrivals: Vec<L>,
    pub depth: u32,
    /// The searches that have yet to reach each node.
    awaited: Vec<L>,
    /// The number of nodes that some search has yet to reach.
    unfinished: usize,
    /// The searches that enter each node in this step. This and `is_touched` are clear between steps.
    offered: Vec<L>,
    is_touched: Vec<bool>,
    touched: Vec<u32>,
}

impl<L: BitSet> MultiSourceBfs<L> {
    pub fn new(nodes: usize) -> Self {
        MultiSourceBfs {
            frontier: Vec::with_capacity(nodes),
            arrivals: vec![L::default(); nodes + 1],
            depth: 0,
            awaited: vec![L::default(); nodes],
            unfinished: 0,
            offered: vec![L::default(); nodes],
            is_touched: vec![false; nodes],
            touched: vec![0; nodes + 1],
        }
    }

    /// The sources are distinct, and no more than there are lanes.
    #[inline(always)]
    pub fn start(&mut self, sources: &[Source]) {
        let mut all = L::default();
        (0..sources.len()).for_each(|lane| all.insert(lane));
        self.awaited.fill(all);
        self.frontier.clear();
        for (lane, &(node, _)) in sources.iter().enumerate() {
            self.frontier.push(node);
            self.arrivals[lane] = L::default();
            self.arrivals[lane].insert(lane);
            self.awaited[node as usize] = all.without(self.arrivals[lane]);
        }
        self.depth = 0;
        self.unfinished = self.awaited.len() - usize::from(sources.len() == 1);
    }

    /// Goes one step deeper, or returns false if every search has reached every node.
    #[inline(always)]
    pub fn advance(&mut self, component: &ComponentGraph, control: Control) -> Result<bool> {
        if self.unfinished == 0 {
            return Ok(false);
        }
        let (offered, is_touched) = (&mut self.offered[..], &mut self.is_touched[..]);
        let (touched, arrivals, awaited) =
            (&mut self.touched[..], &mut self.arrivals[..], &mut self.awaited[..]);
        // Each entry is always written, and the count advances only if it is new. A branch here would be
        // mispredicted.
        let mut count = 0;
        for (&u, &lanes) in self.frontier.iter().zip(&*arrivals) {
            control.check()?;
            for &v in component.neighbours(u as usize) {
                offered[v as usize] = offered[v as usize].with(lanes);
                touched[count] = v;
                count += usize::from(!std::mem::replace(&mut is_touched[v as usize], true));
            }
        }
        // Taking a wide frontier in order makes every access but those to neighbours sequential.
        if count > MIN_SORTED_FRONTIER && count > is_touched.len() / NODES_PER_SORTED {
            let mut position = 0;
            for (v, &is_touched) in (0..).zip(&*is_touched) {
                touched[position] = v;
                position += usize::from(is_touched);
            }
        }
        let (mut reached, mut finished) = (0, 0);
        for position in 0..count {
            let v = touched[position] as usize;
            is_touched[v] = false;
            let after = awaited[v].without(std::mem::take(&mut offered[v]));
            let new = awaited[v].without(after);
            awaited[v] = after;
            (touched[reached], arrivals[reached]) = (v as u32, new);
            reached += usize::from(!new.is_empty());
            finished += usize::from(!new.is_empty() & after.is_empty());
        }
        self.frontier.clear();
        self.frontier.extend_from_slice(&touched[..reached]);
        self.unfinished -= finished;
        self.depth += 1;
        Ok(true)
    }
}
