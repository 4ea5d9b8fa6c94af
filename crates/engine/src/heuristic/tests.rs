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
        let terms = Terms::new(&weights);
        for board in boards {
            let plain: f64 = formula::shares(&weights, board).iter().map(|(_, share)| share).sum();
            let fast = terms.evaluate(board);
            prop_assert!((terms.in_user_units(fast) - plain).abs() <= terms.in_user_units(64), "{fast} {plain}");
            prop_assert!(terms.units().range.unwrap().contains(&(fast as f64)));
        }
    }

    #[test]
    fn the_fast_kernels_match_the_plain_one(weights in any_weights(), boards in prop::array::uniform16(arbitrary::board())) {
        let terms = Terms::new(&weights);
        let evaluate = |board| terms.evaluate(board);
        for board in boards {
            assert_matches_plain(Packed::new(&terms), Plain::new(&evaluate), board);
            #[cfg(target_arch = "x86_64")]
            if let Some(proof) = crate::cpu::Avx2::detect() {
                assert_matches_plain(Vector::new(Packed::new(&terms), proof), Plain::new(&evaluate), board);
            }
        }
    }
}

pub fn assert_matches_plain<V: Value>(kernel: impl Kernel<Position = u64, Value = V>, plain: Plain<V>, board: Board) {
    let Some(nibbles) = board.as_nibbles(1) else { return };
    assert_eq!(kernel.evaluate(nibbles), plain.evaluate(board));
    let (after, values) = kernel.slides(nibbles);
    assert_eq!((after.map(Position::board), values), plain.slides(board));
    for vertical in [false, true] {
        let (mut fast, mut slow) = (Vec::new(), Vec::new());
        kernel.replies(nibbles, vertical, board.spawns(), |two, values| fast.push((two, values)));
        plain.replies(board, vertical, board.spawns(), |two, values| slow.push((two, values)));
        assert_eq!(fast, slow);
    }
    let (mut fast, mut slow) = (Vec::new(), Vec::new());
    kernel.best_replies(nibbles, |two, values| fast.push((two, values)));
    plain.best_replies(board, |two, values| slow.push((two, values)));
    assert_eq!(fast, slow);
}

#[test]
fn a_small_term_survives_beside_the_largest_weights() {
    let mut weights: Values = formula::TERMS.iter().map(|term| (term.weight.name, term.weight.max)).collect();
    weights.set(MONOTONICITY_POWER.name, 4.0);
    let board = arbitrary::drawn("2 4 0 0 / 0 16 8 0 / 0 0 128 2 / 4 32 512 2048");
    let mut value = |empty_cells: f64| {
        weights.set(EMPTY_CELLS.name, empty_cells);
        let terms = Terms::new(&weights);
        terms.in_user_units(terms.evaluate(board))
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
            let terms = Terms::new(&weights);
            let found = terms.in_user_units(terms.evaluate(board));
            assert!((found - value.parse::<f64>().unwrap()).abs() < 1e-9, "{weights:?}: {found}");
            shown.extend(formula::terms_in(&weights).map(|term| term.weight.name));
        }
    }
    assert!(formula::TERMS.iter().all(|term| shown.contains(&term.weight.name)));
}
