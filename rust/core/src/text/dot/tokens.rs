//! The words of the DOT language.

use std::borrow::Cow;

use crate::text::{fault, line_end};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub enum DotToken<'a> {
    /// A name or a number without quotes, which may be a keyword.
    Word(&'a [u8]),
    /// In quotes, or in the angle brackets of HTML.
    Quoted(Cow<'a, [u8]>),
    /// `--` or `->`.
    Edge,
    Mark(u8),
    End,
}

pub struct DotTokens<'a> {
    text: &'a [u8],
    at: usize,
    /// The token that is next to be taken.
    pub next: DotToken<'a>,
}

impl<'a> DotTokens<'a> {
    pub fn new(text: &'a [u8]) -> Result<Self> {
        let mut tokens = DotTokens { text, at: 0, next: DotToken::End };
        tokens.take().map(|_| tokens)
    }

    pub fn take(&mut self) -> Result<DotToken<'a>> {
        let following = self.scan()?;
        Ok(std::mem::replace(&mut self.next, following))
    }

    /// Takes the next token if it is this mark.
    pub fn mark(&mut self, mark: u8) -> Result<bool> {
        if self.next == DotToken::Mark(mark) { self.take().map(|_| true) } else { Ok(false) }
    }

    /// Takes the next token if it is this keyword, in any case.
    pub fn keyword(&mut self, keyword: &str) -> Result<bool> {
        match self.next {
            DotToken::Word(word) if word.eq_ignore_ascii_case(keyword.as_bytes()) => {
                self.take().map(|_| true)
            }
            _ => Ok(false),
        }
    }

    /// Takes the next token if it is an id. Quoted pieces may be joined by `+`.
    pub fn id(&mut self) -> Result<Option<Cow<'a, [u8]>>> {
        if !matches!(self.next, DotToken::Word(_) | DotToken::Quoted(_)) {
            return Ok(None);
        }
        let mut id = match self.take()? {
            DotToken::Word(word) => word.into(),
            DotToken::Quoted(text) => text,
            _ => Cow::default(),
        };
        while self.mark(b'+')? {
            let DotToken::Quoted(more) = self.take()? else {
                return Err(self.expected("a string after '+'"));
            };
            id.to_mut().extend_from_slice(&more);
        }
        Ok(Some(id))
    }

    pub fn expected(&self, what: &str) -> Error {
        let cause = if self.next == DotToken::End { "; the file is cut short" } else { "" };
        self.fault(format!("the DOT lacks {what}{cause}"))
    }

    pub fn fault(&self, problem: String) -> Error {
        fault(self.text, self.at, problem)
    }

    fn scan(&mut self) -> Result<DotToken<'a>> {
        let text = self.text;
        loop {
            let (start, rest) = (self.at, &text[self.at..]);
            let (length, token) = match rest {
                [] => return Ok(DotToken::End),
                [byte, ..] if byte.is_ascii_whitespace() => (1, None),
                [b'#', ..] | [b'/', b'/', ..] => (line_end(text, start) - start, None),
                [b'/', b'*', inner @ ..] => (4 + self.closed(memchr::memmem::find(inner, b"*/"))?, None),
                [b'-', b'-' | b'>', ..] => (2, Some(DotToken::Edge)),
                [b'"', inner @ ..] => {
                    let (length, value) = self.closed(string(inner))?;
                    (length + 2, Some(DotToken::Quoted(value)))
                }
                [b'<', inner @ ..] => {
                    let mut depth = 1;
                    let length = self.closed(inner.iter().position(|&byte| {
                        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                        depth == 0
                    }))?;
                    (length + 2, Some(DotToken::Quoted(inner[..length].into())))
                }
                [first, ..] if is_in_word(*first) || *first == b'-' => {
                    let length = word_length(rest);
                    (length, Some(DotToken::Word(&rest[..length])))
                }
                [mark, ..] => (1, Some(DotToken::Mark(*mark))),
            };
            self.at += length;
            if let Some(token) = token {
                return Ok(token);
            }
        }
    }

    fn closed<T>(&self, found: Option<T>) -> Result<T> {
        found.ok_or_else(|| {
            self.fault("the DOT stops inside a string or a comment; the file is cut short".into())
        })
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}

/// The language has no exponents, but programs write them, as in `1e-05`.
fn word_length(rest: &[u8]) -> usize {
    let from = |start: usize| start + rest[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
    let length = from(1);
    match (&rest[..length], &rest[length..]) {
        ([b'0'..=b'9' | b'-' | b'.', .., b'e' | b'E'], [b'-' | b'+', b'0'..=b'9', ..]) => from(length + 1),
        _ => length,
    }
}

/// The length of a string up to its closing quote, and its value. Only quotes and line ends are escaped.
fn string(inner: &[u8]) -> Option<(usize, Cow<'_, [u8]>)> {
    let plain = memchr::memchr2(b'"', b'\\', inner)?;
    let (mut value, mut at) = (Cow::Borrowed(&inner[..plain]), plain);
    loop {
        let (length, kept): (usize, &[u8]) = match &inner[at..] {
            [] => return None,
            [b'"', ..] => return Some((at, value)),
            [b'\\', b'"', ..] => (2, b"\""),
            [b'\\', b'\\', ..] => (2, b"\\\\"),
            [b'\\', b'\r', b'\n', ..] => (3, b""),
            [b'\\', b'\n', ..] => (2, b""),
            rest => (1, &rest[..1]),
        };
        value.to_mut().extend_from_slice(kept);
        at += length;
    }
}
