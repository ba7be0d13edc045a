//! Dense square matrices, in which a zero or NaN is no link.
//!
//! The rows of a symmetric matrix are its graph's rows already, so it needs no listing and no sort. Reading
//! takes three passes over the cells: to compare the two triangles, to count the links, and to copy them.

use super::directions::nearly_equal;
use super::{Changes, Directions, Graph, Listing, MAX_EDGES, Network, NodeIds, ensure_room};
use crate::{Control, Error, Result};

/// The triangles are compared in bands of this many rows, which is a cache line of the mirrored columns.
const BAND: usize = 8;

/// What a square matrix turned out to be.
pub enum Square {
    /// The network of a matrix that is symmetric, at least to within rounding.
    Symmetric(Box<Network>),
    /// The cells of any other matrix that are links. They have still to be cleaned.
    Asymmetric(Listing),
}

/// `cells` holds `side` rows of `side` values. A matrix of only zeros and ones has no weights, unless
/// `weighted`.
pub fn of_square(cells: &[f64], side: usize, weighted: bool, control: Control) -> Result<Square> {
    let (mut count, mut weighted) = (0, weighted);
    for row in cells.chunks_exact(side.max(1)) {
        control.check()?;
        count += links_among(row);
        weighted = weighted || row.iter().any(|&cell| is_link(cell) && cell != 1.0);
    }
    if count > MAX_EDGES {
        return Err(Error::Limit(format!("{count} links are more than the limit of {MAX_EDGES}")));
    }
    ensure_room(side, count / 2)?;
    if is_symmetric(cells, side, control)? {
        return Ok(Square::Symmetric(symmetric(cells, side, count, weighted, control)?.into()));
    }
    let (mut links, mut weights) =
        (Vec::with_capacity(count), Vec::with_capacity(count * usize::from(weighted)));
    for (row, u) in cells.chunks_exact(side).zip(0..) {
        control.check()?;
        links.extend(row.iter().zip(0..).filter(|(cell, _)| is_link(**cell)).map(|(_, v)| [u, v]));
        weights.extend(row.iter().filter(|&&cell| weighted && is_link(cell)));
    }
    let ids = NodeIds::range(0, side);
    Ok(Square::Asymmetric(Listing { ids, links, weights: weighted.then_some(weights), directed: true }))
}

#[inline(always)]
fn is_link(cell: f64) -> bool {
    cell.abs() > 0.0
}

fn links_among(cells: &[f64]) -> usize {
    cells.iter().map(|&cell| usize::from(is_link(cell))).sum()
}

fn is_symmetric(cells: &[f64], side: usize, control: Control) -> Result<bool> {
    let agree = |a: f64, b: f64| nearly_equal(a, b) || !(is_link(a) || is_link(b));
    for top in (0..side).step_by(BAND) {
        control.check()?;
        let band = &cells[top * side..side.min(top + BAND) * side];
        for column in top..side {
            let mut pairs = band.chunks_exact(side).map(|row| row[column]).zip(&cells[column * side + top..]);
            if !pairs.all(|(a, &b)| a == b || agree(a, b)) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The network of a symmetric matrix. `count` of its cells are links, counting those on the diagonal.
fn symmetric(cells: &[f64], side: usize, count: usize, weighted: bool, control: Control) -> Result<Network> {
    let (mut offsets, mut neighbours, mut loops) = (vec![0], Vec::with_capacity(count), 0);
    let mut weights = Vec::with_capacity(count / 2 * usize::from(weighted));
    for (node, row) in cells.chunks_exact(side.max(1)).enumerate() {
        control.check()?;
        loops += u64::from(is_link(row[node]));
        let (lower, upper) = (&row[..node], &row[node + 1..]);
        append_links(&mut neighbours, lower, |place, _| place as u32);
        append_links(&mut neighbours, upper, |place, _| (node + 1 + place) as u32);
        if weighted {
            append_links(&mut weights, upper, |_, cell| cell);
        }
        offsets.push(neighbours.len() as u32);
    }
    Ok(Network {
        graph: Graph { offsets, neighbours },
        ids: NodeIds::range(0, side),
        weights: weighted.then_some(weights),
        directions: Directions::default(),
        declared: false,
        origin: None,
        edge_origin: None,
        changes: Changes { loops, ..Changes::default() },
    })
}

/// Appends a value for each cell that is a link. A full row, as of correlations, is copied without a test.
#[inline(always)]
fn append_links<T>(out: &mut Vec<T>, cells: &[f64], value: impl Fn(usize, f64) -> T) {
    let values = cells.iter().enumerate();
    if links_among(cells) == cells.len() {
        out.extend(values.map(|(place, &cell)| value(place, cell)));
    } else {
        out.extend(values.filter(|(_, cell)| is_link(**cell)).map(|(place, &cell)| value(place, cell)));
    }
}
