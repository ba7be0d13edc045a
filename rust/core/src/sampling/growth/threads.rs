//! Shares blocks of walks among threads, and counts what they grow.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Simd;
use rayon::prelude::*;

use super::block::{WalkBlock, Walker};
use super::lanes::{Aligned, LANES, draw_below, lanes};
use super::shape::ShapeStatistics;
use super::strata::{StartStratum, strata};
use super::tally::WindowTally;
use super::{GrowthJob, Histograms, rejection, sweep};
use crate::graph::Components;
use crate::random::Random;
use crate::sampling::arrows::ArcStatistics;
use crate::signature::Statistic;
use crate::simd::vector_kernel;
use crate::{Control, Result};

/// A thread takes blocks worth about this many lock steps at a time, so that threads seldom meet at the
/// shared counter.
const STEPS_TAKEN: u64 = 256;

pub fn sample(job: &GrowthJob, components: &Components, control: Control) -> Result<Histograms> {
    let strata = strata(job, components, control)?;
    let tallies = if sweep::suits(job) {
        let rows = sweep::SmallMatrix::of(job.graph);
        share(job, &strata, || sweep::SweepWalker::new(&rows), control)?
    } else {
        let plan = rejection::RejectionPlan::new(job, control)?;
        share(job, &strata, || rejection::RejectionWalker::new(&plan), control)?
    };
    let of_size = |tallies: &[WindowTally]| tallies.iter().map(WindowTally::histogram).collect();
    Ok(tallies.chunks(job.options.statistics.len()).map(of_size).collect())
}

/// The tallies of all walks, by size and then by statistic.
fn share<W: Walker>(
    job: &GrowthJob,
    strata: &[StartStratum],
    new_walker: impl Fn() -> W + Sync,
    control: Control,
) -> Result<Vec<WindowTally>> {
    let mut ends = Vec::with_capacity(strata.len());
    for stratum in strata {
        ends.push(ends.last().unwrap_or(&0) + stratum.walks().div_ceil(LANES as u64));
    }
    let total = ends.last().copied().unwrap_or(0);
    let at_once = STEPS_TAKEN.div_ceil(job.largest() as u64);
    let next = AtomicU64::new(0);

    let work = |_| {
        // Built on first use: among many small graphs, the other threads are busy with their own.
        let mut counter = None;
        while let first = next.fetch_add(at_once, Relaxed)
            && first < total
        {
            let counter = counter.get_or_insert_with(|| BlockCounter::new(job, new_walker()));
            let taken = first..total.min(first + at_once);
            for block in taken.clone() {
                let index = ends.partition_point(|&end| end <= block);
                let walks_before = (block - index.checked_sub(1).map_or(0, |i| ends[i])) * LANES as u64;
                let random = Random::stream(job.options.seed, &[block]);
                counter.count_block(&strata[index], walks_before, random, control)?;
            }
            control.advance((taken.end - first) as f64 / total as f64)?;
        }
        Ok(counter.map(|counter| counter.tallies))
    };
    let workers = rayon::current_num_threads().min(total.div_ceil(at_once) as usize);
    let parts: Vec<_> = (0..workers).into_par_iter().map(work).collect::<Result<_>>()?;
    let merged = parts.into_iter().flatten().reduce(|mut all, part| {
        all.iter_mut().zip(&part).for_each(|(tally, more)| tally.merge(more));
        all
    });
    Ok(merged.unwrap_or_default())
}

/// What one thread needs to grow blocks and count them.
struct BlockCounter<'a, W> {
    job: &'a GrowthJob<'a>,
    walker: W,
    block: WalkBlock,
    shapes: Option<ShapeStatistics>,
    tallies: Vec<WindowTally>,
}

impl<'a, W: Walker> BlockCounter<'a, W> {
    fn new(job: &'a GrowthJob, walker: W) -> Self {
        let shapes = job.options.needs_shape().then(|| ShapeStatistics::new(job.largest()));
        let tallies = vec![WindowTally::default(); job.sizes.len() * job.options.statistics.len()];
        let block = WalkBlock::new(job.largest(), job.needs_contacts());
        BlockCounter { job, walker, block, shapes, tallies }
    }

    /// Grows the block that follows `walks_before` walks of the stratum, and tallies it at each size.
    fn count_block(
        &mut self,
        stratum: &StartStratum,
        walks_before: u64,
        mut random: Random,
        control: Control,
    ) -> Result<()> {
        let starts = vector_kernel!(_ => draw_below(&mut random, &[stratum.nodes.len() as u32; LANES]));
        self.block.members[0].0 = lanes(|lane| stratum.nodes[starts[lane] as usize]);
        let size = self.job.sizes[stratum.counted.len() - 1] as usize;
        self.walker.grow(&mut self.block, size, &mut random, control)?;
        vector_kernel!(simd => self.tally(simd, stratum, walks_before));
        Ok(())
    }

    #[inline(always)]
    fn tally<S: Simd>(&mut self, simd: S, stratum: &StartStratum, walks_before: u64) {
        let (statistics, block) = (&self.job.options.statistics, &self.block);
        let mut directed = self.job.ways.map(|ways| (ways, vec![ArcStatistics::default(); LANES]));
        let (mut size, mut edges) = (1, [0; LANES]);
        let levels = self.job.sizes.iter().zip(&stratum.counted);
        for ((&wanted, counted), tallies) in levels.zip(self.tallies.chunks_mut(statistics.len())) {
            while size < wanted as usize {
                let Aligned(links) = &block.links[size];
                edges = lanes(|lane| edges[lane] + u32::from(links[lane]));
                if let Some(shapes) = &mut self.shapes {
                    shapes.add(size, &block.contacts[size].0);
                }
                if let Some((ways, arrows)) = &mut directed {
                    for (lane, arrows) in arrows.iter_mut().enumerate() {
                        let member = |position: usize| block.members[position].0[lane];
                        arrows.add(ways, size, block.contacts[size].0[lane], member);
                    }
                }
                size += 1;
            }
            let live = counted.saturating_sub(walks_before).min(LANES as u64) as usize;
            for (&statistic, tally) in statistics.iter().zip(tallies) {
                let values = match (statistic, &self.shapes, &directed) {
                    (Statistic::MaxDegree, Some(shapes), _) => &shapes.max_degree,
                    (Statistic::Triangles, Some(shapes), _) => &shapes.triangles,
                    (Statistic::Leaves, Some(shapes), _) => &shapes.leaves,
                    (_, _, Some((_, arrows))) if statistic.is_directed() => {
                        &lanes(|lane| arrows[lane].get(statistic, size))
                    }
                    _ => &edges,
                };
                tally.add(simd, values, live);
            }
        }
    }
}
