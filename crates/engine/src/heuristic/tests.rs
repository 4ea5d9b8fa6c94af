use base::parameter::Values;
use base::rules::Rules;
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
    fn the_fast_kernels_match_the_plain_one(weights in any_weights(), boards in prop::collection::vec(arbitrary::board(), 0..48)) {
        let terms = Terms::new(&weights);
        let evaluate = |board| terms.evaluate(board);
        assert_matches_plain(Packed::new(&terms, Portable), Plain::new(&for_each_board(&evaluate)), &boards);
        #[cfg(target_arch = "x86_64")]
        if let Some(proof) = crate::cpu::Avx2::detect() {
            assert_matches_plain(Packed::new(&terms, proof), Plain::new(&for_each_board(&evaluate)), &boards);
        }
    }
}

/// On each of the boards that nibbles can hold, and on all of them at once.
pub fn assert_matches_plain<V: Value>(
    kernel: impl Kernel<Position = u64, Value = V>,
    plain: Plain<V>,
    boards: &[Board],
) {
    let with_most_gaps = [0x1010_0101_1010_0101; 9];
    let nibbles: Vec<u64> =
        with_most_gaps.into_iter().chain(boards.iter().filter_map(|board| board.as_nibbles(1))).collect();
    let boards: Vec<Board> = nibbles.iter().copied().map(Board::from_nibbles).collect();
    assert_eq!(in_bulk(kernel, &nibbles), in_bulk(plain, &boards));
    for (&nibbles, &board) in nibbles.iter().zip(&boards).skip(with_most_gaps.len() - 1) {
        assert_eq!(one_by_one(kernel, nibbles), one_by_one(plain, board), "{board:?}");
    }
}

/// All that a kernel says about one board.
fn one_by_one<K: Kernel>(kernel: K, position: K::Position) -> String {
    let (after, values) = kernel.slides(position);
    let mut some_cells = Spawns::default();
    for spawn in position.spawns() {
        some_cells.insert_if(position.board().bits().0 >> spawn.cell() & 1 == 0, spawn);
    }
    let mut replies = Vec::new();
    kernel.best_replies(position, |two, values| replies.push((two, values)));
    for cells in [position.spawns(), some_cells] {
        for vertical in [false, true] {
            kernel.replies(position, vertical, cells, |two, values| replies.push((two, values)));
        }
    }
    let mut list = Successors::new();
    kernel.successors(position, &mut list);
    let slides: Vec<_> = position.spawns().map(|spawn| list.after(spawn)).collect();
    let reached: Vec<_> = list.reached.map(|at| (at, list.boards[at].board().bits(), list.evaluations[at])).collect();
    format!("{:?}", (kernel.evaluate(position), after.map(Position::board), values, replies, slides, reached))
}

/// All that a kernel says about many boards at once: their slides, and the sum and the worst of their replies.
fn in_bulk<K: Kernel>(kernel: K, boards: &[K::Position]) -> String {
    let mut slides = Vec::new();
    kernel.slides_of_all(boards, |index, after, values| slides.push((index, after.map(Position::board), values)));
    let dead = |board: K::Position| Value::from_f64(f64::from(board.board().bits().0 as u32));
    let mut sums = vec![Value::ZERO; boards.len()];
    kernel.sum_replies(boards, &mut sums, Rules::USUAL.odds, dead);
    // A full board has no spawn, and no search asks for its worst.
    let open: Vec<_> = boards.iter().copied().filter(|board| !board.spawns().is_empty()).collect();
    let mut worst = vec![Worst::none_yet(); open.len()];
    kernel.worst_replies(&open, &mut worst, dead);
    let worst: Vec<_> = worst.into_iter().map(|worst| (worst.spawn, worst.value)).collect();
    format!("{slides:?} {sums:?} {worst:?}")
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

pub fn for_each_board<V>(evaluate: &dyn Fn(Board) -> V) -> impl Fn(&[Board], &mut [V]) {
    move |boards, values| values.iter_mut().zip(boards).for_each(|(value, &board)| *value = evaluate(board))
}
