//! A graph numbered by falling degree, and the two searches that counts of small patterns are built from.
//!
//! Method. In this order a node has at most `sqrt(2m)` earlier neighbours. [`Triangles`] finds each triangle
//! from its last node, and [`Wedges`] finds the paths of two edges that start at their first node. Neither
//! reads a hub's row once for each of its edges.
//!
//! Invariant. The marks of both searches are all zero between nodes.
//!
//! Cost. The sum over the edges of the smaller degree of their two ends.
//!
//! Source. Chiba and Nishizeki, "Arboricity and subgraph listing algorithms", SIAM Journal on Computing 14,
//! 1985.

use std::ops::Range;

use rayon::prelude::*;

use super::triangles;
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// A copy of a graph in order of falling degree, so that "earlier" nodes have the higher degrees.
///
/// An *arc* here is a position in the adjacency array, so each edge has two. It leads from the node whose row
/// it is in, its *tail*, to its *head*.
pub struct DegreeOrdered {
    /// The nodes that have a link, from the highest degree down.
    pub graph: Graph,
    /// The node of the original graph that each of these stands for.
    order: Vec<u32>,
    /// For each node, its first arc to a later node.
    turns: Vec<u32>,
    /// For each arc, the same edge in the row of its other end.
    reverse: Vec<u32>,
}

impl DegreeOrdered {
    pub fn of(graph: &Graph, control: Control) -> Result<Self> {
        let order = graph.by_falling_degree(|node| graph.degree(node) > 0, control)?;
        let graph = graph.relabelled(&order, control)?;
        let (mut turns, mut reverse) = (graph.offsets().to_vec(), vec![0; graph.adjacency().len()]);
        // Rows are sorted, so the arcs back to earlier nodes are met in the order in which they are stored.
        control.for_each(graph.nodes(), |u| {
            for arc in turns[u as usize]..graph.offsets()[u as usize + 1] {
                let back = &mut turns[graph.adjacency()[arc as usize] as usize];
                (reverse[arc as usize], reverse[*back as usize]) = (*back, arc);
                *back += 1;
            }
        })?;
        Ok(DegreeOrdered { graph, order, turns, reverse })
    }

    /// The node that an arc leads to.
    #[inline(always)]
    pub fn head(&self, arc: usize) -> u32 {
        self.graph.adjacency()[arc]
    }

    #[inline(always)]
    pub fn reverse(&self, arc: usize) -> usize {
        self.reverse[arc] as usize
    }

    #[inline(always)]
    pub fn arcs(&self, node: u32) -> Range<usize> {
        self.graph.offsets()[node as usize] as usize..self.graph.offsets()[node as usize + 1] as usize
    }

    #[inline(always)]
    pub fn earlier_arcs(&self, node: u32) -> Range<usize> {
        self.graph.offsets()[node as usize] as usize..self.turns[node as usize] as usize
    }

    #[inline(always)]
    pub fn later_arcs(&self, node: u32) -> Range<usize> {
        self.turns[node as usize] as usize..self.graph.offsets()[node as usize + 1] as usize
    }

    /// The arcs that go on from the head of `arc` to nodes later than its tail.
    #[inline(always)]
    pub fn onward_arcs(&self, arc: usize) -> Range<usize> {
        self.reverse(arc) + 1..self.arcs(self.head(arc)).end
    }

    #[inline(always)]
    pub fn heads(&self, arcs: Range<usize>) -> &[u32] {
        &self.graph.adjacency()[arcs]
    }

    #[inline(always)]
    pub fn earlier_neighbours(&self, node: u32) -> &[u32] {
        self.heads(self.earlier_arcs(node))
    }

    /// The number of triangles on the edge of each arc.
    pub fn triangles_on_arcs(&self, control: Control) -> Result<Vec<u32>> {
        let mut on_arc = vec![0; self.reverse.len()];
        let edges = self.graph.nodes().flat_map(|node| self.later_arcs(node));
        control.for_each(edges.zip(triangles::per_edge(&self.graph, control)?), |(arc, count)| {
            (on_arc[arc], on_arc[self.reverse(arc)]) = (count, count);
        })?;
        Ok(on_arc)
    }

    /// Moves a value for each arc of the original graph to the same arc here.
    pub fn carry<T: Copy + Default>(
        &self,
        original: &Graph,
        values: &[T],
        control: Control,
    ) -> Result<Vec<T>> {
        let (mut carried, mut next) = (vec![T::default(); values.len()], vec![0; original.node_count()]);
        control.for_each(self.order.iter().zip(self.graph.offsets()), |(&node, &start)| {
            next[node as usize] = start as usize;
        })?;
        // Taking the tails in their new order meets the arcs back to them in the order of each row.
        control.for_each(&self.order, |&tail| {
            let values = &values[original.offsets()[tail as usize] as usize..];
            for (&head, &value) in original.neighbours(tail).iter().zip(values) {
                carried[self.reverse(next[head as usize])] = value;
                next[head as usize] += 1;
            }
        })?;
        Ok(carried)
    }

