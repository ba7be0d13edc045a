//! Whole numbers of a fixed number of words, which need no allocation.

use std::ops::AddAssign;

use num_bigint::BigUint;

/// A number modulo `2^(64 * WORDS)`, lowest word first. Sums and products wrap, so a result that fits is exact
/// even if the steps towards it did not fit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WideCount<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> WideCount<WORDS> {
    pub fn one() -> Self {
        WideCount(std::array::from_fn(|word| u64::from(word == 0)))
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn add_product(&mut self, a: &Self, b: &Self) {
        for (shift, &factor) in a.0.iter().enumerate() {
            // Most counts are far below the bound that chose the width.
            if shift > 1 && factor == 0 {
                continue;
            }
            let mut carry = 0;
            for (word, &other) in self.0[shift..].iter_mut().zip(&b.0) {
                let sum = u128::from(factor) * u128::from(other) + u128::from(*word) + carry;
                (*word, carry) = (sum as u64, sum >> 64);
            }
        }
    }
}

impl<const WORDS: usize> Default for WideCount<WORDS> {
    fn default() -> Self {
        WideCount([0; WORDS])
    }
}

impl<const WORDS: usize> AddAssign<&Self> for WideCount<WORDS> {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        let mut carry = 0;
        for (word, &other) in self.0.iter_mut().zip(&other.0) {
            let sum = u128::from(*word) + u128::from(other) + carry;
            (*word, carry) = (sum as u64, sum >> 64);
        }
    }
}

impl<const WORDS: usize> From<WideCount<WORDS>> for BigUint {
    fn from(count: WideCount<WORDS>) -> Self {
        count.0.iter().rev().fold(BigUint::ZERO, |high, &low| (high << 64u8) + low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn sums_and_products_equal_those_of_big_integers() {
        let mut random = Random::stream(1, &[]);
        let mut draw =
            || WideCount::<4>([0; 4].map(|_| [0, u64::MAX, random.bits()][random.below(3) as usize]));
        for _ in 0..500 {
            let (mut sum, a, b) = (draw(), draw(), draw());
            let [start, big_a, big_b] = [sum, a, b].map(BigUint::from);
            sum.add_product(&a, &b);
            sum += &a;
            assert_eq!(
                BigUint::from(sum),
                (start + &big_a * big_b + &big_a) % (BigUint::from(1u8) << 256u32)
            );
        }
    }
}
