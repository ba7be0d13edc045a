//! Exact counts. Each method is far the quickest on some kind of graph.
//!
//! | Module | Method | Suits |
//! |---|---|---|
//! | [`formulas`], [`five`] | Formulas in degrees, triangles and cycles | Up to five nodes, in any graph |
//! | [`narrow`] | Dynamic programming over a tree decomposition | Any size, in a graph with small separators |
//! | [`classes`] | Binomials over classes of interchangeable nodes | Any size, in a graph made of a few cliques or stars |
//! | [`enumeration`], [`last_two`] | Listing the subgraphs | A few nodes more than five, in any other graph |

pub mod classes;
pub mod enumeration;
mod five;
pub mod formulas;
mod last_two;
pub mod narrow;

use std::ops::AddAssign;

use num_bigint::BigUint;

use super::shape::Shape;
use super::tally::Tally;
use crate::signature::{Count, Histogram, Level, Statistic};

/// The subgraphs of one size, counted by each statistic asked for.
#[derive(Debug, Clone)]
pub struct Census<W>(Vec<(Statistic, Tally<W>)>);

impl<W: Clone + Default + PartialEq + for<'a> AddAssign<&'a W> + Into<BigUint>> Census<W> {
    fn new(statistics: &[Statistic]) -> Self {
        Census(statistics.iter().map(|&statistic| (statistic, Tally::default())).collect())
    }

    #[inline(always)]
    fn add(&mut self, shape: Shape, count: &W) {
        for (statistic, tally) in &mut self.0 {
            tally.add(shape.get(*statistic), count);
        }
    }

    fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|((_, ours), (_, theirs))| ours.merge(theirs));
    }

    fn level(&self) -> Level {
        let whole = |count: &W| -> BigUint { count.clone().into() };
        let total: BigUint = self.0[0].1.entries().map(|(_, count)| whole(count)).sum();
        // Counts can pass the largest float, so all are scaled by one power of two.
        let shift = total.bits().saturating_sub(1000);
        let scaled = |count: &BigUint| {
            (count >> shift).iter_u64_digits().rev().fold(0.0, |high, low| high * 2f64.powi(64) + low as f64)
        };
        let histogram = |(_, tally): &(_, Tally<W>)| {
            Histogram::from_weights(tally.entries().map(|(value, count)| (value, scaled(&whole(count)))))
        };
        let log = scaled(&total).ln() + shift as f64 * std::f64::consts::LN_2;
        Level {
            histograms: self.0.iter().map(histogram).collect(),
            error: 0.0,
            count: Some(Count { log, exact: Some(total) }),
        }
    }
}
