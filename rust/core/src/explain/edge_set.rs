//! Sets of edges for rewiring: a bit for each pair of nodes in a dense graph, and a hash table in a sparse
//! one.
//!
//! Rewiring a large graph spends its time waiting for memory, so both can prefetch an edge's place before it
//! is needed. The library's hash table cannot.

use crate::graph::zeroed;
use crate::simd::prefetch;

pub type Edge = [u32; 2];

/// A set of up to this many words (512 KB) stays in a core's own cache, so prefetching it gains nothing.
const CACHED: usize = 1 << 16;

/// A set of edges. The order of an edge's two ends does not matter.
pub trait EdgeSet {
    fn has(&self, edge: Edge) -> bool;
    /// Adds the edge if it is absent, and removes it otherwise.
    fn toggle(&mut self, edge: Edge);
    fn prefetch(&self, edge: Edge);
    /// Whether the set stays in the cache.
    fn is_small(&self) -> bool;
}

/// A bit for each pair of nodes.
pub struct DenseEdgeSet {
    nodes: usize,
    words: Vec<u64>,
}

impl DenseEdgeSet {
    pub fn among(nodes: usize) -> Self {
        DenseEdgeSet { nodes, words: zeroed(0, (nodes * nodes).div_ceil(64)) }
    }

    fn place(&self, [u, v]: Edge) -> (usize, u64) {
        let bit = u.min(v) as usize * self.nodes + u.max(v) as usize;
        (bit / 64, 1 << (bit % 64))
    }
}

impl EdgeSet for DenseEdgeSet {
    fn has(&self, edge: Edge) -> bool {
        let (word, mask) = self.place(edge);
        self.words[word] & mask != 0
    }

    fn toggle(&mut self, edge: Edge) {
        let (word, mask) = self.place(edge);
        self.words[word] ^= mask;
    }

    fn prefetch(&self, edge: Edge) {
        prefetch(&self.words, self.place(edge).0);
    }

    fn is_small(&self) -> bool {
        self.words.len() <= CACHED
    }
}

/// A hash table with linear probing. A removal moves later keys back, so deleted slots do not build up.
pub struct HashedEdgeSet {
    /// Zero, which would be a loop, marks a free slot.
    slots: Vec<u64>,
}

impl HashedEdgeSet {
    /// The table never grows. It is at most a quarter full with this many edges, so most searches end at
    /// once.
    pub fn with_room_for(edges: usize) -> Self {
        HashedEdgeSet { slots: zeroed(0, (4 * edges + 4).next_power_of_two()) }
    }

    /// The slot at which the search for a key starts. The two multipliers are odd numbers that scramble its
    /// bits.
    fn home(&self, key: u64) -> usize {
        let mixed = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        (((mixed >> 64) as u64 ^ mixed as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
            >> (64 - self.slots.len().ilog2())) as usize
    }

    /// The key's slot, or the free one where it would go.
    fn find(&self, key: u64) -> usize {
        let mut slot = self.home(key);
        while self.slots[slot] != key && self.slots[slot] != 0 {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// Moves back the later keys whose searches pass through the slot.
    fn vacate(&mut self, mut hole: usize) {
        let (mask, mut slot) = (self.slots.len() - 1, hole);
        loop {
            slot = (slot + 1) & mask;
            let key = self.slots[slot];
            if key == 0 {
                return self.slots[hole] = 0;
            }
            if slot.wrapping_sub(self.home(key)) & mask >= slot.wrapping_sub(hole) & mask {
                (self.slots[hole], hole) = (key, slot);
            }
        }
    }
}

fn key([u, v]: Edge) -> u64 {
    u64::from(u.min(v)) << 32 | u64::from(u.max(v))
}

impl EdgeSet for HashedEdgeSet {
    fn has(&self, edge: Edge) -> bool {
        self.slots[self.find(key(edge))] != 0
    }

    fn toggle(&mut self, edge: Edge) {
        match self.find(key(edge)) {
            free if self.slots[free] == 0 => self.slots[free] = key(edge),
            taken => self.vacate(taken),
        }
    }

    fn prefetch(&self, edge: Edge) {
        prefetch(&self.slots, self.home(key(edge)));
    }

    fn is_small(&self) -> bool {
        self.slots.len() <= CACHED
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_crowded_table_agrees_with_the_bits() {
        let (mut hashed, mut bits) = (HashedEdgeSet::with_room_for(31), DenseEdgeSet::among(20));
        let mut random = Random::stream(1, &[]);
        for _ in 0..20_000 {
            let edge = [random.below(10) as u32, 10 + random.below(10) as u32];
            assert_eq!(hashed.has(edge), bits.has(edge));
            hashed.toggle(edge);
            bits.toggle(edge);
        }
    }
}
