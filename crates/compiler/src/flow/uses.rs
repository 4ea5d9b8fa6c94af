//! What a script does with each of its numbers.

use std::collections::{HashMap, HashSet};

use ruff_text_size::TextRange;

use super::{CLOCK, EFFECT, Edge, Flow, FunctionId, Node, STRUCTURE, TEST, Variable, Way};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    /// It is tested for equality or for truth.
    Equality,
    /// It is given back, just as it is, where a move or an index is wanted.
    Move,
    Order,
    /// In arithmetic, or as the heuristic's result.
    Value,
    /// In the arithmetic of an agent's search.
    SearchValue,
    Base,
    Divisor,
    Exponent,
    Structure,
    /// It is compared with the clock.
    Timer,
    /// It goes into a recursion's counter, or is compared with one.
    Depth,
    /// It takes part in a test that chooses a depth or a time.
    ChoosesLimit,
    /// It is written in a function of an agent's search.
    InSearch,
    /// It is the start of a count or of other state, which the code then changes.
    Start,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Uses(u16);

impl From<Use> for Uses {
    fn from(one: Use) -> Self {
        Self(1 << one as u16)
    }
}

impl Uses {
    pub fn has(self, one: Use) -> bool {
        self.0 & Self::from(one).0 != 0
    }

    pub fn has_any(self, some: &[Use]) -> bool {
        some.iter().any(|&one| self.has(one))
    }

    pub fn is_empty(self) -> bool {
        self.without(&[Use::InSearch, Use::Start]).0 == 0
    }

    pub fn and(self, other: impl Into<Self>) -> Self {
        Self(self.0 | other.into().0)
    }

    fn without(self, some: &[Use]) -> Self {
        some.iter().fold(self, |rest, &one| Self(rest.0 & !Self::from(one).0))
    }

    fn only(self, some: &[Use]) -> Self {
        Self(self.0 & !self.without(some).0)
    }

    /// The uses of a value that goes into one with these uses.
    fn before(self, way: Way, in_search: bool) -> Self {
        use Use::*;
        const LIMITS: [Use; 3] = [Timer, Depth, ChoosesLimit];
        let when = |holds: bool, one: Use| if holds { one.into() } else { Self::default() };
        let is_tested = self.has_any(&[Equality, Move]);
        let is_weighed = self.has_any(&[Order, Value, SearchValue, Base, Divisor]);
        let passed = self.only(&LIMITS).and(self.only(&[Exponent, Structure])).and(when(is_tested, Equality));
        let chooses = when(self.has_any(&LIMITS), ChoosesLimit);
        match way {
            Way::Copy => self,
            Way::Packed => self.without(&LIMITS).and(when(self.has_any(&LIMITS), Equality)),
            // A search returns its move beside its value, and only the move is an index.
            Way::Returned => self.without(&[Structure]).and(when(self.has(Structure), Move)),
            Way::Step | Way::Arithmetic => passed.and(when(is_weighed, if in_search { SearchValue } else { Value })),
            Way::Base => passed.and(when(is_weighed, Base)),
            Way::Divisor => self.before(Way::Arithmetic, in_search).and(when(is_weighed, Divisor)),
            Way::Exponent => passed.and(when(is_weighed, Exponent)),
            Way::Order => chooses.and(when(!self.is_empty(), Order)),
            Way::Equality => chooses.and(when(!self.is_empty(), Equality)),
            Way::Steers => chooses,
        }
    }
}

/// What is run.
#[derive(Clone, Copy)]
pub(crate) enum Roots<'a> {
    /// Any function.
    All,
    /// These functions, for their values.
    Heuristic(&'a [&'a str]),
    /// These functions, for their moves.
    Agent(&'a [&'a str]),
}

