//! The shapes in which distances are asked for. Each is cut into the lines that a kernel fills.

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
                mirror(count, out, control)
            }
            Layout::Cross { first } => kernel(out.chunks_mut(count - first).collect()),
        }
    }
}

/// Copies the upper triangle to the lower. Memory sets the pace, so a band of rows is filled at a time. Its
/// entries are first gathered from a strip of the rows above, in runs of whole cache lines.
fn mirror(count: usize, out: &mut [f64], control: Control) -> Result<()> {
    /// The rows filled at a time, which makes each run four cache lines long.
    const BAND: usize = 32;
    /// The runs gathered at a time. They take 32 KB, which fits the first-level cache.
    const STRIP: usize = 128;
    /// Runs are prefetched this many rows ahead, since the hardware cannot predict so long a stride.
    const AHEAD: usize = 8;
    let mut strip = vec![[0.0; BAND]; STRIP];
    for top in (0..count).step_by(BAND) {
        control.check()?;
        let height = BAND.min(count - top);
        for left in (0..top).step_by(STRIP) {
            let strip = &mut strip[..STRIP.min(top - left)];
            for (run, start) in strip.iter_mut().zip((left * count + top..).step_by(count)) {
                (0..=BAND).step_by(8).for_each(|place| prefetch(out, start + AHEAD * count + place));
                run[..height].copy_from_slice(&out[start..start + height]);
            }
            for (place, line) in out[top * count..].chunks_mut(count).take(BAND).enumerate() {
                line[left..].iter_mut().zip(&*strip).for_each(|(cell, run)| *cell = run[place]);
            }
        }
        for row in top..top + height {
            (top..row).for_each(|column| out[row * count + column] = out[column * count + row]);
        }
    }
    Ok(())
}
