//! NetLSD: the heat trace of the normalised Laplacian, over the number of nodes, at 250 times.
//!
//! Method. With `M` the normalised adjacency matrix, the heat trace is that of `exp(-t (1 - M))`, which is a
//! fixed combination of the traces of the Chebyshev polynomials of `M`. Those are sums over the components.
//! Probing a component with every unit vector gives them exactly. Random vectors of signs estimate them
//! (Hutchinson), and are drawn until their spread shows that the error is small enough or that the exact way
//! is cheaper.
//!
//! Invariant. A graph of up to [`EXACT_NODES`] is exact but for rounding, and so is any graph at a tolerance
//! of zero. Otherwise the error of the descriptor is below half the tolerance with a probability of 97.5%.
//!
//! Cost. Up to 44 passes over the edges for each 16 probes. The larger the graph, the fewer probes it needs.
//!
//! Source. Tsitsulin, Mottin, Karras, Bronstein and Mueller, "NetLSD: hearing the shape of a graph", KDD
//! 2018. The traces are found as in Weisse, Wellein, Alvermann and Fehske, "The kernel polynomial method",
//! Reviews of Modern Physics 78, 2006.

mod matrix;
mod series;

use matrix::{PROBES, ProbeVector, Recurrence, SparseSymmetric};
use series::{ChebyshevMoments, MAX_STEPS, TIMES};

use super::{check_time, vectors};
use crate::distance::{Descriptor, Input, Kernel, View};
use crate::measures::paths::ComponentGraph;
use crate::random::Random;
use crate::{Control, Graph, Result};

/// The authors' code takes the whole spectrum up to this size.
const EXACT_NODES: usize = 1024;
/// The part of a network's allowed error that cutting the series short may take.
const TRUNCATION_SHARE: f64 = 0.02;
/// A normal error exceeds 2.24 times its root mean square with a probability of at most 2.5%. The rest allows
/// for that size being estimated, from as few as [`FIRST_PROBES`].
const MARGIN: f64 = 2.5;
/// The random probes that are drawn before their spread is first judged. One block would judge it too
/// roughly.
const FIRST_PROBES: usize = 2 * PROBES;
/// Random probes are tried only if the exact answer would cost this many times as much as the first of them.
const LEAST_SAVING: f64 = 4.0;
/// What a user can do about a heat trace that would take too long.
const REMEDY: &str = "give a larger tolerance";

pub struct NetLsd;

impl Kernel for NetLsd {
    fn describe(&self, input: Input, control: Control) -> Result<Descriptor> {
        let graph = &input.network.graph;
        let allowed = if graph.node_count() <= EXACT_NODES { 0.0 } else { input.tolerance / 2.0 };
        let (steps, truncation) = series::steps_within(TRUNCATION_SHARE * allowed);
        // A network without nodes is treated as one node. An isolated node has the Laplacian eigenvalue zero.
        let nodes = graph.node_count().max(1) as f64;
        let isolated = nodes - graph.nodes().filter(|&node| graph.degree(node) > 0).count() as f64;
        let mut traces = Traces {
            graph,
            steps,
            seed: input.seed,
            variance_for_a_node: nodes * ((allowed - truncation) / MARGIN).powi(2),
            sums: [isolated; 2 * MAX_STEPS + 1],
            is_estimate: false,
            components: 0,
        };
        ComponentGraph::each(
            graph,
            |node| graph.degree(node) > 0,
            control,
            |component| traces.add(component, control),
        )?;
        Ok(Descriptor {
            keys: Vec::new(),
            values: series::heat(&traces.sums.map(|sum| sum / nodes)[..=2 * steps]).into(),
            // The spread of the probes often promises less, but is itself too uncertain to be stated.
            error: if traces.is_estimate { allowed } else { truncation },
        })
    }

    fn distances(&self, rows: &[View], lines: Vec<&mut [f64]>, control: Control) -> Result<()> {
        vectors::euclidean(rows, lines, control)
    }
}

/// The traces of the polynomials, summed over the components so far.
struct Traces<'a> {
    graph: &'a Graph,
    steps: usize,
    seed: u64,
    /// Errors of different components are independent, so each may have a variance in proportion to its size.
    /// That is the expected squared error of its heat trace, before the division by the number of nodes.
    variance_for_a_node: f64,
    sums: ChebyshevMoments,
    is_estimate: bool,
    components: u64,
}

