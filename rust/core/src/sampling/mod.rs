//! Signatures of graphs: the distribution of a statistic over the connected induced subgraphs of each size.
//!
//! The *ensemble* says how likely each subgraph is: see [`growth`] and [`uniform`]. [`levels`] is the entry
//! point for one graph, and [`batch::signatures`](crate::batch::signatures) for many.

mod arrows;
pub mod growth;
mod options;
pub mod uniform;

pub use options::{Accuracy, Ensemble, Options};

use self::arrows::LinkDirections;
use crate::graph::Components;
use crate::measures::directed::Digraph;
use crate::signature::Level;
use crate::{Control, Error, Graph, Result};

/// The signature of `graph`: one level for each of `options.sizes`.
///
/// # Errors
///
/// Fails if the options are not valid, if the accuracy is out of reach, or if `control` is stopped.
///
/// # Examples
///
/// A triangle with a tail has three connected subgraphs of three nodes: two paths, and the triangle.
///
/// ```
/// use ntangle_core::sampling::{self, Accuracy, Ensemble, Options};
/// use ntangle_core::signature::Statistic;
/// use ntangle_core::{Control, Graph};
///
/// let graph = Graph::from_edges(4, [[0, 1], [1, 2], [2, 0], [2, 3]])?;
/// let options = Options {
///     ensemble: Ensemble::Uniform,
///     sizes: vec![3],
///     statistics: vec![Statistic::Edges],
///     accuracy: Accuracy::Tolerance(0.0),
///     seed: 0,
/// };
/// let levels = sampling::levels(&graph, &options, Control::unwatched())?;
///
/// let edges = &levels[0].histograms[0];
/// assert_eq!(edges.values, [2, 3]);
/// assert_eq!(edges.probabilities, [2.0 / 3.0, 1.0 / 3.0]);
/// assert_eq!(levels[0].error, 0.0);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
pub fn levels(graph: &Graph, options: &Options, control: Control) -> Result<Vec<Level>> {
    options.check()?;
    levels_given(graph, None, &Components::of(graph, control)?, options, control)
}

/// The directed statistics need the graph's `arcs`.
pub(crate) fn levels_given(
    graph: &Graph,
    arcs: Option<&Digraph>,
    parts: &Components,
    options: &Options,
    control: Control,
) -> Result<Vec<Level>> {
    let ways = match arcs {
        _ if !options.is_directed() => None,
        Some(arcs) => Some(LinkDirections::of(arcs)),
        None => return Err(Error::Input("mutual pairs, sources and sinks need directed=True".into())),
    };
    match options.ensemble {
        Ensemble::Growth => growth::levels(graph, ways.as_ref(), parts, options, control),
        Ensemble::Uniform => uniform::levels(graph, ways.as_ref(), parts, options, control),
    }
}
