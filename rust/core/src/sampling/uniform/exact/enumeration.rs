//! Counts connected subgraphs exactly, by enumeration.
//!
//! Method. A subgraph grows from its lowest-numbered node, the root. Candidates wait on a stack, and taking
//! one rules out those before it. The search stops two nodes short of the largest size, and [`last_two`]
//! counts the rest in bulk. Nodes are in order of falling degree, so later roots never read a hub's row.
//!
//! Invariant. Each connected subgraph is reached exactly once.
//!
//! Cost. Time grows with the number of subgraphs that are one node smaller than the largest size; see
//! [`cost`].
//!
//! Source. This is the ESU algorithm of Wernicke (2006), "Efficient detection of network motifs".

use rayon::prelude::*;

use super::Census;
use super::last_two::{self, LastTwo, RULED_OUT, UNSEEN};
use crate::graph::{BitRows, Components};
use crate::sampling::uniform::shape::{Outline, append, edges_among, only_edges};
use crate::signature::{Level, Statistic};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// The smallest size that this handles: an edge to start from, one node found by search, and two counted in
/// bulk.
pub const SMALLEST: u32 = 5;
/// Roughly the nanoseconds to add a node to a subgraph and remove it again, apart from reading its row.
const VISIT_COST: f64 = 20.0;
/// Roughly the nanoseconds for each entry of that row.
const NEIGHBOUR_COST: f64 = 2.0;
/// Roughly the nanoseconds to start a count of the last two nodes.
const BULK_COST: f64 = 60.0;
/// A task first clears a few words for each node, so it takes one more arc for every so many nodes.
const NODES_PER_TASK_ARC: usize = 256;
/// A task of fewer arcs would not repay its start.
const MIN_TASK_ARCS: usize = 4;

/// Roughly the nanoseconds that `size` takes, given the number of subgraphs of each smaller size.
pub fn cost(graph: &Graph, counts: &[f64], size: u32) -> f64 {
    let mean_degree = graph.adjacency().len() as f64 / graph.node_count() as f64;
    let visited: f64 = counts[..size as usize - 1].iter().sum();
    let bases = counts[size as usize - 2];
    visited * (VISIT_COST + NEIGHBOUR_COST * mean_degree)
        + bases * BULK_COST
        + counts[size as usize - 1] * last_two::cost(graph)
}

/// One level for each of `sizes`, which increase from at least [`SMALLEST`].
pub fn levels(
    graph: &Graph,
    components: &Components,
    sizes: &[u32],
    statistics: &[Statistic],
    control: Control,
) -> Result<Vec<Level>> {
    let order = graph.by_falling_degree(|node| components.size_around(node) >= sizes[0], control)?;
    let graph = &graph.relabelled(&order, control)?;
    let rows = last_two::bit_rows(graph, control)?;
    let mut empty = vec![None; sizes[sizes.len() - 1] as usize + 1];
    sizes.iter().for_each(|&size| empty[size as usize] = Some(Census::new(statistics)));

    // The work under an edge is taken to rise with the square of the degree of its first node.
    let share = |root: u32| f64::from(graph.degree(root)).powi(2);
    let whole: f64 = graph.edges().map(|[root, _]| share(root)).sum();
    let new_enumerator = || Enumerator::new(graph, rows.as_ref(), empty.clone(), only_edges(statistics));
    let censuses = (0..graph.adjacency().len())
        .into_par_iter()
        .with_min_len(graph.node_count() / NODES_PER_TASK_ARC + MIN_TASK_ARCS)
        .try_fold(new_enumerator, |mut enumerator, arc| {
            let root = graph.offsets().partition_point(|&offset| offset as usize <= arc) as u32 - 1;
            let second = graph.adjacency()[arc];
            if root < second {
                vectorised(
                    #[inline(always)]
                    || enumerator.under_edge(root, second, control),
                )?;
                control.advance(share(root) / whole)?;
            }
            Ok(enumerator)
        })
        .map(|enumerator: Result<Enumerator>| Ok(enumerator?.censuses))
        .try_reduce_with(|mut ours, theirs| {
            ours.iter_mut().flatten().zip(theirs.iter().flatten()).for_each(|(a, b)| a.merge(b));
            Ok(ours)
        });
    Ok(censuses.transpose()?.unwrap_or(empty).iter().flatten().map(Census::level).collect())
}

