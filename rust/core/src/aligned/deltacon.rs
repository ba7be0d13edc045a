//! The node affinities of DeltaCon, computed exactly.
//!
//! Method. The affinities are `S = inverse(I + e^2 D - e A)`, for the adjacency matrix `A`, the degrees `D`
//! and `e = 1 / (1 + largest degree)`. The descriptor is `sqrt(S) - I`, taken entry by entry. It is zero
//! between components and for an isolated node, and so also for a node that the network lacks. Each pair is
//! stored once, multiplied by the square root of two so that it counts twice in a sum of squares. Each
//! component's matrix is inverted in place by the sweep operator, a block of pivots at a time.
//!
//! Invariant. The matrix is diagonally dominant with no positive entry off the diagonal. It therefore needs
//! no pivoting, and even the smallest affinity keeps its relative accuracy.
//!
//! Cost. `n^3 / 2` multiplications and `n^2 / 2` stored numbers for a component of `n` nodes.
//!
//! Source. Koutra, Vogelstein and Faloutsos, "DeltaCon: a principled massive-graph similarity function", SDM
//! 2013. Goodnight, "A tutorial on the SWEEP operator", The American Statistician 33, 1979.

use std::f64::consts::SQRT_2;

use rayon::prelude::*;

use super::dense_product::{PackedMatrix, add_products};
use super::links::NodeOrder;
use crate::distance::Descriptor;
use crate::graph::Components;
use crate::simd::vectorised;
use crate::{Control, Error, Graph, Result};

/// The affinities of a component of this size take 100 MB, and a few seconds.
const MAX_COMPONENT: usize = 5000;
/// Pivots in a block: enough that the product outweighs one pass over the matrix, and few enough that the
/// block's own inverse costs little.
const BLOCK: usize = 48;
/// Smaller affinities count as zero. Their products would be subnormal numbers, on which many CPUs are very
/// slow.
const NEGLIGIBLE: f64 = 1e-150;

pub fn describe(graph: &Graph, nodes: &NodeOrder, control: Control) -> Result<Descriptor> {
    let components = Components::of(graph, control)?;
    let cells = |size: usize| size * (size + 1) / 2;
    let count: usize =
        components.sizes.iter().filter(|&&size| size > 1).map(|&size| cells(size as usize)).sum();
    if count > cells(MAX_COMPONENT) {
        return Err(Error::Limit(format!(
            "deltacon keeps a number for each two connected nodes, here {count}, and the limit is those of \
             {MAX_COMPONENT} connected nodes; metric='jaccard' and metric='euclidean' have no such limit"
        )));
    }
    // With each component's nodes in the descriptor's order, its entries come out sorted.
    let (mut members, mut place) = (vec![Vec::new(); components.sizes.len()], vec![0; graph.node_count()]);
    let linked = || nodes.order.iter().copied().filter(|&node| graph.degree(node) > 0);
    let component = |node: u32| components.of_node[node as usize] as usize;
    control.for_each(linked(), |node| {
        place[node as usize] = members[component(node)].len();
        members[component(node)].push(node);
    })?;
    let step = 1.0 / (1.0 + f64::from(graph.max_degree()));
    let invert = |members: &Vec<u32>| {
        let mut matrix = vec![0.0; cells(members.len())];
        let share = control.part(matrix.len() as f64 / count.max(1) as f64);
        let mut rows = triangle_rows(&mut matrix, members.len());
        for (at, (row, &node)) in rows.iter_mut().zip(members).enumerate() {
            row[0] = 1.0 + step * step * f64::from(graph.degree(node));
            let later =
                graph.neighbours(node).iter().filter_map(|&other| place[other as usize].checked_sub(at));
            later.for_each(|gap| row[gap] = -step);
        }
        sweep(&mut rows, share)?;
        for row in rows {
            row[0] = (-row[0]).sqrt() - 1.0;
            row[1..].iter_mut().for_each(|cell| *cell = SQRT_2 * cell.abs().sqrt());
        }
        Ok(matrix)
    };
    let roots: Vec<Vec<f64>> = members.par_iter().map(invert).collect::<Result<_>>()?;
    let entries = linked().flat_map(|u| {
        let (later, roots) = (&members[component(u)][place[u as usize]..], &roots[component(u)]);
        let row = &roots[roots.len() - later.len() * (later.len() + 1) / 2..];
        later.iter().zip(row).map(move |(&v, &root)| ([u, v], root))
    });
    nodes.with_values(entries, count, false, control)
}

