//! A student's whole file is tuned for the search that is most like its own.

use crate::sandbox::{Sandbox, assert_has, finish};

/// It takes the worst 2 after each slide.
const AGENT: &str = "\
class PlayerAI:
    def rate(self, grid):
        rows = grid.map
        steps = sum(abs(row[c] - row[c + 1]) for row in rows for c in range(3))
        return 1.37 * rows[0][0] + 0.61 * rows[1][0] - 0.83 * steps + 7.1 * rows[3].count(0)

    def worst(self, grid):
        values = []
        for cell in grid.getAvailableCells():
            grid.setCellValue(cell, 2)
            values.append(self.rate(grid))
            grid.setCellValue(cell, 0)
        return min(values)

    def getMove(self, grid):
        return max(grid.getAvailableMoves(), key=lambda move: self.worst(move[1]))[0]
";

const SEARCH: &str = "course:depth=1,fours=0,after_spawn=1";
const TUNE: &str = "tune PlayerAI.py --proof 0 --generations";

fn with_agent(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("PlayerAI.py", source);
    sandbox
}

#[test]
#[ignore = "needs Python"]
fn a_run_takes_the_agents_search_and_keeps_it() {
    let sandbox = with_agent(AGENT);
    let (verdict, notes) = sandbox.expect(0, &format!("{TUNE} 1"));
    assert_has(&notes, &["Watching PlayerAI.py", SEARCH]);
    assert_has(&verdict, &[SEARCH, "makes the agent's move on"]);
    assert!(!verdict.contains("poor"), "{verdict}");

    let (verdict, notes) = sandbox.expect(0, &format!("{TUNE} 2"));
    assert!(verdict.contains(SEARCH) && !notes.contains("Watching"), "{verdict}{notes}");
    assert_has(&sandbox.refused(&format!("{TUNE} 2 --player greedy")), &["another experiment"]);

    sandbox.write("edited.py", AGENT.replace("self.worst(move[1])", "self.rate(move[1])"));
    let (verdict, notes) = sandbox.expect(0, "tune edited.py --from runs/PlayerAI --proof 0 --generations 1");
    assert!(verdict.contains("greedy makes the agent's move") && !notes.contains("player."), "{verdict}{notes}");

    sandbox.ok("init PlayerAI.py");
    sandbox.ok("tune PlayerAI.toml --proof 0 --generations 1 --out from-init");
    assert_has(&sandbox.expect(0, "eval --weights from-init --games 1").1, &["course:depth=1", "after_spawn=1"]);
}

#[test]
#[ignore = "needs Python"]
fn a_poor_likeness_is_called_poor() {
    let erratic = AGENT.replace("self.worst(move[1]))", "self.worst(move[1]) * random.uniform(-1, 1))");
    let sandbox = with_agent(&format!("import random\n{erratic}"));
    assert_has(&sandbox.ok(&format!("{TUNE} 1")), &["That is poor"]);
}

#[test]
fn a_function_that_gives_no_value_may_not_be_the_heuristic() {
    let sandbox = with_agent(&AGENT.replace("return 1.37", "self.value = 1.37"));
    let refusal = sandbox.refused("check PlayerAI.py");
    assert_has(&refusal, &["PlayerAI.py:2:", "returned None", "--function", "tune agent:FILE"]);
}

#[test]
fn an_export_says_when_it_has_changed_no_number() {
    let sandbox = with_agent(AGENT);
    assert_has(&sandbox.expect(0, "export PlayerAI.py --python --out same.py").1, &["No number differs"]);
    sandbox.write("new.toml", "[heuristic]\nfile = 'PlayerAI.py'\n[heuristic.weights]\nsteps_weight = 2\n");
    assert!(!sandbox.expect(0, "export new.toml --python --run-python --out new.py").1.contains("No number"));
}

#[test]
fn without_python_or_with_a_named_player_the_search_is_not_matched_and_the_run_says_so() {
    let sandbox = with_agent(AGENT);
    let child = sandbox
        .command(&format!("{TUNE} 1"))
        .env("TUNE2048_PYTHON", "no-such-python")
        .stderr(std::process::Stdio::piped())
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let (_, notes) = finish(child, 0);
    assert_has(&notes, &["cannot be watched", "the search is alphabeta:depth=2"]);

    let (_, notes) = sandbox.expect(0, &format!("{TUNE} 1 --player greedy --out named"));
    assert_has(&notes, &["the search is greedy, as named"]);
}
