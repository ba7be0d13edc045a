//! Counts of labelled patterns, each with a name that can be read.
//!
//! Method. A node's pattern at depth d is its Weisfeiler-Lehman colour after d rounds. Its name spells the
//! tree of the walks of up to d steps from the node that never turn straight back, which holds the same
//! information: `C(C,C,O)` is a C with three neighbours, and `C([2]O())` a C joined, by an edge labelled 2,
//! to an O that has no other neighbour. Edges are counted too, by their labels: `C-O`, or `C-[2]-O`.
//!
//! Invariant. Two patterns have the same key exactly when they have the same name.
//!
//! Cost. One pass over the edges for each depth, and at most `MOST_NODES` steps for each distinct pattern.
//!
//! Source. Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman graph kernels",
//! Journal of Machine Learning Research 12, 2011.

use std::ops::Range;

use rayon::prelude::*;

use super::wl::{self, Colours};
use crate::graph::EdgeIndex;
use crate::sorting::sort_by_key;
use crate::{Control, Error, Graph, Result};

/// The depth at which the kernel's accuracy on molecules levels off.
const DEPTH: usize = 3;
/// A larger tree could not be read, and would seldom occur twice.
const MOST_NODES: usize = 40;

/// The names that are spelled in one parallel task, which is a few milliseconds of work.
const NAMES_PER_TASK: usize = 4096;

/// A label for each node or edge, as its place in a list of distinct texts.
pub struct Labels<'a> {
    pub codes: &'a [u32],
    pub texts: &'a [String],
}

impl Labels<'_> {
    fn text(&self, item: usize) -> &str {
        &self.texts[self.codes[item] as usize]
    }

    fn hashes(&self) -> Result<Vec<u64>> {
        let hashes: Vec<_> = self.texts.iter().map(|text| wl::label(text)).collect();
        let all: Option<_> = self.codes.iter().map(|&code| hashes.get(code as usize).copied()).collect();
        all.ok_or_else(|| Error::Input("a label has no text".into()))
    }
}

/// A graph with a label on each node, and perhaps on each edge.
pub struct Labelled<'a> {
    pub graph: &'a Graph,
    pub nodes: Labels<'a>,
    /// In the order of [`Graph::edges`].
    pub edges: Option<Labels<'a>>,
}

/// The patterns of several graphs, as a sparse matrix with a row for each graph.
#[derive(Default)]
pub struct PatternCounts {
    /// The key of each column, in increasing order.
    pub keys: Vec<u64>,
    /// The names of the columns, end to end, and where each ends.
    pub names: Vec<u8>,
    pub name_ends: Vec<u64>,
    /// The column and the count of each entry, and where each row's entries end.
    pub columns: Vec<u32>,
    pub counts: Vec<u32>,
    pub row_ends: Vec<u64>,
}

/// One place at which a pattern occurs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Example {
    Node { node: u32, depth: u8 },
    Edge([u32; 2]),
}

/// A pattern of one graph: its key, how often it occurs, and one place where it does.
type Occurrence = (u64, u32, Example);

/// Counts the patterns of each graph. Those that are too large to be named are left out.
pub fn count_patterns(graphs: &[Labelled], control: Control) -> Result<PatternCounts> {
    let found = graphs.par_iter().map(|one| one.patterns(control)).collect::<Result<Vec<_>>>()?;
    let mut examples: Vec<_> = (found.iter().enumerate())
        .flat_map(|(graph, found)| found.iter().map(move |&(key, _, example)| (key, graph as u32, example)))
        .collect();
    sort_by_key(&mut examples, |example| example.0, control)?;
    examples.dedup_by_key(|example| example.0);
    let edge_indices: Vec<_> =
        graphs.par_iter().map(|one| one.edges.as_ref().map(|_| EdgeIndex::of(one.graph))).collect();
    let spell_run = |run: &[(u64, u32, Example)]| {
        control.check()?;
        let (mut text, mut branches, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for &(key, graph, example) in run {
            let (labelled, edge_index, start) =
                (&graphs[graph as usize], edge_indices[graph as usize].as_ref(), text.len());
            let (text, branches) = (&mut text, &mut branches);
            match (Speller { labelled, edge_index, text, branches, nodes: 0, deepest: 0 }).spell(example) {
                true => ends.push((key, text.len())),
                false => text.truncate(start),
            }
        }
        Ok((text, ends))
    };
    let mut table = PatternCounts::default();
    for (text, ends) in examples.par_chunks(NAMES_PER_TASK).map(spell_run).collect::<Result<Vec<_>>>()? {
        table.keys.extend(ends.iter().map(|&(key, _)| key));
        table.name_ends.extend(ends.iter().map(|&(_, end)| (table.names.len() + end) as u64));
        table.names.extend(text);
    }
    for found in found {
        control.for_each(found, |(key, count, _)| {
            if let Ok(column) = table.keys.binary_search(&key) {
                table.columns.push(column as u32);
                table.counts.push(count);
            }
        })?;
        table.row_ends.push(table.columns.len() as u64);
    }
    Ok(table)
}

impl Labelled<'_> {
    /// The distinct patterns of the graph, in increasing order of key.
    fn patterns(&self, control: Control) -> Result<Vec<Occurrence>> {
        let (nodes, edges) = (self.nodes.hashes()?, self.edges.as_ref().map(Labels::hashes).transpose()?);
        let colours = Colours::refine(self.graph, Some(&nodes), edges.as_deref(), DEPTH, control)?;
        let mut all = Vec::new();
        for depth in 0..=DEPTH as u8 {
            let colours = self.graph.nodes().zip(colours.round(depth.into()));
            all.extend(colours.map(|(node, &colour)| (colour, Example::Node { node, depth })));
        }
        let start = colours.round(0);
        control.for_each(self.graph.edges().enumerate(), |(edge, [u, v])| {
            // Colours are already scrambled, so their sum stands for the pair, in either order.
            let ends = start[u as usize].wrapping_add(start[v as usize]);
            all.push((ends ^ edges.as_ref().map_or(0, |labels| labels[edge]), Example::Edge([u, v])));
        })?;
        sort_by_key(&mut all, |one| one.0, control)?;
        Ok(all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.len() as u32, run[0].1)).collect())
    }
}

