//! Runs that discover terms.

use crate::sandbox::{Sandbox, assert_has};

/// A player so poor that a few short games show which terms it lacks.
const POOR: &str = "[player]\nkind = 'greedy'\n[search]\ndiscover = true\npopulation = 8\ngames = 12\nstep = 0.05\n";
const BUILT_IN: &str = "[parameters]\nsmoothness = 1\nempty_cells = { start = 1, min = 0, max = 4 }\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("poor.toml", format!("{POOR}{BUILT_IN}"));
    sandbox
}

fn found(run: &serde_json::Value) -> Vec<&str> {
    let names = run["weights"].as_object().unwrap().keys().filter_map(|key| key.strip_prefix("heuristic."));
    names.filter(|name| name.contains('_') && name.starts_with(char::is_lowercase)).collect()
}

#[test]
fn found_terms_are_proven_shown_played_and_handed_on() {
    let sandbox = sandbox();
    let run = sandbox.json("tune poor.toml --generations 12");
    let terms = found(&run);
    assert!(run["verdict"] == "stronger" && !terms.is_empty(), "{run}");
    let worths = run["terms"].as_array().unwrap();
    assert_eq!(worths.len(), terms.len() + 2);
    assert!(worths.iter().any(|term| term["worth"]["gain_ci95"][0].as_f64().unwrap() > 0.0), "{run}");

    let function = format!("def {}(grid):", terms[0]);
    assert_has(&sandbox.read("runs/poor/best.toml"), &[&function, "[evidence]"]);
    assert_has(
        &sandbox.read("runs/poor/report.html"),
        &[&function, "Built in: empty cells", "Likes", "Dislikes", "Worth"],
    );
    assert_has(&sandbox.ok("log runs/poor"), &["Discovered terms", &format!("{} in the champion", terms.len())]);
    assert_has(&sandbox.ok("hint --weights runs/poor 2,4,0,0,0,2,0,0,0,0,0,0,0,0,0,0"), &[terms[0]]);
    sandbox.ok("export runs/poor --python --out found.py");
    let score = |weights: &str| {
        sandbox.json(&format!("eval --weights {weights} --player greedy --games 100"))["mean_score"].as_f64()
    };
    let start = run["start"]["ci95"][1].as_f64();
    assert!(score("found.py") > start && score("runs/poor") > start);

    // Another experiment takes the terms over, and can be resumed with them.
    sandbox.write("on.toml", format!("{}{BUILT_IN}", POOR.replace("discover = true", "")));
    let on = sandbox.json("tune on.toml --from runs/poor --generations 1");
    assert_eq!(found(&on), terms);
    assert_eq!(sandbox.json("tune on.toml --generations 2")["generations"], 2);
}

#[test]
fn a_resumed_run_finds_the_very_same() {
    let sandbox = sandbox();
    sandbox.ok("tune poor.toml --generations 12 --threads 2 --out whole");
    for generations in [9, 10, 12] {
        sandbox.ok(&format!("tune poor.toml --generations {generations} --threads 1 --out parts"));
    }
    assert_has(&sandbox.read("whole/best.toml"), &["import math"]);
    assert_eq!(sandbox.read("whole/best.toml"), sandbox.read("parts/best.toml"));
}

#[test]
fn terms_are_added_to_the_users_own_file() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.py",
        "SPACE = 2.0\ndef evaluate(grid):\n    return SPACE * sum(row.count(0) for row in grid) + grid[0][0] ** 0.5",
    );
    sandbox.write("mine.toml", format!("{POOR}lookups = 0\n[heuristic]\nfile = 'mine.py'\n"));
    let run = sandbox.json("tune mine.toml --generations 11");
    assert!(run["verdict"] == "stronger" && !found(&run).is_empty(), "{run}");
    assert_has(&sandbox.read("runs/mine/best.toml"), &["def evaluate(grid):", "\nevaluate = 1\n", "\nSPACE = "]);
    assert!(!sandbox.expect(0, "log runs/mine").1.contains("edited"));
}

#[test]
fn a_discovered_term_need_only_be_named() {
    let sandbox = Sandbox::new();
    sandbox.write("named.toml", "[heuristic.weights]\ntiles_at_home_by_value = 0.5\n");
    let hint = sandbox.json("hint --weights named.toml --depth 1 8,0,0,8,0,0,0,0,0,0,0,0,0,0,0,0");
    assert_eq!(hint["moves"]["left"]["value"], 8.0, "{hint}");
    sandbox.write("slip.toml", "[heuristic.weights]\ntile_at_home = 0.5\n");
    assert_has(&sandbox.refused("eval --weights slip.toml"), &["slip.toml:1", "only discovered terms need none"]);
}

#[test]
fn what_cannot_discover_is_refused() {
    let sandbox = sandbox();
    assert_has(&sandbox.refused("tune poor.toml --method random"), &["CMA-ES", "leave out `discover`"]);
    sandbox.write(
        "uct.toml",
        "[player]\nkind = 'uct'\n[search]\ndiscover = true\n[parameters]\nplayer.exploration = { min = 1, max = 2 }",
    );
    assert_has(&sandbox.refused("tune uct.toml"), &["uct.toml:4", "no evaluation"]);
    sandbox.write("slow.py", "W = 1.0\ndef evaluate(grid):\n    return W * len(str(grid))");
    sandbox.write("slow.toml", format!("{POOR}[heuristic]\nfile = 'slow.py'\n"));
    assert_has(&sandbox.refused("tune slow.toml"), &["slow.py does not compile", "tune2048 check slow.py"]);
}

#[test]
fn a_run_of_the_first_format_goes_on() {
    let sandbox = Sandbox::with_run("format-1/discovering-run");
    let before = sandbox.json("log run");
    let after = sandbox.json("tune --out run --generations 12");
    assert!(!found(&before).is_empty() && found(&after) == found(&before), "{after}");
}

#[test]
fn a_heuristic_with_mostly_ties_gains_terms_unless_it_replaces_their_builtins() {
    let sandbox = Sandbox::new();
    let empties = "WEIGHT = 10.0\ndef evaluate(grid):\n    return WEIGHT * sum(row.count(0) for row in grid)\n";
    sandbox.write("coarse.toml", format!("{POOR}[heuristic]\nfile = 'coarse.py'\n"));
    sandbox.write("coarse.py", "from numpy import *\nW = 1.0\ndef evaluate(grid):\n    return W * sum(array(grid))\n");
    assert_has(&sandbox.refused("tune coarse.toml"), &["from numpy import *", "import numpy as np"]);

    sandbox.write("coarse.py", empties);
    let run = sandbox.json("tune coarse.toml --generations 12");
    assert!(!found(&run).is_empty(), "{run}");
}
