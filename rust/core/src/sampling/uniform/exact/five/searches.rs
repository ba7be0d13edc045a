//! The searches behind the counts of five nodes, in order of falling degree.
//!
//! Method. Squares and pentagons are found from their first node, by the paths of two edges that start there.
//! Each node also lists the edges among its neighbours. Those give the patterns around its triangles, and the
//! cliques of which it is the last node.
//!
//! Invariant. Each node's share of the sums is computed from the graph alone, so any worker may take any node.
//!
//! Cost. A few steps for most paths of two edges and for each triangle, and one for each clique of four.

use super::Graphlet::*;
use super::tips::{Rim, TipCounter};
use super::{Sums, choose};
use crate::graph::BitRows;
use crate::measures::bits::{BitMatrix, ones, shared};
use crate::measures::ordered::{DegreeOrdered, Triangles, Wedges};
use crate::measures::triangles;
use crate::{Control, Graph, Result};

/// Listing the subgraphs is quicker where the squared degree at the end of an edge averages less than this.
const MIN_MEAN_SQUARED_DEGREE: f64 = 16.0;
/// A node of this degree gets a bit row, so that its list need not be read from each of its neighbours.
const HUB_DEGREE: u32 = 256;
/// Roughly the nanoseconds for each edge. This and the next four were fitted to real and random graphs.
const EDGE_COST: f64 = 100.0;
/// The same for each unit of the sum of the edges' smaller degrees, which bounds the search for cycles.
const CYCLE_COST: f64 = 3.0;
/// The same for each side of a triangle.
const TRIANGLE_SIDE_COST: f64 = 12.0;
/// The same for each path of two edges that is listed as a common neighbour.
const WEDGE_COST: f64 = 5.0;
/// The same for each diamond. Diamonds are counted many to a word, and they bound the cliques of four.
const DIAMOND_COST: f64 = 0.15;

/// Roughly the nanoseconds that it takes, or any figure above `affordable` if it takes longer than that.
/// Infinite if the graph is so sparse that listing wins.
pub fn cost(graph: &Graph, affordable: f64, control: Control) -> Result<f64> {
    let (edges, mut cubes) = (graph.edge_count() as f64, 0.0);
    control.for_each(graph.nodes(), |node| cubes += f64::from(graph.degree(node)).powi(3))?;
    if cubes <= MIN_MEAN_SQUARED_DEGREE * 2.0 * edges {
        return Ok(f64::INFINITY);
    }
    let mut cost = EDGE_COST * edges;
    if cost <= affordable {
        control.for_each(graph.edges(), |[u, v]| {
            cost += CYCLE_COST * f64::from(graph.degree(u).min(graph.degree(v)))
        })?;
    }
    if cost > affordable {
        return Ok(cost);
    }
    control.for_each(triangles::per_edge(graph, control)?, |count| {
        cost += TRIANGLE_SIDE_COST * f64::from(count) + DIAMOND_COST * f64::from(count).powi(2) / 2.0;
    })?;
    // Each node reads about half of each neighbour's row, but for the largest two.
    control.for_each(graph.nodes(), |node| {
        let (mut all, mut largest, mut second) = (0, 0, 0);
        for degree in graph.neighbours(node).iter().map(|&other| graph.degree(other)) {
            (all, second, largest) = (all + degree, second.max(degree.min(largest)), largest.max(degree));
        }
        cost += WEDGE_COST * f64::from(all - largest - second) / 2.0;
    })?;
    Ok(cost)
}

pub fn sums(graph: &Graph, control: Control) -> Result<Sums> {
    let ordered = &DegreeOrdered::of(graph, control)?;
    let on_arc = &ordered.triangles_on_arcs(control)?;
    let hubs = &BitRows::new(&ordered.graph, HUB_DEGREE, control)?;
    let new_worker = || GraphletCounter {
        ordered,
        on_arc,
        wedges: Wedges::new(ordered),
        triangles: Triangles::new(ordered),
        tips: TipCounter::new(ordered, on_arc, hubs),
        rim: Rim::new(),
        among_earlier: BitMatrix::new(0, 0),
        sums: Sums::default(),
    };
    let workers = ordered.visit_nodes(
        control,
        new_worker,
        #[inline(always)]
        |search, node| search.visit(node, control),
    )?;
    Ok(workers.into_iter().map(|search| search.sums).fold(Sums::default(), Sums::plus))
}

struct GraphletCounter<'a> {
    ordered: &'a DegreeOrdered,
    on_arc: &'a [u32],
    wedges: Wedges,
    triangles: Triangles,
    tips: TipCounter<'a>,
    rim: Rim,
    /// The lower triangle of the edges among a node's earlier neighbours.
    among_earlier: BitMatrix,
    sums: Sums,
}

