//! What the formats that list nodes and edges as elements have in common.

use foldhash::HashMap;

use super::interner::Interner;
use super::number::{self, Decimal};
use super::{AttributeColumn, AttributeValues, Kind, Limits, Parsed, quoted};
use crate::graph::{Listing, Remarks, ensure_room};
use crate::{Error, Result};

/// Attributes are held as full columns. Past the limit on nodes, at least one cell in this many must have a value.
pub const CELLS_A_VALUE: usize = 16;

/// One graph of a file.
#[derive(Debug)]
pub struct Document {
    pub listing: Listing,
    pub attributes: Vec<(String, AttributeValues)>,
    /// The values of the links, less the one that is their weight.
    pub edge_attributes: Vec<(String, AttributeValues)>,
    pub remarks: Remarks,
    /// The size of the first side of a two-mode network.
    pub first_side: Option<usize>,
    pub notes: Vec<String>,
}

impl Document {
    /// A graph with no attributes, sides or notes.
    pub fn of(listing: Listing, remarks: Remarks) -> Self {
        Document {
            listing,
            remarks,
            attributes: Vec::new(),
            edge_attributes: Vec::new(),
            first_side: None,
            notes: Vec::new(),
        }
    }
}

/// The index of a node in a format that numbers its `count` nodes from 1.
pub(super) fn node_from_one(field: &[u8], count: u64) -> Parsed<u32> {
    let number = number::digits(field).filter(|number| (1..=count).contains(number));
    number
        .map(|number| number as u32 - 1)
        .ok_or_else(|| format!("{} is not a vertex from 1 to {count}", quoted(field)))
}

/// Which links are arcs, if there are both arcs and edges. Otherwise the list is not needed, and is empty.
pub(super) fn if_mixed(one_way: Vec<bool>) -> Vec<bool> {
    if one_way.contains(&true) && one_way.contains(&false) { one_way } else { Vec::new() }
}

/// Which value of an edge is its weight.
#[derive(Debug, Clone, Copy)]
pub enum Weights<'a> {
    /// The one named weight, in any case, if there is one.
    Usual,
    Named(&'a str),
    /// The caller will work it out from all the values.
    Undecided,
}

impl Weights<'_> {
    pub(super) fn is(self, name: &[u8]) -> bool {
        match self {
            Weights::Usual => name.eq_ignore_ascii_case(b"weight"),
            Weights::Named(wanted) => name.eq_ignore_ascii_case(wanted.as_bytes()),
            Weights::Undecided => false,
        }
    }
}

/// Columns by name, in order of first sight.
#[derive(Default)]
pub struct AttributeColumns {
    places: HashMap<Vec<u8>, usize>,
    columns: Vec<AttributeColumn>,
}

impl AttributeColumns {
    pub fn named(&mut self, name: &[u8], kind: Kind) -> &mut AttributeColumn {
        let place = self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_vec(), self.columns.len());
            self.columns.push(AttributeColumn::new(name, kind));
            self.columns.len() - 1
        });
        let column = &mut self.columns[place];
        if kind == Kind::Text {
            column.kind = kind;
        }
        column
    }

    /// Refuses a table that would be huge and nearly empty, as when each node has names of its own.
    pub fn finish(self, rows: usize, limits: Limits) -> Result<Vec<(String, AttributeValues)>> {
        let filled: usize = self.columns.iter().map(AttributeColumn::filled).sum();
        let cells =
            self.columns.iter().map(|column| 1 + column.default.len() as u64 / 8).sum::<u64>() * rows as u64;
        if cells > limits.nodes + (CELLS_A_VALUE * filled) as u64 {
            return Err(Error::Limit(format!(
                "{} attributes of {rows} elements are mostly unset and too many to hold; raise ntangle.limits(nodes=...)",
                self.columns.len()
            )));
        }
        ensure_room(cells as usize / 4, 0)
            .map_err(|_| Error::Limit(format!("the attributes of {rows} elements do not fit in memory")))?;
        Ok(self.columns.into_iter().map(|column| (column.name.clone(), column.values(rows))).collect())
    }
}

