//! The `bipartite` group of features: measures of a graph with two sides, and of its projection on each.
//!
//! Method. The *projection* on one side links two of its nodes if they have a common neighbour. The nodes of
//! that side are called its *members*. A projection is built in one of three ways: as a graph if it is
//! sparse, as a matrix of bits if it is dense, and from a sample of the members if it is dense and very
//! large.
//!
//! Cost. That of the projections, which is at most quadratic in the members or else within [`MOST_STEPS`],
//! and that of the [`Distances`].
//!
//! Source. Latapy, Magnien and Del Vecchio, "Basic notions for the analysis of large two-mode networks",
//! Social Networks 30, 2008.

mod dense;
mod sampled;
mod sparse;

use super::local::{DegreeMixing, pairs};
use super::paths::Distances;
use super::summary::{FeatureRow, Moments};
use super::wl::Colours;
use crate::graph::Components;
use crate::{Control, Error, Graph, Result};

/// The most bits that the dense method may hold, which is 400 MB.
const MOST_BITS: f64 = 3.2e9;
/// The most steps that the sparse method may take. A step is one look at a neighbour in a search for
/// triangles.
const MOST_STEPS: f64 = 1e10;
/// Listing, sorting and storing one link of a sparse projection counts as this many steps.
const STEPS_PER_LINK: f64 = 100.0;

/// The rounds of colour refinement that choose between two halves of equal size. Each costs a pass over the
/// edges, and lets a node's colour see one step further.
const TIE_ROUNDS: usize = 3;

/// One side: its nodes, those of the other side, and each node's position on its own side.
struct Side<'a> {
    graph: &'a Graph,
    members: &'a [u32],
    others: &'a [u32],
    position: &'a [u32],
    seed: u64,
}

/// The graph on one side's nodes that links those with a common neighbour.
struct Projection {
    /// For each member: its degree and triangles here, and its summed Jaccard index with its neighbours.
    degrees: Vec<u32>,
    triangles: Vec<u64>,
    similarity: Vec<f64>,
    mixing: DegreeMixing,
    /// For each node of the other side: its ordered pairs of neighbours with a second common neighbour.
    redundant: Vec<u64>,
}

impl Side<'_> {
    fn project(&self, control: Control) -> Result<Projection> {
        let (size, others) = (self.members.len() as f64, self.others.len() as f64);
        // Each node of the other side makes a clique, whose pairs are listed and whose triangles are found.
        let degrees = self.others.iter().map(|&x| f64::from(self.graph.degree(x)));
        let steps: f64 = degrees.map(|degree| pairs(degree) * (STEPS_PER_LINK + degree)).sum();
        let is_dense = size * size < steps;
        if is_dense && sampled::suits(self) {
            sampled::project(self, control)
        } else if is_dense && size * (size + 2.0 * others) <= MOST_BITS {
            dense::project(self, control)
        } else if steps <= MOST_STEPS {
            sparse::project(self, control)
        } else {
            Err(Error::Limit(format!(
                "its sides of {size} and {others} nodes are too large for so dense a projection (any density is \
                 within the limit up to 32,000 nodes a side); leave 'bipartite' out of include="
            )))
        }
    }
}

