//! The growth ensemble: start at a random node, and repeatedly add the far end of a random leaving edge.
//!
//! Method. A *walk* grows one set of nodes, its *members*, and passes through every size. A *leaving edge*
//! joins a member to a node outside. Walks move in blocks of 64, in lock step, each in one *lane* of the
//! vectors. `sweep` grows them on small graphs and `rejection` on all others, `strata` chooses where they
//! start, and `threads` shares them out and counts the results. If the graph has few classes of
//! interchangeable nodes, `exact` computes the distribution without sampling.
//!
//! Invariant. Each size gets the same number of independent walks. Each block has its own random stream, and
//! only integer counts are merged, so threads and vector width cannot change a result.
//!
//! Cost. The steps are the walks times the largest size. The walks needed grow as `1 / tolerance²`, whatever
//! the graph.
//!
//! Source. The error bound is the Dvoretzky-Kiefer-Wolfowitz inequality. The ensemble is ntangle's own.

mod block;
mod exact;
mod lanes;
mod links;
mod rejection;
mod shape;
mod strata;
mod sweep;
mod tally;
mod threads;

use super::arrows::LinkDirections;
use super::{Accuracy, Options};
use crate::graph::Components;
use crate::signature::{Histogram, Level};
use crate::{Control, Graph, Result};

/// The largest subgraph. A walker's memory grows with the square of the size.
pub const MAX_SIZE: u32 = 1000;

/// ln(2 / 0.05) / 2: with `w` walks, the Dvoretzky-Kiefer-Wolfowitz bound at 95% is the root of this over
/// `w`.
const DKW: f64 = 1.844_439_727_056_968;

/// One level for each of `options.sizes`, which must have passed [`Options::check`].
pub(super) fn levels(
    graph: &Graph,
    ways: Option<&LinkDirections>,
    components: &Components,
    options: &Options,
    control: Control,
) -> Result<Vec<Level>> {
    let largest_component = components.largest();
    let sizes = &options.sizes[..options.sizes.partition_point(|&size| size <= largest_component)];
    let (walks, may_solve) = match options.accuracy {
        // Nodes that are interchangeable without direction need not be so with it.
        Accuracy::Tolerance(tolerance) => ((DKW / (tolerance * tolerance)).ceil() as u64, ways.is_none()),
        Accuracy::Samples(walks) => (walks, false),
    };
    let job = GrowthJob { graph, ways, options, sizes, walks };
    let (histograms, error) = if sizes.is_empty() {
        control.advance(1.0)?;
        (Vec::new(), f64::NAN)
    } else if may_solve && let Some(solved) = exact::solve(&job, control)? {
        (solved, 0.0)
    } else {
        (threads::sample(&job, components, control)?, (DKW / walks as f64).sqrt().min(1.0))
    };
    let mut levels: Vec<_> =
        histograms.into_iter().map(|histograms| Level { histograms, error, count: None }).collect();
    levels.resize(options.sizes.len(), Level::out_of_reach(options.statistics.len(), None));
    Ok(levels)
}

/// For each size, a histogram of each statistic.
type Histograms = Vec<Vec<Histogram>>;

/// What is to be sampled, and how often.
struct GrowthJob<'a> {
    graph: &'a Graph,
    /// Given if a directed statistic is asked for.
    ways: Option<&'a LinkDirections<'a>>,
    options: &'a Options,
    /// Those of the sizes asked for that some component reaches.
    sizes: &'a [u32],
    walks: u64,
}

impl GrowthJob<'_> {
    fn largest(&self) -> usize {
        self.sizes.last().map_or(0, |&size| size as usize)
    }

    /// Whether a statistic depends on which members are linked, and not only on how many.
    fn needs_contacts(&self) -> bool {
        self.options.needs_shape() || self.ways.is_some()
    }

    fn steps(&self) -> u64 {
        self.walks * self.largest() as u64
    }
}
