use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TINY, assert_has, sample};
use crate::server::Server;

/// Copies a released run to `run`, and edits each `champion` event of its log.
fn old_run(sandbox: &Sandbox, run: &str, edit: impl Fn(&mut Value)) {
    let file = |name: &str| fs::read_to_string(sample(&format!("format-1/dcc0043-run/{name}"))).unwrap();
    for name in ["best.toml", "checkpoint.json", "experiment.toml"] {
        sandbox.write(&format!("{run}/{name}"), file(name));
    }
    let edited = |line: &str| {
        let mut event: Value = serde_json::from_str(line).unwrap();
        if event["event"] == "champion" {
            edit(&mut event);
        }
        format!("{event}\n")
    };
    sandbox.write(&format!("{run}/log.jsonl"), file("log.jsonl").lines().map(edited).collect::<String>());
}

fn set_estimate(estimate: &mut Value, games: u64, [low, high]: [f64; 2]) {
    estimate["games"] = json!(games);
    estimate["mean"] = json!((low + high) / 2.0);
    estimate["ci95"] = json!([low, high]);
}

fn page(sandbox: &Sandbox, sources: &str) -> String {
    sandbox.ok(&format!("report {sources} --out page.html"));
    sandbox.read("page.html")
}

#[test]
fn an_old_log_with_a_handful_of_games_is_quoted_nowhere() {
    let sandbox = Sandbox::new();
    for games in [0, 2, 15] {
        old_run(&sandbox, "run", |check| {
            set_estimate(&mut check["evidence"], games, [77_700.0, 77_854.0]);
            if check["shipped"].is_object() {
                set_estimate(&mut check["shipped"]["estimate"], 2, [77_700.0, 77_854.0]);
            }
        });
        let text = sandbox.ok("log run");
        assert_has(&text, &["No gain is proven: too few games"]);
        for shown in [text, page(&sandbox, "run"), sandbox.ok("log run --csv"), sandbox.ok("log run --json")] {
            for claim in ["77,777", "77777", "It worked", "Over the", "Shipped", "holds the starting"] {
                assert!(!shown.contains(claim), "`{claim}` is in:\n{shown}");
            }
        }
        let result = sandbox.json("log run");
        assert_eq!(result["champion"], json!({ "games": games, "mean": null, "ci95": null }));
        assert!(result["over_start"]["gain"].is_null() && result["shipped"].is_null());
    }
}

#[test]
fn an_old_interval_of_no_width_is_dropped_and_one_below_zero_is_cut() {
    let sandbox = Sandbox::new();
    old_run(&sandbox, "run", |check| {
        set_estimate(&mut check["evidence"], 40, [3955.0, 3955.0]);
        set_estimate(&mut check["start"], 40, [-100.0, 7100.0]);
        check["over_start"] = json!({ "gain": 455.0, "gain_ci95": [455.0, 455.0], "base": 3500.0 });
    });
    let text = sandbox.ok("log run");
    assert_has(&text, &["No gain is proven", "3,955 (the same in all 40 games", "3,500 (95%: 0 to 7,100"]);
    assert!(!text.contains("+455") && sandbox.json("log run")["verdict"] == "undecided");
}

#[test]
fn a_page_of_several_runs_names_a_winner_only_above_all_other_intervals() {
    let sandbox = Sandbox::new();
    for (run, games, ends) in [
        ("low", 99, [100.0, 200.0]),
        ("middle", 99, [190.0, 290.0]),
        ("high", 99, [300.0, 400.0]),
        ("lucky", 2, [900.0, 999.0]),
    ] {
        old_run(&sandbox, run, |check| set_estimate(&mut check["evidence"], games, ends));
    }
    assert_has(&page(&sandbox, "low high middle"), &["high has the highest"]);
    for (runs, headline) in
        [("low middle", "No run is clearly ahead"), ("low lucky", "Not every run has been measured")]
    {
        let page = page(&sandbox, runs);
        assert!(page.contains(headline) && !page.contains("has the highest"), "{runs}");
    }
}

/// The figure of a page that has this title.
fn figure<'a>(page: &'a str, title: &str) -> &'a str {
    let from_title = page.split_once(&format!("<figure aria-label=\"{title}")).unwrap().1;
    from_title.split_once("</figure>").unwrap().0
}

/// The colour of the legend's swatch before this name.
fn legend_colour<'a>(figure: &'a str, name: &str) -> Option<&'a str> {
    let before = figure.rsplit_once(&format!("\n{name}\n</text>"))?.0;
    Some(&before.rsplit_once("<rect")?.1.split_once("fill=\"")?.1[..7])
}

