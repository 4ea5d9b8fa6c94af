//! Python's values, as far as they are known before there is a board.

use std::rc::Rc;

use super::array::Array;
use super::call::Closure;
use super::iterate::Generator;
use super::library::Module;
use super::object::{Class, Object};
use super::scope::Scope;
use super::store::Slot;
use crate::Diagnostic;
use crate::graph::NodeId;

#[derive(Clone)]
pub(super) enum Value<'a> {
    /// What a variable holds before it is assigned.
    Unbound,
    None,
    Num(Num),
    Str(&'a str),
    /// Also a `range`, and what the slot of a list, set, dict or array holds.
    Tuple(Rc<Seq<'a>>),
    List(Slot),
    Set(Slot),
    /// Its items are pairs.
    Dict(Slot),
    Array(Rc<Array>),
    /// The Columbia course's `Grid`. The slot holds its `map`.
    Grid(Slot),
    Slice(Rc<[Value<'a>; 3]>),
    Generator(Rc<Generator<'a>>),
    Function(Rc<Closure<'a>>),
    /// A function that is written in Rust, by its name.
    Native(&'static str),
    /// A function, and its first argument.
    Method(Rc<[Value<'a>; 2]>),
    Module(Module),
    /// The globals of one of the script's modules.
    Neighbour(Rc<Scope<'a>>),
    Class(Rc<Class<'a>>),
    Object(Rc<Object<'a>>),
    /// What `super` gives for a class and an object.
    Super(Rc<[Value<'a>; 2]>),
    /// The text, bytes or hash of a value.
    Digest(Rc<Value<'a>>),
    /// One of several values that no selection can join, such as a number or `None`. Exactly one condition holds.
    Choice(Rc<[Item<'a>]>),
    /// Something that cannot be compiled. That is no problem until it is used.
    Opaque(Rc<Diagnostic>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Num {
    pub node: NodeId,
    pub kind: Kind,
    /// A numpy scalar gives NaN or infinity where a Python number raises.
    pub numpy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Bool,
    Int,
    /// An int on some boards and a float on others.
    Either,
    Float,
}

impl Kind {
    /// The kind of a value that is one of two.
    pub(super) fn or(self, other: Self) -> Self {
        if self != other && self.max(other) == Self::Float { Self::Either } else { self.max(other) }
    }
}

impl Num {
    pub fn new(node: NodeId, kind: Kind) -> Self {
        Self { node, kind, numpy: false }
    }
}

/// A value that is there only where a condition holds.
#[derive(Clone)]
pub(super) struct Item<'a> {
    pub when: NodeId,
    pub value: Value<'a>,
}

/// The items of a sequence. One that a filter may drop keeps its place, and has a condition.
#[derive(Clone, Default)]
pub(super) struct Seq<'a> {
    items: Vec<Item<'a>>,
    layout: Layout,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    /// Every item is there.
    #[default]
    Fixed,
    /// Only the length varies: the items that are there come first.
    Packed,
    Sparse,
}

impl<'a> Seq<'a> {
    pub fn of(values: impl IntoIterator<Item = Value<'a>>) -> Self {
        values.into_iter().map(|value| Item { when: NodeId::ONE, value }).collect()
    }

    /// The caller knows that an item is there only if all before it are.
    pub fn packed(items: impl IntoIterator<Item = Item<'a>>) -> Self {
        let seq: Self = items.into_iter().collect();
        if seq.is_fixed() { seq } else { Self { layout: Layout::Packed, ..seq } }
    }

    pub fn push(&mut self, item: Item<'a>) {
        self.layout = match (self.layout, item.when) {
            (_, NodeId::ZERO) => return,
            (Layout::Fixed, NodeId::ONE) => Layout::Fixed,
            (Layout::Fixed, _) => Layout::Packed,
            _ => Layout::Sparse,
        };
        self.items.push(item);
    }

    pub fn items(&self) -> &[Item<'a>] {
        &self.items
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'a>> {
        self.items.iter().map(|item| item.value.clone())
    }

    pub fn value_mut(&mut self, place: usize) -> &mut Value<'a> {
        &mut self.items[place].value
    }

    pub fn is_fixed(&self) -> bool {
        self.layout == Layout::Fixed
    }

    /// Whether an item's place is its index, wherever it is there.
    pub fn is_packed(&self) -> bool {
        self.layout != Layout::Sparse
    }
}

impl<'a> FromIterator<Item<'a>> for Seq<'a> {
    fn from_iter<I: IntoIterator<Item = Item<'a>>>(items: I) -> Self {
        let mut seq = Self::default();
        items.into_iter().for_each(|item| seq.push(item));
        seq
    }
}

impl<'a> From<Seq<'a>> for Value<'a> {
    fn from(seq: Seq<'a>) -> Self {
        Self::Tuple(Rc::new(seq))
    }
}

impl<'a> Value<'a> {
    pub fn bool(condition: NodeId) -> Self {
        Self::Num(Num::new(condition, Kind::Bool))
    }

    pub fn int(node: NodeId) -> Self {
        Self::Num(Num::new(node, Kind::Int))
    }

    pub fn float(node: NodeId) -> Self {
        Self::Num(Num::new(node, Kind::Float))
    }

    pub fn tuple(values: impl IntoIterator<Item = Self>) -> Self {
        Seq::of(values).into()
    }

    /// Whether the two are plainly one value, without a look inside.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unbound, Self::Unbound) | (Self::None, Self::None) => true,
            (Self::Num(a), Self::Num(b)) => a == b,
            (Self::Str(a), Self::Str(b)) => a == b,
            (Self::Native(a), Self::Native(b)) => a == b,
            (Self::Module(a), Self::Module(b)) => a == b,
            (Self::List(a), Self::List(b))
            | (Self::Set(a), Self::Set(b))
            | (Self::Dict(a), Self::Dict(b))
            | (Self::Grid(a), Self::Grid(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) => Rc::ptr_eq(a, b),
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b),
            (Self::Slice(a), Self::Slice(b)) => Rc::ptr_eq(a, b),
            (Self::Generator(a), Self::Generator(b)) => Rc::ptr_eq(a, b),
            (Self::Function(a), Self::Function(b)) => Rc::ptr_eq(a, b),
            (Self::Method(a), Self::Method(b)) | (Self::Super(a), Self::Super(b)) => Rc::ptr_eq(a, b),
            (Self::Neighbour(a), Self::Neighbour(b)) => Rc::ptr_eq(a, b),
            (Self::Class(a), Self::Class(b)) => Rc::ptr_eq(a, b),
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b),
            (Self::Digest(a), Self::Digest(b)) => Rc::ptr_eq(a, b),
            (Self::Choice(a), Self::Choice(b)) => Rc::ptr_eq(a, b),
            (Self::Opaque(a), Self::Opaque(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// As Python's messages have it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Num(Num { kind: Kind::Bool, .. }) => "bool",
            Self::Num(Num { kind: Kind::Int, .. }) => "int",
            Self::Num(_) => "float",
            Self::Str(_) => "str",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::Array(_) => "ndarray",
            Self::Grid(_) => "Grid",
            Self::Slice(_) => "slice",
            Self::Generator(_) => "generator",
            Self::Function(_) | Self::Native(_) | Self::Method(_) => "function",
            Self::Module(_) | Self::Neighbour(_) => "module",
            Self::Class(_) => "type",
            Self::Digest(_) => "key",
            Self::Object(_) | Self::Super(_) | Self::Unbound | Self::Choice(_) | Self::Opaque(_) => "object",
        }
    }
}
