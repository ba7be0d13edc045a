//! A comparison sort that can be interrupted, and the pieces of a counting sort.
//!
//! Method. A library sort cannot be stopped, so a long list is first partitioned around pivots, as in
//! quicksort, until its pieces are short. The library then sorts the pieces in parallel.
//!
//! Invariant. Pivots depend on the items alone, so the threads do not change the order of items that tie.
//!
//! Cost. `O(n log n)` comparisons for `n` items, in place.

use std::cmp::Ordering;
use std::ops::AddAssign;

use crate::{Control, Result};

/// The library sorts a piece of this many items well within the time allowed between two checks for a stop.
const PIECE: usize = 1 << 16;
/// A pivot is the median of about this many evenly spaced items, so that the two sides are nearly equal.
const PIVOT_SAMPLE: usize = 127;
/// A partition must leave each side at least one item in this many, which bounds the depth of the recursion.
const MOST_UNEVEN: usize = 64;

pub fn sort<T: Ord + Copy + Send>(items: &mut [T], control: Control) -> Result<()> {
    sort_by(items, &T::cmp, control)
}

pub fn sort_by_key<T: Copy + Send, K: Ord>(
    items: &mut [T],
    key: impl Fn(&T) -> K + Sync,
    control: Control,
) -> Result<()> {
    sort_by(items, &|a, b| key(a).cmp(&key(b)), control)
}

/// Items that tie come in no particular order. After an interruption, so do all of them.
pub fn sort_by<T: Copy + Send>(
    items: &mut [T],
    compare: &(impl Fn(&T, &T) -> Ordering + Sync),
    control: Control,
) -> Result<()> {
    control.check()?;
    let count = items.len();
    if count > PIECE {
        if items.is_sorted_by(|a, b| compare(a, b).is_le()) {
            return Ok(());
        }
        let mut sample: Vec<T> = items.iter().step_by(count / PIVOT_SAMPLE).copied().collect();
        let middle = sample.len() / 2;
        let pivot = *sample.select_nth_unstable_by(middle, compare).1;
        let below = partition(items, |item| compare(item, &pivot).is_lt(), control)?;
        let (low, mut high) = items.split_at_mut(below);
        if below < count / MOST_UNEVEN {
            // Many items may equal the pivot. Once they are gathered, they are in their final places.
            let equal = partition(high, |item| compare(item, &pivot).is_le(), control)?;
            high = &mut high[equal..];
        }
        if low.len().max(high.len()) <= count - count / MOST_UNEVEN {
            let (low, high) =
                rayon::join(|| sort_by(low, compare, control), || sort_by(high, compare, control));
            return low.and(high);
        }
    }
    items.sort_unstable_by(compare);
    Ok(())
}

/// Moves the items that `goes_first` accepts to the front, and returns their number.
fn partition<T: Copy>(items: &mut [T], goes_first: impl Fn(&T) -> bool, control: Control) -> Result<usize> {
    let mut front = 0;
    for start in (0..items.len()).step_by(PIECE) {
        control.check()?;
        for place in start..items.len().min(start + PIECE) {
            // Every item is swapped, since a branch on the comparison could not be predicted.
            let item = items[place];
            (items[place], items[front]) = (items[front], item);
            front += usize::from(goes_first(&item));
        }
    }
    Ok(front)
}

/// Replaces each count by the sum of those before it, which is where its items start. Returns the total.
#[inline]
pub fn counts_to_starts<'a, T: Copy + Default + AddAssign + 'a>(
    counts: impl IntoIterator<Item = &'a mut T>,
) -> T {
    let mut total = T::default();
    for count in counts {
        let start = total;
        total += std::mem::replace(count, start);
    }
    total
}

/// The inverse of a permutation: where each item stands in `order`.
pub fn positions_in(order: &[u32], control: Control) -> Result<Vec<u32>> {
    let mut positions = vec![0; order.len()];
    control.for_each(order.iter().zip(0..), |(&item, position)| positions[item as usize] = position)?;
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::random::Random;
    use crate::{Error, Monitor};

    fn numbers(count: usize, distinct: u64) -> Vec<u64> {
        let mut random = Random::stream(distinct, &[]);
        (0..count).map(|_| random.below(distinct)).collect()
    }

    #[test]
    fn it_agrees_with_the_library_however_many_items_tie() {
        for distinct in [1, 2, 5, u64::MAX] {
            let mut items = numbers(2 * PIECE + 1, distinct);
            let mut expected = items.clone();
            expected.sort_unstable();
            sort(&mut items, Control::unwatched()).unwrap();
            assert!(items == expected);
        }
    }

    #[test]
    fn it_stops_within_one_piece_of_being_asked() {
        let (monitor, comparisons) = (Monitor::default(), AtomicUsize::new(0));
        let compare = |a: &u64, b: &u64| {
            if comparisons.fetch_add(1, Relaxed) == PIECE / 2 {
                monitor.stop();
            }
            a.cmp(b)
        };
        let result = sort_by(&mut numbers(8 * PIECE, u64::MAX), &compare, monitor.control());
        assert_eq!(result, Err(Error::Interrupted));
        assert!(comparisons.into_inner() < 2 * PIECE);
    }
}
