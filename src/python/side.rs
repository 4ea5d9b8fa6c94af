//! Weights or a player, as Python names them.

use base::error::{Error, Result};
use base::rules::{NamedRules, Rules};
use engine::player::{Kind, settings};
use players::document::Document;
use players::{Choice, Chosen, GridClues, Heuristic, Player, PlayerKind, Policy, weights_file};
use pyo3::prelude::*;

use super::errors::{Raised, WEIGHTS_DICT};
use super::from_json;
use crate::player::{self, Disk};

/// A `tune2048._weights.Side`. It has at most one of `name`, `document`, `resolved` and `policy`.
#[derive(FromPyObject)]
pub struct SideArgument {
    /// What results call it.
    pub label: String,
    name: Option<String>,
    /// A weights file, as JSON.
    document: Option<String>,
    /// A [`Chosen`] as JSON.
    resolved: Option<String>,
    /// The number and the function of a `Policy`.
    pub policy: Option<(u64, Py<PyAny>)>,
    /// A dict's `player.*` keys, if it names no player.
    settings: Vec<(String, String)>,
    run_python: bool,
    grid: Option<String>,
    size: Option<String>,
    fours: Option<String>,
}

impl SideArgument {
    /// The player, if this is a `Player` or a `Policy`.
    pub fn resolved(&self) -> Result<Option<Chosen>> {
        let player =
            |&(number, _): &(u64, _)| Player::Policy(Policy { name: self.label.clone(), number, rules: Rules::USUAL });
        let policy = self.policy.as_ref().map(|policy| Chosen::unnamed(player(policy), true));
        let mut chosen: Option<Chosen> = self.resolved.as_deref().map(from_json).transpose()?.or(policy);
        chosen.iter_mut().try_for_each(|chosen| chosen.player.change_rules(self.rules()?))?;
        Ok(chosen)
    }

    fn rules(&self) -> Result<NamedRules> {
        NamedRules::parse(self.size.as_deref(), self.fours.as_deref())
    }

    /// As `--weights` reads a name, unless that has settings. `kind` is the player that these weights are given to.
    pub fn as_weights(&self, kind: Option<PlayerKind>) -> Result<Choice> {
        let mut choice = self.with_options(match &self.name {
            Some(name) if name.contains('=') => player::contender(name)?,
            name => Choice { weights: name.clone(), ..Choice::default() },
        })?;
        if let Some(document) = &self.document {
            choice.given =
                Some(weights_file::parse(&Document::parse(WEIGHTS_DICT, document)?, choice.grid_clues(), &Disk)?);
            choice.weights = Some(self.label.clone());
        }
        if !self.settings.is_empty() {
            choice.kind = kind.or_else(|| self.kind_with_the_settings().map(PlayerKind::BuiltIn));
        }
        for (key, value) in &self.settings {
            choice.set(key, value).map_err(|error| error.about(format!("weights[\"player.{key}\"]")))?;
        }
        Ok(choice)
    }

    /// As `compare` reads a name.
    pub fn as_contender(&self, kind: Option<PlayerKind>) -> Result<Choice> {
        match (&self.name, self.resolved()?) {
            (Some(name), _) => self.with_options(player::contender(name)?),
            (None, Some(chosen)) => Ok(choice_of(chosen)),
            (None, None) => self.as_weights(kind),
        }
    }

    fn with_options(&self, choice: Choice) -> Result<Choice> {
        Ok(Choice {
            run_python: self.run_python,
            rules: self.rules()?,
            grid: self.grid.as_deref().map(str::parse).transpose()?,
            ..choice
        })
    }

    fn kind_with_the_settings(&self) -> Option<Kind> {
        let has_all = |kind: &Kind| self.settings.iter().all(|(key, _)| settings::find(*kind, key).is_ok());
        [Kind::Alphabeta].into_iter().chain(Kind::ALL).find(has_all)
    }
}

/// The choice that leaves nothing unsaid, and needs no file.
fn choice_of(chosen: Chosen) -> Choice {
    let Chosen { player, source, .. } = &chosen;
    Choice {
        kind: player.kind(),
        budget: player.budget(),
        weights: source.clone(),
        given: Some(chosen),
        ..Choice::default()
    }
}

/// The tables of a weights file, as JSON.
#[pyfunction]
pub fn read_weights(file: &str) -> Result<String, Raised> {
    let player::Opened { chosen, toml: text } = player::open(file, GridClues::default())?;
    let mut tables: toml::Table = text.parse().map_err(|error| Error::input(format!("{file}: {error}")))?;
    // As a dict, the copy from an early run would pass for a new heuristic, whose form is still open.
    if let Some(form) = chosen.player.heuristic().and_then(Heuristic::form)
        && let Some(toml::Value::Table(heuristic)) = tables.get_mut("heuristic")
    {
        heuristic.insert("grid".to_owned(), form.name().into());
    }
    Ok(crate::report::json::text(&tables))
}
