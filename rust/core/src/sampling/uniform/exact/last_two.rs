//! Counts all ways to add one or two nodes to a subgraph, without listing them.
//!
//! Method. Candidates that touch the same members form a class. The size of each class, and the number of edges
//! between two classes or from one to unseen nodes, settle the shape of every extension.
//!
//! Invariant. Between calls, every node is either [`UNSEEN`] or [`RULED_OUT`].
//!
//! Cost. A call reads the row of each candidate once, and then visits each pair of classes.

use super::Census;
use crate::graph::{BitRows, Line};
use crate::sampling::uniform::shape::{Newcomer, Outline, edges_among};
use crate::{Control, Graph, Result};

/// The class of a node that touches no member.
pub const UNSEEN: u32 = 0;
/// The class of a member, or of a node that touches one but may not be added.
pub const RULED_OUT: u32 = u32::MAX;

/// The words in a [`Line`].
const LANES: usize = 8;
/// This many counts of 16 bits share a word, so that one sum across the lanes serves them all.
const PACKED: usize = 4;
/// Bit rows take 32 MB at this many nodes, and their counts fit 16 bits.
const MAX_BIT_ROWS: usize = 1 << 14;
/// Keys below this find their class in a table, which covers every subgraph of up to eight members.
const SMALL_KEYS: usize = 256;
/// Roughly the nanoseconds to put a candidate in its class.
const CANDIDATE_COST: f64 = 4.0;
/// Roughly the nanoseconds to start reading its list of neighbours.
const LIST_COST: f64 = 4.0;
/// Roughly the nanoseconds for each entry of that list.
const ENTRY_COST: f64 = 1.5;
/// Roughly the nanoseconds for each line of its bit row instead.
const LINE_COST: f64 = 2.0;

/// Roughly the nanoseconds for each candidate.
pub fn cost(graph: &Graph) -> f64 {
    CANDIDATE_COST + cost_in_lists(graph).min(cost_in_bits(graph))
}

fn cost_in_lists(graph: &Graph) -> f64 {
    LIST_COST + ENTRY_COST * graph.adjacency().len() as f64 / graph.node_count() as f64
}

fn cost_in_bits(graph: &Graph) -> f64 {
    let nodes = graph.node_count();
    if nodes > MAX_BIT_ROWS { f64::INFINITY } else { LINE_COST * nodes.div_ceil(64 * LANES) as f64 }
}

/// A bit row for every node, if those are quicker to read than lists.
pub fn bit_rows<'a>(graph: &'a Graph, control: Control) -> Result<Option<BitRows<'a>>> {
    if cost_in_bits(graph) > cost_in_lists(graph) {
        return Ok(None);
    }
    Ok(Some(BitRows::new(graph, 0, control)?).filter(|rows| rows.least_degree() == 0))
}

#[derive(Clone, Copy, Default)]
struct CandidateClass {
    node: Newcomer,
    size: u64,
}

pub struct LastTwo<'a> {
    graph: &'a Graph,
    rows: Option<&'a BitRows<'a>>,
    /// If only edges are counted, candidates that touch the same number of members share a class.
    only_edges: bool,
    /// The enumeration keeps each node `UNSEEN` or `RULED_OUT` between calls.
    pub class_of: Vec<u32>,
    /// The first class is that of the unseen nodes.
    classes: Vec<CandidateClass>,
    /// The class of each small key, or `UNSEEN`.
    by_key: [u32; SMALL_KEYS],
    /// Arcs from each class to each class, in rows of `width`.
    arcs: Vec<u64>,
    width: usize,
    /// The nodes of each class as bits, by group of classes and then by vector.
    masks: Vec<[[u64; LANES]; PACKED]>,
}

impl<'a> LastTwo<'a> {
    pub fn new(graph: &'a Graph, rows: Option<&'a BitRows<'a>>, only_edges: bool) -> Self {
        let (class_of, by_key) = (vec![UNSEEN; graph.node_count()], [UNSEEN; SMALL_KEYS]);
        LastTwo {
            graph,
            rows,
            only_edges,
            class_of,
            classes: vec![],
            by_key,
            arcs: vec![],
            width: 0,
            masks: vec![],
        }
    }

