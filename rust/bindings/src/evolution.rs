//! `ntangle._core.evolution`: the events of a log, snapshots of them, and the regimes of a series.

use ntangle_core::evolution::events::{self, Events};
use ntangle_core::evolution::{regimes as cutting, snapshot};
use ntangle_core::graph::{Components, Twins};
use ntangle_core::measures::paths::Betweenness;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::arrays::{Array1, Array2, into_array2};
use crate::graph::{PyGraph, PyListing, selection_of};
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("SHORTEST_REGIME", cutting::SHORTEST)?;
    module.add("NO_LINK", events::NO_LINK)?;
    module.add_function(wrap_pyfunction!(take_events, module)?)?;
    module.add_function(wrap_pyfunction!(group, module)?)?;
    module.add_function(wrap_pyfunction!(by_time, module)?)?;
    module.add_function(wrap_pyfunction!(first_seen, module)?)?;
    module.add_function(wrap_pyfunction!(build, module)?)?;
    module.add_function(wrap_pyfunction!(betweenness, module)?)?;
    module.add_function(wrap_pyfunction!(regimes, module)?)
}

/// The links of some events, and their weights if they have any.
#[derive(FromPyObject)]
struct EventArrays<'py>(PyReadonlyArray2<'py, u32>, Option<PyReadonlyArray1<'py, f64>>);

impl EventArrays<'_> {
    fn view(&self) -> PyResult<Events<'_>> {
        let weights = self.1.as_ref().map(|weights| weights.as_slice()).transpose()?;
        Ok(Events { links: self.0.as_slice()?.as_chunks().0, weights })
    }
}

/// Moves the links and weights out of a listing, which keeps its nodes. Also says whether it is directed.
#[pyfunction]
fn take_events<'py>(
    py: Python<'py>,
    listing: &mut PyListing,
) -> PyResult<(Array2<'py, u32>, Option<Array1<'py, f64>>, bool)> {
    let listing = listing.whole()?;
    let weights = listing.weights.take().map(|weights| weights.into_pyarray(py));
    Ok((into_array2(py, std::mem::take(&mut listing.links))?, weights, listing.directed))
}

/// The fields of [`events::EventsByPeriod`], in order.
type GroupedArrays<'py> =
    (Array1<'py, i64>, Array2<'py, i64>, Option<Array2<'py, u32>>, Option<Array1<'py, f64>>);

#[pyfunction]
fn group<'py>(
    py: Python<'py>,
    events: EventArrays<'py>,
    times: PyReadonlyArray1<'py, i64>,
    bounds: PyReadonlyArray1<'py, i64>,
    threads: Option<usize>,
) -> PyResult<GroupedArrays<'py>> {
    let (events, times, bounds) = (events.view()?, times.as_slice()?, bounds.as_slice()?);
    let grouped = run(py, threads, None, |control| events::group(events, times, bounds, control))?;
    Ok((
        grouped.offsets.into_pyarray(py),
        into_array2(py, grouped.spans)?,
        grouped.links.map(|links| into_array2(py, links)).transpose()?,
        grouped.weights.map(|weights| weights.into_pyarray(py)),
    ))
}

#[pyfunction]
fn by_time<'py>(
    py: Python<'py>,
    events: EventArrays<'py>,
    times: PyReadonlyArray1<'py, i64>,
    threads: Option<usize>,
) -> PyResult<Array1<'py, u32>> {
    let (events, times) = (events.view()?, times.as_slice()?);
    Ok(run(py, threads, None, |control| events::by_time(events, times, control))?.into_pyarray(py))
}

#[pyfunction]
fn first_seen<'py>(
    py: Python<'py>,
    events: EventArrays<'py>,
    nodes: u32,
    directed: bool,
    threads: Option<usize>,
) -> PyResult<Array1<'py, u32>> {
    let events = events.view()?;
    let first =
        run(py, threads, None, |control| events::first_seen(events, nodes as usize, directed, control))?;
    Ok(first.into_pyarray(py))
}

/// The events of one snapshot, the repeats that were taken out of them, and the nodes to keep without a link.
#[derive(FromPyObject)]
struct PieceArrays<'py>(EventArrays<'py>, u64, Option<PyReadonlyArray1<'py, u32>>);

impl PieceArrays<'_> {
    fn view(&self) -> PyResult<snapshot::SnapshotEvents<'_>> {
        let nodes = self.2.as_ref().map_or(Ok(&[][..]), |nodes| nodes.as_slice())?;
        Ok(snapshot::SnapshotEvents { events: self.0.view()?, repeats: self.1, nodes })
    }
}

/// A graph for each piece, with the ids of `whole`. Its `origin` gives its nodes' positions there.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn build(
    py: Python<'_>,
    whole: &PyGraph,
    sides: Option<PyReadonlyArray1<'_, bool>>,
    pieces: Vec<PieceArrays<'_>>,
    directed: bool,
    counted: bool,
    selection: (Option<String>, Option<f64>, Option<f64>),
    threads: Option<usize>,
) -> PyResult<Vec<PyGraph>> {
    let pieces: Vec<_> = pieces.iter().map(PieceArrays::view).collect::<PyResult<_>>()?;
    let (negative, min_weight, density) = selection;

    let log = snapshot::LogSettings {
        ids: &whole.0.ids,
        sides: sides.as_ref().map(|sides| sides.as_slice()).transpose()?,
        directed,
        declared: whole.0.declared,
        counted,
        selection: selection_of(negative.as_deref(), min_weight, density),
    };
    run(py, threads, None, |control| {
        pieces.into_par_iter().map(|piece| snapshot::build(log, piece, control).map(PyGraph)).collect()
    })
}

/// The fields of [`cutting::Regimes`], in order.
type RegimeFields = (f64, f64, Vec<usize>, Vec<f64>, bool);

/// The best regimes of each row of `values`, which has a row of `scales` and one of `floors`.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn regimes(
    py: Python<'_>,
    values: PyReadonlyArray2<'_, f64>,
    scales: PyReadonlyArray2<'_, f64>,
    positions: PyReadonlyArray1<'_, i64>,
    floors: PyReadonlyArray1<'_, f64>,
    cost: f64,
    most: usize,
    threads: Option<usize>,
) -> PyResult<Vec<RegimeFields>> {
    let (positions, floors) = (positions.as_slice()?, floors.as_slice()?);
    let length = positions.len().max(1);
    let rows = values.as_slice()?.par_chunks(length).zip(scales.as_slice()?.par_chunks(length)).zip(floors);
    run(py, threads, None, |control| {
        rows.map(|((values, scales), &floor)| {
            let found =
                cutting::cut(cutting::Series { values, scales, positions, floor }, cost, most, control)?;
            Ok((found.steady, found.deviance, found.cuts, found.separations, found.gradual))
        })
        .collect()
    })
}

/// The betweenness of each node, or of each edge in order.
#[pyfunction]
fn betweenness<'py>(
    py: Python<'py>,
    graph: &PyGraph,
    of_nodes: bool,
    seed: u64,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Array1<'py, f64>> {
    let graph = &graph.0.graph;
    let found = run(py, threads, progress, |control| {
        let twins = Twins::of(graph, usize::MAX, control)?.unwrap_or_default();
        Betweenness::of(graph, &Components::of(graph, control)?, &twins, seed, control)
    })?;
    Ok(if of_nodes { found.nodes } else { found.edges }.into_pyarray(py))
}
