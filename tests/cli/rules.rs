//! Other sizes and odds, `--start`, and perfect play.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn holds(interval: &Value, truth: f64) -> bool {
    number(&interval[0]) < truth && truth < number(&interval[1])
}

#[test]
fn solve_gives_the_published_mean_and_keeps_its_solution() {
    let sandbox = Sandbox::new();
    let solved = sandbox.json("solve --size 2x2");
    assert!((number(&solved["mean_score"]) - 66.964149).abs() < 1e-6);
    assert_eq!((&solved["states"], &solved["tile_rates"]["64"]), (&json!(110), &json!(0.0)));
    assert_has(&sandbox.ok("solve --size 2x2"), &["66.964149", "110 positions", "Reached 32"]);

    std::fs::write(solved["file"].as_str().unwrap(), "damaged").unwrap();
    assert_eq!(sandbox.json("solve --size 2x2"), solved);
    for size in ["4x4", "3x4", "2x5"] {
        assert_has(&sandbox.refused(&format!("solve --size {size}")), &[size, "too large", "3x3"]);
    }
    assert_has(&sandbox.refused("play --player perfect"), &["perfect", "4x4 is too large"]);
}

#[test]
fn games_come_to_the_exact_mean_and_only_perfect_play_has_all_of_it() {
    let sandbox = Sandbox::new();
    for (player, is_perfect) in [("perfect", true), ("greedy", false), ("expectimax:depth=2", false)] {
        for more in ["", "--fours 0.5", "--start 16,8,0/2,0,4"] {
            let command = format!("eval --size 2x3 --player {player} {more}");
            let exact = sandbox.json(&format!("{command} --exact"));
            let played = sandbox.json(&format!("{command} --games 4000"));
            let (mean, [low, high]) =
                (number(&exact["mean_score"]), [0, 1].map(|end| number(&played["score_ci95"][end])));
            assert!((mean - number(&played["mean_score"])).abs() < high - low, "{command}: {mean} against {played}");
            assert_eq!(number(&exact["share_of_perfect"]) > 0.999_999, is_perfect, "{command}: {exact}");
        }
    }
    for (player, reason) in [("random", "lots"), ("alphabeta:time=1ms", "clock"), ("alphabeta:nodes=100", "--depth")] {
        assert_has(&sandbox.refused(&format!("eval --exact --size 2x3 --player {player}")), &[reason]);
    }
    assert_has(&sandbox.refused("eval --exact"), &["--exact", "4x4 is too large"]);
}

#[test]
fn a_run_records_its_rules_and_hands_them_on() {
    let sandbox = Sandbox::new();
    let run = sandbox.json("tune --size 2x3 --fours 0.5 --generations 6");
    let rules = json!({"size": "2x3", "fours": 0.5});
    assert_eq!((&run["run"], &run["rules"]), (&json!("runs/quick-2x3-fours-0.5"), &rules));
    let folder = run["run"].as_str().unwrap();
    assert!(run.get("share_of_perfect").is_none());

    let exact = sandbox.json(&format!("eval --exact --weights {folder}"));
    assert!(holds(&run["champion"]["ci95"], number(&exact["mean_score"])), "{run} {exact}");
    assert!(
        (number(&sandbox.json(&format!("log {folder}"))["share_of_perfect"]) - number(&exact["share_of_perfect"]))
            .abs()
            < 0.1
    );
    sandbox.ok(&format!("report {folder}"));
    assert_has(&sandbox.read(&format!("{folder}/report.html")), &["2x3 with fours = 0.5", "Perfect play"]);

    assert_eq!(sandbox.json(&format!("tune --out {folder} --generations 7"))["rules"], rules);
    assert_has(&sandbox.refused(&format!("tune --out {folder} --size 3x3")), &["was: size = \"2x3\"", "--size 3x3"]);
    let overridden = sandbox.json(&format!("eval --weights {folder} --size 3x2 --games 2"));
    assert_eq!(overridden["rules"], json!({"size": "3x2", "fours": 0.5}));
    assert_has(&sandbox.ok(&format!("export {folder} --fours 0")), &["[rules]\nsize = \"2x3\"\nfours = 0\n"]);

    let refusal = sandbox.refused(&format!("compare untuned {folder}"));
    assert_has(&refusal, &["untuned plays on 4x4", "cannot be compared", "--size 2x3 --fours 0.5"]);
    let compared = sandbox.json(&format!("compare untuned {folder} perfect --size 2x3 --fours 0.5 --games 50"));
    assert!(compared["players"].as_array().unwrap().iter().all(|player| player["rules"] == rules));
}

#[test]
fn an_experiment_with_discovered_terms_goes_without_them_on_another_size() {
    let sandbox = Sandbox::new();
    let (_, said) = sandbox.expect(0, "tune overnight --size 2x2 --generations 1");
    assert_has(&said, &["discovered terms keep to 4x4"]);
    assert!(!sandbox.read("runs/overnight-2x2/best.toml").contains("[heuristic"));
    sandbox.ok("tune overnight --size 2x2 --generations 2");
    sandbox.ok("init mine --size 2x2");
    assert_eq!(sandbox.json("tune mine.toml --generations 1 --from alphabeta-3")["rules"]["size"], "2x2");
}

