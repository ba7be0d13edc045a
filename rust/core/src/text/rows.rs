//! Splits delimited text into rows of trimmed fields, passing over comments and blank lines.

use std::borrow::Cow;

use rayon::prelude::*;

use super::{fault, line_end, quoted};
use crate::{Error, Result};

pub type Field<'a> = Cow<'a, [u8]>;

#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    /// `None` for any run of spaces and tabs.
    pub separator: Option<u8>,
    pub quote: u8,
    /// Whether `#tag` is a value. `# words` is always a comment.
    pub hash_values: bool,
}

impl Dialect {
    pub const SPACES: Dialect = Dialect { separator: None, quote: b'"', hash_values: false };
}

pub struct RowReader<'a> {
    pub text: &'a [u8],
    /// The start of the next line.
    pub at: usize,
    pub dialect: Dialect,
    /// The start of the line last read.
    pub start: usize,
    pub fields: Vec<Field<'a>>,
    /// Comments passed with no space after their mark, which may have been meant as rows.
    pub tight_comments: usize,
    /// Whether any quoted field so far has held a line end.
    pub spans_lines: bool,
    ends_field: [bool; 256],
}

impl<'a> RowReader<'a> {
    pub fn new(text: &'a [u8], at: usize, dialect: Dialect) -> Self {
        let mut ends_field = [false; 256];
        for byte in dialect.separator.map_or(*b"\n\r \t", |separator| [b'\n', b'\r', separator, separator]) {
            ends_field[byte as usize] = true;
        }
        RowReader {
            text,
            at,
            dialect,
            start: at,
            fields: Vec::new(),
            tight_comments: 0,
            spans_lines: false,
            ends_field,
        }
    }

