//! What the text of a course agent tells, without running it.

use ruff_python_ast::Stmt;

use crate::Script;
use crate::names::Bindings;

pub(crate) const ZHAW_FUNCTION: &str = "find_best_move";
pub(crate) const COURSE_CLASSES: [&str; 2] = ["IntelligentAgent", "PlayerAI"];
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
}
