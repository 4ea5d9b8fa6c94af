use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use base::parameter::Values;
use base::rules::Rules;
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::{Board, Direction, Game, Rank, plain, tile_value};
use engine::heuristic::Evaluation;
use engine::host::{FakeHost, Host};
use engine::player::{Kind, PlayerSpec, Strategy};

use super::index::{Index, OUTSIDE};
use super::*;

const X: u32 = LOCKED;

/// Seven cells, in which building a 32 often fails, and the limits bite.
fn seven_cells() -> Formation {
    let largest = [[X, X, X, X], [X, X, X, 16], [X, X, 32, 16], [8, 16, 16, 8]];
    Formation { largest, goal: 32, homes: vec![10], sums: 0..=58 }
}

/// It has a locked tile in the bottom row, two homes, and a lowest sum.
fn along_a_wall() -> Formation {
    let largest = [[X, X, X, 8], [X, X, 16, 8], [X, X, 16, 4], [X, X, 8, 4]];
    Formation { largest, goal: 16, homes: vec![6, 10], sums: 6..=40 }
}

fn file_of(formation: &Formation, host: &dyn Host) -> Vec<u8> {
    let mut file = Vec::new();
    assert!(Builder::new(formation).finish(&[], &mut file, host, &mut |_| true).unwrap());
    file
}

static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| file_of(&seven_cells(), &FakeHost::default()));

fn tables(formation: Formation, file: Vec<u8>) -> Arc<Tables> {
    Arc::new(Tables::new(vec![Table::open(formation, Box::new(file)).unwrap()]))
}

fn chances(tables: &Tables, board: Board) -> Option<Chances> {
    tables.chances(board).next().map(Result::unwrap)
}

/// The locked cells get different tiles from 64 up, the largest first. `free` gives the others.
fn board_in(formation: &Formation, mut free: impl FnMut(usize) -> Rank) -> [Rank; 16] {
    let mut large = (6..15).rev();
    std::array::from_fn(|cell| if formation.is_locked(cell) { large.next().unwrap() } else { free(cell) })
}

/// The rules of a formation as they are told, on real tiles, with no table and no rounding.
struct Recursion<'a> {
    formation: &'a Formation,
    known: HashMap<[Rank; 16], f64>,
}

impl Recursion<'_> {
    fn after_move(&mut self, before: [Rank; 16], direction: Direction) -> Option<f64> {
        let Formation { largest, goal, homes, sums } = self.formation;
        let after: [Rank; 16] = plain::slide(base::tile::Cells::usual(before), direction).0[..].try_into().unwrap();
        let (locked, free): (Vec<usize>, Vec<usize>) = (0..16).partition(|&cell| self.formation.is_locked(cell));
        let keeps_it = locked.iter().all(|&cell| after[cell] == before[cell])
            && free.iter().all(|&cell| tile_value(after[cell]) <= largest[cell / 4][cell % 4])
            && sums.contains(&free.iter().map(|&cell| tile_value(after[cell])).sum());
        if after == before || !keeps_it {
            return None;
        }
        if homes.iter().any(|&home| tile_value(after[home]) == *goal) {
            return Some(1.0);
        }
        if let Some(&known) = self.known.get(&after) {
            return Some(known);
        }
        let empty: Vec<_> = (0..16).filter(|&cell| after[cell] == 0).collect();
        let mut chance = 0.0;
        for &cell in &empty {
            for (rank, odds) in [(1, 0.9), (2, 0.1)] {
                let mut next = after;
                next[cell] = rank;
                let moves = Direction::ALL.map(|direction| self.after_move(next, direction));
                chance += odds / empty.len() as f64 * moves.into_iter().flatten().fold(0.0, f64::max);
            }
        }
        self.known.insert(after, chance);
        Some(chance)
    }
}

#[test]
fn the_slots_of_a_layer_number_its_boards_in_the_order_of_its_runs() {
    let index = Index::new(&along_a_wall());
    for layer in [3, 11, 20] {
        let runs = index.blocks(layer).flat_map(|block| index.runs(block));
        let boards = runs.flat_map(|(upper, bottoms)| bottoms.iter().map(move |&line| upper | u64::from(line) << 48));
        let slots: Vec<_> = boards.map(|board| index.slot(board, layer)).collect();
        assert!(!slots.is_empty() && slots.into_iter().eq(0..index.size(layer)));
    }
    assert!(index.slot(0x1, 1) >= OUTSIDE);
}

