//! A walk over an XML document that insists on reaching its end, and expands no entity of the file's own.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Kind, Parsed, fault};
use crate::{Control, Error, Result};

pub trait Visitor {
    fn open(&mut self, name: &str, tag: &BytesStart) -> Parsed;
    /// `text` is the trimmed text since the last tag.
    fn close(&mut self, name: &str, text: &str) -> Parsed;
}

pub fn walk(bytes: &[u8], visitor: &mut impl Visitor, control: Control) -> Result<()> {
    let source =
        std::str::from_utf8(bytes).map_err(|error| fault(bytes, error.valid_up_to(), "not UTF-8"))?;
    let mut reader = Reader::from_str(source);
    let (mut depth, mut text) = (0usize, Cow::Borrowed(""));
    loop {
        control.check()?;
        reader.config_mut().trim_text_start = text.is_empty();
        let at = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            fault(
                bytes,
                reader.error_position() as usize,
                format!("the XML is broken or cut short ({error})"),
            )
        })?;
        let step = match event {
            Event::Start(tag) => {
                (depth, text) = (depth + 1, "".into());
                visitor.open(local(tag.name().0), &tag)
            }
            Event::Empty(tag) => {
                let name = local(tag.name().0);
                visitor.open(name, &tag).and_then(|()| visitor.close(name, ""))
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                visitor.close(local(tag.name().0), std::mem::take(&mut text).trim_ascii())
            }
            Event::Text(piece) => append(&mut text, piece.into_inner()),
            Event::CData(piece) => append(&mut text, piece.into_inner()),
            Event::GeneralRef(name) => {
                append(&mut text, unescaped(format!("&{};", name.into_inner()).into()))
            }
            Event::DocType(doctype) if doctype.contains("<!ENTITY") => {
                return Err(Error::Limit("the XML declares entities, which can expand without limit".into()));
            }
            Event::Eof if depth > 0 => {
                Err("the XML stops before its closing tags; the file is cut short".into())
            }
            Event::Eof => return Ok(()),
            _ => Ok(()),
        };
        step.map_err(|problem| {
            fault(bytes, bytes.len() - bytes[at.min(bytes.len())..].trim_ascii_start().len(), problem)
        })?;
    }
}

fn append<'a>(text: &mut Cow<'a, str>, piece: Cow<'a, str>) -> Parsed {
    if text.is_empty() {
        *text = piece
    } else {
        text.to_mut().push_str(&piece)
    }
    Ok(())
}

fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

/// A reference that XML does not define stays as it is written.
pub fn unescaped(raw: Cow<'_, str>) -> Cow<'_, str> {
    match raw.bytes().any(|byte| byte == b'&').then(|| unescape(&raw)) {
        Some(Ok(Cow::Owned(text))) => text.into(),
        _ => raw,
    }
}

/// The values of these attributes of a tag.
#[inline]
pub fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
) -> Parsed<[Option<Cow<'a, str>>; N]> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| format!("the XML is broken ({error})"))?;
        if let Some(place) = names.iter().position(|&name| name == attribute.key.0) {
            values[place] = Some(unescaped(attribute.value));
        }
    }
    Ok(values)
}

pub fn required<'a>(value: &'a Option<Cow<str>>, what: &str) -> Parsed<&'a [u8]> {
    value.as_deref().map(str::as_bytes).ok_or_else(|| format!("{what} is missing"))
}

/// GraphML and GEXF name their types alike.
pub fn kind_of(declared: Option<&str>) -> Kind {
    match declared.unwrap_or_default() {
        "int" | "integer" | "long" | "short" | "byte" | "float" | "double" | "bigdecimal" => Kind::Number,
        "boolean" => Kind::Flag,
        _ => Kind::Text,
    }
}
