//! The two passes of Brandes's betweenness algorithm, with one source in each lane of a vector.
//!
//! Method. The first pass goes outward from the sources, and counts the shortest paths to each node. The
//! second goes back inward, and adds up the flow through each node, which Brandes calls its dependency.
//!
//! Invariant. A node's neighbours are at most one step nearer or farther, and hold 0 until their depth has
//! been handled. So a plain sum over all neighbours picks out the parents, or the children, in every lane.
//!
//! Cost. Each pass takes one vector addition for each row entry that the [`MultiSourceBfs`] reads. A worker
//! holds four vectors for each node.
//!
//! Source. Brandes (2001), "A faster algorithm for betweenness centrality".

use std::hint::{black_box, select_unpredictable};

use super::bfs::MultiSourceBfs;
use super::component::{ComponentGraph, Source};
use crate::simd::vectorised;
use crate::{Control, Result};

/// Large lattices have more shortest paths than a float can count. Capping what a node passes on keeps
/// every pair's flow whole, and only evens out its split between routes beyond the cap.
const MOST_PATHS: f64 = 1e280;
/// Up to this many nodes a search has 32 lanes, which share the cost of reading a row. Beyond it they would
/// outgrow the cache, so it has 8.
const MAX_WIDE_NODES: usize = 20_000;

/// A component after trees and twins are folded away. Each node stands for `copies` twins, and for `weights`
/// nodes in all, counting the trees that hang from it.
pub struct ReducedComponent<'a> {
    pub component: &'a ComponentGraph,
    pub edges: &'a [[u32; 2]],
    pub copies: &'a [f64],
    pub weights: &'a [f64],
}

/// The shortest paths between ordered pairs that pass through each node, and along each edge.
pub struct Flow {
    pub through: Vec<f64>,
    pub along: Vec<f64>,
}

impl Flow {
    pub fn of(folded: &ReducedComponent, sources: &[Source], control: Control) -> Result<Flow> {
        // Eight lanes are also enough for a component of eight nodes or fewer.
        match folded.component.size() {
            9..=MAX_WIDE_NODES => Self::in_lanes::<32>(folded, sources, control),
            _ => Self::in_lanes::<8>(folded, sources, control),
        }
    }

    fn zero(folded: &ReducedComponent) -> Flow {
        Flow { through: vec![0.0; folded.component.size()], along: vec![0.0; folded.edges.len()] }
    }

    fn in_lanes<const N: usize>(
        folded: &ReducedComponent,
        sources: &[Source],
        control: Control,
    ) -> Result<Flow> {
        let mut total = Flow::zero(folded);
        let add = |all: &mut [f64], new: &[f64]| all.iter_mut().zip(new).for_each(|(all, new)| *all += new);
        folded.component.search_batches(
            sources.chunks(N),
            control,
            || BrandesSearch::<N>::new(folded),
            |search, batch| {
                vectorised(
                    #[inline(always)]
                    || search.run(folded, batch, control),
                )
            },
            |search| {
                add(&mut total.through, &search.flow.through);
                add(&mut total.along, &search.flow.along);
            },
        )?;
        Ok(total)
    }
}

/// A number for each of the `N` sources of a batch.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct SourceVector<const N: usize>([f64; N]);

impl<const N: usize> SourceVector<N> {
    const ZERO: Self = SourceVector([0.0; N]);

    #[inline(always)]
    fn from_fn(value: impl Fn(usize) -> f64) -> Self {
        let mut result = Self::ZERO;
        for lane in 0..N {
            result.0[lane] = value(lane);
        }
        result
    }

    /// Takes the values of `new` in the chosen lanes.
    #[inline(always)]
    fn set(&mut self, lanes: u64, new: Self) {
        let old = *self;
        *self = Self::from_fn(|lane| select_unpredictable(lanes & 1 << lane != 0, new.0[lane], old.0[lane]));
    }

    #[inline(always)]
    fn sum_over(vectors: &[Self], nodes: &[u32]) -> Self {
        let mut sum = Self::ZERO;
        for &node in nodes {
            let next = &vectors[node as usize];
            sum = Self::from_fn(|lane| sum.0[lane] + next.0[lane]);
        }
        sum
    }

    /// The sum of the lanes. It adds the upper half to the lower until one lane is left, so the order is the
    /// same at every vector width.
    #[inline(always)]
    fn total(mut self) -> f64 {
        let mut half = N / 2;
        while half > 0 {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
            half /= 2;
        }
        self.0[0]
    }
}

struct BrandesSearch<const N: usize> {
    bfs: MultiSourceBfs<u64>,
    /// Each depth's nodes with their lanes, and where each depth starts among them.
    visits: Vec<(u32, u64)>,
    starts: Vec<usize>,
    depth: Vec<SourceVector<N>>,
    /// The paths that reach one twin of a node. The second pass reuses it to hold the node's `flow_per_path`
    /// until the whole depth is done.
    paths: Vec<SourceVector<N>>,
    /// The paths that go on from all the twins of a node.
    passed: Vec<SourceVector<N>>,
    /// The flow that each path into a node carries.
    flow_per_path: Vec<SourceVector<N>>,
    flow: Flow,
}

