//! Draws from all the edges of a lane's members, straight from the graph's adjacency array.
//!
//! A lane's edges are numbered through its members' rows, in order of arrival. The *owner* of a number is the
//! member whose row it falls in. Adding a member takes constant time, whatever its degree.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use crate::Graph;
use crate::random::Random;
use crate::sampling::growth::lanes::{Aligned, LANES, Lanes, for_lanes};
use crate::simd::{is_widest, keep_scalar};

/// With fewer lanes than this, it is cheaper to serve them one by one than to serve all 64. The two
/// ways use the random stream differently, so this must not depend on the CPU.
pub const MIN_VECTOR_LANES: u32 = 20;
/// This many binary searches run side by side, so that each does not wait for its own loads.
const TOGETHER: usize = 8;

/// Up to this many members, comparing a number with every row's start beats a binary search.
fn most_compared() -> usize {
    if is_widest() { 96 } else { 32 }
}

pub struct RowRanges<'a> {
    graph: &'a Graph,
    size: usize,
    /// For each member, the number of its first edge. The entry after the last member holds the total.
    firsts: Vec<Aligned<u32>>,
    /// For each member, what to add to the number of one of its edges to get its place in the adjacency
    /// array.
    shifts: Vec<Aligned<u32>>,
}

/// Where the row of one node in each lane lies in the adjacency array.
#[repr(align(64))]
pub struct RowSpans {
    pub starts: Lanes<u32>,
    pub degrees: Lanes<u32>,
}

impl RowSpans {
    #[inline(always)]
    pub fn look_up(&mut self, graph: &Graph, nodes: &Lanes<u32>) {
        let (starts, ends) = (&graph.offsets()[..graph.node_count()], &graph.offsets()[1..]);
        for_lanes!(lane in all => {
            let node = nodes[lane] as usize;
            (self.starts[lane], self.degrees[lane]) = (starts[node], ends[node] - starts[node]);
        });
    }
}

impl<'a> RowRanges<'a> {
    pub fn new(graph: &'a Graph, largest: usize) -> Self {
        let zeros = vec![Aligned([0; LANES]); largest + 1];
        RowRanges { graph, size: 0, firsts: zeros.clone(), shifts: zeros }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.size = 0;
    }

    /// The sum of the members' degrees, in each lane.
    #[inline(always)]
    pub fn volumes(&self) -> &Lanes<u32> {
        &self.firsts[self.size].0
    }

    #[inline(always)]
    pub fn push(&mut self, rows: &RowSpans) {
        let [Aligned(before), Aligned(after), ..] = &mut self.firsts[self.size..] else {
            unreachable!("size < largest")
        };
        let Aligned(shifts) = &mut self.shifts[self.size];
        for lane in 0..LANES {
            (shifts[lane], after[lane]) =
                (rows.starts[lane].wrapping_sub(before[lane]), before[lane] + rows.degrees[lane]);
        }
        self.size += 1;
    }

    /// Finds the far end of the edge with each of these `numbers`, for the `wanted` lanes.
    #[inline(always)]
    pub fn far_ends<S: Simd>(&self, simd: S, wanted: u64, numbers: &Lanes<u32>, ends: &mut Lanes<u32>) {
        let (firsts, shifts, adjacency) =
            (&self.firsts[..self.size], &self.shifts[..self.size], self.graph.adjacency());
        if wanted.count_ones() < MIN_VECTOR_LANES {
            for_lanes!(lane in wanted => {
                ends[lane] = adjacency[place(firsts, shifts, lane, numbers[lane])];
            });
            return;
        }
        let mut places = Aligned([0; LANES]);
        if self.size <= most_compared() {
            // Four vectors of numbers and four of shifts stay in the registers at any width.
            let width = S::u32s::LEN;
            for first in (0..LANES).step_by(4 * width) {
                let (mut number, mut shift) = ([S::u32s::splat(simd, 0); 4], [S::u32s::splat(simd, 0); 4]);
                for part in 0..4 {
                    number[part] = S::u32s::from_slice(simd, &numbers[first + part * width..][..width]);
                    shift[part] = S::u32s::from_slice(simd, &shifts[0].0[first + part * width..][..width]);
                }
                for (Aligned(firsts), Aligned(shifts)) in firsts[1..].iter().zip(&shifts[1..]) {
                    for part in 0..4 {
                        let start = S::u32s::from_slice(simd, &firsts[first + part * width..][..width]);
                        let own = S::u32s::from_slice(simd, &shifts[first + part * width..][..width]);
                        shift[part] =
                            start.cast_signed().simd_gt(number[part].cast_signed()).select(shift[part], own);
                    }
                }
                for part in 0..4 {
                    (number[part] + shift[part]).store_slice(&mut places.0[first + part * width..][..width]);
                }
            }
        } else {
            for first in (0..LANES).step_by(TOGETHER) {
                let found =
                    owners::<TOGETHER>(firsts, first, numbers[first..].first_chunk().expect("whole groups"));
                for (lane, owner) in (first..first + TOGETHER).zip(found) {
                    places.0[lane] = numbers[lane].wrapping_add(shifts[owner].0[lane]);
                }
            }
        }
        for_lanes!(lane in often_all wanted => { ends[lane] = adjacency[places.0[lane] as usize] });
    }

    /// Finds the far end of a random edge for each `wanted` lane.
    #[inline(always)]
    pub fn draw_each(&self, wanted: u64, random: &mut Random, ends: &mut Lanes<u32>) {
        let (firsts, shifts, adjacency) =
            (&self.firsts[..self.size], &self.shifts[..self.size], self.graph.adjacency());
        let volumes = self.volumes();
        for_lanes!(lane in wanted => {
            ends[lane] = adjacency[place(firsts, shifts, lane, random.below(volumes[lane].into()) as u32)];
        });
    }
}

/// Where a lane's edge of this number is in the adjacency array.
#[inline(always)]
fn place(firsts: &[Aligned<u32>], shifts: &[Aligned<u32>], lane: usize, number: u32) -> usize {
    let [owner] = owners(firsts, lane, &[number]);
    number.wrapping_add(shifts[owner].0[lane]) as usize
}

/// The owners of the `numbers` of `N` lanes from `first` on, by binary searches that do not branch.
#[inline(always)]
fn owners<const N: usize>(firsts: &[Aligned<u32>], first: usize, numbers: &[u32; N]) -> [usize; N] {
    let (mut owners, mut length) = ([0; N], firsts.len());
    while length > 1 {
        let half = length / 2;
        for index in 0..N {
            let middle = owners[index] + half;
            // SAFETY: each owner plus `length` is at most the length of `firsts`, and `half` is below
            // `length`.
            let start = unsafe { firsts.get_unchecked(middle) }.0[first + index];
            owners[index] = select_unpredictable(start <= numbers[index], middle, owners[index]);
        }
        length -= half;
        keep_scalar();
    }
    owners
}