#[test]
fn a_table_has_the_chances_of_a_plain_recursion() {
    let mut directions = [false; 4];
    for formation in [seven_cells(), along_a_wall()] {
        let tables = tables(formation.clone(), file_of(&formation, &FakeHost::default()));
        let mut recursion = Recursion { formation: &formation, known: HashMap::new() };
        let mut random = Seed(1).random();
        let mut open = 0;
        for _ in 0..3000 {
            let ranks = board_in(&formation, |_| random.below(formation.goal_rank().into()) as Rank);
            let expected = Direction::ALL.map(|direction| recursion.after_move(ranks, direction));
            let Some(found) = chances(&tables, Board::from_ranks(ranks)) else {
                assert!(expected.iter().flatten().all(|&chance| chance < 1e-4), "{ranks:?} {expected:?}");
                continue;
            };
            for (index, (found, expected)) in found.by_move.into_iter().zip(expected).enumerate() {
                assert_eq!(found.is_some(), expected.is_some(), "{ranks:?}");
                assert!(
                    (found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 1e-4,
                    "{ranks:?}: {found:?} {expected:?}"
                );
                directions[index] |= found.is_some();
            }
            open += usize::from((0.05..0.95).contains(&found.best()));
        }
        assert!(open > 300, "{open}");
    }
    assert_eq!(directions, [true; 4]);
}

#[test]
fn a_board_gets_the_same_chances_however_it_is_turned() {
    let tables = tables(seven_cells(), FILE.clone());
    let ranks = board_in(&seven_cells(), |cell| [0, 1, 2, 3, 1][cell % 5]);
    let mut board = Board::from_ranks(ranks);
    let mut expected = chances(&tables, board).unwrap().by_move;
    assert_ne!(expected[0], expected[2]);
    // Transposing and mirroring in turn goes through all eight orientations.
    for step in 0..8 {
        let (ranks, [up, down, left, right]) = (board.ranks(), expected);
        let from = |cell: usize| if step % 2 == 0 { 4 * (cell % 4) + cell / 4 } else { cell ^ 3 };
        board = Board::from_ranks(std::array::from_fn(|cell| ranks[from(cell)]));
        expected = if step % 2 == 0 { [left, right, up, down] } else { [up, down, right, left] };
        assert_eq!(chances(&tables, board).unwrap().by_move, expected, "{board:?}");
    }
}

#[test]
fn no_table_applies_while_large_tiles_wait_to_merge_or_the_new_one_could_not() {
    let tables = tables(seven_cells(), FILE.clone());
    let applies = |changes: &[(usize, Rank)]| {
        let mut ranks = board_in(&seven_cells(), |cell| [0, 1, 2, 3, 1][cell % 5]);
        changes.iter().for_each(|&(cell, rank)| ranks[cell] = rank);
        chances(&tables, Board::from_ranks(ranks)).is_some()
    };
    assert!(applies(&[]) && applies(&[(9, 5)]) && applies(&[(0, 9)]));
    assert!(!applies(&[(0, 13)]) && !applies(&[(0, 6)]) && !applies(&[(0, 5)]) && !applies(&[(9, 4)]));
}

fn player(tables: Arc<Tables>, least_chance: f64) -> WithTables {
    let search =
        PlayerSpec::new(Kind::Random).build(&Evaluation::terms(&Values::default(), Rules::USUAL), FakeHost::shared());
    let settings = [("least_chance", least_chance), ("least_tight_chance", least_chance)].into_iter().collect();
    WithTables::new(search, tables, &settings)
}

#[test]
fn played_games_reach_the_goal_as_often_as_the_table_says() {
    const GAMES: u64 = 4000;
    let tables = tables(seven_cells(), FILE.clone());
    let start = Board::from_ranks(board_in(&seven_cells(), |cell| [0, 1, 2, 0, 1][cell % 5]));
    let chance = chances(&tables, start).unwrap().best();
    let mut player = player(tables, 0.0);
    let mut is_won = |seed: &u64| {
        let mut game = Game::begin(Rules::USUAL, Some(start), Seed(*seed));
        while game.board().ranks()[10] != 5 {
            let explanation = player.explain(game.board(), &Cancel::default());
            if !explanation.is_from_a_table {
                return false;
            }
            assert!(game.play(explanation.decision.direction.unwrap()));
        }
        true
    };
    let share = (0..GAMES).filter(&mut is_won).count() as f64 / GAMES as f64;
    let error = (chance * (1.0 - chance) / GAMES as f64).sqrt();
    assert!((0.2..0.95).contains(&chance) && (share - chance).abs() < 3.0 * error, "{share} {chance}");
}

#[test]
fn a_table_that_offers_too_little_is_not_followed() {
    let tables = tables(seven_cells(), FILE.clone());
    let board = Board::from_ranks(board_in(&seven_cells(), |cell| [0, 1, 2, 0, 1][cell % 5]));
    let chance = chances(&tables, board).unwrap().best();
    let follows = |least: f64| player(tables.clone(), least).explain(board, &Cancel::default()).is_from_a_table;
    assert!(follows(chance) && !follows(chance + 0.01));
}

struct ThreeThreads;

impl Host for ThreeThreads {
    fn now(&self) -> std::time::Duration {
        unreachable!("solving takes no notice of the time")
    }

    fn threads(&self) -> usize {
        3
    }

    #[allow(clippy::disallowed_methods)]
    fn on_threads(&self, work: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..3).for_each(|thread| drop(scope.spawn(move || work(thread)))));
    }
}

