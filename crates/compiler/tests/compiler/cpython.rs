//! The compiler against CPython 3.11, which must be `python3` and have numpy: values, errors and their lines.

use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};
use tune2048_compiler::{Evaluation, Fault, GridForm, Program, Scale, Script};

use crate::support::{Dice, GRID, NUMPY, PLAIN, SAMPLES, cases, compile, is_close, rounds};
use crate::{agents, generator, numpy_generator};

#[derive(Serialize)]
struct Trial {
    source: String,
    form: &'static str,
    boards: Vec<[u32; 16]>,
    #[serde(skip)]
    compiled: Vec<Result<Evaluation, Fault>>,
}

#[derive(Debug, Deserialize)]
enum Outcome {
    Value(f64),
    Raises { error: String, line: u32 },
    NoNumber(#[expect(dead_code, reason = "it is shown in a failure")] String),
}

/// Stands for any error, in a program that is said to raise on every board.
const ALWAYS: Fault = Fault { file: None, line: 0, message: String::new() };

impl Trial {
    /// Python runs the file as it is exported with these parameter values.
    fn new(source: &str, program: &Program, values: &[f64], boards: Vec<[u32; 16]>) -> Self {
        let names = program.parameters.iter().map(|parameter| parameter.name.as_str());
        let named: Vec<(&str, f64)> = names.zip(values.iter().copied()).collect();
        Self {
            source: Script::parse(source).unwrap().with_values(&named).unwrap(),
            form: if program.old_grid { "old-columbia" } else { program.grid_form.name() },
            compiled: boards.iter().map(|board| program.evaluate(0, board, values)).collect(),
            boards,
        }
    }
}

fn boards(dice: &mut Dice, count: usize) -> Vec<[u32; 16]> {
    (0..count).map(|_| dice.board()).chain([[0; 16], [65536; 16]]).collect()
}

fn agrees(compiled: &Result<Evaluation, Fault>, python: &Outcome) -> bool {
    match (compiled, python) {
        (Ok(compiled), Outcome::Value(value)) => {
            let scale: f64 = compiled.parts.iter().map(|part| part.abs()).sum();
            let total: f64 = compiled.parts.iter().sum();
            is_close(compiled.value, *value) && (total - value).abs() <= 1e-9 * scale.max(1.0)
        }
        (Err(fault), Outcome::Raises { .. }) if *fault == ALWAYS => true,
        (Err(fault), Outcome::Raises { error, line }) => fault.message.starts_with(error) && fault.line == *line,
        (Err(fault), Outcome::NoNumber(_)) => !fault.message.contains("Error"),
        _ => false,
    }
}

fn compare(trials: &[Trial]) {
    let mut python = Command::new("python3")
        .args([
            "-I",
            "-c",
            include_str!("oracle.py"),
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../python/tune2048/_grid.py"),
        ])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("python3 is installed");
    let sent = serde_json::to_writer(std::io::BufWriter::new(python.stdin.take().unwrap()), trials);
    let output = python.wait_with_output().unwrap();
    assert!(output.status.success() && sent.is_ok(), "python3 failed");
    let outcomes: Vec<Vec<Outcome>> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(outcomes.len(), trials.len());

    let mut failures = Vec::new();
    for (trial, outcomes) in trials.iter().zip(&outcomes) {
        if let Some(at) = (0..trial.boards.len()).find(|&at| !agrees(&trial.compiled[at], &outcomes[at])) {
            let Trial { source, boards, compiled, .. } = trial;
            failures.push(format!("{source}{:?}\nours: {:?}\nCPython: {:?}", boards[at], compiled[at], outcomes[at]));
        }
    }
    let all = || outcomes.iter().flatten();
    let values = all().filter(|outcome| matches!(outcome, Outcome::Value(_))).count();
    println!("{} programs, {} boards, {values} of them with a value", trials.len(), all().count());
    assert!(values * 3 > all().count(), "too few boards have a value to compare");
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} programs differ:\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n\n")
    );
}

#[test]
#[ignore = "needs CPython 3.11"]
fn the_samples_agree_across_their_ranges() {
    let mut dice = Dice::new(1);
    let mut trials = Vec::new();
    for source in SAMPLES {
        let program = compile(source);
        trials.push(Trial::new(source, &program, &program.start(), boards(&mut dice, 1000)));
        for _ in 0..10 {
            let values = program.parameters.iter().map(|parameter| {
                let share = dice.below(101) as f64 / 100.0;
                match parameter.scale {
                    Scale::Linear => parameter.min + share * (parameter.max - parameter.min),
                    Scale::Log => parameter.min * (parameter.max / parameter.min).powf(share),
                }
            });
            let values: Vec<f64> = values.collect();
            trials.push(Trial::new(source, &program, &values, boards(&mut dice, 50)));
        }
    }
    compare(&trials);
}

#[test]
#[ignore = "needs CPython 3.11 and numpy"]
fn the_corpus_agrees() {
    let mut dice = Dice::new(2);
    let trials = [PLAIN, GRID, NUMPY].into_iter().flat_map(cases).map(|case| {
        let program = compile(&case.source);
        Trial::new(&case.source, &program, &program.start(), boards(&mut dice, 200))
    });
    compare(&trials.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs CPython 3.11 and numpy"]
fn heuristics_agree_with_their_own_searches() {
    let mut dice = Dice::new(3);
    let trials = agents::cases().map(|case| {
        let program = case.compile().unwrap();
        let files = serde_json::json!([
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../python/tune2048"),
            case.neighbours,
            case.source
        ]);
        let source = format!("{}\nevaluate = load(*{files})", include_str!("load_agent.py"));
        let boards = boards(&mut dice, 60);
        // Each board comes twice, so that a cache is hit.
        let boards = [boards.clone(), boards].concat();
        let compiled = boards.iter().map(|board| program.evaluate(0, board, &program.start())).collect();
        let form = if case.source.contains("getMove") { "columbia" } else { "numpy" };
        Trial { source, form, boards, compiled }
    });
    compare(&trials.collect::<Vec<_>>());
}

/// At most one program in `refused_in` may be left to Python.
fn compare_generated(generate: fn(&mut Dice) -> String, form: GridForm, count: u64, refused_in: usize) {
    let mut trials = Vec::new();
    let mut refusals = Vec::new();
    for seed in rounds(count) {
        let mut dice = Dice::new(seed);
        let source = generate(&mut dice);
        match Script::parse(&source).unwrap().compile_for(&["evaluate"], form) {
            Ok(program) => trials.push(Trial::new(&source, &program, &program.start(), boards(&mut dice, 30))),
            Err(refusal) if refusal.python_may_run_it() => refusals.push(format!("{refusal}\n{source}")),
            Err(_) => {
                let boards = boards(&mut dice, 30);
                let compiled = vec![Err(ALWAYS); boards.len()];
                trials.push(Trial { source, form: form.name(), boards, compiled });
            }
        }
    }
    println!("{} refused", refusals.len());
    compare(&trials);
    assert!(refusals.len() * refused_in < trials.len(), "too many are refused, such as {}", refusals[0]);
}

#[test]
#[ignore = "needs CPython 3.11"]
fn random_programs_agree() {
    compare_generated(generator::program, GridForm::Lists, 150, 20);
}

#[test]
#[ignore = "needs CPython 3.11 and numpy"]
fn random_numpy_programs_agree() {
    compare_generated(numpy_generator::program, GridForm::Numpy, 300, 5);
}
