//! The backward kernel, which says how likely each member is to have been added last, and its tuning.
//!
//! A subgraph can grow from several smaller ones. Each member that is not a cut node has a *removal weight*,
//! and the kernel picks it in proportion to that weight. A child's weight is multiplied by the kernel's
//! probability for the node that was really added, so that the ways to reach a subgraph count once in total.
//!
//! Any positive removal weights are unbiased. But if removing nodes by them does not lead to typical smaller
//! subgraphs, the large ones descend from rare ancestors, and the variance grows exponentially with size. So
//! the weights are tuned until a step adds as many cycles, leaves and nodes of each tier as the typical
//! subgraph gains from one size to the next.

use super::proposal::Generation;
use super::tiered_graph::{TIERS, TieredGraph};

/// Sizes on either side that are pooled with each one, since a single step is too noisy.
const WINDOW: usize = 4;
/// Added to both sides of a ratio, so that rare steps are left alone.
const PSEUDOCOUNT: f64 = 0.02;
/// The largest factor that one ratio applies to a removal weight, which keeps noisy pilots from overshooting.
const MAX_CHANGE: f64 = 2.0;
/// No removal weight falls below this share of the largest, so that every step keeps some weight.
const MIN_WEIGHT_SHARE: f32 = 1.0 / 64.0;
/// The removal weight on a cycle is at least this share of a leaf's, or too many draws would be wasted.
const MIN_CYCLE_SHARE: f32 = 0.7;

/// The role of a leaf whose neighbour has degree 2 in the subgraph: the end of a path.
pub const TIP: usize = 0;
/// The role of any other leaf.
pub const LEAF: usize = 1;
/// The role of a member that is neither a leaf nor a cut node, and so lies on a cycle.
pub const ON_CYCLE: usize = 2;
/// The initial weights of the three roles: a start that suits most networks, which pilots correct in hard
/// cases.
const INITIAL_ROLES: [f32; 3] = [3.1, 1.0, 0.8];
/// How fast a tier's initial weight rises with its degree, relative to the typical degree. This too is only a
/// start.
const INITIAL_DEGREE_SLOPE: f32 = 0.8;
/// That relative degree is capped, so that hubs do not take all the weight.
const MAX_RELATIVE_DEGREE: f64 = 3.0;
/// The boost of an edge from a leaf, as a share of the ratio of a tip's weight to a leaf's. Such an edge may
/// close a cycle and add no tip, so the full ratio is not needed.
const LEAF_BOOST_SHARE: f32 = 0.75;
/// The largest boost, which keeps the other edges in use.
const MAX_LEAF_BOOST: f32 = 16.0;

/// The kernel of the step to one size. A member's removal weight is that of its role times that of its tier.
#[derive(Debug, Clone, Copy)]
pub struct BackwardKernel {
    pub roles: [f32; 3],
    pub tiers: [f32; TIERS],
}

/// The counts of a particle that the tuning looks at.
#[derive(Debug, Clone, Copy)]
pub struct ParticleSummary {
    pub cycles: u16,
    pub leaves: u8,
    pub in_tier: [u8; TIERS],
}

/// Expected changes over one step.
#[derive(Default, Clone, Copy)]
struct Change {
    cycles: f64,
    leaves: f64,
    in_tier: [f64; TIERS],
}

/// One step, summed over the pilots.
#[derive(Default, Clone, Copy)]
struct StepSummary {
    /// From the typical subgraph of one size to that of the next.
    typical: Change,
    /// From parent to child.
    taken: Change,
    /// The share of the children whose new node has each role.
    roles: [f64; 3],
}

impl Change {
    fn add(&mut self, summary: &ParticleSummary, weight: f64) {
        self.cycles += weight * f64::from(summary.cycles);
        self.leaves += weight * f64::from(summary.leaves);
        self.in_tier
            .iter_mut()
            .zip(summary.in_tier)
            .for_each(|(sum, count)| *sum += weight * f64::from(count));
    }
}

