//! The proposal: how an island allocates its children to strata and tiers, and how pilot islands improve
//! that.
//!
//! A *branch* is a pair of a parent's stratum and the tier of the node to be added. Its *mass* predicts the
//! total weight of its children, up to a factor for each tier. Its *contribution* is the weight, at the sizes
//! asked for, of the particles that descended from it in the pilots. A branch gets the largest of three
//! quotas: one by its predicted weight, one by its contribution, and its part of an even quota for each
//! stratum.
//!
//! A child's weight is divided by the rate at which its branch was sampled, so a poor allocation adds
//! variance and no bias.

use super::backward_kernel::{BackwardKernel, ParticleSummary};
use super::member_set::lanes;
use super::strata::{PerTier, Stratum, StratumIndex};
use super::tiered_graph::{FIRST_ORDINARY_TIER, TIERS, TieredGraph};
use crate::sampling::Options;

/// At least this many particles go to strata that can reach the largest size, so that no size comes back
/// empty.
const MIN_SURVIVORS: f64 = 2.0;
/// The share of a particle's contribution that is read from its own descendants. The rest is read from those
/// of its whole stratum, which is less noisy.
const OWN_DESCENDANTS_SHARE: f64 = 0.5;
/// A branch with less mass is dropped before its inverse overflows.
const NEGLIGIBLE: f64 = 1e-280;
/// Added to both sides of a ratio, so that a tier that no pilot entered gets a ratio of 1.
const NO_EVIDENCE: f64 = 1e-12;
/// Before any pilot, the even quotas total twice those by weight, so that the first pilots meet many strata.
const INITIAL_EVEN_QUOTA: f64 = 2.0;

/// All that pilots can change about how an island draws and weighs its children.
pub struct Proposal {
    /// The backward kernels, indexed by the size that a step leads to.
    pub kernels: Vec<BackwardKernel>,
    /// Indexed by the size that a step starts from. It is empty until pilots have run.
    pilot_steps: Vec<PilotStep>,
    quotas: Quotas,
}

/// The totals of the quotas by contribution and of the even quotas, where those by weight total 1.
#[derive(Clone, Copy)]
pub struct Quotas {
    pub contribution: f64,
    pub even: f64,
}

/// What the pilots found about the step from one size to the next.
#[derive(Clone, Default)]
struct PilotStep {
    /// The contribution of each branch, listed once for each pilot that met its stratum.
    contribution: Vec<(Stratum, PerTier)>,
    /// The weight of the children in each tier, and the mass that they stood for.
    weights: PerTier,
    masses: PerTier,
}

/// An island's particles at one size.
#[derive(Default)]
pub struct Generation {
    /// The strata in use. It is filled in for pilots only.
    pub strata: Vec<Stratum>,
    /// The position of each particle's stratum among those in use.
    pub slots: Vec<u32>,
    /// Filled in for pilots only.
    pub summaries: Vec<ParticleSummary>,
    /// The particles' weights, which sum to 1.
    pub weights: Vec<f64>,
    /// The weight that each particle got for a unit of its branch's mass.
    pub gains: Vec<f64>,
    /// The parent of each particle, and the tier of the node that it added.
    pub origins: Vec<(u32, u8)>,
}

impl Proposal {
    /// The proposal before any pilot has run. It knows no contributions, so it spreads the particles widely.
    pub fn initial(tiered: &TieredGraph) -> Self {
        let kernels = vec![BackwardKernel::initial(tiered); Options::MAX_SHAPE_SIZE as usize + 1];
        Proposal {
            kernels,
            pilot_steps: Vec::new(),
            quotas: Quotas { contribution: 0.0, even: INITIAL_EVEN_QUOTA },
        }
    }

    /// Finds the contributions, by tracing the subgraphs of `sizes` back through each pilot's generations,
    /// which start at size 0.
    pub fn learn(&mut self, pilots: &[Vec<Generation>], sizes: &[u32], quotas: Quotas) {
        (self.pilot_steps, self.quotas) = (vec![PilotStep::default(); pilots[0].len() - 1], quotas);
        for generations in pilots {
            let mut contribution = vec![0.0; generations[generations.len() - 1].slots.len()];
            for size in (1..generations.len()).rev() {
                // Larger sizes gather more variance, so they need more of the particles.
                let wanted = if sizes.contains(&(size as u32)) { size as f64 } else { 0.0 };
                contribution = self.pilot_steps[size - 1].trace(
                    &generations[size - 1],
                    &generations[size],
                    &contribution,
                    wanted,
                );
            }
        }
    }

