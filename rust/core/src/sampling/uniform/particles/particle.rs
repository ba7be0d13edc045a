//! A connected subgraph that grows, with the running sums needed to draw and weigh its next step.
//!
//! A leaving edge is drawn in proportion to its *edge weight*. That is `leaf_boost` if the edge starts at a
//! leaf of the subgraph, and 1 otherwise.

use super::backward_kernel::{BackwardKernel, LEAF, ON_CYCLE, ParticleSummary, TIP};
use super::blocks::Blocks;
use super::member_set::{MemberSet, lanes, members_where, singletons};
use super::strata::{PerTier, Stratum, StratumKind};
use super::subgraph::Subgraph;
use super::tiered_graph::{FIRST_ORDINARY_TIER, TIERS, TieredGraph};
use crate::random::Random;
use crate::sampling::arrows::{ArcStatistics, LinkDirections};
use crate::signature::Statistic;

/// A subgraph of at most `N` members, whose sets of members are words of type `W`.
#[derive(Clone, Copy)]
pub struct Particle<W, const N: usize> {
    pub subgraph: Subgraph<W, N>,
    blocks: Blocks<W, N>,
    /// The number of edges from the subgraph to outside nodes of each tier.
    leaving: [u32; TIERS],
    /// Those among them that start at a leaf.
    from_leaves: [u32; TIERS],
    leaves: W,
    /// The edges beyond those of a tree.
    cycles: u16,
    /// Counted only if that statistic is asked for.
    triangles: Option<u32>,
    kind: StratumKind,
}

impl<W: MemberSet, const N: usize> Particle<W, N> {
    #[inline(always)]
    pub fn new(tiered: &TieredGraph, node: u32, kind: StratumKind, count_triangles: bool) -> Self {
        let (mut subgraph, tier) = (Subgraph::EMPTY, tiered.tier(node));
        subgraph.put(0, node, tier, W::NONE);
        Particle {
            subgraph,
            blocks: Blocks::of_one_node(),
            leaving: *tiered.degree_by_tier(node),
            from_leaves: [0; TIERS],
            leaves: W::NONE,
            cycles: 0,
            triangles: count_triangles.then_some(0),
            kind,
        }
    }

    #[inline(always)]
    pub fn stratum(&self) -> Stratum {
        Stratum::new(self.kind, self.leaving.iter().sum(), self.cycles.into())
    }

    #[inline(always)]
    pub fn measure(&self, size: usize, statistic: Statistic) -> u32 {
        let degrees = self.subgraph.rows.iter().map(|row| row.count());
        match statistic {
            Statistic::Edges => size as u32 - 1 + u32::from(self.cycles),
            Statistic::MaxDegree => degrees.fold(0, u32::max),
            Statistic::Triangles => self.triangles.unwrap_or(0),
            Statistic::Leaves => self.leaves.count(),
            _ => unreachable!("directed statistics come from the arrows"),
        }
    }

    /// The arcs among the members.
    pub fn arrows(&self, size: usize, tiered: &TieredGraph, ways: &LinkDirections) -> ArcStatistics {
        let mut nodes = [0; N];
        (0..size).for_each(|place| nodes[place] = tiered.origin[self.subgraph.members[place] as usize]);
        let mut arrows = ArcStatistics::default();
        for place in 1..size {
            let earlier = self.subgraph.rows[place].into() & ((1 << place) - 1);
            arrows.add(ways, place, earlier, |place| nodes[place]);
        }
        arrows
    }

    pub fn summary(&self) -> ParticleSummary {
        let in_tier = self.subgraph.in_tier.map(|members| members.count() as u8);
        ParticleSummary { cycles: self.cycles, leaves: self.leaves.count() as u8, in_tier }
    }

    /// The total weight of the leaving edges into each tier.
    #[inline(always)]
    pub fn edge_weights(&self, leaf_boost: u32) -> PerTier {
        lanes(|tier| {
            f64::from(self.leaving[tier]) + f64::from(leaf_boost - 1) * f64::from(self.from_leaves[tier])
        })
    }

    /// The sum of the members' removal weights, which normalises the backward kernel.
    #[inline(always)]
    pub fn removal_total(&self, kernel: &BackwardKernel) -> f64 {
        let (Subgraph { rows, in_tier, .. }, each) = (&self.subgraph, singletons::<W, N>());
        let of_degree_two = members_where(each, |i| rows[i].count() == 2);
        let tips = self.leaves & members_where(each, |i| rows[i].meets(of_degree_two));
        let (mut by_tier, roles) =
            ([0.0; TIERS], [tips, self.leaves & !tips, !(self.leaves | self.blocks.cut)]);
        for (members, removal_weight) in roles.into_iter().zip(kernel.roles) {
            by_tier = lanes(|tier| {
                by_tier[tier] + removal_weight * (members & in_tier[tier]).count() as i32 as f32
            });
        }
        let [a, b, c, d]: [f32; 4] =
            lanes(|i| by_tier[i] * kernel.tiers[i] + by_tier[i + 4] * kernel.tiers[i + 4]);
        ((a + c) + (b + d)).into()
    }