impl Flow<'_> {
    /// Of each number, by its place.
    pub fn uses(&self, roots: Roots) -> HashMap<TextRange, Uses> {
        let (names, result) = match roots {
            Roots::All => (&[][..], Use::Value),
            Roots::Heuristic(names) => (names, Use::Value),
            Roots::Agent(names) => (names, Use::Move),
        };
        let called = if let Roots::All = roots { self.functions.keys().copied().collect() } else { self.named(names) };
        let reached = self.reached_from(called.iter().copied().chain(self.mentioned_by(None)));
        let edges: Vec<&Edge> =
            self.edges.iter().filter(|edge| edge.owner.is_none_or(|owner| reached.contains(&owner))).collect();
        let search = if let Roots::Agent(_) = roots { self.search() } else { HashSet::new() };
        let in_search = |owner: Option<FunctionId>| owner.is_some_and(|owner| search.contains(&owner));

        let mut pending: Vec<(Node, Uses)> = self.limits(&edges);
        pending.extend([(TEST, Use::Equality), (EFFECT, Use::Value), (STRUCTURE, Use::Structure)].map(seed));
        pending.extend(called.iter().map(|function| seed((self.functions[function].result, result))));
        // `evaluate = make_one(…)` is no `def`.
        pending.extend(names.iter().filter_map(|name| self.globals.get(name)).map(|&node| seed((node, result))));

        let mut into = vec![Vec::new(); self.nodes];
        edges.iter().for_each(|edge| into[edge.to].push(*edge));
        let mut uses = vec![Uses::default(); self.nodes];
        while let Some((node, more)) = pending.pop() {
            let all = uses[node].and(more);
            if std::mem::replace(&mut uses[node], all) != all {
                pending.extend(into[node].iter().map(|edge| (edge.from, all.before(edge.way, in_search(edge.owner)))));
            }
        }
        for edge in edges.iter().filter(|edge| edge.way == Way::Copy) {
            let is_state = |it: &Variable| it.is_added_to || it.computed_at.is_some() && it.first_number == Some(0.0);
            if self.variables.get(&edge.to).is_some_and(|it| it.first_number.is_some() && is_state(it)) {
                uses[edge.from] = uses[edge.from].and(Use::Start);
            }
        }
        let of_number = |&(node, owner): &(Node, _)| match in_search(owner) {
            true => uses[node].and(Use::InSearch),
            false => uses[node],
        };
        self.numbers.iter().map(|(&place, number)| (place, of_number(number))).collect()
    }

    /// The counters of recursions, and both sides of each comparison with one or with the clock.
    fn limits(&self, edges: &[&Edge]) -> Vec<(Node, Uses)> {
        let mut out_of = vec![Vec::new(); self.nodes];
        edges.iter().for_each(|edge| out_of[edge.from].push(*edge));
        let compared_with = |mut pending: Vec<Node>, ways: &[Way]| {
            let mut reached = vec![false; self.nodes];
            while let Some(node) = pending.pop() {
                if !std::mem::replace(&mut reached[node], true) {
                    pending.extend(out_of[node].iter().filter(|edge| ways.contains(&edge.way)).map(|edge| edge.to));
                }
            }
            self.comparisons.iter().filter(move |sides| sides.iter().any(|&side| reached[side])).flatten()
        };
        let owners: HashSet<FunctionId> = self.counters.iter().map(|counter| counter.owner).collect();
        let recursive: HashSet<FunctionId> = owners.into_iter().filter(|&owner| self.is_recursive(owner)).collect();
        let counters = || self.counters.iter().filter(|counter| recursive.contains(&counter.owner));

        let timers = compared_with(vec![CLOCK], &[Way::Copy, Way::Step, Way::Arithmetic, Way::Returned]);
        let depths = compared_with(counters().map(|counter| counter.node).collect(), &[Way::Copy, Way::Step]);
        let depths = depths.copied().chain(counters().filter(|counter| !counter.is_product).map(|it| it.node));
        timers.map(|&node| seed((node, Use::Timer))).chain(depths.map(|node| seed((node, Use::Depth)))).collect()
    }

    fn is_recursive(&self, function: FunctionId) -> bool {
        self.reached_from(self.mentioned_by(Some(function))).contains(&function)
    }

    /// The functions that recurse or place tiles, and those that call them.
    fn search(&self) -> HashSet<FunctionId> {
        let functions = || self.functions.keys().copied();
        let core: HashSet<_> = functions().filter(|&it| self.spawners.contains(&it) || self.is_recursive(it)).collect();
        functions().filter(|&function| !self.reached_from([function]).is_disjoint(&core)).collect()
    }
}

fn seed((node, one): (Node, Use)) -> (Node, Uses) {
    (node, one.into())
}
