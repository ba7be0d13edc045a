//! The edges between two hubs, which are looked up in a bit matrix.
//!
//! Method. The matrix has a row and a column for each hub and for no other node, so it mostly stays in the
//! cache. In a small set, each earlier member is looked up in the new member's row. A large set is kept as a
//! row of bits too, and the two rows are intersected.
//!
//! Invariant. Row 0 and column 0 are empty, and stand for every node that is not a hub.
//!
//! Cost. A step takes time in proportion to the members or to the hubs over 512, whichever is less.

use fearless_simd::{prelude::*, u64x8};

use super::cost::{CountingChoice, LINE_BITS};
use super::ranks::DegreeRanks;
use crate::graph::{Line, set_bit};
use crate::sampling::growth::block::WalkBlock;
use crate::sampling::growth::lanes::{Aligned, LANES, above, for_lanes, lanes};
use crate::simd::keep_scalar;
use crate::{Control, Graph, Result};

/// This many members of a lane are probed together, so that an earlier member is loaded once for them all.
/// Their rows and counts then fill the registers.
const TILE: usize = 4;

pub struct HubMatrix {
    hubs: usize,
    /// The length of a row.
    lines: usize,
    /// Rows and columns are numbered by rank.
    bits: Vec<Line>,
    intersected_from: usize,
}

impl HubMatrix {
    pub fn new(
        graph: &Graph,
        ranks: &DegreeRanks,
        choice: &CountingChoice,
        control: Control,
    ) -> Result<Self> {
        let CountingChoice { hubs, intersected_from, .. } = *choice;
        let lines = (hubs + 1).div_ceil(LINE_BITS);
        let mut bits = vec![Line::default(); (hubs + 1) * lines];
        for (node, &rank) in graph.nodes().zip(&ranks.of_node).filter(|&(_, &rank)| usize::from(rank) <= hubs)
        {
            control.check()?;
            let row = &mut bits[usize::from(rank) * lines..][..lines];
            for &other in graph.neighbours(node) {
                set_bit(row, index_of(ranks.of_node[other as usize], hubs));
            }
            // The neighbours that are not hubs have all set the bit of column 0.
            row[0].0[0] &= !1;
        }
        Ok(HubMatrix { hubs, lines, bits, intersected_from })
    }
}

pub struct HubCounter<'a> {
    matrix: &'a HubMatrix,
    /// The row and column of each member. None is above `matrix.hubs`.
    indices: Vec<Aligned<u32>>,
    /// For each lane, its members as a row of bits.
    sets: Vec<Line>,
}

impl<'a> HubCounter<'a> {
    pub fn new(matrix: &'a HubMatrix, largest: usize) -> Self {
        let lines = if matrix.intersected_from < largest { LANES * (matrix.lines | 1) } else { 0 };
        HubCounter { matrix, indices: vec![Aligned([0; LANES]); largest], sets: vec![Line::default(); lines] }
    }

    /// Sets the block's links and contacts to those among hubs, given the members' `ranks`.
    #[inline(always)]
    pub fn count<S: Simd>(&mut self, simd: S, ranks: &[Aligned<u16>], block: &mut WalkBlock) {
        let HubMatrix { hubs, lines, intersected_from, .. } = *self.matrix;
        for (Aligned(indices), Aligned(ranks)) in self.indices.iter_mut().zip(ranks) {
            *indices = lanes(|lane| index_of(ranks[lane], hubs));
        }
        let probed = ranks.len().min(intersected_from);
        if block.has_contacts() {
            self.probe::<true>(probed, block);
        } else {
            self.probe::<false>(probed, block);
        }
        if ranks.len() <= intersected_from {
            return;
        }
        // With a constant length, the shortest rows need no loop.
        match lines {
            1 => self.intersect(simd, 1, ranks.len(), block),
            2 => self.intersect(simd, 2, ranks.len(), block),
            _ => self.intersect(simd, lines, ranks.len(), block),
        }
    }

