//! Finds a tree decomposition over which counting is cheap, and predicts what the count will cost.
//!
//! Method. Nodes are eliminated one at a time. A node's remaining neighbours are its *separator*, and become a
//! clique. The node and its separator make a *bag*, whose parent is the bag of the separator's first node to go.
//! Greedy rules choose the order. Several are tried, for as long as that is cheap beside the predicted count.
//!
//! Invariant. Nodes are renumbered in postorder, so the nodes eliminated behind a separator are a range. The
//! nodes of any one bag have different slots.
//!
//! Cost. An order takes time in proportion to the squares of the separators' sizes, or their cubes for
//! [`EliminationRule::LeastFill`]. It is given up at the first bag that is too large.
//!
//! Source. Bodlaender and Koster (2010), "Treewidth computations I: upper bounds".

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use super::state::{SLOTS, SlotSet};
use crate::graph::Components;
use crate::measures::local::core_numbers;
use crate::random::Random;
use crate::{Control, Graph, Result};

/// Roughly the nanoseconds to order and count a node whose bag is tiny.
pub const NODE_COST: f64 = 1500.0;
/// Roughly the nanoseconds that an order takes for each node, apart from its pairs.
const ORDER_NODE_COST: f64 = 500.0;
/// Roughly the nanoseconds that an order takes for each look at a pair of nodes.
const ORDER_PAIR_COST: f64 = 15.0;
/// Roughly the nanoseconds for each predicted state, apart from its polynomial. This and the next four constants
/// were fitted to protein structures, lattices, roads and power grids.
const STATE_COST: f64 = 120.0;
/// The same for each term of its polynomial.
const STATE_TERM_COST: f64 = 2.0;
/// The same for each pair of terms in a join. Most pairs pass the largest size, and are never multiplied.
const TERM_PAIR_COST: f64 = 0.25;
/// Each node of a separator multiplies the states by about this.
const STATES_PER_NODE: f64 = 2.6;
/// Each node that two tables share multiplies the pairs of their states by about this much more.
const PAIRS_PER_SHARED_NODE: f64 = 1.3;
/// A polynomial has about one more value for each size with every so many nodes eliminated.
const NODES_PER_VALUE: f64 = 8.0;
/// The prediction ignores pruning, so a count is tried even if it is predicted to take this many times the limit.
const PREDICTION_MARGIN: f64 = 4.0;
/// The best order is seldom cheaper than the first by more than this factor.
const MAX_SEARCH_GAIN: f64 = 1e4;
/// The search for a better order may take this share of the best predicted cost, or of the limit.
const SEARCH_SHARE: f64 = 0.05;
/// Further orders seldom improve on the best of this many.
const MAX_ORDERS: u64 = 64;
/// The tables of a larger separator would not fit in memory. This leaves some of the [`SLOTS`] unused.
const MAX_SEPARATOR: u32 = 24;
/// Up to this many nodes and edges, no pass over the graph takes long enough to need a check for a stop.
const MAX_NODES_AND_EDGES: usize = 1 << 20;

/// How the next node is chosen. A node with at most two neighbours left always goes first, since that cannot
/// widen the decomposition.
#[derive(Clone, Copy, PartialEq)]
enum EliminationRule {
    /// The fewest neighbours. This is the quickest rule, and suits graphs that are nearly trees.
    LeastDegree,
    /// The fewest new edges among its neighbours.
    LeastFill,
    /// The fewest neighbours among the nodes on one advancing front. This suits lattices and other meshes.
    Sweep,
}

pub struct TreeDecomposition {
    /// The graph, numbered in the order of elimination.
    pub graph: Graph,
    pub bags: Vec<Bag>,
    /// Roughly the nanoseconds that counting takes.
    pub cost: f64,
}

#[derive(Clone, Default)]
pub struct Bag {
    /// The slot of the node that is eliminated.
    pub slot: usize,
    /// Its remaining neighbours, in the order of elimination.
    pub separator: Vec<u32>,
    /// Roughly the nanoseconds that this bag takes, with the joins of its children.
    pub cost: f64,
}

