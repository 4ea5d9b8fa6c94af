//! A student's whole file: which function is its heuristic, and what keeps that from compiling.

use std::collections::BTreeMap;

use tune2048_compiler::DiagnosticKind::{Ambiguous, SearchState, Unsupported};
use tune2048_compiler::{Diagnostic, Program, Script};

use crate::support::BOARD;

/// A case of `corpus/agents.txt` is a whole file with a `reference(grid)`, or else the parts of this one.
const AGENT: &str = "import math, time
from BaseAI import BaseAI
TOP
class PlayerAI(BaseAI):
MEMBERS
    def getMove(self, grid):
        BEFORE
        return self.search(grid, 2)[0]
    def search(self, grid, depth):
        if depth == 0:
            return None, LEAF
        best = None, -1e300
        for move, after in grid.getAvailableMoves():
            value = self.search(after, depth - 1)[1]
            if value > best[1]:
                best = move, value
        return best
agent = PlayerAI()
def reference(grid):
    agent.getMove(grid)
    return agent.search(grid, 0)[1]
";

pub struct Case {
    pub title: &'static str,
    pub function: &'static str,
    pub source: String,
    pub neighbours: BTreeMap<String, String>,
}

impl Case {
    fn new(title: &'static str, function: &'static str, text: &str) -> Self {
        let mut files = text.split("file: ");
        let own = files.next().unwrap();
        let neighbours = files.filter_map(|file| file.split_once('\n')).map(|(name, text)| (name.into(), text.into()));
        let source = own.split_once("leaf: ").map_or(own.to_owned(), |(rest, leaf)| {
            let (rest, before) = rest.split_once("before: ").unwrap_or((rest, "pass"));
            let (top, members) = rest.split_once("members:\n").unwrap_or((rest, ""));
            let parts = [("TOP", top), ("MEMBERS", members), ("BEFORE", before), ("LEAF", leaf)];
            parts.iter().fold(AGENT.to_owned(), |source, (mark, part)| source.replace(mark, part.trim_end()))
        });
        Self { title, function, source, neighbours: neighbours.collect() }
    }

    fn script(&self) -> Script {
        Script::parse_with(&self.source, &self.neighbours).unwrap()
    }

    pub fn compile(&self) -> Result<Program, Diagnostic> {
        let script = self.script();
        script.compile(&[&script.find_heuristic(None)?])
    }

    fn line_of(&self, code: &str) -> u32 {
        self.source.lines().position(|line| line.contains(code)).unwrap() as u32 + 1
    }
}

pub fn cases() -> impl Iterator<Item = Case> {
    include_str!("corpus/agents.txt").split("## ").skip(1).map(|case| {
        let (heading, text) = case.split_once('\n').unwrap();
        let (title, function) = heading.trim().split_once(" => ").unwrap();
        Case::new(title, function, text)
    })
}

fn agent(text: &str) -> Case {
    Case::new("", "", text)
}

