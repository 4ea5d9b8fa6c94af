//! Runs the top level of a script, and then calls its functions on a board of unknown tiles.

use std::rc::Rc;

use ruff_python_ast::{Expr, Stmt};
use ruff_text_size::Ranged;

use super::library::Module;
use super::scope::{Frame, Scope};
use super::value::{Seq, Value};
use super::{Machine, Step, Stop};
use crate::graph::NodeId;
use crate::names::{self, Bindings, Mentions};
use crate::{Diagnostic, DiagnosticKind, GridForm};

/// The top-level variables, once the top level has run.
pub(crate) struct Globals<'a>(Rc<Scope<'a>>);

fn calls_any(statement: &Stmt, functions: &[&str]) -> bool {
    let mut calls = false;
    if !matches!(statement, Stmt::FunctionDef(_) | Stmt::ClassDef(_)) && !names::is_main_block(statement) {
        names::each_expression(std::slice::from_ref(statement), |expr| {
            calls |= expr.is_call_expr() && names::last_name(expr).is_some_and(|name| functions.contains(&name));
            !matches!(expr, Expr::Lambda(_))
        });
    }
    calls
}

impl<'a> Machine<'a> {
    /// A statement that cannot be run spoils the names that it may have set or changed, and no more.
    pub(crate) fn run_top_level(&mut self, functions: &[&str]) -> Step<Globals<'a>> {
        let body = self.script.body();
        let mut bindings = Bindings::of_block(body);
        bindings.names.extend(self.script.declared_globals());
        bindings.outer.clear();
        let scope = self.new_scope(bindings.locals(), None)?;
        for statement in body {
            self.at = statement.start();
            let before = self.store.clone();
            let checks = self.checks.len();
            let outcome = match statement {
                Stmt::Assert(_) => Ok(()),
                // A trial of the function would have its weights held, as no tile has a say in its branches.
                _ if calls_any(statement, functions) => self.refuse("a call of the heuristic at the top level"),
                _ => self.statement(Frame::new(&scope), statement),
            };
            let problem = match outcome {
                Ok(()) => continue,
                Err(Stop::Left) => {
                    self.spend(self.graph.nodes().len() / 16)?;
                    self.always_raises(checks)
                }
                Err(Stop::Refused(refusal)) if refusal.kind == DiagnosticKind::Unsupported => *refusal,
                Err(stop) => return Err(stop),
            };
            self.store = before;
            self.checks.truncate(checks);
            self.path.clear();
            self.exits.clear();
            self.spoil(&scope, statement, problem)?;
        }
        self.frozen = self.next_slot;
        Ok(Globals(scope))
    }

    fn spoil(&mut self, scope: &Scope<'a>, statement: &'a Stmt, problem: Diagnostic) -> Step<()> {
        let opaque = Value::Opaque(Rc::new(problem));
        let mentions = Mentions::reached_from(statement, self.script);
        self.spend(mentions.size)?;
        let is_container = |machine: &Self, name: &str| {
            let value = scope.find(name).map(|(slot, _)| machine.store.get(slot));
            matches!(value, Some(Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Array(_)))
        };
        let mut spoiled: Vec<&str> = mentions.changed.into_iter().filter(|name| is_container(self, name)).collect();
        spoiled.extend(mentions.globals);
        spoiled.extend(Bindings::of_block(std::slice::from_ref(statement)).names);
        spoiled.into_iter().try_for_each(|name| self.write(scope, name, opaque.clone()))
    }

    /// The diagnostic for code that no path gets through. Its faults are the checks from `first` on.
    fn always_raises(&self, first: usize) -> Diagnostic {
        let checks = &self.checks[first..];
        let tiles = [256, 64, 32, 8, 16, 8, 4, 2, 4, 2, 2, 0, 2, 0, 0, 0];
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

    /// The node of a function's value. Its faults are added to the checks.
    pub(crate) fn run_function(&mut self, globals: &Globals<'a>, name: &str) -> Step<NodeId> {
        self.at = self.script.function_start(name);
        let before = self.store.clone();
        let checks = self.checks.len();
        let outcome = self.value_of(globals, name);
        self.store = before;
        self.path.clear();
        self.exits.clear();
        outcome.map_err(|stop| match stop {
            Stop::Left => Stop::Refused(Box::new(self.always_raises(checks))),
            stop => stop,
        })
    }

    fn value_of(&mut self, globals: &Globals<'a>, name: &str) -> Step<NodeId> {
        let function = self.read(&globals.0, name)?;
        let grid = self.grid()?;
        let result = self.call(&function, vec![grid])?;
        let result = self.split(&result, &mut |machine, result| match result {
            Value::Num(_) => Ok(result.clone()),
            Value::None => machine.raise(&format!("{name} returned None, which is not a number")),
            _ => machine.raise(&format!("{name} returned a {}, which is not a number", result.type_name())),
        })?;
        self.refuse_likely_overflow()?;
        Ok(self.number(&result)?.node)
    }

    fn grid(&mut self) -> Step<Value<'a>> {
        let mut rows = Vec::new();
        for row in 0..4 {
            let tiles = Seq::of((0..4).map(|column| Value::int(self.graph.cell(4 * row + column))));
            rows.push(self.new_list(tiles)?);
        }
        let rows = self.new_list(Seq::of(rows))?;
        match self.form {
            GridForm::Lists => Ok(rows),
            GridForm::Numpy => self.call_library(Module::Numpy, "array", vec![rows]),
            GridForm::Columbia => Ok(Value::Grid(self.allocate(rows)?)),
        }
    }
}
