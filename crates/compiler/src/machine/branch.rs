//! Control flow that depends on the board: paths part, leave early, and join again.
//!
//! A join selects by the conditions that tell its paths apart, and by no others. What a loop does for one row thus
//! never depends on the rows before it.

use super::store::Store;
use super::value::Value;
use super::{Machine, Step, Stop};
use crate::graph::{Binary, Node, NodeId, Unary};

/// Where a `break`, `continue` or `return` goes: the machine's depth at that loop or call.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Target(usize);

/// A path that waits to be joined with others.
struct Arrival<'a> {
    path: Vec<NodeId>,
    store: Store<'a>,
    value: Value<'a>,
}

pub(super) struct Exit<'a> {
    target: Target,
    arrival: Arrival<'a>,
}

/// How far the path and the exits had come when a construct began.
#[derive(Clone, Copy)]
struct Mark {
    path: usize,
    exits: usize,
}

/// The solver's work is this much cheaper than a step.
const WORK_PER_STEP: usize = 32;
/// How deep `known` looks into `and` and `or`.
const KNOWN_DEPTH: usize = 3;

impl<'a> Machine<'a> {
    /// Whether the path plainly settles a condition.
    pub(super) fn known(&self, condition: NodeId) -> Option<bool> {
        self.known_within(condition, KNOWN_DEPTH)
    }