/// The sides of a graph that declares none, as whether each node is on the second.
///
/// The smaller half of each component goes first. Of two equal halves, the one whose degrees vary more goes
/// first, and after that their Weisfeiler-Lehman colours decide. The names of the nodes therefore matter only
/// if the two halves look alike in all these ways.
pub fn infer_sides(graph: &Graph, control: Control) -> Result<Vec<bool>> {
    let (mut half_of, mut stack) = (vec![None; graph.node_count()], Vec::new());
    for start in graph.nodes() {
        stack.push((start, false));
        while let Some((u, half)) = stack.pop() {
            control.check()?;
            if half_of[u as usize].is_none() {
                half_of[u as usize] = Some(half);
                let unseen = graph.neighbours(u).iter().filter(|&&v| half_of[v as usize].is_none());
                stack.extend(unseen.map(|&v| (v, !half)));
            }
        }
    }
    let components = Components::of(graph, control)?;
    let colours = Colours::refine(graph, None, None, TIE_ROUNDS, control)?;
    let place =
        |node: u32| (components.of_node[node as usize] as usize, half_of[node as usize] == Some(true));
    // For each half of each component: its nodes, minus its squared degrees, and the sum of its colours.
    let mut keys = vec![[(0u32, 0i64, 0u64); 2]; components.sizes.len()];
    control.for_each(graph.nodes().zip(colours.round(TIE_ROUNDS)), |(node, &colour)| {
        let (component, half) = place(node);
        let key = &mut keys[component][usize::from(half)];
        *key = (key.0 + 1, key.1 - i64::from(graph.degree(node)).pow(2), key.2.wrapping_add(colour));
    })?;
    Ok(graph
        .nodes()
        .map(place)
        .map(|(component, half)| half != (keys[component][1] < keys[component][0]))
        .collect())
}

/// Adds the group's features to `row`. `second` is true for the nodes of the second side.
pub fn describe(
    graph: &Graph,
    second: &[bool],
    seed: u64,
    row: &mut FeatureRow,
    control: Control,
) -> Result<()> {
    if second.len() != graph.node_count()
        || graph.edges().any(|[u, v]| second[u as usize] == second[v as usize])
    {
        return Err(Error::Input("it has a link within one side, so it has no bipartite features".into()));
    }
    let (mut members, mut position) = ([Vec::new(), Vec::new()], Vec::new());
    for node in graph.nodes() {
        let side = &mut members[usize::from(second[node as usize])];
        position.push(side.len() as u32);
        side.push(node);
    }
    let side = |own: usize| Side {
        graph,
        members: &members[own],
        others: &members[1 - own],
        position: &position,
        seed,
    };
    let projections = [side(0).project(control.part(0.4))?, side(1).project(control.part(0.4))?];
    let distances = Distances::of(graph, seed, control.part(0.2))?;

    let own = |node: u32| (usize::from(second[node as usize]), position[node as usize] as usize);
    let clustering = graph.nodes().map(own).map(|(side, place)| {
        projections[side].similarity[place] / f64::from(projections[side].degrees[place].max(1))
    });
    // Scaled by the least sum of distances that a node of its side could have (Borgatti and Halgin).
    let closeness = graph.nodes().zip(distances.closeness()).map(|(node, closeness)| {
        let least = members[1 - own(node).0].len() + 2 * (members[own(node).0].len() - 1);
        closeness * least as f64 / f64::from(distances.reached[node as usize].max(1))
    });
    let redundancy = graph.nodes().filter(|&node| graph.degree(node) > 1).map(|node| {
        let (side, place) = own(node);
        projections[1 - side].redundant[place] as f64 / 2.0 / pairs(f64::from(graph.degree(node)))
    });
    row.put("bipartite_mean_degree", graph.adjacency().len() as f64 / graph.node_count() as f64);
    row.put("bipartite_clustering_mean", Moments::unweighted(clustering).mean);
    for (name, moments) in
        [("closeness", Moments::unweighted(closeness)), ("redundancy", Moments::unweighted(redundancy))]
    {
        row.put(format_args!("bipartite_{name}_mean"), moments.mean);
        row.put(format_args!("bipartite_{name}_variance"), moments.variance);
    }
    for (name, projection) in ["first", "second"].into_iter().zip(&projections) {
        let degrees = projection.degrees.iter().map(|&degree| f64::from(degree));
        let clustering =
            degrees.clone().zip(&projection.triangles).map(|(d, &t)| t as f64 / pairs(d).max(1.0));
        row.put(format_args!("{name}_projection_assortativity"), projection.mixing.assortativity());
        row.put(format_args!("{name}_projection_mean_degree"), Moments::unweighted(degrees).mean);
        row.put(format_args!("{name}_projection_clustering_mean"), Moments::unweighted(clustering).mean);
        row.put(
            format_args!("{name}_projection_triangles"),
            (projection.triangles.iter().sum::<u64>() / 3) as f64,
        );
    }
    Ok(())
}
