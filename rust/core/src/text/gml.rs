//! GML. Lists inside a node or an edge, such as its drawing, are passed over.
//!
//! Two habits of real writers are read too: Gephi's ids of several words without quotes, and `\"` inside a string.

use std::borrow::Cow;

use super::elements::{Document, Elements, Weights};
use super::number::{self, Decimal};
use super::xml::unescaped;
use super::{Kind, Limits, fault, line_end, quoted, words};
use crate::{Control, Error, Result};

const ID_KEYS: [&str; 3] = ["id", "source", "target"];
const USUAL_KEYS: [&str; 4] = ["label", "name", "value", "weight"];

#[derive(Clone, Copy)]
enum GmlToken<'a> {
    Open,
    Close,
    Value(&'a [u8], Kind),
}

struct GmlTokens<'a> {
    text: &'a [u8],
    at: usize,
    by_gephi: bool,
    control: Control<'a>,
}

/// A key and what follows it, which is never `Close`.
type KeyValue<'a> = (&'a [u8], GmlToken<'a>);

pub fn read(text: &[u8], choice: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let by_gephi = memchr::memmem::find(&text[..text.len().min(100)], b"Creator \"Gephi").is_some();
    let mut tokens = GmlTokens { text, at: 0, by_gephi, control };
    let mut graphs = Vec::new();
    while let Some((key, value)) = tokens.pair(false)? {
        match value {
            GmlToken::Open if key.eq_ignore_ascii_case(b"graph") => {
                graphs.push(read_graph(&mut tokens, choice)?.finish(limits)?)
            }
            GmlToken::Open => tokens.skip_list()?,
            _ => {}
        }
    }
    if graphs.is_empty() { Err(Error::Input("the GML has no graph".into())) } else { Ok(graphs) }
}

fn read_graph<'a>(tokens: &mut GmlTokens, choice: Weights<'a>) -> Result<Elements<'a>> {
    let mut graph = Elements::new(choice);
    let (mut directed, mut values) = (false, Vec::new());
    while let Some((key, value)) = tokens.pair(true)? {
        let is_node = key.eq_ignore_ascii_case(b"node");
        match value {
            GmlToken::Value(value, _) if key.eq_ignore_ascii_case(b"directed") => directed = value == b"1",
            GmlToken::Open if is_node || key.eq_ignore_ascii_case(b"edge") => {
                let (text, at) = (tokens.text, tokens.at);
                values.clear();
                while let Some(pair) = tokens.pair(true)? {
                    match pair {
                        (key, GmlToken::Value(value, kind)) => values.push((key, value, kind)),
                        _ => tokens.skip_list()?,
                    }
                }
                let mut take = |name: &str, owner: &str| {
                    let place = values.iter().position(|(key, ..)| key.eq_ignore_ascii_case(name.as_bytes()));
                    place
                        .map(|place| values.remove(place).1)
                        .ok_or_else(|| fault(text, at, format!("{owner} has no {name}")))
                };
                if is_node {
                    let row = graph.node(take("id", "a node")?);
                    for &(key, value, kind) in &values {
                        graph.attributes.named(key, kind).set(row, text_of(value).as_bytes());
                    }
                } else {
                    // `directed` may come after the edges, so they keep their direction until the end.
                    graph.edge(take("source", "an edge")?, take("target", "an edge")?, true);
                    for &(key, value, kind) in &values {
                        graph
                            .edge_value(key, kind, text_of(value).as_bytes())
                            .map_err(|problem| fault(text, at, problem))?;
                    }
                }
            }
            GmlToken::Open => tokens.skip_list()?,
            _ => {}
        }
    }
    graph.directed = directed;
    Ok(graph)
}

fn is_any(word: &[u8], keys: &[&str]) -> bool {
    keys.iter().any(|key| word.eq_ignore_ascii_case(key.as_bytes()))
}

fn text_of(value: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(value);
    unescaped(if value.contains(&b'"') { text.replace("\\\"", "\"").into() } else { text })
}

