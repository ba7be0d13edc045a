//! The profile: a fixed list of bounded distributions, which depends on nothing but the network and the seed.
//!
//! Method. Each distribution is a *part*, and the profile distance is the mean of one Wasserstein distance
//! for each. Most parts are ratios, so that size and density matter little. Exact parts are measured on every
//! node or edge, and sampled parts on grown subgraphs.
//!
//! Two transforms make small differences in the exact parts count. The distribution function is replaced by
//! the arcsine of its square root, which gives the tails more weight. The distance is replaced by its square
//! root, so that a part that varies much does not hide one that varies little. The sampled parts get neither,
//! since that would magnify their noise.
//!
//! Invariant. Every value lies from 0 to 1, and both transforms keep the triangle inequality.
//!
//! Cost. A count of the triangles, a few passes over the edges, and a fixed number of short walks.

use std::f64::consts::FRAC_2_PI;

use crate::graph::{Components, OUT};
use crate::measures::directed::{Digraph, StrongComponents};
use crate::measures::{local, triangles};
use crate::sampling::{self, Accuracy, Ensemble, Options};
use crate::signature::{Histogram, Level, Statistic};
use crate::{Control, Graph, Result};

/// A value from 0 to 1 is kept as a whole number from 0 to this, which fits a byte.
pub const SPAN: u32 = 255;
/// The usual number of walks. Few are needed, since the sampled parts are a small share of the mean.
pub const WALKS: u64 = 1024;
/// The size of the sampled subgraphs. If no component is this large, the size of the largest is used.
pub const SUBGRAPH_SIZE: u32 = 16;

/// The names of the parts that are measured on every node or edge. Saved files store them. A part named "a
/// against b" is the share `a / (a + b)`, which is a half where the two are equal.
pub const EXACT_PARTS: [&str; 8] = [
    "neighbour degree",
    "neighbour degree against own",
    "degree rank gap",
    "largest hub",
    "clustering",
    "clustering gap",
    "core against deepest",
    "core against mean degree",
];
/// The names of the parts that are measured on grown subgraphs.
pub const SAMPLED_PARTS: [&str; 3] = ["subgraph density", "subgraph largest degree", "subgraph leaves"];
/// The exact parts that a directed profile adds.
pub const DIRECTED_EXACT_PARTS: [&str; 6] = [
    "out-degree against in-degree",
    "mutual neighbours",
    "out-degree against mean",
    "in-degree against mean",
    "source degree against target",
    "largest strong component",
];
/// The sampled parts that a directed profile adds.
pub const DIRECTED_SAMPLED_PARTS: [&str; 3] = ["subgraph mutual pairs", "subgraph sources", "subgraph sinks"];
/// A neighbour degree is scaled by its logarithm, up to this many doublings (1,024). The last bin takes the
/// rest.
const MAX_DEGREE_DOUBLINGS: f64 = 10.0;

/// The options with which a profile's subgraphs are sampled.
pub fn options(seed: u64, directed: bool, walks: u64) -> Options {
    let mut statistics = vec![Statistic::Edges, Statistic::MaxDegree, Statistic::Leaves];
    statistics.extend(Statistic::DIRECTED.iter().filter(|_| directed));
    Options {
        ensemble: Ensemble::Growth,
        sizes: vec![SUBGRAPH_SIZE],
        statistics,
        accuracy: Accuracy::Samples(walks),
        seed,
    }
}

/// The profile of one network.
#[derive(Debug, Clone)]
pub struct Profile {
    /// The exact parts and then the sampled ones, followed by the same for direction. None is empty: a part
    /// with nothing to measure has all its probability at zero.
    pub histograms: Vec<Histogram>,
    /// This network's share of the 95% bound on how far sampling moves a distance.
    pub error: f64,
}

