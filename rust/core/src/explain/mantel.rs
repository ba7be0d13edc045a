//! The Mantel correlation: Pearson's r between the distances of pairs and their gaps in a column of values.
//!
//! Method. One pass over the pairs adds up five moments. It computes each gap as it goes, so no matrix of
//! gaps is stored.
//!
//! Invariant. The rows of the matrix are summed in order, so threads cannot change the result.
//!
//! Cost. Linear in the number of pairs.
//!
//! Source. Mantel, "The detection of disease clustering and a generalized regression approach", Cancer
//! Research 27, 1967.

use rayon::prelude::*;

use crate::simd::vectorised;
use crate::{Control, Error, Result};

/// Independent partial sums, which let the loop use vectors and still round alike on every CPU.
const LANES: usize = 8;
/// Distances whose standard deviation is below this share of their mean are equal but for rounding. So are
/// gaps whose variance is below this share of their mean square, from which it is found by a subtraction.
const ROUNDING: f64 = 1e-12;

/// A gap is the absolute difference of two values or, for a `category`, 1 if they differ.
/// NaN if the distances or the gaps are all equal.
pub fn mantel(condensed: &[f64], values: &[f64], category: bool, control: Control) -> Result<f64> {
    let items = values.len();
    if items < 2 || condensed.len() != items * (items - 1) / 2 {
        return Err(Error::Input(format!("the distances must be those of all pairs of {items} items")));
    }
    // Measuring from one of the distances keeps their variance from cancelling away.
    let origin = condensed[0];
    let row = |item: usize| {
        control.check()?;
        let (own, others) = (values[item], &values[item + 1..]);
        let distances = &condensed[item * (2 * items - item - 1) / 2..][..others.len()];
        Ok(match category {
            true => moments(distances, origin, others, |other| f64::from(u8::from(other != own))),
            false => moments(distances, origin, others, |other| (other - own).abs()),
        })
    };
    let rows: Vec<_> = (0..items).into_par_iter().map(row).collect::<Result<_>>()?;
    let [d, g, dd, gg, dg] = std::array::from_fn(|moment| {
        rows.iter().map(|row| row[moment]).sum::<f64>() / condensed.len() as f64
    });
    let variances = [dd - d * d, gg - g * g];
    if variances[0] <= (ROUNDING * (origin + d)).powi(2) || variances[1] <= ROUNDING * gg {
        return Ok(f64::NAN);
    }
    Ok(((dg - d * g) / (variances[0] * variances[1]).sqrt()).clamp(-1.0, 1.0))
}

/// The sums of distances, of gaps, of the squares of each, and of their products.
fn moments(distances: &[f64], origin: f64, others: &[f64], gap: impl Fn(f64) -> f64) -> [f64; 5] {
    vectorised(
        #[inline(always)]
        || {
            let mut sums = [[0.0; LANES]; 5];
            let ((distances, last_distances), (others, last_others)) =
                (distances.as_chunks::<LANES>(), others.as_chunks::<LANES>());
            for (distances, others) in distances.iter().zip(others) {
                for lane in 0..LANES {
                    add(&mut sums, lane, distances[lane] - origin, gap(others[lane]));
                }
            }
            let mut last = [[0.0; LANES]; 5];
            for (distance, &other) in last_distances.iter().zip(last_others) {
                add(&mut last, 0, distance - origin, gap(other));
            }
            std::array::from_fn(|moment| sums[moment].iter().sum::<f64>() + last[moment][0])
        },
    )
}

#[inline(always)]
fn add(sums: &mut [[f64; LANES]; 5], lane: usize, distance: f64, gap: f64) {
    let terms = [distance, gap, distance * distance, gap * gap, distance * gap];
    for (sum, term) in sums.iter_mut().zip(terms) {
        sum[lane] += term;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_of_the_distances_does_not_matter() {
        for unit in [1e-30, 1.0, 1e30] {
            let correlation = |distances: [f64; 3]| {
                mantel(&distances.map(|one| one * unit), &[0.0, 1.0, 3.0], false, Control::unwatched())
                    .unwrap()
            };
            // The gaps are 1, 3 and 2.
            assert!((correlation([1.0, 2.0, 3.0]) - 0.5).abs() < 1e-12);
            assert!(correlation([0.3, 0.1 + 0.2, 0.3]).is_nan());
        }
    }
}
