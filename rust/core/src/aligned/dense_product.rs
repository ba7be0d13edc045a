//! The dense matrix product behind both the dot products of networks and DeltaCon's inverse.
//!
//! Method. A matrix is packed in *strips* of eight rows, which are stored column by column. A tile of four by
//! eight sums then stays in registers while both factors are read in order.
//!
//! Invariant. Unlike in a BLAS, each sum takes its terms strictly in order, each by a fused multiplication
//! and addition. So it has the same bits on every CPU, and the same as a plain loop of `mul_add` over the
//! terms that are not zero.
//!
//! Cost. One vector instruction for each eight terms.
//!
//! Source. Goto and van de Geijn, "Anatomy of high-performance matrix multiplication", ACM Transactions on
//! Mathematical Software 34, 2008.

use fearless_simd::{f64x8, prelude::*};
use rayon::prelude::*;

use crate::simd::vector_kernel;
use crate::{Control, Result};

/// The rows in a strip. Eight numbers fill one cache line, and one vector of the widest kind.
pub const STRIP: usize = 8;
/// The rows in a tile. With vectors of four numbers, its sums take half of the 16 registers.
const TILE_ROWS: usize = 4;

/// One column of a strip of rows, on one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct StripColumn(pub [f64; STRIP]);

/// A matrix of `depth` columns, in strips of [`STRIP`] rows. The last strip is padded with zeros.
pub struct PackedMatrix {
    rows: usize,
    depth: usize,
    columns: Vec<StripColumn>,
}

impl PackedMatrix {
    pub fn zeros(rows: usize, depth: usize) -> Self {
        PackedMatrix { rows, depth, columns: vec![StripColumn::default(); rows.div_ceil(STRIP) * depth] }
    }

    #[inline]
    pub fn at(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.columns[row / STRIP * self.depth + column].0[row % STRIP]
    }

    pub fn strips_mut(&mut self) -> rayon::slice::ChunksMut<'_, StripColumn> {
        self.columns.par_chunks_mut(self.depth)
    }

    #[inline(always)]
    fn strip(&self, index: usize) -> &[StripColumn] {
        &self.columns[index * self.depth..][..self.depth]
    }
}

/// Adds to line `i` the dot products of row `i` of `left` with as many of the last rows of `right` as the
/// line has places. No line is longer than the one before.
pub fn add_products(
    left: &PackedMatrix,
    right: &PackedMatrix,
    lines: &mut [&mut [f64]],
    control: Control,
) -> Result<()> {
    lines.par_chunks_mut(STRIP).enumerate().try_for_each(|(index, lines)| {
        vector_kernel!(simd => add_strip(simd, left.strip(index), right, lines));
        control.check()
    })
}

#[inline(always)]
fn add_strip<S: Simd>(simd: S, ours: &[StripColumn], right: &PackedMatrix, lines: &mut [&mut [f64]]) {
    for strip in (right.rows - lines[0].len()) / STRIP..right.rows.div_ceil(STRIP) {
        let (upper, lower) = lines.split_at_mut(lines.len().min(TILE_ROWS));
        add_tile::<S, 0>(simd, ours, right, strip, upper);
        if !lower.is_empty() {
            add_tile::<S, TILE_ROWS>(simd, ours, right, strip, lower);
        }
    }
}

/// `lines` belong to the rows of `ours` from `FIRST` on.
#[inline(always)]
fn add_tile<S: Simd, const FIRST: usize>(
    simd: S,
    ours: &[StripColumn],
    right: &PackedMatrix,
    strip: usize,
    lines: &mut [&mut [f64]],
) {
    // Where the strip's first row falls in a line. At the edges of the matrix, some lanes fall outside it.
    let start = |line: &[f64]| (strip * STRIP + line.len()).wrapping_sub(right.rows);
    let mut tile = [[0.0; STRIP]; TILE_ROWS];
    for (cells, line) in tile.iter_mut().zip(&*lines) {
        match line.get(start(line)..).and_then(<[f64]>::first_chunk) {
            Some(whole) => *cells = *whole,
            None => {
                for (lane, cell) in cells.iter_mut().enumerate() {
                    *cell = line.get(start(line).wrapping_add(lane)).copied().unwrap_or(0.0);
                }
            }
        }
    }
    let mut sums = [f64x8::splat(simd, 0.0); TILE_ROWS];
    for (sum, cells) in sums.iter_mut().zip(&tile) {
        *sum = f64x8::from_slice(simd, cells);
    }
    for (StripColumn(ours), StripColumn(theirs)) in ours.iter().zip(right.strip(strip)) {
        let theirs = f64x8::from_slice(simd, theirs);
        for row in 0..TILE_ROWS {
            sums[row] = theirs.mul_add_precise(ours[FIRST + row], sums[row]);
        }
    }
    for (sum, cells) in sums.into_iter().zip(&mut tile) {
        sum.store_slice(cells);
    }
    for (cells, line) in tile.iter().zip(lines) {
        let start = start(line);
        match line.get_mut(start..).and_then(<[f64]>::first_chunk_mut) {
            Some(whole) => *whole = *cells,
            None => {
                for (lane, &cell) in cells.iter().enumerate() {
                    if let Some(place) = line.get_mut(start.wrapping_add(lane)) {
                        *place = cell;
                    }
                }
            }
        }
    }
}
