//! Chooses how to find edges, from rough costs in cycles. No choice changes a result.
//!
//! The costs come from profiles of each loop. The total changes slowly around its minimum, so they need not
//! be exact. A walk is taken to reach a node in proportion to its degree, and the node's neighbours to be
//! drawn in the same way, as in the configuration model.

use super::compare::MAX_COMPARED_SIZE;
use super::oriented::MAX_ORIENTED_NODES;
use super::ranks::{MAX_RANKED, degree_counts};
use super::rows::CHUNK;
use crate::graph::Line;
use crate::sampling::growth::GrowthJob;
use crate::simd::is_widest;
use crate::{Control, Result};

/// The columns of the hubs' matrix that one cache line holds.
pub const LINE_BITS: usize = 8 * size_of::<Line>();
/// The matrix may take this much memory, or as much as the adjacency array if that is more.
const MATRIX_BYTES: usize = 32 << 20;
/// The part of the second-level cache that a table can count on, beside the graph.
const CACHED_BYTES: f32 = 256.0 * 1024.0;

/// Looking up one member in a hub's row of the matrix.
const PROBE: f32 = 1.2;
/// Intersecting a hub's row with a set, before the cost of its lines.
const INTERSECTION: f32 = 10.0;
/// Fetching a cache line from beyond the second-level cache, while other fetches are under way.
const MISS: f32 = 6.0;
/// Fetching a row's header or one of its chunks.
const FETCH: f32 = 6.0;
/// Comparing a chunk of a row with a chunk of members, and sorting out the result for a chunk of members.
const COMPARISON: f32 = 3.0;
const SORTING: f32 = 1.5;
/// Marking, queueing and unmarking a member, and looking up the marks of a chunk.
const SCANNED_MEMBER: f32 = 20.0;
const SCANNED_CHUNK: f32 = 12.0;
/// Moving an entry or a node of the graph into a table, and touching a new byte of memory.
const BUILT_ENTRY: f32 = 4.0;
const BUILT_NODE: f32 = 20.0;
const NEW_BYTE: f32 = 1.0;

/// How the rows of the nodes that are not hubs are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RowReading {
    /// Every node is a hub.
    None,
    Compare,
    Scan,
}

#[derive(Debug, Clone, Copy)]
pub struct CountingChoice {
    /// The nodes up to this rank are hubs.
    pub hubs: usize,
    /// From this position on, a hub's row is intersected with the set and not probed for each member.
    pub intersected_from: usize,
    pub rows: RowReading,
    /// Whether the rows that are read are oriented first.
    pub oriented: bool,
    /// Whether the rows of nodes of degree 1 are left unread, which is enough if contacts are not needed.
    pub skips_leaves: bool,
}

impl CountingChoice {
    /// Whether the row of a node with this rank and degree is read.
    #[inline(always)]
    pub fn reads(&self, rank: u16, degree: u32) -> bool {
        (usize::from(rank) > self.hubs) & (degree > u32::from(self.skips_leaves))
    }

    /// The choice that needs no table.
    pub const UNPREPARED: Self = CountingChoice {
        hubs: 0,
        intersected_from: usize::MAX,
        rows: RowReading::Scan,
        oriented: false,
        skips_leaves: false,
    };
}

/// The choice that is expected to take least time over the whole job.
pub fn cheapest(job: &GrowthJob, control: Control) -> Result<CountingChoice> {
    let (graph, with_degree) = (job.graph, degree_counts(job.graph, control)?);
    let classes = with_degree.iter().enumerate().skip(1).rev().filter(|&(_, &count)| count > 0);
    let classes: Vec<_> = classes.map(|(degree, &count)| (degree as f32, count as usize)).collect();

    // A node of degree 1 is in no oriented row that a walk reads, so it needs no rank.
    let may_orient = with_degree.iter().skip(2).sum::<u32>() as usize <= MAX_RANKED
        && graph.node_count() <= MAX_ORIENTED_NODES;
    let mut readings = vec![
        (RowReading::Scan, false),
        (RowReading::Scan, true),
        (RowReading::Compare, false),
        (RowReading::Compare, true),
    ];
    readings.retain(|&(rows, oriented)| {
        (may_orient || !oriented) && (rows == RowReading::Scan || job.largest() <= MAX_COMPARED_SIZE)
    });
    let (nodes, skips_leaves) = (graph.node_count(), !job.needs_contacts());
    let most_hubs = (8 * MATRIX_BYTES.max(size_of_val(graph.adjacency()))).isqrt().min(MAX_RANKED);
    // Each number of hubs that is tried fills whole lines, and is about a third larger than the one before.
    let lines = std::iter::successors(Some(0usize), |lines| Some(lines + 1 + lines / 3));
    let candidates = (lines.map(|lines| (lines * LINE_BITS).saturating_sub(1)))
        .take_while(|&hubs| hubs < nodes.min(most_hubs))
        .flat_map(|hubs| readings.iter().map(move |&reading| (hubs, reading)))
        .chain((nodes <= most_hubs).then_some((nodes, (RowReading::None, false))));
    let priced = candidates.map(|(hubs, (rows, oriented))| {
        let (of_rows, hub_share) = cost_of_rows(job, &classes, hubs, rows, oriented);
        let (of_hubs, intersected_from) = cost_of_hubs(job, hubs, hub_share);
        (of_rows + of_hubs, CountingChoice { hubs, intersected_from, rows, oriented, skips_leaves })
    });
    Ok(priced.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(CountingChoice::UNPREPARED, |(_, choice)| choice))
}

