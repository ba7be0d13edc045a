//! Exact probabilities under growth, for graphs with few classes of interchangeable nodes.
//!
//! Method. A subgraph is then described by its *picks*: how many nodes it takes from each class. Growth is a
//! Markov chain on these states. The picks are the digits of a state's number, and a step only raises that
//! number, so one pass in order pushes all the probability forward.
//!
//! Invariant. When the pass reaches a state, every state that leads to it has been handled.
//!
//! Cost. Time and memory are in proportion to the states: the product, over the classes, of the most picks
//! plus one.
//!
//! Source. Merging states in this way is the lumping of a Markov chain (Kemeny and Snell 1960).

use super::tally::WindowTally;
use super::{GrowthJob, Histograms};
use crate::graph::Twins;
use crate::signature::Statistic;
use crate::simd::vectorised;
use crate::{Control, Result};

/// With this many, a 32-bit number for each class fills one 512-bit vector.
const MAX_CLASSES: usize = 16;
/// A state takes up to 24 bytes, so this bounds the memory at about 50 MB.
const MAX_STATES: u64 = 1 << 21;
/// A state costs about as much as this many steps of a walk.
const STEPS_PER_STATE: u64 = 12;
/// This many states take well under a millisecond, so a stop is noticed at once and checking costs nothing.
const STATES_PER_CHECK: usize = 4096;

type PerClass<T> = [T; MAX_CLASSES];

/// The exact histograms, or `None` if sampling is cheaper.
pub fn solve(job: &GrowthJob, control: Control) -> Result<Option<Histograms>> {
    let Some(twins) = Twins::of(job.graph, MAX_CLASSES, control)? else { return Ok(None) };
    let Some(space) = StateSpace::of(job, &twins) else { return Ok(None) };
    let solved = vectorised(
        #[inline(always)]
        || space.push_forward(job, control),
    )?;
    control.advance(1.0)?;
    Ok(Some(solved))
}

/// All states of the chain, and how the classes are linked.
#[derive(Default)]
struct StateSpace {
    classes: usize,
    states: usize,
    sizes: PerClass<u32>,
    most_picks: PerClass<u32>,
    /// What one more pick from each class adds to a state's number.
    strides: PerClass<u32>,
    /// One where the nodes of two classes are linked, and otherwise zero.
    joined: PerClass<PerClass<u32>>,
}

/// The picks of one state, with what follows from them.
#[derive(Default)]
struct ChainState {
    picks: PerClass<u32>,
    /// For a node of each class that is not yet picked, its links to those that are.
    links: PerClass<u32>,
    size: u32,
}

impl StateSpace {
    fn of(job: &GrowthJob, twins: &Twins) -> Option<StateSpace> {
        let most_states = MAX_STATES.min(job.steps() / STEPS_PER_STATE) as usize;
        let mut space = StateSpace { classes: twins.class_count(), states: 1, ..StateSpace::default() };
        for (class, &size) in twins.sizes.iter().enumerate() {
            space.sizes[class] = size;
            space.most_picks[class] = size.min(job.largest() as u32);
            space.strides[class] = space.states as u32;
            space.states *= space.most_picks[class] as usize + 1;
            if space.states > most_states {
                return None;
            }
            for other in 0..space.classes {
                space.joined[class][other] = twins.joined(job.graph, class, other).into();
            }
        }
        Some(space)
    }

    /// Moves to the next state like an odometer, and returns the class that gained a pick.
    #[inline(always)]
    fn advance(&self, state: &mut ChainState) -> usize {
        let mut class = 0;
        loop {
            let full = state.picks[class] == self.most_picks[class];
            let change = if full { self.most_picks[class].wrapping_neg() } else { 1 };
            state.size = state.size.wrapping_add(change);
            for other in 0..MAX_CLASSES {
                state.picks[other] = state.picks[other].wrapping_add(if other == class { change } else { 0 });
                state.links[other] =
                    state.links[other].wrapping_add(change.wrapping_mul(self.joined[class][other]));
            }
            if !full {
                return class;
            }
            class += 1;
        }
    }

    #[inline(always)]
    fn push_forward(&self, job: &GrowthJob, control: Control) -> Result<Histograms> {
        let statistics = &job.options.statistics;
        let needs_triangles = statistics.contains(&Statistic::Triangles);
        let mut level_of = vec![None; job.largest() + 1];
        job.sizes.iter().enumerate().for_each(|(level, &size)| level_of[size as usize] = Some(level));
        let mut tallies = vec![WindowTally::<f64>::default(); job.sizes.len() * statistics.len()];

        // Padded, so that a class with nothing left to give can add its zero without a test.
        let mut chances = vec![0.0; 2 * self.states];
        let mut edges = vec![0u32; self.states];
        let mut triangles = vec![0u32; if needs_triangles { self.states } else { 0 }];
        for class in 0..self.classes {
            chances[self.strides[class] as usize] = f64::from(self.sizes[class]);
        }
        let mut state = ChainState::default();
        for number in 1..self.states {
            if number % STATES_PER_CHECK == 0 {
                control.check()?;
            }
            let class = self.advance(&mut state);
            let Some(level) = level_of.get(state.size as usize) else { continue };
            let before = number - self.strides[class] as usize;
            edges[number] = edges[before] + self.degree(&state, class);
            if needs_triangles {
                // The new triangles are the edges among the new node's neighbours, which form an earlier
                // state.
                let digits =
                    (0..MAX_CLASSES).map(|c| self.joined[class][c] * state.picks[c] * self.strides[c]);
                let neighbours = digits.sum::<u32>() - self.joined[class][class] * self.strides[class];
                triangles[number] = triangles[before] + edges[neighbours as usize];
            }
            let chance = chances[number];
            if chance == 0.0 {
                continue;
            }
            if let Some(level) = level {
                for (statistic, tally) in statistics.iter().zip(&mut tallies[level * statistics.len()..]) {
                    let degrees = (0..self.classes).map(|c| (state.picks[c], self.degree(&state, c)));
                    let value = match statistic {
                        Statistic::Edges => edges[number],
                        Statistic::Triangles => triangles[number],
                        Statistic::MaxDegree => degrees.map(|(picks, d)| d * picks.min(1)).max().unwrap_or(0),
                        Statistic::Leaves => degrees.map(|(picks, d)| picks * u32::from(d == 1)).sum(),
                        _ => unreachable!("directed statistics are always sampled"),
                    };
                    tally.window(value, value)[0] += chance;
                }
            }
            let leaving: PerClass<u32> =
                std::array::from_fn(|c| (self.sizes[c] - state.picks[c]) * state.links[c]);
            let total: u32 = leaving.iter().sum();
            if total > 0 && (state.size as usize) < job.largest() {
                let per_edge = chance / f64::from(total);
                for (&stride, &count) in self.strides.iter().zip(&leaving).take(self.classes) {
                    chances[number + stride as usize] += per_edge * f64::from(count);
                }
            }
        }
        let of_size = |tallies: &[WindowTally<f64>]| tallies.iter().map(WindowTally::histogram).collect();
        Ok(tallies.chunks(statistics.len()).map(of_size).collect())
    }

    /// The degree, within the subgraph, of a picked node of `class`.
    #[inline(always)]
    fn degree(&self, state: &ChainState, class: usize) -> u32 {
        state.links[class].saturating_sub(self.joined[class][class])
    }
}
