//! The numbers that look like weights, wherever they stand.
//!
//! A number counts by its place: it is assigned, passed, returned, kept in a table, or is a factor, a power or a bonus.
//! The flow then rules out those that steer loops, indices, depths and timers.

use std::collections::{HashMap, HashSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::naming::{Names, subject};
use super::{Cell, Constant, Literal, Origin, cells, elements, literal_value, number_value};
use crate::Script;
use crate::flow::{Flow, Roots, Use, Uses};
use crate::limits::MOST_CONSTANTS;
use crate::names::{is_main_block, last_name};
use crate::ranges::SMALLEST_MATRIX;

/// A number this large stands for infinity.
const ENDLESS: f64 = 1e9;
/// One this small is added only to keep a divisor from 0.
const GUARD: f64 = 1e-3;
/// Library functions whose arguments may be weights.
const TAKE_WEIGHTS: &str = "array asarray matrix zip dot multiply inner vdot sum average enumerate full rot90";

/// `top` are the constants that the top level of the user's file names.
pub(super) fn find(script: &Script, top: &[Constant]) -> Vec<Constant> {
    let flow = Flow::of(script);
    let functions = script.body().iter().filter_map(|it| Some(it.as_function_def_stmt()?.name.as_str()));
    let mut finder = Finder {
        script,
        uses: flow.uses(Roots::All),
        flow: &flow,
        names: Names(top.iter().map(Constant::variable).chain(functions).map(str::to_owned).collect()),
        top: top.iter().map(|constant| (constant.range(), constant.variable())).collect(),
        seen: top.iter().map(Constant::range).collect(),
        found: Vec::new(),
        place: "",
        target: None,
    };
    for module in script.modules().iter().filter(|module| !module.is_the_adapter()) {
        finder.place = module.file.as_deref().unwrap_or_default().trim_end_matches(".py");
        for statement in module.body.iter() {
            if module.file.is_none() {
                finder.pass_over_replaced(statement);
            }
            finder.visit_stmt(statement);
        }
    }
    finder.found
}

struct Finder<'a> {
    script: &'a Script,
    flow: &'a Flow<'a>,
    uses: HashMap<TextRange, Uses>,
    names: Names,
    /// The variable of each top-level constant.
    top: HashMap<TextRange, &'a str>,
    /// The numbers that have been taken or turned down.
    seen: HashSet<TextRange>,
    found: Vec<Constant>,
    /// The function, class or module that is being read.
    place: &'a str,
    /// What the statement assigns to.
    target: Option<&'a Expr>,
}

/// 0, 1 and -1 start sums, count, and stand for yes and no.
fn is_plain(number: Literal) -> bool {
    number.value == 0.0 || number.value.abs() == 1.0
}

fn is_int(number: Literal, values: &[f64]) -> bool {
    number.is_int && values.contains(&number.value.abs())
}

/// Whether a table holds only pairs of rows and columns, or of steps between them.
pub(crate) fn are_positions<'n>(table: impl Iterator<Item = (&'n str, Literal)>) -> bool {
    let mut count = 0;
    let mut table = table.inspect(|_| count += 1).enumerate();
    let fits = table.all(|(place, (name, number))| {
        number.is_int && number.value.abs() < 4.0 && name.ends_with(["[0]", "[1]"][place % 2])
    });
    fits && count % 2 == 0
}

impl<'a> Finder<'a> {
    /// A top-level number that a later assignment replaces.
    fn pass_over_replaced(&mut self, statement: &'a Stmt) {
        let Stmt::Assign(assign) = statement else { return };
        let numbers = cells(&assign.value, literal_value);
        if assign.targets[0].is_name_expr() && !numbers.is_empty() {
            self.seen.extend(numbers.iter().map(|cell| cell.expr.range()));
        }
    }

    fn steers(&self, cell: &Cell) -> bool {
        let uses = self.uses.get(&cell.expr.range()).copied().unwrap_or_default();
        uses.has_any(&[Use::Timer, Use::Depth]) || cell.number.is_int && uses.has(Use::Structure)
    }

