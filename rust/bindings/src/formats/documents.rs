//! Files that hold whole graphs.

use ntangle_core::Error;
use ntangle_core::text::{
    AttributeValues, Document, Weights, adjacency, dimacs, dot, gexf, gml, graph6, graphml, metis, pajek, tu,
};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::{PyLimits, column};
use crate::graph::PyListing;
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(read_documents, module)?)?;
    module.add_function(wrap_pyfunction!(read_graph6, module)?)?;
    module.add_function(wrap_pyfunction!(read_tu_indicator, module)?)?;
    module.add_function(wrap_pyfunction!(read_tu, module)?)
}

type NamedColumns<'py> = Vec<(String, Bound<'py, PyAny>)>;
type Parts<'py> = (PyListing, NamedColumns<'py>, NamedColumns<'py>, Option<usize>, Vec<String>);

/// For each graph: its listing, node attributes, edge attributes, the size of its first side, and notes.
///
/// `weight` is the name of the weight, `None` for the usual one, or empty to leave it among the edge attributes.
#[pyfunction]
fn read_documents<'py>(
    py: Python<'py>,
    format: &str,
    text: &[u8],
    weight: Option<&str>,
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Vec<Parts<'py>>> {
    let choice = weight.map_or(Weights::Usual, |name| {
        if name.is_empty() { Weights::Undecided } else { Weights::Named(name) }
    });
    let documents = run(py, threads, None, |control| {
        let read = match format {
            "graphml" => graphml::read,
            "gexf" => gexf::read,
            "gml" => gml::read,
            "pajek" => pajek::read,
            "dot" => dot::read,
            "metis" => metis::read,
            "dimacs" => dimacs::read,
            "adjlist" => adjacency::read,
            _ => return Err(Error::Input(format!("there is no format {format:?}"))),
        };
        read(text, choice, limits.into(), control)
    })?;
    let columns = |named: Vec<(String, AttributeValues)>| -> PyResult<NamedColumns<'py>> {
        named.into_iter().map(|(name, values)| Ok((name, column(py, values)?))).collect()
    };
    let parts = |Document { listing, attributes, edge_attributes, remarks, first_side, notes }| {
        let listing = PyListing { remarks, ..listing.into() };
        Ok((listing, columns(attributes)?, columns(edge_attributes)?, first_side, notes))
    };
    documents.into_iter().map(parts).collect()
}

#[pyfunction]
fn read_graph6(
    py: Python<'_>,
    text: &[u8],
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Vec<PyListing>> {
    let listings = run(py, threads, None, |control| graph6::read(text, limits.into(), control))?;
    Ok(listings.into_iter().map(PyListing::declaring).collect())
}

#[pyfunction]
fn read_tu_indicator<'py>(
    py: Python<'py>,
    text: &[u8],
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Bound<'py, PyArray1<u32>>> {
    Ok(run(py, threads, None, |control| tu::read_indicator(text, limits.into(), control))?.into_pyarray(py))
}

#[pyfunction]
fn read_tu(
    py: Python<'_>,
    text: &[u8],
    graph_of: PyReadonlyArray1<'_, u32>,
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<(Vec<PyListing>, Vec<tu::Run>)> {
    let graph_of = graph_of.as_slice()?;
    let (listings, runs) =
        run(py, threads, None, |control| tu::read(text, graph_of, limits.into(), control))?;
    Ok((listings.into_iter().map(|listing| PyListing::from(listing).of_matrix()).collect(), runs))
}
