//! The betweenness of nodes and edges.
//!
//! Method. The graph is first made smaller. In a tree that hangs from the rest, each pair has one path, so
//! its betweenness is counted directly, and its nodes become a weight on its root. Twins (nodes with the same
//! neighbours) are interchangeable, so one stands for its class. [`Flow`] then searches what is left.
//!
//! Invariant. Neither reduction changes the result. It is exact up to [`Betweenness::EXACT_NODES`] nodes in a
//! component. A larger one is estimated without bias from a sample of sources, called pivots.
//!
//! Cost. At most the sources times the edges of each reduced component.
//!
//! Source. Brandes (2001), "A faster algorithm for betweenness centrality". For pivots, Brandes and Pich
//! (2007), "Centrality estimation in large networks".

use super::brandes::{Flow, ReducedComponent};
use super::component::{ComponentGraph, sources};
use crate::graph::{Components, Twins};
use crate::{Control, Graph, Result};

/// The number of unordered pairs whose shortest paths use each node and edge. A pair with several such paths
/// is shared equally among them.
///
/// # Examples
///
/// ```
/// use ntangle_core::graph::{Components, Twins};
/// use ntangle_core::measures::paths::Betweenness;
/// use ntangle_core::{Control, Graph};
///
/// let (path, control) = (Graph::from_edges(4, [[0, 1], [1, 2], [2, 3]])?, Control::unwatched());
/// let twins = Twins::of(&path, usize::MAX, control)?.unwrap();
/// let betweenness = Betweenness::of(&path, &Components::of(&path, control)?, &twins, 0, control)?;
/// assert_eq!(betweenness.nodes, [0.0, 2.0, 2.0, 0.0]);
/// assert_eq!(betweenness.edges, [3.0, 4.0, 3.0]);
/// # Ok::<(), ntangle_core::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Betweenness {
    pub nodes: Vec<f64>,
    /// In the order of [`Graph::edges`].
    pub edges: Vec<f64>,
}

/// What is known of each node once the hanging trees have been removed. The graph that is left is the 2-core.
struct HangingTrees {
    /// Its degree in the 2-core, or 0 if it is outside it.
    core_degrees: Vec<u32>,
    /// The nodes that hang from it, and itself.
    sizes: Vec<f64>,
    /// The node that it hangs from, if any, and the betweenness of that edge.
    stems: Vec<(u32, f64)>,
}

impl Betweenness {
    /// Larger components are estimated, without bias, from pivots.
    pub const EXACT_NODES: u32 = 5_000;

    pub fn of(graph: &Graph, parts: &Components, twins: &Twins, seed: u64, control: Control) -> Result<Self> {
        let mut all = Betweenness { nodes: vec![0.0; graph.node_count()], edges: Vec::new() };
        let HangingTrees { core_degrees, sizes: tree_sizes, stems } =
            all.fold_trees(graph, parts, control)?;
        let mut per_arc = vec![0.0; graph.adjacency().len()];
        let class = |node: u32| twins.class_of[node as usize] as usize;
        let in_core = |node: u32| core_degrees[node as usize] > 1;
        ComponentGraph::each(
            graph,
            |node| in_core(node) && twins.first[class(node)] == node,
            control,
            |component| {
                let copies: Vec<_> =
                    component.nodes.iter().map(|&node| f64::from(twins.sizes[class(node)])).collect();
                // No tree hangs from a twin: its first node would be linked to the other twins too.
                let weights: Vec<_> =
                    component.nodes.iter().zip(&copies).map(|(&u, k)| k * tree_sizes[u as usize]).collect();
                let size = parts.size_around(component.nodes[0]);
                let folded = ReducedComponent {
                    component,
                    edges: &component.edges(),
                    copies: &copies,
                    weights: &weights,
                };
                let sources = sources(&weights, (size > Self::EXACT_NODES).then_some(seed));
                let flow =
                    Flow::of(&folded, &sources, control.part(f64::from(size) / graph.node_count() as f64))?;
                all.unfold(graph, twins, &folded, &flow, &mut per_arc, control)
            },
        )?;
        let mut to_class = vec![0.0; twins.class_count()];
        all.edges.reserve_exact(graph.edge_count());
        for u in graph.nodes() {
            control.check()?;
            if in_core(u) {
                let first = twins.first[class(u)];
                all.nodes[u as usize] = all.nodes[first as usize];
                let arcs =
                    graph.neighbours(first).iter().zip(&per_arc[graph.offsets()[first as usize] as usize..]);
                // Going backwards leaves each class with the value of its first node, the one that was
                // searched.
                arcs.rev().for_each(|(&v, &each)| to_class[class(v)] = each);
                to_class[class(u)] = 1.0;
            }
            let later = graph.larger_neighbours(u);
            all.edges.extend(later.iter().map(|&v| match (stems[u as usize], stems[v as usize]) {
                ((parent, flow), _) if parent == v => flow,
                (_, (parent, flow)) if parent == u => flow,
                _ => to_class[class(v)],
            }));
        }
        Ok(all)
    }

