//! The four distances between networks on shared nodes.
//!
//! Method. Each distance follows from the dot product of two networks' vectors and from sums over each vector
//! alone. Where such a formula would subtract nearly equal numbers, that pair is computed again from the
//! differences themselves.
//!
//! Invariant. A distance depends on its two networks alone, and is exactly zero between equal ones.
//!
//! Cost. One sparse or dense matrix product for all the pairs of a collection.

use rayon::prelude::*;

use super::alignment::{Alignment, Numbering};
use super::deltacon;
use super::links::{NodeOrder, StoredLinks, node_keys};
use super::products::SparseVectors;
use crate::distance::{Descriptor, Input, Kernel, View};
use crate::simd::vector_kernel;
use crate::{Control, Result};

pub const KERNELS: &[(&str, &dyn Kernel)] = &[
    ("jaccard", &AlignedDistance::Jaccard),
    ("euclidean", &AlignedDistance::Euclidean),
    ("correlation", &AlignedDistance::Correlation),
    ("deltacon", &AlignedDistance::DeltaCon),
];

/// A difference below this share of its terms has lost five of its 16 digits, and is computed in another way.
const CANCELLED: f64 = 1e-5;

#[derive(Clone, Copy, PartialEq)]
enum AlignedDistance {
    /// The share of the pairs linked in either network that are not linked in both.
    Jaccard,
    /// The root of the summed squares of the differences in weight, with each pair taken once.
    Euclidean,
    /// One less Pearson's correlation of the weights, over all pairs of the nodes that either network has.
    /// Between networks with two sides, which it takes as the labels of the nodes, only the pairs across the
    /// sides count.
    Correlation,
    /// The Euclidean distance between the roots of the affinities of the nodes.
    DeltaCon,
}

impl Kernel for AlignedDistance {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let nodes = NodeOrder::with_keys(node_keys(&input.network.ids), control)?;
        if *self == AlignedDistance::DeltaCon {
            return deltacon::describe(&input.network.graph, &nodes, control);
        }
        let weighted = input.weighted && *self != AlignedDistance::Jaccard;
        let mut descriptor = nodes.describe(input.network, weighted, input.directed, control)?;
        if let (AlignedDistance::Correlation, Some(sides)) = (self, input.labels) {
            nodes.add_sides(&mut descriptor, input.network, sides, control)?;
        }
        control.advance(1.0).map(|()| descriptor)
    }

    fn distances(&self, rows: &[View], mut lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        let networks: Vec<StoredLinks> =
            rows.par_iter().map(|&view| StoredLinks::of(view)).collect::<Result<_>>()?;
        let Alignment { nodes, pairs, .. } = Alignment::of(&networks, control)?;
        let values: Vec<&[f64]> = networks.iter().map(|links| links.values).collect();
        SparseVectors { lists: &pairs, values: &values }.products(&mut lines, control)?;
        let shared_nodes = match self {
            AlignedDistance::Correlation if !nodes.are_all_equal() => shared_nodes(&nodes, &lines, control)?,
            _ => Vec::new(),
        };
        let vectors: Vec<AlignedVector> = (networks.into_par_iter().enumerate())
            .map(|(row, links)| control.check().map(|()| AlignedVector::new(links, pairs.of(row))))
            .collect::<Result<_>>()?;
        lines.into_par_iter().enumerate().try_for_each(|(row, line)| {
            let (a, first) = (&vectors[row], rows.len() - line.len());
            for (place, cell) in line.iter_mut().enumerate() {
                control.check()?;
                let (b, product) = (&vectors[first + place], *cell);
                *cell = match self {
                    _ if first + place == row => 0.0,
                    AlignedDistance::Jaccard => {
                        let either = a.squares + b.squares - product;
                        (either - product) / either.max(1.0)
                    }
                    AlignedDistance::Euclidean | AlignedDistance::DeltaCon => euclidean(a, b, product),
                    AlignedDistance::Correlation => {
                        let (ours, theirs) = (a.links.nodes.len() as f64, b.links.nodes.len() as f64);
                        let either = ours + theirs - shared_nodes.get(row).map_or(ours, |line| line[place]);
                        let pairs = either * (either - 1.0) / if a.links.directed { 1.0 } else { 2.0 };
                        let pairs = a.links.pairs_across(&b.links).unwrap_or(pairs);
                        1.0 - correlation(a, b, product, pairs).clamp(-1.0, 1.0)
                    }
                };
            }
            Ok(())
        })
    }
}

