//! Files that a release has written must open whole in every later one.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, assert_has, sample};

#[test]
fn a_run_of_format_1_with_a_ladder_and_drills_goes_on_with_its_positions() {
    let sandbox = Sandbox::with_run("format-1/drilled-run");
    let drills = sandbox.json("log run")["drills"].as_u64().unwrap();
    assert!(drills > 0);
    assert_eq!(sandbox.json("tune --out run --generations 4")["drills"], drills + 16);
    assert!(sandbox.events("run", "generation")[3]["rung"].is_null());
}

#[test]
fn a_run_folder_of_format_1_is_read_played_and_resumed() {
    let sandbox = Sandbox::with_run("format-1/run");
    let (_, warnings) = sandbox.expect(0, "report run");
    let before = sandbox.json("log run");
    assert!(warnings.is_empty() && before["generations"] == 22 && before["verdict"] == "stronger");
    assert_eq!(sandbox.json("eval --weights run --games 1")["player"], "greedy");
    assert_has(&sandbox.expect(0, "tune --out run --generations 23").1, &["from generation 22"]);
    assert_eq!(sandbox.events("run", "generation").len(), 23);
}

#[test]
fn a_run_with_other_rules_and_its_solution_open_whole() {
    let sandbox = Sandbox::with_run("format-1/small-board-run");
    assert_eq!(sandbox.json("log run")["rules"]["size"], "2x2");
    assert_has(&sandbox.expect(0, "tune --out run --generations 3").1, &["from generation 2"]);
    let solved = sandbox.json("solve --size 2x2");
    let stored = fs::read(sample("format-1/2x2.solution")).unwrap();
    assert_eq!(fs::read(solved["file"].as_str().unwrap()).unwrap(), stored);
}

#[test]
fn every_key_of_format_1_keeps_its_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", fs::read(sample("format-1/weights.toml")).unwrap());
    insta::assert_snapshot!(sandbox.ok("hint 120004300071259b --weights w.toml"));
}

#[test]
fn a_recording_of_format_1_replays() {
    let sandbox = Sandbox::new();
    sandbox.write("game.jsonl", fs::read(sample("format-1/game.jsonl")).unwrap());
    assert_eq!(sandbox.expect(0, "report game.jsonl").1, "");
    assert_has(&sandbox.read("game.html"), &["in 5 moves"]);
}

#[test]
fn every_file_in_weights_and_experiments_is_built_in_and_valid() {
    let sandbox = Sandbox::new();
    let files = |folder: &str| {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
        entries.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap()))
    };
    for (name, text) in files("weights") {
        assert_eq!(sandbox.ok(&format!("export {name}")).trim(), text.trim());
    }
    sandbox.ok("endgames --memory 100MB");
    for (name, text) in files("experiments") {
        sandbox.ok(&format!("tune {name} --for 1ms"));
        sandbox.ok(&format!("init {name}"));
        assert!(sandbox.read(&format!("{name}.toml")).starts_with(&text));
    }
}
