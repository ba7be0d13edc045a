//! Samples connected induced subgraphs uniformly, and estimates their number, by sequential Monte Carlo.
//!
//! Method. A *particle* is a connected subgraph with a weight. An *island* is one population of particles.
//! They start as single nodes, and at each step the island resamples them and adds one node to each, so one
//! run passes through every size. Many smaller subgraphs can grow into the same larger one. A *backward
//! kernel*, which gives each node a probability of having been added last, corrects the weights for that.
//!
//! The subgraphs that dominate a large size often descend from rare small ones, such as a path between two
//! hubs. So resampling is stratified. Particles are grouped into *strata* of similar subgraphs, nodes are
//! grouped into *tiers* by degree and by their place among the hubs, and each pair of a stratum and a tier
//! gets its own share of the children. Pilot islands learn these shares, and tune the backward kernel.
//! Independent islands are then added until their spread shows that the error is within the tolerance. If
//! that would take too long, the next [`Stage`] starts again with larger islands, and the last stage adds
//! Metropolis moves.
//!
//! Data layout. The graph is renumbered by tier, so a node's neighbours in one tier are one slice of its row.
//! A particle is a fixed-size value. Its nodes are its *members*, a member's *place* is its position in order
//! of arrival, and a set of members is the bits of one word. The word widens from 8 to 64 bits as the
//! particles grow.
//!
//! Invariant. At every size, the expected total weight on each connected subgraph is 1. The total weight is
//! therefore an unbiased estimate of the number of subgraphs, and the normalised weights estimate the uniform
//! distribution. Pilots are left out of the result, so what they learn, like every tuned constant of the
//! proposal and the backward kernel, changes the variance and not this expectation. Each island has its own
//! random stream, and islands are pooled in order, so threads cannot change a result.
//!
//! Cost. Arranging the graph takes a few passes over its edges. A step of one particle takes time in
//! proportion to its size, mostly in vector instructions. The number of particles grows as `1 / tolerance²`,
//! times a factor that depends on the graph, and that [`STAGES`] limits.
//!
//! Source. The weights are those of Del Moral, Doucet and Jasra (2006), "Sequential Monte Carlo samplers".
//! Moves after resampling follow Gilks and Berzuini (2001), "Following a moving target". The strata, the
//! tiers and the tuning are particular to ntangle.
//!
//! | Module | Job |
//! |---|---|
//! | [`tiered_graph`], [`backbone`], [`voronoi`] | Sort the nodes into tiers, once for each graph |
//! | [`particle`], [`subgraph`], [`blocks`], [`member_set`] | Hold one particle, and add a node to it |
//! | [`island`], [`population`], [`swaps`] | Resample, grow, weigh and move a population |
//! | [`strata`], [`proposal`], [`backward_kernel`] | Decide where particles go, and learn that from pilots |

mod backbone;
mod backward_kernel;
mod blocks;
mod island;
mod member_set;
mod particle;
mod population;
mod proposal;
mod strata;
mod subgraph;
mod swaps;
mod tiered_graph;
mod voronoi;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use self::backward_kernel::BackwardKernel;
use self::island::{Island, IslandOutput, ParticleBuffers};
use self::proposal::{Proposal, Quotas};
pub use self::tiered_graph::TieredGraph;
use super::estimate::{Estimate, independent_samples};
use crate::graph::BitRows;
use crate::random::Random;
use crate::sampling::arrows::LinkDirections;
use crate::signature::{Level, Statistic};
use crate::{Control, Error, Result};

