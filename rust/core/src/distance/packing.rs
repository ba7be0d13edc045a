//! Distributions as bytes, without loss. Saved files hold this layout, so it must never change.
//!
//! Each is its length, then (unless empty) a denominator, then for each value the step from the one before
//! and the numerator of its probability. All are LEB128 numbers, but under a denominator of zero a
//! probability is a little-endian double. Distributions stand alone, so packed rows can be cut and joined.

use super::Rows;
use crate::{Control, Error, Result};

/// Two fractions with denominators up to this round to different doubles, so a double gives back its fraction.
const MAX_DENOMINATOR: u64 = 1 << 26;

/// The bytes of all rows, and where each row ends among them.
pub fn pack(rows: &Rows, control: Control) -> Result<(Vec<u8>, Vec<usize>)> {
    let (mut bytes, mut ends) = (Vec::new(), Vec::with_capacity(rows.count()));
    for row in 0..rows.count() {
        control.check()?;
        for slot in 0..rows.slots() {
            let (values, probabilities) = rows.get(row, slot);
            put(&mut bytes, values.len() as u32);
            if values.is_empty() {
                continue;
            }
            let denominator = common_denominator(probabilities);
            put(&mut bytes, denominator.unwrap_or(0));
            let mut previous = 0;
            for (&value, &probability) in values.iter().zip(probabilities) {
                put(&mut bytes, value.wrapping_sub(previous));
                previous = value;
                match denominator {
                    Some(whole) => put(&mut bytes, numerator(probability, whole)),
                    None => bytes.extend(probability.to_le_bytes()),
                }
            }
        }
        ends.push(bytes.len());
    }
    Ok((bytes, ends))
}

/// Fills the arrays of [`Rows`], which the bytes must fit exactly. No value of a slot may pass its `highest`.
pub fn unpack(
    mut bytes: &[u8],
    highest: &[u32],
    (starts, values, probabilities): (&mut [i64], &mut [u32], &mut [f64]),
    control: Control,
) -> Result<()> {
    let damaged = || Error::Input("its distributions are malformed".into());
    let (first, ends) = starts.split_first_mut().ok_or_else(damaged)?;
    *first = 0;
    let mut filled = 0;
    for (end, &highest) in ends.iter_mut().zip(highest.iter().cycle()) {
        control.check()?;
        let span = filled..filled + take(&mut bytes).ok_or_else(damaged)? as usize;
        filled = span.end;
        *end = filled as i64;
        let places = values.get_mut(span.clone()).zip(probabilities.get_mut(span));
        places.and_then(|places| unpack_one(&mut bytes, highest, places)).ok_or_else(damaged)?;
    }
    (bytes.is_empty() && filled == values.len()).then_some(()).ok_or_else(damaged)
}

#[inline(always)]
fn unpack_one(bytes: &mut &[u8], highest: u32, (values, shares): (&mut [u32], &mut [f64])) -> Option<()> {
    if values.is_empty() {
        return Some(());
    }
    let (whole, mut reached, mut sum) = (take(bytes)?, 0u64, 0.0);
    for (index, (value, share)) in values.iter_mut().zip(shares).enumerate() {
        let step = take(bytes)?;
        reached += u64::from(step);
        *value = reached as u32;
        *share = if whole == 0 {
            f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?)
        } else {
            f64::from(take(bytes)?) / f64::from(whole)
        };
        sum += *share;
        if (step == 0 && index > 0) || *share < 0.0 {
            return None;
        }
    }
    (reached <= u64::from(highest) && (sum - 1.0).abs() < 1e-6).then_some(())
}

/// A denominator over which every probability is exactly a whole count, if there is a small one.
fn common_denominator(probabilities: &[f64]) -> Option<u32> {
    let fits =
        |probability: f64, whole| f64::from(numerator(probability, whole)) / f64::from(whole) == probability;
    let mut whole = 1;
    for &probability in probabilities {
        if !fits(probability, whole) {
            let own = denominator(probability)?;
            let multiple = (own / gcd(own, whole.into())).checked_mul(whole.into());
            whole = multiple.filter(|&multiple| multiple <= MAX_DENOMINATOR)? as u32;
        }
    }
    probabilities.iter().all(|&probability| fits(probability, whole)).then_some(whole)
}

fn numerator(probability: f64, whole: u32) -> u32 {
    (probability * f64::from(whole) + 0.5) as u32
}

/// The denominator of the first convergent of the continued fraction that rounds to the probability.
fn denominator(probability: f64) -> Option<u64> {
    let (mut rest, mut before, mut last) = (probability, 0, 1u64);
    while f64::from(numerator(probability, last as u32)) / last as f64 != probability {
        rest = 1.0 / rest;
        let term = (rest as u64).clamp(1, MAX_DENOMINATOR + 1);
        rest -= term as f64;
        (before, last) = (last, term * last + before);
        if last > MAX_DENOMINATOR {
            return None;
        }
    }
    Some(last)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn put(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline(always)]
fn take(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number.try_into().ok();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn counts_are_found_again(counts in prop::collection::vec(1u32..20_000, 1..50)) {
            let total = f64::from(counts.iter().sum::<u32>());
            let probabilities: Vec<_> = counts.iter().map(|&count| f64::from(count) / total).collect();
            prop_assert!(common_denominator(&probabilities).is_some());
        }

        #[test]
        fn any_weights_come_back_exactly(weights in prop::collection::vec(1e-9..1.0, 1..50)) {
            let total: f64 = weights.iter().sum();
            let probabilities: Vec<_> = weights.iter().map(|weight| weight / total).collect();
            let values: Vec<_> = (0..weights.len() as u32).map(|index| index * index * 999).collect();
            let starts = [0, 0, values.len() as i64];
            let rows = Rows::new(2, &starts, &values, &probabilities).unwrap();
            let (bytes, _) = pack(&rows, Control::unwatched()).unwrap();
            let mut back = ([1; 3], vec![0; values.len()], vec![0.0; values.len()]);
            unpack(&bytes, &[u32::MAX], (&mut back.0, &mut back.1, &mut back.2), Control::unwatched()).unwrap();
            prop_assert_eq!(back, (starts, values, probabilities));
        }
    }
}
