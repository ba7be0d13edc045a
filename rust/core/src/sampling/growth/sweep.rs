//! Walks on graphs of at most 256 nodes, with no redraws and no branches.
//!
//! Method. A node outside a set is the next member in proportion to its links into the set. The nodes are cut
//! into *groups* of 16, so that a subset of a group is one 16-bit lane of a vector. The link counts of a
//! group are bit-sliced: *plane* `p` holds bit `p` of each node's count, and adding a member's row of the
//! adjacency matrix is a ripple-carry addition. One random number below the number of leaving edges selects
//! first a group, then a plane, and then one of that plane's bits. A bit of plane `p` has weight `2^p`.
//!
//! Invariant. A group's weight is the sum of the link counts of its nodes outside the set, so the weights add
//! up to the leaving edges.
//!
//! Cost. A step takes about 30 vector instructions for each group, and 5 more for each plane of each group.
//!
//! Source. The counters are the vertical counters of bit slicing, and the last choice is the usual selection
//! of a set bit by halving (both in Knuth, The Art of Computer Programming, section 7.1.3).

use fearless_simd::{prelude::*, u16x8, u32x4, u64x2};

use super::GrowthJob;
use super::block::{WalkBlock, Walker};
use super::lanes::{Aligned, LANES, lanes};
use crate::random::Random;
use crate::simd::vector_kernel;
use crate::{Control, Graph, Result};

/// The nodes in a group.
const GROUP: usize = 16;
/// A link count then fits eight planes, and the at most 128 x 128 edges that leave a set fit an `i16`.
const MAX_NODES: usize = 256;
const MAX_GROUPS: usize = MAX_NODES / GROUP;
const MAX_PLANES: usize = 8;
/// Up to this many nodes, a sweep costs no more than a step by rejection, at any size. The limit is where the
/// two meet with AVX2, and wider vectors favour the sweep.
const BASE_NODES: usize = 120;
/// That limit rises by this for each node of the largest size, since rejection slows as subgraphs grow.
const NODES_PER_MEMBER: usize = 6;

/// Whether to use this walker. The choice changes which walks a seed gives, so it must not depend on the CPU.
pub fn suits(job: &GrowthJob) -> bool {
    job.graph.node_count() <= MAX_NODES.min(BASE_NODES + NODES_PER_MEMBER * job.largest())
}

/// The adjacency matrix, with each row cut into groups.
pub struct SmallMatrix {
    groups: usize,
    max_degree: usize,
    rows: Box<[[u16; MAX_GROUPS]; MAX_NODES]>,
}

impl SmallMatrix {
    pub fn of(graph: &Graph) -> Self {
        let mut rows = Box::new([[0; MAX_GROUPS]; MAX_NODES]);
        for (node, row) in graph.nodes().zip(rows.iter_mut()) {
            for &other in graph.neighbours(node) {
                row[other as usize / GROUP] |= 1 << (other as usize % GROUP);
            }
        }
        SmallMatrix {
            groups: graph.node_count().div_ceil(GROUP),
            max_degree: graph.max_degree() as usize,
            rows,
        }
    }
}

/// What each lane knows about one group of nodes.
#[derive(Clone, Copy)]
struct NodeGroup {
    /// The nodes that the newest member is linked to.
    row: Aligned<u16>,
    outside: Aligned<u16>,
    weight: Aligned<u16>,
    planes: [Aligned<u16>; MAX_PLANES],
}

/// A member of each lane, as its group and its bit within the group.
#[derive(Clone, Copy)]
struct GroupAndBit {
    group: Aligned<u16>,
    bit: Aligned<u16>,
}

const ZEROS: Aligned<u16> = Aligned([0; LANES]);

pub struct SweepWalker<'a> {
    matrix: &'a SmallMatrix,
    /// Padded to a multiple of eight, which is how many rows are transposed at a time.
    groups: Vec<NodeGroup>,
    members: Vec<GroupAndBit>,
}

