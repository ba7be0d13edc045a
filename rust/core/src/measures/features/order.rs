//! An order of the nodes that follows from the structure, so that seeded walks ignore the nodes' names.
//!
//! Collections hold many copies of the same small graph. If sampling noise told them apart, a classifier
//! would learn that noise.
//!
//! Method. Nodes are sorted by their colours after a few rounds of colour refinement. While nodes that are
//! not twins still tie, one class of them is given a new colour, and the refinement goes on.
//!
//! Cost. A few passes over the edges, and then at most [`BUDGET`] steps. So this is not a full canonical
//! form, and the order in a large, symmetric graph may still depend on the names.

use crate::graph::Twins;
use crate::random::Random;
use crate::sorting::sort_by_key;
use crate::{Control, Graph, Result};

/// The rounds of refinement before each attempt to break a tie. Each lets a node's colour see one step
/// further.
const ROUNDS: usize = 3;
/// The steps that may be spent on breaking ties, where a step reads one arc. Only small graphs have many
/// copies, so only they need it.
const BUDGET: usize = 30_000;

/// Hashing and sorting a node counts as this many steps.
const STEPS_PER_NODE: usize = 8;

pub fn by_structure(graph: &Graph, twins: &Twins, control: Control) -> Result<Vec<u32>> {
    let scramble = |colour: u64| Random::stream(colour, &[]).bits();
    let class = |node: u32| twins.class_of[node as usize];
    let mut colours: Vec<u64> = graph.nodes().map(|node| scramble(graph.degree(node).into())).collect();
    let mut order: Vec<u32> = graph.nodes().collect();
    for _ in 0..=BUDGET / (ROUNDS * (graph.adjacency().len() + STEPS_PER_NODE * order.len()) + 1) {
        for _ in 0..ROUNDS {
            let mut next = Vec::with_capacity(colours.len());
            control.for_each(graph.nodes().zip(&colours), |(u, own)| {
                let around = graph.neighbours(u).iter().map(|&v| colours[v as usize]);
                next.push(scramble(around.fold(own.rotate_left(17), u64::wrapping_add)));
            })?;
            colours = next;
        }
        sort_by_key(&mut order, |&node| (colours[node as usize], class(node)), control)?;
        // Twins may come in any order. Of other nodes that look alike, one class is singled out.
        let is_tied = |&[u, v]: &[u32; 2]| colours[u as usize] == colours[v as usize] && class(u) != class(v);
        let Some([tied, _]) = order.windows(2).map(|pair| [pair[0], pair[1]]).find(is_tied) else { break };
        graph.nodes().filter(|&node| class(node) == class(tied)).for_each(|node| colours[node as usize] ^= 1);
    }
    Ok(order)
}
