//! The dot products of many sparse vectors, which is the matrix product `X X'`.
//!
//! Method. The columns of `X` are taken in blocks, in order. A block that most vectors fill is packed and
//! multiplied as a dense matrix, without the columns that only one vector has. Any other block is multiplied
//! through an [`InvertedIndex`].
//!
//! Invariant. Both ways add the terms of a product in the order of the columns. Its bits therefore depend on
//! its two vectors alone, whatever the rest of the collection.
//!
//! Cost. For each block, the smaller of a dense product and one step for each term that is not zero.

use std::ops::Range;

use rayon::prelude::*;

use super::alignment::Numbering;
use super::dense_product::{PackedMatrix, STRIP, StripColumn, add_products};
use crate::inverted_index::InvertedIndex;
use crate::simd::vector_kernel;
use crate::{Control, Result};

/// The shared columns in a dense block. Two strips of this depth fill a first-level cache of 32 KB.
const DEPTH: usize = 256;
/// A term of a sparse product takes about as long as this many terms of a dense one.
const SPARSE_COST: f64 = 8.0;
/// Sparse blocks are joined up to this many entries, so that a transposed block stays in the cache.
const SPARSE_ENTRIES: usize = 1 << 17;
/// Each block costs a visit to every vector, so sparse blocks are also joined up to this many entries a
/// vector.
const SPARSE_ENTRIES_PER_VECTOR: usize = 32;

/// The columns of each vector, and its values there. A vector without values has ones.
#[derive(Clone, Copy)]
pub struct SparseVectors<'a> {
    pub lists: &'a Numbering,
    pub values: &'a [&'a [f64]],
}

/// A range of columns that are multiplied together.
#[derive(Default)]
struct ColumnBlock {
    columns: Range<usize>,
    entries: usize,
    /// The ordered pairs of entries that share a column.
    terms: f64,
    dense: bool,
}