impl TreeDecomposition {
    /// The best decomposition found for subgraphs of these `sizes`, without the components that are too small.
    /// `None` if the count is not likely to finish within `limit` nanoseconds, of which this takes a small share.
    pub fn find(
        graph: &Graph,
        components: &Components,
        sizes: &[u32],
        limit: f64,
        control: Control,
    ) -> Result<Option<Self>> {
        let (mut best, mut least, mut spent) = (None, PREDICTION_MARGIN * limit, 0.0);
        // Some separator is at least as large as the graph's highest core number, which in turn is at least the
        // edges for each node. Those bounds are far quicker than an order, and rule out most social networks.
        let is_too_wide = |width: u32| width > MAX_SEPARATOR || STATE_COST * states(width + 1) > least;
        let nodes: u32 = components.sizes.iter().filter(|&&size| size >= sizes[0]).sum();
        if nodes as usize + graph.edge_count() > MAX_NODES_AND_EDGES
            || NODE_COST * f64::from(nodes) > limit
            || is_too_wide((graph.edge_count() / graph.node_count()) as u32)
            || core_numbers(graph, control)?.into_iter().max().is_some_and(is_too_wide)
        {
            return Ok(None);
        }
        let kept = graph.by_falling_degree(|node| components.size_around(node) >= sizes[0], control)?;
        let graph = &graph.relabelled(&kept, control)?;
        for attempt in 0..MAX_ORDERS {
            let (rule, most) = match attempt {
                0 => (EliminationRule::LeastDegree, MAX_SEARCH_GAIN * least),
                _ if attempt % 2 == 1 => (EliminationRule::LeastFill, least),
                _ => (EliminationRule::Sweep, least),
            };
            let mut elimination = Elimination::new(graph, rule, Random::stream(attempt, &[]), control)?;
            let finished = elimination.run(most, control)?;
            let effort = ORDER_PAIR_COST * elimination.pairs as f64 + ORDER_NODE_COST * f64::from(nodes);
            if finished {
                let (order, bags) = in_postorder(elimination.order, sizes[sizes.len() - 1], control)?;
                let cost: f64 = bags.iter().map(|bag| bag.cost).sum();
                if cost < least {
                    (best, least) = (Some((order, bags)), cost);
                } else if attempt == 0 && cost > most {
                    break;
                }
            } else if attempt == 0 {
                break;
            }
            spent += effort;
            if spent + effort > SEARCH_SHARE * least.min(limit) {
                break;
            }
        }
        let Some((order, bags)) = best else { return Ok(None) };
        Ok(Some(TreeDecomposition { graph: graph.relabelled(&order, control)?, bags, cost: least }))
    }
}

/// The predicted states of a separator of so many nodes.
fn states(nodes: u32) -> f64 {
    STATES_PER_NODE.powi(nodes as i32)
}

/// The graph as it is while nodes are eliminated.
struct Elimination<'a> {
    graph: &'a Graph,
    rule: EliminationRule,
    /// Each node's neighbours. Eliminated ones are dropped only when the list is next read.
    neighbours: Vec<Vec<u32>>,
    degrees: Vec<u32>,
    /// The edges that elimination has added, smaller end first.
    fill: HashSet<[u32; 2]>,
    /// Each node's present priority, lowest first. Entries of the queue that differ are out of date.
    priorities: Vec<u64>,
    /// Breaks ties between nodes.
    ranks: Vec<u32>,
    on_front: Vec<bool>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The eliminated nodes with their separators.
    order: Vec<(u32, Vec<u32>)>,
    /// The pairs of nodes looked at so far.
    pairs: usize,
}

/// The priority of an eliminated node.
const GONE: u64 = u64::MAX;
/// The priority of a node that has too many neighbours to be eliminated yet.
const WAITING: u64 = u64::MAX - 1;

