//! Iteration. An iterable pushes its items into a sink, so a generator runs interleaved with the loop that uses it,
//! and stops when that loop does, just as in Python.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr, Stmt};

use super::array::Array;
use super::scope::{Frame, Scope, Sink};
use super::store::Slot;
use super::value::{Item, Seq, Value};
use super::{Machine, Step};
use crate::graph::NodeId;

pub(super) struct Generator<'a> {
    source: Source<'a>,
    /// Holds `FRESH`, `SPENT` or `BEGUN`.
    state: Slot,
}

const FRESH: Value = Value::Str("fresh");
const SPENT: Value = Value::Str("spent");
/// It stopped part of the way, and a sink cannot go on from there.
const BEGUN: Value = Value::Str("begun");

pub(super) enum Source<'a> {
    Function {
        scope: Rc<Scope<'a>>,
        body: &'a [Stmt],
    },
    Comprehension {
        scope: Rc<Scope<'a>>,
        first: Value<'a>,
        clauses: &'a [ast::Comprehension],
        key: Option<&'a Expr>,
        element: &'a Expr,
    },
    /// An array's `flat`, as a view with one axis.
    Flat(Rc<Array>),
    /// Items that were worked out in advance. They are right as long as the slots that they came from stay the same.
    Ready {
        items: Rc<Seq<'a>>,
        from: Vec<(Slot, Value<'a>)>,
    },
}

impl Generator<'_> {
    pub fn flat(&self) -> Option<&Rc<Array>> {
        if let Source::Flat(array) = &self.source { Some(array) } else { None }
    }
}

impl Value<'_> {
    /// An array's `flat` is an iterator, but compares and takes an index as an array does. Other values stay as they are.
    pub fn flat_as_array(&self) -> Self {
        let array = if let Self::Generator(generator) = self { generator.flat() } else { None };
        array.map_or_else(|| self.clone(), |array| Self::Array(array.clone()))
    }
}

impl<'a> Machine<'a> {
    pub(super) fn new_generator(&mut self, source: Source<'a>) -> Step<Value<'a>> {
        Ok(Value::Generator(Rc::new(Generator { source, state: self.allocate(FRESH)? })))
    }

    pub(super) fn for_each(&mut self, iterable: &Value<'a>, sink: Sink<'a, '_>) -> Step<()> {
        let mut run = |machine: &mut Self, iterable: &Value<'a>| {
            match iterable {
                Value::List(list) => machine.for_each_in_list(*list, sink)?,
                Value::Generator(generator) => machine.deeper(|machine| machine.resume(generator, sink))?,
                Value::Array(array) if machine.has_fixed_shape(array) => {
                    for row in 0..array.rows() {
                        let row = machine.int(row as f64);
                        let item = machine.array_item(array, &row)?;
                        sink(machine, item)?;
                    }
                }
                _ => machine.collect(iterable)?.items().iter().try_for_each(|item| machine.feed(item, sink))?,
            }
            Ok(Value::None)
        };
        self.split(iterable, &mut run).map(drop)
    }

    fn feed(&mut self, item: &Item<'a>, sink: Sink<'a, '_>) -> Step<()> {
        self.spend(1)?;
        self.guarded(item.when, &mut |machine| sink(machine, item.value.clone()))
    }

    /// The list is read afresh each round, as the loop may change it.
    fn for_each_in_list(&mut self, list: Slot, sink: Sink<'a, '_>) -> Step<()> {
        let start = self.contents(list);
        for place in 0.. {
            let now = self.contents(list);
            let same_places =
                || now.items().iter().map(|item| item.when).eq(start.items().iter().map(|item| item.when));
            if !(Rc::ptr_eq(&now, &start) || now.is_packed() && start.is_packed() || same_places()) {
                return self.refuse_with("a loop over a list whose length it changes", "loop over a copy: `items[:]`");
            }
            let Some(item) = now.items().get(place).cloned() else { break };
            drop(now);
            self.feed(&item, sink)?;
        }
        Ok(())
    }