/// The profile of a graph, which is directed if `arcs` is given.
///
/// `sampling_options` comes from [`options`]. If the signature under those options has been computed already,
/// pass it as `known`, and it is not sampled again.
pub fn of(
    graph: &Graph,
    arcs: Option<&Digraph>,
    parts: &Components,
    sampling_options: &Options,
    known: Option<&Level>,
    control: Control,
) -> Result<Profile> {
    let mut histograms: Vec<_> = exact_parts(graph, control)?.iter().map(Bins::with_heavier_tails).collect();
    let size = parts.largest().min(SUBGRAPH_SIZE);
    let options = Options { sizes: vec![size], ..sampling_options.clone() };
    let sampled = options.statistics.len();
    let level = match known {
        _ if size < 3 => Level { error: 0.0, ..Level::out_of_reach(sampled, None) },
        Some(level) if size == SUBGRAPH_SIZE => level.clone(),
        _ => sampling::levels_given(graph, arcs, parts, &options, control.part(0.0))?.remove(0),
    };
    for (statistic, histogram) in options.statistics.into_iter().zip(&level.histograms) {
        let mut bins = Bins::default();
        for (&value, &probability) in histogram.values.iter().zip(&histogram.probabilities) {
            let (low, high) = statistic.range(size);
            let scaled = match statistic {
                // The root is the share of the nodes that a clique with these extra edges, or these mutual
                // pairs, would take.
                Statistic::Edges | Statistic::Mutual => {
                    (f64::from(value - low) / f64::from(high - low)).sqrt()
                }
                _ => f64::from(value) / f64::from(high),
            };
            bins.add(scaled, probability);
        }
        histograms.push(bins.histogram());
    }
    if let Some(arcs) = arcs {
        let after_plain = EXACT_PARTS.len() + SAMPLED_PARTS.len();
        histograms.splice(
            after_plain..after_plain,
            directed_parts(arcs, control)?.iter().map(Bins::with_heavier_tails),
        );
    }
    control.advance(1.0)?;
    Ok(Profile { error: level.error * sampled as f64 / histograms.len() as f64, histograms })
}

/// The [`EXACT_PARTS`], each measured over the nodes that have a link or over the edges.
fn exact_parts(graph: &Graph, control: Control) -> Result<[Bins; EXACT_PARTS.len()]> {
    let mut bins = <[Bins; EXACT_PARTS.len()]>::default();
    let [around, against_own, rank_gap, hub, clustered, clustering_gap, against_deepest, against_mean] =
        &mut bins;
    if graph.edge_count() == 0 {
        return Ok(bins);
    }
    let degrees = local::degrees(graph);
    let neighbour_degrees = local::neighbour_means(graph, &degrees, control)?;
    let per_node = triangles::per_node(graph, &triangles::per_edge(graph, control)?, control)?;
    let clustering = local::clustering(graph, &per_node);
    let cores = local::core_numbers(graph, control)?;
    let ranks = degree_ranks(graph);

    let linked = || (0..graph.node_count()).filter(|&node| degrees[node] > 0.0);
    let count = linked().count() as f64;
    let (deepest, edges_per_node) =
        (cores.iter().copied().max().unwrap_or(1), graph.edge_count() as f64 / count);
    hub.add(f64::from(graph.max_degree()).ln() / count.ln(), 1.0);
    control.for_each(linked(), |node| {
        let core = f64::from(cores[node]);
        around.add(neighbour_degrees[node].log2() / MAX_DEGREE_DOUBLINGS, 1.0);
        against_own.add(ratio_to_share(neighbour_degrees[node], degrees[node]), 1.0);
        clustered.add(clustering[node], 1.0);
        against_deepest.add(core / f64::from(deepest), 1.0);
        against_mean.add(ratio_to_share(core, edges_per_node), 1.0);
    })?;
    control.for_each(graph.edges(), |edge| {
        let [u, v] = edge.map(|end| end as usize);
        rank_gap.add((ranks[degrees[u] as usize] - ranks[degrees[v] as usize]).abs(), 1.0);
        clustering_gap.add((clustering[u] - clustering[v]).abs(), 1.0);
    })?;
    Ok(bins)
}

