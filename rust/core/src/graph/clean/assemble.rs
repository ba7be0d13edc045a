//! Builds a graph's rows from a list of links.
//!
//! Method. Each link becomes an integer key, with its smaller end first. The keys are dealt into buckets by
//! that end, and each bucket is radix sorted, which brings repeats together to be merged. That gives the
//! upper triangle of the adjacency matrix. Dealing the pairs again, by their larger end, gives the lower
//! triangle.
//!
//! Invariant. The result does not depend on the order of the links, or on the threads.
//!
//! Cost. A fixed number of passes over the links and nodes, with 8 bytes of scratch for each link, or 16 with
//! weights.

use rayon::prelude::*;

use super::buckets::{deal, sort, split};

use super::{Changes, Graph};
use crate::graph::{Directions, IN, OUT, Pair, expect, zeroed};
use crate::sorting::counts_to_starts;
use crate::{Control, Result};

/// About this many links or nodes share a bucket, so that it fits a core's cache.
const BUCKET: usize = 1 << 14;
/// Dealing writes to every bucket at once, and with more buckets those writes would miss the cache.
const MOST_BUCKETS: usize = 1 << 11;
/// The links that are dealt between two checks for a stop.
const PIECE: usize = 1 << 16;

/// A link's key and then, if `N` is 2, the bits of its weight. Unweighted graphs pay for no weights.
///
/// From the top, the key holds the smaller end, the larger end, and whether it was listed from the larger.
type KeyedLink<const N: usize> = [u64; N];

fn weight_of<const N: usize>(entry: &KeyedLink<N>) -> f64 {
    entry.get(1).map_or(1.0, |&bits| f64::from_bits(bits))
}

fn entry<const N: usize>(key: u64, weight: f64) -> KeyedLink<N> {
    std::array::from_fn(|index| if index == 0 { key } else { weight.to_bits() })
}

/// How many bits of a key each end takes, and which of them choose its bucket.
#[derive(Clone, Copy)]
struct KeyLayout {
    nodes: usize,
    node_bits: u32,
    /// A bucket holds the rows of `1 << row_bits` nodes.
    row_bits: u32,
}

impl KeyLayout {
    fn new(nodes: usize, links: usize) -> Self {
        let node_bits = nodes.next_power_of_two().ilog2();
        let buckets = (links.max(nodes) / BUCKET).clamp(1, MOST_BUCKETS);
        KeyLayout { nodes, node_bits, row_bits: node_bits.saturating_sub(buckets.ilog2()) }
    }

    fn buckets(self) -> usize {
        self.nodes.div_ceil(1 << self.row_bits).max(1)
    }

    fn ends<const N: usize>(self, entry: &KeyedLink<N>) -> [u32; 2] {
        [entry[0] >> (self.node_bits + 1), entry[0] >> 1 & ((1 << self.node_bits) - 1)].map(|end| end as u32)
    }
}

/// Returns the graph, its weights in the order of its edges if `N` is 2, the directions of its edges, and the
/// counts of what was removed.
pub fn assemble<const N: usize>(
    nodes: usize,
    mut links: Vec<[u32; 2]>,
    weights: Vec<f64>,
    directed: bool,
    min_weight: Option<f64>,
    control: Control,
) -> Result<(Graph, Vec<f64>, Directions, Changes)> {
    let layout = KeyLayout::new(nodes, links.len());
    let mut entries = zeroed([0; N], links.len());
    let listed = |&[u, v]: &[u32; 2], piece: usize, place: usize| {
        let pair = u64::from(u.min(v)) << layout.node_bits | u64::from(u.max(v));
        entry(
            pair << 1 | u64::from(directed & (u > v)),
            if N > 1 { weights[piece * PIECE + place] } else { 1.0 },
        )
    };
    let pieces: Vec<_> = links.chunks(PIECE).collect();
    let by_smaller = |&[u, v]: &[u32; 2]| (u.min(v) >> layout.row_bits) as usize;
    let lengths = deal(&pieces, layout.buckets(), by_smaller, listed, &mut entries, control)?;
    drop(weights);

    let distinct = |scratch: &mut Vec<_>, bucket: &mut [KeyedLink<N>]| {
        sort(bucket, scratch, layout.row_bits + layout.node_bits, |entry| entry[0] >> 1, control)?;
        Ok(merge(bucket, layout, directed, min_weight))
    };
    let mut buckets = split(&mut entries, lengths);
    let merged: Vec<(usize, Directions, Changes)> = match &mut buckets[..] {
        [only] => vec![distinct(&mut Vec::new(), only)?],
        all => all
            .par_iter_mut()
            .map_init(Vec::new, |scratch, bucket| distinct(scratch, bucket))
            .collect::<Result<_>>()?,
    };
    let upper: Vec<&[KeyedLink<N>]> =
        buckets.iter().zip(&merged).map(|(bucket, (kept, ..))| &bucket[..*kept]).collect();

    // The links have been read, so their memory takes the lower triangle.
    let by_larger = |entry: &KeyedLink<N>| (layout.ends(entry)[1] >> layout.row_bits) as usize;
    let lengths =
        deal(&upper, layout.buckets(), by_larger, |entry, _, _| layout.ends(entry), &mut links, control)?;
    let graph = rows(layout, &upper, &split(&mut links, lengths), control)?;
    drop(links);

    let mut weights = Vec::new();
    if N > 1 {
        expect(&mut weights, graph.edge_count());
        upper
            .iter()
            .try_for_each(|bucket| control.check().map(|()| weights.extend(bucket.iter().map(weight_of))))?;
    }
    let changes = merged.iter().fold(Changes::default(), |sum, (.., changes)| sum.plus(*changes));
    Ok((graph, weights, Directions::joined(merged.into_iter().map(|(_, directions, _)| directions)), changes))
}

