//! Exact counts for *narrow* graphs, which a few nodes at a time can cut apart: molecules, protein structures,
//! trees, strips of lattice, and small road and power networks.
//!
//! Method. This is dynamic programming over a tree decomposition. Nodes are eliminated one at a time, and the
//! eliminated nodes of a subtree touch the rest of the graph only through a small *separator*. Seen from outside,
//! all that matters of a partial subgraph is its *state*: which nodes of the separator it has chosen, and which of
//! those it connects. A table gives each state a polynomial, which counts its partial subgraphs by their size and
//! by the value of a statistic. Joining two subtrees multiplies polynomials. A state is dropped if the shortest
//! paths outside show that it cannot be connected within the largest size.
//!
//! An edge or a triangle is counted when its first node is eliminated. For leaves and the largest degree, a state
//! also holds the degree so far of each chosen node, so those two statistics need larger tables.
//!
//! Invariant. A connected subgraph is counted exactly once, when its last node is eliminated. Counts have as many
//! words as [`count_bits`] proves to be enough.
//!
//! Cost. Time is linear in the nodes, exponential in the size of the separators, and polynomial in the largest
//! size, however many subgraphs there are. The cost is predicted from the decomposition and metered during the
//! count, which is given up if it would pass its limit of time or memory.
//!
//! Source. Partitions as states are the textbook method for connectivity, as in Cygan et al. (2015),
//! "Parameterized Algorithms".
//!
//! | Module | Job |
//! |---|---|
//! | [`decomposition`] | Choose the order of elimination, and predict the cost |
//! | [`state`] | Hold, unite and prune states |
//! | [`polynomial`], [`wide`] | Multiply and add polynomials with long coefficients |
//! | [`tables`] | Run the dynamic programme |
//! | [`allowance`] | Meter its time and memory |

mod allowance;
mod decomposition;
mod polynomial;
mod state;
mod tables;
mod wide;

use self::allowance::{Abandoned, Allowance, Attempt};
use self::decomposition::TreeDecomposition;
use self::tables::BagCounter;
use super::Census;
use crate::graph::Components;
use crate::signature::{Level, Statistic};
use crate::{Control, Graph, Result};

/// One level for each of `sizes`, which some component must reach, or `None` if a statistic would take more than
/// about `limit` nanoseconds. In that case, `control` is left with the share of the progress not yet reported.
pub fn levels(
    graph: &Graph,
    components: &Components,
    sizes: &[u32],
    statistics: &[Statistic],
    limit: f64,
    control: &mut Control,
) -> Result<Option<Vec<Level>>> {
    let largest = sizes[sizes.len() - 1];
    let Some(decomposition) = TreeDecomposition::find(graph, components, sizes, limit, *control)? else {
        return Ok(None);
    };
    let count = match (count_bits(&decomposition.graph, largest) / 64.0) as usize + 1 {
        1 => count::<1>,
        2 => count::<2>,
        3..=4 => count::<4>,
        5..=8 => count::<8>,
        // There are fewer than 2^31 nodes, and a subgraph has at most 64.
        _ => count::<31>,
    };
    // The costliest statistic goes first, so that a failure wastes little.
    let mut order: Vec<usize> = (0..statistics.len()).collect();
    order.sort_by_key(|&index| {
        (statistics[index] != Statistic::MaxDegree, statistics[index] != Statistic::Leaves)
    });
    let mut counted = vec![Vec::new(); statistics.len()];
    for (done, index) in order.into_iter().enumerate() {
        let share = 1.0 / (statistics.len() - done) as f64;
        let mut allowance = Allowance::new(limit, decomposition.cost, control.part(share));
        let attempt = count(&decomposition, sizes, statistics[index], &mut allowance);
        *control = control.part((1.0 - share * allowance.finished).max(0.0));
        counted[index] = match attempt {
            Ok(levels) => levels,
            Err(Abandoned::TooCostly) => return Ok(None),
            Err(Abandoned::Failed(error)) => return Err(error),
        };
    }
    Ok(counted.into_iter().reduce(|mut levels, more| {
        levels.iter_mut().zip(more).for_each(|(level, more)| level.histograms.extend(more.histograms));
        levels
    }))
}

