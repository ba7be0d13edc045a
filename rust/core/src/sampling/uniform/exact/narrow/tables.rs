//! The tables of the dynamic programme, and its two steps: joining two tables, and eliminating a node.
//!
//! A step first lists which states lead to which. That tells its cost before any polynomial is multiplied.

use std::ops::Range;

use foldhash::HashMap;

use super::allowance::{Allowance, Attempt};
use super::decomposition::{NODE_COST, TreeDecomposition};
use super::polynomial::{Monomial, PolynomialSum};
use super::state::{BagState, Detours, SLOTS, SlotSet, slots_in};
use super::wide::WideCount;
use crate::sampling::uniform::tally::Tally;
use crate::signature::Statistic;

/// Roughly the nanoseconds to find the state that a transition leads to.
const TRANSITION_COST: f64 = 180.0;
/// Roughly the nanoseconds to find the states that one state of a join can be paired with.
const MATCH_COST: f64 = 40.0;
/// Roughly the nanoseconds to multiply two terms whose counts are one word long.
const PRODUCT_COST: f64 = 1.5;
/// A multiplication takes longer by this power of the words. It is below 2 because zero words are skipped.
const WORDS_EXPONENT: f64 = 1.3;
/// Roughly the nanoseconds to store a term.
const TERM_COST: f64 = 6.0;
/// Roughly the nanoseconds for each arc that a search for detours reads.
const ARC_COST: f64 = 4.0;
/// A search for detours is made only if the step has a transition for every so many arcs of the last search.
const ARCS_PER_TRANSITION: usize = 16;
/// Below this many transitions, a search for detours cannot repay its start.
const MIN_PRUNED_TRANSITIONS: usize = 32;

/// The hash table of states keeps room for this many times those of the last step, so that it seldom has to grow.
const SPARE_CAPACITY: usize = 16;

/// The partial subgraphs among some eliminated nodes and their separator, by state.
struct StateTable<const WORDS: usize> {
    eliminated: Range<u32>,
    separator: SlotSet,
    /// Each state, and where its polynomial lies in `terms`. No polynomial is zero.
    states: Vec<(BagState, Range<u32>)>,
    terms: Vec<Monomial<WORDS>>,
}

impl<const WORDS: usize> StateTable<WORDS> {
    /// The table of the empty subgraph, before `node`.
    fn empty(node: u32) -> Self {
        let terms = vec![Monomial { size: 0, value: 0, count: WideCount::one() }];
        StateTable { eliminated: node..node, separator: 0, states: vec![(BagState::default(), 0..1)], terms }
    }

    #[inline(always)]
    fn polynomial(&self, state: u32) -> &[Monomial<WORDS>] {
        let Range { start, end } = self.states[state as usize].1;
        &self.terms[start as usize..end as usize]
    }

    /// The fewest eliminated nodes in any partial subgraph of this state.
    #[inline(always)]
    fn smallest(&self, state: u32) -> u32 {
        self.polynomial(state)[0].size
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + size_of_val(&self.terms[..])
    }
}

/// The states of a table in the making, and the pairs of polynomials whose products each will sum.
#[derive(Default)]
struct Transitions {
    places: HashMap<BagState, u32>,
    /// Each state, the most eliminated nodes that leave room to complete it, and its last transition.
    targets: Vec<(BagState, i32, u32)>,
    /// The two factors of each transition, and the transition before it to the same state.
    factors: Vec<([u32; 2], u32)>,
    detours: Option<Detours>,
}

/// Ends a list of transitions.
const NO_TRANSITION: u32 = u32::MAX;

impl Transitions {
    /// Records a transition to `state`, unless even its `smallest` size could not be completed within `largest`.
    #[inline(always)]
    fn add(&mut self, state: BagState, factors: [u32; 2], smallest: u32, largest: u32) {
        let place = *self.places.entry(state).or_insert_with(|| {
            let missing = self.detours.as_ref().map_or(0, |detours| detours.nodes_to_connect(&state));
            let room = largest as i32 - (state.chosen.count_ones() + missing) as i32;
            self.targets.push((state, room, NO_TRANSITION));
            self.targets.len() as u32 - 1
        });
        let (_, room, last) = &mut self.targets[place as usize];
        if smallest as i32 <= *room {
            self.factors.push((factors, std::mem::replace(last, self.factors.len() as u32)));
        }
    }

