//! Independent samples from a dense graph, where a set of nodes taken at random is often connected.
//!
//! Method. This is rejection sampling. The first nodes of one random shuffle give a set of every size, and
//! the sets that are not connected are dropped. The share that is kept estimates the number of subgraphs.
//!
//! Invariant. The connected sets are independent and exactly uniform, so the error bound is the
//! Dvoretzky-Kiefer-Wolfowitz inequality, and needs no estimate.
//!
//! Cost. A shuffle tests each pair among its nodes in a bit row. The shuffles needed are the samples needed,
//! over the chance that a set is connected.
//!
//! Source. The bound has the constant of Massart (1990), "The tight constant in the Dvoretzky-Kiefer-Wolfowitz
//! inequality".

use rayon::prelude::*;

use super::estimate::{error_of_independent, independent_samples};
use super::shape::{Outline, Shape, append, edges_among, links_in, only_edges};
use super::tally::Tally;
use crate::graph::BitRows;
use crate::random::Random;
use crate::sampling::arrows::{ArcStatistics, LinkDirections};
use crate::signature::{Count, Histogram, Level, Statistic};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// Shuffles in a unit of work, and in the trial.
const BATCH: u64 = 512;
/// Particles are cheaper for a size whose sets are connected less often than this.
const LEAST_CHANCE: f64 = 0.05;
/// A round draws this many times the shuffles that seem to be needed, so that it seldom falls just short.
const SURPLUS: f64 = 1.02;
/// A round multiplies the shuffles by about this at most, since an early estimate of the need is rough.
const MAX_ROUND_GROWTH: f64 = 4.0;
/// The share of the progress given to the first round, before the shuffles needed are known.
const FIRST_ROUND_PROGRESS: f64 = 0.25;

/// The sampler of random subsets for one graph.
pub struct Subsets<'a> {
    graph: &'a Graph,
    /// Given if a directed statistic is asked for.
    ways: Option<&'a LinkDirections<'a>>,
    rows: BitRows<'a>,
    /// The sizes that suit this method.
    pub sizes: Vec<u32>,
}

/// For each size, a tally of each statistic.
type Tallies = Vec<Vec<Tally<u64>>>;

impl<'a> Subsets<'a> {
    /// Finds the sizes that suit, if any, by a trial that does not depend on the seed.
    pub fn suiting(
        graph: &'a Graph,
        ways: Option<&'a LinkDirections<'a>>,
        sizes: &[u32],
        control: Control,
    ) -> Result<Option<Self>> {
        let density = graph.adjacency().len() as f64 / (graph.node_count() as f64).powi(2);
        if sizes.last().is_none_or(|&size| f64::from(size) * density < 1.0) {
            return Ok(None);
        }
        let rows = BitRows::new(graph, 0, control)?;
        if rows.least_degree() > 0 {
            return Ok(None);
        }
        let mut subsets = Subsets { graph, ways, rows, sizes: Vec::new() };
        let trial = subsets.draw(sizes, &[Statistic::Edges], Random::stream(0, &[]));
        let suits = |tallies: &[Tally<u64>]| total(tallies) as f64 >= LEAST_CHANCE * BATCH as f64;
        subsets.sizes =
            sizes.iter().zip(trial).filter(|(_, tallies)| suits(tallies)).map(|(&size, _)| size).collect();
        Ok(Some(subsets))
    }

