//! Counts triangles: in all, on each edge and at each node.
//!
//! Method. Nodes are ranked by degree. To count on each edge, its end of higher rank marks its own neighbours
//! and reads the other end's row, so a hub's row is not read once for each of its edges. To count the total,
//! each node keeps only its neighbours of higher rank. Dense graphs intersect rows of bits instead.
//!
//! Invariant. Each edge is handled by exactly one of its ends, and counts are integers, so threads cannot
//! change them.
//!
//! Cost. The sum, over the `m` edges, of the smaller degree of the two ends, which is `O(m^1.5)`.
//!
//! Source. Chiba and Nishizeki, "Arboricity and subgraph listing algorithms", SIAM Journal on Computing 14,
//! 1985.

use std::ops::Range;

use rayon::prelude::*;

use super::bits::{BitMatrix, shared};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// The number of triangles in the graph.
pub fn count(graph: &Graph, control: Control) -> Result<u64> {
    let spans = spans(graph).into_par_iter();
    let lower = |u: u32| &graph.neighbours(u)[..graph.neighbours(u).partition_point(|&v| v < u)];
    if let Some(rows) = bit_rows(graph, lower, control)? {
        return spans
            .map(|span| {
                vectorised(
                    #[inline(always)]
                    || count_in_bits(graph, &rows, span, control),
                )
            })
            .sum();
    }
    // Keeping only the neighbours of higher rank finds each triangle once, in rows of at most sqrt(2m).
    let (mut starts, mut higher, mut end) = (vec![0], vec![0; graph.edge_count() + 1], 0);
    control.for_each(graph.nodes(), |u| {
        let own = rank(graph, u);
        for &v in graph.neighbours(u) {
            higher[end] = v;
            end += usize::from(rank(graph, v) > own);
        }
        starts.push(end as u32);
    })?;
    let row = |u: u32| &higher[starts[u as usize] as usize..starts[u as usize + 1] as usize];
    let count_span = |marks: &mut Marks, span: Range<u32>| {
        let mut total = 0;
        for u in span.filter(|&u| row(u).len() > 1) {
            control.check()?;
            marks.set(row(u), 1);
            total += row(u).iter().map(|&v| u64::from(marks.among(row(v)))).sum::<u64>();
            marks.set(row(u), 0);
        }
        Ok(total)
    };
    spans.map_init(|| Marks::new(graph), count_span).sum()
}

/// The number of triangles on each edge, in the order of [`Graph::edges`].
pub fn per_edge(graph: &Graph, control: Control) -> Result<Vec<u32>> {
    let offsets = graph.offsets();
    let rows = bit_rows(graph, |u| graph.neighbours(u), control)?;
    let mut per_arc = vec![0; graph.adjacency().len()];
    let mut rest = per_arc.as_mut_slice();
    let pieces: Vec<_> = (spans(graph).into_iter())
        .map(|span| {
            let arcs = offsets[span.end as usize] - offsets[span.start as usize];
            (span, rest.split_off_mut(..arcs as usize).expect("the spans tile the arcs"))
        })
        .collect();
    pieces.into_par_iter().try_for_each_init(
        || Marks::new(graph),
        |marks, (span, counts)| {
            vectorised(
                #[inline(always)]
                || count_arcs(graph, rows.as_ref(), marks, span, counts, control),
            )
        },
    )?;
    // Rows are sorted, so the arcs back to lower nodes are met in the order in which they are stored.
    let mut back = offsets.to_vec();
    let mut counts = Vec::with_capacity(graph.edge_count());
    control.for_each(graph.nodes(), |u| {
        for arc in back[u as usize] as usize..offsets[u as usize + 1] as usize {
            let reverse = &mut back[graph.adjacency()[arc] as usize];
            counts.push(per_arc[arc] + per_arc[*reverse as usize]);
            *reverse += 1;
        }
    })?;
    Ok(counts)
}

