//! What the source alone says of a script's numbers. It needs no compiling, and is rougher for that.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt};
use ruff_text_size::Ranged;

use crate::constants::{elements, literal_value};
use crate::limits::on_large_stack;
use crate::names::{
    Mentions, each_expression, each_statement, each_within, is_main_block, last_name, reached_functions,
};
use crate::ranges::{self, Usage};
use crate::{Constant, Held, Parameter, Script};

/// A script's constants, sorted as in a [`crate::Program`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guess {
    pub parameters: Vec<Parameter>,
    pub held: Vec<Held>,
    pub unused: Vec<String>,
}

/// A number inside a function that looks like a weight. It could be tuned if it stood at the top level.
#[derive(Clone, Debug, PartialEq)]
pub struct InlineNumber {
    pub value: f64,
    pub line: u32,
}

/// A snake has powers up to this.
const LIKELY_DEGREE: f64 = 15.0;

/// The places where a name may stand, from the least telling up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Equality,
    Order,
    Value,
    Base,
    Exponent,
    Structure,
}

impl Script {
    /// For functions that do not compile, and are left to Python.
    pub fn guess_parameters(&self, functions: &[&str]) -> Guess {
        let places = on_large_stack(|| {
            let mut places = Places::default();
            let statements = self.relevant_statements(functions);
            statements.iter().for_each(|statement| places.statement(statement));
            statements.iter().rev().for_each(|statement| places.follow_assignments(statement));
            places.0
        });
        let constants = self.constants();
        let mut usages = Vec::new();
        for table in ranges::tables(constants).map(|table| &constants[table]) {
            let held = |reason: &str| Usage::Held(reason.to_owned());
            usages.extend(table.iter().map(|constant| match places.get(constant.variable()) {
                None => Usage::Unused,
                Some(_) if are_positions(table) => held("seems to be a position on the board"),
                Some(Place::Structure) if constant.is_int => held("seems to steer a loop or an index"),
                Some(Place::Equality) => held("is only tested for equality"),
                Some(Place::Exponent) => Usage::Exponent { whole: false },
                Some(Place::Base) => Usage::Base { degree: LIKELY_DEGREE },
                Some(Place::Order) => Usage::Threshold,
                Some(Place::Value | Place::Structure) => Usage::Weight,
            }));
        }
        ranges::sort_out(constants, &usages)
    }

    /// The top-level statements that the functions need, directly or through others.
    pub(crate) fn relevant_statements<'a>(&'a self, functions: &[&'a str]) -> Vec<&'a Stmt> {
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (place, statement) in self.body().iter().enumerate().filter(|(_, statement)| !is_main_block(statement)) {
            let mut set = crate::names::Bindings::of_block(std::slice::from_ref(statement)).names;
            set.extend(Mentions::within(statement).changed.into_iter().filter(|_| !statement.is_function_def_stmt()));
            set.into_iter().for_each(|name| by_name.entry(name).or_default().push(place));
        }
        let mut relevant = BTreeSet::new();
        let mut pending = functions.to_vec();
        while let Some(name) = pending.pop() {
            for place in by_name.remove(name).unwrap_or_default() {
                if relevant.insert(place) {
                    pending.extend(Mentions::within(&self.body()[place]).read);
                }
            }
        }
        relevant.into_iter().map(|place| &self.body()[place]).collect()
    }

    /// The numbers in these functions, and in those that they call, that look like weights.
    pub fn inline_numbers(&self, functions: &[&str]) -> Vec<InlineNumber> {
        on_large_stack(|| {
            let mut found = BTreeMap::new();
            for function in reached_functions(self, functions.iter().copied()) {
                for expr in weighing_expressions(function) {
                    let weight = literal_value(expr)
                        .filter(|literal| literal.value != 0.0 && !(literal.is_int && literal.value.abs() == 1.0));
                    found.extend(weight.map(|literal| (expr.start(), literal.value)));
                }
            }
            found.into_iter().map(|(at, value)| InlineNumber { value, line: self.line(at) }).collect()
        })
    }
}

/// The factors, bonuses and tables of a function, outside its indices, ranges and tests.
fn weighing_expressions(function: &ast::StmtFunctionDef) -> Vec<&Expr> {
    let mut found = Vec::new();
    each_statement(&function.body, |statement| {
        match statement {
            Stmt::AugAssign(assign) => found.push(&*assign.value),
            Stmt::Assign(assign) => each_within(&assign.value, |expr| {
                // A small int is more often a size or a position than a weight, unless it is in a row of four.
                let is_small_int =
                    |expr| literal_value(expr).is_some_and(|number| number.is_int && number.value.abs() <= 4.0);
                let row = elements(expr).filter(|row| row.len() >= 4 || !row.iter().all(is_small_int));
                found.extend(row.into_iter().flatten());
                found.extend(Some(expr).filter(|expr| expr.range() == assign.value.range() && !is_small_int(expr)));
                elements(expr).is_some() || last_name(expr) == Some("array")
            }),
            _ => {}
        }
        true
    });
    each_expression(&function.body, |expr| match expr {
        Expr::BinOp(operation) if literal_value(expr).is_none() => {
            let repeats_a_list = elements(&operation.left).is_some();
            if matches!(operation.op, Operator::Mult | Operator::Div | Operator::Pow) && !repeats_a_list {
                found.extend([&*operation.left, &*operation.right]);
            }
            true
        }
        Expr::BinOp(_) | Expr::Subscript(_) | Expr::Compare(_) => false,
        _ => last_name(expr) != Some("range"),
    });
    found
}

/// The most telling place of each name.
#[derive(Default)]
struct Places<'a>(BTreeMap<&'a str, Place>);

