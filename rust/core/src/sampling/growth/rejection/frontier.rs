//! Draws from a list of the edges that leave a lane's subgraph, which is called its *frontier*.
//!
//! Method. When a node joins, its edges to outsiders are appended. A drawn edge is removed. Other edges to
//! the new member stay on the list, and are dropped when they are drawn or when the list is purged.
//!
//! Invariant. The list holds each leaving edge exactly once.
//!
//! Cost. A step takes time in proportion to the new member's degree, and each edge is drawn at most once.

use fearless_simd::{prelude::*, u8x16, u32x4};

use super::rows::RowSpans;
use super::sets::{CHUNK, MemberSets, NodeChunk};
use crate::Graph;
use crate::random::Random;
use crate::sampling::growth::lanes::{Aligned, LANES, Lanes, above, chunk, for_lanes, lanes};

/// Room on top of what the size asks for, so that the short lists of small subgraphs always fit.
const SPARE_CAPACITY: usize = 64;

/// For each subset of a chunk, the byte shuffle that moves its nodes to the front.
static PACKINGS: [[u8; 4 * CHUNK]; 1 << CHUNK] = {
    let mut packings = [[0; 4 * CHUNK]; 1 << CHUNK];
    let mut subset = 0;
    while subset < 1 << CHUNK {
        let (mut from, mut to) = (0, 0);
        // The rest is filled with copies of the first node, so that a list holds only nodes, even past its
        // end.
        while to < 4 * CHUNK {
            if from >= 4 * CHUNK || subset >> (from / 4) & 1 == 1 {
                packings[subset][to] = if from < 4 * CHUNK { from } else { to % 4 } as u8;
                to += 1;
            }
            from += 1;
        }
        subset += 1;
    }
    packings
};

pub struct Frontiers<'a> {
    graph: &'a Graph,
    lengths: Aligned<u32>,
    /// For each lane, the far ends of its listed edges.
    lists: Vec<u32>,
    stride: usize,
    /// The chunk of a row that each lane is reading.
    chunks: Aligned<NodeChunk>,
}

