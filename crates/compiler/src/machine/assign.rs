//! Reads and writes through names, subscripts and attributes.

use ruff_python_ast::{self as ast, Expr, Operator};

use super::library::Module;
use super::scope::Frame;
use super::value::{Seq, Value};
use super::{Machine, Step};
use crate::graph::NodeId;

impl<'a> Machine<'a> {
    pub(super) fn assign(&mut self, frame: Frame<'a, '_>, target: &'a Expr, value: &Value<'a>) -> Step<()> {
        match target {
            Expr::Name(name) => self.write(frame.scope, &name.id, value.clone()),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.unpack(frame, elts, value)
            }
            Expr::Subscript(subscript) => {
                let container = self.eval(frame, &subscript.value)?;
                let index = self.eval(frame, &subscript.slice)?;
                self.set_item(&container, &index, value)
            }
            Expr::Attribute(attribute) => {
                let owner = self.eval(frame, &attribute.value)?;
                self.set_attribute(&owner, &attribute.attr, value)
            }
            _ => self.refuse("this assignment"),
        }
    }

    fn unpack(&mut self, frame: Frame<'a, '_>, targets: &'a [Expr], value: &Value<'a>) -> Step<()> {
        let seq = self.collect(value)?;
        let star = targets.iter().position(Expr::is_starred_expr);
        let named = targets.len() - usize::from(star.is_some());
        let length = self.length(&seq)?;
        let wanted = self.graph.number(named as f64);
        let too_few = self.graph.less(length, wanted);
        self.raise_if(too_few, "ValueError: not enough values to unpack")?;
        if star.is_none() {
            let too_many = self.graph.less(wanted, length);
            self.raise_if(too_many, "ValueError: too many values to unpack")?;
        }
        for (place, target) in targets.iter().enumerate() {
            let from_end = place as f64 - targets.len() as f64;
            if let Expr::Starred(rest) = target {
                let stop = if from_end == -1.0 { Value::None } else { self.int(from_end + 1.0) };
                let bounds = [self.int(place as f64), stop, Value::None];
                let middle = self.slice(&seq, &bounds)?;
                let middle = self.new_list(middle)?;
                self.assign(frame, &rest.value, &middle)?;
            } else {
                let index =
                    self.graph.number(if star.is_some_and(|star| star < place) { from_end } else { place as f64 });
                let item = self.item_at(&seq, index, "tuple index")?;
                self.assign(frame, target, &item)?;
            }
        }
        Ok(())
    }

    /// `target += value`, and its kin.
    pub(super) fn update(&mut self, frame: Frame<'a, '_>, assign: &'a ast::StmtAugAssign) -> Step<()> {
        if let Expr::Attribute(attribute) = &*assign.target {
            let owner = self.eval(frame, &attribute.value)?;
            let old = self.attribute(&owner, &attribute.attr)?;
            let new = self.updated(frame, assign, &old)?;
            return self.set_attribute(&owner, &attribute.attr, &new);
        }
        let Expr::Subscript(subscript) = &*assign.target else {
            let old = self.eval(frame, &assign.target)?;
            let new = self.updated(frame, assign, &old)?;
            return self.assign(frame, &assign.target, &new);
        };
        let container = self.eval(frame, &subscript.value)?;
        let index = self.eval(frame, &subscript.slice)?;
        let old = self.get_item(&container, &index)?;
        let new = self.updated(frame, assign, &old)?;
        self.set_item(&container, &index, &new)
    }

    /// Lists and arrays change in place, which their other names see.
    fn updated(&mut self, frame: Frame<'a, '_>, assign: &'a ast::StmtAugAssign, old: &Value<'a>) -> Step<Value<'a>> {
        let operand = self.eval(frame, &assign.value)?;
        self.split(old, &mut |machine, old| {
            let new = match (old, assign.op) {
                (Value::List(_), Operator::Add) => {
                    let more = machine.collect(&operand)?;
                    let more = machine.new_list((*more).clone())?;
                    machine.operate(Operator::Add, old, &more)?
                }
                _ => machine.operate(assign.op, old, &operand)?,
            };
            match old {
                Value::List(slot) | Value::Set(slot) => {
                    let contents = machine.collect_any_order(&new)?;
                    *machine.slot_mut(*slot)? = Value::Tuple(contents);
                }
                Value::Array(array) => machine.overwrite_array(array, &new)?,
                _ => return Ok(new),
            }
            Ok(old.clone())
        })
    }

    pub(super) fn delete(&mut self, frame: Frame<'a, '_>, target: &'a Expr) -> Step<()> {
        let Expr::Subscript(subscript) = target else {
            let Expr::Name(name) = target else { return self.refuse("this `del`") };
            return self.write(frame.scope, &name.id, Value::Unbound);
        };
        let container = self.eval(frame, &subscript.value)?;
        let index = self.eval(frame, &subscript.slice)?;
        let mut delete = |machine: &mut Self, container: &Value<'a>| {
            match (container, &index) {
                (Value::List(list), Value::Slice(bounds)) => {
                    machine.set_slice(*list, bounds, &Seq::default().into())?
                }
                (Value::List(list), _) => machine.delete_at(*list, &index)?,
                _ => return machine.refuse(&format!("`del` on a {}", container.type_name())),
            }
            Ok(Value::None)
        };
        self.split(&container, &mut delete).map(drop)
    }

    pub(super) fn get_item(&mut self, container: &Value<'a>, index: &Value<'a>) -> Step<Value<'a>> {
        self.split(container, &mut |machine, container| match (container, index) {
            (Value::List(list), Value::Slice(bounds)) => {
                let slice = machine.slice(&machine.contents(*list), bounds)?;
                machine.new_list(slice)
            }
            (Value::Tuple(seq), Value::Slice(bounds)) => Ok(machine.slice(seq, bounds)?.into()),
            (Value::List(list), _) => {
                let index = machine.index(index)?;
                machine.item_at(&machine.contents(*list), index, "list index")
            }
            (Value::Tuple(seq), _) => {
                let index = machine.index(index)?;
                machine.item_at(seq, index, "tuple index")
            }
            (Value::Dict(dict), _) => machine.look_up(*dict, index),
            (Value::Array(array), _) => machine.array_item(array, index),
            (Value::Generator(it), Value::Num(_)) if it.flat().is_some() => {
                machine.get_item(&container.flat_as_array(), index)
            }
            // A slice of it is a copy.
            (Value::Generator(it), Value::Slice(_)) if it.flat().is_some() => {
                let view = machine.get_item(&container.flat_as_array(), index)?;
                machine.native("_array", &[view])
            }
            (Value::Generator(it), _) if it.flat().is_some() => machine.refuse("this index of `flat`"),
            (Value::Str(_), _) => machine.refuse("a subscript of a string"),
            _ => machine.raise_for_type(container, "is not subscriptable"),
        })
    }

    fn set_item(&mut self, container: &Value<'a>, index: &Value<'a>, value: &Value<'a>) -> Step<()> {
        let mut set = |machine: &mut Self, container: &Value<'a>| {
            match (container, index) {
                (Value::List(list), Value::Slice(bounds)) => machine.set_slice(*list, bounds, value)?,
                (Value::List(list), _) => machine.set_at(*list, index, value)?,
                (Value::Dict(dict), _) => machine.set_key(*dict, index, value)?,
                (Value::Array(array), _) => machine.set_array_item(array, index, value)?,
                (Value::Generator(it), _) if it.flat().is_some() => match (index, value) {
                    (Value::Num(_) | Value::Slice(_), Value::Num(_)) => {
                        machine.set_item(&container.flat_as_array(), index, value)?
                    }
                    _ => return machine.refuse("this assignment through `flat`"),
                },
                _ => return machine.raise_for_type(container, "does not support item assignment"),
            }
            Ok(Value::None)
        };
        self.split(container, &mut set).map(drop)
    }

    pub(super) fn attribute(&mut self, owner: &Value<'a>, name: &str) -> Step<Value<'a>> {
        self.split(owner, &mut |machine, owner| match (owner, name) {
            (Value::Module(module), _) => match machine.library_item(*module, name)? {
                Some(item) => Ok(item),
                None => machine.refuse(&format!("`{}.{name}`", module.name())),
            },
            (Value::Neighbour(globals), _) if globals.find(name).is_some() => machine.read(globals, name),
            (Value::Object(_) | Value::Class(_) | Value::Super(_), _) => machine.member(owner, name),
            (Value::Native("object"), "__init__") => Ok(Value::Native("_ignore")),
            (Value::Grid(map), "map") => Ok(machine.store.get(*map)),
            (Value::Grid(_), "size") => Ok(machine.int(4.0)),
            (Value::Array(_), "T" | "shape" | "size" | "ndim" | "flat") => {
                machine.call_library(Module::Numpy, &format!("_{name}"), vec![owner.clone()])
            }
            (Value::None, _) => machine.raise(&format!("AttributeError: 'NoneType' object has no attribute '{name}'")),
            (Value::Function(function), "from_iterable") if function.name() == "chain" => {
                machine.attribute(&Value::Module(Module::Itertools), "_from_iterable")
            }
            _ => machine.method(owner, name),
        })
    }

    pub(super) fn int(&mut self, value: f64) -> Value<'a> {
        Value::int(self.graph.number(value))
    }

    pub(super) fn boolean(holds: bool) -> Value<'a> {
        Value::bool(if holds { NodeId::ONE } else { NodeId::ZERO })
    }
}
