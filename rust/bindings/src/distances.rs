//! `ntangle._core.distances`: flat arrays of distributions in, distances or bytes out.

use ntangle_core::distance::{self, Layout, Metric, Part, Rows};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::graph::PyGraph;
use crate::run::{InputError, run, to_python};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PySketch>()?;
    module.add_function(wrap_pyfunction!(average_linkage, module)?)?;
    module.add_function(wrap_pyfunction!(feed_links, module)?)?;
    module.add_function(wrap_pyfunction!(nearest, module)?)?;
    module.add_function(wrap_pyfunction!(pack, module)?)?;
    module.add_function(wrap_pyfunction!(unpack, module)?)?;
    module.add_function(wrap_pyfunction!(pairs, module)?)
}

#[derive(FromPyObject)]
struct Distributions<'py> {
    slots: usize,
    starts: PyReadonlyArray1<'py, i64>,
    values: PyReadonlyArray1<'py, u32>,
    probabilities: PyReadonlyArray1<'py, f64>,
}

impl Distributions<'_> {
    fn rows(&self) -> PyResult<Rows<'_>> {
        Rows::new(
            self.slots,
            self.starts.as_slice()?,
            self.values.as_slice()?,
            self.probabilities.as_slice()?,
        )
        .map_err(to_python)
    }
}

fn part((slot, metric, weight, span): (usize, String, f64, f64)) -> PyResult<Part> {
    let metric = match metric.as_str() {
        "ks" => Metric::KolmogorovSmirnov,
        "wasserstein" => Metric::Wasserstein,
        "root_wasserstein" => Metric::RootWasserstein,
        "jensenshannon" => Metric::JensenShannon,
        _ => return Err(InputError::new_err(format!("there is no metric {metric:?}"))),
    };
    Ok(Part { slot, metric, weight, span })
}

/// The layout of this name. In a `"cross"`, the chosen rows are `first` rows and then the others.
pub fn layout_named(name: &str, first: usize) -> Layout {
    match name {
        "condensed" => Layout::Condensed,
        "square" => Layout::Square,
        _ => Layout::Cross { first },
    }
}

/// The distances among the `first` rows as a `"condensed"` or `"square"` matrix, or `"cross"` to the `second`.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
fn pairs(
    py: Python<'_>,
    distributions: Distributions<'_>,
    parts: Vec<(usize, String, f64, f64)>,
    layout: &str,
    first: PyReadonlyArray1<'_, u32>,
    second: PyReadonlyArray1<'_, u32>,
    mut out: PyReadwriteArray1<'_, f64>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<()> {
    let rows = distributions.rows()?;
    let parts: Vec<_> = parts.into_iter().map(part).collect::<PyResult<_>>()?;
    let (first, second, out) = (first.as_slice()?, second.as_slice()?, out.as_slice_mut()?);
    let (layout, chosen) = (layout_named(layout, first.len()), [first, second].concat());
    run(py, threads, progress, |control| distance::between_rows(&rows, &chosen, &parts, layout, out, control))
}

/// SciPy's linkage matrix, row after row.
#[pyfunction]
fn average_linkage<'py>(
    py: Python<'py>,
    condensed: PyReadonlyArray1<'py, f64>,
    mut work: PyReadwriteArray1<'py, f64>,
    count: usize,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let (condensed, work) = (condensed.as_slice()?, work.as_slice_mut()?);
    let merges =
        run(py, Some(1), progress, |control| distance::average_linkage(condensed, work, count, control))?;
    Ok(merges.into_flattened().into_pyarray(py))
}

/// The few bytes for each row from which a search bounds one part of a distance.
#[pyclass(name = "Sketch", module = "ntangle._core.distances", frozen)]
struct PySketch(distance::Sketch);

#[pymethods]
impl PySketch {
    #[new]
    fn new(
        py: Python<'_>,
        distributions: Distributions<'_>,
        term: (usize, String, f64, f64),
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let (rows, part) = (distributions.rows()?, part(term)?);
        run(py, threads, None, |control| distance::Sketch::of(&rows, part, control)).map(PySketch)
    }
}

/// The distance and the row of each of the `k` nearest to the one row of `query`.
#[pyfunction]
fn nearest(
    py: Python<'_>,
    distributions: Distributions<'_>,
    sketches: Vec<Bound<'_, PySketch>>,
    query: Distributions<'_>,
    k: usize,
    excluded: PyReadonlyArray1<'_, u32>,
    threads: Option<usize>,
) -> PyResult<Vec<(f64, u32)>> {
    let (rows, query) = (distributions.rows()?, query.rows()?);
    let sketches: Vec<_> = sketches.iter().map(|sketch| &sketch.get().0).collect();
    let excluded = excluded.as_slice()?;
    run(py, threads, None, |control| distance::nearest(&rows, &sketches, &query, k, excluded, control))
}

/// The packed rows, and where each ends.
#[pyfunction]
fn pack<'py>(
    py: Python<'py>,
    distributions: Distributions<'py>,
    threads: Option<usize>,
) -> PyResult<(Bound<'py, PyArray1<u8>>, Vec<usize>)> {
    let rows = distributions.rows()?;
    let (bytes, ends) = run(py, threads, None, |control| distance::pack(&rows, control))?;
    Ok((bytes.into_pyarray(py), ends))
}

/// Fills the three arrays of distributions from packed rows.
#[pyfunction]
fn unpack(
    py: Python<'_>,
    packed: PyReadonlyArray1<'_, u8>,
    highest: Vec<u32>,
    mut starts: PyReadwriteArray1<'_, i64>,
    mut values: PyReadwriteArray1<'_, u32>,
    mut probabilities: PyReadwriteArray1<'_, f64>,
    threads: Option<usize>,
) -> PyResult<()> {
    let packed = packed.as_slice()?;
    let out = (starts.as_slice_mut()?, values.as_slice_mut()?, probabilities.as_slice_mut()?);
    run(py, threads, None, |control| distance::unpack(packed, &highest, out, control))
}

/// Gives a hash's `update` all that a signature depends on in a graph, a megabyte at a time.
#[pyfunction]
fn feed_links(py: Python<'_>, graph: &PyGraph, update: &Bound<'_, PyAny>) -> PyResult<()> {
    let graph = &graph.0.graph;
    for numbers in [&[graph.node_count() as u32], graph.offsets(), graph.adjacency()] {
        for chunk in numbers.chunks(1 << 18) {
            py.check_signals()?;
            let bytes: Vec<_> = chunk.iter().map(|number| number.to_le_bytes()).collect();
            update.call1((PyBytes::new(py, bytes.as_flattened()),))?;
        }
    }
    Ok(())
}
