//! Sorting in two steps that both stay in the cache: deal the items into buckets, then radix sort each
//! bucket.

use rayon::prelude::*;

use crate::sorting::counts_to_starts;
use crate::{Control, Result};

/// Cuts `items` into slices of these lengths.
pub fn split<T>(mut items: &mut [T], lengths: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.into_iter().map(|length| items.split_off_mut(..length).unwrap_or_default()).collect()
}

/// Writes an item for each input at the start of `out`, bucket by bucket, and returns the buckets' lengths.
/// Within a bucket, items keep the order of `pieces`. `item` is given the piece and the place in it.
pub fn deal<I: Sync, T: Send>(
    pieces: &[&[I]],
    buckets: usize,
    bucket_of: impl Fn(&I) -> usize + Sync,
    item: impl Fn(&I, usize, usize) -> T + Sync,
    out: &mut [T],
    control: Control,
) -> Result<Vec<usize>> {
    if let ([piece], 1) = (pieces, buckets) {
        out.iter_mut()
            .zip(piece.iter().enumerate())
            .for_each(|(out, (place, input))| *out = item(input, 0, place));
        return Ok(vec![piece.len()]);
    }
    /// A task takes a stretch of pieces. There are more tasks than threads, since pieces may differ in
    /// length.
    const TASKS_PER_THREAD: usize = 4;
    let stretch = pieces.len().div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()).max(1);
    let count = |pieces: &[&[I]]| {
        let mut counts = vec![0; buckets];
        for piece in pieces {
            control.check()?;
            piece.iter().for_each(|input| counts[bucket_of(input)] += 1);
        }
        Ok(counts)
    };
    let counts: Vec<Vec<usize>> = pieces.par_chunks(stretch).map(count).collect::<Result<_>>()?;
    let mut cursors: Vec<Vec<_>> = counts.iter().map(|_| Vec::with_capacity(buckets)).collect();
    let lengths = (0..buckets).flat_map(|bucket| counts.iter().map(move |counts| counts[bucket]));
    for (index, slots) in split(out, lengths).into_iter().enumerate() {
        cursors[index % counts.len()].push(slots.iter_mut());
    }
    pieces.par_chunks(stretch).zip(cursors).enumerate().try_for_each(|(index, (pieces, mut cursors))| {
        for (piece, number) in pieces.iter().zip(index * stretch..) {
            control.check()?;
            for (place, input) in piece.iter().enumerate() {
                if let Some(slot) = cursors[bucket_of(input)].next() {
                    *slot = item(input, number, place);
                }
            }
        }
        Ok(())
    })?;
    Ok((0..buckets).map(|bucket| counts.iter().map(|counts| counts[bucket]).sum()).collect())
}

/// A radix sort by the low `bits` of `key`. The higher bits must be the same in every item.
pub fn sort<T: Copy>(
    items: &mut [T],
    scratch: &mut Vec<T>,
    bits: u32,
    key: impl Fn(&T) -> u64,
    control: Control,
) -> Result<()> {
    /// The most bits in a digit. Its counters then take 8 KB, and stay in the first-level cache.
    const WIDEST: u32 = 11;
    /// Fewer items than this do not repay clearing and summing the counters.
    const FEWEST: usize = 16;
    /// The items that are moved between two checks for a stop, which is a few milliseconds of work.
    const CHUNK: usize = 1 << 20;
    if items.len() < FEWEST {
        items.sort_unstable_by_key(&key);
    }
    if items.is_sorted_by_key(&key) {
        return Ok(());
    }
    let passes = bits.div_ceil(WIDEST.min(items.len().ilog2() + 2));
    let width = bits.div_ceil(passes);
    scratch.clear();
    scratch.extend_from_slice(items);
    let (mut from, mut to) =
        if passes % 2 == 1 { (&mut scratch[..], items) } else { (items, &mut scratch[..]) };
    let mut cursors = vec![0u32; 1 << width];
    for pass in 0..passes {
        let digit = |item: &T| (key(item) >> (pass * width)) as usize & ((1 << width) - 1);
        cursors.fill(0);
        from.iter().for_each(|item| cursors[digit(item)] += 1);
        counts_to_starts(&mut cursors);
        for chunk in from.chunks(CHUNK) {
            control.check()?;
            for item in chunk {
                let cursor = &mut cursors[digit(item)];
                to[*cursor as usize] = *item;
                *cursor += 1;
            }
        }
        std::mem::swap(&mut from, &mut to);
    }
    Ok(())
}
