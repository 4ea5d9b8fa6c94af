//! The form of a heuristic's grid: decided by evidence, shown, recorded, and kept by the runs of earlier releases.

use crate::sandbox::{Sandbox, assert_has, sample};

const BOARD: &str = "120004300071259b";
/// What list_snake_with_np.py gives after the move left.
const SNAKE_ON_LISTS: f64 = 305.318;
const SNAKE_ON_AN_ARRAY: f64 = 2749.5;

fn with_samples(sandbox: Sandbox) -> Sandbox {
    for file in std::fs::read_dir(sample("grids")).unwrap().map(Result::unwrap) {
        sandbox.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    sandbox
}

#[track_caller]
fn assert_left(sandbox: &Sandbox, weights: &str, expected: f64) {
    let value = &sandbox.json(&format!("hint {BOARD} --player alphabeta --depth 1 --weights {weights}"))["moves"]["left"]
        ["value"];
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-3, "{weights} gives {value}, and not {expected}");
}

#[test]
fn the_evidence_decides_and_the_values_are_numpys() {
    let sandbox = with_samples(Sandbox::new());
    for (file, value) in [
        ("zhaw_rows", 70.0),
        ("mask_var", 6.0),
        ("asarray_dt", 0.0),
        ("diff_bool", 3.0),
        ("flat_eq", 6.0),
        ("flip_tuple", 2048.0),
        ("ravelT", 51.0),
        ("sum_axis_tuple", 2756.0),
    ] {
        assert_left(&sandbox, &format!("{file}.py"), value);
    }
    assert_eq!(sandbox.json("check zhaw_rows.py --depth 1")["grid"], "numpy");
    assert_has(&sandbox.ok("check mask_var.py --depth 1"), &["the grid is given as a numpy array"]);
}

#[test]
fn each_way_to_answer_the_question_names_the_form() {
    let sandbox = with_samples(Sandbox::new());
    for command in ["check", "eval --weights", "tune", "init", "export", "compare greedy"] {
        assert_has(&sandbox.refused(&format!("{command} copy_alias.py")), &["copy_alias.py:2", "--grid numpy"]);
    }
    let source = sandbox.read("copy_alias.py");
    for (form, annotation, value) in [("lists", "list[list[int]]", 2.0), ("numpy", "np.ndarray", 4.0)] {
        assert_left(&sandbox, &format!("copy_alias.py --grid {form}"), value);
        sandbox.write("annotated.py", source.replace("(board)", &format!("(board: {annotation})")));
        assert_left(&sandbox, "annotated.py", value);
        sandbox.write("named.toml", format!("[heuristic]\nfile = 'copy_alias.py'\ngrid = '{form}'"));
        assert_left(&sandbox, "named.toml", value);
        sandbox.write("exported.toml", sandbox.ok(&format!("export copy_alias.py --grid {form}")));
        assert_left(&sandbox, "exported.toml", value);
    }
    sandbox.ok("compare copy_alias.py greedy --grid lists --depth 1 --games 2");
    assert_has(&sandbox.ok("export copy_alias.py --grid numpy --agent zhaw"), &["function(array(board"]);
}

#[test]
fn a_form_that_is_unknown_or_idle_is_refused() {
    let sandbox = with_samples(Sandbox::new());
    sandbox.write("typo.toml", "[heuristic]\nfile = 'mask_var.py'\ngrid = 'array'");
    assert_has(&sandbox.refused("eval --weights typo.toml"), &["typo.toml:3", "lists, numpy or columbia"]);
    for line in ["eval", "tune tiny.toml", "compare greedy random", "export untuned", "init"] {
        assert_has(&sandbox.refused(&format!("{line} --grid numpy")), &["leave out --grid"]);
    }
}

#[test]
fn a_run_records_its_form_and_goes_on_without_the_flag() {
    let sandbox = with_samples(Sandbox::new());
    let tune = "tune list_snake_with_np.py --player greedy --out run --generations";
    sandbox.ok(&format!("{tune} 1 --grid lists"));
    for file in ["run/experiment.toml", "run/best.toml"] {
        assert_has(&sandbox.read(file), &["grid = \"lists\""]);
    }
    assert_eq!(sandbox.json(&format!("{tune} 2"))["generations"], 2);
    assert_has(
        &sandbox.refused(&format!("{tune} 3 --grid numpy")),
        &["was: grid = \"lists\"", "--grid numpy --from run"],
    );
}

#[test]
fn a_run_of_an_earlier_release_keeps_its_form_and_says_so() {
    for (run, file, form, value, doubt) in [
        ("lists-run", "zhaw_rows.py", "lists", 10.0, "points to a numpy array"),
        ("array-run", "list_snake_with_np.py", "numpy", SNAKE_ON_AN_ARRAY, "may be written for four lists"),
    ] {
        for resume in ["tune".to_owned(), format!("tune {file} --player greedy")] {
            let sandbox = with_samples(Sandbox::with_run(&format!("format-1/{run}")));
            assert_left(&sandbox, "run", value);
            for line in ["eval --games 2 --weights run", "export run", &format!("{resume} --out run --generations 2")] {
                let said = sandbox.expect(0, line).1;
                assert_has(&said, &["keeps that form", doubt]);
                assert!(!said.contains("measured again"), "{said}");
            }
            assert_eq!(sandbox.events("run", "generation").len(), 2);
            assert_has(&sandbox.read("run/best.toml"), &[&format!("grid = \"{form}\"")]);
        }
    }
    assert_left(&Sandbox::with_run("format-1/array-run"), "run --grid lists", SNAKE_ON_LISTS);
}

#[test]
fn every_command_says_that_all_boards_raise_or_are_worth_the_same() {
    let sandbox = with_samples(Sandbox::new());
    for line in [
        "check FILE --depth 1",
        "eval --weights FILE --games 2",
        "play --weights FILE --quiet",
        &format!("hint {BOARD} --weights FILE"),
        "compare FILE random --games 2",
        "ablate --weights FILE --games 2",
        "tune FILE --player greedy --generations 1",
        "init FILE",
        "export FILE --python",
        "export FILE --agent zhaw",
    ] {
        let has_to_tune = line.starts_with("tune") || line.starts_with("init");
        let flat = sandbox.expect(if has_to_tune { 2 } else { 0 }, &line.replace("FILE", "flat_board.py")).1;
        assert_has(&flat, &["all boards the same value", "four rows"]);
        let raising = sandbox.refused(&line.replace("FILE", "state_object.py"));
        assert_has(&raising, &["state_object.py:5", "raises on every board", "four rows"]);
    }
}

#[test]
fn check_names_exponents_as_the_likely_cause() {
    let sandbox = with_samples(Sandbox::new());
    sandbox.write(
        "table.py",
        "def evaluate(grid):\n    return sum([0, 1, 3, 6, 9, 14, 20, 27, 35, 44, 54, 65, 77, 90][t] for t in grid[0])",
    );
    for file in ["exponent_board.py", "table.py"] {
        let report = sandbox.json(&format!("check {file}"));
        let kinds: Vec<_> =
            report["slips"].as_array().unwrap().iter().map(|slip| slip["kind"].as_str().unwrap()).collect();
        assert!(kinds.contains(&"expects_exponents") && !kinds.contains(&"harmful_term"), "{report}");
    }
}