impl<'a> Elimination<'a> {
    fn new(graph: &'a Graph, rule: EliminationRule, mut random: Random, control: Control) -> Result<Self> {
        let ranks = match rule {
            EliminationRule::Sweep => far_nodes_first(graph, random.below(graph.node_count() as u64) as u32),
            _ => graph.nodes().map(|_| random.bits() as u32).collect(),
        };
        let mut elimination = Elimination {
            graph,
            rule,
            neighbours: Vec::with_capacity(graph.node_count()),
            degrees: graph.nodes().map(|node| graph.degree(node)).collect(),
            fill: HashSet::default(),
            priorities: vec![0; graph.node_count()],
            ranks,
            on_front: vec![false; graph.node_count()],
            queue: BinaryHeap::new(),
            order: Vec::with_capacity(graph.node_count()),
            pairs: 0,
        };
        control
            .for_each(graph.nodes(), |node| elimination.neighbours.push(graph.neighbours(node).to_vec()))?;
        control.for_each(graph.nodes(), |node| elimination.enqueue(node))?;
        Ok(elimination)
    }

    /// Eliminates every node, unless a bag is too large or the predicted cost is sure to pass `most`.
    fn run(&mut self, most: f64, control: Control) -> Result<bool> {
        let mut cost = 0.0;
        while let Some(Reverse((priority, node))) = self.queue.pop() {
            if priority != self.priorities[node as usize] {
                continue;
            }
            control.check()?;
            let degree = self.degrees[node as usize];
            cost += STATE_COST * states(degree + 1);
            if cost > most {
                return Ok(false);
            }
            self.drop_eliminated(node);
            let separator = std::mem::take(&mut self.neighbours[node as usize]);
            self.priorities[node as usize] = GONE;
            for (place, &a) in separator.iter().enumerate() {
                self.degrees[a as usize] -= 1;
                self.on_front[a as usize] |= degree > 2;
                for &b in &separator[..place] {
                    if !self.linked(a, b) {
                        self.fill.insert([a.min(b), a.max(b)]);
                        for (end, other) in [(a, b), (b, a)] {
                            self.neighbours[end as usize].push(other);
                            self.degrees[end as usize] += 1;
                        }
                    }
                }
            }
            self.pairs += separator.len().pow(2) / 2;
            separator.iter().for_each(|&other| self.enqueue(other));
            self.order.push((node, separator));
        }
        Ok(self.order.len() == self.graph.node_count())
    }

    /// Gives a node its present priority, and queues it unless its separator would be too large.
    fn enqueue(&mut self, node: u32) {
        let degree = self.degrees[node as usize];
        if degree > MAX_SEPARATOR {
            self.priorities[node as usize] = WAITING;
            return;
        }
        let score = match self.rule {
            _ if degree <= 2 => degree,
            EliminationRule::LeastDegree => degree,
            EliminationRule::LeastFill => self.missing_edges(node) * SLOTS as u32 + degree,
            EliminationRule::Sweep if self.on_front[node as usize] => degree,
            EliminationRule::Sweep => SLOTS as u32,
        };
        let priority = u64::from(score) << 32 | u64::from(self.ranks[node as usize]);
        self.priorities[node as usize] = priority;
        self.queue.push(Reverse((priority, node)));
    }

    fn missing_edges(&mut self, node: u32) -> u32 {
        self.drop_eliminated(node);
        let around = &self.neighbours[node as usize];
        self.pairs += around.len().pow(2) / 2;
        let missing = |(place, &a)| around[..place].iter().filter(|&&b| !self.linked(a, b)).count() as u32;
        around.iter().enumerate().map(missing).sum()
    }

    fn drop_eliminated(&mut self, node: u32) {
        self.neighbours[node as usize].retain(|&other| self.priorities[other as usize] != GONE);
    }

    fn linked(&self, a: u32, b: u32) -> bool {
        self.fill.contains(&[a.min(b), a.max(b)]) || self.graph.neighbours(a).binary_search(&b).is_ok()
    }
}

