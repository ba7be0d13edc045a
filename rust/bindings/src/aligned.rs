//! `ntangle._core.aligned`: networks matched by node id.

use ntangle_core::aligned::{self, PairTable};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::arrays::into_array2;
use crate::graph::PyGraph;
use crate::metrics::Descriptors;
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("LEAST_OVERLAP", aligned::LEAST_OVERLAP)?;
    module.add_function(wrap_pyfunction!(pair_table, module)?)?;
    module.add_function(wrap_pyfunction!(overlapping_groups, module)?)
}

/// The ids, each network's nodes, the pairs, and the values, columns and row starts of the weights.
#[pyfunction]
fn pair_table<'py>(
    py: Python<'py>,
    names: Vec<PyBackedStr>,
    graphs: Vec<Py<PyGraph>>,
    weighted: bool,
    directed: bool,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let networks: Vec<_> = names.iter().zip(&graphs).map(|(name, graph)| (&**name, &graph.get().0)).collect();
    let table = run(py, threads, None, |control| PairTable::of(&networks, weighted, directed, control))?;
    let ids: Vec<_> = (0..table.ids.len()).map(|node| table.ids.get(node)).collect();
    let nodes: Vec<_> = table.nodes.into_iter().map(|nodes| nodes.into_pyarray(py)).collect();
    let pairs = into_array2(py, table.pairs)?;
    let weights =
        (table.weights.into_pyarray(py), table.columns.into_pyarray(py), table.starts.into_pyarray(py));
    Ok((ids, nodes, pairs, weights).into_pyobject(py)?.into_any())
}

/// For each descriptor, the first of those that it is joined to by shared ids, or None if it has no nodes.
#[pyfunction]
fn overlapping_groups(py: Python<'_>, descriptors: &Descriptors) -> PyResult<Vec<Option<u32>>> {
    let rows: Vec<_> = descriptors.0.iter().map(|one| one.view()).collect();
    run(py, Some(1), None, |control| aligned::overlapping_groups(&rows, control))
}
