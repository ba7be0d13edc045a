//! `ntangle._core.metrics`: the descriptors of any [`Kernel`], and the distances between them.

use std::sync::Arc;

use ntangle_core::distance::{Descriptor, ID_BINS, Input, Kernel, Traits};
use ntangle_core::graph::Components;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1, ToPyArray};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::arrays::Array1;
use crate::distances::layout_named;
use crate::graph::PyGraph;
use crate::run::{InputError, run, to_python_at};

/// Every kernel, under the name that the `part` of its Python record gives.
const KERNELS: &[&[(&str, &dyn Kernel)]] =
    &[ntangle_core::descriptors::KERNELS, ntangle_core::aligned::KERNELS];

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("ID_BINS", ID_BINS)?;
    module.add_class::<Descriptors>()?;
    module.add_function(wrap_pyfunction!(describe, module)?)?;
    module.add_function(wrap_pyfunction!(join, module)?)?;
    module.add_function(wrap_pyfunction!(largest_components, module)?)?;
    module.add_function(wrap_pyfunction!(pairs, module)?)?;
    module.add_function(wrap_pyfunction!(seconds, module)?)?;
    module.add_function(wrap_pyfunction!(traits, module)?)
}

fn kernel_named(name: &str) -> PyResult<&'static dyn Kernel> {
    let found = KERNELS.iter().copied().flatten().find(|(own, _)| *own == name);
    found
        .map(|&(_, kernel)| kernel)
        .ok_or_else(|| InputError::new_err(format!("there is no kernel {name:?}")))
}

/// A list of descriptors. They can be large, so lists share them and never copy them.
#[pyclass(module = "ntangle._core.metrics", frozen)]
pub struct Descriptors(pub Vec<Arc<Descriptor>>);

impl Descriptors {
    fn at(&self, row: usize) -> PyResult<&Arc<Descriptor>> {
        self.0.get(row).ok_or_else(|| PyIndexError::new_err("there is no such descriptor"))
    }
}

#[pymethods]
impl Descriptors {
    /// Reads what `pack` wrote.
    #[new]
    fn new(py: Python<'_>, packed: &[u8]) -> PyResult<Self> {
        let malformed = || PyValueError::new_err("its descriptors are malformed");
        let (mut words, []) = packed.as_chunks() else { return Err(malformed()) };
        let mut descriptors = Vec::new();
        while !words.is_empty() {
            py.check_signals()?;
            descriptors.push(Arc::new(Descriptor::take_from(&mut words).ok_or_else(malformed)?));
        }
        Ok(Descriptors(descriptors))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    /// Copies of the keys and the values of one.
    fn get<'py>(&self, py: Python<'py>, row: usize) -> PyResult<(Array1<'py, u64>, Array1<'py, f64>)> {
        self.at(row).map(|one| (one.keys.to_pyarray(py), one.values.to_pyarray(py)))
    }

    fn errors<'py>(&self, py: Python<'py>) -> Array1<'py, f64> {
        PyArray1::from_iter(py, self.0.iter().map(|one| one.error))
    }

    /// The number of keys and values in each.
    fn lengths<'py>(&self, py: Python<'py>) -> Array1<'py, i64> {
        PyArray1::from_iter(py, self.0.iter().map(|one| (one.keys.len() + one.values.len()) as i64))
    }

    fn take(&self, rows: PyReadonlyArray1<'_, i64>) -> PyResult<Descriptors> {
        let taken = rows.as_slice()?.iter().map(|&row| self.at(row as usize).cloned());
        taken.collect::<PyResult<_>>().map(Descriptors)
    }

    /// Bytes that can be cut between any two descriptors, and joined again.
    fn pack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let words: usize = self.0.iter().map(|one| one.words().count()).sum();
        PyBytes::new_with(py, 8 * words, |bytes| {
            let mut places = bytes.as_chunks_mut().0.iter_mut();
            self.0.iter().try_for_each(|one| {
                one.words().zip(&mut places).for_each(|(word, place)| *place = word.to_le_bytes());
                py.check_signals()
            })
        })
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((self.pack(py)?,))
    }
}

#[pyfunction]
fn join(lists: Vec<Bound<'_, Descriptors>>) -> Descriptors {
    Descriptors(lists.iter().flat_map(|list| &list.get().0).cloned().collect())
}

