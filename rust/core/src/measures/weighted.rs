//! The `weighted` group of features: strengths, how unevenly they are spread, and the structure of the strong
//! links.
//!
//! Method. Links are taken without direction, and by the size of their weights; only `negative_share` sees
//! the signs. A network without weights has a weight of 1 on each link. Two passes over the edges give the
//! measures of each node, and each of the nested cuts by weight is then measured as a graph of its own.
//!
//! Invariant. A change of unit rescales the summaries of strength and weight, and changes nothing else.
//!
//! Cost. That of counting the triangles, once for the network and once for each cut.
//!
//! Source. Barrat, Barthelemy, Pastor-Satorras and Vespignani, "The architecture of complex weighted
//! networks", PNAS 101, 2004, for the weighted clustering and neighbour degree. The disparity is that of
//! Barthelemy, Barrat, Pastor-Satorras and Vespignani (2005), and the weighted degree assortativity that of
//! Leung and Chau (2007).

use std::borrow::Cow;

use super::local::{DegreeMixing, pairs};
use super::summary::{FeatureRow, Moments};
use super::triangles;
use crate::graph::{Components, Negative, Network, WEIGHT_SHARES};
use crate::{Control, Graph, Result};

/// `triangles_per_edge` is the result of [`triangles::per_edge`]. If a weight is missing or infinite, every
/// feature is NaN.
pub fn describe(
    network: &Network,
    triangles_per_edge: &[u32],
    row: &mut FeatureRow,
    control: Control,
) -> Result<()> {
    let first = row.values.len();
    let negative = network.weights.iter().flatten().filter(|&&weight| weight < 0.0).count();
    row.put("negative_share", negative as f64 / network.graph.edge_count() as f64);
    let is_usable = |network: &Network| network.check_weights("").is_ok();
    let mut unsigned = Cow::Borrowed(network);
    let mut defined = is_usable(network);
    if !defined {
        unsigned = Cow::Owned(network.without_negatives(Negative::Absolute, control)?);
        defined = is_usable(&unsigned);
        if !defined {
            (unsigned.to_mut().weights, unsigned.to_mut().directions) = Default::default();
        }
    }
    let mut weights = unsigned.weights.clone().unwrap_or_else(|| vec![1.0; network.graph.edge_count()]);
    // With the largest weight near 1, its cube neither overflows nor vanishes. Dividing by a power of two is
    // exact.
    let unit = power_of_two_below(weights.iter().fold(f64::MIN_POSITIVE, |most, &weight| most.max(weight)));
    weights.iter_mut().for_each(|weight| *weight /= unit);
    strengths(&unsigned.graph, &weights, unit, triangles_per_edge, row, control)?;
    let spread = Moments::unweighted(weights.iter().copied());
    row.put("weight_variation", spread.variance.sqrt() / spread.mean);
    row.summarise_in_unit("weight", weights, unit, control)?;
    cuts(&unsigned, row, control)?;
    if !defined {
        row.values[first..].fill(f64::NAN);
    }
    control.advance(1.0)
}

/// The largest power of two that does not exceed a normal, positive number.
fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

/// Sums over the links of one node.
#[derive(Clone, Copy, Default)]
struct LinkSums {
    strength: f64,

    /// Of each link's weight times the triangles on it.
    in_triangles: f64,
    /// Of each link's weight times the degree at its far end.
    far_degrees: f64,
}

