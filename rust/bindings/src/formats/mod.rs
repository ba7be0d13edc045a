//! `ntangle._core.formats`: the parsers, and the loops over other libraries' Python objects.

mod documents;
mod files;
mod objects;
mod tables;

use ntangle_core::graph::{MAX_EDGES, MAX_NODES};
use ntangle_core::text::{self, AttributeValues};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyList;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    documents::register(module)?;
    module.add_function(wrap_pyfunction!(files::read_file, module)?)?;
    objects::register(module)?;
    tables::register(module)
}

/// Python's `Limits`.
#[derive(FromPyObject, Clone, Copy)]
struct PyLimits {
    nodes: u64,
    edges: u64,
}

impl From<PyLimits> for text::Limits {
    fn from(PyLimits { nodes, edges }: PyLimits) -> Self {
        text::Limits { nodes: nodes.min(MAX_NODES as u64), edges: edges.min(MAX_EDGES as u64) }
    }
}

/// Numbers as an array, and anything else as a list with `None` for what is missing.
fn column(py: Python<'_>, values: AttributeValues) -> PyResult<Bound<'_, PyAny>> {
    Ok(match values {
        AttributeValues::Integers(values) => values.into_pyarray(py).into_any(),
        AttributeValues::Numbers(values) => values.into_pyarray(py).into_any(),
        AttributeValues::Flags(values) => PyList::new(py, values)?.into_any(),
        AttributeValues::Text(texts) => {
            PyList::new(py, texts.strings().map(|text| (!text.is_empty()).then_some(text)))?.into_any()
        }
    })
}
