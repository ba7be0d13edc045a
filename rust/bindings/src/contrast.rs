//! `ntangle._core.contrast`: many responses under many null draws, and connected sets of edges.

use ntangle_core::contrast;
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::Array1;
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("LANES", contrast::LANES)?;
    module.add_function(wrap_pyfunction!(null_shares, module)?)?;
    module.add_function(wrap_pyfunction!(bins, module)?)?;
    module.add_function(wrap_pyfunction!(largest_subnetworks, module)?)?;
    module.add_function(wrap_pyfunction!(subnetwork_of_each_edge, module)?)
}

type Reduced<'py> = (Array1<'py, f32>, Array1<'py, u32>, Array1<'py, u64>, Array1<'py, u16>);

/// The maxima, counts, histogram and marks of the shares that draws x vectors x networks explain in
/// networks x responses.
#[pyfunction]
fn null_shares<'py>(
    py: Python<'py>,
    responses: PyReadonlyArray2<'_, f32>,
    floors: PyReadonlyArray1<'_, f32>,
    draws: PyReadonlyArray3<'_, f32>,
    threshold: f32,
    threads: Option<usize>,
) -> PyResult<Reduced<'py>> {
    let rank = draws.shape()[1];
    let (responses, floors, draws) = (responses.as_slice()?, floors.as_slice()?, draws.as_slice()?);
    let found = run(py, threads, None, |control| {
        contrast::null_shares(responses, floors, draws, rank, threshold, control)
    })?;
    Ok((
        found.maxima.into_pyarray(py),
        found.reached.into_pyarray(py),
        found.histogram.into_pyarray(py),
        found.marks.into_pyarray(py),
    ))
}

/// The bin of each share in the histogram of `null_shares`.
#[pyfunction]
fn bins<'py>(py: Python<'py>, shares: PyReadonlyArray1<'_, f32>) -> Array1<'py, usize> {
    shares.as_array().map(|&share| contrast::bin(share)).into_pyarray(py)
}

/// For each row of marks, the edges in the largest connected set that it marks.
#[pyfunction]
fn largest_subnetworks<'py>(
    py: Python<'py>,
    marks: PyReadonlyArray2<'_, u16>,
    ends: PyReadonlyArray2<'_, u32>,
    threads: Option<usize>,
) -> PyResult<Array1<'py, u32>> {
    let (marks, ends) = (marks.as_slice()?, ends.as_slice()?.as_chunks().0);
    let sizes = run(py, threads, None, |control| contrast::largest_subnetworks(marks, ends, control))?;
    Ok(sizes.into_pyarray(py))
}

/// A number for each edge, shared by the edges of one connected set.
#[pyfunction]
fn subnetwork_of_each_edge<'py>(
    py: Python<'py>,
    ends: PyReadonlyArray2<'_, u32>,
) -> PyResult<Array1<'py, u32>> {
    let ends = ends.as_slice()?.as_chunks().0;
    let numbers = run(py, Some(1), None, |control| contrast::subnetwork_of_each_edge(ends, control))?;
    Ok(numbers.into_pyarray(py))
}
