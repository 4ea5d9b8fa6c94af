//! The functions that are written in Rust. Those that start with `_` are only for `library/`.

use std::rc::Rc;

use super::array::{Array, Block};
use super::iterate::Source;
use super::value::{Item, Kind, Num, Seq, Value};
use super::{Machine, Step};
use crate::graph::{Binary, NodeId, Unary};

/// The functions of `math` that are one node each.
pub(super) const MATH: [(&str, Unary); 10] = [
    ("floor", Unary::Floor),
    ("ceil", Unary::Ceil),
    ("trunc", Unary::Trunc),
    ("sqrt", Unary::Sqrt),
    ("exp", Unary::Exp),
    ("log2", Unary::Log2),
    ("log10", Unary::Log10),
    ("log1p", Unary::Log1p),
    ("tanh", Unary::Tanh),
    ("atan", Unary::Atan),
];

pub(super) const BUILTINS: &str = "abs bool float hash int len list object print range repr reversed round str super \
    tuple zip _append _any_order _array _clear _clock _ignore \
    _elementwise _elements _greatest _iterator _kind _least _ln _new _pairs _raise _refuse \
    _reshaped _shape_of _sort _type _unchecked _view";

fn math_op(name: &str) -> Option<Unary> {
    let others = [("_ln", Unary::Ln), ("int", Unary::Trunc), ("round", Unary::Round)];
    MATH.iter().chain(&others).find(|(own, _)| *own == name).map(|&(_, op)| op)
}

