//! A random simple graph with the same degrees, by double edge swaps.
//!
//! Method. A step draws two edges `a-b` and `c-d`, and replaces them by `a-d` and `c-b`, unless that would
//! make a loop or a repeated edge. A short trial finds the share of steps that are accepted, which sets the
//! number of steps. A graph that links most of its pairs is rewired through its complement.
//!
//! Arcs are rewired as the edges of a bipartite graph, from each source to a second copy of each target.
//! Swaps alone cannot reverse some cycles of three arcs, so a last pass does that.
//!
//! Invariant. A refused swap counts as a step, which makes all graphs with these degrees equally likely in
//! the limit. Stopping after a set number of accepted swaps would favour the graphs that allow many.
//!
//! Cost. Constant expected time for each step, and memory in proportion to the edges.
//!
//! Source. Fosdick, Larremore, Nishimura and Ugander, "Configuring random graph models with fixed degree
//! sequences", SIAM Review 60, 2018. The cycles that swaps cannot reverse are described by Berger and
//! Mueller-Hannemann.

use foldhash::HashSet;

use super::edge_set::{DenseEdgeSet, Edge, EdgeSet, HashedEdgeSet};
use crate::graph::{Listing, Network, NodeIds, clean};
use crate::random::Random;
use crate::{Control, Error, Graph, Result};

/// Steps are added to make up for refusals, up to this factor. Some graphs, such as stars, refuse all.
const MOST_STEPS_PER_SWAP: f64 = 20.0;
/// The trial has a step for each edge, and at least this many, so that a small graph's share of accepted
/// steps is not too noisy.
const FEWEST_TRIAL_STEPS: usize = 256;
/// A bit for each pair of nodes is quicker than hashing, and is used up to this many bits for each edge.
const MOST_BITS_PER_EDGE: usize = 2048;

/// The edges after about `swaps` swaps for each. If every edge joins the two `sides`, so do the new ones.
pub fn rewire(
    graph: &Graph,
    sides: Option<&[bool]>,
    swaps: f64,
    seed: u64,
    control: Control,
) -> Result<Vec<Edge>> {
    let sides = separating(graph, sides)?;
    let second = |node: u32| sides.is_some_and(|sides| sides[node as usize]);
    let (right, left): (Vec<u32>, Vec<u32>) =
        graph.nodes().filter(|&node| graph.degree(node) > 0).partition(|&node| second(node));
    let pairs = AllowedPairs { left: &left, right: sides.map(|_| &right[..]), copy_offset: 0 };

    let mut edges = Vec::with_capacity(graph.edge_count());
    control.for_each(graph.edges(), |[u, v]| edges.push(if second(u) { [v, u] } else { [u, v] }))?;
    swapped(edges, graph.node_count(), pairs, swaps, Random::stream(seed, &[]), control)
}

/// The same for the arcs of a network, in which every node keeps its in-degree and its out-degree.
pub fn rewire_arcs(
    network: &Network,
    sides: Option<&[bool]>,
    swaps: f64,
    seed: u64,
    control: Control,
) -> Result<Vec<Edge>> {
    let (sides, nodes) = (separating(&network.graph, sides)?, network.graph.node_count() as u32);
    // Only arcs that leave the same side may trade their targets.
    let (mut by_side, mut degrees) = ([Vec::new(), Vec::new()], vec![[0u32; 2]; nodes as usize]);
    let side = |node: u32| usize::from(sides.is_some_and(|sides| sides[node as usize]));
    control.for_each(network.arcs(), |([u, v], _)| {
        by_side[side(u)].push([u, nodes + v]);
        degrees[u as usize][0] += 1;
        degrees[v as usize][1] += 1;
    })?;
    let (total, mut arcs) = (by_side[0].len() + by_side[1].len(), Vec::new());
    for (from, edges) in by_side.into_iter().enumerate().filter(|(_, edges)| !edges.is_empty()) {
        let is_source = |&node: &u32| degrees[node as usize][0] > 0 && side(node) == from;
        let is_target =
            |&node: &u32| degrees[node as usize][1] > 0 && (sides.is_none() || side(node) != from);
        let left: Vec<u32> = (0..nodes).filter(is_source).collect();
        let right: Vec<u32> = (0..nodes).filter(is_target).map(|node| nodes + node).collect();
        let pairs = AllowedPairs { left: &left, right: Some(&right), copy_offset: nodes };
        let (random, share) = (Random::stream(seed, &[from as u64]), edges.len() as f64 / total as f64);
        let edges = swapped(edges, 2 * nodes as usize, pairs, swaps, random, control.part(share))?;
        arcs.extend(edges.into_iter().map(|[u, copy]| [u, copy - nodes]));
    }
    turn_cycles(&mut arcs, &degrees, Random::stream(seed, &[2]), control)?;
    Ok(arcs)
}

