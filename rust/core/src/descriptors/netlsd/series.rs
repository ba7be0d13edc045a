//! The heat kernel `exp(-t (1 - x))` as a series in the Chebyshev polynomials of `x`, at each of NetLSD's
//! times.
//!
//! The coefficient of polynomial `k` is `exp(-t) I_k(t)`, doubled for `k > 0`, where `I` is the modified
//! Bessel function. The coefficients are positive, and they sum to one.

use std::sync::LazyLock;

use crate::simd::vectorised;

/// The authors' times: this many, evenly spaced in their logarithm from 0.01 to 100.
pub const TIMES: usize = 250;
/// Each step gives two more polynomials. After this many, the rest of the series is below rounding at all
/// times.
pub const MAX_STEPS: usize = 44;

/// A trace, or one probe's share of it, for each polynomial.
pub type ChebyshevMoments = [f64; 2 * MAX_STEPS + 1];

/// For each polynomial, its coefficient at each time.
static COEFFICIENTS: LazyLock<Vec<[f64; TIMES]>> = LazyLock::new(|| {
    /// The ratios of Bessel functions are found backwards from here, where their start no longer matters.
    const START: usize = 4 * MAX_STEPS;
    /// Smaller terms are far below rounding. They are dropped, since arithmetic on subnormal numbers is slow.
    const NEGLIGIBLE: f64 = 1e-30;
    let mut coefficients = vec![[0.0; TIMES]; 2 * MAX_STEPS + 1];
    for index in 0..TIMES {
        let time = 10f64.powf(4.0 * index as f64 / (TIMES - 1) as f64 - 2.0);
        let mut terms = [0.0; START + 1];
        for order in (1..START).rev() {
            terms[order] = 1.0 / (2.0 * order as f64 / time + terms[order + 1]);
        }
        (terms[0], terms[1]) = (1.0, 2.0 * terms[1]);
        for order in 2..START {
            terms[order] *= terms[order - 1];
        }
        let total: f64 = terms.iter().rev().sum();

        for (row, term) in coefficients.iter_mut().zip(terms).filter(|&(_, term)| term > NEGLIGIBLE) {
            row[index] = term / total;
        }
    }
    coefficients
});

/// The fewest steps after which the rest of the series moves a descriptor by less than `error`, and by how
/// much it can. No polynomial exceeds one on the spectrum.
pub fn steps_within(error: f64) -> (usize, f64) {
    let (mut rest, mut enough) = ([0.0; TIMES], (MAX_STEPS, 0.0));
    for steps in (1..MAX_STEPS).rev() {
        for row in &COEFFICIENTS[2 * steps + 1..][..2] {
            rest.iter_mut().zip(row).for_each(|(rest, coefficient)| *rest += coefficient);
        }
        let length = rest.iter().map(|rest| rest * rest).sum::<f64>().sqrt();
        if length >= error {
            break;
        }
        enough = (steps, length);
    }
    enough
}

/// The heat trace at each time, from the traces of the first polynomials.
pub fn heat(moments: &[f64]) -> [f64; TIMES] {
    let coefficients = &*COEFFICIENTS;
    vectorised(
        #[inline(always)]
        || {
            let mut heat = [0.0; TIMES];
            for (moment, row) in moments.iter().zip(coefficients) {
                for (heat, coefficient) in heat.iter_mut().zip(row) {
                    *heat += moment * coefficient;
                }
            }
            heat
        },
    )
}
