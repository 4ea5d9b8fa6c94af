use base::parameter::Values;
use proptest::prelude::*;

use super::parameters::*;
use super::*;
use crate::game::{Board, arbitrary};

/// Each parameter left out, ordinary, or at an end of its range.
pub fn any_weights() -> impl Strategy<Value = Values> {
    prop::collection::vec((0..12, -1.0..3.0), ALL.len()).prop_map(|draws| {
        let value = |(parameter, (choice, ordinary)): (&&base::parameter::Parameter, (i32, f64))| match choice {
            0..=2 => None,
            3 => Some((parameter.name, parameter.min)),
            4 => Some((parameter.name, parameter.max)),
            _ => Some((parameter.name, ordinary.clamp(parameter.min, parameter.max))),
        };
        ALL.iter().zip(draws).filter_map(value).collect()
    })
}

proptest! {
    #![proptest_config(arbitrary::seeded(200))]

    #[test]
    fn the_evaluator_matches_the_formulas(weights in any_weights(), boards in prop::array::uniform16(arbitrary::board())) {
        let evaluator = Evaluator::new(&weights);
        for board in boards {
            let plain: f64 = formula::shares(&weights, board).iter().map(|(_, share)| share).sum();
            let fast = evaluator.evaluate(board);
            prop_assert!((evaluator.in_user_units(fast) - plain).abs() <= evaluator.in_user_units(64), "{fast} {plain}");
            prop_assert!(fast <= evaluator.ceiling(1));
        }
    }

    #[test]
    fn the_fast_kernels_match_the_plain_one(weights in any_weights(), boards in prop::array::uniform16(arbitrary::board())) {
        let evaluator = Evaluator::new(&weights);
        for board in boards {
            assert_matches_plain(Packed::new(&evaluator), &evaluator, board);
            #[cfg(target_arch = "x86_64")]
            if let Some(proof) = crate::cpu::Avx2::detect() {
                assert_matches_plain(Vector::new(Packed::new(&evaluator), proof), &evaluator, board);
            }
        }
    }
}

fn assert_matches_plain(kernel: impl Kernel<Position = u64>, evaluator: &Evaluator, board: Board) {
    let (Some(nibbles), plain) = (board.as_nibbles(1), Wide(evaluator)) else { return };
    assert_eq!(kernel.evaluate(nibbles), plain.evaluate(board));
    let (after, values) = kernel.slides(nibbles);
    assert_eq!((after.map(Position::board), values), plain.slides(board));
    for vertical in [false, true] {
        let (mut fast, mut slow) = (Vec::new(), Vec::new());
        kernel.replies(nibbles, vertical, board.spawns(), |two, values| fast.push((two, values)));
        plain.replies(board, vertical, board.spawns(), |two, values| slow.push((two, values)));
        assert_eq!(fast, slow);
    }
}

#[test]
fn a_small_term_survives_beside_the_largest_weights() {
    let mut weights: Values = formula::TERMS.iter().map(|term| (term.weight.name, term.weight.max)).collect();
    weights.set(MONOTONICITY_POWER.name, 4.0);
    let board = arbitrary::drawn("2 4 0 0 / 0 16 8 0 / 0 0 128 2 / 4 32 512 2048");
    let mut value = |empty_cells: f64| {
        weights.set(EMPTY_CELLS.name, empty_cells);
        let evaluator = Evaluator::new(&weights);
        evaluator.in_user_units(evaluator.evaluate(board))
    };
    // Six empty cells, each in a row and a column.
    assert!((value(0.001) - value(0.0) - 0.012).abs() < 0.001);
}

#[test]
fn the_drawn_boards_in_the_manual_have_the_values_that_it_gives() {
    let mut shown = Vec::new();
    for block in include_str!("../../../../docs/weights.md").split("```board").skip(1) {
        let mut lines = block.lines().skip(1).take_while(|line| *line != "```");
        let rows: Vec<&str> = lines.by_ref().take(4).map(|row| &row[..19]).collect();
        let board = arbitrary::drawn(&rows.join("\n"));
        for (weights, value) in lines.map(|line| line.split_once(" → ").unwrap()) {
            let pairs = weights.split(", ").map(|pair| pair.split_once(" = ").unwrap());
            let weights: Values = pairs.map(|(name, weight)| (name, weight.parse().unwrap())).collect();
            let evaluator = Evaluator::new(&weights);
            let found = evaluator.in_user_units(evaluator.evaluate(board));
            assert!((found - value.parse::<f64>().unwrap()).abs() < 1e-9, "{weights:?}: {found}");
            shown.extend(formula::terms_in(&weights).map(|term| term.weight.name));
        }
    }
    assert!(formula::TERMS.iter().all(|term| shown.contains(&term.weight.name)));
}
