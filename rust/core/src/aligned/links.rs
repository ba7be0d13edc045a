//! A network as a vector over pairs of nodes, stored as a [`Descriptor`]. [`NodeOrder`] writes one, and
//! [`StoredLinks`] reads it.
//!
//! A node is known by a 64-bit key, which depends on its id alone, and nodes are stored in the order of their
//! keys. So any two networks list the pairs that they share in the same order.
//!
//! The descriptor's keys hold these parts, one after another.
//!
//! | Part | Words |
//! |---|---|
//! | The flags, defined below | 1 |
//! | The number of nodes | 1 |
//! | The nodes' keys, in increasing order | One for each node |
//! | The nodes' sides, if the network has two | One for each node |
//! | The linked pairs, as `source << 32 \| target` by position, in increasing order | One for each pair |
//!
//! Its values are the weights of those pairs, or are left out if the links are taken without weights. A
//! weighted network that links half of its pairs or more lists no pairs. It has a value for every cell of its
//! matrix instead, row by row: the whole matrix if it is directed, and otherwise the upper triangle with the
//! diagonal.

use crate::distance::{Descriptor, View};
use crate::graph::{Network, NodeIds, integer_id};
use crate::random::Random;
use crate::simd::vector_kernel;
use crate::sorting::{sort, sort_by_key};
use crate::{Control, Error, Graph, Result};

/// The pairs are ordered.
const DIRECTED: u64 = 1;
/// No pairs are listed, and there is a value for every cell.
const WHOLE_MATRIX: u64 = 2;
/// Either of these marks a network with two sides. They say which way its arcs cross, if it is directed.
const TO_SECOND_SIDE: u64 = 4;
const TO_FIRST_SIDE: u64 = 8;
const CROSSINGS: u64 = TO_SECOND_SIDE | TO_FIRST_SIDE;

/// The largest weight must lie between this and its inverse, so that a product of two sums of squares is
/// finite and not zero.
const SMALLEST_SCALE: f64 = 1e-60;

/// The key of each node. An integer of up to 62 bits has a key of its own, in the order of the integers. Any
/// other id has a 63-bit hash, so two among a million different ids are confused with a chance of 5 in 10^8.
pub fn node_keys(ids: &NodeIds) -> Vec<u64> {
    const HALF: i64 = 1 << 62;
    let of_text = |id: &str| {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let add = |hash, bytes| Random::stream(hash, &[word(bytes)]).bits();
        id.as_bytes().chunks(8).fold(id.len() as u64, add) | 1 << 63
    };
    let of_integer = |value: i64| match value {
        _ if (-HALF..HALF).contains(&value) => (value + HALF) as u64,
        _ => of_text(&value.to_string()),
    };
    let of_id = |id: &str| integer_id(id).map_or_else(|| of_text(id), of_integer);
    match ids {
        NodeIds::Range { first, count } => (0..*count as i64).map(|step| of_integer(first + step)).collect(),
        NodeIds::Integers(values) => values.iter().copied().map(of_integer).collect(),
        NodeIds::Text { .. } => (0..ids.len()).map(|node| of_id(&ids.get(node))).collect(),
    }
}

/// The nodes of one network in the order of their keys.
pub struct NodeOrder {
    keys: Vec<u64>,
    /// The network's index of the node at each position.
    pub order: Vec<u32>,
    /// The position of each of the network's nodes.
    positions: Vec<u32>,
}

