//! One numbering of the nodes, and of the pairs of nodes, that any of several networks has.
//!
//! Method. Nodes are numbered in the order of their keys, and pairs by source and then by target. The pairs
//! are numbered one source at a time: the targets that any network gives that source are collected in an
//! array with a place for each node. Networks with the same nodes, or the same pairs, share one list of
//! numbers.
//!
//! Invariant. Each network stores its own nodes and pairs in the same order, so its numbers increase.
//!
//! Cost. Linear in the entries of all the networks, apart from sorting each source's distinct targets.

use std::hash::Hash;

use foldhash::HashMap;

use super::links::StoredLinks;
use crate::simd::prefetch;
use crate::sorting::{counts_to_starts, sort};
use crate::{Control, Error, Result};

/// Successive runs lie in different networks' lists, so each would miss the cache. It is therefore prefetched
/// this many runs before its turn.
const AHEAD: usize = 12;

/// A numbering of the nodes or of the pairs: for each network, the increasing numbers of those that it has.
pub struct Numbering {
    distinct: Vec<Vec<u32>>,
    of_network: Vec<u32>,
    /// For each number, how many networks list it.
    pub holders: Vec<u32>,
}

impl Numbering {
    pub fn networks(&self) -> usize {
        self.of_network.len()
    }

    #[inline]
    pub fn of(&self, network: usize) -> &[u32] {
        &self.distinct[self.of_network[network] as usize]
    }

    pub fn are_all_equal(&self) -> bool {
        self.distinct.len() <= 1
    }
}

/// The networks, sorted into kinds that have equal items, so that the work for each kind is done once.
struct EqualItems {
    /// The first network, and the number of networks, of each kind.
    firsts: Vec<usize>,
    counts: Vec<u32>,
    kind_of: Vec<u32>,
}

impl EqualItems {
    fn among<T: Hash + Eq>(items: impl Iterator<Item = T>, control: Control) -> Result<EqualItems> {
        let mut copies = EqualItems { firsts: Vec::new(), counts: Vec::new(), kind_of: Vec::new() };
        let mut kinds = HashMap::default();
        for (network, item) in items.enumerate() {
            control.check()?;
            let kind = *kinds.entry(item).or_insert_with(|| {
                copies.firsts.push(network);
                copies.counts.push(0);
                copies.firsts.len() - 1
            });
            copies.counts[kind] += 1;
            copies.kind_of.push(kind as u32);
        }
        Ok(copies)
    }
}

/// The nodes of each network, numbered by the rank of their keys among all keys.
pub fn align_nodes(networks: &[StoredLinks], control: Control) -> Result<Numbering> {
    let copies = EqualItems::among(networks.iter().map(|links| links.nodes), control)?;
    let (mut met, mut distinct) = (HashMap::<u64, u32>::default(), Vec::new());
    for &first in &copies.firsts {
        let mut list = Vec::with_capacity(networks[first].nodes.len());
        control.for_each(networks[first].nodes, |&key| {
            let next = met.len() as u32;
            list.push(*met.entry(key).or_insert(next));
        })?;
        distinct.push(list);
    }
    let mut keys: Vec<(u64, u32)> = met.into_iter().collect();
    sort(&mut keys, control)?;
    let (mut ranks, mut holders) = (vec![0; keys.len()], vec![0; keys.len()]);
    keys.iter().zip(0..).for_each(|(&(_, order_met), rank)| ranks[order_met as usize] = rank);
    for (list, count) in distinct.iter_mut().zip(copies.counts) {
        control.for_each(list, |node| {
            *node = ranks[*node as usize];
            holders[*node as usize] += count;
        })?;
    }
    Ok(Numbering { distinct, of_network: copies.kind_of, holders })
}

/// The common numbering of the nodes and of the pairs of several networks.
pub struct Alignment {
    pub nodes: Numbering,
    /// The number of the pair that each entry of each network stands for.
    pub pairs: Numbering,
    /// The two nodes of each pair.
    pub ends: Vec<[u32; 2]>,
}

/// The entries of one network's list that have the same source.
#[derive(Clone, Copy, Default)]
struct SourceRun {
    list: u32,
    start: u32,
    end: u32,
}

