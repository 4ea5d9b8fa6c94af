//! From what the user asked for to a whole player: what is left unsaid comes from the weights file, then from defaults.

use std::path::Path;
use std::str::FromStr;

use base::error::{Error, Result};
use base::parameter::Values;
use base::units;
use base::units::plain_key;
use engine::heuristic::parameters;
use engine::player::{Budget, GridForm, Heuristic, Kind, PlayerSpec, settings};

use super::program_run;
use crate::agent;
use crate::arena::Contestant;
use crate::consent::Code;
use crate::experiment::Program;
use crate::files::document::Document;
use crate::files::weights_file::WeightsFile;
use crate::files::{heuristic_table, shipped_weights};
use crate::heuristic::GridClues;

/// A heuristic that names no player is played as `tune` would tune it.
const HEURISTIC_BUDGET: Budget = Budget::Depth(2);

#[derive(Debug, Clone, Default)]
pub struct Choice {
    pub kind: Option<Kind>,
    pub budget: Option<Budget>,
    pub settings: Values,
    /// A weights file, a Python file, a run folder or a shipped name.
    pub weights: Option<String>,
    /// Weights that are in no file. `weights` then only says what they are called.
    pub given: Option<WeightsFile>,
    /// The form of a heuristic's grid, if the user has named it.
    pub grid: Option<GridForm>,
    /// Whether the code in a weights file may run: an agent, a heuristic that does not compile, or another's program.
    pub run_python: bool,
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Chosen {
    pub spec: PlayerSpec,
    /// Where the weights came from, if the player has any.
    pub source: Option<String>,
    /// Whether the user or the weights file named the kind of player.
    pub is_specified: bool,
    pub warnings: Vec<String>,
    /// An outside program that plays whole games by itself. Of `spec` it has only the weights.
    #[serde(default)]
    pub program: Option<Program>,
}

/// `expectimax`, or `expectimax:depth=3,cutoff=0.001,weights=runs/mine`. The weights come last: the rest is their path.
/// `agent:FILE` is short for `agent:weights=FILE`.
impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let kind = shipped_weights::parse_kind(kind)?;
        let mut choice = Self { kind: Some(kind), ..Self::default() };
        let is_key = |(key, _): (&str, &str)| key == "weights" || Budget::KEYS.contains(&key);
        if kind == Kind::Agent && !rest.is_empty() && !rest.split_once('=').is_some_and(is_key) {
            return Ok(Self { weights: Some(rest.to_owned()), ..choice });
        }
        while !rest.is_empty() {
            let Some((key, tail)) = rest.split_once('=') else {
                let error = Error::input(format!("`{rest}` in `{text}` has no value"));
                return Err(error.help("write it as in expectimax:depth=3,weights=runs/quick"));
            };
            let key = plain_key(key);
            // A comma belongs to a path unless another `key=` follows it.
            let goes_on = |(_, next): &(&str, &str)| key != "weights" || next.contains('=');
            let (value, next) = tail.split_once(',').filter(goes_on).unwrap_or((tail, ""));
            choice.set(&key, value)?;
            rest = next;
        }
        Ok(choice)
    }
}

