//! Which networks have enough node ids in common to be compared node by node.
//!
//! Method. Two networks overlap if they share [`LEAST_OVERLAP`] of the ids of the smaller one. A group is a
//! set of networks joined by chains of overlaps, so a series whose nodes are slowly replaced is one group.
//! Usually each network overlaps the next, which makes them all one group. Otherwise a graph search finds the
//! groups, with the help of a list of the networks that have each node.
//!
//! Cost. At most linear in the nodes in the usual case. The search takes a step for each node that two
//! networks share, unless both already have a group.

use super::alignment::align_nodes;
use super::links::StoredLinks;
use crate::distance::View;
use crate::{Control, Result};

/// The share of the smaller network's ids that two networks must have in common. It is above zero because
/// unrelated networks share a few ids by chance, such as `detritus` in food webs.
pub const LEAST_OVERLAP: f64 = 0.1;

/// For each network, the first network of its group. A network without nodes has no group.
pub fn overlapping_groups(rows: &[View], control: Control) -> Result<Vec<Option<u32>>> {
    let networks: Vec<StoredLinks> = rows.iter().map(|&view| StoredLinks::of(view)).collect::<Result<_>>()?;
    let size = |network: usize| networks[network].nodes.len();
    let with_nodes: Vec<usize> = (0..rows.len()).filter(|&network| size(network) > 0).collect();
    let is_joined =
        |pair: &[usize]| control.check().is_ok() && overlap(networks[pair[0]].nodes, networks[pair[1]].nodes);
    if with_nodes.windows(2).all(is_joined) {
        return Ok((0..rows.len())
            .map(|network| (size(network) > 0).then(|| with_nodes[0] as u32))
            .collect());
    }
    let nodes = align_nodes(&networks, control)?;
    let mut holders: Vec<Vec<u32>> =
        nodes.holders.iter().map(|&held| Vec::with_capacity(held as usize)).collect();
    for network in 0..rows.len() {
        control.for_each(nodes.of(network), |&node| holders[node as usize].push(network as u32))?;
    }
    let (mut groups, mut shared) = (vec![None; rows.len()], vec![0u32; rows.len()]);
    let mut waiting = with_nodes.len();
    for first in with_nodes {
        if groups[first].is_some() {
            continue;
        }
        let (mut reached, mut met) = (vec![first], Vec::new());
        (groups[first], waiting) = (Some(first as u32), waiting - 1);
        while let Some(network) = reached.pop().filter(|_| waiting > 0) {
            control.for_each(nodes.of(network), |&node| {
                // Networks that have a group need never be counted again.
                holders[node as usize].retain(|&other| groups[other as usize].is_none());
                for &other in &holders[node as usize] {
                    shared[other as usize] += 1;
                    met.extend((shared[other as usize] == 1).then_some(other as usize));
                }
            })?;
            for other in met.drain(..) {
                let common = std::mem::take(&mut shared[other]);
                if is_enough(common as usize, size(network), size(other)) {
                    (groups[other], waiting) = (Some(first as u32), waiting - 1);
                    reached.push(other);
                }
            }
        }
    }
    Ok(groups)
}

fn is_enough(common: usize, ours: usize, theirs: usize) -> bool {
    common as f64 / ours.min(theirs) as f64 >= LEAST_OVERLAP
}

/// Whether two increasing lists of keys overlap. It stops as soon as they do.
fn overlap(ours: &[u64], theirs: &[u64]) -> bool {
    let (mut i, mut j, mut common) = (0, 0, 0);
    while let (Some(a), Some(b)) = (ours.get(i), theirs.get(j)) {
        (i, j, common) = (i + usize::from(a <= b), j + usize::from(b <= a), common + usize::from(a == b));
        if is_enough(common, ours.len(), theirs.len()) {
            return true;
        }
    }
    false
}
