//! What a metric must provide: a descriptor of one network, and the distances between descriptors.
//!
//! Everything else is shared: batches, the cuts by weight, the cache, saved files and searches all treat a
//! descriptor as two arrays whose meaning only its [`Kernel`] knows.

use rayon::prelude::*;

use crate::graph::Network;
use crate::{Control, Result};

/// One network, with the options that a descriptor may depend on.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The network, or one of its cuts by weight. A cut keeps all the nodes.
    pub network: &'a Network,
    /// Whether the kernel should use the weights itself. It is false for a cut.
    pub weighted: bool,
    /// Whether the kernel should use the arcs.
    pub directed: bool,
    /// A hash of each node's value of the attribute that the user named. Equal values have equal hashes in
    /// every network.
    pub labels: Option<&'a [u64]>,
    /// The largest error that an approximate kernel may leave in a distance.
    pub tolerance: f64,
    pub seed: u64,
}

/// What a metric keeps of one network. The two arrays may have any lengths, and either may be empty.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Descriptor {
    pub keys: Vec<u64>,
    pub values: Vec<f64>,
    /// This network's share of the 95% bound on the error of a distance, which is zero if it is exact.
    pub error: f64,
}

impl Descriptor {
    pub fn view(&self) -> View<'_> {
        View { keys: &self.keys, values: &self.values }
    }

    /// The eight-byte words that store it: the two lengths, the error, the keys and the values. Saved files
    /// hold this layout, so it must never change.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let head = [self.keys.len() as u64, self.values.len() as u64, self.error.to_bits()];
        head.into_iter()
            .chain(self.keys.iter().copied())
            .chain(self.values.iter().map(|value| value.to_bits()))
    }

    /// Takes one from the front of little-endian [`words`](Self::words), unless they end too soon.
    pub fn take_from(words: &mut &[[u8; 8]]) -> Option<Descriptor> {
        let mut take = |count: u64| {
            Some(
                words.split_off(..usize::try_from(count).ok()?)?.iter().map(|&word| u64::from_le_bytes(word)),
            )
        };
        let mut head = take(3)?;
        let (keys, values, error) = (head.next()?, head.next()?, f64::from_bits(head.next()?));
        Some(Descriptor {
            keys: take(keys)?.collect(),
            values: take(values)?.map(f64::from_bits).collect(),
            error,
        })
    }
}

/// The arrays of a [`Descriptor`], wherever they are stored.
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    pub keys: &'a [u64],
    pub values: &'a [f64],
}

/// The heavy work of one metric.
pub trait Kernel: Sync {
    /// Networks are described in parallel, and a kernel may split a large one further.
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor>;

    /// Roughly the seconds that [`describe`](Self::describe) takes on one core, found without doing that work. It
    /// is zero for a kernel that makes no estimate.
    fn seconds(&self, _: Input, _: Control) -> Result<f64> {
        Ok(0.0)
    }

    /// Fills line `i` with the distances from `rows[i]` to as many of the last rows as the line has places.
    ///
    /// No line is longer than the one before, and there may be fewer lines than rows. This one layout serves
    /// triangles, rectangles and searches. A distance must depend on its two descriptors alone, and must
    /// have the same bits whichever comes first. [`pairwise`] does all this for a function of two views.
    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()>;
}

/// Fills the lines of [`Kernel::distances`] one pair at a time. The rows may be views, or anything that was
/// prepared from them.
pub fn pairwise<T: Sync>(
    rows: &[T],
    lines: Vec<&mut [f64]>,
    control: Control,
    distance: impl Fn(&T, &T) -> f64 + Sync,
) -> Result<()> {
    /// Pairs in a task: enough to hide the cost of a task, and few enough to share one long line.
    const PAIRS: usize = 256;
    let total: usize = lines.iter().map(|line| line.len()).sum();
    lines.into_par_iter().zip(rows).try_for_each(|(line, ours)| {
        let others = &rows[rows.len() - line.len()..];
        line.par_chunks_mut(PAIRS).zip(others.par_chunks(PAIRS)).try_for_each(|(places, others)| {
            places.iter_mut().zip(others).try_for_each(|(place, theirs)| {
                *place = distance(ours, theirs);
                control.check()
            })
        })?;
        control.advance(line.len() as f64 / total.max(1) as f64)
    })
}
