//! The groups of features that apply to every network: `basic`, `local`, `paths` and `tangle`, and the
//! histograms behind `pca`.
//!
//! The numbers in this file define the features, so saved models depend on them.

use super::{MeasuredNetwork, order};
use crate::measures::local::{self, DegreeMixing, pairs};
use crate::measures::paths::{Betweenness, Distances};
use crate::measures::summary::{FeatureRow, Moments};
use crate::measures::triangles;
use crate::sampling::{self, Accuracy, Ensemble, Options};
use crate::signature::Statistic;
use crate::{Control, Graph, Result};

/// The nodes of highest degree that get features of their own.
const HUBS: usize = 3;
/// The classes of degree by which edges are counted. Each ends at a power of two.
const DEGREE_CLASSES: [&str; 6] = ["1", "2", "3to4", "5to8", "9to16", "17up"];
/// The sizes of the subgraphs in the `tangle` group, each twice the last.
const TANGLE_SIZES: [u32; 3] = [4, 8, 16];
/// Enough for a standard error of at most 0.016 in each mean.
const TANGLE_WALKS: u64 = 1024;

impl MeasuredNetwork<'_> {
    /// The size of the network, its triangles and its assortativity.
    pub(super) fn basic(&self, row: &mut FeatureRow, control: Control) -> Result<()> {
        let (nodes, edges) = (self.graph.node_count() as f64, self.graph.edge_count() as f64);
        let triangles = triangles::count(self.graph, control)? as f64;
        let mixing = DegreeMixing::of(self.graph, control)?;
        row.put("nodes", nodes);
        row.put("edges", edges);
        row.put("mean_degree", 2.0 * edges / nodes);
        row.put("triangles", triangles);
        row.put("global_clustering", 3.0 * triangles / mixing.wedges());
        row.put("degree_assortativity", mixing.assortativity());
        control.advance(1.0)
    }

    /// What can be seen from each node and edge, without following paths.
    pub(super) fn local(&self, row: &mut FeatureRow, control: Control) -> Result<()> {
        let graph = self.graph;
        let (nodes, edges) = (graph.node_count() as f64, graph.edge_count() as f64);
        let components = self.components(control)?.sizes.len() as f64;
        let twin_classes = self.twins(control)?.class_count() as f64;
        row.put("density", edges / pairs(nodes));
        row.put("components", components);
        row.put("components_per_node", components / nodes);
        row.put("largest_component_share", f64::from(self.components(control)?.largest()) / nodes);
        row.put("cycles_per_node", (edges + components - nodes) / nodes);
        row.put("twin_classes", twin_classes);
        row.put("twin_classes_per_node", twin_classes / nodes);
        for degree in 0..=4 {
            let count = graph.nodes().filter(|&node| graph.degree(node) == degree).count();
            row.put(format_args!("degree_{degree}_share"), count as f64 / nodes);
        }
        degree_pairs(graph, row, control)?;

        let (per_edge, per_node) = self.triangles(control)?;
        let degrees = local::degrees(graph);
        let around = local::neighbour_means(graph, &degrees, control)?;
        let clustering = local::clustering(graph, per_node);
        hubs(graph, &around, &clustering, row, control)?;
        let (mut lowest, mut highest) =
            (Vec::with_capacity(degrees.len()), Vec::with_capacity(degrees.len()));
        control.for_each(graph.nodes(), |u| {
            let neighbours = graph.neighbours(u).iter().map(|&v| graph.degree(v));
            let (low, high) = neighbours.fold((u32::MAX, 0), |(low, high), d| (low.min(d), high.max(d)));
            lowest.push(f64::from(low.min(high)));
            highest.push(f64::from(high));
        })?;
        row.summarise("degree", degrees, control)?;
        row.summarise("neighbour_degree", around, control)?;
        row.summarise("lowest_neighbour_degree", lowest, control)?;
        row.summarise("highest_neighbour_degree", highest, control)?;
        row.summarise("clustering", clustering, control)?;
        row.summarise(
            "core",
            local::core_numbers(graph, control)?.into_iter().map(f64::from).collect(),
            control,
        )?;
        row.summarise("overlap", local::overlap(graph, per_edge, control)?, control)?;
        row.summarise("edge_triangles", per_edge.iter().map(|&count| f64::from(count)).collect(), control)?;
        control.advance(1.0)
    }

    /// Distances, closeness, eccentricity and betweenness.
    pub(super) fn paths(&self, row: &mut FeatureRow, control: Control) -> Result<()> {
        let nodes = self.graph.node_count() as f64;
        let distances = Distances::of(self.graph, self.seed, control.part(0.3))?;
        let counts = distances.pairs.iter().enumerate().map(|(distance, &count)| (distance as f64, count));
        row.put_moments("distance", Moments::of(counts), 1.0);
        let connected: f64 = distances.pairs.iter().sum();
        for distance in 2..=6 {
            let count = distances.pairs.get(distance).unwrap_or(&0.0);
            row.put(format_args!("distance_{distance}_share"), count / connected);
        }
        row.summarise("closeness", distances.closeness(), control)?;
        row.summarise("eccentricity", distances.eccentricity.into_iter().map(f64::from).collect(), control)?;
        let (components, twins) = (self.components(control)?, self.twins(control)?);
        let betweenness = Betweenness::of(self.graph, components, twins, self.seed, control.part(0.7))?;
        let share =
            |counts: Vec<f64>, all: f64| counts.into_iter().map(|count| count / all.max(1.0)).collect();
        row.summarise("betweenness", share(betweenness.nodes, pairs(nodes - 1.0)), control)?;
        row.summarise("edge_betweenness", share(betweenness.edges, pairs(nodes)), control)
    }

    /// The mean and spread of each statistic over grown subgraphs.
    pub(super) fn tangle(&self, row: &mut FeatureRow, control: Control) -> Result<()> {
        let options = Options {
            ensemble: Ensemble::Growth,
            sizes: TANGLE_SIZES.to_vec(),
            statistics: Statistic::ALL.to_vec(),
            accuracy: Accuracy::Samples(TANGLE_WALKS),
            seed: self.seed,
        };
        let order = order::by_structure(self.graph, self.twins(control)?, control)?;
        let graph = self.graph.relabelled(&order, control)?;
        for (size, level) in TANGLE_SIZES.into_iter().zip(sampling::levels(&graph, &options, control)?) {
            for (statistic, histogram) in Statistic::ALL.into_iter().zip(&level.histograms) {
                let (least, most) = statistic.range(size);
                let scaled =
                    histogram.values.iter().map(|&value| f64::from(value - least) / f64::from(most - least));
                let moments = Moments::of(scaled.zip(histogram.probabilities.iter().copied()));
                let name = if statistic == Statistic::Edges { "density" } else { statistic.name() };
                row.put(format_args!("tangle_{size}_{name}_mean"), moments.mean);
                row.put(format_args!("tangle_{size}_{name}_std"), moments.variance.sqrt());
            }
        }
        Ok(())
    }

    /// The distributions of degree and clustering, from which principal components are taken.
    pub(super) fn histograms(&self, row: &mut FeatureRow, control: Control) -> Result<()> {
        /// Degrees below 16 have a bin each. Then there are two bins to each doubling, up to a degree of
        /// 2^20.
        const DEGREE_BINS: usize = 48;
        /// Clustering has bins of equal width.
        const CLUSTERING_BINS: usize = 20;
        let clustering = local::clustering(self.graph, &self.triangles(control)?.1);
        let (mut by_degree, mut by_clustering) = ([0.0; DEGREE_BINS], [0.0; CLUSTERING_BINS]);
        for (node, clustering) in self.graph.nodes().zip(clustering) {
            let degree = u64::from(self.graph.degree(node));
            let bin = if degree < 16 { degree as usize } else { 8 + degree.pow(2).ilog2() as usize };
            by_degree[bin.min(DEGREE_BINS - 1)] += 1.0;
            by_clustering[((CLUSTERING_BINS as f64 * clustering) as usize).min(CLUSTERING_BINS - 1)] += 1.0;
        }
        for (name, counts) in [("degree", &by_degree[..]), ("clustering", &by_clustering)] {
            for (bin, count) in counts.iter().enumerate() {
                row.put(format_args!("{name}_bin_{bin}"), count / self.graph.node_count() as f64);
            }
        }
        control.advance(1.0)
    }
}

