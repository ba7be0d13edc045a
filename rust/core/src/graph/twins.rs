//! Classes of interchangeable nodes.
//!
//! Two nodes are *twins* if they have the same neighbours, apart from each other. A class of twins is a
//! clique or an independent set, and two classes are joined fully or not at all.
//!
//! Method. Each node's neighbours are hashed as a sum, once without the node itself and once with it. A node
//! with the hash of an earlier class is then compared with that class's first node.
//!
//! Invariant. That comparison is exact, so a hash collision can never join nodes that are not twins.
//!
//! Cost. Linear in the nodes and edges.

use std::collections::HashMap;

use super::Graph;
use crate::random::Random;
use crate::{Control, Result};

/// The class of each node. Classes are numbered in the order of their first nodes.
///
/// # Examples
///
/// ```
/// use ntangle_core::graph::Twins;
/// use ntangle_core::{Control, Graph};
///
/// // The leaves of a star are twins.
/// let star = Graph::from_edges(4, [[0, 1], [0, 2], [0, 3]])?;
/// let twins = Twins::of(&star, usize::MAX, Control::unwatched())?.unwrap();
/// assert_eq!(twins.class_of, [0, 1, 1, 1]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Twins {
    pub class_of: Vec<u32>,
    /// The first node of each class.
    pub first: Vec<u32>,
    pub sizes: Vec<u32>,
    /// Whether the class has two nodes or more, and they are linked.
    pub is_clique: Vec<bool>,
}

impl Twins {
    /// `None` as soon as there are more than `most_classes`, which costs little on a graph without twins.
    pub fn of(graph: &Graph, most_classes: usize, control: Control) -> Result<Option<Twins>> {
        let hash = |node: u32| Random::stream(node.into(), &[]).bits();
        let mut twins = Twins::default();
        // Each class is filed under its neighbours, and under its neighbours with its first node.
        let mut filed: HashMap<u64, u32> = HashMap::with_capacity(2 * most_classes.min(64));
        for node in graph.nodes() {
            control.check()?;
            let open = graph.neighbours(node).iter().fold(0, |sum, &other| hash(other).wrapping_add(sum));
            let keys = [open, open.wrapping_add(hash(node))];
            let found = keys.iter().zip([false, true]).find_map(|(key, linked)| {
                let class = *filed.get(key)? as usize;
                are_twins(graph, twins.first[class], node).then_some((class, linked))
            });
            let (class, linked) = found.unwrap_or((twins.first.len(), false));
            if found.is_none() {
                if class == most_classes {
                    return Ok(None);
                }
                filed.extend(keys.map(|key| (key, class as u32)));
                twins.first.push(node);
                twins.sizes.push(0);
                twins.is_clique.push(false);
            }
            twins.class_of.push(class as u32);
            twins.sizes[class] += 1;
            twins.is_clique[class] = linked;
        }
        Ok(Some(twins))
    }

    pub fn class_count(&self) -> usize {
        self.first.len()
    }

    /// Whether each node of class `a` is linked to each other node of class `b`.
    pub fn joined(&self, graph: &Graph, a: usize, b: usize) -> bool {
        if a == b {
            self.is_clique[a]
        } else {
            graph.neighbours(self.first[a]).binary_search(&self.first[b]).is_ok()
        }
    }
}

fn are_twins(graph: &Graph, u: u32, v: u32) -> bool {
    let without = |node, left_out| graph.neighbours(node).iter().filter(move |&&other| other != left_out);
    without(u, v).eq(without(v, u))
}
