//! The user's own Python, compiled. No Python is needed here; python/tests has what needs one.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

const MINE: &str = "\
# A student's file.
CORNER_WEIGHT = 0.01  # too small
EMPTY_WEIGHT = 40.0
SIZE = 4

def empties(grid):
    return sum(row.count(0) for row in grid)

def evaluate(grid):
    corner = sum(grid[r][c] * (6 - r - c) for r in range(SIZE) for c in range(SIZE))
    return CORNER_WEIGHT * corner + EMPTY_WEIGHT * empties(grid)
";

const BOARD: &str = "120004300071259b";

fn with_mine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", MINE);
    sandbox
}

/// The value and the board after each legal move.
fn moves(sandbox: &Sandbox, weights: &str) -> Vec<(f64, Value)> {
    let hint = sandbox.json(&format!("hint {BOARD} --depth 1 --weights {weights}"));
    let moves = hint["moves"].as_object().unwrap().values().filter(|legal| legal.is_object());
    moves.map(|legal| (legal["value"].as_f64().unwrap(), legal.clone())).collect()
}

fn empties(legal: &Value) -> f64 {
    let rows = legal["after"].as_array().unwrap();
    rows.iter().flat_map(|row| row.as_array().unwrap()).filter(|tile| **tile == 0).count() as f64
}

#[test]
fn at_depth_1_a_value_is_the_function_and_its_parts_add_up_to_it() {
    for (value, legal) in moves(&with_mine(), "mine.py") {
        let tile = |cell: usize| legal["after"][cell / 4][cell % 4].as_f64().unwrap();
        let corner: f64 = (0..16).map(|cell| tile(cell) * (6 - cell / 4 - cell % 4) as f64).sum();
        assert!((value - (0.01 * corner + 40.0 * empties(&legal))).abs() < 1e-9);
        assert!((legal["shares"]["corner"].as_f64().unwrap() - 0.01 * corner).abs() < 1e-9);
        assert_eq!(legal["shares"]["empties"], 40.0 * empties(&legal));
    }
}

#[test]
fn a_file_is_tuned_compared_and_exported_and_its_run_is_whole_without_it() {
    let sandbox = Sandbox::new();
    let windows = MINE.replace('\n', "\r\n");
    sandbox.write("mine.py", &windows);
    let (said, notes) = sandbox.expect(0, "tune mine.py --generations 25");
    assert_has(&notes, &["alphabeta:depth=2", "tuning CORNER_WEIGHT, EMPTY_WEIGHT of mine.py", "holding SIZE"]);
    assert_has(&said, &["It worked", "Shipped alphabeta-2", "export runs"]);
    let league = sandbox.json("compare mine.py runs/mine");
    assert!(league["verdict"] == "stronger" && league["players"][0]["player"] == "alphabeta:depth=2");
    assert_has(&sandbox.refused("export runs/mine --python --out mine.py"), &["left as it is"]);

    std::fs::remove_file(sandbox.path("mine.py")).unwrap();
    let exported = sandbox.ok("export runs/mine --python");
    let tuned = &sandbox.json("log runs/mine")["weights"];
    let literal = |name: &str| format!("{:?}", tuned[format!("heuristic.{name}")].as_f64().unwrap());
    assert_eq!(exported, windows.replace("0.01", &literal("CORNER_WEIGHT")).replace("40.0", &literal("EMPTY_WEIGHT")));
    sandbox.write("tuned.py", exported);
    assert_eq!(moves(&sandbox, "tuned.py"), moves(&sandbox, "runs/mine"));
    assert_eq!(sandbox.json("tune --out runs/mine --generations 26")["generations"], 26);
}

#[test]
fn a_run_of_a_heuristic_is_the_same_whatever_its_stops_and_threads() {
    let sandbox = with_mine();
    sandbox.ok("init mine.py");
    let ladder = "[search]\npopulation = 6\nladder = [{ depth = 1, generations = 2 }]\n[stop]";
    let mixed = "[parameters]\nmonotonicity = 3000\nmonotonicity_power = 2\ntile_mass = 2400\ntile_mass_power = 2\n\
        smoothness = { start = 900, min = 0, max = 3000 }";
    sandbox.write("mine.toml", sandbox.read("mine.toml").replace("[stop]", ladder) + mixed);
    for generations in [1, 3, 6] {
        sandbox.ok(&format!("tune mine.toml --generations {generations} --threads 3"));
    }
    assert!(sandbox.json("tune mine.toml --generations 6 --threads 1 --out whole")["drills"] != 0);
    assert!(sandbox.substance("runs/mine") == sandbox.substance("whole"));
}

#[test]
fn an_edit_of_the_file_is_noticed_on_resume() {
    let sandbox = with_mine();
    sandbox.ok("tune mine.py --player greedy --generations 1");
    sandbox.write("mine.py", MINE.replace("6 - r - c", "6 - r"));
    let refusal = sandbox.refused("tune mine.py --player greedy --generations 2");
    assert_has(&refusal, &["was:     corner = ", "6 - r)"]);
    let command = refusal.lines().find(|line| line.contains("--from runs")).unwrap();
    assert_has(&sandbox.expect(0, command.trim().strip_prefix("tune2048").unwrap()).1, &["of greedy"]);
    assert_has(&sandbox.expect(0, "tune --out runs/mine --generations 2").1, &["mine.py has been edited"]);
}

