//! McKay's graph6, sparse6 and digraph6: a graph on each line, six bits to a character.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Limits, fault, lines, quoted};
use crate::graph::{Listing, NodeIds};
use crate::{Control, Error, Result};

const BIAS: u8 = 63;
const CUT_SHORT: &str = "the file may be cut short";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Dense,
    Sparse,
    Directed,
}

struct EncodedGraph<'a> {
    at: usize,
    form: Form,
    nodes: u64,
    body: &'a [u8],
}

pub fn read(text: &[u8], limits: Limits, control: Control) -> Result<Vec<Listing>> {
    let (mut graphs, mut nodes) = (Vec::new(), 0);
    for (at, line) in lines(text) {
        let headers = [&b">>graph6<<"[..], b">>sparse6<<", b">>digraph6<<"];
        let line = headers.into_iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line);
        if !line.is_empty() {
            let graph = EncodedGraph::split(at, line).map_err(|problem| fault(text, at, problem))?;
            nodes += graph.nodes;
            limits.check(nodes, 0)?;
            control.check()?;
            graphs.push(graph);
        }
    }
    // sparse6 has no length. Its last line shows a cut only by lacking the line end that the others have.
    if let [_, .., last] = &graphs[..]
        && last.form == Form::Sparse
        && !text.last().is_some_and(u8::is_ascii_whitespace)
        && !last.ends_in_padding(control)?
    {
        return Err(fault(
            text,
            last.at,
            format!("the last graph stops in the middle of a link; {CUT_SHORT}"),
        ));
    }
    let edges = AtomicU64::new(0);
    let decode = |line: &EncodedGraph| {
        let links = if line.form == Form::Sparse { line.sparse(control)?.0 } else { line.dense(control)? };
        limits.check(0, edges.fetch_add(links.len() as u64, Relaxed) + links.len() as u64)?;
        let ids = NodeIds::range(0, line.nodes as usize);
        Ok::<_, Error>(Listing { ids, links, weights: None, directed: line.form == Form::Directed })
    };
    graphs.par_iter().map(decode).collect()
}

impl<'a> EncodedGraph<'a> {
    fn split(at: usize, line: &'a [u8]) -> std::result::Result<Self, String> {
        let (form, rest) = match line {
            [b':', rest @ ..] => (Form::Sparse, rest),
            [b'&', rest @ ..] => (Form::Directed, rest),
            [b';', ..] => {
                return Err("incremental sparse6 is not read; convert it with nauty's copyg -s".into());
            }
            _ => (Form::Dense, line),
        };
        if !rest.iter().fold(true, |valid, byte| valid & (BIAS..=126).contains(byte)) {
            return Err(format!("{} is not graph6 or sparse6", quoted(line)));
        }
        let (skipped, length) = match rest {
            [126, 126, ..] => (2, 6),
            [126, ..] => (1, 3),
            _ => (0, 1),
        };
        let (size, body) =
            rest[skipped..].split_at_checked(length).ok_or(format!("the size is missing; {CUT_SHORT}"))?;
        let nodes = size.iter().fold(0, |value, byte| value << 6 | u64::from(byte - BIAS));
        let n = u128::from(nodes);
        let wanted = if form == Form::Directed { n * n } else { n * n.saturating_sub(1) / 2 }.div_ceil(6);
        if form != Form::Sparse && wanted != body.len() as u128 {
            return Err(format!(
                "{nodes} nodes need {wanted} characters, but there are {}; {CUT_SHORT}",
                body.len()
            ));
        }
        Ok(EncodedGraph { at, form, nodes, body })
    }

    fn dense(&self, control: Control) -> Result<Vec<[u32; 2]>> {
        let nodes = self.nodes as usize;
        let directed = self.form == Form::Directed;
        let row_length = |row: usize| if directed { nodes } else { row };
        let (mut links, mut row, mut row_start) = (Vec::new(), 0, 0);
        control.for_each(self.body.iter().enumerate(), |(index, byte)| {
            let mut bits = (byte - BIAS) << 2;
            while bits != 0 {
                let position = 6 * index + bits.leading_zeros() as usize;
                bits ^= 0x80 >> bits.leading_zeros();
                while row < nodes && position >= row_start + row_length(row) {
                    row_start += row_length(row);
                    row += 1;
                }
                if row < nodes {
                    links.push([row as u32, (position - row_start) as u32]);
                }
            }
        })?;
        Ok(links)
    }

    /// The links, and whether the bits left over could be padding.
    fn sparse(&self, control: Control) -> Result<(Vec<[u32; 2]>, bool)> {
        let width = (u64::BITS - self.nodes.saturating_sub(1).leading_zeros()).max(1);
        let mut links = Vec::with_capacity(6 * self.body.len() / (width as usize + 1));
        let (mut held, mut count, mut current) = (0u64, 0, 0);
        control.for_each(self.body, |byte| {
            held = held << 6 | u64::from(byte - BIAS);
            count += 6;
            while count > width {
                count -= width + 1;
                let other = held >> count & ((1 << width) - 1);
                current += held >> (count + width) & 1;
                if other > current {
                    current = other;
                } else if current < self.nodes {
                    links.push([other as u32, current as u32]);
                }
            }
        })?;
        Ok((links, count < 6 && (held.trailing_ones() + 1 >= count)))
    }

    fn ends_in_padding(&self, control: Control) -> Result<bool> {
        Ok(self.sparse(control)?.1)
    }
}