impl NodeOrder {
    pub fn with_keys(keys: Vec<u64>, control: Control) -> Result<NodeOrder> {
        let mut order: Vec<u32> = (0..keys.len() as u32).collect();
        if keys.is_sorted_by(|a, b| a < b) {
            return Ok(NodeOrder { keys, positions: order.clone(), order });
        }
        let mut keyed: Vec<(u64, u32)> = keys.into_iter().zip(0..).collect();
        sort(&mut keyed, control)?;
        if keyed.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Error::Input("two node ids have the same hash; rename one of them".into()));
        }
        let mut positions = vec![0; keyed.len()];
        for (position, &(_, node)) in keyed.iter().enumerate() {
            (order[position], positions[node as usize]) = (node, position as u32);
        }
        Ok(NodeOrder { keys: keyed.into_iter().map(|(key, _)| key).collect(), order, positions })
    }

    /// The descriptor of a network's edges, or of its arcs. Unless it is `weighted`, each weighs 1.
    pub fn describe(
        &self,
        network: &Network,
        weighted: bool,
        directed: bool,
        control: Control,
    ) -> Result<Descriptor> {
        let weights = network.weights.as_deref().filter(|_| weighted);
        if weights.is_some() {
            check_weights(network)?;
        }
        match (directed, weights) {
            (true, Some(_)) => self.with_values(network.arcs(), network.arcs().count(), true, control),
            (true, None) => self.with_ones(network.arcs().map(|(arc, _)| arc), true, control),
            (false, Some(weights)) if self.is_whole(weights.len(), false) => {
                self.with_dense_edges(&network.graph, weights, control)
            }
            (false, Some(weights)) => {
                let edges = edge_list(&network.graph, control)?.into_iter();
                self.with_values(edges.zip(weights.iter().copied()), weights.len(), false, control)
            }
            (false, None) => self.with_ones(edge_list(&network.graph, control)?.into_iter(), false, control),
        }
    }

    /// Adds the network's sides to its descriptor, if it has links and all of them cross. A side is 0 or 1.
    pub fn add_sides(
        &self,
        descriptor: &mut Descriptor,
        network: &Network,
        sides: &[u64],
        control: Control,
    ) -> Result<()> {
        if !sides.contains(&1) {
            return Ok(());
        }
        let (mut crossings, mut all_cross) = (0, true);
        let directed = descriptor.keys[0] & DIRECTED != 0;
        control.for_each(network.arcs(), |([u, v], _)| {
            all_cross &= sides[u as usize] != sides[v as usize];
            crossings |= if directed && sides[v as usize] == 0 { TO_FIRST_SIDE } else { TO_SECOND_SIDE };
        })?;
        if all_cross && crossings != 0 {
            let after_nodes = 2 + self.keys.len();
            descriptor.keys[0] |= crossings;
            descriptor
                .keys
                .splice(after_nodes..after_nodes, self.order.iter().map(|&node| sides[node as usize]));
        }
        Ok(())
    }

    /// The descriptor of `count` distinct pairs of the network's nodes with their values, in any order.
    pub fn with_values(
        &self,
        entries: impl Iterator<Item = ([u32; 2], f64)>,
        count: usize,
        directed: bool,
        control: Control,
    ) -> Result<Descriptor> {
        if self.is_whole(count, directed) {
            let mut matrix = self.zeros(directed);
            control.for_each(entries, |(pair, value)| matrix.values[self.cell(pair, directed)] = value)?;
            return Ok(matrix);
        }
        let mut listed = Vec::with_capacity(count);
        control.for_each(entries, |(pair, value)| listed.push((self.code(pair, directed), value)))?;
        sort_by_key(&mut listed, |&(code, _)| code, control)?;
        let mut keys = self.heading(directed, 0, count);
        keys.extend(listed.iter().map(|&(code, _)| code));
        Ok(Descriptor { keys, values: listed.iter().map(|&(_, value)| value).collect(), error: 0.0 })
    }

    /// Whether the whole matrix is the smaller form. A listed pair takes two words, and a cell takes one.
    fn is_whole(&self, pairs: usize, directed: bool) -> bool {
        2 * pairs >= row_start(self.keys.len(), self.keys.len(), directed)
    }

    /// The descriptor of a whole matrix of zeros.
    fn zeros(&self, directed: bool) -> Descriptor {
        let values = vec![0.0; row_start(self.keys.len(), self.keys.len(), directed)];
        Descriptor { keys: self.heading(directed, WHOLE_MATRIX, 0), values, error: 0.0 }
    }

    /// Where a pair lies among the values of a whole matrix.
    #[inline]
    fn cell(&self, pair: [u32; 2], directed: bool) -> usize {
        let ([u, v], nodes) = (self.placed(pair, directed), self.keys.len());
        row_start(u as usize + 1, nodes, directed) - (nodes - v as usize)
    }

    /// The whole matrix of an undirected graph, a row at a time.
    fn with_dense_edges(&self, graph: &Graph, mut weights: &[f64], control: Control) -> Result<Descriptor> {
        let (mut matrix, in_order) = (self.zeros(false), self.order.is_sorted());
        for u in graph.nodes() {
            control.check()?;
            let later = graph.larger_neighbours(u);
            let own = weights.split_off(..later.len()).expect("a weight for each edge");
            if in_order && u as usize + 1 + later.len() == self.keys.len() {
                matrix.values[self.cell([u, u], false) + 1..][..own.len()].copy_from_slice(own);
            } else {
                later
                    .iter()
                    .zip(own)
                    .for_each(|(&v, &weight)| matrix.values[self.cell([u, v], false)] = weight);
            }
        }
        Ok(matrix)
    }

    /// The descriptor of these pairs without weights.
    fn with_ones(
        &self,
        pairs: impl Iterator<Item = [u32; 2]>,
        directed: bool,
        control: Control,
    ) -> Result<Descriptor> {
        let mut keys = self.heading(directed, 0, pairs.size_hint().0);
        let start = keys.len();
        control.for_each(pairs, |pair| keys.push(self.code(pair, directed)))?;
        sort(&mut keys[start..], control)?;
        keys.shrink_to_fit();
        Ok(Descriptor { keys, ..Descriptor::default() })
    }

    /// The keys that come before the pairs, with capacity for `room` more.
    fn heading(&self, directed: bool, flags: u64, room: usize) -> Vec<u64> {
        let mut keys = Vec::with_capacity(2 + self.keys.len() + room);
        keys.extend([flags | if directed { DIRECTED } else { 0 }, self.keys.len() as u64]);
        keys.extend(&self.keys);
        keys
    }

    /// The positions of a pair's two nodes. Unless it is directed, the smaller comes first.
    #[inline]
    fn placed(&self, pair: [u32; 2], directed: bool) -> [u32; 2] {
        let [u, v] = pair.map(|node| self.positions[node as usize]);
        if directed { [u, v] } else { [u.min(v), u.max(v)] }
    }

    /// The word that stores a pair.
    #[inline]
    fn code(&self, pair: [u32; 2], directed: bool) -> u64 {
        let [u, v] = self.placed(pair, directed);
        u64::from(u) << 32 | u64::from(v)
    }
}

