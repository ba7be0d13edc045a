//! The network of some of a log's events, on only the nodes that take part in them.
//!
//! Method. The nodes in use are renumbered in order, and the links are then cleaned as any other listing is.
//! A bit is set for each node in use, and a node's new number is the count of the bits before its own.
//!
//! Cost. Linear in the snapshot's events. A snapshot with very few of the log's nodes sorts them instead of
//! setting bits, so that it does not pay for the size of the log.

use super::events::Events;
use crate::graph::{Listing, Network, NodeIds, Remarks, Selection, read};
use crate::measures::bits::ones;
use crate::simd::vectorised;
use crate::{Control, Error, Result};

/// The bits are not used if the log has more than this many nodes for each link of the snapshot. Clearing and
/// reading a whole cache line of bits for each link would then cost more than a sort.
const MOST_NODES_PER_LINK: usize = 512;

/// What goes into one snapshot.
#[derive(Debug, Clone, Copy)]
pub struct SnapshotEvents<'a> {
    pub events: Events<'a>,
    /// Nodes to keep even without a link.
    pub nodes: &'a [u32],
    /// Repeats that were taken out of the events beforehand, which the audit must still count.
    pub repeats: u64,
}

/// What all the snapshots of a log have in common.
#[derive(Debug, Clone, Copy)]
pub struct LogSettings<'a> {
    /// In label order.
    pub ids: &'a NodeIds,
    /// For each node of a two-mode log, whether it is on the second side.
    pub sides: Option<&'a [bool]>,
    /// Whether `a b` and `b a` are different arcs, and whether the input said so.
    pub directed: bool,
    pub declared: bool,
    /// Events without weights weigh 1 each, so that a link weighs as much as it has events.
    pub counted: bool,
    pub selection: Selection,
}

/// The network of one snapshot. Its `origin` gives the position of each of its nodes among the log's.
pub fn build(log: LogSettings, piece: SnapshotEvents, control: Control) -> Result<Network> {
    let LogSettings { ids, directed, declared, .. } = log;
    piece.events.check(ids.len())?;
    if piece.nodes.iter().any(|&node| node as usize >= ids.len()) {
        return Err(Error::Input(format!("a node to keep is beyond the {} nodes", ids.len())));
    }
    let few = ids.len() / MOST_NODES_PER_LINK > piece.events.links.len() + piece.nodes.len();
    let (nodes, links) =
        if few { renumber_by_sorting(piece) } else { renumber_by_bits(piece, ids.len(), control)? };
    let each = nodes.iter().map(|&node| node as usize);
    let ids = match ids {
        NodeIds::Range { first, .. } => NodeIds::Integers(each.map(|node| first + node as i64).collect()),
        NodeIds::Integers(values) => NodeIds::Integers(each.map(|node| values[node]).collect()),
        NodeIds::Text { .. } => NodeIds::text(each.map(|node| ids.get(node))),
    };
    let counts = || log.counted.then(|| vec![1.0; links.len()]);
    let weights = piece.events.weights.map(<[f64]>::to_vec).or_else(counts);
    let pairs = log.sides.map(|sides| {
        let second = nodes.iter().filter(|&&node| sides.get(node as usize) == Some(&true)).count();
        second as u64 * (nodes.len() - second) as u64
    });
    let remarks = Remarks { declared, pairs, ..Remarks::default() };
    let mut network = read(Listing { ids, links, weights, directed }, remarks, log.selection, control)?;
    network.changes.repeats += piece.repeats;
    Ok(Network { origin: Some(nodes), ..network })
}

/// The nodes in use, in order, and the links as positions among them.
type Renumbered = (Vec<u32>, Vec<[u32; 2]>);

fn renumber_by_sorting(piece: SnapshotEvents) -> Renumbered {
    let mut nodes = [piece.events.links.as_flattened(), piece.nodes].concat();
    nodes.sort_unstable();
    nodes.dedup();
    let place = |end: u32| nodes.partition_point(|&node| node < end) as u32;
    let links = piece.events.links.iter().map(|link| link.map(place)).collect();
    (nodes, links)
}

fn renumber_by_bits(piece: SnapshotEvents, count: usize, control: Control) -> Result<Renumbered> {
    // The ends of links that are handled between two checks for a stop.
    const CHUNK: usize = 1 << 16;
    let mut words = vec![0u64; count.div_ceil(64)];
    for chunk in piece.events.links.as_flattened().chunks(CHUNK).chain(piece.nodes.chunks(CHUNK)) {
        chunk.iter().for_each(|&node| words[node as usize / 64] |= 1 << (node % 64));
        control.check()?;
    }
    let (mut nodes, mut before) = (Vec::new(), Vec::with_capacity(words.len()));
    control.for_each(words.iter().zip((0u32..).step_by(64)), |(&word, base)| {
        before.push(nodes.len() as u32);
        nodes.extend(ones(&[word]).map(|bit| base + bit as u32));
    })?;
    let mut links = vec![[0; 2]; piece.events.links.len()];
    for (new, old) in
        links.as_flattened_mut().chunks_mut(CHUNK).zip(piece.events.links.as_flattened().chunks(CHUNK))
    {
        vectorised(
            #[inline(always)]
            || {
                for (new, &node) in new.iter_mut().zip(old) {
                    let word = node as usize / 64;
                    *new = before[word] + (words[word] & ((1 << (node % 64)) - 1)).count_ones();
                }
            },
        );
        control.check()?;
    }
    Ok((nodes, links))
}
