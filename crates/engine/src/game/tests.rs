use super::arbitrary::line_cells;
use proptest::prelude::*;

use super::*;

fn slid(ranks: [Rank; 16], direction: Direction) -> ([Rank; 16], u32) {
    Board::from_ranks(ranks).slide(direction).map_or((ranks, 0), |(after, points)| (after.ranks(), points))
}

fn slide_line(mut line: [Rank; 4]) -> ([Rank; 4], u32) {
    let mut points = 0;
    plain::slide_line(&mut line, USUAL_MAX_RANK, |rank| points += tile_value(rank));
    (line, points)
}

fn slide_plainly(ranks: [Rank; 16], direction: Direction) -> ([Rank; 16], u32) {
    let (cells, points) = plain::slide(Cells::usual(ranks), direction);
    (cells[..].try_into().unwrap(), points)
}

#[test]
fn the_pair_nearest_the_wall_merges_and_only_once() {
    assert_eq!(slide_line([1, 1, 1, 0]), ([2, 1, 0, 0], 4));
    assert_eq!(slide_line([1, 1, 1, 1]), ([2, 2, 0, 0], 8));
    assert_eq!(slide_line([2, 1, 0, 1]), ([2, 2, 0, 0], 4));
    assert_eq!(slide_line([1, 2, 1, 0]), ([1, 2, 1, 0], 0));
}

#[test]
fn tiles_merge_up_to_131072_and_no_further() {
    assert_eq!(slide_line([15, 15, 16, 16]), ([16, 17, 0, 0], 65536 + 131_072));
    assert_eq!(slide_line([0, 17, 0, 17]), ([17, 17, 0, 0], 0));
}

#[test]
fn every_possible_line_slides_as_the_specification_says() {
    for code in 0..18u32.pow(4) {
        for direction in Direction::ALL {
            let mut ranks = [0; 16];
            for (step, cell) in line_cells(direction, code as usize % 4).into_iter().enumerate() {
                ranks[cell] = (code / 18u32.pow(step as u32) % 18) as Rank;
            }
            assert_eq!(slid(ranks, direction), slide_plainly(ranks, direction));
        }
    }
}

proptest! {
    #![proptest_config(arbitrary::seeded(3000))]

    #[test]
    fn random_boards_slide_as_the_specification_says(board in arbitrary::board()) {
        for direction in Direction::ALL {
            prop_assert_eq!(slid(board.ranks(), direction), slide_plainly(board.ranks(), direction));
        }
    }

    #[test]
    fn spawns_are_on_the_empty_cells(board in arbitrary::board()) {
        let empty: Vec<usize> = (0..16).filter(|&cell| board.ranks()[cell] == 0).collect();
        let spawns = board.spawns();
        prop_assert_eq!(&spawns.twos().map(Spawn::cell).collect::<Vec<_>>(), &empty);
        prop_assert_eq!((0..spawns.cells()).map(|index| spawns.two_on_cell(index).cell()).collect::<Vec<_>>(), empty);
    }
}

#[test]
fn games_start_with_two_tiles_on_uniform_cells_and_a_tenth_are_fours() {
    let (mut on_cell, mut fours) = ([0; 16], 0);
    for seed in 0..40_000 {
        let ranks = Game::new(seed).board().ranks();
        assert_eq!(ranks.iter().filter(|&&rank| rank != 0).count(), 2);
        (0..16).for_each(|cell| on_cell[cell] += i32::from(ranks[cell] != 0));
        fours += ranks.iter().filter(|&&rank| rank == 2).count();
    }
    assert!(on_cell.iter().all(|count| (4750..5250).contains(count)), "{on_cell:?}");
    assert!((7700..8300).contains(&fours), "{fours}");
}

#[test]
fn a_move_that_changes_nothing_spawns_nothing() {
    let mut game = Game::new(3);
    while game.play(Direction::Left) {}
    let (board, moves) = (game.board(), game.moves());
    assert!(!game.play(Direction::Left));
    assert_eq!((game.board(), game.moves()), (board, moves));
}
