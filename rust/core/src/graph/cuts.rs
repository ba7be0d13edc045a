//! Cutting a network down to its strong links.
//!
//! Every cut is a threshold: it keeps all the nodes, and each arc that weighs at least that much. So ties are
//! never split, the result does not depend on the order of the nodes, and cuts at rising thresholds are
//! nested. Finding a threshold sorts or selects among the weights, and making the cut is one pass over the
//! edges.

use super::directions::{Directions, Pair};
use super::{Changes, Graph, Network};
use crate::sorting::sort;
use crate::{Control, Error, Result};

/// The shares of a network's total weight that its nested cuts hold. In trials on connectomes, correlation
/// matrices and animal networks, these told groups apart better than cuts by rank.
pub const WEIGHT_SHARES: [f64; 4] = [0.9, 0.7, 0.5, 0.3];

/// The relative allowance for rounding where a cut falls exactly on a link, so that a change of unit cannot
/// move it. It is far above the rounding of a sum, and far below any difference that data could mean.
const SLACK: f64 = 1e-9;

/// What to do with a negative weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Negative {
    Absolute,
    Drop,
}

impl Network {
    /// The threshold of each of [`WEIGHT_SHARES`]: the highest whose cut holds that share of the total
    /// weight.
    ///
    /// The total is over arcs if `directed`, and otherwise over edges. Thresholds never fall, and equal ones
    /// give equal cuts. Without weights every link weighs 1, so each cut is the whole network.
    pub fn weight_levels(&self, directed: bool, control: Control) -> Result<[f64; 4]> {
        self.check_weights("weighted=True")?;
        // The bits of numbers that are not negative sort as the numbers do.
        let bits = |weight: f64| weight.abs().to_bits();
        let mut sorted: Vec<u64> = match &self.weights {
            None => Vec::new(),
            Some(_) if directed => self.arcs().map(|(_, weight)| bits(weight)).collect(),
            Some(weights) => weights.iter().copied().map(bits).collect(),
        };
        sort(&mut sorted, control)?;
        let falling = || sorted.iter().rev().map(|&bits| f64::from_bits(bits));
        let Some(largest) = falling().next() else { return Ok([1.0; 4]) };
        let unit = largest.max(f64::MIN_POSITIVE);
        let total: f64 = falling().map(|weight| weight / unit).sum();
        let (mut levels, mut rest, mut held, mut least) = ([0.0; 4], falling(), 0.0, largest);
        for (level, share) in levels.iter_mut().zip(WEIGHT_SHARES).rev() {
            while held < share * total * (1.0 - SLACK)
                && let Some(weight) = rest.next()
            {
                (held, least) = (held + weight / unit, weight);
            }
            *level = least;
        }
        Ok(levels)
    }

    /// The cut at each of the [`weight_levels`](Self::weight_levels), from the loosest to the tightest.
    ///
    /// `None` stands for a cut that equals the one before it or, at the start, the whole network.
    pub fn weight_cuts(&self, directed: bool, control: Control) -> Result<[Option<Network>; 4]> {
        let mut cuts = [const { None }; 4];
        for (place, level) in self.weight_levels(directed, control)?.into_iter().enumerate() {
            let before = cuts.iter().flatten().last().unwrap_or(self);
            if before.arc_weights().any(|weight| weight < level) {
                cuts[place] = Some(before.cut(level, control)?);
            }
        }
        Ok(cuts)
    }

    /// Every value that the weight of an arc takes, in no order.
    fn arc_weights(&self) -> impl Iterator<Item = f64> {
        self.weights.iter().flatten().chain(self.directions.weaker_weights()).copied()
    }

    /// The threshold that keeps the strongest `share` of `pairs` edges, and any others that tie with the last
    /// of them.
    pub fn density_level(&self, share: f64, pairs: u64) -> Result<f64> {
        self.check_weights("density=")?;
        let wanted = (share * pairs as f64 * (1.0 + SLACK)) as usize;
        Ok(match &self.weights {
            _ if wanted == 0 => f64::INFINITY,
            Some(weights) if wanted < weights.len() => {
                *weights.clone().select_nth_unstable_by(wanted - 1, |a, b| b.total_cmp(a)).1
            }
            _ => 0.0,
        })
    }

