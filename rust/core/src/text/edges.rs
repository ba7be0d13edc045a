//! The body of an edge table, once its layout is known.
//!
//! Each thread reads a stretch of lines, and the stretches are joined in order, so the result does not depend
//! on the number of threads. Rows of two small integers take a fast path, `PlainRows`. The cost is linear.

use super::codes::{CodedLinks, numbered};
use super::extra::ExtraColumn;
use super::number::{self, Decimal};
use super::plain_rows::PlainRows;
use super::rows::{Dialect, Field, RowReader, in_stretches};
use super::{AttributeValues, Kind, Limits, quoted};
use crate::graph::{Listing, expect};
use crate::{Control, Result};

/// Ctrl-C and the limits are checked after this many bytes, which take about a millisecond.
const CHECKED_BYTES: usize = 1 << 18;

#[derive(Debug, Clone)]
pub struct EdgeLayout {
    pub dialect: Dialect,
    /// Where the first row starts.
    pub start: usize,
    /// The fewest fields in a row, and the most that may have values.
    pub width: (usize, usize),
    /// The columns of the source and the target.
    pub ends: [usize; 2],
    /// For each end, whether its column writes integers as `7.0`.
    pub float_ids: [bool; 2],
    /// The header over the two ends, which comes again where files were joined.
    pub header: Option<[String; 2]>,
    pub weight: Option<usize>,
    /// The weight's key, if its column holds NetworkX's dicts.
    pub weight_key: Option<String>,
    pub decimal: Decimal,
    /// Other columns to return.
    pub extras: Vec<usize>,
    /// The one among them that holds names, so that `007` and `1.10` stay as they are written.
    pub names: Option<usize>,
}

#[derive(Debug)]
pub struct EdgeTable {
    pub listing: Listing,
    pub extras: Vec<AttributeValues>,
    /// Where each link's row starts, if there are extras.
    pub starts: Vec<usize>,
    pub tight_comments: usize,
}

#[derive(Default)]
pub(super) struct Stretch<'a> {
    pub coded: CodedLinks<'a>,
    pub weights: Vec<f64>,
    pub extras: Vec<ExtraColumn>,
    pub starts: Vec<usize>,
    tight_comments: usize,
}

impl EdgeLayout {
    /// Two columns, and no header.
    pub fn pairs(dialect: Dialect) -> Self {
        EdgeLayout {
            dialect,
            start: 0,
            width: (2, 2),
            ends: [0, 1],
            float_ids: [false; 2],
            header: None,
            weight: None,
            weight_key: None,
            decimal: Decimal::Point,
            extras: Vec::new(),
            names: None,
        }
    }
}

pub fn read(text: &[u8], layout: &EdgeLayout, limits: Limits, control: Control) -> Result<EdgeTable> {
    let mut stretches = read_stretches(text, layout, limits, control)?;
    let count: usize = stretches.iter().map(|stretch| stretch.coded.links.len()).sum();
    limits.check(0, count as u64)?;
    let coded = stretches.iter_mut().map(|stretch| std::mem::take(&mut stretch.coded)).collect();
    let (ids, links) = numbered(coded, control)?;
    limits.check(ids.len() as u64, 0)?;
    let mut extras = Vec::new();
    for (index, &column) in layout.extras.iter().enumerate() {
        let kind = if layout.names == Some(column) { Kind::Text } else { Kind::Number };
        let parts = stretches.iter_mut().map(|stretch| std::mem::take(&mut stretch.extras[index]));
        extras.push(ExtraColumn::joined(parts.collect(), kind, control)?);
    }
    let mut parts = stretches.iter_mut().map(|stretch| std::mem::take(&mut stretch.weights));
    let mut weights = parts.next().unwrap_or_default();
    parts.for_each(|part| weights.extend(part));
    Ok(EdgeTable {
        listing: Listing { ids, links, weights: layout.weight.map(|_| weights), directed: true },
        extras,
        starts: stretches.iter().map(|stretch| &stretch.starts[..]).collect::<Vec<_>>().concat(),
        tight_comments: stretches.iter().map(|stretch| stretch.tight_comments).sum(),
    })
}