impl<'a> SweepWalker<'a> {
    pub fn new(matrix: &'a SmallMatrix) -> Self {
        let group = NodeGroup { row: ZEROS, outside: ZEROS, weight: ZEROS, planes: [ZEROS; MAX_PLANES] };
        SweepWalker {
            matrix,
            groups: vec![group; matrix.groups.next_multiple_of(8)],
            members: vec![GroupAndBit { group: ZEROS, bit: ZEROS }; matrix.groups * GROUP],
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, block: &mut WalkBlock, size: usize, random: &mut Random) {
        let planes_at = |size: usize| size.min(self.matrix.max_degree).ilog2() as usize + 1;
        for group in &mut self.groups[..self.matrix.groups] {
            (group.outside, group.weight) = (Aligned([u16::MAX; LANES]), ZEROS);
            group.planes[..planes_at(size - 1)].fill(ZEROS);
        }
        let Aligned(starts) = &block.members[0];
        self.members[0].group.0 = lanes(|lane| (starts[lane] / GROUP as u32) as u16);
        self.members[0].bit.0 = lanes(|lane| (1u32 << (starts[lane] % GROUP as u32)) as u16);
        for position in 0..size {
            let last = position + 1 == size;
            if !last || block.has_contacts() {
                self.load_rows(simd, &block.members[position]);
            }
            if block.has_contacts() {
                self.find_contacts(simd, position, &mut block.contacts[position]);
            }
            if last {
                break;
            }
            let Aligned(leaving) = self.update_weights(simd, position, &block.links[position]);
            let drawn = &Aligned(random.short_below(&leaving));
            // With a constant number of planes, they stay in registers. Planes beyond those needed stay zero.
            match (position + 1).min(self.matrix.max_degree).ilog2() + 1 {
                1 => self.choose::<S, 1>(simd, drawn, position + 1, block),
                2 => self.choose::<S, 2>(simd, drawn, position + 1, block),
                3 => self.choose::<S, 3>(simd, drawn, position + 1, block),
                4 => self.choose::<S, 4>(simd, drawn, position + 1, block),
                5 => self.choose::<S, 5>(simd, drawn, position + 1, block),
                6 => self.choose::<S, 6>(simd, drawn, position + 1, block),
                7 => self.choose::<S, 7>(simd, drawn, position + 1, block),
                _ => self.choose::<S, MAX_PLANES>(simd, drawn, position + 1, block),
            }
        }
    }

    /// Copies the row of each lane's node into the groups, eight lanes and eight groups at a time.
    #[inline(always)]
    fn load_rows<S: Simd>(&mut self, simd: S, Aligned(nodes): &Aligned<u32>) {
        let rows = &*self.matrix.rows;
        for (groups, half) in self.groups.as_chunks_mut::<8>().0.iter_mut().zip([0, 8]) {
            // If only four groups are stored, the compiler drops half of the shuffles.
            let few = self.matrix.groups <= half + 4;
            for first in (0..LANES).step_by(8) {
                let mut square = [u16x8::splat(simd, 0); 8];
                for (row, &node) in square.iter_mut().zip(&nodes[first..first + 8]) {
                    *row = u16x8::from_slice(simd, &rows[node as u8 as usize][half..half + 8]);
                }
                let columns = transposed(square);
                for index in 0..4 {
                    columns[index].store_slice(&mut groups[index].row.0[first..first + 8]);
                }
                if !few {
                    for index in 4..8 {
                        columns[index].store_slice(&mut groups[index].row.0[first..first + 8]);
                    }
                }
            }
        }
    }

    /// Moves the member at `position` inside the sets, and returns their numbers of leaving edges.
    #[inline(always)]
    fn update_weights<S: Simd>(&mut self, simd: S, position: usize, links: &Aligned<u16>) -> Aligned<u16> {
        let (mut leaving, member) = (ZEROS, &self.members[position]);
        let zero = S::u16s::splat(simd, 0);
        for at in (0..LANES).step_by(S::u16s::LEN) {
            let (its_group, bit) = (load(simd, &member.group, at), load(simd, &member.bit, at));
            let (links, mut total, mut index) = (load(simd, links, at), zero, zero);
            for group in &mut self.groups[..self.matrix.groups] {
                let here = its_group.simd_eq(index);
                let outside = load(simd, &group.outside, at) ^ here.select(bit, zero);
                let gained = (load(simd, &group.row, at) & outside).count_ones();
                let weight = load(simd, &group.weight, at) + gained - here.select(links, zero);
                store::<S>(outside, &mut group.outside, at);
                store::<S>(weight, &mut group.weight, at);
                total += weight;
                index += 1;
            }
            store::<S>(total, &mut leaving, at);
        }
        leaving
    }

    /// Adds the newest rows to the link counts, and makes the end of the `drawn` leaving edge the member at
    /// `position`.
    #[inline(always)]
    fn choose<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        drawn: &Aligned<u16>,
        position: usize,
        block: &mut WalkBlock,
    ) {
        let (zero, one) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, 1));
        let mut nodes = ZEROS;
        for at in (0..LANES).step_by(S::u16s::LEN) {
            // The chosen group is the last one at whose start `left` is not negative. As an unsigned number,
            // `left` is then at its least.
            let mut left = load(simd, drawn, at);
            let (mut rank, mut chosen) = (left, zero + (self.matrix.groups as u16 - 1));
            let (mut outside, mut planes) = (zero, [zero; PLANES]);
            for group in &mut self.groups[..self.matrix.groups] {
                let reached = left.cast_signed().simd_gt(-1);
                rank = rank.min(left);
                chosen -= left >> 15;
                left -= load(simd, &group.weight, at);
                outside = reached.select(load(simd, &group.outside, at), outside);
                let mut carry = load(simd, &group.row, at);
                for (kept, plane) in planes.iter_mut().zip(&mut group.planes) {
                    let before = load(simd, plane, at);
                    store::<S>(before ^ carry, plane, at);
                    *kept = reached.select(before ^ carry, *kept);
                    carry &= before;
                }
            }
            // The plane is chosen in the same way.
            let mut word = planes[0] & outside;
            left = rank - word.count_ones();
            for (power, &plane) in planes.iter().enumerate().skip(1) {
                let (reached, plane) = (left.cast_signed().simd_gt(-1), plane & outside);
                word = reached.select(plane, word);
                rank = reached.select(left >> power as u32, rank);
                left -= plane.count_ones() << power as u32;
            }
            let (index, bit) = select_bit(simd, word, rank);
            let mut links = zero;
            for (power, &plane) in planes.iter().enumerate() {
                links |= (plane & bit).simd_eq(zero).select(zero, one << power as u32);
            }
            store::<S>(links, &mut block.links[position], at);
            store::<S>(chosen, &mut self.members[position].group, at);
            store::<S>(bit, &mut self.members[position].bit, at);
            store::<S>(chosen << GROUP.ilog2() | index, &mut nodes, at);
        }
        block.members[position].0 = lanes(|lane| nodes.0[lane].into());
    }

    /// Looks up each earlier member in the rows of the members at `position`, which must be loaded.
    #[inline(always)]
    fn find_contacts<S: Simd>(&self, simd: S, position: usize, Aligned(contacts): &mut Aligned<u64>) {
        let zero = S::u16s::splat(simd, 0);
        *contacts = [0; LANES];
        for (members, shift) in self.members[..position].chunks(16).zip((0..).step_by(16)) {
            let mut sixteen = ZEROS;
            for at in (0..LANES).step_by(S::u16s::LEN) {
                let mut found = zero;
                for member in members.iter().rev() {
                    let (its_group, mut row, mut index) = (load(simd, &member.group, at), zero, zero);
                    for group in &self.groups[..self.matrix.groups] {
                        row = its_group.simd_eq(index).select(load(simd, &group.row, at), row);
                        index += 1;
                    }
                    found = found + found + (row & load(simd, &member.bit, at)).min(1);
                }
                store::<S>(found, &mut sixteen, at);
            }
            *contacts = lanes(|lane| contacts[lane] | u64::from(sixteen.0[lane]) << shift);
        }
    }
}

