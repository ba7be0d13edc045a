//! One island: a population of weighted subgraphs, grown a node at a time with resampling.
//!
//! A step resamples the parents, and picks a tier for each child. The child then draws an edge from its
//! parent into that tier, and adds the far end. Its weight is
//!
//! ```text
//! parent's weight / expected number of draws of that node * backward probability of that node
//! ```
//!
//! The backward probabilities of a subgraph sum to 1, so the expected weight on each connected subgraph stays
//! 1.

use super::member_set::MemberSet;
use super::particle::Particle;
use super::population::{Population, SPARE_PARTICLES};
use super::proposal::{Generation, Proposal};
use super::strata::StratumIndex;
use super::subgraph::any;
use super::tiered_graph::{TIERS, TieredGraph};
use crate::graph::BitRows;
use crate::random::Random;
use crate::sampling::arrows::LinkDirections;
use crate::sampling::uniform::estimate::IslandSample;
use crate::sampling::uniform::tally::Tally;
use crate::signature::Statistic;
use crate::simd::{prefetch, vectorised};
use crate::{Control, Result};

/// A child's bit row is fetched this many children ahead, so that it is in the cache when it is read.
const PREFETCH_DISTANCE: usize = 6;
/// Metropolis moves run at every second size only, because the particle must be rebuilt after each round.
const SWAP_EVERY: usize = 2;
/// The moves tried in a round, for each member. Most members are then picked at least once.
const SWAPS_PER_MEMBER: usize = 2;
/// Only so many lines of a bit row are fetched. The nodes of high degree, which are the likely members, come
/// first.
const PREFETCHED_LINES: usize = 8;

/// The settings of an island. Each call of [`run`](Self::run) grows an independent population.
#[derive(Clone, Copy)]
pub struct Island<'a> {
    pub tiered: &'a TieredGraph,
    pub rows: &'a BitRows<'a>,
    pub ways: Option<&'a LinkDirections<'a>>,
    pub proposal: &'a Proposal,
    /// The sizes to report, in increasing order.
    pub sizes: &'a [u32],
    pub statistics: &'a [Statistic],
    pub particles: usize,
    pub swaps: bool,
    /// Whether to keep every generation, for the proposal to learn from.
    pub pilot: bool,
}

/// What one run of an island found.
#[derive(Default)]
pub struct IslandOutput {
    /// One for each size asked for.
    pub samples: Vec<IslandSample>,
    /// One for each size from 0, if the island is a pilot.
    pub generations: Vec<Generation>,
}

/// Memory for the parents and children of each word width, which a thread reuses from one island to the next.
#[derive(Default)]
pub struct ParticleBuffers(BufferPair<u8, 8>, BufferPair<u16, 16>, BufferPair<u32, 32>, BufferPair<u64, 64>);
type BufferPair<W, const N: usize> = [Vec<Particle<W, N>>; 2];

impl Island<'_> {
    /// Grows a population from single nodes to the largest size.
    pub fn run(
        &self,
        buffers: &mut ParticleBuffers,
        random: Random,
        control: Control,
    ) -> Result<IslandOutput> {
        let mut population = Population {
            island: self,
            random,
            control,
            size: 1,
            now: Generation::default(),
            removal_totals: Vec::new(),
            stratum_index: StratumIndex::new(self.tiered.starts.len().max(self.particles + SPARE_PARTICLES)),
            log_count: 0.0,
            output: IslandOutput::default(),
        };
        let nodes = population.start();
        population.grow_to_fill(&nodes, &mut buffers.0)?;
        population.grow_to_fill(&buffers.0[0], &mut buffers.1)?;
        population.grow_to_fill(&buffers.1[0], &mut buffers.2)?;
        population.grow_to_fill(&buffers.2[0], &mut buffers.3)?;
        population.end_generation();
        Ok(population.output)
    }
}