    /// Visits every node with one of a few workers, and returns the workers. The visitor must be
    /// `#[inline(always)]`. Which worker gets a node depends on the threads, so workers must keep only
    /// integers, whose sums do not depend on their order.
    pub fn visit_nodes<Worker: Send>(
        &self,
        control: Control,
        new_worker: impl Fn() -> Worker + Sync,
        visit: impl Fn(&mut Worker, u32) -> Result<()> + Sync,
    ) -> Result<Vec<Worker>> {
        /// Fewer edges than this take less time than waking a thread.
        const EDGES_FOR_A_WORKER: usize = 10_000;
        /// A worker holds a few words a node. This many nodes in all keep them within about a gigabyte.
        const NODES_HELD: usize = 32_000_000;
        let nodes = self.graph.node_count();
        let most = (self.graph.edge_count() / EDGES_FOR_A_WORKER).min(NODES_HELD / nodes.max(1));
        let workers = rayon::current_num_threads().min(most).max(1);
        // Neighbours in the order cost about the same, so dealing them out in turn balances the work.
        let work = |first: usize| {
            let mut worker = new_worker();
            vectorised(
                #[inline(always)]
                || {
                    for node in (first..nodes).step_by(workers) {
                        control.check()?;
                        visit(&mut worker, node as u32)?;
                    }
                    Ok(())
                },
            )?;
            control.advance(1.0 / workers as f64)?;
            Ok(worker)
        };
        (0..workers).into_par_iter().map(work).collect()
    }
}

/// The edges among some neighbours of a node, each of which closes a triangle.
pub struct Triangles {
    /// One more than the place of each neighbour that has been passed.
    marks: Vec<u32>,
    found: Vec<u32>,
}

impl Triangles {
    pub fn new(ordered: &DegreeOrdered) -> Self {
        Triangles { marks: vec![0; ordered.graph.node_count()], found: Vec::new() }
    }

    /// The arcs that are read among a node's earlier neighbours, and the most triangles that they could
    /// close.
    pub fn work_at_most(ordered: &DegreeOrdered, last: u32) -> (f64, f64) {
        let around = ordered.earlier_neighbours(last);
        let read = around.iter().map(|&other| ordered.earlier_arcs(other).len()).sum::<usize>() as f64;
        (read, read.min((around.len() as f64).powi(2) / 2.0))
    }

    /// Visits each edge among the increasing nodes `around`, with the places there of its later and its
    /// earlier end, and the arc from the one to the other. They come in increasing order of those two places.
    /// Given a node's earlier neighbours, these are the triangles of which it is the last node.
    #[inline(always)]
    pub fn among(
        &mut self,
        ordered: &DegreeOrdered,
        around: &[u32],
        control: Control,
        mut visit: impl FnMut(usize, usize, usize),
    ) -> Result<()> {
        self.found.resize(self.found.len().max(around.len() + 1), 0);
        let (marks, found) = (&mut self.marks[..], &mut self.found[..]);
        for (place, &middle) in around.iter().enumerate() {
            control.check()?;
            // Each arc is written to the next free place, which advances only if the arc closes a triangle. A
            // branch on that could not be predicted.
            let (arcs, mut count) = (ordered.earlier_arcs(middle), 0);
            for (arc, &first) in arcs.clone().zip(ordered.heads(arcs)) {
                found[count] = arc as u32;
                count += usize::from(marks[first as usize] != 0);
            }
            for &arc in &found[..count] {
                visit(place, marks[ordered.head(arc as usize) as usize] as usize - 1, arc as usize);
            }
            marks[middle as usize] = place as u32 + 1;
        }
        around.iter().for_each(|&node| marks[node as usize] = 0);
        Ok(())
    }
}

/// The paths of two edges from one node to later nodes. Two with the same end make a four-cycle.
pub struct Wedges {
    counts: Vec<u32>,
    ends: Vec<u32>,
    distinct: usize,
}

impl Wedges {
    pub fn new(ordered: &DegreeOrdered) -> Self {
        let nodes = ordered.graph.node_count();
        Wedges { counts: vec![0; nodes], ends: vec![0; nodes + 1], distinct: 0 }
    }

    /// Forgets the last count, and counts the paths that start with one of these arcs and end later than they
    /// start. Given a node's later arcs, these are the paths of which it is the first node.
    #[inline(always)]
    pub fn count(&mut self, ordered: &DegreeOrdered, arcs: Range<usize>, control: Control) -> Result<()> {
        let (counts, ends, mut distinct) = (&mut self.counts[..], &mut self.ends[..], 0);
        ends[..self.distinct].iter().for_each(|&end| counts[end as usize] = 0);
        for arc in arcs {
            control.check()?;
            for &end in ordered.heads(ordered.onward_arcs(arc)) {
                ends[distinct] = end;
                distinct += usize::from(counts[end as usize] == 0);
                counts[end as usize] += 1;
            }
        }
        self.distinct = distinct;
        Ok(())
    }

    /// The nodes at which some path ends.
    #[inline(always)]
    pub fn ends(&self) -> &[u32] {
        &self.ends[..self.distinct]
    }

    /// The number of paths that end at a node.
    #[inline(always)]
    pub fn to(&self, end: u32) -> u64 {
        self.counts[end as usize].into()
    }
}
