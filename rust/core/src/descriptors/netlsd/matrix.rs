//! A sparse symmetric matrix with its spectrum in `[-1, 1]`, and its Chebyshev polynomials applied to
//! vectors, which are called *probes*.
//!
//! Method. The polynomials follow from the recurrence `T_(k+1) = 2 M T_k - T_(k-1)`, which is run on a block
//! of probes at once. A dense matrix is first reduced to a tridiagonal one with the same spectrum, by
//! Householder's reflections.
//!
//! Invariant. Every sum is taken in a fixed order, so no result depends on the CPU's vector width.
//!
//! Cost. A step of the recurrence is one pass over the entries. The reduction is cubic in the number of rows.
//!
//! Source. Golub and Van Loan, "Matrix Computations", section 8.3, for the reduction.

use fearless_simd::{f64x8, prelude::*};

use super::series::{ChebyshevMoments, MAX_STEPS};
use crate::measures::paths::ComponentGraph;
use crate::random::Random;
use crate::simd::{vector_kernel, vectorised};
use crate::{Control, Result};

/// The probes that are multiplied side by side, which fill two cache lines for each node.
pub const PROBES: usize = 16;
/// The reduction holds the whole matrix, which takes 512 MB at this size.
const MAX_REDUCED: usize = 8192;

/// A symmetric matrix in compressed sparse rows.
pub struct SparseSymmetric {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl SparseSymmetric {
    /// The matrix in which the entry of an edge is one over the geometric mean of the degrees of its ends.
    pub fn normalised_adjacency(component: &ComponentGraph, control: Control) -> Result<Self> {
        let scales: Vec<f64> = (0..component.size())
            .map(|node| 1.0 / (component.neighbours(node).len() as f64).sqrt())
            .collect();
        let mut matrix = SparseSymmetric::with_capacity(component.size(), 2 * component.edge_count());
        control.for_each(scales.iter().enumerate(), |(node, own)| {
            matrix.columns.extend(component.neighbours(node));
            matrix
                .values
                .extend(component.neighbours(node).iter().map(|&other| own * scales[other as usize]));
            matrix.offsets.push(matrix.columns.len());
        })?;
        Ok(matrix)
    }

    fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        SparseSymmetric { offsets, columns: Vec::with_capacity(entries), values: Vec::with_capacity(entries) }
    }

    fn size(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    fn row(&self, row: usize) -> impl Iterator<Item = (&u32, &f64)> {
        let span = self.offsets[row]..self.offsets[row + 1];
        self.columns[span.clone()].iter().zip(&self.values[span])
    }

    pub fn seconds_for_a_probe(&self, steps: usize) -> f64 {
        probe_seconds(self.size(), self.columns.len(), steps)
    }

    /// Roughly the time to make the [`tridiagonal`](Self::tridiagonal) matrix and probe it with every unit
    /// vector.
    pub fn seconds_if_reduced(&self) -> f64 {
        /// Rough nanoseconds for each cell of the dense matrix: to set it up, and in each reflection on
        /// average.
        const SETUP_NS: f64 = 10.0;
        const REFLECTION_NS: f64 = 0.1;
        if self.size() > MAX_REDUCED {
            return f64::INFINITY;
        }
        let size = self.size() as f64;
        size * size * (REFLECTION_NS * size + SETUP_NS) / 1e9
            + size * probe_seconds(self.size(), 3 * self.size(), MAX_STEPS)
    }

    /// A tridiagonal matrix with the same spectrum.
    pub fn tridiagonal(&self, control: Control) -> Result<SparseSymmetric> {
        let size = self.size();
        let mut dense = vec![0.0; size * size];
        control.for_each(0..size, |row| {
            self.row(row).for_each(|(&column, &value)| dense[row * size + column as usize] = value);
        })?;
        // Entry `i` joins rows `i - 1` and `i`.
        let mut beside = vec![0.0; size + 1];
        for last in (1..size).rev() {
            let (above, row) = dense.split_at_mut(last * size);
            beside[last] = vectorised(
                #[inline(always)]
                || reflect(above, size, &mut row[..last], control),
            )?;
        }
        let mut reduced = SparseSymmetric::with_capacity(size, 3 * size);
        for row in 0..size {
            // The first row has a zero in place of a left neighbour, and the last in place of a right one.
            reduced.columns.extend([row.saturating_sub(1), row, (size - 1).min(row + 1)].map(|at| at as u32));
            reduced.values.extend([beside[row], dense[row * size + row], beside[row + 1]]);
            reduced.offsets.push(reduced.columns.len());
        }
        Ok(reduced)
    }
}

/// Roughly the seconds for one probe, with vectors of 256 bits and a graph that fits in the cache.
fn probe_seconds(rows: usize, entries: usize, steps: usize) -> f64 {
    /// The nanoseconds that one step of a block of probes takes for each row, and for each entry.
    const ROW_NS: f64 = 6.0;
    const ENTRY_NS: f64 = 1.5;
    steps as f64 * (ROW_NS * rows as f64 + ENTRY_NS * entries as f64) / PROBES as f64 / 1e9
}

/// Applies, to both sides of the lower triangle `above`, the reflection that leaves only the last entry of
/// `row`. Returns that entry. The rows of `above` are `stride` apart, and `row` is overwritten.
#[inline(always)]
fn reflect(above: &mut [f64], stride: usize, row: &mut [f64], control: Control) -> Result<f64> {
    /// A row this short is the rounding left by a repeated eigenvalue, and dividing by its length is not
    /// safe.
    const NEGLIGIBLE: f64 = 1e-18;
    let (size, length) = (row.len(), dot(row, row).sqrt());
    if length < NEGLIGIBLE {
        return Ok(0.0);
    }
    // The reflection is `1 - v v'`, where `v` has a squared length of two.
    let entry = -length.copysign(row[size - 1]);
    let scale = 1.0 / (length * length - entry * row[size - 1]).sqrt();
    row[size - 1] -= entry;
    row.iter_mut().for_each(|value| *value *= scale);
    let (v, mut w) = (&*row, vec![0.0; size]);
    for i in 0..size {
        control.check()?;
        let lower = &above[i * stride..][..=i];
        for (w, value) in w[..i].iter_mut().zip(lower) {
            *w += value * v[i];
        }
        w[i] += dot(lower, &v[..=i]);
    }
    let along = dot(v, &w) / 2.0;
    w.iter_mut().zip(v).for_each(|(w, v)| *w -= along * v);
    for i in 0..size {
        control.check()?;
        for ((value, v_j), w_j) in above[i * stride..][..=i].iter_mut().zip(v).zip(&w) {
            *value -= v[i] * w_j + w[i] * v_j;
        }
    }
    Ok(entry)
}

/// The dot product of two slices of equal length, in eight partial sums.
#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut totals = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            totals[lane] += a[lane] * b[lane];
        }
    }
    totals.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// A vector `z` for which `z' T z` is wanted. Summed over all unit vectors, that is the trace of `T`. For
