//! The attributes that a GraphML or GEXF file declares, which its values refer to by id.

use super::Kind;
use super::elements::{Elements, Weights};
use super::interner::Interner;
use super::number::{self, Decimal};

/// The positions of the two sets of [`Keys`] that a graph has.
pub const NODES: usize = 0;
pub const EDGES: usize = 1;

pub struct Key {
    pub name: Vec<u8>,
    pub kind: Kind,
    pub default: Vec<u8>,
}

/// The keys of nodes, or those of edges.
#[derive(Default)]
pub struct Keys {
    ids: Interner,
    pub keys: Vec<Key>,
    defaulted: Vec<usize>,
}

impl Keys {
    /// The position of a key. One that was never declared is named by its id.
    pub fn find(&mut self, id: &[u8]) -> usize {
        let place = self.ids.index(id) as usize;
        if place == self.keys.len() {
            self.keys.push(Key { name: id.to_vec(), kind: Kind::Number, default: Vec::new() });
        }
        place
    }

    pub fn declare(&mut self, id: &[u8], name: Option<&str>, kind: Kind) -> usize {
        let place = self.find(id);
        self.keys[place] = Key { name: name.map_or(id, str::as_bytes).to_vec(), kind, default: Vec::new() };
        place
    }

    pub fn set_default(&mut self, place: usize, value: &str) {
        self.keys[place].default = value.into();
        self.defaulted.push(place);
    }

    pub fn default_count(&self) -> usize {
        self.defaulted.len()
    }

    fn with_defaults(&self) -> impl Iterator<Item = &Key> {
        self.defaulted.iter().map(|&place| &self.keys[place])
    }
}

/// Gives a graph the defaults of its keys.
pub fn apply_defaults(graph: &mut Elements, [of_nodes, of_edges]: &[Keys; 2], choice: Weights) {
    for key in of_nodes.with_defaults() {
        graph.attributes.named(&key.name, key.kind).default.clone_from(&key.default);
    }
    for key in of_edges.with_defaults().filter(|key| !choice.is(&key.name)) {
        graph.edge_attributes.named(&key.name, key.kind).default.clone_from(&key.default);
    }
    let weight = of_edges.with_defaults().find(|key| choice.is(&key.name));
    if let Some(weight) = weight.and_then(|key| number::parse(&key.default, Decimal::Point)) {
        graph.weigh_by_default(weight);
    }
}
