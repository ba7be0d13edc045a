//! Says which nodes are members of a lane's subgraph.
//!
//! A small set is searched by comparing with every member, which needs no memory and serves all lanes at
//! once. If the sets will grow large, their members are *marked* in a table over all nodes. The answers are
//! the same either way, so the choice may depend on the CPU.

use fearless_simd::{mask32x4, mask32x16, prelude::*, u32x4};

use crate::sampling::growth::lanes::{Aligned, LANES, Lanes, for_lanes, vectors};
use crate::simd::{is_widest, keep_scalar};

/// Rows are filtered this many nodes at a time. Most rows of a sparse graph then take one pass.
pub const CHUNK: usize = 4;
pub type NodeChunk = [u32; CHUNK];

/// Up to this largest size, the vector comparisons cost less than setting, testing and clearing marks.
fn largest_compared() -> usize {
    if is_widest() { 64 } else { 20 }
}

/// Whether comparing this many `nodes` takes fewer vectors for all lanes at once than for each `wanted` lane
/// alone.
#[inline(always)]
fn fills_vectors<S: Simd>(wanted: u64, nodes: usize) -> bool {
    wanted.count_ones() as usize >= nodes * LANES / S::u32s::LEN
}

/// The methods take the `members` so far, by position, from the block.
pub struct MemberSets {
    /// For each node, the set of the lanes that it is a member of. This is empty if nothing is marked.
    marks: Vec<u64>,
}

impl MemberSets {
    pub fn new(nodes: usize, largest: usize) -> Self {
        MemberSets { marks: vec![0; if largest > largest_compared() { nodes } else { 0 }] }
    }

    /// Adds a node to the set of each `wanted` lane, and returns those lanes that held theirs already.
    #[inline(always)]
    pub fn insert<S: Simd>(
        &mut self,
        simd: S,
        wanted: u64,
        nodes: &Lanes<u32>,
        members: &[Aligned<u32>],
    ) -> u64 {
        let (marks, mut held) = (&mut self.marks[..], 0);
        if !marks.is_empty() {
            for_lanes!(lane in often_all wanted => {
                let mark = &mut marks[nodes[lane] as usize];
                held |= *mark & 1 << lane;
                *mark |= 1 << lane;
            });
        } else if fills_vectors::<S>(wanted, 1) {
            let (nodes, mut equal) = (vectors(simd, nodes), [mask32x16::splat(simd, false); LANES / 16]);
            for Aligned(members) in members {
                let members = vectors(simd, members);
                for part in 0..LANES / 16 {
                    equal[part] |= nodes[part].simd_eq(members[part]);
                }
            }
            for (part, equal) in equal.into_iter().enumerate() {
                held |= equal.to_bitmask() << (16 * part) & wanted;
            }
        } else {
            for_lanes!(lane in wanted => {
                let mut equal = false;
                for Aligned(members) in members {
                    equal |= members[lane] == nodes[lane];
                    keep_scalar();
                }
                held |= u64::from(equal) << lane;
            });
        }
        held
    }

    /// The subset of a chunk that one lane holds.
    #[inline(always)]
    pub fn held<S: Simd>(&self, simd: S, lane: usize, nodes: &NodeChunk, members: &[Aligned<u32>]) -> u32 {
        if !self.marks.is_empty() {
            return marked(&self.marks, lane, nodes);
        }
        let (nodes, mut equal) = (u32x4::from_slice(simd, nodes), mask32x4::splat(simd, false));
        for Aligned(members) in members {
            equal |= nodes.simd_eq(members[lane]);
        }
        equal.to_bitmask() as u32
    }

    /// Removes the members from the `subsets` of the `chunks`, at least in the `wanted` lanes.
    #[inline(always)]
    pub fn remove_held<S: Simd>(
        &self,
        simd: S,
        wanted: u64,
        chunks: &Lanes<NodeChunk>,
        members: &[Aligned<u32>],
        subsets: &mut Lanes<u32>,
    ) {
        let marks = &self.marks[..];
        if !marks.is_empty() {
            for_lanes!(lane in often_all wanted => { subsets[lane] &= !marked(marks, lane, &chunks[lane]) });
            return;
        }
        if !fills_vectors::<S>(wanted, CHUNK) {
            for_lanes!(lane in wanted => { subsets[lane] &= !self.held(simd, lane, &chunks[lane], members) });
            return;
        }
        let width = S::u32s::LEN;
        for first in (0..LANES).step_by(width) {
            // The chunks are transposed, so that each vector holds one entry of every chunk.
            let mut parts = [S::u32s::splat(simd, 0); CHUNK];
            for (index, part) in parts.iter_mut().enumerate() {
                *part = S::u32s::from_slice(
                    simd,
                    &chunks.as_flattened()[CHUNK * first + index * width..][..width],
                );
            }
            let ((even, odd), (later_even, later_odd)) =
                (parts[0].deinterleave(parts[1]), parts[2].deinterleave(parts[3]));
            let ((a, c), (b, d)) = (even.deinterleave(later_even), odd.deinterleave(later_odd));
            let (entries, mut equal) = ([a, b, c, d], [S::mask32s::splat(simd, false); CHUNK]);
            for Aligned(members) in members {
                let members = S::u32s::from_slice(simd, &members[first..first + width]);
                for index in 0..CHUNK {
                    equal[index] |= entries[index].simd_eq(members);
                }
            }
            let mut subset = S::u32s::from_slice(simd, &subsets[first..first + width]);
            for (index, equal) in equal.into_iter().enumerate() {
                subset = equal.select(subset & !(1 << index), subset);
            }
            subset.store_slice(&mut subsets[first..first + width]);
        }
    }

    /// Empties the sets.
    pub fn clear(&mut self, members: &[Aligned<u32>]) {
        let marks = &mut self.marks[..];
        // A vector store clears several nodes in the time that it takes to clear one member.
        if marks.len() < 2 * LANES * members.len() {
            marks.fill(0);
        } else {
            for Aligned(nodes) in members {
                nodes.iter().for_each(|&node| marks[node as usize] = 0);
            }
        }
    }
}

/// The subset of a chunk that is marked for a lane.
#[inline(always)]
fn marked(marks: &[u64], lane: usize, nodes: &NodeChunk) -> u32 {
    let mut subset = 0;
    for &node in nodes.iter().rev() {
        subset = 2 * subset + (marks[node as usize] >> lane & 1) as u32;
        keep_scalar();
    }
    subset
}
