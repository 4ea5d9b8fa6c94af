//! Names for the numbers that have none of their own.

use std::collections::HashSet;

use ruff_python_ast::{CmpOp, Expr, Operator};

use super::{elements, literal_value, number_value};
use crate::names::last_name;

/// These say nothing of what they are applied to.
const GENERAL: &str = "len sum abs max min log log2 log10 sqrt pow power float int array count_nonzero exp dot mean \
    ones";
/// Variables of these names say less than their function's name does.
const VAGUE: &str = "score bonus result total value";

/// What an operand measures: `steps`, `smoothness` for `self.smoothness(grid)`, or `grid_0_1` for `grid[0][1]`.
pub(super) fn subject(expr: &Expr) -> Option<String> {
    let is_zero = |expr: &Expr| literal_value(expr).is_some_and(|number| number.value == 0.0);
    match expr {
        Expr::Name(name) => {
            Some(name.id.to_string()).filter(|name| name.len() > 1 && !VAGUE.split(' ').any(|it| it == name))
        }
        Expr::Attribute(attribute) if attribute.attr.as_str() == "map" => subject(&attribute.value),
        Expr::Attribute(attribute) => Some(attribute.attr.to_string()),
        Expr::Subscript(item) => {
            let mut name = subject(&item.value)?;
            for index in elements(&item.slice).unwrap_or(std::slice::from_ref(&item.slice)) {
                name.extend(literal_value(index).filter(|it| it.is_int).map(|it| format!("_{}", it.value.abs())));
            }
            Some(name)
        }
        Expr::Call(call) => match (last_name(expr)?, call.arguments.args.first()) {
            ("count", Some(tile)) if is_zero(tile) => Some("empty".to_owned()),
            ("getAvailableCells", _) => Some("empty".to_owned()),
            ("getMaxTile", _) => Some("max_tile".to_owned()),
            ("max" | "min", Some(_)) => last_name(expr).map(str::to_owned),
            (name, first) if GENERAL.split(' ').any(|general| general == name) => {
                subject(first.or(call.func.as_attribute_expr().map(|method| &*method.value))?)
            }
            (name, _) => Some(name.to_owned()),
        },
        Expr::Compare(test) if *test.ops == [CmpOp::Eq] && is_zero(&test.comparators[0]) => Some("empty".to_owned()),
        Expr::Generator(items) => subject(&items.elt),
        Expr::ListComp(items) => subject(&items.elt),
        Expr::UnaryOp(operation) => subject(&operation.operand),
        Expr::BinOp(operation) if !matches!(operation.op, Operator::Add | Operator::Sub) => {
            let measure = |operand: &Expr| Some(operand).filter(|it| number_value(it).is_none()).and_then(subject);
            measure(&operation.left).or_else(|| measure(&operation.right))
        }
        _ => None,
    }
}

/// Gives each name out once. The first to ask gets the short one, so code that is added later renames nothing.
pub(super) struct Names(pub HashSet<String>);

impl Names {
    /// `place` is the function or the file that the name stands in.
    pub fn claim(&mut self, wanted: &str, place: &str) -> String {
        let place = place.trim_matches('_');
        let placed = (!place.is_empty() && !wanted.starts_with(place)).then(|| format!("{place}_{wanted}"));
        let stem = placed.clone().unwrap_or(wanted.to_owned());
        let mut choices = [wanted.to_owned()].into_iter().chain(placed).chain((2..).map(|n| format!("{stem}_{n}")));
        let name = choices.find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.insert(name.clone());
        name
    }
}