/// Spells the name of one pattern onto the end of a text.
struct Speller<'a> {
    labelled: &'a Labelled<'a>,
    /// Only a graph whose edges have labels needs one.
    edge_index: Option<&'a EdgeIndex<'a>>,
    text: &'a mut Vec<u8>,
    /// Where in the text lie the finished branches of the nodes that are being spelled.
    branches: &'a mut Vec<Range<usize>>,
    /// The size and the depth of the tree so far.
    nodes: usize,
    deepest: u8,
}

impl Speller<'_> {
    /// Returns false if the pattern is too large, or only repeats a shallower one.
    fn spell(mut self, example: Example) -> bool {
        self.branches.clear();
        match example {
            Example::Node { node, depth } => self.tree(node, None, 0, depth) && depth <= self.deepest + 1,
            Example::Edge([u, v]) => {
                let [a, b] = [u, v].map(|node| self.labelled.nodes.text(node as usize));
                self.text.extend(a.min(b).bytes().chain([b'-']));
                self.edge(u, v, b"]-");
                self.text.extend(a.max(b).bytes());
                true
            }
        }
    }

    /// Spells the tree below `node`, which is `level` steps from the root. Returns false if it is too large.
    fn tree(&mut self, node: u32, parent: Option<u32>, level: u8, depth: u8) -> bool {
        self.text.extend(self.labelled.nodes.text(node as usize).bytes());
        self.deepest = self.deepest.max(level);
        if level == depth {
            return true;
        }
        let neighbours = self.labelled.graph.neighbours(node);
        self.nodes += neighbours.len() - usize::from(parent.is_some());
        if self.nodes >= MOST_NODES {
            return false;
        }
        self.text.push(b'(');
        let (start, first) = (self.text.len(), self.branches.len());
        for &next in neighbours.iter().filter(|&&next| Some(next) != parent) {
            let from = self.text.len();
            self.edge(node, next, b"]");
            if !self.tree(next, Some(node), level + 1, depth) {
                return false;
            }
            self.branches.push(from..self.text.len());
        }
        // The branches are copied in sorted order, and their first drafts are then cut out.
        let (end, text) = (self.text.len(), &mut *self.text);
        self.branches[first..].sort_unstable_by(|a, b| text[a.clone()].cmp(&text[b.clone()]));
        for (place, branch) in self.branches.drain(first..).enumerate() {
            text.extend((place > 0).then_some(b','));
            text.extend_from_within(branch);
        }
        text.drain(start..end);
        text.push(b')');
        true
    }

    /// Writes an edge's label after a square bracket, if edges have labels.
    fn edge(&mut self, u: u32, v: u32, closing: &[u8]) {
        let edge = self.edge_index.and_then(|index| index.position(u, v));
        let (Some(labels), Some(edge)) = (&self.labelled.edges, edge) else { return };
        self.text.push(b'[');
        self.text.extend(labels.text(edge).bytes());
        self.text.extend(closing);
    }
}

/// A number that is the same for all copies of a graph, however their nodes are named.
///
/// Graphs that colour refinement cannot tell apart, such as regular ones of one size and degree, share it
/// too.
pub fn fingerprint(graph: &Graph, control: Control) -> Result<u64> {
    let colours = Colours::refine(graph, None, None, DEPTH, control)?;
    Ok(colours.round(DEPTH).iter().fold(0, |sum, &colour| colour.wrapping_add(sum)))
}
