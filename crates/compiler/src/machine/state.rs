//! What outlives a call: counters, timers, scratch variables, and whatever the search changes.
//!
//! A slot that may differ from one call to the next starts the call with an *unknown*, a node that stands for any value
//! at all. The function compiles if neither its value nor its faults depend on one. Which slots those are is found by
//! running the function until it writes no others.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use ruff_text_size::TextSize;

use super::scope::Scope;
use super::store::{Slot, Store};
use super::value::{Item, Kind, Num, Seq, Value};
use super::{Machine, Step, Stop};
use crate::Diagnostic;
use crate::graph::{FIRST_UNKNOWN, NodeId};
use crate::outline::{Change, Variable};

#[derive(Default)]
pub(super) struct State {
    /// For each unknown, the refusal of code that depends on it.
    unknowns: Vec<Diagnostic>,
    /// The slots from before the call that it has written, and where it first did.
    pub written: BTreeMap<Slot, TextSize>,
    /// A container whose items were asked for, though they are not known. The next step refuses that.
    pub blind_read: Cell<Option<Slot>>,
}

impl<'a> Machine<'a> {
    pub(super) fn unknown(&mut self, refusal: Diagnostic) -> Num {
        self.state.unknowns.push(refusal);
        Num::new(self.graph.parameter(FIRST_UNKNOWN + self.state.unknowns.len() as u32 - 1), Kind::Float)
    }

    /// The refusal of an unknown that these nodes depend on.
    pub(super) fn unknown_behind(&self, nodes: &[NodeId]) -> Option<&Diagnostic> {
        if !nodes.iter().any(|&node| self.graph.facts(node).uses_unknowns) {
            return None;
        }
        let parameters = self.graph.parameters_of(nodes.iter().copied()).into_iter();
        let refusals = parameters.filter_map(|it| self.state.unknowns.get(it.checked_sub(FIRST_UNKNOWN)? as usize));
        // Real Python can keep the heuristic's own state, but not the search's.
        refusals.min_by_key(|refusal| refusal.kind != crate::DiagnosticKind::SearchState)
    }

    pub(super) fn refuse_unknowns(&self, nodes: &[NodeId]) -> Step<()> {
        self.unknown_behind(nodes).map_or(Ok(()), |refusal| Err(Stop::Refused(Box::new(refusal.clone()))))
    }

    pub(super) fn is_unknown(&self, value: &Value<'a>) -> bool {
        matches!(value, Value::Num(number) if self.graph.facts(number.node).uses_unknowns)
    }

    /// Refuses a value of which we cannot tell that Python would raise for its type.
    pub(super) fn refuse_foreign(&self, value: &Value<'a>) -> Step<()> {
        match value {
            Value::Num(number) => self.refuse_unknowns(&[number.node]),
            Value::Object(_) | Value::Class(_) => self.refuse_with("this use of an object", "call a method of it"),
            Value::Digest(_) => self.refuse("`str`, `hash` or `tobytes`, other than for the key of a cache,"),
            _ => Ok(()),
        }
    }

    pub(super) fn refuse_blind_read(&self) -> Step<()> {
        let Some(slot) = self.state.blind_read.take() else { return Ok(()) };
        self.refuse_foreign(&self.store.get(slot))?;
        self.refuse_with("looking through something that earlier calls have filled", "look up one key at a time")
    }

    /// Whether this is a list, set or dict whose items are not known.
    pub(super) fn has_unknown_items(&self, value: &Value<'a>) -> bool {
        let (Value::List(slot) | Value::Set(slot) | Value::Dict(slot)) = value else { return false };
        !matches!(self.store.get(*slot), Value::Tuple(_))
    }

    /// Makes unknown what a call has changed in `start`, which it began with. Says whether there was any.
    pub(super) fn widen(&mut self, start: &mut Store<'a>) -> bool {
        let mut is_wider = false;
        for (slot, at) in std::mem::take(&mut self.state.written) {
            self.at = at;
            let refusal = self
                .unsupported("a change that outlives the call, and that a later value depends on,")
                .with_help("set it anew in each call before it is read, or work on a copy");
            if let Some(wider) = self.widened(&start.get(slot), &self.store.get(slot), &refusal) {
                start.set(slot, wider);
                is_wider = true;
            }
        }
        is_wider
    }

    /// `None` if `before` stands for `after` already. A list that keeps its length keeps the items that stay the same.
    fn widened(&mut self, before: &Value<'a>, after: &Value<'a>, refusal: &Diagnostic) -> Option<Value<'a>> {
        match (before, after) {
            _ if before.is(after) || self.is_unknown(before) => None,
            (Value::Tuple(old), Value::Tuple(new))
                if old.is_fixed() && new.is_fixed() && old.items().len() == new.items().len() =>
            {
                let wider: Vec<_> =
                    old.values().zip(new.values()).map(|(a, b)| self.widened(&a, &b, refusal)).collect();
                let is_wider = wider.iter().any(Option::is_some);
                is_wider
                    .then(|| Value::tuple(wider.into_iter().zip(old.values()).map(|(wider, old)| wider.unwrap_or(old))))
            }
            (Value::Num(old @ Num { numpy: true, .. }), _) => {
                Some(Value::Num(Num { node: self.unknown(refusal.clone()).node, ..*old }))
            }
            _ => Some(Value::Num(self.unknown(refusal.clone()))),
        }
    }

    /// Makes unknown what a change may touch, among the globals and in these objects and classes.
    pub(super) fn forget(
        &mut self,
        change: &Change<'a>,
        namespaces: &[Rc<Scope<'a>>],
        refusal: &Diagnostic,
    ) -> Step<()> {
        let owners = match change.variable {
            Variable::Global(module, _) => self.modules.get(&module).cloned().into_iter().collect(),
            Variable::Attribute(_) => namespaces.to_vec(),
        };
        let unknown = self.unknown(refusal.clone());
        self.spend(owners.len())?;
        for (slot, _) in owners.iter().filter_map(|owner| owner.find(change.variable.name())) {
            match change.in_place {
                true => self.forget_items(&self.store.get(slot), unknown)?,
                false => *self.slot_mut(slot)? = Value::Num(unknown),
            }
        }
        Ok(())
    }

    fn forget_items(&mut self, value: &Value<'a>, unknown: Num) -> Step<()> {
        self.deeper(|machine| match value {
            Value::List(slot) | Value::Set(slot) | Value::Dict(slot) => {
                let items = std::mem::replace(machine.slot_mut(*slot)?, Value::Num(unknown));
                machine.forget_items(&items, unknown)
            }
            Value::Tuple(items) => items.values().try_for_each(|item| machine.forget_items(&item, unknown)),
            Value::Array(array) => {
                let value = Value::Num(Num { node: unknown.node, kind: array.kind, numpy: true });
                let items = machine.contents(array.buffer);
                let items: Seq =
                    items.items().iter().map(|item| Item { when: item.when, value: value.clone() }).collect();
                *machine.slot_mut(array.buffer)? = items.into();
                Ok(())
            }
            _ => Ok(()),
        })
    }
}