/// The error is estimated from the spread among islands, which is unreliable with only a few.
const MIN_ISLANDS: usize = 32;
/// The most steps of growth (particles times the largest size) in one stage, which bounds the running time.
const MAX_STEPS: f64 = 2e10;
/// The largest factor by which a later stage is expected to cut the particles needed. A run that would pass
/// [`MAX_STEPS`] by more than this fails at once.
const MAX_STAGE_GAIN: f64 = 30.0;
/// Up to this size the initial backward kernel does well, so the first stage skips the rounds that tune it.
const MAX_UNTUNED_SIZE: u32 = 24;
/// A smaller island would have too few particles to share among its strata.
const MIN_ISLAND_PARTICLES: usize = 32;
/// With a fixed number of particles, more than this many repay the larger pilots of the second stage.
const SECOND_STAGE_PARTICLES: u64 = 500_000;
/// More than this many repay the pilots and the Metropolis moves of the third stage.
const THIRD_STAGE_PARTICLES: u64 = 2_000_000;
/// A stage's limit counts at least this many independent samples, so that a loose tolerance does not cut it
/// short.
const MIN_EFFORT_BASE: f64 = 8192.0;
/// An early estimate of the particles needed is rough, so a stage ends early only if the estimate is this
/// many times its limit.
const CLEAR_EXCESS: f64 = 3.0;
/// A round aims for this share of the particles that seem to be needed, since any excess is wasted.
const ROUND_UNDERSHOOT: f64 = 0.8;
/// A round multiplies the particles by at least this, so that there are few rounds.
const MIN_ROUND_GROWTH: f64 = 1.125;
/// A round multiplies them by at most this, so that one noisy estimate of the error wastes little.
const MAX_ROUND_GROWTH: f64 = 4.0;
/// The quota by contribution in the first stage, whose small pilots measure contributions only roughly. Later
/// stages use 1.
const FIRST_STAGE_CONTRIBUTION: f64 = 0.6;
/// The even quota of a pilot. It is large, so that pilots meet rare strata.
const PILOT_EVEN_QUOTA: f64 = 0.7;
/// The even quota after the last pilots. It is small, and only guards against strata that they misjudged.
const FINAL_EVEN_QUOTA: f64 = 0.15;
/// The pilot islands in a round. A stratum that one of them loses by chance is usually kept by the other.
const PILOT_ISLANDS: usize = 2;
/// The first round of pilots finds the strata that matter, and the second measures them.
const PILOT_ROUNDS: u64 = 2;
/// Tuning the backward kernel takes more rounds, because each may change a weight by a limited factor only.
const TUNING_ROUNDS: u64 = 4;
/// A stage's first round aims for this many particles for each independent sample needed, since fewer seldom do.
const FIRST_ROUND_EFFORT: f64 = 2.0;
/// The share of the progress given to a stage's first round, before any error is known.
const FIRST_ROUND_PROGRESS: f64 = 0.125;
/// No round takes more of the remaining progress than this, since another may follow.
const MAX_ROUND_PROGRESS: f64 = 0.9;

/// One level of effort. Sizes that would take too long at one stage start afresh at the next.
struct Stage {
    /// Its position in [`STAGES`], which also names its random streams.
    number: u64,
    /// The particles on a pilot island.
    pilot: usize,
    /// The most particles on any other island.
    island: usize,
    /// Whether particles make Metropolis moves.
    swaps: bool,
    /// The particles that it may use, as a multiple of the independent samples that the tolerance needs.
    effort: f64,
}

/// The cheapest comes first, so that easy graphs never pay for large pilots. Larger islands keep more rare
/// strata alive.
const STAGES: [Stage; 3] = [
    Stage { number: 0, pilot: 1024, island: 1024, swaps: false, effort: 40.0 },
    Stage { number: 1, pilot: 8192, island: 4096, swaps: false, effort: 300.0 },
    Stage { number: 2, pilot: 32768, island: 16384, swaps: true, effort: 500.0 },
];

/// The particle sampler for one graph.
pub struct Sampler<'a> {
    pub tiered: &'a TieredGraph,
    pub rows: &'a BitRows<'a>,
    /// Given if a directed statistic is asked for.
    pub ways: Option<&'a LinkDirections<'a>>,
    pub statistics: &'a [Statistic],
    pub seed: u64,
}

