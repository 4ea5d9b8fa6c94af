//! The numbers at the top level of a script.

use std::collections::HashMap;
use std::ops::Range;

use ruff_python_ast::{self as ast, Expr, Number, Operator, Stmt, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use crate::Script;
use crate::graph::Binary;
use crate::machine::Kind;
use crate::names::last_name;

/// A top-level number. Arithmetic on literals alone, such as `4 ** 15`, is one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// Such as `EMPTY_WEIGHT`, `MATRIX[0][1]` or `WEIGHTS['empty']`.
    pub name: String,
    pub value: f64,
    pub line: u32,
    /// Its bytes in the source, with its sign.
    pub span: Range<usize>,
    pub(crate) is_int: bool,
}

impl Constant {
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

    /// The shortest text that Python reads back as exactly this value. A constant is never an operand, so a minus
    /// sign needs no brackets.
    pub(crate) fn literal_for(&self, value: f64) -> String {
        if self.with_value(value).is_int { format!("{:.0}", value + 0.0) } else { format!("{value:?}") }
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
    let literal = match expr {
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(int) => {
                let large = || int.to_string().replace('_', "").parse().ok();
                Literal { value: int.as_u64().map(|small| small as f64).or_else(large)?, is_int: true }
            }
            Number::Float(value) => Literal { value: *value, is_int: false },
            Number::Complex { .. } => return None,
        },
        Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::UAdd, operand, .. }) => literal_value(operand)?,
        Expr::UnaryOp(ast::ExprUnaryOp { op: UnaryOp::USub, operand, .. }) => {
            literal_value(operand).map(|literal| Literal { value: -literal.value, ..literal })?
        }
        Expr::BinOp(operation) => {
            let right = literal_value(&operation.right)?;
            let left = literal_value(&operation.left)?;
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
        _ => return None,
    };
    literal.value.is_finite().then_some(literal)
}

pub(crate) fn find(script: &Script) -> Vec<Constant> {
    let mut finder = Finder { script, by_variable: HashMap::new() };
    for statement in script.body() {
        match statement {
            Stmt::Assign(assign) => finder.assignment(&assign.targets[0], &assign.value),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => finder.assignment(target, value),
            _ => {}
        }
    }
    let mut constants: Vec<Constant> = finder.by_variable.into_values().flatten().collect();
    constants.sort_by_key(|constant| constant.span.start);
    constants
}

struct Finder<'a> {
    script: &'a Script,
    by_variable: HashMap<&'a str, Vec<Constant>>,
}

pub(crate) fn elements(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => Some(elts),
        _ => None,
    }
}

impl<'a> Finder<'a> {
    fn assignment(&mut self, target: &'a Expr, value: &'a Expr) {
        if let Expr::Name(name) = target {
            let mut found = Vec::new();
            self.numbers(name.id.to_string(), value, &mut found);
            // Of several assignments to one name, the last that has numbers counts.
            if !found.is_empty() {
                self.by_variable.insert(&name.id, found);
            }
        } else if let (Some(targets), Some(values)) = (elements(target), elements(value))
            && targets.len() == values.len()
        {
            targets.iter().zip(values).for_each(|(target, value)| self.assignment(target, value));
        }
    }

    fn numbers(&self, name: String, expr: &Expr, found: &mut Vec<Constant>) {
        if let Some(Literal { value, is_int }) = literal_value(expr) {
            let span = expr.start().to_usize()..expr.end().to_usize();
            return found.push(Constant { name, value, line: self.script.line(expr.start()), span, is_int });
        }
        // A name grows with its depth and its keys, and each element repeats it.
        if name.len() > LONGEST_NAME {
            return;
        }
        for (index, element) in elements(expr).unwrap_or_default().iter().enumerate() {
            self.numbers(format!("{name}[{index}]"), element, found);
        }
        match expr {
            // A dict with numbers for keys is a lookup table, and not a set of weights.
            Expr::Dict(dict) => {
                let mut entries = HashMap::new();
                for entry in &dict.items {
                    if let Some(Expr::StringLiteral(key)) = &entry.key {
                        entries.insert(key.value.to_str(), &entry.value);
                    }
                }
                entries.into_iter().for_each(|(key, value)| self.numbers(format!("{name}['{key}']"), value, found));
            }
            Expr::Call(call) => match (last_name(expr), &*call.func, call.arguments.args.first()) {
                (Some("array" | "asarray"), _, Some(rows)) => self.numbers(name, rows, found),
                (Some("reshape" | "flatten" | "ravel"), Expr::Attribute(method), _) => {
                    self.numbers(name, &method.value, found)
                }
                _ => {}
            },
            _ => {}
        }
    }
}

const LONGEST_NAME: usize = 200;
