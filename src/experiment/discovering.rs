//! What `discover = true` asks of an experiment, and taking over the terms that an earlier run has discovered.

use base::error::{Error, Result};
use base::parameter::{Scale, Values};
use base::units::significant;
use engine::player::{HEURISTIC_PREFIX, Heuristic, Kind};
use tuner::Dimension;

use super::{Experiment, Method, Subject};
use crate::discovery::{heuristic_with, key, new_terms};
use crate::heuristic::Loaded;

const ALL_OF_NUMPY: &str = "from numpy import *";

fn imports_all_of_numpy(heuristic: &Heuristic) -> bool {
    Loaded::parse(heuristic).is_ok_and(|script| script.imports_all_of("numpy"))
}

impl Experiment {
    pub fn check_discovery(&self) -> Result<()> {
        let refuse = |message: String, help: &str| Err(Error::input(message).help(help));
        match &self.subject {
            _ if !self.discover => Ok(()),
            _ if self.method != Method::CmaEs => refuse(
                format!("discovered terms are tuned by CMA-ES, and the method is {}", self.method.name()),
                "use the method cma-es, or leave out `discover`",
            ),
            Subject::BuiltIn(spec) if spec.network.is_some() => {
                refuse("a network is a whole evaluation, and takes no terms".to_owned(), "leave out `discover`")
            }
            Subject::BuiltIn(spec) if spec.heuristic.as_ref().is_some_and(imports_all_of_numpy) => refuse(
                format!(
                    "discovered terms need Python's own `sum`, `min` and `max`, and `{ALL_OF_NUMPY}` replaces them"
                ),
                "in the heuristic, write `import numpy as np`, or import the names that it uses",
            ),
            Subject::BuiltIn(spec) if spec.kind.uses_weights() && spec.kind != Kind::Agent => {
                match spec.heuristic.as_ref().filter(|heuristic| Loaded::needs_python(heuristic)) {
                    Some(heuristic) => refuse(
                        format!("{} does not compile, and discovery needs millions of games", heuristic.name()),
                        &format!("`tune2048 check {}` says what to change", heuristic.name()),
                    ),
                    None => Ok(()),
                }
            }
            subject => refuse(
                format!("{subject} has no evaluation that terms could be added to"),
                "choose a player such as alphabeta or expectimax, or leave out `discover`",
            ),
        }
    }

    /// The discovered terms among these weights join the experiment's heuristic, and are tuned with the rest.
    pub(super) fn adopt_terms(&mut self, earlier: &Values) {
        let Subject::BuiltIn(spec) = &mut self.subject else { return };
        let weight = |term: &_| earlier.get(&key(term)).unwrap_or(0.0);
        let mut terms = new_terms(spec, earlier);
        terms.retain(|term| weight(term) != 0.0);
        if terms.is_empty() || !spec.kind.uses_weights() || spec.kind == Kind::Agent || spec.network.is_some() {
            return;
        }
        let heuristic = heuristic_with(spec.heuristic.as_ref(), &terms);
        // An experiment keeps the weights of its functions among its parameters.
        for (function, weight) in heuristic.weights.iter() {
            let name = format!("{}{function}", HEURISTIC_PREFIX);
            if !self.tuned.contains_key(&name) && self.fixed.get(&name).is_none() {
                self.fixed.set(&name, weight);
            }
        }
        spec.heuristic = Some(Heuristic { weights: Values::default(), ..heuristic });

        let ranges = terms.iter().map(|term| {
            let start = weight(term);
            let [near, far] = [-start, 3.0 * start].map(|bound| significant(bound, 3));
            (
                key(term),
                Dimension { start, min: near.min(far), max: near.max(far), scale: Scale::Linear, integer: false },
            )
        });
        // A heuristic's parameters come first, as they do when the experiment is read.
        let own = self.tuned.keys().take_while(|name| name.starts_with(HEURISTIC_PREFIX)).count();
        self.tuned.splice(own..own, ranges);
    }
}
