//! Each construct in corpus/, on one board, against what CPython gave.

use base::rules::Rules;
use engine::game::{Direction, tile_value};
use tune2048_compiler::{Script, trial_boards};

use crate::support::{BOARD, GRID, NUMPY, PLAIN, cases, compile, function, is_close};

fn check(corpus: &'static str) {
    let mut failures = Vec::new();
    for case in cases(corpus) {
        let program = Script::parse(&case.source).and_then(|script| script.compile(&["evaluate"]));
        let found = match program.map(|program| program.evaluate(0, &BOARD, &program.start())) {
            Ok(Ok(found)) if case.expected.parse().is_ok_and(|expected| is_close(expected, found.value)) => continue,
            Ok(Ok(found)) => found.value.to_string(),
            Ok(Err(fault)) => match fault.message.split_once(':') {
                Some((error, _)) => format!("{error} on line {}", fault.line),
                None => "no number".to_owned(),
            },
            Err(refusal) => refusal.to_string(),
        };
        if found != case.expected {
            failures.push(format!("{}: {found}, and not {}", case.title, case.expected));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn plain_python() {
    check(PLAIN);
}

#[test]
fn the_columbia_grid() {
    check(GRID);
}

/// CPython runs the same `Grid`, so the engine is the judge of its moves.
#[test]
fn the_columbia_grid_slides_as_the_engine_does() {
    for (number, direction) in Direction::ALL.into_iter().enumerate() {
        let program = compile(&function(&format!(
            "moved = grid.move({number})\nreturn moved * sum(t * 3 ** i for i, t in enumerate(sum(grid.map, [])))"
        )));
        for board in trial_boards(Rules::USUAL.size) {
            let after = board.moves().find(|&(legal, _)| legal == direction).map(|(_, after)| after.ranks());
            let digest =
                after.unwrap_or_default().map(tile_value).iter().rev().fold(0.0, |sum, &t| 3.0 * sum + f64::from(t));
            assert_eq!(
                program.evaluate(0, &board.ranks().map(tile_value), &program.start()).unwrap().value,
                digest,
                "{number}"
            );
        }
    }
}

#[test]
fn numpy() {
    check(NUMPY);
}

#[test]
fn a_guarded_fault_leaves_no_check() {
    let bodies = [
        "return sum(math.log2(t) for row in grid for t in row if t > 0)",
        "return sum(math.log(a - b) for a, b in zip(grid[0], grid[1]) if a > b)",
        "gap = abs(grid[0][0] - grid[0][1])\nreturn 1 / gap if gap != 0 else 0",
        "return 1 / (1 + grid[0].count(0)) + math.sqrt(grid[0][0])",
        "tiles = [t for t in grid[0] if t]\nreturn sum(tiles[i] for i in range(len(tiles)))",
        "i = 0\nwhile i < 4 and not grid[0][i]:\n    i += 1\nreturn i",
    ];
    for body in bodies {
        let checks = compile(&function(body)).functions.remove(0).checks;
        assert!(checks.is_empty(), "{body}\n{checks:?}");
    }
}

#[test]
fn a_fault_has_its_line_and_pythons_message() {
    let fault = |body| compile(&function(body)).evaluate(0, &BOARD, &[]).unwrap_err().to_string();
    assert_eq!(fault("x = 1\nreturn x / grid[1][0]"), "line 4: ZeroDivisionError: division by zero");
    assert_eq!(fault("return math.log2(grid[1][0])"), "line 3: ValueError: math domain error");
    assert_eq!(fault("if grid[1][0]:\n    return 1"), "line 2: evaluate returned None, which is not a number");
    assert_eq!(
        fault("while grid[0][0] > 2 * grid[1][0]:\n    grid[1][0] += 0.25\nreturn 0"),
        "line 3: this `while` went round more than 64 times"
    );
}

#[test]
fn a_snake_of_powers_of_4_keeps_its_small_terms() {
    let program = compile(
        "RATIO = 4\ndef evaluate(grid):\n return sum(t * RATIO ** (15 - i) for i, t in enumerate(sum(grid, [])))",
    );
    let mut tiles = [0; 16];
    tiles[0] = 65536;
    tiles[15] = 2;
    assert_eq!(program.evaluate(0, &tiles, &program.start()).unwrap().value, ((1_u64 << 46) + 2) as f64);
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let clean = "W = 2\ndef evaluate(grid):\n    x = W\n    return x / grid[1][0]\n";
    for source in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        format!("\u{feff}{clean}"),
    ] {
        let program = compile(&source);
        assert_eq!(program.evaluate(0, &[4; 16], &program.start()).unwrap().value, 0.5);
        assert_eq!(program.evaluate(0, &BOARD, &program.start()).unwrap_err().line, 4);
        assert_eq!(Script::parse(&source).unwrap().with_values(&[("W", 3.0)]).unwrap(), source.replace('2', "3"));
    }
}
