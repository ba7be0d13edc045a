//! Grows extremely randomised trees.
//!
//! Method. At each node, a few columns are drawn, each gets a threshold at random between its least and
//! greatest value there, and the split that most lowers the Gini impurity (or the variance) is kept. The
//! columns are shuffled once into blocks of 32 that each fill a cache line for a row, so one sweep over a
//! node's rows tries a whole block with vector instructions.
//!
//! Invariant. A node's rows stay sorted by class, so only the classes that it holds cost anything. A tree
//! depends on the seed and on its number in the forest alone.
//!
//! Cost. For each tree, two vector reads for each row, level of depth and block tried.
//!
//! Source. Geurts, Ernst and Wehenkel, "Extremely randomized trees", Machine Learning 63, 2006.

use std::ops::Range;

use rayon::prelude::*;

use super::Target;
use crate::random::Random;
use crate::simd::{keep_scalar, vectorised};
use crate::{Control, Error, Result};

/// The columns in a block. Their 16-bit codes for one row fill a cache line.
const LANES: usize = 32;
/// Values from -1/4 to 7/4 are held as 16-bit codes. Powers of two make the conversion exact both ways.
const STEPS: f32 = 32_768.0;
const ZERO: f32 = 8_192.0;

/// The codes of one row in one block of columns.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct CodeBlock([u16; LANES]);

/// What the trees of one forest have in common.
pub struct TreeSettings<'a> {
    /// The columns that the trees may use.
    pub columns: &'a [u32],
    /// The bag of each row. With no bags, every tree has every row.
    pub bag_of: &'a [u32],
    pub bags: usize,
    /// The columns to try at a node. Those that are constant there do not count.
    pub tries: usize,
    /// Once a node has a split, it reads no more blocks than this in search of columns that vary.
    pub most_blocks: usize,
    /// A node with fewer rows is a leaf.
    pub fewest_to_split: usize,
    pub seed: u64,
}

/// The arrays of a [`Tree`](super::Tree).
#[derive(Default)]
pub struct GrownTree {
    pub splits: Vec<[u32; 2]>,
    pub thresholds: Vec<f32>,
    pub leaves: Vec<[u32; 3]>,
    pub means: Vec<f64>,
    /// For each node, the fall in impurity that its split gave, times its rows.
    pub falls: Vec<f32>,
}

/// Grows the trees with these numbers. The values must have been scaled to lie between -1/4 and 7/4.
pub fn grow(
    rows: &[&[f32]],
    target: Target,
    settings: &TreeSettings,
    trees: Range<usize>,
    control: Control,
) -> Result<Vec<GrownTree>> {
    let width = rows.first().map_or(0, |row| row.len());
    if [target.len(), settings.bag_of.len()] != [rows.len(); 2]
        || settings.columns.iter().any(|&column| column as usize >= width)
    {
        return Err(Error::Input("the targets, bags or columns do not fit the rows".into()));
    }
    let training = Training::of(rows, target, settings, control)?;
    let grow_one = |tree| {
        vectorised(
            #[inline(always)]
            || training.tree(tree, control),
        )
    };
    trees.into_par_iter().map(grow_one).collect()
}

/// The training rows, renumbered in order of class.
struct Training<'a> {
    settings: &'a TreeSettings<'a>,
    /// The column in each lane of each block.
    columns: Vec<u32>,
    /// For each block of columns, a line for each row. Spare lanes are constant.
    blocks: Vec<Vec<CodeBlock>>,
    bag_of: Vec<u32>,
    /// All 0 if the targets are numbers.
    classes: Vec<u32>,
    /// Empty if the targets are classes.
    numbers: Vec<f64>,
    /// The numbers are divided by this, to fit single precision in any unit.
    range: f64,
}

#[derive(Clone, Copy)]
struct Split {
    block: usize,
    lane: usize,
    code: u16,
    fall: f32,
}

