//! Joins the values that two paths give to one variable.

use super::value::{Item, Num, Seq, Value};
use super::{Machine, Step};
use crate::graph::NodeId;

/// Whether two values can become one without a choice. Lists cannot: which one it is matters to a later change.
fn joinable<'a>(a: &Value<'a>, b: &Value<'a>) -> bool {
    matches!((a, b), (Value::Num(_), Value::Num(_)) | (Value::Tuple(_), Value::Tuple(_))) || a.is(b)
}

fn choices<'a>(value: &Value<'a>) -> Vec<Item<'a>> {
    match value {
        Value::Choice(choices) => choices.to_vec(),
        _ => vec![Item { when: NodeId::ONE, value: value.clone() }],
    }
}

impl<'a> Machine<'a> {
    /// `a` where the condition holds, and `b` elsewhere.
    pub(super) fn merge(&mut self, condition: NodeId, a: &Value<'a>, b: &Value<'a>) -> Step<Value<'a>> {
        match (a, b) {
            _ if condition == NodeId::ONE || a.is(b) => Ok(a.clone()),
            _ if condition == NodeId::ZERO => Ok(b.clone()),
            (Value::Num(a), Value::Num(b)) => {
                self.spend(1)?;
                let node = self.graph.select(condition, a.node, b.node);
                Ok(Value::Num(Num { node, kind: a.kind.or(b.kind), numpy: a.numpy || b.numpy }))
            }
            (Value::Tuple(a), Value::Tuple(b)) => self.deeper(|machine| machine.merge_seqs(condition, a, b)),
            _ => self.merge_choices(condition, a, b),
        }
    }

    fn merge_seqs(&mut self, condition: NodeId, a: &Seq<'a>, b: &Seq<'a>) -> Step<Value<'a>> {
        let length = a.items().len().max(b.items().len());
        self.spend(length / 4)?;
        let mut items = Vec::with_capacity(length);
        for place in 0..length {
            items.extend(self.merge_items(condition, a.items().get(place), b.items().get(place))?);
        }
        let seq = if a.is_packed() && b.is_packed() { Seq::packed(items) } else { items.into_iter().collect() };
        Ok(seq.into())
    }

    fn merge_choices(&mut self, condition: NodeId, a: &Value<'a>, b: &Value<'a>) -> Step<Value<'a>> {
        let mut others = choices(b);
        let mut merged = Vec::new();
        for choice in choices(a) {
            self.spend(1 + others.len() / 8)?;
            let partner = others.iter().position(|other| joinable(&choice.value, &other.value));
            let partner = partner.map(|place| others.remove(place));
            merged.extend(self.merge_items(condition, Some(&choice), partner.as_ref())?);
        }
        self.spend(others.len())?;
        for other in &others {
            merged.extend(self.merge_items(condition, None, Some(other))?);
        }
        Ok(if merged.len() == 1 { merged.remove(0).value } else { Value::Choice(merged.into()) })
    }

    fn merge_items(&mut self, condition: NodeId, a: Option<&Item<'a>>, b: Option<&Item<'a>>) -> Step<Option<Item<'a>>> {
        let value = match (a, b) {
            (Some(a), Some(b)) => self.merge(condition, &a.value, &b.value)?,
            (Some(only), None) | (None, Some(only)) => only.value.clone(),
            (None, None) => return Ok(None),
        };
        let [a, b] = [a, b].map(|item| item.map_or(NodeId::ZERO, |item| item.when));
        let when = self.graph.select(condition, a, b);
        Ok((when != NodeId::ZERO).then_some(Item { when, value }))
    }

    /// The value of the one item whose condition holds. Where none does, a fault has been recorded.
    pub(super) fn one_of(&mut self, items: &[Item<'a>]) -> Step<Value<'a>> {
        let mut candidates = items.iter().rev().filter(|item| item.when != NodeId::ZERO);
        let last = candidates.next().ok_or(super::Stop::Left)?;
        candidates.try_fold(last.value.clone(), |rest, item| self.merge(item.when, &item.value, &rest))
    }
}
