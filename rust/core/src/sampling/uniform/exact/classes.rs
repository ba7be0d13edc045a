//! Exact counts for graphs made of few classes of interchangeable nodes.
//!
//! Method. A subgraph's shape depends only on how many nodes it picks from each class. Those numbers are a *choice*,
//! which stands for a product of binomials of subgraphs. The choices are listed as subgraphs are in
//! [`enumeration`](super::enumeration), on the graph of classes.
//!
//! Invariant. Each connected choice is visited exactly once, and its weight is an integer of any length.
//!
//! Cost. The time is in proportion to the number of choices, however many subgraphs they stand for.

use num_bigint::BigUint;

use super::Census;
use crate::graph::Twins;
use crate::sampling::uniform::shape::{Shape, only_edges};
use crate::signature::{Level, Statistic};
use crate::{Control, Graph, Result};

/// Roughly the nanoseconds for each choice.
pub const COST: f64 = 80.0;
/// With more classes than this share of the nodes, choices are hardly fewer than subgraphs, and slower to count.
const MAX_CLASS_SHARE: f64 = 0.75;
/// Progress is reported once in this many choices, so that reporting costs next to nothing.
const CHOICES_PER_REPORT: u64 = 1024;

/// A set of classes.
type ClassSet = u128;

pub struct Classes {
    twins: Twins,
    /// The other classes that each is joined to.
    joined: Vec<ClassSet>,
}

/// So many nodes from one class.
#[derive(Clone, Copy)]
struct Pick {
    class: usize,
    nodes: u32,
}

impl Classes {
    /// `None` unless the classes are few, and far fewer than the nodes.
    pub fn of(graph: &Graph, control: Control) -> Result<Option<Classes>> {
        let most = ((graph.node_count() as f64 * MAX_CLASS_SHARE) as usize).min(ClassSet::BITS as usize);
        Ok(Twins::of(graph, most, control)?.map(|twins| {
            let all = 0..twins.class_count();
            let others =
                |a| all.clone().filter(|&b| a != b && twins.joined(graph, a, b)).map(|b| 1 << b).sum();
            Classes { joined: all.clone().map(others).collect(), twins }
        }))
    }

    /// The number of choices of up to `largest` nodes, unless there are more than `most`.
    pub fn choices(&self, largest: u32, most: f64, control: Control) -> Result<Option<u64>> {
        // One class with any of its neighbours is a choice, which settles most dense graphs at once.
        let around = self.joined.iter().map(|joined| joined.count_ones()).max().unwrap_or(0);
        if f64::from(around.min(largest - 1)).exp2() > most {
            return Ok(None);
        }
        let mut choices = 0;
        let finished = self.walk(largest, &mut |_, _| {
            choices += 1;
            choices as f64 <= most && control.check().is_ok()
        });
        control.check()?;
        Ok(finished.then_some(choices))
    }

    /// One level for each of `sizes`, given the number of choices up to the largest.
    pub fn levels(
        &self,
        sizes: &[u32],
        statistics: &[Statistic],
        choices: u64,
        control: Control,
    ) -> Result<Vec<Level>> {
        let largest = sizes[sizes.len() - 1];
        let binomials: Vec<_> = self.twins.sizes.iter().map(|&size| binomials(size, largest)).collect();
        let mut censuses = vec![None; largest as usize + 1];
        sizes.iter().for_each(|&size| censuses[size as usize] = Some(Census::new(statistics)));
        // The number of ways and the shape for each prefix of the picks.
        let mut prefixes = vec![(BigUint::from(1u8), Shape::default()); largest as usize + 1];
        let mut visited = 0u64;
        self.walk(largest, &mut |picks, size| {
            let (done, [(ways, shape), ..]) = prefixes.split_at_mut(picks.len()) else { return true };
            let ((earlier_ways, earlier_shape), last) = (&done[picks.len() - 1], picks[picks.len() - 1]);
            ways.clone_from(earlier_ways);
            *ways *= &binomials[last.class][last.nodes as usize];
            *shape = self.extended(*earlier_shape, picks, only_edges(statistics));
            if let Some(census) = &mut censuses[size as usize]
                && (picks.len() > 1 || self.twins.is_clique[last.class])
            {
                census.add(*shape, ways);
            }
            visited += 1;
            !visited.is_multiple_of(CHOICES_PER_REPORT)
                || control.advance(CHOICES_PER_REPORT as f64 / choices as f64).is_ok()
        });
        control.check()?;
        Ok(censuses.iter().flatten().map(Census::level).collect())
    }

    /// The shape of `picks`, from that of all but the last.
    fn extended(&self, mut shape: Shape, picks: &[Pick], only_edges: bool) -> Shape {
        let nodes_in =
            |set: ClassSet| picks.iter().map(|pick| pick.nodes * (set >> pick.class & 1) as u32).sum::<u32>();
        let own_degree = |pick: &Pick| if self.twins.is_clique[pick.class] { pick.nodes - 1 } else { 0 };
        let last = &picks[picks.len() - 1];
        let (around, own_edges) = (self.joined[last.class], last.nodes * own_degree(last) / 2);
        shape.edges += own_edges + last.nodes * nodes_in(around);
        if only_edges {
            return shape;
        }
        let (mut ends_around, mut max_degree, mut leaves) = (0, 0, 0);
        for pick in picks {
            if around >> pick.class & 1 == 1 {
                ends_around += pick.nodes * (own_degree(pick) + nodes_in(around & self.joined[pick.class]));
            }
            let degree = own_degree(pick) + nodes_in(self.joined[pick.class]);
            (max_degree, leaves) =
                (max_degree.max(degree), leaves + if degree == 1 { pick.nodes } else { 0 });
        }
        let own_triangles = own_edges * last.nodes.saturating_sub(2) / 3;
        shape.triangles += own_triangles + own_edges * nodes_in(around) + last.nodes * ends_around / 2;
        Shape { max_degree, leaves, ..shape }
    }

    /// Shows `visit` each choice and its size, after its prefixes, for as long as it returns true.
    fn walk(&self, largest: u32, visit: &mut impl FnMut(&[Pick], u32) -> bool) -> bool {
        let mut picks = Vec::new();
        (0..self.joined.len())
            .all(|root| self.extend(&mut picks, 0, largest, 1 << root, ClassSet::MAX >> (127 - root), visit))
    }

    fn extend(
        &self,
        picks: &mut Vec<Pick>,
        size: u32,
        largest: u32,
        mut candidates: ClassSet,
        seen: ClassSet,
        visit: &mut impl FnMut(&[Pick], u32) -> bool,
    ) -> bool {
        while candidates != 0 && size < largest {
            let class = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let (next, seen) = (candidates | self.joined[class] & !seen, seen | self.joined[class]);
            for nodes in 1..=self.twins.sizes[class].min(largest - size) {
                picks.push(Pick { class, nodes });
                if !(visit(picks, size + nodes)
                    && self.extend(picks, size + nodes, largest, next, seen, visit))
                {
                    return false;
                }
                picks.pop();
            }
        }
        true
    }
}

/// The ways to pick from none up to `most` of `nodes`.
fn binomials(nodes: u32, most: u32) -> Vec<BigUint> {
    let mut row = vec![BigUint::from(1u8)];
    for picked in 0..nodes.min(most) {
        row.push(&row[picked as usize] * (nodes - picked) / (picked + 1));
    }
    row
}