#[test]
fn the_file_is_the_same_on_any_threads_and_after_a_kill_at_any_byte() {
    assert!(file_of(&seven_cells(), &ThreeThreads) == *FILE);
    let builder = Builder::new(&seven_cells());
    for cut in (0..=12).map(|part| FILE.len() * part / 12) {
        let usable = builder.usable(&FILE[..cut]);
        assert!(usable <= cut && cut - usable < FILE.len() / 3, "{usable} {cut}");
        let mut file = FILE[..usable].to_vec();
        builder.finish(&FILE[..usable], &mut file, &FakeHost::default(), &mut |_| true).unwrap();
        assert!(file == *FILE, "{cut}");
    }
}

#[test]
fn damage_is_found_when_the_file_is_opened_or_before_a_chance_is_given() {
    let open = |file: &[u8]| Table::open(seven_cells(), Box::new(file.to_vec())).err();
    assert_eq!(open(&FILE[1..]), Some(Damage::Header));
    assert_eq!([open(&FILE[..FILE.len() - 1]), open(&[&FILE[..], &[0]].concat())], [Some(Damage::Length); 2]);

    // The lowest layers come last.
    let mut flipped = FILE.clone();
    let last_layer_but_one =
        file::records(&seven_cells(), &Index::new(&seven_cells()), &FILE).unwrap().into_iter().nth_back(1);
    flipped[last_layer_but_one.unwrap().body.end - 1] ^= 1;
    assert!(Builder::new(&seven_cells()).usable(&flipped) < FILE.len());
    assert!(!Table::open(seven_cells(), Box::new(flipped.clone())).unwrap().is_sound());
    let tables = tables(seven_cells(), flipped);
    let board = Board::from_ranks(board_in(&seven_cells(), |cell| u8::from(cell == 15)));
    assert_eq!(tables.chances(board).next().unwrap().unwrap_err().1, Damage::Checksum);
    assert_eq!(player(tables, 0.0).choose(board, &Cancel::default()).fault, Some(board));
}

#[test]
fn a_board_with_65536_is_searched_as_a_smaller_one_with_the_same_moves() {
    let board = Board::from_ranks([16, 15, 12, 3, 14, 9, 9, 2, 1, 2, 1, 3, 2, 1, 2, 1]);
    let small = lowered(board);
    assert_eq!(small.ranks()[..8], [15, 14, 12, 3, 13, 9, 9, 2]);
    assert!(small.as_nibbles(30).is_some() && small.moves().map(|it| it.0).eq(board.moves().map(|it| it.0)));
    assert_eq!(lowered(small), small);
}

#[test]
fn each_set_fits_the_memory_that_chooses_it() {
    assert_eq!(
        [99, 100, 5_999, 6_000, 64_000].map(|mb| TableSet::within(mb * 1_000_000).map(|set| set.name)),
        [None, Some("sample"), Some("small"), Some("usual"), Some("large")]
    );
    // A table's goal may lie only where it ends the table's game.
    for formation in SETS.iter().flat_map(TableSet::formations) {
        let may_hold_goal =
            |cell: &usize| !formation.is_locked(*cell) && formation.largest[cell / 4][cell % 4] >= formation.goal;
        assert!((0..16).filter(may_hold_goal).eq(formation.homes.iter().copied()));
    }
}
