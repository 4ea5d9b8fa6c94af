//! What `discover = true` asks of an experiment, and taking over the terms that an earlier run has discovered.

use base::error::{Error, Result};
use base::parameter::{Scale, Values};
use base::units::significant;
use players::discovered::DiscoveredTerm;
use players::{BuiltIn, Evaluator, Key, Player};
use tuner::{Dimension, Method};

use super::Tuning;

impl Tuning {
    pub fn check_discovery(&self, player: &Player) -> Result<()> {
        let refuse = |message: String, help: &str| Err(Error::input(message).help(help));
        let evaluator = player.built_in().filter(|player| player.spec.kind.uses_weights()).map(|it| &it.evaluator);
        match evaluator {
            _ if !self.discover => Ok(()),
            _ if self.method != Method::CmaEs => refuse(
                format!("discovered terms are tuned by CMA-ES, and the method is {}", self.method.name()),
                "use the method cma-es, or leave out `discover`",
            ),
            None => refuse(
                format!("{player} has no evaluation that terms could be added to"),
                "choose a player such as alphabeta or expectimax, or leave out `discover`",
            ),
            Some(Evaluator::Network(_)) => {
                refuse("a network is a whole evaluation, and takes no terms".to_owned(), "leave out `discover`")
            }
            Some(Evaluator::Heuristic(own)) if own.python.parse()?.imports_all_of("numpy") => refuse(
                "discovered terms need Python's own `sum`, `min` and `max`, and `from numpy import *` replaces them"
                    .to_owned(),
                "in the heuristic, write `import numpy as np`, or import the names that it uses",
            ),
            Some(Evaluator::Heuristic(own)) if own.needs_python() => refuse(
                format!("{} does not compile, and discovery needs millions of games", own.python.name()),
                &format!("`tune2048 check {}` says what to change", own.python.name()),
            ),
            Some(Evaluator::Heuristic(_) | Evaluator::Terms) => Ok(()),
        }
    }

    /// The discovered terms among these weights join the player's heuristic, and are tuned with the rest.
    pub(super) fn adopt_terms(&mut self, player: &mut BuiltIn, earlier: &Values) {
        let weight = |term: &DiscoveredTerm| earlier.get(&term.key()).unwrap_or(0.0);
        let mut terms = player.new_terms(earlier);
        terms.retain(|term| weight(term) != 0.0);
        *player = player.with_terms(&terms);
        // An experiment keeps the weights of its functions among its parameters.
        let weights = player.heuristic_mut().map(|own| std::mem::take(&mut own.weights)).unwrap_or_default();
        for (function, weight) in weights.iter() {
            let name = Key::Own(function).to_string();
            if !self.space.has(&name) {
                self.space.fixed.set(&name, weight);
            }
        }

        let ranges = terms.iter().map(|term| {
            let start = weight(term);
            let [near, far] = [-start, 3.0 * start].map(|bound| significant(bound, 3));
            (term.key(), Dimension::bounded(start, near.min(far), near.max(far), Scale::Linear))
        });
        // A heuristic's parameters come first, as they do when the experiment is read.
        let own = self.space.tuned.keys().take_while(|name| Key::parse(name).own().is_some()).count();
        self.space.tuned.splice(own..own, ranges);
    }
}
