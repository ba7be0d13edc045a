//! The one cleaning rule: any list of links becomes a simple graph, and each change is counted.
//!
//! Links are sorted by their smaller end and then their larger, which brings repeats and the two directions
//! of a pair together, in an order that does not depend on the input's. The graph is undirected, and which
//! arcs each edge stands for is kept beside it.

mod assemble;
mod buckets;

use rayon::prelude::*;

use self::assemble::assemble;
use super::{Directions, Graph, MAX_EDGES, MAX_NODES, Network, NodeIds, ensure_room};
use crate::sorting::positions_in;
use crate::{Control, Error, Result};

/// The links in one parallel task of a simple pass: enough to repay the task, and well under a millisecond.
const LINKS_PER_TASK: usize = 1 << 17;

/// Links as a file or a library lists them.
#[derive(Debug, Clone)]
pub struct Listing {
    /// Distinct ids, in any order.
    pub ids: NodeIds,
    /// Positions in `ids`.
    pub links: Vec<[u32; 2]>,
    /// One for each link, NaN where it is missing. A zero means no link.
    pub weights: Option<Vec<f64>>,
    /// False if the source says that `a b` and `b a` are the same link, which makes them repeats.
    pub directed: bool,
}

impl Listing {
    pub fn unweighted(ids: NodeIds, links: Vec<[u32; 2]>) -> Self {
        Listing { ids, links, weights: None, directed: false }
    }

    /// For each node, whether it is ever a source, and whether it is ever a target.
    pub fn ends_used(&self, control: Control) -> Result<Vec<[bool; 2]>> {
        check(&self.ids, &self.links, None, None)?;
        let mut used = vec![[false; 2]; self.ids.len()];
        control.for_each(&self.links, |&[u, v]| (used[u as usize][0], used[v as usize][1]) = (true, true))?;
        Ok(used)
    }
}

/// How many listed links each part of the rule removed. With the edges kept, they add up to the listing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Changes {
    pub zero_weight: u64,
    pub loops: u64,
    pub repeats: u64,
    /// Pairs listed in both directions.
    pub reciprocal: u64,
    /// Pairs that a threshold, a density or the rule for negative weights removed.
    pub below_min_weight: u64,
}

impl Changes {
    fn plus(self, other: Changes) -> Changes {
        Changes {
            zero_weight: self.zero_weight + other.zero_weight,
            loops: self.loops + other.loops,
            repeats: self.repeats + other.repeats,
            reciprocal: self.reciprocal + other.reciprocal,
            below_min_weight: self.below_min_weight + other.below_min_weight,
        }
    }
}

/// Makes a [`Network`] of a listing. Loops and links of zero weight are dropped, repeats are merged, and the
/// nodes are sorted by id. `min_weight` keeps the merged arcs that weigh at least that.
///
/// # Examples
///
/// ```
/// use ntangle_core::Control;
/// use ntangle_core::graph::{Listing, NodeIds, clean};
///
/// // Links are positions in the list of ids: c-a, a-c, a-b and b-b.
/// let ids = NodeIds::text(["c", "a", "b"]);
/// let listing = Listing::unweighted(ids, vec![[0, 1], [1, 0], [1, 2], [2, 2]]);
/// let network = clean(listing, None, Control::unwatched())?;
///
/// assert_eq!(network.ids.get(0), "a");
/// assert_eq!(network.graph.edges().collect::<Vec<_>>(), [[0, 1], [0, 2]]);
/// assert_eq!((network.changes.repeats, network.changes.loops), (1, 1));
/// # Ok::<(), ntangle_core::Error>(())
/// ```
pub fn clean(listing: Listing, min_weight: Option<f64>, control: Control) -> Result<Network> {
    let Listing { ids, mut links, weights, directed } = listing;
    check(&ids, &links, weights.as_deref(), min_weight)?;
    ensure_room(ids.len(), links.len())?;
    let (ids, origin) = ids.sorted(control)?;
    if let Some(origin) = &origin {
        let rank = positions_in(origin, control)?;
        links.par_chunks_mut(LINKS_PER_TASK).try_for_each(|chunk| {
            chunk.iter_mut().for_each(|link| *link = link.map(|end| rank[end as usize]));
            control.check()
        })?;
    }

    let weighted = weights.is_some();
    let weights = weights.unwrap_or_default();
    let (graph, weights, directions, changes) =
        if !directed && min_weight.is_none() && is_clean(&links, &weights) {
            (
                Graph::from_sorted_edges(ids.len(), &links, control)?,
                weights,
                Directions::default(),
                Changes::default(),
            )
        } else {
            let assemble = if weighted { assemble::<2> } else { assemble::<1> };
            assemble(ids.len(), links, weights, directed, min_weight, control)?
        };
    let weights = weighted.then_some(weights);
    Ok(Network { graph, ids, weights, directions, declared: false, origin, edge_origin: None, changes })
}

/// Whether these are a graph's edges in order already, and few enough to be laid out on one thread.
fn is_clean(links: &[[u32; 2]], weights: &[f64]) -> bool {
    /// More links than this go through the parallel sort, even if they are in order.
    const MOST: usize = 1 << 20;
    let key = |&[u, v]: &[u32; 2]| u64::from(u) << 32 | u64::from(v);
    links.len() <= MOST
        && links.is_sorted_by(|a, b| key(a) < key(b))
        && links.iter().all(|[u, v]| u < v)
        && !weights.contains(&0.0)
}

/// Refuses a listing that is too large, or whose links, nodes and weights do not fit together.
fn check(ids: &NodeIds, links: &[[u32; 2]], weights: Option<&[f64]>, min_weight: Option<f64>) -> Result<()> {
    for (count, most, what) in [(ids.len(), MAX_NODES, "nodes"), (links.len(), MAX_EDGES, "links")] {
        if count > most {
            return Err(Error::Limit(format!("{count} {what} are more than the limit of {most}")));
        }
    }
    let highest = links
        .as_flattened()
        .par_chunks(2 * LINKS_PER_TASK)
        .map(|ends| ends.iter().fold(0, |most, &end| end.max(most)))
        .max();
    let problem = match (weights, highest) {
        (_, Some(end)) if end as usize >= ids.len() => {
            format!("a link ends at node {end}, but there are only {} nodes", ids.len())
        }
        (Some(weights), _) if weights.len() != links.len() => {
            format!("there are {} weights for {} links", weights.len(), links.len())
        }
        (None, Some(_)) if min_weight.is_some() => {
            "min_weight needs weights, and these links have none; say where they are with weight=".into()
        }
        _ => return Ok(()),
    };
    Err(Error::Input(problem))
}
