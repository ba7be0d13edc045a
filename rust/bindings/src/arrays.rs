//! Short names for the NumPy arrays that the bindings return.

use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

pub type Array1<'py, T> = Bound<'py, PyArray1<T>>;
pub type Array2<'py, T> = Bound<'py, PyArray2<T>>;

/// Hands the rows to NumPy without a copy, as an array of `N` columns.
pub fn into_array2<T: Element, const N: usize>(py: Python<'_>, rows: Vec<[T; N]>) -> PyResult<Array2<'_, T>> {
    let count = rows.len();
    rows.into_flattened().into_pyarray(py).reshape([count, N])
}