#[test]
fn a_number_that_the_user_has_edited_wins_over_the_earlier_runs() {
    let sandbox = with_mine();
    sandbox.ok("tune mine.py --player greedy --generations 1");
    sandbox.write("mine.py", MINE.replace("40.0", "77.0"));
    let notes = sandbox.expect(0, "tune mine.py --player greedy --generations 1 --from runs/mine --out next").1;
    assert_has(&notes, &["EMPTY_WEIGHT has been edited in mine.py: it starts at 77"]);
    assert_has(&sandbox.read("next/experiment.toml"), &["start = 77"]);
}

#[test]
fn a_run_that_failed_at_once_gives_way_to_the_mended_file() {
    let sandbox = Sandbox::new();
    let lost = "    if not empties(grid) > 3:\n        return float('nan')\n    corner =";
    sandbox.write("mine.py", MINE.replace("    corner =", lost));
    assert_has(&sandbox.refused("tune mine.py --player greedy --generations 1"), &["NaN", "can be worth -1e9"]);
    sandbox.write("mine.py", MINE);
    assert_has(&sandbox.expect(0, "tune mine.py --player greedy --generations 1").1, &["Tuning 2 parameters"]);
    assert!(!sandbox.read("runs/mine/log.jsonl").contains("NaN"));
}

#[test]
fn the_log_warns_of_a_champion_that_was_edited_by_hand() {
    let sandbox = with_mine();
    sandbox.ok("tune mine.py --player greedy --generations 1");
    assert_eq!(sandbox.expect(0, "log runs/mine").1, "");
    let best = sandbox.read("runs/mine/best.toml");
    sandbox.write("runs/mine/best.toml", best.replace("\nEMPTY_WEIGHT = ", "\nEMPTY_WEIGHT = 1"));
    for line in ["log runs/mine", "export runs/mine"] {
        assert_has(&sandbox.expect(0, line).1, &["best.toml has been edited"]);
    }
}

#[test]
fn tune_takes_the_users_own_search() {
    let sandbox = with_mine();
    sandbox.ok("tune mine.py --player expectimax:after_spawn=true --depth 1 --generations 1");
    assert_eq!(sandbox.json("eval --weights runs/mine --games 1")["player"], "expectimax:depth=1,after_spawn=1");
    assert_has(&sandbox.refused("tune mine.py --player uct --out other"), &["evaluates no boards"]);
    assert_has(&sandbox.refused("tune quick --player uct"), &["no weights"]);
}

#[test]
fn a_weights_file_weighs_functions_and_sets_constants_beside_the_built_in_terms() {
    let sandbox = with_mine();
    let own = moves(&sandbox, "mine.py");
    let built_in = moves(&sandbox, "untuned");
    let tables =
        "[heuristic]\nfile = '../mine.py'\n[heuristic.weights]\nevaluate = 0.5\nempties = 3\nEMPTY_WEIGHT = 50";
    sandbox.write("folder/mixed.toml", format!("{}\n{tables}", sandbox.ok("export untuned")));
    sandbox.ok("export folder/mixed.toml --out copy.toml");
    for weights in ["folder/mixed.toml", "copy.toml"] {
        for (index, (value, legal)) in moves(&sandbox, weights).into_iter().enumerate() {
            let expected = 0.5 * (own[index].0 + 10.0 * empties(&legal)) + 3.0 * empties(&legal) + built_in[index].0;
            let shares: f64 = legal["shares"].as_object().unwrap().values().map(|share| share.as_f64().unwrap()).sum();
            assert!((value - expected).abs() < 1e-6 && (value - shares).abs() < 1e-6, "{legal}");
        }
    }

    sandbox.write("small.toml", "[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\nSIZE = 0");
    assert!(moves(&sandbox, "small.toml").iter().all(|(value, legal)| *value == 40.0 * empties(legal)));
}

