//! The weights file, and the `[player]` table that it shares with experiments.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Values;
use base::units;
use engine::heuristic::{formula, parameters};
use engine::player::{Budget, Heuristic, Kind, NetworkFile, PlayerSpec, settings};
use toml_edit::{DocumentMut, value};

use super::{heuristic_table, network_file, network_table, shipped_weights, tables};
use crate::agent;
use crate::files::document::{Document, Entry};
use crate::files::text_file::read_text;
use crate::heuristic::{GridClues, Loaded};

pub(super) const FORMAT: u64 = 1;

/// The `kind` of a player that is an outside program.
pub const COMMAND_KIND: &str = "command";

/// What a run folder calls its champion.
pub const BEST: &str = "best.toml";

#[derive(Debug, Clone, Default)]
pub struct WeightsFile {
    pub weights: Values,
    pub heuristic: Option<Heuristic>,
    pub network: Option<NetworkFile>,
    /// What the weights were tuned for. Its own weights are empty.
    pub player: Option<PlayerSpec>,
    /// Whether these are an outside program's own parameters, which no built-in player can use.
    pub for_program: bool,
}

impl WeightsFile {
    /// Opens a file, a run folder or a shipped name, in that order. Gives its text too, as TOML.
    pub fn open(source: &str) -> Result<(Self, String)> {
        Self::open_with(source, GridClues::default())
    }

    pub fn open_with(source: &str, clues: GridClues) -> Result<(Self, String)> {
        if let Some(path) = agent::path_in(source) {
            return Self::of_agent(path).map(Self::with_toml);
        }
        let path = Path::new(source);
        if heuristic_table::is_python(path) && !path.is_dir() {
            let file = Self { heuristic: Some(heuristic_table::open(path, clues)?), ..Self::default() };
            return file.checked().map(Self::with_toml);
        }
        if network_file::is_table_file(path) && !path.is_dir() {
            let file = Self::of_network(network_file::identify(network_file::find(source, Path::new(""))?)?);
            return Ok(file.with_toml());
        }
        let (name, text) = match shipped_weights::text(source) {
            _ if path.is_file() || path.join(BEST).exists() => {
                let file = if path.is_dir() { path.join(BEST) } else { path.to_owned() };
                (file.display().to_string(), read_text(&file)?)
            }
            Some(text) => (source.to_owned(), text.to_owned()),
            None if path.is_dir() => {
                let error = Error::input(format!("the folder {source} holds no {BEST}"));
                return Err(error.help("name a weights file, or the folder of one run, such as runs/quick"));
            }
            None if path.exists() => (source.to_owned(), read_text(path)?),
            None => return Err(shipped_weights::not_found(source)),
        };
        let document = Document::parse(&name, &text)?;
        let file = Self::parse_with(&document, clues)?;
        // A heuristic or a network that is only named would be left behind by a copy of the text.
        let names_a_file =
            document.entries().any(|entry| entry.key() == "heuristic" && !heuristic_table::has(entry, "source"));
        let names_tables = file.network.as_ref().is_some_and(|network| network.file != network_file::SHIPPED_NAME);
        // So would a form of the grid that was settled just now.
        let has_new_grid = file.heuristic.as_ref().is_some_and(|heuristic| heuristic.grid.is_some())
            && (clues.named.is_some()
                || document.entry("heuristic").is_some_and(|it| !heuristic_table::has(it, "grid")));
        let toml = match document.is_json() || names_a_file || names_tables || has_new_grid {
            true => file.to_document().to_string(),
            false => text,
        };
        Ok((file, toml))
    }

    fn with_toml(self) -> (Self, String) {
        let toml = self.to_document().to_string();
        (self, toml)
    }

    pub fn of_agent(path: &Path) -> Result<Self> {
        let heuristic = Some(agent::read_file(path)?);
        Self { heuristic, player: Some(PlayerSpec::new(Kind::Agent)), ..Self::default() }.checked()
    }

    fn of_network(network: NetworkFile) -> Self {
        Self { network: Some(network), player: Some(network_player()), ..Self::default() }
    }

