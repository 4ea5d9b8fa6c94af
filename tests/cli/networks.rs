//! A network in the commands that play, describe and export it, and a learning run in those that read runs.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, sample};

const BOARD: &str = "2,4,0,0,0,16,8,0,0,0,128,2,4,32,512,2048";

fn with_a_learning_run() -> Sandbox {
    Sandbox::with_run("format-1/learning-run")
}

fn values(sandbox: &Sandbox, weights: &str) -> Value {
    sandbox.json(&format!("hint {BOARD} --weights {weights}"))["moves"].clone()
}

#[test]
fn a_hint_says_what_each_move_costs_only_where_values_are_expected_points() {
    let sandbox = Sandbox::new();
    let hint = sandbox.json(&format!("hint {BOARD} --weights network --depth 2"));
    let best = hint["moves"][hint["move"].as_str().unwrap()]["value"].as_f64().unwrap();
    for legal in hint["moves"].as_object().unwrap().values().filter(|legal| !legal.is_null()) {
        assert_eq!(legal["cost"].as_f64(), Some(best - legal["value"].as_f64().unwrap()));
    }
    assert_eq!(hint["halved"], false);
    for other in ["network --player alphabeta --depth 2", "greedy"] {
        assert!(values(&sandbox, other)["up"].get("cost").is_none());
    }
    let text = sandbox.ok(&format!("hint {} --weights network", BOARD.replace("2048", "32768")));
    assert_has(&text, &["\ncost ", "the points that the network expects", "large tiles halved"]);
}

#[test]
fn an_export_outlives_its_run_and_replaces_only_an_earlier_one() {
    let sandbox = with_a_learning_run();
    let expected = values(&sandbox, "run");
    sandbox.ok("export network --out kept.toml");
    sandbox.ok("export run --out kept.toml");
    sandbox.write("other.ntuple", "precious");
    assert_has(&sandbox.refused("export run --out other.toml"), &["other.ntuple exists"]);
    assert_has(&sandbox.refused("export run --out run/best.toml"), &["best.toml exists"]);
    assert_has(&sandbox.refused("export run --out new.ntuple"), &["end it in .toml"]);

    fs::remove_dir_all(sandbox.path("run")).unwrap();
    fs::create_dir(sandbox.path("moved")).unwrap();
    for name in ["kept.toml", "kept.ntuple"] {
        fs::rename(sandbox.path(name), sandbox.path("moved").join(name)).unwrap();
    }
    assert_eq!(values(&sandbox, "moved/kept.toml"), expected);
}

#[test]
fn what_a_network_cannot_do_is_refused_with_what_to_do() {
    let sandbox = Sandbox::new();
    let mut large = fs::read(sample("format-1/learning-run/network-2.ntuple")).unwrap();
    large.resize(5 << 20, 0);
    sandbox.write("large.ntuple", large);
    for form in ["--python", "--agent columbia", "--agent zhaw"] {
        assert_has(&sandbox.refused(&format!("export large.ntuple {form}")), &["too large", "tune2048.course"]);
    }
    sandbox.write("alone.toml", "[network]\nfile = 'alone.ntuple'");
    assert_has(&sandbox.refused("play --weights alone.toml"), &["alone.ntuple", "beside it"]);
    assert_has(&sandbox.refused("ablate --weights network"), &["no terms"]);
    assert_has(&sandbox.refused("sweep merges --weights network"), &["the whole evaluation"]);
    sandbox.ok("init learn");
    assert!(!sandbox.read("learn.toml").contains("monotonicity"));
}

#[test]
fn networks_are_told_apart_by_their_tables_and_lend_no_search() {
    let sandbox = with_a_learning_run();
    sandbox.ok("export run --out copy.toml");
    let (same, _) = sandbox.expect(0, "compare run copy.toml --games 20 --json");
    assert_has(&same.replace(' ', ""), &["\"identical\":true"]);
    let (different, _) = sandbox.expect(0, "compare run run/network-0.ntuple --games 20 --json");
    assert_has(&different.replace(' ', ""), &["\"identical\":false"]);
    sandbox.write("plain.py", "def evaluate(grid):\n    return grid[0][0]\n");
    assert!(!sandbox.expect(0, "compare run plain.py --games 2").1.contains("Lending"));
}

#[test]
fn check_describes_a_network_and_finds_a_cut_file() {
    let sandbox = with_a_learning_run();
    assert_has(&sandbox.ok("check run"), &["Its tables are whole", "Tuples:", "moves a second", "Score:"]);
    let tables = fs::read(sandbox.path("run/network-2.ntuple")).unwrap();
    sandbox.write("cut.ntuple", &tables[..tables.len() / 2]);
    assert_has(&sandbox.refused("check cut.ntuple"), &["cut short"]);
}

#[test]
fn a_learning_run_is_shown_by_its_moves_and_has_no_candidates() {
    let sandbox = with_a_learning_run();
    let log = sandbox.ok("log run");
    assert_has(&log, &["moves learned", "moves a second", "before it learned", "lambda 0.5"]);
    let csv = sandbox.ok("log run --csv");
    assert!(csv.starts_with("generation,games,seconds,cpu_seconds,moves,training_games,mean,"));
    sandbox.ok("report run --out page.html");
    let page = sandbox.read("page.html");
    assert_has(&page, &["training games", "--weights run --depth 3"]);
    for word in ["population", "step size", "step_size", "candidate"] {
        assert!(!log.contains(word) && !csv.contains(word) && !page.contains(word), "{word}");
    }
    sandbox.write("summary.json", sandbox.ok("log run --json"));
    assert_eq!(values(&sandbox, "summary.json"), values(&sandbox, "run"));
}
