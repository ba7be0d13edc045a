//! Counts the subgraphs of five nodes, without visiting them.
//!
//! Method. The copies of each of the 21 connected patterns are counted whether induced or not, and subtracting those
//! that lie inside denser patterns leaves the induced ones. Degrees and the triangles on each edge give nine of the
//! patterns. [`searches`] finds the cycles and cliques, and [`tips`] the patterns that are built on diamonds. A
//! *diamond* is two triangles that share an edge, its *chord*, and a *paw* is a triangle with a tail.
//!
//! Invariant. All [`Sums`] are whole numbers of 128 bits, so threads cannot change them.
//!
//! Cost. Time grows with the paths of two edges, the triangles and the cliques of four; see [`cost`]. Memory is
//! linear in the nodes and edges.
//!
//! Source. Pinar, Seshadhri and Vishal (2017), "ESCAPE: efficiently counting all 5-vertex subgraphs".

mod searches;
mod tips;

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

use self::Graphlet::*;
pub use self::searches::cost;
use super::Census;
use crate::sampling::uniform::shape::{Outline, Shape, edges_among};
use crate::signature::{Level, Statistic};
use crate::{Control, Graph, Result};

/// The connected patterns of five nodes, from the fewest edges to the most.
#[derive(Clone, Copy)]
enum Graphlet {
    /// One node joined to four.
    Star,
    /// A star of three with one longer arm.
    Fork,
    /// A path of four edges.
    Path,
    /// A triangle with two tails at one node.
    Cricket,
    /// A triangle with a long tail.
    LongTailedTriangle,
    /// A triangle with tails at two nodes.
    Bull,
    /// A square with a tail.
    Banner,
    /// A cycle of five edges.
    Pentagon,
    /// Two triangles that share a node.
    BowTie,
    /// A diamond with a tail at a tip.
    Kite,
    /// A diamond with a tail at its chord.
    Dart,
    /// A square and a triangle that share an edge.
    House,
    /// Two nodes joined to three.
    TwoByThree,
    /// Three triangles that share an edge.
    Book,
    /// A clique of four with a tail.
    TailedClique,
    /// One node joined to a path of four.
    Fan,
    /// Two nodes joined to three, of which two are linked.
    BracedTwoByThree,
    /// One node joined to a square.
    Wheel,
    /// A clique of four and a triangle that share an edge.
    RoofedClique,
    /// A clique of five less an edge.
    CliqueLessEdge,
    /// A clique of five.
    Clique,
}

/// The edges of each [`Graphlet`], each as two digits for its ends: 34 joins nodes 3 and 4, and 1 joins 0 and 1.
const PATTERNS: [&[u8]; 21] = [
    &[1, 2, 3, 4],
    &[1, 2, 3, 34],
    &[1, 12, 23, 34],
    &[1, 2, 12, 3, 4],
    &[1, 2, 12, 3, 34],
    &[1, 2, 12, 3, 14],
    &[1, 12, 23, 3, 4],
    &[1, 12, 23, 34, 4],
    &[1, 2, 12, 3, 4, 34],
    &[1, 2, 12, 3, 13, 24],
    &[1, 2, 12, 3, 13, 4],
    &[1, 12, 23, 3, 4, 14],
    &[2, 12, 3, 13, 4, 14],
    &[2, 12, 3, 13, 4, 14, 1],
    &[1, 2, 3, 12, 13, 23, 4],
    &[1, 2, 3, 4, 12, 23, 34],
    &[2, 12, 3, 13, 4, 14, 23],
    &[1, 2, 3, 4, 12, 23, 34, 14],
    &[1, 2, 3, 12, 13, 23, 4, 14],
    &[1, 2, 3, 12, 13, 23, 4, 14, 24],
    &[1, 2, 3, 12, 13, 23, 4, 14, 24, 34],
];

