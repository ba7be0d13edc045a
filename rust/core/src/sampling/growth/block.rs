//! The record of a block of walks, which a walker writes and the tallies read.

use super::lanes::{Aligned, LANES};
use crate::random::Random;
use crate::{Control, Result};

/// Each field is indexed by a member's *position*, which is its order of arrival, and then by lane.
pub struct WalkBlock {
    pub members: Vec<Aligned<u32>>,
    /// The number of earlier members that a member is linked to.
    pub links: Vec<Aligned<u16>>,
    /// Bit `i` says whether a member is linked to the earlier one at position `i`. This is empty unless a
    /// statistic needs it.
    pub contacts: Vec<Aligned<u64>>,
}

impl WalkBlock {
    pub fn new(largest: usize, with_contacts: bool) -> Self {
        WalkBlock {
            members: vec![Aligned([0; LANES]); largest],
            links: vec![Aligned([0; LANES]); largest],
            contacts: vec![Aligned([0; LANES]); if with_contacts { largest } else { 0 }],
        }
    }

    #[inline(always)]
    pub fn has_contacts(&self) -> bool {
        !self.contacts.is_empty()
    }
}

/// A method of growing subgraphs. Each thread has its own walker.
pub trait Walker {
    /// Grows each lane from its first member to `size` members, and fills in the block up to there. The
    /// component of each first member must have at least `size` nodes.
    fn grow(
        &mut self,
        block: &mut WalkBlock,
        size: usize,
        random: &mut Random,
        control: Control,
    ) -> Result<()>;
}
