//! Operators, and arithmetic with Python's types and faults.

use ruff_python_ast::{Operator, UnaryOp};

use super::library::Module;
use super::value::{Kind, Num, Value};
use super::{Machine, Step};
use crate::graph::{Binary, NodeId, Unary};

const ZERO: NodeId = NodeId::ZERO;
/// Up to here, an `f64` holds every whole number.
const EXACT: f64 = (1_u64 << 53) as f64;

impl<'a> Machine<'a> {
    pub(super) fn number(&mut self, value: &Value<'a>) -> Step<Num> {
        let number = self.split(value, &mut |machine, value| match value {
            Value::Num(_) => Ok(value.clone()),
            Value::Array(_) => machine.refuse("an array in place of a number"),
            _ => {
                machine.refuse_foreign(value)?;
                machine.raise(&format!("TypeError: must be real number, not {}", value.type_name()))
            }
        })?;
        let Value::Num(number) = number else { unreachable!("numbers merge into a number") };
        Ok(number)
    }

    /// A number where Python takes only an int. A tuned one would be a float, so it is held, for the given reason.
    pub(super) fn integer(&mut self, value: &Value<'a>, reason: &'static str) -> Step<NodeId> {
        let number = self.number(value)?;
        self.hold_if_fixed(number.node, reason)?;
        if number.kind > Kind::Int {
            self.hold(&[number.node], reason)?;
        }
        match number.kind {
            Kind::Bool | Kind::Int => Ok(number.node),
            Kind::Either => {
                self.refuse_with("a number that may be a float, in place of an int,", "put `int(…)` around it")
            }
            Kind::Float => self.raise("TypeError: 'float' object cannot be interpreted as an integer"),
        }
    }

