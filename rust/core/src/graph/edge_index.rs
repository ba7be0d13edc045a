//! Finds an edge's position in [`Graph::edges`], which is also that of its weight and its labels.

use super::Graph;

pub struct EdgeIndex<'a> {
    graph: &'a Graph,
    /// For each node, the number of edges whose smaller end is that node or an earlier one.
    ends: Vec<u32>,
}

impl<'a> EdgeIndex<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let mut edges = 0;
        let end = |node| {
            edges += graph.larger_neighbours(node).len() as u32;
            edges
        };
        EdgeIndex { graph, ends: graph.nodes().map(end).collect() }
    }

    /// `None` if the two nodes are not linked. It takes one binary search.
    #[inline]
    pub fn position(&self, u: u32, v: u32) -> Option<usize> {
        // The edges whose smaller end is a node make up the end of its row.
        let row = self.graph.neighbours(u.min(v));
        let place = row.binary_search(&u.max(v)).ok()?;
        Some(self.ends[u.min(v) as usize] as usize - (row.len() - place))
    }
}
