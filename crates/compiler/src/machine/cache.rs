//! Dicts that keep results from one call to the next. Compiled code needs none, so it takes every key for new.
//!
//! That is right if an entry follows from its key alone, and if a call that finds it gives what the first one gave.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use engine::game::{Board, Cells, Size};

use super::dict::halves;
use super::store::Slot;
use super::value::{Item, Seq, Value};
use super::{Machine, Step};
use crate::graph::{Node, NodeId};
use crate::{Tiles, tiles_of, trial_boards};

#[derive(Default)]
pub(super) struct Caches<'a> {
    /// Each with the entries that the top level has given it.
    first_entries: BTreeMap<Slot, Rc<Seq<'a>>>,
    /// Those that turned out to be no caches. They are state like any other.
    rejected: BTreeSet<Slot>,
    /// Those in which a key was sought that was not there. Any other is only scratch space.
    missed: BTreeSet<Slot>,
    /// Whether one was found or rejected just now, so that the call must start again.
    pub have_changed: bool,
}

impl Caches<'_> {
    pub fn has(&self, dict: Slot) -> bool {
        self.first_entries.contains_key(&dict)
    }

    /// How many of its entries have keys that compare as usual. `None` for all.
    pub fn usual_entries(&self, dict: Slot) -> Option<usize> {
        self.first_entries.get(&dict).map(|entries| entries.items().len())
    }

    fn reject(&mut self, dict: Slot) {
        self.first_entries.remove(&dict);
        self.rejected.insert(dict);
        self.have_changed = true;
    }
}

/// Whether two keys are the same on every board.
pub(super) fn is_same_key<'a>(a: &Value<'a>, b: &Value<'a>) -> bool {
    match (a, b) {
        (Value::Num(a), Value::Num(b)) => a.node == b.node,
        (Value::Digest(a), Value::Digest(b)) => is_same_key(a, b),
        (Value::Tuple(a), Value::Tuple(b)) => {
            let is_same = |(a, b): (&Item<'a>, &Item<'a>)| a.when == b.when && is_same_key(&a.value, &b.value);
            Rc::ptr_eq(a, b) || a.items().len() == b.items().len() && a.items().iter().zip(b.items()).all(is_same)
        }
        _ => a.is(b),
    }
}

/// What a key or a value is made of.
#[derive(Default)]
struct Parts<'a> {
    nodes: Vec<NodeId>,
    words: Vec<&'a str>,
}

impl<'a> Machine<'a> {
    /// A dict from before the call that gets a new key is taken for a cache, until it proves to be none.
    pub(super) fn suspect_a_cache(&mut self, dict: Slot, key: &Value<'a>) -> Step<()> {
        if dict >= self.frozen || self.caches.has(dict) || self.caches.rejected.contains(&dict) {
            return Ok(());
        }
        if self.entries(dict).items().iter().any(|pair| is_same_key(&halves(pair)[0], key)) {
            return Ok(());
        }
        self.caches.first_entries.insert(dict, self.entries(dict));
        self.caches.have_changed = true;
        self.refuse("this cache")
    }

    pub(super) fn is_in_cache(&mut self, dict: Slot, key: &Value<'a>) -> Step<Value<'a>> {
        let matches = self.matches(dict, key)?;
        let found = self.any_there(&matches)?;
        self.caches.missed.extend((found != NodeId::ONE).then_some(dict));
        Ok(Value::bool(found))
    }

    pub(super) fn size_of_cache(&mut self) -> Value<'a> {
        let refusal = self.unsupported("a value that depends on the size of a cache");
        Value::Num(self.unknown(refusal))
    }

    pub(super) fn clear(&mut self, container: Slot) -> Step<()> {
        if !self.caches.has(container) {
            *self.slot_mut(container)? = Value::tuple([]);
        } else if self.unknown_behind(&self.path).is_none() {
            // A cache is emptied when it has grown too large, which changes no value. This is something else.
            self.caches.reject(container);
            return self.refuse("this cache");
        }
        Ok(())
    }

