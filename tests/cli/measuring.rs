use std::io::Read;

use crate::sandbox::{Sandbox, assert_has, finish};

/// A change that is meant only to be faster must leave this alone. One that changes play says so in its commit.
const ENGINE: &str = "cb3f5f08";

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
    let result = sandbox.json(&format!("eval {flags} --games 17 --seed 0 --csv games.csv"));
    let csv = sandbox.read("games.csv");
    let rows: Vec<Vec<&str>> = csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
    let mut scores: Vec<f64> = rows.iter().map(|row| row[2].parse().unwrap()).collect();
    assert_eq!(sandbox.json(&format!("play {flags} --seed {} --record game.jsonl", rows[8][1]))["score"], scores[8]);
    scores.sort_by(f64::total_cmp);
    assert_eq!(result["median_score"], scores[8]);
    assert!((result["mean_score"].as_f64().unwrap() - scores.iter().sum::<f64>() / 17.0).abs() < 1e-6);
    let low = result["score_ci95"][0].as_f64().unwrap();
    assert!(low < result["mean_score"].as_f64().unwrap() && result["tile_rates"]["2"] == 1.0);
}

#[test]
fn a_csv_column_has_the_seed_as_text_that_play_takes() {
    let sandbox = Sandbox::new();
    sandbox.ok("eval --player random --games 5 --csv games.csv");
    let csv = sandbox.read("games.csv");
    assert!(csv.lines().next().unwrap().ends_with(",seed_text,forfeit"));
    for row in csv.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
        assert!(row[7].parse::<f64>().is_err(), "a spreadsheet would round {}", row[7]);
        let game = sandbox.json(&format!("play --player random --seed {}", row[7]));
        assert_eq!([game["seed"].to_string(), game["score"].to_string()], [row[1], row[2]]);
    }
}

/// `python/tests/test_referee.py` stops a game at a known move, to test what is said of it.
#[test]
fn eval_has_no_mean_if_its_time_ends_inside_the_first_game() {
    let sandbox = Sandbox::new();
    let line = "eval --player minimax --depth 20 --for 1ms";
    let result = sandbox.json(line);
    assert!(result["games"] == 0 && result["mean_score"].is_null() && result["tile_rates"]["2"].is_null());
    let text = sandbox.ok(line);
    assert_has(&text, &["no mean"]);
    assert!(!text.contains("Mean"));
}

#[test]
fn a_handful_of_games_gives_no_interval_no_percentage_and_no_verdict() {
    let sandbox = Sandbox::new();
    for line in
        ["eval --player greedy --stop-at 128", "compare greedy random", "compare greedy random untuned --depth 1"]
    {
        let text = sandbox.ok(&format!("{line} --games 15"));
        assert_has(&text, &["an interval takes 16"]);
        assert!(!text.replace("95% interval", "").contains('%') && !text.contains("stronger"), "{text}");
    }
    let result = sandbox.json("compare greedy random --games 15");
    assert!(result["verdict"] == "undecided" && result["gain"].is_null() && result["gain_ci95"][0].is_null());
    let player = &result["players"][0];
    assert!(player["score_ci95"][0].is_null() && player["tile_rates_ci95"]["2"][0].is_null());
    assert_eq!(sandbox.json("compare greedy random --games 16")["verdict"], "weaker");
    assert_has(&sandbox.ok("ablate --weights untuned --depth 1 --games 15"), &["unknown", "too few games"]);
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
    write_near_twins(&sandbox);
    let (said, advice) = sandbox.expect(0, "compare one.toml other.toml --depth 1 --games 100");
    assert_has(&(said + &advice), &["within noise", "100 games", "try --games 1000"]);
}

/// Two sets of weights that are as good as equal, and yet play different games.
fn write_near_twins(sandbox: &Sandbox) {
    sandbox.write("one.toml", "monotonicity = 10\nmerges = 10");
    sandbox.write("other.toml", "monotonicity = 10\nmerges = 10.01");
}