    /// A hash table takes up to about twice the room of its entries.
    fn bytes(&self) -> usize {
        3 * size_of_val(&self.targets[..]) + size_of_val(&self.factors[..])
    }
}

/// The count of one statistic over one decomposition.
pub struct BagCounter<'a, 'b, const WORDS: usize> {
    decomposition: &'a TreeDecomposition,
    statistic: Statistic,
    largest: u32,
    allowance: &'a mut Allowance<'b>,
    /// The node in each slot of the present bag, and the slots of its neighbours there.
    nodes: [u32; SLOTS],
    links: [SlotSet; SLOTS],
    transitions: Transitions,
    sum: PolynomialSum<WORDS>,
    /// The marks of the search for detours, and the arcs that it last read.
    reached: Vec<SlotSet>,
    search_arcs: usize,
    /// The memory of the tables that are held.
    bytes: usize,
    /// The finished subgraphs, by size.
    tallies: Vec<Tally<WideCount<WORDS>>>,
}

impl<'a, 'b, const WORDS: usize> BagCounter<'a, 'b, WORDS> {
    /// The connected subgraphs of each size up to `largest`, by the value of `statistic`.
    pub fn count(
        decomposition: &'a TreeDecomposition,
        statistic: Statistic,
        largest: u32,
        allowance: &'a mut Allowance<'b>,
    ) -> Attempt<Vec<Tally<WideCount<WORDS>>>> {
        let width = decomposition.bags.iter().map(|bag| bag.separator.len() as u32).max().unwrap_or(0);
        let largest_value = match statistic {
            Statistic::Edges => largest * width,
            Statistic::Triangles => largest * width * width.saturating_sub(1) / 2,
            _ => largest,
        };
        let mut counter = BagCounter {
            decomposition,
            statistic,
            largest,
            allowance,
            nodes: [0; SLOTS],
            links: [0; SLOTS],
            transitions: Transitions::default(),
            sum: PolynomialSum::new(largest, largest_value, statistic == Statistic::MaxDegree),
            reached: vec![0; decomposition.bags.len()],
            search_arcs: 0,
            bytes: 0,
            tallies: vec![Tally::default(); largest as usize + 1],
        };
        // The tables that wait for their parent, with that parent. In postorder, a node's own are on top.
        let mut waiting: Vec<(u32, StateTable<WORDS>)> = Vec::new();
        for (node, bag) in (0..).zip(&decomposition.bags) {
            let separator = counter.enter(node);
            let first = waiting.iter().rposition(|(parent, _)| *parent != node).map_or(0, |last| last + 1);
            let mut children = waiting.drain(first..).map(|(_, table)| table);
            let first = children.next().unwrap_or_else(|| counter.held(StateTable::empty(node)));
            let joined = children.try_fold(first, |joined, child| counter.join(joined, child))?;
            drop(children);
            let mut table = counter.eliminate(joined, bag.slot, separator)?;
            match bag.separator.first() {
                Some(&parent) => {
                    let is_alike = |sibling: &mut (u32, StateTable<WORDS>)| {
                        (sibling.0, sibling.1.separator) == (parent, separator)
                    };
                    if let Some((_, sibling)) = waiting.pop_if(is_alike) {
                        table = counter.join(sibling, table)?;
                    }
                    waiting.push((parent, table));
                }
                None => counter.bytes -= table.bytes(),
            }
            counter.allowance.spend(NODE_COST, counter.bytes)?;
            counter.allowance.finish_bag(bag.cost)?;
        }
        Ok(counter.tallies)
    }

    /// Makes the bag of `node` the present one, and returns the slots of its separator.
    fn enter(&mut self, node: u32) -> SlotSet {
        let TreeDecomposition { graph, bags, .. } = self.decomposition;
        let mut filled: SlotSet = 0;
        for &member in bags[node as usize].separator.iter().chain([&node]) {
            let slot = bags[member as usize].slot;
            (self.nodes[slot], self.links[slot]) = (member, 0);
            for other in slots_in(filled) {
                if graph.neighbours(member).binary_search(&self.nodes[other]).is_ok() {
                    self.links[slot] |= 1 << other;
                    self.links[other] |= 1 << slot;
                }
            }
            filled |= 1 << slot;
        }
        filled & !(1 << bags[node as usize].slot)
    }