    /// Replaces the mass of each branch at `size` by its sampling rate: the expected children for each unit
    /// of mass. The rates give about `particles` children in all.
    #[inline(always)]
    pub fn allocate(
        &self,
        size: usize,
        stratum_index: &StratumIndex,
        masses: &mut [PerTier],
        degrees: &PerTier,
        particles: usize,
    ) {
        masses
            .as_flattened_mut()
            .iter_mut()
            .for_each(|mass| *mass = if *mass < NEGLIGIBLE { 0.0 } else { *mass });
        let (mut quotas, mut gain) = (vec![[0.0; TIERS]; masses.len()], [1.0; TIERS]);
        if let Some(step) = self.pilot_steps.get(size) {
            gain = lanes(|tier| (step.weights[tier] + NO_EVIDENCE) / (step.masses[tier] + NO_EVIDENCE));
            for (stratum, contribution) in &step.contribution {
                if let Some(slot) = stratum_index.find(*stratum) {
                    let (quota, mass) = (quotas[slot], masses[slot]);
                    quotas[slot] = lanes(|t| if mass[t] > 0.0 { quota[t] + contribution[t] } else { 0.0 });
                }
            }
        }
        let by_tier = totals(masses);
        let (by_contribution, by_weight) = (
            share(self.quotas.contribution, sum(&totals(&quotas))),
            share(1.0, sum(&lanes(|t| by_tier[t] * gain[t]))),
        );
        let (by_stratum, mut lasting) = (self.quotas.even / masses.len() as f64, 0.0);
        for ((quota, mass), stratum) in quotas.iter_mut().zip(&*masses).zip(&stratum_index.strata) {
            let weight = lanes(|tier| mass[tier] * gain[tier]);
            let even = explore(&weight, degrees);
            *quota =
                lanes(|t| (by_contribution * quota[t]).max(by_weight * weight[t]).max(by_stratum * even[t]));
            lasting += if stratum.can_reach_largest() { sum(quota) } else { 0.0 };
        }
        let scale = particles as f64 / sum(&totals(&quotas));
        let lasting_scale = scale.max(share(MIN_SURVIVORS, lasting));
        for ((mass, quota), stratum) in masses.iter_mut().zip(&quotas).zip(&stratum_index.strata) {
            let scale = if stratum.can_reach_largest() { lasting_scale } else { scale };
            *mass = lanes(|tier| scale * quota[tier] / mass[tier].max(NEGLIGIBLE));
        }
    }
}

impl PilotStep {
    /// Records one step, given the children's contributions to later sizes, and returns those of the parents.
    /// `wanted` is the importance of the children's own size, or 0 if it was not asked for.
    fn trace(
        &mut self,
        parents: &Generation,
        children: &Generation,
        contribution: &[f64],
        wanted: f64,
    ) -> Vec<f64> {
        let mut strata = vec![(0.0, f64::MIN_POSITIVE); children.strata.len()];
        for ((&slot, contribution), weight) in children.slots.iter().zip(contribution).zip(&children.weights)
        {
            let stratum = &mut strata[slot as usize];
            *stratum = (stratum.0 + contribution, stratum.1 + weight);
        }
        let mut inherited = vec![0.0; parents.slots.len()];
        let mut branches = vec![[0.0; TIERS]; parents.strata.len()];
        for (child, &(parent, tier)) in children.origins.iter().enumerate() {
            let (parent, tier) = (parent as usize, tier as usize);
            let (weight, stratum) = (children.weights[child], strata[children.slots[child] as usize]);
            let value = OWN_DESCENDANTS_SHARE * contribution[child]
                + (1.0 - OWN_DESCENDANTS_SHARE) * stratum.0 * (weight / stratum.1)
                + wanted * weight;
            inherited[parent] += value;
            branches[parents.slots[parent] as usize][tier] += value;
            self.weights[tier] += weight;
            self.masses[tier] += weight / children.gains[child];
        }
        self.contribution.extend(parents.strata.iter().copied().zip(branches));
        inherited
    }
}

/// Splits a stratum's even quota among the tiers. One quarter goes by weight, one quarter by weight times
/// degree, and one quarter more to each backbone tier that the stratum touches.
#[inline(always)]
fn explore(weight: &PerTier, degrees: &PerTier) -> PerTier {
    let climbing: PerTier = lanes(|tier| weight[tier] * degrees[tier]);
    let backbone: PerTier = lanes(|tier| f64::from(tier < FIRST_ORDINARY_TIER && weight[tier] > 0.0));
    let (by_weight, by_degree) = (share(1.0, sum(weight)), share(1.0, sum(&climbing)));
    lanes(|tier| (by_weight * weight[tier] + by_degree * climbing[tier] + backbone[tier]) / 4.0)
}

#[inline(always)]
fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

#[inline(always)]
fn sum(branches: &PerTier) -> f64 {
    branches.iter().sum()
}

#[inline(always)]
fn totals(strata: &[PerTier]) -> PerTier {
    strata.iter().fold([0.0; TIERS], |sums, stratum| lanes(|tier| sums[tier] + stratum[tier]))
}
