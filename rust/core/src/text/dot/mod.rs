//! Graphviz's DOT language, by recursive descent over the grammar at <https://graphviz.org/doc/info/lang.html>.
//!
//! Subgraphs are flattened and ports are dropped. An edge to a subgraph goes to each of its nodes, and the
//! defaults of `node [...]` and `edge [...]` hold for what is created after them in their subgraph.

mod tokens;

use std::borrow::Cow;

use foldhash::HashMap;

use self::tokens::{DotToken, DotTokens};
use super::elements::{Document, Elements, Weights};
use super::{Kind, Limits};
use crate::{Control, Error, Result};

/// Deeper subgraphs are refused, which keeps the recursion far from the end of a thread's stack.
const MOST_DEPTH: usize = 64;
/// Defaults and edges between subgraphs multiply the text. What they make may be this many times the file's
/// size, or `FREE_BYTES` if that is more.
const MOST_EXPANSION: usize = 64;
const FREE_BYTES: usize = 64 << 20;

type Attributes<'a> = Vec<(Cow<'a, [u8]>, Cow<'a, [u8]>)>;

#[derive(Clone, Default)]
struct Defaults<'a> {
    nodes: Attributes<'a>,
    edges: Attributes<'a>,
}

struct DotReader<'a, 'b> {
    tokens: &'b mut DotTokens<'a>,
    graph: Elements<'b>,
    directed: bool,
    /// In a strict graph, the row of each edge, to which a second statement of it refers.
    rows: Option<HashMap<[u32; 2], usize>>,
    /// The bytes that may still be made.
    allowance: &'b mut usize,
    control: Control<'b>,
}

pub fn read(text: &[u8], choice: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let (mut tokens, mut graphs) = (DotTokens::new(text)?, Vec::new());
    let mut allowance = FREE_BYTES.max(MOST_EXPANSION * text.len());
    while graphs.is_empty() || tokens.next != DotToken::End {
        let rows = tokens.keyword("strict")?.then(HashMap::default);
        let directed = tokens.keyword("digraph")?;
        if !directed && !tokens.keyword("graph")? {
            return Err(tokens.expected("'graph' or 'digraph'"));
        }
        tokens.id()?;
        let mut graph = Elements::new(choice);
        if choice.is(b"weight") {
            graph.default_weight = 1.0;
        }
        let mut reader =
            DotReader { tokens: &mut tokens, graph, directed, rows, allowance: &mut allowance, control };
        reader.block(Defaults::default(), 0)?;
        graphs.push(reader.graph.finish(limits)?);
        tokens.mark(b';')?;
    }
    Ok(graphs)
}

