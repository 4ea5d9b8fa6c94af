//! Calls a heuristic as its search would, on a board of unknown tiles.

use std::collections::HashMap;
use std::rc::Rc;

use super::library::Module;
use super::scope::Frame;
use super::value::{Num, Seq, Value};
use super::{Machine, Step, Stop};
use crate::GridForm;
use crate::graph::{Binary, Node, NodeId, Unary};
use crate::limits::MOST_CALLS;
use crate::outline::{Call, CallExpr, Variable};
use crate::sizes::cell_number;

/// How each function is called, once the top level has run.
pub(crate) struct Globals<'a>(HashMap<&'a str, Prepared<'a>>);

struct Prepared<'a> {
    call: Call<'a>,
    agent: Value<'a>,
    /// The value of each [`CallExpr::Once`], by the address of what it holds.
    kept: HashMap<usize, Value<'a>>,
}

fn address(term: &CallExpr) -> usize {
    std::ptr::from_ref(term) as usize
}

impl<'a> Machine<'a> {
    pub(crate) fn run_top_level(&mut self, functions: &[&'a str]) -> Step<Globals<'a>> {
        self.not_to_try.extend(functions.iter().filter_map(|name| name.rsplit('.').next()));
        self.load(0)?;
        // A function may import a neighbour too, and what that makes outlives the call.
        for module in (1..self.script.modules().len()).filter(|&it| self.script.modules()[it].problem.is_none()) {
            self.load(module)?;
        }
        let mut calls = HashMap::new();
        for &name in functions {
            self.at = self.script.function_start(name);
            let checks = self.checks.len();
            let prepared = self.prepare(self.outline.call_of(name));
            calls.insert(name, self.or_always_raises(prepared, checks)?);
        }
        self.frozen = self.next_slot;
        Ok(Globals(calls))
    }

    fn or_always_raises<T>(&self, outcome: Step<T>, checks: usize) -> Step<T> {
        self.refuse_blind_read().and(outcome).map_err(|stop| match stop {
            Stop::Left => Stop::Refused(Box::new(self.always_raises(checks))),
            stop => stop,
        })
    }

    /// Makes the agent, and all else that the search has ready before it calls the heuristic.
    fn prepare(&mut self, call: Call<'a>) -> Step<Prepared<'a>> {
        let mut prepared = Prepared { call, agent: Value::None, kept: HashMap::new() };
        if let Some(agent) = &prepared.call.agent {
            prepared.agent = self.term(&prepared, agent)?;
        }
        let call = &prepared.call;
        self.forget_the_search(call, 0)?;
        let older = self.namespaces.len();
        for setup in &call.setups {
            self.at = setup.at;
            let checks = self.checks.len();
            let value = self.term(&prepared, &setup.value);
            let value = match self.or_always_raises(value, checks) {
                Err(Stop::Refused(refusal)) => {
                    self.checks.truncate(checks);
                    Value::Opaque(Rc::new(*refusal))
                }
                value => value?,
            };
            let owner = self.term(&prepared, &setup.owner)?;
            self.set_attribute(&owner, setup.attribute, &value)?;
        }
        let mut kept = HashMap::new();
        let mut pending = vec![&call.result];
        while let Some(term) = pending.pop() {
            match term {
                CallExpr::Once(inner) => {
                    let value = match self.term(&prepared, inner) {
                        Err(Stop::Refused(refusal)) => Value::Num(self.unknown(*refusal)),
                        value => value?,
                    };
                    kept.insert(address(inner), value);
                }
                _ => pending.extend(term.parts()),
            }
        }
        self.forget_the_search(call, older)?;
        Ok(Prepared { kept, ..prepared })
    }

    /// In the objects from the `first` on.
    fn forget_the_search(&mut self, call: &Call<'a>, first: usize) -> Step<()> {
        let namespaces = self.namespaces[first..].to_vec();
        call.changes.iter().try_for_each(|change| {
            self.forget(change, &namespaces, &self.script.search_state(change.at, change.variable.name()))
        })
    }

    fn term(&mut self, prepared: &Prepared<'a>, term: &CallExpr<'a>) -> Step<Value<'a>> {
        match term {
            CallExpr::Board => self.grid(),
            CallExpr::Agent => Ok(prepared.agent.clone()),
            CallExpr::Varying(at, name) => Ok(Value::Num(self.unknown(self.script.search_state(*at, name)))),
            CallExpr::Module(module, _) => self.load(*module).map(Value::Neighbour),
            CallExpr::Member(owner, name) => {
                let owner = self.term(prepared, owner)?;
                self.attribute(&owner, name)
            }
            CallExpr::Tuple(items) => {
                Ok(Value::tuple(items.iter().map(|item| self.term(prepared, item)).collect::<Step<Vec<_>>>()?))
            }
            CallExpr::Once(inner) => {
                prepared.kept.get(&address(inner)).cloned().map_or_else(|| self.term(prepared, inner), Ok)
            }
            CallExpr::Call(function, arguments) => {
                let function = self.term(prepared, function)?;
                let (mut placed, mut keywords) = (Vec::new(), Vec::new());
                for (keyword, argument) in arguments {
                    let value = self.term(prepared, argument)?;
                    match keyword {
                        Some(keyword) => keywords.push((*keyword, value)),
                        None => placed.push(value),
                    }
                }
                self.is_wrapping = self.frozen > 0 && matches!(function, Value::Class(_));
                let result = self.call_with(&function, placed, &keywords);
                match (std::mem::take(&mut self.is_wrapping), result?) {
                    (true, node) => self.forget_in_node(&prepared.call, &node).map(|()| node),
                    (false, result) => Ok(result),
                }
            }
            CallExpr::Source(excerpt) => {
                let Value::Neighbour(globals) = self.term(prepared, &excerpt.module)? else {
                    unreachable!("an excerpt is from a module")
                };
                let functions = excerpt.functions.iter().map(|function| function.name.as_str());
                let mut names: Vec<&str> = excerpt.locals.iter().map(|(name, _)| *name).chain(functions).collect();
                names.sort_unstable();
                let scope = self.new_scope(names.into(), Some(&globals))?;
                for (name, local) in &excerpt.locals {
                    let value = self.term(prepared, local)?;
                    self.write(&scope, name, value)?;
                }
                excerpt.functions.iter().try_for_each(|function| self.define(Frame::new(&scope), function))?;
                self.eval(Frame::new(&scope), excerpt.expr)
            }
        }
    }

    /// The search may set a node's depth or score after it has made it. Its board is the one that we ask about.
    fn forget_in_node(&mut self, call: &Call<'a>, node: &Value<'a>) -> Step<()> {
        let Value::Object(node) = node else { return Ok(()) };
        for change in &call.changes {
            let Variable::Attribute(name) = change.variable else { continue };
            let value = node.attributes.find(name).map(|(slot, _)| self.store.get(slot));
            let may_be_the_board = match value {
                Some(Value::List(list)) => self.contents(list).items().len() >= 4,
                other => matches!(other, Some(Value::Grid(_) | Value::Array(_))),
            };
            if !may_be_the_board {
                self.forget(
                    change,
                    std::slice::from_ref(&node.attributes),
                    &self.script.search_state(change.at, name),
                )?;
            }
        }
        Ok(())
    }

    fn grid(&mut self) -> Step<Value<'a>> {
        let mut rows = Vec::new();
        let size = self.script.size;
        for row in 0..size.rows() {
            let tiles =
                Seq::of((0..size.columns()).map(|column| Value::int(self.graph.cell(cell_number(row, column)))));
            rows.push(self.new_list(tiles)?);
        }
        let rows = self.new_list(Seq::of(rows))?;
        match self.form {
            GridForm::Lists => Ok(rows),
            GridForm::Numpy => self.call_library(Module::Numpy, "array", vec![rows]),
            GridForm::Columbia => Ok(Value::Grid(self.allocate(rows)?)),
        }
    }

    /// The node of a function's value. Its faults are added to the checks.
    pub(crate) fn run_function(&mut self, globals: &Globals<'a>, name: &str) -> Step<NodeId> {
        let prepared = &globals.0[name];
        let (checks, steps, namespaces) = (self.checks.len(), self.steps, self.namespaces.len());
        let mut start = self.store.clone();
        for _ in 0..MOST_CALLS {
            let outcome = self
                .value_of(prepared, name)
                .and_then(|value| self.check_caches(value, |machine| machine.value_of(prepared, name)).map(|()| value));
            let before = start.clone();
            let starts_again =
                std::mem::take(&mut self.caches.have_changed) || outcome.is_ok() && self.widen(&mut start);
            self.state.written.clear();
            self.namespaces.truncate(namespaces);
            self.store = start.clone();
            if !starts_again {
                let value = outcome?;
                let conditions = self.checks[checks..].iter().map(|check| check.condition);
                self.refuse_unknowns(&conditions.chain([value]).collect::<Vec<_>>())?;
                self.has_a_value = true;
                return Ok(value);
            }
            if self.has_a_value {
                self.store = before;
                return self.refuse("state that outlives the call, in one of several functions,");
            }
            self.checks.truncate(checks);
            self.overflows.clear();
            self.steps = steps;
        }
        self.refuse("so many changes that outlive the call")
    }

    fn value_of(&mut self, prepared: &Prepared<'a>, name: &str) -> Step<NodeId> {
        self.at = self.script.function_start(name);
        let checks = self.checks.len();
        let outcome = self.result_of(prepared, name);
        self.path.clear();
        self.exits.clear();
        self.or_always_raises(outcome, checks)
    }

    fn result_of(&mut self, prepared: &Prepared<'a>, name: &str) -> Step<NodeId> {
        let result = self.term(prepared, &prepared.call.result)?;
        let result = self.split(&result, &mut |machine, result| match (result, prepared.call.item) {
            (Value::List(_) | Value::Tuple(_), Some(item)) => {
                let index = machine.int(item as f64);
                machine.get_item(result, &index)
            }
            _ => Ok(result.clone()),
        })?;
        if !matches!(result, Value::Num(_) | Value::Choice(_)) {
            self.at = self.script.function_start(name);
        }
        let result = self.split(&result, &mut |machine, result| match result {
            Value::Num(_) => Ok(result.clone()),
            Value::None => machine.raise(&format!("{name} returned None, which is not a number")),
            _ => {
                machine.raise(&format!("{name} returned a value of type {}, which is not a number", result.type_name()))
            }
        })?;
        self.refuse_likely_overflow()?;
        let Num { node, .. } = self.number(&result)?;
        Ok(prepared.call.infinity.map_or(node, |large| self.finite(node, large, &mut HashMap::new())))
    }

    /// The node with ±`large` in place of ±infinity. What cannot be infinite stays as it is, and so stays fast.
    fn finite(&mut self, id: NodeId, large: f64, done: &mut HashMap<NodeId, NodeId>) -> NodeId {
        if let Some(&known) = done.get(&id) {
            return known;
        }
        let finite = match self.graph.node(id) {
            _ if !self.adds_infinity(id) => id,
            Node::Number(value) => self.graph.number(large.copysign(value)),
            Node::Select(condition, a, b) => {
                let [a, b] = [a, b].map(|arm| self.finite(arm, large, done));
                self.graph.select(condition, a, b)
            }
            _ => [1.0, -1.0].into_iter().fold(id, |rest, sign| {
                let [infinity, large] = [f64::INFINITY, large].map(|size| self.graph.number(sign * size));
                let is_infinite = self.graph.equal(id, infinity);
                self.graph.select(is_infinite, large, rest)
            }),
        };
        done.insert(id, finite);
        finite
    }

    /// Whether an infinity that the code names may become the node's value.
    fn adds_infinity(&self, id: NodeId) -> bool {
        let mut seen = std::collections::HashSet::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            let facts = self.graph.facts(id);
            match self.graph.node(id) {
                _ if !seen.insert(id) || facts.low.is_finite() && facts.high.is_finite() => {}
                Node::Number(value) if value.is_infinite() => return true,
                Node::Select(_, a, b) => pending.extend([a, b]),
                Node::Binary(Binary::Add | Binary::Sub | Binary::Mul | Binary::Min | Binary::Max, a, b) => {
                    pending.extend([a, b])
                }
                Node::Binary(Binary::Div, a, _) | Node::Unary(Unary::Neg | Unary::Abs, a) => pending.push(a),
                _ => {}
            }
        }
        false
    }
}