/// The rows of one node.
struct NodeRows<'a> {
    rows: &'a [u32],
    /// Where the rows of each class end.
    ends: &'a [usize],
    /// The mean of their numbers.
    mean: f64,
}

impl<'a> Training<'a> {
    fn of(rows: &[&[f32]], target: Target, settings: &'a TreeSettings, control: Control) -> Result<Self> {
        let mut order: Vec<_> = (0..rows.len()).collect();
        let (classes, numbers) = match target {
            Target::Classes(classes) => {
                order.sort_by_key(|&row| classes[row]);
                (order.iter().map(|&row| classes[row]).collect(), Vec::new())
            }
            Target::Numbers(numbers) => (vec![0; rows.len()], numbers.to_vec()),
        };
        let mut columns = settings.columns.to_vec();
        Random::stream(settings.seed, &[]).shuffle(&mut columns);
        // Blocks of even size give every column the same chance to be tried.
        let count = columns.len().div_ceil(LANES);
        let lanes: Vec<_> =
            (0..count * LANES).map(|at| columns.get(at / LANES + at % LANES * count)).collect();
        // Each row is coded while it is in the cache, and only then are its lines dealt to their blocks.
        let mut lines = vec![CodeBlock::default(); rows.len() * count];
        lines.par_chunks_mut(count.max(1)).zip(&order).try_for_each(|(own, &row)| {
            for (code, column) in own.iter_mut().flat_map(|line| &mut line.0).zip(&lanes) {
                *code = column.map_or(0, |&column| code_of(rows[row][column as usize]));
            }
            control.check()
        })?;
        let gather = |block: usize| lines.iter().skip(block).step_by(count).copied().collect();
        let blocks = (0..count).into_par_iter().map(gather).collect();
        let lanes = lanes.iter().map(|column| column.map_or(0, |&column| column)).collect();
        let (least, most) = numbers.iter().fold((f64::MAX, f64::MIN), |(a, b), &x| (a.min(x), b.max(x)));
        let bag_of = order.iter().map(|&row| settings.bag_of[row]).collect();
        Ok(Training { settings, columns: lanes, blocks, bag_of, classes, numbers, range: most - least })
    }

    #[inline(always)]
    fn tree(&self, number: usize, control: Control) -> Result<GrownTree> {
        let mut random = Random::stream(self.settings.seed, &[number as u64]);
        let left_out = number.checked_rem(self.settings.bags).map(|bag| bag as u32);
        let mut rows: Vec<u32> = (0..self.bag_of.len() as u32)
            .filter(|&row| Some(self.bag_of[row as usize]) != left_out)
            .collect();
        if rows.is_empty() {
            return Err(Error::Input("a tree has no training rows".into()));
        }
        let (mut spare, mut ends) = (vec![0; rows.len()], Vec::new());
        let mut blocks: Vec<_> = (0..self.blocks.len()).collect();
        let mut tree = GrownTree::default();
        // The rows of each node that is still to come, and its parent if it is a right child.
        let mut waiting = vec![(0..rows.len(), None::<usize>)];
        while let Some((range, parent)) = waiting.pop() {
            control.check()?;
            let node = tree.splits.len();
            if let Some(parent) = parent {
                tree.splits[parent][1] = node as u32;
            }
            let members = self.members(&rows[range.clone()], &mut ends);
            let is_leaf = members.rows.len() < self.settings.fewest_to_split || self.is_pure(&members);
            let split = if is_leaf { None } else { self.best_split(&members, &mut blocks, &mut random) };
            let Some(Split { block, lane, code, fall }) = split else {
                self.add_leaf(&members, &mut tree);
                continue;
            };
            tree.splits.push([self.columns[block * LANES + lane], 0]);
            tree.thresholds.push((f32::from(code) - ZERO) / STEPS);
            tree.falls.push(fall);
            let goes_left = |row: u32| self.blocks[block][row as usize].0[lane] <= code;
            let middle = range.start + partition(&mut rows[range.clone()], &mut spare, goes_left);
            waiting.extend([(middle..range.end, Some(node)), (range.start..middle, None)]);
        }
        Ok(tree)
    }