/// The descriptor of each graph. An error is raised with the position of its graph as `index`.
///
/// `labels` has a hash for each node of each graph, end to end.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn describe(
    py: Python<'_>,
    kernel: &str,
    graphs: Vec<Bound<'_, PyGraph>>,
    labels: Option<PyReadonlyArray1<'_, u64>>,
    weighted: bool,
    directed: bool,
    tolerance: f64,
    seed: u64,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Descriptors> {
    let kernel = kernel_named(kernel)?;
    let mut labels = labels.as_ref().map(|labels| labels.as_slice()).transpose()?;
    let inputs: Vec<_> = (graphs.iter().map(|graph| &graph.get().0))
        .map(|network| {
            let labels = labels.as_mut().and_then(|rest| rest.split_off(..network.graph.node_count()));
            Input { network, weighted, directed, labels, tolerance, seed }
        })
        .collect();
    let described: Vec<_> = run(py, threads, progress, |control| {
        // Progress is counted here, a network at a time, so that a kernel need not report any.
        let describe = |&input| {
            let descriptor = kernel.describe(input, control.part(0.0));
            control.advance(1.0 / inputs.len() as f64).and(descriptor)
        };
        let described = inputs.par_iter().with_max_len(1).map(describe).collect();
        control.check().map(|()| described)
    })?;
    let kept = described
        .into_iter()
        .enumerate()
        .map(|(index, descriptor)| descriptor.map(Arc::new).map_err(|error| to_python_at(py, error, index)));
    kept.collect::<PyResult<_>>().map(Descriptors)
}

/// For each graph, roughly the seconds that describing it would take on one core, or zero without an
/// estimate.
#[pyfunction]
fn seconds(
    py: Python<'_>,
    kernel: &str,
    graphs: Vec<Py<PyGraph>>,
    directed: bool,
    threads: Option<usize>,
) -> PyResult<Vec<f64>> {
    let kernel = kernel_named(kernel)?;
    run(py, threads, None, |control| {
        let inputs = graphs.par_iter().map(|graph| &graph.get().0);
        inputs
            .map(|network| Input {
                network,
                weighted: false,
                directed,
                labels: None,
                tolerance: 0.0,
                seed: 0,
            })
            .map(|input| kernel.seconds(input, control))
            .collect()
    })
}

/// As `distances.pairs`, between descriptors.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn pairs(
    py: Python<'_>,
    kernel: &str,
    descriptors: &Descriptors,
    layout: &str,
    first: PyReadonlyArray1<'_, u32>,
    second: PyReadonlyArray1<'_, u32>,
    mut out: PyReadwriteArray1<'_, f64>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<()> {
    let kernel = kernel_named(kernel)?;
    let (first, second, out) = (first.as_slice()?, second.as_slice()?, out.as_slice_mut()?);
    let views = first.iter().chain(second).map(|&row| descriptors.at(row as usize).map(|one| one.view()));
    let (rows, layout) = (views.collect::<PyResult<Vec<_>>>()?, layout_named(layout, first.len()));
    run(py, threads, progress, |control| {
        layout.fill(rows.len(), out, control, |lines| kernel.distances(&rows, lines, control))
    })
}

#[pyfunction]
fn largest_components<'py>(
    py: Python<'py>,
    graphs: Vec<Bound<'py, PyGraph>>,
    threads: Option<usize>,
) -> PyResult<Array1<'py, i64>> {
    let graphs: Vec<_> = graphs.iter().map(|graph| &graph.get().0.graph).collect();
    let largest: Vec<i64> = run(py, threads, None, |control| {
        graphs.par_iter().map(|graph| Ok(Components::of(graph, control)?.largest().into())).collect()
    })?;
    Ok(largest.into_pyarray(py))
}

/// For each graph in turn, the fields of its [`Traits`] as whole numbers.
#[pyfunction]
fn traits<'py>(
    py: Python<'py>,
    graphs: Vec<Bound<'py, PyGraph>>,
    threads: Option<usize>,
) -> PyResult<Array1<'py, u32>> {
    let networks: Vec<_> = graphs.iter().map(|graph| &graph.get().0).collect();
    let traits: Vec<_> = run(py, threads, None, |_| Ok(networks.into_par_iter().map(Traits::of).collect()))?;
    let numbers = traits.into_iter().flat_map(|one: Traits| {
        let flags = [one.has_weights, one.weights_differ, one.has_direction, one.has_names].map(u32::from);
        flags.into_iter().chain(one.id_bins).chain(one.neighbour_bins)
    });
    Ok(PyArray1::from_iter(py, numbers))
}
