//! Connected components.
//!
//! Method. Union-find first joins each node to two of its neighbours, which usually builds most of a giant
//! component. The remaining edges are then read only from nodes outside the largest set so far, so most edges
//! are never read.
//!
//! Invariant. A node's parent never has a larger index than the node, so one pass in order numbers the
//! components.
//!
//! Cost. Nearly linear in the nodes and edges at worst, and usually in the nodes alone.
//!
//! Source. This is Afforest: Sutton, Ben-Nun and Barak, "Optimizing parallel graph connectivity computation
//! via subgraph sampling", IPDPS 2018.

use super::Graph;
use crate::{Control, Result};

/// The component of each node. Components are numbered in the order of their first nodes.
///
/// # Examples
///
/// ```
/// use ntangle_core::graph::Components;
/// use ntangle_core::{Control, Graph};
///
/// let graph = Graph::from_edges(5, [[0, 3], [1, 2], [3, 4]])?;
/// let components = Components::of(&graph, Control::unwatched())?;
/// assert_eq!(components.of_node, [0, 1, 1, 0, 0]);
/// assert_eq!(components.sizes, [3, 2]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Components {
    pub of_node: Vec<u32>,
    pub sizes: Vec<u32>,
}

impl Components {
    pub fn of(graph: &Graph, control: Control) -> Result<Components> {
        /// The neighbours of each node that are joined in the first pass.
        const FIRST: usize = 2;
        let mut parent: Vec<u32> = graph.nodes().collect();
        control.for_each(graph.nodes(), |u| {
            graph.neighbours(u).iter().take(FIRST).for_each(|&v| join(&mut parent, u, v));
        })?;
        let giant = Self::numbered(parent.clone(), control)?;
        let largest = (0..giant.sizes.len() as u32).max_by_key(|&c| giant.sizes[c as usize]);
        control.for_each(graph.nodes().filter(|&u| Some(giant.of_node[u as usize]) != largest), |u| {
            graph.neighbours(u).iter().skip(FIRST).for_each(|&v| join(&mut parent, u, v));
        })?;
        Self::numbered(parent, control)
    }

    /// The components of the nodes `0..nodes` under a list of edges, with no graph built.
    pub fn of_edges(nodes: usize, edges: &[[u32; 2]], control: Control) -> Result<Components> {
        let mut parent: Vec<u32> = (0..nodes as u32).collect();
        control.for_each(edges, |&[u, v]| join(&mut parent, u, v))?;
        Self::numbered(parent, control)
    }

    /// Turns the forest of parents into the number of each node's component.
    fn numbered(mut parent: Vec<u32>, control: Control) -> Result<Components> {
        let mut sizes = Vec::new();
        control.for_each(0..parent.len(), |node| {
            if parent[node] as usize == node {
                parent[node] = sizes.len() as u32;
                sizes.push(0);
            } else {
                parent[node] = parent[parent[node] as usize];
            }
            sizes[parent[node] as usize] += 1;
        })?;
        Ok(Components { of_node: parent, sizes })
    }

    /// The number of nodes in the component of `node`.
    #[inline]
    pub fn size_around(&self, node: u32) -> u32 {
        self.sizes[self.of_node[node as usize] as usize]
    }

    pub fn largest(&self) -> u32 {
        self.sizes.iter().copied().max().unwrap_or(0)
    }
}

/// Joins the sets of two nodes under the smaller of their roots, and halves the paths to those roots.
fn join(parent: &mut [u32], u: u32, v: u32) {
    let mut root = |mut node: u32| {
        while parent[node as usize] != node {
            parent[node as usize] = parent[parent[node as usize] as usize];
            node = parent[node as usize];
        }
        node
    };
    let (a, b) = (root(u), root(v));
    parent[a.max(b) as usize] = a.min(b);
}
