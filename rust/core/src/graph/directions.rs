//! The direction of each edge of a graph, stored beside the undirected graph in very little memory.
//!
//! An edge's *way* says which of its two arcs exist. It takes two bits, and none at all if every edge has the
//! same way, as in an undirected graph or a sorted list. An edge's weight is that of its stronger arc, so
//! only a mutual pair of unequal weights stores a second weight.

/// The arc from the edge's smaller end to its larger. Seen from a node, the arc that leaves it.
pub const OUT: u8 = 1;
/// The arc from the edge's larger end to its smaller. Seen from a node, the arc that enters it.
pub const IN: u8 = 2;
/// An arc each way, which is also how an undirected edge is stored.
pub const MUTUAL: u8 = OUT | IN;
/// A mutual pair whose arcs differ in weight.
const UNEQUAL: u8 = 0;

/// The same link as seen from its other end: [`OUT`] becomes [`IN`], and the reverse.
#[inline(always)]
pub fn turned(way: u8) -> u8 {
    (way << 1 | way >> 1) & MUTUAL
}

/// Whether two weights differ only by rounding, as the two triangles of a computed correlation matrix do.
#[inline]
pub(super) fn nearly_equal(a: f64, b: f64) -> bool {
    /// A few steps of a 32-bit float, in which many programs store their matrices.
    const TOLERANCE: f64 = 1e-6;
    (a == b) | ((a - b).abs() < TOLERANCE * a.abs())
}

/// One linked pair: which arcs it has, and their weights as `[out, in]`. An absent arc's weight is NaN.
#[derive(Debug, Clone, Copy)]
pub struct Pair {
    pub way: u8,
    pub weights: [f64; 2],
}

impl Pair {
    #[inline]
    pub fn new(way: u8, weight: f64) -> Self {
        Pair { way, weights: [OUT, IN].map(|arc| if way & arc == 0 { f64::NAN } else { weight }) }
    }

    /// The weight of the edge, which is that of its stronger arc.
    #[inline]
    pub fn weight(self) -> f64 {
        self.weights[0].max(self.weights[1])
    }

    /// The pair with only the arcs whose weight `keeps` accepts, if there are any.
    #[inline]
    pub fn filtered(mut self, keeps: impl Fn(f64) -> bool) -> Option<Self> {
        for (arc, weight) in [OUT, IN].into_iter().zip(&mut self.weights) {
            if !keeps(*weight) {
                (self.way, *weight) = (self.way & !arc, f64::NAN);
            }
        }
        (self.way != 0).then_some(self)
    }
}

/// A list of two-bit values, 32 to a word. Every value beyond the stored words is `fill`.
#[derive(Debug, Clone, PartialEq)]
struct TwoBitCodes {
    words: Vec<u64>,
    count: usize,
    fill: u8,
}

impl Default for TwoBitCodes {
    fn default() -> Self {
        TwoBitCodes { words: Vec::new(), count: 0, fill: MUTUAL }
    }
}

impl TwoBitCodes {
    /// Appends the low `count` codes of `word`, whose other bits must be clear.
    #[inline]
    fn push(&mut self, word: u64, count: usize) {
        let used = self.count % 32;
        if let (Some(last), 1..) = (self.words.last_mut(), used) {
            *last |= word << (2 * used);
        }
        if used == 0 || used + count > 32 {
            self.words.push(word >> (2 * ((32 - used) % 32)));
        }
        self.count += count;
    }

    fn append(&mut self, other: &TwoBitCodes) {
        for (&word, start) in other.words.iter().zip((0..).step_by(32)) {
            self.push(word, (other.count - start).min(32));
        }
    }

    #[inline]
    fn get(&self, index: usize) -> u8 {
        self.words.get(index / 32).map_or(self.fill, |word| (word >> (2 * (index % 32))) as u8 & 3)
    }

