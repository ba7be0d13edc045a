//! From the ids in a list of links to node positions.
//!
//! While links are read, a small integer id is its own code and needs no lookup. Any other id is interned,
//! and its code has the top bit set.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::interner::Interner;
use super::number;
use super::rows::Field;
use crate::graph::{Listing, NodeIds, expect};
use crate::{Control, Result};

pub const INTERNED: u32 = 1 << 31;
/// A thread takes this many codes at a time, and looks for Ctrl-C in between.
const CHUNK: usize = 1 << 16;
/// This many text ids are interned together, so that their lookups wait for memory at the same time.
const MOST_WAITING: usize = 256;
/// Integer ids are ranked by a bitmap if it has at most this many bits for each end, and else by a hash table.
const BITS_AN_END: usize = 64;

/// The links of one stretch of the input. Call `settle` after the last.
#[derive(Default)]
pub struct CodedLinks<'a> {
    pub links: Vec<[u32; 2]>,
    pub interner: Interner,
    /// Ids that wait to be interned together, and which end of which link each is.
    waiting: Vec<Field<'a>>,
    ends: Vec<usize>,
}

impl<'a> CodedLinks<'a> {
    #[inline]
    pub fn push(&mut self, link: [Field<'a>; 2]) {
        let mut codes = [0; 2];
        for (side, id) in link.into_iter().enumerate() {
            match number::plain_integer(&id) {
                Some(value) if value < u64::from(INTERNED) => codes[side] = value as u32,
                _ => {
                    self.waiting.push(id);
                    self.ends.push(2 * self.links.len() + side);
                }
            }
        }
        self.links.push(codes);
        if self.waiting.len() >= MOST_WAITING {
            self.settle();
        }
    }

    pub fn settle(&mut self) {
        let (codes, mut ends) = (self.links.as_flattened_mut(), self.ends.drain(..));
        self.interner.index_all(&self.waiting, |index| {
            ends.next().into_iter().for_each(|end| codes[end] = INTERNED | index)
        });
        self.waiting.clear();
    }
}

/// Joins the stretches, and numbers their nodes: small integers by value, then the rest.
pub fn numbered(parts: Vec<CodedLinks>, control: Control) -> Result<(NodeIds, Vec<[u32; 2]>)> {
    let mut parts = parts.into_iter();
    let CodedLinks { mut links, mut interner, .. } = parts.next().unwrap_or_default();
    for mut part in parts {
        let mut shared = Vec::with_capacity(part.interner.texts.len());
        for ids in part.interner.texts.iter().collect::<Vec<_>>().chunks(CHUNK) {
            control.check()?;
            interner.index_all(ids, |index| shared.push(INTERNED | index));
        }
        if !shared.is_empty() {
            recode(&mut part.links, control, |code| {
                code.checked_sub(INTERNED).map_or(code, |at| shared[at as usize])
            })?;
        }
        links.par_extend(part.links.par_iter().with_min_len(CHUNK));
    }
    let texts = interner.texts;
    let integers = rank_integers(&mut links, texts.is_empty(), control)?;
    let ids = match integers {
        integers if texts.is_empty() => integers,
        integers => {
            let ids = (0..integers.len()).map(|index| integers.get(index)).chain(texts.strings());
            NodeIds::text(ids.take_while(|_| control.check().is_ok()))
        }
    };
    control.check()?;
    Ok((ids, links))
}

/// Replaces each integer code by its rank, and puts the interned ones after them.
fn rank_integers(links: &mut [[u32; 2]], only_integers: bool, control: Control) -> Result<NodeIds> {
    let ends = links.as_flattened();
    // As `i32`, interned codes are negative.
    let highest =
        ends.par_chunks(CHUNK).filter_map(|chunk| chunk.iter().map(|&code| code as i32).max()).max();
    let span = (i64::from(highest.unwrap_or(-1).max(-1)) + 1) as usize;
    let place = |code: u32, count: usize| code - INTERNED + count as u32;
    if span > BITS_AN_END * ends.len() {
        let mut seen = HashSet::default();
        control.for_each(ends.iter().filter(|&&code| code < INTERNED), |&code| _ = seen.insert(code))?;
        let mut values: Vec<u32> = seen.into_iter().collect();
        values.par_sort_unstable();
        let mut ranks = HashMap::with_capacity_and_hasher(values.len(), Default::default());
        control.for_each(values.iter().zip(0u32..), |(&value, rank)| _ = ranks.insert(value, rank))?;
        recode(links, control, |code| {
            ranks.get(&code).copied().unwrap_or_else(|| place(code, values.len()))
        })?;
        return Ok(NodeIds::Integers(values.into_iter().map(i64::from).collect()));
    }
    let mark = |stretch: &[u32]| {
        let mut seen = vec![0u64; span.div_ceil(64)];
        for chunk in stretch.chunks(CHUNK).take_while(|_| control.check().is_ok()) {
            for &code in chunk.iter().filter(|&&code| code < INTERNED) {
                seen[code as usize / 64] |= 1 << (code % 64);
            }
        }
        seen
    };
    let union = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a | b).collect();
    let stretch = ends.len().div_ceil(rayon::current_num_threads()).max(CHUNK).max(span / 8);
    let seen = ends.par_chunks(stretch).map(mark).reduce_with(union).unwrap_or_default();
    control.check()?;
    let (mut values, mut words) = (Vec::new(), Vec::with_capacity(seen.len()));
    control.for_each(seen.into_iter().zip((0i64..).step_by(64)), |(mut word, base)| {
        words.push((word, values.len() as u32));
        while word != 0 {
            values.push(base + i64::from(word.trailing_zeros()));
            word &= word - 1;
        }
    })?;
    let (first, count) = (values.first().copied().unwrap_or(0), values.len());
    let unbroken = first as usize + count == span;
    if !(unbroken && only_integers) {
        recode(links, control, |code| match words.get(code as usize / 64) {
            Some(&(word, before)) => before + (word & ((1 << (code % 64)) - 1)).count_ones(),
            None => place(code, count),
        })?;
    } else if first != 0 {
        recode(links, control, |code| code - first as u32)?;
    }
    Ok(if unbroken { NodeIds::range(first, count) } else { NodeIds::Integers(values) })
}

