//! `review`, and where `eval` says that a player dies. `benches/review.rs` is the planted test at full size.

use std::fs;

use serde_json::{Value, json};
use tune2048::{Board, Direction, Game, Player};

use crate::sandbox::{Sandbox, assert_has, sample};

const QUICKLY: &str = "--judge alphabeta-2 --playouts 128";

/// Right is sure death. Left frees the top row.
const FORK: [[u32; 4]; 4] = [[8, 8, 32, 64], [16, 128, 256, 512], [4, 2, 4, 2], [2, 4, 2, 4]];
const AFTER_RIGHT: [[u32; 4]; 4] = [[2, 16, 32, 64], [16, 128, 256, 512], [4, 2, 4, 2], [2, 4, 2, 4]];

/// As another program would write it, with no more keys than it must have.
fn recording(steps: &[([[u32; 4]; 4], Option<&str>)]) -> String {
    let lines = steps.iter().map(|(board, direction)| json!({ "board": board, "score": 0, "move": direction }));
    [json!({ "format": 1, "player": "me" })].into_iter().chain(lines).map(|line| format!("{line}\n")).collect()
}

/// Whether the game ends if the new tile is a 2, as it is nine times in ten.
fn is_deadly(board: Board, direction: Direction) -> bool {
    let Some((after, _)) = board.slide(direction) else { return false };
    let filled = Board::from_tiles(after.tiles().map(|row| row.map(|tile| tile.max(2)))).unwrap();
    let empty = after.tiles().as_flattened().iter().filter(|&&tile| tile == 0).count();
    empty == 1 && Direction::ALL.iter().all(|&next| filled.slide(next).is_none())
}

/// The player's own game, until it first passes over a deadly move. That one is planted. Gives its number too.
fn planted_game(seed: u64) -> (String, usize) {
    let mut player = Player::new("alphabeta-3").unwrap();
    let mut game = Game::new(seed);
    let mut steps = Vec::new();
    loop {
        let own = player.best_move(game.board()).unwrap();
        let deadly = Direction::ALL.into_iter().find(|&other| other != own && is_deadly(game.board(), other));
        let direction = deadly.unwrap_or(own);
        steps.push((game.board().tiles(), Some(["up", "down", "left", "right"][direction as usize])));
        game.play(direction);
        if deadly.is_some() {
            steps.push((game.board().tiles(), None));
            return (recording(&steps), steps.len() - 1);
        }
    }
}

#[test]
fn a_planted_move_is_found_among_hundreds_of_good_ones_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let (game, planted) = planted_game(1);
    sandbox.write("game.jsonl", game);
    let review = sandbox.json(&format!("review game.jsonl {QUICKLY} --threads 1"));
    let [blunder] = &review["blunders"].as_array().unwrap()[..] else { panic!("{}", review["blunders"]) };
    assert!(planted > 200 && blunder["move"] == planted && blunder["risk"].as_f64() > Some(0.5), "{blunder}");
    assert_eq!((&review["ending"]["cause"], &review["ending"]["blunder"]), (&json!("blunder"), &json!(planted)));
    assert_eq!(review, sandbox.json(&format!("review game.jsonl {QUICKLY} --threads 3")));
    assert!(!sandbox.path("game.html").exists());
}

#[test]
fn a_sure_death_is_named_with_the_better_move() {
    let sandbox = Sandbox::new();
    sandbox.write("game.jsonl", recording(&[(FORK, Some("right")), (AFTER_RIGHT, None)]));
    let blunder = sandbox.json("review game.jsonl --playouts 64")["blunders"][0].clone();
    let figure = |pointer: &str| blunder.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert!(blunder["move"] == 1 && blunder["played"] == "right" && blunder["better"] == "left", "{blunder}");
    assert_eq!(figure("/danger_played"), 1.0);
    assert!((figure("/risk") - (1.0 - figure("/danger_better"))).abs() < 1e-9);
    assert!(figure("/risk_ci95/0") < figure("/risk") && figure("/risk") <= figure("/risk_ci95/1"));
    let said = sandbox.ok(&format!("review game.jsonl {QUICKLY}"));
    assert_has(&said, &["Lost by a blunder at move 1", "went right", "was 100%; left had", "Wrote game.html"]);
}

#[test]
fn another_programs_capitals_and_decimal_points_change_nothing() {
    let sandbox = Sandbox::new();
    let game = recording(&[(FORK, Some("right")), (AFTER_RIGHT, None)]);
    sandbox.write("theirs.jsonl", game.replace("right", "RIGHT").replace("\"score\":0", "\"score\":0.0"));
    sandbox.write("ours.jsonl", game);
    let review = |name| sandbox.json(&format!("review {name}.jsonl {QUICKLY}"));
    assert_eq!(review("theirs"), review("ours"));
}

