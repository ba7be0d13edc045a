//! Weisfeiler-Lehman colour refinement, with optional labels on nodes and edges.
//!
//! Method. A node starts with the colour of its label. In each round, its new colour is a hash of its old one
//! and of the multiset of its neighbours' colours, each paired with the label of the edge to it. The multiset
//! is hashed as a sum of scrambled words, so nothing is sorted and no table of colours is shared.
//!
//! Invariant. A colour depends only on the labelled tree that unrolls from its node. It is the same in every
//! graph, in any order of the nodes, on every platform and in every release, because saved models and
//! signatures store colours. Different trees, or rounds, share a colour with a chance of about 2^-64.
//!
//! Cost. One pass over the edges for each round, and 8 bytes a node for each round.
//!
//! Source. Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman graph kernels",
//! Journal of Machine Learning Research 12, 2011.

use crate::random::{GOLDEN, mix};
use crate::sorting::sort;
use crate::{Control, Error, Graph, Result};

/// The label that stands for a text, such as an atom's symbol.
///
/// Labels must mean the same in every graph, so hash the text of a value rather than numbering the values.
pub fn label(text: &str) -> u64 {
    text.bytes().fold(GOLDEN, |state, byte| mix(state ^ u64::from(byte)).wrapping_add(GOLDEN))
}

/// The colour of every node before refinement (round 0) and after each round.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Colours {
    nodes: usize,
    by_round: Vec<u64>,
}

impl Colours {
    /// Refines `rounds` times. Without `node_labels`, each node is labelled by its degree. `edge_labels` are
    /// in the order of [`Graph::edges`].
    ///
    /// ```
    /// use ntangle_core::measures::wl::{Colours, label};
    /// use ntangle_core::{Control, Graph};
    ///
    /// let chain = Graph::from_edges(3, [[0, 1], [1, 2]])?;
    /// let atoms = ["C", "C", "O"].map(label);
    /// let colours = Colours::refine(&chain, Some(&atoms), None, 1, Control::unwatched())?;
    ///
    /// // The two carbons start alike, and one round tells them apart by their neighbours.
    /// assert_eq!(colours.round(0)[0], colours.round(0)[1]);
    /// assert_ne!(colours.round(1)[0], colours.round(1)[1]);
    /// # Ok::<(), ntangle_core::Error>(())
    /// ```
    pub fn refine(
        graph: &Graph,
        node_labels: Option<&[u64]>,
        edge_labels: Option<&[u64]>,
        rounds: usize,
        control: Control,
    ) -> Result<Self> {
        let nodes = graph.node_count();
        check_length(node_labels, nodes, "node")?;
        check_length(edge_labels, graph.edge_count(), "edge")?;
        let label_of = |node: u32| node_labels.map_or(graph.degree(node).into(), |all| all[node as usize]);
        let mut by_round = Vec::with_capacity(nodes * (rounds + 1));
        by_round.extend(graph.nodes().map(|node| scramble(label_of(node))));
        let mut around = vec![0; nodes];
        for round in 0..rounds {
            let old = round * nodes..(round + 1) * nodes;
            sum_neighbours(graph, &by_round[old.clone()], edge_labels, &mut around, control)?;
            by_round.extend_from_within(old);
            for (colour, &around) in by_round[(round + 1) * nodes..].iter_mut().zip(&around) {
                // The node's own colour is scrambled in another way than its neighbours' are.
                *colour = scramble(mix(!*colour).wrapping_add(around));
            }
        }
        Ok(Colours { nodes, by_round })
    }

    /// Each node's colour after this many rounds.
    pub fn round(&self, round: usize) -> &[u64] {
        &self.by_round[round * self.nodes..][..self.nodes]
    }

    /// The distinct colours of a round in increasing order, each with its number of nodes.
    pub fn counts(&self, round: usize, control: Control) -> Result<Vec<(u64, u32)>> {
        let mut colours = self.round(round).to_vec();
        sort(&mut colours, control)?;
        Ok(colours.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect())
    }
}

/// `mix` alone would leave zero unchanged.
#[inline(always)]
fn scramble(word: u64) -> u64 {
    mix(word.wrapping_add(GOLDEN))
}

/// Writes the hash of the multiset of each node's neighbours.
fn sum_neighbours(
    graph: &Graph,
    colours: &[u64],
    edge_labels: Option<&[u64]>,
    sums: &mut [u64],
    control: Control,
) -> Result<()> {
    let Some(edge_labels) = edge_labels else {
        return control.for_each(graph.nodes().zip(sums), |(u, sum)| {
            *sum = graph.neighbours(u).iter().fold(0, |sum, &v| colours[v as usize].wrapping_add(sum));
        });
    };
    sums.fill(0);
    control.for_each(graph.edges().zip(edge_labels), |([u, v], &label)| {
        let (u, v, edge) = (u as usize, v as usize, mix(!label));
        sums[u] = sums[u].wrapping_add(scramble(colours[v] ^ edge));
        sums[v] = sums[v].wrapping_add(scramble(colours[u] ^ edge));
    })
}

fn check_length(labels: Option<&[u64]>, expected: usize, kind: &str) -> Result<()> {
    match labels.map(<[u64]>::len) {
        Some(found) if found != expected => {
            Err(Error::Input(format!("there are {found} {kind} labels for {expected} {kind}s")))
        }
        _ => Ok(()),
    }
}
