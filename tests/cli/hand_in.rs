//! What `export` says and refuses. The agents themselves are played in python/tests/test_hand_in.py.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn every_export_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    let said = |line: &str| sandbox.expect(0, line).1;
    assert_has(
        &said("export alphabeta-2 --python"),
        &["only evaluate()", "alphabeta:depth=2", "path_weight", "death", "--agent"],
    );
    assert_has(&said("export alphabeta-4 --agent columbia"), &["alphabeta:depth=4", "Left out", "200ms"]);
    assert_has(&said("export fast --agent columbia --time 1s"), &["allow only 200ms"]);
    sandbox.write("mine.py", "import numpy as np\ndef evaluate(board):\n    return np.sum(board == 0)\n");
    assert_has(&said("export mine.py --agent zhaw"), &["what mine.py imports", "numpy"]);
    sandbox.write("w.json", r#"{"weights": {"merges": 1}, "evidence": {"games": 5}}"#);
    assert_has(&said("export w.json"), &["Left out", "evidence"]);
    assert_eq!(said("export alphabeta-4"), "");
}

#[test]
fn a_player_with_no_hand_in_form_is_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.refused("export worst-tile --agent zhaw"), &["worst-tile", "--player alphabeta"]);
    assert_has(&sandbox.ok("export worst-tile --agent zhaw --player alphabeta"), &["tune2048", "class AlphaBeta"]);
    assert_has(&sandbox.refused("export untuned --python --depth 2"), &["--agent"]);
}

#[test]
fn only_the_flag_lifts_the_courses_time() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.toml", "merges = 1\n[player]\ntime = '2s'\n");
    assert_has(&sandbox.ok("export slow.toml --agent columbia"), &["SECONDS = 0.15 "]);
    assert_has(&sandbox.ok("export slow.toml --agent zhaw --time 2s"), &["SECONDS = 1.5 "]);
}

#[test]
fn a_hand_in_that_averages_over_spawns_says_so() {
    let says_so = |weights: &str| {
        let (_, notes) = Sandbox::new().expect(0, &format!("export {weights} --agent zhaw"));
        notes.contains("averages over spawns")
    };
    assert!(says_so("discovered-4") && !says_so("alphabeta-4"));
}

#[test]
fn a_columbia_hand_in_is_pure_unless_hybrid_is_asked_for() {
    let sandbox = Sandbox::new();
    let averages = |file: &str| file.contains("class Expectimax") || file.contains("TRUST");
    assert!(!averages(&sandbox.ok("export alphabeta-4 --agent columbia")));
    let (file, notes) = sandbox.expect(0, "export discovered-4 --agent columbia");
    assert!(!averages(&file));
    assert_has(&notes, &["alphabeta:nodes=20000", "was tuned for hybrid", "Export alphabeta-4", "--player hybrid"]);
    assert_has(&sandbox.ok("export discovered-4 --agent columbia --player hybrid"), &["class Hybrid", "TRUST = 60.5"]);
}

#[test]
fn a_hand_in_that_is_too_large_to_referee_says_so() {
    let says_so = |weights: &str| {
        let (_, notes) = Sandbox::new().expect(0, &format!("export {weights} --agent zhaw --out agent.py"));
        notes.contains("too large for --player agent:FILE")
    };
    assert!(says_so("network") && !says_so("alphabeta-2"));
}

#[test]
fn check_sends_a_hand_in_on_to_eval() {
    let sandbox = Sandbox::new();
    sandbox.ok("export untuned --agent columbia --out PlayerAI.py");
    assert_has(&sandbox.refused("check PlayerAI.py"), &["agent:PlayerAI.py"]);
    assert_has(&sandbox.refused("check agent:PlayerAI.py"), &["not an agent", "tune2048 eval --player"]);
}
