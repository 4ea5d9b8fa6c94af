use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, finish, sample};

#[test]
fn every_sample_holds_the_same_board() {
    let sandbox = Sandbox::new();
    let files: Vec<_> = std::fs::read_dir(sample("boards")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 19);
    for file in files {
        sandbox.write("board", std::fs::read(&file).unwrap());
        let board = json!([[2, 4, 0, 0], [0, 16, 8, 0], [0, 0, 128, 2], [4, 32, 512, 2048]]);
        assert_eq!(sandbox.json("hint --file board --depth 1")["board"], board, "{file:?}");
    }
}

#[test]
fn a_blank_markdown_header_is_no_row() {
    let sandbox = Sandbox::with_run("other-boards");
    let board = json!([[0, 0, 0, 0], [0, 0, 2, 0], [4, 0, 0, 0], [16, 8, 2, 0]]);
    assert_eq!(sandbox.json("hint run/markdown-blank-header.txt --depth 1")["board"], board);
}

#[test]
fn a_bitboard_is_read_from_its_first_digit_with_one_warning_that_names_the_other_order() {
    let sandbox = Sandbox::with_run("other-boards");
    let turned = json!([[2048, 512, 32, 4], [2, 128, 0, 0], [0, 8, 16, 0], [0, 0, 4, 2]]);
    assert_eq!(sandbox.json("hint run/bitboard.txt --depth 1")["board"], turned);
    let (answer, notes) = sandbox.expect(0, "hint run/bitboard.txt --depth 1 --bitboard");
    assert_eq!(answer, sandbox.ok("hint 120004300071259b --depth 1"));
    assert!(!notes.contains("warning"), "{notes}");
    sandbox.write("three", sandbox.read("run/bitboard.txt").repeat(3));
    let (answers, warnings) = sandbox.expect(0, "hint three --each --depth 1");
    assert_eq!(answers.lines().count(), 3);
    assert_eq!(warnings.matches("--bitboard").count(), 1);
}

#[test]
fn boards_are_decoded_alike_with_and_without_each() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let line = "2 4 · · / · 16 8 · / · · 128 2 / 4 32 512 2048\r\n";
    let expected = sandbox.json("hint 120004300071259b --depth 1");
    for command in ["hint board --depth 1", "hint board --depth 1 --each"] {
        for bytes in [format!("\u{feff}{line}").into_bytes(), utf16(&format!("\u{feff}{line}"))] {
            sandbox.write("board", bytes);
            assert_eq!(sandbox.json(command), expected);
        }
        let latin1: Vec<u8> = line.chars().map(|c| c as u8).collect();
        for bytes in [utf16(&line.replace('·', "0")), latin1] {
            sandbox.write("board", bytes);
            assert_has(&sandbox.refused(command), &["save the file as UTF-8"]);
        }
    }
}

#[test]
fn a_hint_shows_each_value_and_each_share() {
    insta::assert_snapshot!(Sandbox::new().ok("hint 120004300071259b --weights untuned --player minimax --depth 2"));
}

#[test]
fn every_player_answers_on_odd_boards() {
    let sandbox = Sandbox::new();
    let players = "alphabeta minimax hybrid worst-tile expectiminimax expectimax greedy course montecarlo uct random";
    for player in players.split(' ') {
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
