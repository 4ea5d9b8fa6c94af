//! What an error or a note tells the user to do leads somewhere.

use crate::sandbox::{Sandbox, TINY, assert_has};

const STUDENT: &str = include_str!("../../examples/course/student.py");
const MINE: &str =
    "EMPTY = 3.0\n\ndef evaluate(grid):\n    return EMPTY * sum(row.count(0) for row in grid) + grid[0][0]\n";

/// With the example of a course that is not shipped.
fn with_a_course() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("adapter.py", include_str!("../../examples/course/adapter.py"));
    sandbox.write("framework.py", include_str!("../../examples/course/framework.py"));
    sandbox.write("student.py", STUDENT);
    sandbox
}

/// The arguments of the first command in the text.
#[track_caller]
fn advised(text: &str) -> &str {
    let (_, rest) = text.split_once("tune2048 ").unwrap_or_else(|| panic!("no command is in:\n{text}"));
    rest.split(['`', '\n']).next().unwrap()
}

#[test]
fn the_commands_that_check_names_keep_its_flags() {
    let sandbox = with_a_course();
    sandbox.ok(advised(&sandbox.refused("check agent:student.py --course adapter.py")));
    let checked = sandbox.ok("check student.py --course adapter.py --threads 1");
    sandbox.ok(&format!("{} --generations 1 --proof 1s --threads 1", advised(&checked)));

    sandbox.write("mine.py", MINE);
    let checked = sandbox.ok("check mine.py --size 3x3 --player greedy --threads 1");
    assert_eq!(advised(&checked), "tune mine.py --player greedy --size 3x3");
    let ablated = sandbox.expect(0, &format!("{} --games 2", advised(&sandbox.refused("check greedy")))).1;
    assert_has(&ablated, &["the weights greedy"]);
}

#[test]
fn a_class_is_sent_to_compare() {
    let sandbox = with_a_course();
    sandbox.write("class/ann/student.py", STUDENT);
    sandbox.write("class/bob/student.py", STUDENT.replace("4.0", "2.0"));
    sandbox.ok(&format!("{} --course adapter.py --games 2", advised(&sandbox.refused("compare class"))));

    sandbox.write("class.zip", b"PK\x03\x04\0\0");
    for line in ["compare class.zip", "eval --player agent:class.zip"] {
        assert_eq!(advised(&sandbox.refused(line)), "compare agent:class.zip");
    }
}

#[test]
fn tune_names_only_commands_that_it_takes() {
    let sandbox = with_a_course();
    sandbox.ok("tune tiny.toml --generations 1 --out runs/tiny");
    sandbox.ok(&format!("{} --generations 2", advised(&sandbox.refused("tune runs/tiny"))));
    assert!(!sandbox.refused("tune runs").contains("--out"));

    sandbox.write("td.toml", "[search]\nmethod = \"td\"\n[network]\ntuples = \"0123 4567\"\nmoves = 10000\n");
    sandbox.ok(advised(&sandbox.refused("tune td.toml --generations 1 --out runs/tiny")));

    let refusal = sandbox.refused("tune tiny.toml --player agent:student.py --course adapter.py");
    assert_eq!(advised(&refusal), "tune agent:student.py --course adapter.py");
}

#[test]
fn a_misplaced_parameter_is_sent_to_its_table() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.py", MINE);
    let range = "{ start = 2, min = 1, max = 4 }";
    sandbox.write("depth.toml", format!("{TINY}depth = {range}\n"));
    assert_has(&sandbox.refused("tune depth.toml"), &["is a budget", "under [player]"]);

    let experiment = format!("{TINY}EMPTY = {range}\n[heuristic]\nfile = \"mine.py\"\n");
    sandbox.write("own.toml", &experiment);
    assert_has(&sandbox.refused("tune own.toml"), &["`EMPTY`", "move it under [heuristic.parameters]"]);
    sandbox.write("own.toml", experiment.replace("EMPTY", "[heuristic.parameters]\nEMPTY"));
    sandbox.ok("tune own.toml --generations 1");
}

#[test]
fn sides_are_given_rules_that_all_can_play() {
    let sandbox = Sandbox::new();
    let refusal = sandbox.refused("compare alphabeta-3x3 network");
    let (_, flags) = refusal.split_once("as with").unwrap();
    sandbox.ok(&format!("compare alphabeta-3x3 network --depth 1 --games 2 {flags}"));
}

#[test]
fn a_judge_that_cannot_play_the_recorded_board_is_left_out() {
    let sandbox = Sandbox::new();
    sandbox.ok("play --size 2x3 --weights greedy --seed 1 --quiet --record game.jsonl");
    assert_has(&sandbox.refused("review game.jsonl --judge network"), &["keeps to 4x4", "leave out --judge"]);
    sandbox.ok("review game.jsonl --playouts 16");
}

#[test]
fn a_new_run_is_given_the_time_that_was_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("tune tiny.toml --generations 1");
    assert_has(advised(&sandbox.refused("tune tiny.toml --seed 99 --for 8h")), &["--seed 99", "--for 8h"]);
}

#[test]
fn what_cannot_be_a_hand_in_is_not_sent_to_another_search() {
    let sandbox = with_a_course();
    let refusal = sandbox.refused("export agent:student.py --course adapter.py --fours 0.1 --agent zhaw");
    assert_has(&refusal, &["--python in place of --agent"]);
    sandbox.ok("export agent:student.py --course adapter.py --fours 0.1 --python");

    sandbox.write("uct.toml", "[player]\nkind = \"uct\"\n");
    assert_has(&sandbox.refused("export uct.toml --agent zhaw"), &["such as alphabeta-4"]);
    sandbox.ok("export alphabeta-4 --agent zhaw");
}

#[test]
fn no_flag_is_named_that_the_command_would_refuse() {
    let sandbox = Sandbox::new();
    let eval = "eval --size 2x2 --player greedy --games 2 --start";
    let refusal = sandbox.refused(&format!("{eval} 1,3,0,0"));
    assert_has(&refusal, &["write the tiles"]);
    assert!(!refusal.contains("--exponents"));
    sandbox.ok(&format!("{eval} 2,8,0,0"));

    assert_has(&sandbox.refused("eval --exact --size 2x2 --time 10ms"), &["--depth in place of the time"]);
    sandbox.ok("eval --exact --size 2x2 --depth 2");
}

#[test]
fn a_heuristic_is_sent_out_of_a_function_and_named_in_a_class() {
    let sandbox = Sandbox::new();
    let inner = "    def evaluate(PARAMETERS):\n        return 2.0 * grid[0][0] + grid[0][1]\n";
    sandbox.write("mine.py", format!("def outer():\n{}", inner.replace("PARAMETERS", "grid")));
    assert_has(&sandbox.refused("check mine.py"), &["move this one out"]);

    sandbox.write("mine.py", format!("class Rater:\n{}", inner.replace("PARAMETERS", "self, grid")));
    assert_has(&sandbox.refused("check mine.py"), &["--function Rater.evaluate"]);
    sandbox.ok("eval --weights mine.py --function Rater.evaluate --player greedy --games 2");
}
