//! An inverted index: for each column of a sparse matrix, the rows that have an entry there.
//!
//! With it, a row meets only the rows that share a column with it, so a sum over the shared columns of all
//! pairs of rows takes one step for each term that is not zero. Rows are counted back from the last one, as
//! are the places of a line of [`Kernel::distances`](crate::distance::Kernel::distances).
//!
//! Source. Gustavson, "Two fast algorithms for sparse matrices: multiplication and permuted transposition",
//! ACM Transactions on Mathematical Software 4, 1978.

use std::ops::Range;

use crate::sorting::counts_to_starts;

pub struct InvertedIndex {
    /// While the index is filled, `offsets[c + 1]` is the next free place of column `c`. It thereby ends up
    /// as the start of the next column.
    offsets: Vec<usize>,
    /// For each entry, how many rows come after its own. It increases within a column.
    pub rows_from_end: Vec<u32>,
}

impl InvertedIndex {
    /// An index with room for this many entries in each column, all of which must then be pushed.
    pub fn with_counts(counts: &[u32]) -> Self {
        let mut offsets: Vec<usize> =
            [0].into_iter().chain(counts.iter().map(|&count| count as usize)).collect();
        let entries = counts_to_starts(&mut offsets[1..]);
        InvertedIndex { offsets, rows_from_end: vec![0; entries] }
    }

    pub fn entry_count(&self) -> usize {
        self.rows_from_end.len()
    }

    /// Adds an entry and returns its place, at which the caller can keep its value. Rows must come last
    /// first.
    #[inline(always)]
    pub fn push(&mut self, column: usize, row_from_end: u32) -> usize {
        let place = self.offsets[column + 1];
        self.offsets[column + 1] += 1;
        self.rows_from_end[place] = row_from_end;
        place
    }

    /// The places of a column's entries.
    #[inline(always)]
    pub fn column(&self, column: usize) -> Range<usize> {
        self.offsets[column]..self.offsets[column + 1]
    }
}
