//! The player that a request names, and its sliders.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Values;
use engine::heuristic::parameters;
use engine::player::{HEURISTIC_PREFIX, Heuristic, Kind};
use serde::{Deserialize, Serialize};

use super::{Call, only_in_a_terminal};
use crate::experiment::Subject;
use crate::files::weights_file::WeightsFile;
use crate::files::{Folder, confinement};
use crate::heuristic::{self, EVALUATE, GridClues, Loaded};
use crate::player::{Choice, Chosen};
use crate::shell::shell_word;
use crate::sweep::Knob;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlayerRequest {
    /// As a side of `compare` is named; or, with a `source`, what that is to be called.
    pub name: String,
    /// A heuristic that is in no file.
    pub source: Option<String>,
    /// As `--player` takes it. If it is empty, the weights' own search plays.
    pub search: String,
    /// What the sliders have set.
    pub changes: Values,
}

impl PlayerRequest {
    /// The heuristic of the Write view.
    pub fn draft(&self) -> Result<Option<Heuristic>> {
        let draft = self.source.clone().map(|source| Heuristic {
            source,
            file: self.name.clone(),
            functions: vec![EVALUATE.to_owned()],
            weights: Values::default(),
            grid: None,
            // The user has typed it, so it may be exported. The server itself starts no Python.
            may_run: true,
        });
        draft.map(|draft| GridClues::default().settle(draft)).transpose()
    }

    pub fn search(&self) -> Result<Choice> {
        if self.search.trim().is_empty() { Ok(Choice::default()) } else { self.search.trim().parse() }
    }

    /// A player that the engine plays by itself.
    pub fn resolve(&self) -> Result<Chosen> {
        let choice = self.choice()?;
        let mut chosen = choice.resolve_unchecked()?;
        for (name, value) in self.changes.iter() {
            let knob = Knob::find(&chosen, name)?;
            chosen.spec = knob.set(&chosen.spec, knob.check(value)?);
        }
        refuse_to_play_python(&chosen, &choice)?;
        chosen.warnings.extend(heuristic::check(&chosen.spec)?);
        Ok(chosen)
    }

    fn choice(&self) -> Result<Choice> {
        let search = self.search()?;
        if let Some(heuristic) = self.draft()? {
            let given = Some(WeightsFile { heuristic: Some(heuristic), ..WeightsFile::default() });
            return Ok(Choice { weights: Some(self.name.clone()), given, ..search });
        }
        let named = Choice::contender(&self.name)?;
        let choice = match search.kind {
            // The page's list always names some weights, so they cannot be left out there.
            Some(Kind::Montecarlo | Kind::Uct | Kind::Random) => search,
            Some(_) => Choice { weights: search.weights.clone().or(named.weights), ..search },
            None => named,
        };
        let Some(weights) = &choice.weights else { return Ok(choice) };
        if choice.kind == Some(Kind::Agent) || crate::agent::path_in(weights).is_some() {
            let file = weights.strip_prefix(crate::agent::PREFIX).unwrap_or(weights);
            let command = format!("tune2048 play --player {}", shell_word(format!("{}{file}", crate::agent::PREFIX)));
            return Err(only_in_a_terminal(&format!("{file} is an agent, which Python runs"), &command));
        }
        confinement::check(Path::new(weights))?;
        let run = Folder::new(weights);
        if run.experiment().is_ok_and(|experiment| matches!(experiment.subject, Subject::Program(_))) {
            let command = format!("tune2048 eval --weights {}", run.word());
            return Err(only_in_a_terminal(&format!("{weights} tunes an outside program"), &command));
        }
        Ok(choice)
    }
}

fn refuse_to_play_python(chosen: &Chosen, choice: &Choice) -> Result<()> {
    let Some(heuristic) = &chosen.spec.heuristic else { return Ok(()) };
    let weights = shell_word(chosen.source.as_deref().unwrap_or_default());
    refuse_python(heuristic, &format!("tune2048 play --weights {weights}{}", choice.flags().concat()))
}

/// Refuses an agent, and a heuristic that does not compile. `command` runs it.
pub fn refuse_python(heuristic: &Heuristic, command: &str) -> Result<()> {
    if heuristic.is_agent() {
        return Err(only_in_a_terminal(&format!("{} is an agent, which Python runs", heuristic.name()), command));
    }
    let Some(refusal) = Loaded::of(heuristic)?.refusal(heuristic) else { return Ok(()) };
    let error =
        only_in_a_terminal(&format!("{}. So only Python can run {}", refusal.message(), heuristic.name()), command);
    let help = [refusal.advice(), error.advice()].map(Option::unwrap_or_default).join(". Or, ");
    Err(refusal.place().cloned().into_iter().fold(error.help(help), Error::at))
}

#[derive(Serialize)]
struct Description {
    /// As `--player` takes it.
    search: String,
    has_evaluation: bool,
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
        search: chosen.spec.to_string(),
        has_evaluation: chosen.spec.kind.uses_weights(),
        sliders: sliders(&chosen)?,
        warnings: chosen.warnings,
    })
}

/// Over the ranges that `sweep` would try: the user's own numbers, the terms' weights, and then the other parameters.
fn sliders(chosen: &Chosen) -> Result<Vec<Slider>> {
    let mut keys: Vec<String> = Vec::new();
    if let Some(heuristic) = &chosen.spec.heuristic {
        let loaded = Loaded::of(heuristic)?;
        let own = loaded.constants.parameters.iter().map(|parameter| &parameter.name);
        let functions = heuristic.functions.iter().filter(|name| heuristic.weights.get(name).is_some());
        keys.extend(functions.chain(own).map(|name| format!("{HEURISTIC_PREFIX}{name}")));
    }
    let terms: Vec<String> = heuristic::terms(&chosen.spec).into_iter().map(|term| term.key).collect();
    let (weights, others): (Vec<&str>, Vec<&str>) =
        chosen.spec.weights.iter().map(|(name, _)| name).partition(|name| terms.iter().any(|term| term == name));
    keys.extend(weights.into_iter().chain(others).map(|name| format!("weights.{name}")));

    let slider = |key: String| {
        let knob = Knob::find(chosen, &key).ok()?;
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
