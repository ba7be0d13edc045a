//! Sets and matrices of bits, and the operations on them that vector kernels share.

pub use crate::graph::Line;

/// A matrix of bits, stored row by row with `words` words in each row.
pub struct BitMatrix {
    pub words: usize,
    pub bits: Vec<u64>,
}

impl BitMatrix {
    pub fn new(rows: usize, columns: usize) -> Self {
        let words = columns.div_ceil(64).max(1);
        BitMatrix { words, bits: vec![0; rows * words] }
    }

    /// Makes this a matrix of zeros of another shape, in the same memory.
    #[inline(always)]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        self.words = columns.div_ceil(64).max(1);
        self.bits.clear();
        self.bits.resize(rows * self.words, 0);
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.bits[row * self.words..][..self.words]
    }

    /// Sets the bits of these columns in one row.
    #[inline(always)]
    pub fn set(&mut self, row: usize, columns: impl IntoIterator<Item = u32>) {
        let row = &mut self.bits[row * self.words..][..self.words];
        columns.into_iter().for_each(|column| row[column as usize / 64] |= 1 << (column % 64));
    }
}

/// The number of bits set in both, over the length of the shorter.
#[inline(always)]
pub fn shared(a: &[u64], b: &[u64]) -> u64 {
    let mut count = 0;
    for (a, b) in a.iter().zip(b) {
        count += u64::from((a & b).count_ones());
    }
    count
}

/// The positions of the set bits, in increasing order.
#[inline(always)]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    let (mut next, mut word) = (0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *words.get(next)?;
            next += 1;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(64 * (next - 1) + bit)
    })
}

/// A set of small numbers in a fixed number of bits. In a search from many sources, each bit is the *lane* of
/// one source.
pub trait BitSet: Copy + Default + Send {
    fn insert(&mut self, lane: usize);
    /// The union.
    fn with(self, other: Self) -> Self;
    /// The difference.
    fn without(self, other: Self) -> Self;
    /// The intersection.
    fn common(self, other: Self) -> Self;
    /// The symmetric difference.
    fn differing(self, other: Self) -> Self;
    fn is_empty(self) -> bool;
    fn count(self) -> u64;
    fn words(&self) -> &[u64];
}

impl BitSet for u64 {
    #[inline(always)]
    fn insert(&mut self, lane: usize) {
        *self |= 1 << lane;
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn common(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn differing(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == 0
    }

    #[inline(always)]
    fn count(self) -> u64 {
        self.count_ones().into()
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }
}

/// The bits in a [`Line`].
pub const LINE_BITS: usize = 512;

#[inline(always)]
fn zip(mut line: Line, other: Line, combine: impl Fn(u64, u64) -> u64) -> Line {
    for word in 0..8 {
        line.0[word] = combine(line.0[word], other.0[word]);
    }
    line
}

impl BitSet for Line {
    #[inline(always)]
    fn insert(&mut self, lane: usize) {
        self.0[lane / 64].insert(lane % 64);
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        zip(self, other, u64::with)
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        zip(self, other, u64::without)
    }

    #[inline(always)]
    fn common(self, other: Self) -> Self {
        zip(self, other, u64::common)
    }

    #[inline(always)]
    fn differing(self, other: Self) -> Self {
        zip(self, other, u64::differing)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, u64::with) == 0
    }

    #[inline(always)]
    fn count(self) -> u64 {
        shared(&self.0, &self.0)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }
}
