//! What the text of a course agent tells, without running it.

use ruff_python_ast::Stmt;

use crate::names::Bindings;
use crate::{Constant, Guess, Held, Script};

const ZHAW_FUNCTION: &str = "find_best_move";
const COURSE_CLASSES: [&str; 2] = ["IntelligentAgent", "PlayerAI"];
/// These have a `getMove` too, and are no players.
const SKELETON_CLASSES: [&str; 2] = ["BaseAI", "ComputerAI"];

impl Script {
    /// The top-level names through which the file may choose a move. A file that is no agent has none.
    pub fn entry_points(&self) -> Vec<&str> {
        let binds = |block: &[Stmt], name: &str| Bindings::of_block(block).names.contains(name);
        let classes = || self.body().iter().filter_map(Stmt::as_class_def_stmt);
        // A class may inherit the method from another one of the file.
        let has_method = classes().any(|class| binds(&class.body, "getMove"));
        let may_move = |name: &&str| COURSE_CLASSES.contains(name) || has_method && !SKELETON_CLASSES.contains(name);
        let function = binds(self.body(), ZHAW_FUNCTION).then_some(ZHAW_FUNCTION);
        classes().map(|class| class.name.as_str()).filter(may_move).chain(function).collect()
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_agent(source: &str) -> bool {
        !Script::parse(source).unwrap().entry_points().is_empty()
    }

    #[test]
    fn a_skeletons_own_files_are_no_agents() {
        let class = |name: &str| format!("class {name}(Base):\n\tdef getMove(self, grid):\n\t\treturn 0\n");
        assert!(is_agent(&class("Mine")) && is_agent("class PlayerAI(Search): pass"));
        assert!(is_agent("def find_best_move(board): pass") && is_agent("from mine import (\n  find_best_move,\n)"));
        let manager = "class GameManager:\n    def start(self):\n        move = self.ai.getMove(grid)\n";
        let quoted = format!("'''\n{}'''", class("Mine"));
        for source in [&class("BaseAI"), &class("ComputerAI"), manager, &quoted, "def find_best_move_randomly(): pass"]
        {
            assert!(!is_agent(source), "{source}");
        }
    }

    #[test]
    fn moves_and_limits_are_not_tuned() {
        let source = "UP = 0\nMOVES = [0, 2, 1, 3]\nTIME_LIMIT = 0.2\nSOMETIMES_WEIGHT = 2.5\nclass Mine:\n    \
            def getMove(self, grid):\n        return f(UP, MOVES, TIME_LIMIT, SOMETIMES_WEIGHT)\n";
        let guess = Script::parse(source).unwrap().parameters_of_an_agent();
        assert_eq!(guess.parameters.iter().map(|parameter| &parameter.name).collect::<Vec<_>>(), ["SOMETIMES_WEIGHT"]);
    }
}
