//! How fast compiled heuristics are: `cargo bench -p tune2048-compiler [-- FILE…]`. It needs `python3`.
//!
//! All times are the CPU time of one thread. The sides take turns, and each figure is the median over the turns.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base::parameter::Values;
use base::rules::Rules;
use base::seed::Seed;
use cpu_time::ThreadTime;
use engine::cancel::Cancel;
use engine::game::{Board, Game};
use engine::heuristic::Evaluation;
use engine::host::FakeHost;
use engine::player::{Budget, GameEnd, Kind, Limits, PlayerSpec, Playthrough};
use serde::{Deserialize, Serialize};
use tune2048_compiler::{Backend, GridForm, Script};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TURNS: u64 = 9;
const GAMES_A_TURN: u64 = 128;
const CANDIDATES_A_TURN: u64 = 20;
/// A candidate of a run plays about so many games, of at most so many moves.
const GAMES_A_CANDIDATE: u64 = 8;
const MOVES_A_GAME: u32 = 700;
/// Evaluations are timed on this many.
const BOARDS: usize = 2_000;

#[derive(Deserialize)]
struct WeightsFile {
    weights: Values,
}

/// The player of all games: alpha-beta at depth 2.
struct Side {
    spec: PlayerSpec,
    evaluation: Evaluation,
}

impl Side {
    fn new(weights: Values, evaluation: Evaluation) -> Self {
        let spec = PlayerSpec { budget: Some(Budget::Depth(2)), weights, ..PlayerSpec::new(Kind::Alphabeta) };
        Self { spec, evaluation }
    }

    fn compiled(backend: &Backend) -> Self {
        let program = backend.program();
        let weights = [vec![1.0; program.functions[0].parts.len()]];
        Self::new(Values::default(), backend.evaluation(&program.start(), &weights, None))
    }

    /// Plays as a run does: as many games at once as the player takes, each to its end or its limit. Gives the moves.
    fn play(&self, mut seeds: Range<u64>, limits: Limits) -> u32 {
        let cancel = Cancel::default();
        let mut player = self.spec.build(&self.evaluation, FakeHost::shared());
        let mut games = Vec::new();
        let mut moves = 0;
        loop {
            let room = player.games_at_once() - games.len();
            games.extend(
                seeds.by_ref().take(room).map(|seed| Playthrough::new(Rules::USUAL, Seed(seed), None, limits, 0)),
            );
            if games.is_empty() {
                return moves;
            }
            while !Playthrough::any_has_ended(&games) {
                player.advance(&mut games, 8, &cancel);
            }
            for game in games.extract_if(.., |game| game.ending().is_some()) {
                assert!(!matches!(game.ending(), Some(GameEnd::Fault(_))), "the heuristic fails on a board");
                moves += game.game().moves();
            }
        }
    }

    fn moves_a_second(&self, turn: u64) -> f64 {
        let mut moves = 0;
        let taken = seconds(|| moves = self.play(GAMES_A_TURN * turn..GAMES_A_TURN * (turn + 1), Limits::default()));
        f64::from(moves) / taken
    }

