//! NetEmd, on the 15 orbits of up to four nodes.
//!
//! Method. Scale the distribution of each orbit's counts to unit variance, take the earth mover's distance
//! between two networks' distributions at the shift that makes it least, and average over the orbits. That
//! distance is the mean gap between the two quantile functions, so the best shift is the median gap and needs
//! no search. Distributions are not smoothed, as in the authors' netdist, and a constant one is a single
//! point.
//!
//! Invariant. The values are steps of quantile functions, as pairs of a height and the share of the nodes at
//! or below it. Each orbit's last share is exactly one, and its key is the number of steps up to there.
//!
//! Cost. That of counting the [`orbits`], and for a pair, linear in their steps.
//!
//! Source. Wegner, Ospina-Forero, Gaunt, Deane and Reinert, "Identifying networks with common organizational
//! principles", Journal of Complex Networks 6, 2018.

use std::cell::RefCell;

use super::frequencies::Frequencies;
use super::{malformed, orbit_columns};
use crate::distance::{Descriptor, Input, Kernel, View, pairwise};
use crate::measures::orbits::{self, ORBITS};
use crate::measures::ordered::DegreeOrdered;
use crate::measures::summary::Moments;
use crate::{Control, Result};

/// A height, and the share of the nodes at or below it.
type QuantileStep = [f64; 2];

/// A stretch over which two quantile functions are both flat: the gap between them, and the share of the
/// nodes that it covers.
#[derive(Clone, Copy, Default)]
struct QuantileGap {
    gap: f64,
    width: f64,
}

pub struct NetEmd;

impl Kernel for NetEmd {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let mut descriptor = Descriptor::default();
        for column in orbit_columns(&input.network.graph, control)? {
            control.check()?;
            // A network without nodes is treated as one node, whose counts are all zero.
            let runs =
                if column.is_empty() { vec![(0, 1)] } else { Frequencies::of(&column, control)?.runs() };
            // Measuring from the least count keeps small differences between huge counts.
            let heights = runs.iter().map(|&(count, nodes)| ((count - runs[0].0) as f64, f64::from(nodes)));
            let (moments, mut below) = (Moments::of(heights.clone()), 0.0);
            let spread = if runs.len() > 1 { moments.variance.sqrt() } else { 1.0 };
            for (height, nodes) in heights {
                below += nodes;
                descriptor
                    .values
                    .extend([(height - moments.mean) / spread, below / column.len().max(1) as f64]);
            }
            descriptor.keys.push(descriptor.values.len() as u64 / 2);
        }
        Ok(descriptor)
    }

    fn seconds(&self, input: Input, control: Control) -> Result<f64> {
        orbits::seconds(&DegreeOrdered::of(&input.network.graph, control)?, control)
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        thread_local!(static STRETCHES: RefCell<Vec<QuantileGap>> = const { RefCell::new(Vec::new()) });
        let orbits = rows.iter().map(|&row| steps_by_orbit(row)).collect::<Option<Vec<_>>>();
        pairwise(&orbits.ok_or_else(malformed)?, lines, control, |ours, theirs| {
            // One fixed order of the pair gives the same rounding whichever came first.
            let (ours, theirs) = if ours <= theirs { (ours, theirs) } else { (theirs, ours) };
            STRETCHES.with_borrow_mut(|stretches| {
                ours.iter().zip(theirs).map(|(a, b)| least_work(a, b, stretches)).sum::<f64>() / ORBITS as f64
            })
        })
    }
}

/// The steps of each orbit's quantile function, or `None` if the descriptor is damaged.
fn steps_by_orbit(row: View<'_>) -> Option<[&[QuantileStep]; ORBITS]> {
    let (mut orbits, mut start) = ([&[][..]; ORBITS], 0);
    for (steps, &end) in orbits.iter_mut().zip(<&[u64; ORBITS]>::try_from(row.keys).ok()?) {
        *steps = row.values.as_chunks().0.get(start..end as usize).filter(|steps| !steps.is_empty())?;
        start = end as usize;
    }
    Some(orbits)
}

/// The earth mover's distance at the best shift.
fn least_work(ours: &[QuantileStep], theirs: &[QuantileStep], stretches: &mut Vec<QuantileGap>) -> f64 {
    stretches.resize(stretches.len().max(ours.len() + theirs.len()), QuantileGap::default());
    let (mut i, mut j, mut count, mut reached) = (0, 0, 0, 0.0);
    while let (Some(&[our_height, our_share]), Some(&[their_height, their_share])) =
        (ours.get(i), theirs.get(j))
    {
        let (ours_goes_on, theirs_goes_on) = (our_share > their_share, their_share > our_share);
        let share = if ours_goes_on { their_share } else { our_share };
        stretches[count] = QuantileGap { gap: our_height - their_height, width: share - reached };
        (i, j) = (i + usize::from(!ours_goes_on), j + usize::from(!theirs_goes_on));
        (count, reached) = (count + 1, share);
    }
    let stretches = &mut stretches[..count];
    let shift = median_gap(stretches);
    stretches.iter().map(|stretch| (stretch.gap - shift).abs() * stretch.width).sum()
}

/// The least gap that, with the gaps below it, covers half of the width.
fn median_gap(mut stretches: &mut [QuantileGap]) -> f64 {
    /// Up to here, comparing every pair without a branch is quicker than selecting.
    const FEW: usize = 16;
    let mut wanted = 0.5;
    while stretches.len() > FEW {
        let middle = stretches.len() / 2;
        stretches.select_nth_unstable_by(middle, |a, b| a.gap.total_cmp(&b.gap));
        let (lower, upper) = stretches.split_at_mut(middle);
        let width: f64 = lower.iter().map(|stretch| stretch.width).sum();
        (stretches, wanted) = if width >= wanted { (lower, wanted) } else { (upper, wanted - width) };
    }
    // That is also the greatest gap whose lower gaps cover less than half, which no rounding can leave
    // undefined.
    let mut median = f64::NEG_INFINITY;
    for candidate in &*stretches {
        let width_if_lower = |other: &QuantileGap| if other.gap < candidate.gap { other.width } else { 0.0 };
        let below: f64 = stretches.iter().map(width_if_lower).sum();
        median = if (below < wanted) & (candidate.gap > median) { candidate.gap } else { median };
    }
    median
}
