//! The directed statistics of a subgraph: its mutual pairs, its sources and its sinks.
//!
//! Samplers choose subgraphs without regard to direction, and already know which members are linked. So all that
//! direction costs is one look-up for each link within a sampled subgraph.

use crate::graph::{IN, MUTUAL, OUT};
use crate::measures::directed::{Digraph, turned};
use crate::signature::Statistic;

/// Up to this many nodes, a byte for each pair takes at most 4 MB, and is far quicker than a search.
const MOST_TABULATED: usize = 2048;

/// Tells which way the link between two nodes runs.
pub struct LinkDirections<'a> {
    digraph: &'a Digraph<'a>,
    /// The direction of each pair, row by row, or empty for a large graph.
    table: Vec<u8>,
}

impl<'a> LinkDirections<'a> {
    pub fn of(digraph: &'a Digraph<'a>) -> Self {
        let nodes = digraph.graph.node_count();
        let mut table = vec![0; if nodes <= MOST_TABULATED { nodes * nodes } else { 0 }];
        for (row, node) in table.chunks_mut(nodes.max(1)).zip(0..) {
            digraph.links(node).for_each(|(other, way)| row[other as usize] = way);
        }
        LinkDirections { digraph, table }
    }

    /// As seen from `u`. The two must be linked.
    #[inline]
    fn between(&self, u: u32, v: u32) -> u8 {
        let graph = self.digraph.graph;
        let search = |u, v| self.digraph.ways(u)[graph.neighbours(u).partition_point(|&other| other < v)];
        match self.table.get(u as usize * graph.node_count() + v as usize) {
            Some(&way) => way,
            None if graph.degree(u) <= graph.degree(v) => search(u, v),
            None => turned(search(v, u)),
        }
    }
}

/// What is known of the arcs among at most 64 members.
#[derive(Clone, Copy, Default)]
pub struct ArcStatistics {
    mutual: u32,
    /// A bit for each member that an arc of the subgraph enters, and for each that one leaves.
    entered: u64,
    left: u64,
}

impl ArcStatistics {
    /// Adds the links from the member at `place` to the earlier ones in `contacts`. `member` gives a place's node.
    #[inline]
    pub fn add(
        &mut self,
        ways: &LinkDirections,
        place: usize,
        mut contacts: u64,
        member: impl Fn(usize) -> u32,
    ) {
        let node = member(place);
        let (mut targets, mut sources) = (0u64, 0u64);
        while contacts != 0 {
            let other = contacts.trailing_zeros() as usize;
            contacts &= contacts - 1;
            let way = ways.between(node, member(other));
            targets |= u64::from(way & OUT != 0) << other;
            sources |= u64::from(way & IN != 0) << other;
            self.mutual += u32::from(way == MUTUAL);
        }
        self.entered |= targets | u64::from(sources != 0) << place;
        self.left |= sources | u64::from(targets != 0) << place;
    }

    /// One of [`Statistic::DIRECTED`], for a subgraph of this size.
    #[inline]
    pub fn get(&self, statistic: Statistic, size: usize) -> u32 {
        match statistic {
            Statistic::Sources => size as u32 - self.entered.count_ones(),
            Statistic::Sinks => size as u32 - self.left.count_ones(),
            _ => self.mutual,
        }
    }
}
