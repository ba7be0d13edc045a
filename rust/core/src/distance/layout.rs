//! The shapes in which distances are asked for. Each is cut into the lines that a kernel fills.

use rayon::prelude::*;

use crate::simd::prefetch;
use crate::{Control, Result};

/// How the distances among some chosen rows lie in one flat array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Each pair once, in SciPy's condensed order.
    Condensed,
    /// The whole symmetric matrix.
    Square,
    /// From each of the `first` rows to each of the rest, row by row.
    Cross { first: usize },
}

impl Layout {
    /// Cuts `out` into lines for `count` rows, as [`Kernel::distances`](super::Kernel::distances) describes
    /// them, and has `kernel` fill these.
    ///
    /// # Panics
    /// Unless `out` has one place for each distance.
    pub fn fill(
        self,
        count: usize,
        out: &mut [f64],
        control: Control,
        kernel: impl FnOnce(Vec<&mut [f64]>) -> Result<()>,
    ) -> Result<()> {
        let places = match self {
            Layout::Condensed => count * count.saturating_sub(1) / 2,
            Layout::Square => count * count,
            Layout::Cross { first } => first * (count - first),
        };
        assert_eq!(out.len(), places);
        match self {
            _ if places == 0 => Ok(()),
            Layout::Condensed => {
                let mut rest = out;
                kernel((0..count).filter_map(|row| rest.split_off_mut(..count - row - 1)).collect())
            }
            Layout::Square => {
                kernel(out.chunks_mut(count).enumerate().map(|(row, line)| &mut line[row..]).collect())?;
                mirror(out, 0, count, control)
            }
            Layout::Cross { first } => kernel(out.chunks_mut(count - first).collect()),
        }
    }
}

/// The rows that are mirrored at a time, so that four whole cache lines are read from each row above them.
const BAND: usize = 32;

/// Copies the upper triangle to the lower, within the block on the diagonal that these rows cross. The first
/// of them is row `first` of `count`.
///
/// The lower half of the rows only reads the upper half, so its bands are filled in parallel. That leaves a
/// smaller block in each half.
fn mirror(rows: &mut [f64], first: usize, count: usize, control: Control) -> Result<()> {
    let height = rows.len() / count;
    if height <= BAND {
        for row in 0..height {
            (0..row).for_each(|above| rows[row * count + first + above] = rows[above * count + first + row]);
        }
        return Ok(());
    }
    let half = (height / 2).next_multiple_of(BAND);
    let (upper, lower) = rows.split_at_mut(half * count);
    lower.par_chunks_mut(BAND * count).enumerate().try_for_each(|(index, band)| {
        transpose(&upper[first + half + index * BAND..], &mut band[first..], count);
        control.check()
    })?;
    let (above, below) =
        rayon::join(|| mirror(upper, first, count, control), || mirror(lower, first + half, count, control));
    above.and(below)
}

/// Sets `to[i * stride + j] = from[j * stride + i]`, for all the rows of both. `to` has at most a band of rows.
/// Memory sets the pace, so the entries are first gathered in runs that lie together.
fn transpose(from: &[f64], to: &mut [f64], stride: usize) {
    /// The runs gathered at a time. They take 32 KB, which fits the first-level cache.
    const STRIP: usize = 128;
    /// Runs are prefetched this many rows ahead, since the hardware cannot predict so long a stride.
    const AHEAD: usize = 8;
    let (width, height) = (from.len().div_ceil(stride), to.len().div_ceil(stride));
    let mut strip = [[0.0; BAND]; STRIP];
    for left in (0..width).step_by(STRIP) {
        let strip = &mut strip[..STRIP.min(width - left)];
        for (run, start) in strip.iter_mut().zip((left * stride..).step_by(stride)) {
            (0..=BAND).step_by(8).for_each(|place| prefetch(from, start + AHEAD * stride + place));
            run[..height].copy_from_slice(&from[start..start + height]);
        }
        for (place, line) in to.chunks_mut(stride).take(BAND).enumerate() {
            line[left..].iter_mut().zip(&*strip).for_each(|(cell, run)| *cell = run[place]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_mirrored_at_every_size() {
        for count in [1, 2, 31, 32, 33, 64, 65, 97, 300] {
            let entry = |place: usize| (place / count * 1000 + place % count) as f64;
            let mut square: Vec<f64> = (0..count * count).map(entry).collect();
            mirror(&mut square, 0, count, Control::unwatched()).unwrap();
            for (place, &value) in square.iter().enumerate() {
                let (row, column) = (place / count, place % count);
                assert_eq!(value, entry(row.min(column) * count + row.max(column)));
            }
        }
    }
}