    #[inline(always)]
    fn members<'m>(&self, rows: &'m [u32], ends: &'m mut Vec<usize>) -> NodeRows<'m> {
        ends.clear();
        let mut end = 0;
        while end < rows.len() {
            let class = self.classes[rows[end] as usize];
            end += rows[end..].partition_point(|&row| self.classes[row as usize] == class);
            ends.push(end);
        }
        let sum: f64 = rows.iter().map_while(|&row| self.numbers.get(row as usize)).sum();
        NodeRows { rows, ends, mean: sum / rows.len() as f64 }
    }

    #[inline(always)]
    fn is_pure(&self, members: &NodeRows) -> bool {
        match self.numbers.get(members.rows[0] as usize) {
            Some(&first) => members.rows.iter().all(|&row| self.numbers[row as usize] == first),
            None => members.ends.len() == 1,
        }
    }

    #[inline(always)]
    fn add_leaf(&self, members: &NodeRows, tree: &mut GrownTree) {
        let mut start = 0;
        for &end in members.ends {
            let class = self.classes[members.rows[start] as usize];
            tree.leaves.push([tree.splits.len() as u32, class, (end - start) as u32]);
            start = end;
        }
        if !self.numbers.is_empty() {
            tree.means.push(members.mean);
        }
        tree.splits.push([0, 0]);
        tree.thresholds.push(0.0);
        tree.falls.push(0.0);
    }

    /// The best of the random splits that are tried, or `None` if every column is constant among these rows.
    #[inline(always)]
    fn best_split(&self, members: &NodeRows, blocks: &mut [usize], random: &mut Random) -> Option<Split> {
        let (mut best, mut tries) = (None::<Split>, self.settings.tries.max(1));
        for read in 0..blocks.len() {
            if tries == 0 || (best.is_some() && read >= self.settings.most_blocks) {
                break;
            }
            blocks.swap(read, read + random.below((blocks.len() - read) as u64) as usize);
            let (block, lines) = (blocks[read], &self.blocks[blocks[read]]);
            let (least, most) = extremes(lines, members.rows);
            let varying = (0..LANES).fold(0, |bits, lane| bits | u32::from(least[lane] < most[lane]) << lane);
            if varying == 0 {
                continue;
            }
            let codes = draw_between(&least, &most, random);
            let falls = match self.numbers.is_empty() {
                true => gini_falls(lines, members, &codes),
                false => self.variance_falls(lines, members, &codes),
            };
            // The lanes are read from a random start, which also settles ties without favour.
            let start = random.below(LANES as u64) as u32;
            let mut left = varying.rotate_right(start);
            while left != 0 && tries > 0 {
                let lane = (left.trailing_zeros() + start) as usize % LANES;
                if best.is_none_or(|best| falls[lane] > best.fall) {
                    best = Some(Split { block, lane, code: codes[lane], fall: falls[lane] });
                }
                (left, tries) = (left & (left - 1), tries - 1);
            }
        }
        best
    }

    /// The fall in the sum of squares from each lane's split.
    #[inline(always)]
    fn variance_falls(&self, lines: &[CodeBlock], members: &NodeRows, codes: &[u16; LANES]) -> [f32; LANES] {
        let (mut sums, per_range) = ([0f32; LANES], self.range.recip());
        for &row in members.rows {
            keep_scalar();
            let gap = ((self.numbers[row as usize] - members.mean) * per_range) as f32;
            let line = &lines[row as usize].0;
            for lane in 0..LANES {
                sums[lane] += if line[lane] <= codes[lane] { gap } else { 0.0 };
            }
        }
        let (left, all) = (count_left(lines, members.rows, codes), members.rows.len() as f32);
        for lane in 0..LANES {
            sums[lane] = sums[lane] * sums[lane] * all / (left[lane] * (all - left[lane]));
        }
        sums
    }
}

