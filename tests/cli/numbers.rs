//! Weights that are not at the top of a file, from `check` to the export.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has, sample};

const BRIEFLY: &str = "--depth 1 --generations 2";

fn with_sample(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(name, fs::read(sample(&format!("numbers/{name}"))).unwrap());
    sandbox
}

fn listed(items: &Value, keys: [&str; 2]) -> Value {
    items.as_array().unwrap().iter().map(|item| json!(keys.map(|key| &item[key]))).collect()
}

/// The names under `[heuristic.parameters]`.
fn parameters(experiment: &str) -> Vec<String> {
    let experiment: toml::Table = experiment.parse().unwrap();
    experiment["heuristic"]["parameters"].as_table().unwrap().keys().cloned().collect()
}

#[test]
fn check_shows_each_weight_with_its_line_and_a_term_that_is_never_used() {
    let report = with_sample("unused_term.py").json("check unused_term.py --depth 1");
    assert_eq!(listed(&report["parameters"], ["name", "line"]), json!([["CORNER", 1], ["grid_0_1_weight", 6]]));
    assert_eq!(listed(&report["slips"], ["kind", "line"])[0], json!(["unused_term", 5]));
}

#[test]
fn an_agents_timer_and_its_uncalled_numbers_are_not_tuned() {
    for name in ["timer_is_tuned", "uncalled_is_tuned"] {
        let sandbox = with_sample(&format!("{name}.py"));
        sandbox.ok(&format!("init agent:{name}.py"));
        assert_eq!(parameters(&sandbox.read(&format!("{name}.toml"))), ["empty_weight"]);
    }
}

#[test]
fn an_export_changes_no_byte_but_the_numbers() {
    let file = |start: &[u8], weight: &str| {
        let body = format!("def evaluate(grid):\r\n\treturn grid[0][0] + {weight} * sum(row.count(0) for row in grid)");
        [start, body.as_bytes()].concat()
    };
    for start in [&b"\xef\xbb\xbf# caf\xc3\xa9?\r\n"[..], b"# coding: latin-1\r\n# caf\xe9? \xe0 la\r\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("mine.py", file(start, "pow(10, 1)"));
        sandbox.ok(&format!("tune mine.py {BRIEFLY}"));
        fs::remove_file(sandbox.path("mine.py")).unwrap();
        let mut best: toml::Table = sandbox.read("runs/mine/best.toml").parse().unwrap();
        best["heuristic"]["weights"]["empty_weight"] = toml::Value::Float(-2.5);
        sandbox.write("best.toml", best.to_string());
        sandbox.ok("export best.toml --python --out tuned.py");
        assert_eq!(fs::read(sandbox.path("tuned.py")).unwrap(), file(start, "-2.5"));
    }
}

#[test]
fn numbers_in_a_module_beside_the_file_are_played_and_exported_into_a_folder() {
    let sandbox = Sandbox::new();
    let mine = "from scoring import space\n\ndef evaluate(grid):\n    return 0.5 * grid[0][0] + space(grid)\n";
    let scoring = "def space(grid, bonus=40):\n    return bonus * sum(row.count(0) for row in grid)\n";
    sandbox.write("mine.py", mine);
    sandbox.write("scoring.py", scoring);
    sandbox.write("w.toml", "[heuristic]\nfile = 'mine.py'\n[heuristic.weights]\nbonus = 3\ngrid_0_0_weight = 2");
    let export = "export w.toml --python --run-python --out";
    assert_has(&sandbox.refused(&format!("{export} tuned.py")), &["mine.py and scoring.py", "--out tuned"]);
    sandbox.ok(&format!("{export} tuned"));
    assert_eq!(sandbox.read("tuned/mine.py"), mine.replace("0.5", "2.0"));
    assert_eq!(sandbox.read("tuned/scoring.py"), scoring.replace("40", "3"));
    let score = |weights| sandbox.json(&format!("eval --weights {weights} --depth 1 --games 8"))["mean_score"].clone();
    assert_eq!(score("w.toml"), score("tuned/mine.py"));
    assert_ne!(score("w.toml"), score("mine.py"));

    assert_has(&sandbox.refused("export w.toml --agent zhaw --run-python"), &["scoring.py", "--python"]);
    assert_has(&sandbox.refused(&format!("{export} .")), &["exists already"]);
    assert_eq!(sandbox.read("mine.py"), mine);
}

#[test]
fn an_experiment_that_lists_its_parameters_gains_none() {
    let sandbox = with_sample("unused_term.py");
    let range = "CORNER = { start = 1, min = 0, max = 9 }";
    sandbox.write("own.toml", format!("[heuristic]\nfile = 'unused_term.py'\n[heuristic.parameters]\n{range}"));
    sandbox.ok(&format!("tune own.toml --player alphabeta {BRIEFLY}"));
    assert_eq!(parameters(&sandbox.read("runs/own/experiment.toml")), ["CORNER"]);
}
