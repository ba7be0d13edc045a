//! The uniform ensemble: every connected induced subgraph is equally likely.
//!
//! Each size goes to the first method that suits it: the cheapest exact count if that costs no more than about
//! what sampling would, then random subsets if the graph is dense, then particles. The choice depends on the
//! graph, the sizes and the tolerance, and never on the seed, the threads or the clock. The statistics matter in
//! two ways: the directed ones have no exact count, and those of degrees cost more over a tree decomposition.

mod estimate;
mod exact;
mod particles;
mod shape;
mod subsets;
mod tally;

use std::collections::BTreeMap;

use self::estimate::independent_samples;
use self::exact::classes::{self, Classes};
use self::exact::{enumeration, formulas, narrow};
use self::particles::{Sampler, TieredGraph};
use self::subsets::Subsets;
use super::arrows::LinkDirections;
use super::{Accuracy, Options};
use crate::graph::Components;
use crate::signature::{Count, Level};
use crate::{Control, Error, Graph, Result};

/// Costs are rough nanoseconds of one core.
const HOUR: f64 = 3.6e12;
const HOURS_IN_A_YEAR: f64 = 24.0 * 365.25;
/// An exact count is refused if it would take longer than a night.
const MAX_EXACT_COST: f64 = 10.0 * HOUR;
/// The cost of sampling, for each node of the largest size and each independent sample needed.
const SAMPLING_COST: f64 = 200.0;
/// The most choices among classes of interchangeable nodes to go through, which keeps a refusal quick.
const MAX_CHOICES: f64 = 3e7;
/// The cost, for each node and edge, of arranging the graph for the particle sampler.
const ARRANGING_COST: f64 = 100.0;
/// Particles share more ancestors at larger sizes, so their cost is multiplied by the size over this.
const SIZE_PER_EXTRA_COST: f64 = 5.0;
/// Sparse graphs need several times the particles of others, so a count over a tree decomposition may cost this
/// many times the usual cost of sampling.
const NARROW_SAMPLING_FACTOR: f64 = 3.0;
/// Choosing among all the methods costs about this much even on a tiny graph, so a cheaper count is made at once.
const QUICK_COUNT_COST: f64 = 1e6;
/// The particles that estimate the cost of enumeration. Few are needed, since a wrong choice only costs time.
const ROUGH_COUNT_PARTICLES: usize = 256;
/// More are used with `tolerance=0`, where the estimate can refuse the pending.
const REFUSAL_COUNT_PARTICLES: usize = 4096;
/// When the largest size must be sampled, a smaller one is enumerated only if that is this many times
/// cheaper.
const SMALL_SIZE_DISCOUNT: f64 = 8.0;
/// For the progress, the work of a size is taken to be this power of it: several times that of the size before.
const WORK_EXPONENT: i32 = 8;

/// One level for each of `options.sizes`, which must have passed [`Options::check`].
pub(super) fn levels(
    graph: &Graph,
    ways: Option<&LinkDirections>,
    components: &Components,
    options: &Options,
    control: Control,
) -> Result<Vec<Level>> {
    let reach = components.largest();
    let open = options.sizes.iter().copied().filter(|&size| size <= reach).collect();
    let mut pending = PendingSizes { graph, ways, components, options, control, open, done: BTreeMap::new() };
    match options.accuracy {
        Accuracy::Tolerance(tolerance) if ways.is_some() => pending.with_sampler(|pending, sampler| {
            let subsets = Subsets::suiting(graph, pending.ways, &pending.open, pending.control)?;
            pending.sample_rest(subsets, sampler, tolerance)
        })?,
        Accuracy::Tolerance(tolerance) => pending.meet(tolerance)?,
        Accuracy::Samples(particles) => {
            pending.with_sampler(|pending, sampler| {
                pending.settle_all(|sizes, control| sampler.with_particles(sizes, particles, control))
            })?;
        }
    }
    pending.control.advance(1.0)?;
    let none = Count { log: f64::NEG_INFINITY, exact: Some(0u8.into()) };
    let out_of_reach = || Level::out_of_reach(options.statistics.len(), Some(none.clone()));
    Ok(options.sizes.iter().map(|size| pending.done.remove(size).unwrap_or_else(out_of_reach)).collect())
}

/// The sizes of one graph, as the methods take them in turn.
struct PendingSizes<'a> {
    graph: &'a Graph,
    ways: Option<&'a LinkDirections<'a>>,
    components: &'a Components,
    options: &'a Options,
    /// Its share of the progress is that of the open sizes.
    control: Control<'a>,
    /// The sizes that have no level yet, in increasing order.
    open: Vec<u32>,
    done: BTreeMap<u32, Level>,
}