/// What the degrees at the two ends of each edge are like.
fn degree_pairs(graph: &Graph, row: &mut FeatureRow, control: Control) -> Result<()> {
    const CLASSES: usize = DEGREE_CLASSES.len();
    let class = |degree: u32| ((32 - (degree - 1).leading_zeros()) as usize).min(CLASSES - 1);
    let (mut counts, mut ratios) = ([[0u32; CLASSES]; CLASSES], Vec::with_capacity(graph.edge_count()));
    control.for_each(graph.edges(), |[u, v]| {
        let (low, high) = (graph.degree(u).min(graph.degree(v)), graph.degree(u).max(graph.degree(v)));
        counts[class(low)][class(high)] += 1;
        ratios.push(f64::from(low) / f64::from(high));
    })?;
    for (low, counts) in counts.iter().enumerate() {
        for (high, &count) in counts.iter().enumerate().skip(low) {
            let name = format_args!("edges_{}_{}_share", DEGREE_CLASSES[low], DEGREE_CLASSES[high]);
            row.put(name, f64::from(count) / graph.edge_count() as f64);
        }
    }
    row.summarise("degree_ratio", ratios, control)
}

/// The nodes of highest degree. Ties go by the reported values themselves, so node ids play no part.
fn hubs(
    graph: &Graph,
    around: &[f64],
    clustering: &[f64],
    row: &mut FeatureRow,
    control: Control,
) -> Result<()> {
    let mut top: Vec<[f64; 4]> = Vec::with_capacity(HUBS + 1);
    control.for_each(graph.nodes(), |u| {
        let degree = f64::from(graph.degree(u));
        if top.get(HUBS - 1).is_none_or(|last| degree >= last[0]) {
            let leaves = graph.neighbours(u).iter().filter(|&&v| graph.degree(v) == 1).count();
            let hub = [degree, around[u as usize], clustering[u as usize], leaves as f64 / degree.max(1.0)];
            top.insert(top.partition_point(|other| *other >= hub), hub);
            top.truncate(HUBS);
        }
    })?;
    top.resize(HUBS, [f64::NAN; 4]);
    for (rank, hub) in (1..).zip(top) {
        for (name, value) in ["degree", "neighbour_degree", "clustering", "leaf_share"].into_iter().zip(hub) {
            row.put(format_args!("hub_{rank}_{name}"), value);
        }
        row.put(format_args!("hub_{rank}_reach"), hub[0] / (graph.node_count() as f64 - 1.0));
    }
    Ok(())
}
