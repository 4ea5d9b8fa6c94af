//! `[evidence]`: what some games showed of a player, tied by a checksum to the file that holds that player.

use std::path::Path;

use base::units::significant;
use players::document::{Document, Entry};
use players::{player_table, weights_file};
use toml_edit::{Array, DocumentMut, Item, Table, Value, value};
use tuner::stats::Estimate;
use tuner::{Objective, Tally};

use super::best::{self, Holding};
use super::{Folder, History};
use crate::player::{BEST, Opened};
use crate::system::fs::Lookup;

const TABLE: &str = "evidence";
const CHECKSUM: &str = "checksum";

/// Whether a file's evidence is about the player that the file now holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    NoEvidence,
    Holds,
    Broken,
    /// The evidence has no checksum.
    Unknown,
}

/// Ends a file that is otherwise whole with its evidence, if there is an interval to quote.
pub(super) fn append(file: &mut DocumentMut, games: &Tally, objective: Objective, fingerprint: &str) {
    let Some(figures) = figures(games, objective, fingerprint) else { return };
    file[TABLE] = Item::Table(figures);
    if let Ok(written) = Document::parse(BEST, &file.to_string()) {
        file[TABLE][CHECKSUM] = value(checksum(&written));
    }
}

fn figures(games: &Tally, objective: Objective, fingerprint: &str) -> Option<Table> {
    let interval = |estimate: Estimate| Some(value(estimate.ci95?.into_iter().map(rounded).collect::<Array>()));
    let mut table = Table::new();
    table["games"] = value(games.games() as i64);
    table["mean_score"] = value(rounded(games.mean_score().mean));
    table["score_ci95"] = interval(games.mean_score())?;
    if objective != Objective::MeanScore {
        table["objective"] = value(objective.to_string());
        table["objective_mean"] = value(rounded(games.estimate(objective).mean));
        table["objective_ci95"] = interval(games.estimate(objective))?;
    }
    table["engine"] = value(fingerprint);
    Some(table)
}

fn rounded(figure: f64) -> Value {
    player_table::number(if figure.abs() >= 1e3 { figure.round() } else { significant(figure, 4) })
}

pub fn tie(file: &Document) -> Tie {
    let Some(evidence) = file.entry(TABLE) else { return Tie::NoEvidence };
    match evidence.table().unwrap_or_default().into_iter().find(|entry| entry.key() == CHECKSUM) {
        Some(given) if given.text().is_ok_and(|given| given == checksum(file)) => Tie::Holds,
        Some(_) => Tie::Broken,
        None => Tie::Unknown,
    }
}

/// Of every value in the file but itself. Comments, the order of keys and the spelling of numbers do not count.
/// Files keep it for years, so it rests on nothing that a later release may read differently.
fn checksum(file: &Document) -> String {
    let mut lines = Vec::new();
    file.entries().for_each(|entry| list_values(entry.typed_key(), entry, &mut lines));
    lines.sort();
    format!("{:08x}", crc32fast::hash(lines.join("\n").as_bytes()))
}

fn list_values(path: &str, entry: Entry, lines: &mut Vec<String>) {
    if entry.is_table() {
        let inner = entry.table_as_typed().unwrap_or_default().into_iter();
        for inner in inner.filter(|inner| (path, inner.key()) != (TABLE, CHECKSUM)) {
            list_values(&format!("{path}.{}", inner.typed_key()), inner, lines);
        }
    } else if entry.is_list() {
        for (index, item) in entry.list("").unwrap_or_default().into_iter().enumerate() {
            list_values(&format!("{path}[{index}]"), item, lines);
        }
    } else if let Ok(text) = entry.parse(Ok) {
        // A fingerprint such as 12e45678 reads as an infinite number.
        let number = text.parse::<f64>().ok().filter(|number| number.is_normal());
        lines.push(format!("{path} = {}", number.map_or(text.to_owned(), |number| number.to_string())));
    }
}

/// The text for a copy of the weights that were opened at `source`. Evidence stays in it only if it is known to be
/// about that player, and else there is a sentence that says why it has gone.
pub fn checked_copy(source: &str, Opened { chosen, toml }: Opened) -> (String, Option<String>) {
    let reason = match Document::parse(source, &toml).map_or(Tie::NoEvidence, |document| tie(&document)) {
        Tie::NoEvidence | Tie::Holds => return (toml, None),
        Tie::Unknown if is_champion_of_its_run(Path::new(source)) => return (toml, None),
        Tie::Unknown => "nothing shows that it is about these weights",
        Tie::Broken => "the file has been edited since it was measured",
    };
    let without = toml.parse::<toml::Table>().map(|mut tables| {
        tables.retain(|key, _| base::units::plain_key(key) != TABLE);
        tables.to_string()
    });
    let note = format!("Left out: the evidence of {source}, as {reason}. `tune2048 eval` measures it.");
    (without.unwrap_or_else(|_| weights_file::write(&chosen.player, chosen.is_specified).to_string()), Some(note))
}

/// A run's log says what was measured, also where its `best.toml` is too old to have a checksum.
fn is_champion_of_its_run(source: &Path) -> bool {
    let folder = match source {
        run if run.is_a_folder() => Folder::new(run),
        best if best.ends_with(BEST) => Folder::new(best.with_file_name(".")),
        _ => return false,
    };
    let (Ok(experiment), Ok((history, _))) = (folder.experiment(), History::read(&folder)) else { return false };
    best::holding(&folder, &experiment, &history) == Holding::Champion
}

#[cfg(test)]
mod tests {
    use super::*;
    use players::Loader;

    fn tie_of(text: &str) -> Tie {
        tie(&Document::parse("file", text).unwrap())
    }

    #[test]
    fn the_evidence_of_all_shipped_weights_is_about_them() {
        let wrong = players::shipped::NAMES.iter().filter_map(|name| {
            let file = Document::parse(name, crate::player::Disk.shipped_weights(name)?).unwrap();
            (tie(&file) != Tie::Holds).then(|| format!("{name} {}", checksum(&file)))
        });
        assert_eq!(wrong.collect::<Vec<_>>(), [""; 0], "measure these again, and give them these checksums");
    }

    #[test]
    fn any_other_value_breaks_the_tie_and_another_layout_does_not() {
        let text = crate::player::Disk.shipped_weights("fast").unwrap();
        let changed = |old: &str, new: &str| {
            assert!(text.contains(old), "{old}");
            tie_of(&text.replace(old, new))
        };
        assert_eq!(changed("\n", "  # mine\r\n"), Tie::Holds);
        assert_eq!(changed("monotonicity = 100\nmargin = 40\n", "margin = 4e1\nmonotonicity = 100.0\n"), Tie::Holds);
        for (old, new) in [
            ("margin = 40", "margin = 41"),
            ("margin = 40\n", ""),
            ("depth_offset = -3", "depth_offset = -2"),
            ("games = 200", "games = 2000"),
        ] {
            assert_eq!(changed(old, new), Tie::Broken, "{new}");
        }
        assert_eq!(changed("checksum", "other"), Tie::Unknown);
    }
}