impl Sampler<'_> {
    /// Rough numbers of subgraphs, indexed by size up to `largest`, from one island that ignores the seed.
    pub fn rough_counts(&self, largest: u32, particles: usize, control: Control) -> Result<Vec<f64>> {
        let (sizes, proposal): (Vec<u32>, _) = ((2..=largest).collect(), Proposal::initial(self.tiered));
        let island = Island { statistics: &[], ..self.island(&proposal, &sizes, &STAGES[0], particles) };
        let samples = island.run(&mut ParticleBuffers::default(), Random::stream(0, &[]), control)?.samples;
        let counts = samples.iter().map(|sample| sample.log_count.exp());
        Ok([0.0, self.tiered.graph.node_count() as f64].into_iter().chain(counts).collect())
    }

    /// One level for each of `sizes`, from about `particles` particles, whatever error that gives.
    pub fn with_particles(&self, sizes: &[u32], particles: u64, control: Control) -> Result<Vec<Level>> {
        let stage = &STAGES[usize::from(particles > SECOND_STAGE_PARTICLES)
            + usize::from(particles > THIRD_STAGE_PARTICLES)];
        let proposal = self.learn(Proposal::initial(self.tiered), sizes, stage, control)?;
        let islands = (particles as usize).div_ceil(stage.island).max(MIN_ISLANDS);
        let island = self.island(
            &proposal,
            sizes,
            stage,
            (particles as usize).div_ceil(islands).max(MIN_ISLAND_PARTICLES),
        );
        let mut estimates = vec![Estimate::default(); sizes.len()];
        self.gather(&island, stage, 0..islands, &mut estimates, control)?;
        Ok(estimates.iter().map(|estimate| estimate.level((islands * island.particles) as f64)).collect())
    }

    /// One level for each of `sizes`, with an error within `tolerance`. Fails if the last stage cannot reach
    /// that.
    pub fn to_tolerance(&self, sizes: &[u32], tolerance: f64, mut control: Control) -> Result<Vec<Level>> {
        let independent = independent_samples(tolerance);
        let mut levels = BTreeMap::<u32, Level>::new();
        let unmet = |levels: &BTreeMap<u32, Level>, size: &u32| {
            levels.get(size).is_none_or(|level| level.error > tolerance)
        };
        let (mut proposal, mut worst) = (Proposal::initial(self.tiered), (0, 1.0, 0.0));
        'stages: for stage in &STAGES {
            let mut open: Vec<u32> = sizes.iter().copied().filter(|size| unmet(&levels, size)).collect();
            proposal = self.learn(proposal, &open, stage, control)?;
            let particles = ((FIRST_ROUND_EFFORT * independent / MIN_ISLANDS as f64) as usize)
                .clamp(stage.island / 2, stage.island);
            let (mut estimates, mut islands) = (vec![Estimate::default(); open.len()], 0..MIN_ISLANDS);
            let mut done = 0.0;
            loop {
                // A round's share of the remaining progress is its share of the particles thought to be needed.
                let used = (islands.end * particles) as f64;
                let needed = if done == 0.0 {
                    used / FIRST_ROUND_PROGRESS
                } else {
                    done * (worst.1 / tolerance).powi(2)
                };
                let share = ((used - done) / (needed - done)).min(MAX_ROUND_PROGRESS);
                self.gather(
                    &self.island(&proposal, &open, stage, particles),
                    stage,
                    islands.clone(),
                    &mut estimates,
                    control.part(share),
                )?;
                (control, done) = (control.part(1.0 - share), used);
                for (&size, estimate) in open.iter().zip(&estimates) {
                    control.check()?;
                    levels.insert(size, estimate.level(used));
                }
                // Smaller sizes stay in the run. Particles pass through them anyway, and their error may yet
                // rise above the tolerance.
                let Some(last) = open.iter().rposition(|size| unmet(&levels, size)) else {
                    control.advance(1.0)?;
                    return Ok(levels.into_values().collect());
                };
                open.truncate(last + 1);
                let errors = open.iter().map(|size| (*size, levels[size].error, used));
                worst =
                    errors.fold((0, 0.0, used), |worst, next| if next.1 > worst.1 { next } else { worst });

                let (growth, most) = ((worst.1 / tolerance).powi(2), MAX_STEPS / f64::from(open[last]));
                let limit = most.min(stage.effort * independent.max(MIN_EFFORT_BASE));
                if used * growth > MAX_STAGE_GAIN * most {
                    break 'stages;
                }
                if used >= limit || used * growth > CLEAR_EXCESS * limit {
                    break;
                }
                let next =
                    (used * (ROUND_UNDERSHOOT * growth).clamp(MIN_ROUND_GROWTH, MAX_ROUND_GROWTH)).min(limit);
                islands = islands.end..(next / particles as f64).ceil() as usize;
            }
        }
        let (size, error, used) = worst;
        let places = 1 - error.log10().floor() as i32;
        Err(Error::Limit(format!(
            "the uniform sampler cannot reach tolerance={tolerance} at size {size} within its work limit: the \
             error is {error:.*} after {used} particles; raise tolerance=, leave that size out of sizes=, or \
             fix the work with samples= and read the error from the result",
            places as usize
        )))
    }

    /// Improves the proposal in rounds of pilot islands. Each round runs under what the last one learned.
    fn learn(
        &self,
        mut proposal: Proposal,
        sizes: &[u32],
        stage: &Stage,
        control: Control,
    ) -> Result<Proposal> {
        let tune = stage.number > 0 || sizes[sizes.len() - 1] > MAX_UNTUNED_SIZE;
        let rounds = if tune { TUNING_ROUNDS } else { PILOT_ROUNDS };
        for round in 1..=rounds {
            let pilot = Island {
                statistics: &[],
                pilot: true,
                swaps: false,
                ..self.island(&proposal, sizes, stage, stage.pilot)
            };
            let pilots = self.run(&pilot, [stage.number, round], 0..PILOT_ISLANDS, control.part(0.0))?;
            let generations: Vec<_> = pilots.into_iter().map(|output| output.generations).collect();
            let contribution = if stage.number == 0 { FIRST_STAGE_CONTRIBUTION } else { 1.0 };
            proposal.learn(
                &generations,
                sizes,
                Quotas {
                    contribution,
                    even: if round < rounds { PILOT_EVEN_QUOTA } else { FINAL_EVEN_QUOTA },
                },
            );
            control.check()?;
            if tune && round < rounds {
                BackwardKernel::tune(&mut proposal.kernels, &generations);
            }
        }
        Ok(proposal)
    }

    fn island<'a>(
        &'a self,
        proposal: &'a Proposal,
        sizes: &'a [u32],
        stage: &Stage,
        particles: usize,
    ) -> Island<'a> {
        let Sampler { tiered, rows, ways, statistics, .. } = *self;
        Island {
            tiered,
            rows,
            ways,
            proposal,
            sizes,
            statistics,
            particles,
            swaps: stage.swaps,
            pilot: false,
        }
    }

    /// Runs these islands and adds their samples to the estimates, in the order of the islands.
    fn gather(
        &self,
        island: &Island,
        stage: &Stage,
        islands: Range<usize>,
        estimates: &mut [Estimate],
        control: Control,
    ) -> Result<()> {
        let (each, wave) =
            (control.part(1.0 / islands.len() as f64), MIN_ISLANDS.max(4 * rayon::current_num_threads()));
        for first in islands.clone().step_by(wave) {
            for output in self.run(island, [stage.number, 0], first..islands.end.min(first + wave), each)? {
                estimates.iter_mut().zip(output.samples).for_each(|(estimate, sample)| estimate.add(sample));
                control.check()?;
            }
        }
        Ok(())
    }

    /// Runs islands in parallel. `unit` holds the stage and the pilot round (0 if none), which name the
    /// streams.
    fn run(
        &self,
        island: &Island,
        unit: [u64; 2],
        islands: Range<usize>,
        each: Control,
    ) -> Result<Vec<IslandOutput>> {
        let run = |buffers: &mut ParticleBuffers, index| {
            let output =
                island.run(buffers, Random::stream(self.seed, &[unit[0], unit[1], index as u64]), each)?;
            each.advance(1.0)?;
            Ok(output)
        };
        islands.into_par_iter().map_init(ParticleBuffers::default, run).collect()
    }
}
