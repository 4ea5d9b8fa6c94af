//! A weights file: a player as text. It may leave the search open.

use base::error::{Error, Result};
use base::parameter::Values;
use base::units;
use engine::heuristic::parameters;
use engine::player::{Kind, PlayerSpec};
use toml_edit::{DocumentMut, Table, value};

use crate::document::{Document, Entry};
use crate::heuristic_table::{self, Reading};
use crate::player_table::{self, numbers};
use crate::{BuiltIn, Chosen, Compiled, GridClues, Key, Loader, Player, rules};

pub const FORMAT: u64 = 1;

const TABLES: [&str; 6] = ["weights", rules::TABLE, "heuristic", "network", "player", "evidence"];

pub fn parse(document: &Document, clues: GridClues, loader: &dyn Loader) -> Result<Chosen> {
    document.check_format(FORMAT)?;
    if let Some(entry) = document.entry("parameters") {
        let error = Error::input("this is an experiment, not a weights file");
        return Err(entry.blame_key(error.help("run `tune2048 tune` on it, then use the run's folder")));
    }
    let weights = weight_entries(document)?;
    let clues = GridClues { rules: clues.rules.over(rules::read(document)?).into(), ..clues };
    let directory = document.directory();
    let named = player_table::read(document, directory, loader)?;
    let is_specified = named.is_some() || document.entry("network").is_some();
    let mut player = named.unwrap_or_else(|| Player::BuiltIn(usual_search(document)));

    let mut values = Values::default();
    for (name, entry) in
        heuristic_table::read(document, &mut player, &Reading { tables: &["weights"], directory, clues, loader })?
    {
        values.set(&Key::Own(&name).to_string(), entry.number()?);
    }
    if let (Some(table), Player::BuiltIn(player)) = (document.entry("network"), &mut player) {
        let network = player_table::read_fixed_network(table, directory, loader)?;
        player.set_network(network).map_err(|error| document.blame_table("heuristic", error))?;
    }
    if let Player::BuiltIn(player) = &mut player
        && weights.iter().any(|entry| entry.key() == parameters::TRUST.name)
    {
        player.expect_trust();
    }
    for entry in weights {
        let (name, value) = read_weight(entry, &player)?;
        if values.get(name).is_some() {
            return Err(entry.given_twice(name));
        }
        values.set(name, value);
    }
    let mut player = player.with(&values);
    player.change_rules(clues.rules)?;
    if player.built_in().is_some_and(|player| player.spec.kind.uses_weights() && !player.has_an_evaluation()) {
        let error = Error::input("this file holds no weights");
        return Err(document.blame(error.help("write lines such as `monotonicity = 10` under [weights]")));
    }
    player.heuristic().map(Compiled::of).transpose()?;
    Ok(Chosen::unnamed(player, is_specified))
}

/// A heuristic is played as `tune` would tune it, and a network needs no search.
fn usual_search(document: &Document) -> BuiltIn {
    match (document.entry("heuristic"), document.entry("network")) {
        (Some(_), _) => BuiltIn::at_depth(Kind::Alphabeta, 2),
        (None, Some(_)) => BuiltIn::at_depth(Kind::Expectimax, 1),
        (None, None) => PlayerSpec::new(Kind::Alphabeta).into(),
    }
}

/// Those under `[weights]`, and those before any header.
fn weight_entries(document: &Document) -> Result<Vec<Entry<'_>>> {
    // `tune --json` and `log --json` print much else beside the weights.
    let is_run_summary = document.is_json() && document.entry("run").is_some();
    let mut weights = Vec::new();
    for entry in document.entries() {
        match entry.key() {
            "weights" => weights.extend(entry.table_as_typed()?),
            key if key == "format" || TABLES.contains(&key) || is_run_summary => {}
            _ if entry.is_table() => return Err(entry.unknown(TABLES)),
            _ => weights.push(entry),
        }
    }
    // Among the weights of a run that learns, they print the generation of its tables.
    weights.retain(|entry| !(is_run_summary && entry.key() == "network" && document.entry("network").is_some()));
    Ok(weights)
}

fn read_weight<'a>(entry: Entry<'a>, player: &Player) -> Result<(&'a str, f64)> {
    let refuse = |message: String, help: &str| Err(entry.blame_key(Error::input(message).help(help)));
    let typed = entry.typed_key();
    let is_own =
        || player.constants().ok().flatten().is_some_and(|own| heuristic_table::check_name(typed, &own.script).is_ok());
    let parameter = match (player, Key::parse(entry.key()), parameters::find(entry.key())) {
        (Player::Command(_), ..) => return Ok((typed, entry.number()?)),
        (_, Key::Setting(_) | Key::Own(_), _) => {
            let help = "name the run's folder in place of this file, or move it under [player] or [heuristic.weights]";
            return refuse(format!("`{}` belongs to a run's player, and is no built-in weight", entry.key()), help);
        }
        (.., Err(_)) if is_own() => {
            let help = format!("move it under [heuristic.weights]; in Python, call it {}", Key::Own(typed));
            return refuse(format!("`{typed}` is a name of your own, and no built-in weight"), &help);
        }
        (.., found) => found.map_err(|error| entry.blame_key(rules::misplaced(entry.key(), error)))?,
    };
    // Weights for a search that takes none can still be played by another.
    if player.built_in().is_none_or(|player| player.spec.kind.uses_weights()) {
        player.parameter(parameter.name).map_err(|error| entry.blame_key(error))?;
    }
    Ok((parameter.name, entry.parse(|text| parameter.check(units::number(parameter.name, text)?))?))
}

/// All of a file but its evidence.
pub fn write(player: &Player, names_its_search: bool) -> DocumentMut {
    let none = Values::default();
    let (weights, own) = match player {
        Player::BuiltIn(player) => (&player.spec.weights, player.heuristic().map_or(&none, |own| &own.weights)),
        Player::Agent(agent) => (&none, &agent.numbers),
        Player::Command(command) => (&command.parameters, &none),
        Player::Policy(_) => (&none, &none),
    };
    let mut document = DocumentMut::new();
    document["format"] = value(FORMAT as i64);
    document.extend(rules::write(player.rules()));
    if !weights.is_empty() || player.python().is_none() && player.network().is_none() {
        document["weights"] = numbers(weights).collect::<Table>().into();
    }
    if let Some(mut table) = heuristic_table::write(player, "weights", numbers(own).collect()) {
        // Only what Python runs may import the files beside it. It runs an agent, even if its heuristic compiles.
        if let Some(compiled) = player.heuristic().filter(|it| !it.needs_python() && !it.is_in_an_agent()) {
            table["file"] = value(compiled.python.name());
        }
        document["heuristic"] = table.into();
    }
    if let Some(network) = player.network() {
        document["network"] = player_table::write_network(network).into();
    }
    if names_its_search {
        document["player"] = player_table::write(player).into();
    }
    document
}