/// The features that rest on the nodes' strengths. The weights have been divided by `unit`.
fn strengths(
    graph: &Graph,
    weights: &[f64],
    unit: f64,
    triangles: &[u32],
    row: &mut FeatureRow,
    control: Control,
) -> Result<()> {
    let degree = |node: u32| f64::from(graph.degree(node));
    let mut sums = vec![LinkSums::default(); graph.node_count()];
    control.for_each(graph.edges().zip(weights).zip(triangles), |(([u, v], &weight), &triangles)| {
        for (near, far) in [(u, v), (v, u)] {
            let sums = &mut sums[near as usize];
            sums.strength += weight;

            sums.in_triangles += weight * f64::from(triangles);
            sums.far_degrees += weight * degree(far);
        }
    })?;
    let linked = || graph.nodes().map(degree).zip(&sums).filter(|(_, sums)| sums.strength > 0.0);

    // The means at the ends of links: of the strengths, and of the degrees with each link counted by its
    // weight.
    let of_strength = Moments::of(linked().map(|(degree, sums)| (sums.strength, degree)));
    let of_degree = Moments::of(linked().map(|(degree, sums)| (degree, sums.strength)));
    let (mut strength_products, mut degree_products, mut total) = (0.0, 0.0, 0.0);
    let mut disparity = vec![0.0; graph.node_count()];
    control.for_each(graph.edges().zip(weights), |(ends, weight)| {
        let [a, b] = ends.map(|end| sums[end as usize].strength - of_strength.mean);
        let [c, d] = ends.map(|end| degree(end) - of_degree.mean);
        strength_products += a * b;
        degree_products += weight * c * d;
        total += weight;
        // Each share is taken before it is squared, since the square of a tiny weight would be zero.
        for end in ends {
            disparity[end as usize] += (weight / sums[end as usize].strength).powi(2);
        }
    })?;

    row.summarise_in_unit("strength", sums.iter().map(|sums| sums.strength).collect(), unit, control)?;
    // The disparity runs from 1 / degree, for equal weights, up to 1.
    let disparity = disparity.into_iter().zip(&sums).filter(|(_, sums)| sums.strength > 0.0);
    row.summarise("disparity", disparity.map(|(value, _)| value).collect(), control)?;
    let clustering = graph.nodes().zip(&sums).map(|(node, sums)| match sums.in_triangles {
        0.0 => 0.0,
        closed => closed / (sums.strength * (degree(node) - 1.0)),
    });
    row.summarise("weighted_clustering", clustering.collect(), control)?;
    let far_degree = linked().map(|(_, sums)| sums.far_degrees / sums.strength);
    row.summarise("weighted_neighbour_degree", far_degree.collect(), control)?;
    let against = |covariance: f64, ends: Moments| {
        if ends.variance > 0.0 { covariance / ends.variance } else { f64::NAN }
    };
    row.put("strength_assortativity", against(strength_products / weights.len() as f64, of_strength));
    row.put("weighted_degree_assortativity", against(degree_products / total, of_degree));
    Ok(())
}

/// The structure of each nested cut, named by the percentage of the total weight that it holds.
fn cuts(network: &Network, row: &mut FeatureRow, control: Control) -> Result<()> {
    const NAMES: [&str; 7] = [
        "edge_share",
        "density",
        "isolated_share",
        "components_per_node",
        "largest_component_share",
        "global_clustering",
        "degree_assortativity",
    ];
    let nodes = network.graph.node_count() as f64;
    let mut values = [0.0; NAMES.len()];
    for (share, cut) in WEIGHT_SHARES.into_iter().zip(network.weight_cuts(false, control)?) {
        // A cut that is left out equals the one before it, or the whole network.
        if let Some(Network { graph, .. }) = cut.as_ref().or((share == WEIGHT_SHARES[0]).then_some(network)) {
            let edges = graph.edge_count() as f64;
            let (components, mixing) = (Components::of(graph, control)?, DegreeMixing::of(graph, control)?);
            values = [
                edges / network.graph.edge_count() as f64,
                edges / pairs(nodes),
                components.sizes.iter().filter(|&&size| size == 1).count() as f64 / nodes,
                components.sizes.len() as f64 / nodes,
                f64::from(components.largest()) / nodes,
                3.0 * triangles::count(graph, control)? as f64 / mixing.wedges(),
                mixing.assortativity(),
            ];
        }
        for (name, value) in NAMES.iter().zip(values) {
            row.put(format_args!("cut_{:.0}_{name}", 100.0 * share), value);
        }
    }
    Ok(())
}
