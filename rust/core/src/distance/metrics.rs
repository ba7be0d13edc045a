//! The metrics, from one sparse distribution to a panel of dense ones side by side.
//!
//! Each gives the same bits whichever of a pair is in the panel.

use super::part::RankedSlot;
use crate::simd::keep_scalar;

/// How many distributions a panel holds. Their running results fill eight of AVX2's sixteen registers.
pub(super) const WIDTH: usize = 32;

/// A distance between two distributions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    /// The largest gap between the two distribution functions.
    KolmogorovSmirnov,
    /// The area between them, over the range of the statistic.
    Wasserstein,
    /// Its square root, which is a metric too.
    RootWasserstein,
    /// The root of the Jensen-Shannon divergence, in base 2.
    JensenShannon,
}

/// One number for each distribution of a panel.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct PanelRow(pub [f64; WIDTH]);

/// Dense distributions side by side, one in each vector lane.
#[derive(Default)]
pub(super) struct Panel {
    /// The heights at each rank.
    heights: Vec<PanelRow>,
    /// One for a lane without a distribution, and otherwise zero.
    missing: [f64; WIDTH],
}

impl Panel {
    pub fn fill(&mut self, slot: &RankedSlot, positions: std::ops::Range<usize>, metric: Metric) {
        self.heights.clear();
        self.heights.resize(slot.gaps.len(), PanelRow([0.0; WIDTH]));
        for (lane, position) in positions.enumerate() {
            let (ranks, heights) = slot.get(position);
            self.missing[lane] = if ranks.is_empty() { 1.0 } else { 0.0 };
            ranks
                .iter()
                .zip(heights)
                .for_each(|(&rank, &height)| self.heights[rank as usize].0[lane] = height);
        }
        if metric != Metric::JensenShannon {
            let mut reached = [0.0; WIDTH];
            for PanelRow(heights) in &mut self.heights {
                reached = across(|lane| larger(reached[lane], heights[lane]));
                *heights = reached;
            }
        }
    }

    #[inline(always)]
    pub fn distances(&self, slot: &RankedSlot, position: usize, metric: Metric) -> [f64; WIDTH] {
        let (ranks, heights) = slot.get(position);
        let distances = match metric {
            _ if ranks.is_empty() => return across(|lane| 1.0 - self.missing[lane]),
            Metric::KolmogorovSmirnov => self.largest_gap(ranks, heights),
            Metric::Wasserstein => self.area_between(ranks, heights, &slot.gaps),
            Metric::RootWasserstein => {
                let areas = self.area_between(ranks, heights, &slot.gaps);
                across(|lane| areas[lane].sqrt())
            }
            Metric::JensenShannon => self.divergence_root(ranks, heights),
        };
        across(|lane| larger(distances[lane], self.missing[lane]))
    }

    /// The sparse distribution function is furthest above another at one of its steps, and furthest below just
    /// before one. `ranks` lists both kinds of place.
    #[inline(always)]
    fn largest_gap(&self, ranks: &[u32], heights: &[f64]) -> [f64; WIDTH] {
        let mut gap = [0.0; WIDTH];
        // Every distribution function is one at the last rank, so there is no gap there.
        let before_last = &self.heights[..self.heights.len() - 1];
        for (&rank, &height) in ranks.iter().zip(heights) {
            keep_scalar();
            let Some(PanelRow(theirs)) = before_last.get(rank as usize) else { break };
            gap = across(|lane| larger(gap[lane], (height - theirs[lane]).abs()));
        }
        gap
    }

    #[inline(always)]
    fn area_between(&self, ranks: &[u32], heights: &[f64], gaps: &[f64]) -> [f64; WIDTH] {
        let (mut area, mut next, mut height) = ([0.0; WIDTH], 0, 0.0);
        for ((PanelRow(theirs), gap), rank) in self.heights.iter().zip(gaps).zip(0..) {
            if ranks.get(next) == Some(&rank) {
                height = heights[next];
                next += 1;
            }
            area = across(|lane| area[lane] + (theirs[lane] - height).abs() * gap);
        }
        across(|lane| area[lane].min(1.0))
    }

    /// A value that only one side has adds half its probability; the others need logarithms.
    #[inline(always)]
    fn divergence_root(&self, ranks: &[u32], probabilities: &[f64]) -> [f64; WIDTH] {
        let (mut sum, mut next) = ([0.0; WIDTH], 0);
        for (PanelRow(theirs), rank) in self.heights.iter().zip(0..) {
            if ranks.get(next) == Some(&rank) {
                let ours = probabilities[next];
                sum = across(
                    #[inline(always)]
                    |lane| sum[lane] + divergence_term(ours, theirs[lane]),
                );
                next += 1;
            } else {
                sum = across(|lane| sum[lane] + theirs[lane]);
            }
        }
        across(|lane| (sum[lane] / 2.0).clamp(0.0, 1.0).sqrt())
    }
}

#[inline(always)]
pub(super) fn across(mut item: impl FnMut(usize) -> f64) -> [f64; WIDTH] {
    let mut items = [0.0; WIDTH];
    for (lane, slot) in items.iter_mut().enumerate() {
        *slot = item(lane);
    }
    items
}

/// This takes one instruction. `f64::max` takes three, to handle NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// `p log2(p / m) + q log2(q / m)` with `m` the mean of the two, for `p > 0`.
#[inline(always)]
fn divergence_term(p: f64, q: f64) -> f64 {
    let mean = (p + q) / 2.0;
    let term = p * log2(p / mean) + q * log2(q / mean);
    if q == 0.0 { p } else { term }
}

/// A logarithm that is accurate to about 1e-16, and finite at zero. Unlike the C library's, it gives the same
/// bits on every CPU.
#[inline(always)]
pub(crate) fn log2(x: f64) -> f64 {
    const ROOT_HALF: u64 = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    // x = 2^exponent * mantissa, with the mantissa within a factor of root two of one.
    let exponent = x.to_bits().wrapping_sub(ROOT_HALF) as i64 >> 52;
    let mantissa = f64::from_bits(x.to_bits().wrapping_sub((exponent << 52) as u64));
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 0.0;
    for odd in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 1.0 / odd;
    }
    f64::from(exponent as i32) + 2.0 * std::f64::consts::LOG2_E * ratio * series
}