    /// All of a file but its evidence.
    pub fn to_document(&self) -> DocumentMut {
        let mut document = DocumentMut::new();
        document["format"] = value(FORMAT as i64);
        if !self.weights.is_empty() || self.heuristic.is_none() && self.network.is_none() {
            document["weights"] = tables::numbers(&self.weights).into();
        }
        if let Some(heuristic) = &self.heuristic {
            let weights = tables::numbers(&heuristic.weights);
            // What Python runs may import the files beside it.
            let file = if Loaded::needs_python(heuristic) { &heuristic.file } else { heuristic.name() };
            document["heuristic"] = heuristic_table::write(heuristic, file, "weights", weights).into();
        }
        if let Some(network) = &self.network {
            document["network"] = network_table::write(Some(network), None).into();
        }
        if let Some(player) = &self.player {
            document["player"] = tables::built_in_player(player).into();
        }
        document
    }

    /// Refuses a heuristic that no Python could run.
    fn checked(self) -> Result<Self> {
        self.heuristic.as_ref().map(Loaded::of).transpose()?;
        Ok(self)
    }

    pub fn has_an_evaluation(&self) -> bool {
        !self.weights.is_empty() || self.heuristic.is_some() || self.network.is_some()
    }

    pub fn parse(document: &Document) -> Result<Self> {
        Self::parse_with(document, GridClues::default())
    }

    pub fn parse_with(document: &Document, clues: GridClues) -> Result<Self> {
        document.check_format(FORMAT)?;
        let mut file = Self::default();
        if let Some(entry) = document.entry("parameters") {
            let error = Error::input("this is an experiment, not a weights file");
            return Err(entry.blame_key(error.help("run `tune2048 tune` on it, then use the run's folder")));
        }
        // `tune --json` and `log --json` print much else beside the weights.
        let is_run_summary = document.is_json() && document.entries().any(|entry| entry.key() == "run");
        let player = document.entry("player").filter(|&entry| is_command(entry).is_ok_and(|is_command| !is_command));
        let is_agent = player.map(read_player).transpose()?.is_some_and(|player| player.kind == Kind::Agent);
        let mut weights = Vec::new();
        for entry in document.entries() {
            match entry.key() {
                "format" | "evidence" => {}
                "player" if is_command(entry)? => file.for_program = true,
                "player" => file.player = Some(read_player(entry)?),
                "weights" => weights.extend(entry.table_as_typed()?),
                "heuristic" => file.heuristic = Some(read_heuristic(entry, document, is_agent, clues)?),
                "network" => file.network = Some(network_table::read_fixed(entry, document.directory())?),
                _ if is_run_summary => {}
                _ if entry.is_table() => {
                    return Err(entry.unknown(["weights", "heuristic", "network", "player", "evidence"]));
                }
                _ => weights.push(entry),
            }
        }
        // A learning run's one number is the generation of its tables.
        weights.retain(|entry| !(is_run_summary && file.network.is_some() && entry.key() == tuner::NETWORK));
        for entry in weights {
            if file.heuristic.as_ref().is_some_and(|own| heuristic_table::defines(own, entry.typed_key())) {
                let error =
                    Error::input(format!("`{}` is a name of your own, and no built-in weight", entry.typed_key()));
                let help =
                    format!("move it under [heuristic.weights]; in Python, call it heuristic.{}", entry.typed_key());
                parameters::find(entry.key()).map_err(|_| entry.blame_key(error.help(help)))?;
            }
            let (name, value) =
                if file.for_program { (entry.typed_key(), entry.number()?) } else { read_weight(entry)? };
            if file.weights.get(name).is_some() {
                return Err(entry.given_twice(name));
            }
            if file.network.is_some() {
                refuse_beside_a_network(name).map_err(|error| entry.blame_key(error))?;
            }
            file.weights.set(name, value);
        }
        if let Some(table) = document.entries().find(|entry| entry.key() == "heuristic" && file.network.is_some()) {
            return Err(table.blame_key(only_a_network("a heuristic")));
        }
        if file.network.is_some() {
            file.player.get_or_insert_with(network_player);
        }
        if !file.has_an_evaluation() && file.player.as_ref().is_none_or(|player| player.kind.uses_weights()) {
            let error = Error::input("this file holds no weights");
            return Err(document.blame(error.help("write lines such as `monotonicity = 10` under [weights]")));
        }
        file.checked()
    }