/// A member, and how to carry on once it is in.
struct StackedMember {
    node: u32,
    /// The place on the stack of the next candidate to try.
    next: usize,
    /// The height of the stack before this member's neighbours came.
    height: usize,
    triangles: u32,
}

/// The depth-first search of one thread.
struct Enumerator<'a> {
    graph: &'a Graph,
    /// A census for each size that is asked for, indexed by size.
    censuses: Vec<Option<Census<u128>>>,
    only_edges: bool,
    members: Vec<StackedMember>,
    /// The members' adjacency among themselves.
    rows: [u64; 64],
    /// For each node after the root, the members that it touches.
    links: Vec<u64>,
    candidates: Vec<u32>,
    last_two: LastTwo<'a>,
}

impl<'a> Enumerator<'a> {
    fn new(
        graph: &'a Graph,
        rows: Option<&'a BitRows<'a>>,
        censuses: Vec<Option<Census<u128>>>,
        only_edges: bool,
    ) -> Self {
        let (links, last_two) = (vec![0; graph.node_count()], LastTwo::new(graph, rows, only_edges));
        Enumerator {
            graph,
            censuses,
            only_edges,
            members: vec![],
            rows: [0; 64],
            links,
            candidates: vec![],
            last_two,
        }
    }

    /// Counts the subgraphs whose first node is `root` and in which its first neighbour is `second`.
    #[inline(always)]
    fn under_edge(&mut self, root: u32, second: u32, control: Control) -> Result<()> {
        if self.members.first().is_none_or(|member| member.node != root) {
            if !self.members.is_empty() {
                self.pop();
            }
            self.push(root, 0);
        }
        self.push(second, self.candidates.partition_point(|&node| node <= second));
        let deepest = self.censuses.len() - 3;
        while let [_, .., member] = &mut self.members[..] {
            let Some(&node) = self.candidates.get(member.next) else {
                self.pop();
                continue;
            };
            member.next += 1;
            let next = member.next;
            self.push(node, next);
            let size = self.members.len();
            if size < deepest && self.censuses[size].is_none() {
                control.check()?;
                continue;
            }
            let outline = Outline::of(&self.rows[..size], self.members[size - 1].triangles, self.only_edges);
            if let Some(census) = &mut self.censuses[size] {
                census.add(outline.shape(), &1);
            }
            if size == deepest {
                let members = self.members.iter().map(|member| member.node);
                self.last_two.sort(root, members, &self.candidates[next..], &self.links);
                self.last_two.count(&outline, &mut self.censuses[size + 1..]);
                self.pop();
            }
            control.check()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, node: u32, next: usize) {
        let place = self.members.len();
        let links = if place == 0 { 0 } else { self.links[node as usize] };
        let mut triangles = self.members.last().map_or(0, |member| member.triangles);
        if !self.only_edges {
            triangles += edges_among(&self.rows[..place], links);
        }
        append(&mut self.rows[..=place], links);
        self.members.push(StackedMember { node, next, height: self.candidates.len(), triangles });
        for &other in self.after_root(node) {
            if self.links[other as usize] == 0 {
                self.candidates.push(other);
                self.last_two.class_of[other as usize] = RULED_OUT;
            }
            self.links[other as usize] |= 1 << place;
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        let place = self.members.len() - 1;
        let StackedMember { node, height, .. } = self.members[place];
        self.after_root(node).iter().for_each(|&other| self.links[other as usize] &= !(1 << place));
        self.candidates.drain(height..).for_each(|other| self.last_two.class_of[other as usize] = UNSEEN);
        self.rows[..place].iter_mut().for_each(|row| *row &= !(1 << place));
        self.members.pop();
    }

    #[inline(always)]
    fn after_root(&self, node: u32) -> &'a [u32] {
        let row = self.graph.neighbours(node);
        &row[row.partition_point(|&other| other <= self.members[0].node)..]
    }
}