/// The sides, if every edge joins one to the other.
fn separating<'a>(graph: &Graph, sides: Option<&'a [bool]>) -> Result<Option<&'a [bool]>> {
    let nodes = graph.node_count();
    if sides.is_some_and(|sides| sides.len() != nodes) {
        return Err(Error::Input(format!("each of the {nodes} nodes needs a side")));
    }
    Ok(sides.filter(|sides| graph.edges().all(|[u, v]| sides[u as usize] != sides[v as usize])))
}

/// Runs the chain of swaps, with the kind of edge set that suits the density.
fn swapped(
    edges: Vec<Edge>,
    nodes: usize,
    pairs: AllowedPairs,
    swaps: f64,
    random: Random,
    control: Control,
) -> Result<Vec<Edge>> {
    if nodes * nodes / MOST_BITS_PER_EDGE <= edges.len() {
        SwapChain { edges, present: DenseEdgeSet::among(nodes), pairs, random }.run(swaps, control)
    } else {
        let present = HashedEdgeSet::with_room_for(edges.len());
        SwapChain { edges, present, pairs, random }.run(swaps, control)
    }
}

/// Reverses, each with a chance of a half, the cycles of three one-way arcs among nodes of equal degrees.
/// Those that swaps cannot reverse are of this kind. The triangles and their order do not depend on the
/// directions, so graphs that were equally likely stay so.
fn turn_cycles(arcs: &mut [Edge], degrees: &[[u32; 2]], mut random: Random, control: Control) -> Result<()> {
    let joins_equals = |[u, v]: Edge| degrees[u as usize] == degrees[v as usize];
    let (mut present, mut one_way) = (HashSet::default(), Vec::new());
    control.for_each(arcs.iter().filter(|&&arc| joins_equals(arc)), |&arc| _ = present.insert(arc))?;
    control.for_each(&present, |&[u, v]| one_way.extend((!present.contains(&[v, u])).then_some([u, v])))?;
    let graph = clean(Listing::unweighted(NodeIds::range(0, degrees.len()), one_way), None, control)?.graph;
    for [u, v] in graph.edges() {
        control.check()?;
        for &w in
            graph.neighbours(v).iter().filter(|&&w| w > v && graph.neighbours(u).binary_search(&w).is_ok())
        {
            let cycle =
                if present.contains(&[u, v]) { [[u, v], [v, w], [w, u]] } else { [[v, u], [u, w], [w, v]] };
            if cycle.iter().all(|arc| present.contains(arc)) && random.below(2) == 1 {
                for [from, to] in cycle {
                    present.remove(&[from, to]);
                    present.insert([to, from]);
                }
            }
        }
    }
    control.for_each(arcs.iter_mut().filter(|arc| joins_equals(**arc) && !present.contains(*arc)), |arc| {
        arc.reverse()
    })
}

/// Where an edge may lie: among `left`, or from `left` to `right`.
#[derive(Clone, Copy)]
struct AllowedPairs<'a> {
    left: &'a [u32],
    right: Option<&'a [u32]>,
    /// A node plus this is the same node on the right, to which an edge would be a loop.
    copy_offset: u32,
}