#[test]
fn what_keeps_to_the_usual_rules_refuses_others_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("PlayerAI.py", "class PlayerAI:\n    def getMove(self, grid):\n        return 0\n");
    sandbox.write("flat.toml", "size = \"3x3\"\nmerges = 1\n");
    sandbox.write("large.toml", "merges = 1\n[rules]\nsize = \"6x6\"\n");
    for (command, parts) in [
        ("eval --weights network --size 3x3", ["a network", "3x3"]),
        ("tune learn --fours 0.5", ["learning a network", "0.5"]),
        ("eval --weights master --fours 0.5", ["an endgame table", "0.5"]),
        ("eval --weights alphabeta-4 --size 5x5", ["discovered term", "5x5"]),
        ("export alphabeta-2 --agent columbia --size 3x3", ["a hand-in", "3x3"]),
        ("eval --player agent:PlayerAI.py --size 3x3", ["a course's agent", "3x3"]),
        ("eval --weights flat.toml", ["flat.toml", "[rules]"]),
        ("eval --weights large.toml", ["large.toml", "from 2 to 5"]),
        ("eval --fours 50", ["50", "from 0 to 1"]),
        ("hint 2,4,0/0,0,0/8,8,2", ["3×3", "--size 3x3"]),
        ("hint 2,4,0/0,0,0/8,8,2048 --size 3x3", ["row 3, column 3", "1024"]),
        ("play --size 2x2 --start 2,4/4,2", ["--start", "no move"]),
    ] {
        assert_has(&sandbox.refused(command), &parts);
    }
}

#[test]
fn a_heuristic_in_python_is_compiled_for_the_board_at_hand() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "last.py",
        "W = 2.0\ndef evaluate(grid):\n    return W * grid[-1][-1] + len(grid) + 10 * len(grid[0])\n",
    );
    for (size, board, value) in [("2x3", "2,0,2/0,0,8", 16.0 + 32.0), ("5x2", "0,0/0,0/0,0/2,0/0,64", 128.0 + 25.0)] {
        let hint = sandbox.json(&format!("hint {board} --size {size} --weights last.py --depth 1"));
        assert_eq!(hint["moves"]["right"]["value"], value);
    }
    sandbox.write("four.py", "W = 2.0\ndef evaluate(grid):\n    return W * grid[3][3] + grid[0][0]\n");
    assert_has(&sandbox.refused("eval --weights four.py --size 3x3"), &["IndexError", "3 rows of 3"]);
    let (_, said) = sandbox.expect(0, "eval --weights four.py --size 5x5 --games 1 --depth 1");
    assert_has(&said, &["never looks at the last row or column"]);
}

#[test]
fn a_game_on_5x5_goes_past_131072() {
    let sandbox = Sandbox::new();
    let start = "131072,131072,0,0,0/0,0,0,0,0/0,0,0,0,0/0,0,0,0,0/0,0,0,0,2";
    let measured = sandbox.json(&format!("eval --size 5x5 --start {start} --stop-at 262144 --games 20 --depth 2"));
    assert_eq!((&measured["success_rate"], &measured["tile_rates"]["262144"]), (&json!(1.0), &json!(1.0)));
    assert!(number(&measured["mean_score"]) >= 262_144.0);
}

#[test]
fn games_from_one_start_are_not_kept_for_another() {
    let sandbox = Sandbox::new();
    let mean = |start: &str| {
        let command = format!("compare alphabeta:depth=7 greedy --size 2x3 --for 1m --games 4 --start {start}");
        number(&sandbox.json(&command)["players"][0]["mean_score"])
    };
    assert!(mean("32,32,0/0,0,0") > mean("128,2,128/4,0,8"));
}

#[test]
fn a_review_on_a_solved_board_gives_each_move_its_exact_loss() {
    let sandbox = Sandbox::new();
    let played = sandbox.json("play --size 2x3 --fours 0.2 --player random --seed 3 --record game.jsonl");
    assert!(sandbox.json("review game.jsonl --playouts 16").get("losses").is_none());
    let review = sandbox.json("review game.jsonl --judge perfect --playouts 16");
    let losses = review["losses"].as_array().unwrap();
    assert_eq!(json!(losses.len()), played["moves"]);

    let recording = sandbox.read("game.jsonl");
    let steps = recording.lines().skip(1).map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (loss, step) = losses.iter().zip(steps).find(|(loss, _)| number(&loss["loss"]) > 1.0).unwrap();
    let hint = sandbox.json(&format!("hint {} --size 2x3 --fours 0.2 --player perfect", step["board"]));
    assert_eq!(
        (&hint["move"], &hint["moves"][loss["played"].as_str().unwrap()]["cost"]),
        (&loss["best"], &loss["loss"])
    );
    assert_has(&sandbox.ok("review game.jsonl --playouts 16"), &["Perfect play expected", "exact loss"]);

    sandbox.ok("play --size 2x3 --fours 0.2 --player perfect --record best.jsonl --quiet");
    assert_eq!(sandbox.json("review best.jsonl --playouts 16")["total_loss"], 0.0);
    sandbox.write(
        "foreign.jsonl",
        format!("{{\"format\":1,\"player\":\"mine\"}}\n{}", recording.split_once('\n').unwrap().1),
    );
    assert_has(&sandbox.refused("review foreign.jsonl"), &["the board is 2x3", "--size 2x3"]);
    assert_eq!(sandbox.json("review foreign.jsonl --size 2x3 --fours 0.2 --playouts 16")["losses"], review["losses"]);
}
