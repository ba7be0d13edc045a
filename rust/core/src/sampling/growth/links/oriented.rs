//! Short rows that together hold each edge once.
//!
//! Method. A node's *oriented row* holds the ranks of only those neighbours that come before it by rank. It
//! is short even where degrees are high, and eight of its entries can be compared with eight members at once.
//!
//! Invariant. An edge is in the oriented row of exactly one of its ends, unless both are hubs.
//!
//! Cost. Building takes one pass over the rows of the nodes that are not hubs.
//!
//! Source. Schlegel, Willhalm and Lehner (2011) intersect sets of 16-bit numbers with a string instruction.

use fearless_simd::{prelude::*, u16x8};

use super::cost::CountingChoice;
use super::ranks::DegreeRanks;
use super::rows::{CHUNK, KeyRow, KeyRows, equal_to_any};
use crate::simd::prefetch;
use crate::{Control, Graph, Result};

/// With more nodes, the entries of the padded rows might not be numbered in 32 bits.
pub const MAX_ORIENTED_NODES: usize = 1 << 28;

/// What is needed of a node, side by side so that it costs one cache miss.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct RowHeader {
    start: u32,
    chunks: u16,
    rank: u16,
}

pub struct OrientedRows {
    headers: Vec<RowHeader>,
    /// Each row is padded with zeros to whole chunks.
    entries: Vec<u16>,
}

impl OrientedRows {
    /// Every node of degree 2 or more must have a rank of its own.
    pub fn new(
        graph: &Graph,
        ranks: &DegreeRanks,
        choice: &CountingChoice,
        control: Control,
    ) -> Result<Self> {
        let (mut headers, mut chunks) = (Vec::with_capacity(graph.node_count()), Vec::new());
        let (mut row, ranks) = (vec![0; graph.max_degree() as usize + CHUNK], &ranks.of_node[..]);
        for (node, &rank) in graph.nodes().zip(ranks) {
            control.check()?;
            let first = chunks.len();
            if choice.reads(rank, graph.degree(node)) {
                let mut length = 0;
                for &other in graph.neighbours(node) {
                    row[length] = ranks[other as usize];
                    length += usize::from(row[length] < rank);
                }
                row[length..length + CHUNK].fill(0);
                let padded = row[..length.next_multiple_of(CHUNK)].as_chunks::<CHUNK>().0;
                padded.iter().for_each(|&chunk| chunks.push(chunk));
            }
            headers.push(RowHeader {
                start: (CHUNK * first) as u32,
                chunks: (chunks.len() - first) as u16,
                rank,
            });
        }
        Ok(OrientedRows { headers, entries: chunks.into_flattened() })
    }
}

impl KeyRows for OrientedRows {
    type Key = u16;
    const IS_ORIENTED: bool = true;

    #[inline(always)]
    fn keys(&self) -> usize {
        1 << u16::BITS
    }

    #[inline(always)]
    fn entries(&self) -> &[u16] {
        &self.entries
    }

    #[inline(always)]
    fn row(&self, node: u32) -> KeyRow<u16> {
        let RowHeader { start, chunks, rank } = self.headers[node as usize];
        KeyRow { key: rank, rank, start, end: start + u32::from(chunks) * CHUNK as u32 }
    }

    #[inline(always)]
    fn prefetch_row(&self, node: u32) {
        prefetch(&self.headers, node as usize);
    }

    #[inline(always)]
    fn chunk(&self, start: u32, _end: u32) -> [u16; CHUNK] {
        self.entries[start as usize..start as usize + CHUNK].try_into().expect("a whole chunk")
    }

    /// Both chunks end at their first zero, as strings do.
    #[inline(always)]
    fn present<S: Simd>(simd: S, members: &[u16; CHUNK], chunk: &[u16; CHUNK]) -> u8 {
        let members = u16x8::from_slice(simd, members);
        #[cfg(target_arch = "x86_64")]
        if simd.level().as_sse4_2().is_some() {
            use std::arch::x86_64::{__m128i, _SIDD_UWORD_OPS, _mm_cmpistrm, _mm_cvtsi128_si32};
            let (members, chunk): (__m128i, __m128i) =
                (members.into(), u16x8::from_slice(simd, chunk).into());
            // SAFETY: the token proves that the CPU has SSE4.2, whose string instruction compares all 64
            // pairs.
            return unsafe { _mm_cvtsi128_si32(_mm_cmpistrm::<_SIDD_UWORD_OPS>(chunk, members)) } as u8;
        }
        equal_to_any(members, chunk)
    }
}