/// Leaves one entry for each linked pair at the start of a sorted bucket, and returns how many there are.
fn merge<const N: usize>(
    entries: &mut [KeyedLink<N>],
    layout: KeyLayout,
    directed: bool,
    min_weight: Option<f64>,
) -> (usize, Directions, Changes) {
    let mut directions = Directions::default();
    let (mut start, mut kept, mut changes) = (0, 0, Changes::default());
    while start < entries.len() {
        let key = entries[start][0];
        let length = 1 + entries[start + 1..].iter().take_while(|other| other[0] >> 1 == key >> 1).count();
        let run = &mut entries[start..start + length];
        start += length;
        let [u, v] = layout.ends(&run[0]);
        if length == 1 && u != v && min_weight.is_none() && weight_of(&run[0]) != 0.0 {
            // Nearly every link of a real network: listed once, and kept as it is.
            entries[kept] = entry(key, weight_of(&run[0]));
            kept += 1;
            if directed {
                directions.push_one_way(if key & 1 == 0 { OUT } else { IN });
            }
            continue;
        }
        let Some(pair) = combined(run, u == v, &mut changes) else { continue };
        if let Some(pair) = min_weight.map_or(Some(pair), |least| pair.filtered(|weight| weight >= least)) {
            entries[kept] = entry(key, pair.weight());
            kept += 1;
            if directed {
                directions.push(pair);
            }
        } else {
            changes.below_min_weight += 1;
        }
    }
    (kept, directions, changes)
}

/// The arcs of a pair, from all the times that it is listed. A missing weight adds nothing to a known one.
#[inline]
fn combined<const N: usize>(run: &mut [KeyedLink<N>], is_loop: bool, changes: &mut Changes) -> Option<Pair> {
    if let ([only], false) = (&*run, is_loop || weight_of(&run[0]) == 0.0) {
        return Some(Pair::new(if only[0] & 1 == 0 { OUT } else { IN }, weight_of(only)));
    }
    if N > 1 {
        // Sorting the weights means that a sum is rounded the same way whatever the order of the lines.
        run.sort_unstable();
    }
    let (mut counts, mut sums) = ([0u64; 2], [f64::NAN; 2]);
    for entry in run.iter().filter(|entry| weight_of(entry) != 0.0) {
        let (direction, weight) = ((entry[0] & 1) as usize, weight_of(entry));
        counts[direction] += 1;
        if N > 1 && !weight.is_nan() {
            sums[direction] = if sums[direction].is_nan() { weight } else { sums[direction] + weight };
        }
    }
    let links = counts[0] + counts[1];
    changes.zero_weight += run.len() as u64 - links;
    if is_loop || links == 0 {
        changes.loops += links;
        return None;
    }
    let both_ways = u64::from(counts[0] > 0 && counts[1] > 0);
    changes.reciprocal += both_ways;
    changes.repeats += links - 1 - both_ways;
    Some(Pair { way: (u8::from(counts[0] > 0) * OUT) | (u8::from(counts[1] > 0) * IN), weights: sums })
}

/// Lays out the graph from the two triangles. A node's row is its smaller neighbours and then its larger
/// ones. Both arrive in increasing order, so the row is sorted.
fn rows<const N: usize>(
    layout: KeyLayout,
    upper: &[&[KeyedLink<N>]],
    lower: &[&mut [[u32; 2]]],
    control: Control,
) -> Result<Graph> {
    let mut starts = vec![0; upper.len() + 1];
    (0..upper.len())
        .for_each(|bucket| starts[bucket + 1] = starts[bucket] + upper[bucket].len() + lower[bucket].len());
    let (mut offsets, mut neighbours) = (zeroed(0u32, layout.nodes + 1), zeroed(0u32, starts[upper.len()]));
    let fill = |bucket: usize, cursors: &mut [u32], out: &mut [u32]| {
        let row = |node: u32| node as usize & ((1 << layout.row_bits) - 1);
        let (lower, upper) = (lower[bucket].iter(), upper[bucket].iter().map(|entry| layout.ends(entry)));
        lower.clone().for_each(|&[_, v]| cursors[row(v)] += 1);
        upper.clone().for_each(|[u, _]| cursors[row(u)] += 1);
        control.check()?;
        counts_to_starts(&mut *cursors);
        let mut put = |node: u32, neighbour: u32| {
            out[cursors[row(node)] as usize] = neighbour;
            cursors[row(node)] += 1;
        };
        lower.for_each(|&[u, v]| put(v, u));
        upper.for_each(|[u, v]| put(u, v));
        // Each cursor has reached the end of its row.
        cursors.iter_mut().for_each(|end| *end += starts[bucket] as u32);
        control.check()
    };
    if upper.len() == 1 {
        fill(0, &mut offsets[1..], &mut neighbours)?;
    } else {
        let outs = split(&mut neighbours, starts.windows(2).map(|bounds| bounds[1] - bounds[0]));
        let parts = offsets[1..].par_chunks_mut(1 << layout.row_bits).zip(outs).enumerate();
        parts.try_for_each(|(bucket, (cursors, out))| fill(bucket, cursors, out))?;
    }
    Ok(Graph { offsets, neighbours })
}
