//! The backbone: hubs, and the shortest paths between them. Most large subgraphs hold such nodes, but small
//! ones seldom do, so they get tiers of their own.
//!
//! Hubs are picked greedily by degree, skipping any whose neighbours mostly belong to larger hubs. A path
//! between two hubs is kept if growth would seldom find it, and if the number of subgraphs that hold it,
//! estimated by a binomial coefficient of the hubs' degrees, comes near the best. The choice affects only the
//! variance.

use super::voronoi::{Hub, HubPath, VoronoiPartition};
use crate::{Control, Graph, Result};

/// This many of the largest hubs join the backbone by their degree alone. Others join only as ends of a path.
const LEADING_HUBS: usize = 32;
/// A hub brings at least this many neighbours that no larger hub has. A node with fewer is left to the
/// ordinary tiers.
const MIN_GAIN: u32 = 12;
/// A hub also brings at least its degree over this, so that nodes with much the same neighbours count as one
/// hub.
const NEW_NEIGHBOUR_DIVISOR: u32 = 3;
/// A hub also brings at least the largest hub's degree over this, since a far smaller hub holds far fewer
/// subgraphs.
const LARGEST_HUB_DIVISOR: u32 = 8;
/// A path is ignored if its hubs hold this many times fewer subgraphs than the best. Otherwise the useless
/// paths would take the particles that the few good ones need.
const NEGLIGIBLE: f64 = 1e4;

pub struct Backbone {
    /// The largest comes first.
    pub hubs: Vec<u32>,
    /// The inner nodes of the chosen paths.
    pub connectors: Vec<u32>,
}

impl Backbone {
    /// For subgraphs of up to `largest` nodes. The `candidates` come in order of falling degree.
    pub fn of(
        graph: &Graph,
        candidates: impl Iterator<Item = u32>,
        largest: u32,
        control: Control,
    ) -> Result<Self> {
        let all = hubs(graph, candidates, control)?;
        let leading = all.len().min(LEADING_HUBS);
        let (mut hubs, mut connectors) =
            (all[..leading].iter().map(|hub| hub.node).collect::<Vec<_>>(), Vec::new());
        // Two lesser hubs with a short path between them can hold more subgraphs than all the larger ones.
        // But their Voronoi cells also hide paths between the larger ones, so both partitions are searched.
        for count in [leading, all.len()].into_iter().skip(usize::from(leading == all.len())) {
            let map = VoronoiPartition::of(graph, &all[..count], largest, control)?;
            let mut wanted = vec![false; map.hub_paths.len()];
            if map.hub_paths.iter().any(|path| path.is_hard) {
                for size in (1..=4).map(|quarters| largest * quarters / 4) {
                    mark_promising(graph, &all[..count], &map.hub_paths, size, &mut wanted, control)?;
                }
            }
            let mut wanted = wanted.into_iter();
            let chosen: Vec<_> =
                map.hub_paths.iter().filter(|one| wanted.next() == Some(true) && one.is_hard).collect();
            connectors.extend(map.paths(&chosen, control)?);
            hubs.extend(chosen.iter().flat_map(|path| path.hubs.map(|hub| all[hub].node)));
        }
        Ok(Backbone { hubs, connectors })
    }
}

/// The hubs among `candidates`, largest first.
fn hubs(graph: &Graph, candidates: impl Iterator<Item = u32>, control: Control) -> Result<Vec<Hub>> {
    let (mut hubs, mut covered, mut least) = (Vec::new(), vec![false; graph.node_count()], MIN_GAIN);
    for node in candidates {
        control.check()?;
        let degree = graph.degree(node);
        if degree < least {
            break;
        }
        let gain = graph.neighbours(node).iter().filter(|&&other| !covered[other as usize]).count() as u32;
        if gain >= least.max(degree / NEW_NEIGHBOUR_DIVISOR) {
            graph.neighbours(node).iter().for_each(|&other| covered[other as usize] = true);
            hubs.push(Hub { node, gain });
            least = least.max(degree / LARGEST_HUB_DIVISOR);
        }
    }
    Ok(hubs)
}

/// Some hubs and the paths that join them: the number of their nodes, and of the neighbours that can complete
/// a subgraph.
#[derive(Clone, Copy)]
struct HubGroup {
    nodes: u32,
    neighbours: u32,
}

impl HubGroup {
    fn joined(self, other: HubGroup, length: u32) -> HubGroup {
        HubGroup {
            nodes: self.nodes + other.nodes + length - 1,
            neighbours: self.neighbours + other.neighbours,
        }
    }

    /// Roughly the logarithm of the number of subgraphs of `size` that hold it.
    fn log_count(self, size: u32) -> f64 {
        let Some(free) = size.checked_sub(self.nodes) else { return f64::NEG_INFINITY };
        let factor =
            |taken| f64::from(self.neighbours.saturating_sub(taken).max(taken + 1)) / f64::from(taken + 1);
        // Thirty-two factors cannot overflow.
        let part = |first: u32| (first..free.min(first + 32)).map(factor).product::<f64>().ln();
        part(0) + part(32)
    }
}

/// Joins hubs, nearest first, while that adds subgraphs, and marks in `wanted` the paths that come near the
/// best.
fn mark_promising(
    graph: &Graph,
    hubs: &[Hub],
    hub_paths: &[HubPath],
    size: u32,
    wanted: &mut [bool],
    control: Control,
) -> Result<()> {
    let alone = |hub: usize| HubGroup { nodes: 1, neighbours: graph.degree(hubs[hub].node) };
    // Counting each neighbour once keeps the best from being overrated.
    let start = |hub: &Hub| HubGroup { nodes: 1, neighbours: hub.gain };
    let mut groups: Vec<_> = hubs.iter().map(|hub| (start(hub), start(hub).log_count(size))).collect();
    let mut leaders: Vec<usize> = (0..hubs.len()).collect();
    // A group has fewer than `size` hubs, so these chains are short.
    let leader = |leaders: &[usize], mut hub: usize| {
        while leaders[hub] != hub {
            hub = leaders[hub];
        }
        hub
    };
    let mut log_counts = Vec::with_capacity(hub_paths.len());
    control.for_each(hub_paths, |&HubPath { length, hubs: [a, b], .. }| {
        let pair = alone(a).joined(alone(b), length);
        let mut log_count = pair.log_count(size);
        // Among few hubs, it is cheap to try each third one too.
        for next in if hubs.len() <= LEADING_HUBS { hub_paths } else { &[] } {
            for [near, far] in [next.hubs, [next.hubs[1], next.hubs[0]]] {
                if (near == a || near == b) && far != a && far != b {
                    log_count = log_count.max(pair.joined(alone(far), next.length).log_count(size));
                }
            }
        }
        let (a, b) = (leader(&leaders, a), leader(&leaders, b));
        if a != b {
            let both = groups[a].0.joined(groups[b].0, length);
            let together = both.log_count(size);
            log_count = log_count.max(together);
            if together > groups[a].1.max(groups[b].1) {
                (groups[a], leaders[b]) = ((both, together), a);
            }
        }
        log_counts.push(log_count);
    })?;
    let least = groups.iter().map(|group| group.1).fold(0.0, f64::max) - NEGLIGIBLE.ln();
    for ((wanted, log_count), path) in wanted.iter_mut().zip(log_counts).zip(hub_paths) {
        let [a, b] = path.hubs.map(|hub| leader(&leaders, hub));
        *wanted |= log_count > least || (a == b && groups[a].1 > least);
    }
    Ok(())
}