    /// Sorts the candidates into classes, and counts the arcs between those.
    #[inline(always)]
    pub fn sort(&mut self, root: u32, members: impl Iterator<Item = u32>, candidates: &[u32], links: &[u64]) {
        self.classes.clear();
        self.classes.push(CandidateClass::default());
        let only_edges = self.only_edges;
        let key = |links: u64| if only_edges { u64::from(links.count_ones()) } else { links } as usize;
        for &node in candidates {
            let links = links[node as usize];
            let mut class = match self.by_key.get(key(links)) {
                Some(&class) => class,
                None => self.classes.iter().position(|class| class.node.links == links).unwrap_or(0) as u32,
            };
            if class == UNSEEN {
                class = self.classes.len() as u32;
                self.classes.push(CandidateClass { node: Newcomer { links, triangles: 0 }, size: 0 });
                self.by_key.get_mut(key(links)).into_iter().for_each(|slot| *slot = class);
            }
            self.classes[class as usize].size += 1;
            self.class_of[node as usize] = class;
        }
        self.classes.iter().for_each(|class| self.by_key[key(class.node.links) % SMALL_KEYS] = UNSEEN);
        self.width = self.classes.len().next_multiple_of(PACKED);
        self.arcs.clear();
        self.arcs.resize(self.classes.len() * self.width, 0);
        match self.rows {
            Some(rows) => self.arcs_in_bits(rows, root, members, candidates),
            None => self.arcs_in_lists(root, candidates),
        }
        candidates.iter().for_each(|&node| self.class_of[node as usize] = RULED_OUT);
    }

    #[inline(always)]
    fn arcs_in_lists(&mut self, root: u32, candidates: &[u32]) {
        for &node in candidates {
            let arcs = &mut self.arcs[self.class_of[node as usize] as usize * self.width..][..self.width];
            for &other in self.graph.neighbours(node).iter().rev().take_while(|&&other| other > root) {
                if let Some(count) = arcs.get_mut(self.class_of[other as usize] as usize) {
                    *count += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn arcs_in_bits(
        &mut self,
        rows: &BitRows,
        root: u32,
        members: impl Iterator<Item = u32>,
        candidates: &[u32],
    ) {
        let vectors = rows.lines();
        let row = |node: u32| rows.of_hub(node);
        self.masks.clear();
        self.masks.resize(self.width / PACKED * vectors, [[0; LANES]; PACKED]);
        for (vector, [unseen, ..]) in self.masks[..vectors].iter_mut().enumerate() {
            for (lane, word) in unseen.iter_mut().enumerate() {
                let skipped = (root + 1).saturating_sub(64 * (vector * LANES + lane) as u32);
                *word = u64::MAX.unbounded_shl(skipped);
            }
        }
        for member in members {
            for ([unseen, ..], Line(seen)) in self.masks.iter_mut().zip(row(member)) {
                *unseen = std::array::from_fn(|lane| unseen[lane] & !seen[lane]);
            }
        }
        for &node in candidates {
            let (class, word) = (self.class_of[node as usize] as usize, node as usize / 64);
            self.masks[class / PACKED * vectors + word / LANES][class % PACKED][word % LANES] |=
                1 << (node % 64);
        }
        for (group, masks) in self.masks.chunks_exact(vectors).enumerate() {
            for &node in candidates {
                let mut sums = [0u64; LANES];
                for (masks, Line(bits)) in masks.iter().zip(row(node)) {
                    sums = add_packed(sums, masks, bits);
                }
                let sum: u64 = sums.iter().sum();
                let first = self.class_of[node as usize] as usize * self.width + group * PACKED;
                for (class, count) in self.arcs[first..][..PACKED].iter_mut().enumerate() {
                    *count += sum >> (16 * class) & 0xffff;
                }
            }
        }
    }

    /// Adds the extensions by one node to the first census, and those by two to the second. [`sort`](Self::sort)
    /// must come first.
    #[inline(always)]
    pub fn count(&mut self, outline: &Outline, censuses: &mut [Option<Census<u128>>]) {
        let [one_more, Some(two_more)] = censuses else { return };
        self.classes
            .iter_mut()
            .for_each(|class| class.node.triangles = edges_among(outline.rows, class.node.links));
        let unseen = &self.classes[0];
        for (index, class) in self.classes.iter().enumerate().skip(1) {
            if let Some(census) = one_more {
                census.add(outline.with(class.node, unseen.node, 0), &class.size.into());
            }
            for (other, &arcs) in self.classes[..=index].iter().zip(&self.arcs[index * self.width..]) {
                let (pairs, joined) = match other.node.links {
                    0 => (arcs, arcs),
                    links if links == class.node.links => (class.size * (class.size - 1) / 2, arcs / 2),
                    _ => (class.size * other.size, arcs),
                };
                two_more.add(outline.with(class.node, other.node, 1), &joined.into());
                two_more.add(outline.with(class.node, other.node, 0), &(pairs - joined).into());
            }
        }
    }
}

#[inline(always)]
fn add_packed(mut sums: [u64; LANES], masks: &[[u64; LANES]; PACKED], bits: &[u64; LANES]) -> [u64; LANES] {
    for (class, mask) in masks.iter().enumerate() {
        for lane in 0..LANES {
            sums[lane] += u64::from((mask[lane] & bits[lane]).count_ones()) << (16 * class);
        }
    }
    sums
}
