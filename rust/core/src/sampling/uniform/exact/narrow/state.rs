//! What a partial subgraph looks like from a separator, and how many more nodes it needs to be connected.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::Graph;

/// More than the nodes of any bag. Each has a *slot*, which is its position in every state that mentions it.
pub const SLOTS: usize = 32;
/// A set of slots, as bits.
pub type SlotSet = u32;

#[inline(always)]
pub fn slots_in(mut set: SlotSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize % SLOTS);
        set &= set.wrapping_sub(1);
        slot
    })
}

/// A number below `2^BITS` for each slot, stored as one set of slots for each bit. A few operations on words then
/// read or change the numbers of any set of slots.
#[derive(Clone, Copy, PartialEq, Eq)]
struct BitPlanes<const BITS: usize>([SlotSet; BITS]);

impl<const BITS: usize> Default for BitPlanes<BITS> {
    fn default() -> Self {
        BitPlanes([0; BITS])
    }
}

impl<const BITS: usize> BitPlanes<BITS> {
    #[inline(always)]
    fn get(&self, slot: usize) -> u32 {
        self.0.iter().rev().fold(0, |number, plane| number << 1 | plane >> slot & 1)
    }

    #[inline(always)]
    fn set(&mut self, slots: SlotSet, number: u32) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane = *plane & !slots | slots & (number >> bit & 1).wrapping_neg();
        }
    }

    /// The slots that hold the same number as `slot`.
    #[inline(always)]
    fn equal_to(&self, slot: usize) -> SlotSet {
        self.0.iter().fold(SlotSet::MAX, |equal, plane| equal & (plane ^ (plane >> slot & 1).wrapping_sub(1)))
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        let mut carry = 0;
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            (*ours, carry) = (*ours ^ theirs ^ carry, *ours & theirs | carry & (*ours ^ theirs));
        }
    }
}

/// The chosen nodes of a separator, split into *blocks* of nodes that the partial subgraph already connects.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct BagState {
    pub chosen: SlotSet,
    /// The lowest slot of each chosen node's block, and 0 for the other slots.
    blocks: BitPlanes<5>,
    /// The eliminated neighbours that each chosen node has in the partial subgraph. All are 0 unless the
    /// statistic depends on degrees.
    degrees: BitPlanes<6>,
}

impl Hash for BagState {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let ([a, b, c, d, e], [f, g, h, i, j, k]) = (self.blocks.0, self.degrees.0);
        // The planes of high bits are nearly always empty, so they share words.
        for words in [[self.chosen, a, b, c], [d ^ j.rotate_left(16), e ^ i ^ k, f, g ^ h.rotate_left(16)]] {
            hasher.write_u128(words.iter().fold(0, |all, &word| all << 32 | u128::from(word)));
        }
    }
}

impl BagState {
    /// Chooses the node in `slot`, which is linked to the nodes in `neighbours`.
    #[inline(always)]
    pub fn choose(&mut self, slot: usize, neighbours: SlotSet) {
        self.connect(neighbours & self.chosen | 1 << slot);
    }

    /// The union with a partial subgraph that has no eliminated node in common with this one.
    #[inline(always)]
    pub fn union(mut self, other: &Self, links: &[SlotSet; SLOTS]) -> Self {
        let (only_ours, mut left) = (self.chosen & !other.chosen, other.chosen);
        while left != 0 {
            let block = other.block_of(left);
            let touched = slots_in(block & !self.chosen).fold(0, |all, slot| all | links[slot]) & only_ours;
            self.connect(block | touched);
            left &= !block;
        }
        self.degrees.add(&other.degrees);
        self
    }

    /// Takes a chosen node out, and tells whether its block still has a node.
    #[inline(always)]
    pub fn remove(&mut self, slot: usize) -> bool {
        let rest = self.block_of(1 << slot) & !(1 << slot);
        self.chosen &= !(1 << slot);
        self.blocks.set(1 << slot, 0);
        self.blocks.set(rest, rest.trailing_zeros());
        self.degrees.set(1 << slot, 0);
        rest != 0
    }

    #[inline(always)]
    pub fn degree(&self, slot: usize) -> u32 {
        self.degrees.get(slot)
    }

    #[inline(always)]
    pub fn raise_degrees(&mut self, slots: SlotSet) {
        self.degrees.add(&BitPlanes([slots, 0, 0, 0, 0, 0]));
    }