    pub(super) fn operate(&mut self, op: Operator, left: &Value<'a>, right: &Value<'a>) -> Step<Value<'a>> {
        match (op, left, right) {
            (_, Value::Num(a), Value::Num(b)) => {
                let result = self.arithmetic(op, *a, *b)?;
                if matches!(op, Operator::Mult | Operator::Pow | Operator::LShift) {
                    self.watch_for_overflow(result)?;
                }
                Ok(Value::Num(result))
            }
            (_, Value::Choice(_), _) => self.split(left, &mut |machine, left| machine.operate(op, left, right)),
            (_, _, Value::Choice(_)) => self.split(right, &mut |machine, right| machine.operate(op, left, right)),
            (Operator::MatMult, ..) => self.call_library(Module::Numpy, "dot", vec![left.clone(), right.clone()]),
            (_, Value::Array(_), _) | (_, _, Value::Array(_)) => {
                self.elementwise(&[left.clone(), right.clone()], &mut |machine, x| machine.operate(op, &x[0], &x[1]))
            }
            (Operator::Add, Value::List(_), Value::List(_)) | (Operator::Add, Value::Tuple(_), Value::Tuple(_)) => {
                let joined = self.concatenate(left, right)?;
                self.like(left, joined)
            }
            (
                Operator::Mult,
                items @ (Value::List(_) | Value::Tuple(_)),
                times @ Value::Num(Num { numpy: false, .. }),
            )
            | (
                Operator::Mult,
                times @ Value::Num(Num { numpy: false, .. }),
                items @ (Value::List(_) | Value::Tuple(_)),
            ) => {
                let repeated = self.repeat(items, times)?;
                self.like(items, repeated)
            }
            (_, Value::Str(_) | Value::Set(_) | Value::Dict(_) | Value::Num(Num { numpy: true, .. }), _)
            | (_, _, Value::Str(_) | Value::Num(Num { numpy: true, .. }))
                if !left.is(&Value::None) && !right.is(&Value::None) =>
            {
                self.refuse(&format!("`{}` of a {} and a {}", op.as_str(), left.type_name(), right.type_name()))
            }
            _ => {
                self.refuse_foreign(left)?;
                self.refuse_foreign(right)?;
                self.raise(&format!(
                    "TypeError: unsupported operand type(s) for {}: '{}' and '{}'",
                    op.as_str(),
                    left.type_name(),
                    right.type_name()
                ))
            }
        }
    }

    pub(super) fn operate_on_one(&mut self, op: UnaryOp, operand: &Value<'a>) -> Step<Value<'a>> {
        if let Value::Array(_) = operand {
            return self
                .elementwise(std::slice::from_ref(operand), &mut |machine, x| machine.operate_on_one(op, &x[0]));
        }
        let number = self.number(operand)?;
        let node = match op {
            UnaryOp::Invert if number.numpy && number.kind == Kind::Bool => {
                return Ok(Value::Num(Num { node: self.graph.not(number.node), ..number }));
            }
            UnaryOp::USub | UnaryOp::UAdd if number.numpy && number.kind == Kind::Bool => {
                return self.raise("TypeError: numpy has no sign for a boolean");
            }
            UnaryOp::Invert => {
                let bits = self.bits(number)?;
                let next = self.graph.binary(Binary::Add, bits, NodeId::ONE);
                self.graph.unary(Unary::Neg, next)
            }
            UnaryOp::USub => self.graph.unary(Unary::Neg, number.node),
            UnaryOp::UAdd | UnaryOp::Not => number.node,
        };
        Ok(Value::Num(Num { node, kind: number.kind.max(Kind::Int), ..number }))
    }

    fn arithmetic(&mut self, op: Operator, a: Num, b: Num) -> Step<Num> {
        let numpy = a.numpy || b.numpy;
        let flags = a.kind == Kind::Bool && b.kind == Kind::Bool;
        let kind = a.kind.max(b.kind).max(Kind::Int);
        let (node, kind) = match op {
            // numpy adds and multiplies two of its bools as `or` and `and`.
            Operator::Add if flags && numpy => (self.graph.or(a.node, b.node), Kind::Bool),
            Operator::Mult if flags && numpy => (self.graph.and(a.node, b.node), Kind::Bool),
            Operator::Sub if flags && numpy => return self.raise("TypeError: numpy boolean subtract is not supported"),
            Operator::BitOr if flags => (self.graph.or(a.node, b.node), Kind::Bool),
            Operator::BitAnd if flags => (self.graph.and(a.node, b.node), Kind::Bool),
            Operator::BitXor => (self.bitwise(op, a, b)?, if flags { Kind::Bool } else { Kind::Int }),
            Operator::BitAnd | Operator::BitOr => (self.bitwise(op, a, b)?, Kind::Int),
            Operator::LShift | Operator::RShift => (self.shift(op, a, b)?, Kind::Int),
            Operator::Add => (self.graph.binary(Binary::Add, a.node, b.node), kind),
            Operator::Sub => (self.graph.binary(Binary::Sub, a.node, b.node), kind),
            Operator::Mult => (self.graph.binary(Binary::Mul, a.node, b.node), kind),
            Operator::Div => (self.divide(Binary::Div, a, b)?, Kind::Float),
            Operator::FloorDiv => (self.divide(Binary::FloorDiv, a, b)?, kind),
            Operator::Mod => (self.divide(Binary::Mod, a, b)?, kind),
            Operator::Pow => return self.power(a, b),
            Operator::MatMult => return self.raise("TypeError: unsupported operand type(s) for @"),
        };
        Ok(Num { node, kind, numpy })
    }

    fn divide(&mut self, op: Binary, a: Num, b: Num) -> Step<NodeId> {
        let ints = a.kind.max(b.kind) <= Kind::Int;
        let numpy = a.numpy || b.numpy;
        if ints && op == Binary::Mod {
            self.bits(a)?;
        }
        let result = self.graph.binary(op, a.node, b.node);
        let by_zero = self.graph.equal(b.node, ZERO);
        let what = match (op, ints) {
            (Binary::FloorDiv | Binary::Mod, true) if numpy => return Ok(self.graph.select(by_zero, ZERO, result)),
            _ if numpy => return Ok(result),
            (Binary::Div, true) => "division by zero",
            (Binary::Div, false) => "float division by zero",
            (Binary::FloorDiv, true) => "integer division or modulo by zero",
            (Binary::FloorDiv, false) => "float floor division by zero",
            (_, true) => "integer modulo by zero",
            (_, false) => "float modulo",
        };
        self.raise_with(by_zero, &format!("ZeroDivisionError: {what}"), Some(result))?;
        Ok(result)
    }

    fn power(&mut self, base: Num, exponent: Num) -> Step<Num> {
        let numpy = base.numpy || exponent.numpy;
        let node = self.graph.binary(Binary::Pow, base.node, exponent.node);
        let inverts = self.graph.less(exponent.node, ZERO);
        let kind = match base.kind.max(exponent.kind).max(Kind::Int) {
            Kind::Int if numpy => {
                self.raise_if(inverts, "ValueError: Integers to negative integer powers are not allowed.")?;
                Kind::Int
            }
            Kind::Int if inverts == NodeId::ONE => Kind::Float,
            Kind::Int if self.may_hold(inverts)? => Kind::Either,
            kind => kind,
        };
        if numpy {
            return Ok(Num { node, kind, numpy });
        }

        let zero = self.graph.equal(base.node, ZERO);
        let by_zero = self.graph.and(zero, inverts);
        self.raise_with(by_zero, "ZeroDivisionError: 0.0 cannot be raised to a negative power", Some(node))?;

        let negative = self.graph.less(base.node, ZERO);
        let floor = self.graph.unary(Unary::Floor, exponent.node);
        let fractional = self.graph.less(floor, exponent.node);
        let complex = self.graph.and(negative, fractional);
        self.raise_with(complex, "a negative number to a fractional power is a complex number", Some(node))?;

        if kind == Kind::Int && self.graph.constant(node).is_some_and(f64::is_infinite) {
            return self.refuse("a whole number beyond 1e308");
        }
        let message =
            if kind == Kind::Int { "int too large to convert to float" } else { "Numerical result out of range" };
        self.raise_on_overflow(node, &[base.node, exponent.node], message)?;
        Ok(Num { node, kind, numpy })
    }

    fn is_infinite(&mut self, node: NodeId) -> NodeId {
        let size = self.graph.unary(Unary::Abs, node);
        let infinity = self.graph.number(f64::INFINITY);
        self.graph.equal(size, infinity)
    }

    fn raise_on_overflow(&mut self, result: NodeId, operands: &[NodeId], message: &str) -> Step<()> {
        let mut overflows = self.is_infinite(result);
        for &operand in operands {
            let infinite = self.is_infinite(operand);
            let finite = self.graph.not(infinite);
            overflows = self.graph.and(overflows, finite);
        }
        self.raise_with(overflows, &format!("OverflowError: {message}"), Some(result))
    }

    /// An int whose lowest bits matter, so that it must not have been rounded.
    fn bits(&mut self, number: Num) -> Step<NodeId> {
        let node = self.integer(&Value::Num(number), "must be an int")?;
        let size = self.graph.unary(Unary::Abs, node);
        if (EXACT..f64::INFINITY).contains(&self.graph.facts(size).high) {
            return self.refuse_with("a remainder or bits of an int beyond 2**53", "work on one row at a time");
        }
        let exact = self.graph.number(EXACT);
        let rounded = self.graph.less(exact, size);
        self.raise_if(rounded, "an int beyond 2**53 has lost its lowest bits")?;
        Ok(node)
    }

    fn bitwise(&mut self, op: Operator, a: Num, b: Num) -> Step<NodeId> {
        let a = self.bits(a)?;
        let b = self.bits(b)?;
        let both = self.graph.binary(Binary::BitAnd, a, b);
        let only_b = self.graph.binary(Binary::Sub, b, both);
        let either = self.graph.binary(Binary::Add, a, only_b);
        Ok(match op {
            Operator::BitAnd => both,
            Operator::BitOr => either,
            _ => self.graph.binary(Binary::Sub, either, both),
        })
    }

    fn shift(&mut self, op: Operator, a: Num, places: Num) -> Step<NodeId> {
        let a = self.bits(a)?;
        let places = self.bits(places)?;
        let negative = self.graph.less(places, ZERO);
        self.raise_if(negative, "ValueError: negative shift count")?;
        let two = self.graph.number(2.0);
        if op == Operator::LShift {
            let factor = self.graph.binary(Binary::Pow, two, places);
            self.raise_on_overflow(factor, &[], "int too large to convert to float")?;
            return Ok(self.graph.binary(Binary::Mul, a, factor));
        }
        let all_bits = self.graph.number(64.0);
        let places = self.graph.binary(Binary::Min, places, all_bits);
        let factor = self.graph.binary(Binary::Pow, two, places);
        Ok(self.graph.binary(Binary::FloorDiv, a, factor))
    }

    /// A function of the `math` module, or a way to round to an int.
    pub(super) fn math(&mut self, op: Unary, value: &Value<'a>) -> Step<Value<'a>> {
        const DOMAIN: &str = "ValueError: math domain error";
        let x = self.number(value)?.node;
        let mut result = self.graph.unary(op, x);
        match op {
            Unary::Ln | Unary::Log2 | Unary::Log10 => {
                let outside = self.graph.binary(Binary::LessEqual, x, ZERO);
                if self.graph.facts(x).whole {
                    // This changes nothing where Python does not raise, and the result is known to be finite.
                    let inside = self.graph.binary(Binary::Max, x, NodeId::ONE);
                    result = self.graph.unary(op, inside);
                    self.raise_if(outside, DOMAIN)?;
                } else {
                    self.raise_with(outside, DOMAIN, Some(result))?;
                }
            }
            Unary::Log1p => {
                let edge = self.graph.number(-1.0);
                let outside = self.graph.binary(Binary::LessEqual, x, edge);
                self.raise_with(outside, DOMAIN, Some(result))?;
            }
            Unary::Sqrt => {
                let outside = self.graph.less(x, ZERO);
                self.raise_with(outside, DOMAIN, Some(result))?;
            }
            Unary::Exp => self.raise_on_overflow(result, &[x], "math range error")?,
            Unary::Floor | Unary::Ceil | Unary::Trunc | Unary::Round => {
                self.raise_on_overflow(result, &[], "cannot convert float infinity to integer")?;
                let is_number = self.graph.equal(x, x);
                let is_nan = self.graph.not(is_number);
                self.raise_with(is_nan, "ValueError: cannot convert float NaN to integer", Some(result))?;
                return Ok(Value::int(result));
            }
            _ => {}
        }
        Ok(Value::float(result))
    }
}
