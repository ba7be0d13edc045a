//! The body of a dense matrix, kept as its cells that are neither zero nor missing.

use super::number::{self, Decimal};
use super::rows::{Dialect, in_stretches};
use super::{Limits, Texts};
use crate::{Control, Result};

#[derive(Debug, Clone)]
pub struct MatrixLayout {
    pub dialect: Dialect,
    /// Where the first row starts.
    pub start: usize,
    /// The column of the rows' labels.
    pub labels: Option<usize>,
    /// The first column of values, and how many there are.
    pub first: usize,
    pub columns: usize,
    pub decimal: Decimal,
}

#[derive(Debug, Default)]
pub struct MatrixCells {
    pub rows: usize,
    pub labels: Texts,
    /// Row and column.
    pub cells: Vec<[u32; 2]>,
    pub values: Vec<f64>,
}

pub fn read(text: &[u8], layout: &MatrixLayout, limits: Limits, control: Control) -> Result<MatrixCells> {
    let (first, width) = (layout.first, layout.first + layout.columns);
    let stretches = in_stretches(text, layout.start, layout.dialect, |rows, stop| {
        let mut part = MatrixCells::default();
        while rows.advance(stop)? {
            rows.check_width(width, width)?;
            if let Some(label) = layout.labels.and_then(|column| rows.fields.get(column)) {
                part.labels.push(label);
            }
            for (cell, column) in rows.fields[first..width].iter().zip(0..) {
                let value = number::required(cell, layout.decimal, "the matrix cell");
                let value = value.map_err(|problem| rows.fault(problem))?;
                if value != 0.0 && !value.is_nan() {
                    part.cells.push([part.rows as u32, column]);
                    part.values.push(value);
                }
            }
            part.rows += 1;
            limits.check(part.rows as u64, part.cells.len() as u64)?;
            control.check()?;
        }
        Ok(part)
    })?;
    let mut stretches = stretches.into_iter();
    let mut matrix = stretches.next().unwrap_or_default();
    for part in stretches {
        matrix.cells.extend(part.cells.iter().map(|&[row, column]| [row + matrix.rows as u32, column]));
        matrix.values.extend(part.values);
        part.labels.iter().for_each(|label| matrix.labels.push(label));
        matrix.rows += part.rows;
    }
    Ok(matrix)
}
