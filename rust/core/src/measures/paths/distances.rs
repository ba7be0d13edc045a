//! Mean distances, eccentricities and the distribution of distances.
//!
//! Method. A [`MultiSourceBfs`] searches from 512 sources at once. Distances are symmetric, so counting the searches
//! that reach a node at each depth gives that node's own distances.
//!
//! Invariant. The result is exact up to [`Distances::EXACT_NODES`] nodes in a component.
//!
//! Cost. One search for each 512 nodes of a component, or one in all for a component that is estimated.

use super::bfs::MultiSourceBfs;
use super::component::{ComponentGraph, Source, sources};
use crate::measures::bits::{BitSet, LINE_BITS, Line};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

#[derive(Debug, Clone)]
pub struct Distances {
    /// For each node: how many others it reaches, its mean distance to them, and the largest.
    pub reached: Vec<u32>,
    pub mean: Vec<f64>,
    pub eccentricity: Vec<u32>,
    /// The number of ordered pairs of distinct nodes at each distance.
    pub pairs: Vec<f64>,
}

impl Distances {
    /// Larger components are estimated from pivots, and their eccentricities are lower bounds.
    pub const EXACT_NODES: usize = 20_000;

    pub fn of(graph: &Graph, seed: u64, control: Control) -> Result<Self> {
        let nodes = graph.node_count();
        let mut all = Distances {
            reached: vec![0; nodes],
            mean: vec![0.0; nodes],
            eccentricity: vec![0; nodes],
            pairs: vec![],
        };
        ComponentGraph::each(
            graph,
            |node| graph.degree(node) > 0,
            control,
            |component| all.add(component, seed, control.part(component.size() as f64 / nodes as f64)),
        )?;
        Ok(all)
    }

    /// The inverse of each node's mean distance, times the share of the others that it reaches
    /// (Wasserman and Faust). It is 0 for an isolated node.
    pub fn closeness(&self) -> Vec<f64> {
        let others = self.mean.len() as f64 - 1.0;
        let of = |(&reached, &mean)| if reached == 0 { 0.0 } else { f64::from(reached) / others / mean };
        self.reached.iter().zip(&self.mean).map(of).collect()
    }

    fn add(&mut self, component: &ComponentGraph, seed: u64, control: Control) -> Result<()> {
        let size = component.size();
        let sources = sources(&vec![1.0; size], (size > Self::EXACT_NODES).then_some(seed));
        let scale = size as f64 / sources.len() as f64;
        component.search_batches(
            sources.chunks(LINE_BITS),
            control,
            || DistanceSearch {
                bfs: MultiSourceBfs::new(size),
                totals: vec![(0, 0); size],
                pairs: Vec::new(),
            },
            |search, batch| {
                vectorised(
                    #[inline(always)]
                    || search.run(component, batch, control),
                )
            },
            |search| {
                for (&node, &(sum, farthest)) in component.nodes.iter().zip(&search.totals) {
                    self.mean[node as usize] += sum as f64;
                    self.eccentricity[node as usize] = self.eccentricity[node as usize].max(farthest);
                }
                self.pairs.resize(self.pairs.len().max(search.pairs.len()), 0.0);
                self.pairs.iter_mut().zip(&search.pairs).for_each(|(all, &new)| *all += new as f64 * scale);
            },
        )?;
        let mut sources_left = sources.iter().peekable();
        for (place, &node) in (0..).zip(&component.nodes) {
            let is_source = sources_left.next_if(|source| source.0 == place).is_some();
            self.mean[node as usize] /= (sources.len() - usize::from(is_source)) as f64;
            self.reached[node as usize] = size as u32 - 1;
        }
        Ok(())
    }
}

struct DistanceSearch {
    bfs: MultiSourceBfs<Line>,
    /// For each node, the sum and the largest of its distances to the sources.
    totals: Vec<(u64, u32)>,
    pairs: Vec<u64>,
}

impl DistanceSearch {
    #[inline(always)]
    fn run(&mut self, component: &ComponentGraph, sources: &[Source], control: Control) -> Result<()> {
        self.totals.fill((0, 0));
        self.pairs = vec![0];
        self.bfs.start(sources);
        while self.bfs.advance(component, control)? {
            let (depth, mut pairs) = (self.bfs.depth, 0);
            for (&node, lanes) in self.bfs.frontier.iter().zip(&self.bfs.arrivals) {
                let (count, total) = (lanes.count(), &mut self.totals[node as usize]);
                *total = (total.0 + count * u64::from(depth), depth);
                pairs += count;
            }
            self.pairs.push(pairs);
        }
        Ok(())
    }
}
