//! Arrays with one item for each walk of a block, and sets of walks as the bits of a word.

use fearless_simd::{prelude::*, u32x16};

use crate::random::Random;

/// Below this bound, 16 random bits are enough for a draw: about one lane of 64, at most, needs a second try.
const SHORT_BOUND: u32 = 1 << 11;

/// The walks in a block. A set of them is one word.
pub const LANES: usize = 64;
pub type Lanes<T> = [T; LANES];

/// Lanes that start on a cache line, so that no vector straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub Lanes<T>);

/// Like `array::from_fn`, but sure to be inlined into the caller's instruction set.
#[inline(always)]
pub fn lanes<T: Copy + Default>(mut item: impl FnMut(usize) -> T) -> Lanes<T> {
    let mut items = [T::default(); LANES];
    for (lane, slot) in items.iter_mut().enumerate() {
        *slot = item(lane);
    }
    items
}

#[inline(always)]
pub fn vectors<S: Simd>(simd: S, items: &Lanes<u32>) -> [u32x16<S>; 4] {
    let [a, b, c, d] = items.as_chunks::<16>().0 else { unreachable!("64 lanes") };
    [
        u32x16::from_slice(simd, a),
        u32x16::from_slice(simd, b),
        u32x16::from_slice(simd, c),
        u32x16::from_slice(simd, d),
    ]
}

/// The set of the lanes in which `left` is less than `right`.
#[inline(always)]
pub fn less<S: Simd>(simd: S, left: &Lanes<u32>, right: &Lanes<u32>) -> u64 {
    let (left, right, mut set) = (vectors(simd, left), vectors(simd, right), 0);
    for part in 0..4 {
        set |= left[part].simd_lt(right[part]).to_bitmask() << (16 * part);
    }
    set
}

/// The set of the lanes whose item is above the bound.
#[inline(always)]
pub fn above<S: Simd>(simd: S, items: &Lanes<u32>, bound: u32) -> u64 {
    less(simd, &[bound; LANES], items)
}

/// A uniform number below each lane's bound, which must be positive.
#[inline(always)]
pub fn draw_below(random: &mut Random, bounds: &Lanes<u32>) -> Lanes<u32> {
    if bounds.iter().fold(0, |all, bound| all | bound) < SHORT_BOUND {
        let drawn = random.short_below(&lanes(|lane| bounds[lane] as u16));
        lanes(|lane| drawn[lane].into())
    } else {
        random.short_below(bounds)
    }
}

/// The `N` items from `from` on. Past the end of the array they are zero.
#[inline(always)]
pub fn chunk<T: Copy + Default, const N: usize>(items: &[T], from: usize) -> [T; N] {
    #[cold]
    fn padded<T: Copy + Default, const N: usize>(rest: &[T]) -> [T; N] {
        std::array::from_fn(|index| rest.get(index).copied().unwrap_or_default())
    }
    match items.get(from..from + N) {
        Some(chunk) => chunk.try_into().expect("a whole chunk"),
        None => padded(&items[from..]),
    }
}

/// Runs a block for each lane of a set, in order. Unlike a closure, it is sure to be inlined.
///
/// `all` is the set of all lanes. It is unrolled but not vectorised, since its callers look things up in
/// tables, and vector gathers are no faster than single loads. `often_all` takes that path whenever the set
/// is full.
macro_rules! for_lanes {
    ($lane:ident in all => $body:block) => {
        for first in (0..$crate::sampling::growth::lanes::LANES).step_by(4) {
            for $lane in first..first + 4 {
                $body;
                $crate::simd::keep_scalar();
            }
        }
    };
    ($lane:ident in often_all $set:expr => $body:block) => {
        match $set {
            u64::MAX => for_lanes!($lane in all => $body),
            set => for_lanes!($lane in set => $body),
        }
    };
    ($lane:ident in $set:expr => $body:block) => {{
        let mut rest: u64 = $set;
        while rest != 0 {
            let $lane = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            $body
        }
    }};
}
pub(super) use for_lanes;