/// The number of triangles at each node, from the result of [`per_edge`].
pub fn per_node(graph: &Graph, per_edge: &[u32], control: Control) -> Result<Vec<u64>> {
    let mut counts = vec![0; graph.node_count()];
    control.for_each(graph.edges().zip(per_edge), |([u, v], &count)| {
        counts[u as usize] += u64::from(count);
        counts[v as usize] += u64::from(count);
    })?;
    counts.iter_mut().for_each(|count| *count /= 2);
    Ok(counts)
}

/// The triangles whose highest node is in `span`, from rows that hold only lower neighbours.
#[inline(always)]
fn count_in_bits(graph: &Graph, lower: &BitMatrix, span: Range<u32>, control: Control) -> Result<u64> {
    let mut total = 0;
    for u in span {
        control.check()?;
        let own = lower.row(u as usize);
        for &v in graph.neighbours(u).iter().take_while(|&&v| v < u) {
            total += shared(&own[..=v as usize / 64], lower.row(v as usize));
        }
    }
    Ok(total)
}

/// Fills in one of the two arcs of each edge, and leaves the other at 0.
#[inline(always)]
fn count_arcs(
    graph: &Graph,
    rows: Option<&BitMatrix>,
    marks: &mut Marks,
    span: Range<u32>,
    counts: &mut [u32],
    control: Control,
) -> Result<()> {
    let first = graph.offsets()[span.start as usize];
    for u in span.filter(|&u| graph.degree(u) > 1) {
        control.check()?;
        let neighbours = graph.neighbours(u);
        let arcs = neighbours.iter().zip(&mut counts[(graph.offsets()[u as usize] - first) as usize..]);
        if let Some(rows) = rows {
            for (&v, count) in arcs.take_while(|&(&v, _)| v < u) {
                *count = shared(rows.row(u as usize), rows.row(v as usize)) as u32;
            }
        } else {
            marks.set(neighbours, 1);
            for (&v, count) in arcs.filter(|&(&v, _)| rank(graph, v) < rank(graph, u)) {
                *count = marks.among(graph.neighbours(v));
            }
            marks.set(neighbours, 0);
        }
    }
    Ok(())
}

/// A key that orders the nodes by degree, and then by index.
#[inline(always)]
pub(super) fn rank(graph: &Graph, node: u32) -> u64 {
    u64::from(graph.degree(node)) << 32 | u64::from(node)
}

/// Bit rows, if they are shorter than the mean row of indices, which also bounds their memory.
fn bit_rows<'a>(
    graph: &Graph,
    row: impl Fn(u32) -> &'a [u32],
    control: Control,
) -> Result<Option<BitMatrix>> {
    let nodes = graph.node_count();
    if nodes.div_ceil(64) * nodes > 2 * graph.adjacency().len() {
        return Ok(None);
    }
    let mut rows = BitMatrix::new(nodes, nodes);
    for u in graph.nodes() {
        control.check()?;
        rows.set(u as usize, row(u).iter().copied());
    }
    Ok(Some(rows))
}

/// Runs of nodes with about equally many arcs: the units of parallel work.
fn spans(graph: &Graph) -> Vec<Range<u32>> {
    /// Enough work to repay a task, and little enough that the threads finish together.
    const ARCS: u32 = 1 << 15;
    let (offsets, mut spans, mut start) = (graph.offsets(), Vec::new(), 0);
    while start < graph.node_count() {
        let end = offsets.partition_point(|&offset| offset < offsets[start] + ARCS).min(graph.node_count());
        spans.push(start as u32..end as u32);
        start = end;
    }
    spans
}

/// A byte for each node, all 0 between uses.
struct Marks(Vec<u8>);

impl Marks {
    fn new(graph: &Graph) -> Self {
        Marks(vec![0; graph.node_count()])
    }

    #[inline(always)]
    fn set(&mut self, nodes: &[u32], mark: u8) {
        nodes.iter().for_each(|&node| self.0[node as usize] = mark);
    }

    #[inline(always)]
    fn among(&self, nodes: &[u32]) -> u32 {
        nodes.iter().map(|&node| u32::from(self.0[node as usize])).sum()
    }
}
