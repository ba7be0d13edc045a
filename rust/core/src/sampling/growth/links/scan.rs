//! The edges that have an end outside the hubs, found by looking up each entry of a row in a table of
//! members.
//!
//! Method. The members of one walk are *marked* in a table with their positions. Their rows are cut into
//! chunks, which are queued, so that no branch depends on one row's length. One loop then copies the marks of
//! all entries to a buffer, and a vector pass picks out those that are not zero.
//!
//! Invariant. An edge that is in the rows of both its ends counts in the row of the later one. Between two
//! walks, nothing is marked.
//!
//! Cost. A step takes a cycle or two for each entry of the row, whatever the size of the subgraph.

use fearless_simd::{prelude::*, u16x32};

use super::rows::{CHUNK, KeyRow, KeyRows};
use crate::sampling::growth::block::WalkBlock;
use crate::sampling::growth::lanes::{Aligned, LANES, chunk};
use crate::simd::{keep_scalar, prefetch};

/// A mark is a position plus one. Where rows are not oriented, a hub's mark has this bit too.
const IS_HUB: u16 = 1 << 15;
/// This many chunks of a row are queued at once, whether it has them or not.
const QUEUED: usize = 4;
/// The marks of this many chunks are searched at once, and give one word of bits.
const SEARCHED: usize = 64 / CHUNK;

/// Where a chunk starts, and the position of the member whose row it is part of.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct QueuedChunk {
    start: u32,
    position: u32,
}

pub struct ScanCounter {
    hubs: usize,
    /// For each key, its mark, or zero.
    marks: Vec<u16>,
    /// For each member, its key, and where its row ends.
    members: Vec<(u32, u32)>,
    queue: Vec<QueuedChunk>,
    /// The marks of the queued entries.
    found: Vec<[u16; CHUNK]>,
}

impl ScanCounter {
    pub fn new(keys: usize, hubs: usize, largest: usize) -> Self {
        let (marks, members) = (vec![0; keys], vec![(0, 0); largest]);
        ScanCounter { hubs, marks, members, queue: Vec::new(), found: Vec::new() }
    }

    /// Adds the edges among the first `size` members of one lane to the block.
    #[inline(always)]
    pub fn count<S: Simd, R: KeyRows>(
        &mut self,
        simd: S,
        rows: &R,
        lane: usize,
        size: usize,
        block: &mut WalkBlock,
    ) {
        // This changes nothing, but spares the loops below their checks of the lane.
        let lane = lane % LANES;
        let queued = self.mark_and_queue(rows, lane, &block.members[..size]);
        self.look_up_marks(rows, queued);
        self.add_edges::<S, R>(simd, queued, lane, block);
        let marks = &mut self.marks[..rows.keys()];
        self.members[..size].iter().for_each(|&(key, _)| marks[key as usize] = 0);
    }

    /// Marks a lane's members, queues the chunks of their rows, and returns the number of chunks.
    #[inline(always)]
    fn mark_and_queue<R: KeyRows>(&mut self, rows: &R, lane: usize, members: &[Aligned<u32>]) -> usize {
        let marks = &mut self.marks[..rows.keys()];
        let mut queued = 0;
        for (position, (nodes, member)) in members.iter().zip(&mut self.members).enumerate() {
            let KeyRow { key, rank, mut start, end } = rows.row(nodes.0[lane]);
            let (key, is_hub) = (key.into(), !R::IS_ORIENTED && usize::from(rank) <= self.hubs);
            // The next lane's turn is far enough ahead to hide a cache miss.
            rows.prefetch_row(nodes.0[(lane + 1) % LANES]);
            prefetch(rows.entries(), start as usize);
            marks[key as usize] = position as u16 + 1 + u16::from(is_hub) * IS_HUB;
            *member = (key, end);
            let (mut at, after) = (queued, queued + (end - start).div_ceil(CHUNK as u32) as usize);
            if self.queue.len() < after + QUEUED {
                enlarge(&mut self.queue, &mut self.found, after + QUEUED);
            }
            loop {
                for slot in &mut self.queue[at..at + QUEUED] {
                    *slot = QueuedChunk { start, position: position as u32 };
                    start += CHUNK as u32;
                }
                at += QUEUED;
                if at >= after {
                    break;
                }
            }
            queued = after;
        }
        queued
    }

    #[inline(always)]
    fn look_up_marks(&mut self, rows: &impl KeyRows, queued: usize) {
        let (queue, found) = (&self.queue[..queued], &mut self.found[..]);
        let (entries, marks) = (rows.entries(), &self.marks[..rows.keys()]);
        for (queued, found) in queue.iter().zip(&mut *found) {
            // Keys that are read in place are quicker than keys taken out of a copy in a vector register.
            let spare;
            let keys: &[_; CHUNK] = match entries.get(queued.start as usize..queued.start as usize + CHUNK) {
                Some(keys) => keys.try_into().expect("a whole chunk"),
                None => {
                    spare = chunk(entries, queued.start as usize);
                    &spare
                }
            };
            for (mark, &key) in found.iter_mut().zip(keys) {
                *mark = marks[key.into() as usize];
                keep_scalar();
            }
        }
        found[queued..queued + SEARCHED].fill([0; CHUNK]);
    }

    /// Turns each mark that was found into a link of the edge's later end.
    #[inline(always)]
    fn add_edges<S: Simd, R: KeyRows>(&self, simd: S, queued: usize, lane: usize, block: &mut WalkBlock) {
        let (queue, found, members) = (&self.queue[..queued], &self.found[..], &self.members[..]);
        let (links, contacts) = (&mut block.links[..], &mut block.contacts[..]);
        for (found, queue) in found.as_chunks::<SEARCHED>().0.iter().zip(queue.chunks(SEARCHED)) {
            let (found, half) = (found.as_flattened(), 32);
            let (low, high) =
                (u16x32::from_slice(simd, &found[..half]), u16x32::from_slice(simd, &found[half..]));
            let mut hits = !low.saturating_narrow(high).simd_eq(0).to_bitmask();
            while hits != 0 {
                let hit = hits.trailing_zeros() as usize;
                hits &= hits - 1;
                let (mark, QueuedChunk { start, position }) = (found[hit], queue[hit / CHUNK]);
                let (position, other) = (position as usize, usize::from(mark % IS_HUB) - 1);
                let in_row = start + ((hit % CHUNK) as u32) < members[position].1;
                let counts = R::IS_ORIENTED || in_row & ((other < position) | (mark >= IS_HUB));
                let (earlier, later) = (position.min(other), position.max(other));
                links[later].0[lane] += u16::from(counts);
                if let Some(contacts) = contacts.get_mut(later) {
                    contacts.0[lane] |= u64::from(counts) << earlier;
                }
            }
        }
    }
}

#[cold]
fn enlarge(queue: &mut Vec<QueuedChunk>, found: &mut Vec<[u16; CHUNK]>, chunks: usize) {
    queue.resize(2 * chunks, QueuedChunk::default());
    found.resize(2 * chunks + SEARCHED, [0; CHUNK]);
}
