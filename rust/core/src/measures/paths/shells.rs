//! The sizes of the shells around each node: how many nodes lie at each distance from it.
//!
//! Method. A [`MultiSourceBfs`] searches from many sources at once, with a bit for each. The size of each
//! source's shell at one depth is the number of frontier nodes that have its bit. Carry-save adders count
//! that for all the sources in a few operations a node. The search visits a node once for each distinct
//! distance to its sources, so each batch of sources is chosen to be a ball of nodes that are close together.
//!
//! Invariant. The counts are exact, so the batches do not affect them.
//!
//! Cost. For each component and each 512 of its nodes, a few passes over its edges, or up to hundreds of
//! passes if it is long and thin.

use foldhash::HashMap;

use super::bfs::MultiSourceBfs;
use super::component::{ComponentGraph, Source};
use crate::measures::bits::{BitSet, LINE_BITS, Line, ones};
use crate::simd::vectorised;
use crate::{Control, Graph, Result};

/// How many nodes have exactly `size` nodes at `distance` from them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shell {
    pub distance: u32,
    pub size: u32,
    pub nodes: u32,
}

/// Every shell that is not empty, in increasing order. Each node is its own shell at distance zero.
pub fn shells(graph: &Graph, control: Control) -> Result<Vec<Shell>> {
    let mut all = HashMap::default();
    if graph.node_count() > 0 {
        all.insert((0, 1), graph.node_count() as u32);
    }
    ComponentGraph::each(
        graph,
        |node| graph.degree(node) > 0,
        control,
        |component| match component.size() {
            ..=64 => add_shells::<u64>(component, 64, &mut all, control),
            _ => add_shells::<Line>(component, LINE_BITS, &mut all, control),
        },
    )?;
    let mut shells: Vec<_> =
        all.into_iter().map(|((distance, size), nodes)| Shell { distance, size, nodes }).collect();
    shells.sort_unstable();
    Ok(shells)
}

/// Roughly the seconds that [`shells`] takes on one core.
pub fn shell_seconds(graph: &Graph, control: Control) -> Result<f64> {
    /// Rough nanoseconds that a pass takes for each node and each edge, in a graph that does not fit in the
    /// cache.
    const NODE_NS: f64 = 25.0;
    const EDGE_NS: f64 = 10.0;
    let mut nanoseconds = 0.0;
    ComponentGraph::each(
        graph,
        |node| graph.degree(node) > 0,
        control,
        |component| {
            // The radius of the first ball of sources. Nodes are in breadth-first order, so stepping to the
            // lowest neighbour leads back to the first node by a shortest path.
            let (mut node, mut radius) = (component.size().min(LINE_BITS) - 1, 0.0);
            while node > 0 {
                node =
                    component.neighbours(node).iter().fold(node, |lowest, &other| lowest.min(other as usize));
                radius += 1.0;
            }
            let pass = NODE_NS * component.size() as f64 + EDGE_NS * component.edge_count() as f64;
            nanoseconds += component.size().div_ceil(LINE_BITS) as f64 * (2.0 * radius + 1.0) * pass;
            Ok(())
        },
    )?;
    Ok(nanoseconds / 1e9)
}

fn add_shells<L: BitSet>(
    component: &ComponentGraph,
    lanes: usize,
    all: &mut HashMap<(u32, u32), u32>,
    control: Control,
) -> Result<()> {
    component.search_batches(
        in_balls(component, lanes, control)?.chunks(lanes),
        control,
        || ShellSearch::<L> {
            bfs: MultiSourceBfs::new(component.size()),
            tally: vec![0; component.size()],
            found: Vec::new(),
        },
        |search, sources| {
            vectorised(
                #[inline(always)]
                || search.run(component, sources, control),
            )
        },
        |search| {
            for shell in &search.found {
                *all.entry((shell.distance, shell.size)).or_default() += shell.nodes;
            }
        },
    )
}

