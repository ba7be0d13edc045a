//! The share of each response's variation that a term explains, under each null draw of the term.
//!
//! Method. A response is a vector with a value for each network, such as the weight of one edge. The caller
//! has removed the covariates from it and scaled it to length 1. A draw is a few orthonormal vectors that
//! span the term, with the covariates removed too. The share is the sum of their squared dot products with
//! the response: the partial R squared, which rises with the F statistic. All responses have the same degrees
//! of freedom, so their shares can be compared, and the largest share of each draw gives a family-wise
//! correction.
//!
//! Invariant. Each dot product is summed in the order of the networks, in a vector lane of its own, so
//! neither the threads nor the width of the vectors change a bit of it. Products and sums are fused, in
//! software on a CPU that has no instruction for it.
//!
//! Cost. One matrix product, of networks x responses x draws x vectors, in single precision. The shares are
//! reduced as they are made, and only one bit of each is stored.
//!
//! Source. The correction by the largest statistic is that of Westfall and Young (1993).

use fearless_simd::{f32x16, prelude::*};
use rayon::prelude::*;

use crate::simd::{keep_scalar, vector_kernel};
use crate::{Control, Error, Result};

/// Responses that are fitted together, one in each lane of a vector. Their bits in [`NullShares::marks`] fill
/// one `u16`.
pub const LANES: usize = 16;
/// Draws that are fitted together, which gives AVX2 eight independent sums to keep its adders busy.
const ROWS: usize = 4;
/// Draws in one task: enough to repay the reading of the responses, and few enough to stay in the cache.
const DRAWS_A_TASK: usize = 16 * ROWS;

/// The histogram has 2^8 bins for each doubling of a share, from 2^-16 up to 1.
const FRACTION_BITS: u32 = 8;
const LEAST_SHARE: f32 = 1.0 / 65_536.0;
const BINS: usize = 16 << FRACTION_BITS;

type ResponseLanes = [f32; LANES];

/// What the tests need to know about the shares of all the responses in all the draws.
#[derive(Debug, Clone)]
pub struct NullShares {
    /// The largest share of each draw.
    pub maxima: Vec<f32>,
    /// For each response, the number of draws in which its share reaches its `floor`.
    pub reached: Vec<u32>,
    /// How many shares, of any response in any draw, fall in each [`bin`].
    pub histogram: Vec<u64>,
    /// For each draw, a bit for each response whose share is above the threshold, [`LANES`] to a word.
    pub marks: Vec<u16>,
}

/// The bin of a share in [`NullShares::histogram`]. It never falls as the share rises.
#[inline(always)]
pub fn bin(share: f32) -> usize {
    let above_least =
        share.to_bits().clamp(LEAST_SHARE.to_bits(), 1f32.to_bits() - 1) - LEAST_SHARE.to_bits();
    (above_least >> (f32::MANTISSA_DIGITS - 1 - FRACTION_BITS)) as usize
}

/// Computes and reduces the share of every response in every draw.
///
/// `responses` has a row for each network and a column for each response. `floors` has a value for each
/// response, which is its observed share less an allowance for rounding. `draws` holds `rank` vectors for
/// each draw, end to end.
pub fn null_shares(
    responses: &[f32],
    floors: &[f32],
    draws: &[f32],
    rank: usize,
    threshold: f32,
    control: Control,
) -> Result<NullShares> {
    let columns = floors.len();
    let networks = responses.len().checked_div(columns).unwrap_or(0);
    if networks * rank == 0
        || responses.len() != networks * columns
        || !draws.len().is_multiple_of(networks * rank)
    {
        return Err(Error::Input("the responses and the draws must describe the same networks".into()));
    }
    let (count, panels) = (draws.len() / (networks * rank), columns.div_ceil(LANES));
    let mut packed = vec![[0.0; LANES]; panels * networks];
    packed.par_chunks_mut(networks).enumerate().for_each(|(panel, rows)| {
        let (start, end) = (panel * LANES, columns.min((panel + 1) * LANES));
        for (row, values) in rows.iter_mut().zip(responses.chunks(columns)) {
            row[..end - start].copy_from_slice(&values[start..end]);
        }
    });
    let mut padded_floors = vec![[f32::INFINITY; LANES]; panels];
    padded_floors.as_flattened_mut()[..columns].copy_from_slice(floors);

    let (mut maxima, mut marks) = (vec![0.0; count], vec![0; count * panels]);
    let tasks = draws.par_chunks(DRAWS_A_TASK * rank * networks);
    let outputs = maxima.par_chunks_mut(DRAWS_A_TASK).zip(marks.par_chunks_mut(DRAWS_A_TASK * panels));
    let empty = || ShareCounts { reached: vec![[0; LANES]; panels], histogram: vec![0; BINS] };
    let mut counts = tasks
        .zip(outputs)
        .try_fold(empty, |mut counts, (draws, (maxima, marks))| {
            let task = DrawBatch { packed: &packed, floors: &padded_floors, networks, rank, threshold };
            let sets = interleaved(draws, networks, rank);
            vector_kernel!(simd => task.run(simd, &sets, maxima, marks, &mut counts, control))?;
            control.advance(maxima.len() as f64 / count as f64).map(|()| counts)
        })
        .try_reduce(empty, |sum, part| Ok(sum.plus(&part)))?;
    // The lanes that fill up the last panel hold zeros, and stand for no response.
    counts.histogram[0] -= ((panels * LANES - columns) * count) as u64;
    let reached = counts.reached.as_flattened()[..columns].to_vec();
    Ok(NullShares { maxima, reached, histogram: counts.histogram, marks })
}

