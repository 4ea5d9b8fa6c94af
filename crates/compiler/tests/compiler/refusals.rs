//! What does not compile, the limits, and a fuzz for panics.

use tune2048_compiler::DiagnosticKind::{Broken, TooLarge, Unsupported};
use tune2048_compiler::{Diagnostic, GridForm, Script};

use crate::support::{BOARD, Dice, GRID, NUMPY, PLAIN, SAMPLES, cases, compile, function, rounds};

#[track_caller]
fn refusal(source: &str) -> Diagnostic {
    match Script::parse(source).and_then(|script| script.compile(&["evaluate"])) {
        Ok(_) => panic!("this compiled:\n{source}"),
        Err(refusal) => refusal,
    }
}

#[test]
fn unsupported_python_is_named_with_its_place() {
    let refusals = [
        ("try:\n    return 1\nexcept ValueError:\n    pass", "line 3, column 5: `try` cannot be compiled; test for"),
        ("return 1 + math.gamma(3)", "line 3, column 16: `math.gamma` cannot be compiled"),
        ("import random\nreturn random.random()", "line 3, column 5: the module `random` cannot be compiled; copy"),
        ("return len(str(grid))", "line 3, column 12: `str`, `hash` or `tobytes`, other than for the key"),
        ("return round(grid[0][0] / 3, 2)", "line 3, column 12: `round` to a number of digits cannot"),
        ("return list(set(grid[0]))[0]", "line 3, column 12: relying on the order of a set cannot"),
        ("return grid[0].index(0, 1)", "line 3, column 12: `index` with these arguments cannot"),
        ("g = (t for t in grid[0])\nreturn next(g) + next(g)", "line 4, column 22: going on with a generator"),
        ("r = grid[0]\nfor a, b in zip(r, r[1:]):\n    r[1] = b + 1\nreturn 0", "line 4, column 5: changing a list"),
        ("return sum(t << 15 * c for c, t in enumerate(grid[0])) % 7", "line 3, column 12: a remainder or bits"),
    ];
    for (body, expected) in refusals {
        let refusal = refusal(&function(body));
        assert!(refusal.to_string().starts_with(expected), "{refusal}");
        assert!(refusal.kind == Unsupported && refusal.python_may_run_it(), "{refusal}");
    }
}

#[test]
fn what_our_numpy_cannot_match_is_left_to_python() {
    for body in [
        "return np.sum(2 ** grid)",
        "return np.prod(grid[grid > 0])",
        "return np.sum(grid.ravel() * 32 ** np.arange(16))",
        "turned = grid.T + 1\nturned.ravel()[1] = 0\nreturn np.sum(turned)",
        "np.array(grid.flat)[0] = 1\nreturn np.sum(grid)",
        "return np.sum(np.exp(grid > 0))",
    ] {
        let refusal = Script::parse(&function(body)).unwrap().compile_for(&["evaluate"], GridForm::Numpy).unwrap_err();
        assert_eq!(refusal.kind, Unsupported, "{body}");
    }
}

#[test]
fn state_that_outlives_a_call_is_refused_if_the_value_depends_on_it() {
    for (change, use_of_it) in [("global calls; calls += 1", "calls"), ("seen.append(1)", "len(seen)")] {
        let file =
            |result| format!("import math\ncalls = 0\ndef evaluate(grid, seen=[]):\n {change}\n return {result}");
        assert_eq!(compile(&file("grid[0][0]")).evaluate(0, &BOARD, &[]).unwrap().value, 64.0);
        let refusal = refusal(&file(use_of_it));
        assert!(refusal.to_string().starts_with("line 4") && refusal.message.contains("outlives"), "{refusal}");
    }
}

#[test]
fn a_top_level_statement_that_cannot_run_matters_only_to_what_it_touches() {
    let file = |statement: &str| {
        let setter = "def load():\n global A\n A = random.random()\ndef mix():\n W[0] = random.random()";
        format!("import random\nA = 1\nW = [1, 2]\n{setter}\n{statement}\ndef evaluate(grid):\n return A * W[0]")
    };
    for harmless in ["random.seed(A)", "B = random.random() * len(W)", "class C(random.Random): pass", "print(W)"] {
        assert_eq!(compile(&file(harmless)).parameters.len(), 2, "{harmless}");
    }
    for harmful in ["random.shuffle(W)", "A = random.random()", "W[0] = random.random()", "load()", "mix()"] {
        assert_eq!(refusal(&file(harmful)).kind, Unsupported, "{harmful}");
    }
}

