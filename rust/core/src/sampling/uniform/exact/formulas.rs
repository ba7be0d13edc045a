//! Counts the subgraphs of three, four and five nodes, without visiting them.
//!
//! Method. Degrees and the triangles on each edge give the number of copies of most patterns, and only four-cycles
//! and four-cliques need a search. Subtracting the copies that lie inside denser patterns leaves the induced ones.
//! Five nodes are counted in the same way in [`five`].
//!
//! Invariant. All counts are whole numbers of 128 bits, which no graph within the crate's limits can overflow.
//!
//! Cost. For three and four nodes, the time grows roughly as the sum, over the edges, of the smaller degree of the
//! two ends.
//!
//! Source. Ahmed, Neville, Rossi and Duffield (2015), "Efficient graphlet counting for large networks".

use super::{Census, five};
use crate::measures::bits::{BitMatrix, shared};
use crate::measures::ordered::{DegreeOrdered, Triangles, Wedges};
use crate::measures::triangles;
use crate::sampling::uniform::shape::Shape;
use crate::signature::{Level, Statistic};
use crate::{Control, Graph, Result};

/// The largest size that has formulas.
pub const LARGEST: u32 = 5;
/// Roughly the nanoseconds that three nodes take, for each unit of the sum of the edges' smaller degrees.
const THREE_NODE_COST: f64 = 0.2;
/// The same for four nodes.
const FOUR_NODE_COST: f64 = 1.2;

/// Roughly the nanoseconds that `size` takes, or any figure above `affordable` if it takes longer than that.
pub fn cost(graph: &Graph, size: u32, affordable: f64, control: Control) -> Result<f64> {
    if size == 5 {
        return five::cost(graph, affordable, control);
    }
    let mut wedges = 0;
    control.for_each(graph.edges(), |[u, v]| wedges += u64::from(graph.degree(u).min(graph.degree(v))))?;
    Ok(wedges as f64 * if size == 3 { THREE_NODE_COST } else { FOUR_NODE_COST })
}

pub fn level(graph: &Graph, size: u32, statistics: &[Statistic], control: Control) -> Result<Level> {
    match size {
        3 => three(graph, statistics, control),
        4 => four(graph, statistics, control),
        _ => five::level(graph, statistics, control),
    }
}

fn three(graph: &Graph, statistics: &[Statistic], control: Control) -> Result<Level> {
    let triangles = u128::from(triangles::count(graph, control)?);
    let wedges: u128 = graph.nodes().map(|node| pairs(graph.degree(node))).sum();
    Ok(level_of(statistics, &[([2, 2, 0, 2], wedges - 3 * triangles), ([3, 2, 1, 0], triangles)]))
}

fn four(graph: &Graph, statistics: &[Statistic], control: Control) -> Result<Level> {
    let ordered = &DegreeOrdered::of(graph, control)?;
    let graph = &ordered.graph;
    let on_edge = triangles::per_edge(graph, control)?;
    let (mut paths, mut paws, mut diamonds) = (0, 0, 0);
    control.for_each(graph.edges().zip(on_edge), |([u, v], triangles)| {
        let (a, b) = (u128::from(graph.degree(u) - 1), u128::from(graph.degree(v) - 1));
        paths += a * b - u128::from(triangles);
        paws += u128::from(triangles) * (a + b).saturating_sub(2);
        diamonds += pairs(triangles);
    })?;
    let degrees = graph.nodes().map(|node| graph.degree(node));
    let stars: u128 = degrees.map(|degree| pairs(degree) * u128::from(degree.saturating_sub(2)) / 3).sum();
    let (cycles, cliques) = cycles_and_cliques(ordered, control.part(0.0))?;

    let diamonds = diamonds - 6 * cliques;
    let cycles = cycles - diamonds - 3 * cliques;
    let paws = paws / 2 - 4 * diamonds - 12 * cliques;
    let stars = stars - paws - 2 * diamonds - 4 * cliques;
    let paths = paths - 2 * paws - 4 * cycles - 6 * diamonds - 12 * cliques;
    let patterns = [
        ([3, 2, 0, 2], paths),
        ([3, 3, 0, 3], stars),
        ([4, 2, 0, 0], cycles),
        ([4, 3, 1, 1], paws),
        ([5, 3, 2, 0], diamonds),
        ([6, 3, 4, 0], cliques),
    ];
    Ok(level_of(statistics, &patterns))
}

/// The level of patterns that are given as their edges, largest degree, triangles and leaves, with their counts.
fn level_of(statistics: &[Statistic], patterns: &[([u32; 4], u128)]) -> Level {
    let mut census = Census::new(statistics);
    for &([edges, max_degree, triangles, leaves], count) in patterns {
        census.add(Shape { edges, max_degree, triangles, leaves }, &count);
    }
    census.level()
}

fn pairs(items: u32) -> u128 {
    u128::from(u64::from(items) * u64::from(items.saturating_sub(1)) / 2)
}

/// All four-cycles, induced or not, and all four-cliques.
fn cycles_and_cliques(ordered: &DegreeOrdered, control: Control) -> Result<(u128, u128)> {
    let new_worker = || CycleCliqueCounter {
        wedges: Wedges::new(ordered),
        triangles: Triangles::new(ordered),
        among: BitMatrix::new(0, 0),
        cycles: 0,
        cliques: 0,
    };
    let workers = ordered.visit_nodes(
        control,
        new_worker,
        #[inline(always)]
        |search, node| search.visit(ordered, node, control),
    )?;
    Ok(workers.iter().fold((0, 0), |(cycles, cliques), more| (cycles + more.cycles, cliques + more.cliques)))
}

struct CycleCliqueCounter {
    wedges: Wedges,
    triangles: Triangles,
    /// The lower triangle of the edges among a node's earlier neighbours.
    among: BitMatrix,
    cycles: u128,
    cliques: u128,
}

impl CycleCliqueCounter {
    /// Adds the cycles whose first node this is, and the cliques whose last node it is. Those are the triangles
    /// among its earlier neighbours.
    #[inline(always)]
    fn visit(&mut self, ordered: &DegreeOrdered, node: u32, control: Control) -> Result<()> {
        if ordered.later_arcs(node).len() > 1 {
            self.wedges.count(ordered, ordered.later_arcs(node), control)?;
            self.cycles +=
                self.wedges.ends().iter().map(|&end| pairs(self.wedges.to(end) as u32)).sum::<u128>();
        }
        let (around, among, mut cliques) = (ordered.earlier_neighbours(node), &mut self.among, 0);
        if around.len() > 2 {
            among.reset(around.len(), around.len());
            self.triangles.among(
                ordered,
                around,
                control,
                #[inline(always)]
                |middle, first, _| {
                    cliques += shared(&among.row(middle)[..=first / 64], among.row(first));
                    among.set(middle, [first as u32]);
                },
            )?;
        }
        self.cliques += u128::from(cliques);
        Ok(())
    }
}