impl Choice {
    /// Sets the weights, a budget or a setting of the kind that was chosen.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let kind = self.kind.unwrap_or(Kind::Alphabeta);
        match key {
            "weights" => self.weights = Some(value.to_owned()),
            key if Budget::KEYS.contains(&key) && self.budget.is_some() => return Err(Budget::doubled()),
            key if Budget::KEYS.contains(&key) => self.budget = Some(kind.check(Budget::parse(key, value)?)?),
            key => self.settings.set(key, settings::find(kind, key)?.check(units::number_or_switch(key, value)?)?),
        }
        Ok(())
    }

    /// One side of a comparison: weights, or a player as [`Choice::from_str`] reads it.
    pub fn contender(text: &str) -> Result<Self> {
        let names_player = text.split(':').next().is_some_and(|kind| kind.parse::<Kind>().is_ok());
        if names_player && !Path::new(text).exists()
            || text.contains(':') && text.contains('=') && !Path::new(text).exists()
        {
            return text.parse();
        }
        Ok(Self { weights: Some(text.to_owned()), ..Self::default() })
    }

    /// The kind, budget, settings and grid as flags of a command, each after a space.
    pub fn flags(&self) -> Vec<String> {
        let settings: Vec<String> = self.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let settings = if settings.is_empty() { String::new() } else { format!(":{}", settings.join(",")) };
        let player = self.kind.map(|kind| format!(" --player {kind}{settings}"));
        let budget = self.budget.map(|budget| format!(" --{} {}", budget.key(), budget.amount()));
        player.into_iter().chain(budget).chain(self.grid.map(|form| format!(" --grid {form}"))).collect()
    }

    /// Fills in from `shared` what this leaves unsaid and its player can use.
    pub fn or(mut self, shared: &Self) -> Self {
        if self.kind.is_none() || self.kind == shared.kind {
            self.settings = shared.settings.iter().chain(self.settings.iter()).collect();
        }
        self.kind = self.kind.or(shared.kind);
        self.run_python |= shared.run_python;
        self.grid = self.grid.or(shared.grid);
        // A side may be shipped weights that name their player, such as `greedy`.
        let has_more = shared.budget.is_some() || shared.weights.is_some();
        let own_kind = self
            .kind
            .or_else(|| has_more.then(|| self.resolve_unchecked().ok()).flatten().map(|chosen| chosen.spec.kind));
        self.budget =
            self.budget.or(shared.budget.filter(|&budget| own_kind.is_none_or(|kind| kind.check(budget).is_ok())));
        self.weights = self.weights.or(shared.weights.clone().filter(|_| own_kind.is_none_or(Kind::uses_weights)));
        self
    }

    pub fn resolve(&self) -> Result<Chosen> {
        let mut chosen = self.resolve_unchecked()?;
        self.refuse_idle_grid(chosen.spec.heuristic.iter())?;
        chosen.warnings.extend(crate::heuristic::check(&chosen.spec)?);
        Ok(chosen)
    }

    /// Refuses `--grid` if none of these takes a grid.
    pub fn refuse_idle_grid<'a>(&self, mut heuristics: impl Iterator<Item = &'a Heuristic>) -> Result<()> {
        if self.grid.is_some() && heuristics.all(Heuristic::is_agent) {
            let error = Error::input("only a heuristic in Python has a form of the grid, and there is none here");
            return Err(error.help("leave out --grid"));
        }
        Ok(())
    }

    pub fn grid_clues(&self) -> GridClues<'static> {
        GridClues { may_run: self.run_python, ..GridClues::named(self.grid) }
    }

    /// For whole games, which the run of an outside program can play too.
    pub fn resolve_side(&self) -> Result<Chosen> {
        program_run::open(self)?.map_or_else(|| self.resolve(), Ok)
    }

    fn open_weights(&self) -> Result<Option<WeightsFile>> {
        let Some(source) = self.weights.as_ref().filter(|_| self.given.is_none()) else {
            return Ok(self.given.clone());
        };
        if self.kind == Some(Kind::Agent) && heuristic_table::is_python(source) && agent::path_in(source).is_none() {
            return WeightsFile::of_agent(Path::new(source)).map(Some);
        }
        WeightsFile::open_with(source, self.grid_clues()).map(|(file, _)| Some(file))
    }

    /// Runs no Python, and so leaves open whether a heuristic can be played.
    pub fn resolve_unchecked(&self) -> Result<Chosen> {
        let file = self.open_weights()?;
        let tuned_for = file.as_ref().and_then(|file| file.player.as_ref());
        let kind = self.kind.or(tuned_for.map(|player| player.kind)).unwrap_or(Kind::Alphabeta);

        let is_specified = self.kind.is_some() || tuned_for.is_some();

        let mut spec = PlayerSpec::new(kind);
        let has_heuristic = file.as_ref().is_some_and(|file| file.heuristic.is_some());
        let files_budget = tuned_for.and_then(|player| player.budget).or(has_heuristic.then_some(HEURISTIC_BUDGET));
        let files_budget = files_budget.filter(|&budget| kind.check(budget).is_ok());
        spec.budget = self.budget.map(|budget| kind.check(budget)).transpose()?.or(files_budget).or(spec.budget);

        let (file, source) = match (file, shipped_weights::best_for(kind, spec.budget)) {
            (Some(file), _) => (file, self.weights.clone()),
            (None, Some(name)) => {
                let document = Document::parse(name, shipped_weights::text(name).unwrap_or_default())?;
                (WeightsFile::parse(&document)?, Some(name.to_owned()))
            }
            (None, None) => (WeightsFile::default(), None),
        };
        let name = source.as_deref().unwrap_or_default();
        if file.for_program {
            let error = Error::input(format!("{name} holds the parameters of an outside program"));
            return Err(error
                .help("`eval` and `compare` take the folder of its run; built-in players need weights of their own"));
        }
        match (kind == Kind::Agent, file.heuristic.as_ref().is_some_and(Heuristic::is_agent)) {
            (true, false) if name.is_empty() => return Err(Error::input("an agent needs its file").help(agent::NAMING)),
            (true, false) => return Err(Error::input(format!("{name} is no agent")).help(agent::NAMING)),
            (false, true) => {
                return Err(
                    Error::input(format!("{name} is an agent, and has its own search")).help("leave out --player")
                );
            }
            _ => {}
        }
        if kind != Kind::Agent && kind.uses_weights() != file.has_an_evaluation() {
            let (takes, help) = match kind.uses_weights() {
                true => ("needs weights, and there are none in", "name other weights, or none for the shipped ones"),
                false => {
                    ("takes no weights, so it cannot use", "leave the weights out, or choose a player that evaluates")
                }
            };
            return Err(Error::input(format!("the {kind} player {takes} {name}")).help(help));
        }
        let files_settings = file.player.filter(|player| player.kind == kind).map(|player| player.settings);
        spec.settings = files_settings.unwrap_or_default().iter().chain(self.settings.iter()).collect();
        spec.weights = file.weights;

        spec.network = file.network;
        spec.heuristic = file.heuristic;
        if let Some(heuristic) = &mut spec.heuristic {
            let code = Code::of_python(heuristic);
            if heuristic.may_run && self.given.is_none() {
                // If this fails, weights that hold the code ask for the flag.
                let _ = code.remember();
            }
            heuristic.may_run |= self.run_python || code.was_named();
        }

        let has_only_terms = kind.uses_weights() && spec.heuristic.is_none() && spec.network.is_none();
        let warnings = if has_only_terms { likely_slips(name, &spec.weights) } else { Vec::new() };
        Ok(Chosen { spec, source, is_specified, warnings, program: None })
    }
}

