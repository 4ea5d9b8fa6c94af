//! An experiment written out, with every default filled in.

use base::parameter::Scale;
use base::units::exact_duration;
use players::player_table::{self, number};
use players::{Key, Player, heuristic_table};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value, value};
use tuner::{Dimension, FirstEffort, Widen};

use super::reading::{FORMAT, FROM_A_FILE, USUAL_LOOKUPS};
use super::{Experiment, Origin, Rung, Tuning, Work, recipe_table};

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
        document.extend(self.agreement.map(|agreement| ("agreement", agreement.table())));
        document.extend(players::rules::write(self.player.rules()));
        document["player"] = Item::Table(self.player_table());
        document["search"] = Item::Table(self.search_table());
        document["stop"] = Item::Table(self.stop_table());
        if let Some(network) = self.player.network() {
            document["network"] = player_table::write_network(network).into();
        }
        match &self.work {
            Work::Learning(recipe) => {
                let table = document.entry("network").or_insert(Table::new().into());
                table.as_table_mut().into_iter().for_each(|table| recipe_table::write(recipe, table));
            }
            Work::Tuning(tuning) => {
                let (built_in, own) = self.parameter_tables(tuning);
                document
                    .extend(heuristic_table::write(&self.player, "parameters", own).map(|table| ("heuristic", table)));
                document["parameters"] = Item::Table(built_in);
            }
        }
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
    fn parameter_tables(&self, tuning: &Tuning) -> (Table, Table) {
        let fixed = tuning.space.fixed.iter().map(|(name, fixed)| (name, number(fixed)));
        let tuned = tuning.space.tuned.iter().map(|(name, dimension)| (name.as_str(), range(dimension).into()));
        let mut tables = (Table::new(), Table::new());
        for (name, given) in fixed.chain(tuned) {
            match Key::parse(name).own().filter(|_| self.player.python().is_some()) {
                Some(own) => tables.1[own] = value(given),
                None => tables.0[name] = value(given),
            }
        }
        tables
    }

    fn player_table(&self) -> Table {
        let mut table = player_table::write(&self.player);
        if let Player::Command(command) = &self.player {
            table["directory"] = value(&*command.line.directory.to_string_lossy());
            table["timeout"] = value(exact_duration(command.line.timeout));
        }
        table
    }

    fn search_table(&self) -> Table {
        let count = |count: u64| Value::from(count as i64);
        let mut table = Table::new();
        table["method"] = value(self.approach().name());
        table["objective"] = value(self.objective.to_string());
        table["seed"] = value(count(self.seed.0));
        let Some(tuning) = self.tuning() else { return table };
        table["population"] = or_auto(tuning.population.map(count));
        table["games"] = or_auto(tuning.games.map(count));
        if let Some(FirstEffort { population, games }) = tuning.first_effort {
            let effort: InlineTable =
                [("population", count(population)), ("games", count(games))].into_iter().collect();
            table["first_effort"] = value(effort);
        }
        table["step"] = value(number(tuning.step));
        table["drills"] = or_auto((!tuning.drills).then(|| false.into()));
        table["ladder"] = or_auto(tuning.ladder.as_ref().map(|rungs| rungs.iter().map(rung).collect::<Array>().into()));
        table.extend(tuning.discover.then_some(("discover", true)));
        if tuning.discover || tuning.lookups != USUAL_LOOKUPS {
            table["lookups"] = value(count(tuning.lookups.into()));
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

pub(super) fn or_auto(chosen: Option<Value>) -> Item {
    value(chosen.unwrap_or("auto".into()))
}

fn rung(rung: &Rung) -> InlineTable {
    let generations = Value::from(rung.generations as i64);
    [(rung.budget.key(), player_table::budget(rung.budget)), ("generations", generations)].into_iter().collect()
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
    if dimension.widen != Widen::Never {
        table.insert("widen", super::range::widen_name(dimension.widen).into());
    }
    table
}
