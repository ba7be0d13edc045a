//! What a tree estimates at each leaf, smoothed towards the estimates of the leaf's ancestors.
//!
//! Method. A step down from a node of n training rows changes the estimate by n / (n + shrinkage) of what it
//! would. A leaf's estimate is therefore a weighted mean of the plain estimates of the nodes on its path.
//! That sum is stored for the nodes with many rows. Below them it is finished from the few rows themselves.
//!
//! Invariant. The weights on every path are not negative, and add up to 1.
//!
//! Cost. About `SPARSE` stored numbers for each training row, however many classes there are.
//!
//! Source. Agarwal, Tan, Ronen, Singh and Yu, "Hierarchical shrinkage: improving the accuracy and
//! interpretability of tree-based methods", ICML 2022.

use std::ops::Range;

use super::Tree;

/// Sums are stored only for nodes with at least one row for each this many outputs. Below that, reading the
/// rows is quicker than reading a sum for every output.
const SPARSE: f64 = 8.0;
const NONE: u32 = u32::MAX;

/// The training rows below one node.
#[derive(Clone)]
struct NodeTotal {
    parent: u32,
    /// Its place among the nodes with stored sums, or `NONE`.
    slot: u32,
    /// The part of the tree's `leaves` that lies below it.
    entries: Range<u32>,
    rows: f64,
}

/// The training rows below each node of a tree.
pub struct NodeTotals<'a> {
    tree: &'a Tree<'a>,
    outputs: usize,
    nodes: Vec<NodeTotal>,
    /// For each slot, the sum of each output over the node's rows.
    sums: Vec<f64>,
}

impl<'a> NodeTotals<'a> {
    pub fn of(tree: &'a Tree<'a>, outputs: usize) -> Self {
        let mut nodes =
            vec![NodeTotal { parent: NONE, slot: NONE, entries: 0..0, rows: 0.0 }; tree.splits.len()];
        for (entry, &[node, _, count]) in (0..).zip(tree.leaves) {
            let leaf = &mut nodes[node as usize];
            leaf.entries = if leaf.entries.is_empty() { entry } else { leaf.entries.start }..entry + 1;
            leaf.rows += f64::from(count);
        }
        for (node, split) in tree.splits.iter().enumerate().rev().filter(|(_, split)| split[1] != 0) {
            let (left, right) = (node + 1, split[1] as usize);
            nodes[node].entries = nodes[left].entries.start..nodes[right].entries.end;
            nodes[node].rows = nodes[left].rows + nodes[right].rows;
            (nodes[left].parent, nodes[right].parent) = (node as u32, node as u32);
        }
        let mut slots = 0;
        for node in
            nodes.iter_mut().filter(|node| node.parent == NONE || SPARSE * node.rows >= outputs as f64)
        {
            node.slot = slots;
            slots += 1;
        }
        let mut sums = vec![0.0; slots as usize * outputs];
        let mut all = NodeTotals { tree, outputs, nodes, sums: Vec::new() };
        for (index, node) in all.nodes.iter().enumerate().rev().filter(|(_, node)| node.slot != NONE) {
            let (own, below) = sums[node.slot as usize * outputs..].split_at_mut(outputs);
            let add_rows = |node: &NodeTotal, own: &mut [f64]| match node.slot {
                slot if slot == NONE || slot == all.nodes[index].slot => {
                    all.each_entry(node, |output, sum| own[output] += sum);
                }
                slot => {
                    let stored = &below[(slot - all.nodes[index].slot - 1) as usize * outputs..];
                    own.iter_mut().zip(stored).for_each(|(sum, part)| *sum += part);
                }
            };
            match tree.splits[index][1] as usize {
                0 => add_rows(node, own),
                right => [index + 1, right].into_iter().for_each(|child| add_rows(&all.nodes[child], own)),
            }
        }
        all.sums = sums;
        all
    }

    /// Visits the rows below a node, as an output and their sum for it.
    #[inline]
    fn each_entry(&self, node: &NodeTotal, mut visit: impl FnMut(usize, f64)) {
        for entry in node.entries.start as usize..node.entries.end as usize {
            let [_, output, count] = self.tree.leaves[entry];
            visit(output as usize, f64::from(count) * self.tree.means.get(entry).unwrap_or(&1.0));
        }
    }
}

/// A tree's estimates under one shrinkage.
pub struct Estimates<'a> {
    nodes: &'a NodeTotals<'a>,
    /// For each node, the weight of each of its rows in the estimates of the leaves below it.
    weights: Vec<f64>,
    /// For each slot, the weighted sums of the node and its ancestors.
    partial: Vec<f64>,
}

impl<'a> Estimates<'a> {
    pub fn of(nodes: &'a NodeTotals<'a>, shrinkage: f64) -> Self {
        let outputs = nodes.outputs;
        // The share of the estimate that each node leaves to its descendants.
        let passed_on: Vec<_> = (nodes.nodes.iter().zip(nodes.tree.splits))
            .map(|(node, split)| if split[1] == 0 { 0.0 } else { node.rows / (node.rows + shrinkage) })
            .collect();
        let weights: Vec<_> = (nodes.nodes.iter().zip(&passed_on))
            .map(|(node, own)| (passed_on.get(node.parent as usize).unwrap_or(&1.0) - own) / node.rows)
            .collect();
        let mut partial = nodes.sums.clone();
        for (node, weight) in nodes.nodes.iter().zip(&weights).filter(|(node, _)| node.slot != NONE) {
            let (above, own) = partial.split_at_mut(node.slot as usize * outputs);
            match nodes.nodes.get(node.parent as usize) {
                Some(parent) => (own[..outputs].iter_mut().zip(&above[parent.slot as usize * outputs..]))
                    .for_each(|(sum, inherited)| *sum = inherited + weight * *sum),
                None => own[..outputs].iter_mut().for_each(|sum| *sum *= weight),
            }
        }
        Estimates { nodes, weights, partial }
    }

    /// Adds a leaf's estimate of every output to `sums`.
    #[inline]
    pub fn add(&self, leaf: usize, sums: &mut [f64]) {
        let stored = self.climb(leaf, |output, part| sums[output] += part);
        sums.iter_mut().zip(stored).for_each(|(sum, part)| *sum += part);
    }

    /// A leaf's estimate of one output.
    #[inline]
    pub fn one(&self, leaf: usize, wanted: usize) -> f64 {
        let mut sum = 0.0;
        let stored = self.climb(leaf, |output, part| sum += if output == wanted { part } else { 0.0 });
        sum + stored[wanted]
    }

    /// Visits the parts of the estimate that are not stored, and returns the stored rest.
    #[inline]
    fn climb(&self, mut index: usize, mut visit: impl FnMut(usize, f64)) -> &[f64] {
        loop {
            let (node, weight) = (&self.nodes.nodes[index], self.weights[index]);
            if node.slot != NONE {
                return &self.partial[node.slot as usize * self.nodes.outputs..][..self.nodes.outputs];
            }
            if weight > 0.0 {
                self.nodes.each_entry(node, |output, sum| visit(output, weight * sum));
            }
            index = node.parent as usize;
        }
    }
}