    /// The network of the arcs that weigh at least `least`. A mutual pair may be left with one arc.
    pub fn cut(&self, least: f64, control: Control) -> Result<Network> {
        let all_alike = self.directions.is_uniform() && self.edge_origin.is_none();
        let Some(old) = self.weights.as_ref().filter(|_| all_alike) else {
            return self.changed(|pair| pair.filtered(|weight| weight >= least), control);
        };
        // Every edge has the same arcs, so it stays or goes whole. Each edge is written to the next free
        // place, which advances only if the edge stays, since a branch on the weight could not be predicted.
        let count = old.iter().filter(|&&weight| weight >= least).count();
        let (mut edges, mut weights) = (vec![[0; 2]; count + 1], vec![0.0; count + 1]);
        let (mut kept, mut old) = (0, old.iter());
        for u in self.graph.nodes() {
            control.check()?;
            for (&v, &weight) in self.graph.larger_neighbours(u).iter().zip(&mut old) {
                (edges[kept], weights[kept]) = ([u, v], weight);
                kept += usize::from(weight >= least);
            }
        }
        weights.truncate(count);
        let directions = if count == 0 { Directions::default() } else { self.directions.clone() };
        self.with_edges(&edges[..count], Some(weights), directions, None, control)
    }

    /// The network with no negative weight. A missing weight stays.
    pub fn without_negatives(&self, rule: Negative, control: Control) -> Result<Network> {
        match rule {
            Negative::Absolute => {
                self.changed(|pair| Some(Pair { weights: pair.weights.map(f64::abs), ..pair }), control)
            }
            Negative::Drop => {
                self.changed(|pair| pair.filtered(|weight| weight.is_nan() || weight >= 0.0), control)
            }
        }
    }

    /// Refuses weights that do not rank the links by strength. `option` names what needs them to.
    pub fn check_weights(&self, option: &str) -> Result<()> {
        let all = || self.arc_weights();
        let problem = if all().all(|weight| (0.0..f64::INFINITY).contains(&weight)) {
            return Ok(());
        } else if all().any(|weight| weight < 0.0) {
            "negative weights; read it with negative='absolute' or negative='drop'"
        } else if all().any(|weight| weight.is_nan()) {
            "links without a weight; fill them in, or read it with min_weight=0 to drop them"
        } else {
            "infinite weights"
        };
        Err(Error::Input(format!("{option} ranks links by weight, but this network has {problem}")))
    }

    /// The network in which `change` has replaced or removed each pair.
    fn changed(&self, change: impl Fn(Pair) -> Option<Pair>, control: Control) -> Result<Network> {
        let (mut edges, mut directions) = (Vec::new(), Directions::default());
        let mut weights = self.weights.as_ref().map(|_| Vec::new());
        let mut edge_origin = self.edge_origin.as_ref().map(|_| Vec::new());
        control.for_each(self.pairs().enumerate(), |(place, (edge, pair))| {
            let Some(pair) = change(pair) else { return };
            edges.push(edge);
            directions.push(pair);
            weights.iter_mut().for_each(|weights| weights.push(pair.weight()));
            if let (Some(new), Some(old)) = (&mut edge_origin, &self.edge_origin) {
                new.push(old[place]);
            }
        })?;
        weights.iter_mut().for_each(Vec::shrink_to_fit);
        self.with_edges(&edges, weights, Directions::joined([directions]), edge_origin, control)
    }

    /// The network on the same nodes with only these edges, which are in order.
    fn with_edges(
        &self,
        edges: &[[u32; 2]],
        weights: Option<Vec<f64>>,
        directions: Directions,
        edge_origin: Option<Vec<u32>>,
        control: Control,
    ) -> Result<Network> {
        let removed = (self.graph.edge_count() - edges.len()) as u64;
        Ok(Network {
            graph: Graph::from_sorted_edges(self.graph.node_count(), edges, control)?,
            ids: self.ids.clone(),
            weights,
            directions,
            declared: self.declared,
            origin: self.origin.clone(),
            edge_origin,
            changes: Changes { below_min_weight: self.changes.below_min_weight + removed, ..self.changes },
        })
    }
}