/// Each pattern's shape, and the copies of each pattern that it holds.
static CONTENTS: LazyLock<[(Shape, [i128; 21]); 21]> = LazyLock::new(|| {
    // No other graph of five nodes has both the degrees and the triangles of a pattern.
    let describe = |edges: &[u8], chosen: u32| {
        let mut rows = [0u64; 5];
        for (_, edge) in edges.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1) {
            rows[usize::from(edge / 10)] |= 1 << (edge % 10);
            rows[usize::from(edge % 10)] |= 1 << (edge / 10);
        }
        let triangles = rows.iter().map(|&row| edges_among(&rows, row)).sum::<u32>() / 3;
        let degrees: u32 = rows.iter().map(|row| 6u32.pow(row.count_ones())).sum();
        ((degrees, triangles), Outline::of(&rows, triangles, false).shape())
    };
    let whole = PATTERNS.map(|edges| describe(edges, u32::MAX));
    std::array::from_fn(|index| {
        let parts: Vec<_> =
            (0..1 << PATTERNS[index].len()).map(|chosen| describe(PATTERNS[index], chosen).0).collect();
        (whole[index].1, whole.map(|(key, _)| parts.iter().filter(|&&part| part == key).count() as i128))
    })
});

pub fn level(graph: &Graph, statistics: &[Statistic], control: Control) -> Result<Level> {
    let (mut counts, mut census) = (searches::sums(graph, control)?.copies(), Census::new(statistics));
    for (index, (shape, holds)) in CONTENTS.iter().enumerate().rev() {
        let induced = counts[index];
        counts.iter_mut().zip(holds).for_each(|(count, held)| *count -= held * induced);
        census.add(*shape, &(induced as u128));
    }
    Ok(census.level())
}

/// Sums that count each pattern a known number of times, along with some placements that use a node twice.
#[derive(Default)]
struct Sums {
    five: [i128; 21],
    triangles_thrice: i128,
    paws: i128,
    squares: i128,
    diamonds_twice: i128,
    cliques_twelve_times: i128,
}

impl Sums {
    /// The patterns that follow from a node's edges, each given as the degree of its other end and its triangles.
    #[inline(always)]
    fn add_node(&mut self, edges: impl Iterator<Item = (u32, u32)>) {
        let [mut degree, mut onward, mut onward_pairs, mut triangles_twice, mut diamonds] = [0i64; 5];
        let [mut onward_in_triangles, mut tails] = [0i64; 2];
        for (other, on_edge) in edges {
            let (more, on_edge) = (i64::from(other) - 1, i64::from(on_edge));
            (degree, onward_pairs, onward) = (degree + 1, onward_pairs + more * onward, onward + more);
            triangles_twice += on_edge;
            diamonds += on_edge * (on_edge - 1) / 2;
            onward_in_triangles += more * on_edge;
            tails += (more - 1) * on_edge;
            self[Book] += choose(on_edge, 3);
        }
        let (triangles, spare) = (i128::from(triangles_twice / 2), i128::from(degree - 2));
        self[Star] += choose(degree, 4);
        self[Fork] += i128::from(onward) * choose(degree - 1, 2);
        self[Path] += i128::from(onward_pairs);
        self[Cricket] += triangles * choose(degree - 2, 2);
        self[LongTailedTriangle] += i128::from(onward) * triangles - i128::from(onward_in_triangles);
        self[Bull] += i128::from(tails) * spare;
        self[BowTie] += choose(triangles_twice / 2, 2);
        self[Dart] += i128::from(diamonds) * (spare - 1);
        self.triangles_thrice += triangles;
        self.paws += triangles * spare;
        self.diamonds_twice += i128::from(diamonds);
    }

    fn plus(mut self, other: Sums) -> Sums {
        self.five.iter_mut().zip(other.five).for_each(|(ours, theirs)| *ours += theirs);
        self.triangles_thrice += other.triangles_thrice;
        self.paws += other.paws;
        self.squares += other.squares;
        self.diamonds_twice += other.diamonds_twice;
        self.cliques_twelve_times += other.cliques_twelve_times;
        self
    }

