use base::parameter::Values;
use proptest::prelude::*;

use super::parameters::*;
use super::*;
use crate::game::{Board, Spawns, arbitrary};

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
            assert_matches_plain(Packed::new(&terms, Portable), Plain::new(&evaluate), board);
            #[cfg(target_arch = "x86_64")]
            if let Some(proof) = crate::cpu::Avx2::detect() {
                assert_matches_plain(Packed::new(&terms, proof), Plain::new(&evaluate), board);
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

    let some_cells = board.spawns().filter(|spawn| nibbles >> spawn.cell() & 1 == 0);
    let some_cells = some_cells.fold(Spawns::default(), |mut cells, spawn| {
        cells.insert_if(true, spawn);
        cells
    });
    for vertical in [false, true] {
        let (mut fast, mut slow) = (Vec::new(), Vec::new());
        kernel.replies(nibbles, vertical, some_cells, |two, values| fast.push((two, values)));
        plain.replies(board, vertical, some_cells, |two, values| slow.push((two, values)));
        assert_eq!(fast, slow);
    }
    assert_eq!(successors(kernel, nibbles), successors(plain, board));
}

/// What each spawn leads to, and all that is reached.
fn successors<K: Kernel>(kernel: K, board: K::Position) -> Vec<Option<(Board, K::Value)>> {
    let mut list = Successors::new();
    kernel.successors(board, &mut list);
    let found = |successor: usize| Some((list.boards.get(successor)?.board(), list.evaluations[successor]));
    let mut reached: Vec<_> = list.reached.map(found).collect();
    reached.sort_by_key(|found| found.map(|(board, _)| board.bits()));
    board.spawns().flat_map(|spawn| list.after(spawn)).map(found).chain(reached).collect()
}

type Slides = (usize, [Board; 4], [i64; 4]);

/// All that a kernel says about many boards at once: their slides, and a hash of their replies.
fn in_bulk<K: Kernel<Value = i64>>(kernel: K, boards: &[K::Position]) -> Vec<(Slides, u64)> {
    let mut slides = Vec::new();
    kernel.slides_of_all(boards, |index, after, values| slides.push((index, after.map(Position::board), values)));
    let mut hashes = vec![0; boards.len()];
    let dead = |board: K::Position| board.board().bits().0 as i64;
    kernel.fold_best_replies(boards, &mut hashes, dead, |hash, two, [after_two, after_four]| {
        [two.code().into(), after_two as u64, after_four as u64].into_iter().fold(hash, base::seed::mix)
    });
    slides.into_iter().zip(hashes).collect()
}

#[test]
fn many_boards_at_once_get_what_each_gets_from_the_plain_kernel() {
    proptest!(arbitrary::seeded(30), |(weights in any_weights(), boards in prop::collection::vec(arbitrary::board(), 0..80))| {
        let terms = Terms::new(&weights);
        // These have the most gaps that a board can have.
        let chequered = [0x1010_0101_1010_0101; 9];
        let nibbles: Vec<u64> = chequered.into_iter().chain(boards.iter().filter_map(|board| board.as_nibbles(1))).collect();
        let boards: Vec<Board> = nibbles.iter().copied().map(Board::from_nibbles).collect();
        let evaluate = |board| terms.evaluate(board);
        let plain = in_bulk(Plain::new(&evaluate), &boards);
        assert_eq!(in_bulk(Packed::new(&terms, Portable), &nibbles), plain);
        assert_matches_plain(Packed::new(&terms, Portable), Plain::new(&evaluate), boards[0]);
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = crate::cpu::Avx2::detect() {
            assert_eq!(in_bulk(Packed::new(&terms, proof), &nibbles), plain);
        }
    });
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
