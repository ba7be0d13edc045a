//! `ntangle._core.explain`: sums of squares under null draws, and rewired graphs.

use ntangle_core::explain::{self, NullDraws};
use ntangle_core::graph::{self, Listing};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Array2, into_array2};
use crate::graph::PyGraph;
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(orders, module)?)?;
    module.add_function(wrap_pyfunction!(permuted_forms, module)?)?;
    module.add_function(wrap_pyfunction!(flipped_forms, module)?)?;
    module.add_function(wrap_pyfunction!(mantel, module)?)?;
    module.add_function(wrap_pyfunction!(rewire, module)?)
}

/// Permutations of items within their blocks, a row for each. Permutation 0 moves nothing.
#[pyfunction]
fn orders<'py>(
    py: Python<'py>,
    blocks: PyReadonlyArray1<'_, u32>,
    first: usize,
    count: usize,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<Array2<'py, u32>> {
    let blocks = blocks.as_slice()?;
    let orders = run(py, threads, None, |control| explain::orders(blocks, first, count, seed, control))?;
    orders.into_pyarray(py).reshape([count, blocks.len()])
}

/// The codes of a category, or vectors end to end.
#[derive(FromPyObject)]
enum Term<'py> {
    Levels(PyReadonlyArray1<'py, u32>),
    Vectors(PyReadonlyArray1<'py, f32>),
}

/// What a term explains in `matrix` under each permutation: from pairs of items, and from the diagonal.
#[pyfunction]
fn permuted_forms<'py>(
    py: Python<'py>,
    matrix: PyReadonlyArray2<'_, f32>,
    term: Term<'_>,
    orders: PyReadonlyArray2<'_, u32>,
    threads: Option<usize>,
) -> PyResult<Array2<'py, f64>> {
    let orders = orders.as_slice()?;
    let drawn = match &term {
        Term::Levels(levels) => NullDraws::Levels { levels: levels.as_slice()?, orders },
        Term::Vectors(vectors) => NullDraws::Vectors { vectors: vectors.as_slice()?, orders },
    };
    forms(py, matrix.as_slice()?, drawn, threads)
}

/// `s' matrix s` for each row `s` of `signs`: from pairs of items, and from the diagonal.
#[pyfunction]
fn flipped_forms<'py>(
    py: Python<'py>,
    matrix: PyReadonlyArray2<'_, f32>,
    signs: PyReadonlyArray2<'_, i8>,
    threads: Option<usize>,
) -> PyResult<Array2<'py, f64>> {
    forms(py, matrix.as_slice()?, NullDraws::Signs(signs.as_slice()?), threads)
}

fn forms<'py>(
    py: Python<'py>,
    matrix: &[f32],
    drawn: NullDraws,
    threads: Option<usize>,
) -> PyResult<Array2<'py, f64>> {
    let sums = run(py, threads, None, |control| explain::forms(matrix, drawn, control))?;
    into_array2(py, sums)
}

/// The correlation of condensed distances with the gaps between `values`.
#[pyfunction]
fn mantel(
    py: Python<'_>,
    condensed: PyReadonlyArray1<'_, f64>,
    values: PyReadonlyArray1<'_, f64>,
    category: bool,
    threads: Option<usize>,
) -> PyResult<f64> {
    let (condensed, values) = (condensed.as_slice()?, values.as_slice()?);
    run(py, threads, None, |control| explain::mantel(condensed, values, category, control))
}

/// For each seed, a graph with the same ids and degrees, and no weights. If `directed`, those of its arcs.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn rewire(
    py: Python<'_>,
    graph: &PyGraph,
    sides: Option<Vec<bool>>,
    directed: bool,
    swaps: f64,
    seeds: Vec<u64>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Vec<PyGraph>> {
    let original = &graph.0;
    run(py, threads, progress, |control| {
        let control = control.part(1.0 / seeds.len() as f64);
        let twin = |&seed: &u64| {
            let links = if directed {
                explain::rewire_arcs(original, sides.as_deref(), swaps, seed, control)?
            } else {
                explain::rewire(&original.graph, sides.as_deref(), swaps, seed, control)?
            };
            let listing = Listing { directed, ..Listing::unweighted(original.ids.clone(), links) };
            let twin = graph::clean(listing, None, control.part(0.0))?;
            Ok(PyGraph(graph::Network { declared: directed, ..twin }))
        };
        seeds.par_iter().map(twin).collect()
    })
}
