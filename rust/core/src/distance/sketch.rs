//! A few bytes for each distribution, from which a distance to it is bounded from below.
//!
//! Method. Each byte is the mean of the distribution function over one bin of values. The gap between two such means
//! bounds the KS distance, and times the bin's width it bounds the area between the functions there.
//!
//! For Jensen-Shannon a byte is the root of the probability since the last bin. These bound the Hellinger
//! distance, which lies between 0.83 times the Jensen-Shannon distance and all of it.
//!
//! Invariant. One unit is taken off each gap between bytes, so that rounding cannot raise a bound.
//!
//! Cost. A sketch holds at most 32 bytes for each row, and a search reads each byte once.

use std::ops::Range;

use rayon::prelude::*;

use super::{Metric, Part, Rows};
use crate::simd::{keep_scalar, prefetch, vectorised};
use crate::{Control, Result};

/// Rows are sketched side by side, this many to a block, so that a bin of a block fills one cache line.
pub(super) const BLOCK: usize = 64;
/// The most bytes for each distribution. More would tighten the bounds, but every search reads them all.
const MAX_BINS: usize = 32;
/// The bins are placed from about this many rows. A poor placing only loosens the bounds.
const SAMPLED_ROWS: usize = 512;
/// The byte that stands for a probability of 1.
const FULL: f64 = u8::MAX as f64;
/// A slot is prefetched this many rows ahead. The other slots lie between, so the hardware cannot predict it.
const ROWS_AHEAD: usize = 4;

/// The sketches of one slot of all the rows.
pub struct Sketch {
    pub(super) part: Part,
    bins: Vec<Range<u32>>,
    /// By block, then by bin.
    heights: Vec<[u8; BLOCK]>,
    /// For each block, a bit for each lane without a distribution.
    missing: Vec<u64>,
}

impl Sketch {
    pub fn of(rows: &Rows, part: Part, control: Control) -> Result<Sketch> {
        rows.check(&[], &[part])?;
        let bins = bins(rows, &part);
        let mut missing = vec![u64::MAX; rows.count().div_ceil(BLOCK)];
        let mut heights = vec![[0; BLOCK]; missing.len() * bins.len()];
        let blocks = heights.par_chunks_mut(bins.len()).zip(&mut missing).enumerate();
        blocks.try_for_each(|(block, (heights, missing))| {
            for (lane, row) in (block * BLOCK..rows.count()).take(BLOCK).enumerate() {
                let ahead = rows.get((row + ROWS_AHEAD).min(rows.count() - 1), part.slot);
                prefetch(ahead.0, 0);
                prefetch(ahead.1, 0);
                let distribution = rows.get(row, part.slot);
                *missing ^= u64::from(!distribution.0.is_empty()) << lane;
                heights
                    .iter_mut()
                    .zip(bytes(distribution, &bins, part.metric))
                    .for_each(|(bin, byte)| bin[lane] = byte);
            }
            control.check()
        })?;
        Ok(Sketch { part, bins, heights, missing })
    }

    pub(super) fn blocks(&self) -> usize {
        self.missing.len()
    }

    /// The sketch of a query, to be given to [`add_bounds`](Self::add_bounds).
    pub(super) fn of_query(&self, query: &Rows) -> Vec<u8> {
        bytes(query.get(0, self.part.slot), &self.bins, self.part.metric).collect()
    }

    /// Adds this part's weight to each row of some blocks that has a distribution.
    pub(super) fn add_weights(&self, first_block: usize, weights: &mut [[f32; BLOCK]]) {
        for (weights, &missing) in weights.iter_mut().zip(&self.missing[first_block..]) {
            add(weights, self.part.weight as f32, |lane| (!missing >> lane & 1) as f32);
        }
    }