/// The least code whose threshold a value does not exceed.
fn code_of(value: f32) -> u16 {
    let scaled = value * STEPS;
    let whole = scaled as i32;
    (whole.saturating_add(i32::from((whole as f32) < scaled) + ZERO as i32)).clamp(0, u16::MAX.into()) as u16
}

#[inline(always)]
fn extremes(lines: &[CodeBlock], rows: &[u32]) -> ([u16; LANES], [u16; LANES]) {
    let (mut least, mut most) = ([u16::MAX; LANES], [0; LANES]);
    for &row in rows {
        keep_scalar();
        let line = &lines[row as usize].0;
        for lane in 0..LANES {
            least[lane] = least[lane].min(line[lane]);
            most[lane] = most[lane].max(line[lane]);
        }
    }
    (least, most)
}

/// For each lane, a code from `least` up to but not including `most`.
#[inline(always)]
fn draw_between(least: &[u16; LANES], most: &[u16; LANES], random: &mut Random) -> [u16; LANES] {
    let mut codes = [0; LANES];
    for four in codes.as_chunks_mut::<4>().0 {
        let bits = random.bits();
        *four = [bits as u16, (bits >> 16) as u16, (bits >> 32) as u16, (bits >> 48) as u16];
    }
    for lane in 0..LANES {
        let offset = (u32::from(codes[lane]) * u32::from(most[lane] - least[lane])) >> 16;
        codes[lane] = least[lane] + offset as u16;
    }
    codes
}

/// For each lane, how many of these rows go left.
#[inline(always)]
fn count_left(lines: &[CodeBlock], rows: &[u32], codes: &[u16; LANES]) -> [f32; LANES] {
    let mut totals = [0.0; LANES];
    for rows in rows.chunks(u16::MAX.into()) {
        let mut counts = [0u16; LANES];
        for &row in rows {
            keep_scalar();
            let line = &lines[row as usize].0;
            for lane in 0..LANES {
                counts[lane] += u16::from(line[lane] <= codes[lane]);
            }
        }
        for lane in 0..LANES {
            totals[lane] += f32::from(counts[lane]);
        }
    }
    totals
}

/// The fall in Gini impurity from each lane's split, times the rows. It is NaN for a constant lane.
#[inline(always)]
fn gini_falls(lines: &[CodeBlock], members: &NodeRows, codes: &[u16; LANES]) -> [f32; LANES] {
    let (mut left, mut left_squares, mut right_squares) = ([0f32; LANES], [0f32; LANES], [0f32; LANES]);
    let (mut start, mut squares) = (0, 0.0);
    for &end in members.ends {
        let (counts, size) = (count_left(lines, &members.rows[start..end], codes), (end - start) as f32);
        for lane in 0..LANES {
            left[lane] += counts[lane];
            left_squares[lane] += counts[lane] * counts[lane];
            right_squares[lane] += (size - counts[lane]) * (size - counts[lane]);
        }
        (start, squares) = (end, squares + size * size);
    }
    let (mut falls, all) = ([0.0; LANES], members.rows.len() as f32);
    for lane in 0..LANES {
        falls[lane] =
            left_squares[lane] / left[lane] + right_squares[lane] / (all - left[lane]) - squares / all;
    }
    falls
}

/// Moves the rows that go left to the front, keeps the order on each side, and returns their number.
#[inline(always)]
fn partition(rows: &mut [u32], spare: &mut [u32], goes_left: impl Fn(u32) -> bool) -> usize {
    let mut left = 0;
    for place in 0..rows.len() {
        // Writing to both sides avoids a branch that could not be predicted.
        let row = rows[place];
        (rows[left], spare[place - left]) = (row, row);
        left += usize::from(goes_left(row));
    }
    let right = rows.len() - left;
    rows[left..].copy_from_slice(&spare[..right]);
    left
}
