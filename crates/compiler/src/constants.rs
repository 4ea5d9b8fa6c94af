//! The numbers of a script that may be weights.

mod inner;
mod naming;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

pub(crate) use inner::are_positions;
use ruff_python_ast::{self as ast, Expr, Number, Operator, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::Script;
use crate::graph::{Binary, Unary};
use crate::machine::Kind;
use crate::names::last_name;

/// A name grows with its depth and its keys, and each element repeats it.
const LONGEST_INDEX: usize = 200;

/// A number in the source. Arithmetic on literals alone, such as `4 ** 15` or `pow(10, 3)`, is one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// Such as `EMPTY_WEIGHT`, `MATRIX[0][1]` or `WEIGHTS['empty']`.
    pub name: String,
    pub value: f64,
    /// The neighbour that it stands in. `None` for the user's file itself.
    pub file: Option<String>,
    pub line: u32,
    /// Its bytes, with its sign, among the offsets of all the script's modules.
    pub span: Range<usize>,
    pub origin: Origin,
    pub(crate) is_int: bool,
    /// It is in an array that is told to hold ints, and would cut off a fraction.
    pub(crate) stays_whole: bool,
    /// It stands right before `**`, which binds more tightly than a minus sign.
    pub(crate) is_base: bool,
}

/// How plainly the user has marked a number as one to tune, from the most plainly down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Literals with a name at the top level of the user's file. Only these are reported if they cannot be tuned.
    Top,
    /// Any other variable, attribute or argument.
    Named,
    /// It stands in a formula, and the name is ours.
    Inline,
}

impl Constant {
    fn new(script: &Script, variable: &str, cell: &Cell, origin: Origin) -> Self {
        let Cell { expr, number, stays_whole, .. } = *cell;
        Self {
            name: format!("{variable}{}", cell.index),
            value: number.value,
            file: script.file(expr.start()),
            line: script.line(expr.start()),
            span: expr.start().to_usize()..expr.end().to_usize(),
            origin,
            is_int: number.is_int,
            stays_whole,
            is_base: false,
        }
    }

    /// `MATRIX` for `MATRIX[0][1]`.
    pub fn variable(&self) -> &str {
        self.name.split('[').next().unwrap_or_default()
    }

    pub(crate) fn range(&self) -> TextRange {
        TextRange::new(TextSize::new(self.span.start as u32), TextSize::new(self.span.end as u32))
    }

    pub(crate) fn with_value(&self, value: f64) -> Literal {
        Literal { value, is_int: self.is_int && value.fract() == 0.0 }
    }
}

impl Script {
    /// Makes the other constants plain literals.
    pub fn keeping_constants(mut self, keep: impl Fn(&Constant) -> bool) -> Self {
        self.constants.retain(keep);
        self
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Literal {
    pub value: f64,
    pub is_int: bool,
}

impl Literal {
    pub fn kind(self) -> Kind {
        if self.is_int { Kind::Int } else { Kind::Float }
    }
}

/// The value of an expression that has only numbers in it, if that is finite.
pub(crate) fn literal_value(expr: &Expr) -> Option<Literal> {
    value_of(expr, false)
}

/// As [`literal_value`], and also through calls such as `pow(10, 3)` and `math.sqrt(2)`.
pub(crate) fn number_value(expr: &Expr) -> Option<Literal> {
    value_of(expr, true)
}

fn value_of(expr: &Expr, through_calls: bool) -> Option<Literal> {
    let value_of = |expr| value_of(expr, through_calls);
    let literal = match expr {
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(int) => {
                let large = || int.to_string().replace('_', "").parse().ok();
                Literal { value: int.as_u64().map(|small| small as f64).or_else(large)?, is_int: true }
            }
            Number::Float(value) => Literal { value: *value, is_int: false },
            Number::Complex { .. } => return None,
        },
        Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::UAdd, operand, .. }) => value_of(operand)?,
        Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::USub, operand, .. }) => {
            value_of(operand).map(|literal| Literal { value: -literal.value, ..literal })?
        }
        Expr::BinOp(operation) => {
            let right = value_of(&operation.right)?;
            let left = value_of(&operation.left)?;
            let (op, keeps_ints) = match operation.op {
                Operator::Add => (Binary::Add, true),
                Operator::Sub => (Binary::Sub, true),
                Operator::Mult => (Binary::Mul, true),
                Operator::Div => (Binary::Div, false),
                Operator::Pow => (Binary::Pow, right.value >= 0.0),
                _ => return None,
            };
            Literal { value: op.apply(left.value, right.value), is_int: left.is_int && right.is_int && keeps_ints }
        }
        Expr::Call(call) if through_calls && call.arguments.keywords.is_empty() => {
            let module = match &*call.func {
                Expr::Attribute(function) => Some(function.value.as_name_expr()?.id.as_str()),
                _ => None,
            };
            let float = |value| Literal { value, is_int: false };
            match (module, last_name(&call.func)?, &*call.arguments.args) {
                (None | Some("math" | "np" | "numpy"), name, arguments) => match (name, arguments) {
                    ("pow" | "power", [base, exponent]) => {
                        let (base, exponent) = (value_of(base)?, value_of(exponent)?);
                        let is_int = module != Some("math") && base.is_int && exponent.is_int && exponent.value >= 0.0;
                        Literal { value: Binary::Pow.apply(base.value, exponent.value), is_int }
                    }
                    ("sqrt", [number]) => float(Unary::Sqrt.apply(value_of(number)?.value)),
                    ("exp", [number]) => float(Unary::Exp.apply(value_of(number)?.value)),
                    ("float", [number]) => float(value_of(number)?.value),
                    ("int", [number]) => Literal { value: value_of(number)?.value.trunc(), is_int: true },
                    _ => return None,
                },
                _ => return None,
            }
        }
        _ => return None,
    };
    literal.value.is_finite().then_some(literal)
}

