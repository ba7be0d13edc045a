//! From a listing to a network, with what the input and the user said about its links.

use super::directions::nearly_equal;
use super::{Directions, Listing, MUTUAL, Negative, Network, Pair, clean};
use crate::{Control, Result};

/// What an input says of its links besides their ends and weights.
#[derive(Debug, Clone, Default)]
pub struct Remarks {
    /// The links are the cells of a matrix, which is directed unless it is symmetric or holds one triangle.
    pub matrix: bool,
    /// The input says that its links have a direction.
    pub declared: bool,
    /// In an input that mixes arcs with undirected edges, whether each link is an arc. Otherwise empty.
    pub one_way: Vec<bool>,
    /// The links carry attributes, so [`Network::edge_origin`] is wanted.
    pub traced: bool,
    /// How many pairs could be linked, if not all: those across the sides of a two-mode network.
    pub pairs: Option<u64>,
}

/// Which links the user wants, in the order in which the rules apply. All act on merged links.
#[derive(Debug, Clone, Copy, Default)]
pub struct Selection {
    pub negative: Option<Negative>,
    pub min_weight: Option<f64>,
    pub density: Option<f64>,
}

impl Selection {
    /// Selects among the links of a clean network. A density is of `pairs`, or else of all the pairs of
    /// nodes.
    pub fn apply(self, mut network: Network, pairs: Option<u64>, control: Control) -> Result<Network> {
        if let Some(rule) = self.negative {
            network = network.without_negatives(rule, control)?;
        }
        if let Some(least) = self.min_weight {
            network = network.cut(least, control)?;
        }
        if let Some(share) = self.density {
            let nodes = network.graph.node_count() as u64;
            let pairs = pairs.unwrap_or(nodes * nodes.saturating_sub(1) / 2);
            network = network.cut(network.density_level(share, pairs)?, control)?;
        }
        Ok(network)
    }
}

/// Cleans a listing and selects among its links.
pub fn read(
    mut listing: Listing,
    remarks: Remarks,
    selection: Selection,
    control: Control,
) -> Result<Network> {
    let weight = |place: usize| listing.weights.as_ref().and_then(|weights| weights.get(place).copied());
    let listed: Option<Vec<_>> = remarks.traced.then(|| {
        // A link of zero weight is no link. It is replaced by a loop, so that no edge is traced back to it.
        let links = listing.links.iter().enumerate();
        links.map(|(place, &[u, v])| if weight(place) == Some(0.0) { [u, u] } else { [u, v] }).collect()
    });
    mirror_undirected(&mut listing, &remarks.one_way);
    let in_both_triangles = remarks.matrix
        && listing.links.iter().any(|[u, v]| u < v)
        && listing.links.iter().any(|[u, v]| u > v);

    // Cleaning applies the threshold itself, and so never builds the weak links. That is not possible if
    // there are negative weights, since the rule for those comes before the threshold.
    let signs = selection.negative.filter(|_| listing.weights.iter().flatten().any(|&weight| weight < 0.0));
    let mut network = clean(listing, selection.min_weight.filter(|_| signs.is_none()), control)?;
    let is_even = |(_, Pair { way, weights: [out, back] })| way == MUTUAL && nearly_equal(out, back);
    if remarks.matrix && !network.directions.is_symmetric() && network.pairs().all(is_even) {
        network.directions = Directions::default();
    }
    // A symmetric matrix lists every pair both ways, which is not worth reporting as a change.
    let Network { graph, changes, directions, .. } = &mut network;
    if remarks.matrix && changes.reciprocal == graph.edge_count() as u64 + changes.below_min_weight {
        changes.reciprocal = 0;
    }
    network.declared = remarks.declared || (in_both_triangles && !directions.is_symmetric());
    let rest =
        if signs.is_some() { selection } else { Selection { negative: None, min_weight: None, ..selection } };
    let mut network = rest.apply(network, remarks.pairs, control)?;
    if let Some(listed) = listed {
        network.trace_edges(&listed, control)?;
    }
    Ok(network)
}

/// In a listing that mixes arcs with undirected edges, adds the reverse of each undirected edge.
fn mirror_undirected(listing: &mut Listing, one_way: &[bool]) {
    for place in (0..one_way.len().min(listing.links.len())).filter(|&place| !one_way[place]) {
        let [u, v] = listing.links[place];
        if u != v {
            listing.links.push([v, u]);
            listing.weights.iter_mut().for_each(|weights| weights.extend(weights.get(place).copied()));
        }
    }
}
