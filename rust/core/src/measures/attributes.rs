//! How a node attribute is spread over a graph. Nodes without a value, and their edges, are left out.
//!
//! The cost is one pass over the edges, and for a number, a sort of the nodes.

use super::summary::{Moments, quantile};
use crate::sorting::sort_by;
use crate::{Control, Error, Graph, Result};

/// A value for each node.
pub enum Attribute<'a> {
    /// A code for each node, which is below the number of nodes, or negative where the value is missing.
    Category(&'a [i64]),
    /// A number for each node, which is not finite where the value is missing.
    Number(&'a [f64]),
}

impl Attribute<'_> {
    /// For a category: the share of edges within a value, Newman's assortativity, and each code's share of
    /// the nodes. For a number: its mean, its standard deviation, the mean gap across edges, the correlation
    /// between the ends of edges, and its least value, quartiles and greatest value.
    pub fn describe(&self, graph: &Graph, control: Control) -> Result<Vec<f64>> {
        let nodes = graph.node_count();
        match *self {
            Self::Category(codes)
                if codes.len() == nodes && codes.iter().all(|&code| code < nodes as i64) =>
            {
                category(graph, codes, control)
            }
            Self::Number(values) if values.len() == nodes => number(graph, values, control),
            _ => Err(Error::Input(format!("an attribute does not fit the {nodes} nodes"))),
        }
    }
}

fn category(graph: &Graph, codes: &[i64], control: Control) -> Result<Vec<f64>> {
    let values = codes.iter().fold(0, |count, &code| count.max(code + 1)) as usize;
    let (mut nodes, mut ends, mut within) = (vec![0.0; values], vec![0.0; values], 0.0);
    control.for_each(graph.nodes().zip(codes).filter(|&(_, &code)| code >= 0), |(u, &code)| {
        let (known, same) = graph.neighbours(u).iter().fold((0, 0), |(known, same), &v| {
            (known + u32::from(codes[v as usize] >= 0), same + u32::from(codes[v as usize] == code))
        });
        nodes[code as usize] += 1.0;
        ends[code as usize] += f64::from(known);
        within += f64::from(same);
    })?;
    let (known, arcs): (f64, f64) = (nodes.iter().sum(), ends.iter().sum());
    let by_chance: f64 = ends.iter().map(|ends| (ends / arcs).powi(2)).sum();
    let mixing = [within / arcs, (within / arcs - by_chance) / (1.0 - by_chance)];
    Ok(mixing.into_iter().chain(nodes.iter().map(|count| count / known)).collect())
}

fn number(graph: &Graph, values: &[f64], control: Control) -> Result<Vec<f64>> {
    let mut sorted: Vec<_> = values.iter().copied().filter(|value| value.is_finite()).collect();
    let nodes = Moments::unweighted(sorted.iter().copied());
    sort_by(&mut sorted, &f64::total_cmp, control)?;
    let (mut ends, mut gaps, mut squared_gaps) = (Vec::new(), 0.0, 0.0);
    control.for_each(graph.nodes().zip(values).filter(|(_, value)| value.is_finite()), |(u, &own)| {
        let mut known = 0.0;
        for other in graph.neighbours(u).iter().map(|&v| values[v as usize]).filter(|value| value.is_finite())
        {
            known += 1.0;
            gaps += (own - other).abs();
            squared_gaps += (own - other).powi(2);
        }
        ends.push((own, known));
    })?;
    let arcs: f64 = ends.iter().map(|end| end.1).sum();
    let variance = Moments::of(ends.iter().copied()).variance;
    let correlation = if variance > 0.0 { 1.0 - squared_gaps / arcs / (2.0 * variance) } else { f64::NAN };
    let quantiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&sorted, share));
    Ok([&[nodes.mean, nodes.variance.sqrt(), gaps / arcs, correlation], &quantiles[..]].concat())
}
