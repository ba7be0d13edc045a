//! Average-linkage clustering (UPGMA), which unlike SciPy's can be interrupted.
//!
//! Method. A chain goes from a cluster to its nearest neighbour, and on to that one's, until two clusters are
//! nearest to each other. Those two are merged, and the rest of the chain is kept.
//!
//! Invariant. Distances along the chain never rise. The result is SciPy's to the bit, ties included.
//!
//! Cost. Time is quadratic in the items, and the scratch space is one copy of the distances.
//!
//! Source. Müllner (2011), "Modern hierarchical, agglomerative clustering algorithms".

use crate::simd::prefetch;
use crate::{Control, Error, Result};

/// Distances are prefetched this many items ahead, since down a column of a condensed matrix each is on a
/// cache line of its own.
const AHEAD: usize = 24;
/// Larger distances are refused, so that a distance times a cluster's size cannot overflow.
const MAX_DISTANCE: f64 = 1e200;
/// Distances are copied this many at a time, so that they are still in the cache when they are checked.
const COPIED_AT_ONCE: usize = 1 << 16;

/// SciPy's linkage matrix for the `condensed` distances among `count` items. `work` is scratch of that size.
pub fn average_linkage(
    condensed: &[f64],
    work: &mut [f64],
    count: usize,
    control: Control,
) -> Result<Vec<[f64; 4]>> {
    let bad = || Error::Input("a tree needs a finite distance for each pair".into());
    if count == 0
        || count.checked_mul(count - 1) != Some(2 * condensed.len())
        || work.len() != condensed.len()
    {
        return Err(bad());
    }
    for (copy, distances) in work.chunks_mut(COPIED_AT_ONCE).zip(condensed.chunks(COPIED_AT_ONCE)) {
        control.check()?;
        copy.copy_from_slice(distances);
        if !copy.iter().fold(true, |sound, distance| sound & (distance.abs() < MAX_DISTANCE)) {
            return Err(bad());
        }
    }
    let pair = |a: usize, b: usize| {
        let (low, high) = (a.min(b), a.max(b));
        (low * (2 * count - low - 3) / 2 + high).wrapping_sub(1)
    };
    let (mut active, mut sizes): (Vec<usize>, _) = ((0..count).collect(), vec![1.0; count]);
    let (mut chain, mut merges) = (Vec::new(), Vec::with_capacity(count - 1));
    while active.len() > 1 {
        control.check()?;
        let Some((&tip, before)) = chain.split_last() else {
            chain.push(active[0]);
            continue;
        };
        // The previous cluster in the chain wins a tie, so the chain cannot run in a circle.
        let previous: Option<usize> = before.last().copied();
        let mut nearest = previous.map_or((f64::INFINITY, tip), |item| (work[pair(tip, item)], item));
        for (place, &item) in active.iter().enumerate().filter(|&(_, &item)| item != tip) {
            active
                .get(place + AHEAD)
                .filter(|&&later| later < tip)
                .inspect(|&&later| prefetch(work, pair(tip, later)));
            if work[pair(tip, item)] < nearest.0 {
                nearest = (work[pair(tip, item)], item);
            }
        }
        if previous != Some(nearest.1) {
            chain.push(nearest.1);
            continue;
        }
        chain.truncate(chain.len() - 2);
        let (gone, kept) = (tip.min(nearest.1), tip.max(nearest.1));
        active.retain(|&item| item != gone);
        let size = sizes[gone] + sizes[kept];
        for (place, &item) in active.iter().enumerate().filter(|&(_, &item)| item != kept) {
            if let Some(&later) = active.get(place + AHEAD).filter(|&&later| later < kept) {
                prefetch(work, pair(gone, later));
                prefetch(work, pair(kept, later));
            }
            let sum = sizes[gone] * work[pair(gone, item)] + sizes[kept] * work[pair(kept, item)];
            work[pair(kept, item)] = sum / size;
        }
        sizes[kept] = size;
        merges.push((nearest.0, gone, kept));
        control.advance(1.0 / count as f64)?;
    }
    Ok(numbered(merges))
}

/// Sorts merges of items by height, and names each side by the cluster that then holds it.
fn numbered(mut merges: Vec<(f64, usize, usize)>) -> Vec<[f64; 4]> {
    merges.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = merges.len() + 1;
    let (mut parents, mut sizes): (Vec<usize>, _) = ((0..2 * count).collect(), vec![1.0; 2 * count]);
    let row = |((height, a, b), cluster)| {
        let [a, b] = [a, b].map(|mut node: usize| {
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        });
        (parents[a], parents[b], sizes[cluster]) = (cluster, cluster, sizes[a] + sizes[b]);
        [a.min(b) as f64, a.max(b) as f64, height, sizes[cluster]]
    };
    merges.into_iter().zip(count..).map(row).collect()
}