impl Traces<'_> {
    /// Adds the traces of one component, estimated or exact, whichever is cheaper.
    fn add(&mut self, component: &ComponentGraph, control: Control) -> Result<()> {
        self.components += 1;
        let (size, matrix) = (component.size(), SparseSymmetric::normalised_adjacency(component, control)?);
        let (for_a_probe, by_reduction) =
            (matrix.seconds_for_a_probe(self.steps), matrix.seconds_if_reduced());
        let exactly = by_reduction.min(for_a_probe * size as f64);
        if self.variance_for_a_node > 0.0 && self.estimate(component, &matrix, exactly, control)? {
            return Ok(());
        }
        self.check_time(component, exactly)?;
        let matrix = if exactly == by_reduction { matrix.tridiagonal(control)? } else { matrix };
        let probes: Vec<_> = (0..size as u32).map(ProbeVector::Unit).collect();
        let sums = &mut self.sums;
        probe(component, &matrix, &probes, self.steps, control, |moments| add_to(sums, moments, 1.0))
    }

    /// Adds an estimate from random probes and returns true. If that would take longer than `exactly`, which
    /// is the seconds that the exact answer takes, it adds nothing and returns false.
    fn estimate(
        &mut self,
        component: &ComponentGraph,
        matrix: &SparseSymmetric,
        exactly: f64,
        control: Control,
    ) -> Result<bool> {
        let allowed = self.variance_for_a_node * component.size() as f64;
        let (mut sample, mut wanted) = (ProbeSample::default(), FIRST_PROBES as f64);
        while wanted > sample.count {
            let needed = if sample.count == 0.0 { LEAST_SAVING * wanted } else { wanted - sample.count };
            if needed * matrix.seconds_for_a_probe(self.steps) >= exactly {
                return Ok(false);
            }
            self.check_time(component, wanted * matrix.seconds_for_a_probe(self.steps))?;
            let numbers = sample.count as u64..(wanted as u64).next_multiple_of(PROBES as u64);
            let signs = |number| ProbeVector::Signs(Random::stream(self.seed, &[self.components, number]));
            let (probes, steps): (Vec<_>, _) = (numbers.map(signs).collect(), self.steps);
            probe(component, matrix, &probes, steps, control, |moments| sample.add(moments, steps))?;
            wanted = (sample.variance_of_one() / allowed).ceil();
        }
        add_to(&mut self.sums, &sample.sums, 1.0 / sample.count);
        self.is_estimate = true;
        Ok(true)
    }

    /// Refuses the graph if it would take too long, given the seconds for one component. The rest of the
    /// graph is taken to cost as much for each edge as a large component does.
    fn check_time(&self, component: &ComponentGraph, seconds: f64) -> Result<()> {
        let share = component.edge_count() as f64 / self.graph.edge_count() as f64;
        check_time(
            "its heat trace",
            if component.size() > EXACT_NODES { seconds / share } else { seconds },
            REMEDY,
        )
    }
}

/// Visits the moments of each probe, in order.
fn probe(
    component: &ComponentGraph,
    matrix: &SparseSymmetric,
    probes: &[ProbeVector],
    steps: usize,
    control: Control,
    mut visit: impl FnMut(&ChebyshevMoments),
) -> Result<()> {
    component.search_batches(
        probes.chunks(PROBES),
        control,
        || Recurrence::new(component.size()),
        |vectors, probes| vectors.find_moments(matrix, probes, steps, control),
        |vectors| vectors.moments.iter().for_each(&mut visit),
    )
}

fn add_to(sums: &mut ChebyshevMoments, moments: &ChebyshevMoments, weight: f64) {
    sums.iter_mut().zip(moments).for_each(|(sum, moment)| *sum += weight * moment);
}

/// The random probes of one component, with the spread of their heat traces by Welford's method.
struct ProbeSample {
    count: f64,
    sums: ChebyshevMoments,
    mean: [f64; TIMES],
    squares: f64,
}

impl Default for ProbeSample {
    fn default() -> Self {
        ProbeSample { count: 0.0, sums: [0.0; 2 * MAX_STEPS + 1], mean: [0.0; TIMES], squares: 0.0 }
    }
}

impl ProbeSample {
    fn add(&mut self, moments: &ChebyshevMoments, steps: usize) {
        self.count += 1.0;
        add_to(&mut self.sums, moments, 1.0);
        for (mean, heat) in self.mean.iter_mut().zip(series::heat(&moments[..=2 * steps])) {
            let gap = heat - *mean;
            *mean += gap / self.count;
            self.squares += gap * (heat - *mean);
        }
    }

    /// The variance of one probe's heat trace, summed over the times.
    fn variance_of_one(&self) -> f64 {
        self.squares / (self.count - 1.0)
    }
}
