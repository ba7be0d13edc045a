//! Forests of decision trees, held as plain arrays: growing them, and applying them to rows of features.
//!
//! A forest has one output for each class, whose estimate is that class's probability, or a single output
//! that estimates a number. Tree `t` of a forest is grown without the training rows of bag `t % bags`, so
//! those rows can be used to test it ("out of bag").

mod estimates;
mod grow;

use rayon::prelude::*;

use self::estimates::{Estimates, NodeTotals};
pub use self::grow::{GrownTree, TreeSettings, grow};
use crate::random::Random;
use crate::{Control, Error, Result};

/// Trees are handled in runs of this many, and the runs are added in order, whatever the number of threads.
const RUN: usize = 16;

/// What each row is known to be.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Classes(&'a [u32]),
    Numbers(&'a [f64]),
}

impl Target<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Classes(classes) => classes.len(),
            Self::Numbers(numbers) => numbers.len(),
        }
    }
}

/// One decision tree. Its nodes are in depth-first order, so a split's left child comes right after it.
pub struct Tree<'a> {
    /// For each node: the column that it tests, and the index of its right child. That index is 0 in a leaf.
    pub splits: &'a [[u32; 2]],
    /// Rows go left if their value is at most this.
    pub thresholds: &'a [f32],
    /// The training rows in the leaves, as a node, an output and a count, in the order of the nodes.
    pub leaves: &'a [[u32; 3]],
    /// For each of `leaves`, the mean number of its rows. It is empty in a tree of classes.
    pub means: &'a [f64],
}

pub struct Forest<'a> {
    pub trees: &'a [Tree<'a>],
    pub outputs: usize,
}

impl Forest<'_> {
    /// The mean estimate of each output, row after row.
    pub fn predict(&self, rows: &[&[f32]], shrinkage: f64, control: Control) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; rows.len() * self.outputs];
        for run in self.trees.chunks(RUN) {
            let nodes = run.par_iter().map(|tree| self.nodes(tree, rows)).collect::<Result<Vec<_>>>()?;
            let estimates: Vec<_> = nodes.par_iter().map(|nodes| Estimates::of(nodes, shrinkage)).collect();
            (rows.par_iter().zip(sums.par_chunks_mut(self.outputs))).try_for_each(|(row, sums)| {
                for (tree, estimates) in run.iter().zip(&estimates) {
                    estimates.add(tree.descend(0, |column| row[column]), sums);
                }
                control.check()
            })?;
        }
        sums.iter_mut().for_each(|sum| *sum /= self.trees.len() as f64);
        Ok(sums)
    }

    /// For each training row, the mean estimates of the trees that left out its bag.
    ///
    /// Those trees are dealt into two halves, and each half gives its own estimates under each shrinkage.
    /// The result is indexed by row, half, shrinkage and output.
    pub fn out_of_bag(
        &self,
        rows: &[&[f32]],
        bag_of: &[u32],
        bags: usize,
        shrinkages: &[f64],
        control: Control,
    ) -> Result<Vec<f64>> {
        if bag_of.len() != rows.len() || bags == 0 || self.trees.len() < 2 * bags {
            return Err(Error::Input("the bags do not fit the rows and the trees".into()));
        }
        let mut sums = vec![0.0; rows.len() * 2 * shrinkages.len() * self.outputs];
        // The trees at `first`, `first + 2 * bags` and so on make one half of one bag.
        let mut halves: Vec<Vec<_>> = (0..2 * bags).map(|_| Vec::new()).collect();
        for (place, sums) in sums.chunks_mut(shrinkages.len() * self.outputs).enumerate() {
            let (row, half) = (place / 2, place % 2);
            halves[half * bags + bag_of[row] as usize % bags].push((rows[row], sums));
        }
        halves.into_par_iter().enumerate().try_for_each(|(first, mut members)| {
            let trees = self.trees[first..].iter().step_by(2 * bags);
            for tree in trees.clone() {
                let nodes = self.nodes(tree, rows)?;
                let leaves: Vec<_> =
                    members.iter().map(|(row, _)| tree.descend(0, |column| row[column])).collect();
                for (place, &shrinkage) in shrinkages.iter().enumerate() {
                    control.check()?;
                    let estimates = Estimates::of(&nodes, shrinkage);
                    for (&leaf, (_, sums)) in leaves.iter().zip(&mut members) {
                        estimates.add(leaf, &mut sums[place * self.outputs..][..self.outputs]);
                    }
                }
            }
            let count = trees.count() as f64;
            members.into_iter().flat_map(|(_, sums)| sums).for_each(|sum| *sum /= count);
            Ok(())
        })?;
        Ok(sums)
    }

    /// For each column, the mean harm to a tree's estimates when its values are shuffled (Breiman 2001): the
    /// fall in the probability of the true class, or the rise in the squared error of a number.
    ///
    /// Each tree draws its own shuffle, and only the columns on a row's path can change its leaf.
    pub fn permutation_importances(
        &self,
        rows: &[&[f32]],
        target: Target,
        shrinkage: f64,
        seed: u64,
        control: Control,
    ) -> Result<Vec<f64>> {
        let is_unknown = |&class: &u32| class as usize >= self.outputs;
        if target.len() != rows.len() || matches!(target, Target::Classes(all) if all.iter().any(is_unknown))
        {
            return Err(Error::Input("the targets do not fit the rows".into()));
        }
        let columns = rows.first().map_or(0, |row| row.len());
        let sum_run = |trees: &[Tree]| {
            let mut sums = vec![0.0; columns];
            for tree in trees {
                control.check()?;
                let nodes = self.nodes(tree, rows)?;
                let estimates = Estimates::of(&nodes, shrinkage);
                let loss = |row: usize, leaf: usize| match target {
                    Target::Classes(classes) => -estimates.one(leaf, classes[row] as usize),
                    Target::Numbers(numbers) => (estimates.one(leaf, 0) - numbers[row]).powi(2),
                };
                tree.add_rises(rows, loss, seed, &mut sums);
            }
            Ok(sums)
        };
        let runs: Vec<_> = self.trees.par_chunks(RUN).map(sum_run).collect::<Result<_>>()?;
        let tests = (self.trees.len() * rows.len()) as f64;
        Ok((0..columns).map(|column| runs.iter().map(|run| run[column]).sum::<f64>() / tests).collect())
    }

    fn nodes<'t>(&self, tree: &'t Tree, rows: &[&[f32]]) -> Result<NodeTotals<'t>> {
        tree.check(rows.first().map_or(usize::MAX, |row| row.len()), self.outputs)?;
        Ok(NodeTotals::of(tree, self.outputs))
    }
}