impl<'a> DotReader<'a, '_> {
    /// The statements in a pair of braces. Returns the nodes that they name.
    fn block(&mut self, mut defaults: Defaults<'a>, depth: usize) -> Result<Vec<u32>> {
        if depth > MOST_DEPTH {
            return Err(Error::Limit(format!("subgraphs are nested more than {MOST_DEPTH} deep")));
        } else if !self.tokens.mark(b'{')? {
            return Err(self.tokens.expected("a '{'"));
        }
        self.spend(bytes(&defaults.nodes) + bytes(&defaults.edges))?;
        let mut members = Vec::new();
        while !self.tokens.mark(b'}')? {
            self.control.check()?;
            if self.tokens.keyword("node")? {
                self.attributes(&mut defaults.nodes)?;
            } else if self.tokens.keyword("edge")? {
                self.attributes(&mut defaults.edges)?;
            } else if self.tokens.keyword("graph")? {
                self.attributes(&mut Vec::new())?;
            } else if !self.tokens.mark(b';')? {
                let named = self.statement(&defaults, depth)?;
                members.extend(named.into_iter().flatten().filter(|_| depth > 0));
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    /// A statement of nodes, of edges or of an attribute of the graph. Returns the nodes between its arrows.
    fn statement(&mut self, defaults: &Defaults<'a>, depth: usize) -> Result<Vec<Vec<u32>>> {
        let mut chain = vec![self.ends(defaults, depth)?];
        while self.tokens.next == DotToken::Edge {
            self.tokens.take()?;
            chain.push(self.ends(defaults, depth)?);
        }
        if let [nodes] = &chain[..] {
            let mut values = Vec::new();
            self.attributes(&mut values)?;
            nodes.iter().try_for_each(|&node| self.describe(node, &values))?;
            return Ok(chain);
        }
        let mut values = defaults.edges.clone();
        self.attributes(&mut values)?;
        for pair in chain.windows(2) {
            self.spend(
                (pair[0].len() * pair[1].len()).saturating_mul(size_of::<[u32; 2]>() + bytes(&values)),
            )?;
            for &u in &pair[0] {
                self.control.check()?;
                pair[1].iter().try_for_each(|&v| self.edge([u, v], &values))?;
            }
        }
        Ok(chain)
    }

    /// A subgraph, or nodes with commas between them. `name = value` gives none.
    fn ends(&mut self, defaults: &Defaults<'a>, depth: usize) -> Result<Vec<u32>> {
        if self.tokens.keyword("subgraph")? || self.tokens.next == DotToken::Mark(b'{') {
            self.tokens.id()?;
            return self.block(defaults.clone(), depth + 1);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.tokens.mark(b',')? {
            let id = self.id("a node or a '}'")?;
            if self.tokens.mark(b'=')? {
                return self.id("a value after '='").map(|_| nodes);
            }
            while self.tokens.mark(b':')? {
                self.id("a port after ':'")?;
            }
            let (node, is_new) = self.graph.mention(&id);
            if is_new {
                self.describe(node, &defaults.nodes)?;
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn edge(&mut self, [u, v]: [u32; 2], values: &Attributes) -> Result<()> {
        let (new, pair) =
            (self.graph.link_count(), if self.directed { [u, v] } else { [u.min(v), u.max(v)] });
        let row = self.rows.as_mut().map_or(new, |rows| *rows.entry(pair).or_insert(new));
        if row == new {
            let two_way =
                values.iter().any(|(name, value)| **name == *b"dir" && matches!(&**value, b"none" | b"both"));
            self.graph.link([u, v], self.directed && !two_way);
        }
        let set =
            |(name, value): &(Cow<[u8]>, Cow<[u8]>)| self.graph.link_value(row, name, kind_of(name), value);
        values.iter().try_for_each(set).map_err(|problem| self.tokens.fault(problem))
    }

    fn describe(&mut self, node: u32, values: &Attributes) -> Result<()> {
        self.spend(bytes(values))?;
        // Graphviz writes `label="\N"` for a node that is labelled by its id.
        for (name, value) in values.iter().filter(|(_, value)| **value != *b"\\N") {
            self.graph.attributes.named(name, kind_of(name)).set(node as usize, value);
        }
        Ok(())
    }

    /// Adds any lists in square brackets to `values`, in which a name stands once.
    fn attributes(&mut self, values: &mut Attributes<'a>) -> Result<()> {
        while self.tokens.mark(b'[')? {
            while !self.tokens.mark(b']')? {
                let name = self.id("an attribute or a ']'")?;
                let value =
                    if self.tokens.mark(b'=')? { self.id("a value after '='")? } else { b"true".into() };
                self.spend(values.len())?;
                values.retain(|(other, _)| *other != name);
                values.push((name, value));
                let _ = self.tokens.mark(b',')? || self.tokens.mark(b';')?;
            }
        }
        Ok(())
    }

    fn id(&mut self, what: &str) -> Result<Cow<'a, [u8]>> {
        self.tokens.id()?.ok_or_else(|| self.tokens.expected(what))
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let refused = || {
            Error::Limit(format!(
                "the DOT's defaults and subgraphs make it over {MOST_EXPANSION} times its size"
            ))
        };
        *self.allowance = self.allowance.checked_sub(bytes).ok_or_else(refused)?;
        Ok(())
    }
}

/// Roughly what holding these values takes.
fn bytes(values: &Attributes) -> usize {
    values.iter().map(|(name, value)| 8 + name.len() + value.len()).sum()
}

/// DOT has no types, so anything but a label is a number if it reads as one.
fn kind_of(name: &[u8]) -> Kind {
    if name == b"label" { Kind::Text } else { Kind::Number }
}
