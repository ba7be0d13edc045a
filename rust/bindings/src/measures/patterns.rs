//! Counts of labelled patterns, and the fingerprints that find copies of a graph.

use ntangle_core::measures::patterns::{self, Labelled, Labels};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::arrays::Array1;
use crate::graph::PyGraph;
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(count_patterns, module)?)?;
    module.add_function(wrap_pyfunction!(fingerprints, module)?)
}

/// The code of each node or edge, and the text of each code.
#[derive(FromPyObject)]
struct LabelArrays<'py>(PyReadonlyArray1<'py, u32>, Vec<String>);

impl LabelArrays<'_> {
    fn labels(&self) -> PyResult<Labels<'_>> {
        Ok(Labels { codes: self.0.as_slice()?, texts: &self.1 })
    }
}

/// The fields of [`patterns::PatternCounts`], in order.
type PatternArrays<'py> = (
    Array1<'py, u64>,
    Bound<'py, PyBytes>,
    Array1<'py, u64>,
    Array1<'py, u32>,
    Array1<'py, u32>,
    Array1<'py, u64>,
);

#[pyfunction]
fn count_patterns<'py>(
    py: Python<'py>,
    graphs: Vec<(Py<PyGraph>, LabelArrays<'py>, Option<LabelArrays<'py>>)>,
    threads: Option<usize>,
) -> PyResult<PatternArrays<'py>> {
    let labelled = (graphs.iter())
        .map(|(graph, nodes, edges)| {
            let edges = edges.as_ref().map(LabelArrays::labels).transpose()?;
            Ok(Labelled { graph: &graph.get().0.graph, nodes: nodes.labels()?, edges })
        })
        .collect::<PyResult<Vec<_>>>()?;
    let table = run(py, threads, None, |control| patterns::count_patterns(&labelled, control))?;
    Ok((
        table.keys.into_pyarray(py),
        PyBytes::new(py, &table.names),
        table.name_ends.into_pyarray(py),
        table.columns.into_pyarray(py),
        table.counts.into_pyarray(py),
        table.row_ends.into_pyarray(py),
    ))
}

#[pyfunction]
fn fingerprints(py: Python<'_>, graphs: Vec<Py<PyGraph>>, threads: Option<usize>) -> PyResult<Vec<u64>> {
    run(py, threads, None, |control| {
        graphs.par_iter().map(|graph| patterns::fingerprint(&graph.get().0.graph, control)).collect()
    })
}
