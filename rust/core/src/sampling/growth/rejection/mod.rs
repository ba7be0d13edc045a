//! Walks on graphs of any size, by rejection sampling of edges.
//!
//! Method. A lane draws an edge that starts at one of its members, and draws again if the far end is a member
//! too. It draws in one of two ways. Where many edges leave the set, it draws from its members' whole
//! [`rows`], which costs nothing to keep up. Where few do, as on a road map or in a clique, it is *listing*:
//! it keeps a [`frontier`] list of the leaving edges. A lane starts a list when its wasted draws have cost as
//! much as the list will, and drops it on meeting a long row that mostly leaves the set. Keeping a list also
//! counts each new member's links. For the other lanes, [`links`](super::links) counts them when the walks
//! are over.
//!
//! Invariant. Either way, each leaving edge is offered exactly once, so an accepted draw is uniform among
//! them. The way of drawing changes which walk a seed gives, so it never depends on the CPU.
//!
//! Cost. A draw takes time in proportion to the logarithm of the size, or less. A step is a few passes, each
//! over the lanes that need the same work, so that branches are predictable and the loads of different lanes
//! overlap.
//!
//! Source. When to start a list is the ski-rental rule (Karlin, Manasse, Rudolph and Sleator 1988).

mod frontier;
mod rows;
mod sets;

use fearless_simd::Simd;
use frontier::Frontiers;
use rows::{MIN_VECTOR_LANES, RowRanges, RowSpans};
use sets::MemberSets;

use super::GrowthJob;
use super::block::{WalkBlock, Walker};
use super::lanes::{Aligned, LANES, Lanes, above, draw_below, for_lanes, lanes, less};
use super::links::{LinkCounter, LinkTables};
use crate::random::Random;
use crate::simd::vector_kernel;
use crate::{Control, Graph, Result};

/// Walks start with a list if the mean degree at the end of an edge is at most this. A quarter or more of a
/// set's edges then lie inside it, and a row takes only a pass or two to list.
const MAX_SPARSE_DEGREE: u64 = 8;
/// A listing lane lists any row up to this length, which costs no more than counting its links later would.
const MAX_SHORT_ROW: u32 = 16;
/// A wasted draw, and starting on a member's row, each cost about as much as listing this many edges.
const DRAW_COST: u32 = 12;
const ROW_COST: u32 = 8;
/// Wasted draws are added up only once in this many rounds, so that a step with few of them pays nothing.
const ROUNDS_PER_REVIEW: u32 = 4;

/// What the walkers of all threads share.
pub struct RejectionPlan<'a> {
    graph: &'a Graph,
    largest: usize,
    /// Whether walks start with a list.
    is_sparse: bool,
    tables: LinkTables<'a>,
}

impl<'a> RejectionPlan<'a> {
    pub fn new(job: &GrowthJob<'a>, control: Control) -> Result<Self> {
        let (graph, largest) = (job.graph, job.largest());
        let squares: u64 = graph.nodes().map(|node| u64::from(graph.degree(node)).pow(2)).sum();
        let is_sparse = squares <= MAX_SPARSE_DEGREE * graph.adjacency().len() as u64;
        let tables = LinkTables::new(job, is_sparse && !job.needs_contacts(), control)?;
        Ok(RejectionPlan { graph, largest, is_sparse, tables })
    }
}

pub struct RejectionWalker<'a> {
    plan: &'a RejectionPlan<'a>,
    sets: MemberSets,
    /// The rows of the newest members.
    newest: RowSpans,
    ranges: RowRanges<'a>,
    frontiers: Frontiers<'a>,
    /// The lanes that draw from their frontier lists.
    listing: u64,
    /// The cost of each lane's wasted draws, in listed edges.
    wasted: Lanes<u32>,
    counter: LinkCounter<'a>,
}

impl<'a> RejectionWalker<'a> {
    pub fn new(plan: &'a RejectionPlan) -> Self {
        RejectionWalker {
            plan,
            sets: MemberSets::new(plan.graph.node_count(), plan.largest),
            newest: RowSpans { starts: [0; LANES], degrees: [0; LANES] },
            ranges: RowRanges::new(plan.graph, plan.largest),
            frontiers: Frontiers::new(plan.graph, plan.largest),
            listing: 0,
            wasted: [0; LANES],
            counter: LinkCounter::new(&plan.tables, plan.largest),
        }
    }

    /// Draws once for each `pending` lane, with vector arithmetic, and returns those that drew a member.
    #[inline(always)]
    fn draw_together<S: Simd>(
        &mut self,
        simd: S,
        pending: u64,
        members: &[Aligned<u32>],
        random: &mut Random,
        chosen: &mut Lanes<u32>,
    ) -> u64 {
        let mut mixed;
        let bounds = match self.listing {
            0 => self.ranges.volumes(),
            u64::MAX if pending == u64::MAX => self.frontiers.lengths(),
            listing => {
                // A lane that is not pending may have an empty list, but its volume is positive.
                mixed = *self.ranges.volumes();
                for_lanes!(lane in listing & pending => { mixed[lane] = self.frontiers.lengths()[lane] });
                &mixed
            }
        };
        let drawn = draw_below(random, bounds);
        self.ranges.far_ends(simd, pending & !self.listing, &drawn, chosen);
        self.frontiers.take_each(pending & self.listing, &drawn, chosen);
        self.sets.insert(simd, pending, chosen, members)
    }