impl Walker for SweepWalker<'_> {
    fn grow(
        &mut self,
        block: &mut WalkBlock,
        size: usize,
        random: &mut Random,
        control: Control,
    ) -> Result<()> {
        vector_kernel!(simd => self.walk(simd, block, size, random));
        control.check()
    }
}

/// The vector of lanes that starts `at` this lane.
#[inline(always)]
fn load<S: Simd>(simd: S, items: &Aligned<u16>, at: usize) -> S::u16s {
    S::u16s::from_slice(simd, &items.0[at..at + S::u16s::LEN])
}

#[inline(always)]
fn store<S: Simd>(vector: S::u16s, items: &mut Aligned<u16>, at: usize) {
    vector.store_slice(&mut items.0[at..at + S::u16s::LEN]);
}

/// The set bit of each word that has `rank` set bits below it, as its index and as a mask.
#[inline(always)]
fn select_bit<S: Simd>(simd: S, mut word: S::u16s, mut rank: S::u16s) -> (S::u16s, S::u16s) {
    let zero = S::u16s::splat(simd, 0);
    let (mut index, mut bit) = (zero, zero + 1);
    for width in [8, 4, 2, 1] {
        let low = word & ((1 << width) - 1);
        let count: S::u16s = match width {
            1 => low,
            2 => low - (low >> 1),
            _ => low.to_bytes().count_ones().bitcast(),
        };
        let below = rank.cast_signed().simd_lt(count.cast_signed());
        rank -= below.select(zero, count);
        word = below.select(word, word >> width);
        bit = below.select(bit, bit << width);
        index |= below.select(zero, zero + width as u16);
    }
    (index, bit)
}

#[inline(always)]
fn transposed<S: Simd>([a, b, c, d, e, f, g, h]: [u16x8<S>; 8]) -> [u16x8<S>; 8] {
    /// Interleaves two vectors in units of the lanes of `V`.
    #[inline(always)]
    fn zip<S: Simd, V: SimdBase<S, ByteVector = fearless_simd::u8x16<S>>>(
        x: u16x8<S>,
        y: u16x8<S>,
    ) -> [u16x8<S>; 2] {
        let (x, y): (V, V) = (x.bitcast(), y.bitcast());
        [x.zip_low(y).bitcast(), x.zip_high(y).bitcast()]
    }
    let ([ab0, ab1], [cd0, cd1]) = (zip::<S, u16x8<S>>(a, b), zip::<S, u16x8<S>>(c, d));
    let ([ef0, ef1], [gh0, gh1]) = (zip::<S, u16x8<S>>(e, f), zip::<S, u16x8<S>>(g, h));
    let ([top0, top1], [top2, top3]) = (zip::<S, u32x4<S>>(ab0, cd0), zip::<S, u32x4<S>>(ab1, cd1));
    let ([low0, low1], [low2, low3]) = (zip::<S, u32x4<S>>(ef0, gh0), zip::<S, u32x4<S>>(ef1, gh1));
    let ([a, b], [c, d]) = (zip::<S, u64x2<S>>(top0, low0), zip::<S, u64x2<S>>(top1, low1));
    let ([e, f], [g, h]) = (zip::<S, u64x2<S>>(top2, low2), zip::<S, u64x2<S>>(top3, low3));
    [a, b, c, d, e, f, g, h]
}
