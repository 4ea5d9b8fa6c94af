//! A student's whole file is two players: a heuristic for our search, and an agent with a search of its own.

use base::error::{Error, Result};
use base::rules::Rules;

use crate::{Agent, Compiled, Heuristic, Player};

impl Agent {
    /// The file that holds this heuristic, with the heuristic's numbers.
    pub fn of(heuristic: &Heuristic, rules: Rules) -> Self {
        let numbers = heuristic.weights.iter().filter(|(name, _)| !heuristic.function_names().contains(name));
        Self {
            python: heuristic.python.clone(),
            numbers: numbers.collect(),
            time: Self::USUAL_TIME,
            rules,
            home: Default::default(),
        }
    }
}

impl Heuristic {
    /// Whether its file also chooses moves.
    pub fn is_in_an_agent(&self) -> bool {
        Compiled::as_written(self).is_ok_and(|compiled| compiled.is_in_an_agent)
    }
}

impl Player {
    /// The agent whose heuristic this player searches with. `name` is what the player is called.
    pub fn own_agent(&self, name: &str) -> Result<Agent> {
        let whole = self.built_in().zip(self.heuristic().filter(|heuristic| heuristic.is_in_an_agent()));
        let Some((player, heuristic)) = whole else {
            return Err(Error::input(format!("{name} is no agent")).help(Agent::NAMING));
        };
        let has_terms = engine::heuristic::formula::terms_in(&player.spec.weights).next().is_some();
        if has_terms || heuristic.functions.len() > 1 {
            let error = Error::input(format!("{name} adds up terms that {} does not", heuristic.python.name()));
            return Err(error.help("tune the file alone, to play its own agent with the numbers"));
        }
        Ok(Agent::of(heuristic, player.spec.rules))
    }
}