#[test]
fn the_heuristic_is_found_and_compiled() {
    let failures = cases().filter_map(|case| match case.compile() {
        Ok(program) if program.functions[0].name == case.function => None,
        Ok(program) => Some(format!("{}: took {}", case.title, program.functions[0].name)),
        Err(refusal) => Some(format!("{}: {refusal}", case.title)),
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_lost_board_is_worth_a_large_number() {
    let case = agent("def rate(grid):\n    return grid.map[0][0] if grid.canMove() else -math.inf\nleaf: rate(grid)");
    let program = case.compile().unwrap();
    let lost = std::array::from_fn(|cell| 2 << ((cell + cell / 4) % 2));
    let values = [BOARD, lost].map(|board| program.evaluate(0, &board, &program.start()).unwrap().value);
    assert_eq!(values, [64.0, -1e100]);
}

#[test]
fn several_candidates_are_listed_and_one_can_be_named() {
    let methods = "members:\n    def a(self, g): return g.map[0][0]\n    def b(self, g): return g.map[0][1]\n";
    let script = agent(&format!("{methods}leaf: self.a(grid) + 2 * self.b(grid)")).script();
    assert_eq!(script.heuristic_candidates(), ["PlayerAI.a", "PlayerAI.b"]);
    assert_eq!(script.find_heuristic(None).unwrap_err().kind, Ambiguous);
    assert_eq!(script.find_heuristic(Some("b")).unwrap(), "PlayerAI.b");
    assert!(script.find_heuristic(Some("c")).unwrap_err().help.unwrap().contains("PlayerAI.a"));
}

#[test]
fn what_the_search_changes_is_refused_with_its_line() {
    let method = "members:\n    w = [1, 2]\n    def rate(self, grid):\n        return self.w[0] * grid.map[0][0]\n";
    let uncompiled = method.replace("grid.map[0][0]", "round(grid.map[0][0], 1)");
    for members in [method, &uncompiled] {
        for change in ["self.w = [grid.getMaxTile(), 1]", "self.w[0] += 1", "mine = self.w; mine.reverse()"] {
            let case = agent(&format!("{members}before: {change}\nleaf: self.rate(grid)"));
            let refusal = case.script().find_heuristic(None).unwrap_err();
            assert_eq!((refusal.kind, refusal.line), (SearchState, case.line_of(change)), "{change}: {refusal}");
        }
    }
    for (text, place) in [
        ("def rate(grid, left):\n    return grid.map[0][0] + left\nleaf: rate(grid, depth)", "rate(grid, depth)"),
        (
            "n = 0\ndef rate(g):\n    return g.map[0][0] if n < 9 else 0\nbefore: global n; n += 1\nleaf: rate(grid)",
            "n += 1",
        ),
    ] {
        let case = agent(text);
        let refusal = case.script().find_heuristic(None).unwrap_err();
        assert_eq!((refusal.kind, refusal.line), (SearchState, case.line_of(place)), "{refusal}");
    }
}

#[test]
fn state_of_its_own_that_changes_a_value_is_left_to_python() {
    for body in [
        "global n; n += 1; return tile if n < 1000 else 0",
        "global n; value = tile - n; n = tile; return value",
        "global last; value = 0 if last is None else tile; last = tile; return value",
        "seen.append(tile); return tile * (len(seen) > 5)",
        "counts[0] += 1; return tile + counts[0]",
        "return known.setdefault(tile, grid.map[1][1])",
        "known[tile] = known.get(tile, 0) + 1; return tile + known[tile]",
        "return known.setdefault(tile, tile) + known.setdefault(grid.map[0][1], -grid.map[0][1])",
        "known[tile] = tile; return tile + (len(known) > 5)",
        "return tile if time.time() > 5 else 0",
    ] {
        let top = "n, last, seen, counts, known = 0, None, [], [0], {}";
        let case = agent(&format!("{top}\ndef rate(grid):\n    tile = grid.map[0][0]\n    {body}\nleaf: rate(grid)"));
        let refusal = case.compile().err().unwrap_or_else(|| panic!("this compiled: {body}"));
        assert_eq!((refusal.kind, refusal.line), (Unsupported, case.line_of(body)), "{body}: {refusal}");
    }
}

#[test]
fn a_diagnostic_names_the_neighbour_that_is_at_fault() {
    let with =
        |neighbour: &str| agent(&format!("from scoring import rate\nleaf: rate(grid)\nfile: scoring.py\n{neighbour}"));
    let refusal =
        with("\u{feff}import math\ndef rate(grid):\n    return math.gamma(grid.map[0][0])\n").compile().unwrap_err();
    assert_eq!((refusal.file.as_deref(), refusal.line, refusal.column), (Some("scoring.py"), 3, 12));

    let program = with("def rate(grid):\n    return 1 / grid.map[1][0]\n").compile().unwrap();
    let fault = program.evaluate(0, &BOARD, &program.start()).unwrap_err();
    assert_eq!((fault.file.as_deref(), fault.line), (Some("scoring.py"), 2));

    let refusal = with("def rate(grid)\n    return 1\n").compile().unwrap_err();
    assert_eq!((refusal.file.as_deref(), refusal.line), (Some("scoring.py"), 1));
}

#[test]
fn a_table_that_only_the_search_needs_may_be_too_large() {
    let table = "ROWS = [[row >> shift & 15 for shift in (0, 4, 8, 12)] for row in range(200_000)]";
    assert!(agent(&format!("{table}\ndef rate(grid):\n    return grid.map[0][0]\nleaf: rate(grid)")).compile().is_ok());
}