    /// Removes leaves until none is left, and counts the pairs whose paths pass through the removed trees.
    fn fold_trees(&mut self, graph: &Graph, parts: &Components, control: Control) -> Result<HangingTrees> {
        let mut degrees: Vec<u32> = graph.nodes().map(|node| graph.degree(node)).collect();
        let mut sizes = vec![1.0; graph.node_count()];
        let mut stems = vec![(u32::MAX, 0.0); graph.node_count()];
        control.for_each(graph.nodes(), |mut leaf| {
            while degrees[leaf as usize] == 1 {
                let Some(&parent) = graph.neighbours(leaf).iter().find(|&&v| degrees[v as usize] > 0) else {
                    break;
                };
                let below = sizes[leaf as usize];
                let outside = f64::from(parts.size_around(leaf)) - below;
                stems[leaf as usize] = (parent, below * outside);
                self.nodes[parent as usize] += below * (outside - sizes[parent as usize]);
                sizes[parent as usize] += below;
                degrees[leaf as usize] = 0;
                degrees[parent as usize] -= 1;
                leaf = parent;
            }
        })?;
        Ok(HangingTrees { core_degrees: degrees, sizes, stems })
    }

    /// Shares the flow through each class among its twins, and adds the pairs within each class, which the
    /// search skips.
    fn unfold(
        &mut self,
        graph: &Graph,
        twins: &Twins,
        folded: &ReducedComponent,
        flow: &Flow,
        per_arc: &mut [f64],
        control: Control,
    ) -> Result<()> {
        let ReducedComponent { component, copies, .. } = *folded;
        // What each edge of an unlinked twin carries to the other twins, two steps away.
        let mut to_twins = vec![0.0; component.size()];
        for (place, &node) in component.nodes.iter().enumerate() {
            control.check()?;
            self.nodes[node as usize] += flow.through[place] / 2.0 / copies[place];
            if copies[place] > 1.0 && !twins.is_clique[twins.class_of[node as usize] as usize] {
                to_twins[place] = (copies[place] - 1.0) / f64::from(graph.degree(node));
                for &v in component.neighbours(place) {
                    self.nodes[component.nodes[v as usize] as usize] += to_twins[place] * copies[place] / 2.0;
                }
            }
        }
        control.for_each(folded.edges.iter().zip(&flow.along), |(&[u, v], along)| {
            let edges = copies[u as usize] * copies[v as usize];
            let each = along / 2.0 / edges + to_twins[u as usize] + to_twins[v as usize];
            let (u, v) = (component.nodes[u as usize], component.nodes[v as usize]);
            for (from, to) in [(u, v), (v, u)] {
                let place = graph.neighbours(from).partition_point(|&other| other < to);
                per_arc[graph.offsets()[from as usize] as usize + place] = each;
            }
        })
    }
}
