//! The `basic`, `paths` and `tangle` groups, and the histograms behind `pca`.

use super::{Subject, order};
use crate::measures::local::{self, DegreeMixing, pairs};
use crate::measures::paths::{Betweenness, Distances};
use crate::measures::summary::{Moments, Row};
use crate::measures::triangles;
use crate::sampling::{self, Accuracy, Ensemble, Options};
use crate::signature::Statistic;
use crate::{Control, Result};

const TANGLE_SIZES: [u32; 3] = [4, 8, 16];
/// Enough for a standard error of at most 0.016 in each mean.
const TANGLE_WALKS: u64 = 1024;

impl Subject<'_> {
    pub(super) fn basic(&self, row: &mut Row, control: Control) -> Result<()> {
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

    pub(super) fn paths(&self, row: &mut Row, control: Control) -> Result<()> {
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

    pub(super) fn tangle(&self, row: &mut Row, control: Control) -> Result<()> {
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

    /// Degrees below 16 have a bin each, and the rest two bins to a doubling. Clustering has 20 equal bins.
    pub(super) fn histograms(&self, row: &mut Row, control: Control) -> Result<()> {
        let clustering = local::clustering(self.graph, &self.triangles(control)?.1);
        let (mut by_degree, mut by_clustering) = ([0.0; 48], [0.0; 20]);
        for (node, clustering) in self.graph.nodes().zip(clustering) {
            let degree = u64::from(self.graph.degree(node));
            let bin = if degree < 16 { degree as usize } else { 8 + degree.pow(2).ilog2() as usize };
            by_degree[bin.min(47)] += 1.0;
            by_clustering[((20.0 * clustering) as usize).min(19)] += 1.0;
        }
        for (name, counts) in [("degree", &by_degree[..]), ("clustering", &by_clustering)] {
            for (bin, count) in counts.iter().enumerate() {
                row.put(format_args!("{name}_bin_{bin}"), count / self.graph.node_count() as f64);
            }
        }
        control.advance(1.0)
    }
}
