//! TU data sets: one list of links over all nodes, and the graph that each node belongs to.

use rayon::prelude::*;

use super::edges::{EdgeLayout, read_stretches};
use super::rows::Dialect;
use super::{Limits, fault, lines, number, quoted};
use crate::graph::{Listing, NodeIds};
use crate::{Control, Error, Result};

/// A thread sorts this many links into their graphs at a time, which takes about a millisecond.
const LINKS_A_TASK: usize = 1 << 18;

/// The graph of each node, from 0. The file has a line for each node, and counts from 1.
pub fn read_indicator(text: &[u8], limits: Limits, control: Control) -> Result<Vec<u32>> {
    let (mut graphs, mut previous) = (Vec::new(), (&b""[..], 0));
    for (at, line) in lines(text) {
        if line != previous.0 {
            control.check()?;
            // A set cannot have many more graphs than lines, which bounds what a stray number allocates.
            let graph = number::digits(line).filter(|graph| (1..=text.len() as u64).contains(graph));
            let refused = || fault(text, at, format!("{} is not the number of a graph", quoted(line)));
            previous = (line, (graph.ok_or_else(refused)? - 1) as u32);
        }
        graphs.push(previous.1);
    }
    limits.check(graphs.len() as u64, 0)?;
    Ok(graphs)
}

/// The graph of a stretch of consecutive links, and how many they are.
pub type Run = (u32, usize);

/// A listing for each graph, and the file's links as runs. Nodes keep the numbers that they have in the files.
pub fn read(
    text: &[u8],
    graph_of: &[u32],
    limits: Limits,
    control: Control,
) -> Result<(Vec<Listing>, Vec<Run>)> {
    let first_line = lines(text).next().unwrap_or_default().1;
    let separator = first_line.contains(&b',').then_some(b',');
    let stretches =
        read_stretches(text, &EdgeLayout::pairs(Dialect { separator, ..Dialect::SPACES }), limits, control)?;
    limits.check(0, stretches.iter().map(|stretch| stretch.coded.links.len() as u64).sum())?;

    let count = graph_of.iter().max().map_or(0, |&last| last as usize + 1);
    let mut members = vec![Vec::new(); count];
    let mut places = Vec::with_capacity(graph_of.len());
    control.for_each(graph_of.iter().zip(1..), |(&graph, id)| {
        places.push((graph, members[graph as usize].len() as u32));
        members[graph as usize].push(id);
    })?;

    let place = |id: u32| places.get((id as usize).wrapping_sub(1)).copied();
    let sort_out = |links: &[[u32; 2]]| {
        let mut runs: Vec<(u32, Vec<[u32; 2]>)> = Vec::new();
        for &[u, v] in links {
            let (Some((graph, a)), Some((other, b))) = (place(u), place(v)) else {
                let nodes = places.len();
                return Err(Error::Input(format!(
                    "a link has an end outside the indicator's nodes, 1 to {nodes}"
                )));
            };
            match runs.last_mut() {
                _ if graph != other => {
                    return Err(Error::Input(format!("the link {u}, {v} joins two graphs")));
                }
                Some((last, run)) if *last == graph => run.push([a, b]),
                _ => runs.push((graph, vec![[a, b]])),
            }
        }
        control.check().map(|()| runs)
    };
    let chunks: Vec<_> =
        stretches.iter().flat_map(|stretch| stretch.coded.links.chunks(LINKS_A_TASK)).collect();
    let sorted: Vec<_> = chunks.into_par_iter().map(sort_out).collect();

    let listing =
        |ids: Vec<i64>| Listing { directed: true, ..Listing::unweighted(NodeIds::integers(ids), Vec::new()) };
    let mut listings: Vec<_> = members.into_iter().map(listing).collect();
    let mut order = Vec::new();
    for runs in sorted {
        for (graph, run) in runs? {
            order.push((graph, run.len()));
            let links = &mut listings[graph as usize].links;
            if links.is_empty() { *links = run } else { links.extend(run) }
        }
    }
    Ok((listings, order))
}
