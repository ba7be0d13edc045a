//! Rows of the adjacency matrix as bits: for every node of a small graph, and for the hubs of a large one.
//!
//! A row of bits says in one step whether two nodes are linked, where a sorted list needs a search.

use super::Graph;
use crate::{Control, Result};

/// The rows may always take this many bytes, which gives a row to every node of a graph of 16,384 nodes.
const LEAST_BUDGET: usize = 32 << 20;
/// A larger graph's rows may take as much memory as its adjacency array, which is this many bytes an edge.
const BYTES_PER_EDGE: usize = 8;

/// 512 bits on one cache line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Line(pub [u64; 8]);

#[inline(always)]
pub fn has_bit(bits: &[Line], index: u32) -> bool {
    bits[index as usize / 512].0[index as usize / 64 % 8] >> (index % 64) & 1 == 1
}

#[inline(always)]
pub fn set_bit(bits: &mut [Line], index: u32) {
    bits[index as usize / 512].0[index as usize / 64 % 8] |= 1 << (index % 64);
}

/// A row of bits for each node whose degree is high enough.
#[derive(Debug)]
pub struct BitRows<'a> {
    graph: &'a Graph,
    least_degree: u32,
    lines: usize,
    /// The first line of each node's row, for the nodes that have one.
    starts: Vec<u32>,
    bits: Vec<Line>,
}

impl<'a> BitRows<'a> {
    /// Rows for the nodes of at least `least_degree`, or for as many of the highest degrees as fit in the
    /// memory that the rows may take.
    pub fn new(graph: &'a Graph, least_degree: u32, control: Control) -> Result<Self> {
        let lines = graph.node_count().div_ceil(512).max(1);
        let most_rows = LEAST_BUDGET.max(BYTES_PER_EDGE * graph.edge_count()) / (size_of::<Line>() * lines);
        let mut degrees: Vec<u32> =
            graph.nodes().map(|node| graph.degree(node)).filter(|&degree| degree >= least_degree).collect();
        let least_degree = match degrees.len().checked_sub(most_rows + 1) {
            Some(last_left_out) => *degrees.select_nth_unstable(last_left_out).1 + 1,
            None => least_degree,
        };
        let rows = degrees.iter().filter(|&&degree| degree >= least_degree).count();
        let mut starts = vec![0; graph.node_count()];
        let mut bits = Vec::with_capacity(rows * lines);
        for node in graph.nodes().filter(|&node| graph.degree(node) >= least_degree) {
            control.check()?;
            let start = bits.len();
            starts[node as usize] = start as u32;
            bits.resize(start + lines, Line::default());
            graph.neighbours(node).iter().for_each(|&other| set_bit(&mut bits[start..], other));
        }
        Ok(BitRows { graph, least_degree, lines, starts, bits })
    }

    /// Exactly the nodes of this degree or more have rows.
    #[inline(always)]
    pub fn least_degree(&self) -> u32 {
        self.least_degree
    }

    /// The length of each row.
    #[inline(always)]
    pub fn lines(&self) -> usize {
        self.lines
    }

    /// The row of a node that is known to have one.
    #[inline(always)]
    pub fn of_hub(&self, node: u32) -> &[Line] {
        debug_assert!(self.graph.degree(node) >= self.least_degree);
        &self.bits[self.starts[node as usize] as usize..][..self.lines]
    }

    #[inline(always)]
    pub fn row(&self, node: u32) -> Option<&[Line]> {
        (self.graph.degree(node) >= self.least_degree).then(|| self.of_hub(node))
    }

    /// One lookup if either node has a row, and otherwise a search of the shorter list.
    #[inline(always)]
    pub fn adjacent(&self, u: u32, v: u32) -> bool {
        let (low, high) = if self.graph.degree(u) < self.graph.degree(v) { (u, v) } else { (v, u) };
        match self.row(high) {
            Some(row) => has_bit(row, low),
            None => self.graph.neighbours(low).binary_search(&high).is_ok(),
        }
    }
}
