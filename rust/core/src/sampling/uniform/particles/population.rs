//! The weights of an island's particles, and the resampling that picks each generation's parents.

use super::island::{Island, IslandOutput};
use super::member_set::{MemberSet, lanes};
use super::particle::Particle;
use super::proposal::Generation;
use super::strata::{PerTier, StratumIndex};
use super::tiered_graph::TIERS;
use crate::Control;
use crate::random::Random;
use crate::signature::Statistic;

/// Rounding, and the particles kept for the largest size, can add a few to the number asked for.
pub const SPARE_PARTICLES: usize = 8;
/// The fractional part of the golden ratio, in 32 bits.
const GOLDEN_STEP: u32 = 0x9e37_79b9;

/// The state of a running island, apart from the particles themselves, whose type changes with their width.
///
/// At every size, the particles that can reach the largest size come first.
pub struct Population<'a> {
    pub island: &'a Island<'a>,
    pub random: Random,
    pub control: Control<'a>,
    pub size: usize,
    /// The present generation.
    pub now: Generation,
    /// For each particle, the sum of its members' removal weights.
    pub removal_totals: Vec<f64>,
    pub stratum_index: StratumIndex,
    /// The logarithm of the total weight, which is kept apart from the particles' shares of it.
    pub log_count: f64,
    pub output: IslandOutput,
}

impl Population<'_> {
    /// Draws the particles of size 1, by systematic sampling of the nodes within each stratum.
    pub fn start(&mut self) -> Vec<Particle<u8, 8>> {
        let Island { tiered, proposal, statistics, .. } = *self.island;
        let mut rates = vec![[0.0; TIERS]; tiered.starts.len()];
        let edges = |nodes: &[u32]| f64::from(tiered.graph.degree(nodes[0]));
        for ((stratum, nodes), mass) in tiered.starts.iter().zip(&mut rates) {
            self.now.slots.push(self.stratum_index.insert(*stratum));
            mass[TIERS - 1] = nodes.len() as f64 * edges(nodes);
        }
        proposal.allocate(0, &self.stratum_index, &mut rates, &[1.0; TIERS], self.island.particles);
        self.end_generation();
        let triangles = statistics.contains(&Statistic::Triangles);
        let (mut particles, mut next) =
            (Vec::with_capacity(self.island.particles + SPARE_PARTICLES), self.random.unit());
        for (parent, ((stratum, nodes), rate)) in (0..).zip(tiered.starts.iter().zip(rates)) {
            let rate = rate[TIERS - 1] * edges(nodes);
            let expected = rate * nodes.len() as f64;
            while next < expected {
                let node = nodes[((next / rate) as usize).min(nodes.len() - 1)];
                particles.push(Particle::new(tiered, node, stratum.kind, triangles));
                self.now.weights.push(1.0 / rate);
                self.now.gains.push(1.0);
                self.now.origins.push((parent, TIERS as u8 - 1));
                self.now.slots.push(self.stratum_index.insert(*stratum));
                next += 1.0;
            }
            next -= expected;
        }
        self.removal_totals = vec![1.0; particles.len()];
        self.normalise();
        particles
    }

    /// The parent and tier of each child, and the mass that it stands for.
    ///
    /// Resampling is systematic, so the number of children of a parent is within 1 of its expected number.
    #[inline(always)]
    pub fn resample<W: MemberSet, const N: usize>(
        &mut self,
        parents: &[Particle<W, N>],
    ) -> (Vec<(u32, u8)>, Vec<f64>) {
        let Island { tiered, proposal, particles, .. } = *self.island;
        let leaf_boost = proposal.kernels[self.size + 1].leaf_boost();
        let mut masses = vec![[0.0; TIERS]; parents.len()];
        let mut rates = vec![[0.0; TIERS]; self.stratum_index.strata.len()];
        for (index, (parent, mass)) in parents.iter().zip(&mut masses).enumerate() {
            // The total weight of its children is roughly in proportion to its edge weights over its removal
            // total.
            let (scale, edge_weights) =
                (self.now.weights[index] / self.removal_totals[index], parent.edge_weights(leaf_boost));
            *mass = lanes(|tier| scale * edge_weights[tier]);
            let total = &mut rates[self.now.slots[index] as usize];
            *total = lanes(|tier| total[tier] + mass[tier]);
        }
        proposal.allocate(self.size, &self.stratum_index, &mut rates, &tiered.degrees, particles);

        // Mark only where each parent's children start, which needs no branch on how many it has. The next
        // loop fills in the rest.
        let (mut origins, mut due) = (vec![(0, 0); particles + SPARE_PARTICLES], self.random.unit());
        for (parent, (mass, &slot)) in (0..).zip(masses.iter_mut().zip(&self.now.slots)) {
            origins[due as usize].0 = parent;
            *mass = running_totals(lanes(|tier| mass[tier] * rates[slot as usize][tier]));
            due += mass[TIERS - 1];
        }
        origins.truncate(due as usize);
        // Steps of the golden ratio from a random start spread the children of similar parents evenly over
        // the tiers.
        let mut turn = self.random.bits() as u32;
        let (mut weights, mut parent) = (vec![0.0; origins.len()], 0);
        for (origin, weight) in origins.iter_mut().zip(&mut weights) {
            parent = parent.max(origin.0 as usize);
            turn = turn.wrapping_add(GOLDEN_STEP);
            let point = masses[parent][TIERS - 1] * (f64::from(turn) + 0.5) / 2f64.powi(32);
            let tier =
                masses[parent][..TIERS - 1].iter().map(|&end| usize::from(end <= point)).sum::<usize>();
            *origin = (parent as u32, tier as u8);
            *weight = 1.0 / rates[self.now.slots[parent] as usize][tier];
        }
        (origins, weights)
    }

    /// Scales the weights to sum to 1, and moves their total into `log_count`.
    #[inline(always)]
    pub fn normalise(&mut self) {
        let total: f64 = self.now.weights.iter().sum();
        self.now.weights.iter_mut().for_each(|weight| *weight /= total);
        self.log_count += total.ln();
    }

    /// Clears the present generation. A pilot stores it first.
    #[inline(always)]
    pub fn end_generation(&mut self) {
        if self.island.pilot {
            self.now.strata = self.stratum_index.strata.clone();
            self.output.generations.push(std::mem::take(&mut self.now));
        }
        self.now.slots.clear();
        self.now.gains.clear();
        self.stratum_index.clear();
    }
}

#[inline(always)]
fn running_totals(mut branches: PerTier) -> PerTier {
    for tier in 1..TIERS {
        branches[tier] += branches[tier - 1];
    }
    branches
}
