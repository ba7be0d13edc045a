//! The rows in which the edges of nodes that are not hubs are found.

use fearless_simd::{prelude::*, u32x8};

use super::cost::CountingChoice;
use super::ranks::UNRANKED;
use crate::Graph;
use crate::simd::prefetch;

/// Rows are read this many entries at a time. As ranks, they fill a 128-bit vector.
pub const CHUNK: usize = 8;

/// A row for each node, which is empty if it need not be read, as for a hub. The entries of a row are *keys*,
/// each of which names a node.
pub trait KeyRows {
    type Key: Copy + Default + Into<u32>;
    /// Whether each edge is in only one row, and each row fills whole chunks. If not, an edge is in the rows
    /// of both its ends, unless one of them is a hub.
    const IS_ORIENTED: bool;

    /// The keys are below this number.
    fn keys(&self) -> usize;
    /// All rows, end to end.
    fn entries(&self) -> &[Self::Key];
    fn row(&self, node: u32) -> KeyRow<Self::Key>;
    /// Starts to fetch what [`row`](Self::row) will read.
    fn prefetch_row(&self, node: u32);

    /// The chunk of entries that begins at `start`, in a row that has at least one entry from there to its
    /// `end`.
    fn chunk(&self, start: u32, end: u32) -> [Self::Key; CHUNK];
    /// Bit `i` says whether `members[i]` is in the chunk.
    fn present<S: Simd>(simd: S, members: &[Self::Key; CHUNK], chunk: &[Self::Key; CHUNK]) -> u8;
}

/// A node, and where its row lies among the entries.
pub struct KeyRow<K> {
    pub key: K,
    pub rank: u16,
    pub start: u32,
    pub end: u32,
}

/// The graph's own rows, which need no setting up. A key is a node's index.
#[derive(Clone, Copy)]
pub struct WholeRows<'a> {
    pub graph: &'a Graph,
    /// This may be empty if there are no hubs.
    pub ranks: &'a [u16],
    pub choice: CountingChoice,
}

impl KeyRows for WholeRows<'_> {
    type Key = u32;
    const IS_ORIENTED: bool = false;

    #[inline(always)]
    fn keys(&self) -> usize {
        self.graph.node_count()
    }

    #[inline(always)]
    fn entries(&self) -> &[u32] {
        self.graph.adjacency()
    }

    #[inline(always)]
    fn row(&self, node: u32) -> KeyRow<u32> {
        let rank = self.ranks.get(node as usize).copied().unwrap_or(UNRANKED);
        let (start, degree) = (self.graph.offsets()[node as usize], self.graph.degree(node));
        KeyRow { key: node, rank, start, end: start + degree * u32::from(self.choice.reads(rank, degree)) }
    }

    #[inline(always)]
    fn prefetch_row(&self, node: u32) {
        prefetch(self.graph.offsets(), node as usize);
        prefetch(self.ranks, node as usize);
    }

    /// The row's last entry is repeated to fill the chunk.
    #[inline(always)]
    fn chunk(&self, start: u32, end: u32) -> [u32; CHUNK] {
        let (row, mut chunk) = (&self.entries()[start as usize..end as usize], [0; CHUNK]);
        let last = row.len().checked_sub(1).expect("an entry is left");
        for (index, key) in chunk.iter_mut().enumerate() {
            *key = row[index.min(last)];
        }
        chunk
    }

    #[inline(always)]
    fn present<S: Simd>(simd: S, members: &[u32; CHUNK], chunk: &[u32; CHUNK]) -> u8 {
        equal_to_any(u32x8::from_slice(simd, members), chunk)
    }
}

/// Bit `i` says whether item `i` of the vector is in the chunk.
#[inline(always)]
pub fn equal_to_any<S: Simd, V: SimdBase<S>>(items: V, chunk: &[V::Element; CHUNK]) -> u8 {
    let mut present = items.simd_eq(chunk[0]);
    for &key in &chunk[1..] {
        present |= items.simd_eq(key);
    }
    present.to_bitmask() as u8
}
