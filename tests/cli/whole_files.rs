//! The heuristic inside a student's whole file, and the files beside it.

use crate::sandbox::{Sandbox, assert_has};

const AGENT: &str = "\
from scoring import corner

class PlayerAI:
    def __init__(self):
        self.calls = 0

    def rate(self, grid, extra):
        self.calls += 1
        if grid.map[0][0] == 0:
            return [None, float('-inf')]
        return [None, corner(grid) + extra * len(grid.getAvailableCells())]

    def getMove(self, grid):
        return max(grid.getAvailableMoves(), key=lambda pair: self.rate(pair[1], 3)[1])[0]
";

const SCORING: &str = "WEIGHT = 2.5\n\ndef corner(grid):\n    return WEIGHT * grid.map[0][0]\n";

/// Down leaves the corner empty, and up keeps its 2.
const BOARD: &str = "1234000000000001";

fn with_agent() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("PlayerAI.py", AGENT);
    sandbox.write("scoring.py", SCORING);
    sandbox
}

fn values(sandbox: &Sandbox, weights: &str) -> [f64; 2] {
    let hint = sandbox.json(&format!("hint {BOARD} --depth 1 --weights {weights}"));
    ["up", "down"].map(|direction| hint["moves"][direction]["value"].as_f64().unwrap())
}

#[test]
fn the_heuristic_is_found_or_named_and_its_weights_are_whole_without_the_files() {
    let sandbox = with_agent();
    assert_eq!(values(&sandbox, "PlayerAI.py"), [2.5 * 2.0 + 3.0 * 11.0, -1e100]);
    assert_eq!(values(&sandbox, "PlayerAI.py --function corner"), [5.0, 0.0]);
    assert_has(&sandbox.refused("eval --weights PlayerAI.py --function rat"), &["no function `rat`", "PlayerAI.rate"]);
    assert_has(&sandbox.refused("export PlayerAI.py --agent columbia"), &["PlayerAI.rate", "--python"]);

    sandbox.ok("export PlayerAI.py --out kept.toml");
    assert_has(&sandbox.read("kept.toml"), &["function = \"PlayerAI.rate\"", "grid = \"columbia\"", "WEIGHT = 2.5"]);
    for file in ["PlayerAI.py", "scoring.py"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    assert_eq!(values(&sandbox, "kept.toml"), [38.0, -1e100]);
}

#[test]
fn a_mistake_in_a_neighbour_is_shown_in_that_file() {
    let sandbox = with_agent();
    sandbox.write("scoring.py", SCORING.replace("WEIGHT *", "WEIGHT / grid.map[1][1] *"));
    assert_has(
        &sandbox.refused(&format!("hint {BOARD} --depth 1 --weights PlayerAI.py")),
        &["scoring.py:4", "ZeroDivision"],
    );
}

#[test]
fn a_stored_neighbour_that_was_never_named_may_not_run() {
    let sandbox = with_agent();
    sandbox.ok("export PlayerAI.py --out kept.toml");
    sandbox.write("other.toml", sandbox.read("kept.toml").replace("WEIGHT * grid.map[0][0]", "round(WEIGHT, 1)"));
    assert_has(&sandbox.refused("eval --weights other.toml"), &["never named", "--run-python"]);
    assert_has(&sandbox.refused("export other.toml --python --out copy"), &["never named"]);

    sandbox.write("outside.toml", sandbox.read("kept.toml").replace("\"scoring.py\"", "\"../scoring.py\""));
    assert_has(&sandbox.refused("eval --weights outside.toml"), &["../scoring.py", "no folder"]);
}

#[test]
fn a_file_plays_the_very_games_of_weights_that_give_it_its_own_numbers() {
    let sandbox = Sandbox::new();
    let steps = "sum(abs(row[c] - row[c + 1]) for row in [*grid.map, *zip(*grid.map)] for c in range(3))";
    let rate = format!("2.7 * len(grid.getAvailableCells()) + grid.getMaxTile() - 0.1 * {steps}");
    sandbox.write("PlayerAI.py", AGENT.replace("corner(grid) + extra * len(grid.getAvailableCells())", &rate));
    sandbox.write("scoring.py", SCORING);
    sandbox.ok("tune PlayerAI.py --player expectimax --depth 2 --for 1ms --proof 0");
    let [file, run] = ["PlayerAI.py", "runs/PlayerAI"]
        .map(|weights| sandbox.json(&format!("eval --weights {weights} --player expectimax --depth 2 --games 4")));
    assert!(file["median_score"].is_number());
    assert_eq!([&file["median_score"], &file["mean_moves"]], [&run["median_score"], &run["mean_moves"]]);
}

#[test]
fn an_export_says_that_it_lacks_later_edits_or_that_python_cannot_read_it() {
    let sandbox = with_agent();
    sandbox.ok("tune PlayerAI.py --player greedy --generations 1 --proof 0");
    let export = || sandbox.expect(0, "export runs/PlayerAI --python --out tuned").1;
    assert!(!export().contains("edited"));
    sandbox.write("scoring.py", format!("{SCORING}# later\n"));
    assert_has(&export(), &["scoring.py has been edited", "--from runs/PlayerAI"]);

    sandbox.write("wide.py", format!("\u{feff}{AGENT}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_has(&sandbox.expect(0, "eval --weights wide.py --games 1").1, &["wide.py is saved as UTF-16"]);
}