#[test]
fn a_death_by_a_rare_tile_after_the_best_move_is_bad_luck() {
    // Right leaves a 2 beside the empty cell, and a 4 comes. Left is sure death.
    let before = [[8, 8, 32, 64], [2, 128, 256, 512], [4, 8, 16, 32], [8, 16, 32, 64]];
    let mut after = before;
    after[0] = [4, 16, 32, 64];
    let sandbox = Sandbox::new();
    sandbox.write("game.jsonl", recording(&[(before, Some("right")), (after, None)]));
    let review = sandbox.json(&format!("review game.jsonl {QUICKLY}"));
    assert!(review["blunders"] == json!([]) && review["ending"]["cause"] == "bad_luck", "{review}");
    let tile = &review["ending"]["worst_tile"];
    assert!(tile["move"] == 1 && tile["danger_after"] == 1.0 && tile["danger_before"].as_f64() < Some(0.9), "{tile}");
}

#[test]
fn a_small_risk_that_the_judge_would_not_take_is_no_bad_luck() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --player random --seed 1 --quiet --record game.jsonl");
    let review = sandbox.json("review game.jsonl --judge alphabeta-2");
    assert!(review["blunders"] == json!([]) && review["ending"]["cause"] == "small_mistakes", "{}", review["ending"]);
}

#[test]
fn a_stopped_game_of_format_1_has_no_ending_and_the_largest_tiles_are_played_on_from() {
    let sandbox = Sandbox::new();
    sandbox.write("old.jsonl", fs::read(sample("format-1/game.jsonl")).unwrap());
    let review = sandbox.json(&format!("review old.jsonl {QUICKLY} --out page.html"));
    assert!(review["moves"] == 5 && review["ending"].is_null() && review["blunders"] == json!([]), "{review}");
    assert_has(&sandbox.read("page.html"), &["stopped before its end"]);

    for top in [[16384, 8192, 0, 0], [32768, 16384, 0, 0], [131072, 65536, 32768, 0]] {
        sandbox.write("late.jsonl", recording(&[([top, [2, 2, 0, 0], [0; 4], [0; 4]], None)]));
        let danger = sandbox.json("review late.jsonl")["danger"][0].clone();
        assert!(danger["danger"].as_f64().unwrap() < 0.1, "{top:?}: {danger}");
    }
}

#[test]
fn a_judge_that_the_player_outlives_is_called_weaker() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --weights greedy --seed 2 --quiet --record game.jsonl");
    assert_has(&sandbox.expect(0, "review game.jsonl --judge random --playouts 16").1, &["stronger --judge"]);
}

#[test]
fn bad_input_is_named_and_costs_no_file() {
    let sandbox = Sandbox::new();
    let game = recording(&[(FORK, Some("right")), (AFTER_RIGHT, None)]);
    sandbox.write("game.jsonl", &game);
    assert_has(&sandbox.refused("review game.jsonl --out game.jsonl"), &["is what the report is made from"]);
    assert_has(&sandbox.refused("review game.jsonl --judge expectimax:depth=0"), &["depth"]);
    assert_has(&sandbox.refused("review tiny.toml"), &["not a recorded game"]);
    assert_eq!(sandbox.read("game.jsonl"), game);

    sandbox.write("illegal.jsonl", game.replace("right", "up"));
    assert_has(&sandbox.expect(0, &format!("review illegal.jsonl {QUICKLY}")).1, &["line 2", "up moves no tile"]);
    sandbox.write("no-tiles.jsonl", game.replace("512", "500"));
    assert_has(&sandbox.refused("review no-tiles.jsonl"), &["no-tiles.jsonl", "line 2", "500"]);
}

#[test]
fn eval_says_at_which_stages_its_games_died() {
    let sandbox = Sandbox::new();
    let eval = sandbox.json("eval --weights greedy --games 200");
    let stages = eval["stages"].as_array().unwrap();
    let count = |stage: &Value, key: &str| stage[key].as_u64().unwrap();
    let mut alive = 200;
    for stage in stages {
        assert_eq!(count(stage, "reached"), alive);
        alive -= count(stage, "deaths");
    }
    assert_eq!(alive, 0);
    let past_1024 = stages.iter().find(|stage| count(stage, "top_tile") >= 2048).unwrap();
    assert_eq!(count(past_1024, "reached") as f64 / 200.0, eval["tile_rates"]["2048"]);
    assert_has(&sandbox.ok("eval --weights greedy --games 200"), &["Where it dies", "2048 + 1024"]);
    assert!(!sandbox.ok("eval --weights greedy --games 20 --stop-at 32").contains("Where it dies"));
}
