//! Pajek networks and projects. Relations are merged, and partitions and vectors become node attributes.

mod network;

use self::network::{LinkSection, PajekNetwork};
use super::elements::{Document, Weights};
use super::rows::{Dialect, RowReader};
use super::{AttributeColumn, Kind, Limits, Parsed, line_end, lines, number, quoted, words};
use crate::{Control, Error, Result};

/// What the lines under the latest keyword are.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    /// A `*Network` has begun, or the file has.
    Opening,
    Vertices,
    Links(LinkSection),
    /// A partition or a vector, before and after its `*Vertices`.
    Values {
        counted: bool,
    },
    Ignored,
}

/// A value for each of `count` nodes, and how many networks came before it.
struct NodeValues {
    column: AttributeColumn,
    count: usize,
    after: usize,
}

struct Project {
    networks: Vec<PajekNetwork>,
    values: Vec<NodeValues>,
    section: Section,
    title: String,
    nodes: u64,
}

pub fn read(text: &[u8], _: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let mut project = Project {
        networks: Vec::new(),
        values: Vec::new(),
        section: Section::Opening,
        title: String::new(),
        nodes: 0,
    };
    let mut rows = RowReader::new(text, 0, Dialect::SPACES);
    while rows.at < text.len() {
        control.check()?;
        // A line at a time, so that a stray quotation mark cannot reach past it.
        let end = line_end(text, rows.at);
        let line = text[rows.at..end].trim_ascii();
        (rows.text, rows.start) = (&text[..end], rows.at);
        if let Some(heading) = line.strip_prefix(b"*") {
            project.begin(heading.trim_ascii(), &text[end..], limits).map_err(|error| match error {
                Error::Input(problem) => rows.fault(problem),
                other => other,
            })?;
        } else if project.section != Section::Ignored && has_values(&mut rows, end < text.len())? {
            project.add(&rows).map_err(|problem| rows.fault(problem))?;
        }
        rows.at = end + 1;
    }
    project.end_section().map_err(Error::Input)?;
    project.finish(limits)
}

/// Reads a line, and tells whether it has a value. Pajek ends a label at the end of its line even without a
/// closing quotation mark, so only a last line that lacks both is taken as cut short.
fn has_values(rows: &mut RowReader, line_is_whole: bool) -> Result<bool> {
    rows.read_line().or_else(|error| {
        let line = &rows.text[rows.start..];
        let open = line.iter().rposition(|&byte| byte == b'"').filter(|_| line_is_whole).ok_or(error)?;
        rows.fields.push(line[open + 1..].trim_ascii().into());
        Ok(true)
    })
}

impl Project {
    /// `below` is the rest of the file.
    fn begin(&mut self, heading: &[u8], below: &[u8], limits: Limits) -> Result<()> {
        self.end_section().map_err(Error::Input)?;
        let length = heading.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (keyword, rest) = (heading[..length].to_ascii_lowercase(), heading[length..].trim_ascii());
        let counts: Vec<u64> =
            words(rest).map_while(|word| std::str::from_utf8(word).ok()?.parse().ok()).take(2).collect();
        let links = LinkSection::named(&keyword);
        self.section = match (&keyword[..], self.section) {
            (b"network", _) => {
                self.title = String::from_utf8_lossy(rest).into();
                Section::Opening
            }
            (b"partition" | b"vector", _) => {
                let column =
                    AttributeColumn::new(if rest.is_empty() { &keyword } else { rest }, Kind::Number);
                self.values.push(NodeValues { column, count: 0, after: self.networks.len() });
                Section::Values { counted: false }
            }
            (b"permutation" | b"cluster" | b"hierarchy", _) | (b"vertices", Section::Ignored) => {
                Section::Ignored
            }
            (b"vertices", section) => {
                // Infomap leaves out the count, and lists every vertex.
                let listed = || lines(below).take_while(|(_, line)| line[0] != b'*');
                let highest = || listed().filter_map(|(_, line)| number::digits(words(line).next()?)).max();
                let count = counts.first().copied().or_else(highest);
                let count = count.ok_or(Error::Input("*Vertices needs the number of nodes".into()))?;
                if let (Section::Values { counted: false }, Some(values)) = (section, self.values.last_mut())
                {
                    values.count = count as usize;
                    Section::Values { counted: true }
                } else {
                    self.nodes = self.nodes.saturating_add(count);
                    limits.check(self.nodes, 0)?;
                    let title = std::mem::take(&mut self.title);
                    self.networks
                        .push(PajekNetwork::new(title, count, counts.get(1).copied()).map_err(Error::Input)?);
                    Section::Vertices
                }
            }
            _ => match (links, self.networks.last_mut().filter(|_| self.section != Section::Opening)) {
                (Some(links), Some(network)) => {
                    network.begin(
                        &keyword,
                        counts.first().copied().filter(|_| matches!(links, LinkSection::Pairs { .. })),
                    );
                    Section::Links(links)
                }
                (Some(_), None) => return Err(Error::Input("links come before any *Vertices".into())),
                (None, _) if matches!(&keyword[..], b"description" | b"end") => Section::Ignored,
                (None, _) => {
                    return Err(Error::Input(format!(
                        "{} is no Pajek keyword that is read",
                        quoted(heading)
                    )));
                }
            },
        };
        Ok(())
    }

    fn add(&mut self, rows: &RowReader) -> Parsed {
        match (self.section, self.networks.last_mut(), self.values.last_mut()) {
            (Section::Vertices, Some(network), _) => network.add_vertex(&rows.fields),
            (Section::Links(links), Some(network), _) => network.add_links(links, &rows.fields),
            (Section::Values { counted: true }, _, Some(NodeValues { column, .. })) => {
                rows.fields.iter().for_each(|value| column.set(column.filled(), value));
                Ok(())
            }
            _ if number::digits(&rows.fields[0]).is_none() => Ok(()),
            _ => Err("numbers come before *Vertices".into()),
        }
    }

    fn end_section(&mut self) -> Parsed {
        match (self.section, self.networks.last_mut(), self.values.last()) {
            (Section::Links(links), Some(network), _) => network.end(links),
            (Section::Values { .. }, _, Some(NodeValues { column, count, .. }))
                if column.filled() != *count =>
            {
                Err(format!(
                    "{:?} has {} of its {count} values; the file may be cut short",
                    column.name,
                    column.filled()
                ))
            }
            _ => Ok(()),
        }
    }

    fn finish(mut self, limits: Limits) -> Result<Vec<Document>> {
        if self.networks.is_empty() || self.section == Section::Opening {
            return Err(Error::Input("a network lacks its *Vertices; the file may be cut short".into()));
        }
        for NodeValues { column, count, after } in self.values {
            // The network before the values if they fit it, or else the one after.
            if let Some(network) =
                self.networks.iter_mut().skip(after.saturating_sub(1)).take(2).find(|n| n.count == count)
            {
                network.attributes.push(column);
            }
        }
        self.networks.into_iter().map(|network| network.finish(limits)).collect()
    }
}
