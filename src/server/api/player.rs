//! The player that a request names, and its sliders.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Values;
use base::rules::{NamedRules, Rules};
use engine::heuristic::parameters;
use players::{Agent, BuiltIn, Choice, Chosen, Compiled, Evaluator, Key, Player, PlayerKind};
use serde::{Deserialize, Serialize};

use super::{Call, only_in_a_terminal, tuned};
use crate::analysis::sweep::Knob;
use crate::folder::Folder;
use crate::player;
use crate::server::drafts::{Draft, Settings};
use crate::system::confinement;
use crate::system::ledger::digest;
use crate::system::shell::shell_word;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlayerRequest {
    /// As a side of `compare` is named.
    pub name: String,
    /// For a draft: whether it has the numbers of the run that has tuned it.
    pub is_tuned: bool,
    /// As `--player` takes it. If it is empty, the weights' own search plays.
    pub search: String,
    /// What the sliders have set.
    pub changes: Values,
    /// In place of those that its file has.
    pub rules: Option<Rules>,
}

impl PlayerRequest {
    /// What the request and a draft's own settings say, apart from the weights.
    pub fn search(&self) -> Result<Choice> {
        let Settings { search, function, grid } = self.draft().map(|draft| draft.notes.settings).unwrap_or_default();
        let typed = [&self.search, &search].into_iter().map(|search| search.trim()).find(|search| !search.is_empty());
        Ok(Choice {
            rules: self.rules.map(NamedRules::from).unwrap_or_default(),
            function: Some(function.trim().to_owned()).filter(|function| !function.is_empty()),
            grid,
            ..typed.map_or(Ok(Choice::default()), str::parse)?
        })
    }

    pub fn draft(&self) -> Option<Draft> {
        Draft::open(Path::new(&self.name)).ok().filter(|draft| draft.path() == Path::new(&self.name))
    }

    /// A player that the engine plays by itself.
    pub fn resolve(&self) -> Result<Chosen> {
        let choice = self.choice()?;
        let mut chosen = player::resolve_unchecked(&choice)?;
        for (name, value) in self.changes.iter() {
            let knob = Knob::find(&chosen.player, name)?;
            chosen.player = knob.set(&chosen.player, knob.check(value)?);
        }
        refuse_to_play_python(&chosen, &choice)?;
        chosen.warnings.extend(player::check(&chosen.player)?);
        Ok(chosen)
    }

    fn choice(&self) -> Result<Choice> {
        let search = self.search()?;
        if let Some(draft) = self.draft() {
            // It is handed over, and not named: the ledger of named code must not get an entry at each pause in typing.
            let mut given = player::open_python(&self.name, search.grid_clues())?;
            if let (true, Player::BuiltIn(BuiltIn { evaluator: Evaluator::Heuristic(own), .. })) =
                (self.is_tuned, &mut given.player)
            {
                own.weights = tuned::carried_over(&draft, own)?.numbers;
            }
            return Ok(Choice { weights: Some(self.name.clone()), given: Some(given), ..search });
        }
        let named = player::contender(&self.name)?;
        let choice = match search.kind {
            // The page's list always names some weights, so they cannot be left out there.
            Some(PlayerKind::BuiltIn(kind)) if !kind.uses_weights() => search,
            Some(_) => Choice { weights: search.weights.clone().or(named.weights), ..search },
            None => Choice { rules: search.rules, ..named },
        };
        let Some(weights) = &choice.weights else { return Ok(choice) };
        if choice.kind == Some(PlayerKind::Agent) || Agent::path_in(weights).is_some() {
            let file = Agent::path_in(weights).unwrap_or(Path::new(weights)).display();
            let command = format!("tune2048 play --player {}", shell_word(format!("{}:{file}", PlayerKind::Agent)));
            return Err(only_in_a_terminal(&format!("{file} is an agent, which Python runs"), &command));
        }
        confinement::check(Path::new(weights))?;
        let run = Folder::new(weights);
        if run.experiment().is_ok_and(|experiment| matches!(experiment.player, Player::Command(_))) {
            let command = format!("tune2048 eval --weights {}", run.word());
            return Err(only_in_a_terminal(&format!("{weights} tunes an outside program"), &command));
        }
        Ok(choice)
    }
}

