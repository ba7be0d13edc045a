//! The patterns that depend on the common neighbours of two nodes, and on the edges among those.
//!
//! Method. The visited node and a later node are the two *tips* of a diamond for each edge among their common
//! neighbours. Those are listed by their *places* in the visited node's row. The edges among them are read from
//! the *rim*, the graph among all the visited node's neighbours, which is held as bit rows unless it is large
//! and sparse.
//!
//! Invariant. The marks and counts that are indexed by node or by place are zero between uses.
//!
//! Cost. Each path of two edges takes a few steps, and then one for each word of the rim that the common
//! neighbours touch. So one step covers up to 64 diamonds, and memory is linear in the edges.

use super::Graphlet::*;
use super::{Sums, choose};
use crate::graph::{BitRows, has_bit};
use crate::measures::bits::{BitMatrix, shared};
use crate::measures::ordered::{DegreeOrdered, Wedges};
use crate::simd::keep_scalar;
use crate::{Control, Result};

/// The bit rows of a rim take 8 MB at this degree.
const MAX_BIT_ROWS: usize = 8192;
/// A rim gets bit rows only if clearing them takes at most this many words for each common neighbour listed.
const WORDS_PER_LISTED: usize = 16;
/// From this many words in use, whole rows are quicker as vectors than those words are one by one.
const MIN_VECTOR_WORDS: usize = 8;

/// The edges among the neighbours of the visited node, by their places.
pub struct Rim {
    /// The earlier end of each edge, in the order of the later ends, and where each later end's list starts.
    earlier: Vec<u32>,
    starts: Vec<usize>,
    rows: BitMatrix,
    /// Scratch space: a set of places as its words in use and as a whole row, and a count for each place.
    words: Vec<(usize, u64)>,
    row: Vec<u64>,
    counts: Vec<u32>,
}

