//! Links before cleaning.

use ntangle_core::graph::{self, NodeIds, Remarks};
use ntangle_core::text::split_sides;
use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyInt, PyList, PyTuple};

use crate::arrays::{Array1, Array2};
use crate::run::{InputError, run};

/// A count (the ids are 0, 1, ...), a first id and a count, an array of integers, or strings.
pub fn node_ids(ids: &Bound<'_, PyAny>) -> PyResult<NodeIds> {
    Ok(if ids.is_instance_of::<PyTuple>() {
        let (first, count) = ids.extract()?;
        NodeIds::range(first, count)
    } else if ids.is_instance_of::<PyList>() {
        NodeIds::text(ids.extract::<Vec<PyBackedStr>>()?)
    } else if !ids.is_instance_of::<PyInt>()
        && let Ok(values) = ids.extract::<PyReadonlyArray1<i64>>()
    {
        NodeIds::integers(values.as_array().to_vec())
    } else {
        NodeIds::range(0, ids.extract()?)
    })
}

/// An (m, 2) array of `uint32` or `uint64`, or a list of pairs.
pub fn links_of(given: &Bound<'_, PyAny>) -> PyResult<Vec<[u32; 2]>> {
    fn narrowed<T: Element + Copy + TryInto<u32>>(array: PyReadonlyArray2<T>) -> Vec<[u32; 2]> {
        let array = array.as_array();
        let array = array.as_standard_layout();
        let pairs = array.as_slice().unwrap_or_default().as_chunks().0;
        pairs.iter().map(|link| link.map(|end| end.try_into().unwrap_or(u32::MAX))).collect()
    }
    if let Ok(pairs) = given.cast::<PyList>() {
        let mut links = Vec::with_capacity(pairs.len());
        for pair in pairs {
            pause(given.py(), links.len())?;
            links.push(pair.extract::<(u32, u32)>()?.into());
        }
        return Ok(links);
    }
    match given.cast::<PyArray2<u64>>() {
        Ok(array) => Ok(narrowed(array.try_readonly()?)),
        Err(_) => Ok(narrowed(given.extract::<PyReadonlyArray2<u32>>()?)),
    }
}

/// Checks for Ctrl-C now and then, in a loop that holds the GIL. `index` counts the loop's turns.
pub fn pause(py: Python<'_>, index: usize) -> PyResult<()> {
    /// Few enough turns to take a few milliseconds, and enough that the check costs next to nothing.
    const TURNS_PER_CHECK: usize = 1 << 14;
    if index % TURNS_PER_CHECK == TURNS_PER_CHECK - 1 { py.check_signals() } else { Ok(()) }
}

/// Links before cleaning, as Python holds them. `clean` takes the links away, so that a large graph is never
/// held twice.
#[pyclass(name = "Listing", module = "ntangle._core")]
pub struct PyListing {
    pub inner: Option<graph::Listing>,
    pub remarks: Remarks,
    /// The network of a symmetric matrix, which needs no cleaning. `inner` then has its nodes and no links.
    pub cleaned: Option<Box<graph::Network>>,
}

impl From<graph::Listing> for PyListing {
    fn from(listing: graph::Listing) -> Self {
        PyListing { inner: Some(listing), remarks: Remarks::default(), cleaned: None }
    }
}

impl PyListing {
    pub fn of_matrix(mut self) -> Self {
        self.remarks.matrix = true;
        self
    }

    /// From an input that says whether it is directed.
    pub fn declaring(listing: graph::Listing) -> Self {
        PyListing { remarks: Remarks { declared: listing.directed, ..Remarks::default() }, ..listing.into() }
    }

    pub fn whole(&mut self) -> PyResult<&mut graph::Listing> {
        self.inner.as_mut().ok_or_else(used_up)
    }
}

pub fn used_up() -> PyErr {
    InputError::new_err("a listing can be cleaned only once")
}

#[pymethods]
impl PyListing {
    #[new]
    fn new(
        ids: &Bound<'_, PyAny>,
        links: &Bound<'_, PyAny>,
        weights: Option<PyReadonlyArray1<'_, f64>>,
        directed: bool,
    ) -> PyResult<Self> {
        let weights = weights.map(|weights| weights.as_array().to_vec());
        Ok(graph::Listing { ids: node_ids(ids)?, links: links_of(links)?, weights, directed }.into())
    }

    /// The links are the cells of a matrix.
    #[getter]
    fn matrix(&self) -> bool {
        self.remarks.matrix
    }

    #[setter]
    fn set_matrix(&mut self, matrix: bool) {
        self.remarks.matrix = matrix;
    }

    /// Records that the input itself says whether its links have a direction.
    fn declare(&mut self, directed: bool) -> PyResult<()> {
        self.remarks.declared = directed;
        self.set_directed(directed)
    }

    /// Asks cleaning to record where each edge is first listed.
    fn trace_edges(&mut self) {
        self.remarks.traced = true;
    }

    /// Says how many pairs could be linked, for a network in which not all could.
    fn set_pairs(&mut self, pairs: u64) {
        self.remarks.pairs = Some(pairs);
    }

    #[getter]
    fn weighted(&mut self) -> PyResult<bool> {
        Ok(self.whole()?.weights.is_some()
            || self.cleaned.as_ref().is_some_and(|network| network.weights.is_some()))
    }

    #[getter]
    fn num_nodes(&mut self) -> PyResult<usize> {
        Ok(self.whole()?.ids.len())
    }

    #[getter]
    fn num_links(&mut self) -> PyResult<usize> {
        Ok(self.whole()?.links.len() + self.cleaned.as_ref().map_or(0, |network| network.graph.edge_count()))
    }

    fn node_ids<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let ids = &self.whole()?.ids;
        PyList::new(py, (0..ids.len()).map(|node| ids.get(node)))
    }

    fn links<'py>(&mut self, py: Python<'py>) -> PyResult<Array2<'py, u32>> {
        let links = &self.whole()?.links;
        links.as_flattened().to_pyarray(py).reshape([links.len(), 2])
    }

    fn weights<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Array1<'py, f64>>> {
        Ok(self.whole()?.weights.as_ref().map(|weights| weights.to_pyarray(py)))
    }

    fn set_weights(&mut self, weights: PyReadonlyArray1<'_, f64>) -> PyResult<()> {
        self.whole()?.weights = Some(weights.as_array().to_vec());
        Ok(())
    }

    fn set_directed(&mut self, directed: bool) -> PyResult<()> {
        self.whole()?.directed = directed;
        Ok(())
    }

    /// How many nodes are ever a source, and how many are ever a target.
    fn count_ends(&mut self, py: Python<'_>, threads: Option<usize>) -> PyResult<(usize, usize)> {
        let listing = self.whole()?;
        let used = run(py, threads, None, |control| listing.ends_used(control))?;
        Ok([0, 1].map(|side| used.iter().filter(|sides| sides[side]).count()).into())
    }

    /// Makes sources and targets different nodes, sources first, and returns how many sources there are.
    fn split_sides(&mut self, py: Python<'_>, threads: Option<usize>) -> PyResult<usize> {
        let listing = self.whole()?;
        run(py, threads, None, |control| split_sides(listing, control))
    }
}
