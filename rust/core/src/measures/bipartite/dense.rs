//! A dense projection, held as one bit for each pair of members.
//!
//! Method. The common neighbours of two members are counted from words of bits. A node's triangles are the
//! links among its neighbours. Where most nodes are its neighbours, that count follows from the links among
//! the rest, so only the smaller of the two sets is read.
//!
//! Invariant. Every count is exact, except the triangles of a large projection, which are counted at a sample
//! of its nodes.
//!
//! Cost. Counting all the triangles is cubic in the members. With the sample, the whole cost is quadratic.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{Projection, Side};
use crate::measures::bits::{BitMatrix, BitSet, LINE_BITS, Line, ones, shared};
use crate::measures::local::{DegreeMixing, pairs};
use crate::random::Random;
use crate::simd::{keep_scalar, vectorised};
use crate::{Control, Result};

/// Nodes whose triangles are counted together, against one tile of the matrix at a time.
const BLOCK: usize = 64;
/// Triangles are exact while they take no more than this many lines to count, which is a few seconds.
/// That covers any projection of up to 14,000 nodes.
const MOST_LINES: f64 = 1.5e9;
/// The nodes at which they are counted otherwise. Totals are then within about 0.3%.
const SAMPLED: usize = 1024;

pub fn project(side: &Side, control: Control) -> Result<Projection> {
    let size = side.members.len();
    let incidence = Incidence::of(side, control)?;
    // An odd stride spreads a column of lines over all the sets of the cache.
    let stride = size.div_ceil(LINE_BITS) | 1;
    let mut lines = vec![Line::default(); size * stride];
    let redundant: Vec<_> = side.others.iter().map(|_| AtomicU64::new(0)).collect();
    let similarity = (lines.par_chunks_mut(stride).enumerate())
        .map(|(own, row)| {
            control.advance(0.3 / size as f64)?;
            Ok(vectorised(
                #[inline(always)]
                || incidence.link(side, own, row, &redundant),
            ))
        })
        .collect::<Result<_>>()?;
    let degrees: Vec<u32> =
        lines.chunks(stride).map(|row| row.iter().map(|line| line.count() as u32).sum()).collect();
    let matrix = ProjectionMatrix::new(lines, stride, degrees, control)?;
    let mut mixing = DegreeMixing::default();
    for (&degree, &around) in matrix.degrees.iter().zip(&matrix.neighbour_degrees) {
        mixing.add_node(degree.into(), around);
    }
    let triangles = matrix.triangles(side.seed, control.part(0.7))?;
    Ok(Projection {
        degrees: matrix.degrees,
        triangles,
        similarity,
        mixing,
        redundant: redundant.into_iter().map(AtomicU64::into_inner).collect(),
    })
}

/// The links between the sides, both ways round. Members are padded to a multiple of 64.
struct Incidence {
    /// For each 64 nodes of the other side, each member's word of links to them.
    words: Vec<Vec<u64>>,
    members_of: BitMatrix,
    degrees: Vec<f64>,
}

impl Incidence {
    fn of(side: &Side, control: Control) -> Result<Self> {
        let padded = side.members.len().next_multiple_of(64);
        let mut words = vec![vec![0; padded]; side.others.len().div_ceil(64)];
        let mut members_of = BitMatrix::new(side.others.len(), padded);
        for (x, &node) in side.others.iter().enumerate() {
            control.check()?;
            let members = side.graph.neighbours(node).iter().map(|&v| side.position[v as usize]);
            members.clone().for_each(|v| words[x / 64][v as usize].insert(x % 64));
            members_of.set(x, members);
        }
        let mut degrees: Vec<_> = side.members.iter().map(|&v| f64::from(side.graph.degree(v))).collect();
        degrees.resize(padded, 0.0);
        Ok(Incidence { words, members_of, degrees })
    }

    /// Fills in one member's row of the projection, and returns its summed Jaccard index.
    #[inline(always)]
    fn link(&self, side: &Side, own: usize, row: &mut [Line], redundant: &[AtomicU64]) -> f64 {
        let mut common = vec![0u32; self.degrees.len()];
        for words in self.words.iter().filter(|words| words[own] != 0) {
            let mine = words[own];
            for (common, theirs) in common.iter_mut().zip(words) {
                *common += (mine & theirs).count_ones();
            }
        }
        common[own] = 0;
        let (mut twice, mut sums) = (vec![0; common.len() / 64], [0.0; 64]);
        let degree = self.degrees[own].max(1.0);
        let blocks = common.as_chunks::<64>().0.iter().zip(self.degrees.as_chunks::<64>().0);
        for (word, (common, degrees)) in blocks.enumerate() {
            let (mut linked, mut doubled) = (0, 0);
            for bit in 0..64 {
                linked |= u64::from(common[bit] > 0) << bit;
                doubled |= u64::from(common[bit] > 1) << bit;
                let both = f64::from(common[bit]);
                sums[bit] += both / (degree + degrees[bit] - both);
            }
            (row[word / 8].0[word % 8], twice[word]) = (linked, doubled);
        }
        for &x in side.graph.neighbours(side.members[own]) {
            let x = side.position[x as usize] as usize;
            redundant[x].fetch_add(shared(&twice, self.members_of.row(x)), Relaxed);
        }
        sums.iter().sum()
    }
}

/// The adjacency matrix of the projection, with `stride` lines of bits in each row.
struct ProjectionMatrix {
    lines: Vec<Line>,
    stride: usize,
    degrees: Vec<u32>,
    /// For each node, the sum of its neighbours' degrees.
    neighbour_degrees: Vec<u64>,
    arcs: u64,
}