impl BackwardKernel {
    /// The kernel before tuning, under which tips and nodes of high degree come last more often.
    pub fn initial(tiered: &TieredGraph) -> BackwardKernel {
        let tiers = tiered.degrees.map(|degree| {
            1.0 + INITIAL_DEGREE_SLOPE * (degree / tiered.typical_degree).min(MAX_RELATIVE_DEGREE) as f32
        });
        BackwardKernel { roles: INITIAL_ROLES, tiers }
    }

    /// How many times as likely an edge from a leaf is to be drawn as any other. Such an edge usually adds a
    /// tip, so the boost matches the draws to this kernel, and keeps the weights even.
    #[inline(always)]
    pub fn leaf_boost(&self) -> u32 {
        (LEAF_BOOST_SHARE * self.roles[TIP] / self.roles[LEAF]).round().clamp(1.0, MAX_LEAF_BOOST) as u32
    }

    /// Moves the kernel of each size toward one under which the pilots' steps would have been typical.
    pub fn tune(by_size: &mut [BackwardKernel], pilots: &[Vec<Generation>]) {
        // In a subgraph of three nodes or fewer, all removable members have the same role.
        let sizes = 4..pilots[0].len();
        let mut steps = vec![StepSummary::default(); sizes.end];
        for (size, generations) in
            sizes.clone().flat_map(|size| pilots.iter().map(move |pilot| (size, pilot)))
        {
            let (children, parents) = (&generations[size], &generations[size - 1]);
            let StepSummary { typical, taken, roles } = &mut steps[size];
            parents
                .summaries
                .iter()
                .zip(&parents.weights)
                .for_each(|(summary, weight)| typical.add(summary, -weight));
            for ((child, &weight), origin) in
                children.summaries.iter().zip(&children.weights).zip(&children.origins)
            {
                let parent = &parents.summaries[origin.0 as usize];
                typical.add(child, weight);
                taken.add(child, weight);
                taken.add(parent, -weight);
                let as_leaf = if child.leaves > parent.leaves { LEAF } else { TIP };
                roles[if child.cycles > parent.cycles { ON_CYCLE } else { as_leaf }] += weight;
            }
        }
        for size in sizes.clone() {
            let window = &steps[sizes.start.max(size - WINDOW)..sizes.end.min(size + WINDOW + 1)];
            let mean = |part: &dyn Fn(&StepSummary) -> f64| {
                window.iter().map(part).sum::<f64>() / (window.len() * pilots.len()) as f64
            };
            let [tip, leaf, on_cycle] = [TIP, LEAF, ON_CYCLE].map(|role| mean(&|step| step.roles[role]));
            let more_cycles =
                on_cycle * (ratio(mean(&|step| step.typical.cycles), mean(&|step| step.taken.cycles)) - 1.0);
            let more_leaves = mean(&|step| step.typical.leaves - step.taken.leaves);
            let wanted = [tip - more_leaves - more_cycles, leaf + more_leaves, on_cycle + more_cycles];
            let BackwardKernel { roles, tiers } = &mut by_size[size];
            let had = [tip, leaf, on_cycle];
            rescale(roles, |role| ratio(wanted[role], had[role]));
            roles[ON_CYCLE] = roles[ON_CYCLE].max(MIN_CYCLE_SHARE * roles[LEAF]);
            rescale(tiers, |tier| {
                ratio(mean(&|step| step.typical.in_tier[tier]), mean(&|step| step.taken.in_tier[tier])).sqrt()
            });
        }
    }
}

fn ratio(wanted: f64, had: f64) -> f64 {
    ((wanted.max(0.0) + PSEUDOCOUNT) / (had.max(0.0) + PSEUDOCOUNT)).clamp(1.0 / MAX_CHANGE, MAX_CHANGE)
}

fn rescale(weights: &mut [f32], factor: impl Fn(usize) -> f64) {
    weights
        .iter_mut()
        .enumerate()
        .for_each(|(index, removal_weight)| *removal_weight *= factor(index) as f32);
    let largest = weights.iter().copied().fold(0.0, f32::max);
    weights
        .iter_mut()
        .for_each(|removal_weight| *removal_weight = removal_weight.max(MIN_WEIGHT_SHARE * largest));
}
