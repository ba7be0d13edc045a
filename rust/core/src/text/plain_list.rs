//! Reads a small edge list at once if it is so plain that its opening lines alone decide how to read it.
//!
//! A folder may hold thousands of lists, and judging each one's layout costs far more than parsing it. This
//! module decides nothing about a layout. It sorts plain lists into [`Family`]s, the caller judges one member
//! of each, and the verdict holds for the rest. Any list whose values could change the verdict is declined.
//! The cost is three passes over the text.

use super::edges::{self, EdgeLayout};
use super::rows::{Dialect, RowReader};
use super::{Limits, number};
use crate::Control;
use crate::graph::{Listing, NodeIds};

/// Fewer rows could be a square matrix, or too few to show what their columns hold.
const LEAST_ROWS: usize = 6;
/// A header is told from a link by the rows below it, and the caller looks at no fewer than these.
const TOP_ROWS: usize = 50;
/// Seconds since 1970 have been above this since 1973.
const UNIX_TIME: f64 = 1e8;

/// All that plain lists may differ in, as far as their layout goes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Family {
    /// The comments and the header.
    pub opening: Vec<u8>,
    separator: Option<u8>,
    has_text_ids: bool,
    /// If there is a third column, whether it holds only whole numbers, and whether it holds Unix times.
    third: Option<(bool, bool)>,
}

#[derive(Debug)]
pub struct PlainList {
    pub family: Family,
    /// The first two columns, with any third as its weights.
    pub listing: Listing,
    /// How many nodes are ever a source, and how many are ever a target.
    pub ends: [usize; 2],
    /// The first two ids, if they are text and do not come again soon, so that they could be known headings.
    pub first: Option<[String; 2]>,
}

/// `None` unless each row is two ids of one kind, then at most one number, in ASCII and with one separator.
pub fn read(text: &[u8], limits: Limits, control: Control) -> Option<PlainList> {
    let mut rows = RowReader::new(text, 0, Dialect::SPACES);
    rows.advance(text.len()).ok()?.then_some(())?;
    let top = rows.start;
    let dialect = Dialect { separator: only_separator(&text[top..])?, ..Dialect::SPACES };
    let mut rows = RowReader::new(text, top, dialect);
    let width =
        (rows.advance(text.len()).ok()?.then_some(rows.fields.len())).filter(|n| (2..=3).contains(n))?;
    let is_header = (rows.fields[..2].iter())
        .all(|name| is_name(name) && memchr::memmem::find(&text[rows.at..], name).is_none());
    let start = if is_header { rows.at } else { top };
    let weight = (width == 3).then_some(2);
    let layout = EdgeLayout { start, width: (width, width), weight, ..EdgeLayout::pairs(dialect) };
    let listing = edges::read(text, &layout, limits, control).ok()?.listing;

    let has_text_ids = matches!(listing.ids, NodeIds::Text { .. });
    let nodes = listing.ids.len();
    let used = listing.ends_used(control).ok()?;
    let ends = [0, 1].map(|side| used.iter().filter(|sides| sides[side]).count());
    let (count, shared) = (listing.links.len(), ends[0] + ends[1] - nodes);
    let loops = listing.links.iter().filter(|[source, target]| source == target).count();
    let is_plain = count >= LEAST_ROWS
        && text[..top].is_ascii()
        && (!has_text_ids || (0..nodes).all(|node| is_name(listing.ids.get(node).as_bytes())))
        // A matrix has many loops, and a table of attributes has a row for each of its first values.
        && 10 * loops < count
        && (ends[0] < count || (shared > 0 && width == 2))
        // Without a header, a third column could hold an end unless the first two share their values.
        && (is_header || width == 2 || 3 * shared >= nodes)
        && (is_header || opens_with_a_link(&listing, has_text_ids, dialect));
    let third = match &listing.weights {
        // Zeros could make a matrix of the list, or a flag of the column.
        Some(values) if values.iter().any(|value| !value.is_normal()) => return None,
        Some(values) => Some((
            values.iter().all(|value| value.fract() == 0.0),
            values.iter().all(|&value| value >= UNIX_TIME),
        )),
        None => None,
    };
    let family =
        Family { opening: text[..start].to_vec(), separator: dialect.separator, has_text_ids, third };
    let opens = listing.links.first().filter(|_| has_text_ids && !is_header);
    let first = opens.filter(|link| !link.iter().any(|&end| comes_again(&listing.links, end, TOP_ROWS)));
    let first = first.map(|link| link.map(|end| listing.ids.get(end as usize).to_string()));
    is_plain.then_some(PlainList { family, listing, ends, first })
}

/// The separator, if the text has only one kind and no mark of a comment or of another notation.
fn only_separator(text: &[u8]) -> Option<Option<u8>> {
    let mut seen = [false; 256];
    text.iter().for_each(|&byte| seen[byte as usize] = true);
    let is_ordinary = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+.\"\r\n".contains(byte);
    let mut marks = (0..=u8::MAX).filter(|&byte| seen[byte as usize] && !is_ordinary(&byte));
    match (marks.next()?, marks.next()) {
        (b' ', None) => Some(None),
        (mark @ (b'\t' | b',' | b';'), None) => Some(Some(mark)),
        _ => None,
    }
}

/// Text that could not be a number, a date in digits or the name of a file.
fn is_name(id: &[u8]) -> bool {
    id.first().is_some_and(u8::is_ascii_alphabetic)
        && !id.contains(&b'.')
        && !number::is_missing(id)
        && number::flag(id).is_none()
        && ![&b"inf"[..], b"infinity"].iter().any(|word| id.eq_ignore_ascii_case(word))
}

/// Whether an end of the first link is in another of the next `rows`.
fn comes_again(links: &[[u32; 2]], end: u32, rows: usize) -> bool {
    links.iter().skip(1).take(rows).any(|link| *link != links[0] && link.contains(&end))
}

/// Whether the first row could be neither an unknown header nor a line of counts.
fn opens_with_a_link(listing: &Listing, has_text_ids: bool, dialect: Dialect) -> bool {
    let (first, below) = (listing.links[0], &listing.links[1..]);
    if has_text_ids {
        return first.into_iter().any(|end| comes_again(&listing.links, end, usize::MAX));
    }
    let comes_soon = |end: u32| comes_again(&listing.links, end, TOP_ROWS);
    let mut cells: Vec<f64> =
        first.iter().filter_map(|&end| listing.ids.get(end as usize).parse().ok()).collect();
    cells.extend(listing.weights.as_ref().map(|weights| weights[0]));
    let numbers_columns = match cells[..] {
        [0.0, 1.0, 2.0] | [1.0, 2.0, 3.0] => true,
        [0.0, 1.0] => !(comes_soon(first[0]) || (comes_soon(first[1]) && dialect.separator != Some(b','))),
        _ => false,
    };
    !numbers_columns && cells.last() != Some(&(below.len() as f64))
}