impl Alignment {
    pub fn of(networks: &[StoredLinks], control: Control) -> Result<Alignment> {
        if networks.iter().any(|links| links.directed != networks[0].directed) {
            return Err(Error::Input("directed and undirected signatures cannot be compared".into()));
        }
        let nodes = align_nodes(networks, control)?;
        let copies = EqualItems::among(networks.iter().map(|links| links.pattern), control)?;

        // First, write down the target of each entry, and gather the runs of all the networks by their
        // source.
        let mut stops = vec![0usize; nodes.holders.len()];
        let (mut lists, mut sources) = (Vec::new(), Vec::new());
        for &first in &copies.firsts {
            control.check()?;
            let (numbers, entries) = (nodes.of(first), networks[first].entries());
            // `last[u]` is overwritten by each entry of the source `u`, and so finds the end of its run.
            let (mut targets, mut last) = (Vec::with_capacity(entries), vec![0; numbers.len()]);
            networks[first].for_each_pair(|u, v| {
                targets.push(numbers[v]);
                last[u] = targets.len() as u32;
            });
            let ends: Vec<(u32, u32)> =
                numbers.iter().copied().zip(last).filter(|&(_, end)| end > 0).collect();
            ends.iter().for_each(|&(source, _)| stops[source as usize] += 1);
            lists.push(targets);
            sources.push(ends);
        }
        let mut runs = vec![SourceRun::default(); counts_to_starts(&mut stops)];
        for (ends, list) in sources.into_iter().zip(0..) {
            let mut start = 0;
            control.for_each(ends, |(source, end)| {
                runs[stops[source as usize]] = SourceRun { list, start, end };
                stops[source as usize] += 1;
                start = end;
            })?;
        }

        // Then number the pairs of each source, and replace each target by the number of its pair. For one
        // source, `places[target]` first counts the networks that have the pair, then holds its number, and
        // is then cleared.
        let (mut places, mut targets) = (vec![0u32; stops.len()], vec![0u32; stops.len() + 1]);
        let mut bits = vec![0; stops.len().div_ceil(64)];
        let (mut ends, mut holders, mut start) = (Vec::new(), Vec::new(), 0);
        for (&stop, source) in stops.iter().zip(0..) {
            control.check()?;
            let (runs, mut found) = (&runs[std::mem::replace(&mut start, stop)..stop], 0);
            for (index, run) in runs.iter().enumerate() {
                if let Some(later) = runs.get(index + AHEAD) {
                    prefetch(&lists[later.list as usize], later.start as usize);
                }
                let count = copies.counts[run.list as usize];
                for &target in &lists[run.list as usize][run.start as usize..run.end as usize] {
                    targets[found] = target;
                    found += usize::from(places[target as usize] == 0);
                    places[target as usize] += count;
                }
            }
            if ends.len() + found > u32::MAX as usize {
                return Err(Error::Limit(format!(
                    "these networks link more than {} different pairs",
                    u32::MAX
                )));
            }
            sort_distinct(&mut targets[..found], &mut bits);
            for &target in &targets[..found] {
                holders.push(std::mem::replace(&mut places[target as usize], ends.len() as u32));
                ends.push([source, target]);
            }
            for run in runs {
                let entries = &mut lists[run.list as usize][run.start as usize..run.end as usize];
                entries.iter_mut().for_each(|entry| *entry = places[*entry as usize]);
            }
            targets[..found].iter().for_each(|&target| places[target as usize] = 0);
        }
        Ok(Alignment {
            nodes,
            pairs: Numbering { distinct: lists, of_network: copies.kind_of, holders },
            ends,
        })
    }
}

/// Sorts distinct numbers. If there are enough of them, it sets a bit for each and reads the bits in order.
/// `bits` must be clear, and is left clear.
fn sort_distinct(numbers: &mut [u32], bits: &mut [u64]) {
    /// A comparison sort spends about as long on one number as a scan does on this many words.
    const WORDS_PER_NUMBER: usize = 8;
    if bits.len() > WORDS_PER_NUMBER * numbers.len() {
        return numbers.sort_unstable();
    }
    numbers.iter().for_each(|&number| bits[number as usize / 64] |= 1 << (number % 64));
    let mut sorted = 0;
    for (word, first) in bits.iter_mut().zip((0..).step_by(64)) {
        while *word != 0 {
            numbers[sorted] = first + word.trailing_zeros();
            (*word, sorted) = (*word & (*word - 1), sorted + 1);
        }
    }
}
