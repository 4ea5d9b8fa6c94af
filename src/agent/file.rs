//! What an agent's text tells, without running it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use base::error::{Error, Result};
use compiler::{Constant, Guess, Held, Script};
use engine::player::Heuristic;
use regex_lite::Regex;

use crate::files::heuristic_table;
use crate::files::text_file::read_text;

const ZHAW_FUNCTION: &str = "find_best_move";
const COURSE_CLASSES: [&str; 2] = ["IntelligentAgent", "PlayerAI"];
/// These have a `getMove` too, and are no players.
const SKELETON_CLASSES: [&str; 2] = ["BaseAI", "ComputerAI"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static CLASS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^class[ \t]+(\w+)"));
static METHOD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]+(def[ \t]+)?getMove[ \t]*[(=]"));
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(def[ \t]+|from .* import .*)?find_best_move\b"));
static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w, \t]+))"));

/// The top-level names through which the file may choose a move.
fn entries(source: &str) -> Vec<&str> {
    let has_method = METHOD.is_match(source);
    let may_move = |name: &&str| COURSE_CLASSES.contains(name) || has_method && !SKELETON_CLASSES.contains(name);
    let classes = CLASS.captures_iter(source).filter_map(|class| Some(class.get(1)?.as_str()));
    classes.filter(may_move).chain(FUNCTION.is_match(source).then_some(ZHAW_FUNCTION)).collect()
}

pub fn is_agent(source: &str) -> bool {
    !entries(source).is_empty()
}

/// The user has named it, so Python may run it.
pub fn read_file(path: &Path) -> Result<Heuristic> {
    let file = heuristic_table::read_file(path)?;
    if !is_agent(&file.source) {
        return Err(Error::input(format!("{} is no agent", path.display())).help(super::NAMING));
    }
    Ok(Heuristic { functions: Vec::new(), ..file })
}

/// The modules beside the file that it imports, directly or through each other.
pub(super) fn helpers(agent: &Heuristic) -> BTreeMap<String, String> {
    let mut helpers = BTreeMap::new();
    let mut pending = imported_files(&agent.source);
    while let Some(name) = pending.pop() {
        if !helpers.contains_key(&name)
            && let Ok(source) = read_text(&Path::new(&agent.file).with_file_name(&name))
        {
            pending.extend(imported_files(&source));
            helpers.insert(name, source);
        }
    }
    helpers
}

fn imported_files(source: &str) -> Vec<String> {
    let lists = IMPORT.captures_iter(source).filter_map(|import| import.get(1).or(import.get(2)));
    let modules = lists.flat_map(|list| list.as_str().split(',')).filter_map(|item| item.split_whitespace().next());
    modules.map(|module| format!("{module}.py")).collect()
}

/// Which of the file's top-level numbers are worth tuning.
pub fn constants(script: &Script) -> Guess {
    let mut guess = script.guess_parameters(&entries(script.source()));
    for table in script.constants().chunk_by(|a, b| a.variable() == b.variable()) {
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

/// An agent has numbers that no heuristic has.
fn why_held(table: &[Constant]) -> Option<&'static str> {
    let name = table[0].variable().to_lowercase();
    let has_all_moves = [0.0, 1.0, 2.0, 3.0].iter().all(|&number| table.iter().any(|cell| cell.value == number));
    if ["up", "down", "left", "right"].contains(&&*name) || table.len() == 4 && has_all_moves {
        return Some("seems to name a move");
    }
    let limits_the_search = ["time", "seconds", "deadline", "depth"].iter().any(|word| name.contains(word));
    limits_the_search.then_some("seems to limit the search, and would win just by being slower")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skeletons_own_files_are_no_agents() {
        let class = |name: &str| format!("class {name}(Base):\n\tdef getMove(self, grid):\n\t\treturn 0\n");
        assert!(is_agent(&class("Mine")) && is_agent("class PlayerAI(Search): pass"));
        assert!(is_agent("def find_best_move(board): pass"));
        let manager = "class GameManager:\n    def start(self):\n        move = self.ai.getMove(grid)\n";
        for source in [&class("BaseAI"), &class("ComputerAI"), manager, "def find_best_move_randomly(): pass"] {
            assert!(!is_agent(source), "{source}");
        }
    }

    #[test]
    fn moves_and_limits_are_not_tuned() {
        let source = "UP = 0\nMOVES = [0, 2, 1, 3]\nTIME_LIMIT = 0.2\nCORNER = 2.5\nclass Mine:\n    \
            def getMove(self, grid):\n        return f(UP, MOVES, TIME_LIMIT, CORNER)\n";
        let guess = constants(&Script::parse(source).unwrap());
        assert_eq!(guess.parameters.iter().map(|parameter| &parameter.name).collect::<Vec<_>>(), ["CORNER"]);
    }
}
