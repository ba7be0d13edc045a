//! Delimited text: rows to look at, edge tables and matrices.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use ntangle_core::text::number::{self, Decimal};
use ntangle_core::text::rows::{self, RowReader};
use ntangle_core::text::{self, edges, matrix, plain_list};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;

use super::{PyLimits, column};
use crate::graph::PyListing;
use crate::run::{run, to_python};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(split_rows, module)?)?;
    module.add_function(wrap_pyfunction!(row_widths, module)?)?;
    module.add_function(wrap_pyfunction!(line_number, module)?)?;
    module.add_function(wrap_pyfunction!(parse_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(read_edges, module)?)?;
    module.add_function(wrap_pyfunction!(read_plain_lists, module)?)?;
    module.add_function(wrap_pyfunction!(read_matrix, module)?)
}

/// Python's `Dialect`. A space stands for any run of spaces and tabs.
#[derive(FromPyObject, Clone, Copy)]
struct PyDialect {
    separator: char,
    quote: char,
    hash_values: bool,
}

impl From<PyDialect> for rows::Dialect {
    fn from(PyDialect { separator, quote, hash_values }: PyDialect) -> Self {
        rows::Dialect {
            separator: (separator != ' ').then_some(separator as u8),
            quote: quote as u8,
            hash_values,
        }
    }
}

fn decimal(mark: Option<char>) -> Decimal {
    mark.map_or(Decimal::Unknown, |mark| if mark == ',' { Decimal::Comma } else { Decimal::Point })
}

/// Up to `count` rows that start from `start` and before `stop`, and where each starts, then where they end.
#[pyfunction]
fn split_rows<'py>(
    py: Python<'py>,
    text: &[u8],
    dialect: PyDialect,
    start: usize,
    stop: usize,
    count: usize,
) -> PyResult<(Bound<'py, PyList>, Vec<usize>)> {
    let mut rows = RowReader::new(text, start.min(text.len()), dialect.into());
    let (found, mut starts) = (PyList::empty(py), Vec::new());
    while starts.len() < count && rows.advance(stop.min(text.len())).map_err(to_python)? {
        py.check_signals()?;
        found.append(PyList::new(py, rows.fields.iter().map(|field| String::from_utf8_lossy(field)))?)?;
        starts.push(rows.start);
    }
    starts.push(rows.at);
    Ok((found, starts))
}

/// The number of fields in each of the first rows, as far as they can be read.
#[pyfunction]
fn row_widths(text: &[u8], dialect: PyDialect, start: usize, count: usize) -> Vec<usize> {
    let mut rows = RowReader::new(text, start.min(text.len()), dialect.into());
    std::iter::from_fn(|| (rows.advance(text.len()) == Ok(true)).then_some(rows.fields.len()))
        .take(count)
        .collect()
}

#[pyfunction]
fn line_number(text: &[u8], at: usize) -> usize {
    text::line_number(text, at)
}

/// The value of each cell, NaN for a missing one, or `None` unless all are numbers.
#[pyfunction]
fn parse_numbers<'py>(
    cells: &Bound<'py, PyAny>,
    mark: Option<char>,
) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
    let parse =
        |cell: PyResult<Bound<PyAny>>| Ok(number::parse(cell?.extract::<&str>()?.as_bytes(), decimal(mark)));
    let values: PyResult<Option<Vec<f64>>> = cells.try_iter()?.map(parse).collect();
    Ok(values?.map(|values| values.into_pyarray(cells.py())))
}

/// Python's `EdgeLayout`.
#[derive(FromPyObject)]
struct PyEdgeLayout {
    dialect: PyDialect,
    start: usize,
    width: (usize, usize),
    ends: [usize; 2],
    float_ids: [bool; 2],
    header: Option<[String; 2]>,
    weight: Option<usize>,
    weight_key: Option<String>,
    decimal: Option<char>,
    extras: Vec<usize>,
    names: Option<usize>,
}