    /// Unites the partial subgraphs of two tables, wherever they choose the same nodes from those that they share.
    fn join(&mut self, a: StateTable<WORDS>, b: StateTable<WORDS>) -> Attempt<StateTable<WORDS>> {
        let (shared, separator) = (a.separator & b.separator, a.separator | b.separator);
        let eliminated = a.eliminated.start..b.eliminated.end;
        // A state's weight is the fewest nodes that it adds to a state of `a`.
        let weight = |state: u32, chosen: SlotSet| b.smallest(state) + (chosen & !shared).count_ones();
        let mut groups: HashMap<SlotSet, Vec<(u32, u32)>> = HashMap::default();
        for ((partition, _), state) in b.states.iter().zip(0..) {
            groups
                .entry(partition.chosen & shared)
                .or_default()
                .push((weight(state, partition.chosen), state));
            self.allowance.spend(MATCH_COST, self.bytes)?;
        }
        for group in groups.values_mut() {
            group.sort_unstable();
            self.allowance.spend(0.0, self.bytes)?;
        }
        let mut matches = Vec::with_capacity(a.states.len());
        for ((partition, _), state) in a.states.iter().zip(0..) {
            let room = self.largest - a.smallest(state) - partition.chosen.count_ones();
            let group = groups.get(&(partition.chosen & shared)).map_or(&[][..], Vec::as_slice);
            matches.push(&group[..group.partition_point(|&(weight, _)| weight <= room)]);
            self.allowance.spend(MATCH_COST, self.bytes)?;
        }
        let pairs: usize = matches.iter().map(|group| group.len()).sum();
        self.allowance.spend(TRANSITION_COST * pairs as f64, self.bytes)?;
        self.begin_step(separator, eliminated.clone(), pairs)?;
        for (((partition, _), state), matches) in a.states.iter().zip(0..).zip(matches) {
            for &(_, other) in matches {
                let union = self.settled(partition.union(&b.states[other as usize].0, &self.links));
                self.transitions.add(
                    union,
                    [state, other],
                    a.smallest(state) + b.smallest(other),
                    self.largest,
                );
            }
            self.allowance.spend(0.0, self.bytes + self.transitions.bytes())?;
        }
        let table = self.end_step(separator, eliminated, |sum, [state, other], room| {
            sum.add_product(a.polynomial(state), b.polynomial(other), room)
        })?;
        self.bytes -= a.bytes() + b.bytes();
        Ok(table)
    }

    /// Decides on the nodes of the bag that `table` lacks, and then eliminates the node in `slot`.
    fn eliminate(
        &mut self,
        table: StateTable<WORDS>,
        slot: usize,
        separator: SlotSet,
    ) -> Attempt<StateTable<WORDS>> {
        let (new, eliminated) =
            ((separator | 1 << slot) & !table.separator, table.eliminated.start..table.eliminated.end + 1);
        self.begin_step(separator, eliminated.clone(), table.states.len() << new.count_ones())?;
        let mut choices = Vec::new();
        for ((partition, _), state) in table.states.iter().zip(0..) {
            let smallest = table.smallest(state);
            choices.push((*partition, new));
            while let Some((partition, undecided)) = choices.pop() {
                if smallest + partition.chosen.count_ones() < self.largest {
                    for next in slots_in(undecided) {
                        let mut more = partition;
                        more.choose(next, self.links[next]);
                        choices.push((more, undecided & (SlotSet::MAX - 1) << next));
                    }
                }
                self.eliminate_from(partition, slot, state, table.polynomial(state));
                self.allowance.spend(TRANSITION_COST, self.bytes + self.transitions.bytes())?;
            }
        }
        let next = self.end_step(separator, eliminated, |sum, [state, gain], room| {
            let (size, value) = if gain == NOT_CHOSEN { (0, 0) } else { (1, gain) };
            sum.add_product(
                &[Monomial { size, value, count: WideCount::one() }],
                table.polynomial(state),
                room,
            )
        })?;
        self.bytes -= table.bytes();
        Ok(next)
    }

