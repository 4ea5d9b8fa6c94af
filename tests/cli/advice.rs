use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, finish, sample};

#[test]
fn every_sample_holds_the_same_board() {
    let sandbox = Sandbox::new();
    let files: Vec<_> = std::fs::read_dir(sample("boards")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 9);
    for file in files {
        sandbox.write("board", std::fs::read(&file).unwrap());
        let board = json!([[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]);
        assert_eq!(sandbox.json("hint --file board --depth 1")["board"], board, "{file:?}");
    }
}

#[test]
fn a_hint_shows_each_value_and_each_share() {
    insta::assert_snapshot!(Sandbox::new().ok("hint 120004300071259b --weights untuned --player minimax --depth 2"));
}

#[test]
fn every_player_answers_on_odd_boards() {
    let sandbox = Sandbox::new();
    let bench = sandbox.json("bench");
    let sides = bench["players"].as_array().unwrap().iter().map(|side| side["player"].as_str().unwrap());
    let players: BTreeSet<&str> = sides.map(|side| side.split(':').next().unwrap()).collect();
    assert!(players.len() >= 9);
    for player in players {
        let hint = |board: &str| sandbox.json(&format!("hint {board} --exponents --player {player}"));
        assert!(hint("1 2 1 2 2 1 2 1 1 2 1 2 2 1 2 1")["move"].is_null());
        assert!(hint(&"0 ".repeat(16))["move"].is_null());
        let giant = hint("17 17 16 16 1 2 1 2 2 1 2 1 1 2 1 2");
        assert_eq!(giant["moves"]["left"]["after"][0], json!([131_072, 131_072, 131_072, 0]));
        assert!(
            giant["moves"]["up"].is_null() && giant["moves"]["left"]["value"].is_number() && giant["move"].is_string()
        );
    }
}

#[test]
fn the_last_board_that_play_prints_is_dead() {
    let sandbox = Sandbox::new();
    let game = sandbox.ok("play --player random --seed 1");
    sandbox.write(
        "last",
        game.lines().rev().take(11).collect::<Vec<_>>().into_iter().rev().collect::<Vec<_>>().join("\n"),
    );
    let hint = sandbox.json("hint --file last");
    assert_eq!(hint["board"], sandbox.json("play --player random --seed 1")["board"]);
    assert!(hint["move"].is_null());
}

#[test]
fn each_answers_a_line_before_the_next_comes_and_goes_on_past_a_bad_one() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("hint --each --depth 1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, answer) in [
        ("1212212112120000", "down"),
        ("2 4 8", "error"),
        (&"8".repeat(100_000), "error"),
        ("1212212112122121", "none"),
    ] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert_has(&finish(child, 2).1, &["line 2: the board has 3 cells", "line 3"]);
}

#[test]
fn the_default_weights_follow_the_budget() {
    let sandbox = Sandbox::new();
    for (player, weights) in [
        ("alphabeta:depth=3", "alphabeta-3"),
        ("alphabeta:nodes=3999", "alphabeta-3"),
        ("alphabeta:depth=4", "alphabeta-4"),
        ("minimax:depth=4", "alphabeta-4"),
        ("alphabeta:nodes=4000", "alphabeta-4"),
        ("alphabeta:time=1ms", "alphabeta-4"),
        ("minimax:time=1ms", "alphabeta-3"),
    ] {
        assert_eq!(sandbox.json(&format!("hint 120004300071259b --player {player}"))["weights"], weights, "{player}");
    }
}