/// The counts of [`NullShares`] over some of the draws.
struct ShareCounts {
    reached: Vec<[u32; LANES]>,
    histogram: Vec<u64>,
}

impl ShareCounts {
    fn plus(mut self, other: &ShareCounts) -> ShareCounts {
        let reached = self.reached.as_flattened_mut().iter_mut().zip(other.reached.as_flattened());
        reached.for_each(|(sum, part)| *sum += part);
        self.histogram.iter_mut().zip(&other.histogram).for_each(|(sum, part)| *sum += part);
        self
    }
}

/// The draws in sets of [`ROWS`], with the values of a set for one vector and one network side by side.
fn interleaved(draws: &[f32], networks: usize, rank: usize) -> Vec<[f32; ROWS]> {
    let length = rank * networks;
    let mut sets = vec![[0.0; ROWS]; (draws.len() / length).div_ceil(ROWS) * length];
    for (number, draw) in draws.chunks(length).enumerate() {
        for (set, &value) in sets[number / ROWS * length..].iter_mut().zip(draw) {
            set[number % ROWS] = value;
        }
    }
    sets
}

/// What a batch of draws is fitted to. A *panel* is [`LANES`] responses, stored network by network.
struct DrawBatch<'a> {
    packed: &'a [ResponseLanes],
    floors: &'a [ResponseLanes],
    networks: usize,
    rank: usize,
    threshold: f32,
}

impl DrawBatch<'_> {
    #[inline(always)]
    fn run<S: Simd>(
        &self,
        simd: S,
        sets: &[[f32; ROWS]],
        maxima: &mut [f32],
        marks: &mut [u16],
        counts: &mut ShareCounts,
        control: Control,
    ) -> Result<()> {
        let mut largest = [[0.0; LANES]; DRAWS_A_TASK];
        let mut shares = [[0.0; LANES]; DRAWS_A_TASK];
        let mut bins = [0; LANES * DRAWS_A_TASK];
        for (panel, (responses, floors)) in self.packed.chunks(self.networks).zip(self.floors).enumerate() {
            control.check()?;
            for (set, shares) in sets.chunks(self.rank * self.networks).zip(shares.as_chunks_mut::<ROWS>().0)
            {
                *shares = [[0.0; LANES]; ROWS];
                for vector in set.chunks(self.networks) {
                    let products = dot_products(simd, responses, vector);
                    for (share, product) in shares.as_flattened_mut().iter_mut().zip(products.as_flattened())
                    {
                        *share += product * product;
                    }
                }
            }
            // Each reduction has a plain loop of its own, which the compiler turns into vectors.
            let shares = &shares[..maxima.len()];
            let flat = shares.as_flattened();
            for ((most, own_bin), &share) in largest.as_flattened_mut().iter_mut().zip(&mut bins).zip(flat) {
                *most = if share > *most { share } else { *most };
                *own_bin = bin(share) as u32;
            }
            let mut reached = counts.reached[panel];
            for (draw, shares) in shares.iter().enumerate() {
                keep_scalar();
                let mut above = 0;
                for lane in 0..LANES {
                    reached[lane] += u32::from(shares[lane] >= floors[lane]);
                    above |= u32::from(shares[lane] > self.threshold) << lane;
                }
                marks[draw * self.floors.len() + panel] = above as u16;
            }
            counts.reached[panel] = reached;
            let histogram = &mut counts.histogram[..BINS];
            bins[..flat.len()].iter().for_each(|&bin| histogram[bin as usize % BINS] += 1);
        }
        for (maximum, lanes) in maxima.iter_mut().zip(largest) {
            *maximum = lanes.into_iter().fold(0.0, f32::max);
        }
        Ok(())
    }
}

/// The dot product of each of the [`ROWS`] vectors with each of the [`LANES`] responses.
#[inline(always)]
fn dot_products<S: Simd>(
    simd: S,
    responses: &[ResponseLanes],
    vectors: &[[f32; ROWS]],
) -> [ResponseLanes; ROWS] {
    let mut sums = [f32x16::splat(simd, 0.0); ROWS];
    for (values, weights) in responses.iter().zip(vectors) {
        let values = f32x16::from_slice(simd, values);
        for row in 0..ROWS {
            sums[row] = values.mul_add_precise(weights[row], sums[row]);
        }
    }
    let mut products = [[0.0; LANES]; ROWS];
    for (sum, product) in sums.into_iter().zip(&mut products) {
        sum.store_slice(product);
    }
    products
}