    /// The same, one lane at a time.
    #[inline(always)]
    fn draw_singly<S: Simd>(
        &mut self,
        simd: S,
        pending: u64,
        members: &[Aligned<u32>],
        random: &mut Random,
        chosen: &mut Lanes<u32>,
    ) -> u64 {
        self.ranges.draw_each(pending & !self.listing, random, chosen);
        self.frontiers.draw_each(pending & self.listing, random, chosen);
        self.sets.insert(simd, pending, chosen, members)
    }

    /// Draws until each lane has `chosen` a node that is not among its `members`.
    fn choose(&mut self, members: &[Aligned<u32>], random: &mut Random, chosen: &mut Lanes<u32>) {
        let (mut pending, mut round) = (u64::MAX, 0);
        while pending != 0 {
            pending = if pending.count_ones() >= MIN_VECTOR_LANES {
                vector_kernel!(simd => self.draw_together(simd, pending, members, random, chosen))
            } else {
                vector_kernel!(simd => self.draw_singly(simd, pending, members, random, chosen))
            };
            round += 1;
            if round % ROUNDS_PER_REVIEW == 0 {
                vector_kernel!(simd => for_lanes!(lane in pending => { self.review(simd, lane, members) }));
            }
        }
    }

    /// Gives a lane a list of only its leaving edges, once its wasted draws have cost as much as that will.
    #[inline(always)]
    fn review<S: Simd>(&mut self, simd: S, lane: usize, members: &[Aligned<u32>]) {
        self.wasted[lane] += ROUNDS_PER_REVIEW * DRAW_COST;
        if self.listing >> lane & 1 == 1 {
            if self.wasted[lane] > self.frontiers.lengths()[lane] {
                self.wasted[lane] = 0;
                self.frontiers.purge(simd, lane, members, &self.sets);
            }
        } else if self.wasted[lane] > self.ranges.volumes()[lane] + ROW_COST * members.len() as u32 {
            self.wasted[lane] = 0;
            self.listing |= u64::from(self.frontiers.rebuild(simd, lane, members, &self.sets)) << lane;
        }
    }

    /// Adds the edges of the newest of the `members` to those that are drawn from, and counts the listing
    /// lanes' links.
    #[inline(always)]
    fn add_edges<S: Simd>(&mut self, simd: S, members: &[Aligned<u32>], links: &mut Lanes<u16>) {
        let (Aligned(newest), earlier) = members.split_last().expect("a walk has started");
        self.newest.look_up(self.plan.graph, newest);
        self.ranges.push(&self.newest);
        if self.listing != 0 {
            let (lengths, volumes, degrees) =
                (self.frontiers.lengths(), self.ranges.volumes(), &self.newest.degrees);
            let longest = lanes(|lane| lengths[lane] + degrees[lane]);
            if let long @ 1.. = above(simd, degrees, MAX_SHORT_ROW) {
                self.listing &= !(long & less(simd, &lanes(|lane| volumes[lane] / 2), &longest));
            }
            self.listing &= !above(simd, &longest, self.frontiers.capacity());
            self.frontiers.extend(simd, self.listing, &self.newest, &self.sets, earlier, links);
        }
    }
}

impl Walker for RejectionWalker<'_> {
    fn grow(
        &mut self,
        block: &mut WalkBlock,
        size: usize,
        random: &mut Random,
        control: Control,
    ) -> Result<()> {
        let all_if = |condition| if condition { u64::MAX } else { 0 };
        (self.listing, self.wasted) = (all_if(self.plan.is_sparse), [0; LANES]);
        vector_kernel!(simd => self.sets.insert(simd, u64::MAX, &block.members[0].0, &[]));
        self.ranges.clear();
        self.frontiers.clear();
        // The lanes that have listed every member, and so have counted all their links.
        let mut counted = self.listing & all_if(!block.has_contacts());
        for position in 0..size {
            control.check()?;
            let (members, [Aligned(chosen), ..]) = block.members.split_at_mut(position) else {
                unreachable!("size <= largest")
            };
            if position > 0 {
                self.choose(members, random, chosen);
            }
            if position + 1 < size || counted != 0 {
                let (members, Aligned(links)) = (&block.members[..=position], &mut block.links[position]);
                vector_kernel!(simd => self.add_edges(simd, members, links));
            }
            counted &= self.listing;
        }
        self.sets.clear(&block.members[..size]);
        self.counter.count(block, size, !counted, control)
    }
}