/// Warnings about weights that are allowed, but seldom meant.
fn likely_slips(source: &str, weights: &Values) -> Vec<String> {
    let mut warnings = Vec::new();
    let missing: Vec<_> =
        parameters::MAIN.iter().map(|main| main.name).filter(|name| weights.get(name).is_none()).collect();
    if !missing.is_empty() {
        warnings.push(format!("{source} leaves out {}, which counts as 0", missing.join(", ")));
    }
    for penalty in [&parameters::MONOTONICITY, &parameters::SMOOTHNESS] {
        if weights.of(penalty) < 0.0 {
            warnings.push(format!(
                "{source} has a negative `{}`, which rewards disorder: the term is a penalty already, \
                 so its weight is usually above 0",
                penalty.name
            ));
        }
    }
    warnings
}

impl Chosen {
    pub fn contestant(&self) -> Contestant {
        match &self.program {
            Some(program) => Contestant::Outside(program.clone(), self.spec.weights.clone()),
            None => Contestant::of_spec(self.spec.clone()),
        }
    }

    pub fn is_agent(&self) -> bool {
        self.spec.heuristic.as_ref().is_some_and(Heuristic::is_agent)
    }

    /// Without the weights.
    pub fn description(&self) -> String {
        self.program.as_ref().map_or_else(|| self.spec.to_string(), Program::to_string)
    }
}

impl std::fmt::Display for Chosen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let relation = if self.is_agent() { "from" } else { "with the weights" };
        f.write_str(&self.description())?;
        self.source.as_ref().map_or(Ok(()), |source| write!(f, " {relation} {source}"))
    }
}