#[test]
fn runs_with_different_objectives_share_no_axis() {
    let sandbox = Sandbox::new();
    old_run(&sandbox, "scores", |_| {});
    sandbox.write("tiles.toml", TINY.replace("[search]", "[search]\nobjective = 'top-tile'"));
    sandbox.ok("tune tiles.toml --generations 45 --out tiles");
    let page = page(&sandbox, "scores tiles");
    let steps = figure(&page, "Step size");
    for (title, own, other) in
        [("Champions' mean score", "scores", "tiles"), ("Champions' mean top", "tiles", "scores")]
    {
        assert_eq!(legend_colour(figure(&page, title), own).unwrap(), legend_colour(steps, own).unwrap());
        assert_eq!(legend_colour(figure(&page, title), other), None);
    }
}

#[test]
fn a_league_page_numbers_its_dots_and_gives_each_player_one_colour() {
    let sandbox = Sandbox::new();
    sandbox.ok("compare random alphabeta:depth=1..2 --weights untuned --games 40 --out page.html");
    let page = sandbox.read("page.html");
    let dots = figure(&page, "Strength against time");
    let mut colours = Vec::new();
    for (place, name) in [(1, "alphabeta:depth=2"), (2, "alphabeta:depth=1"), (3, "random")] {
        let label = format!("{place}. {name}");
        let colour = legend_colour(dots, &label).unwrap();
        let mut circles = dots.split("<circle").skip(1).map(|circle| circle.split_once("</text>").unwrap().0);
        assert!(circles.any(|circle| circle.contains(colour) && circle.ends_with(&format!("\n{place}\n"))));
        for title in ["Scores", "Tile rates"] {
            assert_eq!(legend_colour(figure(&page, title), &label), Some(colour));
        }
        assert!(!colours.contains(&colour));
        colours.push(colour);
    }
}

#[test]
fn an_effect_that_a_run_did_not_detect_is_not_called_absent() {
    let sandbox = Sandbox::new();
    sandbox.write("idle.toml", format!("{TINY}max_in_corner = {{ start = 0, min = 0, max = 1e-9 }}"));
    sandbox.ok("tune idle.toml --generations 20");
    let page = sandbox.read("runs/idle/report.html");
    assert_has(&page, &["<em>no difference seen from 0", "does not mean", "tune2048 ablate --weights runs"]);
    assert!(!page.contains("matters little"));
}

#[test]
fn an_effect_is_sought_among_all_candidates_of_a_generation() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let mut line = sandbox.events("runs/tiny", "generation").remove(0);
    line["spread"] = json!({ "merges": 0.25, "smoothness": 0.2 });
    line["estimate"]["smoothness"] = json!(10);
    // The first 16 are alike. In the rest, results rise with `merges`, and each has both values of `smoothness`.
    let candidate = |index: u32| {
        let merges = index.saturating_sub(14) / 2;
        json!({ "weights": { "merges": 1 + merges, "smoothness": 5 + index % 2 * 10 }, "result": merges })
    };
    line["candidates"] = (0..64).map(candidate).collect();
    let numbered = |number: u32| {
        line["generation"] = number.into();
        format!("{line}\n")
    };
    sandbox.write("runs/tiny/log.jsonl", (1..=20).map(numbered).collect::<String>());
    let page = page(&sandbox, "runs/tiny");
    assert_has(figure(&page, "smoothness"), &["<em>no difference seen from 5 to 15</em>"]);
    assert!(!figure(&page, "merges").contains("no difference"));
}

#[test]
fn no_reader_gives_evidence_for_an_edited_champion_of_this_release_or_an_older_one() {
    let sandbox = Sandbox::with_run("format-1/dcc0043-run");
    sandbox.ok("tune tiny.toml --generations 40 --out new");
    let server = Server::start(&sandbox);
    for (run, edits) in [
        ("run", [("monotonicity = 10", "monotonicity = 11"), ("depth = 2", "depth = 3")]),
        ("new", [("monotonicity = 10", "monotonicity = 11"), ("\"greedy\"", "\"expectimax\"")]),
    ] {
        let claims = || {
            let row = server.call("run", run.into());
            let summary = sandbox.json(&format!("log {run}"));
            [
                page(&sandbox, run).contains("It worked"),
                page(&sandbox, &format!("{run} {run}")).contains("It worked"),
                sandbox.ok(&format!("log {run}")).contains("95%"),
                summary["verdict"] == "stronger" || summary["champion"].is_object(),
                row["has_gained"] == true || row["champion"].is_object(),
                sandbox.ok(&format!("export {run}")).contains("[evidence]"),
                sandbox.ok(&format!("export {run}/best.toml")).contains("[evidence]"),
            ]
        };
        assert_eq!(claims(), [true; 7], "{run}");
        let best = sandbox.read(&format!("{run}/best.toml"));
        for (old, new) in edits {
            sandbox.write(&format!("{run}/best.toml"), best.replace(old, new));
            assert_eq!(claims(), [false; 7], "{run}: {new}");
            assert_has(&sandbox.ok(&format!("export {run}")), &[new]);
        }
        assert_has(&sandbox.ok(&format!("log {run}")), &[&format!("`tune2048 tune --out {run}` keeps it")]);
        sandbox.ok(&format!("tune --out {run}"));
        assert_eq!(claims(), [true; 7], "{run}");
    }
}

