//! `ntangle._core.measures`: features of networks, and the forests that learn from them.

mod forest;
mod patterns;

use ntangle_core::Result;
use ntangle_core::measures::attributes::Attribute;
use ntangle_core::measures::features::{self, Group};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;

use crate::arrays::{Array1, Array2};
use crate::graph::PyGraph;
use crate::run::{run, to_python};

/// The most graphs in one parallel task, so that a run of large ones does not fall to a single thread.
const GRAPHS_PER_TASK: usize = 8;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    forest::register(module)?;
    patterns::register(module)?;
    module.add_function(wrap_pyfunction!(feature_names, module)?)?;
    module.add_function(wrap_pyfunction!(feature_matrix, module)?)?;
    module.add_function(wrap_pyfunction!(describe_attributes, module)?)
}

#[pyfunction]
fn feature_names(group: &str) -> PyResult<Vec<String>> {
    Group::named(group).and_then(Group::features).map_err(to_python)
}

/// The features of these groups, with a row for each graph. The names are for error messages.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn feature_matrix<'py>(
    py: Python<'py>,
    names: Vec<PyBackedStr>,
    graphs: Vec<Py<PyGraph>>,
    sides: Vec<Option<PyReadonlyArray1<'py, bool>>>,
    groups: Vec<PyBackedStr>,
    seed: u64,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Array2<'py, f64>> {
    let groups =
        groups.iter().map(|name| Group::named(name)).collect::<Result<Vec<_>>>().map_err(to_python)?;
    let sides: Vec<_> =
        sides.iter().map(|sides| sides.as_ref().map(|sides| sides.as_array().to_vec())).collect();
    let work = |graph: &Py<PyGraph>| (graph.get().0.graph.edge_count() + 1) as f64;
    let values = run(py, threads, progress, |control| {
        let total: f64 = graphs.iter().map(work).sum();
        let describe = |(name, graph, sides): (&PyBackedStr, &Py<PyGraph>, &Option<Vec<bool>>)| {
            let control = control.part(work(graph) / total);
            features::features(&graph.get().0, sides.as_deref(), &groups, seed, control)
                .map_err(|error| error.in_network(name))
        };
        let rows = (&names, &graphs, &sides).into_par_iter().with_max_len(GRAPHS_PER_TASK).map(describe);
        Ok(rows.collect::<Result<Vec<_>>>()?.concat())
    })?;
    let width = values.len() / graphs.len().max(1);
    values.into_pyarray(py).reshape([graphs.len(), width])
}

#[derive(FromPyObject)]
enum AttributeArray<'py> {
    Codes(PyReadonlyArray1<'py, i64>),
    Numbers(PyReadonlyArray1<'py, f64>),
}

/// The description of one attribute of each graph.
#[pyfunction]
fn describe_attributes<'py>(
    py: Python<'py>,
    graphs: Vec<Py<PyGraph>>,
    values: Vec<AttributeArray<'py>>,
    threads: Option<usize>,
) -> PyResult<Vec<Array1<'py, f64>>> {
    let attributes = (values.iter())
        .map(|values| match values {
            AttributeArray::Codes(codes) => Ok(Attribute::Category(codes.as_slice()?)),
            AttributeArray::Numbers(numbers) => Ok(Attribute::Number(numbers.as_slice()?)),
        })
        .collect::<PyResult<Vec<_>>>()?;
    let described: Vec<_> = run(py, threads, None, |control| {
        let pairs = graphs.par_iter().zip(&attributes);
        pairs.map(|(graph, attribute)| attribute.describe(&graph.get().0.graph, control)).collect()
    })?;
    Ok(described.into_iter().map(|values| values.into_pyarray(py)).collect())
}
