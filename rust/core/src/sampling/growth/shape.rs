//! Largest degree, triangles and leaves of a block of growing subgraphs, of up to 64 nodes each.
//!
//! Method. Each member keeps its degree, and its links to earlier members as a set of bits. A new member
//! raises the degrees of its contacts, and closes one triangle for each link between two of them.
//!
//! Invariant. After a member is added, the three statistics are those of the members so far.
//!
//! Cost. A step takes a few vector instructions for each member and each 16 members before it.

use super::lanes::{LANES, Lanes, lanes};

/// Sets of members are cut into pieces of this many bits, so that small subgraphs use narrow lanes.
const PIECE: usize = 16;

pub struct ShapeStatistics {
    /// For each member, the earlier members that it is linked to.
    earlier: Vec<[Lanes<u16>; 64 / PIECE]>,
    degrees: Vec<Lanes<u16>>,
    pub max_degree: Lanes<u32>,
    pub triangles: Lanes<u32>,
    pub leaves: Lanes<u32>,
}

impl ShapeStatistics {
    pub fn new(largest: usize) -> Self {
        ShapeStatistics {
            earlier: vec![[[0; LANES]; 64 / PIECE]; largest],
            degrees: vec![[0; LANES]; largest],
            max_degree: [0; LANES],
            triangles: [0; LANES],
            leaves: [0; LANES],
        }
    }

    /// Adds a node with these contacts to subgraphs of `size` nodes. A size of one starts afresh.
    #[inline(always)]
    pub fn add(&mut self, size: usize, contacts: &Lanes<u64>) {
        if size == 1 {
            (self.degrees[0], self.triangles) = ([0; LANES], [0; LANES]);
        }
        let (earlier, [new, ..]) = self.earlier.split_at_mut(size) else { unreachable!("size < largest") };
        for (index, piece) in new.iter_mut().enumerate().take(size.div_ceil(PIECE)) {
            *piece = lanes(|lane| (contacts[lane] >> (PIECE * index)) as u16);
        }
        let (mut degree, mut highest, mut leaves, mut closed) =
            ([0u16; LANES], [0; LANES], [0; LANES], [0u16; LANES]);
        for (member, (degrees, earlier)) in self.degrees.iter_mut().zip(&*earlier).enumerate() {
            let linked = lanes(|lane| new[member / PIECE][lane] >> (member % PIECE) & 1);
            *degrees = lanes(|lane| degrees[lane] + linked[lane]);
            degree = lanes(|lane| degree[lane] + linked[lane]);
            highest = lanes(|lane| degrees[lane].max(highest[lane]));
            leaves = lanes(|lane| leaves[lane] + u16::from(degrees[lane] == 1));
            for (theirs, ours) in earlier.iter().zip(&*new).take(member.div_ceil(PIECE)) {
                let shared = lanes(|lane| theirs[lane] & ours[lane] & linked[lane].wrapping_neg());
                closed = lanes(|lane| closed[lane] + shared[lane].count_ones() as u16);
            }
        }
        self.degrees[size] = degree;
        self.max_degree = lanes(|lane| degree[lane].max(highest[lane]).into());
        self.leaves = lanes(|lane| (leaves[lane] + u16::from(degree[lane] == 1)).into());
        self.triangles = lanes(|lane| self.triangles[lane] + u32::from(closed[lane]));
    }
}
