//! Lists and tuples, whose length and indices may depend on the board.

use std::rc::Rc;

use super::library::Module;
use super::store::Slot;
use super::value::{Item, Seq, Value};
use super::{Machine, Step};
use crate::graph::{Binary, NodeId, Unary};
use crate::limits::MOST_ITEMS;

const ZERO: NodeId = NodeId::ZERO;
const ONE: NodeId = NodeId::ONE;

impl<'a> Machine<'a> {
    pub(super) fn contents(&self, slot: Slot) -> Rc<Seq<'a>> {
        if slot < self.frozen && self.caches.has(slot) {
            self.state.blind_read.set(Some(slot));
        }
        self.entries(slot)
    }

    /// Also of a cache, which has more in Python. Unknown items count as none, until the next step refuses that.
    pub(super) fn entries(&self, slot: Slot) -> Rc<Seq<'a>> {
        let Value::Tuple(seq) = self.store.get(slot) else {
            self.state.blind_read.set(Some(slot));
            return Rc::default();
        };
        seq
    }

    pub(super) fn contents_mut(&mut self, slot: Slot) -> Step<&mut Seq<'a>> {
        let shared = self.entries(slot);
        // Beyond the store and `shared`, an owner means that the items are about to be copied.
        let copied = if Rc::strong_count(&shared) > 2 || !self.path.is_empty() { shared.items().len() } else { 0 };
        drop(shared);
        self.spend(copied / 16)?;
        match self.slot_mut(slot)? {
            Value::Tuple(seq) => Ok(Rc::make_mut(seq)),
            _ => unreachable!("a container's slot holds its items"),
        }
    }

    /// Accounts for a new sequence of this many items.
    pub(super) fn make_room(&mut self, items: usize) -> Step<()> {
        if items > MOST_ITEMS {
            return self.too_large(format!("a list may have at most {MOST_ITEMS} items"));
        }
        self.spend(items / 2)
    }

    pub(super) fn new_list(&mut self, seq: Seq<'a>) -> Step<Value<'a>> {
        self.make_room(seq.items().len())?;
        Ok(Value::List(self.allocate(seq.into())?))
    }

    /// A list if the model is one, and otherwise a tuple.
    pub(super) fn like(&mut self, model: &Value<'a>, seq: Seq<'a>) -> Step<Value<'a>> {
        if let Value::List(_) = model { self.new_list(seq) } else { Ok(seq.into()) }
    }

    pub(super) fn append(&mut self, list: Slot, item: Item<'a>) -> Step<()> {
        let seq = self.contents_mut(list)?;
        seq.push(item);
        let length = seq.items().len();
        if length > MOST_ITEMS { self.make_room(length) } else { Ok(()) }
    }

    pub(super) fn concatenate(&mut self, left: &Value<'a>, right: &Value<'a>) -> Step<Seq<'a>> {
        let left = self.collect(left)?;
        let right = self.collect(right)?;
        self.make_room(left.items().len() + right.items().len())?;
        Ok(left.items().iter().chain(right.items()).cloned().collect())
    }

    pub(super) fn repeat(&mut self, items: &Value<'a>, times: &Value<'a>) -> Step<Seq<'a>> {
        let seq = self.collect(items)?;
        let times = self.integer(times, "sets the length of a list")?;
        let rounds = self.range(ZERO, times, 1.0)?;
        self.make_room(rounds.items().len().saturating_mul(seq.items().len()))?;
        let mut repeated = Vec::new();
        for round in rounds.items() {
            for item in seq.items() {
                repeated.push(Item { when: self.graph.and(round.when, item.when), value: item.value.clone() });
            }
        }
        Ok(if seq.is_fixed() { Seq::packed(repeated) } else { repeated.into_iter().collect() })
    }

    /// As many items as any board can need, each with the condition that this board does.
    pub(super) fn range(&mut self, start: NodeId, stop: NodeId, step: f64) -> Step<Seq<'a>> {
        let distance = match step > 0.0 {
            true => self.graph.binary(Binary::Sub, stop, start),
            false => self.graph.binary(Binary::Sub, start, stop),
        };
        let most = (self.graph.facts(distance).high / step.abs()).ceil() as usize;
        self.make_room(most)?;
        let mut items = Vec::new();
        for place in 0..most {
            let covered = self.graph.number(place as f64 * step.abs());
            let when = self.graph.less(covered, distance);
            let offset = self.graph.number(place as f64 * step);
            items.push(Item { when, value: Value::int(self.graph.binary(Binary::Add, start, offset)) });
        }
        Ok(Seq::packed(items))
    }

    pub(super) fn length(&mut self, seq: &Seq<'a>) -> Step<NodeId> {
        if seq.is_fixed() {
            return Ok(self.graph.number(seq.items().len() as f64));
        }
        self.spend(seq.items().len())?;
        Ok(seq.items().iter().fold(ZERO, |count, item| self.graph.binary(Binary::Add, count, item.when)))
    }

    /// The index of each item, where it is there.
    fn indices(&mut self, seq: &Seq<'a>) -> Step<Vec<NodeId>> {
        self.spend(seq.items().len())?;
        let mut count = ZERO;
        let mut indices = Vec::new();
        for item in seq.items() {
            indices.push(count);
            count = self.graph.binary(Binary::Add, count, if seq.is_packed() { ONE } else { item.when });
        }
        Ok(indices)
    }

    /// The same sequence, with its gaps closed.
    pub(super) fn pack(&mut self, seq: &Rc<Seq<'a>>) -> Step<Rc<Seq<'a>>> {
        if seq.is_packed() {
            return Ok(seq.clone());
        }
        let length = self.length(seq)?;
        let mut packed = Vec::new();
        for place in 0..seq.items().len() {
            let index = self.graph.number(place as f64);
            let when = self.graph.less(index, length);
            let when = self.settle(when)?;
            let candidates = self.candidates(seq, index)?;
            if when == ZERO || candidates.iter().all(|candidate| candidate.when == ZERO) {
                break;
            }
            packed.push(Item { when, value: self.one_of(&candidates)? });
        }
        Ok(Rc::new(Seq::packed(packed)))
    }

    /// Each item, with the condition that it is the one at an index from the front.
    fn candidates(&mut self, seq: &Seq<'a>, index: NodeId) -> Step<Vec<Item<'a>>> {
        let facts = self.graph.facts(index);
        // Indices count up by one, so a long lookup list is passed over without a node for each item.
        let indices = if seq.is_packed() { Vec::new() } else { self.indices(seq)? };
        self.spend(seq.items().len() / 32)?;
        let mut candidates = Vec::new();
        for (place, item) in seq.items().iter().enumerate() {
            let own = match indices.get(place) {
                Some(&own) => own,
                None if facts.allows(place as f64) => self.graph.number(place as f64),
                None => continue,
            };
            self.spend(1)?;
            let hit = self.graph.equal(index, own);
            candidates.push(Item { when: self.graph.and(item.when, hit), value: item.value.clone() });
        }
        Ok(candidates)
    }

    pub(super) fn index(&mut self, index: &Value<'a>) -> Step<NodeId> {
        if let Value::Tuple(_) = index {
            return self.raise("TypeError: list indices must be integers or slices, not tuple");
        }
        self.integer(index, "is an index")
    }

    /// Counts a negative index from the end.
    fn counted_from_front(&mut self, index: NodeId, length: NodeId) -> NodeId {
        let negative = self.graph.less(index, ZERO);
        let wrap = self.graph.select(negative, length, ZERO);
        self.graph.binary(Binary::Add, index, wrap)
    }

    /// The index from the front, with a fault where it is out of range.
    pub(super) fn checked_index(&mut self, index: NodeId, length: NodeId, what: &str) -> Step<NodeId> {
        let index = self.counted_from_front(index, length);
        let before = self.graph.less(index, ZERO);
        let within = self.graph.less(index, length);
        let beyond = self.graph.not(within);
        let outside = self.graph.or(before, beyond);
        if outside != ZERO {
            self.raise_if(outside, &format!("IndexError: {what} out of range"))?;
        }
        Ok(index)
    }

    pub(super) fn item_at(&mut self, seq: &Seq<'a>, index: NodeId, what: &str) -> Step<Value<'a>> {
        let length = self.length(seq)?;
        let index = self.checked_index(index, length, what)?;
        if let Some(place) = self.graph.constant(index).filter(|_| seq.is_packed()) {
            return seq.items().get(place as usize).map(|item| item.value.clone()).ok_or(super::Stop::Left);
        }
        let candidates = self.candidates(seq, index)?;
        let item = self.one_of(&candidates)?;
        if let Value::Num(number) = item
            && self.graph.facts(index).tile
            && !self.graph.facts(index).discrete
        {
            self.hold(&[number.node], "is looked up by a tile's value")?;
        }
        Ok(item)
    }

    /// The condition, for each item, that it is the one at the index.
    fn hits(&mut self, seq: &Seq<'a>, index: NodeId) -> Step<Vec<NodeId>> {
        Ok(self.indices(seq)?.into_iter().map(|own| self.graph.equal(index, own)).collect())
    }

    pub(super) fn set_at(&mut self, list: Slot, index: &Value<'a>, value: &Value<'a>) -> Step<()> {
        let index = self.index(index)?;
        let length = self.length(&self.contents(list))?;
        let index = self.checked_index(index, length, "list assignment index")?;
        if let Some(place) = self.graph.constant(index).filter(|_| self.contents(list).is_fixed()) {
            *self.contents_mut(list)?.value_mut(place as usize) = value.clone();
            return Ok(());
        }
        let seq = self.contents(list);
        for (place, hit) in self.hits(&seq, index)?.into_iter().enumerate().filter(|&(_, hit)| hit != ZERO) {
            let new = self.merge(hit, value, &seq.items()[place].value)?;
            *self.contents_mut(list)?.value_mut(place) = new;
        }
        Ok(())
    }

    pub(super) fn delete_at(&mut self, list: Slot, index: &Value<'a>) -> Step<()> {
        let index = self.index(index)?;
        let seq = self.contents(list);
        let length = self.length(&seq)?;
        let index = self.checked_index(index, length, "list assignment index")?;
        let mut kept = Seq::default();
        for (item, hit) in seq.items().iter().zip(self.hits(&seq, index)?) {
            let missed = self.graph.not(hit);
            let when = self.graph.and(item.when, missed);
            kept.push(Item { when: self.settle(when)?, value: item.value.clone() });
        }
        *self.slot_mut(list)? = kept.into();
        Ok(())
    }

    pub(super) fn set_slice(&mut self, list: Slot, bounds: &[Value<'a>; 3], value: &Value<'a>) -> Step<()> {
        let [start, stop, Value::None] = bounds else { return self.refuse("changing a slice that has a step") };
        let arguments = vec![Value::List(list), start.clone(), stop.clone(), value.clone()];
        let spliced = match (start, stop) {
            (Value::None, Value::None) => value.clone(),
            _ => self.call_library(Module::Builtins, "_spliced", arguments)?,
        };
        *self.slot_mut(list)? = Value::Tuple(self.collect(&spliced)?);
        Ok(())
    }

    /// A slice moves no item: it only adds to their conditions.
    pub(super) fn slice(&mut self, seq: &Seq<'a>, [start, stop, step]: &[Value<'a>; 3]) -> Step<Seq<'a>> {
        let step = if step.is(&Value::None) { ONE } else { self.integer(step, "steers a slice")? };
        let Some(step) = self.graph.constant(step) else { return self.refuse("a step that depends on the board") };
        if step == 0.0 {
            return self.raise("ValueError: slice step cannot be zero");
        }
        let length = self.length(seq)?;
        // A backward slice is a forward one of the reversed items.
        let reversed: Seq = if step < 0.0 { seq.items().iter().rev().cloned().collect() } else { Seq::default() };
        let seq = if step < 0.0 { &reversed } else { seq };
        let start = self.slice_bound(start, length, step)?.unwrap_or(ZERO);
        let stop = self.slice_bound(stop, length, step)?;
        let stride = self.graph.number(step.abs());

        let mut items = Vec::new();
        for (item, index) in seq.items().iter().zip(self.indices(seq)?) {
            let begun = self.graph.binary(Binary::LessEqual, start, index);
            let unfinished = stop.map_or(ONE, |stop| self.graph.less(index, stop));
            let offset = self.graph.binary(Binary::Sub, index, start);
            let off_stride = self.graph.binary(Binary::Mod, offset, stride);
            let on_stride = self.graph.equal(off_stride, ZERO);
            let when = self.all_of(&[item.when, begun, unfinished, on_stride]);
            items.push(Item { when, value: item.value.clone() });
        }
        let stays_packed = seq.is_packed() && self.graph.constant(start).is_some();
        Ok(if stays_packed { Seq::packed(items) } else { items.into_iter().collect() })
    }

    /// How many items, in the direction of the step, come before a bound.
    fn slice_bound(&mut self, bound: &Value<'a>, length: NodeId, step: f64) -> Step<Option<NodeId>> {
        if bound.is(&Value::None) {
            return Ok(None);
        }
        let mut index = self.integer(bound, "steers a slice")?;
        if step < 0.0 {
            let next = self.graph.binary(Binary::Add, index, ONE);
            index = self.graph.unary(Unary::Neg, next);
        }
        let index = self.counted_from_front(index, length);
        Ok(Some(self.graph.binary(Binary::Max, index, ZERO)))
    }
}