    /// The removal weight that a new node with these `links` would have, over the total weight of its edges.
    #[inline(always)]
    pub fn removal_over_edge_weight(
        &self,
        kernel: &BackwardKernel,
        leaf_boost: u32,
        tier: usize,
        links: W,
    ) -> f64 {
        let as_leaf = if links.meets(self.leaves) { TIP } else { LEAF };
        let removal_weight =
            kernel.roles[as_leaf.max(ON_CYCLE * usize::from(links.count() > 1))] * kernel.tiers[tier];
        f64::from(removal_weight)
            / f64::from(links.count() + (leaf_boost - 1) * (links & self.leaves).count())
    }

    /// Draws a member by the weight of its leaving edges into `tier`, and returns its neighbours in that
    /// tier. Some member must have such an edge.
    #[inline(always)]
    pub fn draw<'a>(
        &self,
        tiered: &'a TieredGraph,
        size: usize,
        leaf_boost: u32,
        tier: usize,
        random: &mut Random,
    ) -> &'a [u32] {
        let extra = u64::from(leaf_boost - 1);
        let point = random.below(u64::from(self.leaving[tier]) + extra * u64::from(self.from_leaves[tier]));
        let (inside, mut passed, mut owner) = (self.subgraph.in_tier[tier], 0, 0);
        for place in 0..(size - 1).min(N) {
            let edge_weight = 1 + extra * (self.leaves.into() >> place & 1);
            passed += edge_weight * u64::from(self.subgraph.leaving(tiered, place, tier, inside));
            owner += usize::from(passed <= point);
        }
        tiered.neighbours(self.subgraph.members[owner], tier)
    }

    /// Adds `node`, which lies in `tier` and touches the members in `links`, at the first free place.
    #[inline(always)]
    pub fn grow(&mut self, tiered: &TieredGraph, place: usize, node: u32, tier: usize, links: W) {
        let (each, own_place) = (singletons::<W, N>(), W::only(place));
        if let Some(triangles) = &mut self.triangles {
            let ends = |i: usize| (self.subgraph.rows[i] & links).when(links.meets(each[i])).count();
            *triangles += lanes::<u32, N>(ends).into_iter().sum::<u32>() / 2;
        }
        let mut lost = self.leaves & links;
        while lost != W::NONE {
            let leaving = self.leaving_from(
                tiered,
                self.subgraph.members[lost.first()],
                self.subgraph.rows[lost.first()],
            );
            self.from_leaves = lanes(|t| self.from_leaves[t] - leaving[t]);
            lost = lost & !W::only(lost.first());
        }
        let (own, is_leaf) = (self.leaving_from(tiered, node, links), links.count() == 1);
        self.leaving = lanes(|t| self.leaving[t] + own[t] - (TieredGraph::is_tier(tier)[t] & links.count()));
        self.from_leaves = lanes(|t| self.from_leaves[t] + own[t].when(is_leaf));
        self.leaves = self.leaves & !links | own_place.when(is_leaf);
        if place == 1 {
            (self.leaves, self.from_leaves) = (W::of(0b11), self.leaving);
        }
        self.blocks.add(&self.subgraph.rows, place, links);
        self.subgraph.put(place, node, tier, links);
        self.cycles += links.count() as u16 - 1;
        self.kind = self.kind.with(tier < FIRST_ORDINARY_TIER);
    }

    /// Rebuilds the running sums for `subgraph`, which swaps have changed, by adding its members in an order
    /// that stays connected.
    #[inline(always)]
    pub fn regrow(&mut self, tiered: &TieredGraph, subgraph: &Subgraph<W, N>, size: usize) {
        let kind = self.kind;
        *self = Self::new(tiered, subgraph.members[0], kind, self.triangles.is_some());
        let (mut taken, mut touched) = (W::only(0), subgraph.rows[0]);
        let mut origins: [W; N] = lanes(|place| taken.when(place == 0));
        for place in 1..size {
            let old = (touched & !taken).first();
            let (node, row) = (subgraph.members[old], subgraph.rows[old]);
            self.grow(
                tiered,
                place,
                node,
                tiered.tier(node),
                members_where(singletons::<W, N>(), |i| origins[i].meets(row)),
            );
            (origins[place], taken, touched) = (W::only(old), taken | W::only(old), touched | row);
        }
        self.kind = kind;
    }

    #[inline(always)]
    pub fn widened<V: MemberSet, const M: usize>(&self) -> Particle<V, M> {
        Particle {
            subgraph: self.subgraph.widened(),
            blocks: self.blocks.widened(),
            leaving: self.leaving,
            from_leaves: self.from_leaves,
            leaves: V::of(self.leaves.into()),
            cycles: self.cycles,
            triangles: self.triangles,
            kind: self.kind,
        }
    }

    /// The edges from `node` to each tier, but for its `links` to members.
    #[inline(always)]
    fn leaving_from(&self, tiered: &TieredGraph, node: u32, links: W) -> [u32; TIERS] {
        let degrees = tiered.degree_by_tier(node);
        lanes(|tier| degrees[tier] - (links & self.subgraph.in_tier[tier]).count())
    }
}