    /// Frees the words if every code is the same.
    fn compact(&mut self) {
        let (first, whole) = (self.get(0), self.count / 32);
        let repeated = u64::MAX / 3 * u64::from(first);
        if self.words[..whole].iter().all(|&word| word == repeated)
            && (32 * whole..self.count).all(|index| self.get(index) == first)
        {
            *self = TwoBitCodes { fill: first, ..TwoBitCodes::default() };
        }
        self.words.shrink_to_fit();
    }
}

/// The arcs of each edge, in the order of [`Graph::edges`](super::Graph::edges). By default all are mutual.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Directions {
    ways: TwoBitCodes,
    /// For each pair of unequal weights, which arc is the weaker, and its weight.
    weaker_arcs: TwoBitCodes,
    weaker_weights: Vec<f64>,
}

impl Directions {
    /// Adds the next edge. [`joined`](Self::joined) finishes the list.
    #[inline]
    pub(super) fn push(&mut self, Pair { way, weights: [out, back] }: Pair) {
        if way != MUTUAL || out == back || (out.is_nan() && back.is_nan()) {
            return self.ways.push(way.into(), 1);
        }
        let (arc, weight) = if out < back || out.is_nan() { (OUT, out) } else { (IN, back) };
        self.ways.push(UNEQUAL.into(), 1);
        self.weaker_arcs.push(arc.into(), 1);
        self.weaker_weights.push(weight);
    }

    /// Adds an edge that has only the arc [`OUT`], or only [`IN`].
    #[inline]
    pub(super) fn push_one_way(&mut self, way: u8) {
        self.ways.push(way.into(), 1);
    }

    /// The directions of several runs of edges, end to end and in their most compact form.
    pub(super) fn joined(parts: impl IntoIterator<Item = Directions>) -> Self {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().unwrap_or_default();
        for part in parts {
            whole.ways.append(&part.ways);
            whole.weaker_arcs.append(&part.weaker_arcs);
            whole.weaker_weights.extend(part.weaker_weights);
        }
        whole.ways.compact();
        whole.weaker_weights.shrink_to_fit();
        whole
    }

    /// Whether every arc has a reverse of the same weight, so that direction says nothing.
    pub fn is_symmetric(&self) -> bool {
        self.ways.words.is_empty() && self.ways.fill == MUTUAL
    }

    /// The pair of each edge, given the edges' weights in order.
    pub fn pairs(&self, weights: impl Iterator<Item = f64>) -> impl Iterator<Item = Pair> {
        let mut weaker = self.weaker_weights.iter().enumerate();
        weights.enumerate().map(move |(edge, weight)| match self.ways.get(edge) {
            UNEQUAL => {
                let mut pair = Pair::new(MUTUAL, weight);
                if let Some((place, &weight)) = weaker.next() {
                    pair.weights[usize::from(self.weaker_arcs.get(place) == IN)] = weight;
                }
                pair
            }
            way => Pair::new(way, weight),
        })
    }

    /// Whether every edge has the same arcs, and all of an edge's arcs have the same weight.
    pub(super) fn is_uniform(&self) -> bool {
        self.ways.words.is_empty() && self.weaker_weights.is_empty()
    }

    /// The weight of the weaker arc of each mutual pair whose two weights differ.
    pub fn weaker_weights(&self) -> &[f64] {
        &self.weaker_weights
    }

    pub fn heap_bytes(&self) -> usize {
        8 * (self.ways.words.len() + self.weaker_arcs.words.len() + self.weaker_weights.len())
    }

    /// The plain arrays from which [`from_parts`](Self::from_parts) rebuilds these directions, for pickling.
    pub fn parts(&self) -> (u8, &[u64], &[u64], &[f64]) {
        (self.ways.fill, &self.ways.words, &self.weaker_arcs.words, &self.weaker_weights)
    }

    /// The inverse of [`parts`](Self::parts). Wrong values give wrong directions, but never a panic.
    pub fn from_parts(fill: u8, ways: Vec<u64>, weaker_arcs: Vec<u64>, weaker_weights: Vec<f64>) -> Self {
        let codes = |words, fill| TwoBitCodes { words, count: 0, fill };
        Directions { ways: codes(ways, fill & 3), weaker_arcs: codes(weaker_arcs, MUTUAL), weaker_weights }
    }
}
