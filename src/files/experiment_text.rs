//! An experiment written out, with every default filled in.

use base::parameter::{Scale, Values};
use base::units::exact_duration;
use engine::player::HEURISTIC_PREFIX;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};
use tuner::Dimension;

use super::experiment_file::{FORMAT, FROM_A_FILE, USUAL_LOOKUPS};
use super::tables::{self, number, or_auto};
use super::{heuristic_table, network_table};
use crate::experiment::{Experiment, Origin, Rung, Subject};

impl Experiment {
    pub fn to_toml(&self) -> String {
        let mut document = DocumentMut::new();
        document["format"] = value(FORMAT as i64);
        match &self.origin {
            Some(Origin::Shipped(name)) => document["origin"] = value(name),
            Some(Origin::File) => document["origin"] = value(FROM_A_FILE),
            None => {}
        }
        document.extend(self.parent.iter().map(|parent| ("parent", parent)));
        document["player"] = Item::Table(self.player_table());
        document["search"] = Item::Table(self.search_table());
        document["stop"] = Item::Table(self.stop_table());
        if self.network().is_some() || self.recipe.is_some() {
            document["network"] = network_table::write(self.network(), self.recipe.as_ref()).into();
        }
        if self.recipe.is_some() {
            return document.to_string();
        }
        let (built_in, own) = self.parameter_tables();
        if let Some(heuristic) = self.heuristic() {
            document["heuristic"] = heuristic_table::write(heuristic, &heuristic.file, "parameters", own).into();
        }
        document["parameters"] = Item::Table(built_in);
        document.to_string()
    }

    /// How this differs from an earlier experiment, line by line. Nothing, if they are the same run's.
    pub fn changes_since(&self, earlier: &Self) -> Vec<String> {
        if self.identity() == earlier.identity() {
            return Vec::new();
        }
        let old = earlier.identity().to_toml();
        let new = self.identity().to_toml();
        let only_in = |these: &str, those: &str, when: &str| -> Vec<String> {
            let lines = these.lines().filter(|line| !those.lines().any(|other| other == *line));
            lines.map(|line| format!("{when} {line}")).collect()
        };
        let changes = [only_in(&old, &new, "was:"), only_in(&new, &old, "now:")].concat();
        if changes.is_empty() { vec!["lines have moved".to_owned()] } else { changes }
    }

    /// `[parameters]`, and `[heuristic.parameters]`.
    fn parameter_tables(&self) -> (Table, Table) {
        let fixed = self.fixed.iter().map(|(name, fixed)| (name, number(fixed)));
        let tuned = self.tuned.iter().map(|(name, dimension)| (name.as_str(), range(dimension).into()));
        let mut tables = (Table::new(), Table::new());
        for (name, given) in fixed.chain(tuned) {
            match name.strip_prefix(HEURISTIC_PREFIX).filter(|_| self.heuristic().is_some()) {
                Some(own) => tables.1[own] = value(given),
                None => tables.0[name] = value(given),
            }
        }
        tables
    }

    fn player_table(&self) -> Table {
        let mut table = tables::player(&self.subject, &Values::default());
        if let Subject::Program(program) = &self.subject {
            table["directory"] = value(&*program.directory.to_string_lossy());
            table["timeout"] = value(exact_duration(program.timeout));
        }
        table
    }

    fn search_table(&self) -> Table {
        let count = |count: u64| Value::from(count as i64);
        let mut table = Table::new();
        table["method"] = value(self.method.name());
        table["objective"] = value(self.objective.to_string());
        table["seed"] = value(count(self.seed.0));
        if self.recipe.is_some() {
            return table;
        }
        table["population"] = or_auto(self.population.map(count));
        table["games"] = or_auto(self.games.map(count));
        table["step"] = value(number(self.step));
        table["drills"] = or_auto((!self.drills).then(|| false.into()));
        table["ladder"] = or_auto(self.ladder.as_ref().map(|rungs| rungs.iter().map(rung).collect::<Array>().into()));
        table.extend(self.discover.then_some(("discover", true)));
        if self.discover || self.lookups != USUAL_LOOKUPS {
            table["lookups"] = value(count(self.lookups.into()));
        }
        table
    }

    fn stop_table(&self) -> Table {
        let mut table = Table::new();
        table.extend(self.stop.after.map(|after| ("after", exact_duration(after))));
        table.extend(self.stop.generations.map(|generations| ("generations", generations as i64)));
        table
    }
}

fn rung(rung: &Rung) -> InlineTable {
    let generations = Value::from(rung.generations as i64);
    [(rung.budget.key(), tables::budget(rung.budget)), ("generations", generations)].into_iter().collect()
}

pub(super) fn range(dimension: &Dimension) -> InlineTable {
    let mut table = InlineTable::new();
    table.insert("start", number(dimension.start));
    table.insert("min", number(dimension.min));
    table.insert("max", number(dimension.max));
    table.insert("scale", if dimension.scale == Scale::Log { "log" } else { "linear" }.into());
    if dimension.integer {
        table.insert("integer", true.into());
    }
    table
}
