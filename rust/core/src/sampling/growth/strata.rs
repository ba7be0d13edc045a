//! Where walks start, so that every size gets its full count of independent walks.
//!
//! A stratum holds the nodes whose components reach the same sizes. At each size, the walks that have filled
//! their component are replaced by new ones, which start among the nodes whose components are large enough.
//! The walks that go on started uniformly among these nodes too, so each size sees exactly `walks`
//! independent walks from its own ensemble.

use super::GrowthJob;
use crate::graph::Components;
use crate::random::Random;
use crate::{Control, Result};

pub struct StartStratum {
    /// The nodes to start from.
    pub nodes: Vec<u32>,
    /// For each size that the stratum reaches, how many of its walks count there. It never decreases.
    pub counted: Vec<u64>,
}

impl StartStratum {
    pub fn walks(&self) -> u64 {
        self.counted.last().copied().unwrap_or(0)
    }
}

pub fn strata(job: &GrowthJob, components: &Components, control: Control) -> Result<Vec<StartStratum>> {
    let reach = |&component: &u32| job.sizes.partition_point(|&size| size <= component) as u16;
    let reaches: Vec<u16> = components.sizes.iter().map(reach).collect();
    let mut by_reach = vec![Vec::new(); job.sizes.len() + 1];
    control.for_each(components.of_node.iter().zip(0..), |(&component, node)| {
        by_reach[reaches[component as usize] as usize].push(node);
    })?;
    let mut strata: Vec<StartStratum> = (by_reach.into_iter().enumerate().skip(1))
        .filter(|(_, nodes)| !nodes.is_empty())
        .map(|(reach, nodes)| StartStratum { nodes, counted: vec![0; reach] })
        .collect();

    let mut random = Random::stream(job.options.seed, &[]);
    let (mut first_size, mut to_place) = (0, job.walks);
    for lowest in 0..strata.len() {
        let mut eligible: u64 = strata[lowest..].iter().map(|stratum| stratum.nodes.len() as u64).sum();
        // From the top, where the giant component takes nearly all and leaves few draws for the rest.
        for stratum in strata[lowest..].iter_mut().rev() {
            let (nodes, mut placed) = (stratum.nodes.len() as u64, 0);
            if nodes == eligible {
                placed = to_place;
            } else {
                control.for_each(0..to_place, |_| placed += u64::from(random.below(eligible) < nodes))?;
            }
            stratum.counted[first_size..].iter_mut().for_each(|counted| *counted += placed);
            to_place -= placed;
            eligible -= nodes;
        }
        (first_size, to_place) = (strata[lowest].counted.len(), strata[lowest].walks());
    }
    Ok(strata)
}
