//! Strongly connected components.
//!
//! Method. A depth-first search keeps the nodes whose component is still open on a stack. A node that reaches
//! nothing lower on that stack closes a component. The search keeps its own path too, so a long chain cannot
//! overflow the thread's stack.
//!
//! Cost. Linear in the nodes and arcs.
//!
//! Source. Tarjan (1972).

use super::Digraph;
use crate::graph::OUT;
use crate::{Control, Result};

const UNSET: u32 = u32::MAX;

/// Components are numbered so that every arc between two of them leads to the lower number.
pub struct StrongComponents {
    of_node: Vec<u32>,
    /// The nodes by component, each in the order in which the search reached them, and where each component
    /// starts.
    members: Vec<u32>,
    starts: Vec<usize>,
}

/// A node on the search's path.
struct Visit {
    node: u32,
    /// How many of its neighbours have been looked at.
    seen: usize,
    /// The lowest place on the stack of open nodes that it is known to reach.
    lowest: u32,
}

impl StrongComponents {
    pub fn of(digraph: &Digraph, control: Control) -> Result<Self> {
        let graph = digraph.graph;
        let (mut of_node, mut places) = (vec![UNSET; graph.node_count()], vec![UNSET; graph.node_count()]);
        let (mut members, mut starts) = (Vec::with_capacity(graph.node_count()), vec![0]);
        let (mut open, mut path) = (Vec::new(), Vec::<Visit>::new());
        for root in graph.nodes() {
            let mut next = (places[root as usize] == UNSET).then_some(root);
            loop {
                control.check()?;
                if let Some(node) = next.take() {
                    places[node as usize] = open.len() as u32;
                    path.push(Visit { node, seen: 0, lowest: open.len() as u32 });
                    open.push(node);
                }
                let Some(visit) = path.last_mut() else { break };
                let (neighbours, ways) = (graph.neighbours(visit.node), digraph.ways(visit.node));
                while next.is_none() && visit.seen < neighbours.len() {
                    let other = neighbours[visit.seen] as usize;
                    if ways[visit.seen] & OUT != 0 && of_node[other] == UNSET {
                        next = (places[other] == UNSET).then_some(other as u32);
                        visit.lowest = visit.lowest.min(places[other]);
                    }
                    visit.seen += 1;
                }
                if next.is_some() {
                    continue;
                }
                let Visit { node, lowest, .. } = *visit;
                path.pop();
                if lowest == places[node as usize] {
                    open[lowest as usize..]
                        .iter()
                        .for_each(|&member| of_node[member as usize] = starts.len() as u32 - 1);
                    members.extend(open.drain(lowest as usize..));
                    starts.push(members.len());
                } else if let Some(parent) = path.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
            }
        }
        Ok(StrongComponents { of_node, members, starts })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn members(&self, component: usize) -> &[u32] {
        &self.members[self.starts[component]..self.starts[component + 1]]
    }

    pub fn largest(&self) -> usize {
        self.starts.windows(2).map(|span| span[1] - span[0]).max().unwrap_or(0)
    }

    /// Whether each of the two nodes can reach the other.
    #[inline]
    pub fn joins(&self, u: u32, v: u32) -> bool {
        self.of_node[u as usize] == self.of_node[v as usize]
    }
}
