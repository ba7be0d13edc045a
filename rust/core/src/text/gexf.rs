//! GEXF 1.1 to 1.3. A dynamic graph is read as everything that ever existed in it.

use quick_xml::events::BytesStart;

use super::elements::{Document, Elements, Weights};
use super::keys::{EDGES, Keys, NODES, apply_defaults};
use super::xml::{Visitor, attributes, kind_of, required, walk};
use super::{Kind, Limits, Parsed};
use crate::{Control, Error, Result};

struct GexfReader<'a> {
    choice: Weights<'a>,
    graphs: Vec<(Elements<'a>, [Keys; 2])>,
    directed: bool,
    /// Whose attributes are being declared, and the latest of them.
    class: Option<usize>,
    declaring: Option<usize>,
    /// The open nodes, which nest in a hierarchy.
    nodes: Vec<usize>,
    in_edge: bool,
}

pub fn read(text: &[u8], choice: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let mut reader = GexfReader {
        choice,
        graphs: Vec::new(),
        directed: false,
        class: None,
        declaring: None,
        nodes: Vec::new(),
        in_edge: false,
    };
    walk(text, &mut reader, control)?;
    if reader.graphs.is_empty() {
        return Err(Error::Input("the GEXF has no <graph>".into()));
    }
    let finish = |(mut graph, keys): (Elements, _)| {
        // Gephi leaves out each weight of 1.
        if choice.is(b"weight") {
            graph.default_weight = 1.0;
        }
        apply_defaults(&mut graph, &keys, choice);
        graph.finish(limits)
    };
    reader.graphs.into_iter().map(finish).collect()
}

impl Visitor for GexfReader<'_> {
    fn open(&mut self, name: &str, tag: &BytesStart) -> Parsed {
        if name == "graph" {
            self.graphs.push((Elements::new(self.choice), Default::default()));
            self.directed = attributes(tag, ["defaultedgetype"])?[0].as_deref() == Some("directed");
            self.declaring = None;
        }
        let Some((graph, keys)) = self.graphs.last_mut() else { return Ok(()) };
        match name {
            "edge" => {
                let [source, target, kind, weight, label] =
                    attributes(tag, ["source", "target", "type", "weight", "label"])?;
                let directed = kind.map_or(self.directed, |kind| kind == "directed");
                graph.edge(
                    required(&source, "an edge's source")?,
                    required(&target, "an edge's target")?,
                    directed,
                );
                for (name, kind, value) in [("weight", Kind::Number, weight), ("label", Kind::Text, label)] {
                    value.map_or(Ok(()), |value| {
                        graph.edge_value(name.as_bytes(), kind, value.trim().as_bytes())
                    })?;
                }
                self.in_edge = true;
            }
            "node" => {
                let [id, label] = attributes(tag, ["id", "label"])?;
                let row = graph.node(required(&id, "a node's id")?);
                if let Some(label) = label {
                    graph.attributes.named(b"label", Kind::Text).set(row, label.as_bytes());
                }
                self.nodes.push(row);
            }
            "attvalue" => {
                let [key, old_key, value] = attributes(tag, ["for", "id", "value"])?;
                let keys = &mut keys[if self.in_edge { EDGES } else { NODES }];
                let place = keys.find(required(&key.or(old_key), "the attribute of an <attvalue>")?);
                let (key, value) =
                    (&keys.keys[place], value.as_deref().unwrap_or_default().trim().as_bytes());
                if self.in_edge {
                    graph.edge_value(&key.name, key.kind, value)?;
                } else if let Some(&row) = self.nodes.last() {
                    graph.attributes.named(&key.name, key.kind).set(row, value);
                }
            }
            "attributes" => {
                let [class] = attributes(tag, ["class"])?;
                self.class = ["node", "edge"].into_iter().position(|known| class.as_deref() == Some(known));
                self.declaring = None;
            }
            "attribute" => {
                let [id, title, kind] = attributes(tag, ["id", "title", "type"])?;
                let id = required(&id, "an attribute's id")?;
                self.declaring = self
                    .class
                    .map(|class| keys[class].declare(id, title.as_deref(), kind_of(kind.as_deref())));
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str) -> Parsed {
        match (name, self.graphs.last_mut(), self.class, self.declaring) {
            ("edge", ..) => self.in_edge = false,
            ("node", ..) => _ = self.nodes.pop(),
            ("default", Some((_, keys)), Some(class), Some(place)) => keys[class].set_default(place, text),
            _ => {}
        }
        Ok(())
    }
}