    fn resume(&mut self, generator: &Generator<'a>, sink: Sink<'a, '_>) -> Step<()> {
        let mut run = |machine: &mut Self, state: &Value<'a>| {
            if !state.is(&FRESH) && !state.is(&SPENT) {
                return machine.refuse_with("going on with a generator that was used before", "make it a `list` first");
            }
            if state.is(&FRESH) {
                *machine.slot_mut(generator.state)? = BEGUN;
                machine.generate(&generator.source, sink)?;
                *machine.slot_mut(generator.state)? = SPENT;
            }
            Ok(Value::None)
        };
        self.split(&self.store.get(generator.state), &mut run).map(drop)
    }

    fn generate(&mut self, source: &Source<'a>, sink: Sink<'a, '_>) -> Step<()> {
        match source {
            Source::Function { scope, body } => {
                let run = |machine: &mut Self, end| {
                    let frame = Frame { on_return: Some(end), on_yield: Some(sink), ..Frame::new(scope) };
                    machine.block(frame, body).map(|()| Value::None)
                };
                self.catch(run).map(drop)
            }
            Source::Comprehension { scope, first, clauses, key, element } => {
                let frame = Frame::new(scope);
                self.run_clauses(frame, first, clauses, &|machine| {
                    let item = match key {
                        Some(key) => Value::tuple([machine.eval(frame, key)?, machine.eval(frame, element)?]),
                        None => machine.eval(frame, element)?,
                    };
                    sink(machine, item)
                })
            }
            Source::Flat(array) => self.for_each(&Value::Array(array.clone()), sink),
            Source::Ready { items, from } => items.items().iter().try_for_each(|item| {
                if from.iter().any(|(slot, contents)| !self.store.get(*slot).is(contents)) {
                    return self.refuse_with("changing a list that `zip` or `reversed` reads", "loop over its indices");
                }
                self.feed(item, sink)
            }),
        }
    }

    fn run_clauses(
        &mut self,
        frame: Frame<'a, '_>,
        iterable: &Value<'a>,
        clauses: &'a [ast::Comprehension],
        body: &dyn Fn(&mut Self) -> Step<()>,
    ) -> Step<()> {
        self.for_each(iterable, &|machine, item| {
            machine.assign(frame, &clauses[0].target, &item)?;
            machine.run_filters(frame, &clauses[0].ifs, &|machine| match clauses.get(1) {
                Some(next) => {
                    let iterable = machine.eval(frame, &next.iter)?;
                    machine.deeper(|machine| machine.run_clauses(frame, &iterable, &clauses[1..], body))
                }
                None => body(machine),
            })
        })
    }

    fn run_filters(
        &mut self,
        frame: Frame<'a, '_>,
        tests: &'a [Expr],
        body: &dyn Fn(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let [test, rest @ ..] = tests else { return body(self) };
        let passes = self.test(frame, test)?;
        self.guarded(passes, &mut |machine| machine.deeper(|machine| machine.run_filters(frame, rest, body)))
    }

    /// All the items of an iterable.
    pub(super) fn collect(&mut self, iterable: &Value<'a>) -> Step<Rc<Seq<'a>>> {
        match iterable {
            Value::Tuple(seq) => Ok(seq.clone()),
            Value::List(list) => Ok(self.contents(*list)),
            Value::Dict(dict) => self.keys(*dict),
            Value::Array(array) if !self.has_fixed_shape(array) => Ok(Rc::new(self.elements(array)?)),
            Value::Array(_) | Value::Generator(_) => {
                let list = self.allocate(Value::tuple([]))?;
                self.for_each(iterable, &|machine, value| machine.append(list, Item { when: NodeId::ONE, value }))?;
                Ok(self.contents(list))
            }
            Value::Str(text) => {
                self.make_room(text.len())?;
                let letters = text.char_indices().map(|(at, letter)| Value::Str(&text[at..at + letter.len_utf8()]));
                Ok(Rc::new(Seq::of(letters)))
            }
            Value::Choice(_) => {
                let items = self.split(iterable, &mut |machine, one| machine.collect(one).map(Value::Tuple))?;
                self.collect(&items)
            }
            Value::Set(_) => self.refuse_with("relying on the order of a set", "use `sorted(…)` of it"),
            _ => self.raise_for_type(iterable, "is not iterable"),
        }
    }

    /// As [`Self::collect`], for a use to which the order does not matter.
    pub(super) fn collect_any_order(&mut self, iterable: &Value<'a>) -> Step<Rc<Seq<'a>>> {
        match iterable {
            Value::Set(set) => Ok(self.contents(*set)),
            _ => self.collect(iterable),
        }
    }

    pub(super) fn zip(&mut self, iterables: &[Value<'a>]) -> Step<Value<'a>> {
        let mut columns = Vec::new();
        for iterable in iterables {
            let items = self.collect(iterable)?;
            columns.push(self.pack(&items)?);
            if let Value::Generator(generator) = iterable {
                // Python may not have read it to its end.
                *self.slot_mut(generator.state)? = BEGUN;
            }
        }
        let length = columns.iter().map(|column| column.items().len()).min().unwrap_or(0);
        self.spend(length * columns.len())?;
        let mut rows = Vec::new();
        for place in 0..length {
            let conditions: Vec<NodeId> = columns.iter().map(|column| column.items()[place].when).collect();
            let value = Value::tuple(columns.iter().map(|column| column.items()[place].value.clone()));
            rows.push(Item { when: self.all_of(&conditions), value });
        }
        self.ready(Seq::packed(rows), iterables)
    }

    /// An iterator over items that were taken from `sources`.
    pub(super) fn ready(&mut self, items: Seq<'a>, sources: &[Value<'a>]) -> Step<Value<'a>> {
        let mut from = Vec::new();
        let mut pending = sources.to_vec();
        while let Some(source) = pending.pop() {
            match source {
                Value::List(slot) => from.push((slot, self.store.get(slot))),
                Value::Array(array) => from.push((array.buffer, self.store.get(array.buffer))),
                Value::Generator(generator) => pending.extend(generator.flat().cloned().map(Value::Array)),
                Value::Choice(choices) => pending.extend(choices.iter().map(|choice| choice.value.clone())),
                _ => {}
            }
        }
        self.new_generator(Source::Ready { items: Rc::new(items), from })
    }
}
