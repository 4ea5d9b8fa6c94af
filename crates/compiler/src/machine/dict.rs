//! Dicts, as lists of pairs. A key may depend on the board.

use std::rc::Rc;

use ruff_python_ast::CmpOp;

use super::cache::is_same_key;
use super::store::Slot;
use super::value::{Item, Seq, Value};
use super::{Machine, Step};
use crate::graph::NodeId;

pub(super) fn halves<'a>(pair: &Item<'a>) -> [Value<'a>; 2] {
    let Value::Tuple(pair) = &pair.value else { unreachable!("a dict holds pairs") };
    [0, 1].map(|half| pair.items()[half].value.clone())
}

impl<'a> Machine<'a> {
    pub(super) fn keys(&mut self, dict: Slot) -> Step<Rc<Seq<'a>>> {
        let pairs = self.contents(dict);
        self.make_room(pairs.items().len())?;
        let keys = pairs.items().iter().map(|pair| {
            let [key, _] = halves(pair);
            Item { when: pair.when, value: key }
        });
        Ok(Rc::new(keys.collect()))
    }

    /// Each value, with the condition that its key is this one.
    pub(super) fn matches(&mut self, dict: Slot, key: &Value<'a>) -> Step<Vec<Item<'a>>> {
        if let Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Array(_) = key {
            return self.raise(&format!("TypeError: unhashable type: '{}'", key.type_name()));
        }
        let mut matches = Vec::new();
        for (place, pair) in self.entries(dict).items().iter().enumerate() {
            self.spend(1)?;
            let [own, value] = halves(pair);
            let same = match self.caches.usual_entries(dict) {
                Some(usual) if place >= usual && is_same_key(key, &own) => NodeId::ONE,
                Some(usual) if place >= usual => NodeId::ZERO,
                _ => self.holds(CmpOp::Eq, key, &own)?,
            };
            matches.push(Item { when: self.graph.and(pair.when, same), value });
        }
        Ok(matches)
    }

    pub(super) fn look_up(&mut self, dict: Slot, key: &Value<'a>) -> Step<Value<'a>> {
        let matches = self.matches(dict, key)?;
        let found = self.any_there(&matches)?;
        let missing = self.graph.not(found);
        if self.caches.has(dict) && self.may_hold(missing)? {
            return self.refuse_with("a key that only an earlier call can have stored", "test for it with `in` first");
        }
        self.raise_if(missing, "KeyError: the dict has no such key")?;
        self.one_of(&matches)
    }

    pub(super) fn set_key(&mut self, dict: Slot, key: &Value<'a>, value: &Value<'a>) -> Step<()> {
        if self.has_unknown_items(&Value::Dict(dict)) {
            return Ok(());
        }
        self.suspect_a_cache(dict, key)?;
        let matches = self.matches(dict, key)?;
        for (place, pair) in self.entries(dict).items().iter().enumerate() {
            let [own, old] = halves(pair);
            let new = self.merge(matches[place].when, value, &old)?;
            if !new.is(&old) {
                *self.contents_mut(dict)?.value_mut(place) = Value::tuple([own, new]);
            }
        }
        let found = self.any_there(&matches)?;
        let missing = self.graph.not(found);
        self.append(dict, Item { when: missing, value: Value::tuple([key.clone(), value.clone()]) })
    }
}