    /// Eliminates the node in `slot` from one state. That may finish its subgraphs, or cut them in two for good.
    #[inline(always)]
    fn eliminate_from(
        &mut self,
        mut partition: BagState,
        slot: usize,
        state: u32,
        terms: &[Monomial<WORDS>],
    ) {
        if partition.chosen >> slot & 1 == 0 {
            let partition = self.settled(partition);
            return self.transitions.add(partition, [state, NOT_CHOSEN], terms[0].size, self.largest);
        }
        let around = self.links[slot] & partition.chosen;
        let degree = partition.degree(slot) + around.count_ones();
        let gain = match self.statistic {
            Statistic::Edges => around.count_ones(),
            Statistic::Triangles => {
                slots_in(around).map(|other| (self.links[other] & around).count_ones()).sum::<u32>() / 2
            }
            Statistic::Leaves => u32::from(degree == 1),
            Statistic::MaxDegree => degree,
            _ => unreachable!("directed statistics are always sampled"),
        };
        if partition.remove(slot) {
            if matches!(self.statistic, Statistic::Leaves | Statistic::MaxDegree) {
                partition.raise_degrees(around);
            }
            self.transitions.add(self.settled(partition), [state, gain], terms[0].size + 1, self.largest);
        } else if partition.chosen == 0 {
            for term in terms.iter().take_while(|term| term.size < self.largest) {
                self.tallies[term.size as usize + 1].add(self.sum.combine(term.value, gain), &term.count);
            }
        }
    }

    /// The state without what the statistic no longer needs.
    #[inline(always)]
    fn settled(&self, mut partition: BagState) -> BagState {
        if self.statistic == Statistic::Leaves {
            partition.cap_degrees(&self.links);
        }
        partition
    }

    /// Starts a step of about this many `transitions`, and finds its detours if they are likely to repay that.
    fn begin_step(&mut self, separator: SlotSet, eliminated: Range<u32>, transitions: usize) -> Attempt<()> {
        self.transitions.detours = None;
        if transitions >= MIN_PRUNED_TRANSITIONS.max(self.search_arcs / ARCS_PER_TRANSITION) {
            let ends: Vec<_> = slots_in(separator).map(|slot| (slot, self.nodes[slot])).collect();
            let graph = &self.decomposition.graph;
            let (detours, arcs) = Detours::of(graph, &ends, eliminated, self.largest - 2, &mut self.reached);
            (self.transitions.detours, self.search_arcs) = (Some(detours), arcs);
            self.allowance.spend(ARC_COST * arcs as f64, self.bytes)?;
        }
        Ok(())
    }

    /// Makes the table of the listed transitions. `multiply` adds the product of one, and returns its work.
    #[inline(always)]
    fn end_step(
        &mut self,
        separator: SlotSet,
        eliminated: Range<u32>,
        multiply: impl Fn(&mut PolynomialSum<WORDS>, [u32; 2], u32) -> usize,
    ) -> Attempt<StateTable<WORDS>> {
        let mut table = StateTable { eliminated, separator, states: Vec::new(), terms: Vec::new() };
        let (bytes, product_cost) =
            (self.bytes + self.transitions.bytes(), PRODUCT_COST * (WORDS as f64).powf(WORDS_EXPONENT));
        let Transitions { places, targets, factors, .. } = &mut self.transitions;
        for &(partition, room, mut transition) in targets.iter().filter(|target| target.2 != NO_TRANSITION) {
            while let Some(&(pair, before)) = factors.get(transition as usize) {
                let products = multiply(&mut self.sum, pair, room as u32);
                self.allowance.spend(product_cost * products as f64, 0)?;
                transition = before;
            }
            let start = table.terms.len() as u32;
            self.sum.move_to(&mut table.terms, room as u32);
            let terms = start..table.terms.len() as u32;
            self.allowance.spend(TERM_COST * terms.len() as f64, bytes + table.bytes())?;
            // Counts wrap, so even a sum of products can be zero.
            if !terms.is_empty() {
                table.states.push((partition, terms));
            }
        }
        // Clearing takes time in proportion to the capacity, so a large step must not leave its own to small ones.
        places.clear();
        places.shrink_to(SPARE_CAPACITY * targets.len());
        targets.clear();
        factors.clear();
        Ok(self.held(table))
    }

    fn held(&mut self, table: StateTable<WORDS>) -> StateTable<WORDS> {
        self.bytes += table.bytes();
        table
    }
}

/// Stands in for the gain of a node that is not chosen.
const NOT_CHOSEN: u32 = u32::MAX;
