//! The values of one attribute: collected as text, and given a type once all are known.

use super::interner::Texts;
use super::number::{self, Decimal};

/// What the file says the values are. Values that belie it stay text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Number,
    Flag,
    Text,
}

#[derive(Debug, Clone, Default)]
pub struct AttributeColumn {
    pub name: String,
    pub kind: Kind,
    pub default: Vec<u8>,
    rows: Vec<u32>,
    cells: Texts,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AttributeValues {
    Integers(Vec<i64>),
    /// NaN where missing.
    Numbers(Vec<f64>),
    Flags(Vec<Option<bool>>),
    /// Empty where missing.
    Text(Texts),
}

impl AttributeColumn {
    pub fn new(name: &[u8], kind: Kind) -> Self {
        AttributeColumn { name: String::from_utf8_lossy(name).into(), kind, ..AttributeColumn::default() }
    }

    /// A later value for a row replaces an earlier one.
    pub fn set(&mut self, row: usize, cell: &[u8]) {
        self.rows.push(row as u32);
        self.cells.push(cell);
    }

    /// How many values were set.
    pub fn filled(&self) -> usize {
        self.rows.len()
    }

    pub fn values(&self, count: usize) -> AttributeValues {
        let mut latest = vec![u32::MAX; count];
        for (&row, index) in self.rows.iter().zip(0..).filter(|(row, _)| (**row as usize) < count) {
            latest[row as usize] = index;
        }
        let cell =
            |&index: &u32| if index == u32::MAX { &self.default } else { self.cells.get(index as usize) };
        let cells = || latest.iter().map(cell);
        let integer = |cell: &[u8]| std::str::from_utf8(cell).ok()?.parse().ok();
        let real = |cell| number::parse(cell, Decimal::Unknown);
        let flag = |cell| real(cell).map(|value| (!value.is_nan()).then_some(value != 0.0));
        let typed = match self.kind {
            Kind::Number => (cells().map(integer).collect::<Option<_>>().map(AttributeValues::Integers))
                .or_else(|| cells().map(real).collect::<Option<_>>().map(AttributeValues::Numbers)),
            Kind::Flag => cells().map(flag).collect::<Option<_>>().map(AttributeValues::Flags),
            Kind::Text => None,
        };
        typed.unwrap_or_else(|| {
            let mut texts = Texts::default();
            cells().for_each(|cell| texts.push(cell));
            AttributeValues::Text(texts)
        })
    }
}
