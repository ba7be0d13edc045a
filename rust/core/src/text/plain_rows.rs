//! The common row of an edge list, read without splitting it: two small integers, then bare values.

use super::edges::{EdgeLayout, Stretch};
use super::number::{self, Decimal};
use super::rows::RowReader;

/// A 1 in each byte, so that a multiple of it has that byte everywhere.
const EACH: u128 = u128::MAX / 0xff;

pub struct PlainRows {
    separators: [u8; 2],
    width: usize,
    weight: Option<usize>,
    extra: Option<usize>,
    decimal: Decimal,
}

impl PlainRows {
    /// `None` if rows of this layout, with `width` fields, need the full reader.
    pub fn of(layout: &EdgeLayout, width: usize) -> Option<Self> {
        let separators = layout.dialect.separator.map_or([b' ', b'\t'], |separator| [separator; 2]);
        let plain =
            layout.ends == [0, 1] && matches!(layout.extras[..], [] | [(2..)]) && layout.weight_key.is_none();
        let fits =
            plain && layout.header.as_ref().is_none_or(|names| number::digits(names[0].as_bytes()).is_none());
        (fits && layout.weight.is_none_or(|column| column > 1)).then_some(PlainRows {
            separators,
            width,
            weight: layout.weight,
            extra: layout.extras.first().copied(),
            decimal: layout.decimal,
        })
    }

    /// Reads the lines that start before `stop`, up to the first that is anything else.
    #[inline(never)]
    pub fn read(&self, rows: &mut RowReader, stop: usize, stretch: &mut Stretch) {
        let (text, mut at) = (rows.text, rows.at);
        if stretch.extras.iter().any(|extra| !extra.rest.is_empty()) {
            return;
        }
        while at < stop
            && let Some((link, length)) = text[at..].first_chunk().and_then(|line| self.pair(line))
            && let Some((weight, extra, next)) = self.rest(text, at + length)
        {
            stretch.coded.links.push(link);
            if let Some(weight) = weight {
                stretch.weights.push(weight);
            }
            if let Some(extra) = extra {
                stretch.extras[0].integers.push(extra);
                stretch.starts.push(at);
            }
            at = next;
        }
        rows.at = at;
    }

    /// The two ids that start a line, and their length. That length depends on only one load and a few bit
    /// operations, so the CPU can start on the next line while it converts this one.
    #[inline(always)]
    fn pair(&self, line: &[u8; 32]) -> Option<([u32; 2], usize)> {
        let stops = non_digits(line.first_chunk()?);
        let first = stops.trailing_zeros() as usize / 8;
        if !self.separates(line[first]) {
            return None;
        }
        let (mut start, mut stops) = (first + 1, stops & stops.wrapping_sub(1));
        if line[start] == b' ' {
            (start, stops) = (start + 1, stops & stops.wrapping_sub(1));
        }
        let end = match stops {
            0 => start + non_digits(line.get(start..)?.first_chunk()?).trailing_zeros() as usize / 8,
            _ => stops.trailing_zeros() as usize / 8,
        };
        Some(([integer(line, first)?, integer(&line[start..], end.checked_sub(start)?)?], end))
    }

    /// The weight and the extra among the fields after the target, and where the next line starts.
    #[inline(always)]
    fn rest(&self, text: &[u8], mut at: usize) -> Option<(Option<f64>, Option<i64>, usize)> {
        let (mut weight, mut extra) = (None, None);
        for column in 2..self.width {
            let field = text.get(at + 1..).filter(|_| self.separates(text[at]))?;
            let length = field
                .iter()
                .position(|byte| !(byte.is_ascii_alphanumeric() || b"+-.".contains(byte)))
                .filter(|&length| length > 0)?;
            if self.weight == Some(column) {
                weight = Some(number::parse(&field[..length], self.decimal)?);
            }
            if self.extra == Some(column) {
                extra = Some(number::plain_integer(&field[..length])? as i64);
            }
            at += 1 + length;
        }
        match text.get(at..)? {
            [b'\n', ..] => Some((weight, extra, at + 1)),
            [b'\r', b'\n', ..] => Some((weight, extra, at + 2)),
            _ => None,
        }
    }

    #[inline(always)]
    fn separates(&self, byte: u8) -> bool {
        byte == self.separators[0] || byte == self.separators[1]
    }
}

/// The top bit of each byte that is no digit.
#[inline(always)]
fn non_digits(bytes: &[u8; 16]) -> u128 {
    let values = u128::from_le_bytes(*bytes) ^ (0x30 * EACH);
    (((values & (0x7f * EACH)) + 0x76 * EACH) | values) & (0x80 * EACH)
}

/// The value of one to eight digits, in three multiplications. `None` if a leading zero makes them text.
#[inline(always)]
fn integer(digits: &[u8], length: usize) -> Option<u32> {
    let word = u64::from_le_bytes(*digits.first_chunk()?);
    if !(1..=8).contains(&length) || (digits[0] == b'0' && length > 1) {
        return None;
    }
    let values = (word & 0x0f0f_0f0f_0f0f_0f0f) << (64 - 8 * length);
    let pairs = (values.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}