impl<'a> Machine<'a> {
    pub(super) fn native(&mut self, name: &'static str, arguments: &[Value<'a>]) -> Step<Value<'a>> {
        if let [choice @ Value::Choice(_), rest @ ..] = arguments {
            return self
                .split(choice, &mut |machine, one| machine.native(name, &[std::slice::from_ref(one), rest].concat()));
        }
        match (name, arguments) {
            ("print" | "_ignore", _) => Ok(Value::None),
            ("str" | "repr" | "hash", [value]) => self.digest(value),
            ("super", [class, object]) => Ok(Value::Super(Rc::new([class.clone(), object.clone()]))),
            ("len", [Value::Dict(dict)]) if self.caches.has(*dict) => Ok(self.size_of_cache()),
            ("bool", [value]) => self.truth(value).map(Value::bool),
            ("float", [Value::Str(text)]) => match text.trim().parse() {
                Ok(number) => Ok(Value::float(self.graph.number(number))),
                Err(_) => self.refuse("`float` of this string"),
            },
            ("float", [value]) => Ok(Value::float(self.number(value)?.node)),
            ("int", [Value::Str(_)]) => self.refuse("`int` of a string"),
            ("abs", [Value::Array(_)]) => self.elementwise(arguments, &mut |machine, x| machine.native(name, x)),
            ("abs", [value]) => {
                let number = self.number(value)?;
                let node = self.graph.unary(Unary::Abs, number.node);
                let kind = if number.numpy { number.kind } else { number.kind.max(Kind::Int) };
                Ok(Value::Num(Num { node, kind, ..number }))
            }
            ("round", [_, _]) => self.refuse_with("`round` to a number of digits", "leave the value as it is"),
            ("len" | "reversed", [flat @ Value::Generator(it)]) if it.flat().is_some() => {
                self.native(name, &[flat.flat_as_array()])
            }
            ("len", [Value::Generator(_)]) => self.raise("TypeError: object of type 'generator' has no len()"),
            ("len", [value]) => {
                let items = self.collect_any_order(value)?;
                self.length(&items).map(Value::int)
            }
            ("list", []) => self.new_list(Seq::default()),
            ("list", [iterable]) => {
                let items = self.collect(iterable)?;
                self.new_list((*items).clone())
            }
            ("tuple", []) => Ok(Value::tuple([])),
            ("tuple", [iterable]) => self.collect(iterable).map(Value::Tuple),
            ("range", [stop]) => self.native(name, &[Value::int(NodeId::ZERO), stop.clone()]),
            ("range", [start, stop]) => self.native(name, &[start.clone(), stop.clone(), Value::int(NodeId::ONE)]),
            ("range", [start, stop, step]) => self.native_range([start, stop, step]),
            ("reversed", [Value::Generator(_)]) => self.raise("TypeError: 'generator' object is not reversible"),
            ("reversed", [iterable]) => {
                let items = self.collect(iterable)?;
                self.make_room(items.items().len())?;
                self.ready(items.items().iter().rev().cloned().collect(), arguments)
            }
            ("zip", _) => self.zip(arguments),
            _ => match (math_op(name), arguments) {
                (Some(op), [value]) => self.math(op, value),
                _ => self.primitive(name, arguments),
            },
        }
    }

    fn native_range(&mut self, bounds: [&Value<'a>; 3]) -> Step<Value<'a>> {
        let [start, stop, step] = bounds;
        let start = self.integer(start, "steers a loop")?;
        let stop = self.integer(stop, "steers a loop")?;
        let step = self.integer(step, "steers a loop")?;
        match self.graph.constant(step) {
            None => self.refuse("a step that depends on the board"),
            Some(0.0) => self.raise("ValueError: range() arg 3 must not be zero"),
            Some(step) => Ok(self.range(start, stop, step)?.into()),
        }
    }

    fn primitive(&mut self, name: &'static str, arguments: &[Value<'a>]) -> Step<Value<'a>> {
        match (name, arguments) {
            ("_type", [value]) => self.refuse_foreign(value).map(|()| Value::Str(value.type_name())),
            ("_clock", []) => {
                let refusal = self.unsupported("a value that depends on the clock");
                Ok(Value::Num(self.unknown(refusal.with_help("leave the clock to the search"))))
            }
            ("_clear", [Value::List(slot) | Value::Set(slot) | Value::Dict(slot)]) => {
                self.clear(*slot).map(|()| Value::None)
            }
            ("_raise", [Value::Str(message)]) => self.raise(message),
            ("_refuse", [Value::Str(what)]) => self.refuse(what),
            ("_new", [Value::Str("set")]) => Ok(Value::Set(self.allocate(Value::tuple([]))?)),
            ("_new", [Value::Str("dict")]) => Ok(Value::Dict(self.allocate(Value::tuple([]))?)),
            ("_new", [Value::Str("Grid"), map]) => Ok(Value::Grid(self.allocate(map.clone())?)),
            ("_append", [Value::List(slot) | Value::Set(slot), value]) => {
                self.append(*slot, Item { when: NodeId::ONE, value: value.clone() }).map(|()| Value::None)
            }
            ("_pairs", [Value::Dict(dict)]) => Ok(Value::Tuple(self.contents(*dict))),
            ("_any_order", [Value::Set(set)]) => Ok(Value::Tuple(self.contents(*set))),
            ("_any_order", [iterable]) => Ok(iterable.clone()),
            ("_least", [Value::Tuple(seq)]) => self.extreme(Binary::Min, seq.items()),
            ("_greatest", [Value::Tuple(seq)]) => self.extreme(Binary::Max, seq.items()),
            ("_sort", [Value::Tuple(pairs), descending]) => match self.truth(descending)? {
                descending @ (NodeId::ZERO | NodeId::ONE) => Ok(self.sort(pairs, descending == NodeId::ONE)?.into()),
                _ => self.refuse("`reverse=` that depends on the board"),
            },
            _ => self.array_primitive(name, arguments),
        }
    }

    fn array_primitive(&mut self, name: &'static str, arguments: &[Value<'a>]) -> Step<Value<'a>> {
        match (name, arguments) {
            // The others are the arrays after which numpy lays it out.
            ("_array", [value, models @ ..]) => {
                let block = self.block_of(value)?;
                self.new_array_like(block, models)
            }
            ("_kind", [value]) => {
                let kinds = self
                    .block_of(value)?
                    .elements
                    .values()
                    .map(|value| Ok(self.number(&value)?.kind))
                    .collect::<Step<Vec<_>>>()?;
                Ok(Value::Str(match kinds.into_iter().max().unwrap_or(Kind::Float) {
                    Kind::Bool => "bool",
                    Kind::Int => "int",
                    Kind::Either => "int or float",
                    Kind::Float => "float",
                }))
            }
            ("_iterator", [Value::Array(array)]) if self.has_fixed_shape(array) => {
                let view = Array { places: array.places.clone(), shape: vec![array.places.len()], ..**array };
                self.new_generator(Source::Flat(Rc::new(view)))
            }
            ("_iterator", _) => self.refuse("`flat` of an array whose length depends on the board"),
            // What a mask has picked has one axis and no gaps, so it is its own `ravel`.
            ("_reshaped", [whole @ Value::Array(array), _, Value::Num(Num { node: NodeId::ONE, .. })])
                if !self.has_fixed_shape(array) =>
            {
                Ok(whole.clone())
            }
            ("_reshaped", [Value::Array(array), shape, needs_no_gaps]) if self.has_fixed_shape(array) => {
                let shape = self.sizes(shape)?;
                let needs_no_gaps = self.truth(needs_no_gaps)? == NodeId::ONE;
                self.reshaped(array, shape, needs_no_gaps)
            }
            ("_elements", [value]) => Ok(self.block_of(value)?.elements.into()),
            ("_shape_of", [value]) => {
                let Block { shape, elements } = self.block_of(value)?;
                if !elements.is_fixed() {
                    return Ok(Value::tuple([Value::int(self.length(&elements)?)]));
                }
                Ok(Value::tuple(shape.into_iter().map(|size| self.int(size as f64)).collect::<Vec<_>>()))
            }
            ("_elementwise", [function, operands @ ..]) => {
                self.elementwise(operands, &mut |machine, x| machine.call(function, x.to_vec()))
            }
            // numpy's maths gives NaN or infinity where that of `math` raises.
            ("_unchecked", [Value::Str(function), value]) => {
                let Some(op) = math_op(function) else { return self.refuse(function) };
                let number = self.number(value)?;
                if number.kind == Kind::Bool {
                    return self.leave_to_numpy(
                        "numpy's maths on bools, which has only 16 bits,",
                        "use `.astype(float)` first",
                    );
                }
                Ok(Value::Num(Num { node: self.graph.unary(op, number.node), kind: Kind::Float, numpy: true }))
            }
            // The elements of an array in a new order and shape, still in the same buffer.
            ("_view", [Value::Array(array), order, shape]) if self.has_fixed_shape(array) => {
                let shape = self.sizes(shape)?;
                let order = self.sizes(order)?;
                let places: Option<Vec<usize>> = order.iter().map(|&index| array.places.get(index).copied()).collect();
                let size = shape.iter().fold(1_usize, |size, &axis| size.saturating_mul(axis));
                match places {
                    Some(places) if places.len() == size && size > 0 && !shape.is_empty() => {
                        Ok(Value::Array(Rc::new(Array { places, shape, ..**array })))
                    }
                    _ => self.refuse("this shape of an array"),
                }
            }
            _ if name.starts_with('_') => self.refuse("this use of a built-in function"),
            _ => self.refuse(&format!("`{name}` with these arguments")),
        }
    }
}