    /// One level for each of `sizes`, which must suit.
    pub fn levels(
        &self,
        sizes: &[u32],
        statistics: &[Statistic],
        tolerance: f64,
        seed: u64,
        control: Control,
    ) -> Result<Vec<Level>> {
        let wanted = independent_samples(tolerance).ceil() as u64;
        let (mut open, mut done) = (sizes.to_vec(), Vec::new());
        let mut tallies: Tallies = vec![vec![Tally::default(); statistics.len()]; open.len()];
        let mut batches = 0..wanted.div_ceil(BATCH);
        let mut share = FIRST_ROUND_PROGRESS / batches.end as f64;
        while !open.is_empty() {
            let draw = |batch| {
                control.advance(share)?;
                Ok(self.draw(&open, statistics, Random::stream(seed, &[u64::MAX, batch])))
            };
            if let Some(drawn) =
                batches.clone().into_par_iter().map(draw).try_reduce_with(|a, b| Ok(merged(a, b)))
            {
                tallies = merged(tallies, drawn?);
            }
            for index in (0..open.len()).rev() {
                if total(&tallies[index]) >= wanted {
                    let size = open.remove(index);
                    done.push((size, self.level(size, &tallies.remove(index), batches.end * BATCH)));
                }
            }
            // The next round draws just enough to finish one more size, after which the shuffles may be shorter.
            let found = || tallies.iter().map(|tallies| total(tallies));
            let (fewest, most) = (found().min().unwrap_or(0), found().max().unwrap_or(0));
            let needed = |found: u64| batches.end as f64 * wanted as f64 / found.max(1) as f64;
            share = (1.0 - FIRST_ROUND_PROGRESS) / needed(fewest);
            batches = batches.end
                ..(needed(most).min(MAX_ROUND_GROWTH * batches.end as f64) * SURPLUS).ceil() as u64;
        }
        done.sort_by_key(|&(size, _)| size);
        Ok(done.into_iter().map(|(_, level)| level).collect())
    }

    fn level(&self, size: u32, tallies: &[Tally<u64>], shuffles: u64) -> Level {
        let (nodes, found) = (self.graph.node_count() as f64, total(tallies) as f64);
        let sets: f64 = (0..size).map(f64::from).map(|taken| ((nodes - taken) / (taken + 1.0)).ln()).sum();
        let histogram = |tally: &Tally<u64>| {
            Histogram::from_weights(tally.entries().map(|(value, &count)| (value, count as f64)))
        };
        Level {
            histograms: tallies.iter().map(histogram).collect(),
            error: error_of_independent(found),
            count: Some(Count { log: sets + (found / shuffles as f64).ln(), exact: None }),
        }
    }

    fn draw(&self, sizes: &[u32], statistics: &[Statistic], mut random: Random) -> Tallies {
        let mut tallies = vec![vec![Tally::default(); statistics.len()]; sizes.len()];
        let mut nodes: Vec<u32> = self.graph.nodes().collect();
        vectorised(
            #[inline(always)]
            || {
                for _ in 0..BATCH {
                    self.shuffle(&mut nodes, sizes, statistics, &mut tallies, &mut random);
                }
            },
        );
        tallies
    }

    #[inline(always)]
    fn shuffle(
        &self,
        nodes: &mut [u32],
        sizes: &[u32],
        statistics: &[Statistic],
        tallies: &mut Tallies,
        random: &mut Random,
    ) {
        let (mut rows, mut shape, mut taken) = ([0; 64], Shape::default(), 0);
        let (mut components, mut component_count) = ([0u64; 64], 0);
        let mut arrows = ArcStatistics::default();
        for (&size, tallies) in sizes.iter().zip(tallies) {
            while taken < size as usize {
                nodes.swap(taken, taken + random.below((nodes.len() - taken) as u64) as usize);
                let links = links_in(self.rows.of_hub(nodes[taken]), &nodes[..taken]);
                let (mut joined, mut apart) = (1 << taken, 0);
                for index in 0..component_count {
                    let component = components[index];
                    components[apart] = component;
                    joined |= if component & links != 0 { component } else { 0 };
                    apart += usize::from(component & links == 0);
                }
                (components[apart], component_count) = (joined, apart + 1);
                shape.edges += links.count_ones();
                if !only_edges(statistics) {
                    shape.triangles += edges_among(&rows[..taken], links);
                    append(&mut rows[..=taken], links);
                }
                if let Some(ways) = self.ways {
                    arrows.add(ways, taken, links, |place| nodes[place]);
                }
                taken += 1;
            }
            if component_count == 1 {
                if !only_edges(statistics) {
                    shape = Outline::of(&rows[..taken], shape.triangles, false).shape();
                }
                for (&statistic, tally) in statistics.iter().zip(tallies) {
                    let value = if statistic.is_directed() {
                        arrows.get(statistic, taken)
                    } else {
                        shape.get(statistic)
                    };
                    tally.add(value, &1);
                }
            }
        }
    }
}

fn total(tallies: &[Tally<u64>]) -> u64 {
    tallies[0].0.iter().sum()
}

fn merged(mut ours: Tallies, theirs: Tallies) -> Tallies {
    ours.iter_mut().flatten().zip(theirs.iter().flatten()).for_each(|(ours, theirs)| ours.merge(theirs));
    ours
}
