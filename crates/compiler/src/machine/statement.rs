//! Statements.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use super::branch::Target;
use super::call::Code;
use super::scope::Frame;
use super::value::Value;
use super::{Machine, Step};
use crate::graph::NodeId;
use crate::limits::MOST_ROUNDS;
use crate::names::last_name;

/// These change how fast a function runs or how a method is bound, and not what it gives.
const HARMLESS_DECORATORS: [&str; 8] =
    ["lru_cache", "cache", "jit", "njit", "staticmethod", "classmethod", "property", "abstractmethod"];

impl<'a> Machine<'a> {
    pub(super) fn block(&mut self, frame: Frame<'a, '_>, body: &'a [Stmt]) -> Step<()> {
        body.iter().try_for_each(|statement| self.statement(frame, statement))
    }

    pub(super) fn statement(&mut self, frame: Frame<'a, '_>, statement: &'a Stmt) -> Step<()> {
        let outer = self.at;
        if frame.is_users() {
            self.at = statement.start();
        }
        let outcome = self.deeper(|machine| machine.run_statement(frame, statement));
        self.at = outer;
        outcome
    }

    fn run_statement(&mut self, frame: Frame<'a, '_>, statement: &'a Stmt) -> Step<()> {
        match statement {
            Stmt::Expr(statement) => self.eval(frame, &statement.value).map(drop),
            Stmt::Assign(assign) => {
                let value = self.eval(frame, &assign.value)?;
                assign.targets.iter().try_for_each(|target| self.assign(frame, target, &value))
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                let value = self.eval(frame, value)?;
                self.assign(frame, target, &value)
            }
            Stmt::AugAssign(assign) => self.update(frame, assign),
            Stmt::Delete(delete) => delete.targets.iter().try_for_each(|target| self.delete(frame, target)),
            Stmt::If(choice) => self.run_if(frame, Some(&choice.test), &choice.body, &choice.elif_else_clauses),
            Stmt::For(each) if !each.is_async => self.run_for(frame, each),
            Stmt::While(repeat) => self.run_while(frame, repeat),
            Stmt::Return(result) => {
                let value = self.eval_or_none(frame, result.value.as_deref())?;
                self.jump(frame.on_return, value, "'return' outside function")
            }
            Stmt::Break(_) => self.jump(frame.on_break, Value::None, "'break' outside loop"),
            Stmt::Continue(_) => self.jump(frame.on_continue, Value::None, "'continue' not properly in loop"),
            Stmt::FunctionDef(function) if !function.is_async => self.define(frame, function),
            Stmt::ClassDef(class) => self.define_class(frame, class),
            Stmt::Import(import) => self.import(frame, import),
            Stmt::ImportFrom(import) => self.import_from(frame, import),
            Stmt::Assert(assert) => {
                let holds = self.test(frame, &assert.test)?;
                let fails = self.graph.not(holds);
                self.raise_if(fails, &exception("AssertionError", assert.msg.as_deref()))
            }
            Stmt::Raise(raise) => {
                let raised = raise.exc.as_deref();
                let argument = raised.and_then(Expr::as_call_expr).and_then(|call| call.arguments.args.first());
                self.raise(&exception(raised.and_then(last_name).unwrap_or("RuntimeError"), argument))
            }
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::AnnAssign(_) => Ok(()),
            // Another import in its `except` can only stand in for the same thing.
            Stmt::Try(attempt) if attempt.body.iter().all(|it| it.is_import_stmt() || it.is_import_from_stmt()) => {
                [&attempt.body, &attempt.orelse, &attempt.finalbody]
                    .into_iter()
                    .try_for_each(|body| self.block(frame, body))
            }
            Stmt::Try(_) => self.refuse_with("`try`", "test for the case with `if` before it raises"),
            Stmt::Match(_) => self.refuse_with("`match`", "write it with `if` and `elif`"),
            Stmt::With(_) => self.refuse("`with`"),
            _ => self.refuse("this statement"),
        }
    }

    fn jump(&mut self, target: Option<Target>, value: Value<'a>, misplaced: &str) -> Step<()> {
        match target {
            Some(target) => self.leave(target, value),
            None => self.raise(&format!("SyntaxError: {misplaced}")),
        }
    }

