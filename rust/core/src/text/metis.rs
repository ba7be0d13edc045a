//! METIS graph files: a header `nodes edges [fmt [ncon]]`, and then a line of neighbours for each node.
//!
//! The three digits of `fmt` say whether a line starts with the node's size, whether `ncon` weights of the node
//! follow, and whether each neighbour is followed by the edge's weight. An empty line is an isolated node.
//! Source: G. Karypis, the METIS 5.1 manual, section 4.1.1.

use super::elements::{AttributeColumns, Document, Weights, node_from_one};
use super::number::{self, Decimal};
use super::{Kind, Limits, every_line, fault, quoted, words};
use crate::graph::{Listing, NodeIds, Remarks};
use crate::{Control, Error, Result};

pub fn read(text: &[u8], _: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let mut lines = every_line(text).filter(|(_, line)| !line.starts_with(b"%"));
    let (at, header) = lines.find(|(_, line)| !line.is_empty()).unwrap_or_default();
    let numbers: Option<Vec<u64>> =
        words(header).take(5).map(|word| std::str::from_utf8(word).ok()?.parse().ok()).collect();
    let (nodes, edges, flags, node_weights) = match numbers.as_deref() {
        Some(&[nodes, edges]) => (nodes, edges, 0, 1),
        Some(&[nodes, edges, flags]) => (nodes, edges, flags, 1),
        Some(&[nodes, edges, flags, count]) => (nodes, edges, flags, count.max(1)),
        _ => return Err(fault(text, at, format!("{} is not a METIS header, 'nodes edges'", quoted(header)))),
    };
    if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&flags) || node_weights > text.len() as u64 {
        return Err(fault(
            text,
            at,
            format!("the METIS header {} has no known fmt and ncon", quoted(header)),
        ));
    }
    limits.check(nodes, edges)?;
    let mut names = vec!["size".to_string(); usize::from(flags >= 100)];
    match (flags / 10 % 10, node_weights) {
        (0, _) => {}
        (_, 1) => names.push("weight".into()),
        (_, count) => names.extend((0..count).map(|place| format!("weight_{place}"))),
    }

    let (mut links, mut weights) = (Vec::new(), (flags % 10 == 1).then(Vec::new));
    let (mut attributes, mut loops) = (AttributeColumns::default(), 0);
    for (node, (at, line)) in lines.enumerate().filter(|(_, (_, line))| !line.is_empty()) {
        control.check()?;
        let problem = |problem: String| fault(text, at, problem);
        if node as u64 >= nodes {
            return Err(problem(format!("there are more lines than the header's {nodes} nodes")));
        }
        let mut fields = words(line);
        for name in &names {
            let value = fields.next().ok_or_else(|| problem(format!("the node's {name} is missing")))?;
            attributes.named(name.as_bytes(), Kind::Number).set(node, value);
        }
        while let Some(field) = fields.next() {
            let neighbour = node_from_one(field, nodes).map_err(problem)?;
            links.push([node as u32, neighbour]);
            loops += u64::from(node as u32 == neighbour);
            if let Some(weights) = &mut weights {
                let weight = fields.next().and_then(|field| number::parse(field, Decimal::Point));
                weights.push(weight.ok_or_else(|| problem("a neighbour lacks its weight".into()))?);
            }
        }
    }
    // Each edge is on the lines of both its ends, but a loop may be listed once.
    if !(links.len() as u64..=links.len() as u64 + loops).contains(&(2 * edges)) {
        return Err(Error::Input(format!(
            "the header promises {edges} edges, each listed from both ends, but {} neighbours are listed; \
             the file may be cut short",
            links.len()
        )));
    }
    let listing = Listing { ids: NodeIds::range(1, nodes as usize), links, weights, directed: true };
    let attributes = attributes.finish(nodes as usize, limits)?;
    Ok(vec![Document { attributes, ..Document::of(listing, Remarks { matrix: true, ..Remarks::default() }) }])
}
