//! Distances between many rows of distributions, where a row is one network's signature.
//!
//! Method. Each task lays 32 rows side by side in a dense panel, one in each vector lane. Every row that they
//! are paired with is then read once, and compared with all 32.
//!
//! Invariant. Parts are summed in their order, so a distance has the same bits whichever row is in the panel.
//!
//! Cost. For 32 pairs, the KS distance takes a vector step for each value of the row that is read. The other
//! metrics take one for each value that occurs in any row.

use rayon::prelude::*;

use super::Layout;
use super::metrics::{Panel, PanelRow, WIDTH, across};
use super::part::{Part, RankedSlot, Rows};
use crate::simd::vectorised;
use crate::{Control, Result};

/// The rows whose sums are kept at once. They take 32 KB, so they are still in the cache when they are
/// written out.
const STRETCH: usize = 128;

/// Writes the distances among the `chosen` rows to `out`.
///
/// # Panics
/// Unless `out` has one place for each distance of the layout.
pub fn between_rows(
    rows: &Rows,
    chosen: &[u32],
    parts: &[Part],
    layout: Layout,
    out: &mut [f64],
    control: Control,
) -> Result<()> {
    rows.check(chosen, parts)?;
    let distribution = |position: usize, slot| rows.get(chosen[position] as usize, slot);
    layout.fill(chosen.len(), out, control, |lines| fill(chosen.len(), distribution, parts, lines, control))
}

/// Line `i` gets the distances from the `i`th of `count` rows to as many of the last ones as it has places.
/// No line is longer than the one before.
pub(super) fn fill<'a>(
    count: usize,
    distribution: impl Fn(usize, usize) -> (&'a [u32], &'a [f64]) + Sync,
    parts: &[Part],
    mut lines: Vec<&mut [f64]>,
    control: Control,
) -> Result<()> {
    let ranked =
        |part: &Part| RankedSlot::of((0..count).map(|row| distribution(row, part.slot)), part, control);
    let slots: Vec<_> = parts.par_iter().map(ranked).collect::<Result<_>>()?;
    let total: usize = lines.iter().step_by(WIDTH).map(|line| line.len()).sum();
    // The weight of the parts that a row has. It is never zero, so that two empty rows are at distance 0.
    let held = |row| parts.iter().zip(&slots).filter(move |(_, ranked)| !ranked.get(row).0.is_empty());
    let weights: Vec<f64> = (0..count)
        .map(|row| held(row).map(|(part, _)| part.weight).sum::<f64>().max(f64::MIN_POSITIVE))
        .collect();

    let tasks = lines.par_chunks_mut(WIDTH).enumerate().with_max_len(4);
    tasks.try_for_each_init(<(Panel, Vec<PanelRow>)>::default, |(panel, sums), (index, lines)| {
        let (others, ours) = (lines[0].len(), index * WIDTH..index * WIDTH + lines.len());
        let our_weights = across(|lane| weights.get(ours.start + lane).copied().unwrap_or(1.0));
        // With one part, no sum outlives its stretch.
        sums.resize(if parts.len() == 1 { STRETCH } else { others }, PanelRow([0.0; WIDTH]));
        for (place, (part, ranked)) in parts.iter().zip(&slots).enumerate() {
            panel.fill(ranked, ours.clone(), part.metric);
            for done in (0..others).step_by(STRETCH) {
                control.check()?;
                let first = count - others + done;
                let sums = &mut sums[if parts.len() == 1 { 0 } else { done }..][..STRETCH.min(others - done)];
                vectorised(
                    #[inline(always)]
                    || {
                        for (PanelRow(sum), other) in sums.iter_mut().zip(first..) {
                            let distances = panel.distances(ranked, other, part.metric);
                            let before = if place == 0 { &[0.0; WIDTH] } else { &*sum };
                            *sum = across(|lane| before[lane] + part.weight * distances[lane]);
                        }
                        if place + 1 == parts.len() {
                            divide(sums, &our_weights, &weights[first..]);
                            write_out(sums, count - first, lines);
                        }
                    },
                );
            }
        }
        control.advance(others as f64 / total as f64)
    })
}

/// Turns sums into means over the parts that either row has. Dividing once keeps a mean from passing one.
#[inline(always)]
fn divide(sums: &mut [PanelRow], our_weights: &[f64; WIDTH], their_weights: &[f64]) {
    // A division is slow, and is skipped where every divisor would be one.
    let at_most_one = our_weights.iter().all(|&weight| weight <= 1.0);
    for (PanelRow(sum), &theirs) in sums.iter_mut().zip(their_weights) {
        if !(at_most_one && theirs == 1.0) {
            *sum = across(|lane| {
                sum[lane] / if our_weights[lane] > theirs { our_weights[lane] } else { theirs }
            });
        }
    }
}

/// Copies each lane to its line. The first of `sums` is for the row that lies `from_end` before the end.
#[inline(always)]
fn write_out(sums: &[PanelRow], from_end: usize, lines: &mut [&mut [f64]]) {
    for (lane, line) in lines.iter_mut().enumerate().take(WIDTH) {
        let (skipped, start) = (from_end.saturating_sub(line.len()), line.len().saturating_sub(from_end));
        let sums = sums.get(skipped..).unwrap_or_default();
        line[start..].iter_mut().zip(sums).for_each(|(distance, PanelRow(sum))| *distance = sum[lane]);
    }
}