impl Tree<'_> {
    /// Refuses arrays that are not a tree. They may come from a file, so nothing about them is taken on
    /// trust.
    fn check(&self, columns: usize, outputs: usize) -> Result<()> {
        let nodes = self.splits.len();
        // In depth-first order, the node after a leaf is the right child of the latest split that lacks one.
        let mut waiting = vec![nodes];
        let is_in_order = self.splits.iter().enumerate().all(|(node, &[column, right])| match right {
            0 => waiting.pop() == Some(node + 1),
            _ => {
                waiting.push(right as usize);
                (column as usize) < columns && (right as usize) < nodes
            }
        });
        let ends = (0..nodes).filter(|&node| self.splits[node][1] == 0);
        let has_rows = self.leaves.chunk_by(|a, b| a[0] == b[0]).map(|run| run[0][0] as usize).eq(ends)
            && self.leaves.iter().all(|&[_, output, count]| (output as usize) < outputs && count > 0);
        let is_whole = self.thresholds.len() == nodes && [0, self.leaves.len()].contains(&self.means.len());
        match is_in_order && waiting.is_empty() && has_rows && is_whole {
            true => Ok(()),
            false => Err(Error::Input("the model's trees are damaged".into())),
        }
    }

    #[inline]
    fn child(&self, node: usize, value: f32) -> usize {
        if value <= self.thresholds[node] { node + 1 } else { self.splits[node][1] as usize }
    }

    #[inline]
    fn descend(&self, mut node: usize, value: impl Fn(usize) -> f32) -> usize {
        while self.splits[node][1] != 0 {
            node = self.child(node, value(self.splits[node][0] as usize));
        }
        node
    }

    /// Adds, for each column, the rise in every row's `loss` when it takes that column from another row.
    fn add_rises(&self, rows: &[&[f32]], loss: impl Fn(usize, usize) -> f64, seed: u64, sums: &mut [f64]) {
        let mut donors = rows.to_vec();
        let root = self.thresholds[0].to_bits().into();
        Random::stream(seed, &[root, self.splits.len() as u64]).shuffle(&mut donors);
        let mut changed_for = vec![usize::MAX; sums.len()];
        for (index, (row, donor)) in rows.iter().zip(donors).enumerate() {
            let (mut node, leaf) = (0, self.descend(0, |column| row[column]));
            let before = loss(index, leaf);
            while node != leaf {
                let shuffled = self.splits[node][0] as usize;
                let (next, other) = (self.child(node, row[shuffled]), self.child(node, donor[shuffled]));
                if other != next && std::mem::replace(&mut changed_for[shuffled], index) != index {
                    let end =
                        self.descend(other, |column| if column == shuffled { donor } else { row }[column]);
                    sums[shuffled] += loss(index, end) - before;
                }
                node = next;
            }
        }
    }
}
