//! Polynomials that count partial subgraphs by their eliminated nodes and by the value of a statistic.

use super::wide::WideCount;

/// The number of partial subgraphs with one size and one value. A polynomial lists its terms by rising size.
#[derive(Clone, Copy)]
pub struct Monomial<const WORDS: usize> {
    pub size: u32,
    pub value: u32,
    pub count: WideCount<WORDS>,
}

/// A sum of polynomials in the making, as a grid with a row for each size. It is all zero between sums.
pub struct PolynomialSum<const WORDS: usize> {
    grid: Vec<WideCount<WORDS>>,
    row_length: u32,
    /// Whether the value of a union is the larger value of its parts, and not their sum.
    takes_maximum: bool,
    /// For each size, a range of values that holds all its terms.
    spans: Vec<(u32, u32)>,
}

/// The span of a size that has no term.
const NO_VALUES: (u32, u32) = (u32::MAX, 0);

impl<const WORDS: usize> PolynomialSum<WORDS> {
    pub fn new(largest_size: u32, largest_value: u32, takes_maximum: bool) -> Self {
        let (rows, row_length) = (largest_size as usize + 1, largest_value + 1);
        let grid = vec![WideCount::default(); rows * row_length as usize];
        PolynomialSum { grid, row_length, takes_maximum, spans: vec![NO_VALUES; rows] }
    }

    #[inline(always)]
    pub fn combine(&self, a: u32, b: u32) -> u32 {
        if self.takes_maximum { a.max(b) } else { a + b }
    }

    /// Adds the terms of the product up to the size `room`, and returns the number of multiplications.
    #[inline(always)]
    pub fn add_product(&mut self, a: &[Monomial<WORDS>], b: &[Monomial<WORDS>], room: u32) -> usize {
        let (short, mut long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let mut products = 0;
        for row in short.chunk_by(|a, b| a.size == b.size) {
            let (first, last) = (&row[0], &row[row.len() - 1]);
            long = &long[..long.partition_point(|term| first.size + term.size <= room)];
            if long.is_empty() {
                break;
            }
            for term in long {
                let (low, high) =
                    (self.combine(first.value, term.value), self.combine(last.value, term.value));
                let start = (first.size + term.size) as usize;
                let span = &mut self.spans[start];
                *span = (span.0.min(low), span.1.max(high));
                let cells = &mut self.grid[start * self.row_length as usize..];
                if self.takes_maximum {
                    row.iter().for_each(|factor| {
                        cells[factor.value.max(term.value) as usize].add_product(&factor.count, &term.count)
                    });
                } else {
                    let cells = &mut cells[term.value as usize..];
                    row.iter().for_each(|factor| {
                        cells[factor.value as usize].add_product(&factor.count, &term.count)
                    });
                }
            }
            products += row.len() * long.len();
        }
        products
    }

    /// Moves the sum, which has no term above the size `room`, to the end of `terms`.
    #[inline(always)]
    pub fn move_to(&mut self, terms: &mut Vec<Monomial<WORDS>>, room: u32) {
        for (size, span) in (0..=room).zip(&mut self.spans) {
            let (low, high) = std::mem::replace(span, NO_VALUES);
            for value in low..high + 1 {
                let count = std::mem::take(&mut self.grid[(size * self.row_length + value) as usize]);
                if !count.is_zero() {
                    terms.push(Monomial { size, value, count });
                }
            }
        }
    }
}
