use crate::sandbox::{Sandbox, TINY, assert_has};

#[test]
fn tuning_gives_stronger_weights_that_the_player_loads() {
    let sandbox = Sandbox::new();
    let said = sandbox.ok("tune tiny.toml --generations 60");
    assert_has(
        &said,
        &["It worked", "Over the start", "Over the shipped", "best.toml", "tune2048 play --weights runs"],
    );
    assert_has(&sandbox.read("runs/tiny/best.toml"), &["format = 1", "[evidence]", "score_ci95", "kind = \"greedy\""]);
    sandbox.write("start.toml", "monotonicity = 10\nmerges = 0.1");
    assert_eq!(sandbox.json("compare start.toml runs/tiny")["verdict"], "stronger");
    assert_has(&sandbox.ok("play --weights runs/tiny --player alphabeta --depth 2 --quiet"), &["Game over: score"]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let sandbox = Sandbox::new();
    for method in ["cma-es", "random"] {
        for threads in [1, 3] {
            sandbox.ok(&format!(
                "tune tiny.toml --method {method} --generations 25 --threads {threads} --out {method}{threads}"
            ));
        }
        assert_eq!(sandbox.substance(&format!("{method}1")), sandbox.substance(&format!("{method}3")));
    }
}

#[test]
fn checks_of_the_champion_take_at_most_15_percent_of_the_games() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 150");
    let stop = &sandbox.events("runs/tiny", "stop")[0];
    let share = 1.0 - stop["tuning_games"].as_f64().unwrap() / stop["games"].as_f64().unwrap();
    assert!((0.1..=0.15).contains(&share), "{share}");
}

#[test]
fn if_nothing_beats_the_start_the_run_says_so_and_keeps_it() {
    let sandbox = Sandbox::new();
    let flat =
        "[player]\nkind='greedy'\n[search]\nobjective='reach-65536'\n[parameters]\nmerges={start=1.25,min=0,max=2}";
    sandbox.write("flat.toml", flat);
    assert_has(&sandbox.ok("tune flat.toml --generations 22"), &["Nothing beat the starting weights"]);
    assert_has(&sandbox.read("runs/flat/best.toml"), &["merges = 1.25\n"]);
    assert_has(&sandbox.read("runs/flat/log.jsonl"), &["every candidate had the same result", "now 22 candidates"]);
}

#[test]
fn a_search_setting_can_be_tuned_under_a_node_budget() {
    let sandbox = Sandbox::new();
    let experiment = "[player]\nkind='expectimax'\nnodes=100\n[search]\npopulation=4\ngames=1\n[parameters]\nmerges=1\n\
        player.cutoff={start=0.01,min=1e-4,max=0.5,scale='log'}\n'player.depth_offset'={min=-4,max=4}";
    sandbox.write("settings.toml", experiment);
    sandbox.ok("tune settings.toml --generations 2");
    let weights = &sandbox.events("runs/settings", "generation")[1]["candidates"][0]["weights"];
    assert!(weights["player.cutoff"] != 0.01 && weights["player.depth_offset"].as_f64().unwrap().fract() == 0.0);
    assert_has(
        sandbox.json("eval --weights runs/settings --games 1")["player"].as_str().unwrap(),
        &["nodes=100", "cutoff="],
    );
}

#[test]
fn from_starts_at_earlier_weights_and_says_what_did_not_fit() {
    let sandbox = Sandbox::new();
    sandbox.write("old.toml", "monotonicity = 5\nmerges = 40\nsmoothness = 2\nempty_cells = 3");
    let (_, said) = sandbox.expect(0, "tune tiny.toml --from old.toml --generations 1");
    assert_has(
        &said,
        &["multiplied by 2", "merges was 80, outside the bounds", "monotonicity_power is new", "empty_cells is not in"],
    );
    assert_has(
        &sandbox.read("runs/tiny/experiment.toml"),
        &["parent = \"old.toml\"", "smoothness = { start = 4,", "empty_cells = 6"],
    );
    std::fs::remove_file(sandbox.path("old.toml")).unwrap();
    assert_eq!(sandbox.json("tune tiny.toml --from old.toml --generations 2")["generations"], 2);
}

#[test]
fn a_changed_experiment_is_refused_with_a_command_that_works() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 2");
    sandbox.write("tiny.toml", format!("# a comment\n{TINY}\n[stop]\ngenerations = 3"));
    assert_eq!(sandbox.json("tune tiny.toml")["generations"], 3);
    sandbox.write("tiny.toml", sandbox.read("tiny.toml").replace("max = 20", "max = 25"));
    let refusal = sandbox.refused("tune tiny.toml");
    assert_has(&refusal, &["was: smoothness", "max = 25"]);
    let command = refusal.lines().find(|line| line.contains("--from runs")).unwrap();
    sandbox.ok(command.trim().strip_prefix("tune2048").unwrap());
    assert!(sandbox.path("runs/tiny-2/best.toml").exists());
}

#[test]
fn a_folder_that_holds_something_else_is_left_alone() {
    let sandbox = Sandbox::new();
    for name in ["best.toml", "experiment.toml", "thesis.txt"] {
        sandbox.write(&format!("{name}.d/{name}"), TINY);
        assert_has(&sandbox.refused(&format!("tune tiny.toml --out {name}.d")), &[name, "nothing was changed"]);
        assert_eq!(std::fs::read_dir(sandbox.path(&format!("{name}.d"))).unwrap().count(), 1);
    }
}

#[test]
fn a_dry_run_forecasts_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", format!("{TINY}\n[stop]\nafter = '1h'"));
    let forecast = sandbox.json("tune tiny.toml --dry-run --threads 1");
    assert_eq!(forecast["seconds"], 3600.0);
    assert!((0.0..forecast["start_mean"].as_f64().unwrap()).contains(&forecast["smallest_gain"].as_f64().unwrap()));
    assert!(!sandbox.path("runs").exists());
}

/// That a run keeps back time for its evidence is tested against a fake clock, in `src/run/tests.rs`.
#[test]
fn a_run_ends_when_its_time_is_up_even_inside_its_first_game() {
    let sandbox = Sandbox::new();
    // This player never finishes a game.
    sandbox
        .write("endless.toml", TINY.replace("\"greedy\"", "'minimax'\ndepth = 20").replace("games = 5", "ladder = []"));
    let run = sandbox.json("tune endless.toml --for 1ms");
    assert!(run["state"] == "finished" && run["generations"] == 0 && run["champion"].is_null(), "{run}");
}

#[test]
fn init_writes_an_experiment_that_runs_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.ok("init mine");
    assert_eq!(sandbox.json("tune mine.toml --generations 1")["generations"], 1);
    assert_has(&sandbox.refused("init tiny"), &["exists already"]);
    assert_eq!(sandbox.read("tiny.toml"), TINY);
}

#[test]
fn an_edit_of_the_runs_own_experiment_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 2 --out run");
    sandbox.write("run/experiment.toml", sandbox.read("run/experiment.toml").replace("mean-score", "top-tile"));
    assert_has(&sandbox.refused("tune --out run --generations 3"), &["has been edited", "now: objective"]);
}

#[test]
fn a_parameter_that_can_do_nothing_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", format!("{TINY}gradient_power = {{ min = 1, max = 3 }}"));
    assert_has(&sandbox.expect(0, "tune tiny.toml --generations 1").1, &["does nothing while gradient is off"]);
}
