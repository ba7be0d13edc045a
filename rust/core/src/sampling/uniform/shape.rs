//! The statistics of a subgraph, from its rows: for each member, a bit for each member that it touches.

use crate::graph::{Line, has_bit};
use crate::signature::Statistic;

/// The four statistics of one subgraph.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    pub edges: u32,
    pub max_degree: u32,
    pub triangles: u32,
    pub leaves: u32,
}

impl Shape {
    #[inline(always)]
    pub fn get(&self, statistic: Statistic) -> u32 {
        match statistic {
            Statistic::Edges => self.edges,
            Statistic::MaxDegree => self.max_degree,
            Statistic::Triangles => self.triangles,
            Statistic::Leaves => self.leaves,
            _ => unreachable!("directed statistics come from the arrows"),
        }
    }
}

pub fn only_edges(statistics: &[Statistic]) -> bool {
    statistics == [Statistic::Edges]
}

/// The `members` that have their bit in a node's row of the adjacency matrix.
#[inline(always)]
pub fn links_in(row: &[Line], members: &[u32]) -> u64 {
    members.iter().rev().fold(0, |links, &member| links << 1 | u64::from(has_bit(row, member)))
}

/// Fills in the last of `rows`, for a member that touches the others in `links`.
#[inline(always)]
pub fn append(rows: &mut [u64], links: u64) {
    let place = rows.len() - 1;
    rows.iter_mut().enumerate().for_each(|(i, row)| *row |= (links >> i & 1) << place);
    rows[place] = links;
}

/// The edges among the `chosen` members.
#[inline(always)]
pub fn edges_among(rows: &[u64], chosen: u64) -> u32 {
    rows.iter()
        .enumerate()
        .map(|(i, row)| (chosen >> i & 1) as u32 * (row & chosen).count_ones())
        .sum::<u32>()
        / 2
}

/// What decides how the statistics of a subgraph change when two nodes join.
#[derive(Default)]
pub struct Outline<'a> {
    pub rows: &'a [u64],
    shape: Shape,
    /// The members of degree 1, of the largest degree, and of one less than that.
    leaves: u64,
    highest: u64,
    second: u64,
}

impl<'a> Outline<'a> {
    #[inline(always)]
    pub fn of(rows: &'a [u64], triangles: u32, only_edges: bool) -> Self {
        let degrees = || rows.iter().map(|row| row.count_ones());
        let edges = degrees().sum::<u32>() / 2;
        if only_edges {
            return Outline { shape: Shape { edges, ..Shape::default() }, ..Outline::default() };
        }
        let of_degree =
            |wanted| degrees().rev().fold(0, |set, degree| set << 1 | u64::from(degree == wanted));
        let (max_degree, leaves) = (degrees().max().unwrap_or(1), of_degree(1));
        let shape = Shape { edges, max_degree, triangles, leaves: leaves.count_ones() };
        Outline {
            rows,
            shape,
            leaves,
            highest: of_degree(max_degree),
            second: of_degree(max_degree.wrapping_sub(1)),
        }
    }

    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The shape with two more nodes, `joined` by 0 or 1 edges. To add only one, give the other no edges.
    #[inline(always)]
    pub fn with(&self, a: Newcomer, b: Newcomer, joined: u32) -> Shape {
        let (either, both) = (a.links | b.links, a.links & b.links);
        let degrees = [a.links.count_ones() + joined, b.links.count_ones() + joined];
        let rise = u32::from(self.highest & either != 0 || self.second & both != 0)
            + u32::from(self.highest & both != 0);
        Shape {
            edges: self.shape.edges + degrees[0] + degrees[1] - joined,
            max_degree: (self.shape.max_degree + rise).max(degrees[0]).max(degrees[1]),
            triangles: self.shape.triangles + a.triangles + b.triangles + joined * both.count_ones(),
            leaves: (self.leaves & !either).count_ones()
                + u32::from(degrees[0] == 1)
                + u32::from(degrees[1] == 1),
        }
    }
}

/// A node outside the subgraph.
#[derive(Clone, Copy, Default)]
pub struct Newcomer {
    /// The members that it touches, and the edges among those.
    pub links: u64,
    pub triangles: u32,
}