impl Rim {
    pub fn new() -> Self {
        let rows = BitMatrix::new(0, 0);
        Rim { earlier: vec![], starts: vec![], rows, words: vec![], row: vec![], counts: vec![] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.earlier.clear();
        self.starts.clear();
    }

    /// Edges must come in increasing order of their later ends.
    #[inline(always)]
    pub fn push(&mut self, later: usize, earlier: usize) {
        while self.starts.len() <= later {
            self.starts.push(self.earlier.len());
        }
        self.earlier.push(earlier as u32);
    }

    /// Ends the edges of a node of this `degree`, and makes bit rows if `as_bits`.
    #[inline(always)]
    fn finish(&mut self, degree: usize, as_bits: bool, control: Control) -> Result<()> {
        self.starts.resize(degree + 1, self.earlier.len());
        if !as_bits {
            self.counts.resize(degree, 0);
            return Ok(());
        }
        self.rows.reset(degree, degree);
        for (later, span) in self.starts.windows(2).enumerate() {
            control.check()?;
            for &earlier in &self.earlier[span[0]..span[1]] {
                self.rows.set(later, [earlier]);
                self.rows.set(earlier as usize, [later as u32]);
            }
        }
        Ok(())
    }

    /// The sums of the degrees, and of their squares, in the graph among these increasing `places`.
    #[inline(always)]
    fn degree_sums_in_bits(&mut self, places: &[u32]) -> (u64, u64) {
        self.words.resize(self.rows.words, (0, 0));
        // A word is written for every place, and kept only when the next begins: a branch would be mispredicted.
        let (mut last, mut index, mut word) = (0, places[0] as usize / 64, 0);
        for &place in places {
            let is_new = place as usize / 64 != index;
            (last, index) = (last + usize::from(is_new), place as usize / 64);
            word = word & u64::from(is_new).wrapping_sub(1) | 1 << (place % 64);
            self.words[last] = (index, word);
        }
        let (words, mut sum, mut squares) = (&self.words[..=last], 0, 0);
        if words.len() >= MIN_VECTOR_WORDS.max(index / 2) {
            self.row.clear();
            self.row.resize(index + 1, 0);
            words.iter().for_each(|&(index, word)| self.row[index] = word);
            for &place in places {
                let degree = shared(&self.row, self.rows.row(place as usize));
                (sum, squares) = (sum + degree, squares + degree * degree);
            }
            return (sum, squares);
        }
        for &place in places {
            let (row, mut degree) = (self.rows.row(place as usize), 0);
            for &(index, word) in words {
                keep_scalar();
                degree += u64::from((row[index] & word).count_ones());
            }
            (sum, squares) = (sum + degree, squares + degree * degree);
        }
        (sum, squares)
    }

    /// The same for a rim of at most 64 places, which most nodes have.
    #[inline(always)]
    fn degree_sums_in_one_word(&self, places: &[u32]) -> (u64, u64) {
        let (mut set, mut sum, mut squares) = (0u64, 0, 0);
        for &place in places {
            keep_scalar();
            set |= 1 << place;
        }
        for &place in places {
            keep_scalar();
            let degree = u64::from((self.rows.bits[place as usize] & set).count_ones());
            (sum, squares) = (sum + degree, squares + degree * degree);
        }
        (sum, squares)
    }

    /// The same from the lists. The count of a place in the set is one more than its degree so far.
    #[inline(always)]
    fn degree_sums_in_lists(&mut self, places: &[u32], control: Control) -> Result<(u64, u64)> {
        for &place in places {
            control.check()?;
            let mut count = 1;
            for &earlier in &self.earlier[self.starts[place as usize]..self.starts[place as usize + 1]] {
                let is_in_set = u32::from(self.counts[earlier as usize] != 0);
                self.counts[earlier as usize] += is_in_set;
                count += is_in_set;
            }
            self.counts[place as usize] = count;
        }
        let degrees =
            places.iter().map(|&place| u64::from(std::mem::take(&mut self.counts[place as usize]) - 1));
        Ok(degrees.fold((0, 0), |(sum, squares), degree| (sum + degree, squares + degree * degree)))
    }
}

/// A later node that shares enough neighbours with the visited one to be in some pattern.
struct Tip {
    node: u32,
    common: u32,
    /// Where the list of those neighbours starts.
    start: u32,
    is_linked: bool,
}

pub struct TipCounter<'a> {
    ordered: &'a DegreeOrdered,
    on_arc: &'a [u32],
    hubs: &'a BitRows<'a>,
    tips: Vec<Tip>,
    /// The common neighbours of each tip that are in the rim, as places. The first entry belongs to no list.
    places: Vec<u32>,
    /// For each tip, where its list ends so far. Other nodes have 0, and so write to the spare entry.
    ends: Vec<u32>,
}

impl<'a> TipCounter<'a> {
    /// `on_arc` has the triangles on each arc's edge, and `hubs` has bit rows for the largest nodes.
    pub fn new(ordered: &'a DegreeOrdered, on_arc: &'a [u32], hubs: &'a BitRows<'a>) -> Self {
        let ends = vec![0; ordered.graph.node_count()];
        TipCounter { ordered, on_arc, hubs, tips: vec![], places: vec![], ends }
    }

