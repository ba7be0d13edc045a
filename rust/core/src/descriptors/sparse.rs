//! Distances between sparse vectors, for measures to which only shared keys contribute.
//!
//! Method. The overlap of two vectors is the sum of `f(a + b) - f(a) - f(b)` over their shared keys. With
//! `f(x) = x^2` that is twice their dot product, and with `f(x) = x log x` it gives the Jensen-Shannon
//! divergence. An [`InvertedIndex`] lists the holders of each key, so a pair that shares nothing costs
//! nothing.
//!
//! Invariant. All vectors list their keys in one order, and an overlap is summed in that order. So its bits
//! depend on its two vectors alone, and a vector overlaps an equal one exactly as it does itself.
//!
//! Cost. A hash of each key of each vector, and a term for each key that a pair shares.

use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::malformed;
use crate::distance::{Descriptor, View};
use crate::inverted_index::InvertedIndex;
use crate::simd::vectorised;
use crate::{Control, Result};

/// A network without nodes has nothing to count, but the distances need a vector that is not zero. It gets
/// one key that no other network has, which puts it at the greatest distance from all of them.
pub fn of_no_nodes() -> Descriptor {
    Descriptor { keys: vec![0], values: vec![1.0], error: 0.0 }
}

/// Fills the lines with distances. `finish` computes one from the overlap of a pair and from the overlap of
/// each of its two vectors with itself.
pub fn from_overlaps(
    rows: &[View],
    lines: Vec<&mut [f64]>,
    control: Control,
    f: impl Fn(f64) -> f64 + Sync,
    finish: impl Fn(f64, f64, f64) -> f64 + Sync,
) -> Result<()> {
    if rows.iter().any(|row| row.keys.len() != row.values.len()) {
        return Err(malformed());
    }
    let index = KeyIndex::of(rows, lines.len(), &f, control)?;
    let total: usize = lines.iter().map(|line| line.len()).sum();
    lines.into_par_iter().enumerate().try_for_each_init(Vec::new, |terms, (row, line)| {
        let (first, last) = (rows.len() - line.len(), line.len().wrapping_sub(1));
        terms.resize(rows.len(), 0.0);
        line.fill(0.0);
        vectorised(
            #[inline(always)]
            || {
                for (&key, &ours) in index.keys_of(row).iter().zip(rows[row].values) {
                    control.check()?;
                    let (holders, values, images) = index.holders_among_last(key, line.len());
                    let our_image = f(ours);
                    // The terms are kept apart from the scattered sums, so that they vectorise.
                    for ((term, theirs), their_image) in terms.iter_mut().zip(values).zip(images) {
                        *term = f(ours + theirs) - (our_image + their_image);
                    }
                    for (&from_end, term) in holders.iter().zip(&*terms) {
                        line[last - from_end as usize] += term;
                    }
                }
                for (place, &theirs) in line.iter_mut().zip(&index.own_overlaps[first..]) {
                    *place = finish(*place, index.own_overlaps[row], theirs);
                }
                Ok(())
            },
        )?;
        control.advance(line.len() as f64 / total.max(1) as f64)
    })
}

/// The rows that hold each key. Only the keys of the rows that have a line are indexed, since no others can
/// be shared by a pair that is wanted. They are numbered in the order in which they are met.
struct KeyIndex {
    /// The number of each key of each row, end to end, and where each row starts.
    numbers: Vec<u32>,
    row_starts: Vec<usize>,
    holders: InvertedIndex,
    /// For each entry of `holders`, its value, and `f` of that value.
    values: Vec<f64>,
    images: Vec<f64>,
    /// The overlap of each row with itself.
    own_overlaps: Vec<f64>,
}

/// The number of a key that no row with a line holds.
const UNUSED: u32 = u32::MAX;

impl KeyIndex {
    fn of(rows: &[View], lines: usize, f: impl Fn(f64) -> f64, control: Control) -> Result<Self> {
        let (mut numbered, mut counts) = (HashMap::default(), Vec::new());
        let (mut numbers, mut row_starts) = (Vec::new(), vec![0]);
        for (position, row) in rows.iter().enumerate() {
            control.for_each(row.keys, |&key| {
                let number = if position < lines {
                    *numbered.entry(key).or_insert_with(|| {
                        counts.push(0);
                        counts.len() as u32 - 1
                    })
                } else {
                    numbered.get(&key).copied().unwrap_or(UNUSED)
                };
                if number != UNUSED {
                    counts[number as usize] += 1;
                }
                numbers.push(number);
            })?;
            row_starts.push(numbers.len());
        }
        drop(numbered);
        let mut holders = InvertedIndex::with_counts(&counts);
        let [mut values, mut images] = [(); 2].map(|()| vec![0.0; holders.entry_count()]);
        let mut own_overlaps = vec![0.0; rows.len()];
        for ((position, row), from_end) in rows.iter().enumerate().rev().zip(0..) {
            let entries = numbers[row_starts[position]..].iter().zip(row.values);
            control.for_each(entries, |(&number, &value)| {
                let image = f(value);
                own_overlaps[position] += f(value + value) - (image + image);
                if number != UNUSED {
                    let place = holders.push(number as usize, from_end);
                    (values[place], images[place]) = (value, image);
                }
            })?;
        }
        Ok(KeyIndex { numbers, row_starts, holders, values, images, own_overlaps })
    }

    #[inline(always)]
    fn keys_of(&self, row: usize) -> &[u32] {
        &self.numbers[self.row_starts[row]..self.row_starts[row + 1]]
    }

    /// Those of the last `rows` rows that hold a key, counted from the end, with their values and `f` of
    /// those.
    #[inline(always)]
    fn holders_among_last(&self, key: u32, rows: usize) -> (&[u32], &[f64], &[f64]) {
        let (all, Range { start, end }) = (&self.holders.rows_from_end, self.holders.column(key as usize));
        let end = start + all[start..end].partition_point(|&from_end| (from_end as usize) < rows);
        (&all[start..end], &self.values[start..end], &self.images[start..end])
    }
}