/// What [`Graph::edges`] gives, several times faster on a sparse graph, since no branch depends on a row's
/// length.
fn edge_list(graph: &Graph, control: Control) -> Result<Vec<[u32; 2]>> {
    /// The entries that are read between two checks for a stop, which is a few milliseconds of work.
    const CHUNK: usize = 1 << 20;
    let mut rows_ended = vec![0u32; graph.adjacency().len() + 1];
    control.for_each(&graph.offsets()[1..], |&end| rows_ended[end as usize] += 1)?;
    let (mut edges, mut count, mut u) = (vec![[0; 2]; graph.edge_count() + 1], 0, 0);
    for (neighbours, rows_ended) in graph.adjacency().chunks(CHUNK).zip(rows_ended.chunks(CHUNK)) {
        control.check()?;
        for (&v, ended) in neighbours.iter().zip(rows_ended) {
            u += ended;
            edges[count] = [u, v];
            count += usize::from(u < v);
        }
    }
    edges.truncate(count);
    Ok(edges)
}

/// The cells of a whole matrix that come before this row.
#[inline]
fn row_start(row: usize, nodes: usize, directed: bool) -> usize {
    if directed { row * nodes } else { row * (2 * nodes + 1 - row) / 2 }
}

/// Refuses weights that are missing, or too large or small to be squared and multiplied.
fn check_weights(network: &Network) -> Result<()> {
    let all = [network.weights.as_deref().unwrap_or_default(), network.directions.weaker_weights()];
    // Without their signs, the bits of numbers are ordered as the numbers are, with NaN last.
    let largest = f64::from_bits(vector_kernel!({
        let mut largest = 0;
        for weights in all {
            for weight in weights {
                largest = largest.max(weight.abs().to_bits() as i64);
            }
        }
        largest as u64
    }));
    let problem = if largest.is_nan() {
        "some of its links have no weight; fill them in".into()
    } else if largest != 0.0 && !(SMALLEST_SCALE..=1.0 / SMALLEST_SCALE).contains(&largest) {
        format!("its largest weight is {largest:e}, outside {SMALLEST_SCALE:e} to 1e60; change the unit")
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("{problem}, or compare the links alone with weighted=False")))
}