    /// Adds the patterns that have `u` as their earlier tip, given its `rim`.
    #[inline(always)]
    pub fn visit(
        &mut self,
        u: u32,
        rim: &mut Rim,
        wedges: &mut Wedges,
        sums: &mut Sums,
        control: Control,
    ) -> Result<()> {
        let listed = self.list_common_neighbours(u, !rim.earlier.is_empty(), wedges, sums, control)?;
        if self.tips.is_empty() {
            return Ok(());
        }
        let (graph, degree) = (&self.ordered.graph, self.ordered.arcs(u).len());
        let as_bits = degree <= MAX_BIT_ROWS && degree * degree.div_ceil(64) <= WORDS_PER_LISTED * listed;
        rim.finish(degree, as_bits, control)?;
        for &Tip { node, common, start, is_linked } in &self.tips {
            control.check()?;
            let places = &self.places[start as usize..std::mem::take(&mut self.ends[node as usize]) as usize];
            let (ends, squares) = match places.len() {
                0 | 1 => continue,
                _ if as_bits && degree <= 64 => rim.degree_sums_in_one_word(places),
                _ if as_bits => rim.degree_sums_in_bits(places),
                _ => rim.degree_sums_in_lists(places, control)?,
            };
            let (paths, ends) = (i128::from((squares - ends) / 2), i128::from(ends));
            let with_another = ends * i128::from(common - 2);
            sums[BracedTwoByThree] += with_another;
            sums[Wheel] += paths;
            // Between linked tips, each edge closes a clique of four.
            if is_linked {
                sums.cliques_twelve_times += ends;
                sums[TailedClique] += ends * (degree as i128 + i128::from(graph.degree(node)) - 6);
                sums[RoofedClique] += with_another;
                sums[CliqueLessEdge] += paths;
            }
        }
        Ok(())
    }

    /// Adds the triples of common neighbours of `u` and each later node. If `has_rim`, also finds the tips and
    /// lists their common neighbours. Returns the room that the lists take.
    #[inline(always)]
    fn list_common_neighbours(
        &mut self,
        u: u32,
        has_rim: bool,
        wedges: &mut Wedges,
        sums: &mut Sums,
        control: Control,
    ) -> Result<usize> {
        // A node with three common neighbours is reached even if two are passed over, so a hub's list is read only
        // if it is short beside the others.
        let (ordered, arcs) = (self.ordered, self.ordered.arcs(u));
        let length = |arc: usize| ordered.onward_arcs(arc).len();
        let is_worth_passing = |&passed: &usize| {
            let last = arcs.start + passed - 1;
            self.hubs.row(ordered.head(last)).is_some()
                && length(last) > (last + 1..arcs.end).map(length).sum()
        };
        let passed = [2, 1].into_iter().find(is_worth_passing).unwrap_or(0);
        let rows =
            [0, 1].map(|place| (place < passed).then(|| self.hubs.of_hub(ordered.head(arcs.start + place))));
        wedges.count(ordered, arcs.start + passed..arcs.end, control)?;

        self.tips.clear();
        let mut total = 1;
        let mut add_tip = |node: u32, common: u32, is_linked: bool| {
            if self.ends[node as usize] == 0 {
                self.tips.push(Tip { node, common, start: total, is_linked });
                self.ends[node as usize] = total;
                total += common;
            }
        };
        for arc in ordered.later_arcs(u).filter(|&arc| self.on_arc[arc] > 1) {
            add_tip(ordered.head(arc), self.on_arc[arc], true);
        }
        let mut triples = 0;
        for &node in wedges.ends() {
            let through_hubs: u32 = rows.iter().flatten().map(|row| u32::from(has_bit(row, node))).sum();
            let common = wedges.to(node) as u32 + through_hubs;
            if common > 2 {
                triples += choose(common.into(), 3);
                if has_rim {
                    add_tip(node, common, false);
                }
            }
        }
        sums[TwoByThree] += triples;
        if self.tips.is_empty() {
            return Ok(0);
        }

        self.places.resize(self.places.len().max(total as usize), 0);
        let (places, ends) = (&mut self.places[..], &mut self.ends[..]);
        let mut list = |node: u32, place: usize| {
            let end = &mut ends[node as usize];
            places[*end as usize] = place as u32;
            *end += u32::from(*end != 0);
        };
        for (place, arc) in arcs.enumerate().filter(|&(_, arc)| self.on_arc[arc] > 0) {
            control.check()?;
            match rows.get(place) {
                Some(Some(row)) => self
                    .tips
                    .iter()
                    .filter(|tip| has_bit(row, tip.node))
                    .for_each(|tip| list(tip.node, place)),
                _ => ordered.heads(ordered.onward_arcs(arc)).iter().for_each(|&node| list(node, place)),
            }
        }
        Ok(total as usize)
    }
}
