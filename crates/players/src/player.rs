//! The sorts of player, and what they have in common.

use std::fmt;

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use engine::player::Budget;
use serde::{Deserialize, Serialize};

use crate::{Agent, BuiltIn, Command, Constants, Heuristic, Key, NetworkFile, PlayerKind, Policy, PythonFile};

/// All that it takes to play, on this machine or another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    /// One of our searches, with a budget and an evaluation.
    BuiltIn(BuiltIn),
    /// A course file that chooses its own moves.
    Agent(Agent),
    /// An outside program that plays whole games, and tells only their scores.
    Command(Command),
    /// A function of the calling program.
    Policy(Policy),
}

impl Player {
    pub fn built_in(&self) -> Option<&BuiltIn> {
        if let Self::BuiltIn(player) = self { Some(player) } else { None }
    }

    pub fn heuristic(&self) -> Option<&Heuristic> {
        self.built_in()?.heuristic()
    }

    pub fn network(&self) -> Option<&NetworkFile> {
        self.built_in()?.network()
    }

    /// The file of a heuristic, or of an agent.
    pub fn python(&self) -> Option<&PythonFile> {
        match self {
            Self::BuiltIn(player) => Some(&player.heuristic()?.python),
            Self::Agent(agent) => Some(&agent.python),
            Self::Command(_) | Self::Policy(_) => None,
        }
    }

    pub fn python_mut(&mut self) -> Option<&mut PythonFile> {
        match self {
            Self::BuiltIn(player) => Some(&mut player.heuristic_mut()?.python),
            Self::Agent(agent) => Some(&mut agent.python),
            Self::Command(_) | Self::Policy(_) => None,
        }
    }

    /// The numbers that stand in that file.
    pub fn constants(&self) -> Result<Option<Constants>> {
        match self {
            Self::BuiltIn(player) => player.heuristic().map(Heuristic::constants).transpose(),
            Self::Agent(agent) => agent.constants().map(Some),
            Self::Command(_) | Self::Policy(_) => Ok(None),
        }
    }

    /// `None` for an outside program, which no `--player` can name.
    pub fn kind(&self) -> Option<PlayerKind> {
        match self {
            Self::BuiltIn(player) => Some(PlayerKind::BuiltIn(player.spec.kind)),
            Self::Agent(_) => Some(PlayerKind::Agent),
            Self::Command(_) | Self::Policy(_) => None,
        }
    }

    pub fn budget(&self) -> Option<Budget> {
        match self {
            Self::BuiltIn(player) => player.spec.budget,
            Self::Agent(agent) => Some(Budget::Time(agent.time)),
            Self::Command(_) | Self::Policy(_) => None,
        }
    }

    /// Refuses one that this player cannot have.
    pub fn set_budget(&mut self, budget: Budget) -> Result<()> {
        match self {
            Self::BuiltIn(player) => player.spec.budget = Some(player.spec.kind.check(budget)?),
            Self::Agent(agent) => agent.time = Agent::time_of(budget)?,
            Self::Command(_) => return Err(Command::has_its_own_search()),
            Self::Policy(policy) => {
                return Err(
                    Error::input(format!("the policy {} has no search", policy.name)).help("leave out the budget")
                );
            }
        }
        Ok(())
    }

    /// Refuses a name that is no parameter of this player. Only our own parameters have a declaration.
    pub fn parameter(&self, name: &str) -> Result<Option<&'static Parameter>> {
        match (self, Key::parse(name)) {
            (Self::BuiltIn(player), key) => player.parameter(key),
            (Self::Agent(_), Key::Own(_)) | (Self::Command(_), _) => Ok(None),
            (Self::Agent(_) | Self::Policy(_), _) => Err(Error::input(format!("the agent player has no `{name}`"))
                .help("it has only the numbers of its own file")),
        }
    }

    /// This player with other numbers, which are named as in [`Player::values`].
    pub fn with(&self, values: &Values) -> Self {
        match self {
            Self::BuiltIn(player) => Self::BuiltIn(player.with(values)),
            Self::Agent(agent) => {
                let own = values.iter().filter_map(|(name, value)| Some((Key::parse(name).own()?, value)));
                Self::Agent(Agent { numbers: agent.numbers.iter().chain(own).collect(), ..agent.clone() })
            }
            Self::Policy(_) => self.clone(),
            Self::Command(Command { line, parameters }) => Self::Command(Command {
                line: line.clone(),
                parameters: parameters.iter().chain(values.iter()).collect(),
            }),
        }
    }

    /// All its numbers, each under its [`Key`]. An outside program's have the names that it has given them.
    pub fn values(&self) -> Values {
        match self {
            Self::BuiltIn(player) => player.values(),
            Self::Agent(agent) => Key::values(agent.numbers.iter().map(|(name, value)| (Key::Own(name), value))),
            Self::Command(command) => command.parameters.clone(),
            Self::Policy(_) => Values::default(),
        }
    }
}

/// As `--player` takes it, without the weights.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(player) => player.spec.fmt(f),
            Self::Agent(agent) => write!(f, "{}:{}", PlayerKind::Agent, Budget::Time(agent.time)),
            Self::Command(command) => command.line.fmt(f),
            Self::Policy(policy) => write!(f, "policy:{}", policy.name),
        }
    }
}
