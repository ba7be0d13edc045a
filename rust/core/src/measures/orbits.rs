//! How often each node takes each of the 15 positions, or orbits, in the connected graphs of up to four
//! nodes.
//!
//! Method. Four-cycles, four-cliques and the tips of diamonds are searched for. Degrees and the triangles on
//! each edge then give the copies of every other pattern, induced or not, and subtracting the copies that lie
//! inside denser patterns leaves the induced ones.
//!
//! Invariant. Counts are exact. They fit 64 bits up to a degree of [`MAX_DEGREE`].
//!
//! Cost. That of the searches in [`ordered`](super::ordered), and for each triangle a bit row of its last
//! node's earlier neighbours.
//!
//! Source. The orbits are numbered as by Przulj, "Biological network comparison using graphlet degree
//! distribution", Bioinformatics 23, 2007. The method is that of Ortmann and Brandes, "Efficient orbit-aware
//! triad and quad census in directed and undirected graphs", Applied Network Science 2, 2017.

use super::bits::{BitMatrix, ones, shared};
use super::ordered::{DegreeOrdered, Triangles, Wedges};
use crate::{Control, Error, Graph, Result};

pub const ORBITS: usize = 15;
/// A node of higher degree could be the centre of more than 2^64 stars.
pub const MAX_DEGREE: u32 = 4_800_000;

/// Roughly the seconds that [`count`] takes on one core. It is too high for a graph with few triangles.
pub fn seconds(ordered: &DegreeOrdered, control: Control) -> Result<f64> {
    /// Rough nanoseconds for a path of two edges, for a triangle, and for each bit of the row that a triangle
    /// intersects. Reading an arc takes about one.
    const WEDGE_NS: f64 = 2.0;
    const TRIANGLE_NS: f64 = 6.0;
    const BIT_NS: f64 = 1.0 / 256.0;
    let mut nanoseconds = 0.0;
    control.for_each(ordered.graph.nodes(), |node| {
        let (scanned, triangles) = Triangles::work_at_most(ordered, node);
        let (earlier, degree) =
            (ordered.earlier_arcs(node).len() as f64, f64::from(ordered.graph.degree(node)));
        nanoseconds += WEDGE_NS * earlier * degree + scanned + triangles * (TRIANGLE_NS + BIT_NS * earlier);
    })?;
    Ok(nanoseconds / 1e9)
}

/// A column for each orbit, with a row for each node of `ordered`.
pub fn count(ordered: &DegreeOrdered, control: Control) -> Result<[Vec<u64>; ORBITS]> {
    let graph = &ordered.graph;
    if graph.max_degree() > MAX_DEGREE {
        let degree = graph.max_degree();
        return Err(Error::Limit(format!(
            "a node has {degree} neighbours, and orbits are counted for at most {MAX_DEGREE}; use another metric"
        )));
    }
    let on_arc = ordered.triangles_on_arcs(control)?;
    let searched = search(ordered, &on_arc, control)?;
    let around = NodeCounts::each(ordered, &on_arc, control)?;
    let mut columns: [_; ORBITS] = std::array::from_fn(|_| vec![0; graph.node_count()]);
    control.for_each(graph.nodes(), |node| {
        let counts = induced(graph, node, &on_arc[ordered.arcs(node)], &around, searched[node as usize]);
        columns.iter_mut().zip(counts).for_each(|(column, count)| column[node as usize] = count);
    })?;
    Ok(columns)
}

/// The counts at one node that the orbits of its neighbours depend on.
struct NodeCounts {
    degree: u64,
    /// Paths of two edges that start here, induced or not.
    paths: u64,
    triangles: u64,
}

impl NodeCounts {
    fn each(ordered: &DegreeOrdered, on_arc: &[u32], control: Control) -> Result<Vec<NodeCounts>> {
        let (graph, mut all) = (&ordered.graph, Vec::with_capacity(ordered.graph.node_count()));
        control.for_each(graph.nodes(), |node| {
            all.push(NodeCounts {
                degree: graph.degree(node).into(),
                paths: graph.neighbours(node).iter().map(|&other| u64::from(graph.degree(other) - 1)).sum(),
                triangles: on_arc[ordered.arcs(node)].iter().map(|&count| u64::from(count)).sum::<u64>() / 2,
            });
        })?;
        Ok(all)
    }
}

/// The orbits of one node, from the densest pattern down.
#[inline(always)]
fn induced(
    graph: &Graph,
    node: u32,
    on_arc: &[u32],
    around: &[NodeCounts],
    searched: SearchedCounts,
) -> [u64; ORBITS] {
    let NodeCounts { degree, paths, triangles } = around[node as usize];
    let mut o = [0; ORBITS];
    for (&other, &common) in graph.neighbours(node).iter().zip(on_arc) {
        let (other, common) = (&around[other as usize], u64::from(common));
        o[4] += other.paths;
        o[6] += pairs(other.degree - 1);
        o[9] += other.triangles - common;
        o[10] += common * other.degree.saturating_sub(2);
        o[13] += pairs(common);
    }
    let spare = degree.saturating_sub(2);
    // One of three consecutive numbers is a multiple of three, and dividing it first avoids an overflow.
    let stars = if spare % 3 == 0 { spare / 3 * pairs(degree) } else { pairs(degree) / 3 * spare };
    // In a clique of four.
    o[14] = searched.cliques_twice / 2;
    // On the chord of a diamond, and at its tip.
    o[13] -= 3 * o[14];
    o[12] = searched.diamond_tips - 3 * o[14];
    // In a triangle with a tail: where the tail joins, elsewhere in the triangle, and at the tail's end.
    o[11] = triangles * spare - 2 * o[13] - 3 * o[14];
    o[10] -= 2 * o[12] + 2 * o[13] + 6 * o[14];
    o[9] -= 2 * o[12] + 3 * o[14];
    // In a cycle of four.
    o[8] = searched.cycles - o[12] - o[13] - 3 * o[14];
    // At the centre of a star, and at a leaf.
    o[7] = stars - o[11] - o[13] - o[14];
    o[6] -= o[9] + o[10] + 2 * o[12] + o[13] + 3 * o[14];
    // Inside a path of four, and at its end.
    o[5] = (degree - 1) * paths - 2 * triangles;
    o[5] -= 2 * o[8] + o[10] + 2 * o[11] + 2 * o[12] + 4 * o[13] + 6 * o[14];
    o[4] -= degree * (degree - 1) + 2 * triangles;
    o[4] -= 2 * o[8] + 2 * o[9] + o[10] + 4 * o[12] + 2 * o[13] + 6 * o[14];
    // In a triangle, inside a path of three, at its end, and on an edge.
    (o[3], o[2], o[1], o[0]) = (triangles, pairs(degree) - triangles, paths - 2 * triangles, degree);
    o
}

