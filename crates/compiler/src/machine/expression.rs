//! Expressions.

use std::rc::Rc;

use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, UnaryOp};
use ruff_text_size::Ranged;

use super::call::Code;
use super::iterate::Source;
use super::library::Module;
use super::scope::{Frame, Sink};
use super::value::{Item, Num, Seq, Value};
use super::{Machine, Step};
use crate::constants::literal_value;
use crate::graph::NodeId;
use crate::names;

impl<'a> Machine<'a> {
    pub(super) fn eval(&mut self, frame: Frame<'a, '_>, expr: &'a Expr) -> Step<Value<'a>> {
        if !frame.is_users() {
            return self.deeper(|machine| machine.compute(frame, expr));
        }
        if let Some(&constant) = self.constants.get(&expr.range()) {
            let is_muted = self.muted.contains(&expr.range());
            return Ok(Value::Num(if is_muted { Num { node: NodeId::ZERO, ..constant } } else { constant }));
        }
        let outer = std::mem::replace(&mut self.at, expr.start());
        let value = self.deeper(|machine| machine.compute(frame, expr));
        self.at = outer;
        if self.muted.contains(&expr.range()) {
            return Ok(Value::Num(Num { node: NodeId::ZERO, ..self.number(&value?)? }));
        }
        value
    }

    pub(super) fn eval_or_none(&mut self, frame: Frame<'a, '_>, expr: Option<&'a Expr>) -> Step<Value<'a>> {
        expr.map_or(Ok(Value::None), |expr| self.eval(frame, expr))
    }

    /// The condition that an expression counts as true.
    pub(super) fn test(&mut self, frame: Frame<'a, '_>, expr: &'a Expr) -> Step<NodeId> {
        let value = match expr {
            Expr::BoolOp(chain) => self.short_circuit(frame, chain.op, &chain.values, true)?,
            _ => self.eval(frame, expr)?,
        };
        self.truth(&value)
    }

    fn compute(&mut self, frame: Frame<'a, '_>, expr: &'a Expr) -> Step<Value<'a>> {
        match expr {
            Expr::Name(name) => self.read(frame.scope, &name.id),
            Expr::NumberLiteral(_) => match literal_value(expr) {
                Some(literal) => Ok(Value::Num(Num::new(self.graph.number(literal.value), literal.kind()))),
                None => self.refuse("this number"),
            },
            Expr::BooleanLiteral(literal) => Ok(Self::boolean(literal.value)),
            Expr::NoneLiteral(_) => Ok(Value::None),
            Expr::EllipsisLiteral(_) => Ok(Value::Native("...")),
            Expr::StringLiteral(text) => Ok(Value::Str(text.value.to_str())),
            Expr::BinOp(operation) => {
                let left = self.eval(frame, &operation.left)?;
                let right = self.eval(frame, &operation.right)?;
                self.operate(operation.op, &left, &right)
            }
            Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::Not, operand, .. }) => {
                let holds = self.test(frame, operand)?;
                Ok(Value::bool(self.graph.not(holds)))
            }
            Expr::UnaryOp(operation) => {
                let operand = self.eval(frame, &operation.operand)?;
                self.operate_on_one(operation.op, &operand)
            }
            Expr::BoolOp(chain) => self.short_circuit(frame, chain.op, &chain.values, false),
            Expr::Compare(chain) => {
                let left = self.eval(frame, &chain.left)?;
                self.compare_chain(frame, &left, &chain.ops, &chain.comparators)
            }
            Expr::If(choice) => {
                let condition = self.test(frame, &choice.test)?;
                let arm = |holds| if holds { &choice.body } else { &choice.orelse };
                self.branch(condition, &mut |machine, holds| machine.eval(frame, arm(holds)))
            }
            Expr::Named(named) => {
                let value = self.eval(frame, &named.value)?;
                self.assign(frame, &named.target, &value)?;
                Ok(value)
            }
            Expr::Call(call) => self.eval_call(frame, call),
            Expr::Lambda(lambda) => self.closure(frame, Code::Lambda(lambda)),
            Expr::Attribute(attribute) => {
                let owner = self.eval(frame, &attribute.value)?;
                self.attribute(&owner, &attribute.attr)
            }
            Expr::Subscript(subscript) => {
                let container = self.eval(frame, &subscript.value)?;
                let index = self.eval(frame, &subscript.slice)?;
                self.get_item(&container, &index)
            }
            Expr::Slice(slice) => {
                let start = self.eval_or_none(frame, slice.lower.as_deref())?;
                let stop = self.eval_or_none(frame, slice.upper.as_deref())?;
                let step = self.eval_or_none(frame, slice.step.as_deref())?;
                Ok(Value::Slice(Rc::new([start, stop, step])))
            }
            Expr::Yield(result) => {
                let value = self.eval_or_none(frame, result.value.as_deref())?;
                self.sink(frame)?(self, value).map(|()| Value::None)
            }
            Expr::YieldFrom(results) => {
                let iterable = self.eval(frame, &results.value)?;
                self.for_each(&iterable, self.sink(frame)?).map(|()| Value::None)
            }
            _ => self.container(frame, expr),
        }
    }

    fn container(&mut self, frame: Frame<'a, '_>, expr: &'a Expr) -> Step<Value<'a>> {
        match expr {
            Expr::Tuple(tuple) => Ok(self.display(frame, &tuple.elts)?.into()),
            Expr::List(list) => {
                let items = self.display(frame, &list.elts)?;
                self.new_list(items)
            }
            Expr::Set(set) => {
                let items = self.display(frame, &set.elts)?;
                self.call_library(Module::Builtins, "set", vec![items.into()])
            }
            Expr::Dict(entries) => {
                let dict = self.allocate(Value::tuple([]))?;
                for entry in &entries.items {
                    let Some(key) = &entry.key else { return self.refuse("`**` in a dict") };
                    let key = self.eval(frame, key)?;
                    let value = self.eval(frame, &entry.value)?;
                    self.set_key(dict, &key, &value)?;
                }
                Ok(Value::Dict(dict))
            }
            Expr::Generator(lazy) => self.comprehension(frame, &lazy.generators, None, &lazy.elt),
            Expr::ListComp(list) => {
                let items = self.comprehension(frame, &list.generators, None, &list.elt)?;
                self.call(&Value::Native("list"), vec![items])
            }
            Expr::SetComp(set) => {
                let items = self.comprehension(frame, &set.generators, None, &set.elt)?;
                self.call_library(Module::Builtins, "set", vec![items])
            }
            Expr::DictComp(dict) => {
                let pairs = self.comprehension(frame, &dict.generators, dict.key.as_deref(), &dict.value)?;
                self.call_library(Module::Builtins, "dict", vec![pairs])
            }
            Expr::FString(_) => self.refuse("an f-string"),
            _ => self.refuse("this expression"),
        }
    }

    fn sink<'f>(&self, frame: Frame<'a, 'f>) -> Step<Sink<'a, 'f>> {
        frame.on_yield.map_or_else(|| self.refuse("this `yield`"), Ok)
    }

    /// The items of `[a, *b]`, or the arguments of a call.
    pub(super) fn display(&mut self, frame: Frame<'a, '_>, elements: &'a [Expr]) -> Step<Seq<'a>> {
        let mut seq = Seq::default();
        for element in elements {
            if let Expr::Starred(starred) = element {
                let iterable = self.eval(frame, &starred.value)?;
                let items = self.collect(&iterable)?;
                self.make_room(seq.items().len() + items.items().len())?;
                items.items().iter().for_each(|item| seq.push(item.clone()));
            } else {
                seq.push(Item { when: NodeId::ONE, value: self.eval(frame, element)? });
            }
        }
        Ok(seq)
    }

    /// `and` and `or`. In a test only the truth of each operand matters, which keeps the result a condition.
    fn short_circuit(&mut self, frame: Frame<'a, '_>, op: BoolOp, operands: &'a [Expr], test: bool) -> Step<Value<'a>> {
        let [first, rest @ ..] = operands else { return Ok(Value::None) };
        let value = if test { Value::bool(self.test(frame, first)?) } else { self.eval(frame, first)? };
        if rest.is_empty() {
            return Ok(value);
        }
        let truth = self.truth(&value)?;
        self.branch(truth, &mut |machine, holds| match &value {
            _ if holds == (op == BoolOp::And) => machine.deeper(|machine| machine.short_circuit(frame, op, rest, test)),
            Value::Num(num) if num.node == truth => {
                Ok(Value::Num(Num { node: if holds { NodeId::ONE } else { NodeId::ZERO }, ..*num }))
            }
            _ => Ok(value.clone()),
        })
    }

    /// `a < b < c`
    fn compare_chain(
        &mut self,
        frame: Frame<'a, '_>,
        left: &Value<'a>,
        ops: &'a [CmpOp],
        operands: &'a [Expr],
    ) -> Step<Value<'a>> {
        let right = self.eval(frame, &operands[0])?;
        let outcome = self.compare(ops[0], left, &right)?;
        if ops.len() == 1 {
            return Ok(outcome);
        }
        let truth = self.truth(&outcome)?;
        self.branch(truth, &mut |machine, holds| match holds {
            true => machine.deeper(|machine| machine.compare_chain(frame, &right, &ops[1..], &operands[1..])),
            false => Ok(Self::boolean(false)),
        })
    }

    /// A generator. As in Python, only its first iterable is evaluated at once.
    fn comprehension(
        &mut self,
        frame: Frame<'a, '_>,
        clauses: &'a [ast::Comprehension],
        key: Option<&'a Expr>,
        element: &'a Expr,
    ) -> Step<Value<'a>> {
        let first = self.eval(frame, &clauses[0].iter)?;
        let variables = self.locals.entry(clauses.as_ptr() as usize).or_insert_with(|| names::loop_variables(clauses));
        let variables = variables.clone();
        let scope = self.new_scope(variables, Some(frame.scope))?;
        self.new_generator(Source::Comprehension { scope, first, clauses, key, element })
    }
}
