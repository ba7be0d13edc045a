//! Loops over the Python objects of other libraries' graphs. They hold the GIL, so they watch for Ctrl-C.

use ntangle_core::Control;
use ntangle_core::graph::{self, NodeIds, Square};
use ntangle_core::text::number::{self, Decimal};
use ntangle_core::text::{self, from_integer_pairs};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyString, PyTuple};

use crate::graph::{PyListing, pause};
use crate::run::{InputError, run, to_python};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(from_adjacency, module)?)?;
    module.add_function(wrap_pyfunction!(from_id_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(from_square, module)?)?;
    module.add_function(wrap_pyfunction!(named_weights, module)?)?;
    module.add_function(wrap_pyfunction!(as_weights, module)?)?;
    module.add_function(wrap_pyfunction!(payload_columns, module)?)
}

/// Visits the items of a mapping, which is nearly always a dict.
fn each_item<'py>(
    mapping: &Bound<'py, PyAny>,
    mut visit: impl FnMut(Bound<'py, PyAny>, Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    if let Ok(dict) = mapping.cast_exact::<PyDict>() {
        return dict.iter().try_for_each(|(key, value)| visit(key, value));
    }
    mapping.call_method0("items")?.try_iter()?.try_for_each(|item| {
        let (key, value) = item?.extract()?;
        visit(key, value)
    })
}

/// A NetworkX graph, from its nodes and its `adjacency()`. Also gives the links' dicts, unless all are empty.
#[pyfunction]
fn from_adjacency<'py>(
    nodes: &Bound<'py, PyList>,
    adjacency: &Bound<'py, PyAny>,
    directed: bool,
    parallel: bool,
) -> PyResult<(PyListing, Option<Bound<'py, PyList>>)> {
    let py = nodes.py();
    let integer = |node: Bound<PyAny>| node.cast_exact::<PyInt>().ok()?.extract().ok();
    let ids = match nodes.iter().map(integer).collect() {
        Some(values) => NodeIds::integers(values),
        None => {
            let texts: PyResult<Vec<_>> = nodes.iter().map(|node| node.str()).collect();
            NodeIds::text(texts?.iter().map(|text| text.to_string_lossy()))
        }
    };
    let places = PyDict::new(py);
    let first = if let NodeIds::Range { first, .. } = ids { Some(first) } else { None };
    if first.is_none() {
        nodes
            .iter()
            .enumerate()
            .try_for_each(|(place, node)| pause(py, place).and_then(|()| places.set_item(node, place)))?;
    }
    let place = |node: &Bound<'py, PyAny>| match first {
        // An edge may name the node 1 as 1.0, or as a NumPy integer.
        Some(first) => {
            Ok(node.extract().or_else(|_| node.extract::<f64>().map(|id| id as i64))?.wrapping_sub(first)
                as u32)
        }
        None => places.as_any().get_item(node)?.extract::<u32>(),
    };
    let (mut links, mut payloads) = (Vec::new(), None::<Bound<PyList>>);
    for (index, row) in adjacency.try_iter()?.enumerate() {
        pause(py, index)?;
        let (node, neighbours): (Bound<PyAny>, Bound<PyAny>) = row?.extract()?;
        let u = place(&node)?;
        each_item(&neighbours, |neighbour, data| {
            let v = place(&neighbour)?;
            let mut add = |data: Bound<'py, PyAny>| {
                if payloads.is_none() && !data.cast::<PyDict>().is_ok_and(|dict| dict.is_empty()) {
                    payloads = Some(PyList::new(py, vec![(); links.len()].into_iter().map(|()| py.None()))?);
                }
                links.push([u, v]);
                pause(py, links.len())?;
                payloads.as_ref().map_or(Ok(()), |payloads| payloads.append(data))
            };
            match (directed || u <= v, parallel) {
                (false, _) => Ok(()),
                (true, false) => add(data),
                (true, true) => each_item(&data, |_, data| add(data)),
            }
        })?;
    }
    Ok((PyListing::declaring(graph::Listing { ids, links, weights: None, directed }), payloads))
}

/// Two columns whose values are the ids.
#[pyfunction]
fn from_id_pairs(
    py: Python<'_>,
    sources: PyReadonlyArray1<'_, i64>,
    targets: PyReadonlyArray1<'_, i64>,
    threads: Option<usize>,
) -> PyResult<PyListing> {
    let (sources, targets) = (sources.as_array(), targets.as_array());
    let pairs = (0..sources.len().min(targets.len())).map(|row| [sources[row], targets[row]]);
    let (ids, links) = run(py, threads, None, |control| from_integer_pairs(pairs, control))?;
    Ok(graph::Listing { ids, links, weights: None, directed: true }.into())
}