#[inline(always)]
fn pairs(items: u64) -> u64 {
    items * items.wrapping_sub(1) / 2
}

/// The copies at one node, induced or not, of the patterns that need a search.
#[derive(Clone, Copy, Default)]
struct SearchedCounts {
    cycles: u64,
    diamond_tips: u64,
    cliques_twice: u64,
}

/// The scratch space and the counts of one worker.
struct OrbitSearch {
    wedges: Wedges,
    triangles: Triangles,
    /// The edges among a node's earlier neighbours.
    among: BitMatrix,
    found: Vec<SearchedCounts>,
}

fn search(ordered: &DegreeOrdered, on_arc: &[u32], control: Control) -> Result<Vec<SearchedCounts>> {
    let new_worker = || OrbitSearch {
        wedges: Wedges::new(ordered),
        triangles: Triangles::new(ordered),
        among: BitMatrix::new(0, 0),
        found: vec![SearchedCounts::default(); ordered.graph.node_count()],
    };
    let mut workers = ordered.visit_nodes(
        control,
        new_worker,
        #[inline(always)]
        |search, node| {
            search.cycles_from(ordered, node, control)?;
            search.triangles_to(ordered, on_arc, node, control)
        },
    )?;
    let mut all = workers.pop().expect("there is always a worker").found;
    for worker in workers {
        control.for_each(all.iter_mut().zip(worker.found), |(all, more)| {
            all.cycles += more.cycles;
            all.diamond_tips += more.diamond_tips;
            all.cliques_twice += more.cliques_twice;
        })?;
    }
    Ok(all)
}

impl OrbitSearch {
    /// Credits the four nodes of each cycle whose first node is `first`.
    #[inline(always)]
    fn cycles_from(&mut self, ordered: &DegreeOrdered, first: u32, control: Control) -> Result<()> {
        if ordered.later_arcs(first).len() < 2 {
            return Ok(());
        }
        self.wedges.count(ordered, ordered.later_arcs(first), control)?;
        let mut cycles = 0;
        for &end in self.wedges.ends() {
            let closed = pairs(self.wedges.to(end));
            self.found[end as usize].cycles += closed;
            cycles += closed;
        }
        if cycles > 0 {
            self.found[first as usize].cycles += cycles;
            for arc in ordered.later_arcs(first) {
                control.check()?;
                let ends = ordered.heads(ordered.onward_arcs(arc));
                let others: u64 = ends.iter().map(|&end| self.wedges.to(end) - 1).sum();
                self.found[ordered.head(arc) as usize].cycles += others;
            }
        }
        Ok(())
    }

    /// Credits the nodes of each triangle and clique whose last node is `last`. A corner of a triangle is the
    /// tip of a diamond for each other triangle on the opposite edge.
    #[inline(always)]
    fn triangles_to(
        &mut self,
        ordered: &DegreeOrdered,
        on_arc: &[u32],
        last: u32,
        control: Control,
    ) -> Result<()> {
        let (around, on_spoke) = (ordered.earlier_neighbours(last), &on_arc[ordered.earlier_arcs(last)]);
        if on_spoke.iter().filter(|&&count| count > 0).count() < 2 {
            return Ok(());
        }
        let (among, found, mut tips) = (&mut self.among, &mut self.found[..], 0);
        among.reset(around.len(), around.len());
        self.triangles.among(
            ordered,
            around,
            control,
            #[inline(always)]
            |middle, first, arc| {
                among.set(middle, [first as u32]);
                among.set(first, [middle as u32]);
                found[around[middle] as usize].diamond_tips += u64::from(on_spoke[first] - 1);
                found[around[first] as usize].diamond_tips += u64::from(on_spoke[middle] - 1);
                tips += u64::from(on_arc[arc] - 1);
            },
        )?;
        // A clique is a triangle among the neighbours, and is met once on each of that triangle's three
        // edges.
        let mut cliques_thrice = 0;
        for (middle, &node) in around.iter().enumerate() {
            control.check()?;
            let (row, mut own) = (among.row(middle), 0);
            for first in ones(row).take_while(|&first| first < middle) {
                let cliques = shared(row, among.row(first));
                found[around[first] as usize].cliques_twice += cliques;
                own += cliques;
            }
            found[node as usize].cliques_twice += own;
            cliques_thrice += own;
        }
        found[last as usize].diamond_tips += tips;
        found[last as usize].cliques_twice += cliques_thrice / 3 * 2;
        Ok(())
    }
}