/// The cost of a step in the rows, with its share of the setting up, and the chance that a step reaches a
/// hub.
///
/// `classes` holds each degree, from the highest down, and its number of nodes.
fn cost_of_rows(
    job: &GrowthJob,
    classes: &[(f32, usize)],
    hubs: usize,
    rows: RowReading,
    oriented: bool,
) -> (f32, f32) {
    let (entries, steps) = (job.graph.adjacency().len() as f32, job.steps() as f32);
    let member_chunks = job.largest().div_ceil(CHUNK) as f32;
    let (mut cost, per_chunk) = match rows {
        RowReading::None => return (0.0, 1.0),
        RowReading::Compare if oriented => {
            (FETCH + SORTING * member_chunks, FETCH + COMPARISON * member_chunks)
        }
        RowReading::Compare => {
            // With no hubs, a row is compared with the earlier members only.
            let compared = if hubs == 0 { (member_chunks + 1.0) / 2.0 } else { member_chunks };
            // Sixteen vector instructions take the place of the string instruction.
            let comparison = if is_widest() { 5.0 } else { 12.0 };
            (FETCH + SORTING * compared, 2.0 * FETCH + comparison * compared)
        }
        RowReading::Scan if oriented => (FETCH + SCANNED_MEMBER, FETCH + SCANNED_CHUNK),
        RowReading::Scan => {
            // There is a mark for every node. Most edges are met twice, which makes a chunk cost half as much
            // again.
            let missing = MISS * uncached(size_of::<u16>() * job.graph.node_count());
            (FETCH + SCANNED_MEMBER, 1.5 * (FETCH + SCANNED_CHUNK) + missing * CHUNK as f32)
        }
    };
    let (mut ranked, mut share_before, mut hub_share) = (0, 0.0, 0.0);
    for &(degree, count) in classes {
        let share = degree * count as f32 / entries;
        let as_hubs = share * hubs.saturating_sub(ranked).min(count) as f32 / count as f32;
        let length = if oriented { degree * (share_before + share / 2.0) } else { degree };
        let is_read = degree > 1.0 || job.needs_contacts();
        // A row wastes half a chunk on average, and takes at least one unless it is empty.
        cost += f32::from(is_read)
            * (share - as_hubs)
            * per_chunk
            * (length / CHUNK as f32 + 0.5).max(length.min(1.0));
        (ranked, share_before, hub_share) = (ranked + count, share_before + share, hub_share + as_hubs);
    }
    if oriented {
        cost +=
            (BUILT_ENTRY * (1.0 - hub_share) * entries + BUILT_NODE * job.graph.node_count() as f32) / steps;
    }
    (cost, hub_share)
}

/// The cost of a step in the matrix, with its share of the setting up, and where to start intersecting.
fn cost_of_hubs(job: &GrowthJob, hubs: usize, hub_share: f32) -> (f32, usize) {
    if hubs == 0 {
        return (0.0, usize::MAX);
    }
    let (largest, lines) = (job.largest(), (hubs + 1).div_ceil(LINE_BITS));
    // A line takes one vector instruction with AVX-512, and otherwise a bit count for each of its eight
    // words.
    let per_line = if is_widest() { 1.5 } else { 9.0 };
    let intersecting = hub_share * (INTERSECTION + per_line * lines as f32);
    let from = (intersecting / PROBE) as usize + 1;
    // The sets are kept as bits from the first step on, which the last third of the steps can just repay.
    let intersected_from = if 3 * from <= 2 * largest && !job.needs_contacts() { from } else { usize::MAX };

    let (probed, largest) = (intersected_from.min(largest) as f32, largest as f32);
    let counting = (PROBE * probed * probed / 2.0 + intersecting * (largest - probed)) / largest;
    let bytes = hubs * lines * size_of::<Line>();
    let missing = hub_share * MISS * uncached(bytes) * (lines as f32).min(largest / 2.0);
    let built =
        BUILT_ENTRY * (hub_share * job.graph.adjacency().len() as f32 + job.graph.node_count() as f32);
    (PROBE + counting + missing + (built + NEW_BYTE * bytes as f32) / job.steps() as f32, intersected_from)
}

/// The share of the look-ups in a table of this size that miss the cache.
fn uncached(bytes: usize) -> f32 {
    bytes as f32 / (bytes as f32 + CACHED_BYTES)
}
