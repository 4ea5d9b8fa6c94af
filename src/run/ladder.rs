//! Cheaper budgets that a run tunes under before the one that will be played.

use crate::document::Entry;
use crate::error::{Error, Result};
use crate::player::{Budget, Kind, weights_file};
use crate::units;

const EXAMPLE: &str = "ladder = [{ depth = 2, generations = 50 }]";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rung {
    pub budget: Budget,
    pub generations: u64,
}

impl Rung {
    /// What `"auto"` puts under a deeper search from a rough start.
    pub const AUTO: Self = Self { budget: Budget::Depth(2), generations: 50 };

    fn read(table: Entry, kind: Kind) -> Result<Self> {
        let mend = || format!("write it as in {EXAMPLE}");
        if !table.is_table() {
            return Err(table.blame(Error::input("a rung is a table in braces").mend(mend())));
        }
        let (mut budget, mut generations) = (None, None);
        for entry in table.table()? {
            match entry.key() {
                "generations" => generations = Some(entry.parse(units::generations)?),
                key if Budget::KEYS.contains(&key) => weights_file::read_budget(entry, kind, &mut budget)?,
                _ => return Err(entry.unknown(Budget::KEYS.into_iter().chain(["generations"]))),
            }
        }
        let rung = budget.zip(generations).map(|(budget, generations)| Self { budget, generations });
        rung.ok_or_else(|| table.blame(Error::input("a rung needs a budget and its `generations`").mend(mend())))
    }
}

pub(super) fn read(entry: Entry, kind: Kind) -> Result<Vec<Rung>> {
    entry.list(&format!("{EXAMPLE}, or [] for none"))?.into_iter().map(|rung| Rung::read(rung, kind)).collect()
}

pub(super) fn to_toml(rungs: &[Rung]) -> String {
    let table =
        |rung: &Rung| format!("{{ {}, generations = {} }}", weights_file::budget_line(rung.budget), rung.generations);
    format!("[{}]", rungs.iter().map(table).collect::<Vec<_>>().join(", "))
}
