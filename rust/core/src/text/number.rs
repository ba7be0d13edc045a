//! Numbers as people and spreadsheets write them.

/// What marks the fraction in a file, as far as its other values tell. It settles `1,234` and `1.234`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
    Unknown,
}

const MISSING: [&str; 12] =
    ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", ".", "?", "\u{2013}"];

pub fn is_missing(cell: &[u8]) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

pub fn flag(cell: &[u8]) -> Option<bool> {
    [false, true].into_iter().find(|&value| cell.eq_ignore_ascii_case(if value { b"true" } else { b"false" }))
}

/// The value of a cell of up to 18 digits and nothing else, which always fits an `i64`.
#[inline]
pub fn digits(cell: &[u8]) -> Option<u64> {
    let step = |value: u64, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'));
    if (1..=18).contains(&cell.len()) { cell.iter().try_fold(0, step) } else { None }
}

/// As [`digits`], but without a leading zero, so that the cell can be written again from its value.
#[inline]
pub fn plain_integer(cell: &[u8]) -> Option<u64> {
    digits(cell).filter(|_| cell[0] != b'0' || cell.len() == 1)
}

/// The value of a cell, NaN if it is missing, or `None` if it is no number or could be two.
#[inline]
pub fn parse(cell: &[u8], decimal: Decimal) -> Option<f64> {
    if let Some(whole) = digits(cell) {
        return Some(whole as f64);
    }
    if decimal != Decimal::Comma
        && let Some(value) = short_decimal(cell)
    {
        return Some(value);
    }
    let text = std::str::from_utf8(cell).ok()?;
    if !(decimal == Decimal::Comma && is_grouped(text, '.'))
        && let Ok(value) = text.parse()
    {
        return Some(value);
    }
    if is_missing(cell) {
        return Some(f64::NAN);
    }
    let localised = || localised(&text.replace('\u{2212}', "-"), decimal);
    flag(cell).map(f64::from).or_else(|| hexadecimal(text)).or_else(localised)
}

/// `0x1.8p+1`, as graph-tool writes its floats.
fn hexadecimal(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (digits, exponent) = text.strip_prefix("0x")?.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    Some(sign * mantissa as f64 / 16f64.powi(fraction.len() as i32) * 2f64.powi(exponent.parse().ok()?))
}

/// Up to 15 digits around a point. Both terms of the division are exact, so it is rounded correctly.
#[inline]
fn short_decimal(cell: &[u8]) -> Option<f64> {
    let point = cell.iter().position(|&byte| byte == b'.').filter(|_| cell.len() <= 16)?;
    let scale = 10u64.pow((cell.len() - point - 1) as u32);
    Some((digits(&cell[..point])? * scale + digits(&cell[point + 1..])?) as f64 / scale as f64)
}

/// As [`parse`], or else why the cell, which the message calls `what`, is no number.
#[inline]
pub(super) fn required(cell: &[u8], decimal: Decimal, what: &str) -> super::Parsed<f64> {
    parse(cell, decimal).ok_or_else(|| refusal(cell, what))
}

#[cold]
fn refusal(cell: &[u8], what: &str) -> String {
    let problem = match parse(cell, Decimal::Point) {
        Some(_) => "could have a decimal comma or a thousands separator; save the file without either",
        None => "is not a number",
    };
    format!("{what} {} {problem}", super::quoted(cell))
}

fn localised(text: &str, decimal: Decimal) -> Option<f64> {
    let read = |point: char| {
        let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
        let marks = ['.', ',', ' ', '\'', '\u{a0}', '\u{202f}'];
        let whole = match marks.into_iter().find(|&mark| is_grouped(whole, mark)) {
            Some(mark) => whole.replace(mark, ""),
            None => whole.to_owned(),
        };
        format!("{whole}.{fraction}").parse::<f64>().ok()
    };
    match (read('.'), read(','), decimal) {
        (Some(a), Some(b), Decimal::Unknown) if a != b && text.contains(',') => None,
        (point, comma, Decimal::Comma) => comma.or(point),
        (point, comma, _) => point.or(comma),
    }
}

/// Whether `text` is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['-', '+']).split_once(mark) else { return false };
    let full = |group: &str| group.len() == 3 && digits(group.as_bytes()).is_some();
    first.len() <= 3
        && !first.starts_with('0')
        && digits(first.as_bytes()).is_some()
        && rest.split(mark).all(full)
}