impl GraphletCounter<'_> {
    #[inline(always)]
    fn visit(&mut self, u: u32, control: Control) -> Result<()> {
        let (graph, on_spoke) = (&self.ordered.graph, &self.on_arc[self.ordered.arcs(u)]);
        self.sums
            .add_node(graph.neighbours(u).iter().map(|&v| graph.degree(v)).zip(on_spoke.iter().copied()));
        if !self.ordered.later_arcs(u).is_empty() {
            self.wedges.count(self.ordered, self.ordered.later_arcs(u), control)?;
            self.add_squares(u, control)?;
            self.add_pentagons(u, control)?;
        }
        self.rim.clear();
        if on_spoke.iter().any(|&count| count > 0) {
            self.add_rim(u, control)?;
            self.add_cliques(u, control)?;
        }
        if graph.degree(u) > 2 {
            self.tips.visit(u, &mut self.rim, &mut self.wedges, &mut self.sums, control)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn spare_edges(&self, node: u32) -> i64 {
        i64::from(self.ordered.graph.degree(node)) - 2
    }

    /// The squares whose first node is `u`, with a tail at any node or a roof on any edge.
    #[inline(always)]
    fn add_squares(&mut self, u: u32, control: Control) -> Result<()> {
        let (mut squares, mut tails, mut roofs) = (0, 0, 0);
        for &end in self.wedges.ends().iter().filter(|&&end| self.wedges.to(end) > 1) {
            let closed = choose(self.wedges.to(end) as i64, 2);
            squares += closed;
            tails += closed * i128::from(self.spare_edges(u) + self.spare_edges(end));
        }
        for arc in self.ordered.later_arcs(u).filter(|_| squares > 0) {
            control.check()?;
            let (onward, mut through, mut roofs_beyond) = (self.ordered.onward_arcs(arc), 0, 0);
            for (&end, &on_edge) in self.ordered.heads(onward.clone()).iter().zip(&self.on_arc[onward]) {
                let others = self.wedges.to(end) - 1;
                through += others;
                roofs_beyond += others * u64::from(on_edge);
            }
            tails += i128::from(through) * i128::from(self.spare_edges(self.ordered.head(arc)));
            roofs += i128::from(through * u64::from(self.on_arc[arc]) + roofs_beyond);
        }
        self.sums[Banner] += tails;
        self.sums[House] += roofs;
        self.sums.squares += squares;
        Ok(())
    }

    /// The pentagons whose first node is `u`: two paths from it whose ends are linked. Pairs of paths that share
    /// their middle node are counted too, and [`add_rim`](Self::add_rim) takes those away.
    #[inline(always)]
    fn add_pentagons(&mut self, u: u32, control: Control) -> Result<()> {
        let (ordered, wedges, mut pentagons) = (self.ordered, &self.wedges, 0);
        for &x in wedges.ends() {
            control.check()?;
            let linked: u64 = ordered.earlier_neighbours(x).iter().map(|&y| wedges.to(y)).sum();
            pentagons += i128::from(wedges.to(x)) * i128::from(linked);
        }
        // Neither path may pass through the end of the other. Where both do, that has been taken away twice.
        let mut both_pass_twice = 0;
        for arc in ordered.later_arcs(u) {
            let paths = wedges.to(ordered.head(arc));
            pentagons -= i128::from(paths * ordered.onward_arcs(arc).len() as u64);
            both_pass_twice += paths;
        }
        self.sums[Pentagon] += pentagons + i128::from(both_pass_twice / 2);
        Ok(())
    }

    /// Lists the edges among the neighbours of `u`, and adds the patterns that each such triangle gives.
    #[inline(always)]
    fn add_rim(&mut self, u: u32, control: Control) -> Result<()> {
        let (ordered, on_arc, earlier) = (self.ordered, self.on_arc, self.ordered.earlier_arcs(u).len());
        let (around, on_spoke, rim) = (ordered.graph.neighbours(u), &on_arc[ordered.arcs(u)], &mut self.rim);
        let among_earlier = &mut self.among_earlier;
        among_earlier.reset(earlier, earlier);
        let (mut diamonds, mut fans, mut false_pentagons) = (0, 0, 0);
        self.triangles.among(
            ordered,
            around,
            control,
            #[inline(always)]
            |middle, first, arc| {
                rim.push(middle, first);
                diamonds += i64::from(on_arc[arc] - 1);
                fans += i128::from(u64::from(on_spoke[middle] - 1) * u64::from(on_spoke[first] - 1));
                if middle < earlier {
                    among_earlier.set(middle, [first as u32]);
                    // Each neighbour of a corner that comes before the whole triangle took it for a pentagon.
                    let before_middle = arc - ordered.arcs(around[middle]).start;
                    false_pentagons +=
                        (ordered.earlier_arcs(around[first]).len() + before_middle + first) as i64;
                }
            },
        )?;
        self.sums[Pentagon] -= i128::from(false_pentagons);
        self.sums[Kite] += i128::from(diamonds) * i128::from(self.spare_edges(u));
        self.sums[Fan] += fans;
        Ok(())
    }

    /// The cliques of five whose last node is `u`: cliques of four among its earlier neighbours.
    #[inline(always)]
    fn add_cliques(&mut self, u: u32, control: Control) -> Result<()> {
        let (rows, earlier) = (&self.among_earlier, self.ordered.earlier_arcs(u).len());
        if earlier < 4 {
            return Ok(());
        }
        let mut common = vec![0; rows.words];
        for fourth in 3..earlier {
            let mut cliques = 0;
            for third in ones(rows.row(fourth)) {
                control.check()?;
                let common = &mut common[..=third / 64];
                for ((both, ours), theirs) in common.iter_mut().zip(rows.row(fourth)).zip(rows.row(third)) {
                    *both = ours & theirs;
                }
                for second in ones(common) {
                    cliques += shared(common, rows.row(second));
                }
            }
            self.sums[Clique] += i128::from(cliques);
        }
        Ok(())
    }
}