/// A descriptor whose layout has been checked. Its entries are its listed pairs, or the cells of its matrix.
#[derive(Clone, Copy)]
pub struct StoredLinks<'a> {
    /// All the descriptor's keys. Where those of two networks are equal, so are the pairs that their entries
    /// stand for.
    pub pattern: &'a [u64],
    pub directed: bool,
    /// Increasing keys.
    pub nodes: &'a [u64],
    /// One for each node, or none unless the network has two sides.
    sides: &'a [u64],
    crossings: u64,
    pairs: Option<&'a [u64]>,
    /// One for each entry, or none if all are 1.
    pub values: &'a [f64],
}

impl<'a> StoredLinks<'a> {
    /// Fails on what no kernel wrote, such as the arrays of a damaged file.
    pub fn of(view: View<'a>) -> Result<Self> {
        let read = || {
            let (&[flags, count], rest) = view.keys.split_first_chunk()?;
            let (nodes, rest) = rest.split_at_checked(usize::try_from(count).ok()?)?;
            let (sides, listed) =
                rest.split_at_checked(if flags & CROSSINGS == 0 { 0 } else { nodes.len() })?;
            let links = StoredLinks {
                pattern: view.keys,
                directed: flags & DIRECTED != 0,
                nodes,
                sides,
                crossings: flags & CROSSINGS,
                pairs: (flags & WHOLE_MATRIX == 0).then_some(listed),
                values: view.values,
            };
            let fits = |&code: &u64| (code >> 32).max(code & 0xffff_ffff) < count;
            let whole = [nodes, listed].iter().all(|keys| keys.is_sorted_by(|a, b| a < b))
                && listed.iter().all(fits)
                && (view.values.len() == links.entries() || view.values.is_empty() && links.pairs.is_some());
            whole.then_some(links)
        };
        read().ok_or_else(|| Error::Input("the stored links of a network are damaged".into()))
    }

    pub fn entries(&self) -> usize {
        let nodes = self.nodes.len();
        self.pairs.map_or(row_start(nodes, nodes, self.directed), <[u64]>::len)
    }

    /// How many pairs lie across the sides of both networks together, if both have sides and their shared
    /// nodes agree on them. Which side is called the first does not matter.
    pub fn pairs_across(&self, other: &StoredLinks) -> Option<f64> {
        if self.sides.is_empty() || other.sides.is_empty() {
            return None;
        }
        // The shared nodes, by their side here and their side there.
        let (mut shared, mut i, mut j) = ([[0; 2]; 2], 0, 0);
        while let (Some(a), Some(b)) = (self.nodes.get(i), other.nodes.get(j)) {
            shared[self.sides[i] as usize % 2][other.sides[j] as usize % 2] += usize::from(a == b);
            (i, j) = (i + usize::from(a <= b), j + usize::from(b <= a));
        }
        // `turn` is 1 if the first side of one network is the second side of the other.
        let turn = match shared {
            [[_, 0], [0, _]] => 0,
            [[0, _], [_, 0]] => 1,
            _ => return None,
        };
        let on = |links: &StoredLinks, side: usize| {
            links.sides.iter().filter(|&&its| its as usize % 2 == side).count()
        };
        let either =
            |side: usize| (on(self, side) + on(other, side ^ turn) - shared[side][side ^ turn]) as f64;
        let one_way =
            self.crossings != CROSSINGS && other.crossings == self.crossings ^ (CROSSINGS * turn as u64);
        Some(either(0) * either(1) * if self.directed && !one_way { 2.0 } else { 1.0 })
    }

    /// Visits the entries in order, with the positions of their two nodes.
    #[inline]
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        let nodes = self.nodes.len();
        match self.pairs {
            Some(pairs) => pairs.iter().for_each(|&code| visit((code >> 32) as usize, code as u32 as usize)),
            None => {
                (0..nodes).for_each(|u| (if self.directed { 0 } else { u }..nodes).for_each(|v| visit(u, v)))
            }
        }
    }
}