    fn add(&mut self, wanted: &str, origin: Origin, table: Vec<Cell>) {
        let beside_top = table.iter().find_map(|cell| self.top.get(&cell.expr.range())).map(|&name| name.to_owned());
        let mut table: Vec<Cell> = table.into_iter().filter(|cell| self.seen.insert(cell.expr.range())).collect();
        table.retain(|cell| !self.steers(cell));
        if table.is_empty() || self.found.len() + table.len() > MOST_CONSTANTS {
            return;
        }
        let place = if origin == Origin::Inline { "" } else { self.place };
        let variable = beside_top.unwrap_or_else(|| self.names.claim(wanted, place));
        self.found.extend(table.iter().map(|cell| Constant::new(self.script, &variable, cell, origin)));
    }

    /// A number or a table that has this name. `is_weight` judges a lone number.
    fn named(&mut self, name: &str, origin: Origin, value: &'a Expr, is_weight: &dyn Fn(Literal) -> bool) {
        if let Expr::If(choice) = value {
            for arm in [&choice.body, &choice.orelse] {
                self.named(name, origin, arm, &|number| !is_plain(number) && is_weight(number));
            }
            return;
        }
        if let Expr::BoolOp(ast::ExprBoolOp { values, .. }) = value {
            let is_weight = |number| !is_plain(number) && is_weight(number);
            return values.iter().for_each(|value| self.named(name, origin, value, &is_weight));
        }
        let mut table = cells(value, number_value);
        let all: Vec<TextRange> = table.iter().map(|cell| cell.expr.range()).collect();
        match &table[..] {
            [lone] if lone.index.is_empty() => table.retain(|cell| is_weight(cell.number)),
            _ if table.iter().all(|cell| cell.number.value == 0.0) => table.clear(),
            _ if are_positions(table.iter().map(|cell| (&*cell.index, cell.number))) && origin == Origin::Inline => {
                table.clear()
            }
            // As in `return None, -1`.
            _ if table.len() < SMALLEST_MATRIX && elements(value).is_some_and(|items| items.len() > table.len()) => {
                table.retain(|cell| !is_plain(cell.number) && cell.number.value.abs() < ENDLESS)
            }
            _ => {}
        }
        self.add(name, origin, table);
        self.seen.extend(all);
    }

    fn assignment(&mut self, target: &'a Expr, value: &'a Expr) {
        if let (Some(targets), Some(values)) = (elements(target), elements(value)) {
            return targets.iter().zip(values).for_each(|(target, value)| self.assignment(target, value));
        }
        if let (Some(targets), Expr::Call(_)) = (elements(target), value) {
            self.target = targets.first();
        } else if let Some(variable) = self.flow.variable(target.range()).filter(|_| !target.is_subscript_expr()) {
            let changes = variable.is_added_to || variable.is_local && variable.computed_at.is_some();
            let is_weight = |number: Literal| {
                let is_start = changes && variable.first_number == Some(number.value);
                !is_start && !(variable.assignments > 1 && (is_plain(number) || number.value.abs() >= ENDLESS))
            };
            self.named(variable.name, Origin::Named, value, &is_weight);
        } else if let Some(name) = item_name(target) {
            // Otherwise it is a tile.
            self.named(&name, Origin::Named, value, &|number| !is_plain(number) && !is_int(number, &[2.0, 4.0]));
        }
    }

    /// What the statement works out.
    fn purpose(&self) -> String {
        let place = Some(self.place.trim_matches('_')).filter(|place| !place.is_empty());
        self.target.and_then(subject).unwrap_or(place.unwrap_or("inline").to_owned())
    }

    fn inline(&mut self, expr: &'a Expr, other: Option<&Expr>, role: &str, is_weight: &dyn Fn(Literal) -> bool) {
        if expr.is_if_expr() || !cells(expr, number_value).is_empty() {
            let subject = other.and_then(subject).unwrap_or_else(|| self.purpose());
            // A table that is assigned is known by its variable, whatever is done to it on the way.
            let is_assigned = other.is_none() && self.target.is_some() && cells(expr, number_value).len() > 1;
            let name = if is_assigned || subject.ends_with(role) { subject } else { format!("{subject}_{role}") };
            self.named(&name, Origin::Inline, expr, is_weight);
        }
    }

