//! Numbers the nodes by falling degree, in 16 bits.

use crate::sampling::growth::lanes::{Aligned, for_lanes, lanes};
use crate::{Control, Graph, Result};

/// The rank of every node that comes too late in the order to get one of its own.
pub const UNRANKED: u16 = u16::MAX;
/// Ranks count from 1, because 0 pads the oriented rows.
pub const MAX_RANKED: usize = UNRANKED as usize - 1;

/// The number of nodes of each degree.
pub fn degree_counts(graph: &Graph, control: Control) -> Result<Vec<u32>> {
    let mut counts = vec![0; graph.max_degree() as usize + 1];
    control.for_each(graph.nodes(), |node| counts[graph.degree(node) as usize] += 1)?;
    Ok(counts)
}

#[derive(Default)]
pub struct DegreeRanks {
    pub of_node: Vec<u16>,
    /// Whether each node's rank is its index plus one.
    by_index: bool,
}

impl DegreeRanks {
    /// A counting sort. Nodes of equal degree keep their order.
    pub fn new(graph: &Graph, control: Control) -> Result<Self> {
        let (mut with_degree, mut total) = (degree_counts(graph, control)?, 0);
        with_degree.iter_mut().rev().for_each(|count| total += std::mem::replace(count, total));
        let mut of_node = vec![0; graph.node_count()];
        control.for_each(graph.nodes().zip(&mut of_node), |(node, rank)| {
            let before = &mut with_degree[graph.degree(node) as usize];
            *before += 1;
            *rank = (*before).min(UNRANKED.into()) as u16;
        })?;
        Ok(DegreeRanks { of_node, by_index: false })
    }

    /// Where every node is a hub, the order does not matter, and this one needs no look-up.
    pub fn by_index(graph: &Graph) -> Self {
        DegreeRanks { of_node: (1..UNRANKED).take(graph.node_count()).collect(), by_index: true }
    }

    /// Fills in the `ranks` of as many `members`.
    #[inline(always)]
    pub fn look_up(&self, members: &[Aligned<u32>], ranks: &mut [Aligned<u16>]) {
        let of_node = &self.of_node[..];
        for (Aligned(members), Aligned(ranks)) in members.iter().zip(ranks) {
            if self.by_index {
                *ranks = lanes(|lane| members[lane] as u16 + 1);
            } else {
                for_lanes!(lane in all => { ranks[lane] = of_node[members[lane] as usize] });
            }
        }
    }
}