    fn known_within(&self, condition: NodeId, depth: usize) -> Option<bool> {
        if let Some(value) = self.graph.constant(condition) {
            return Some(value != 0.0);
        }
        for &assumed in &self.path {
            if assumed == condition {
                return Some(true);
            }
            if matches!(self.graph.node(assumed), Node::Unary(Unary::Not, denied) if denied == condition) {
                return Some(false);
            }
        }
        match self.graph.node(condition) {
            Node::Unary(Unary::Not, inner) => self.known_within(inner, depth).map(|holds| !holds),
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) if depth > 0 => {
                let decisive = Some(op == Binary::Or);
                let [a, b] = [a, b].map(|side| self.known_within(side, depth - 1));
                if a == decisive || b == decisive { decisive } else { a.and(b) }
            }
            _ => None,
        }
    }

    /// False only if the condition is proven not to hold on this path.
    pub(super) fn may_hold(&mut self, condition: NodeId) -> Step<bool> {
        if let Some(holds) = self.known(condition) {
            return Ok(holds);
        }
        let mut work = self.path.len();
        let possible = self.graph.may_hold(condition, &self.path, &mut work);
        self.spend(work / WORK_PER_STEP)?;
        Ok(possible)
    }

    /// The condition, or a constant if it is proven one way on this path.
    pub(super) fn settle(&mut self, condition: NodeId) -> Step<NodeId> {
        let opposite = self.graph.not(condition);
        Ok(if !self.may_hold(condition)? {
            NodeId::ZERO
        } else if !self.may_hold(opposite)? {
            NodeId::ONE
        } else {
            condition
        })
    }

    fn assume(&mut self, condition: NodeId) {
        let mut pending = vec![condition];
        while let Some(condition) = pending.pop() {
            match self.graph.node(condition) {
                Node::Binary(Binary::And, a, b) if pending.len() < KNOWN_DEPTH => pending.extend([b, a]),
                _ if condition == NodeId::ONE || self.path.contains(&condition) => {}
                _ => self.path.push(condition),
            }
            self.steps += 1 + self.path.len() / WORK_PER_STEP;
        }
    }

    pub(super) fn all_of(&mut self, conditions: &[NodeId]) -> NodeId {
        self.steps += conditions.len() / 4;
        conditions.iter().fold(NodeId::ONE, |all, &condition| self.graph.and(all, condition))
    }

    pub(super) fn all_of_path(&mut self, from: usize) -> NodeId {
        let conditions = self.path[from..].to_vec();
        self.all_of(&conditions)
    }

    /// Runs `arm(true)` where the condition holds, and `arm(false)` elsewhere.
    pub(super) fn branch(
        &mut self,
        condition: NodeId,
        arm: &mut dyn FnMut(&mut Self, bool) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        if let Some(holds) = self.known(condition) {
            return arm(self, holds);
        }
        let opposite = self.graph.not(condition);
        self.fork(&[condition, opposite], &mut |machine, index| arm(machine, index == 0))
    }

    /// Runs `body` only where the condition holds.
    pub(super) fn guarded(&mut self, condition: NodeId, body: &mut dyn FnMut(&mut Self) -> Step<()>) -> Step<()> {
        let mut arm = |machine: &mut Self, holds| if holds { body(machine) } else { Ok(()) }.map(|()| Value::None);
        self.branch(condition, &mut arm).map(drop)
    }

    /// Runs `arm` on the value, or on each value that it may be if it is a choice.
    pub(super) fn split(
        &mut self,
        value: &Value<'a>,
        arm: &mut dyn FnMut(&mut Self, &Value<'a>) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        let Value::Choice(choices) = value else { return arm(self, value) };
        let mut possible = Vec::new();
        for choice in choices.iter() {
            if self.may_hold(choice.when)? {
                possible.push(choice);
            }
        }
        if let [only] = possible[..] {
            return arm(self, &only.value);
        }
        let conditions: Vec<NodeId> = possible.iter().map(|choice| choice.when).collect();
        self.fork(&conditions, &mut |machine, index| arm(machine, &possible[index].value))
    }

    /// Runs an arm for each condition. Exactly one of them holds.
    pub(super) fn fork(
        &mut self,
        conditions: &[NodeId],
        arm: &mut dyn FnMut(&mut Self, usize) -> Step<Value<'a>>,
    ) -> Step<Value<'a>> {
        let mark = self.mark();
        let before = self.store.clone();
        let mut arrivals = Vec::new();
        for (index, &condition) in conditions.iter().enumerate() {
            self.path.truncate(mark.path);
            self.store = before.clone();
            self.assume(condition);
            let outcome = arm(self, index);
            arrivals.extend(self.arrive(outcome)?);
        }
        self.join(mark, arrivals)
    }

    /// Runs `body`, and joins the paths that reach its end with those that leave for the target it is handed.
    pub(super) fn catch(&mut self, body: impl FnOnce(&mut Self, Target) -> Step<Value<'a>>) -> Step<Value<'a>> {
        let mark = self.mark();
        let target = Target(self.depth);
        let outcome = self.deeper(|machine| body(machine, target));
        let leavers = self.exits.extract_if(mark.exits.., |exit| exit.target == target);
        let mut arrivals: Vec<Arrival> = leavers.map(|exit| exit.arrival).collect();
        if arrivals.is_empty() {
            return outcome;
        }
        arrivals.extend(self.arrive(outcome)?);
        self.join(mark, arrivals)
    }

    pub(super) fn leave<T>(&mut self, target: Target, value: Value<'a>) -> Step<T> {
        let arrival = self.arrive(Ok(value))?;
        self.exits.extend(arrival.map(|arrival| Exit { target, arrival }));
        Err(Stop::Left)
    }

    fn mark(&self) -> Mark {
        Mark { path: self.path.len(), exits: self.exits.len() }
    }

    fn arrive(&mut self, outcome: Step<Value<'a>>) -> Step<Option<Arrival<'a>>> {
        match outcome {
            Ok(value) => {
                self.spend(1 + self.path.len() / WORK_PER_STEP)?;
                Ok(Some(Arrival { path: self.path.clone(), store: self.store.clone(), value }))
            }
            Err(Stop::Left) => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    fn join(&mut self, mark: Mark, mut arrivals: Vec<Arrival<'a>>) -> Step<Value<'a>> {
        let mut joined = arrivals.pop().ok_or(Stop::Left)?;
        let alone = arrivals.is_empty();
        while let Some(earlier) = arrivals.pop() {
            let shared = earlier.path.iter().zip(&joined.path).take_while(|(a, b)| a == b).count();
            let condition = self.all_of(&earlier.path[shared..]);
            joined.path.truncate(shared);
            joined.store = earlier.store.merged(&joined.store, &mut |a, b| self.merge(condition, a, b))?;
            joined.value = self.merge(condition, &earlier.value, &joined.value)?;
        }
        self.store = joined.store;
        self.path = joined.path;
        if !alone {
            self.path.truncate(mark.path);
            self.assume_no_exit(mark)?;
        }
        Ok(joined.value)
    }

    /// What goes on after a construct is all that did not leave it for somewhere further out.
    fn assume_no_exit(&mut self, mark: Mark) -> Step<()> {
        for exit in mark.exits..self.exits.len() {
            let mut reasons = self.exits[exit].arrival.path[mark.path..].to_vec();
            self.spend(1 + reasons.len() * self.path.len() / WORK_PER_STEP)?;
            reasons.retain(|reason| !self.path.contains(reason));
            let left = self.all_of(&reasons);
            let stayed = self.graph.not(left);
            self.assume(stayed);
        }
        Ok(())
    }
}
