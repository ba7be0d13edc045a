//! Quadratic forms of a symmetric matrix under many null draws: permutations, or flips of signs.
//!
//! Method. The sum of squares that a term explains in a matrix `M` is `trace(H M)`, for the term's projection
//! `H`. Each draw takes one vector lane, so the matrix is read in order, and a category costs as much as one
//! number however many levels it has.
//!
//! Invariant. A draw depends on the seed, the blocks and its own number alone, never on the threads. Sums are
//! in single precision, which doubles the lanes. Their error stays below a millionth of `|H| |M|` (Frobenius
//! norms). That is far less than the spread of the sums, but callers must allow for it in ties.
//!
//! Cost. HalfLanes of the matrix is read once for every 32 draws.
//!
//! Source. McArdle and Anderson, "Fitting multivariate models to community data: a comment on distance-based
//! redundancy analysis", Ecology 82, 2001.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;

use crate::random::Random;
use crate::simd::{vector_kernel, vectorised};
use crate::{Control, Error, Result};

/// Draws that share one pass over the matrix: two vectors of the widest kind.
const LANES: usize = 32;
/// Draws that are summed together. For [`ROWS`] rows, their sums take half of AVX2's 16 registers.
const HALF: usize = LANES / 2;
/// Rows of the matrix that share one pass over the term.
const ROWS: usize = 4;
/// Columns summed before their sum joins the rest, which keeps rounding from piling up.
const RUN: usize = 64;

type DrawLanes = [f32; LANES];
type HalfLanes = [f32; HALF];

/// A term under several draws. `orders` and `signs` hold an entry for each item, one draw after another.
#[derive(Debug, Clone, Copy)]
pub enum NullDraws<'a> {
    /// `H` averages over each level, and item `i` takes the level of item `orders[i]`.
    Levels { levels: &'a [u32], orders: &'a [u32] },
    /// `H` is the sum of `v v'` over vectors that lie end to end, each permuted in the same way.
    Vectors { vectors: &'a [f32], orders: &'a [u32] },
    /// `H` is `s s'`, for the signs `s`.
    Signs(&'a [i8]),
}

/// For each draw, `trace(H M)` in two parts: that from pairs of different items, and that from the diagonal.
pub fn forms(matrix: &[f32], drawn: NullDraws, control: Control) -> Result<Vec<[f64; 2]>> {
    let items = matrix.len().isqrt();
    let in_range = |numbers: &[u32]| numbers.iter().fold(0, |most, &one| most.max(one as usize)) < items;
    let (entries, fits) = match drawn {
        NullDraws::Levels { levels, orders } => {
            (orders.len(), levels.len() == items && in_range(levels) && in_range(orders))
        }
        NullDraws::Vectors { vectors, orders } => {
            (orders.len(), vectors.len().is_multiple_of(items) && in_range(orders))
        }
        NullDraws::Signs(signs) => (signs.len(), true),
    };
    if items == 0 || matrix.len() != items * items || !entries.is_multiple_of(items) || !fits {
        return Err(Error::Input(format!(
            "the matrix, the term and the draws must all describe {items} items"
        )));
    }

    let mut sums = vec![[0.0; 2]; entries / items];
    let share = 1.0 / sums.len().div_ceil(LANES) as f64;
    sums.par_chunks_mut(LANES).enumerate().try_for_each(|(chunk, sums)| {
        let span = chunk * LANES * items..(chunk * LANES + sums.len()) * items;
        let mut add = |[pairs, diagonal]: [[f64; LANES]; 2]| {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum = [sum[0] + pairs[lane], sum[1] + diagonal[lane]];
            }
        };
        match drawn {
            NullDraws::Levels { levels, orders } => {
                let mut counts = vec![0f32; items];
                levels.iter().for_each(|&level| counts[level as usize] += 1.0);
                let values = in_lanes(&orders[span], items, |source| levels[source as usize] as f32);
                let weights: Vec<_> =
                    values.iter().map(|lanes| lanes.map(|level| 1.0 / counts[level as usize])).collect();
                add(form::<true>(matrix, &values, &weights, control)?);
            }
            NullDraws::Vectors { vectors, orders } => {
                for vector in vectors.chunks(items) {
                    let values = in_lanes(&orders[span.clone()], items, |source| vector[source as usize]);
                    add(form::<false>(matrix, &values, &values, control)?);
                }
            }
            NullDraws::Signs(signs) => {
                let values = in_lanes(&signs[span], items, f32::from);
                add(form::<false>(matrix, &values, &values, control)?);
            }
        }
        control.advance(share)
    })?;
    Ok(sums)
}

/// The permutations numbered `first..first + count`, end to end. An item trades places only within its block.
pub fn orders(blocks: &[u32], first: usize, count: usize, seed: u64, control: Control) -> Result<Vec<u32>> {
    let items = blocks.len();
    if items == 0 || !first.is_multiple_of(LANES) {
        return Err(Error::Input(format!("permutations need items, and start at a multiple of {LANES}")));
    }
    let mut by_block: Vec<usize> = (0..items).collect();
    by_block.sort_by_key(|&item| blocks[item]);
    let members: Vec<_> = by_block.chunk_by(|&a, &b| blocks[a] == blocks[b]).collect();
    let mut orders = vec![0; count * items];
    orders.par_chunks_mut(LANES * items).enumerate().try_for_each(|(chunk, orders)| {
        let sources = shuffled(items, &members, first + chunk * LANES, seed);
        for (lane, order) in orders.chunks_mut(items).enumerate() {
            order.iter_mut().zip(&sources).for_each(|(source, lanes)| *source = lanes[lane]);
        }
        control.check()
    })?;
    Ok(orders)
}