    /// Adds this part's weighted bound to each row of some blocks. The query must have a distribution.
    pub(super) fn add_bounds(&self, query: &[u8], first_block: usize, bounds: &mut [[f32; BLOCK]]) {
        let Part { metric, weight, span, .. } = self.part;
        let (weight, unit) = (weight as f32, 1.0 / FULL as f32);
        let blocks = self.heights.chunks(self.bins.len()).zip(&self.missing).skip(first_block);
        vectorised(
            #[inline(always)]
            || {
                for (bounds, (heights, &missing)) in bounds.iter_mut().zip(blocks) {
                    let (mut sum, mut gap) = ([0.0; BLOCK], [0; BLOCK]);
                    for ((theirs, &ours), bin) in heights.iter().zip(query).zip(&self.bins) {
                        keep_scalar();
                        if is_area(metric) {
                            let unit = unit * bin.len() as f32 / span as f32;
                            (0..BLOCK)
                                .for_each(|lane| sum[lane] += unit * least_gap(theirs[lane].abs_diff(ours)));
                        } else if metric == Metric::JensenShannon {
                            (0..BLOCK)
                                .for_each(|lane| sum[lane] += least_gap(theirs[lane].abs_diff(ours)).powi(2));
                        } else {
                            (0..BLOCK)
                                .for_each(|lane| gap[lane] = theirs[lane].abs_diff(ours).max(gap[lane]));
                        }
                    }
                    let before = *bounds;
                    match metric {
                        Metric::KolmogorovSmirnov => add(bounds, weight * unit, |lane| least_gap(gap[lane])),
                        Metric::JensenShannon => add(bounds, weight * unit, |lane| (sum[lane] / 2.0).sqrt()),
                        Metric::Wasserstein => add(bounds, weight, |lane| sum[lane].min(1.0)),
                        Metric::RootWasserstein => add(bounds, weight, |lane| sum[lane].min(1.0).sqrt()),
                    }
                    if missing != 0 {
                        (0..BLOCK)
                            .filter(|lane| missing >> lane & 1 == 1)
                            .for_each(|lane| bounds[lane] = before[lane] + weight);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn add(bounds: &mut [f32; BLOCK], weight: f32, bound: impl Fn(usize) -> f32) {
    (0..BLOCK).for_each(|lane| bounds[lane] += weight * bound(lane));
}

#[inline(always)]
fn is_area(metric: Metric) -> bool {
    matches!(metric, Metric::Wasserstein | Metric::RootWasserstein)
}

/// The least that a gap between two bytes can have been before they were rounded.
#[inline(always)]
fn least_gap(gap: u8) -> f32 {
    gap.saturating_sub(1).into()
}

/// At least one bin, and most of them where most rows have values. Any disjoint bins would give valid bounds.
fn bins(rows: &Rows, part: &Part) -> Vec<Range<u32>> {
    let sampled = (0..rows.count()).step_by(rows.count() / SAMPLED_ROWS + 1);
    let mut values: Vec<u32> = sampled.flat_map(|row| rows.get(row, part.slot).0).copied().collect();
    values.sort_unstable();
    let mut cuts = values.clone();
    cuts.dedup();
    if cuts.len() > MAX_BINS + 1 {
        cuts = (0..=MAX_BINS).map(|cut| values[cut * (values.len() - 1) / MAX_BINS]).collect();
        cuts.dedup();
    }
    let bin = |pair: &[u32]| pair[0]..if is_area(part.metric) { pair[1] } else { pair[0] + 1 };
    if cuts.len() < 2 { std::iter::once(0..1).collect() } else { cuts.windows(2).map(bin).collect() }
}

fn bytes<'a>(
    (values, probabilities): (&'a [u32], &'a [f64]),
    bins: &'a [Range<u32>],
    metric: Metric,
) -> impl Iterator<Item = u8> + 'a {
    let (mut next, mut height) = (0, 0.0);
    bins.iter().map(move |bin| {
        // The area between the height at the bin's end and the function.
        let (mut above, before) = (0.0, height);
        while next < values.len() && values[next] < bin.end {
            height += probabilities[next];
            above += probabilities[next] * f64::from(values[next].saturating_sub(bin.start));
            next += 1;
        }
        let share = match metric {
            Metric::JensenShannon => f64::sqrt(height - before),
            _ if above == 0.0 => height,
            _ => height - above / bin.len() as f64,
        };
        (share * FULL + 0.5) as u8
    })
}
