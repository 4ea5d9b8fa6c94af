//! What a piece of code may change, of the things that outlive it.

use std::collections::HashSet;

use ruff_python_ast::{Expr, ExprAttribute, Stmt};
use ruff_text_size::{Ranged, TextSize};

use super::meaning::Meaning;
use super::{FunctionId, Home, Outline, any_in, is_call_of, is_name};
use crate::names::{MUTATING_METHODS, each_own, last_name, root_name};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Variable<'a> {
    /// Of the module with this number.
    Global(usize, &'a str),
    /// Of any object or class.
    Attribute(&'a str),
}

impl<'a> Variable<'a> {
    pub fn name(self) -> &'a str {
        let (Self::Global(_, name) | Self::Attribute(name)) = self;
        name
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub variable: Variable<'a>,
    /// Whether the list, dict or array that the variable holds is changed, and not the variable.
    pub in_place: bool,
    pub at: TextSize,
}

impl<'a> Outline<'a> {
    /// What a statement may change, also through the functions that it calls.
    pub fn changes_by(&self, statement: &'a Stmt) -> Vec<Change<'a>> {
        let module = self.script.module_number(statement.start());
        let is_around = |id: &FunctionId| {
            let around = self.functions[*id].syntax.range;
            around.contains_range(statement.range()) && around != statement.range()
        };
        let home = Home { module, function: (0..self.functions.len()).rfind(is_around) };
        let body = std::slice::from_ref(statement);
        let called = self.references(home, body).into_iter().map(|(callee, ..)| callee);
        let mut changes = self.changes_in(home, body);
        let constructs_itself = any_in(body, |expr| is_call_of(expr, &["__init__"]));
        let own = |id| if constructs_itself { self.changes_of(id) } else { self.changes_to_others(id) };
        changes.extend(self.reached(called, None).into_iter().flat_map(own));
        changes
    }

    /// What the search changes, apart from the heuristic.
    pub(super) fn changes_around(&self, heuristic: Option<FunctionId>) -> Vec<Change<'a>> {
        self.reached(self.entry, heuristic).into_iter().flat_map(|id| self.changes_to_others(id)).collect()
    }

    /// The first values that a constructor gives its new object are left out.
    fn changes_to_others(&self, function: FunctionId) -> Vec<Change<'a>> {
        let is_constructor = self.functions[function].syntax.name.as_str() == "__init__";
        let mut changes = self.changes_of(function);
        changes.retain(|change| !is_constructor || matches!(change.variable, Variable::Global(..)));
        changes
    }

    pub(super) fn changes_of(&self, function: FunctionId) -> Vec<Change<'a>> {
        self.changes_in(self.home(function), &self.functions[function].syntax.body)
    }

    fn changes_in(&self, home: Home, body: &'a [Stmt]) -> Vec<Change<'a>> {
        let mut changes = Vec::new();
        let visit = |expr: &'a Expr| {
            let variable = match expr {
                Expr::Name(name) if !name.ctx.is_load() => {
                    let is_declared = home.function.is_some_and(|id| self.functions[id].outer.contains(&*name.id));
                    let is_global = is_declared && self.owner_of(home, &name.id).is_none();
                    is_global.then_some(Variable::Global(home.module, &name.id))
                }
                Expr::Attribute(attribute) if !attribute.ctx.is_load() => Some(self.attribute(home, attribute)),
                _ => None,
            };
            changes.extend(variable.map(|variable| Change { variable, in_place: false, at: expr.start() }));
            let holders = changed_container(expr).into_iter().flat_map(|it| self.holders(home, it));
            changes.extend(holders.map(|variable| Change { variable, in_place: true, at: expr.start() }));
            true
        };
        each_own(body, |_| {}, visit);
        changes
    }

    fn attribute(&self, home: Home, attribute: &'a ExprAttribute) -> Variable<'a> {
        match self.meanings(home, &attribute.value)[..] {
            [Meaning::Module(module)] => Variable::Global(module, &attribute.attr),
            _ => Variable::Attribute(&attribute.attr),
        }
    }

    /// The globals and attributes that may hold the container, or one that it is in.
    fn holders(&self, home: Home, container: &'a Expr) -> Vec<Variable<'a>> {
        let mut holders = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(home, container)];
        while let Some((home, expr)) = pending.pop() {
            match expr {
                _ if !seen.insert(expr.range()) => {}
                Expr::Subscript(item) if item.slice.is_slice_expr() && expr.range() != container.range() => {}
                Expr::Subscript(item) => pending.push((home, &item.value)),
                Expr::Attribute(attribute) => holders.push(self.attribute(home, attribute)),
                Expr::Name(name) if self.owner_of(home, &name.id).is_none() => {
                    holders.push(Variable::Global(home.module, &name.id))
                }
                Expr::Name(name) => pending.extend(self.values_of(home, &name.id)),
                _ => {}
            }
        }
        holders
    }

    /// Whether a local variable, or what it holds, may change after its first assignment.
    pub(super) fn is_changed(&self, owner: FunctionId, name: &str) -> bool {
        let is_inside = |id: &FunctionId| *id != owner && self.enclosing(self.home(*id)).any(|outer| outer == owner);
        let changes_it = |expr: &Expr| {
            let set = expr.as_attribute_expr().filter(|it| !it.ctx.is_load()).map(|it| &*it.value);
            set.is_some_and(|object| is_name(object, name)) || changed_container(expr).and_then(root_name) == Some(name)
        };
        (0..self.functions.len()).filter(is_inside).any(|id| self.functions[id].outer.contains(name))
            || any_in(&self.functions[owner].syntax.body, changes_it)
    }
}

/// Emptying is left out: that is how a cache is kept small, and anything else is filled again afterwards.
fn changed_container(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Subscript(item) if !item.ctx.is_load() => Some(&item.value),
        Expr::Call(call) if is_call_of(expr, &["shuffle"]) => call.arguments.args.first(),
        Expr::Call(call) => {
            let is_changing = |name| name != "clear" && MUTATING_METHODS.split(' ').any(|method| method == name);
            call.func.as_attribute_expr().filter(|_| last_name(expr).is_some_and(is_changing)).map(|it| &*it.value)
        }
        _ => None,
    }
}