/// The levels of one statistic.
fn count<const WORDS: usize>(
    decomposition: &TreeDecomposition,
    sizes: &[u32],
    statistic: Statistic,
    allowance: &mut Allowance,
) -> Attempt<Vec<Level>> {
    let tallies = BagCounter::<WORDS>::count(decomposition, statistic, sizes[sizes.len() - 1], allowance)?;
    let wanted = (0..).zip(tallies).filter(|(size, _)| sizes.contains(size));
    Ok(wanted.map(|(_, tally)| Census(vec![(statistic, tally)]).level()).collect())
}

/// An upper bound on the base-2 logarithm of the number of subgraphs of any one size up to `largest`.
///
/// A subgraph is a set of nodes. It is also a first node, together with the edges that a search takes from among
/// those that lead on from its members, which are no more than the largest degrees allow.
fn count_bits(graph: &Graph, largest: u32) -> f64 {
    /// Far above the rounding of the logarithms.
    const MARGIN: f64 = 0.01;
    // The logarithm of the most ways to take any one number of the items, up to `most`.
    let choices = |items: u64, most: u32| -> f64 {
        let taken = 0..u64::from(most).min(items / 2);
        taken.map(|done| ((items - done) as f64 / (done + 1) as f64).log2()).sum()
    };
    let mut degrees: Vec<u32> = graph.nodes().map(|node| graph.degree(node)).collect();
    let highest = degrees.select_nth_unstable_by(largest as usize - 1, |a, b| b.cmp(a)).0;
    let onward = 1 + highest.iter().map(|&degree| u64::from(degree) - 1).sum::<u64>();
    let by_search = (graph.node_count() as f64).log2() + choices(onward, largest - 1);
    choices(graph.node_count() as u64, largest).min(by_search) + MARGIN
}

#[cfg(test)]
mod tests {
    use super::super::enumeration;
    use super::*;
    use crate::Monitor;
    use crate::random::Random;

    fn counted(graph: &Graph, sizes: &[u32], limit: f64, mut control: Control) -> Result<Option<Vec<Level>>> {
        let components = Components::of(graph, Control::unwatched())?;
        levels(graph, &components, sizes, &Statistic::ALL, limit, &mut control)
    }

    fn lattice(rows: u32, columns: u32) -> Graph {
        let nodes = rows * columns;
        let across = (0..nodes).filter(|node| (node + 1) % columns != 0).map(|node| [node, node + 1]);
        let down = (columns..nodes).map(|node| [node - columns, node]);
        Graph::from_edges(nodes as usize, across.chain(down)).unwrap()
    }

    #[test]
    fn every_statistic_equals_the_enumeration() {
        let control = Control::unwatched();
        // Small dense graphs have large blocks. In the larger ones, the size limit prunes states.
        for (nodes, edges, largest) in [(8, 30, 8), (14, 24, 11), (16, 28, 7), (40, 50, 7), (60, 66, 8)] {
            for seed in 0..2 {
                let mut random = Random::stream(seed, &[nodes]);
                let ends = (0..edges).map(|_| [0; 2].map(|_| random.below(nodes) as u32));
                let graph = Graph::from_edges(nodes as usize, ends).unwrap();
                let components = Components::of(&graph, control).unwrap();
                let sizes: Vec<u32> = (5..=largest.min(components.largest())).collect();
                let listed = enumeration::levels(&graph, &components, &sizes, &Statistic::ALL, control);
                assert_eq!(counted(&graph, &sizes, 1e10, control).unwrap(), Some(listed.unwrap()));
            }
        }
    }

    #[test]
    fn a_count_past_its_limit_is_given_up() {
        let (graph, control) = (lattice(4, 8), Control::unwatched());
        assert!(counted(&graph, &[10], 1e10, control).unwrap().is_some());
        for limit in [1e3, 1e5, 1e6] {
            assert_eq!(counted(&graph, &[10], limit, control).unwrap(), None);
        }
        assert_eq!(counted(&lattice(40, 40), &[20], 1e13, control).unwrap(), None);
    }

    #[test]
    fn progress_ends_at_one_and_a_stop_is_obeyed() {
        let (graph, monitor) = (lattice(3, 8), Monitor::default());
        counted(&graph, &[8], 1e10, monitor.control().part(0.5)).unwrap();
        assert!((monitor.progress() - 0.5).abs() < 1e-6);
        monitor.stop();
        assert!(matches!(counted(&graph, &[8], 1e10, monitor.control()), Err(crate::Error::Interrupted)));
    }
}