    pub(super) fn define(&mut self, frame: Frame<'a, '_>, function: &'a ast::StmtFunctionDef) -> Step<()> {
        let mut decorators = function.decorator_list.iter().map(|decorator| last_name(&decorator.expression));
        let value = match decorators.find(|name| !name.is_some_and(|name| HARMLESS_DECORATORS.contains(&name))) {
            Some(_) => Value::Opaque(Rc::new(self.unsupported(&format!("the decorator of `{}`", function.name)))),
            None => self.closure(frame, Code::Def(function))?,
        };
        self.write(frame.scope, &function.name, value)
    }

    /// An `else` has no test.
    fn run_if(
        &mut self,
        frame: Frame<'a, '_>,
        test: Option<&'a Expr>,
        body: &'a [Stmt],
        rest: &'a [ast::ElifElseClause],
    ) -> Step<()> {
        let condition = test.map_or(Ok(NodeId::ONE), |test| self.test(frame, test))?;
        let mut arm = |machine: &mut Self, holds| {
            match rest {
                _ if holds => machine.block(frame, body)?,
                [next, rest @ ..] => {
                    machine.deeper(|machine| machine.run_if(frame, next.test.as_ref(), &next.body, rest))?
                }
                [] => {}
            }
            Ok(Value::None)
        };
        self.branch(condition, &mut arm).map(drop)
    }

    fn run_round(&mut self, frame: Frame<'a, '_>, on_break: Target, body: &'a [Stmt]) -> Step<()> {
        let round = |machine: &mut Self, on_continue| {
            let frame = Frame { on_break: Some(on_break), on_continue: Some(on_continue), ..frame };
            machine.block(frame, body).map(|()| Value::None)
        };
        self.catch(round).map(drop)
    }

    fn run_for(&mut self, frame: Frame<'a, '_>, each: &'a ast::StmtFor) -> Step<()> {
        let iterable = self.eval(frame, &each.iter)?;
        let whole_loop = |machine: &mut Self, on_break| {
            machine.for_each(&iterable, &|machine, item| {
                machine.assign(frame, &each.target, &item)?;
                machine.run_round(frame, on_break, &each.body)
            })?;
            machine.block(frame, &each.orelse).map(|()| Value::None)
        };
        self.catch(whole_loop).map(drop)
    }

    fn run_while(&mut self, frame: Frame<'a, '_>, repeat: &'a ast::StmtWhile) -> Step<()> {
        let whole_loop = |machine: &mut Self, on_break| {
            machine.catch(|machine, on_end| machine.run_rounds(frame, repeat, on_break, on_end))?;
            machine.block(frame, &repeat.orelse).map(|()| Value::None)
        };
        self.catch(whole_loop).map(drop)
    }

    /// Unrolls until no board can go round again.
    fn run_rounds(
        &mut self,
        frame: Frame<'a, '_>,
        repeat: &'a ast::StmtWhile,
        on_break: Target,
        on_end: Target,
    ) -> Step<Value<'a>> {
        let start = self.path.len();
        let mut uncertain_rounds = 0;
        while uncertain_rounds <= MOST_ROUNDS {
            let assumed = self.path.len();
            let goes_on = self.test(frame, &repeat.test)?;
            self.hold(&[goes_on], "steers a loop")?;
            let goes_on = self.settle(goes_on)?;
            let ends = self.graph.not(goes_on);
            self.guarded(ends, &mut |machine| machine.leave(on_end, Value::None))?;
            self.run_round(frame, on_break, &repeat.body)?;
            if self.path.len() > assumed {
                uncertain_rounds += 1;
                // In a `while True`, it is the tests before each `break` that run out.
                let latest = self.path.pop().unwrap_or(NodeId::ONE);
                let possible = self.may_hold(latest)?;
                self.path.push(latest);
                if !possible {
                    return Err(super::Stop::Left);
                }
            }
        }
        self.hold(&self.path[start..], "steers a loop")?;
        self.raise(&format!("this `while` went round more than {MOST_ROUNDS} times"))
    }
}

fn exception(name: &str, argument: Option<&Expr>) -> String {
    match argument {
        Some(Expr::StringLiteral(text)) => format!("{name}: {}", text.value.to_str()),
        _ => name.to_owned(),
    }
}
