//! The published distances between any two networks, each as a [`Kernel`].
//!
//! # Examples
//!
//! ```
//! use ntangle_core::descriptors::KERNELS;
//! use ntangle_core::distance::Input;
//! use ntangle_core::graph::{Listing, NodeIds, clean};
//! use ntangle_core::Control;
//!
//! let control = Control::unwatched();
//! let (_, portrait) = KERNELS.iter().find(|(name, _)| *name == "portrait").unwrap();
//! let describe = |links| {
//!     let network = &clean(Listing::unweighted(NodeIds::range(0, 3), links), None, control)?;
//!     let input = Input { network, weighted: false, directed: false, labels: None, tolerance: 0.0, seed: 0 };
//!     portrait.describe(input, control)
//! };
//! let path = describe(vec![[0, 1], [1, 2]])?;
//! let renamed = describe(vec![[0, 2], [2, 1]])?;
//! let triangle = describe(vec![[0, 1], [1, 2], [2, 0]])?;
//!
//! // One line of two places receives the distances from the first row to the last two.
//! let mut line = [f64::NAN; 2];
//! portrait.distances(&[path.view(), renamed.view(), triangle.view()], vec![&mut line[..]], control)?;
//! assert!(line[0] == 0.0 && line[1] > 0.0);
//! # Ok::<(), ntangle_core::Error>(())
//! ```

mod frequencies;
mod gcd;
mod netemd;
mod netlsd;
mod netsimile;
mod portrait;
mod sparse;
mod subtrees;
mod vectors;

use crate::distance::Kernel;
use crate::measures::orbits::{self, ORBITS};
use crate::measures::ordered::DegreeOrdered;
use crate::{Control, Error, Graph, Result};

/// Each kernel, under the name that the `part` of its Python record gives.
pub const KERNELS: &[(&str, &dyn Kernel)] = &[
    ("gcd", &gcd::GraphletCorrelation),
    ("netemd", &netemd::NetEmd),
    ("netlsd", &netlsd::NetLsd),
    ("netsimile", &netsimile::NetSimile),
    ("portrait", &portrait::PortraitDivergence),
    ("wl", &subtrees::Subtrees),
];

/// Refuses to describe a network if that would take one core more than an hour.
fn check_time(work: &str, seconds: f64, remedy: &str) -> Result<()> {
    let hours = seconds / 3600.0;
    if hours <= 1.0 {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "{work} would take about {hours:.1} hours on one core, and the limit for a network is one hour; {remedy}"
    )))
}

/// The remedy that fits every metric.
const USE_A_CHEAPER_METRIC: &str = "the metrics 'ks', 'profile' and 'wl' are quick at this size";

/// The orbit counts of every node, in no particular order of the nodes.
fn orbit_columns(graph: &Graph, control: Control) -> Result<[Vec<u64>; ORBITS]> {
    let ordered = DegreeOrdered::of(graph, control)?;
    check_time("counting its orbits", orbits::seconds(&ordered, control)?, USE_A_CHEAPER_METRIC)?;
    let mut columns = orbits::count(&ordered, control)?;
    columns.iter_mut().for_each(|column| column.resize(graph.node_count(), 0));
    Ok(columns)
}

/// The error for descriptors that no kernel could have written.
fn malformed() -> Error {
    Error::Input("these descriptors are damaged, or were not made with the same metric and options".into())
}