/// Ranks the nodes by their distance from a node that is as far as possible from `start`. A sweep in this order
/// begins at one end of the graph.
fn far_nodes_first(graph: &Graph, start: u32) -> Vec<u32> {
    let search = |start: u32| {
        let (mut ranks, mut queue) = (vec![u32::MAX; graph.node_count()], vec![start]);
        ranks[start as usize] = 0;
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            for &other in graph.neighbours(node) {
                if ranks[other as usize] == u32::MAX {
                    ranks[other as usize] = queue.len() as u32;
                    queue.push(other);
                }
            }
            next += 1;
        }
        (ranks, queue[next - 1])
    };
    search(search(start).1).0
}

/// The nodes and their bags in a postorder of the tree, with slots and costs. Children come in the order of their
/// separators, so that small tables and tables of the same nodes are joined first.
fn in_postorder(
    mut order: Vec<(u32, Vec<u32>)>,
    largest: u32,
    control: Control,
) -> Result<(Vec<u32>, Vec<Bag>)> {
    // Until the end, a node is known by its step in `order`.
    let (count, mut steps) = (order.len(), vec![0; order.len()]);
    order.iter().zip(0..).for_each(|((node, _), step)| steps[*node as usize] = step);
    let (mut slots, mut masks) = (vec![0; count], vec![0 as SlotSet; count]);
    for (step, (_, separator)) in order.iter_mut().enumerate().rev() {
        control.check()?;
        separator.iter_mut().for_each(|node| *node = steps[*node as usize]);
        separator.sort_unstable();
        masks[step] = separator.iter().map(|&other| 1 << slots[other as usize]).sum();
        slots[step] = masks[step].trailing_ones() as usize;
    }
    let parent = |step: usize| order[step].1.first().map_or(count, |&parent| parent as usize);
    let mut by_parent: Vec<usize> = (0..count).collect();
    by_parent.sort_by_cached_key(|&step| (parent(step) as u32, masks[step].count_ones(), masks[step]));

    // A polynomial has a term for each size, and for a number of values that grows with the size.
    let terms = |eliminated: usize| {
        let sizes = eliminated.min(largest as usize) as f64;
        1.0 + sizes * (1.0 + sizes / NODES_PER_VALUE)
    };
    let (mut below, mut costs) = (vec![0; count + 1], vec![NODE_COST; count + 1]);
    let (mut joined, mut offsets) = (vec![0 as SlotSet; count + 1], vec![0; count]);
    let mut last_mask = vec![0 as SlotSet; count + 1];
    for &step in &by_parent {
        control.check()?;
        let (parent, mask, eliminated) = (parent(step), masks[step], below[step] + 1);
        costs[step] += states(mask.count_ones() + 1) * (STATE_COST + STATE_TERM_COST * terms(below[step]));
        if joined[parent] != 0 {
            let other = if last_mask[parent] == mask { mask } else { joined[parent] };
            let pairs = states((other | mask).count_ones())
                * PAIRS_PER_SHARED_NODE.powi((other & mask).count_ones() as i32);
            costs[parent] += pairs * (STATE_COST + TERM_PAIR_COST * terms(below[parent]) * terms(eliminated));
        }
        offsets[step] = below[parent];
        below[parent] += eliminated;
        joined[parent] |= mask;
        last_mask[parent] = mask;
    }
    // A subtree starts at its offset from the start of its parent's, and ends with its root.
    let mut starts = vec![0; count + 1];
    (0..count).rev().for_each(|step| starts[step] = starts[parent(step)] + offsets[step]);
    let position = |step: usize| starts[step] + below[step];
    let (mut nodes, mut bags) = (vec![0; count], vec![Bag::default(); count]);
    for (step, (node, mut separator)) in order.into_iter().enumerate() {
        control.check()?;
        separator.iter_mut().for_each(|other| *other = position(*other as usize) as u32);
        nodes[position(step)] = node;
        bags[position(step)] = Bag { slot: slots[step], separator, cost: costs[step] };
    }
    Ok((nodes, bags))
}
