//! Listings in, cleaned graphs out.

mod listing;

use ntangle_core::graph::{self, Changes, Directions, Negative, Network, NodeIds, Selection};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;

pub use self::listing::{PyListing, pause};
use crate::arrays::{Array1, Array2};
use crate::run::{run, to_python};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyGraph>()?;
    module.add_class::<PyListing>()?;
    module.add_function(wrap_pyfunction!(clean, module)?)?;
    module.add_function(wrap_pyfunction!(weight_cuts, module)?)?;
    module.add_function(wrap_pyfunction!(restore_graph, module)?)
}

/// Python has checked that `negative` is `"drop"` or `"absolute"`.
pub fn selection_of(negative: Option<&str>, min_weight: Option<f64>, density: Option<f64>) -> Selection {
    let negative = negative.map(|rule| if rule == "drop" { Negative::Drop } else { Negative::Absolute });
    Selection { negative, min_weight, density }
}

/// Cleans each listing, in parallel. A listing that is refused gives its exception in place of a graph.
#[pyfunction]
fn clean(
    py: Python<'_>,
    listings: Vec<PyRefMut<'_, PyListing>>,
    negative: Option<&str>,
    min_weight: Option<f64>,
    density: Option<f64>,
    threads: Option<usize>,
) -> PyResult<Vec<Py<PyAny>>> {
    let selection = selection_of(negative, min_weight, density);
    let take = |mut listing: PyRefMut<PyListing>| {
        Some((listing.inner.take()?, std::mem::take(&mut listing.remarks), listing.cleaned.take()))
    };
    let listings: Vec<_> =
        listings.into_iter().map(take).collect::<Option<_>>().ok_or_else(listing::used_up)?;
    let cleaned: Vec<_> = run(py, threads, None, |control| {
        let read = |(listing, remarks, cleaned): (_, _, Option<Box<Network>>)| match cleaned {
            Some(network) => selection.apply(*network, None, control),
            None => graph::read(listing, remarks, selection, control),
        };
        Ok(listings.into_par_iter().map(read).collect())
    })?;
    let to_object = |result| match result {
        Ok(network) => Ok(Py::new(py, PyGraph(network))?.into_any()),
        Err(error) => Ok(to_python(error).into_value(py).into_any()),
    };
    cleaned.into_iter().map(to_object).collect()
}

/// The four nested cuts by weight of each graph, or the exception that refuses its weights.
/// Cuts of one graph that are equal are one object, and a cut that removes nothing is the graph itself.
#[pyfunction]
fn weight_cuts(
    py: Python<'_>,
    graphs: Vec<Py<PyGraph>>,
    directed: bool,
    threads: Option<usize>,
) -> PyResult<Vec<Py<PyAny>>> {
    let all: Vec<_> = run(py, threads, None, |control| {
        Ok(graphs.par_iter().map(|graph| graph.get().0.weight_cuts(directed, control)).collect())
    })?;
    let to_list = |(graph, cuts): (&Py<PyGraph>, ntangle_core::Result<[Option<Network>; 4]>)| {
        let cuts = match cuts {
            Ok(cuts) => cuts,
            Err(error) => return Ok(to_python(error).into_value(py).into_any()),
        };
        let (list, mut latest) = (PyList::empty(py), graph.clone_ref(py));
        for cut in cuts {
            latest = cut.map_or(Ok(latest), |network| Py::new(py, PyGraph(network)))?;
            list.append(&latest)?;
        }
        Ok(list.into_any().unbind())
    };
    graphs.iter().zip(all).map(to_list).collect()
}

