//! How often each node takes each of the 13 positions, or orbits, in the directed graphlets of up to three
//! nodes.
//!
//! Method. A graphlet has one arc for each linked pair of its nodes, so a mutual pair takes part once in each
//! direction, as in the authors' counter. In-degrees and out-degrees give the paths of two arcs. Each
//! triangle is then visited, to count it and to take away the paths that it closes.
//!
//! Invariant. Counts are exact, and below 2^63.
//!
//! Cost. That of listing the [`Triangles`].
//!
//! Source. The orbits are numbered as by Sarajlic, Malod-Dognin, Yaveroglu and Przulj, "Graphlet-based
//! characterization of directed networks", Scientific Reports 6, 2016.

use std::sync::LazyLock;

use super::directed::turned;
use super::ordered::{DegreeOrdered, Triangles};
use crate::graph::{IN, OUT};
use crate::{Control, Result};

pub const ORBITS: usize = 13;

/// The tail and the head of an arc.
const TAIL: usize = 0;
const HEAD: usize = 1;
/// The three nodes of `a -> b -> c`.
const CHAIN_START: usize = 2;
const CHAIN_MIDDLE: usize = 3;
const CHAIN_END: usize = 4;
/// The ends and the middle of `a <- b -> c`.
const FORK_END: usize = 5;
const FORK_MIDDLE: usize = 6;
/// The ends and the middle of `a -> b <- c`.
const JOIN_END: usize = 7;
const JOIN_MIDDLE: usize = 8;
/// Any node of a cycle of three, and the three nodes of a triangle that is not one.
const CYCLE: usize = 9;
const TRIANGLE_SINK: usize = 10;
const TRIANGLE_SOURCE: usize = 11;
const TRIANGLE_MIDDLE: usize = 12;

type OrbitCounts = [i64; ORBITS];

/// The orbit of the start `a` of a path, from the arc `ab` as `a` sees it and the arc `bc` as `b` sees it.
fn as_end(first: u8, second: u8) -> usize {
    match (first, second) {
        (OUT, OUT) => CHAIN_START,
        (IN, IN) => CHAIN_END,
        (IN, OUT) => FORK_END,
        _ => JOIN_END,
    }
}

/// What a triangle `abc` changes at `a`, indexed by the ways of `ab`, `ac` and `bc`, each seen from its first
/// node.
static AT_CORNER: LazyLock<[OrbitCounts; 64]> = LazyLock::new(|| {
    let arcs = |way: usize| [OUT, IN].into_iter().filter(move |arc| way as u8 & arc != 0);
    std::array::from_fn(|code| {
        let (ab, ac, bc, mut change) = (code >> 4, code >> 2, code, [0; ORBITS]);
        for to_b in arcs(ab) {
            arcs(bc).for_each(|onward| change[as_end(to_b, onward)] -= 1);
            for to_c in arcs(ac) {
                let (as_middle, as_corner) = match (to_b, to_c) {
                    (OUT, OUT) => (FORK_MIDDLE, TRIANGLE_SOURCE),
                    (IN, IN) => (JOIN_MIDDLE, TRIANGLE_SINK),
                    _ => (CHAIN_MIDDLE, TRIANGLE_MIDDLE),
                };
                change[as_middle] -= 1;
                let is_cycle = |across: u8| to_b != to_c && across == to_b;
                arcs(bc).for_each(|across| change[if is_cycle(across) { CYCLE } else { as_corner }] += 1);
            }
        }
        for to_c in arcs(ac) {
            arcs(bc).for_each(|back| change[as_end(to_c, turned(back))] -= 1);
        }
        change
    })
});

/// Roughly the seconds that [`count`] takes on one core. It is too high for a graph with few triangles.
pub fn seconds(ordered: &DegreeOrdered, control: Control) -> Result<f64> {
    /// Rough nanoseconds to credit one triangle to its corners. Reading an arc takes about one.
    const TRIANGLE_NS: f64 = 8.0;
    let mut nanoseconds = 0.0;
    control.for_each(ordered.graph.nodes(), |node| {
        let (scanned, triangles) = Triangles::work_at_most(ordered, node);
        nanoseconds += scanned + TRIANGLE_NS * triangles;
    })?;
    Ok(nanoseconds / 1e9)
}

/// A column for each orbit, with a row for each node of `ordered`. `ways` has an entry for each of its arcs.
pub fn count(ordered: &DegreeOrdered, ways: &[u8], control: Control) -> Result<[Vec<u64>; ORBITS]> {
    let (graph, at_corner) = (&ordered.graph, &*AT_CORNER);
    let workers = ordered.visit_nodes(
        control,
        || (Triangles::new(ordered), vec![[0; ORBITS]; graph.node_count()]),
        #[inline(always)]
        |(triangles, changes): &mut (Triangles, Vec<OrbitCounts>), c| {
            let (around, from_c) = (ordered.earlier_neighbours(c), &ways[ordered.earlier_arcs(c)]);
            triangles.among(
                ordered,
                around,
                control,
                #[inline(always)]
                |b, a, arc| {
                    let (ca, cb, ba) = (from_c[a], from_c[b], ways[arc]);
                    let (ac, bc, ab) = (turned(ca), turned(cb), turned(ba));
                    for (node, [x, y, z]) in
                        [(around[a], [ab, ac, bc]), (around[b], [ba, bc, ac]), (c, [ca, cb, ab])]
                    {
                        let change = &at_corner[usize::from(x << 4 | y << 2 | z) % 64];
                        for (count, change) in changes[node as usize].iter_mut().zip(change) {
                            *count += change;
                        }
                    }
                },
            )
        },
    )?;
    let mut degrees = Vec::with_capacity(graph.node_count());
    control.for_each(graph.nodes(), |node| {
        degrees.push(
            [OUT, IN]
                .map(|arc| ways[ordered.arcs(node)].iter().filter(|&&way| way & arc != 0).count() as i64),
        );
    })?;
    let mut columns: [_; ORBITS] = std::array::from_fn(|_| vec![0; graph.node_count()]);
    control.for_each(graph.nodes(), |node| {
        let counts = paths(ordered, ways, &degrees, node);
        for (orbit, column) in columns.iter_mut().enumerate() {
            let change: i64 = workers.iter().map(|(_, changes)| changes[node as usize][orbit]).sum();
            column[node as usize] = (counts[orbit] + change) as u64;
        }
    })?;
    Ok(columns)
}

/// The arcs and the paths of two arcs at a node, whether or not their ends are linked.
fn paths(ordered: &DegreeOrdered, ways: &[u8], degrees: &[[i64; 2]], node: u32) -> OrbitCounts {
    let ([leaving, entering], mut counts) = (degrees[node as usize], [0; ORBITS]);
    (counts[TAIL], counts[HEAD]) = (leaving, entering);
    counts[FORK_MIDDLE] = leaving * (leaving - 1) / 2;
    counts[JOIN_MIDDLE] = entering * (entering - 1) / 2;
    counts[CHAIN_MIDDLE] = leaving * entering;
    for (&other, &way) in ordered.graph.neighbours(node).iter().zip(&ways[ordered.arcs(node)]) {
        let (to, from) = (i64::from(way & OUT != 0), i64::from(way & IN != 0));
        // A path may not come back to the node.
        let (onward_out, onward_in) = (degrees[other as usize][0] - from, degrees[other as usize][1] - to);
        counts[CHAIN_START] += to * onward_out;
        counts[CHAIN_END] += from * onward_in;
        counts[FORK_END] += from * onward_out;
        counts[JOIN_END] += to * onward_in;
        counts[CHAIN_MIDDLE] -= to * from;
    }
    counts
}