/// In the order of the source, but with the cells of each table together.
pub(crate) fn find(script: &Script) -> Vec<Constant> {
    let mut by_variable = HashMap::new();
    for statement in script.body() {
        match statement {
            Stmt::Assign(assign) => top_level(script, &assign.targets[0], &assign.value, &mut by_variable),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                top_level(script, target, value, &mut by_variable)
            }
            _ => {}
        }
    }
    let mut constants: Vec<Constant> = by_variable.into_values().flatten().collect();
    constants.extend(inner::find(script, &constants));
    constants.sort_by_key(|constant| constant.span.start);
    let mut starts = HashMap::new();
    for constant in &constants {
        starts.entry(constant.variable().to_owned()).or_insert(constant.span.start);
    }
    constants.sort_by_key(|constant| starts[constant.variable()]);
    constants
}

fn top_level<'a>(script: &Script, target: &'a Expr, value: &Expr, found: &mut HashMap<&'a str, Vec<Constant>>) {
    if let Expr::Name(name) = target {
        let cells = cells(value, literal_value);
        // Of several assignments to one name, the last that has numbers counts.
        if !cells.is_empty() {
            found.insert(
                &name.id,
                cells.iter().map(|cell| Constant::new(script, &name.id, cell, Origin::Top)).collect(),
            );
        }
    } else if let (Some(targets), Some(values)) = (elements(target), elements(value))
        && targets.len() == values.len()
    {
        targets.iter().zip(values).for_each(|(target, value)| top_level(script, target, value, found));
    }
}

pub(crate) fn elements(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => Some(elts),
        _ => None,
    }
}

/// A lone number, or one in a table.
struct Cell<'a> {
    /// Such as `[0][1]` or `['empty']`.
    index: String,
    expr: &'a Expr,
    number: Literal,
    stays_whole: bool,
}

/// The numbers that `expr` is, or holds in lists, tuples, arrays and dicts.
fn cells(expr: &Expr, value: fn(&Expr) -> Option<Literal>) -> Vec<Cell<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), expr, false)];
    while let Some((index, expr, stays_whole)) = pending.pop() {
        if let Some(number) = value(expr) {
            found.push(Cell { index, expr, number, stays_whole });
            continue;
        }
        let mut add = |key: String, item, whole: bool| {
            pending
                .extend((index.len() <= LONGEST_INDEX).then(|| (format!("{index}{key}"), item, stays_whole || whole)))
        };
        for (place, element) in elements(expr).unwrap_or_default().iter().enumerate() {
            add(format!("[{place}]"), element, false);
        }
        match expr {
            // A dict with numbers for keys is a lookup table, and not a set of weights.
            Expr::Dict(dict) => {
                let entry = |it: &'_ ast::DictItem| Some(it.key.as_ref()?.as_string_literal_expr()?.value.to_string());
                let entries: BTreeMap<_, _> = dict.iter().filter_map(|it| Some((entry(it)?, &it.value))).collect();
                entries.into_iter().for_each(|(key, item)| add(format!("['{key}']"), item, false));
            }
            Expr::Call(call) => match (last_name(expr), &*call.func, call.arguments.args.first()) {
                (Some("array" | "asarray"), _, Some(rows)) => {
                    let kind = call.arguments.find_argument_value("dtype", 1);
                    add(String::new(), rows, kind.is_some_and(is_int_type))
                }
                (Some("reshape" | "flatten" | "ravel"), Expr::Attribute(method), _) => {
                    add(String::new(), &method.value, false)
                }
                _ => {}
            },
            _ => {}
        }
    }
    found.sort_by_key(|cell| cell.expr.start());
    found
}

/// `int`, `np.uint32` or `"int64"`.
fn is_int_type(expr: &Expr) -> bool {
    let name = last_name(expr).or(expr.as_string_literal_expr().map(|text| text.value.to_str()));
    name.is_some_and(|name| name.trim_start_matches('u').starts_with("int"))
}