    /// What `str`, `hash` or `tobytes` gives. It can only be a key.
    pub(super) fn digest(&mut self, value: &Value<'a>) -> Step<Value<'a>> {
        let copy = match value {
            Value::Num(_) | Value::Str(_) | Value::None | Value::Digest(_) => value.clone(),
            Value::List(_) | Value::Tuple(_) | Value::Array(_) => {
                let mut copy = Seq::default();
                for Item { when, value } in self.collect(value)?.items() {
                    copy.push(Item { when: *when, value: self.deeper(|machine| machine.digest(value))? });
                }
                copy.into()
            }
            _ => return self.refuse(&format!("`str` or `hash` of this {}", value.type_name())),
        };
        Ok(Value::Digest(Rc::new(copy)))
    }

    /// Rejects those of the caches, as a call has left them, that may change a value. `call_again` gives the value of
    /// a second call on the same board.
    pub(super) fn check_caches(
        &mut self,
        value: NodeId,
        call_again: impl FnOnce(&mut Self) -> Step<NodeId>,
    ) -> Step<()> {
        let dicts: Vec<Slot> = self.caches.first_entries.keys().copied().collect();
        if dicts.is_empty() {
            return Ok(());
        }
        let mut entries = Vec::new();
        for &dict in &dicts {
            self.state.written.remove(&dict);
            match self.new_entries(dict)? {
                Some(own) => entries.push((dict, own)),
                None => self.caches.reject(dict),
            }
        }
        // One part of a sum has the caches that the whole has.
        if !self.muted.is_empty() {
            return Ok(());
        }
        let kept = (self.store.clone(), self.checks.len(), self.state.written.clone());
        let again = call_again(self).ok();
        self.checks.truncate(kept.1);
        (self.store, self.state.written) = (kept.0, kept.2);

        let constants: Vec<f64> = self.script.constants().iter().map(|constant| constant.value).collect();
        let mut seen: HashMap<_, Vec<f64>> = HashMap::new();
        let differ = |a: f64, b: f64| (a - b).abs() > 1e-9 * a.abs();
        for tiles in boards_with_equal_lines(self.script.size) {
            let values = self.graph.evaluate(&tiles, &constants);
            if again.is_none_or(|again| differ(values[value.index()], values[again.index()])) {
                dicts.iter().for_each(|&dict| self.caches.reject(dict));
            }
            let of = |parts: &Parts| -> Vec<f64> { parts.nodes.iter().map(|node| values[node.index()]).collect() };
            for (dict, own) in &entries {
                for (_, key, kept) in own.iter().filter(|(when, ..)| values[when.index()] != 0.0) {
                    let bits: Vec<u64> = of(key).into_iter().map(f64::to_bits).collect();
                    let (now, first) = (of(kept), seen.entry((*dict, bits, &key.words)).or_insert(of(kept)));
                    if now.len() != first.len() || now.iter().zip(first).any(|(&a, b)| differ(a, *b)) {
                        self.caches.reject(*dict);
                    }
                }
            }
        }
        Ok(())
    }

    /// The condition, key and value of each entry that a later call may find. `None` unless each follows from its key.
    fn new_entries(&mut self, dict: Slot) -> Step<Option<Vec<(NodeId, Parts<'a>, Parts<'a>)>>> {
        let (first, now) = (self.caches.first_entries[&dict].clone(), self.entries(dict));
        let (old, new) = now.items().split_at(first.items().len().min(now.items().len()));
        if first.values().zip(old).any(|(first, old)| !is_same_key(&first, &old.value)) {
            return Ok(None);
        }
        let mut entries = Vec::new();
        for pair in new.iter().filter(|_| self.caches.missed.contains(&dict)).collect::<Vec<_>>() {
            let [mut key, mut value] = [Parts::default(), Parts::default()];
            let [own_key, own_value] = halves(pair);
            if !(self.add_parts(&own_key, &mut key)? && self.add_parts(&own_value, &mut value)?) {
                return Ok(None);
            }
            let mut visited: HashSet<NodeId> = key.nodes.iter().copied().collect();
            let mut pending = value.nodes.clone();
            while let Some(id) = pending.pop() {
                match self.graph.node(id) {
                    _ if !visited.insert(id) => {}
                    node if matches!(node, Node::Cell(_)) || self.graph.facts(id).uses_unknowns => return Ok(None),
                    node => pending.extend(node.operands()),
                }
            }
            self.spend(visited.len() / 16)?;
            entries.push((pair.when, key, value));
        }
        Ok(Some(entries))
    }

    /// Says whether the value is made of numbers and words alone, in a fixed shape.
    fn add_parts(&mut self, value: &Value<'a>, parts: &mut Parts<'a>) -> Step<bool> {
        match value {
            Value::Num(number) => parts.nodes.push(number.node),
            Value::Str(word) => parts.words.push(word),
            Value::None => parts.words.push("None"),
            Value::Digest(inner) => return self.add_parts(inner, parts),
            Value::List(_) | Value::Tuple(_) | Value::Array(_) => {
                for item in self.collect(value)?.items() {
                    if item.when != NodeId::ONE || !self.deeper(|machine| machine.add_parts(&item.value, parts))? {
                        return Ok(false);
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The trial boards, and some whose rows and columns are alike, so that different entries meet under one key.
fn boards_with_equal_lines(size: Size) -> Vec<Tiles> {
    let boards = trial_boards(size);
    let alike = boards.iter().take(8).map(|board| board.cells()).flat_map(|cells| {
        let layouts: [fn(usize, usize) -> usize; 3] = [|_, column| column, |row, _| row, |row, column| row ^ column];
        layouts.map(|place| Cells::from_fn(size, |row, column| cells[place(row, column) % cells.len()]))
    });
    alike.map(|cells| Board::from_cells(&cells)).chain(boards.iter().copied()).map(tiles_of).collect()
}
