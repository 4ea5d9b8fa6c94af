//! From what the user asked for to a whole player: what is left unsaid comes from the weights file, then from defaults.

use std::fmt;
use std::str::FromStr;

use base::error::{Error, Result};
use base::parameter::Values;
use base::rules::NamedRules;
use base::units::plain_key;
use compiler::GridForm;
use engine::heuristic::parameters::{self, TRUST};
use engine::player::{Budget, Kind, PlayerSpec, settings};
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::{
    Agent, BuiltIn, Evaluator, GridClues, Heuristic, Loader, NamedCourse, Player, discovered, shipped, weights_file,
};

/// What `--player` can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayerKind {
    BuiltIn(Kind),
    Agent,
}

/// What the user has said of a player.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    pub kind: Option<PlayerKind>,
    pub budget: Option<Budget>,
    pub settings: Values,
    /// A weights file, a Python file, a run folder or a shipped name.
    pub weights: Option<String>,
    /// Weights that are in no file. `weights` then only says what they are called.
    pub given: Option<Chosen>,
    /// The form of a heuristic's grid, if the user has named it.
    pub grid: Option<GridForm>,
    /// Which function of a Python file is the heuristic, if the user has named it.
    pub function: Option<String>,
    /// The course that a Python file is for, if the user has named it.
    pub course: Option<NamedCourse>,
    /// Whether code may run that the user has never named.
    pub run_python: bool,
    pub rules: NamedRules,
}

/// A player, with where it came from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chosen {
    pub player: Player,
    /// Where the weights came from, if the player has any.
    pub source: Option<String>,
    /// Whether the user or the weights file named the kind of player. If not, it is the usual one.
    pub is_specified: bool,
    pub warnings: Vec<String>,
}

impl PlayerKind {
    pub fn check(self, budget: Budget) -> Result<Budget> {
        match self {
            Self::BuiltIn(kind) => kind.check(budget),
            Self::Agent => Agent::time_of(budget).map(Budget::Time),
        }
    }

    pub fn uses_weights(self) -> bool {
        matches!(self, Self::BuiltIn(kind) if kind.uses_weights())
    }

    /// Reads the value of a setting.
    pub(crate) fn setting(self, key: &str, value: &str) -> Result<f64> {
        let Self::BuiltIn(kind) = self else {
            return Err(Error::input(format!("the agent player has no `{key}`")).help("it takes only `time`"));
        };
        settings::read(settings::find(kind, key)?, value)
    }
}

impl FromStr for PlayerKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.parse() {
            Ok(kind) => Ok(Self::BuiltIn(kind)),
            Err(_) if plain_key(name) == "agent" => Ok(Self::Agent),
            Err(_) if shipped::NAMES.contains(&name) => {
                let error = Error::input(format!("`{name}` names shipped weights, not a player"));
                Err(error.help(format!("give it as the weights, as in --weights {name}")))
            }
            Err(error) => Err(error),
        }
    }
}

impl fmt::Display for PlayerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(kind) => kind.fmt(f),
            Self::Agent => f.pad("agent"),
        }
    }
}