/// For each item, its value in each of up to `LANES` draws.
fn in_lanes<T: Copy>(draws: &[T], items: usize, value: impl Fn(T) -> f32) -> Vec<DrawLanes> {
    let mut values = vec![[0.0; LANES]; items];
    for (lane, draw) in draws.chunks(items).enumerate() {
        values.iter_mut().zip(draw).for_each(|(lanes, &entry)| lanes[lane] = value(entry));
    }
    values
}

/// For each item, whose values it takes in the permutations from `first` on. Permutation 0 moves nothing.
fn shuffled(items: usize, blocks: &[&[usize]], first: usize, seed: u64) -> Vec<[u32; LANES]> {
    let mut sources: Vec<_> = (0..items as u32).map(|item| [item; LANES]).collect();
    let mut random = Random::stream(seed, &[first as u64]);
    let moving = usize::from(first == 0)..LANES;
    vectorised(
        #[inline(always)]
        || {
            // Fisher and Yates's shuffle, in all lanes at once.
            for block in blocks {
                for (last, &item) in block.iter().enumerate().skip(1) {
                    let drawn = random.each_below(&[last as u32 + 1; LANES]);
                    for lane in moving.clone() {
                        let other = block[drawn[lane] as usize];
                        sources[item][lane] = std::mem::replace(&mut sources[other][lane], item as u32);
                    }
                }
            }
        },
    );
    sources
}

/// In each lane, the sum of `weights[i] * term(matrix[i][j], values[i], values[j])` for `i != j`, and for `i == j`.
///
/// With `LEVELS`, a term is the cell if the two levels agree. Otherwise it is the cell times the other number.
fn form<const LEVELS: bool>(
    matrix: &[f32],
    values: &[DrawLanes],
    weights: &[DrawLanes],
    control: Control,
) -> Result<[[f64; LANES]; 2]> {
    vector_kernel!(simd => form_with::<_, LEVELS>(simd, matrix, values, weights, control))
}

#[inline(always)]
fn form_with<S: Simd, const LEVELS: bool>(
    simd: S,
    matrix: &[f32],
    values: &[DrawLanes],
    weights: &[DrawLanes],
    control: Control,
) -> Result<[[f64; LANES]; 2]> {
    let items = values.len();
    let [mut total, mut on_diagonal] = [[0.0; LANES]; 2];
    for top in (0..items).step_by(ROWS) {
        control.check()?;
        // Past the end, the last row is repeated and its sums are dropped.
        let rows: [usize; ROWS] = std::array::from_fn(|row| (top + row).min(items - 1));
        let bottom = rows[ROWS - 1] + 1;
        // What lies left of the diagonal block stands for its mirror image too.
        let mut left = [[0.0; LANES]; ROWS];
        for start in (0..top).step_by(RUN) {
            add_row_sums::<S, LEVELS>(simd, matrix, values, rows, start..top.min(start + RUN), &mut left);
        }
        let mut block = [[0.0; LANES]; ROWS];
        add_row_sums::<S, LEVELS>(simd, matrix, values, rows, top..bottom, &mut block);
        for (row, weight) in weights[top..bottom].iter().enumerate() {
            let (cell, value) = (matrix[(top + row) * (items + 1)], &values[top + row]);
            for lane in 0..LANES {
                let own = if LEVELS { cell } else { cell * value[lane] };
                let pairs = 2.0 * left[row][lane] + (block[row][lane] - own);
                total[lane] += f64::from(weight[lane] * pairs);
                on_diagonal[lane] += f64::from(weight[lane] * own);
            }
        }
    }
    Ok([total, on_diagonal])
}

/// Adds to `totals` the terms of each of `rows` in these columns.
#[inline(always)]
fn add_row_sums<S: Simd, const LEVELS: bool>(
    simd: S,
    matrix: &[f32],
    values: &[DrawLanes],
    rows: [usize; ROWS],
    columns: Range<usize>,
    totals: &mut [DrawLanes; ROWS],
) {
    let cells = |row: usize| &matrix[rows[row] * values.len()..][columns.clone()];
    for half in 0..LANES / HALF {
        let of = |lanes: &DrawLanes| lanes.as_chunks::<HALF>().0[half];
        let own = [of(&values[rows[0]]), of(&values[rows[1]]), of(&values[rows[2]]), of(&values[rows[3]])];
        let [mut first, mut second, mut third, mut fourth] = [[0.0; HALF]; ROWS];
        let entries = values[columns.clone()].iter().zip(cells(0)).zip(cells(1)).zip(cells(2)).zip(cells(3));
        for ((((other, &a), &b), &c), &d) in entries {
            let other = &of(other);
            add_terms::<S, LEVELS>(simd, &mut first, a, &own[0], other);
            add_terms::<S, LEVELS>(simd, &mut second, b, &own[1], other);
            add_terms::<S, LEVELS>(simd, &mut third, c, &own[2], other);
            add_terms::<S, LEVELS>(simd, &mut fourth, d, &own[3], other);
        }
        for (total, sums) in totals.iter_mut().zip([first, second, third, fourth]) {
            for (total, sum) in total.as_chunks_mut::<HALF>().0[half].iter_mut().zip(sums) {
                *total += sum;
            }
        }
    }
}

#[inline(always)]
fn add_terms<S: Simd, const LEVELS: bool>(
    simd: S,
    sums: &mut HalfLanes,
    cell: f32,
    own: &HalfLanes,
    other: &HalfLanes,
) {
    if LEVELS {
        for lane in 0..HALF {
            sums[lane] += if own[lane] == other[lane] { cell } else { 0.0 };
        }
    } else {
        f32x16::from_slice(simd, other)
            .mul_add_precise(cell, f32x16::from_slice(simd, sums))
            .store_slice(sums);
    }
}