#[test]
fn bad_heuristics_are_refused_with_the_place_and_the_fix() {
    let sandbox = with_mine();
    sandbox.write("syntax.py", MINE.replace("def empties(grid):", "def empties(grid)"));
    sandbox.write("other.py", MINE.replace("def evaluate", "def score"));
    sandbox.write("inline.py", "def evaluate(grid):\n    return 2.7 * (grid[0][0] + grid[0][1])\n");
    sandbox.write("typo.toml", "[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\nempty_weight = 5");
    sandbox.write("held.toml", "[heuristic]\nfile = 'mine.py'\n[heuristic.parameters]\nSIZE = { min = 1, max = 4 }");
    sandbox.write("pasted.py", MINE.replace("    return CORNER", "    return\u{a0}CORNER"));
    sandbox.write("misplaced.toml", "[heuristic]\nfile = 'mine.py'\n[weights]\nEMPTY_WEIGHT = 5");
    sandbox.write("lost.toml", "[heuristic]\nfile = 'nowhere.py'");
    for (line, parts) in [
        ("eval --weights syntax.py", ["syntax.py:6:", "syntax error"]),
        ("eval --weights pasted.py", ["pasted.py:11:11", "non-breaking space"]),
        ("eval --weights misplaced.toml", ["misplaced.toml:4:1", "[heuristic.weights]"]),
        ("check other.py", ["no top-level function `evaluate`", "empties, score"]),
        ("tune inline.py", ["no weight to tune", "two terms or more"]),
        ("eval --weights typo.toml", ["typo.toml:4:1", "EMPTY_WEIGHT"]),
        ("tune held.toml", ["held.toml:4:1", "cannot be tuned"]),
        ("eval --weights lost.toml", ["lost.toml:2:8", "nowhere.py"]),
        ("eval --weights mine.py --player uct", ["takes no weights", "mine.py"]),
    ] {
        assert_has(&sandbox.refused(line), &parts);
    }
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn where_python_would_raise_every_command_stops_with_the_line_and_the_board() {
    let sandbox = Sandbox::new();
    sandbox.write("log.py", "import math\nW = 1.5\ndef evaluate(grid):\n    return W * math.log2(grid[0][0])\n");
    let hint = format!("hint {BOARD} --weights log.py");
    for line in ["eval --weights log.py", "play --weights log.py", "compare log.py greedy", "tune log.py", &hint] {
        assert_has(&sandbox.refused(line), &["log.py:4:5", "ValueError: math domain error, on the board . "]);
    }
}

#[test]
fn in_tuning_only_the_candidate_that_raises_fails() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "root.py",
        MINE.replace("CORNER_WEIGHT * corner", "math.sqrt(CORNER_WEIGHT) * corner") + "import math\n",
    );
    let parameters = "[heuristic.parameters]\nCORNER_WEIGHT = { start = 0.1, min = -1, max = 3 }";
    sandbox.write("e.toml", format!("[player]\nkind = 'greedy'\n[heuristic]\nfile = 'root.py'\n{parameters}"));
    let warnings = sandbox.expect(0, "tune e.toml --generations 5").1;
    assert_eq!(warnings.matches("math domain error").count(), 1);
    let log = sandbox.read("runs/e/log.jsonl");
    let note = log.lines().find(|line| line.contains("math domain error")).unwrap();
    assert_has(note, &["failed, and ranked last", "root.py:11:", "heuristic.CORNER_WEIGHT = -"]);
}

#[test]
fn source_in_a_weights_file_is_never_run_unasked() {
    let sandbox = Sandbox::new();
    let source = "def evaluate(grid):\n    open('ran', 'w')\n    return 0\n";
    sandbox.write("theirs.py", source);
    sandbox.write("inside.toml", format!("[heuristic]\nsource = '''\n{source}'''"));
    sandbox.write("beside.toml", "[heuristic]\nfile = 'theirs.py'");
    for weights in ["inside.toml", "beside.toml"] {
        for command in ["eval --weights", "compare greedy", &format!("hint {BOARD} --weights")] {
            assert_has(&sandbox.refused(&format!("{command} {weights}")), &[":2:", "--run-python"]);
        }
        assert_has(&sandbox.refused(&format!("export {weights} --python")), &["--run-python"]);
    }
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn ablate_names_the_parts() {
    let rows = with_mine().json("ablate --weights mine.py --depth 1 --games 200")["heuristics"].clone();
    assert_eq!([&rows[0]["name"], &rows[0]["verdict"], &rows[1]["name"]], ["empties", "stronger", "corner"]);
}

#[test]
fn check_finds_each_kind_of_slip_and_none_in_a_sound_file() {
    let sandbox = with_mine();
    let sound = sandbox.json("check mine.py --depth 1");
    assert!(sound["compiled"] == true && sound["parameters"][1]["name"] == "EMPTY_WEIGHT", "{sound}");
    assert!(sound["slips"] == serde_json::json!([]) && sound["evaluations_per_second"].as_f64() > Some(0.0), "{sound}");

    let slips = "\
FORGOTTEN = 3.0
TOTAL_WEIGHT = 2.0
def evaluate(grid):
    empties = sum(row.count(0) for row in grid)
    total = sum(map(sum, grid))
    rough = sum(abs(a - b) for row in grid for a, b in zip(row, row[1:]))
    huge = sum(tile > 100000 for row in grid for tile in row)
    return empties + TOTAL_WEIGHT * total + rough + huge
";
    sandbox.write("slips.py", slips);
    let said = sandbox.ok("check slips.py --depth 1");
    assert_has(&said, &["line 1: FORGOTTEN changes nothing", "line 2: TOTAL_WEIGHT changes nothing that tells"]);
    assert_has(&said, &["`total` never varies between the moves", "`huge` never varies: it is 0", "`rough` hurts"]);

    sandbox.write("full.py", "def evaluate(grid):\n    return 1 / sum(row.count(0) for row in grid)\n");
    let raises = &sandbox.json("check full.py")["slips"][0];
    assert!(raises["kind"] == "raises" && raises["line"] == 2, "{raises}");
}