/// Collects one graph. Edges may come before their nodes.
pub struct Elements<'a> {
    choice: Weights<'a>,
    ids: Interner,
    declared: Vec<bool>,
    repeated: usize,
    links: Vec<[u32; 2]>,
    one_way: Vec<bool>,
    pub directed: bool,
    /// The links that have a weight, in order.
    weights: Vec<(u32, f64)>,
    pub default_weight: f64,
    weighted: bool,
    pub attributes: AttributeColumns,
    pub edge_attributes: AttributeColumns,
}

impl<'a> Elements<'a> {
    pub fn new(choice: Weights<'a>) -> Self {
        Elements {
            choice,
            ids: Interner::default(),
            declared: Vec::new(),
            repeated: 0,
            links: Vec::new(),
            one_way: Vec::new(),
            directed: false,
            weights: Vec::new(),
            default_weight: f64::NAN,
            weighted: false,
            attributes: AttributeColumns::default(),
            edge_attributes: AttributeColumns::default(),
        }
    }

    /// Returns the node's row.
    pub fn node(&mut self, id: &[u8]) -> usize {
        let row = self.ids.index(id) as usize;
        self.declared.resize(self.ids.texts.len(), false);
        self.repeated += usize::from(std::mem::replace(&mut self.declared[row], true));
        row
    }

    /// For a format in which naming a node declares it. Returns its row, and whether it is new.
    pub fn mention(&mut self, id: &[u8]) -> (u32, bool) {
        let (known, row) = (self.declared.len(), self.ids.index(id));
        self.declared.resize(self.ids.texts.len(), true);
        (row, self.declared.len() > known)
    }

    pub fn edge(&mut self, source: &[u8], target: &[u8], directed: bool) {
        let ends = [self.ids.index(source), self.ids.index(target)];
        self.link(ends, directed);
    }

    /// An edge between two rows.
    pub fn link(&mut self, ends: [u32; 2], directed: bool) {
        self.links.push(ends);
        self.one_way.push(directed);
        self.directed |= directed;
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// A value of the latest edge.
    pub fn edge_value(&mut self, name: &[u8], kind: Kind, cell: &[u8]) -> Parsed {
        self.links.len().checked_sub(1).map_or(Ok(()), |row| self.link_value(row, name, kind, cell))
    }

    /// A value of an edge. Of several weights in a row, as over time, the largest counts.
    pub fn link_value(&mut self, row: usize, name: &[u8], kind: Kind, cell: &[u8]) -> Parsed {
        if self.choice.is(name) {
            let weight = number::required(cell, Decimal::Unknown, "the weight")?;
            match self.weights.last_mut() {
                Some((last, earlier)) if *last as usize == row => *earlier = earlier.max(weight),
                _ => self.weights.push((row as u32, weight)),
            }
        } else {
            self.edge_attributes.named(name, kind).set(row, cell);
        }
        Ok(())
    }

    /// The file declares this weight for the edges that give none.
    pub fn weigh_by_default(&mut self, weight: f64) {
        (self.default_weight, self.weighted) = (weight, true);
    }

    pub fn finish(mut self, limits: Limits) -> Result<Document> {
        let (nodes, edges) = (self.ids.texts.len(), self.links.len());
        limits.check(nodes as u64, edges as u64)?;
        self.declared.resize(nodes, false);
        let mut notes = Vec::new();
        if let Some(first) = self.declared.iter().position(|declared| !declared) {
            let count = self.declared.iter().filter(|declared| !**declared).count();
            let example = quoted(self.ids.texts.get(first));
            notes.push(format!("nodes that only edges name were added ({count}, such as {example})"));
        }
        if self.repeated > 0 {
            notes.push(format!("nodes declared again under the same id were merged ({})", self.repeated));
        }
        let weights = (self.weighted || !self.weights.is_empty()).then(|| {
            let mut all = vec![self.default_weight; edges];
            self.weights.iter().for_each(|&(row, weight)| all[row as usize] = weight);
            all
        });
        Ok(Document {
            listing: Listing {
                ids: self.ids.texts.to_ids(),
                links: self.links,
                weights,
                directed: self.directed,
            },
            attributes: self.attributes.finish(nodes, limits)?,
            edge_attributes: self.edge_attributes.finish(edges, limits)?,
            remarks: Remarks {
                declared: self.directed,
                one_way: if_mixed(self.one_way),
                ..Remarks::default()
            },
            first_side: None,
            notes,
        })
    }
}
