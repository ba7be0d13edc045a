//! Measures of a directed network, and the `directed` group of features that summarises them.

mod strong;
mod triads;
mod trophic;

pub use strong::StrongComponents;

use super::summary::{FeatureRow, Moments};
pub use crate::graph::turned;
use crate::graph::{IN, MUTUAL, Network, OUT};
use crate::{Control, Graph, Result};

/// A graph with the direction of each link.
pub struct Digraph<'a> {
    pub graph: &'a Graph,
    /// For each entry of [`Graph::adjacency`]: [`OUT`], [`IN`] or [`MUTUAL`], as seen from the row's node.
    ways: Vec<u8>,
}

/// How many of a node's neighbours it only points to, is only pointed to by, and is linked with both ways.
#[derive(Debug, Clone, Copy)]
pub struct NeighbourCounts {
    pub only_out: u32,
    pub only_in: u32,
    pub mutual: u32,
}

impl NeighbourCounts {
    pub fn out_degree(self) -> u32 {
        self.only_out + self.mutual
    }

    pub fn in_degree(self) -> u32 {
        self.only_in + self.mutual
    }
}

impl<'a> Digraph<'a> {
    pub fn of(network: &'a Network, control: Control) -> Result<Self> {
        Ok(Digraph { graph: &network.graph, ways: network.ways(control)? })
    }

    /// The way of the link to each of a node's neighbours.
    #[inline(always)]
    pub fn ways(&self, node: u32) -> &[u8] {
        let offsets = self.graph.offsets();
        &self.ways[offsets[node as usize] as usize..offsets[node as usize + 1] as usize]
    }

    /// Each neighbour of a node, with the way of the link to it.
    #[inline(always)]
    pub fn links(&self, node: u32) -> impl Iterator<Item = (u32, u8)> + Clone {
        self.graph.neighbours(node).iter().copied().zip(self.ways(node).iter().copied())
    }

    /// The targets of a node's arcs if `way` is [`OUT`], or the sources of the arcs into it if it is [`IN`].
    #[inline(always)]
    pub fn along(&self, node: u32, way: u8) -> impl Iterator<Item = u32> + Clone {
        self.links(node).filter(move |&(_, its)| its & way != 0).map(|(other, _)| other)
    }

    pub fn neighbour_counts(&self, control: Control) -> Result<Vec<NeighbourCounts>> {
        let mut counts = Vec::with_capacity(self.graph.node_count());
        control.for_each(self.graph.nodes(), |node| {
            let count = |way| self.ways(node).iter().filter(|&&its| its == way).count() as u32;
            counts.push(NeighbourCounts { only_out: count(OUT), only_in: count(IN), mutual: count(MUTUAL) });
        })?;
        Ok(counts)
    }
}