impl SparseVectors<'_> {
    /// Fills line `i` with the products of vector `i` and as many of the last vectors as the line has places.
    /// The product of a vector with itself may leave out the columns that it alone holds.
    pub fn products(&self, lines: &mut [&mut [f64]], control: Control) -> Result<()> {
        lines.par_iter_mut().for_each(|line| line.fill(0.0));
        let (count, blocks) = (self.lists.networks(), self.blocks());
        let (mut spans, mut panel) = (vec![0..0; count], None);
        for block in &blocks {
            for (vector, span) in spans.iter_mut().enumerate() {
                let rest = &self.lists.of(vector)[span.end..];
                let most = &rest[..rest.len().min(block.columns.len())];
                let within = |column: &u32| (*column as usize) < block.columns.end;
                let taken =
                    if most.last().is_none_or(within) { most.len() } else { most.partition_point(within) };
                *span = span.end..span.end + taken;
            }
            if block.dense {
                let panel = panel.get_or_insert_with(|| PackedMatrix::zeros(count, DEPTH));
                self.pack(block, &spans, panel);
                add_products(panel, panel, lines, control)?;
            } else if self.values.iter().all(|values| values.is_empty()) {
                self.add_sparse::<false>(block, &spans, lines, control)?;
            } else {
                self.add_sparse::<true>(block, &spans, lines, control)?;
            }
            control.advance(1.0 / blocks.len() as f64)?;
        }
        Ok(())
    }

    /// Cuts the columns into blocks, and chooses the cheaper kind of product for each.
    fn blocks(&self) -> Vec<ColumnBlock> {
        let (count, holders) = (self.lists.networks(), &self.lists.holders);
        let dense_terms = (count.max(STRIP) as f64).powi(2) * DEPTH as f64;
        let most_entries = SPARSE_ENTRIES.max(DEPTH * count);
        let (mut blocks, mut next, mut shared) = (Vec::<ColumnBlock>::new(), ColumnBlock::default(), 0);
        for (column, &held) in holders.iter().enumerate() {
            shared += usize::from(held > 1);
            next.entries += held as usize;
            next.terms += f64::from(held) * f64::from(held - 1);
            if shared < DEPTH && next.entries < most_entries && column + 1 < holders.len() {
                continue;
            }
            next.columns.end = column + 1;
            next.dense = SPARSE_COST * next.terms > dense_terms;
            match blocks.last_mut() {
                Some(last)
                    if !last.dense
                        && !next.dense
                        && last.entries < SPARSE_ENTRIES.max(SPARSE_ENTRIES_PER_VECTOR * count) =>
                {
                    last.columns.end = next.columns.end;
                    last.entries += next.entries;
                }
                _ => blocks.push(next),
            }
            (next, shared) = (ColumnBlock { columns: column + 1..column + 1, ..ColumnBlock::default() }, 0);
        }
        blocks
    }

    /// Visits a vector's entries in a block: the column, counted from the block's first, and the value.
    #[inline(always)]
    fn visit(
        &self,
        vector: usize,
        block: &ColumnBlock,
        span: &Range<usize>,
        mut visit: impl FnMut(usize, f64),
    ) {
        let columns =
            self.lists.of(vector)[span.clone()].iter().map(|&column| column as usize - block.columns.start);
        let values = self.values.get(vector).and_then(|values| values.get(span.clone())).unwrap_or_default();
        for (entry, column) in columns.enumerate() {
            visit(column, values.get(entry).copied().unwrap_or(1.0));
        }
    }

    /// Copies the block's shared columns into `panel`. `spans` gives each vector's entries in the block.
    fn pack(&self, block: &ColumnBlock, spans: &[Range<usize>], panel: &mut PackedMatrix) {
        let mut shared = 0..;
        let place = |&held: &u32| if held > 1 { shared.next() } else { None }.unwrap_or(DEPTH);
        let places: Vec<usize> = self.lists.holders[block.columns.clone()].iter().map(place).collect();
        // If every column is shared, a vector that holds them all is copied as it is.
        let is_plain = places.len() == DEPTH && !places.contains(&DEPTH);
        panel.strips_mut().zip(spans.par_chunks(STRIP)).enumerate().for_each(|(index, (strip, spans))| {
            for (lane, span) in (0..STRIP).zip(spans) {
                let vector = index * STRIP + lane;
                match self.values.get(vector).and_then(|values| values.get(span.clone())) {
                    Some(values) if is_plain && values.len() == DEPTH => {
                        strip
                            .iter_mut()
                            .zip(values)
                            .for_each(|(StripColumn(cells), &value)| cells[lane] = value);
                    }
                    _ => {
                        strip.iter_mut().for_each(|StripColumn(cells)| cells[lane] = 0.0);
                        self.visit(vector, block, span, |column, value| {
                            if let Some(StripColumn(cells)) = strip.get_mut(places[column]) {
                                cells[lane] = value;
                            }
                        });
                    }
                }
            }
        });
    }

    /// Adds a sparse block's terms to the lines. Unless `VALUED`, every value is 1.
    fn add_sparse<const VALUED: bool>(
        &self,
        block: &ColumnBlock,
        spans: &[Range<usize>],
        lines: &mut [&mut [f64]],
        control: Control,
    ) -> Result<()> {
        let mut index = InvertedIndex::with_counts(&self.lists.holders[block.columns.clone()]);
        let mut values = vec![0.0; if VALUED { index.entry_count() } else { 0 }];
        for ((vector, span), from_end) in spans.iter().enumerate().rev().zip(0..) {
            self.visit(vector, block, span, |column, value| {
                let place = index.push(column, from_end);
                if VALUED {
                    values[place] = value;
                }
            });
        }
        lines.par_iter_mut().zip(spans).enumerate().try_for_each(|(vector, (line, span))| {
            let (last, line) = (line.len().wrapping_sub(1), &mut **line);
            // Outside a vector kernel, `mul_add` would be a call to the maths library and not one
            // instruction.
            vector_kernel!(self.visit(
                vector,
                block,
                span,
                #[inline(always)]
                |column, value| {
                    let places = index.column(column);
                    for (place, &from_end) in places.clone().zip(&index.rows_from_end[places]) {
                        let Some(sum) = line.get_mut(last.wrapping_sub(from_end as usize)) else { break };
                        *sum = if VALUED { value.mul_add(values[place], *sum) } else { *sum + 1.0 };
                    }
                }
            ));
            control.check()
        })
    }
}