    /// Gives the degree 2 to every node that has too many neighbours to be a leaf, so that more states are equal.
    #[inline(always)]
    pub fn cap_degrees(&mut self, links: &[SlotSet; SLOTS]) {
        let (mut once, mut twice) = (self.degrees.0[0], self.degrees.0[1] | self.degrees.0[2]);
        for slot in slots_in(self.chosen) {
            (once, twice) = (once | links[slot], twice | once & links[slot]);
        }
        self.degrees.set(twice & self.chosen, 2);
    }

    /// The block of the lowest of `slots`, which is chosen.
    #[inline(always)]
    fn block_of(&self, slots: SlotSet) -> SlotSet {
        self.chosen & self.blocks.equal_to(slots.trailing_zeros() as usize % SLOTS)
    }

    /// Chooses all of `slots`, and makes one block of them and their blocks.
    #[inline(always)]
    fn connect(&mut self, slots: SlotSet) {
        let (mut merged, mut left) = (slots, slots & self.chosen);
        while left != 0 {
            let block = self.block_of(left);
            (merged, left) = (merged | block, left & !block);
        }
        self.chosen |= slots;
        self.blocks.set(merged, merged.trailing_zeros());
    }
}

/// For two nodes of a separator, the fewest inner nodes of a path that joins them outside the separator and the
/// nodes eliminated behind it. It is `u8::MAX` if no such path fits in a subgraph.
pub struct Detours([[u8; SLOTS]; SLOTS]);

impl Detours {
    /// Searches breadth first from all nodes of the separator at once, and also returns the arcs read.
    /// `reached` has an empty set for each node, before and after. Meanwhile the full set, which is larger than
    /// any bag, marks the separator.
    pub fn of(
        graph: &Graph,
        separator: &[(usize, u32)],
        eliminated: Range<u32>,
        longest: u32,
        reached: &mut [SlotSet],
    ) -> (Self, usize) {
        let (mut detours, mut arcs) = ([[u8::MAX; SLOTS]; SLOTS], 0);
        let mut front: Vec<(u32, SlotSet)> =
            separator.iter().map(|&(slot, node)| (node, 1 << slot)).collect();
        front.iter().for_each(|&(node, _)| reached[node as usize] = SlotSet::MAX);
        let (mut start, mut found) = (0, [0; SLOTS]);
        for inner in 1..=longest as u8 {
            let end = front.len();
            for index in start..end {
                let (node, sources) = front[index];
                arcs += graph.degree(node) as usize;
                for &next in graph.neighbours(node).iter().filter(|next| !eliminated.contains(next)) {
                    let new = sources & !reached[next as usize];
                    if new != 0 {
                        reached[next as usize] |= new;
                        front.push((next, new));
                    }
                }
            }
            start = end;
            if start == front.len() {
                break;
            }
            for &(slot, node) in separator {
                arcs += graph.degree(node) as usize;
                let around = graph.neighbours(node).iter().map(|&next| reached[next as usize]);
                let sources = around.filter(|&set| set != SlotSet::MAX).fold(0, |all, set| all | set);
                slots_in(sources & !found[slot]).for_each(|source| detours[slot][source] = inner);
                found[slot] = sources;
            }
        }
        front.iter().for_each(|&(node, _)| reached[node as usize] = 0);
        (Detours(detours), arcs)
    }

    /// A lower bound on the further nodes that could connect the blocks of `partition`.
    ///
    /// A walk round a tree of such nodes passes each edge twice, and is no shorter than a minimum spanning tree
    /// of the blocks together with that tree's longest detour. Prim's algorithm finds the spanning tree.
    #[inline(always)]
    pub fn nodes_to_connect(&self, partition: &BagState) -> u32 {
        let mut block = partition.block_of(partition.chosen);
        let (mut left, mut nearest, mut total, mut longest) =
            (partition.chosen & !block, [u8::MAX; SLOTS], 0u32, 0);
        while left != 0 {
            for slot in slots_in(block) {
                for (nearest, detour) in nearest.iter_mut().zip(&self.0[slot]) {
                    *nearest = (*nearest).min(*detour);
                }
            }
            let entries = slots_in(left).map(|slot| u32::from(nearest[slot]) << 8 | slot as u32);
            let next = entries.fold(u32::MAX, u32::min);
            (total, longest) = (total + (next >> 8) - 1, longest.max(next >> 8));
            block = partition.block_of(1 << (next & 0xff));
            left &= !block;
        }
        if longest == 0 { 0 } else { (total + longest + 1).div_ceil(2) }
    }
}
