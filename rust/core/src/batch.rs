//! Signatures of many graphs in one call, in parallel across and within them.

use rayon::prelude::*;

use crate::graph::{Components, Network};
use crate::measures::directed::Digraph;
use crate::profile::{self, Profile};
use crate::sampling::{self, Options};
use crate::signature::Level;
use crate::{Control, Result};

/// What is computed for one network.
#[derive(Debug, Clone)]
pub struct Signature {
    /// The number of nodes in the largest connected component.
    pub largest_component: u32,
    /// The distributions at each size that was asked for.
    pub levels: Vec<Level>,
    pub profile: Option<Profile>,
}

/// The signature of each network, with its profile if `profile_walks` is given. If a directed statistic is
/// among the options, the profile is directed too.
///
/// # Errors
///
/// Bad options or an interruption fail the whole call. Any other failure is returned in the place of its
/// network.
///
/// # Examples
///
/// ```
/// use ntangle_core::graph::{Listing, NodeIds, clean};
/// use ntangle_core::sampling::{Accuracy, Ensemble, Options};
/// use ntangle_core::signature::Statistic;
/// use ntangle_core::{Control, batch};
///
/// let control = Control::unwatched();
/// let ring = (0..10).map(|node| [node, (node + 1) % 10]).collect();
/// let ring = clean(Listing::unweighted(NodeIds::range(0, 10), ring), None, control)?;
/// let options = Options {
///     ensemble: Ensemble::Growth,
///     sizes: vec![4],
///     statistics: vec![Statistic::Edges],
///     accuracy: Accuracy::Samples(100),
///     seed: 0,
/// };
/// let signature = batch::signatures(&[&ring], &options, None, control)?.remove(0)?;
///
/// // Every connected subgraph of four nodes in a ring is a path, which has three edges.
/// assert_eq!(signature.largest_component, 10);
/// assert_eq!(signature.levels[0].histograms[0].values, [3]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
pub fn signatures(
    networks: &[&Network],
    options: &Options,
    profile_walks: Option<u64>,
    control: Control,
) -> Result<Vec<Result<Signature>>> {
    options.check()?;
    let control = control.part(1.0 / networks.len() as f64 / if profile_walks.is_some() { 2.0 } else { 1.0 });
    let within = profile_walks.map(|walks| profile::options(options.seed, options.is_directed(), walks));
    let shared = within.as_ref() == Some(options);
    let signature = |network: &&Network| {
        let graph = &network.graph;
        let arcs = options.is_directed().then(|| Digraph::of(network, control)).transpose()?;
        let parts = Components::of(graph, control)?;
        let levels = sampling::levels_given(graph, arcs.as_ref(), &parts, options, control)?;
        let known = shared.then(|| &levels[0]);
        let profile = within
            .as_ref()
            .map(|within| profile::of(graph, arcs.as_ref(), &parts, within, known, control))
            .transpose()?;
        Ok(Signature { largest_component: parts.largest(), levels, profile })
    };
    let signatures = networks.par_iter().with_max_len(1).map(signature).collect();
    control.check()?;
    Ok(signatures)
}