impl AllowedPairs<'_> {
    fn count(self) -> usize {
        let left = self.left.len();
        self.right.map_or(left * left.saturating_sub(1) / 2, |right| left * right.len())
    }

    fn iter(self) -> impl Iterator<Item = Edge> {
        let partners = move |at: usize| self.right.unwrap_or(&self.left[at + 1..]);
        let pairs =
            self.left.iter().enumerate().flat_map(move |(at, &u)| partners(at).iter().map(move |&v| [u, v]));
        pairs.filter(move |&[u, v]| u + self.copy_offset != v)
    }
}

/// The state of the Markov chain: the edges as a list, from which to draw, and as a set, in which to look up.
struct SwapChain<'a, Set> {
    edges: Vec<Edge>,
    present: Set,
    pairs: AllowedPairs<'a>,
    random: Random,
}

impl<Set: EdgeSet> SwapChain<'_, Set> {
    /// Makes about `swaps` accepted swaps for each edge.
    fn run(mut self, swaps: f64, control: Control) -> Result<Vec<Edge>> {
        control.for_each(&self.edges, |&edge| self.present.toggle(edge))?;
        // A dense graph refuses most swaps, and its complement few.
        let dense = 2 * self.edges.len() > self.pairs.count();
        if dense {
            self.complement(control)?;
        }
        if self.edges.len() > 1 {
            let wanted = swaps * self.edges.len() as f64;
            let trial = self.edges.len().max(FEWEST_TRIAL_STEPS);
            let accepted = self.walk(trial, control.part(0.0))?;
            let steps = wanted * (trial as f64 / accepted as f64).min(MOST_STEPS_PER_SWAP);
            self.walk((steps as usize).saturating_sub(trial), control)?;
        }
        if dense {
            self.complement(control)?;
        }
        Ok(self.edges)
    }

    /// Replaces the edges by the allowed pairs that are not edges.
    fn complement(&mut self, control: Control) -> Result<()> {
        self.edges.clear();
        control.for_each(self.pairs.iter(), |pair| {
            if !self.present.has(pair) {
                self.edges.push(pair);
            }
            self.present.toggle(pair);
        })
    }

    /// Returns how many of the steps were accepted.
    fn walk(&mut self, steps: usize, control: Control) -> Result<usize> {
        /// The steps that are drawn, and prefetched, together. Their memory fits the first-level cache.
        const BATCH: usize = 64;
        /// The steps between two reports of progress, which is a few milliseconds of work at most.
        const STEPS_PER_REPORT: usize = 256 * BATCH;
        let count = self.edges.len() as u64;
        let may_turn = usize::from(self.pairs.right.is_none());
        let (offset, mut accepted) = (self.pairs.copy_offset, 0);
        for done in (0..steps).step_by(BATCH) {
            if done % STEPS_PER_REPORT == 0 {
                control.advance(STEPS_PER_REPORT.min(steps - done) as f64 / steps as f64)?;
            }
            let picks: [_; BATCH] = std::array::from_fn(|_| {
                (self.random.below(count) as usize, self.random.below(2 * count) as usize)
            });
            let ends = |edges: &[Edge], (first, drawn): (usize, usize)| {
                let (second, turn) = (edges[drawn / 2], drawn & may_turn);
                [edges[first], [second[turn], second[1 - turn]]]
            };
            if !self.present.is_small() {
                // Few steps of a batch touch each other's edges, so their cache misses can overlap.
                for [[a, b], [c, d]] in picks.map(|pick| ends(&self.edges, pick)) {
                    [[a, b], [c, d], [a, d], [c, b]].into_iter().for_each(|edge| self.present.prefetch(edge));
                }
            }
            for &pick in &picks[..BATCH.min(steps - done)] {
                let [[a, b], [c, d]] = ends(&self.edges, pick);
                if a + offset == d || c + offset == b || self.present.has([a, d]) || self.present.has([c, b])
                {
                    continue;
                }
                for edge in [[a, b], [c, d], [a, d], [c, b]] {
                    self.present.toggle(edge);
                }
                (self.edges[pick.0], self.edges[pick.1 / 2]) = ([a, d], [c, b]);
                accepted += 1;
            }
        }
        Ok(accepted)
    }
}
