//! The edges that have an end outside the hubs, found by comparing rows with all members.
//!
//! Method. The members are cut into chunks of eight, as the rows are, and each chunk of a row is compared
//! with each chunk of members. That gives a bit for each member, and the bits of all lanes are counted
//! together.
//!
//! Invariant. A member's links are complete once the rows of all members up to it have been compared.
//!
//! Cost. A step takes the row's chunks times the members' chunks, at about three cycles each if rows are
//! oriented.

use fearless_simd::prelude::*;

use super::rows::{CHUNK, KeyRows};
use crate::sampling::growth::block::WalkBlock;
use crate::sampling::growth::lanes::{Aligned, LANES, Lanes, for_lanes, lanes, less};
use crate::simd::prefetch;

/// Links are counted in bytes.
pub const MAX_COMPARED_SIZE: usize = 256;

/// Where the rows of one member of each lane start and end.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RowBounds {
    starts: Lanes<u32>,
    ends: Lanes<u32>,
}

pub struct CompareCounter<K> {
    hubs: usize,
    /// By position: the members' rows, and the links that have been found so far.
    bounds: Vec<RowBounds>,
    links: Vec<Aligned<u8>>,
    /// For each eight positions: the keys of each lane's members, and those of them in the current row.
    members: Vec<Aligned<[K; CHUNK]>>,
    found: Vec<Aligned<u8>>,
}

impl<K: Copy + Default> CompareCounter<K> {
    pub fn new(hubs: usize, largest: usize) -> Self {
        CompareCounter {
            hubs,
            bounds: vec![RowBounds { starts: [0; LANES], ends: [0; LANES] }; largest],
            links: vec![Aligned([0; LANES]); largest],
            members: vec![Aligned([[K::default(); CHUNK]; LANES]); largest.div_ceil(CHUNK)],
            found: vec![Aligned([0; LANES]); largest.div_ceil(CHUNK)],
        }
    }

    /// Finds the rows of as many `members` as there are `ranks` to fill in.
    #[inline(always)]
    pub fn look_up<R: KeyRows<Key = K>>(
        &mut self,
        rows: &R,
        members: &[Aligned<u32>],
        ranks: &mut [Aligned<u16>],
    ) {
        for (position, (Aligned(nodes), Aligned(ranks))) in members.iter().zip(ranks).enumerate() {
            let (RowBounds { starts, ends }, Aligned(keys)) =
                (&mut self.bounds[position], &mut self.members[position / CHUNK]);
            for_lanes!(lane in all => {
                let row = rows.row(nodes[lane]);
                (keys[lane][position % CHUNK], ranks[lane]) = (row.key, row.rank);
                (starts[lane], ends[lane]) = (row.start, row.end);
                prefetch(rows.entries(), row.start as usize);
                if !R::IS_ORIENTED {
                    prefetch(rows.entries(), row.end as usize);
                }
            });
        }
    }

    /// Adds the edges among the members that have been looked up, whose `ranks` are given, to the block.
    #[inline(always)]
    pub fn count<S: Simd, R: KeyRows<Key = K>>(
        &mut self,
        simd: S,
        rows: &R,
        ranks: &[Aligned<u16>],
        block: &mut WalkBlock,
    ) {
        self.links[..ranks.len()].fill(Aligned([0; LANES]));
        for position in 0..ranks.len() {
            // An edge to a later member counts here only if that member's own row leaves it out.
            let compared = if R::IS_ORIENTED || self.hubs > 0 { ranks.len() } else { position };
            self.compare(simd, rows, position, compared);

            let (found, mut earlier) = (&self.found[..], self.links[position].0);
            for (index, Aligned(found)) in found[..position.div_ceil(CHUNK)].iter().enumerate() {
                let before = u8::MAX >> (CHUNK * (index + 1)).saturating_sub(position);
                earlier = lanes(|lane| earlier[lane] + (found[lane] & before).count_ones() as u8);
                if let Some(Aligned(contacts)) = block.contacts.get_mut(position) {
                    *contacts =
                        lanes(|lane| contacts[lane] | u64::from(found[lane] & before) << (CHUNK * index));
                }
            }
            let Aligned(links) = &mut block.links[position];
            *links = lanes(|lane| links[lane] + u16::from(earlier[lane]));

            for later in position + 1..compared {
                let (Aligned(found), bit, Aligned(ranks)) =
                    (&found[later / CHUNK], 1 << (later % CHUNK), &ranks[later]);
                let counts = |lane: usize| R::IS_ORIENTED || ranks[lane] <= self.hubs as u16;
                let linked = lanes(|lane| u8::from((found[lane] & bit == bit) & counts(lane)));
                let Aligned(links) = &mut self.links[later];
                *links = lanes(|lane| links[lane] + linked[lane]);
                if let Some(Aligned(contacts)) = block.contacts.get_mut(later) {
                    *contacts = lanes(|lane| contacts[lane] | u64::from(linked[lane]) << position);
                }
            }
        }
    }

    /// Finds those of the first `compared` members that are in the row of the one at `position`.
    ///
    /// Each pass takes the next chunk of the rows that have one, so no branch depends on one row's length.
    #[inline(always)]
    fn compare<S: Simd, R: KeyRows<Key = K>>(&mut self, simd: S, rows: &R, position: usize, compared: usize) {
        let chunks = compared.div_ceil(CHUNK);
        let (members, found) = (&self.members[..chunks], &mut self.found[..chunks]);
        found.fill(Aligned([0; LANES]));
        let RowBounds { starts, ends } = &mut self.bounds[position];
        while chunks > 0
            && let wanted @ 1.. = less(simd, starts, ends)
        {
            for_lanes!(lane in often_all wanted => {
                let chunk = rows.chunk(starts[lane], ends[lane]);
                for (Aligned(members), Aligned(found)) in members.iter().zip(&mut *found) {
                    found[lane] |= R::present(simd, &members[lane], &chunk);
                }
            });
            *starts = lanes(|lane| starts[lane] + CHUNK as u32);
        }
    }
}
