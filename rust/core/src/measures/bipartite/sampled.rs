//! The dense projection of a long side, estimated from a sample of its nodes.
//!
//! Method. The members are put in order of degree and cut into equal runs, and one of each run is drawn. The
//! sample is projected exactly. Each member then gets the shares and means of the one drawn from its run.
//!
//! Invariant. It is used only if nearly every link leads to a node that keeps many neighbours in the sample.
//!
//! Cost. Linear in the links, where the exact projection is quadratic in the members.

use super::{Projection, Side};
use crate::measures::local::pairs;
use crate::random::Random;
use crate::{Control, Graph, Result};

/// A side of up to this many nodes takes about a second, so it is not sampled.
const MOST_EXACT: usize = 16_384;
/// The size of the sample. Means and totals are then within about 1%.
const SAMPLED: usize = 4096;
/// A node of the other side is called *thin* if it would keep fewer neighbours than this in the sample.
const FEWEST_KEPT: usize = 10;
/// The links of thin nodes, as a share of the members, past which a sample would miss too much.
const MOST_THIN: f64 = 0.01;

/// Whether the side is large enough to need a sample, and a sample would represent it.
pub fn suits(side: &Side) -> bool {
    let size = side.members.len();
    let degrees = side.others.iter().map(|&node| side.graph.degree(node) as usize);
    let thin: usize = degrees.filter(|degree| degree * SAMPLED < FEWEST_KEPT * size).sum();
    size > MOST_EXACT && thin as f64 <= MOST_THIN * size as f64
}

pub fn project(side: &Side, control: Control) -> Result<Projection> {
    let size = side.members.len();
    let mut order: Vec<_> = (0..size).collect();
    order.sort_by_key(|&member| side.graph.degree(side.members[member]));
    let runs: Vec<_> =
        (0..SAMPLED).map(|run| &order[run * size / SAMPLED..(run + 1) * size / SAMPLED]).collect();
    // In the sample's graph, the drawn members come first, and then the whole other side.
    let (mut random, mut links) = (Random::stream(side.seed, &[]), Vec::new());
    control.for_each((0..).zip(&runs), |(drawn, run)| {
        let neighbours = side.graph.neighbours(side.members[run[random.below(run.len() as u64) as usize]]);
        links.extend(neighbours.iter().map(|&x| [drawn, SAMPLED as u32 + side.position[x as usize]]));
    })?;
    let graph = &Graph::from_edges(SAMPLED + side.others.len(), links)?;
    let nodes: Vec<_> = graph.nodes().collect();
    let (members, others) = nodes.split_at(SAMPLED);
    let position: Vec<_> = members.iter().copied().chain(0..others.len() as u32).collect();
    let sample = Side { graph, members, others, position: &position, seed: side.seed }.project(control)?;

    let (mut degrees, mut triangles, mut similarity) = (vec![0; size], vec![0; size], vec![0.0; size]);
    for (drawn, run) in runs.into_iter().enumerate() {
        let seen = f64::from(sample.degrees[drawn]);
        let degree = (seen * (size - 1) as f64 / (SAMPLED - 1) as f64).round();
        for &member in run {
            degrees[member] = degree as u32;
            triangles[member] =
                (sample.triangles[drawn] as f64 / pairs(seen).max(1.0) * pairs(degree)) as u64;
            similarity[member] = sample.similarity[drawn] / seen.max(1.0) * degree;
        }
    }
    let scaled = |((&seen, &kept), &whole): ((&u64, &u32), &u32)| {
        let (kept, whole) = (pairs(graph.degree(kept).into()), pairs(side.graph.degree(whole).into()));
        (seen as f64 / kept.max(1.0) * whole).round() as u64
    };
    let redundant = sample.redundant.iter().zip(others).zip(side.others).map(scaled).collect();
    Ok(Projection { degrees, triangles, similarity, mixing: sample.mixing, redundant })
}
