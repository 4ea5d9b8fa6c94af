use std::io::Read;

use crate::sandbox::{Sandbox, assert_has, finish};

/// A change that is meant only to be faster must leave this alone. One that changes play says so in its commit.
const ENGINE: &str = "1511cdab";

#[test]
fn both_kernels_give_the_pinned_bench_hash() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("bench")["hash"], ENGINE);
    let portable = sandbox.command("bench").env("TUNE2048_KERNEL", "portable").output().unwrap();
    assert_has(&String::from_utf8_lossy(&portable.stdout), &["Kernel: portable", ENGINE]);
}

#[test]
fn eval_agrees_with_its_csv_and_with_play() {
    let sandbox = Sandbox::new();
    let flags = "--weights untuned --nodes 300";
    let result = sandbox.json(&format!("eval {flags} --games 9 --seed 0 --csv games.csv"));
    let csv = sandbox.read("games.csv");
    let rows: Vec<Vec<&str>> = csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let mut scores: Vec<f64> = rows.iter().map(|row| row[2].parse().unwrap()).collect();
    assert_eq!(sandbox.json(&format!("play {flags} --seed {} --record game.jsonl", rows[8][1]))["score"], scores[8]);
    scores.sort_by(f64::total_cmp);
    assert_eq!(result["median_score"], scores[4]);
    assert!((result["mean_score"].as_f64().unwrap() - scores.iter().sum::<f64>() / 9.0).abs() < 1e-6);
    assert!(result["score_ci95"][0].as_f64() < result["mean_score"].as_f64() && result["tile_rates"]["2"] == 1.0);
}

#[test]
fn stop_at_gives_the_success_rate_and_the_moves() {
    let result = Sandbox::new().json("eval --depth 2 --games 20 --stop-at 128");
    assert!(result["success_rate"] == 1.0 && result["tile_rates"]["256"] == 0.0);
    assert!((58.0..100.0).contains(&result["mean_moves_to_tile"].as_f64().unwrap()));
}

#[test]
fn the_simple_players_score_what_they_are_known_to() {
    let sandbox = Sandbox::new();
    let mean = |flags: &str| sandbox.json(&format!("eval {flags}"))["mean_score"].as_f64().unwrap();
    assert!((1050.0..1140.0).contains(&mean("--player random --games 3000")));
    assert!(mean("--player greedy --games 300") > 12_000.0);
    assert!(mean("--player uct --playouts 32 --games 10") > 6000.0);
    for player in ["montecarlo", "uct"] {
        assert!(mean(&format!("--player {player} --playouts 200 --games 2 --stop-at 512")) > 4000.0);
    }
}

#[test]
fn a_budget_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused("eval --player montecarlo --depth 3"), &["takes no `depth`", "playouts"]);
    assert_has(&sandbox.refused("play --playouts 100"), &["takes no `playouts`"]);
    assert_has(&sandbox.refused("eval --player greedy --time 1s"), &["does not search"]);
    assert_has(&sandbox.refused("eval --player expectimax:cutof=1"), &["did you mean `cutoff`"]);
    assert_has(&sandbox.refused("eval --player random --weights untuned"), &["takes no weights"]);
}

#[test]
fn a_name_in_the_wrong_place_is_pointed_to_the_right_one() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused("play --player strongest"), &["--weights strongest"]);
    sandbox.ok("tune tiny.toml --generations 1");
    assert_has(&sandbox.refused("play --weights tiny"), &["did you mean `runs"]);
}

#[test]
fn compare_stops_early_on_a_clear_case_and_plays_to_the_cap_on_none() {
    let sandbox = Sandbox::new();
    let clear = sandbox.json("compare greedy random");
    assert!(clear["verdict"] == "weaker" && clear["games"] == 62 && clear["gain_ci95"][1].as_f64() < Some(0.0));
    let (said, advice) = sandbox.expect(0, "compare untuned untuned --depth 1 --games 100");
    assert_has(&(said + &advice), &["within noise", "100 games", "try --games 1000"]);
}

#[test]
fn a_league_widens_its_intervals_for_the_many_comparisons() {
    let sandbox = Sandbox::new();
    let width = |line: &str| {
        let interval = sandbox.json(line)["gain_ci95"].clone();
        interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
    };
    assert!(
        width("compare random greedy alphabeta:depth=1..2 --games 40")
            > 1.3 * width("compare random greedy --games 40")
    );
    assert_has(
        &sandbox.ok("compare random greedy alphabeta:depth=2 --games 40"),
        &["1  alphabeta:depth=2", "corrected for 3"],
    );
}

#[test]
fn ablate_finds_the_term_that_does_the_work() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "monotonicity = 10\nmerges = 1\nmax_in_corner = 1e-9");
    let rows = sandbox.json("ablate --weights w.toml --depth 2 --games 80")["heuristics"].clone();
    assert_eq!([&rows[0]["name"], &rows[0]["verdict"]], ["monotonicity", "stronger"]);
    assert_eq!([&rows[2]["name"], &rows[2]["verdict"]], ["max_in_corner", "undecided"]);
}

#[test]
fn a_closed_pipe_ends_a_game_quietly() {
    let mut child = Sandbox::new().start("play --depth 2 --seed 1");
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert_eq!(finish(child, 0).1.lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn eval_and_compare_give_what_they_have_on_ctrl_c() {
    let sandbox = Sandbox::new();
    for (index, command) in ["eval --player random", "compare random random"].iter().enumerate() {
        let child = sandbox.start(&format!("{command} --games 1000000000 --csv {index}.csv --json --threads 1"));
        sandbox.wait_for(&format!("{index}.csv"), "random");
        crate::sandbox::signal(&child, rustix::process::Signal::INT);
        let result: serde_json::Value = serde_json::from_str(&finish(child, 130).0).unwrap();
        assert!((2..1_000_000_000).contains(&result["games"].as_u64().unwrap()));
    }
}

#[cfg(unix)]
#[test]
fn compare_gives_no_verdict_on_a_side_that_finished_no_game() {
    use std::io::{BufRead, BufReader};
    let sandbox = Sandbox::new();
    let mut child = sandbox.start("compare random minimax:depth=20 --threads 1");
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|line| line.contains("0 games a side")));
    crate::sandbox::signal(&child, rustix::process::Signal::INT);
    assert!(notes.any(|line| line.contains("before minimax:depth=20 had finished a game")));
    assert_eq!(finish(child, 130).0, "");
}