/// How many nodes each two networks share, laid out as `lines` are.
fn shared_nodes(nodes: &Numbering, lines: &[&mut [f64]], control: Control) -> Result<Vec<Vec<f64>>> {
    let mut shared: Vec<Vec<f64>> = lines.iter().map(|line| vec![0.0; line.len()]).collect();
    let mut lines: Vec<&mut [f64]> = shared.iter_mut().map(Vec::as_mut_slice).collect();
    SparseVectors { lists: nodes, values: &[] }.products(&mut lines, control.part(0.0))?;
    Ok(shared)
}

/// One network among those that were aligned.
struct AlignedVector<'a> {
    links: StoredLinks<'a>,
    pairs: &'a [u32],
    sum: f64,
    /// Summed in the order in which products are, so that it equals the product with an equal vector.
    squares: f64,
}

impl<'a> AlignedVector<'a> {
    fn new(links: StoredLinks<'a>, pairs: &'a [u32]) -> Self {
        let (sum, squares) = match links.values {
            [] => (pairs.len() as f64, pairs.len() as f64),
            values => vector_kernel!({
                let (mut sum, mut squares) = (0.0, 0.0);
                for &value in values {
                    (sum, squares) = (sum + value, value.mul_add(value, squares));
                }
                (sum, squares)
            }),
        };
        AlignedVector { links, pairs, sum, squares }
    }

    /// Visits, in order, the two values of each pair at which either vector has an entry.
    #[inline]
    fn for_each_pair_of_values(&self, other: &AlignedVector, mut visit: impl FnMut(f64, f64)) {
        let (ours, theirs) = (self.links.values, other.links.values);
        if std::ptr::eq(self.pairs, other.pairs) && ours.len() == theirs.len() && !ours.is_empty() {
            return ours.iter().zip(theirs).for_each(|(&x, &y)| visit(x, y));
        }
        let (mut i, mut j) = (0, 0);
        while i < self.pairs.len() || j < other.pairs.len() {
            let pair = |pairs: &[u32], at: usize| pairs.get(at).copied().unwrap_or(u32::MAX);
            let (left, right) = (pair(self.pairs, i), pair(other.pairs, j));
            let value =
                |values: &[f64], at: usize, has| if has { *values.get(at).unwrap_or(&1.0) } else { 0.0 };
            visit(value(ours, i, left <= right), value(theirs, j, right <= left));
            (i, j) = (i + usize::from(left <= right), j + usize::from(right <= left));
        }
    }
}

/// The Euclidean distance between two vectors, given their dot product.
fn euclidean(a: &AlignedVector, b: &AlignedVector, product: f64) -> f64 {
    let terms = a.squares + b.squares;
    let mut squares = terms - 2.0 * product;
    let are_counts = a.links.values.is_empty() && b.links.values.is_empty();
    if squares < CANCELLED * terms && !are_counts {
        squares = 0.0;
        a.for_each_pair_of_values(b, |x, y| squares += (x - y) * (x - y));
    }
    squares.sqrt()
}

/// Pearson's correlation over this many pairs. A vector whose pairs all weigh the same has none: it then
/// counts as 1 with another such vector of the same sign, and as 0 with anything else.
fn correlation(a: &AlignedVector, b: &AlignedVector, product: f64, pairs: f64) -> f64 {
    if a.squares == 0.0 || b.squares == 0.0 {
        return f64::from(a.squares == b.squares);
    }
    let mut spreads = [a, b].map(|vector| vector.squares - vector.sum * vector.sum / pairs);
    let mut covariance = product - a.sum * b.sum / pairs;
    if spreads[0] < CANCELLED * a.squares || spreads[1] < CANCELLED * b.squares {
        // The sums are taken again, after subtracting the values of one linked pair. Weights that are all
        // equal then become exact zeros.
        let (mut origin, mut linked) = (None, 0.0);
        let mut sums = [0.0; 5];
        let mut add = |x: f64, y: f64, times: f64| {
            sums.iter_mut().zip([x, y, x * x, y * y, x * y]).for_each(|(sum, term)| *sum += times * term);
        };
        a.for_each_pair_of_values(b, |x, y| {
            if x != 0.0 || y != 0.0 {
                let (x0, y0) = *origin.get_or_insert((x, y));
                add(x - x0, y - y0, 1.0);
                linked += 1.0;
            }
        });
        let (x0, y0) = origin.unwrap_or_default();
        add(-x0, -y0, pairs - linked);
        let [x, y, xx, yy, xy] = sums;
        (spreads, covariance) = ([xx - x * x / pairs, yy - y * y / pairs], xy - x * y / pairs);
    }
    match spreads.map(|spread| spread > 0.0) {
        [true, true] => covariance / (spreads[0] * spreads[1]).sqrt(),
        [false, false] => f64::from((a.sum > 0.0) == (b.sum > 0.0)),
        _ => 0.0,
    }
}
