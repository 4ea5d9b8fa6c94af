//! Truth, comparisons, and what is built on them: `min`, `max` and sorting.

use ruff_python_ast::CmpOp;

use super::library::Module;
use super::value::{Item, Kind, Num, Seq, Value};
use super::{Machine, Step};
use crate::graph::{Binary, NodeId};

impl<'a> Machine<'a> {
    /// A branch on an unknown is taken both ways, and does no harm unless the value comes to depend on it.
    fn hold_if_it_steers(&self, node: NodeId) -> Step<()> {
        if self.graph.facts(node).uses_unknowns {
            return Ok(());
        }
        self.hold_if_fixed(node, "decides a branch without regard to the board")
    }

    pub(super) fn truth(&mut self, value: &Value<'a>) -> Step<NodeId> {
        match value {
            Value::None => Ok(NodeId::ZERO),
            Value::Num(number) => {
                self.hold_if_it_steers(number.node)?;
                Ok(self.graph.nonzero(number.node))
            }
            Value::Str("") => Ok(NodeId::ZERO),
            Value::Tuple(seq) => self.any_there(seq.items()),
            Value::List(slot) | Value::Set(slot) | Value::Dict(slot) => self.any_there(self.contents(*slot).items()),
            Value::Array(array) if self.has_fixed_shape(array) && array.places.len() > 1 => self.mistake_type(
                "ValueError: The truth value of an array with more than one element is ambiguous. Use a.any() or a.all()",
            ),
            Value::Array(_) => self.refuse_with("the truth of an array", "use `.any()` or `.all()`"),
            Value::Choice(_) => {
                let truth = self.split(value, &mut |machine, value| machine.truth(value).map(Value::bool))?;
                self.truth(&truth)
            }
            _ if self.overrides(value, &["__bool__", "__len__"]) => self.refuse("the truth of this object"),
            Value::Digest(_) => self.refuse_foreign(value).map(|()| NodeId::ONE),
            _ => Ok(NodeId::ONE),
        }
    }

    pub(super) fn any_there(&mut self, items: &[Item<'a>]) -> Step<NodeId> {
        self.spend(items.len() / 8)?;
        Ok(items.iter().fold(NodeId::ZERO, |any, item| self.graph.or(any, item.when)))
    }

    /// The condition that a comparison holds.
    pub(super) fn holds(&mut self, op: CmpOp, left: &Value<'a>, right: &Value<'a>) -> Step<NodeId> {
        let outcome = self.compare(op, left, right)?;
        self.truth(&outcome)
    }

    pub(super) fn compare(&mut self, op: CmpOp, left: &Value<'a>, right: &Value<'a>) -> Step<Value<'a>> {
        let both = || vec![left.clone(), right.clone()];
        match (op, left, right) {
            (_, Value::Choice(_), _) => self.split(left, &mut |machine, left| machine.compare(op, left, right)),
            (_, _, Value::Choice(_)) => self.split(right, &mut |machine, right| machine.compare(op, left, right)),
            (CmpOp::NotIn | CmpOp::IsNot, ..) => {
                let opposite = self.holds(op.negate(), left, right)?;
                Ok(Value::bool(self.graph.not(opposite)))
            }
            (CmpOp::In, _, Value::Dict(dict)) if self.caches.has(*dict) => self.is_in_cache(*dict, left),
            // An unknown may be anything, so nothing is known of the outcome either.
            (_, unknown @ Value::Num(number), other) | (_, other, unknown @ Value::Num(number))
                if self.is_unknown(unknown) && !matches!(other, Value::Num(_)) =>
            {
                Ok(Value::bool(self.graph.nonzero(number.node)))
            }
            (CmpOp::In, _, Value::Str(_)) => self.refuse("`in` on a string"),
            (CmpOp::In, ..) => self.call_library(Module::Builtins, "_is_in", both()),
            (CmpOp::Is, Value::Num(a), Value::Num(b)) if a.kind.max(b.kind) > Kind::Bool || a.numpy || b.numpy => {
                self.refuse_with("`is` on numbers", "use `==`")
            }
            (CmpOp::Is, Value::Num(a), Value::Num(b)) => Ok(Value::bool(self.graph.equal(a.node, b.node))),
            (CmpOp::Is, Value::Tuple(_), Value::Tuple(_)) => self.refuse_with("`is` on tuples", "use `==`"),
            (CmpOp::Is, ..) => Ok(Self::boolean(left.is(right))),
            (_, foreign @ (Value::Object(_) | Value::Digest(_)), other)
            | (_, other, foreign @ (Value::Object(_) | Value::Digest(_)))
                if !matches!(op, CmpOp::Eq | CmpOp::NotEq)
                    || self.overrides(foreign, &["__eq__", "__ne__"])
                    || matches!(foreign, Value::Digest(_)) && !other.is(&Value::None) =>
            {
                self.refuse_foreign(foreign).map(|()| Value::None)
            }
            (_, Value::Generator(it), _) | (_, _, Value::Generator(it)) if it.flat().is_some() => {
                self.compare(op, &left.flat_as_array(), &right.flat_as_array())
            }
            (_, Value::Num(a), Value::Num(b)) => self.compare_numbers(op, *a, *b),
            (_, Value::Array(_), _) | (_, _, Value::Array(_)) => {
                self.elementwise(&both(), &mut |machine, x| machine.compare(op, &x[0], &x[1]))
            }
            (CmpOp::NotEq, ..) => {
                let equal = self.holds(CmpOp::Eq, left, right)?;
                Ok(Value::bool(self.graph.not(equal)))
            }
            (CmpOp::Gt, ..) if left.type_name() == right.type_name() => self.compare(CmpOp::Lt, right, left),
            (CmpOp::GtE, ..) if left.type_name() == right.type_name() => self.compare(CmpOp::LtE, right, left),
            (_, Value::List(_), Value::List(_)) | (_, Value::Tuple(_), Value::Tuple(_)) => {
                let name = match op {
                    CmpOp::Eq => "_equal_items",
                    CmpOp::Lt => "_before",
                    _ => "_not_after",
                };
                self.call_library(Module::Builtins, name, both())
            }
            (CmpOp::Lt, Value::Str(a), Value::Str(b)) => Ok(Self::boolean(a < b)),
            (CmpOp::LtE, Value::Str(a), Value::Str(b)) => Ok(Self::boolean(a <= b)),
            (_, Value::Set(_), Value::Set(_))
            | (_, Value::Dict(_), Value::Dict(_))
            | (_, Value::Num(Num { numpy: true, .. }), Value::List(_) | Value::Tuple(_))
            | (_, Value::List(_) | Value::Tuple(_), Value::Num(Num { numpy: true, .. })) => {
                self.refuse(&format!("comparing a {} with a {}", left.type_name(), right.type_name()))
            }
            (CmpOp::Eq, Value::List(_), Value::Num(_)) | (CmpOp::Eq, Value::Num(_), Value::List(_)) => {
                self.misfits.compares_list_with_number.get_or_insert(self.script.line(self.at));
                Ok(Self::boolean(false))
            }
            (CmpOp::Eq, ..) => Ok(Self::boolean(left.is(right))),
            _ => self.raise(&format!(
                "TypeError: '{}' not supported between instances of '{}' and '{}'",
                op.as_str(),
                left.type_name(),
                right.type_name()
            )),
        }
    }