/// A square matrix in C order. Its weights are dropped if all are 1, unless `weighted`.
#[pyfunction]
fn from_square(
    py: Python<'_>,
    matrix: PyReadonlyArray2<'_, f64>,
    weighted: bool,
    threads: Option<usize>,
) -> PyResult<PyListing> {
    /// Up to this many cells take a few milliseconds, which handing them to the pool would add much to.
    const QUICK: usize = 1 << 20;
    let (cells, side) = (matrix.as_slice()?, matrix.shape()[0]);
    if cells.len() != side * side || !matrix.is_c_contiguous() {
        return Err(InputError::new_err("the matrix must be square and in C order"));
    }
    let work = |control: Control| graph::of_square(cells, side, weighted, control);
    let square = match cells.len() {
        ..QUICK => work(Control::unwatched()).map_err(to_python)?,
        _ => run(py, threads, None, work)?,
    };
    Ok(match square {
        Square::Asymmetric(listing) => PyListing::from(listing).of_matrix(),
        Square::Symmetric(network) => {
            let nodes = graph::Listing::unweighted(network.ids.clone(), Vec::new());
            PyListing { cleaned: Some(network), ..nodes.into() }
        }
    })
}

/// `None` and the usual words for a missing value are NaN.
fn weight_of(value: &Bound<'_, PyAny>) -> PyResult<f64> {
    let weight = match value.cast::<PyString>() {
        Err(_) if value.is_none() => Some(f64::NAN),
        Err(_) => value.extract().ok(),
        Ok(text) => number::parse(text.to_string_lossy().trim().as_bytes(), Decimal::Unknown),
    };
    let missing = || number::is_missing(value.to_string().as_bytes()).then_some(f64::NAN);
    weight
        .or_else(missing)
        .ok_or_else(|| InputError::new_err(format!("the weight {value:?} is not a number")))
}

#[pyfunction]
fn as_weights<'py>(values: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let py = values.py();
    let weights = values
        .try_iter()?
        .enumerate()
        .map(|(index, value)| pause(py, index).and_then(|()| weight_of(&value?)));
    Ok(weights.collect::<PyResult<Vec<_>>>()?.into_pyarray(py))
}

/// What each dict holds under the first of `keys` that it has, or `None` if no dict has any. Also whether any
/// payload has more to it, which spares most graphs a second pass for attributes.
#[pyfunction]
fn named_weights<'py>(
    payloads: &Bound<'py, PyList>,
    keys: &Bound<'py, PyTuple>,
) -> PyResult<(Option<Bound<'py, PyArray1<f64>>>, bool)> {
    let (mut weights, mut has_more) = (None, false);
    for (index, payload) in payloads.iter().enumerate() {
        pause(payloads.py(), index)?;
        if payload.is_none() {
            continue;
        }
        let Ok(dict) = payload.cast::<PyDict>() else {
            has_more |= payload.is_instance_of::<PyString>();
            continue;
        };
        let value = keys.iter().find_map(|key| dict.get_item(key).transpose());
        has_more |= dict.len() > usize::from(value.is_some());
        if let Some(value) = value
            && let Some(weight) = weights.get_or_insert_with(|| vec![f64::NAN; payloads.len()]).get_mut(index)
        {
            *weight = weight_of(&value?)?;
        }
    }
    Ok((weights.map(|weights| weights.into_pyarray(payloads.py())), has_more))
}

/// A list for each key of the dict payloads, with `None` where a payload lacks it. Strings go under `label`.
///
/// Keys in `skipped` are left out. `None` if the lists would have more than `most` cells beyond
/// [`text::CELLS_A_VALUE`] for each value, as when each payload has keys of its own.
#[pyfunction]
fn payload_columns<'py>(
    payloads: &Bound<'py, PyList>,
    skipped: &Bound<'py, PyTuple>,
    most: usize,
) -> PyResult<Option<Bound<'py, PyDict>>> {
    let py = payloads.py();
    let (columns, mut allowed) = (PyDict::new(py), None);
    let count_values = || {
        let values = payloads.iter().map(|payload| payload.cast::<PyDict>().map_or(1, |dict| dict.len()));
        most.saturating_add(text::CELLS_A_VALUE * values.sum::<usize>())
    };
    let mut set = |index: usize, key: &Bound<'py, PyAny>, value: &Bound<'py, PyAny>| -> PyResult<bool> {
        if skipped.contains(key)? {
            return Ok(true);
        }
        let column = match columns.get_item(key)? {
            Some(column) => column,
            None if (columns.len() + 1) * payloads.len() > *allowed.get_or_insert_with(count_values) => {
                return Ok(false);
            }
            None => {
                let column = PyList::new(py, (0..payloads.len()).map(|_| py.None()))?.into_any();
                columns.set_item(key, &column)?;
                column
            }
        };
        column.set_item(index, value).map(|()| true)
    };
    for (index, payload) in payloads.iter().enumerate() {
        pause(py, index)?;
        if let Ok(dict) = payload.cast::<PyDict>() {
            for (key, value) in dict {
                if !set(index, &key, &value)? {
                    return Ok(None);
                }
            }
        } else if payload.is_instance_of::<PyString>() && !set(index, pyo3::intern!(py, "label"), &payload)? {
            return Ok(None);
        }
    }
    Ok(Some(columns))
}