/// The [`DIRECTED_EXACT_PARTS`], each measured over the nodes that have a link or over the arcs.
fn directed_parts(arcs: &Digraph, control: Control) -> Result<[Bins; DIRECTED_EXACT_PARTS.len()]> {
    let mut bins = <[Bins; DIRECTED_EXACT_PARTS.len()]>::default();
    let [out_against_in, mutual, out_against_mean, in_against_mean, against_target, strong] = &mut bins;
    let graph = arcs.graph;
    if graph.edge_count() == 0 {
        return Ok(bins);
    }
    let counts = arcs.neighbour_counts(control)?;
    let linked = || graph.nodes().filter(|&node| graph.degree(node) > 0);
    let count = linked().count() as f64;
    let mean = counts.iter().map(|node| f64::from(node.out_degree())).sum::<f64>() / count;
    strong.add((StrongComponents::of(arcs, control)?.largest() as f64 - 1.0) / (count - 1.0), 1.0);
    control.for_each(linked(), |u| {
        let (node, degree) = (counts[u as usize], f64::from(graph.degree(u)));
        let (outward, inward) = (f64::from(node.out_degree()), f64::from(node.in_degree()));
        out_against_in.add(ratio_to_share(outward, inward), 1.0);
        mutual.add(f64::from(node.mutual) / degree, 1.0);
        out_against_mean.add(ratio_to_share(outward, mean), 1.0);
        in_against_mean.add(ratio_to_share(inward, mean), 1.0);
        arcs.along(u, OUT)
            .for_each(|v| against_target.add(ratio_to_share(degree, graph.degree(v).into()), 1.0));
    })?;
    Ok(bins)
}

/// A ratio brought into the range from 0 to 1, where a half means that the two are equal.
fn ratio_to_share(value: f64, other: f64) -> f64 {
    value / (value + other)
}

/// For each degree, its middle rank among the ends of all edges, from 0 to 1.
fn degree_ranks(graph: &Graph) -> Vec<f64> {
    let mut ranks = vec![0.0; graph.max_degree() as usize + 1];
    graph
        .nodes()
        .map(|node| graph.degree(node))
        .for_each(|degree| ranks[degree as usize] += f64::from(degree));
    let mut below = 0.0;
    for rank in &mut ranks {
        let ends = *rank;
        *rank = (below + ends / 2.0) / graph.adjacency().len() as f64;
        below += ends;
    }
    ranks
}

/// A histogram of values from 0 to 1, each rounded to the nearest multiple of one over [`SPAN`].
struct Bins([f64; SPAN as usize + 1]);

impl Default for Bins {
    fn default() -> Self {
        Bins([0.0; SPAN as usize + 1])
    }
}

impl Bins {
    #[inline]
    fn add(&mut self, value: f64, weight: f64) {
        self.0[usize::from((value * f64::from(SPAN) + 0.5) as u8)] += weight;
    }

    fn histogram(&self) -> Histogram {
        let histogram = Histogram::from_weights((0..).zip(self.0));
        if histogram.values.is_empty() { Histogram::from_weights([(0, 1.0)]) } else { histogram }
    }

    /// The histogram with its distribution function `F` replaced by `2 / pi * asin(sqrt(F))`. The weights
    /// must be whole numbers, so that `F` ends at exactly 1.
    fn with_heavier_tails(&self) -> Histogram {
        let total: f64 = self.0.iter().sum();
        let (mut bins, mut below, mut reached) = (Bins::default(), 0.0, 0.0);
        for (&count, step) in self.0.iter().zip(&mut bins.0).filter(|(count, _)| **count > 0.0) {
            below += count;
            let height = FRAC_2_PI * (below / total).sqrt().asin();
            *step = height - std::mem::replace(&mut reached, height);
        }
        bins.histogram()
    }
}
