//! The files of the DIMACS challenges: a problem line `p kind nodes links`, and then a letter on each line.
//!
//! `e u v [weight]` is an edge, `a u v [weight]` an arc, `n node value` a node's value and `c` a comment. An arc of
//! a minimum-cost flow has three values, none of which is its weight. The PACE challenges leave out the `e`.

use super::elements::{AttributeColumns, Document, Weights, if_mixed, node_from_one};
use super::number::{self, Decimal};
use super::{Kind, Limits, fault, lines, quoted, words};
use crate::graph::{Listing, NodeIds, Remarks};
use crate::{Control, Error, Result};

pub fn read(text: &[u8], _: Weights, limits: Limits, control: Control) -> Result<Vec<Document>> {
    let mut lines = lines(text).filter(|(_, line)| !matches!(line[0], b'c' | b'%' | b'#'));
    let (at, header) = lines.next().unwrap_or_default();
    let counts = match words(header).take(5).collect::<Vec<_>>()[..] {
        [b"p", kind, nodes, links] if kind != b"cnf" => number::digits(nodes).zip(number::digits(links)),
        _ => None,
    };
    let refused = || format!("{} is not the problem line of a graph, 'p edge nodes links'", quoted(header));
    let (nodes, promised) = counts.ok_or_else(|| fault(text, at, refused()))?;
    limits.check(nodes, promised)?;

    let (mut links, mut weights, mut one_way, mut weighted) = (Vec::new(), Vec::new(), Vec::new(), false);
    let (mut of_nodes, mut of_links, mut fields) =
        (AttributeColumns::default(), AttributeColumns::default(), Vec::new());
    for (at, line) in lines {
        control.check()?;
        let node = |field| node_from_one(field, nodes).map_err(|problem| fault(text, at, problem));
        fields.clear();
        fields.extend(line[0].is_ascii_digit().then_some(&b"e"[..]));
        fields.extend(words(line).take(7));
        match fields[..] {
            [letter @ (b"e" | b"a"), u, v, ref values @ ..] if matches!(values.len(), 0 | 1 | 3) => {
                let mut weight = 1.0;
                if let [value] = values {
                    let value = number::required(value, Decimal::Point, "the weight");
                    (weight, weighted) = (value.map_err(|problem| fault(text, at, problem))?, true);
                } else {
                    for (name, value) in ["lower", "capacity", "cost"].into_iter().zip(values) {
                        of_links.named(name.as_bytes(), Kind::Number).set(links.len(), value);
                    }
                }
                links.push([node(u)?, node(v)?]);
                weights.push(weight);
                one_way.push(letter == b"a");
            }
            [b"n", id, value] => of_nodes.named(b"value", Kind::Number).set(node(id)? as usize, value),
            // Sources of an assignment, and the geometry from which a graph was generated.
            [b"n", _] | [b"d" | b"v" | b"x", ..] => {}
            _ => {
                return Err(fault(
                    text,
                    at,
                    format!("{} is no DIMACS line of a link or a node", quoted(line)),
                ));
            }
        }
    }
    // Some of the colouring benchmarks count each edge twice.
    let count = links.len();
    if (count as u64) < promised && 2 * count as u64 != promised {
        return Err(Error::Input(format!(
            "the problem line promises {promised} links, but there are {count}; the file is cut short"
        )));
    }
    limits.check(0, count as u64)?;
    let directed = one_way.contains(&true);
    let listing = Listing {
        ids: NodeIds::range(1, nodes as usize),
        links,
        weights: weighted.then_some(weights),
        directed,
    };
    Ok(vec![Document {
        attributes: of_nodes.finish(nodes as usize, limits)?,
        edge_attributes: of_links.finish(count, limits)?,
        ..Document::of(
            listing,
            Remarks { declared: directed, one_way: if_mixed(one_way), ..Remarks::default() },
        )
    }])
}