impl<'a> GmlTokens<'a> {
    /// `None` at the end of the list or, outside any list, of the file.
    fn pair(&mut self, inside: bool) -> Result<Option<KeyValue<'a>>> {
        self.control.check()?;
        let key = match self.next()? {
            Some(GmlToken::Close) if inside => return Ok(None),
            None if !inside => return Ok(None),
            None => return Err(self.cut_short()),
            Some(GmlToken::Value(key @ [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..], Kind::Number)) => key,
            Some(GmlToken::Value(other, _)) => {
                return Err(self.fault(format!("{} stands where a key should", quoted(other))));
            }
            Some(_) => return Err(self.fault("a bracket stands where a key should".into())),
        };
        let key_start = self.at - key.len();
        match self.next()? {
            None => Err(self.cut_short()),
            Some(GmlToken::Close) => Err(self.fault(format!("{} has no value", quoted(key)))),
            Some(GmlToken::Value(word, Kind::Number)) if is_any(key, &ID_KEYS) => {
                Ok(Some((key, GmlToken::Value(self.whole_id(key_start, word), Kind::Number))))
            }
            Some(value) => Ok(Some((key, value))),
        }
    }

    /// An id without quotes runs to the end of its line, if its key starts the line and no other key follows.
    fn whole_id(&mut self, key_start: usize, word: &'a [u8]) -> &'a [u8] {
        let mut before = self.text[..key_start].iter().rev().skip_while(|byte| matches!(byte, b' ' | b'\t'));
        if !matches!(before.next(), Some(b'\n' | b'\r')) || self.text.get(self.at) != Some(&b' ') {
            return word;
        }
        let (start, end) = (self.at - word.len(), line_end(self.text, self.at));
        let rest = self.text[self.at..end].trim_ascii();
        let is_number = number::parse(word, Decimal::Point).is_some();
        if (is_number && !self.by_gephi)
            || rest.iter().any(|byte| b"[]\"#".contains(byte))
            || words(rest).next().is_none_or(|next| is_any(next, &ID_KEYS) || is_any(next, &USUAL_KEYS))
        {
            return word;
        }
        self.at = end;
        self.text[start..end].trim_ascii()
    }

    /// The length of the string that starts here. GML has no escapes, so `\"` ends it unless the line goes on.
    fn string_length(&self) -> Option<usize> {
        let rest = &self.text[self.at..];
        memchr::memchr_iter(b'"', rest).find(|&place| {
            let after = || rest[place + 1..].iter().find(|byte| !matches!(byte, b' ' | b'\t'));
            !rest[..place].ends_with(b"\\") || matches!(after(), None | Some(b'\n' | b'\r' | b']'))
        })
    }

    fn skip_list(&mut self) -> Result<()> {
        let mut depth = 1usize;
        while depth > 0 {
            self.control.check()?;
            match self.next()?.ok_or_else(|| self.cut_short())? {
                GmlToken::Open => depth += 1,
                GmlToken::Close => depth -= 1,
                GmlToken::Value(..) => {}
            }
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<GmlToken<'a>>> {
        let text = self.text;
        while let Some(&byte) = text.get(self.at) {
            let start = self.at;
            self.at += 1;
            match byte {
                b'#' => self.at = line_end(text, start),
                b'[' => return Ok(Some(GmlToken::Open)),
                b']' => return Ok(Some(GmlToken::Close)),
                b'"' => {
                    let length = self.string_length().ok_or_else(|| self.cut_short())?;
                    self.at += length + 1;
                    return Ok(Some(GmlToken::Value(&text[start + 1..self.at - 1], Kind::Text)));
                }
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    let stops = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b'"');
                    self.at =
                        text[start..].iter().position(stops).map_or(text.len(), |length| start + length);
                    return Ok(Some(GmlToken::Value(&text[start..self.at], Kind::Number)));
                }
            }
        }
        Ok(None)
    }

    fn fault(&self, problem: String) -> Error {
        fault(self.text, self.at, problem)
    }

    fn cut_short(&self) -> Error {
        self.fault("the GML stops inside a list or a string; the file is cut short".into())
    }
}
