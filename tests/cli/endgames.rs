//! The endgame tables, with the smallest set.

use std::fs;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

/// Six large tiles, of which the smallest is a 64.
const BOARD: &str = "4096,1024,256,4/2048,512,64,16/2,8,16,8/0,2,4,2";

fn with_tables() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let built = sandbox.json("endgames --memory 100MB");
    assert_eq!(built["set"], "sample");
    let file = built["files"][0].as_str().unwrap().to_owned();
    (sandbox, file)
}

#[test]
fn a_player_without_its_tables_says_how_to_build_them_and_what_that_costs() {
    let sandbox = Sandbox::new();
    for command in ["play --weights master", "tune master", "eval --player uct:endgames=on"] {
        assert_has(&sandbox.refused(command), &["`tune2048 endgames`", "GB of disk", "6.0 GB of memory"]);
    }
    assert!(!sandbox.path("runs/master/log.jsonl").exists());
    assert_has(&sandbox.refused("eval --player expectimax:endgames=large"), &["`tune2048 endgames --memory 16GB`"]);
    assert_has(&sandbox.refused("endgames --memory 6"), &["`6` is not an amount of memory", "16GB"]);
    assert_has(&sandbox.refused("endgames --memory 1MB"), &["no tables fit", "100 MB"]);
    assert!(sandbox.json(&format!("hint {BOARD}")).get("exact").is_none());
}

#[test]
fn hint_gives_exact_chances_to_any_player_and_one_with_tables_follows_them() {
    let (sandbox, _) = with_tables();
    let own = sandbox.json(&format!("hint {BOARD} --player greedy"));
    assert_eq!(own["exact"], json!({"tile": 64, "free_cells": 10, "decides": false}));
    let chance = |direction: &str| own["moves"][direction]["chance"].as_f64();
    assert!(chance("left") > Some(0.8) && chance("down").is_none() && own["moves"]["down"].is_object());

    sandbox.write("downwards.toml", "gradient = -1");
    let stubborn = sandbox.ok(&format!("hint {BOARD} --player greedy --weights downwards.toml"));
    assert_has(&stubborn, &["Best move: down", "table would go left"]);
    assert_has(&sandbox.expect(0, &format!("hint {BOARD} --weights master")).1, &["only the sample"]);

    let follower = sandbox.json(&format!("hint {BOARD} --player random:endgames=on"));
    assert_eq!((&follower["exact"]["decides"], &follower["move"]), (&json!(true), &json!("left")));
    assert_has(
        &sandbox.ok(&format!("hint {BOARD} --weights master")),
        &["from an endgame table", "chance of 64", "is exact"],
    );
}

#[test]
fn games_with_tables_repeat_and_a_review_quotes_the_tables() {
    let (sandbox, _) = with_tables();
    let player = "--weights master --depth 2 --seed 2";
    let eval = |flags: &str| sandbox.json(&format!("eval --games 6 {player} {flags}"))["mean_score"].clone();
    assert_eq!(eval("--threads 1"), eval("--threads 3"));
    assert_ne!(eval(""), eval("--player expectimax:endgames=off"));

    let recorded = sandbox.json(&format!("play {player} --record game.jsonl"));
    assert_eq!(recorded["board"], sandbox.json(&format!("play {player}"))["board"]);
    let review = sandbox.json("review game.jsonl --judge greedy --playouts 16 --out game.html");
    let moves = review["exact_moves"].as_array().unwrap();
    assert!(moves.len() > 20 && moves.iter().all(|it| it["tile"] == 64));
    assert_has(&sandbox.read("game.html"), &["An endgame table applied to", "own choice, with an exact chance of"]);
}

#[test]
fn a_build_goes_on_from_what_a_kill_has_left_and_mends_a_damaged_table() {
    let (sandbox, file) = with_tables();
    let whole = fs::read(&file).unwrap();
    let partial = std::path::Path::new(&file).with_extension("partial");
    fs::remove_file(&file).unwrap();
    fs::write(&partial, &whole[..whole.len() * 9 / 10]).unwrap();
    sandbox.ok("endgames");
    assert!(fs::read(&file).unwrap() == whole && !partial.exists());

    let mut damaged = whole.clone();
    damaged[whole.len() / 8..].iter_mut().step_by(50_021).for_each(|byte| *byte ^= 4);
    for (damaged, sign) in [(&damaged[..], "checksum"), (&whole[..1000], "length")] {
        fs::write(&file, damaged).unwrap();
        for command in [&format!("hint {BOARD}"), "eval --weights master --depth 2 --games 20"] {
            assert_has(
                &sandbox.refused(command),
                &[".endgame is damaged", sign, "`tune2048 endgames` builds it again"],
            );
        }
    }
    assert_has(&sandbox.ok("endgames"), &["Built now: 1"]);
    assert!(fs::read(&file).unwrap() == whole);

    fs::remove_file(&file).unwrap();
    assert!(sandbox.json(&format!("hint {BOARD}")).get("exact").is_none());
}

#[test]
fn a_run_tunes_the_thresholds_and_its_weights_keep_their_tables() {
    let (sandbox, _) = with_tables();
    let player = "[player]\nkind = \"greedy\"\nendgames = true\n[search]\npopulation = 4\ngames = 2\n";
    let parameters = "[parameters]\nmonotonicity = 100\nplayer.least_chance = { min = 0, max = 1 }\n";
    sandbox.write("mine.toml", format!("{player}{parameters}"));
    sandbox.ok("tune mine.toml --generations 2");
    assert_has(&sandbox.read("runs/mine/best.toml"), &["endgames = true", "least_chance = "]);
    let (_, notes) = sandbox.expect(0, "export runs/mine --agent zhaw");
    assert_has(&notes, &["Left out: the endgame tables"]);
}

#[test]
fn the_heuristic_of_master_is_exported_without_a_flag_but_an_edited_one_is_not() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok("export master --python"), &["def large_rises("]);
    sandbox.write("edited.toml", sandbox.ok("export master").replacen("import math", "import math, os", 1));
    assert_has(&sandbox.refused("export edited.toml --python"), &["never named"]);
}
