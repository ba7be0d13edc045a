//! Trophic levels.
//!
//! A node with no arc into it has level 1, and any other has one more than the mean level of the sources of
//! its arcs. In a food web, the arcs must therefore point from the prey to the consumer.
//!
//! Method. Strong components are solved in the order of the arcs between them. Within a component, the linear
//! equations are solved by BiCGSTAB, with a Gauss-Seidel sweep as the preconditioner.
//!
//! Invariant. The inverse of the equations' matrix has no negative entry, so the largest residual bounds the
//! relative error of every level.
//!
//! Cost. One pass over a network without cycles, and a few passes over a component's arcs for each step of
//! the solver.
//!
//! Source. Levine, "Several measures of trophic structure applicable to complex food webs", Journal of
//! Theoretical Biology 83, 1980. The solver is that of van der Vorst (1992).

use super::{Digraph, NeighbourCounts, StrongComponents};
use crate::graph::IN;
use crate::{Control, Result};

/// The residual that is sought, which leaves about eleven correct digits.
const TOLERANCE: f64 = 1e-11;
/// What rounding may add to that residual, for each unit of the highest level.
const ROUNDING: f64 = 1e-14;
/// Above this level, rounding alone would leave fewer than five digits.
const HIGHEST_LEVEL: f64 = 1e9;
/// Food webs and social networks need tens of steps. Only long chains of mutual links come near this.
const MAX_STEPS: usize = 2000;

/// `None` if some node cannot be reached from a node of level 1, or if the equations cannot be solved
/// accurately.
pub fn levels(
    digraph: &Digraph,
    counts: &[NeighbourCounts],
    strong: &StrongComponents,
    control: Control,
) -> Result<Option<Vec<f64>>> {
    let (mut levels, mut places) = (vec![0.0; counts.len()], vec![0; counts.len()]);
    for component in (0..strong.count()).rev() {
        control.check()?;
        let members = strong.members(component);
        let share = |node: u32| 1.0 / f64::from(counts[node as usize].in_degree().max(1));
        // The levels within this component are still zero, and so add nothing here.
        let from_outside =
            |node: u32| digraph.along(node, IN).map(|prey| levels[prey as usize]).sum::<f64>() * share(node);
        if let &[node] = members {
            levels[node as usize] = 1.0 + from_outside(node);
            continue;
        }
        members.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
        let mut equations = Equations { starts: vec![0], ..Equations::default() };
        control.for_each(members, |&node| {
            let within = digraph.along(node, IN).filter(|&prey| strong.joins(prey, node));
            equations.sources.extend(within.map(|prey| places[prey as usize]));
            equations.starts.push(equations.sources.len());
            equations.shares.push(share(node));
            equations.constants.push(1.0 + from_outside(node));
        })?;
        let arcs_in: usize = members.iter().map(|&node| counts[node as usize].in_degree() as usize).sum();
        let is_fed = arcs_in > equations.sources.len();
        let Some(solved) = (if is_fed { equations.solve(control)? } else { None }) else { return Ok(None) };
        members.iter().zip(solved).for_each(|(&node, level)| levels[node as usize] = level);
    }
    Ok(Some(levels))
}

/// For each node of a component: its level, less its share of the levels of its sources, equals its constant.
#[derive(Default)]
struct Equations {
    starts: Vec<usize>,
    sources: Vec<u32>,
    shares: Vec<f64>,
    constants: Vec<f64>,
}

impl Equations {
    fn inflow(&self, node: usize, levels: &[f64]) -> f64 {
        let sources = &self.sources[self.starts[node]..self.starts[node + 1]];
        self.shares[node] * sources.iter().map(|&source| levels[source as usize]).sum::<f64>()
    }

    fn left_sides(&self, levels: &[f64]) -> Vec<f64> {
        levels.iter().enumerate().map(|(node, level)| level - self.inflow(node, levels)).collect()
    }

    /// One Gauss-Seidel sweep from zero towards these right sides, and the left sides that it gives.
    fn swept(&self, right_sides: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut levels = vec![0.0; right_sides.len()];
        for (node, right) in right_sides.iter().enumerate() {
            levels[node] = right + self.inflow(node, &levels);
        }
        let left_sides = self.left_sides(&levels);
        (levels, left_sides)
    }

    fn solve(&self, control: Control) -> Result<Option<Vec<f64>>> {
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let add = |to: &mut [f64], times: f64, more: &[f64]| {
            to.iter_mut().zip(more).for_each(|(to, more)| *to += times * more)
        };
        let largest = |values: &[f64]| values.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
        let is_small =
            |residual: &[f64], levels: &[f64]| largest(residual) <= TOLERANCE + ROUNDING * largest(levels);
        let (mut levels, mut steps) = (self.swept(&self.constants).0, 0);
        // The method's own residual drifts from the true one, and it can break down. Both call for a fresh
        // start.
        while steps < MAX_STEPS && levels.iter().all(|level| level.is_finite()) {
            let mut residual = self.constants.clone();
            add(&mut residual, -1.0, &self.left_sides(&levels));
            if is_small(&residual, &levels) {
                return Ok((largest(&levels) < HIGHEST_LEVEL).then_some(levels));
            }
            let (shadow, mut direction) = (residual.clone(), residual.clone());
            let mut rho = dot(&shadow, &residual);
            while steps < MAX_STEPS {
                control.check()?;
                steps += 1;
                let (step, change) = self.swept(&direction);
                let alpha =
                    Some(rho / dot(&shadow, &change)).filter(|alpha| alpha.is_finite()).unwrap_or(1.0);
                add(&mut levels, alpha, &step);
                add(&mut residual, -alpha, &change);
                let (step, second_change) = self.swept(&residual);
                let omega = dot(&second_change, &residual) / dot(&second_change, &second_change);
                if !omega.is_normal() {
                    break;
                }
                add(&mut levels, omega, &step);
                add(&mut residual, -omega, &second_change);
                let earlier = std::mem::replace(&mut rho, dot(&shadow, &residual));
                let beta = rho / earlier * alpha / omega;
                if !beta.is_normal() || is_small(&residual, &levels) {
                    break;
                }
                add(&mut direction, -omega, &change);
                direction
                    .iter_mut()
                    .zip(&residual)
                    .for_each(|(direction, residual)| *direction = residual + beta * *direction);
            }
        }
        Ok(None)
    }
}
