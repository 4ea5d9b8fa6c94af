//! Drills and the ladder.

use crate::sandbox::{DRILLED, Sandbox, assert_has};

#[test]
fn the_log_and_the_report_show_the_rung_and_the_drills() {
    let sandbox = Sandbox::new();
    let (said, notes) = sandbox.expect(0, "tune drilled.toml --generations 6");
    assert_has(&notes, &["begins with 2 generations at depth=1", "goes on with alphabeta:depth=2"]);
    assert_has(&said, &["and 192 drills"]);
    let generations = sandbox.events("runs/drilled", "generation");
    assert!(generations[1]["rung"] == "depth=1" && generations[2]["rung"].is_null());
    let last = &generations[5];
    let shares = last["candidates"].as_array().unwrap().iter().map(|candidate| candidate["result"].as_f64().unwrap());
    assert!((shares.sum::<f64>() / 6.0 - last["drilled"]["survived"].as_f64().unwrap()).abs() < 1e-6);
    assert!(last["mean"].as_f64().unwrap() > 20_000.0, "the mean stays in the objective's units");
    assert_has(&sandbox.ok("log runs/drilled"), &["at depth=1", "8 drills"]);
    assert_has(&sandbox.read("runs/drilled/report.html"), &["Drills survived", "2 generations at depth=1"]);
}

#[test]
fn the_champion_plays_whole_games_at_the_full_depth_even_if_the_run_ends_on_a_rung() {
    let sandbox = Sandbox::new();
    for generations in [1, 4] {
        let run = sandbox.json(&format!("tune drilled.toml --generations {generations} --out run{generations}"));
        let start = &sandbox.events(&format!("run{generations}"), "champion")[0]["start"];
        // At depth 1 these weights last under 1,000 moves, and a drill lasts at most 700.
        assert!(start["tally"]["moves"]["mean"].as_f64().unwrap() > 1500.0, "{run}");
    }
}

#[test]
fn a_run_that_ends_on_a_rung_and_a_rung_that_saves_nothing_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("drilled.toml", DRILLED.replace("{ depth = 1", "{ depth = 2"));
    let (said, notes) = sandbox.expect(0, "tune drilled.toml --generations 1");
    assert_has(&said, &["up to generation 2, and has not reached"]);
    assert_has(&notes, &["no cheaper than alphabeta:depth=2"]);
}

#[test]
fn stops_around_a_rung_and_the_number_of_threads_change_nothing() {
    let sandbox = Sandbox::new();
    for generations in [1, 2, 3, 8] {
        sandbox.ok(&format!("tune drilled.toml --generations {generations} --threads 3"));
    }
    sandbox.ok("tune drilled.toml --generations 8 --threads 1 --out whole");
    assert!(sandbox.substance("runs/drilled") == sandbox.substance("whole"));
    assert_eq!(sandbox.read("runs/drilled/log.jsonl").matches("is finished").count(), 1);
}

#[test]
fn what_a_rung_could_not_tune_starts_the_next_where_it_began() {
    let sandbox = Sandbox::new();
    sandbox.write("drilled.toml", DRILLED.replace("generations = 2", "generations = 12"));
    sandbox.ok("tune drilled.toml --generations 12");
    let checkpoint: serde_json::Value = serde_json::from_str(&sandbox.read("runs/drilled/checkpoint.json")).unwrap();
    assert!(sandbox.events("runs/drilled", "generation")[11]["estimate"]["path_weight"] != 0.4);
    assert_eq!(checkpoint["optimizer"]["cma_es"]["mean"][2], 0.4);
}

#[test]
fn a_long_run_goes_back_to_whole_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune drilled.toml --generations 4");
    let mut checkpoint: serde_json::Value =
        serde_json::from_str(&sandbox.read("runs/drilled/checkpoint.json")).unwrap();
    // One game short of 10,000 for each of the three parameters, and just checked.
    (checkpoint["work"], checkpoint["checked_at"]) = (29_999.into(), 29_999.into());
    sandbox.write("runs/drilled/checkpoint.json", checkpoint.to_string());
    // The final measurement of such a run is long, and is not waited for.
    let mut run = sandbox.start("tune drilled.toml --generations 7");
    sandbox.wait_for("runs/drilled/log.jsonl", r#""event":"generation","generation":7,"#);
    run.kill().and_then(|()| run.wait()).unwrap();
    let log = sandbox.read("runs/drilled/log.jsonl");
    let drilled = |generation: u64| {
        let line = log.lines().find(|line| line.contains(&format!(r#""generation","generation":{generation},"#)));
        serde_json::from_str::<serde_json::Value>(line.unwrap()).unwrap()["drilled"].is_object()
    };
    assert_eq!([5, 6].map(drilled), [true, false]);
}

#[test]
fn drills_are_left_out_where_they_are_switched_off_or_do_not_fit() {
    let sandbox = Sandbox::new();
    for (index, line) in
        ["drills = false", "games = 2", "objective = 'reach-4096'", "method = 'random'"].iter().enumerate()
    {
        sandbox.write("e.toml", DRILLED.replace("[search]", &format!("[search]\n{line}")));
        assert_eq!(sandbox.json(&format!("tune e.toml --generations 4 --out run{index}"))["drills"], 0, "{line}");
    }
}

#[test]
fn only_a_deep_search_from_a_rough_start_gets_a_rung_unasked() {
    let sandbox = Sandbox::new();
    let deep = DRILLED.replace("depth = 2", "depth = 3").replace("ladder = [{ depth = 1, generations = 2 }]", "");
    let with = |line: &str| deep.replace("[search]", &format!("[search]\n{line}"));
    for (index, (text, flag, has_rung)) in [
        (with(""), "", true),
        (with("ladder = []"), "", false),
        (with("step = 0.05"), "", false),
        (with(""), "--from alphabeta-3", false),
        (deep.replace("depth = 3", "depth = 2"), "", false),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.write("e.toml", text);
        let notes = sandbox.expect(0, &format!("tune e.toml --for 1ms --out run{index} {flag}")).1;
        assert_eq!(notes.contains("50 generations at depth=2"), has_rung, "{index}: {notes}");
    }
}