    fn is_made_of_indices(&self, expr: &Expr) -> bool {
        match expr {
            Expr::BinOp(it) => self.is_made_of_indices(&it.right) && self.is_made_of_indices(&it.left),
            _ => number_value(expr).is_some() || self.flow.variable(expr.range()).is_some_and(|it| it.is_index),
        }
    }

    /// `is_update` in `left op= right`, which is how `left = left op right` counts too.
    fn operation(&mut self, left: &'a Expr, op: Operator, right: &'a Expr, is_update: bool) {
        // As in `6 - r - c` and `4 * r + c`.
        let is_position = self.is_made_of_indices(left) && self.is_made_of_indices(right);
        match op {
            _ if number_value(left).is_some() && number_value(right).is_some() => {}
            Operator::Mult if left.is_list_expr() || right.is_list_expr() => {}
            Operator::Mult | Operator::MatMult => {
                // Two tiles merge into one of twice the value.
                let is_tile =
                    self.target.is_some_and(Expr::is_subscript_expr) && (is_update || left.is_subscript_expr());
                for (factor, other) in [(left, right), (right, left)] {
                    let uses = self.uses.get(&factor.range()).copied().unwrap_or_default();
                    let merges = is_tile || uses.has(Use::Equality) && !uses.has_any(&[Use::Value, Use::Base]);
                    self.inline(factor, Some(other), "weight", &|number| {
                        !(number.is_int && number.value == -1.0
                            || merges && is_int(number, &[2.0])
                            || is_position && is_int(number, &[4.0]))
                    });
                }
            }
            Operator::Div => {
                self.inline(left, Some(right), "weight", &|number| !is_plain(number));
                self.inline(right, Some(left), "divisor", &|number| !is_plain(number));
            }
            Operator::Pow => {
                // These turn a rank into a tile, square a number, or take its root.
                self.inline(left, None, "base", &|number| number.value > 0.0 && ![1.0, 2.0].contains(&number.value));
                self.inline(right, Some(left), "power", &|it| !is_plain(it) && ![0.5, 2.0].contains(&it.value));
                if let Some(base) = self.found.last_mut().filter(|last| last.range() == left.range()) {
                    base.is_base = true;
                }
            }
            Operator::Add | Operator::Sub => {
                let is_bonus = |number: Literal| {
                    let is_size =
                        !is_update && is_int(number, &[2.0, 3.0, 4.0, 15.0, 16.0]) || is_position && number.is_int;
                    !is_plain(number) && !is_size && (GUARD..ENDLESS).contains(&number.value.abs())
                };
                let role = if op == Operator::Add { "bonus" } else { "penalty" };
                self.inline(left, None, "bonus", &is_bonus);
                self.inline(right, None, role, &is_bonus);
            }
            _ => {}
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall) {
        let name = last_name(&call.func).unwrap_or_default();
        let is_class = name.starts_with(char::is_uppercase);
        let keywords = call.arguments.keywords.iter().map(|keyword| (keyword.arg.as_deref(), &keyword.value));
        for (keyword, value) in call.arguments.args.iter().map(|value| (None, value)).chain(keywords) {
            let parameter = self.flow.parameter_for(value.range());
            match parameter.or(keyword.filter(|_| is_class || matches!(name, "partial" | "dict"))) {
                Some(parameter) => self.named(parameter, Origin::Named, value, &|number| {
                    is_class || keyword.is_some() || !number.is_int || !is_plain(number)
                }),
                None if TAKE_WEIGHTS.split(' ').any(|own| own == name) && keyword.is_none() => {
                    self.inline(value, None, "weights", &|number| !number.is_int)
                }
                None => {}
            }
        }
        match (name, &*call.arguments.args) {
            ("pow" | "power", [base, exponent]) => self.operation(base, Operator::Pow, exponent, false),
            ("get", [Expr::StringLiteral(key), default]) if is_word(key.value.to_str()) => {
                self.named(key.value.to_str(), Origin::Named, default, &|number| !is_plain(number))
            }
            ("where", [_, arms @ ..]) => {
                arms.iter().for_each(|arm| self.inline(arm, None, "bonus", &|it| !is_plain(it)))
            }
            _ => {}
        }
    }

    fn loop_over(&mut self, target: &'a Expr, iterable: &'a Expr) {
        if elements(target).is_some() && elements(iterable).is_some() {
            self.inline(iterable, None, "weights", &|_| false);
        }
    }

    fn within(&mut self, place: &'a str, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.place, place);
        read(self);
        self.place = outer;
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

/// `weights_0_1` for `weights[0][1]`, and `weights_empty` for `self.weights["empty"]`.
fn item_name(target: &Expr) -> Option<String> {
    let Expr::Subscript(item) = target else { return last_name(target).map(str::to_owned) };
    let key = item.slice.as_string_literal_expr().map(|key| key.value.to_str());
    let key = key.filter(|key| is_word(key)).map(str::to_owned);
    let key = key.or_else(|| literal_value(&item.slice).map(|index| index.value.abs().to_string()))?;
    Some(format!("{}_{key}", item_name(&item.value)?))
}

impl<'a> Visitor<'a> for Finder<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.target = None;
        match statement {
            Stmt::FunctionDef(function) => {
                // `__init__` and `__call__` say less than their class.
                let place = if function.name.ends_with("__") { self.place } else { function.name.as_str() };
                return self.within(place, |finder| {
                    for parameter in function.parameters.iter_non_variadic_params() {
                        parameter
                            .default
                            .iter()
                            .for_each(|it| finder.named(parameter.name(), Origin::Named, it, &|_| true));
                    }
                    finder.visit_body(&function.body);
                });
            }
            Stmt::ClassDef(class) => return self.within(&class.name, |finder| finder.visit_body(&class.body)),
            Stmt::Assign(assign) => {
                self.target = assign.targets.first();
                self.assignment(&assign.targets[0], &assign.value);
                return self.visit_expr(&assign.value);
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.target = Some(target);
                self.assignment(target, value);
            }
            Stmt::AugAssign(assign) => {
                self.target = Some(&assign.target);
                self.operation(&assign.target, assign.op, &assign.value, true);
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                self.inline(value, None, "value", &|number| !is_plain(number) && number.value.abs() < ENDLESS);
            }
            Stmt::For(each) => self.loop_over(&each.target, &each.iter),
            Stmt::Assert(_) => return,
            _ if is_main_block(statement) => return,
            _ => {}
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            _ if number_value(expr).is_some() => return,
            Expr::FString(_) => return,
            // In `0.8 * left > right`, a fraction weighs. An int there is a tile, a size or a position.
            Expr::Compare(compare) => {
                let is_order = |op: &CmpOp| matches!(op, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE);
                let sides = [&*compare.left].into_iter().chain(&compare.comparators);
                for side in sides.filter(|_| compare.ops.iter().all(is_order)).filter_map(Expr::as_bin_op_expr) {
                    if side.op == Operator::Mult {
                        self.inline(&side.left, Some(&side.right), "weight", &|number| !number.is_int);
                        self.inline(&side.right, Some(&side.left), "weight", &|number| !number.is_int);
                    }
                }
                return;
            }
            Expr::Subscript(item) => {
                self.inline(&item.value, None, "weights", &|_| false);
                return self.visit_expr(&item.value);
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => {
                let is_update = self.target.and_then(last_name).is_some_and(|name| last_name(left) == Some(name));
                // The numbers on the left are named first, as they are read.
                self.visit_expr(left);
                self.operation(left, *op, right, is_update);
                return self.visit_expr(right);
            }
            Expr::If(_) => self.inline(expr, None, "bonus", &|number| number.value.abs() < ENDLESS),
            Expr::Call(call) => self.call(call),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }

    fn visit_comprehension(&mut self, clause: &'a ast::Comprehension) {
        self.loop_over(&clause.target, &clause.iter);
        visitor::walk_comprehension(self, clause);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
