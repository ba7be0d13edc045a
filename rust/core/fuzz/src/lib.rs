//! What must hold of each parser on any bytes: it refuses them, or gives a listing that cleans.
//!
//! The property tests in `tests/text` run the same functions.

use ntangle_core::graph::{Listing, clean};
use ntangle_core::text::number::Decimal;
use ntangle_core::text::rows::Dialect;
use ntangle_core::text::{self, AttributeValues, Document, Limits, Weights};
use ntangle_core::{Control, Result};

const LIMITS: Limits = Limits { nodes: 10_000, edges: 100_000 };

/// Cleaning accounts for every listed link.
fn check(listing: Listing) {
    let listed = listing.links.len() as u64;
    let network = clean(listing, None, Control::unwatched()).expect("a parser gives a sound listing");
    let changes = network.changes;
    let removed = changes.zero_weight + changes.loops + changes.repeats + changes.reciprocal;
    assert_eq!(network.graph.edge_count() as u64 + removed, listed);
}

/// The first byte chooses the layout. Python passes only UTF-8.
fn split(data: &[u8]) -> (usize, Dialect, String) {
    let (&choice, rest) = data.split_first().unwrap_or((&0, &[]));
    let separator = [None, Some(b','), Some(b'\t'), Some(b';')][choice as usize % 4];
    let dialect = Dialect { separator, quote: b'"', hash_values: choice & 4 != 0 };
    (choice as usize >> 3, dialect, String::from_utf8_lossy(rest).into())
}

pub fn edges(data: &[u8]) {
    let (choice, dialect, body) = split(data);
    let weight = (choice & 1 != 0).then_some(2);
    let layout = text::edges::EdgeLayout {
        width: (2 + (choice & 1), 3),
        weight,
        weight_key: (choice & 2 != 0).then(|| "weight".into()),
        float_ids: [choice & 4 != 0; 2],
        decimal: if choice & 8 != 0 { Decimal::Comma } else { Decimal::Unknown },
        ..text::edges::EdgeLayout::pairs(dialect)
    };
    let read = |layout| {
        let listing = text::edges::read(body.as_bytes(), layout, LIMITS, Control::unwatched()).ok()?.listing;
        let weights = listing.weights.iter().flatten().map(|weight| weight.to_bits()).collect::<Vec<_>>();
        check(listing.clone());
        Some((listing.ids, listing.links, weights))
    };
    // Asking for an extra column turns off the fast path, which must change nothing.
    assert_eq!(read(&layout), read(&text::edges::EdgeLayout { extras: vec![0], ..layout.clone() }));
}

/// This reader takes a file's bytes as they are, so they need not be UTF-8.
pub fn plain_list(data: &[u8]) {
    if let Some(list) = text::plain_list::read(data, LIMITS, Control::unwatched()) {
        assert!(data.is_ascii() && data.starts_with(&list.family.opening));
        assert!(list.ends.iter().all(|&count| count <= list.listing.ids.len()));
        check(list.listing);
    }
}

pub fn matrix(data: &[u8]) {
    let (choice, dialect, body) = split(data);
    let (labelled, columns) = (choice & 1 != 0, 1 + choice / 2 % 4);
    let layout = text::matrix::MatrixLayout {
        dialect,
        start: 0,
        labels: labelled.then_some(0),
        first: labelled.into(),
        columns,
        decimal: Decimal::Unknown,
    };
    if let Ok(matrix) = text::matrix::read(body.as_bytes(), &layout, LIMITS, Control::unwatched()) {
        assert!(
            matrix
                .cells
                .iter()
                .all(|&[row, column]| (row as usize) < matrix.rows && (column as usize) < columns)
        );
        assert_eq!(matrix.labels.len(), if labelled { matrix.rows } else { 0 });
    }
}

pub fn graph6(data: &[u8]) {
    text::graph6::read(data, LIMITS, Control::unwatched()).into_iter().flatten().for_each(check);
}

/// The indicator, a slash, and the links.
pub fn tu(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == b'/');
    let graph_of = text::tu::read_indicator(parts.next().unwrap_or_default(), LIMITS, Control::unwatched());
    if let (Ok(graph_of), Some(links)) = (graph_of, parts.next()) {
        text::tu::read(links, &graph_of, LIMITS, Control::unwatched())
            .into_iter()
            .flat_map(|set| set.0)
            .for_each(check);
    }
}

pub type DocumentParser = fn(&[u8], Weights, Limits, Control) -> Result<Vec<Document>>;

fn documents(data: &[u8], read: DocumentParser) {
    let body = String::from_utf8_lossy(data);
    for choice in [Weights::Usual, Weights::Undecided] {
        for document in read(body.as_bytes(), choice, LIMITS, Control::unwatched()).into_iter().flatten() {
            let (nodes, links) = (document.listing.ids.len(), document.listing.links.len());
            assert!(document.attributes.iter().all(|(_, values)| length(values) == nodes));
            assert!(document.edge_attributes.iter().all(|(_, values)| length(values) == links));
            assert!([0, links].contains(&document.remarks.one_way.len()));
            assert!(document.first_side.is_none_or(|side| side <= nodes));
            check(document.listing);
        }
    }
}

fn length(values: &AttributeValues) -> usize {
    match values {
        AttributeValues::Integers(values) => values.len(),
        AttributeValues::Numbers(values) => values.len(),
        AttributeValues::Flags(values) => values.len(),
        AttributeValues::Text(values) => values.len(),
    }
}

pub fn graphml(data: &[u8]) {
    documents(data, text::graphml::read);
}

pub fn gexf(data: &[u8]) {
    documents(data, text::gexf::read);
}

pub fn gml(data: &[u8]) {
    documents(data, text::gml::read);
}

pub fn pajek(data: &[u8]) {
    documents(data, text::pajek::read);
}

pub fn dot(data: &[u8]) {
    documents(data, text::dot::read);
}

pub fn metis(data: &[u8]) {
    documents(data, text::metis::read);
}

pub fn dimacs(data: &[u8]) {
    documents(data, text::dimacs::read);
}

pub fn adjacency(data: &[u8]) {
    documents(data, text::adjacency::read);
}
