//! Only `hybrid` averages over spawns, and whatever has `trust` is read as that player.

use crate::sandbox::{Sandbox, assert_has};

const TRUSTING: &str =
    "monotonicity = 100\nsmoothness = 20\nempty_cells = 3\nmax_in_corner = 1\nmerges = 10\ntrust = 5\n";
const BOARD: &str = "120004300071259b";

#[test]
fn only_hybrid_averages() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", TRUSTING);
    let hint = |flags: &str| sandbox.json(&format!("hint {BOARD} --depth 3 {flags}"));
    assert_eq!(hint("--weights w.toml")["player"], "hybrid:depth=3");
    assert_eq!(hint("--weights w.toml")["averaged"], true);
    assert_eq!(hint("--player hybrid")["weights"], "discovered-4");
    for pure in ["alphabeta", "minimax"] {
        assert_eq!(hint(&format!("--weights w.toml --player {pure}"))["averaged"], false);
    }
    let warnings = |flags: &str| sandbox.expect(0, &format!("hint {BOARD} {flags}")).1;
    assert_has(&warnings("--weights w.toml --player alphabeta"), &["only the player hybrid uses", "ignores it"]);
    assert_has(&warnings("--weights untuned --player hybrid"), &["has no `trust`", "never averages"]);
    assert_has(&sandbox.refused("sweep trust=1..9 --weights alphabeta-2"), &["no `trust`", "hybrid"]);
}

/// The scores are those that the files had as `alphabeta`.
#[test]
fn stored_weights_with_trust_play_the_same_games() {
    let sandbox = Sandbox::new();
    sandbox.write("built-in.toml", include_str!("../samples/weights/with-trust.toml"));
    for (weights, flags, score) in [
        ("built-in.toml", "--depth 2 --games 20", 47_293.0),
        ("built-in.toml", "--depth 4 --games 1", 131_176.0),
        ("discovered-4", "--depth 2 --games 40", 57_450.0),
        ("discovered-4", "--depth 4 --games 1", 175_928.0),
    ] {
        let played = sandbox.json(&format!("eval --weights {weights} {flags}"));
        assert!(played["player"].as_str().unwrap().starts_with("hybrid:"));
        assert_eq!(played["mean_score"].as_f64().unwrap().round(), score, "{weights} {flags}");
    }
}

#[test]
fn a_run_is_hybrid_if_its_experiment_has_trust_and_stays_pure_if_only_its_parent_has() {
    let sandbox = Sandbox::new();
    let experiment = "[player]\nkind = 'alphabeta'\ndepth = 2\n[search]\npopulation = 4\ngames = 1\n[stop]\ngenerations = 1\n\
        [parameters]\nmonotonicity = 100\nmerges = { min = 1, max = 50 }\n";
    sandbox.write("pure.toml", experiment);
    sandbox.write("trusting.toml", format!("{experiment}trust = 5\n"));
    sandbox.write("w.toml", TRUSTING);
    let player = |run: &str| sandbox.json(&format!("hint {BOARD} --weights {run}"))["player"].take();

    sandbox.ok("tune trusting.toml --out a");
    assert_eq!(player("a"), "hybrid:depth=2");
    assert_has(&sandbox.expect(0, "tune trusting.toml --player alphabeta --out b").1, &["trust is left out"]);
    assert_eq!(player("b"), "alphabeta:depth=2");
    assert_has(&sandbox.expect(0, "tune pure.toml --from w.toml --out c").1, &["trust is of no use"]);
    assert_eq!(player("c"), "alphabeta:depth=2");

    // What `--from` made of such a parent before there was a `hybrid`.
    sandbox.ok("tune pure.toml --player hybrid --from w.toml --out d");
    for file in ["d/experiment.toml", "d/checkpoint.json"] {
        sandbox.write(file, sandbox.read(file).replace("hybrid", "alphabeta"));
    }
    assert_has(&sandbox.expect(0, "tune pure.toml --from w.toml --out d --generations 2").1, &["from generation 1"]);
    assert_eq!(player("d"), "hybrid:depth=2");
}
