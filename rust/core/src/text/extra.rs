//! A further column of an edge table, such as its times.

use super::{AttributeColumn, AttributeValues, Kind, Texts, number};
use crate::{Control, Result};

/// The column's cells in one stretch. They are kept as integers up to the first that is anything else.
#[derive(Debug, Clone, Default)]
pub struct ExtraColumn {
    pub integers: Vec<i64>,
    pub rest: Texts,
}

impl ExtraColumn {
    pub fn push(&mut self, cell: &[u8]) {
        match number::plain_integer(cell).filter(|_| self.rest.is_empty()) {
            Some(value) => self.integers.push(value as i64),
            None => self.rest.push(cell),
        }
    }

    pub fn joined(parts: Vec<ExtraColumn>, kind: Kind, control: Control) -> Result<AttributeValues> {
        if parts.iter().all(|part| part.rest.is_empty()) {
            let mut parts = parts.into_iter().map(|part| part.integers);
            let mut all = parts.next().unwrap_or_default();
            parts.for_each(|part| all.extend(part));
            return Ok(AttributeValues::Integers(all));
        }
        let mut column = AttributeColumn::new(b"", kind);
        for part in parts {
            control
                .for_each(part.integers, |value| column.set(column.filled(), value.to_string().as_bytes()))?;
            control.for_each(part.rest.iter(), |cell| column.set(column.filled(), cell))?;
        }
        Ok(column.values(column.filled()))
    }
}