impl<'a> Places<'a> {
    fn statement(&mut self, statement: &'a Stmt) {
        let body = std::slice::from_ref(statement);
        // In `if USE_CORNER:`, the name is only tested against 0.
        let mut switches = BTreeSet::new();
        each_statement(body, |statement| {
            match statement {
                Stmt::If(choice) if choice.test.is_name_expr() => drop(switches.insert(choice.test.start())),
                Stmt::While(repeat) => self.expression(&repeat.test, Place::Structure),
                Stmt::For(each) => self.loop_over(&each.target, &each.iter),
                Stmt::AugAssign(assign) if assign.op == Operator::Mult => self.expression(&assign.value, Place::Base),
                _ => {}
            }
            true
        });
        each_expression(body, |expr| {
            self.expression(expr, if switches.contains(&expr.start()) { Place::Equality } else { Place::Value });
            false
        });
    }

    /// After `last = SIZE - 1`, `SIZE` is structure if `last` is.
    fn follow_assignments(&mut self, statement: &'a Stmt) {
        let mut assignments = Vec::new();
        each_statement(std::slice::from_ref(statement), |statement| {
            assignments.extend(statement.as_assign_stmt());
            true
        });
        for assign in assignments.into_iter().rev() {
            let target = assign.targets[0].as_name_expr().and_then(|name| self.0.get(name.id.as_str()));
            if target == Some(&Place::Structure) && (assign.value.is_name_expr() || assign.value.is_bin_op_expr()) {
                self.expression(&assign.value, Place::Structure);
            }
        }
    }

    /// A table that is unpacked in pairs is a path or a set of directions.
    fn loop_over(&mut self, target: &Expr, iterable: &'a Expr) {
        if elements(target).is_some() && !iterable.is_call_expr() {
            self.expression(iterable, Place::Structure);
        }
    }

    fn expression(&mut self, expr: &'a Expr, place: Place) {
        each_within(expr, |expr| {
            match expr {
                Expr::Name(name) if name.ctx.is_load() => {
                    let known = self.0.entry(&name.id).or_insert(place);
                    *known = place.max(*known);
                }
                Expr::Subscript(subscript) => {
                    self.expression(&subscript.value, place);
                    self.expression(&subscript.slice, Place::Structure);
                }
                Expr::BinOp(ast::ExprBinOp { op: Operator::Pow, left, right, .. }) => self.power(left, right, place),
                Expr::BinOp(operation) if needs_ints(operation) => {
                    self.expression(
                        &operation.left,
                        if elements(&operation.left).is_some() { place } else { Place::Structure },
                    );
                    self.expression(&operation.right, Place::Structure);
                }
                Expr::Compare(test) if place != Place::Structure => {
                    let ordered =
                        test.ops.iter().any(|op| matches!(op, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE));
                    let place = if ordered { Place::Order } else { Place::Equality };
                    [&*test.left].into_iter().chain(&test.comparators).for_each(|side| self.expression(side, place));
                }
                Expr::Call(call) => match (last_name(expr), &*call.arguments.args) {
                    (Some("pow" | "power"), [base, exponent]) => self.power(base, exponent, place),
                    (Some("range" | "zeros" | "ones" | "reshape" | "seed"), arguments) => {
                        arguments.iter().for_each(|argument| self.expression(argument, Place::Structure));
                    }
                    _ => return true,
                },
                Expr::Generator(ast::ExprGenerator { generators, .. })
                | Expr::ListComp(ast::ExprListComp { generators, .. }) => {
                    generators.iter().for_each(|clause| self.loop_over(&clause.target, &clause.iter));
                    return true;
                }
                _ => return true,
            }
            false
        });
    }

    fn power(&mut self, base: &'a Expr, exponent: &'a Expr, place: Place) {
        self.expression(base, if base.is_name_expr() { place.max(Place::Base) } else { place });
        self.expression(exponent, place.max(Place::Exponent));
    }
}

/// Whether a table holds only pairs of rows and columns, or of steps between them.
fn are_positions(table: &[Constant]) -> bool {
    let is_coordinate = |constant: &Constant| constant.is_int && constant.value.abs() < 4.0;
    let is_pair =
        |pair: &[Constant]| matches!(pair, [row, column] if row.name.ends_with("[0]") && column.name.ends_with("[1]"));
    table.iter().all(is_coordinate) && table.chunks(2).all(is_pair)
}

fn needs_ints(operation: &ast::ExprBinOp) -> bool {
    match operation.op {
        Operator::LShift | Operator::RShift => true,
        Operator::Mult => elements(&operation.left).is_some(),
        _ => false,
    }
}
