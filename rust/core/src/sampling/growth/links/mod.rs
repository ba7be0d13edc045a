//! Finds the edges among the members of finished walks.
//!
//! Method. Nodes are *ranked* by falling degree, and the first are called *hubs*. An edge between two hubs is
//! found in a bit matrix ([`hubs`]). Any other edge is found in the row of an end that is not a hub, so the
//! long row of a hub is never read. Where it pays, those rows are first shortened ([`oriented`]). They are
//! then compared with the members of a small subgraph ([`compare`]), or looked up in a table of the members
//! of a large one ([`scan`]). [`cost`] chooses the number of hubs and the way to read the rows.
//!
//! Invariant. Each edge is found exactly once, whatever is chosen, so the choices may depend on the CPU.
//!
//! Cost. Setting up takes time in proportion to the nodes, and to the edges only where the steps repay it.
//!
//! Source. Finding each edge from its end of lower degree goes back to Chiba and Nishizeki (1985).

mod compare;
mod cost;
mod hubs;
mod oriented;
mod ranks;
mod rows;
mod scan;

use compare::CompareCounter;
use cost::{CountingChoice, RowReading};
use hubs::{HubCounter, HubMatrix};
use oriented::OrientedRows;
use ranks::DegreeRanks;
use rows::{KeyRows, WholeRows};
use scan::ScanCounter;

use super::GrowthJob;
use super::block::WalkBlock;
use super::lanes::{Aligned, LANES, for_lanes, lanes};
use crate::simd::vector_kernel;
use crate::{Control, Graph, Result};

/// The tables that the counters of all threads share.
pub struct LinkTables<'a> {
    graph: &'a Graph,
    choice: CountingChoice,
    /// Empty if neither of the next two tables is there.
    ranks: DegreeRanks,
    hubs: Option<HubMatrix>,
    oriented: Option<OrientedRows>,
}

impl<'a> LinkTables<'a> {
    /// Tables that suit the job. If they will be `seldom_used`, nothing is prepared.
    pub fn new(job: &GrowthJob<'a>, seldom_used: bool, control: Control) -> Result<Self> {
        let choice = if seldom_used { CountingChoice::UNPREPARED } else { cost::cheapest(job, control)? };
        Self::chosen(job.graph, choice, control)
    }

    fn chosen(graph: &'a Graph, choice: CountingChoice, control: Control) -> Result<Self> {
        let (has_hubs, is_oriented) = (choice.hubs > 0, choice.oriented);
        let ranks = match choice.rows {
            RowReading::None => DegreeRanks::by_index(graph),
            _ if has_hubs || is_oriented => DegreeRanks::new(graph, control)?,
            _ => DegreeRanks::default(),
        };
        let hubs = has_hubs.then(|| HubMatrix::new(graph, &ranks, &choice, control)).transpose()?;
        let oriented = is_oriented.then(|| OrientedRows::new(graph, &ranks, &choice, control)).transpose()?;
        Ok(LinkTables { graph, choice, ranks, hubs, oriented })
    }
}

/// One thread's working memory.
pub struct LinkCounter<'a>(CounterByRows<'a>);

enum CounterByRows<'a> {
    Oriented(&'a OrientedRows, RowCounter<'a, u16>),
    Whole(WholeRows<'a>, RowCounter<'a, u32>),
}

impl<'a> LinkCounter<'a> {
    pub fn new(tables: &'a LinkTables, largest: usize) -> Self {
        let whole = WholeRows { graph: tables.graph, ranks: &tables.ranks.of_node, choice: tables.choice };
        LinkCounter(match &tables.oriented {
            Some(rows) => CounterByRows::Oriented(rows, RowCounter::new(tables, rows.keys(), largest)),
            None => CounterByRows::Whole(whole, RowCounter::new(tables, whole.keys(), largest)),
        })
    }

    /// Fills in the links, and any contacts, of the first `size` members of at least the `wanted` lanes.
    pub fn count(&mut self, block: &mut WalkBlock, size: usize, wanted: u64, control: Control) -> Result<()> {
        match &mut self.0 {
            _ if wanted == 0 => Ok(()),
            CounterByRows::Oriented(rows, counter) => counter.count(*rows, block, size, wanted, control),
            CounterByRows::Whole(rows, counter) => counter.count(rows, block, size, wanted, control),
        }
    }
}

/// The counters that were chosen, for rows with keys of type `K`.
struct RowCounter<'a, K> {
    tables: &'a LinkTables<'a>,
    /// The rank of each member of the block.
    ranks: Vec<Aligned<u16>>,
    hubs: Option<HubCounter<'a>>,
    compare: Option<CompareCounter<K>>,
    scan: Option<ScanCounter>,
}

impl<'a, K: Copy + Default> RowCounter<'a, K> {
    fn new(tables: &'a LinkTables, keys: usize, largest: usize) -> Self {
        let CountingChoice { hubs, rows, .. } = tables.choice;
        RowCounter {
            tables,
            ranks: vec![Aligned([0; LANES]); largest],
            hubs: tables.hubs.as_ref().map(|matrix| HubCounter::new(matrix, largest)),
            compare: (rows == RowReading::Compare).then(|| CompareCounter::new(hubs, largest)),
            scan: (rows == RowReading::Scan).then(|| ScanCounter::new(keys, hubs, largest)),
        }
    }

