//! One numbering of the nodes, and of the pairs of nodes, that any of several networks has.
//!
//! Nodes are numbered in the order of their keys, and pairs by source and then target. Each network stores its own
//! in that order too, so its numbers increase. Networks with the same nodes, or the same pairs, share one list.
//! Pairs are numbered a source at a time, in scratch space with a place for each target, so the time is linear in
//! the entries, apart from sorting each source's distinct targets.

use std::hash::Hash;

use foldhash::HashMap;

use super::links::Links;
use crate::simd::prefetch;
use crate::sorting::{counts_to_starts, sort};
use crate::{Control, Error, Result};

/// Each run lies in another network's list, so it is fetched this many runs before its turn.
const AHEAD: usize = 12;

/// For each network, an increasing list of numbers: those of its nodes, or those of its pairs.
pub struct Lists {
    distinct: Vec<Vec<u32>>,
    of_network: Vec<u32>,
    /// For each number, how many networks list it.
    pub holders: Vec<u32>,
}

impl Lists {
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

/// Networks with equal items are copies of the first of them.
struct Copies {
    /// The first network, and the number of networks, of each kind.
    firsts: Vec<usize>,
    counts: Vec<u32>,
    kind_of: Vec<u32>,
}

impl Copies {
    fn among<T: Hash + Eq>(items: impl Iterator<Item = T>, control: Control) -> Result<Copies> {
        let mut copies = Copies { firsts: Vec::new(), counts: Vec::new(), kind_of: Vec::new() };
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
pub fn align_nodes(networks: &[Links], control: Control) -> Result<Lists> {
    let copies = Copies::among(networks.iter().map(|links| links.nodes), control)?;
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
    Ok(Lists { distinct, of_network: copies.kind_of, holders })
}

pub struct Alignment {
    pub nodes: Lists,
    /// The number of the pair that each entry of each network stands for.
    pub pairs: Lists,
    /// The two nodes of each pair.
    pub ends: Vec<[u32; 2]>,
}

/// The entries of one list that have the same source.
#[derive(Clone, Copy, Default)]
struct Run {
    list: u32,
    start: u32,
    end: u32,
}

impl Alignment {
    pub fn of(networks: &[Links], control: Control) -> Result<Alignment> {
        if networks.iter().any(|links| links.directed != networks[0].directed) {
            return Err(Error::Input("directed and undirected signatures cannot be compared".into()));
        }
        let nodes = align_nodes(networks, control)?;
        let copies = Copies::among(networks.iter().map(|links| links.pattern), control)?;

        // Each list first holds the targets of its entries, and each source gets a stretch of `runs`.
        let mut stops = vec![0usize; nodes.holders.len()];
        let (mut lists, mut sources) = (Vec::new(), Vec::new());
        for &first in &copies.firsts {
            control.check()?;
            let (numbers, entries) = (nodes.of(first), networks[first].entries());
            // A source's place is overwritten until its last entry, which needs no branch.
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
        let mut runs = vec![Run::default(); counts_to_starts(&mut stops)];
        for (ends, list) in sources.into_iter().zip(0..) {
            let mut start = 0;
            control.for_each(ends, |(source, end)| {
                runs[stops[source as usize]] = Run { list, start, end };
                stops[source as usize] += 1;
                start = end;
            })?;
        }

        // The place of a target counts its holders, then holds the number of its pair, and is then cleared.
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
        Ok(Alignment { nodes, pairs: Lists { distinct: lists, of_network: copies.kind_of, holders }, ends })
    }
}

/// Sorts distinct numbers, through a bit for each if they are not too few for that. `bits` is left clear.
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