    /// The copies of each pattern, induced or not.
    fn copies(mut self) -> [i128; 21] {
        for (pattern, times) in TIMES_COUNTED {
            self[pattern] /= times;
        }
        // Where two nodes of a pattern were the same node, a pattern of three or four nodes was counted.
        self[Fork] -= 2 * self.paws;
        self[Path] -= 4 * self.squares + 2 * self.paws + self.triangles_thrice;
        for (pattern, times) in [(LongTailedTriangle, 2), (Bull, 1), (Banner, 1), (BowTie, 1), (House, 2)] {
            self[pattern] -= times * self.diamonds_twice;
        }
        self[Kite] -= self.cliques_twelve_times;
        self[Fan] -= self.cliques_twelve_times;
        self.five
    }
}

impl Index<Graphlet> for Sums {
    type Output = i128;

    #[inline(always)]
    fn index(&self, pattern: Graphlet) -> &i128 {
        &self.five[pattern as usize]
    }
}

impl IndexMut<Graphlet> for Sums {
    #[inline(always)]
    fn index_mut(&mut self, pattern: Graphlet) -> &mut i128 {
        &mut self.five[pattern as usize]
    }
}

/// The patterns that the sums meet more than once, and how often.
const TIMES_COUNTED: [(Graphlet, i128); 7] = [
    (Bull, 2),
    (Book, 2),
    (TailedClique, 6),
    (BracedTwoByThree, 2),
    (Wheel, 2),
    (RoofedClique, 2),
    (CliqueLessEdge, 3),
];

/// The ways to take up to four of some items, which is zero if there are too few.
#[inline(always)]
fn choose(items: i64, taken: i64) -> i128 {
    /// The fourth power of this fits 63 bits, and a division of 128 bits is slow.
    const FEW: i64 = 50_000;
    if items <= FEW {
        return (0..taken).fold(1, |ways, done| ways * (items - done).max(0) / (done + 1)).into();
    }
    (0..taken).fold(1, |ways, done| ways * i128::from(items - done) / i128::from(done + 1))
}

#[cfg(test)]
mod tests {
    use super::super::{enumeration, narrow};
    use super::*;
    use crate::graph::Components;
    use crate::random::Random;

    #[test]
    fn dense_graphs_equal_the_enumeration() {
        for (nodes, edges) in [(6, 40), (30, 90), (25, 600), (75, 220)] {
            let mut random = Random::stream(1, &[nodes, edges]);
            let mut end = || (random.unit().powi(3) * nodes as f64) as u32;
            let graph = Graph::from_edges(nodes as usize, (0..edges).map(|_| [end(), end()])).unwrap();
            let (all, control) = (&Statistic::ALL, Control::unwatched());
            let listed =
                enumeration::levels(&graph, &Components::of(&graph, control).unwrap(), &[5], all, control);
            assert_eq!(level(&graph, all, control).unwrap(), listed.unwrap()[0]);
        }
    }

    /// Hubs that share most nodes get bit rows and are passed over. A hub that shares few keeps its rim as lists.
    #[test]
    fn hubs_equal_the_count_over_a_tree_decomposition() {
        const NODES: u32 = 700;
        for shares in [[0.9, 0.9, 0.9], [0.9, 0.6, 0.05], [1.0, 0.1, 0.1]] {
            let mut random = Random::stream(2, &[]);
            let mut edges = vec![[0, 1], [1, 2], [0, 2]];
            for node in 3..NODES {
                let path_share = shares[2];
                for (other, share) in
                    (0..).zip(shares).chain([(node - 1, path_share), (node - 2, path_share / 3.0)])
                {
                    edges.extend((random.unit() < share).then_some([other, node]));
                }
            }
            let graph = Graph::from_edges(NODES as usize, edges).unwrap();
            let (edges, mut control) = (&[Statistic::Edges], Control::unwatched());
            let components = Components::of(&graph, control).unwrap();
            let counted =
                narrow::levels(&graph, &components, &[5], edges, 1e9, &mut control).unwrap().unwrap();
            assert_eq!(level(&graph, edges, control).unwrap(), counted[0]);
        }
    }
}