type Edges<'py> = (PyListing, Vec<Bound<'py, PyAny>>, Bound<'py, PyArray1<usize>>, usize);

/// The listing, the extra columns, where each of their rows starts, and the comments that could be rows.
#[pyfunction]
fn read_edges<'py>(
    py: Python<'py>,
    text: &[u8],
    layout: PyEdgeLayout,
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Edges<'py>> {
    let PyEdgeLayout {
        dialect,
        start,
        width,
        ends,
        float_ids,
        header,
        weight,
        weight_key,
        decimal: mark,
        extras,
        names,
    } = layout;
    let (dialect, decimal) = (dialect.into(), decimal(mark));
    let layout = edges::EdgeLayout {
        dialect,
        start,
        width,
        ends,
        float_ids,
        header,
        weight,
        weight_key,
        decimal,
        extras,
        names,
    };
    let table = run(py, threads, None, |control| edges::read(text, &layout, limits.into(), control))?;
    let extras = table.extras.into_iter().map(|values| column(py, values)).collect::<PyResult<_>>()?;
    Ok((table.listing.into(), extras, table.starts.into_pyarray(py), table.tight_comments))
}

/// A file's place in the call, its links, any third column, and its `ends` and `first`.
type Member<'py> = (usize, PyListing, Option<Bound<'py, PyArray1<f64>>>, [usize; 2], Option<[String; 2]>);
/// The length of the lines above the links, and the files.
type FamilyMembers<'py> = (usize, Vec<Member<'py>>);

/// Reads the files of under `most` bytes that are plain edge lists, in parallel, and sorts them into families.
#[pyfunction]
fn read_plain_lists(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    most: usize,
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Vec<FamilyMembers<'_>>> {
    let lists: Vec<_> = run(py, threads, None, |control| {
        let read = |text: &mut Vec<u8>, path: &PathBuf| {
            control.check()?;
            text.clear();
            let size = File::open(path).and_then(|file| file.take(most as u64).read_to_end(text));
            Ok(size
                .ok()
                .filter(|&size| size < most)
                .and_then(|_| plain_list::read(text, limits.into(), control)))
        };
        paths.par_iter().map_init(|| Vec::with_capacity(most), read).collect()
    })?;
    let mut families = HashMap::<_, Vec<_>>::new();
    for (place, list) in lists.into_iter().enumerate() {
        if let Some(plain_list::PlainList { family, mut listing, ends, first }) = list {
            let third = listing.weights.take().map(|values| values.into_pyarray(py));
            families.entry(family).or_default().push((place, listing.into(), third, ends, first));
        }
    }
    Ok(families.into_iter().map(|(family, members)| (family.opening.len(), members)).collect())
}

/// Python's `MatrixLayout`.
#[derive(FromPyObject)]
struct PyMatrixLayout {
    dialect: PyDialect,
    start: usize,
    labels: Option<usize>,
    first: usize,
    columns: usize,
    decimal: Option<char>,
}

type Cells<'py> = (usize, Bound<'py, PyList>, Bound<'py, PyArray2<u32>>, Bound<'py, PyArray1<f64>>);

/// The number of rows, their labels, and the places and values of the cells that are links.
#[pyfunction]
fn read_matrix<'py>(
    py: Python<'py>,
    text: &[u8],
    layout: PyMatrixLayout,
    limits: PyLimits,
    threads: Option<usize>,
) -> PyResult<Cells<'py>> {
    let PyMatrixLayout { dialect, start, labels, first, columns, decimal: mark } = layout;
    let layout = matrix::MatrixLayout {
        dialect: dialect.into(),
        start,
        labels,
        first,
        columns,
        decimal: decimal(mark),
    };
    let matrix = run(py, threads, None, |control| matrix::read(text, &layout, limits.into(), control))?;
    let cells = matrix.cells.into_flattened().into_pyarray(py).reshape([matrix.values.len(), 2])?;
    Ok((matrix.rows, PyList::new(py, matrix.labels.strings())?, cells, matrix.values.into_pyarray(py)))
}
