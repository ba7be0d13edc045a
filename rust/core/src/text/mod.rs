//! Parsers of the text formats that no library reads both correctly and fast.
//!
//! Each takes UTF-8 bytes and names the line of a fault. A size that a header declares is checked against
//! [`Limits`] before anything is allocated for it. Each parser has a fuzz target in `rust/core/fuzz`.

pub mod adjacency;
mod codes;
mod column;
pub mod dimacs;
pub mod dot;
pub mod edges;
mod elements;
mod extra;
pub mod gexf;
pub mod gml;
pub mod graph6;
pub mod graphml;
mod interner;
mod keys;
pub mod matrix;
pub mod metis;
pub mod number;
pub mod pajek;
pub mod plain_list;
mod plain_rows;
pub mod rows;
pub mod tu;
mod xml;

pub use codes::{from_integer_pairs, split_sides};
pub use column::{AttributeColumn, AttributeValues, Kind};
pub use elements::{CELLS_A_VALUE, Document, Weights};
pub use interner::Texts;

use crate::{Error, Result};

/// A value, or a problem to which the caller adds the line.
type Parsed<T = ()> = std::result::Result<T, String>;

/// The most that one file may hold.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub nodes: u64,
    pub edges: u64,
}

impl Limits {
    pub fn check(&self, nodes: u64, edges: u64) -> Result<()> {
        for (count, most, what) in [(nodes, self.nodes, "nodes"), (edges, self.edges, "edges")] {
            if count > most {
                return Err(Error::Limit(format!(
                    "{count} {what} are more than the limit of {most}; raise it with ntangle.limits({what}=...)"
                )));
            }
        }
        Ok(())
    }
}

/// The number, from 1, of the line that holds byte `at`. Only faults need it, so no parser counts lines.
pub fn line_number(text: &[u8], at: usize) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..at.min(text.len())]);
    1 + ends.filter(|&end| text[end] == b'\n' || text.get(end + 1) != Some(&b'\n')).count()
}

fn fault(text: &[u8], at: usize, problem: impl std::fmt::Display) -> Error {
    Error::Input(format!("line {}: {problem}", line_number(text, at)))
}

/// A piece of the input, short enough for a message.
fn quoted(piece: &[u8]) -> String {
    const SHOWN: usize = 60;
    let more = if piece.len() > SHOWN { "..." } else { "" };
    format!(
        "'{}{more}'",
        String::from_utf8_lossy(&piece[..piece.len().min(SHOWN)]).replace(char::is_control, " ")
    )
}

/// Where the line that holds byte `at` stops.
fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// Each line, trimmed, with where it starts.
fn every_line(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        (start < text.len()).then(|| {
            let end = line_end(text, start);
            next = end + 1 + usize::from(text[end..].starts_with(b"\r\n"));
            (start, text[start..end].trim_ascii())
        })
    })
}

/// Each line that is not blank, trimmed, with where it starts.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    every_line(text).filter(|(_, line)| !line.is_empty())
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