/// The features of the `directed` group. An undirected link counts as an arc each way, and weights play no
/// part.
pub fn describe(network: &Network, row: &mut FeatureRow, control: Control) -> Result<()> {
    let digraph = Digraph::of(network, control)?;
    let (graph, counts) = (digraph.graph, digraph.neighbour_counts(control)?);
    let nodes = graph.node_count() as f64;
    let of_each = |count: fn(NeighbourCounts) -> u32| counts.iter().map(move |&node| f64::from(count(node)));
    let arcs: f64 = of_each(NeighbourCounts::out_degree).fold(0.0, |sum, degree| sum + degree);
    row.put("arcs", arcs);
    row.put("reciprocity", of_each(|node| node.mutual).sum::<f64>() / arcs);
    row.put(
        "source_share",
        of_each(|node| u32::from(node.in_degree() == 0 && node.only_out > 0)).sum::<f64>() / nodes,
    );
    row.put(
        "sink_share",
        of_each(|node| u32::from(node.out_degree() == 0 && node.only_in > 0)).sum::<f64>() / nodes,
    );
    row.summarise("in_degree", of_each(NeighbourCounts::in_degree).collect(), control)?;
    row.summarise("out_degree", of_each(NeighbourCounts::out_degree).collect(), control)?;
    degree_correlations(&digraph, &counts, row, control)?;

    let census = triads::census(&digraph, &counts, control.part(0.7))?;
    let connected: u128 = census[triads::DISCONNECTED..].iter().sum();
    for (name, &count) in triads::NAMES.iter().zip(&census) {
        row.put(format_args!("triads_{name}"), count as f64);
    }
    for (name, &count) in triads::NAMES.iter().zip(&census).skip(triads::DISCONNECTED) {
        row.put(format_args!("triads_{name}_share"), count as f64 / connected as f64);
    }

    let strong = StrongComponents::of(&digraph, control)?;
    let mut in_cycles = 0;
    control.for_each(graph.nodes(), |u| {
        in_cycles += digraph.along(u, OUT).filter(|&v| strong.joins(u, v)).count()
    })?;
    row.put("strong_components", strong.count() as f64);
    row.put("strong_components_per_node", strong.count() as f64 / nodes);
    row.put("largest_strong_component_share", strong.largest() as f64 / nodes);
    row.put("flow_hierarchy", 1.0 - in_cycles as f64 / arcs);

    let levels = trophic::levels(&digraph, &counts, &strong, control)?.unwrap_or_default();
    let climbs = levels.iter().zip(0..).flat_map(|(level, u)| {
        let levels = &levels;
        digraph.along(u, OUT).map(move |v| levels[v as usize] - level)
    });
    row.put("trophic_incoherence", Moments::unweighted(climbs).variance.sqrt());
    row.summarise("trophic_level", levels, control)?;
    control.advance(0.3)
}

/// Pearson's correlation from exact sums: of 1, x, y, x x, y y and x y.
#[derive(Default, Clone, Copy)]
struct CorrelationSums([u128; 6]);

impl CorrelationSums {
    /// Adds a value of `x` that goes with `count` values of `y`, which have this sum and this sum of squares.
    fn add(&mut self, x: u32, count: u32, sum: u64, squares: u128) {
        let (x, count, sum) = (u128::from(x), u128::from(count), u128::from(sum));
        let terms = [count, count * x, sum, count * x * x, squares, x * sum];
        self.0.iter_mut().zip(terms).for_each(|(total, term)| *total += term);
    }

    /// NaN if either value is constant.
    fn correlation(self) -> f64 {
        let [count, x, y, xx, yy, xy] = self.0.map(|sum| sum as i128);
        (count * xy - x * y) as f64 / ((count * xx - x * x) as f64 * (count * yy - y * y) as f64).sqrt()
    }
}

/// How a node's two degrees go together, and how each degree of an arc's source goes with each of its
/// target's (Foster, Foster, Grassberger and Paczuski 2010).
fn degree_correlations(
    digraph: &Digraph,
    counts: &[NeighbourCounts],
    row: &mut FeatureRow,
    control: Control,
) -> Result<()> {
    const NAMES: [&str; 2] = ["out", "in"];
    let degrees: Vec<[u32; 2]> = counts.iter().map(|node| [node.out_degree(), node.in_degree()]).collect();
    let (mut own, mut across) = (CorrelationSums::default(), [[CorrelationSums::default(); 2]; 2]);
    control.for_each(degrees.iter().zip(0..), |(&[outward, inward], u)| {
        own.add(outward, 1, inward.into(), u128::from(inward).pow(2));
        for target in 0..2 {
            let around = digraph
                .links(u)
                .map(|(v, way)| u64::from(degrees[v as usize][target] * u32::from(way & OUT != 0)));
            let (sum, squares) =
                around.fold((0, 0), |(sum, squares), y| (sum + y, squares + u128::from(y * y)));
            for (sums, x) in across.iter_mut().zip([outward, inward]) {
                sums[target].add(x, outward, sum, squares);
            }
        }
    })?;
    row.put("in_out_degree_correlation", own.correlation());
    for (source, sums) in NAMES.iter().zip(across) {
        for (target, sums) in NAMES.iter().zip(sums) {
            row.put(format_args!("assortativity_{source}_{target}"), sums.correlation());
        }
    }
    Ok(())
}