/// `expectimax`, or `expectimax:depth=3,cutoff=0.001,weights=runs/mine`. The weights come last: the rest is their path.
/// `agent:FILE` is short for `agent:weights=FILE`.
impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let kind = kind.parse()?;
        let mut choice = Self { kind: Some(kind), ..Self::default() };
        let is_key = |(key, _): (&str, &str)| key == "weights" || Budget::KEYS.contains(&key);
        if kind == PlayerKind::Agent && !rest.is_empty() && !rest.split_once('=').is_some_and(is_key) {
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
    pub fn of_weights(source: impl Into<String>) -> Self {
        Self { weights: Some(source.into()), ..Self::default() }
    }

    /// Sets the weights, a budget or a setting of the kind that was chosen.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let kind = self.kind.unwrap_or(PlayerKind::BuiltIn(Kind::Alphabeta));
        match key {
            "weights" => self.weights = Some(value.to_owned()),
            key if Budget::KEYS.contains(&key) && self.budget.is_some() => return Err(Budget::doubled()),
            key if Budget::KEYS.contains(&key) => self.budget = Some(kind.check(Budget::parse(key, value)?)?),
            key => self.settings.set(key, kind.setting(key, value)?),
        }
        Ok(())
    }

    /// The kind, budget, settings, grid, function and rules as flags of a command, each after a space.
    pub fn flags(&self) -> Vec<String> {
        let settings: Vec<String> = self.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let settings = if settings.is_empty() { String::new() } else { format!(":{}", settings.join(",")) };
        let player = self.kind.map(|kind| format!(" --player {kind}{settings}"));
        let budget = self.budget.map(|budget| format!(" --{} {}", budget.key(), budget.amount()));
        let function = self.function.as_ref().map(|name| format!(" --function {name}"));
        player
            .into_iter()
            .chain(budget)
            .chain(self.grid.map(|form| format!(" --grid {form}")))
            .chain(function)
            .chain(self.course.as_ref().map(|course| format!(" --course {}", course.word)))
            .chain(Some(self.rules.flags()).filter(|flags| !flags.is_empty()))
            .collect()
    }

    pub fn names_a_search(&self) -> bool {
        self.kind.is_some() || self.budget.is_some()
    }

    pub fn grid_clues(&self) -> GridClues<'_> {
        GridClues {
            function: self.function.as_deref(),
            course: self.course.as_ref(),
            may_run: self.run_python,
            rules: self.rules,
            ..GridClues::named(self.grid)
        }
    }

    /// Refuses `--grid` and `--function` if none of these takes a grid.
    pub fn refuse_idle_grid<'a>(&self, players: impl IntoIterator<Item = &'a Player>) -> Result<()> {
        let is_the_users = |heuristic: &Heuristic| !discovered::without_terms(&heuristic.python.source).is_empty();
        let players: Vec<&Player> = players.into_iter().collect();
        let has_adapter =
            |player: &&Player| player.python().is_some_and(|python| python.helpers.contains_key(compiler::ADAPTER));
        if self.course.is_some() && !players.iter().any(has_adapter) {
            return Err(Error::input("--course goes with a Python file, and there is none here")
                .help("leave it out: weights and runs remember their course"));
        }
        let is_idle = !players.into_iter().filter_map(Player::heuristic).any(is_the_users);
        if is_idle && self.function.is_some() {
            let error = Error::input("only a heuristic in Python has a function to name, and there is none here");
            return Err(error.help("leave out --function"));
        }
        if is_idle && self.grid.is_some() {
            let error = Error::input("only a heuristic in Python has a form of the grid, and there is none here");
            return Err(error.help("leave out --grid"));
        }
        Ok(())
    }

    /// Gives `player` the kind, budget and settings that were chosen. Another kind keeps its budget if it can.
    pub fn change_search(&self, player: &mut Player) -> Result<()> {
        if let (Player::BuiltIn(BuiltIn { spec, .. }), Some(PlayerKind::BuiltIn(kind))) = (&mut *player, self.kind)
            && kind != spec.kind
        {
            let budget = spec.budget.filter(|&budget| kind.check(budget).is_ok()).or(kind.default_budget());
            *spec = PlayerSpec { budget, weights: spec.weights.clone(), rules: spec.rules, ..PlayerSpec::new(kind) };
            // With it, a file of this player would be read as one of `hybrid`.
            if kind.is_pure() {
                spec.weights.remove(TRUST.name);
            }
        }
        if let Player::BuiltIn(player) = player {
            self.settings.iter().for_each(|(name, value)| player.spec.settings.set(name, value));
        }
        self.budget.map_or(Ok(()), |budget| player.set_budget(budget))
    }

    /// `file` is what `weights` names. This runs no Python, and so leaves open whether a heuristic can be played.
    pub fn complete(&self, file: Option<Chosen>, loader: &dyn Loader) -> Result<Chosen> {
        let Chosen { mut player, source, is_specified, .. } = match file {
            Some(file) => self.with_its_usual_budget(Chosen { source: self.weights.clone(), ..file }),
            None => self.shipped(loader)?,
        };
        let name = source.as_deref().unwrap_or_default();
        let refuse = |message: String, help: &str| Err(Error::input(message).help(help));
        let was_hybrid = player.kind() == Some(PlayerKind::BuiltIn(Kind::Hybrid));
        match (&player, self.kind) {
            (Player::Command(_), _) => {
                let help =
                    "`eval` and `compare` take the folder of its run; built-in players need weights of their own";
                return refuse(format!("{name} holds the parameters of an outside program"), help);
            }
            (Player::Policy(_), _) => {}
            (Player::BuiltIn(_), Some(PlayerKind::Agent)) => {
                player = Player::Agent(player.own_agent(name)?);
                self.change_search(&mut player)?;
            }
            (Player::Agent(_), Some(PlayerKind::BuiltIn(_))) => {
                return refuse(format!("{name} is an agent, and has its own search"), "leave out --player");
            }
            _ => self.change_search(&mut player)?,
        }
        player.change_rules(self.rules)?;
        if let Some(python) = player.python_mut() {
            python.may_run |= self.run_python || loader.was_named(python);
        }
        let mut warnings = player.built_in().map(|player| check_weights(player, name)).transpose()?.unwrap_or_default();
        if let Some(PlayerKind::BuiltIn(kind)) = self.kind.filter(|_| was_hybrid)
            && kind.is_pure()
        {
            warnings.push(format!(
                "{name} has a `trust`, which only the player hybrid uses; {kind} never averages over spawns, and ignores it"
            ));
        }
        Ok(Chosen { player, source, is_specified: is_specified || self.kind.is_some(), warnings })
    }

    /// Plain weights that name no search get the usual budget of the one that is chosen.
    fn with_its_usual_budget(&self, mut file: Chosen) -> Chosen {
        if let (Player::BuiltIn(player), Some(PlayerKind::BuiltIn(kind))) = (&mut file.player, self.kind)
            && !file.is_specified
            && player.evaluator == Evaluator::Terms
        {
            player.spec.budget = kind.default_budget();
        }
        file
    }

    /// The chosen search, with the shipped weights that suit it.
    fn shipped(&self, loader: &dyn Loader) -> Result<Chosen> {
        let kind = match self.kind {
            Some(PlayerKind::Agent) => return Err(Error::input("an agent needs its file").help(Agent::NAMING)),
            Some(PlayerKind::BuiltIn(kind)) => kind,
            None => Kind::Alphabeta,
        };
        let mut player = Player::BuiltIn(PlayerSpec::new(kind).into());
        let name = shipped::best_for(kind, self.budget.or(kind.default_budget()), self.rules.size.unwrap_or_default());
        if let Some(name) = name {
            let document = Document::parse(name, loader.shipped_weights(name).unwrap_or_default())?;
            player = weights_file::parse(&document, GridClues::default(), loader)?.player;
            let usual = Self { kind: Some(PlayerKind::BuiltIn(kind)), ..Self::default() };
            usual.change_search(&mut player)?;
            if let Player::BuiltIn(player) = &mut player {
                player.spec.budget = kind.default_budget();
            }
        }
        Ok(Chosen { source: name.map(str::to_owned), ..Chosen::unnamed(player, false) })
    }
}

