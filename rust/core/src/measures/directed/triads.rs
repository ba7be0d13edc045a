//! The triad census: how many sets of three nodes are of each of the 16 kinds.
//!
//! Method. Only triangles are listed, each from its node of lowest degree. The triads of two links are the
//! pairs of links at a node, less those that a triangle closes. Those of one link, and then of none, follow
//! from how many triads each link lies in.
//!
//! Invariant. The counts are exact 128-bit integers, and add up to the number of sets of three nodes.
//!
//! Cost. At most `m sqrt(2m)` steps for `m` edges.
//!
//! Source. The kinds are those of Holland and Leinhardt (1970).

use rayon::prelude::*;

use super::{Digraph, NeighbourCounts, turned};
use crate::graph::{IN, MUTUAL, OUT};
use crate::measures::triangles::rank;
use crate::{Control, Result};

/// The digits count the mutual, one-way and unlinked pairs. The order is that of igraph and NetworkX.
pub const NAMES: [&str; 16] = [
    "003", "012", "102", "021D", "021U", "021C", "111D", "111U", "030T", "030C", "201", "120D", "120U",
    "120C", "210", "300",
];
/// The number of kinds, at the start of [`NAMES`], that are not connected.
pub const DISCONNECTED: usize = 3;

/// The nodes in one parallel task: enough to repay the task, and few enough that the threads finish together.
const SPAN: usize = 256;

fn kind(name: &str) -> usize {
    NAMES.iter().position(|&known| known == name).expect("one of the 16 names")
}

/// The kind of a path of two links, from their ways as seen from the middle node.
fn open_kind(ways: [u8; 2]) -> usize {
    kind(match ways {
        [OUT, OUT] => "021D",
        [IN, IN] => "021U",
        [MUTUAL, MUTUAL] => "201",
        [MUTUAL, IN] | [IN, MUTUAL] => "111D",
        [MUTUAL, OUT] | [OUT, MUTUAL] => "111U",
        _ => "021C",
    })
}

/// The kind of a triangle, from the ways of the two links at each of its corners.
fn closed_kind(corners: [[u8; 2]; 3]) -> usize {
    let mutual_pairs = corners.as_flattened().iter().filter(|&&way| way == MUTUAL).count() / 2;
    kind(match mutual_pairs {
        0 if corners.contains(&[OUT, OUT]) => "030T",
        0 => "030C",
        1 if corners.contains(&[OUT, OUT]) => "120D",
        1 if corners.contains(&[IN, IN]) => "120U",
        1 => "120C",
        2 => "210",
        _ => "300",
    })
}

/// The counts in the order of [`NAMES`].
pub fn census(digraph: &Digraph, counts: &[NeighbourCounts], control: Control) -> Result<[u128; 16]> {
    // By the ways of two links at a node: out and out, in and in, and so on.
    const WEDGES: [[u8; 2]; 6] =
        [[OUT, OUT], [IN, IN], [MUTUAL, MUTUAL], [OUT, IN], [OUT, MUTUAL], [IN, MUTUAL]];
    let (mut wedges, mut one_way, mut mutual_ends) = ([0u128; 6], 0u128, 0u128);
    control.for_each(counts, |node| {
        let [a, b, c] = [node.only_out, node.only_in, node.mutual].map(u64::from);
        let pairs = |count: u64| count * count.saturating_sub(1) / 2;
        let here = [pairs(a), pairs(b), pairs(c), a * b, a * c, b * c];
        wedges.iter_mut().zip(here).for_each(|(total, more)| *total += u128::from(more));
        (one_way, mutual_ends) = (one_way + u128::from(a), mutual_ends + u128::from(c));
    })?;
    let mut census = [0; 16];
    WEDGES.into_iter().zip(wedges).for_each(|(ways, count)| census[open_kind(ways)] = count);
    for (code, count) in triangles(digraph, control)?.into_iter().enumerate() {
        let [uv, uw, vw] = [4, 2, 0].map(|shift| (code >> shift) as u8 & MUTUAL);
        if count > 0 && uw != 0 {
            let corners = [[uv, uw], [turned(uv), vw], [turned(uw), turned(vw)]];
            census[closed_kind(corners)] += u128::from(count);
            corners.into_iter().for_each(|ways| census[open_kind(ways)] -= u128::from(count));
        }
    }
    let nodes = counts.len() as u128;
    let others = nodes.saturating_sub(2);
    let in_connected = |digit: usize| -> u128 {
        let kinds = NAMES.iter().zip(census).skip(DISCONNECTED);
        kinds.map(|(name, count)| u128::from(name.as_bytes()[digit] - b'0') * count).sum()
    };
    (census[1], census[2]) = (one_way * others - in_connected(1), mutual_ends / 2 * others - in_connected(0));
    census[0] = nodes * nodes.saturating_sub(1) * others / 6 - census.iter().sum::<u128>();
    Ok(census)
}

/// The paths `u, v, w` of rising rank, counted by the ways of `uv`, `uw` and `vw`, two bits each. Those in
/// which `uw` is a link are the triangles.
fn triangles(digraph: &Digraph, control: Control) -> Result<[u64; 64]> {
    let graph = digraph.graph;

    let (mut starts, mut end) = (vec![0], 0);
    let (mut higher, mut ways) = (vec![0u32; graph.edge_count() + 1], vec![0u8; graph.edge_count() + 1]);
    control.for_each(graph.nodes(), |u| {
        let own = rank(graph, u);
        for link in digraph.links(u) {
            (higher[end], ways[end]) = link;
            end += usize::from(rank(graph, link.0) > own);
        }
        starts.push(end);
    })?;
    let row = |u: usize| higher[starts[u]..starts[u + 1]].iter().zip(&ways[starts[u]..starts[u + 1]]);
    let spans = graph.node_count().div_ceil(SPAN);
    let count_span = |marks: &mut Vec<u8>, span: usize| {
        let mut counts = [0; 64];
        for u in (span * SPAN..graph.node_count().min((span + 1) * SPAN)).filter(|&u| row(u).len() > 1) {
            control.check()?;
            row(u).for_each(|(&w, &uw)| marks[w as usize] = uw << 2);
            for (&v, &uv) in row(u) {
                row(v as usize)
                    .for_each(|(&w, &vw)| counts[usize::from(uv << 4 | marks[w as usize] | vw) % 64] += 1);
            }
            row(u).for_each(|(&w, _)| marks[w as usize] = 0);
        }
        control.advance(1.0 / spans as f64).map(|()| counts)
    };
    (0..spans)
        .into_par_iter()
        .map_init(|| vec![0; graph.node_count()], count_span)
        .try_reduce(|| [0; 64], |a, b| Ok(std::array::from_fn(|code| a[code] + b[code])))
}