pub(super) fn read_stretches<'a>(
    text: &'a [u8],
    layout: &EdgeLayout,
    limits: Limits,
    control: Control,
) -> Result<Vec<Stretch<'a>>> {
    let wanted = layout.ends.iter().chain(&layout.weight).chain(&layout.extras);
    let least = wanted.fold(layout.width.0, |least, column| least.max(column + 1));
    let plain = PlainRows::of(layout, least);
    in_stretches(text, layout.start, layout.dialect, |rows, stop| {
        let mut stretch =
            Stretch { extras: vec![ExtraColumn::default(); layout.extras.len()], ..Stretch::default() };
        let from = rows.at;
        while rows.at < stop {
            let is_first = rows.at == from;
            let pause = stop.min(rows.at + CHECKED_BYTES);
            while rows.at < pause {
                if let Some(plain) = &plain
                    && text[rows.at].is_ascii_digit()
                {
                    plain.read(rows, pause, &mut stretch);
                }
                if rows.at < pause && rows.read_line()? && !is_not_a_link(&rows.fields, layout) {
                    rows.check_width(least, layout.width.1.max(least))?;
                    stretch.add(rows, layout)?;
                }
            }
            stretch.coded.settle();
            if is_first && rows.at < stop {
                // Room is reserved from the rate so far, with an eighth to spare. The first stretch gets room
                // for the whole file, since the others are appended to it.
                let left = if from == layout.start { text.len() } else { stop } - rows.at;
                let more = |so_far: usize| (left / (rows.at - from) + 1) * so_far * 9 / 8;
                let (links, weights) = (more(stretch.coded.links.len()), more(stretch.weights.len()));
                expect(&mut stretch.coded.links, links);
                expect(&mut stretch.weights, weights);
            }
            control.check()?;
            limits.check(stretch.coded.interner.texts.len() as u64, stretch.coded.links.len() as u64)?;
        }
        Ok(Stretch { tight_comments: rows.tight_comments, ..stretch })
    })
}

/// A repeat of the header, or a row of totals.
#[inline]
fn is_not_a_link(fields: &[Field], layout: &EdgeLayout) -> bool {
    let [source, target] = layout.ends.map(|column| fields.get(column).map_or(&[][..], |field| field));
    if source.is_empty() || target.is_empty() {
        let label = fields.iter().find(|field| !field.is_empty()).map(|field| field.to_ascii_lowercase());
        let label = label.unwrap_or_default();
        return matches!(
            label.strip_suffix(b":").unwrap_or(&label),
            b"total" | b"totals" | b"grand total" | b"sum"
        );
    }
    layout.header.as_ref().is_some_and(|names| names[0].as_bytes() == source && names[1].as_bytes() == target)
}

impl<'a> Stretch<'a> {
    #[inline]
    fn add(&mut self, rows: &RowReader<'a>, layout: &EdgeLayout) -> Result<()> {
        let end =
            |side: usize, name: &str| match &rows.fields[layout.ends[side]] {
                id if id.is_empty() => Err(rows.fault(format!("the {name} is empty"))),
                id if rows.spans_lines && holds_rows(id, rows.dialect) => Err(rows
                    .fault(format!("the {name} {} runs over rows; a quotation mark is astray", quoted(id)))),
                id => Ok(if layout.float_ids[side] { as_integer(id) } else { id.clone() }),
            };
        self.coded.push([end(0, "source")?, end(1, "target")?]);
        if let Some(column) = layout.weight {
            let cell = &rows.fields[column];
            let cell = layout.weight_key.as_ref().map_or(&cell[..], |key| dict_value(cell, key));
            let weight = number::required(cell, layout.decimal, "the weight");
            self.weights.push(weight.map_err(|problem| rows.fault(problem))?);
        }
        if !layout.extras.is_empty() {
            self.starts.push(rows.start);
            self.extras
                .iter_mut()
                .zip(&layout.extras)
                .for_each(|(cells, &column)| cells.push(&rows.fields[column]));
        }
        Ok(())
    }
}

fn holds_rows(id: &[u8], dialect: Dialect) -> bool {
    id.contains(&b'\n') && dialect.separator.is_none_or(|separator| id.contains(&separator))
}

/// `7.0` and `7e+00` as `7`.
fn as_integer<'a>(id: &Field<'a>) -> Field<'a> {
    let value = number::parse(id, Decimal::Point).filter(|_| id.contains(&b'.'));
    match value.filter(|value| value.fract() == 0.0 && value.abs() < (1u64 << 53) as f64) {
        Some(whole) => (whole as i64).to_string().into_bytes().into(),
        None => id.clone(),
    }
}

/// The text of a number in `{'weight': 2.5}` or `{'weight': np.float64(2.5)}`; empty without the key.
fn dict_value<'a>(dict: &'a [u8], key: &str) -> &'a [u8] {
    let after_key = |at: usize| dict[at + 1..].strip_prefix(key.as_bytes())?.strip_prefix(b"':");
    let rest = memchr::memchr_iter(b'\'', dict).find_map(after_key).unwrap_or_default();
    let value = rest.split(|byte| b",})".contains(byte)).next().unwrap_or_default();
    let value = value.rsplit(|&byte| byte == b'(').next().unwrap_or_default().trim_ascii();
    value.strip_prefix(b"'").and_then(|inner| inner.strip_suffix(b"'")).unwrap_or(value)
}
