//! A sparse projection, built as a graph.
//!
//! Method. Walking two steps from a member reaches each of its neighbours in the projection once for each
//! neighbour that they share.
//!
//! Cost. The sum of the squared degrees on the other side, and then the triangles of the projection.

use super::{Projection, Side};
use crate::graph::{Listing, NodeIds, clean};
use crate::measures::local::DegreeMixing;
use crate::measures::triangles;
use crate::{Control, Result};

pub fn project(side: &Side, control: Control) -> Result<Projection> {
    let Side { graph, members, others, position, .. } = *side;
    let place = |node: &u32| position[*node as usize] as usize;
    let (mut common, mut met) = (vec![0u32; members.len()], Vec::new());
    let (mut links, mut similarity, mut redundant) = (Vec::new(), Vec::new(), vec![0; others.len()]);
    for (own, &u) in members.iter().enumerate() {
        control.check()?;
        for v in graph.neighbours(u).iter().flat_map(|&x| graph.neighbours(x)).filter(|&&v| v != u) {
            if common[place(v)] == 0 {
                met.push(*v);
            }
            common[place(v)] += 1;
        }
        for x in graph.neighbours(u) {
            redundant[place(x)] +=
                graph.neighbours(*x).iter().filter(|v| common[place(v)] > 1).count() as u64;
        }
        links.extend(met.iter().filter(|&&v| v > u).map(|v| [own as u32, place(v) as u32]));
        similarity.push(met.drain(..).fold(0.0, |sum, v| {
            let both = std::mem::take(&mut common[place(&v)]);
            sum + f64::from(both) / f64::from(graph.degree(u) + graph.degree(v) - both)
        }));
    }
    let projected = clean(Listing::unweighted(NodeIds::range(0, members.len()), links), None, control)?.graph;
    let triangles = triangles::per_node(&projected, &triangles::per_edge(&projected, control)?, control)?;
    let degrees = projected.nodes().map(|node| projected.degree(node)).collect();
    let mixing = DegreeMixing::of(&projected, control)?;
    control.advance(1.0)?;
    Ok(Projection { degrees, triangles, similarity, mixing, redundant })
}