impl PendingSizes<'_> {
    /// Computes every open size within `tolerance`, each by the first method that suits it.
    fn meet(&mut self, tolerance: f64) -> Result<()> {
        let (graph, Options { statistics, .. }) = (self.graph, self.options);
        let Some(&largest) = self.open.last() else { return Ok(()) };
        let budget = |size: u32| {
            (SAMPLING_COST * f64::from(size) * independent_samples(tolerance)).min(MAX_EXACT_COST)
        };

        // Most small graphs are settled here, before any costlier preparation.
        let classes = if largest >= formulas::LARGEST { Classes::of(graph, self.control)? } else { None };
        self.count_if_few_choices(classes.as_ref(), QUICK_COUNT_COST.min(budget(largest)))?;
        if largest > formulas::LARGEST {
            self.count_if_narrow(QUICK_COUNT_COST)?;
        }
        self.count_if_few_choices(classes.as_ref(), budget(largest))?;

        let by_formula = self.worth_formulas(tolerance == 0.0, budget)?;
        let count = |sizes: &[u32], control: Control| {
            let control = control.part(1.0 / sizes.len() as f64);
            sizes.iter().map(|&size| formulas::level(graph, size, statistics, control)).collect()
        };
        if by_formula == self.open {
            return self.settle_all(count);
        }
        self.with_sampler(|pending, sampler| {
            let subsets = Subsets::suiting(graph, pending.ways, &pending.open, pending.control)?;
            // Random subsets are independent, so they need no allowance for shared ancestors.
            let dense = subsets.as_ref().is_some_and(|subsets| subsets.sizes.contains(&largest));
            let budget = |size| {
                (budget(size) * if dense { 1.0 } else { f64::from(size) / SIZE_PER_EXTRA_COST })
                    .min(MAX_EXACT_COST)
            };
            let particles = if tolerance == 0.0 { REFUSAL_COUNT_PARTICLES } else { ROUGH_COUNT_PARTICLES };
            let counts = sampler.rough_counts(largest, particles, pending.control)?;
            let listing_cost = |size| enumeration::cost(&sampler.tiered.graph, &counts, size);
            if largest >= enumeration::SMALLEST {
                let sampling = budget(largest) * if dense { 1.0 } else { NARROW_SAMPLING_FACTOR };
                pending.count_if_narrow(listing_cost(largest).min(sampling).min(MAX_EXACT_COST))?;
            }
            if pending.open.is_empty() {
                return Ok(());
            }
            let listed =
                pending.worth_listing(&by_formula, tolerance == 0.0, &counts, listing_cost, budget)?;
            pending.settle(&by_formula, count)?;
            let components = pending.components;
            pending.settle(&listed, |sizes, control| {
                enumeration::levels(graph, components, sizes, statistics, control)
            })?;
            pending.sample_rest(subsets, sampler, tolerance)
        })
    }

    /// Counts all open sizes by classes of interchangeable nodes, unless that would cost more than `limit`.
    fn count_if_few_choices(&mut self, classes: Option<&Classes>, limit: f64) -> Result<()> {
        let (Some(classes), Some(&largest)) = (classes, self.open.last()) else { return Ok(()) };
        let Some(choices) =
            classes.choices(largest, (limit / classes::COST).min(MAX_CHOICES), self.control)?
        else {
            return Ok(());
        };
        let (cost, statistics) = (choices as f64 * classes::COST, &self.options.statistics);
        if cost > QUICK_COUNT_COST {
            self.count_if_narrow(cost)?;
        }
        self.settle_all(|sizes, control| classes.levels(sizes, statistics, choices, control))
    }

    /// Counts all open sizes over a tree decomposition, unless that would cost more than `limit`.
    fn count_if_narrow(&mut self, limit: f64) -> Result<()> {
        let (sizes, statistics) = (&self.open, &self.options.statistics);
        if !sizes.is_empty()
            && let Some(levels) =
                narrow::levels(self.graph, self.components, sizes, statistics, limit, &mut self.control)?
        {
            self.done.extend(self.open.drain(..).zip(levels));
        }
        Ok(())
    }

    /// Samples the open sizes: by random subsets where those suit, and otherwise by particles.
    fn sample_rest(&mut self, subsets: Option<Subsets>, sampler: &Sampler, tolerance: f64) -> Result<()> {
        if let Some(subsets) = subsets {
            let Options { statistics, seed, .. } = self.options;
            let sizes: Vec<u32> =
                subsets.sizes.iter().copied().filter(|size| self.open.contains(size)).collect();
            self.settle(&sizes, |sizes, control| {
                subsets.levels(sizes, statistics, tolerance, *seed, control)
            })?;
        }
        self.settle_all(|sizes, control| sampler.to_tolerance(sizes, tolerance, control))
    }

    /// The open sizes that formulas can afford. If `exact_wanted`, refuses a size that has no other method.
    fn worth_formulas(&self, exact_wanted: bool, budget: impl Fn(u32) -> f64) -> Result<Vec<u32>> {
        // The sampler has to arrange the graph first, which costs as much as formulas on a sparse one.
        let arranging = ARRANGING_COST * (self.graph.node_count() + self.graph.edge_count()) as f64;
        let mut sizes = Vec::new();
        for &size in self.open.iter().take_while(|&&size| size <= formulas::LARGEST) {
            let affordable = budget(size) + arranging;
            let cost = formulas::cost(self.graph, size, affordable, self.control)?;
            if cost > affordable {
                refuse_if(exact_wanted && size < enumeration::SMALLEST, size, cost, None)?;
                break;
            }
            sizes.push(size);
        }
        Ok(sizes)
    }

    /// The open sizes, not yet `taken`, that enumeration can afford. If `exact_wanted`, refuses unless that is all.
    fn worth_listing(
        &self,
        taken: &[u32],
        exact_wanted: bool,
        counts: &[f64],
        cost: impl Fn(u32) -> f64,
        budget: impl Fn(u32) -> f64,
    ) -> Result<Vec<u32>> {
        let mut sizes: Vec<u32> = self
            .open
            .iter()
            .copied()
            .filter(|size| *size >= enumeration::SMALLEST && !taken.contains(size))
            .collect();
        let Some(&largest) = sizes.last() else { return Ok(sizes) };
        if cost(largest) > budget(largest) {
            let first = sizes.iter().copied().find(|&size| cost(size) > budget(size)).unwrap_or(largest);
            refuse_if(exact_wanted, first, cost(first), Some(counts[first as usize]))?;
            // The sampler passes through the small sizes anyway, so counting those saves it nothing.
            sizes.retain(|&size| cost(size) <= budget(size) / SMALL_SIZE_DISCOUNT);
        }
        Ok(sizes)
    }

    /// Arranges the graph for the particle sampler and does `work`, unless no size is open.
    fn with_sampler(&mut self, work: impl FnOnce(&mut Self, &Sampler) -> Result<()>) -> Result<()> {
        let (Some(&smallest), Some(&largest)) = (self.open.first(), self.open.last()) else { return Ok(()) };
        let tiered = &TieredGraph::new(self.graph, self.components, smallest, largest, self.control)?;
        let Options { statistics, seed, .. } = self.options;
        work(
            self,
            &Sampler { tiered, rows: &tiered.rows(self.control)?, ways: self.ways, statistics, seed: *seed },
        )
    }

    fn settle_all(&mut self, method: impl FnOnce(&[u32], Control) -> Result<Vec<Level>>) -> Result<()> {
        self.settle(&self.open.clone(), method)
    }

    /// Computes the levels of `sizes`, which are open, by `method`, and closes them.
    fn settle(
        &mut self,
        sizes: &[u32],
        method: impl FnOnce(&[u32], Control) -> Result<Vec<Level>>,
    ) -> Result<()> {
        if sizes.is_empty() {
            return Ok(());
        }
        let work = |sizes: &[u32]| sizes.iter().map(|&size| f64::from(size).powi(WORK_EXPONENT)).sum::<f64>();
        let share = work(sizes) / work(&self.open);
        self.done.extend(sizes.iter().copied().zip(method(sizes, self.control.part(share))?));
        self.open.retain(|size| !sizes.contains(size));
        self.control = self.control.part(1.0 - share);
        Ok(())
    }
}

/// Fails if `exact_wanted`, with the estimated time of a count that costs too much.
fn refuse_if(exact_wanted: bool, size: u32, cost: f64, count: Option<f64>) -> Result<()> {
    if !exact_wanted {
        return Ok(());
    }
    let (hours, limit) = (cost / HOUR, MAX_EXACT_COST / HOUR);
    let subgraphs = count.map_or("the".into(), |count| format!("about {count:.0e}"));
    let time = match hours / HOURS_IN_A_YEAR {
        ..2.0 => format!("{hours:.0} hours"),
        years @ ..1e4 => format!("{years:.0} years"),
        years => format!("{years:.0e} years"),
    };
    Err(Error::Limit(format!(
        "tolerance=0 is out of reach at size {size}: counting {subgraphs} subgraphs would take about {time} of \
         one core, and the limit is {limit} hours; keep sizes= below {size}, or give a tolerance above 0"
    )))
}
