//! The weights file, and the `[player]` table that it shares with experiments.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Values;
use base::units;
use engine::heuristic::parameters;
use engine::player::{Budget, Kind, PlayerSpec, settings};

use super::shipped_weights;
use crate::files::document::{Document, Entry};
use crate::files::text_file::read_text;

pub(super) const FORMAT: u64 = 1;

/// The `kind` of a player that is an outside program.
pub const COMMAND_KIND: &str = "command";

/// What a run folder calls its champion.
pub const BEST: &str = "best.toml";

#[derive(Debug, Clone, Default)]
pub struct WeightsFile {
    pub weights: Values,
    /// What the weights were tuned for. Its own weights are empty.
    pub player: Option<PlayerSpec>,
    /// Whether these are an outside program's own parameters, which no built-in player can use.
    pub for_program: bool,
}

impl WeightsFile {
    /// Opens a file, a run folder or a shipped name, in that order. Gives its text too, as TOML.
    pub fn open(source: &str) -> Result<(Self, String)> {
        let path = Path::new(source);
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
        let file = Self::parse(&document)?;
        let toml = if document.is_json() { file.to_toml(&document)? } else { text };
        Ok((file, toml))
    }

    /// What was read from `json`, as a weights file.
    fn to_toml(&self, json: &Document) -> Result<String> {
        #[derive(serde::Serialize)]
        struct Written<'a> {
            format: u64,
            weights: &'a Values,
            player: Option<serde_json::Value>,
            evidence: Option<serde_json::Value>,
        }
        let table = |key: &str| serde_json::from_str(json.entries().find(|entry| entry.key() == key)?.typed()).ok();
        let written =
            Written { format: FORMAT, weights: &self.weights, player: table("player"), evidence: table("evidence") };
        toml::to_string(&written).map_err(|error| {
            json.blame(Error::input(format!("a weights file cannot hold this: {error}")).help("leave out any `null`"))
        })
    }

    pub fn parse(document: &Document) -> Result<Self> {
        document.check_format(FORMAT)?;
        let mut file = Self::default();
        if let Some(entry) = document.entries().find(|entry| entry.key() == "parameters") {
            let error = Error::input("this is an experiment, not a weights file");
            return Err(entry.blame_key(error.help("run `tune2048 tune` on it, then use the run's folder")));
        }
        // `tune --json` and `log --json` print much else beside the weights.
        let is_run_summary = document.is_json() && document.entries().any(|entry| entry.key() == "run");
        let mut weights = Vec::new();
        for entry in document.entries() {
            match entry.key() {
                "format" | "evidence" => {}
                "player" if is_command(entry)? => file.for_program = true,
                "player" => file.player = Some(read_player(entry)?),
                "weights" => weights.extend(entry.table_as_typed()?),
                _ if is_run_summary => {}
                _ if entry.is_table() => return Err(entry.unknown(["weights", "player", "evidence"])),
                _ => weights.push(entry),
            }
        }
        for entry in weights {
            let (name, value) =
                if file.for_program { (entry.typed_key(), entry.number()?) } else { read_weight(entry)? };
            if file.weights.get(name).is_some() {
                return Err(entry.given_twice(name));
            }
            file.weights.set(name, value);
        }
        if file.weights.is_empty() && file.player.as_ref().is_none_or(|player| player.kind.uses_weights()) {
            let error = Error::input("this file holds no weights");
            return Err(document.blame(error.help("write lines such as `monotonicity = 10` under [weights]")));
        }
        Ok(file)
    }

    /// The weights, and the settings as `player.<name>`.
    pub fn values(&self) -> Values {
        self.player.as_ref().map_or(self.weights.clone(), |player| player.with(&self.weights).values())
    }
}

fn read_weight(entry: Entry) -> Result<(&'static str, f64)> {
    if entry.key().starts_with("player.") {
        let error = Error::input(format!("`{}` is a setting of a player, not a weight", entry.key()));
        return Err(
            entry.blame_key(error.help("name the run's folder in place of this file, or move it under [player]"))
        );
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
