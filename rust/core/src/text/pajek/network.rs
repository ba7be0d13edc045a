//! One network of a Pajek file.

use foldhash::HashMap;

use crate::graph::{Listing, NodeIds, Remarks, ensure_room};
use crate::text::elements::{if_mixed, node_from_one};
use crate::text::number::{self, Decimal};
use crate::text::rows::Field;
use crate::text::{AttributeColumn, Document, Kind, Limits, Parsed};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum LinkSection {
    Pairs { directed: bool },
    Lists { directed: bool },
    Matrix,
}

impl LinkSection {
    pub fn named(keyword: &[u8]) -> Option<LinkSection> {
        // Infomap's `*Links` may be of either kind, so they keep the order of their ends.
        let directed = !keyword.starts_with(b"edges");
        match keyword {
            b"edges" | b"arcs" | b"links" => Some(LinkSection::Pairs { directed }),
            b"edgeslist" | b"arcslist" => Some(LinkSection::Lists { directed }),
            b"matrix" => Some(LinkSection::Matrix),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct PajekNetwork {
    pub count: usize,
    pub attributes: Vec<AttributeColumn>,
    title: String,
    first_side: Option<usize>,
    labels: AttributeColumn,
    /// `None` for a label that several vertices have.
    by_label: HashMap<Vec<u8>, Option<u32>>,
    links: Vec<[u32; 2]>,
    weights: Vec<f64>,
    weighted: bool,
    one_way: Vec<bool>,
    sections: usize,
    /// How many of the sections are matrices, and whether any is headed as arcs.
    matrices: usize,
    says_arcs: bool,
    /// The lines or matrix cells of the current section: how many were promised, and how many came.
    promised: Option<u64>,
    seen: u64,
    /// Whether a two-mode matrix has a column for every node, as its first line tells.
    square: bool,
}

impl PajekNetwork {
    pub fn new(title: String, count: u64, first_side: Option<u64>) -> Parsed<Self> {
        if first_side > Some(count) {
            return Err(format!("the first side is larger than all {count} vertices"));
        }
        let first_side = first_side.filter(|&side| 0 < side && side < count).map(|side| side as usize);
        Ok(PajekNetwork {
            count: count as usize,
            title,
            first_side,
            labels: AttributeColumn::new(b"label", Kind::Text),
            ..PajekNetwork::default()
        })
    }

    pub fn add_vertex(&mut self, fields: &[Field]) -> Parsed {
        let node = self.numbered(&fields[0])?;
        let label = fields.get(1).map_or(&[][..], |label| label);
        self.labels.set(node as usize, label);
        self.by_label.entry(label.to_vec()).and_modify(|node| *node = None).or_insert(Some(node));
        Ok(())
    }

    pub fn begin(&mut self, keyword: &[u8], promised: Option<u64>) {
        self.matrices += usize::from(keyword == b"matrix");
        self.says_arcs |= keyword.starts_with(b"arcs");
        (self.promised, self.seen, self.sections) = (promised, 0, self.sections + 1);
    }

    pub fn add_links(&mut self, links: LinkSection, fields: &[Field]) -> Parsed {
        let fields = match fields {
            [relation, rest @ ..] if relation.ends_with(b":") && !rest.is_empty() => rest,
            _ => fields,
        };
        match (links, fields) {
            (LinkSection::Pairs { directed }, [u, v, rest @ ..]) => {
                // What else may follow is a keyword of the drawing or a span of time.
                let third = rest.first().filter(|third| third[..] != *b"-" && !third.is_empty());
                let weight = third.and_then(|third| number::parse(third, Decimal::Point));
                self.link([self.vertex(u)?, self.vertex(v)?], weight, directed);
                self.seen += 1;
            }
            (LinkSection::Lists { directed }, [u, others @ ..]) => {
                let u = self.vertex(u)?;
                for v in others {
                    self.link([u, self.vertex(v.strip_prefix(b"-").unwrap_or(v))?], None, directed);
                }
            }
            (LinkSection::Matrix, cells) => self.add_cells(cells)?,
            _ => return Err("a link needs two vertices; the file may be cut short".into()),
        }
        Ok(())
    }

    pub fn end(&mut self, links: LinkSection) -> Parsed {
        let (rows, columns) = self.matrix_shape();
        let (wanted, what) = if links == LinkSection::Matrix {
            (Some(rows * columns), "cells")
        } else {
            (self.promised, "links")
        };
        match wanted {
            Some(wanted) if self.seen < wanted => {
                Err(format!("a section has {} of its {wanted} {what}; the file may be cut short", self.seen))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(mut self, limits: Limits) -> Result<Document> {
        limits.check(0, self.links.len() as u64)?;
        let (count, labelled) = (self.count, self.labels.filled());
        if self.sections == 0 && 0 < labelled && labelled < count {
            return Err(Error::Input(format!(
                "only {labelled} of {count} vertices are listed, and no links; the file is cut short"
            )));
        }
        if labelled > 0 {
            self.attributes.insert(0, self.labels);
        }
        ensure_room(count * (1 + self.attributes.len() / 4), 0)?;
        let directed = self.one_way.contains(&true);
        let remarks = Remarks {
            matrix: self.matrices == self.sections,
            declared: directed && self.says_arcs,
            one_way: if_mixed(self.one_way),
            ..Remarks::default()
        };
        let weights = self.weighted.then_some(self.weights);
        Ok(Document {
            listing: Listing { ids: NodeIds::range(1, count), links: self.links, weights, directed },
            attributes: self
                .attributes
                .iter()
                .map(|column| (column.name.clone(), column.values(count)))
                .collect(),
            edge_attributes: Vec::new(),
            remarks,
            first_side: self.first_side,
            notes: (!self.title.is_empty()).then(|| format!("titled {:?}", self.title)).into_iter().collect(),
        })
    }

    fn add_cells(&mut self, cells: &[Field]) -> Parsed {
        if self.seen == 0 {
            self.square = cells.len() == self.count;
        }
        let (rows, columns) = self.matrix_shape();
        for cell in cells {
            if self.seen >= rows * columns {
                return Err(format!("the matrix has more than its {rows} by {columns} cells"));
            }
            let value = number::required(cell, Decimal::Point, "the matrix cell")?;
            if value != 0.0 && !value.is_nan() {
                let link = [self.seen / columns, self.count as u64 - columns + self.seen % columns];
                self.link(link.map(|node| node as u32), Some(value), true);
            }
            self.seen += 1;
        }
        Ok(())
    }

    fn matrix_shape(&self) -> (u64, u64) {
        match self.first_side {
            Some(side) if !self.square => (side as u64, (self.count - side) as u64),
            _ => (self.count as u64, self.count as u64),
        }
    }

    fn link(&mut self, [u, v]: [u32; 2], weight: Option<f64>, directed: bool) {
        self.links.push([u, v]);
        self.weights.push(weight.unwrap_or(1.0));
        self.weighted |= weight.is_some();
        self.one_way.push(directed);
    }

    fn vertex(&self, field: &[u8]) -> Parsed<u32> {
        let labelled =
            || self.by_label.get(field).copied().flatten().filter(|_| number::digits(field).is_none());
        self.numbered(field).or_else(|problem| labelled().ok_or(problem))
    }

    fn numbered(&self, field: &[u8]) -> Parsed<u32> {
        node_from_one(field, self.count as u64)
    }
}