#[test]
fn a_broken_file_is_not_left_to_python() {
    let refusals = [
        ("def evaluate(grid)\n return 1", "line 1, column 19: syntax error: "),
        ("def score(grid): return 1", "line 1, column 1: the file has no top-level function `evaluate`; rename"),
        ("class A:\n def evaluate(self, grid): pass", "line 2, column 6: the file has no top-level function"),
        ("def evaluate(self, grid): pass", "line 1, column 5: `evaluate` cannot be called with just a grid"),
        (
            "def evaluate(grid):\n x = 1 / grid[0][0]\n return gird",
            "line 3, column 2: this raises on every board: NameError",
        ),
        ("def evaluate(grid):\n return grid[4][0]", "line 2, column 2: this raises on every board: IndexError"),
        ("def evaluate(grid):\n pass", "line 1, column 1: this raises on every board: evaluate returned None"),
    ];
    for (source, expected) in refusals {
        let refusal = refusal(source);
        assert!(refusal.to_string().starts_with(expected), "{refusal}");
        assert!(refusal.kind == Broken && !refusal.python_may_run_it(), "{refusal}");
    }
}

#[test]
fn each_limit_is_a_refusal() {
    let refusals = [
        ("#".repeat(200_001), "the file has 200001 bytes"),
        (format!("x = {}1{}", "(".repeat(50_000), ")".repeat(50_000)), "nested too deeply"),
        (format!("x = {}1", "-".repeat(150_000)), "nested too deeply"),
        (format!("x = 1{}", "+1".repeat(90_000)), "nested too deeply"),
        (format!("x = y{}", ".z".repeat(90_000)), "nested too deeply"),
        (format!("x = [{}]", "1,".repeat(2001)), "more than 2000 top-level numbers"),
        (function("while True:\n    pass"), "more than 2000000 steps"),
        (function("return len([0] * 10 ** 9)"), "at most 140000 items"),
        (function("return evaluate(grid)"), "nest more than 2000 deep"),
        (function("a = []\na.append(a)\nreturn a == [a]"), "nest more than 2000 deep"),
        (function("return sum(grid[0][0] * i for i in range(20_000))"), "and may have 50000"),
    ];
    for (source, expected) in refusals {
        let refusal = refusal(&source);
        assert!(refusal.kind == TooLarge && refusal.message.contains(expected), "{refusal} is not `{expected}`");
    }
}

/// Splits source into words, numbers and single other characters.
fn tokens(source: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let runs = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

/// A token mostly gives way to one of its own sort, so that most mutants get past the parser.
fn mutant(dice: &mut Dice, sources: &[String]) -> String {
    const ODD: [&str; 14] = [
        "None",
        "[]",
        "()",
        "{}",
        "-1",
        "0.5",
        "1e308",
        "'é'",
        "grid",
        "grid[0]",
        "grid[1][1]",
        "(1e308 * 9)",
        "True",
        "99",
    ];
    let sort = |token: &str| match token.as_bytes()[0] {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => 0,
        b'0'..=b'9' => 1,
        b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'&' => 2,
        _ => 3,
    };
    let mut mutant = tokens(&sources[dice.below(sources.len())]);
    let donor = tokens(&sources[dice.below(sources.len())]);
    for _ in 0..1 + dice.below(2) {
        let places = (0..mutant.len()).filter(|&at| sort(mutant[at]) < 3);
        let at = if dice.below(10) == 0 { dice.below(mutant.len()) } else { dice.pick(&places.collect::<Vec<_>>()) };
        let alike: Vec<&str> =
            donor.iter().chain(&mutant).copied().filter(|token| sort(token) == sort(mutant[at])).collect();
        mutant[at] = if sort(mutant[at]) < 2 && dice.below(3) == 0 { dice.pick(&ODD) } else { dice.pick(&alike) };
    }
    mutant.concat()
}

#[test]
fn no_mutant_makes_it_panic() {
    let corpus = [PLAIN, GRID, NUMPY].into_iter().flat_map(cases).map(|case| case.source);
    let sources: Vec<String> =
        corpus.filter(|source| !source.contains("65537")).chain(SAMPLES.map(str::to_owned)).collect();
    let mut parsed = 0;
    let mut compiled = 0;
    for seed in rounds(500) {
        let source = mutant(&mut Dice::new(seed), &sources);
        let outcome = std::panic::catch_unwind(|| {
            let script = Script::parse(&source).ok()?;
            script.forgotten_terms(&["evaluate"]);
            let guess = script.guess_parameters(&["evaluate"]);
            let program = script.compile(&["evaluate"]).ok();
            for parameter in program.iter().flat_map(|program| &program.parameters).chain(&guess.parameters) {
                assert!(parameter.min < parameter.max && (parameter.min..=parameter.max).contains(&parameter.start));
            }
            Some(program.map(|program| program.evaluate(0, &BOARD, &program.start())))
        });
        let outcome = outcome.unwrap_or_else(|_| panic!("seed {seed} made it panic:\n{source}"));
        parsed += u64::from(outcome.is_some());
        compiled += u64::from(outcome.flatten().is_some());
    }
    println!("of {} mutants, {parsed} parsed and {compiled} compiled", rounds(500).end);
    assert!(compiled * 10 > rounds(500).end, "too few mutants compile to test much");
}
