//! Many short strings in one allocation, and a table that numbers the distinct ones.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::graph::{NodeIds, zeroed};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Texts {
    joined: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    pub fn push(&mut self, text: &[u8]) {
        self.joined.extend_from_slice(text);
        self.ends.push(self.joined.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        &self.joined[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn strings(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        self.iter().map(String::from_utf8_lossy)
    }

    pub fn to_ids(&self) -> NodeIds {
        NodeIds::text(self.strings())
    }
}

/// Texts up to this long are held in their slots, so their lookup touches nothing else.
const INLINE: usize = 11;
const LONG: u32 = 0xff << 24;
/// The low bits of a long text's body, which say where it starts.
const START_BITS: u32 = 40;
/// A table of fewer slots grows fourfold, to move them less often. A larger one only doubles, to save memory.
const LARGE: usize = 1 << 20;

/// A body, then a tag above an index. The tag of an empty slot is zero.
///
/// A short text is spread over the body and the tag, with its length. For a long one, the tag has `LONG`
/// and half of its 48-bit hash, and the body has the other half above its start. So the table grows without
/// reading any text, which keeps that pause short.
type Slot = [u64; 2];

#[derive(Clone, Copy, Default)]
struct HashedText {
    hash: usize,
    body: u64,
    tag: u32,
}

/// Open addressing, rather than a library's map, so that many lookups can wait for memory at once.
pub struct Interner {
    slots: Vec<Slot>,
    hasher: RandomState,
    pub texts: Texts,
}

impl Default for Interner {
    fn default() -> Self {
        Interner { slots: vec![[0; 2]; 16], hasher: RandomState::default(), texts: Texts::default() }
    }
}

impl Interner {
    /// Numbers texts from 0, in order of first sight.
    #[inline]
    pub fn index(&mut self, text: &[u8]) -> u32 {
        self.resolve(text, self.probe(text))
    }

    /// The same for each of `texts`, several times as fast once the table outgrows the cache.
    pub fn index_all<T: AsRef<[u8]>>(&mut self, texts: &[T], mut found: impl FnMut(u32)) {
        const BATCH: usize = 64;
        let mut probes = [HashedText::default(); BATCH];
        for batch in texts.chunks(BATCH) {
            probes.iter_mut().zip(batch).for_each(|(probe, text)| *probe = self.probe(text.as_ref()));
            let homes =
                || probes[..batch.len()].iter().map(|probe| self.slots[probe.hash & (self.slots.len() - 1)]);
            let touched = homes().fold(0, |sum, slot| sum ^ slot[1]);
            let long = homes().filter(|slot| (slot[1] >> 32) as u32 >= LONG);
            let read = long.fold(0, |sum, slot| {
                sum ^ self.texts.joined[(slot[0] % (1 << START_BITS)) as usize] as usize
                    ^ self.texts.ends[slot[1] as u32 as usize]
            });
            std::hint::black_box((touched, read));
            batch.iter().zip(probes).for_each(|(text, probe)| found(self.resolve(text.as_ref(), probe)));
        }
    }

    #[inline]
    fn probe(&self, text: &[u8]) -> HashedText {
        if text.len() > INLINE {
            let hash = self.hasher.hash_one(text) >> 16;
            return HashedText {
                hash: hash as usize,
                body: hash << START_BITS,
                tag: LONG | (hash >> 24) as u32,
            };
        }
        // Overlapping loads, which with the length tell any two short texts apart.
        let (body, tail) = match (
            text.first_chunk(),
            text.first_chunk(),
            text.last_chunk().map(|&last| u32::from_le_bytes(last)),
        ) {
            (Some(&first), _, Some(last)) => (u64::from_le_bytes(first), last >> 8),
            (_, Some(&first), Some(last)) => {
                (u64::from(u32::from_le_bytes(first)) << 32 | u64::from(last), 0)
            }
            _ => (text.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
        };
        let tag = (text.len() as u32 + 1) << 24 | tail;
        HashedText { hash: self.hasher.hash_one((body, tag)) as usize, body, tag }
    }

    #[inline]
    fn resolve(&mut self, text: &[u8], probe: HashedText) -> u32 {
        let mut at = probe.hash;
        loop {
            at &= self.slots.len() - 1;
            let [body, rest] = self.slots[at];
            let same = || {
                if probe.tag < LONG {
                    body == probe.body
                } else {
                    self.texts.get(rest as u32 as usize) == text
                }
            };
            if (rest >> 32) as u32 == probe.tag && same() {
                return rest as u32;
            }
            if rest == 0 {
                return self.add(text, probe);
            }
            at += 1;
        }
    }

    fn add(&mut self, text: &[u8], probe: HashedText) -> u32 {
        if 2 * self.texts.len() >= self.slots.len() {
            let larger = zeroed([0; 2], self.slots.len() * if self.slots.len() < LARGE { 4 } else { 2 });
            // In the order of the old slots, the writes to the new ones are nearly sequential.
            for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| slot[1] != 0) {
                let tag = (slot[1] >> 32) as u32;
                let long = (u64::from(tag & !LONG) << 24 | slot[0] >> START_BITS) as usize;
                self.place(
                    if tag < LONG { self.hasher.hash_one((slot[0], tag)) as usize } else { long },
                    slot,
                );
            }
        }
        let index = self.texts.len() as u32;
        let body = if probe.tag < LONG { probe.body } else { probe.body | self.texts.joined.len() as u64 };
        self.texts.push(text);
        self.place(probe.hash, [body, u64::from(probe.tag) << 32 | u64::from(index)]);
        index
    }

    fn place(&mut self, mut at: usize, slot: Slot) {
        let mask = self.slots.len() - 1;
        while self.slots[at & mask][1] != 0 {
            at = (at & mask) + 1;
        }
        self.slots[at & mask] = slot;
    }
}