    /// The weights, with the settings as `player.<name>` and the user's own as `heuristic.<name>`.
    pub fn values(&self) -> Values {
        let player = self.player.clone().unwrap_or(PlayerSpec::new(Kind::Alphabeta));
        PlayerSpec { weights: self.weights.clone(), heuristic: self.heuristic.clone(), ..player }.values()
    }
}

/// What plays a network that names no player. With `--depth` it looks further.
pub fn network_player() -> PlayerSpec {
    PlayerSpec { budget: Some(Budget::Depth(1)), ..PlayerSpec::new(Kind::Expectimax) }
}

pub fn only_a_network(other: &str) -> Error {
    Error::input(format!("a network is the whole evaluation, so {other} cannot be added to it"))
        .help("leave one of the two out; the search's own weights, such as `death` and `margin`, do go with a network")
}

pub fn refuse_beside_a_network(weight: &str) -> Result<()> {
    if formula::is_part_of_a_term(weight) { Err(only_a_network(&format!("`{weight}`"))) } else { Ok(()) }
}

fn read_heuristic(table: Entry, document: &Document, is_agent: bool, clues: GridClues) -> Result<Heuristic> {
    let mut table = heuristic_table::read(table, &["weights"], document.directory())?;
    if is_agent {
        table.heuristic.functions.clear();
    }
    table.settle_grid(document, clues)?;
    let mut heuristic = Heuristic { may_run: false, ..table.heuristic };
    for (name, entry) in table.entries {
        heuristic.weights.set(&name, entry.number()?);
    }
    Ok(heuristic)
}

fn read_weight(entry: Entry) -> Result<(&'static str, f64)> {
    if entry.key().starts_with("player.") || entry.key().starts_with("heuristic.") {
        let error = Error::input(format!("`{}` belongs to a run's player, and is no built-in weight", entry.key()));
        return Err(entry.blame_key(
            error.help("name the run's folder in place of this file, or move it under [player] or [heuristic.weights]"),
        ));
    }
    let parameter = parameters::find(entry.key()).map_err(|error| entry.blame_key(error))?;
    let value = entry.parse(|text| parameter.check(units::number(parameter.name, text)?))?;
    Ok((parameter.name, value))
}

pub fn is_command(player: Entry) -> Result<bool> {
    let kind = player.table()?.into_iter().find(|entry| entry.key() == "kind");
    Ok(kind.map(Entry::text).transpose()?.is_some_and(|kind| kind.eq_ignore_ascii_case(COMMAND_KIND)))
}

pub fn read_player(table: Entry) -> Result<PlayerSpec> {
    let entries = table.table()?;
    let kind = entries.iter().find(|entry| entry.key() == "kind");
    let kind = kind.map_or(Ok(Kind::Alphabeta), |entry| entry.parse(shipped_weights::parse_kind))?;
    let mut spec = PlayerSpec::new(kind);
    let mut budget = None;
    for entry in entries {
        match entry.key() {
            "kind" => {}
            key if Budget::KEYS.contains(&key) => read_budget(entry, kind, &mut budget)?,
            key => {
                let setting = settings::find(kind, key).map_err(|error| entry.blame_key(error))?;
                spec.settings.set(key, entry.parse(|text| setting.check(units::number_or_switch(key, text)?))?);
            }
        }
    }
    Ok(PlayerSpec { budget: budget.or(spec.budget), ..spec })
}

/// Fills `budget`, which an earlier key must not have done.
pub fn read_budget(entry: Entry, kind: Kind, budget: &mut Option<Budget>) -> Result<()> {
    if budget.is_some() {
        return Err(entry.blame_key(Budget::doubled()));
    }
    *budget = Some(entry.parse(|text| kind.check(Budget::parse(entry.key(), text)?))?);
    Ok(())
}
