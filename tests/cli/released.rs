//! What programs were written against must keep working. Lines may be added to these lists, and never taken away.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has, sample};

fn released(name: &str) -> String {
    fs::read_to_string(sample(&format!("released/{name}"))).unwrap()
}

/// A working folder as commit `e9dc291` left it: experiments, their runs, exported weights and a recording.
fn old_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&sample("released/e9dc291"), "", &sandbox);
    sandbox
}

/// Runs name some files by their full paths, which begin with `FOLDER` in the samples.
fn copy(from: &Path, to: &str, sandbox: &Sandbox) {
    let folder = sandbox.path("").components().as_path().to_str().unwrap().replace('\\', "/");
    for path in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path()) {
        let name = format!("{to}{}", path.file_name().unwrap().to_str().unwrap());
        if path.is_dir() {
            copy(&path, &format!("{name}/"), sandbox);
        } else if name.ends_with(".toml") {
            sandbox.write(&name, fs::read_to_string(&path).unwrap().replace("FOLDER", &folder));
        } else {
            sandbox.write(&name, fs::read(&path).unwrap());
        }
    }
}

/// `found` may have more keys than `expected`, at any depth.
#[track_caller]
fn assert_keeps(found: &Value, expected: &Value, place: &str) {
    match expected.as_object() {
        Some(keys) => keys.iter().for_each(|(key, value)| assert_keeps(&found[key], value, &format!("{place}/{key}"))),
        None => assert_eq!(found, expected, "{place}"),
    }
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
    assert_has_keys("json-keys.txt");
}

#[test]
#[ignore = "needs Python"]
fn so_is_every_key_about_code_that_python_runs() {
    assert_has_keys("json-keys-with-python.txt");
}

/// The commands of the list run in its order, in one folder.
fn assert_has_keys(list: &str) {
    let sandbox = old_folder();
    for line in released(list).lines() {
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
                ("list", Some(value)) => value.is_array(),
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
fn a_run_of_the_first_release_goes_on_as_that_release_would() {
    let sandbox = Sandbox::with_run("format-1/dcc0043-run");
    assert_eq!(sandbox.json("log run")["verdict"], "stronger");
    assert_has(&sandbox.expect(0, "tune --out run --generations 43").1, &["from generation 40"]);
    let expected: Value = serde_json::from_str(&released("generation-43.json")).unwrap();
    let found = sandbox.events("run", "generation").pop().unwrap();
    for key in ["generation", "estimate", "candidates"] {
        assert_eq!(found[key], expected[key], "{key}");
    }
}

#[test]
fn games_with_no_budget_of_nodes_or_time_keep_their_moves() {
    let sandbox = old_folder();
    for line in released("games.txt").lines() {
        let (player, end) = line.split_once(" | ").unwrap();
        assert_keeps(&sandbox.json(&format!("play --seed 1 {player}")), &serde_json::from_str(end).unwrap(), player);
    }
}

#[test]
fn an_old_recording_is_replayed_and_reviewed_and_its_player_repeats_it() {
    let sandbox = old_folder();
    assert_eq!(sandbox.expect(0, "report game.jsonl").1, "");
    let again = sandbox.json("play --weights weak.toml --depth 2 --seed 3 --record again.jsonl");
    let review = sandbox.json("review game.jsonl --judge greedy --playouts 32");
    for key in ["player", "score", "moves", "top_tile"] {
        assert_eq!(review[key], again[key], "{key}");
    }
    let boards = |name: &str| -> Vec<Value> {
        let board = |line: &str| serde_json::from_str::<Value>(line).unwrap().get("board").cloned();
        sandbox.read(name).lines().filter_map(board).collect()
    };
    assert_eq!(boards("game.jsonl").len() as u64, again["moves"].as_u64().unwrap() + 1);
    assert_eq!(boards("again.jsonl"), boards("game.jsonl"));
}

/// `runs.jsonl` has what the release made of each run: its `log`, an `eval` of two games, and the `next` generation.
/// A run under a budget of nodes has only the first, as its games may change.
fn opens_whole_and_goes_on(name: &str, experiment: &str, trust: &str) {
    let (sandbox, run) = (old_folder(), format!("runs/{name}"));
    let runs = released("runs.jsonl");
    let mut runs = runs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let expected = runs.find(|expected| expected["run"] == name).unwrap();

    assert_keeps(&sandbox.json(&format!("log {run}")), &expected["log"], "log");
    assert_eq!(sandbox.expect(0, &format!("report {run}")).1, "");
    let score =
        |weights: &str| sandbox.json(&format!("eval --weights {weights} --games 2 {trust}"))["mean_score"].take();
    let of_the_run = score(&run);
    assert!(of_the_run.as_f64().unwrap() > 0.0);
    if let Some(eval) = expected.get("eval") {
        assert_eq!(of_the_run, eval["mean_score"]);
    }
    sandbox.ok(&format!("export {run} --out kept.toml"));
    // An outside program plays only from its run, which knows its folder.
    if name == "program" {
        assert_has(&sandbox.read("kept.toml"), &["program.awk", &format!("a = {}", expected["log"]["weights"]["a"])]);
    } else {
        assert_eq!(score("kept.toml"), of_the_run);
    }

    let before = sandbox.events(&run, "generation");
    let go_on = format!("--out {run} --generations {} --threads 1", before.len() + 1);
    sandbox.ok(&format!("tune {go_on} {trust}"));
    let after = sandbox.events(&run, "generation");
    let (last, earlier) = after.split_last().unwrap();
    assert_eq!(earlier, before);
    if let Some(next) = expected.get("next") {
        assert_keeps(last, next, "the next generation");
    }
    assert!(!sandbox.path(&format!("{run}/best.kept-1.toml")).exists(), "the run took its champion for another's");

    // The command that began the run still means this run.
    sandbox.ok(&format!("tune {experiment} {go_on}"));
    assert_eq!(sandbox.events(&run, "generation"), after);
}

mod an_old_run_opens_whole_and_goes_on {
    use super::opens_whole_and_goes_on;

    fn of_a_file(name: &str) {
        opens_whole_and_goes_on(name, &format!("{name}.toml"), "");
    }

    #[test]
    fn with_cma_es() {
        of_a_file("cma-es");
    }

    #[test]
    fn with_random_search() {
        of_a_file("random");
    }

    #[test]
    fn with_a_ladder() {
        of_a_file("ladder");
    }

    #[test]
    fn with_a_budget_of_nodes() {
        of_a_file("nodes");
    }

    #[test]
    fn with_a_compiled_heuristic() {
        of_a_file("compiled");
    }

    #[test]
    fn with_discovered_terms() {
        of_a_file("discovery");
    }

    #[test]
    fn that_learns_a_network() {
        of_a_file("learning");
    }

    #[test]
    fn that_tunes_a_search_on_a_network() {
        of_a_file("network-search");
    }

    #[test]
    fn that_stopped_inside_a_generation() {
        of_a_file("unfinished");
    }

    #[test]
    fn of_a_shipped_experiment() {
        opens_whole_and_goes_on("shipped", "five-heuristics", "");
    }

    #[test]
    #[cfg(unix)]
    fn of_an_outside_program() {
        opens_whole_and_goes_on("program", "program.toml", "--run-python");
    }

    #[test]
    #[ignore = "needs Python"]
    fn with_a_heuristic_that_does_not_compile() {
        opens_whole_and_goes_on("uncompiled", "uncompiled.toml", "--run-python");
    }

    #[test]
    #[ignore = "needs Python"]
    fn of_an_agent() {
        opens_whole_and_goes_on("agent", "agent.toml", "--run-python");
    }
}