impl ProjectionMatrix {
    fn new(lines: Vec<Line>, stride: usize, degrees: Vec<u32>, control: Control) -> Result<Self> {
        let mut padded = degrees.clone();
        padded.resize(degrees.len().next_multiple_of(32), 0);
        let sum_row = |row: &[Line]| {
            control.check()?;
            Ok(vectorised(
                #[inline(always)]
                || sum_where(row, &padded),
            ))
        };
        let neighbour_degrees = lines.par_chunks(stride).map(sum_row).collect::<Result<_>>()?;
        let arcs = degrees.iter().map(|&degree| u64::from(degree)).sum();
        Ok(ProjectionMatrix { lines, stride, degrees, neighbour_degrees, arcs })
    }

    /// The triangles at each node. Past `MOST_LINES`, the nodes are put in order of degree and cut into equal
    /// runs, and all the nodes of a run are given the clustering of one of them, drawn at random.
    fn triangles(&self, seed: u64, control: Control) -> Result<Vec<u64>> {
        let size = self.degrees.len();
        let listed: usize = self.degrees.iter().map(|&d| (d as usize).min(size - d as usize)).sum();
        let is_exact = listed as f64 * self.stride as f64 / 2.0 <= MOST_LINES;
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by_key(|&node| self.degrees[node]);
        let runs = order.chunks(if is_exact { 1 } else { size / SAMPLED });
        let mut random = Random::stream(seed, &[]);
        let counted: Vec<_> = runs.clone().map(|run| run[random.below(run.len() as u64) as usize]).collect();
        let count_block = |block: &[usize]| {
            let control = control.part(block.len() as f64 / counted.len() as f64);
            vectorised(
                #[inline(always)]
                || self.arcs_around(block, control),
            )
        };
        let arcs = counted.par_chunks(BLOCK).map(count_block).collect::<Result<Vec<_>>>()?.concat();
        let (mut triangles, wedges) = (vec![0; size], |node: usize| pairs(self.degrees[node].into()));
        for ((run, &counted), arcs) in runs.zip(&counted).zip(arcs) {
            let clustering = (arcs / 2) as f64 / wedges(counted).max(1.0);
            run.iter().for_each(|&node| triangles[node] = (clustering * wedges(node)).round() as u64);
        }
        Ok(triangles)
    }

    /// For each node in `block`, twice the links among its neighbours.
    #[inline(always)]
    fn arcs_around(&self, block: &[usize], control: Control) -> Result<Vec<u64>> {
        let (size, stride) = (self.degrees.len(), self.stride);
        let is_flipped = |node: usize| 2 * self.degrees[node] as usize > size;
        let mut everyone = vec![Line::default(); stride];
        (0..size).for_each(|node| everyone[node / LINE_BITS].insert(node % LINE_BITS));
        let mut sets: Vec<_> =
            block.iter().flat_map(|node| &self.lines[node * stride..][..stride]).copied().collect();
        for (_, set) in block.iter().zip(sets.chunks_mut(stride)).filter(|&(&node, _)| is_flipped(node)) {
            set.iter_mut().zip(&everyone).for_each(|(line, all)| *line = all.without(*line));
        }
        let mut counts = vec![0; block.len()];
        let mut lists = vec![Vec::with_capacity(LINE_BITS); block.len()];
        for band in 0..size.div_ceil(LINE_BITS) {
            control.check()?;
            for (set, list) in sets.chunks(stride).zip(&mut lists) {
                list.clear();
                list.extend(ones(&set[band].0).map(|bit| ((band * LINE_BITS + bit) * stride) as u32));
            }
            // The matrix is symmetric, so a tile below the diagonal counts for two.
            for column in 0..=band {
                let tile = &self.lines[column..];
                for ((set, list), count) in sets.chunks(stride).zip(&lists).zip(&mut counts) {
                    *count += shared_with_each(set[column], tile, list) << usize::from(column < band);
                }
            }
        }
        for (&node, count) in block.iter().zip(&mut counts).filter(|&(&node, _)| is_flipped(node)) {
            *count = *count + 2 * self.neighbour_degrees[node] - self.arcs;
        }
        control.advance(1.0)?;
        Ok(counts)
    }
}

/// The sum of the values whose bits are set. No lane can overflow in a matrix that fits in memory.
#[inline(always)]
fn sum_where(bits: &[Line], values: &[u32]) -> u64 {
    let mut sums = [0u32; 32];
    for (half, values) in values.as_chunks::<32>().0.iter().enumerate() {
        keep_scalar();
        let word = (bits[half / 16].0[half / 2 % 8] >> (32 * (half % 2))) as u32;
        for bit in 0..32 {
            sums[bit] += if word & (1 << bit) != 0 { values[bit] } else { 0 };
        }
    }
    sums.iter().map(|&sum| u64::from(sum)).sum()
}

/// The bits that `set` shares with each of the lines at `places`, in all.
#[inline(always)]
fn shared_with_each(set: Line, lines: &[Line], places: &[u32]) -> u64 {
    let mut sums = [0u64; 8];
    for &place in if set.is_empty() { &[] } else { places } {
        let line = &lines[place as usize];
        for (word, sum) in sums.iter_mut().enumerate() {
            *sum += u64::from((set.0[word] & line.0[word]).count_ones());
        }
    }
    sums.iter().sum()
}
