//! Runs the top level of a script's modules. What cannot be run there is no problem until the heuristic needs it.

use std::rc::Rc;
use std::slice;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::scope::{Frame, Scope};
use super::value::Value;
use super::{Machine, Step, Stop};
use crate::limits::MOST_ABANDONED;
use crate::names::{self, Bindings, Mentions};
use crate::outline::{Change, Variable};
use crate::{Diagnostic, DiagnosticKind};

fn calls_any(statement: &Stmt, functions: &[&str]) -> bool {
    let mut calls = false;
    if !matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)) && !names::is_main_block(statement) {
        names::each_expression(slice::from_ref(statement), |expr| {
            calls |= expr.is_call_expr() && names::last_name(expr).is_some_and(|name| functions.contains(&name));
            !matches!(expr, Expr::Lambda(_))
        });
    }
    calls
}

/// Whether the code may set attributes whose names are not in it.
pub(super) fn sets_attributes_by_name(body: &[Stmt]) -> bool {
    let mut does = false;
    names::each_expression(body, |expr| {
        does |= matches!(names::last_name(expr), Some("setattr" | "__dict__" | "vars"));
        true
    });
    does
}

impl<'a> Machine<'a> {
    /// The globals of a module, whose top level is run when it is first asked for.
    pub(super) fn load(&mut self, module: usize) -> Step<Rc<Scope<'a>>> {
        if let Some(globals) = self.modules.get(&module) {
            return Ok(globals.clone());
        }
        let source = &self.script.modules()[module];
        if let Some(problem) = &source.problem {
            return Err(Stop::Refused(Box::new(problem.clone())));
        }
        let globals = self.new_scope_with(self.global_names(module), None, |scope| scope.module = module)?;
        self.modules.insert(module, globals.clone());
        let at = self.at;
        self.run_tolerantly(Frame::new(&globals), &source.body)?;
        self.at = at;
        Ok(globals)
    }

    /// With those of the neighbours that it imports with `*`.
    fn global_names(&self, module: usize) -> Rc<[&'a str]> {
        let mut bindings = Bindings::default();
        let mut starred = vec![module];
        let mut next = 0;
        while let Some(&module) = starred.get(next) {
            let body = &self.script.modules()[module].body;
            bindings.names.extend(Bindings::of_block(body).names);
            bindings.names.extend(body.iter().flat_map(|statement| Mentions::within(statement).globals));
            names::each_statement(body, |statement| {
                let import = statement.as_import_from_stmt().filter(|it| it.names.iter().any(|it| &*it.name == "*"));
                let neighbour = import.and_then(|import| self.script.neighbour(import.module.as_ref()?));
                starred.extend(neighbour.filter(|neighbour| !starred.contains(neighbour)));
                true
            });
            next += 1;
        }
        bindings.locals()
    }

    /// A statement that cannot be run spoils what it may have set or changed, and no more.
    pub(super) fn run_tolerantly(&mut self, frame: Frame<'a, '_>, body: &'a [Stmt]) -> Step<()> {
        for statement in body {
            self.at = statement.start();
            let (store, next_slot, steps) = (self.store.clone(), self.next_slot, self.steps);
            let (checks, path, exits) = (self.checks.len(), self.path.clone(), self.exits.len());
            let nodes = self.graph.nodes().len();
            let outcome = match statement {
                Stmt::Assert(_) => Ok(()),
                // A trial of the function would have its weights held, as no tile has a say in its branches.
                _ if frame.on_return.is_none() && calls_any(statement, &self.not_to_try) => {
                    self.refuse("a call of the heuristic or the search at the top level")
                }
                _ => self.statement(frame, statement),
            };
            let problem = match self.refuse_blind_read().and(outcome) {
                Ok(()) => continue,
                Err(Stop::Left) if self.exits.len() == exits => {
                    self.spend(self.graph.nodes().len() / 16)?;
                    self.always_raises(checks)
                }
                Err(Stop::Refused(refusal))
                    if sets_attributes_by_name(slice::from_ref(statement)) && frame.on_return.is_some() =>
                {
                    return Err(Stop::Refused(refusal));
                }
                Err(Stop::Refused(refusal)) if refusal.kind != DiagnosticKind::TooLarge => *refusal,
                // Such as a table of all 65,536 rows, which only the search may need.
                Err(Stop::Refused(refusal)) if self.frozen == 0 && self.abandoned < MOST_ABANDONED => {
                    self.abandoned += 1;
                    self.steps = steps;
                    self.graph.truncate(nodes);
                    self.overflows.retain(|(_, condition)| condition.index() < nodes);
                    *refusal
                }
                Err(stop) => return Err(stop),
            };
            (self.store, self.path) = (store, path);
            self.checks.truncate(checks);
            self.exits.truncate(exits);
            self.modules.retain(|_, globals| globals.first < next_slot || globals.module == 0);
            self.spoil(frame.scope, statement, problem)?;
        }
        Ok(())
    }

    fn spoil(&mut self, scope: &Scope<'a>, statement: &'a Stmt, problem: Diagnostic) -> Step<()> {
        let mut changes = self.outline.changes_by(statement);
        // A call that is made for its effect may change any attribute that it is handed.
        let call = statement.as_expr_stmt().and_then(|it| it.value.as_call_expr());
        for expr in call.into_iter().flat_map(|call| call.arguments.args.iter().chain([&*call.func])) {
            names::each_within(expr, |inner| {
                let variable = inner.as_attribute_expr().map(|it| Variable::Attribute(&it.attr));
                changes.extend(variable.map(|variable| Change { variable, in_place: true, at: inner.start() }));
                true
            });
        }
        let namespaces: Vec<_> = self.namespaces.iter().filter(|it| it.first >= self.frozen).cloned().collect();
        changes.iter().try_for_each(|change| self.forget(change, &namespaces, &problem))?;

        let opaque = Value::Opaque(Rc::new(problem));
        let mentions = Mentions::reached_from(statement, self.script);
        self.spend(mentions.size)?;
        let is_container = |machine: &Self, name: &str| {
            let value = scope.find(name).map(|(slot, _)| machine.store.get(slot));
            matches!(value, Some(Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Array(_)))
        };
        let mut spoiled: Vec<&str> = mentions.changed.into_iter().filter(|name| is_container(self, name)).collect();
        spoiled.extend(mentions.globals);
        spoiled.extend(Bindings::of_block(slice::from_ref(statement)).names);
        spoiled.retain(|name| scope.find(name).is_some());
        spoiled.into_iter().try_for_each(|name| self.write(scope, name, opaque.clone()))
    }

    /// The diagnostic for code that no path gets through. Its faults are the checks from `first` on.
    pub(super) fn always_raises(&self, first: usize) -> Diagnostic {
        let checks = &self.checks[first..];
        let tiles = [256, 64, 32, 8, 16, 8, 4, 2, 4, 2, 2, 0, 2, 0, 0, 0, 4, 2, 0, 0, 0, 0, 0, 0, 0];
        let values =
            self.graph.evaluate(&tiles, &self.script.constants().iter().map(|own| own.value).collect::<Vec<_>>());
        // Some may be rare, so the one to show is what a usual board meets.
        match checks.iter().find(|check| values[check.condition.index()] != 0.0).or(checks.last()) {
            Some(check) => {
                let message = format!("this raises on every board: {}", check.fault.message);
                let modules = self.script.modules();
                let module = modules.iter().find(|module| module.file == check.fault.file).unwrap_or(&modules[0]);
                module.diagnostic_at_line(DiagnosticKind::Broken, check.fault.line, message)
            }
            None => self.unsupported("this code"),
        }
    }
}