#[test]
fn compare_says_when_sides_are_identical() {
    let sandbox = Sandbox::new();
    sandbox.write("one.toml", "monotonicity = 10\nmerges = 1");
    sandbox.write("same.toml", "merges = 1\nsmoothness = 0\nmonotonicity = 10");
    assert_has(&sandbox.ok("compare one.toml same.toml --time 1s --out page.html"), &["are identical"]);
    assert_has(&sandbox.read("page.html"), &["are identical"]);
    let same = sandbox.json("compare random random");
    assert!(same["identical"] == true && same["verdict"] == "undecided" && same["gain"] == 0.0 && same["games"] == 0);
    assert_has(&sandbox.ok("compare random greedy random"), &["greedy is stronger", "random and random are identical"]);
    assert_eq!(sandbox.ok("compare random random random").matches("are identical").count(), 2);

    sandbox.write("doubled.toml", "monotonicity = 20\nmerges = 2");
    let alike = sandbox.json("compare one.toml doubled.toml --depth 1");
    assert!(alike["identical"] == true && alike["games"] == 62, "{alike}");
}

fn number(printed: &str) -> f64 {
    printed.replace(',', "").parse().unwrap()
}

#[test]
fn every_gain_is_the_difference_of_the_means_beside_it() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "monotonicity = 10\nmerges = 1\nempty_cells = 0.01");
    let line = "ablate --weights w.toml --depth 1 --games 320";
    let result = sandbox.json(line);
    let rows = result["heuristics"].as_array().unwrap();
    assert!(rows[0]["games"].as_u64() < result["games"].as_u64(), "one row must stop early: {result}");
    for row in rows {
        let [gain, low, high] = [&row["gain"], &row["gain_ci95"][0], &row["gain_ci95"][1]].map(|x| x.as_f64().unwrap());
        assert_eq!(result["mean_score"].as_f64().unwrap() - row["mean_without"].as_f64().unwrap(), gain);
        assert!(low <= gain && gain <= high);
    }
    let text = sandbox.ok(line);
    let words: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    for row in &words[3..3 + rows.len()] {
        assert_eq!(number(words[0][5]) - number(row[1]), number(row[2]), "{text}");
    }

    write_near_twins(&sandbox);
    let league = sandbox.json("compare random one.toml other.toml --depth 1 --games 160");
    let mean = |side: usize| league["players"][side]["mean_score"].as_f64().unwrap();
    assert!(league["games"] == 40 && league["gain"] == mean(1) - mean(0), "{league}");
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
    use std::io::{BufRead, BufReader};
    let sandbox = Sandbox::new();
    write_near_twins(&sandbox);
    for command in ["eval --weights one.toml", "compare one.toml other.toml"] {
        let mut child =
            sandbox.start(&format!("{command} --depth 1 --games 1000000000 --csv /dev/stderr --json --threads 1"));
        let mut said = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        assert!(said.any(|line| line.starts_with("player,seed")));
        crate::sandbox::signal(&child, rustix::process::Signal::INT);
        let result: serde_json::Value = serde_json::from_str(&finish(child, 130).0).unwrap();
        assert!((2..1_000_000_000).contains(&result["games"].as_u64().unwrap()));
    }
}

/// Holds the run `own`, of an outside program with a parameter `a`. It plays so many games, and presses Ctrl-C in the next.
#[cfg(unix)]
pub fn with_ctrl_c_after(games: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let player = "[player]\nkind = 'command'\ncommand = ['sh', 'own.sh']";
    let search = "[search]\npopulation = 2\ngames = 1";
    sandbox.write("own.toml", format!("{player}\n{search}\n[parameters]\na = {{ start = 1, min = 0, max = 10 }}"));
    sandbox.write("own.sh", "awk -F, '{ for (seed = 1; seed < NF; seed++) print seed }'");
    sandbox.ok("tune own.toml --generations 1 --out own");
    sandbox.write("scores", "");
    let ctrl_c = format!("[ $(wc -l <scores) -lt {games} ] || {{ kill -INT $PPID; exec sleep 1000; }}");
    sandbox.write("own.sh", format!("read request\n{ctrl_c}\necho 5000 | tee -a scores"));
    sandbox
}

#[cfg(unix)]
#[test]
fn compare_gives_no_verdict_on_a_side_that_finished_no_game() {
    let (result, notes) = with_ctrl_c_after(0).expect(130, "compare random own --threads 1");
    assert_has(&notes, &["before own had finished a game"]);
    assert_eq!(result, "");
}

#[cfg(unix)]
#[test]
fn a_league_that_is_cut_short_counts_only_whole_rounds() {
    let (result, _) = with_ctrl_c_after(3).expect(130, "compare random own greedy --for 1h --threads 1 --json");
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    assert_eq!([0, 1, 2].map(|side| result["players"][side]["games"].as_u64()), [Some(3); 3]);
}