    /// The boards after the slides of its own games.
    fn boards(&self) -> Vec<Board> {
        let mut player = self.spec.build(&self.evaluation, FakeHost::shared());
        let mut game = Game::new(0);
        let mut boards = Vec::new();
        while boards.len() < BOARDS {
            match player.choose(game.board(), &Cancel::default()).direction {
                Some(direction) => {
                    boards.extend(game.board().slide(direction).map(|(after, _)| after));
                    game.play(direction);
                }
                None => game = Game::new(boards.len() as u64),
            }
        }
        boards
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The search asks for four boards at a time, or more.
fn evaluations_a_second(side: &Side, boards: &[Board]) -> f64 {
    const ROUNDS: usize = 100;
    let function = side.evaluation.as_function();
    let nibbles: Vec<u64> = boards.iter().map(|board| board.bits().0).collect();
    let mut values = [0.0; 4];
    let round = |_| {
        for four in nibbles.chunks_exact(4) {
            function.values(four, &mut values);
            black_box(&values);
        }
    };
    (ROUNDS * boards.len()) as f64 / seconds(|| (0..ROUNDS).for_each(round))
}

#[derive(Serialize)]
struct PythonTask<'a> {
    source: &'a str,
    numpy: bool,
    boards: Vec<Vec<Vec<u32>>>,
}

/// `None` for a heuristic that takes a course's own class.
fn cpython_evaluations_a_second(source: &str, form: GridForm, boards: &[Board]) -> Outcome<Option<f64>> {
    if !matches!(form, GridForm::Lists | GridForm::Numpy) {
        return Ok(None);
    }
    let boards = boards.iter().map(|board| board.tiles()).collect();
    let task = serde_json::to_vec(&PythonTask { source, numpy: form == GridForm::Numpy, boards })?;
    let mut python = Command::new("python3");
    let mut python =
        python.args(["-c", include_str!("speed.py")]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    python.stdin.take().ok_or("python3 has no input")?.write_all(&task)?;
    Ok(Some(String::from_utf8(python.wait_with_output()?.stdout)?.trim().parse()?))
}

/// What new candidates take longer than one old one for the same games. The old one has played them before, so
/// that tables which fill during play count too.
fn share_preparing(backend: &Backend, old: &Side, turn: u64) -> f64 {
    let games = GAMES_A_CANDIDATE * CANDIDATES_A_TURN;
    old.play(games * turn..games * (turn + 1), Limits { moves: Some(MOVES_A_GAME), tile: None });
    let mut with_new = 0.0;
    let mut with_old = 0.0;
    for candidate in CANDIDATES_A_TURN * turn..CANDIDATES_A_TURN * (turn + 1) {
        let play = |side: &Side| {
            let seeds = GAMES_A_CANDIDATE * candidate..GAMES_A_CANDIDATE * (candidate + 1);
            side.play(seeds, Limits { moves: Some(MOVES_A_GAME), tile: None });
        };
        // The second to play these games finds the shared tables in the cache, so the two take turns at that.
        for is_new in [candidate % 2 == 0, candidate % 2 == 1] {
            if is_new {
                with_new += seconds(|| play(&Side::compiled(backend)));
            } else {
                with_old += seconds(|| play(old));
            }
        }
    }
    1.0 - with_old / with_new
}

struct Turn {
    evaluations: f64,
    cpython: Option<f64>,
    moves: f64,
    built_in_moves: f64,
    preparing: f64,
}

fn measure(file: &Path, built_in: &Side) -> Outcome<()> {
    let source = std::fs::read_to_string(file)?;
    let backend = Backend::new(Script::parse(&source)?.compile(&["evaluate"])?);
    let side = Side::compiled(&backend);
    let boards = side.boards();

    let turn = |turn: u64| -> Outcome<Turn> {
        Ok(Turn {
            evaluations: evaluations_a_second(&side, &boards),
            cpython: cpython_evaluations_a_second(&source, backend.program().grid_form, &boards)?,
            moves: side.moves_a_second(turn),
            built_in_moves: built_in.moves_a_second(turn),
            preparing: share_preparing(&backend, &side, turn),
        })
    };
    let turns = (0..TURNS).map(turn).collect::<Outcome<Vec<Turn>>>()?;
    let figure = |of: fn(&Turn) -> f64| median(turns.iter().map(of));
    let over_cpython = match turns[0].cpython {
        Some(_) => format!("{:.0}×", figure(|turn| turn.evaluations / turn.cpython.unwrap_or(f64::NAN))),
        None => String::new(),
    };
    println!(
        "| {} | {:.0} M | {over_cpython} | {:.2} M | {:.2} M | {:.2} | {:.0}% |",
        file.file_name().unwrap_or_default().display(),
        figure(|turn| turn.evaluations) / 1e6,
        figure(|turn| turn.moves) / 1e6,
        figure(|turn| turn.built_in_moves) / 1e6,
        figure(|turn| turn.moves / turn.built_in_moves),
        figure(|turn| turn.preparing) * 100.0,
    );
    Ok(())
}

fn main() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let named = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let mut files: Vec<PathBuf> = named.map(|name| root.join(name)).collect();
    if files.is_empty() {
        let samples = std::fs::read_dir(root.join("examples/heuristics"))?;
        files = samples.map(|entry| Ok(entry?.path())).collect::<Outcome<_>>()?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "py"));
        files.sort();
    }
    let WeightsFile { weights } = toml::from_str(&std::fs::read_to_string(root.join("weights/alphabeta-2.toml"))?)?;
    let built_in = Side::new(weights.clone(), Evaluation::terms(&weights, Rules::USUAL));

    println!("Kernel: {}\n", engine::cpu::kernel_name());
    println!("| Heuristic | Evaluations/s | Over CPython | Moves/s | Built-in terms' | Ratio | Preparing |");
    println!("|---|---:|---:|---:|---:|---:|---:|");
    files.iter().try_for_each(|file| measure(file, &built_in))
}
