//! NetSimile.
//!
//! Method. Seven features of each node are summarised by their median, mean, standard deviation, skewness and
//! excess kurtosis. The distance is the Canberra distance between those 35 numbers. A constant feature has no
//! skewness or kurtosis, which count as zero.
//!
//! Invariant. Sums are of whole numbers or in sorted order, so the order of the nodes does not change a bit.
//! That matters here, because the Canberra distance between zero and any rounding error is 1.
//!
//! Cost. The triangles, and the [`SecondNeighbours`] of each node.
//!
//! Source. Berlingerio, Koutra, Eliassi-Rad and Faloutsos, "NetSimile: a scalable approach to
//! size-independent network similarity", arXiv:1209.2684, 2012.

use super::frequencies::Frequencies;
use super::{USE_A_CHEAPER_METRIC, check_time, vectors};
use crate::distance::{Descriptor, Input, Kernel, View};
use crate::measures::second_neighbours::SecondNeighbours;
use crate::measures::summary::Moments;
use crate::measures::{local, triangles};
use crate::{Control, Graph, Result};

/// Clustering coefficients are multiplied by this and summed as integers, so that their order does not
/// matter.
const FIXED_POINT: f64 = (1u64 << 62) as f64;
/// An excess kurtosis smaller than this is a rounding error, and is set to zero.
const ROUNDING: f64 = 1e-9;

pub struct NetSimile;

impl Kernel for NetSimile {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let graph = &input.network.graph;
        let second = SecondNeighbours::new(graph, control)?;
        check_time("finding the neighbours of its egonets", second.seconds(control)?, USE_A_CHEAPER_METRIC)?;
        let triangles = triangles::per_node(graph, &triangles::per_edge(graph, control)?, control)?;
        let clustering = local::clustering(graph, &triangles);
        let egonets = Egonets::of(graph, &triangles, &clustering, control)?;

        let mut values = Vec::with_capacity(35);
        for counts in [egonets.degree, egonets.edges_within, egonets.edges_leaving, second.count(control)?] {
            values.extend(summaries(&counts, |count| count as f64, control)?);
        }
        // The bits of numbers that are not negative sort as the numbers do.
        for shares in [clustering, egonets.mean_degree, egonets.mean_clustering] {
            let bits: Vec<_> = shares.into_iter().map(f64::to_bits).collect();
            values.extend(summaries(&bits, f64::from_bits, control)?);
        }
        Ok(Descriptor { values, ..Descriptor::default() })
    }

    fn seconds(&self, input: Input, control: Control) -> Result<f64> {
        SecondNeighbours::new(&input.network.graph, control)?.seconds(control)
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        vectors::canberra(rows, lines, control)
    }
}

/// Features of each node's egonet, which is the node with its neighbours. Means are over the neighbours.
struct Egonets {
    degree: Vec<u64>,
    edges_within: Vec<u64>,
    edges_leaving: Vec<u64>,
    mean_degree: Vec<f64>,
    mean_clustering: Vec<f64>,
}

impl Egonets {
    fn of(graph: &Graph, triangles: &[u64], clustering: &[f64], control: Control) -> Result<Self> {
        let nodes = graph.node_count();
        let [mut degree, mut edges_within, mut edges_leaving] = [(); 3].map(|()| Vec::with_capacity(nodes));
        let [mut mean_degree, mut mean_clustering] = [(); 2].map(|()| Vec::with_capacity(nodes));
        let fixed: Vec<u64> = clustering.iter().map(|share| (share * FIXED_POINT) as i64 as u64).collect();
        control.for_each(graph.nodes().zip(triangles), |(node, &triangles)| {
            let (own, mut degrees, mut shares) = (u64::from(graph.degree(node)), 0, 0);
            for &other in graph.neighbours(node) {
                degrees += u64::from(graph.degree(other));
                shares += u128::from(fixed[other as usize]);
            }
            degree.push(own);
            edges_within.push(own + triangles);
            edges_leaving.push(degrees - own - 2 * triangles);
            mean_degree.push(degrees as f64 / own.max(1) as f64);
            mean_clustering.push((shares / u128::from(own.max(1))) as i64 as f64 / FIXED_POINT);
        })?;
        Ok(Egonets { degree, edges_within, edges_leaving, mean_degree, mean_clustering })
    }
}

/// The five summaries of a feature, whose values `decode` gives in the order of their codes.
fn summaries(codes: &[u64], decode: impl Fn(u64) -> f64, control: Control) -> Result<[f64; 5]> {
    let runs: Vec<_> = Frequencies::of(codes, control)?
        .runs()
        .into_iter()
        .map(|(code, nodes)| (decode(code), f64::from(nodes)))
        .collect();
    if runs.is_empty() {
        return Ok([0.0; 5]);
    }
    let at_rank = |rank: usize| {
        let mut passed = 0.0;
        let holds_rank = |&&(_, nodes): &&(f64, f64)| {
            passed += nodes;
            passed > rank as f64
        };
        runs.iter().find(holds_rank).expect("the rank is below the number of nodes").0
    };
    let median = (at_rank((codes.len() - 1) / 2) + at_rank(codes.len() / 2)) / 2.0;
    let Moments { mean, variance, skewness } = Moments::of(runs.iter().copied());
    let fourth: f64 =
        runs.iter().map(|&(value, nodes)| nodes * ((value - mean) * (value - mean)).powi(2)).sum();
    let kurtosis =
        if variance > 0.0 { fourth / codes.len() as f64 / (variance * variance) - 3.0 } else { 0.0 };
    Ok([median, mean, variance.sqrt(), skewness, if kurtosis.abs() < ROUNDING { 0.0 } else { kurtosis }])
}
