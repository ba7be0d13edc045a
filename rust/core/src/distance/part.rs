//! The distributions to compare, and their layout for the kernels.

use super::Metric;
use crate::{Control, Error, Result};

/// Sparse distributions, stored end to end. A *row* is one network, and has a *slot* for each of its
/// distributions, such as one for each subgraph size.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a> {
    slots: usize,
    starts: &'a [i64],
    values: &'a [u32],
    probabilities: &'a [f64],
}

impl<'a> Rows<'a> {
    /// Distribution `i` is at `starts[i]..starts[i + 1]` of the other two, with increasing values.
    pub fn new(slots: usize, starts: &'a [i64], values: &'a [u32], probabilities: &'a [f64]) -> Result<Self> {
        let whole = slots > 0
            && starts.first() == Some(&0)
            && (starts.len() - 1).is_multiple_of(slots)
            && starts.last() == Some(&(values.len() as i64))
            && values.len() == probabilities.len();
        let rows = Rows { slots, starts, values, probabilities };
        whole
            .then_some(rows)
            .ok_or_else(|| Error::Input("the arrays of these signatures do not fit together".into()))
    }

    pub fn count(&self) -> usize {
        (self.starts.len() - 1) / self.slots
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The values and probabilities of one distribution. They are empty if its starts are out of order, since
    /// checking all the starts beforehand would take longer than a search.
    #[inline(always)]
    pub fn get(&self, row: usize, slot: usize) -> (&'a [u32], &'a [f64]) {
        let bounds = &self.starts[row * self.slots + slot..][..2];
        let span = bounds[0] as usize..bounds[1] as usize;
        self.values.get(span.clone()).zip(self.probabilities.get(span)).unwrap_or_default()
    }

    pub(super) fn check(&self, chosen: &[u32], parts: &[Part]) -> Result<()> {
        let within = chosen.iter().all(|&row| (row as usize) < self.count())
            && parts.iter().all(|part| part.slot < self.slots);
        within.then_some(()).ok_or_else(|| Error::Input("there is no such signature or distribution".into()))
    }
}

/// One term of a distance, which compares one distribution of each row.
#[derive(Debug, Clone, Copy)]
pub struct Part {
    /// Which of a row's distributions is compared, such as that of density at n = 8.
    pub slot: usize,
    pub metric: Metric,
    pub weight: f64,
    /// The range of the values, which Wasserstein distances are divided by.
    pub span: f64,
}

/// One slot of the chosen rows, with values replaced by their ranks among all values that occur.
pub(super) struct RankedSlot {
    /// The step from each value that occurs to the next, divided by the span. The last is zero.
    pub gaps: Vec<f64>,
    starts: Vec<usize>,
    ranks: Vec<u32>,
    /// What the metric compares: probabilities, or their running sums.
    heights: Vec<f64>,
}

impl RankedSlot {
    pub fn of<'a>(
        distributions: impl Iterator<Item = (&'a [u32], &'a [f64])>,
        part: &Part,
        control: Control,
    ) -> Result<RankedSlot> {
        let (mut starts, mut ranks, mut heights) = (vec![0], Vec::new(), Vec::new());
        for (values, probabilities) in distributions {
            control.check()?;
            if !values.is_sorted_by(|a, b| a < b) {
                return Err(Error::Input("the values of a distribution are out of order".into()));
            }
            ranks.extend_from_slice(values);
            starts.push(ranks.len());
            if part.metric == Metric::JensenShannon {
                heights.extend_from_slice(probabilities);
            } else {
                heights.extend(cumulative(probabilities));
            }
        }

        // A bit for each value: the rank of one is the number of bits before it.
        let mut seen = vec![0u64; ranks.iter().max().map_or(0, |&highest| highest as usize / 64 + 1)];
        ranks.iter().for_each(|&value| seen[value as usize / 64] |= 1 << (value % 64));
        let (mut support, mut before) = (Vec::new(), Vec::with_capacity(seen.len()));
        for (&(mut word), base) in seen.iter().zip((0u64..).step_by(64)) {
            before.push(support.len() as u32);
            while word != 0 {
                support.push((base + u64::from(word.trailing_zeros())) as f64);
                word &= word - 1;
            }
        }
        for value in &mut ranks {
            let word = *value as usize / 64;
            *value = before[word] + (seen[word] & !(u64::MAX << (*value % 64))).count_ones();
        }
        let gaps = support.windows(2).map(|pair| (pair[1] - pair[0]) / part.span).chain([0.0]).collect();
        let slot = RankedSlot { gaps, starts, ranks, heights };
        Ok(if part.metric == Metric::KolmogorovSmirnov { slot.with_feet_of_steps() } else { slot })
    }

    /// The KS distance is reached at a step of a distribution function or just before one. So this also lists
    /// the rank before each step, with the height there, unless that rank is a step itself.
    fn with_feet_of_steps(self) -> RankedSlot {
        let (mut starts, mut ranks, mut heights) = (vec![0], Vec::new(), Vec::new());
        for position in 0..self.starts.len() - 1 {
            let (mut unlisted, mut before) = (0, 0.0);
            let (steps, tops) = self.get(position);
            for (&rank, &height) in steps.iter().zip(tops) {
                if rank > unlisted {
                    ranks.push(rank - 1);
                    heights.push(before);
                }
                ranks.push(rank);
                heights.push(height);
                (unlisted, before) = (rank + 1, height);
            }
            starts.push(ranks.len());
        }
        RankedSlot { starts, ranks, heights, ..self }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> (&[u32], &[f64]) {
        let span = self.starts[position]..self.starts[position + 1];
        (&self.ranks[span.clone()], &self.heights[span])
    }
}

/// The distribution function. Rounding is corrected, so that it never exceeds one and ends on one exactly.
#[inline(always)]
pub(super) fn cumulative(probabilities: &[f64]) -> impl Iterator<Item = f64> {
    let mut sum = 0.0;
    probabilities.iter().enumerate().map(move |(index, probability)| {
        sum += probability;
        if sum < 1.0 && index + 1 < probabilities.len() { sum } else { 1.0 }
    })
}