impl Population<'_> {
    /// Widens the particles to `N` places, and grows them until those are full or no size is left.
    fn grow_to_fill<V: MemberSet, W: MemberSet, const M: usize, const N: usize>(
        &mut self,
        narrow: &[Particle<V, M>],
        [particles, parents]: &mut BufferPair<W, N>,
    ) -> Result<()> {
        let sizes = self.island.sizes;
        let last = N.min(sizes[sizes.len() - 1] as usize);
        if self.size >= last {
            return Ok(());
        }
        vectorised(
            #[inline(always)]
            || {
                particles.clear();
                for particle in narrow {
                    particles.push(particle.widened());
                }
                while self.size < last {
                    std::mem::swap(particles, parents);
                    self.grow(parents, particles)?;
                    if sizes.contains(&(self.size as u32)) {
                        self.report(particles);
                    }
                }
                Ok(())
            },
        )
    }

    /// One step: resamples `parents`, and writes their weighted children, one node larger, to `children`.
    #[inline(always)]
    fn grow<W: MemberSet, const N: usize>(
        &mut self,
        parents: &[Particle<W, N>],
        children: &mut Vec<Particle<W, N>>,
    ) -> Result<()> {
        let (Island { tiered, rows, proposal, .. }, size) = (*self.island, self.size);
        let (origins, mut weights) = self.resample(parents);
        let kernel = &proposal.kernels[size + 1];
        let leaf_boost = kernel.leaf_boost();
        self.end_generation();
        // Short loops of independent work let the cache misses of many children overlap.
        let (mut tries, mut random) = (Vec::with_capacity(origins.len()), self.random.clone());
        for &(parent, tier) in &origins {
            let neighbours =
                parents[parent as usize].draw(tiered, size, leaf_boost, tier as usize % TIERS, &mut random);
            tries.push((neighbours, any(neighbours, &mut random)));
        }
        let mut nodes: Vec<u32> = tries.iter().map(|&(_, &node)| node).collect();
        for ((node, (neighbours, _)), &(parent, tier)) in nodes.iter_mut().zip(tries).zip(&origins) {
            let subgraph = &parents[parent as usize].subgraph;
            *node = subgraph.far_end(neighbours, *node, subgraph.in_tier[tier as usize % TIERS], &mut random);
        }
        let mut links = vec![W::NONE; origins.len()];
        for (index, (links, &(parent, _))) in links.iter_mut().zip(&origins).enumerate() {
            if let Some(row) = nodes.get(index + PREFETCH_DISTANCE).and_then(|&node| rows.row(node)) {
                (0..row.len().min(PREFETCHED_LINES)).for_each(|line| prefetch(row, line));
            }
            *links = parents[parent as usize].subgraph.links(tiered, rows, size, nodes[index]);
        }
        children.clear();
        for &(parent, _) in &origins {
            children.push(parents[parent as usize]);
        }
        for (index, child) in children.iter_mut().enumerate() {
            let tier = origins[index].1 as usize % TIERS;
            self.now.gains.push(
                self.removal_totals[origins[index].0 as usize]
                    * child.removal_over_edge_weight(kernel, leaf_boost, tier, links[index]),
            );
            child.grow(tiered, size, nodes[index], tier, links[index]);
        }
        self.size += 1;
        self.removal_totals.resize(children.len(), 0.0);
        for (((child, removal_total), weight), gain) in
            children.iter().zip(&mut self.removal_totals).zip(&mut weights).zip(&mut self.now.gains)
        {
            *removal_total = child.removal_total(kernel);
            *gain /= *removal_total;
            *weight *= *gain;
        }
        if self.island.swaps && self.size.is_multiple_of(SWAP_EVERY) {
            for (child, removal_total) in children.iter_mut().zip(&mut self.removal_totals) {
                self.control.check()?;
                let mut subgraph = child.subgraph;
                for _ in 0..SWAPS_PER_MEMBER * self.size {
                    subgraph.swap(tiered, rows, self.size, &mut random);
                }
                child.regrow(tiered, &subgraph, self.size);
                *removal_total = child.removal_total(kernel);
            }
        }
        self.now.slots.resize(children.len(), 0);
        for (slot, child) in self.now.slots.iter_mut().zip(&*children) {
            *slot = self.stratum_index.insert(child.stratum());
        }
        if self.island.pilot {
            self.now.summaries = children.iter().map(Particle::summary).collect();
        }
        (self.now.origins, self.now.weights, self.random) = (origins, weights, random);
        self.normalise();
        self.control.check()
    }

    /// Records the estimated count, and the weighted histogram of each statistic, at the present size.
    #[inline(always)]
    fn report<W: MemberSet, const N: usize>(&mut self, particles: &[Particle<W, N>]) {
        let mut shares = Vec::new();
        let Island { tiered, ways, statistics, .. } = *self.island;
        let arrows: Vec<_> = match ways {
            Some(ways) if !statistics.is_empty() => {
                particles.iter().map(|particle| particle.arrows(self.size, tiered, ways)).collect()
            }
            _ => Vec::new(),
        };
        for &statistic in statistics {
            let mut tally = Tally::default();
            if statistic.is_directed() {
                for (arrows, weight) in arrows.iter().zip(&self.now.weights) {
                    tally.add(arrows.get(statistic, self.size), weight);
                }
            } else {
                for (particle, weight) in particles.iter().zip(&self.now.weights) {
                    tally.add(particle.measure(self.size, statistic), weight);
                }
            }
            shares.push(tally.entries().map(|(value, &share)| (value, share)).collect());
        }
        self.output.samples.push(IslandSample { log_count: self.log_count, shares });
    }
}
