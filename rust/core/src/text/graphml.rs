//! GraphML. Graphs side by side are a collection; a graph inside a node joins the one around it.

use quick_xml::events::BytesStart;

use super::elements::{Document, Elements, Weights};
use super::keys::{EDGES, Keys, NODES, apply_defaults};
use super::xml::{Visitor, attributes, kind_of, required, walk};
use super::{Kind, Limits, Parsed};
use crate::{Control, Error, Result};

/// What a `<data>` would belong to.
#[derive(Clone, Copy)]
enum Owner {
    Graph {
        directed: bool,
    },
    Node(usize),
    Edge,
    /// A box that yEd draws around nodes. It is a node only if an edge ends at it.
    Group,
}

struct GraphmlReader<'a> {
    choice: Weights<'a>,
    keys: [Keys; 2],
    /// Where the open `<key>` is among the keys of nodes and of edges.
    declaring: [Option<usize>; 2],
    graphs: Vec<Elements<'a>>,
    owners: Vec<Owner>,
    directed: bool,
    /// The key of the open `<data>`, and how many elements are open from it inwards.
    data: Option<usize>,
    data_depth: usize,
}

pub fn read(text: &[u8], choice: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let mut reader = GraphmlReader {
        choice,
        keys: Default::default(),
        declaring: [None; 2],
        graphs: Vec::new(),
        owners: Vec::new(),
        directed: false,
        data: None,
        data_depth: 0,
    };
    walk(text, &mut reader, control)?;
    if reader.graphs.is_empty() {
        return Err(Error::Input("the GraphML has no <graph>".into()));
    }
    // Every graph gets a column for each default, so the two multiply.
    let defaults: usize = reader.keys.iter().map(Keys::default_count).sum();
    if defaults.saturating_mul(reader.graphs.len() - 1) > text.len() {
        return Err(Error::Limit(format!(
            "the defaults of {defaults} keys in each of {} graphs are too many to hold; remove the unused keys",
            reader.graphs.len()
        )));
    }
    let finish = |mut graph| {
        control.check()?;
        apply_defaults(&mut graph, &reader.keys, choice);
        graph.finish(limits)
    };
    reader.graphs.into_iter().map(finish).collect()
}

impl Visitor for GraphmlReader<'_> {
    fn open(&mut self, name: &str, tag: &BytesStart) -> Parsed {
        if self.data_depth > 0 {
            self.data_depth += 1;
            return Ok(());
        }
        let graph = self.graphs.last_mut().filter(|_| !self.owners.is_empty());
        match (name, graph) {
            ("data", _) => {
                let [key] = attributes(tag, ["key"])?;
                let key = required(&key, "the key of a <data>")?;
                self.data_depth = 1;
                self.data = match self.owners.last() {
                    Some(Owner::Node(_)) => Some(self.keys[NODES].find(key)),
                    Some(Owner::Edge) => Some(self.keys[EDGES].find(key)),
                    _ => None,
                };
            }
            ("edge", Some(graph)) => {
                let [source, target, directed] = attributes(tag, ["source", "target", "directed"])?;
                let directed = directed.map_or(self.directed, |value| matches!(&*value, "true" | "1"));
                graph.edge(
                    required(&source, "an edge's source")?,
                    required(&target, "an edge's target")?,
                    directed,
                );
                self.owners.push(Owner::Edge);
            }
            ("node", Some(graph)) => {
                let [id, folder] = attributes(tag, ["id", "yfiles.foldertype"])?;
                let id = required(&id, "a node's id")?;
                self.owners.push(if folder.is_some() { Owner::Group } else { Owner::Node(graph.node(id)) });
            }
            ("node" | "edge", None) => return Err(format!("a <{name}> stands outside any <graph>")),
            ("hyperedge", _) => return Err("hyperedges are not read; list each as a node with links".into()),
            ("graph", around) => {
                if around.is_none() {
                    self.graphs.push(Elements::new(self.choice));
                }
                self.owners.push(Owner::Graph { directed: self.directed });
                self.directed = attributes(tag, ["edgedefault"])?[0].as_deref() == Some("directed");
            }
            ("key", _) => {
                let [id, scope, name, kind] = attributes(tag, ["id", "for", "attr.name", "attr.type"])?;
                let (id, scope) = (required(&id, "a key's id")?, scope.as_deref().unwrap_or("all"));
                for (side, own) in [(NODES, "node"), (EDGES, "edge")] {
                    self.declaring[side] = (scope == own || scope == "all")
                        .then(|| self.keys[side].declare(id, name.as_deref(), kind_of(kind.as_deref())));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str) -> Parsed {
        if self.data_depth > 0 {
            self.data_depth -= 1;
            let (Some(graph), Some(key), false) = (self.graphs.last_mut(), self.data, text.is_empty()) else {
                return Ok(());
            };
            match (self.owners.last(), self.data_depth) {
                (Some(&Owner::Node(row)), 0) => {
                    let key = &self.keys[NODES].keys[key];
                    graph.attributes.named(&key.name, key.kind).set(row, text.as_bytes());
                }
                // yEd keeps a node's name in its drawing.
                (Some(&Owner::Node(row)), _) if name == "NodeLabel" => {
                    graph.attributes.named(b"label", Kind::Text).set(row, text.as_bytes());
                }
                (Some(Owner::Edge), 0) => {
                    let key = &self.keys[EDGES].keys[key];
                    graph.edge_value(&key.name, key.kind, text.as_bytes())?;
                }
                _ => {}
            }
            return Ok(());
        }
        match name {
            "node" | "edge" | "graph" => {
                if let Some(Owner::Graph { directed }) = self.owners.pop() {
                    self.directed = directed;
                }
            }
            "default" => {
                for (keys, place) in self.keys.iter_mut().zip(self.declaring) {
                    place.inspect(|&place| keys.set_default(place, text));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
