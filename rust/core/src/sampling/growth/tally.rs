//! Counts of one statistic at one size, over the window of values seen so far.

use std::ops::AddAssign;

use fearless_simd::{prelude::*, u8x64};

use super::lanes::{Lanes, vectors};
use crate::signature::Histogram;

/// Up to this many values, one vector comparison for each is cheaper than one increment for each lane.
const MAX_COMPARED_VALUES: usize = 24;
/// A window is widened by at least this many spare values, since the next block's will differ a little.
const MIN_SLACK: u32 = 8;

#[derive(Clone, Default)]
pub struct WindowTally<T = u32> {
    first: u32,
    counts: Vec<T>,
}

impl<T: Copy + Default + AddAssign + Into<f64>> WindowTally<T> {
    /// The counts of `low..=high`.
    #[inline(always)]
    pub fn window(&mut self, low: u32, high: u32) -> &mut [T] {
        if low < self.first || (high - self.first) as usize >= self.counts.len() {
            self.widen(low, high);
        }
        &mut self.counts[(low - self.first) as usize..=(high - self.first) as usize]
    }

    #[cold]
    fn widen(&mut self, low: u32, high: u32) {
        // The slack grows with the window, so that widening takes constant time for each value, on average.
        let slack = MIN_SLACK + self.counts.len() as u32 / 2;
        if self.counts.is_empty() {
            self.first = low.saturating_sub(slack);
        } else if low < self.first {
            let first = low.saturating_sub(slack);
            self.counts.splice(..0, std::iter::repeat_n(T::default(), (self.first - first) as usize));
            self.first = first;
        }
        if (high - self.first) as usize >= self.counts.len() {
            self.counts.resize((high + slack - self.first) as usize, T::default());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if let Some(span) = other.counts.len().checked_sub(1) {
            let window = self.window(other.first, other.first + span as u32);
            window.iter_mut().zip(&other.counts).for_each(|(count, &more)| *count += more);
        }
    }

    pub fn histogram(&self) -> Histogram {
        Histogram::from_weights((self.first..).zip(self.counts.iter().map(|&count| count.into())))
    }
}

impl WindowTally {
    /// Counts the values of the first `live` lanes.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, values: &Lanes<u32>, live: usize) {
        let [a, b, c, d] = vectors(simd, values);
        let (low, high) = (a.min(b).min(c.min(d)).reduce_min(), a.max(b).max(c.max(d)).reduce_max());
        let window = self.window(low, high);
        if window.len() <= MAX_COMPARED_VALUES && live > 0 {
            // Increments of one counter would wait for each other; a vector comparison takes all at once.
            let offsets: u8x64<S> =
                (a - low).relaxed_narrow(b - low).relaxed_narrow((c - low).relaxed_narrow(d - low));
            for (count, offset) in window.iter_mut().zip(0u8..) {
                *count += (offsets.simd_eq(offset).to_bitmask() << (64 - live)).count_ones();
            }
        } else {
            values[..live].iter().for_each(|&value| window[(value - low) as usize] += 1);
        }
    }
}
