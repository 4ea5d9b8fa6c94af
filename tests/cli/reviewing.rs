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
    assert_has(&sandbox.refused("review game.jsonl --out game.jsonl"), &["is not a review"]);
    assert_has(&sandbox.refused("review game.jsonl --judge expectimax:depth=0"), &["depth"]);
    assert_has(&sandbox.refused("review tiny.toml"), &["not a recorded game"]);
    assert_eq!(sandbox.read("game.jsonl"), game);

    sandbox.write("illegal.jsonl", game.replace("right", "up"));
    assert_has(&sandbox.refused("review illegal.jsonl"), &["up moves no tile in line 2", "\"right\""]);
    sandbox.write("no-tiles.jsonl", game.replace("512", "500"));
    assert_has(&sandbox.refused("review no-tiles.jsonl"), &["no-tiles.jsonl", "line 2", "500"]);
}

/// A game that a blunder at move 39, its last, has lost.
fn plain_lines() -> Vec<String> {
    fs::read_to_string(sample("games/plain.jsonl")).unwrap().lines().map(|line| format!("{line}\n")).collect()
}

/// The data that a page's script reads.
fn data_in(page: &str, id: &str) -> Value {
    let (_, rest) = page.split_once(&format!("<script id=\"{id}\" type=\"application/json\">")).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_game_that_is_not_understood_is_refused_by_its_cause() {
    let lines = plain_lines();
    let (header, plain) = (&lines[0], lines.concat());
    let theirs = |name: &str| fs::read_to_string(sample(&format!("games/{name}.jsonl"))).unwrap();
    let as_python = |lines: &[String]| lines.concat().replace('"', "'");
    let steps: Vec<Value> = lines[1..].iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let rewritten = |rewrite: &dyn Fn(usize, &mut Value)| {
        let mut steps = steps.clone();
        steps.iter_mut().enumerate().for_each(|(index, step)| rewrite(index, step));
        steps.iter().fold(header.clone(), |text, step| format!("{text}{step}\n"))
    };
    let reverse = |list: &mut Value| list.as_array_mut().unwrap().reverse();
    let move_before = |index: usize| index.checked_sub(1).map_or(Value::Null, |index| steps[index]["move"].clone());
    let sandbox = Sandbox::new();
    for (game, cause) in [
        (theirs("other-key"), "the move is under \"direction\""),
        (theirs("columns-first"), "listed by columns"),
        (theirs("numbered-moves"), "line 2: the move 2 is a number"),
        (rewritten(&|_, step| reverse(&mut step["board"])), "up and down are swapped"),
        (rewritten(&|_, step| (0..4).for_each(|row| reverse(&mut step["board"][row]))), "left and right are swapped"),
        (rewritten(&|index, step| step["move"] = move_before(index)), "the move that led to its board"),
        (rewritten(&|index, step| *step = steps[39 - index].clone()), "reverse order"),
        (rewritten(&|_, step| step["board"] = steps[39]["board"].clone()), "no move to judge"),
        (plain.repeat(2), "a second game begins in line 42"),
        (plain.clone() + &lines[1..].concat(), "a second game begins in line 42"),
        (theirs("no-last-board") + &lines[1..].concat(), "a second game begins in line 41"),
        (plain.replace(&lines[10], ""), "the board in line 11 does not follow"),
        (plain.replace(&lines[10], "{\"board\": [[512, 2\n"), "line 11 is damaged"),
        (header.clone() + &as_python(&lines[1..38]) + &lines[38..].concat(), "line 2 is damaged"),
        (lines[..3].concat() + &as_python(&lines[3..]), "line 4 is damaged"),
        (plain.replace("board", "grid"), "line 2 has no \"board\""),
    ] {
        sandbox.write("game.jsonl", game);
        assert_has(&sandbox.refused("review game.jsonl"), &[cause]);
    }
}

#[test]
fn lines_that_hide_no_move_and_a_missing_last_board_change_no_verdict() {
    let lines = plain_lines();
    let plain = lines.concat();
    let sandbox = Sandbox::new();
    let review = |game: &str| {
        sandbox.write("game.jsonl", game);
        sandbox.expect(0, "review game.jsonl --judge alphabeta-2 --playouts 64 --json")
    };
    let (expected, _) = review(&plain);
    assert_eq!(serde_json::from_str::<Value>(&expected).unwrap()["ending"]["blunder"], 39);
    for (game, warning) in [
        (fs::read_to_string(sample("games/no-last-board.jsonl")).unwrap(), "no board follows the move in line 40"),
        (plain.replace(&lines[10], &format!("thinking\n{}", lines[10])) + "Game over\n{}\n", "3 lines skipped"),
        (plain.replace(&lines[2], &(lines[2].replace("down", "left") + &lines[2])), "line 3 has the same board"),
    ] {
        let (verdict, notes) = review(&game);
        assert_eq!(verdict, expected);
        assert_has(&notes, &[warning]);
    }
}

#[test]
fn the_last_move_of_a_killed_game_is_judged_but_not_taken_to_have_lost_it() {
    let sandbox = Sandbox::new();
    let ours = recording(&[(FORK, Some("right"))]).replace("\"me\"", "\"me\",\"seed\":1,\"value_meaning\":\"\"");
    sandbox.write("game.jsonl", ours + "{\"board\":[[2,16");
    let review = sandbox.json(&format!("review game.jsonl {QUICKLY}"));
    assert!(review["ending"].is_null() && review["blunders"][0]["move"] == 1, "{review}");
}

#[test]
fn a_browser_game_that_broke_the_rules_opens_whole_and_gets_no_verdict() {
    let mut lines = plain_lines();
    lines[0] = json!({ "format": 1, "player": "greedy", "seed": null, "value_meaning": "" }).to_string() + "\n";
    lines.remove(30);
    let sandbox = Sandbox::new();
    sandbox.write("game.jsonl", lines.concat());
    let (said, warning) = sandbox.expect(0, "review game.jsonl --judge alphabeta-2 --playouts 64");
    assert_has(&said, &["in 38 moves", "No verdict, as move 29 did not", "1 blunder"]);
    assert_has(&warning, &["move 29 did not do what the rules say"]);
}

#[test]
fn a_forfeit_shows_its_cause_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("game.jsonl", fs::read(sample("games/forfeit.jsonl")).unwrap());
    let cause = "Forfeit by crash (agent.py:9: ValueError: <b>no move</b>)";
    for command in ["report game.jsonl --out plain.html", "review game.jsonl --playouts 16 --out judged.html"] {
        sandbox.ok(command);
        let page = sandbox.read(command.rsplit(' ').next().unwrap());
        assert_has(&page, &["Forfeited at score", &cause.replace('<', "&lt;").replace('>', "&gt;")]);
        assert!(!page.contains("<b>no move") && !page.contains("was stopped"));
    }
}

