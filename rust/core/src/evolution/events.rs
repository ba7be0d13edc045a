//! Orders the events of a log so that each snapshot is one stretch of it, and finds the events that repeat a
//! link.
//!
//! Method. Windows of time need only a counting sort by period. Windows of a set number of events or links
//! need a full sort by time. Repeats are found by a counting sort on the first node of each event.
//!
//! Cost. Linear in the events and nodes, apart from the full sort.

use crate::sorting::{counts_to_starts, sort};
use crate::{Control, Error, Result};

/// In [`first_seen`], an event that makes no link.
pub const NO_LINK: u32 = u32::MAX;

/// Links between the nodes of a log, which are numbered in label order.
#[derive(Debug, Clone, Copy)]
pub struct Events<'a> {
    pub links: &'a [[u32; 2]],
    pub weights: Option<&'a [f64]>,
}

impl Events<'_> {
    pub(super) fn check(&self, nodes: usize) -> Result<()> {
        if self.links.as_flattened().iter().copied().max().is_some_and(|end| end as usize >= nodes) {
            return Err(Error::Input(format!("a link ends beyond the {nodes} nodes")));
        }
        self.check_count(self.links.len())
    }

    fn check_count(&self, count: usize) -> Result<()> {
        if self.links.len() != count || self.weights.is_some_and(|weights| weights.len() != count) {
            return Err(Error::Input("each event needs one link, one time and at most one weight".into()));
        }
        Ok(())
    }
}

/// The events of a log, in order of their periods.
#[derive(Debug)]
pub struct EventsByPeriod {
    /// How many events come before each bound.
    pub offsets: Vec<i64>,
    /// The earliest and the latest time in each period.
    pub spans: Vec<[i64; 2]>,
    /// The reordered links. These and the weights are `None` if the events were in that order already.
    pub links: Option<Vec<[u32; 2]>>,
    pub weights: Option<Vec<f64>>,
}

/// A counting sort by the periods between rising `bounds`, which must enclose all times.
pub fn group(events: Events, times: &[i64], bounds: &[i64], control: Control) -> Result<EventsByPeriod> {
    events.check_count(times.len())?;
    let periods = bounds.len().saturating_sub(1);
    let outside = || Error::Input("an event lies outside the windows".into());
    let (Some(&low), Some(&high)) = (bounds.first(), bounds.last()) else { return Err(outside()) };
    let scale = periods as f64 / (high as f64 - low as f64);
    // Periods are nearly equal, so the guess is nearly always right.
    let period_of = |time: i64| {
        let guess = ((time as f64 - low as f64) * scale) as usize;
        match bounds.get(guess..).and_then(<[i64]>::first_chunk) {
            Some(&[start, end]) if start <= time && time < end => guess,
            _ => bounds.partition_point(|&bound| bound <= time).wrapping_sub(1).min(periods),
        }
    };

    let (mut counts, mut spans) = (vec![0; periods + 1], vec![[i64::MAX, i64::MIN]; periods + 1]);
    let (mut latest, mut in_order) = (0, true);
    control.for_each(times, |&time| {
        let period = period_of(time);
        counts[period] += 1;
        spans[period] = [spans[period][0].min(time), spans[period][1].max(time)];
        in_order &= latest <= period;
        latest = period;
    })?;
    if counts[periods] > 0 {
        return Err(outside());
    }
    spans.pop();
    let mut cursors = counts;
    counts_to_starts(&mut cursors);
    let offsets = cursors.iter().map(|&offset| offset as i64).collect();
    if in_order {
        return Ok(EventsByPeriod { offsets, spans, links: None, weights: None });
    }
    let keys = || times.iter().map(|&time| period_of(time));
    let links = scatter(keys().zip(events.links.iter().copied()), cursors.clone(), control)?;
    let weights = events.weights.map(|all| scatter(keys().zip(all.iter().copied()), cursors, control));
    Ok(EventsByPeriod { offsets, spans, links: Some(links), weights: weights.transpose()? })
}

/// The positions of the events in order of time. Simultaneous events are ordered by their nodes and then by
/// their weights, so the order of a file's lines does not matter.
pub fn by_time(events: Events, times: &[i64], control: Control) -> Result<Vec<u32>> {
    events.check_count(times.len())?;
    let mut keyed = Vec::with_capacity(times.len());
    control.for_each(times.iter().zip(events.links).zip(0u32..), |((&time, &[u, v]), position)| {
        keyed.push((time, u.min(v), u.max(v), u > v, position));
    })?;
    sort(&mut keyed, control)?;
    if let Some(weights) = events.weights {
        let repeats = keyed.chunk_by_mut(|a, b| (a.0, a.1, a.2, a.3) == (b.0, b.1, b.2, b.3));
        control.for_each(repeats, |run| {
            run.sort_unstable_by(|a, b| weights[a.4 as usize].total_cmp(&weights[b.4 as usize]));
        })?;
    }
    Ok(keyed.iter().map(|key| key.4).collect())
}

/// For each event, the position of the first with the same two nodes, or [`NO_LINK`].
pub fn first_seen(events: Events, nodes: usize, directed: bool, control: Control) -> Result<Vec<u32>> {
    events.check(nodes)?;
    let pairs = || {
        let weighs = |position: u32| events.weights.is_none_or(|weights| weights[position as usize] != 0.0);
        let links = events.links.iter().zip(0u32..).filter(move |&(&[u, v], at)| u != v && weighs(at));
        links.map(
            |(&[u, v], at)| if directed || u < v { (u as usize, [v, at]) } else { (v as usize, [u, at]) },
        )
    };
    let mut offsets = vec![0; nodes + 1];
    control.for_each(pairs(), |(u, _)| offsets[u] += 1)?;
    counts_to_starts(&mut offsets);
    let rows = scatter(pairs(), offsets.clone(), control)?;

    let mut first = vec![NO_LINK; events.links.len()];
    let mut met = vec![(usize::MAX, NO_LINK); nodes];
    for (u, row) in offsets.windows(2).enumerate() {
        control.for_each(&rows[row[0]..row[1]], |&[v, position]| {
            let met = &mut met[v as usize];
            if met.0 != u {
                *met = (u, position);
            }
            first[position as usize] = met.1;
        })?;
    }
    Ok(first)
}

/// Places each item among those with its key, and keeps their order. `cursors` holds where each key's items
/// start, and then the total.
fn scatter<T: Copy + Default>(
    items: impl Iterator<Item = (usize, T)>,
    mut cursors: Vec<usize>,
    control: Control,
) -> Result<Vec<T>> {
    let mut placed = vec![T::default(); cursors.last().copied().unwrap_or(0)];
    control.for_each(items, |(key, item)| {
        placed[cursors[key]] = item;
        cursors[key] += 1;
    })?;
    Ok(placed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simultaneous_events_of_one_pair_are_ordered_by_weight() {
        for weights in [[1.0, 5.0, 2.0], [5.0, 2.0, 1.0]] {
            let events = Events { links: &[[0, 1]; 3], weights: Some(&weights) };
            let order = by_time(events, &[7; 3], Control::unwatched()).unwrap();
            assert_eq!(
                order.iter().map(|&event| weights[event as usize]).collect::<Vec<_>>(),
                [1.0, 2.0, 5.0]
            );
        }
    }
}
