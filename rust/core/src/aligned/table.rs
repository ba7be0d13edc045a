//! A table with a row for each network and a column for each pair of nodes that any of them links.

use foldhash::HashMap;
use rayon::prelude::*;

use super::alignment::Alignment;
use super::links::{NodeOrder, StoredLinks};
use crate::distance::Descriptor;
use crate::graph::{Listing, Network, NodeIds, clean};
use crate::sorting::positions_in;
use crate::{Control, Result};

/// The weights of several networks on one list of pairs. `starts`, `columns` and `weights` are a matrix in
/// compressed sparse rows, with a row for each network and increasing columns.
pub struct PairTable {
    /// The ids that any network has, in label order.
    pub ids: NodeIds,
    /// For each network, the position in `ids` of each of its nodes.
    pub nodes: Vec<Vec<u32>>,
    /// The positions in `ids` of the ends of each pair, in sorted order.
    pub pairs: Vec<[u32; 2]>,
    pub starts: Vec<i64>,
    pub columns: Vec<u32>,
    pub weights: Vec<f64>,
}

impl PairTable {
    /// Pairs are ordered if `directed`. Links weigh 1 unless `weighted`. The names are for error messages.
    pub fn of(
        networks: &[(&str, &Network)],
        weighted: bool,
        directed: bool,
        control: Control,
    ) -> Result<Self> {
        let (ids, nodes) = union_of_ids(networks, control)?;
        let describe = |(&(name, network), nodes): (&(&str, &Network), &Vec<u32>)| {
            let nodes = NodeOrder::with_keys(nodes.iter().copied().map(u64::from).collect(), control)?;
            nodes.describe(network, weighted, directed, control).map_err(|error| error.in_network(name))
        };
        let descriptors: Vec<Descriptor> =
            networks.par_iter().zip(&nodes).map(describe).collect::<Result<_>>()?;
        let links: Vec<StoredLinks> = (descriptors.iter())
            .map(|descriptor| StoredLinks::of(descriptor.view()))
            .collect::<Result<_>>()?;
        let Alignment { pairs: lists, ends, .. } = Alignment::of(&links, control)?;

        // A whole matrix also has entries for the pairs that it does not link, which are left out.
        let (mut starts, mut columns, mut weights) = (vec![0], Vec::new(), Vec::new());
        let mut is_linked = vec![false; ends.len()];
        for (network, descriptor) in descriptors.into_iter().enumerate() {
            let values = descriptor.values.into_iter().chain(std::iter::repeat(1.0));
            let linked = lists.of(network).iter().zip(values).filter(|&(_, value)| value != 0.0);
            control.for_each(linked, |(&pair, value)| {
                is_linked[pair as usize] = true;
                columns.push(pair);
                weights.push(value);
            })?;
            starts.push(columns.len() as i64);
        }
        let (mut pairs, mut renumbered) = (Vec::new(), Vec::with_capacity(ends.len()));
        control.for_each(ends.into_iter().zip(is_linked), |(pair, is_linked)| {
            renumbered.push(pairs.len() as u32);
            pairs.extend(is_linked.then_some(pair));
        })?;
        control.for_each(&mut columns, |column| *column = renumbered[*column as usize])?;
        Ok(PairTable { ids, nodes, pairs, starts, columns, weights })
    }
}

/// All ids in label order, and the positions there of each network's nodes.
fn union_of_ids(networks: &[(&str, &Network)], control: Control) -> Result<(NodeIds, Vec<Vec<u32>>)> {
    let (mut met, mut ids, mut nodes) = (HashMap::default(), Vec::new(), Vec::new());
    for (_, network) in networks {
        let mut own = Vec::with_capacity(network.ids.len());
        control.for_each(0..network.ids.len(), |node| {
            own.push(*met.entry(network.ids.get(node)).or_insert_with_key(|id| {
                ids.push(id.clone());
                ids.len() as u32 - 1
            }));
        })?;
        nodes.push(own);
    }
    let sorted = clean(Listing::unweighted(NodeIds::text(&ids), Vec::new()), None, control)?;
    if let Some(origin) = &sorted.origin {
        let ranks = positions_in(origin, control)?;
        control.for_each(nodes.iter_mut().flatten(), |node| *node = ranks[*node as usize])?;
    }
    Ok((sorted.ids, nodes))
}