impl<const N: usize> BrandesSearch<N> {
    fn new(folded: &ReducedComponent) -> Self {
        let vectors = || vec![SourceVector::ZERO; folded.component.size()];
        BrandesSearch {
            bfs: MultiSourceBfs::new(folded.component.size()),
            visits: Vec::new(),
            starts: Vec::new(),
            depth: vectors(),
            paths: vectors(),
            passed: vectors(),
            flow_per_path: vectors(),
            flow: Flow::zero(folded),
        }
    }

    #[inline(always)]
    fn run(&mut self, folded: &ReducedComponent, sources: &[Source], control: Control) -> Result<()> {
        self.count_paths(folded, sources, control)?;
        self.accumulate_dependencies(folded, sources, control)?;
        let (depth, passed, flow_per_path) = (&self.depth[..], &self.passed[..], &self.flow_per_path[..]);
        for (&[u, v], along) in folded.edges.iter().zip(&mut self.flow.along) {
            control.check()?;
            let (u, v) = (u as usize, v as usize);
            let (mut flow, ends) =
                (SourceVector::<N>::ZERO, [u, v].map(|end| (&depth[end], &passed[end], &flow_per_path[end])));
            for [(near, passed, _), (far, _, flow_per_path)] in [ends, [ends[1], ends[0]]] {
                for lane in 0..N {
                    flow.0[lane] += select_unpredictable(
                        near.0[lane] < far.0[lane],
                        passed.0[lane] * flow_per_path.0[lane],
                        0.0,
                    );
                }
            }
            // Without `black_box`, the compiler fits the loop above to the last step of `total`, two lanes at
            // a time.
            *along = black_box(flow).total();
        }
        Ok(())
    }

    #[inline(always)]
    fn count_paths(&mut self, folded: &ReducedComponent, sources: &[Source], control: Control) -> Result<()> {
        let (depths, paths, passed) = (&mut self.depth[..], &mut self.paths[..], &mut self.passed[..]);
        passed.fill(SourceVector::ZERO);
        for (lane, &(node, _)) in sources.iter().enumerate() {
            passed[node as usize].0[lane] = 1.0;
            depths[node as usize].0[lane] = 0.0;
        }
        self.visits.clear();
        self.starts.clear();
        self.starts.push(0);
        self.bfs.start(sources);
        while self.bfs.advance(folded.component, control)? {
            let start = self.visits.len();
            self.visits.extend(self.bfs.frontier.iter().copied().zip(self.bfs.arrivals.iter().copied()));
            self.starts.push(self.visits.len());
            let depth = SourceVector([f64::from(self.bfs.depth); N]);
            for &(node, lanes) in &self.visits[start..] {
                control.check()?;
                paths[node as usize]
                    .set(lanes, SourceVector::sum_over(passed, folded.component.neighbours(node as usize)));
                depths[node as usize].set(lanes, depth);
            }
            for &(node, lanes) in &self.visits[start..] {
                let (paths, copies) = (&paths[node as usize], folded.copies[node as usize]);
                passed[node as usize]
                    .set(lanes, SourceVector::from_fn(|i| (paths.0[i] * copies).min(MOST_PATHS)));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn accumulate_dependencies(
        &mut self,
        folded: &ReducedComponent,
        sources: &[Source],
        control: Control,
    ) -> Result<()> {
        let (paths, passed, flow_per_path) =
            (&mut self.paths[..], &self.passed[..], &mut self.flow_per_path[..]);
        let sent = SourceVector::<N>::from_fn(|lane| sources.get(lane).map_or(0.0, |source| source.1));
        flow_per_path.fill(SourceVector::ZERO);
        self.flow.through.fill(0.0);
        for level in self.starts.windows(2).rev() {
            let visits = &self.visits[level[0]..level[1]];
            for &(node, lanes) in visits {
                control.check()?;
                let node = node as usize;
                let beyond = SourceVector::sum_over(flow_per_path, folded.component.neighbours(node));
                let (passed, into, weight) = (&passed[node], paths[node], folded.weights[node]);
                let mut through = SourceVector::<N>::ZERO;
                through.set(lanes, SourceVector::from_fn(|i| passed.0[i] * beyond.0[i]));
                self.flow.through[node] += through.total();
                paths[node]
                    .set(lanes, SourceVector::from_fn(|i| (weight * sent.0[i] + through.0[i]) / into.0[i]));
            }
            for &(node, lanes) in visits {
                flow_per_path[node as usize].set(lanes, paths[node as usize]);
            }
        }
        Ok(())
    }
}
