//! Which of an agent's numbers are worth tuning.

use crate::{Constant, Guess, Held, Script};

impl Script {
    /// Which of the file's top-level numbers are worth tuning.
    pub fn parameters_of_an_agent(&self) -> Guess {
        let mut guess = self.guess_parameters(&self.entry_points());
        for table in self.constants().chunk_by(|a, b| a.variable() == b.variable()) {
            let Some(reason) = why_held(table) else { continue };
            for constant in table {
                let Some(at) = guess.parameters.iter().position(|parameter| parameter.name == constant.name) else {
                    continue;
                };
                guess.parameters.remove(at);
                let Constant { name, line, value, .. } = constant.clone();
                guess.held.push(Held { name, line, value, reason: reason.to_owned() });
            }
        }
        guess
    }
}

/// An agent has numbers that no heuristic has.
fn why_held(table: &[Constant]) -> Option<&'static str> {
    let words = base::units::plain_key(table[0].variable());
    let has_all_moves = [0.0, 1.0, 2.0, 3.0].iter().all(|&number| table.iter().any(|cell| cell.value == number));
    if ["up", "down", "left", "right"].contains(&&*words) || table.len() == 4 && has_all_moves {
        return Some("seems to name a move");
    }
    const LIMITS: [&str; 7] = ["time", "timeout", "timelimit", "seconds", "deadline", "depth", "maxdepth"];
    let limits_the_search = words.split('_').any(|word| LIMITS.contains(&word));
    limits_the_search.then_some("seems to limit the search, and would win just by being slower")
}