#[test]
fn the_panel_has_the_figures_and_the_blame_of_the_headline() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --player random --seed 1 --quiet --record game.jsonl");
    let ending = sandbox.json("review game.jsonl --judge alphabeta-2 --out game.html")["ending"].clone();
    assert_eq!(ending["cause"], "small_mistakes");
    let page = sandbox.read("game.html");
    let (opinions, steps) = (data_in(&page, "review"), data_in(&page, "steps"));
    let text = |opinion: &Value| opinion["text"].as_str().unwrap().to_owned();
    let texts: Vec<String> = opinions.as_object().unwrap().values().map(text).collect();
    let stretch = &texts[ending["since"]["after_move"].as_u64().unwrap() as usize..];
    let risk = |text: &String| text.split_once("a risk of ")?.1.split(' ').next()?.parse::<f64>().ok();
    let risks: Vec<f64> = stretch.iter().filter_map(risk).collect();
    let rounding = 0.5 * risks.len() as f64;
    assert!((risks.iter().sum::<f64>() - 100.0 * ending["moves_risk"].as_f64().unwrap()).abs() <= rounding);
    let blamed: Vec<&String> = stretch.iter().filter(|text| risk(text) > Some(0.0)).collect();
    assert!(!blamed.is_empty() && blamed.iter().all(|text| text.starts_with("One of the small mistakes")));

    let number = ending["worst_tile"]["move"].as_u64().unwrap() as usize;
    let played = Direction::ALL.iter().position(|way| steps[number - 1]["move"] == way.to_string()).unwrap();
    let before = format!("{:.0}%", (100.0 * ending["worst_tile"]["danger_before"].as_f64().unwrap()).round());
    assert!(opinions[number.to_string()]["danger"][played].as_str().unwrap().starts_with(&before));
    assert_has(&texts[number - 1], &["The worst new tile", &before]);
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
