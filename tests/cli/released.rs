//! What programs were written against must keep working. Lines may be added to these lists, and never taken away.

use std::fs;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, sample};

fn released(name: &str) -> String {
    fs::read_to_string(sample(&format!("released/{name}"))).unwrap()
}

#[test]
fn every_released_command_has_its_flags() {
    let sandbox = Sandbox::new();
    for line in released("flags.txt").lines().filter(|line| cfg!(feature = "browser") || !line.starts_with("browser")) {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = sandbox.ok(&format!("{command} --help"));
        let offered: Vec<&str> = help.split_whitespace().collect();
        for flag in flags.split(' ') {
            assert!(offered.contains(&flag), "{command} has lost {flag}");
        }
    }
}

#[test]
fn every_released_json_key_is_there_with_its_type() {
    let sandbox = Sandbox::new();
    for line in released("json-keys.txt").lines() {
        let (command, keys) = line.split_once(" | ").unwrap();
        let json = match command.strip_prefix("event ") {
            Some(event) => sandbox.events("runs/tiny", event).pop().unwrap(),
            None => sandbox.json(command),
        };
        for (pointer, kind) in keys.split(' ').map(|key| key.split_once(':').unwrap()) {
            let fits = match (kind, json.pointer(pointer)) {
                ("number", Some(value)) => value.is_number(),
                ("text", Some(value)) => value.is_string(),
                ("bool", Some(value)) => value.is_boolean(),
                (_, value) => value.is_some(),
            };
            assert!(fits, "`{command}` has no {kind} at {pointer}: {json}");
        }
    }
}

#[test]
fn released_csv_columns_keep_their_places() {
    let sandbox = Sandbox::with_run("format-1/dcc0043-run");
    sandbox.ok("eval --player random --games 2 --csv games.csv");
    assert!(sandbox.read("games.csv").starts_with("player,seed,score,moves,top_tile,nodes,cpu_seconds"));
    assert!(sandbox.ok("log run --csv").starts_with(
        "generation,games,seconds,cpu_seconds,population,games_each,mean,standard_error,step_size,drills,\
         drills_survived,rung,champion_mean,champion_low,champion_high,champion_games,"
    ));
}

#[test]
fn a_run_of_the_first_release_keeps_its_evidence_and_goes_on_as_that_release_would() {
    let sandbox = Sandbox::with_run("format-1/dcc0043-run");
    let best = sandbox.read("run/best.toml");
    assert_has(&sandbox.ok("tune --out run"), &["already finished", "It worked"]);
    assert!(sandbox.read("run/best.toml").starts_with(&best), "only a checksum is added");

    let notes = sandbox.expect(0, "tune --out run --generations 43").1;
    assert!(notes.contains("from generation 40") && !notes.contains("measured again"), "{notes}");
    let expected: Value = serde_json::from_str(&released("generation-43.json")).unwrap();
    let found = sandbox.events("run", "generation").pop().unwrap();
    for key in ["generation", "games", "estimate", "candidates"] {
        assert_eq!(found[key], expected[key], "{key}");
    }
    let start_games = |check: &Value| check["start"]["games"].as_u64().unwrap();
    let checks = sandbox.events("run", "champion");
    assert!(start_games(&checks[2]) > start_games(&checks[0]), "the start's evidence is added to");
}
