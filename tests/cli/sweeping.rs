//! `sweep`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

const MINE: &str = "\
EMPTY = 40.0
ROWS = 4

def corner(grid):
    return grid[0][0]

def evaluate(grid):
    return EMPTY * sum(grid[r].count(0) for r in range(ROWS)) + grid[0][1]
";

fn column(sweep: &Value, pointer: &str) -> Vec<f64> {
    sweep["points"].as_array().unwrap().iter().map(|point| point.pointer(pointer).unwrap().as_f64().unwrap()).collect()
}

#[test]
fn a_point_has_the_games_of_those_weights_in_compare() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "merges = 1\nmonotonicity = 1");
    sandbox.write("point.toml", "merges = 5\nmonotonicity = 0");
    let flags = "--player greedy --games 20 --seed 3 --objective mean-score";
    let sweep =
        sandbox.json(&format!("sweep merges=5,2 monotonicity=0..1 --steps 3 --weights w.toml {flags} --csv s.csv"));
    assert_eq!(column(&sweep, "/values/merges"), [2.0, 5.0, 2.0, 5.0, 2.0, 5.0]);
    assert_eq!(column(&sweep, "/values/monotonicity"), [0.0, 0.0, 0.5, 0.5, 1.0, 1.0]);
    let compared = &sandbox.json(&format!("compare point.toml w.toml --full {flags}"))["players"][0];
    assert_eq!(sweep["points"][1]["ci95"], compared["score_ci95"]);
    let row = format!("\n5,0,20,{},", compared["mean_score"].as_f64().unwrap());
    assert_has(&sandbox.read("s.csv"), &["merges,monotonicity,games,mean,low,high,beaten\n", &row]);
}

#[test]
fn a_best_point_is_named_only_if_it_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "empty_cells = 1\nmerges = 1\nmonotonicity = 1");
    let line = |values: &str| format!("sweep {values} --weights w.toml --player greedy");
    assert_eq!(sandbox.json(&line("monotonicity=-9,1 --games 30"))["best"], json!({"monotonicity": 1.0}));
    assert_eq!(sandbox.json(&line("monotonicity=-9,1,1.01 --games 30"))["best"], Value::Null);
    assert_has(
        &sandbox.ok(&line("monotonicity=-9,1,1.01 --games 30")),
        &["among the 2 of 3", "partly luck", "present"],
    );
    assert_has(&sandbox.ok(&line("monotonicity=-9,1 --games 5")), &["no verdict"]);
    assert_has(&sandbox.ok(&line("gradient_power=1,2 --games 16 --out s.html")), &["changed nothing"]);
    assert_has(&sandbox.read("s.html"), &["<svg", "<em>no effect</em>"]);
}

#[test]
fn the_usual_values_hold_the_present_one() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "merges = 3.21\nmerges_power = 0.5");
    let values = |name: &str, flags: &str| {
        column(&sandbox.json(&format!("sweep {name} --games 2 --steps 3 {flags}")), &format!("/values/{name}"))
    };
    assert_eq!(values("merges", "--weights w.toml --depth 1"), [0.321, 3.21, 32.1]);
    assert_eq!(values("merges_power", "--weights w.toml --depth 1"), [0.5, 1.25, 2.5]);
    assert_eq!(values("player.after_spawn", "--weights w.toml --depth 1"), [0.0, 1.0]);
    assert_eq!(values("player.exploration", "--player uct --playouts 4"), [0.05, 0.5, 5.0]);
}

#[test]
fn a_heuristics_constants_and_functions_go_by_their_own_names() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", MINE);
    sandbox.write("point.py", MINE.replace("40.0", "1.0").replace("+ grid[0][1]", "+ grid[0][1] + 2 * corner(grid)"));
    let flags = "--player greedy --games 16";
    let sweep =
        sandbox.json(&format!("sweep EMPTY=1..100 corner=0,2 --log --steps 3 --weights mine.py {flags} --out s.html"));
    assert_eq!(column(&sweep, "/values/EMPTY")[..3], [1.0, 10.0, 100.0]);
    let compared = &sandbox.json(&format!("compare point.py mine.py --full {flags}"))["players"][0];
    assert_eq!(sweep["points"][3]["mean"], compared["mean_score"]);
    assert_has(&sandbox.read("s.html"), &["against EMPTY and corner", "frame: not shown to be beaten"]);

    let means = column(&sandbox.json(&format!("sweep ROWS=1,4 --weights mine.py {flags}")), "/mean");
    assert_ne!(means[0], means[1]);
    assert_has(&sandbox.refused("sweep EMTPY --weights mine.py"), &["did you mean `EMPTY`"]);
    assert_has(&sandbox.refused("sweep rows --weights mine.py"), &["write `ROWS`"]);
    assert_has(&sandbox.ok(&format!("sweep corner=0,1 --weights mine.py {flags}")), &["`corner` is added"]);
}

#[test]
fn a_bad_request_is_refused_with_its_fix() {
    let sandbox = Sandbox::new();
    for (request, message) in [
        ("merjes", "did you mean `merges`"),
        ("merges merges=1,2", "given twice"),
        ("merges=3", "only one value"),
        ("merges=1...5", "two dots"),
        ("merges=0..50..10", "--steps"),
        ("merges=a..b", "`merges`"),
        ("merges=0..9 --log", "above 0"),
        ("merges_power=0..99", "from 0 to 8"),
        ("merges smoothness --steps 99", "the limit is 225"),
        ("death --weights untuned", "no usual range"),
        ("depth=1..3", "compare"),
        ("player.cutoff", "setting of expectimax"),
        ("merges --player random", "has no weights"),
    ] {
        assert_has(&sandbox.refused(&format!("sweep {request}")), &[message]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_points_so_far() {
    let sandbox = crate::measuring::with_ctrl_c_after(5);
    let (table, _) = sandbox.expect(130, "sweep a=1,2 --weights own --threads 1 --csv s.csv");
    assert_has(&table, &["mean score"]);
    assert_has(&sandbox.read("s.csv"), &["\n1,2,5000,", "\n2,2,5000,"]);
}