fn refuse_to_play_python(chosen: &Chosen, choice: &Choice) -> Result<()> {
    let weights = shell_word(chosen.source.as_deref().unwrap_or_default());
    refuse_other_programs(&chosen.player, &format!("tune2048 play --weights {weights}{}", choice.flags().concat()))
}

/// Refuses a player that the engine cannot play by itself. `command` runs it.
pub fn refuse_other_programs(player: &Player, command: &str) -> Result<()> {
    let heuristic = match player {
        Player::Command(_) | Player::Policy(_) => {
            return Err(only_in_a_terminal(&format!("this experiment runs {player}"), command));
        }
        Player::Agent(agent) => {
            return Err(only_in_a_terminal(
                &format!("{} is an agent, which Python runs", agent.python.name()),
                command,
            ));
        }
        Player::BuiltIn(player) => player.heuristic(),
    };
    let Some(heuristic) = heuristic else { return Ok(()) };
    let Some(refusal) = Compiled::of(heuristic)?.refusal(heuristic) else { return Ok(()) };
    let error = only_in_a_terminal(
        &format!("{}. So only Python can run {}", refusal.message(), heuristic.python.name()),
        command,
    );
    let help = [refusal.advice(), error.advice()].map(Option::unwrap_or_default).join(". Or, ");
    Err(refusal.place().cloned().into_iter().fold(error.help(help), Error::at))
}

#[derive(Serialize)]
struct Description {
    /// As `--player` takes it.
    search: String,
    rules: Rules,
    has_evaluation: bool,
    /// Changes with the player, as when its file is edited.
    revision: String,
    sliders: Vec<Slider>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Slider {
    /// As `changes` takes it.
    key: String,
    name: String,
    meaning: &'static str,
    value: f64,
    low: f64,
    high: f64,
    is_log: bool,
    is_whole: bool,
}

pub fn describe(call: &Call) -> Result<()> {
    let chosen = call.request::<PlayerRequest>()?.resolve()?;
    call.reply.send(&Description {
        search: chosen.player.to_string(),
        rules: chosen.player.rules(),
        has_evaluation: chosen.player.kind().is_some_and(PlayerKind::uses_weights),
        revision: digest(&[&serde_json::to_vec(&chosen.player).expect("a player is JSON")]),
        sliders: sliders(&chosen)?,
        warnings: chosen.warnings,
    })
}

/// Over the ranges that `sweep` would try: the user's own numbers, the terms' weights, and then the other parameters.
fn sliders(chosen: &Chosen) -> Result<Vec<Slider>> {
    let mut keys: Vec<String> = Vec::new();
    if let Some(heuristic) = chosen.player.heuristic() {
        let loaded = Compiled::of(heuristic)?;
        let own = loaded.constants.guess.parameters.iter().map(|parameter| &parameter.name);
        let functions = heuristic.functions.iter().filter(|name| heuristic.weights.get(name).is_some());
        keys.extend(functions.chain(own).map(|name| Key::Own(name).to_string()));
    }
    let terms: Vec<String> = chosen.player.summands().into_iter().map(|term| term.key).collect();
    let (weights, others): (Vec<&str>, Vec<&str>) = chosen
        .player
        .built_in()
        .into_iter()
        .flat_map(|player| player.spec.weights.iter())
        .map(|(name, _)| name)
        .partition(|name| terms.iter().any(|term| term == name));
    keys.extend(weights.into_iter().chain(others).map(|name| format!("weights.{name}")));

    let slider = |key: String| {
        let knob = Knob::find(&chosen.player, &key).ok()?;
        let span = knob.usual?;
        let built_in = key.strip_prefix("weights.").and_then(|name| parameters::find(name).ok());
        Some(Slider {
            name: knob.name,
            meaning: built_in.map_or("", |parameter| parameter.meaning),
            value: knob.present,
            low: span.low,
            high: span.high,
            is_log: span.is_log,
            is_whole: knob.is_whole,
            key,
        })
    };
    Ok(keys.into_iter().filter_map(slider).collect())
}
