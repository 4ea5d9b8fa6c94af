//! One of our searches, with what it judges boards by.

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use engine::heuristic::{formula, parameters};
use engine::player::{Budget, Kind, PlayerSpec, settings};
use serde::{Deserialize, Serialize};

use crate::{Heuristic, Key};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BuiltIn {
    /// The search, its budget, and the built-in weights.
    #[serde(flatten)]
    pub spec: PlayerSpec,
    #[serde(flatten)]
    pub evaluator: Evaluator,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Evaluator {
    /// Only the built-in terms that have a weight, if any do.
    Terms,
    /// Those, and the user's Python.
    Heuristic(Heuristic),
    /// It is the whole evaluation.
    Network(NetworkFile),
}

/// Names a learned network.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct NetworkFile {
    /// A path, or a shipped name. On another machine the file need not exist.
    pub file: String,
    /// Tells these tables from any others.
    pub checksum: u32,
}

impl From<PlayerSpec> for BuiltIn {
    fn from(spec: PlayerSpec) -> Self {
        Self { spec, evaluator: Evaluator::Terms }
    }
}

impl BuiltIn {
    /// With no weights yet.
    pub fn at_depth(kind: Kind, depth: u8) -> Self {
        PlayerSpec { budget: Some(Budget::Depth(depth)), ..PlayerSpec::new(kind) }.into()
    }

    /// What plays a network that names no player. With `--depth` it looks further.
    pub fn of_network(network: NetworkFile) -> Self {
        Self { evaluator: Evaluator::Network(network), ..Self::at_depth(Kind::Expectimax, 1) }
    }

    pub fn heuristic(&self) -> Option<&Heuristic> {
        if let Evaluator::Heuristic(heuristic) = &self.evaluator { Some(heuristic) } else { None }
    }

    pub fn heuristic_mut(&mut self) -> Option<&mut Heuristic> {
        if let Evaluator::Heuristic(heuristic) = &mut self.evaluator { Some(heuristic) } else { None }
    }

    pub fn network(&self) -> Option<&NetworkFile> {
        if let Evaluator::Network(network) = &self.evaluator { Some(network) } else { None }
    }

    /// Refuses it beside a heuristic.
    pub fn set_network(&mut self, network: NetworkFile) -> Result<()> {
        if self.heuristic().is_some() {
            return Err(only_a_network("a heuristic"));
        }
        self.evaluator = Evaluator::Network(network);
        Ok(())
    }

    /// For a player whose file has `trust`. Only `hybrid` has that, whichever kind of alpha-beta the file names.
    pub fn expect_trust(&mut self) {
        if self.spec.kind.is_pure() {
            self.spec.kind = Kind::Hybrid;
        }
    }

    pub fn has_an_evaluation(&self) -> bool {
        !self.spec.weights.is_empty() || self.evaluator != Evaluator::Terms
    }

    /// The declaration of a weight or a setting. The user's own names have none.
    pub fn parameter(&self, key: Key) -> Result<Option<&'static Parameter>> {
        let kind = self.spec.kind;
        match key {
            Key::Setting(name) => settings::find(kind, name).map(Some),
            Key::Weight(name) if Budget::KEYS.contains(&name) => settings::find(kind, name).map(Some),
            Key::Own(_) if self.heuristic().is_some() => Ok(None),
            _ if !kind.uses_weights() => Err(Error::input(format!("the {kind} player has no weights"))
                .help("choose a player that evaluates boards, or tune a setting such as uct's `player.exploration`")),
            Key::Weight(name) if name == parameters::TRUST.name && kind.is_pure() => {
                Err(Error::input(format!("the {kind} player never averages over spawns, so it has no `trust`"))
                    .help("choose the player hybrid, which does"))
            }
            Key::Weight(name) if self.network().is_some() && formula::is_part_of_a_term(name) => {
                Err(only_a_network(&format!("`{name}`")))
            }
            _ => parameters::find(&key.to_string()).map(Some),
        }
    }

    /// This player with other numbers, each named by its [`Key`]. It gains any discovered term that they weigh.
    pub fn with(&self, values: &Values) -> Self {
        let mut player = self.with_terms(&self.new_terms(values));
        for (name, value) in values.iter() {
            match Key::parse(name) {
                Key::Weight(name) => player.spec.weights.set(name, value),
                Key::Setting(name) => player.spec.settings.set(name, value),
                Key::Own(name) => player.heuristic_mut().into_iter().for_each(|own| own.weights.set(name, value)),
            }
        }
        player
    }

    pub fn values(&self) -> Values {
        let weights = self.spec.weights.iter().map(|(name, value)| (Key::Weight(name), value));
        let settings = self.spec.settings.iter().map(|(name, value)| (Key::Setting(name), value));
        let own = self.heuristic().into_iter().flat_map(|heuristic| heuristic.weights.iter());
        Key::values(weights.chain(settings).chain(own.map(|(name, value)| (Key::Own(name), value))))
    }
}

fn only_a_network(other: &str) -> Error {
    Error::input(format!("a network is the whole evaluation, so {other} cannot be added to it"))
        .help("leave one of the two out; the search's own weights, such as `death` and `margin`, do go with a network")
}