/// Refuses weights that do not go with the search. Warns of those that are allowed, but seldom meant.
fn check_weights(player: &BuiltIn, source: &str) -> Result<Vec<String>> {
    let PlayerSpec { kind, weights, .. } = &player.spec;
    if kind.uses_weights() != player.has_an_evaluation() {
        let (takes, help) = match kind.uses_weights() {
            true => ("needs weights, and there are none in", "name other weights, or none for the shipped ones"),
            false => ("takes no weights, so it cannot use", "leave the weights out, or choose a player that evaluates"),
        };
        return Err(Error::input(format!("the {kind} player {takes} {source}")).help(help));
    }
    let mut warnings = Vec::new();
    if *kind == Kind::Hybrid && weights.get(TRUST.name).is_none() {
        warnings.push(format!("{source} has no `trust`, so hybrid never averages, and plays as alphabeta does"));
    }
    if !kind.uses_weights() || player.evaluator != Evaluator::Terms {
        return Ok(warnings);
    }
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
    Ok(warnings)
}

impl Chosen {
    pub fn unnamed(player: Player, is_specified: bool) -> Self {
        Self { player, source: None, is_specified, warnings: Vec::new() }
    }

    /// The same but for some numbers.
    pub fn with(&self, values: &Values) -> Self {
        Self { player: self.player.with(values), ..self.clone() }
    }
}

/// A heuristic that names no player is played as `tune` would tune it.
impl From<crate::Heuristic> for Chosen {
    fn from(heuristic: crate::Heuristic) -> Self {
        let mut player = BuiltIn::at_depth(Kind::Alphabeta, 2);
        player.spec.rules.size = heuristic.python.size;
        player.evaluator = Evaluator::Heuristic(heuristic);
        Self::unnamed(Player::BuiltIn(player), false)
    }
}

impl fmt::Display for Chosen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relation = match self.player {
            Player::Agent(_) => "from",
            Player::BuiltIn(_) | Player::Command(_) | Player::Policy(_) => "with the weights",
        };
        self.player.fmt(f)?;
        f.write_str(&self.player.rules().suffix())?;
        self.source.as_ref().map_or(Ok(()), |source| write!(f, " {relation} {source}"))?;
        // Where a course has several searches in one file, the user must know which one plays.
        let script = if let Player::Agent(agent) = &self.player { agent.python.parse().ok() } else { None };
        if let Some(mover) = script.as_ref().and_then(|script| script.mover()).filter(|it| !it.course.is_built_in()) {
            write!(f, " ({}, as in {})", mover.entry(), mover.course.name)?;
        }
        let function = self.player.heuristic().and_then(crate::Heuristic::sole_function);
        function.map_or(Ok(()), |function| write!(f, " (the heuristic is {function})"))
    }
}
