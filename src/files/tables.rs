//! The TOML tables that weights files and experiments share, for writing.

use base::parameter::Values;
use engine::player::{Budget, PlayerSpec};
use toml_edit::{Array, Item, Table, Value, value};

use super::weights_file::COMMAND_KIND;
use crate::experiment::Subject;

/// A whole number is written without a point, as people type it.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { Value::from(number as i64) } else { Value::from(number) }
}

pub fn or_auto(chosen: Option<Value>) -> Item {
    value(chosen.unwrap_or("auto".into()))
}

pub fn numbers(values: &Values) -> Table {
    values.iter().map(|(name, value)| (name, number(value))).collect()
}

/// The value that goes with [`Budget::key`].
pub fn budget(budget: Budget) -> Value {
    match budget {
        Budget::Depth(depth) => number(depth.into()),
        Budget::Nodes(count) | Budget::Playouts(count) => number(count as f64),
        Budget::Time(_) => budget.amount().into(),
    }
}

/// `[player]`, with the settings among `values`.
pub fn player(subject: &Subject, values: &Values) -> Table {
    match subject {
        Subject::BuiltIn(spec) => built_in_player(&spec.with(values)),
        Subject::Program(program) => {
            let command: Array = program.command.iter().collect();
            [("kind", Value::from(COMMAND_KIND)), ("command", command.into())].into_iter().collect()
        }
    }
}

pub fn built_in_player(spec: &PlayerSpec) -> Table {
    let mut table = Table::new();
    table["kind"] = value(spec.kind.name());
    table.extend(spec.budget.map(|amount| (amount.key(), budget(amount))));
    table.extend(spec.settings.iter().map(|(name, value)| (name, number(value))));
    table
}