    /// Counts the links of the members from `intersected_from` up to `size`, in rows of this many `lines`.
    #[inline(always)]
    fn intersect<S: Simd>(&mut self, simd: S, lines: usize, size: usize, block: &mut WalkBlock) {
        // An odd number of lines, so that the lanes do not crowd into the same cache sets.
        let (bits, stride) = (&self.matrix.bits[..], lines | 1);
        let sets = &mut self.sets[..LANES * stride];
        sets.fill(Line::default());
        for (position, Aligned(indices)) in self.indices[..size].iter().enumerate() {
            let (with_hub, Aligned(links)) = (above(simd, indices, 0), &mut block.links[position]);
            if position >= self.matrix.intersected_from {
                *links = [0; LANES];
                for_lanes!(lane in with_hub => {
                    let (row, set) = (indices[lane] as usize * lines, lane * stride);
                    links[lane] = shared_bits(simd, &bits[row..row + lines], &sets[set..set + lines]) as u16;
                });
            }
            for_lanes!(lane in often_all with_hub => {
                set_bit(&mut sets[lane * stride..][..lines], indices[lane]);
            });
        }
    }

    /// Looks up each pair among the first `size` members, and records the links and perhaps the `CONTACTS`.
    #[inline(always)]
    fn probe<const CONTACTS: bool>(&self, size: usize, block: &mut WalkBlock) {
        // The first member has no links, and the few that do not fill a tile come next, where they cost
        // least.
        let spare = size % TILE;
        match spare {
            2 => self.probe_tile::<2, CONTACTS>(0, block),
            3 => self.probe_tile::<3, CONTACTS>(0, block),
            _ => {}
        }
        for first in (spare..size).step_by(TILE) {
            self.probe_tile::<TILE, CONTACTS>(first, block);
        }
    }

    /// Looks up the earlier members in the rows of the `N` members from position `first` on.
    #[inline(always)]
    fn probe_tile<const N: usize, const CONTACTS: bool>(&self, first: usize, block: &mut WalkBlock) {
        let (words, row_words) =
            (self.matrix.bits.as_ptr().cast::<u32>(), self.matrix.lines * LINE_BITS / 32);
        let (earlier, tile) = (&self.indices[..first], &self.indices[first..first + N]);
        let links = &mut block.links[first..first + N];
        for lane in 0..LANES {
            let (mut rows, mut found) = ([words; N], [0u64; N]);
            for index in 0..N {
                rows[index] = words.wrapping_add(tile[index].0[lane] as usize * row_words);
            }
            // Going backwards lets each contact be shifted in as the lowest bit.
            let mut look_up = |column: u32, from: usize| {
                for index in from..N {
                    // SAFETY: no index is above `matrix.hubs`, and the matrix has a row, and a bit in each
                    // row, for every index up to that.
                    let word = unsafe { *rows[index].add(column as usize / 32) };
                    found[index] =
                        (found[index] << u32::from(CONTACTS)) + u64::from(word >> (column % 32) & 1);
                    keep_scalar();
                }
            };
            for index in (0..N - 1).rev() {
                look_up(tile[index].0[lane], index + 1);
            }
            for Aligned(members) in earlier.iter().rev() {
                look_up(members[lane], 0);
            }
            for (index, found) in found.into_iter().enumerate() {
                links[index].0[lane] = if CONTACTS { found.count_ones() as u16 } else { found as u16 };
                if CONTACTS {
                    block.contacts[first + index].0[lane] = found;
                }
            }
        }
    }
}

/// The row and column of the node with this rank.
#[inline(always)]
fn index_of(rank: u16, hubs: usize) -> u32 {
    u32::from(if rank <= hubs as u16 { rank } else { 0 })
}

#[inline(always)]
fn shared_bits<S: Simd>(simd: S, row: &[Line], set: &[Line]) -> u32 {
    // Narrower vectors have no instruction that counts bits, and imitating one is slower than counting by
    // words.
    if S::u64s::LEN < 8 {
        let mut shared = 0;
        for (Line(row), Line(set)) in row.iter().zip(set) {
            for word in 0..8 {
                shared += (row[word] & set[word]).count_ones();
                keep_scalar();
            }
        }
        return shared;
    }
    let mut shared = u64x8::splat(simd, 0);
    for (Line(row), Line(set)) in row.iter().zip(set) {
        shared += (u64x8::from_slice(simd, row) & u64x8::from_slice(simd, set)).count_ones();
    }
    shared.reduce_sum() as u32
}
