//! Node ids and their order.
//!
//! Ids are text. Those that spell an `i64` in its one canonical way (`7`, but not `007` or `+7`) come first,
//! by value, and the rest follow by their bytes. This is called *label order*. It gives a graph the same node
//! order in memory and in a file.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::sorting::sort;
use crate::{Control, Error, Result};

/// The ids that are handled between two checks for a stop, which is a few milliseconds of work.
const PIECE: usize = 1 << 17;

/// The fewest sort keys that are worth a parallel task.
const KEYS_PER_TASK: usize = 1 << 12;

/// The id of each node, in the most compact of three forms.
///
/// # Examples
///
/// ```
/// use ntangle_core::graph::NodeIds;
///
/// assert_eq!(NodeIds::integers(vec![5, 6, 7]), NodeIds::range(5, 3));
/// assert_eq!(NodeIds::range(5, 3).get(2), "7");
/// assert_eq!(NodeIds::text(["ant", "bee"]).get(1), "bee");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NodeIds {
    /// `first`, `first + 1`, ...
    Range {
        first: i64,
        count: usize,
    },
    Integers(Vec<i64>),
    /// Ids end to end, and where each stops.
    Text {
        joined: String,
        ends: Vec<usize>,
    },
}

/// The integer that an id spells in the usual way: `7` and `-7`, but not `007` or `+7`.
#[inline]
pub fn integer_id(id: &str) -> Option<i64> {
    let is_usual = matches!(id.as_bytes(), [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    is_usual.then(|| id.parse().ok()).flatten()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SortKey<'a> {
    Integer(i64),
    /// The first eight bytes after the prefix that all ids share, which settle most comparisons, and the
    /// whole id.
    Text(u64, &'a str),
}

impl<'a> SortKey<'a> {
    fn of(id: &'a str, shared: usize) -> Self {
        let head = || std::array::from_fn(|place| id.as_bytes().get(shared + place).copied().unwrap_or(0));
        integer_id(id).map_or_else(|| SortKey::Text(u64::from_be_bytes(head()), id), SortKey::Integer)
    }
}

impl NodeIds {
    pub fn range(first: i64, count: usize) -> Self {
        NodeIds::Range { first, count }
    }

    /// These integers, as a range if they are consecutive.
    pub fn integers(values: Vec<i64>) -> Self {
        if values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1])) {
            return NodeIds::range(values.first().copied().unwrap_or(0), values.len());
        }
        NodeIds::Integers(values)
    }

    pub fn text<S: AsRef<str>>(ids: impl IntoIterator<Item = S>) -> Self {
        let mut joined = String::new();
        let ends = ids.into_iter().map(|id| {
            joined.push_str(id.as_ref());
            joined.len()
        });
        let ends = ends.collect();
        NodeIds::Text { joined, ends }
    }

    pub fn len(&self) -> usize {
        match self {
            NodeIds::Range { count, .. } => *count,
            NodeIds::Integers(values) => values.len(),
            NodeIds::Text { ends, .. } => ends.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Cow<'_, str> {
        match self {
            NodeIds::Range { first, .. } => (first + index as i64).to_string().into(),
            NodeIds::Integers(values) => values[index].to_string().into(),
            NodeIds::Text { joined, ends } => text_at(joined, ends, index).into(),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            NodeIds::Range { .. } => 0,
            NodeIds::Integers(values) => 8 * values.len(),
            NodeIds::Text { joined, ends } => joined.len() + 8 * ends.len(),
        }
    }

    /// The ids in label order, with the old position of each unless nothing moved. Repeats are an error.
    pub(super) fn sorted(self, control: Control) -> Result<(NodeIds, Option<Vec<u32>>)> {
        let order = match &self {
            NodeIds::Range { .. } => Ok(None),
            NodeIds::Integers(values) => order_by(values.len(), |index| values[index], control)?,
            NodeIds::Text { joined, ends } => {
                let id = |index| text_at(joined, ends, index);
                let common = |index| id(0).bytes().zip(id(index).bytes()).take_while(|(a, b)| a == b).count();
                let mut shared = usize::MAX;
                control.for_each(0..ends.len(), |index| shared = shared.min(common(index)))?;
                order_by(ends.len(), |index| SortKey::of(id(index), shared), control)?
            }
        };
        let repeated = |index| Error::Input(format!("two nodes have the id {:?}", self.get(index)));
        let Some(order) = order.map_err(repeated)? else { return Ok((self, None)) };
        let places = order.chunks(PIECE).take_while(|_| control.check().is_ok()).flatten();
        let ids = match &self {
            NodeIds::Integers(values) => NodeIds::Integers(places.map(|&i| values[i as usize]).collect()),
            _ => NodeIds::text(places.map(|&index| self.get(index as usize))),
        };
        control.check()?;
        Ok((ids, Some(order)))
    }
}

fn text_at<'a>(joined: &'a str, ends: &[usize], index: usize) -> &'a str {
    &joined[index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]]
}

/// The positions in key order, `None` if they are in order already, or the position of a repeated key.
fn order_by<K: Ord + Copy + Send>(
    count: usize,
    key: impl Fn(usize) -> K + Sync,
    control: Control,
) -> Result<std::result::Result<Option<Vec<u32>>, usize>> {
    if (0..count).take_while(|_| control.check().is_ok()).map(&key).is_sorted_by(|a, b| a < b) {
        return control.check().map(|()| Ok(None));
    }
    let mut keyed: Vec<(K, u32)> = Vec::with_capacity(count);
    for start in (0..count).step_by(PIECE) {
        control.check()?;
        let piece = (start..count.min(start + PIECE)).into_par_iter().with_min_len(KEYS_PER_TASK);
        keyed.par_extend(piece.map(|index| (key(index), index as u32)));
    }
    sort(&mut keyed, control)?;
    Ok(match keyed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(pair[0].1 as usize),
        None => Ok(Some(keyed.into_iter().map(|(_, index)| index).collect())),
    })
}