    /// Moves to the next row that has a value and starts before `stop`.
    pub fn advance(&mut self, stop: usize) -> Result<bool> {
        while self.at < stop {
            if self.read_line()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads one line, and tells whether it has a value.
    #[inline]
    pub fn read_line(&mut self) -> Result<bool> {
        let text = self.text;
        self.fields.clear();
        self.start = self.at;
        let mut at = self.past_blanks(self.at);
        if let Some(&mark @ (b'#' | b'%')) = text.get(at) {
            let tight = text.get(at + 1).is_some_and(|next| !next.is_ascii_whitespace() && *next != mark);
            if !(tight && mark == b'#' && self.dialect.hash_values) {
                self.tight_comments += usize::from(tight);
                self.finish_line(line_end(text, at));
                return Ok(false);
            }
        }
        loop {
            at = self.read_field(at)?;
            match (text.get(at), self.dialect.separator) {
                (None | Some(b'\n' | b'\r'), _) => break,
                (_, Some(_)) => at = self.past_blanks(at + 1),
                (_, None) => {
                    at = self.past_blanks(at);
                    if text[at..].starts_with(b"# ") {
                        at = line_end(text, at);
                    }
                    if matches!(text.get(at), None | Some(b'\n' | b'\r')) {
                        break;
                    }
                }
            }
        }
        self.finish_line(at);
        Ok(self.fields.iter().any(|field| !field.is_empty()))
    }

    /// Fails unless the row has `least` fields or more, and no value past the first `most`.
    #[inline]
    pub fn check_width(&self, least: usize, most: usize) -> Result<()> {
        let found = self.fields.len();
        if found >= least && self.fields.iter().skip(most).all(|field| field.is_empty()) {
            return Ok(());
        }
        let line = quoted(&self.text[self.start..line_end(self.text, self.start)]);
        let (plural, wanted) = (if found == 1 { "" } else { "s" }, found.clamp(least, most.max(least)));
        Err(self.fault(format!("{line} has {found} field{plural}, but the table has {wanted} columns")))
    }

    pub fn fault(&self, problem: impl std::fmt::Display) -> Error {
        fault(self.text, self.start, problem)
    }

    #[inline]
    fn finish_line(&mut self, end: usize) {
        self.at = (end + 1 + usize::from(self.text[end..].starts_with(b"\r\n"))).min(self.text.len());
    }

    #[inline]
    fn past_blanks(&self, mut at: usize) -> usize {
        while matches!(self.text.get(at), Some(&byte @ (b' ' | b'\t')) if Some(byte) != self.dialect.separator)
        {
            at += 1;
        }
        at
    }

    /// Returns where the field stops.
    #[inline]
    fn read_field(&mut self, at: usize) -> Result<usize> {
        let rest = &self.text[at..];
        if rest.first().is_some_and(|&first| first == self.dialect.quote || first == b'{')
            && let Some(end) = self.read_enclosed(at)?
        {
            return Ok(end);
        }
        let length = rest.iter().position(|&byte| self.ends_field[byte as usize]).unwrap_or(rest.len());
        self.fields.push(trimmed(&rest[..length]).into());
        Ok(at + length)
    }

    /// A quoted field, or the dict with which NetworkX ends a line. `None` if the mark is only part of a value.
    fn read_enclosed(&mut self, at: usize) -> Result<Option<usize>> {
        let (text, quote) = (self.text, self.dialect.quote);
        if text[at] == b'{' {
            let end = text[at..].starts_with(b"{'").then(|| line_end(text, at));
            return Ok(end.inspect(|&end| self.fields.push(text[at..end].trim_ascii_end().into())));
        }
        let (mut from, mut unescaped) = (at + 1, Vec::new());
        let close = loop {
            let Some(length) = memchr::memchr(quote, &text[from..]) else {
                return Err(self.fault("a quotation mark is never closed; the file may be cut short"));
            };
            if text.get(from + length + 1) != Some(&quote) {
                break from + length;
            }
            unescaped.extend(&text[from..=from + length]);
            from += length + 2;
        };
        let end = if self.dialect.separator.is_some() { self.past_blanks(close + 1) } else { close + 1 };
        if text.get(end).is_some_and(|&byte| !self.ends_field[byte as usize]) {
            return Ok(None);
        }
        self.spans_lines |= text[at..close].contains(&b'\n');
        self.fields.push(if unescaped.is_empty() {
            trimmed(&text[from..close]).into()
        } else {
            unescaped.extend(&text[from..close]);
            trimmed(&unescaped).to_vec().into()
        });
        Ok(Some(end))
    }
}

/// Also drops the no-break and zero-width spaces that pasted text brings.
#[inline]
fn trimmed(field: &[u8]) -> &[u8] {
    match field {
        [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => field,
        _ => std::str::from_utf8(field).map_or(field.trim_ascii(), |field| {
            field.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')).as_bytes()
        }),
    }
}

/// Runs `read` on a stretch of lines for each thread, with where the stretch stops.
///
/// A cut that fell inside a quoted field shows as a stretch that overran, and all is then read as one.
pub fn in_stretches<'a, T: Send>(
    text: &'a [u8],
    start: usize,
    dialect: Dialect,
    read: impl Fn(&mut RowReader<'a>, usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    // A shorter stretch is not worth a thread. Tests and fuzzing cut even tiny texts.
    const LEAST_BYTES: usize = if cfg!(any(test, debug_assertions)) { 16 } else { 1 << 18 };
    let start = start.min(text.len());
    let count = ((text.len() - start) / LEAST_BYTES).clamp(1, rayon::current_num_threads());
    let cut = |index: usize| {
        let near = start + (text.len() - start) / count * index;
        let next_line =
            || memchr::memchr(b'\n', &text[near..]).map_or(text.len(), |length| near + length + 1);
        if index == 0 {
            start
        } else if index == count {
            text.len()
        } else {
            next_line()
        }
    };
    let stretch = |from: usize, stop: usize| {
        let mut rows = RowReader::new(text, from, dialect);
        (read(&mut rows, stop), rows.at > stop)
    };
    let parts: Vec<_> = (0..count).into_par_iter().map(|index| stretch(cut(index), cut(index + 1))).collect();
    if parts.iter().any(|(_, overran)| *overran) {
        drop(parts);
        return Ok(vec![stretch(start, text.len()).0?]);
    }
    parts.into_iter().map(|(part, _)| part).collect()
}