#[test]
fn a_copy_keeps_its_evidence_only_while_that_is_known_to_fit() {
    let sandbox = Sandbox::new();
    let kept = sandbox.ok("export greedy");
    sandbox.write("kept.toml", &kept);
    assert_eq!(sandbox.expect(0, "export kept.toml"), (kept.clone(), String::new()));
    sandbox.write("edited.toml", kept.replace("[weights]", "[weights]\nmargin = 7"));
    sandbox.write("old.toml", fs::read(sample("format-1/weights.toml")).unwrap());
    for (name, reason) in [("edited", "has been edited since"), ("old", "nothing shows")] {
        let (copy, said) = sandbox.expect(0, &format!("export {name}.toml"));
        assert_has(&said, &["Left out: the evidence", reason]);
        assert!(!copy.contains("evidence"), "{copy}");
        sandbox.write("copy.toml", copy);
        assert_eq!(sandbox.json(&format!("compare {name}.toml copy.toml --games 2"))["identical"], true);
    }
}

#[test]
fn a_stopped_game_replays_as_stopped_and_a_lost_one_as_over() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("play --player random --seed 1 --record lost.jsonl")["stopped"], false);
    let lost = page(&sandbox, "lost.jsonl");
    assert!(lost.contains("the game is over") && !lost.contains("topped"));

    // A killed game ends on a step with a move, and an interrupted one on a step without.
    let killed = fs::read_to_string(sample("format-1/game.jsonl")).unwrap();
    let mut last: Value = serde_json::from_str(killed.lines().last().unwrap()).unwrap();
    last["move"] = Value::Null;
    for recording in [format!("{killed}{last}\n"), killed] {
        sandbox.write("stopped.jsonl", recording);
        assert_has(&page(&sandbox, "stopped.jsonl"), &["<h1>Stopped at score 16", "was stopped here"]);
    }
}

#[test]
fn log_shows_the_table_the_curve_and_the_champion_and_skips_a_damaged_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 30");
    assert_has(&sandbox.ok("log runs/tiny"), &["tuning games' mean", "█", "Champion", "95%", "30 generations"]);
    sandbox
        .write("runs/tiny/log.jsonl", sandbox.read("runs/tiny/log.jsonl").replacen("\"generation\":7,", "\0\0\0", 1));
    let (csv, warning) = sandbox.expect(0, "log runs/tiny --csv");
    assert_has(&warning, &["line 8 is damaged"]);
    assert!(csv.starts_with("generation,games,") && csv.lines().count() == 30);
    assert!(csv.lines().all(|line| line.split(',').count() == 20));
}

#[test]
fn a_long_log_makes_a_small_page_that_ends_at_its_last_generation() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    let line = sandbox.events("runs/tiny", "generation")[0].to_string();
    let numbered = |number| line.replace("\"generation\":1,", &format!("\"generation\":{number},")) + "\n";
    sandbox.write("runs/tiny/log.jsonl", (1..=20_003).map(numbered).collect::<String>());
    sandbox.ok("report runs/tiny --out page.html");
    let page = sandbox.read("page.html");
    assert!(page.len() < 500_000 && page.contains("20,003 generations"), "{}", page.len());
}

#[test]
fn a_name_like_a_formula_stays_text_in_csv() {
    let sandbox = Sandbox::new();
    sandbox.write("=1+1", sandbox.ok("export untuned"));
    sandbox.ok("compare =1+1 untuned --depth 1 --games 2 --csv games.csv");
    assert_has(&sandbox.read("games.csv"), &["\n'=1+1,"]);
}

#[test]
fn export_keeps_the_champion_with_its_evidence() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 3");
    sandbox.ok("export runs/tiny --out mine.toml");
    assert_eq!(sandbox.read("mine.toml"), sandbox.read("runs/tiny/best.toml"));
}

#[test]
fn what_is_no_run_is_refused() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused("log nowhere"), &["nowhere is not a run"]);
    assert_has(&sandbox.refused("report tiny.toml"), &["not a recorded game"]);
}

#[test]
fn an_output_flag_never_replaces_an_experiment() {
    let sandbox = Sandbox::new();
    for line in ["export untuned --out", "eval --games 1 --csv", "play --record", "compare greedy random --out"] {
        assert_has(&sandbox.refused(&format!("{line} tiny.toml")), &["left as it is"]);
    }
    assert_eq!(sandbox.read("tiny.toml"), TINY);
}
