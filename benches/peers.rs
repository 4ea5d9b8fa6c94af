//! The engine beside two crates, on one core and on the same boards of real games.
//!
//! A shared machine's speed drifts within seconds. So the two sides of each row take turns, and the ratio is the
//! median of the turns' ratios.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::Instant;

use cpu_time::ProcessTime;
use play_2048::evaluators::{BoardEvaluator, MonotonicityEvaluator, PrecomputedBoardEvaluator};
use play_2048::solver::{Solver, SolverBuilder};
use tune2048::{Board, Direction, Game, Player};

const CUTOFF: f32 = 1e-4;

/// Does some work, and gives how much.
type Work<'a> = Box<dyn FnMut() -> u64 + 'a>;

fn race(name: &str, unit: &str, mut ours: Work, mut theirs: Work) {
    // CPU time, summed over threads: tools-2048 starts its own.
    let speed = |work: &mut Work| {
        let (began, mut done) = (ProcessTime::now(), 0);
        while began.elapsed().as_millis() < 40 {
            done += work();
        }
        done as f64 / began.elapsed().as_secs_f64()
    };
    let (began, mut turns) = (Instant::now(), Vec::new());
    while turns.len() < 5 || began.elapsed().as_secs_f64() < 1.5 {
        turns.push((speed(&mut ours), speed(&mut theirs)));
    }
    turns.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (ours, theirs) = turns[turns.len() / 2];
    println!("{name:<52} {ours:>12.0} {theirs:>12.0} {:>6.1}×  {unit} a second", ours / theirs);
}

/// Boards that play-2048 searches to the depth that it is given: it goes deeper by itself on many different tiles.
fn boards(is_wanted: impl Fn(u32) -> bool) -> Vec<Board> {
    let (mut player, mut boards) = (Player::new("expectimax:depth=2").unwrap(), Vec::new());
    for seed in 0..20 {
        let mut game = Game::new(seed);
        while let Some(direction) = player.best_move(game.board()) {
            let theirs = convert(game.board());
            let allowance = if theirs.max_value() == 2048 {
                4
            } else if theirs.max_value() > 2048 {
                2
            } else {
                7
            };
            if is_wanted(game.moves()) && theirs.count_distinct_tiles() <= allowance + 2 {
                boards.push(game.board());
            }
            game.play(direction);
        }
    }
    boards.iter().copied().step_by(boards.len().div_ceil(40)).collect()
}

fn convert(board: Board) -> play_2048::board::Board {
    board.tiles().as_flattened().iter().map(|&tile| tile as u16).collect::<Vec<_>>().into()
}

/// Their depth does not count the first move.
fn solver(depth: usize, evaluator: impl BoardEvaluator + 'static) -> Solver {
    SolverBuilder::default()
        .board_evaluator(evaluator)
        .base_max_search_depth(depth - 1)
        .min_branch_proba(CUTOFF)
        .build()
}

fn their_evaluator() -> PrecomputedBoardEvaluator {
    PrecomputedBoardEvaluator::new(MonotonicityEvaluator::default())
}

struct Counting(Rc<Cell<u64>>, PrecomputedBoardEvaluator);

impl BoardEvaluator for Counting {
    fn evaluate(&self, board: play_2048::board::Board) -> f32 {
        self.0.set(self.0.get() + 1);
        self.1.evaluate(board)
    }

    fn gameover_penalty(&self) -> f32 {
        self.1.gameover_penalty()
    }
}

/// Counts the nodes, or else the moves.
fn our_search<'a>(description: &str, boards: &'a [Board], nodes: bool) -> Work<'a> {
    let mut player = Player::new(description).unwrap();
    Box::new(move || {
        let before = player.nodes();
        boards.iter().for_each(|&board| _ = black_box(player.best_move(board)));
        if nodes { player.nodes() - before } else { boards.len() as u64 }
    })
}

fn their_search(depth: usize, boards: &[Board], work: u64) -> Work<'static> {
    let (mut solver, boards): (_, Vec<_>) =
        (solver(depth, their_evaluator()), boards.iter().copied().map(convert).collect());
    Box::new(move || {
        boards.iter().for_each(|&board| _ = black_box(solver.next_best_move(board)));
        work
    })
}

fn main() {
    println!("{:<52} {:>12} {:>12} {:>7}", "", "tune2048", "peer", "ratio");
    for (stage, boards) in
        [("early", boards(|moves| (50..400).contains(&moves))), ("late", boards(|moves| moves > 1000))]
    {
        let theirs: Vec<_> = boards.iter().copied().map(convert).collect();
        let our_slides = || {
            boards.iter().for_each(|board| {
                Direction::ALL.into_iter().for_each(|way| _ = black_box(black_box(board).slide(way)))
            });
            4 * boards.len() as u64
        };
        let their_slides = || {
            let ways = play_2048::board::Direction::all();
            theirs.iter().for_each(|board| ways.iter().for_each(|&way| _ = black_box(black_box(board).move_to(way))));
            4 * theirs.len() as u64
        };
        let often = |work: &dyn Fn() -> u64| (0..1000).map(|_| work()).sum();
        race(
            &format!("{stage}: Board::slide / play-2048"),
            "slides",
            Box::new(|| often(&our_slides)),
            Box::new(|| often(&their_slides)),
        );

        // Their boards are counted beforehand, so that counting costs them no time.
        let count = Rc::new(Cell::new(0));
        let mut counted = solver(4, Counting(Rc::clone(&count), their_evaluator()));
        theirs.iter().for_each(|&board| _ = counted.next_best_move(board));
        let ours = our_search("alphabeta:depth=4,weights=alphabeta-3", &boards, true);
        race(
            &format!("{stage}: alphabeta / play-2048, depth 4"),
            "boards",
            ours,
            their_search(4, &boards, count.get()),
        );

        for depth in [3, 4] {
            let ours = our_search(&format!("expectimax:depth={depth},cutoff={CUTOFF}"), &boards, false);
            let theirs = their_search(depth, &boards, boards.len() as u64);
            race(&format!("{stage}: expectimax / play-2048, depth {depth}"), "moves", ours, theirs);
        }

        // With one legal move tools-2048 plays nothing out.
        let has_choice =
            |board: &Board| Direction::ALL.into_iter().filter(|&way| board.slide(way).is_some()).count() > 1;
        let few: Vec<Board> = boards.iter().copied().filter(has_choice).step_by(10).collect();
        let their_playouts = || {
            let games = few
                .iter()
                .map(|board| tools_2048::Game::<4>::from_existing(&board.tiles().map(|row| row.map(u64::from)), 0));
            games.map(|game| black_box(game.unwrap().find_best_move(4000).map_or(0, |_| 4000))).sum()
        };
        let ours = our_search("montecarlo:playouts=4000", &few, true);
        race(&format!("{stage}: montecarlo / tools-2048"), "playouts", ours, Box::new(their_playouts));
    }
}
