//! The distinct values in a column of whole numbers, with their frequencies and their ranks.
//!
//! Method. Most counts at a node are small, so those are counted in a table and only the rest are sorted.
//!
//! Cost. Linear in the number of values, apart from that sort.

use crate::sorting::sort;
use crate::{Control, Result};

/// The table may have this many places for each value, which keeps clearing it cheaper than sorting.
const PLACES_FOR_A_VALUE: u64 = 4;

pub struct Frequencies {
    /// The count of each small value.
    small: Vec<u32>,
    /// The other values in increasing order, with their counts.
    large: Vec<(u64, u32)>,
}

impl Frequencies {
    pub fn of(values: &[u64], control: Control) -> Result<Self> {
        let largest = values.iter().copied().max().unwrap_or(0);
        let mut small = vec![0; largest.min(PLACES_FOR_A_VALUE * values.len() as u64) as usize + 1];
        let mut large = Vec::new();
        for &value in values {
            match usize::try_from(value).ok().and_then(|value| small.get_mut(value)) {
                Some(count) => *count += 1,
                None => large.push(value),
            }
        }
        sort(&mut large, control)?;
        let large = large.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect();
        Ok(Frequencies { small, large })
    }

    /// Each distinct value in increasing order, with its count.
    pub fn runs(&self) -> Vec<(u64, u32)> {
        let small = (0..).zip(self.small.iter().copied()).filter(|&(_, count)| count > 0);
        small.chain(self.large.iter().copied()).collect()
    }

    /// For each value, how many are below it less how many are above. That is twice its rank less twice the
    /// mean rank, where equal values share their mean rank.
    pub fn centred_ranks(values: &[u64], control: Control) -> Result<Vec<i32>> {
        let Frequencies { mut small, mut large } = Frequencies::of(values, control)?;
        let (total, mut below) = (values.len() as u32, 0u32);
        // Each count is replaced by the rank of its value, in two's complement.
        for count in small.iter_mut().chain(large.iter_mut().map(|(_, count)| count)) {
            let above = total - below - *count;
            below += std::mem::replace(count, below.wrapping_sub(above));
        }
        let rank = |&value: &u64| match usize::try_from(value).ok().and_then(|value| small.get(value)) {
            Some(&rank) => rank as i32,
            None => large[large.partition_point(|&(other, _)| other < value)].1 as i32,
        };
        Ok(values.iter().map(rank).collect())
    }
}
