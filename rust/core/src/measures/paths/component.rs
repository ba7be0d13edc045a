//! One connected component as a graph of its own, the choice of its sources, and their division among
//! threads.

use rayon::prelude::*;

use super::PIVOTS;
use crate::random::Random;
use crate::{Control, Graph, Result};

/// With fewer edges, a batch of searches is too short to repay handing it to another thread.
const MIN_PARALLEL_EDGES: usize = 10_000;
/// The most nodes that all workers hold together. Each takes a few hundred bytes, so this is a few gigabytes.
const MAX_WORKER_NODES: usize = 8_000_000;

/// A connected graph, numbered in breadth-first order. Sources with close numbers are then close in the
/// graph. They reach a node at few distinct depths, and a search from many sources reads the node once for
/// each depth.
pub struct ComponentGraph {
    /// The node of the whole graph that each of these stands for.
    pub nodes: Vec<u32>,
    offsets: Vec<u32>,
    neighbours: Vec<u32>,
}

impl ComponentGraph {
    /// Visits each component of the subgraph on the nodes that are to be kept.
    pub fn each(
        graph: &Graph,
        keep: impl Fn(u32) -> bool,
        control: Control,
        mut visit: impl FnMut(&ComponentGraph) -> Result<()>,
    ) -> Result<()> {
        const UNSEEN: u32 = u32::MAX;
        const DROPPED: u32 = u32::MAX - 1;
        let mut index: Vec<u32> = graph.nodes().map(|u| if keep(u) { UNSEEN } else { DROPPED }).collect();
        let hub = graph.nodes().filter(|&u| keep(u)).max_by_key(|&u| graph.degree(u));
        let mut component = ComponentGraph { nodes: Vec::new(), offsets: vec![0], neighbours: Vec::new() };
        for start in hub.into_iter().chain(graph.nodes()) {
            if index[start as usize] != UNSEEN {
                continue;
            }
            index[start as usize] = 0;
            component.nodes.clear();
            component.nodes.push(start);
            component.offsets.truncate(1);
            component.neighbours.clear();
            while let Some(&u) = component.nodes.get(component.offsets.len() - 1) {
                control.check()?;
                for &v in graph.neighbours(u) {
                    let place = &mut index[v as usize];
                    if *place == UNSEEN {
                        *place = component.nodes.len() as u32;
                        component.nodes.push(v);
                    }
                    if *place != DROPPED {
                        component.neighbours.push(*place);
                    }
                }
                component.offsets.push(component.neighbours.len() as u32);
            }
            visit(&component)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.neighbours.len() / 2
    }

    #[inline(always)]
    pub fn neighbours(&self, node: usize) -> &[u32] {
        &self.neighbours[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// Each edge once.
    pub fn edges(&self) -> Vec<[u32; 2]> {
        let mut edges = Vec::with_capacity(self.edge_count());
        for u in 0..self.size() as u32 {
            edges.extend(self.neighbours(u as usize).iter().filter(|&&v| v < u).map(|&v| [u, v]));
        }
        edges
    }

    /// Searches from each batch of sources, side by side if that pays. Results are merged in the order of
    /// the batches, so that sums do not depend on the number of threads.
    pub fn search_batches<Item: Sync, Worker: Send>(
        &self,
        batches: std::slice::Chunks<'_, Item>,
        control: Control,
        new_worker: impl Fn() -> Worker,
        search: impl Fn(&mut Worker, &[Item]) -> Result<()> + Sync,
        mut merge: impl FnMut(&Worker),
    ) -> Result<()> {
        let batches: Vec<_> = batches.collect();
        let threads = if self.edge_count() < MIN_PARALLEL_EDGES { 1 } else { rayon::current_num_threads() };
        let threads = threads.min(batches.len()).min(MAX_WORKER_NODES / self.size()).max(1);
        let mut workers: Vec<_> = (0..threads).map(|_| new_worker()).collect();
        for wave in batches.chunks(threads) {
            match wave {
                [only] => search(&mut workers[0], only)?,
                _ => {
                    workers.par_iter_mut().zip(wave).try_for_each(|(worker, batch)| search(worker, batch))?
                }
            }
            workers[..wave.len()].iter().for_each(&mut merge);
            control.advance(wave.len() as f64 / batches.len() as f64)?;
        }
        Ok(())
    }
}

/// A node of a component, and the number of nodes that it stands for.
pub type Source = (u32, f64);

/// The sources to search from. Without a seed, they are all the nodes, each with its own weight. With one,
/// they are about [`PIVOTS`] nodes, drawn by systematic sampling in proportion to weight. Each node's
/// expected weight as a source is then its own weight.
pub fn sources(weights: &[f64], pivot_seed: Option<u64>) -> Vec<Source> {
    let all = (0..).zip(weights.iter().copied());
    let Some(seed) = pivot_seed.filter(|_| weights.len() > PIVOTS) else { return all.collect() };
    let step = weights.iter().sum::<f64>() / PIVOTS as f64;
    let mut position = Random::stream(seed, &[weights.len() as u64]).unit();
    all.filter_map(|(node, weight)| {
        position += weight / step;
        let hits = position.floor();
        position -= hits;
        (hits > 0.0).then_some((node, hits * step))
    })
    .collect()
}