/// random signs, it is the trace on average.
pub enum ProbeVector {
    /// One at this node, and zero elsewhere.
    Unit(u32),
    /// One or minus one at each node, from this stream.
    Signs(Random),
}

/// Each probe's entry at one node.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct ProbeEntries([[f64; 8]; PROBES / 8]);

/// The last two polynomials of the matrix, applied to a block of probes.
pub struct Recurrence {
    before: Vec<ProbeEntries>,
    now: Vec<ProbeEntries>,
    /// For each probe `z` of the last block, `z' T z` for each polynomial `T`.
    pub moments: Vec<ChebyshevMoments>,
}

impl Recurrence {
    pub fn new(size: usize) -> Self {
        let zeros = vec![ProbeEntries::default(); size];
        Recurrence { before: zeros.clone(), now: zeros, moments: Vec::new() }
    }

    /// Fills `moments` for a block of probes. Step `k` gives the moments `2k - 1` and `2k`, since `2 T_a T_b
    /// = T_(a+b) + T_(a-b)`.
    pub fn find_moments(
        &mut self,
        matrix: &SparseSymmetric,
        probes: &[ProbeVector],
        steps: usize,
        control: Control,
    ) -> Result<()> {
        self.before.fill(ProbeEntries::default());
        self.now.fill(ProbeEntries::default());
        self.moments.clear();
        self.moments.resize(probes.len(), [0.0; 2 * MAX_STEPS + 1]);
        for (lane, (probe, moments)) in probes.iter().zip(&mut self.moments).enumerate() {
            moments[0] = match probe {
                ProbeVector::Unit(node) => {
                    self.now[*node as usize].0.as_flattened_mut()[lane] = 1.0;
                    1.0
                }
                ProbeVector::Signs(random) => {
                    let mut random = random.clone();
                    control.for_each(&mut self.now, |entries| {
                        entries.0.as_flattened_mut()[lane] = 1.0 - 2.0 * (random.bits() >> 63) as f64;
                    })?;
                    self.now.len() as f64
                }
            };
        }
        for step in 1..=steps {
            let [mixed, squares] = self.advance(matrix, if step == 1 { 1.0 } else { 2.0 }, control)?;
            let products = mixed.0.as_flattened().iter().zip(squares.0.as_flattened());
            for (moments, (&mixed, &squares)) in self.moments.iter_mut().zip(products) {
                moments[2 * step - 1] = if step == 1 { mixed } else { 2.0 * mixed - moments[1] };
                moments[2 * step] = 2.0 * squares - moments[0];
            }
        }
        Ok(())
    }

    /// Makes `factor * matrix * now - before` the new `now`. Returns its products with the old one and with
    /// itself.
    fn advance(
        &mut self,
        matrix: &SparseSymmetric,
        factor: f64,
        control: Control,
    ) -> Result<[ProbeEntries; 2]> {
        let (now, before) = (&self.now[..], &mut self.before[..]);
        let products = vector_kernel!(simd => {
            let zeros = [f64x8::splat(simd, 0.0); PROBES / 8];
            let (mut mixed, mut squares) = (zeros, zeros);
            for (row, (next, own)) in before.iter_mut().zip(now).enumerate() {
                control.check()?;
                let mut sums = zeros;
                for (&column, &value) in matrix.row(row) {
                    for (sum, entries) in sums.iter_mut().zip(&now[column as usize].0) {
                        *sum += f64x8::from_slice(simd, entries) * value;
                    }
                }
                for half in 0..PROBES / 8 {
                    let new = sums[half] * factor - f64x8::from_slice(simd, &next.0[half]);
                    next.0[half] = new.into();
                    mixed[half] += new * f64x8::from_slice(simd, &own.0[half]);
                    squares[half] += new * new;
                }
            }
            Ok([ProbeEntries(mixed.map(Into::into)), ProbeEntries(squares.map(Into::into))])
        });
        std::mem::swap(&mut self.before, &mut self.now);
        products
    }
}
