//! `[player]` and `[network]`, which weights files and experiments share.

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Values;
use base::units;
use engine::player::settings::ENDGAMES;
use engine::player::{Budget, Kind, PlayerSpec};
use toml_edit::{Array, Table, Value, value};

use crate::document::{Document, Entry};
use crate::{
    Agent, Choice, Command, CommandLine, Endgames, Loader, NetworkFile, Player, PlayerKind, heuristic_table, rules,
};

/// The `kind` of a player that is an outside program.
const COMMAND: &str = "command";

pub const COMMAND_EXAMPLE: &str = "command = [\"python3\", \"my_player.py\"]";

pub const NETWORK_KEYS: [&str; 2] = ["file", "checksum"];

/// The player that `[player]` names, with no weights yet. Paths are looked for in `directory`.
pub fn read(document: &Document, directory: &Path, loader: &dyn Loader) -> Result<Option<Player>> {
    let Some(table) = document.entry("player") else { return Ok(None) };
    let entries = table.table()?;
    let kind = match entries.iter().find(|entry| entry.key() == "kind") {
        Some(kind) if kind.text()?.eq_ignore_ascii_case(COMMAND) => return read_command(table, directory).map(Some),
        Some(kind) => kind.parse(str::parse)?,
        None => PlayerKind::BuiltIn(Kind::Alphabeta),
    };
    let mut search = Choice { kind: Some(kind), ..Choice::default() };
    for entry in entries.into_iter().filter(|entry| entry.key() != "kind") {
        match entry.key() {
            key if Budget::KEYS.contains(&key) => read_budget(entry, kind, &mut search.budget)?,
            key => {
                let setting = |text| {
                    kind.setting(key, text)
                        .map_err(|error| if key == "size" { rules::misplaced(key, error) } else { error })
                };
                search.settings.set(key, entry.parse(setting)?)
            }
        }
    }
    let mut player = match (kind, document.entry("heuristic")) {
        (PlayerKind::BuiltIn(kind), _) => Player::BuiltIn(PlayerSpec::new(kind).into()),
        (PlayerKind::Agent, Some(file)) => {
            Player::Agent(Agent::new(heuristic_table::read_python(file, directory, loader)?, loader)?)
        }
        (PlayerKind::Agent, None) => {
            let help = "name it under [heuristic], as in file = \"PlayerAI.py\"";
            return Err(table.blame_key(Error::input("an agent needs its file").help(help)));
        }
    };
    search.change_search(&mut player)?;
    Ok(Some(player))
}

/// Fills `budget`, which an earlier key must not have done.
pub fn read_budget(entry: Entry, kind: PlayerKind, budget: &mut Option<Budget>) -> Result<()> {
    if budget.is_some() {
        return Err(entry.blame_key(Budget::doubled()));
    }
    *budget = Some(entry.parse(|text| kind.check(Budget::parse(entry.key(), text)?))?);
    Ok(())
}

/// A weights file may leave out the command.
fn read_command(table: Entry, directory: &Path) -> Result<Player> {
    let mut line = CommandLine { words: Vec::new(), directory: directory.to_owned(), timeout: Duration::from_secs(60) };
    for entry in table.table()? {
        match entry.key() {
            "kind" => {}
            "command" => {
                line.words = entry.list(COMMAND_EXAMPLE)?.into_iter().map(Entry::text).collect::<Result<_>>()?
            }
            "directory" => line.directory = directory.join(entry.text()?),
            "timeout" => line.timeout = entry.parse(units::duration)?,
            _ => return Err(entry.unknown(["command", "directory", "timeout"])),
        }
    }
    Ok(Player::Command(Command { line, parameters: Values::default() }))
}

pub fn write(player: &Player) -> Table {
    let mut table = Table::new();
    table["kind"] = value(player.kind().map_or(COMMAND.to_owned(), |kind| kind.to_string()));
    table.extend(player.budget().map(|amount| (amount.key(), budget(amount))));
    match player {
        Player::BuiltIn(player) => {
            table.extend(numbers(&player.spec.settings));
            table.extend(player.endgames().map(|wanted| match wanted {
                Endgames::Any => (ENDGAMES.name, Value::from(true)),
                Endgames::Set(set) => (ENDGAMES.name, set.name.into()),
            }));
        }
        Player::Agent(_) | Player::Policy(_) => {}
        Player::Command(command) => table["command"] = value(command.line.words.iter().collect::<Array>()),
    }
    table
}

/// The table file that `[network]` names, if any. It is looked for in `directory`.
pub fn read_network(table: Entry, directory: &Path, loader: &dyn Loader) -> Result<Option<NetworkFile>> {
    let parse_checksum = |text| {
        let error = Error::input(format!("`{text}` is no checksum"));
        u32::from_str_radix(text, 16).map_err(|_| error.help("give eight hex digits, or leave the line out"))
    };
    let entries = table.table()?;
    let entry = |key: &str| entries.iter().copied().find(|entry| entry.key() == key);
    let Some(named) = entry("file") else { return Ok(None) };
    let checksum = entry("checksum").map(|checksum| checksum.parse(parse_checksum)).transpose()?;
    loader.name_network(&named.text()?, directory, checksum).map(Some).map_err(|error| named.blame(error))
}

/// The same, for a player that does not learn.
pub fn read_fixed_network(table: Entry, directory: &Path, loader: &dyn Loader) -> Result<NetworkFile> {
    if let Some(entry) = table.table()?.into_iter().find(|entry| !NETWORK_KEYS.contains(&entry.key())) {
        let help = "only an experiment with method = \"td\" under [search] learns; anything else names a `file`";
        return Err(entry.unknown(NETWORK_KEYS).help(help));
    }
    let error = Error::input("this network has no `file`").help("add a line such as file = \"network-1000.ntuple\"");
    read_network(table, directory, loader)?.ok_or_else(|| table.blame_key(error))
}

pub fn write_network(network: &NetworkFile) -> Table {
    [("file", network.file.clone()), ("checksum", format!("{:08x}", network.checksum))].into_iter().collect()
}

/// A whole number is written without a point, as people type it.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { Value::from(number as i64) } else { Value::from(number) }
}

pub(crate) fn numbers(values: &Values) -> impl Iterator<Item = (&str, Value)> {
    values.iter().map(|(name, value)| (name, number(value)))
}

/// The value that goes with [`Budget::key`].
pub fn budget(budget: Budget) -> Value {
    match budget {
        Budget::Depth(depth) => number(depth.into()),
        Budget::Nodes(count) | Budget::Playouts(count) => number(count as f64),
        Budget::Time(_) => budget.amount().into(),
    }
}
