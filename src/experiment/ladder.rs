//! The `ladder` of an experiment file.

use base::error::{Error, Result};
use base::units;
use engine::player::Budget;
use players::document::Entry;
use players::{PlayerKind, player_table};

use super::Rung;

const EXAMPLE: &str = "ladder = [{ depth = 2, generations = 50 }]";

impl Rung {
    fn read(table: Entry, kind: PlayerKind) -> Result<Self> {
        let help = || format!("write it as in {EXAMPLE}");
        if !table.is_table() {
            return Err(table.blame(Error::input("a rung is a table in braces").help(help())));
        }
        let (mut budget, mut generations) = (None, None);
        for entry in table.table()? {
            match entry.key() {
                "generations" => generations = Some(entry.parse(units::generations)?),
                key if Budget::KEYS.contains(&key) => player_table::read_budget(entry, kind, &mut budget)?,
                _ => return Err(entry.unknown(Budget::KEYS.into_iter().chain(["generations"]))),
            }
        }
        let rung = budget.zip(generations).map(|(budget, generations)| Self { budget, generations });
        rung.ok_or_else(|| table.blame(Error::input("a rung needs a budget and its `generations`").help(help())))
    }
}

pub(super) fn read(entry: Entry, kind: PlayerKind) -> Result<Vec<Rung>> {
    entry.list(&format!("{EXAMPLE}, or [] for none"))?.into_iter().map(|rung| Rung::read(rung, kind)).collect()
}
