//! Distances between descriptors that are vectors of one length.
//!
//! Method. The vectors are laid side by side in *panels*, so that one instruction serves several pairs.
//!
//! Invariant. Each pair's terms are summed in order, so its bits depend neither on the panel nor on the CPU's
//! vector width.
//!
//! Cost. One term for each pair and each entry of the vectors.

use rayon::prelude::*;

use super::malformed;
use crate::distance::View;
use crate::simd::vectorised;
use crate::{Control, Result};

/// The vectors in a panel. Their sums take half of the 16 registers of 256 bits.
const WIDTH: usize = 32;
/// The lines that use a panel while it is in the cache.
const LINES: usize = 16;

pub fn euclidean(rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
    sum_terms(rows, lines, control, |a, b| (a - b) * (a - b), f64::sqrt)
}

/// The sum of `|a - b| / (|a| + |b|)`, to which two zeros add nothing.
pub fn canberra(rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
    // Adding the least positive number changes only a denominator of zero.
    sum_terms(rows, lines, control, |a, b| (a - b).abs() / (a.abs() + b.abs() + f64::MIN_POSITIVE), |sum| sum)
}

/// Fills the lines with `finish` of the sum of `term` over the entries of each pair of vectors.
fn sum_terms(
    rows: &[View],
    mut lines: Vec<&mut [f64]>,
    control: Control,
    term: impl Fn(f64, f64) -> f64 + Sync,
    finish: impl Fn(f64) -> f64 + Sync,
) -> Result<()> {
    let length = rows.first().map_or(1, |row| row.values.len());
    if length == 0 || rows.iter().any(|row| row.values.len() != length) {
        return Err(malformed());
    }
    let mut panels = vec![[0.0; WIDTH]; length * rows.len().div_ceil(WIDTH)];
    control.for_each(rows.iter().enumerate(), |(row, view)| {
        let panel = &mut panels[row / WIDTH * length..];
        panel.iter_mut().zip(view.values).for_each(|(across, &value)| across[row % WIDTH] = value);
    })?;
    let total: usize = lines.iter().map(|line| line.len()).sum();
    lines.par_chunks_mut(LINES).zip(rows.par_chunks(LINES)).try_for_each(|(lines, ours)| {
        let first_panel = (rows.len() - lines[0].len()) / WIDTH;
        for (number, panel) in panels.chunks(length).enumerate().skip(first_panel) {
            control.check()?;
            let (start, end) = (number * WIDTH, rows.len().min((number + 1) * WIDTH));
            for (line, ours) in lines.iter_mut().zip(ours) {
                let first = rows.len() - line.len();
                if first < end {
                    let distances = vectorised(
                        #[inline(always)]
                        || to_panel(ours.values, panel, &term, &finish),
                    );
                    let from = start.max(first);
                    line[from - first..end - first].copy_from_slice(&distances[from - start..end - start]);
                }
            }
        }
        control.advance(lines.iter().map(|line| line.len()).sum::<usize>() as f64 / total.max(1) as f64)
    })
}

/// The distances from one vector to each vector of a panel.
#[inline(always)]
fn to_panel(
    ours: &[f64],
    panel: &[[f64; WIDTH]],
    term: &impl Fn(f64, f64) -> f64,
    finish: &impl Fn(f64) -> f64,
) -> [f64; WIDTH] {
    let mut sums = [0.0; WIDTH];
    for (&ours, theirs) in ours.iter().zip(panel) {
        for lane in 0..WIDTH {
            sums[lane] += term(ours, theirs[lane]);
        }
    }
    for sum in &mut sums {
        *sum = finish(*sum);
    }
    sums
}