/// The rows of an upper triangle, each from its diagonal on.
fn triangle_rows(mut cells: &mut [f64], size: usize) -> Vec<&mut [f64]> {
    (0..size).map(|row| cells.split_off_mut(..size - row).expect("a cell for each pair")).collect()
}

/// Replaces a symmetric matrix `M` by minus its inverse.
///
/// For a block of pivots with the columns `C` and the square `P`, a sweep subtracts `C inverse(P) C'` from
/// the matrix, then puts `C inverse(P)` in place of `C`, and `-inverse(P)` in place of `P`.
fn sweep(rows: &mut [&mut [f64]], control: Control) -> Result<()> {
    let size = rows.len();
    let flushed = |value: f64| if value.abs() < NEGLIGIBLE { 0.0 } else { value };
    for first in (0..size).step_by(BLOCK) {
        let pivots = first..size.min(first + BLOCK);
        let width = pivots.len();
        let cell = |rows: &[&mut [f64]], i: usize, j: usize| rows[i.min(j)][i.abs_diff(j)];
        let mut square: Vec<f64> =
            (0..width * width).map(|at| cell(rows, first + at / width, first + at % width)).collect();
        vectorised(
            #[inline(always)]
            || sweep_square(&mut square, width),
        );
        let outside = || (0..pivots.start).chain(pivots.end..size);
        if width < size {
            let (mut columns, mut swept) =
                (PackedMatrix::zeros(size, width), PackedMatrix::zeros(width, width));
            for i in outside() {
                (0..width).for_each(|k| *columns.at(i, k) = flushed(cell(rows, i, first + k)));
            }
            square
                .iter()
                .enumerate()
                .for_each(|(at, &value)| *swept.at(at / width, at % width) = flushed(value));
            // The swept square is minus the inverse, so these are minus `C inverse(P)`.
            let mut factors = vec![0.0; size * width];
            add_products(&columns, &swept, &mut factors.chunks_mut(width).collect::<Vec<_>>(), control)?;
            let mut packed = PackedMatrix::zeros(size, width);
            for i in outside() {
                (0..width).for_each(|k| *packed.at(i, k) = flushed(factors[i * width + k]));
            }
            add_products(&packed, &columns, rows, control)?;
            for i in outside() {
                for (j, factor) in pivots.clone().zip(&factors[i * width..]) {
                    rows[i.min(j)][i.abs_diff(j)] = -factor;
                }
            }
        }
        for (k, values) in square.chunks(width).enumerate() {
            rows[first + k][..width - k].copy_from_slice(&values[k..]);
        }
        control.advance(width as f64 / size as f64)?;
    }
    Ok(())
}

/// Replaces a small square matrix by minus its inverse, one pivot at a time.
#[inline(always)]
fn sweep_square(square: &mut [f64], width: usize) {
    let mut pivot_row = [0.0; BLOCK];
    for k in 0..width {
        pivot_row[..width].copy_from_slice(&square[k * width..][..width]);
        let inverse = 1.0 / pivot_row[k];
        for (i, row) in square.chunks_exact_mut(width).enumerate() {
            let factor = row[k] * inverse;
            for (cell, pivot) in row.iter_mut().zip(&pivot_row) {
                *cell = if i == k { pivot * inverse } else { *cell - factor * pivot };
            }
            row[k] = if i == k { -inverse } else { factor };
        }
    }
}