/// All the nodes, in batches of `ball`. Each batch is the nodes nearest to its first, among those that
/// earlier batches left.
fn in_balls(component: &ComponentGraph, ball: usize, control: Control) -> Result<Vec<Source>> {
    let size = component.size();
    if size <= ball {
        return Ok((0..size as u32).map(|node| (node, 1.0)).collect());
    }
    let (mut sources, mut is_taken) = (Vec::with_capacity(size), vec![false; size]);
    let (mut queue, mut seen_from) = (Vec::new(), vec![u32::MAX; size]);
    for centre in 0..size as u32 {
        if is_taken[centre as usize] {
            continue;
        }
        let (end, mut next) = (size.min(sources.len() + ball), 0);
        queue.clear();
        queue.push(centre);
        seen_from[centre as usize] = centre;
        while sources.len() < end {
            control.check()?;
            let node = queue[next];
            next += 1;
            if !std::mem::replace(&mut is_taken[node as usize], true) {
                sources.push((node, 1.0));
            }
            let is_new = |&&other: &&u32| std::mem::replace(&mut seen_from[other as usize], centre) != centre;
            queue.extend(component.neighbours(node as usize).iter().filter(is_new));
        }
    }
    Ok(sources)
}

struct ShellSearch<L> {
    bfs: MultiSourceBfs<L>,
    /// The sources with each size of shell. All are zero between depths.
    tally: Vec<u32>,
    found: Vec<Shell>,
}

impl<L: BitSet> ShellSearch<L> {
    #[inline(always)]
    fn run(&mut self, component: &ComponentGraph, sources: &[Source], control: Control) -> Result<()> {
        let mut sizes = vec![0; sources.len()];
        self.found.clear();
        self.bfs.start(sources);
        while self.bfs.advance(component, control)? {
            let arrivals = &self.bfs.arrivals[..self.bfs.frontier.len()];
            if sources.len() == component.size() {
                // Distances are symmetric, so the searches that reach a node are that node's own shell.
                sizes.clear();
                sizes.extend(arrivals.iter().map(|lanes| lanes.count() as u32));
            } else {
                column_sums(arrivals, &mut sizes);
            }
            sizes.iter().for_each(|&size| self.tally[size as usize] += 1);
            for &size in &sizes {
                let nodes = std::mem::take(&mut self.tally[size as usize]);
                if nodes > 0 && size > 0 {
                    self.found.push(Shell { distance: self.bfs.depth, size, nodes });
                }
            }
        }
        Ok(())
    }
}

/// For each lane, the number of rows that hold it.
#[inline(always)]
fn column_sums<L: BitSet>(rows: &[L], sums: &mut [u32]) {
    // Digit `i` holds bit `i` of every lane's sum.
    let mut digits = [L::default(); 32];
    let (eights, rest) = rows.as_chunks::<8>();
    for rows in eights {
        let mut twos = [L::default(); 4];
        for (carry, pair) in twos.iter_mut().zip(rows.as_chunks::<2>().0) {
            *carry = add_two(&mut digits[0], pair[0], pair[1]);
        }
        let fours = [add_two(&mut digits[1], twos[0], twos[1]), add_two(&mut digits[1], twos[2], twos[3])];
        let eight = add_two(&mut digits[2], fours[0], fours[1]);
        add_one(&mut digits[3..], eight);
    }
    for &row in rest {
        add_one(&mut digits, row);
    }
    sums.fill(0);
    for (place, digit) in digits.iter().enumerate().take_while(|(place, _)| rows.len() >> place > 0) {
        ones(digit.words()).for_each(|lane| sums[lane] |= 1 << place);
    }
}

/// Adds two bits to a digit in every lane, and returns the carries.
#[inline(always)]
fn add_two<L: BitSet>(digit: &mut L, a: L, b: L) -> L {
    let odd = a.differing(b);
    let carry = a.without(odd).with(odd.common(*digit));
    *digit = digit.differing(odd);
    carry
}

#[inline(always)]
fn add_one<L: BitSet>(digits: &mut [L], mut carry: L) {
    for digit in digits {
        if carry.is_empty() {
            break;
        }
        (*digit, carry) = (digit.differing(carry), digit.common(carry));
    }
}