impl<'a> Frontiers<'a> {
    pub fn new(graph: &'a Graph, largest: usize) -> Self {
        // A set with more leaving edges than this needs no list, since one draw in five succeeds anyway.
        let capacity = (largest * largest / 4).min(largest * graph.max_degree() as usize) + SPARE_CAPACITY;
        // An odd number of cache lines, so that the lanes do not crowd into the same cache sets.
        let stride = 16 * (capacity.div_ceil(16) | 1);
        Frontiers {
            graph,
            lengths: Aligned([0; LANES]),
            lists: vec![0; LANES * stride],
            stride,
            chunks: Aligned([[0; CHUNK]; LANES]),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.lengths.0 = [0; LANES];
    }

    /// The longest list that still has room for a whole chunk to be written after it.
    #[inline(always)]
    pub fn capacity(&self) -> u32 {
        (self.stride - CHUNK) as u32
    }

    #[inline(always)]
    pub fn lengths(&self) -> &Lanes<u32> {
        &self.lengths.0
    }

    /// Removes the entry at each `wanted` lane's index, and writes it to `ends`.
    #[inline(always)]
    pub fn take_each(&mut self, wanted: u64, indices: &Lanes<u32>, ends: &mut Lanes<u32>) {
        let (lists, stride) = (&mut self.lists[..], self.stride);
        for_lanes!(lane in often_all wanted => {
            ends[lane] = take(lists, lane * stride, &mut self.lengths.0[lane], indices[lane]);
        });
    }

    /// The same for a random entry.
    #[inline(always)]
    pub fn draw_each(&mut self, wanted: u64, random: &mut Random, ends: &mut Lanes<u32>) {
        let (lists, stride) = (&mut self.lists[..], self.stride);
        for_lanes!(lane in wanted => {
            let index = random.below(self.lengths.0[lane].into()) as u32;
            ends[lane] = take(lists, lane * stride, &mut self.lengths.0[lane], index);
        });
    }

    /// Lists the leaving edges of the newest members of the `wanted` lanes, which also counts their `links`
    /// to the earlier `members`. The lists must have room for the whole `rows`.
    #[inline(always)]
    pub fn extend<S: Simd>(
        &mut self,
        simd: S,
        mut wanted: u64,
        rows: &RowSpans,
        sets: &MemberSets,
        members: &[Aligned<u32>],
        links: &mut Lanes<u16>,
    ) {
        let (RowSpans { starts, degrees }, adjacency) = (rows, self.graph.adjacency());
        let (lists, stride, Aligned(lengths)) = (&mut self.lists[..], self.stride, &mut self.lengths);
        let (chunks, mut done) = (&mut self.chunks.0, 0);
        *links = lanes(|lane| (degrees[lane] + lengths[lane]) as u16);
        // Each pass takes the next chunk of the rows that have one, so no branch depends on one row's length.
        // Within it, several short loops let the loads of more lanes overlap than one long loop would.
        while wanted != 0 {
            let mut kept = lanes(|lane| first_bits(degrees[lane].wrapping_sub(done)));
            for_lanes!(lane in often_all wanted => {
                chunks[lane] = chunk(adjacency, (starts[lane] + done) as usize);
            });
            sets.remove_held(simd, wanted, chunks, members, &mut kept);
            for_lanes!(lane in often_all wanted => {
                let end = lane * stride + lengths[lane] as usize;
                lengths[lane] += pack(simd, &chunks[lane], kept[lane], lists, end);
            });
            done += CHUNK as u32;
            wanted &= above(simd, degrees, done);
        }
        *links = lanes(|lane| links[lane].wrapping_sub(lengths[lane] as u16));
    }

    /// Drops the edges of a lane's list that no longer leave its set.
    #[inline(always)]
    pub fn purge<S: Simd>(&mut self, simd: S, lane: usize, members: &[Aligned<u32>], sets: &MemberSets) {
        let (list, length) = (&mut self.lists[lane * self.stride..], self.lengths.0[lane] as usize);
        let mut kept = 0;
        for from in (0..length).step_by(CHUNK) {
            let (nodes, valid) = (chunk(list, from), first_bits((length - from) as u32));
            kept += pack(simd, &nodes, valid & !sets.held(simd, lane, &nodes, members), list, kept as usize);
        }
        self.lengths.0[lane] = kept;
    }

    /// Lists exactly the leaving edges of a lane with these `members`, and says whether they fit.
    #[inline(always)]
    pub fn rebuild<S: Simd>(
        &mut self,
        simd: S,
        lane: usize,
        members: &[Aligned<u32>],
        sets: &MemberSets,
    ) -> bool {
        let (capacity, list, graph) = (self.capacity(), &mut self.lists[lane * self.stride..], self.graph);
        let mut kept = 0;
        for Aligned(member) in members {
            let row = &graph.offsets()[member[lane] as usize..];
            for from in (row[0]..row[1]).step_by(CHUNK) {
                let (nodes, valid) = (chunk(graph.adjacency(), from as usize), first_bits(row[1] - from));
                kept +=
                    pack(simd, &nodes, valid & !sets.held(simd, lane, &nodes, members), list, kept as usize);
                if kept > capacity {
                    return false;
                }
            }
        }
        self.lengths.0[lane] = kept;
        true
    }
}

/// The subset of a chunk that lies within the `remaining` entries of a row.
#[inline(always)]
fn first_bits(remaining: u32) -> u32 {
    (1 << remaining.min(CHUNK as u32)) - 1
}

/// Writes a `subset` of a chunk to the list from `at` on, and returns its size. A whole chunk is overwritten.
#[inline(always)]
fn pack<S: Simd>(simd: S, nodes: &NodeChunk, subset: u32, list: &mut [u32], at: usize) -> u32 {
    let packing = u8x16::from_slice(simd, &PACKINGS[subset as usize % PACKINGS.len()]);
    u32x4::from_slice(simd, nodes).swizzle_dyn_within_blocks(packing).store_slice(&mut list[at..at + CHUNK]);
    subset.count_ones()
}

/// Removes an entry from the list that begins at `start`.
#[inline(always)]
fn take(lists: &mut [u32], start: usize, length: &mut u32, index: u32) -> u32 {
    *length -= 1;
    let last = lists[start + *length as usize];
    std::mem::replace(&mut lists[start + index as usize], last)
}