    fn compare_numbers(&mut self, op: CmpOp, a: Num, b: Num) -> Step<Value<'a>> {
        let node = match op {
            CmpOp::Lt => self.graph.less(a.node, b.node),
            CmpOp::Gt => self.graph.less(b.node, a.node),
            CmpOp::LtE => self.graph.binary(Binary::LessEqual, a.node, b.node),
            CmpOp::GtE => self.graph.binary(Binary::LessEqual, b.node, a.node),
            _ => self.graph.equal(a.node, b.node),
        };
        self.hold_if_it_steers(node)?;
        let node = if op == CmpOp::NotEq { self.graph.not(node) } else { node };
        Ok(Value::Num(Num { node, kind: Kind::Bool, numpy: a.numpy || b.numpy }))
    }

    /// The least or greatest of some items, at least one of which is there. `None` unless all are numbers.
    pub(super) fn extreme(&mut self, op: Binary, items: &[Item<'a>]) -> Step<Value<'a>> {
        self.spend(items.len())?;
        let numbers = items.iter().map(|item| if let Value::Num(number) = item.value { Some(number) } else { None });
        let Some(numbers) = numbers.collect::<Option<Vec<Num>>>() else { return Ok(Value::None) };

        // An item that is not there counts as a number that cannot win. An infinity would spoil the known range.
        let facts = numbers.iter().map(|number| self.graph.facts(number.node));
        let loser = match op {
            Binary::Max => facts.map(|facts| facts.low).fold(f64::INFINITY, f64::min),
            _ => facts.map(|facts| facts.high).fold(f64::NEG_INFINITY, f64::max),
        };
        let loser = self.graph.number(loser);
        let mut best: Option<Num> = None;
        for (item, number) in items.iter().zip(numbers) {
            let node = self.graph.select(item.when, number.node, loser);
            best = Some(match best {
                None => Num { node, ..number },
                Some(best) => Num {
                    node: self.graph.binary(op, best.node, node),
                    kind: best.kind.or(number.kind),
                    numpy: best.numpy || number.numpy,
                },
            });
        }
        Ok(best.map_or(Value::None, Value::Num))
    }

    /// Sorts pairs of a key and a value by their keys, and gives the values. Only neighbours swap, so it is stable.
    pub(super) fn sort(&mut self, pairs: &std::rc::Rc<Seq<'a>>, descending: bool) -> Step<Seq<'a>> {
        let mut items = self.pack(pairs)?.items().to_vec();
        let [key, value] = [Value::int(NodeId::ZERO), Value::int(NodeId::ONE)];
        let op = if descending { CmpOp::Gt } else { CmpOp::Lt };
        for end in 1..items.len() {
            for place in (1..=end).rev() {
                let earlier = items[place - 1].value.clone();
                let later = items[place].value.clone();
                let swap = self.branch(items[end].when, &mut |machine, there| {
                    let keys = [machine.get_item(&later, &key)?, machine.get_item(&earlier, &key)?];
                    if there { machine.compare(op, &keys[0], &keys[1]) } else { Ok(Self::boolean(false)) }
                })?;
                let swap = self.truth(&swap)?;
                if swap == NodeId::ZERO {
                    break;
                }
                items[place - 1].value = self.merge(swap, &later, &earlier)?;
                items[place].value = self.merge(swap, &earlier, &later)?;
            }
        }
        for item in &mut items {
            item.value = self.get_item(&item.value, &value)?;
        }
        Ok(Seq::packed(items))
    }
}