    fn count(
        &mut self,
        rows: &impl KeyRows<Key = K>,
        block: &mut WalkBlock,
        size: usize,
        wanted: u64,
        control: Control,
    ) -> Result<()> {
        // Only the scan goes lane by lane. The other counters serve the whole block.
        let serves_all = self.hubs.is_some() || self.compare.is_some() || block.has_contacts();
        let (wanted, ranks) = (if serves_all { u64::MAX } else { wanted }, &mut self.ranks[..size]);
        if let Some(compare) = &mut self.compare {
            compare.look_up(rows, &block.members, ranks);
        } else if self.hubs.is_some() {
            vector_kernel!(_ => self.tables.ranks.look_up(&block.members, ranks));
        }

        // The hubs' counter overwrites what the block held, and the others add to it.
        if let Some(hubs) = &mut self.hubs {
            vector_kernel!(simd => hubs.count(simd, ranks, block));
        } else if wanted == u64::MAX {
            block.links.fill(Aligned([0; LANES]));
            block.contacts.fill(Aligned([0; LANES]));
        } else {
            for Aligned(links) in &mut block.links[..size] {
                for_lanes!(lane in wanted => { links[lane] = 0 });
            }
        }
        if let Some(compare) = &mut self.compare {
            vector_kernel!(simd => compare.count(simd, rows, ranks, block));
        }
        if let Some(scan) = &mut self.scan {
            for_lanes!(lane in wanted => {
                control.check()?;
                vector_kernel!(simd => scan.count(simd, rows, lane, size, block));
            });
        }
        if self.tables.choice.skips_leaves {
            // A member has no link so far only if it is a leaf, or is the second member after a leaf.
            for Aligned(links) in &mut block.links[1..size] {
                *links = lanes(|lane| links[lane].max(1));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// A graph whose nodes of low index have high degrees.
    fn skewed(nodes: u64, edges: usize, random: &mut Random) -> Graph {
        let mut end = || {
            let bound = random.below(nodes) + 1;
            random.below(bound) as u32
        };
        Graph::from_edges(nodes as usize, (0..edges).map(|_| [end(), end()])).unwrap()
    }

    /// Counts among arbitrary distinct nodes of the `pool`, and checks each pair against the graph.
    fn check(graph: &Graph, choice: CountingChoice, pool: &mut [u32], largest: usize, random: &mut Random) {
        let tables = LinkTables::chosen(graph, choice, Control::unwatched()).unwrap();
        let mut counter = LinkCounter::new(&tables, largest);
        let mut block = WalkBlock::new(largest, largest <= 64 && choice.intersected_from >= largest);
        // The later blocks meet what the earlier ones left behind.
        for (size, wanted) in [(largest, u64::MAX), (largest / 2 + 1, u64::MAX), (largest, random.bits())] {
            for lane in 0..LANES {
                random.shuffle(pool);
                block.members.iter_mut().zip(&*pool).for_each(|(members, &node)| members.0[lane] = node);
            }
            counter.count(&mut block, size, wanted, Control::unwatched()).unwrap();
            for_lanes!(lane in wanted => {
                for position in 1..size {
                    let row = graph.neighbours(block.members[position].0[lane]);
                    let is_linked = |&other: &usize| row.binary_search(&block.members[other].0[lane]).is_ok();
                    let (linked, links) = ((0..position).filter(is_linked), block.links[position].0[lane]);
                    assert_eq!(usize::from(links), linked.clone().count(), "{choice:?}");
                    if let Some(contacts) = block.contacts.get(position) {
                        assert_eq!(contacts.0[lane], linked.map(|other| 1 << other).sum(), "{choice:?}");
                    }
                }
            });
        }
    }

    #[test]
    fn every_choice_finds_the_edges_of_the_graph() {
        let random = &mut Random::stream(1, &[]);
        let graph = skewed(1100, 30_000, random);
        let pool = &mut graph.nodes().step_by(5).collect::<Vec<_>>();
        let readings =
            [RowReading::Compare, RowReading::Scan].map(|rows| [(rows, false), (rows, true)]).concat();
        let partial = [0, 40, 511, 1023]
            .into_iter()
            .flat_map(|hubs| readings.iter().map(move |&reading| (hubs, reading)));
        for (hubs, (rows, oriented)) in partial.chain([(1100, (RowReading::None, false))]) {
            for (largest, intersected_from) in [(7, usize::MAX), (20, 10), (33, usize::MAX), (70, 9)] {
                check(
                    &graph,
                    CountingChoice { hubs, intersected_from, rows, oriented, skips_leaves: false },
                    pool,
                    largest,
                    random,
                );
            }
        }
    }

    #[test]
    fn leaves_need_no_rank() {
        let random = &mut Random::stream(2, &[]);
        let edges = (0..20)
            .flat_map(|u| (0..u).map(move |v| [u, v]))
            .chain((20..70_000).map(|leaf| [leaf, leaf % 20]));
        let graph = Graph::from_edges(70_000, edges).unwrap();
        let pool = &mut (0..40).chain(69_970..70_000).collect::<Vec<_>>();
        for rows in [RowReading::Compare, RowReading::Scan] {
            check(
                &graph,
                CountingChoice {
                    hubs: 5,
                    intersected_from: usize::MAX,
                    rows,
                    oriented: true,
                    skips_leaves: false,
                },
                pool,
                30,
                random,
            );
        }
    }
}
