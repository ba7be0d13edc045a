//! Seeded random streams. Each unit of work has its own, so no result depends on which thread ran it.

/// The fractional part of the golden ratio, which SplitMix64 adds at each step.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A SplitMix64 generator (Steele, Lea and Flood 2014).
#[derive(Debug, Clone)]
pub struct Random(u64);

/// SplitMix64's scrambling of a word, which is one-to-one. Stored colours depend on it, so it cannot change.
#[inline(always)]
pub(crate) fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

impl Random {
    /// The stream for one unit of work, such as `[stratum, chunk]`, under a user's seed.
    pub fn stream(seed: u64, unit: &[u64]) -> Self {
        let start = mix(seed.wrapping_add(GOLDEN));
        Random(unit.iter().fold(start, |state, &part| mix(state.wrapping_add(GOLDEN) ^ part)))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// Uniform on `0..bound`, to within `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// What [`below`](Self::below) gives for each bound in turn, in a form that vectorises.
    #[inline(always)]
    pub fn each_below<const N: usize>(&mut self, bounds: &[u32; N]) -> [u32; N] {
        let mut drawn = [0; N];
        for lane in 0..N {
            let (bits, bound) = (self.bits(), u64::from(bounds[lane]));
            drawn[lane] = (((bits >> 32) * bound + (((bits & 0xffff_ffff) * bound) >> 32)) >> 32) as u32;
        }
        drawn
    }

    /// An exactly uniform number below each of 64 positive bounds. It is quicker than
    /// [`each_below`](Self::each_below), because each random word is cut into several short ones.
    ///
    /// The few products that would bias a draw from so few bits are drawn again (Lemire 2019).
    #[inline(always)]
    pub(crate) fn short_below<T: ShortWord>(&mut self, bounds: &[T; 64]) -> [T; 64] {
        let mut words = [T::default(); 64];
        for parts in words.chunks_exact_mut(size_of::<u64>() / size_of::<T>()) {
            let bits = self.bits();
            for (index, part) in parts.iter_mut().enumerate() {
                *part = T::truncated(bits >> (8 * size_of::<T>() * index));
            }
        }
        let (mut drawn, mut doubtful) = ([T::default(); 64], false);
        for index in 0..64 {
            drawn[index] = words[index].high_product(bounds[index]);
        }
        for index in 0..64 {
            doubtful |= words[index].low_product(bounds[index]) < bounds[index];
        }
        if doubtful {
            let mut flags = [0u8; 64];
            for index in 0..64 {
                flags[index] = u8::from(words[index].low_product(bounds[index]) < bounds[index]);
            }
            self.redraw_biased(&flags, &words, bounds, &mut drawn);
        }
        drawn
    }

    /// Draws again wherever one of the flagged `words` would make its result too likely.
    #[cold]
    fn redraw_biased<T: ShortWord>(&mut self, flags: &[u8; 64], words: &[T], bounds: &[T], drawn: &mut [T]) {
        for index in memchr::memchr_iter(1, flags) {
            let bound = bounds[index].into();
            if words[index].low_product(bounds[index]).into() < (1 << (8 * size_of::<T>())) % bound {
                drawn[index] = T::truncated(self.below(bound));
            }
        }
    }

    /// Uniform on `[0, 1)`.
    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts `items` in a uniformly random order (the Fisher-Yates shuffle).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

/// An unsigned integer of which several fit a random word.
pub(crate) trait ShortWord: Copy + Default + Ord + Into<u64> {
    fn truncated(bits: u64) -> Self;
    /// The two halves of the full product.
    fn high_product(self, other: Self) -> Self;
    fn low_product(self, other: Self) -> Self;
}

macro_rules! short_word {
    ($word:ty, $double:ty) => {
        impl ShortWord for $word {
            #[inline(always)]
            fn truncated(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn high_product(self, other: Self) -> Self {
                ((<$double>::from(self) * <$double>::from(other)) >> Self::BITS) as Self
            }

            #[inline(always)]
            fn low_product(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    };
}
short_word!(u16, u32);
short_word!(u32, u64);

#[cfg(test)]
mod tests {
    use super::*;

    /// Below three quarters of a word's range, a plain product would give a multiple of 3 half of the time.
    fn assert_unbiased<T: ShortWord>(bound: T) {
        let (mut random, blocks) = (Random::stream(1, &[]), 500);
        let drawn = (0..blocks).flat_map(|_| random.short_below(&[bound; 64])).map(T::into);
        let multiples =
            drawn.inspect(|&number| assert!(number < bound.into())).filter(|number| number % 3 == 0).count();
        // Four standard deviations of a binomial share.
        let draws = f64::from(64 * blocks);
        assert!((multiples as f64 / draws - 1.0 / 3.0).abs() < 4.0 * (2.0 / 9.0 / draws).sqrt());
    }

    #[test]
    fn short_words_give_no_bias() {
        assert_unbiased(3u16 << 14);
        assert_unbiased(3u32 << 30);
    }
}