fn recode(links: &mut [[u32; 2]], control: Control, new: impl Fn(u32) -> u32 + Sync) -> Result<()> {
    links.as_flattened_mut().par_chunks_mut(CHUNK).try_for_each(|chunk| {
        chunk.iter_mut().for_each(|code| *code = new(*code));
        control.check()
    })
}

/// The nodes of an array of links, whose values are the ids.
pub fn from_integer_pairs(
    pairs: impl ExactSizeIterator<Item = [i64; 2]>,
    control: Control,
) -> Result<(NodeIds, Vec<[u32; 2]>)> {
    let mut coded = CodedLinks::default();
    expect(&mut coded.links, pairs.len());
    control.for_each(pairs, |pair| {
        if pair.iter().all(|id| (0..i64::from(INTERNED)).contains(id)) {
            coded.links.push(pair.map(|id| id as u32));
        } else {
            coded.push(pair.map(|id| id.to_string().into_bytes().into()));
        }
    })?;
    coded.settle();
    numbered(vec![coded], control)
}

/// Makes sources and targets different nodes, and returns how many sources there are; they come first.
/// If any id is on both sides, all ids gain `left:` or `right:`.
pub fn split_sides(listing: &mut Listing, control: Control) -> Result<usize> {
    let used = listing.ends_used(control)?;
    let shared = used.contains(&[true, true]);
    let (mut places, mut names) = (vec![[0; 2]; used.len()], Vec::new());
    for (side, prefix) in ["left:", "right:"].into_iter().enumerate() {
        control.for_each((0..used.len()).filter(|&node| used[node][side]), |node| {
            places[node][side] = names.len() as u32;
            names.push(format!("{}{}", if shared { prefix } else { "" }, listing.ids.get(node)));
        })?;
    }
    control
        .for_each(&mut listing.links, |link| *link = [0, 1].map(|side| places[link[side] as usize][side]))?;
    listing.ids = NodeIds::text(names);
    Ok(used.iter().filter(|sides| sides[0]).count())
}