type DirectionParts<'py> =
    (u8, PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, u64>, PyReadonlyArray1<'py, f64>);

/// Rebuilds a pickled graph. Cleaning it again costs little, and keeps the invariants out of Python's reach.
#[pyfunction]
fn restore_graph(
    py: Python<'_>,
    ids: &Bound<'_, PyAny>,
    edges: &Bound<'_, PyAny>,
    weights: Option<PyReadonlyArray1<'_, f64>>,
    changes: [u64; 5],
    directions: DirectionParts<'_>,
    declared: bool,
) -> PyResult<PyGraph> {
    let listing = graph::Listing::unweighted(listing::node_ids(ids)?, listing::links_of(edges)?);
    let network = run(py, Some(1), None, |control| graph::clean(listing, None, control))?;
    let [zero_weight, loops, repeats, reciprocal, below_min_weight] = changes;
    let changes = Changes { zero_weight, loops, repeats, reciprocal, below_min_weight };
    let (fill, ways, weaker_arcs, weaker_weights) = directions;
    let directions =
        Directions::from_parts(fill, ways.to_vec()?, weaker_arcs.to_vec()?, weaker_weights.to_vec()?);
    let weights = weights.map(|weights| weights.as_array().to_vec());
    Ok(PyGraph(Network { weights, directions, declared, changes, ..network }))
}

/// A cleaned graph with its ids, weights and arcs.
#[pyclass(name = "Graph", module = "ntangle._core", frozen)]
pub struct PyGraph(pub Network);

impl PyGraph {
    fn change_counts(&self) -> [u64; 5] {
        let Changes { zero_weight, loops, repeats, reciprocal, below_min_weight } = self.0.changes;
        [zero_weight, loops, repeats, reciprocal, below_min_weight]
    }
}

#[pymethods]
impl PyGraph {
    #[getter]
    fn num_nodes(&self) -> usize {
        self.0.graph.node_count()
    }

    #[getter]
    fn num_edges(&self) -> usize {
        self.0.graph.edge_count()
    }

    #[getter]
    fn weighted(&self) -> bool {
        self.0.weights.is_some()
    }

    /// Whether two of the weights that are not missing differ.
    #[getter]
    fn weights_differ(&self) -> bool {
        let mut known = self.0.weights.iter().flatten().filter(|weight| !weight.is_nan());
        known.next().is_some_and(|first| known.any(|weight| weight != first))
    }

    /// The input said that its links have a direction.
    #[getter]
    fn directed(&self) -> bool {
        self.0.declared
    }

    /// Every arc has a reverse of the same weight.
    #[getter]
    fn symmetric(&self) -> bool {
        self.0.directions.is_symmetric()
    }

    #[getter]
    fn nbytes(&self) -> usize {
        let per_edge = if self.weighted() { 16 } else { 8 };
        per_edge * self.num_edges()
            + 8 * self.num_nodes()
            + self.0.ids.heap_bytes()
            + self.0.directions.heap_bytes()
    }

    /// Nodes, edges, isolated nodes, loops, repeats, reciprocal pairs, zero weights and low weights.
    fn counts(&self) -> (usize, usize, usize, u64, u64, u64, u64, u64) {
        let isolated = self.0.graph.offsets().windows(2).filter(|row| row[0] == row[1]).count();
        let Changes { zero_weight, loops, repeats, reciprocal, below_min_weight } = self.0.changes;
        (
            self.num_nodes(),
            self.num_edges(),
            isolated,
            loops,
            repeats,
            reciprocal,
            zero_weight,
            below_min_weight,
        )
    }

    fn node_ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, (0..self.num_nodes()).map(|node| self.0.ids.get(node)))
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Array2<'py, u32>> {
        let mut ends = Vec::with_capacity(2 * self.num_edges());
        self.0.graph.edges().for_each(|edge| ends.extend(edge));
        ends.into_pyarray(py).reshape([self.num_edges(), 2])
    }

    fn weights<'py>(&self, py: Python<'py>) -> Option<Array1<'py, f64>> {
        self.0.weights.as_ref().map(|weights| weights.to_pyarray(py))
    }

    fn arcs<'py>(&self, py: Python<'py>) -> PyResult<Array2<'py, u32>> {
        let rows = run(py, Some(1), None, |control| self.0.out_rows(control))?;
        let mut ends = Vec::with_capacity(2 * rows.neighbours.len());
        self.0.graph.nodes().for_each(|u| ends.extend(rows.row(u).iter().flat_map(|&v| [u, v])));
        ends.into_pyarray(py).reshape([rows.neighbours.len(), 2])
    }

    fn arc_weights<'py>(&self, py: Python<'py>) -> PyResult<Option<Array1<'py, f64>>> {
        let rows = run(py, Some(1), None, |control| self.0.out_rows(control))?;
        Ok(rows.weights.map(|weights| weights.into_pyarray(py)))
    }

    /// Raises unless the weights rank the links: none is negative, missing or infinite.
    fn check_weights(&self, option: &str) -> PyResult<()> {
        self.0.check_weights(option).map_err(to_python)
    }

    fn edge_origin<'py>(&self, py: Python<'py>) -> Option<Array1<'py, u32>> {
        self.0.edge_origin.as_ref().map(|origin| origin.to_pyarray(py))
    }

    fn origin<'py>(&self, py: Python<'py>) -> Option<Array1<'py, u32>> {
        self.0.origin.as_ref().map(|origin| origin.to_pyarray(py))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let ids = match &self.0.ids {
            NodeIds::Range { first, count } => (first, count).into_pyobject(py)?.into_any(),
            NodeIds::Integers(values) => values.to_pyarray(py).into_any(),
            NodeIds::Text { .. } => self.node_ids(py)?.into_any(),
        };
        let restore = py.import("ntangle._core")?.getattr("restore_graph")?;
        let (fill, ways, weaker_arcs, weaker_weights) = self.0.directions.parts();
        let directions =
            (fill, ways.to_pyarray(py), weaker_arcs.to_pyarray(py), weaker_weights.to_pyarray(py));
        let state =
            (ids, self.edges(py)?, self.weights(py), self.change_counts(), directions, self.0.declared);
        Ok((restore, state).into_pyobject(py)?.into_any())
    }
}
