//! How fast compiled heuristics are: `cargo bench -p tune2048-compiler [-- FILE…]`. It needs `python3`.
//!
//! All times are the CPU time of one thread. The sides take turns, and each figure is the median over the turns.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use base::parameter::Values;
use base::seed::Seed;
use cpu_time::ThreadTime;
use engine::cancel::Cancel;
use engine::game::{Board, Game};
use engine::heuristic::Evaluation;
use engine::host::FakeHost;
use engine::player::{Budget, Kind, PlayerSpec};
use serde::{Deserialize, Serialize};
use tune2048_compiler::{Backend, GridForm, Script};

type Outcome<T> = Result<T, Box<dyn Error>>;

const TURNS: u64 = 9;
const MOVES_A_TURN: u32 = 100_000;
/// About what one candidate of a run plays.
const MOVES_A_CANDIDATE: u32 = 5_000;
/// Evaluations are timed on the boards of this many moves.
const BOARDS: u32 = 2_000;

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

    /// Plays one game after another until it has made this many moves. `seen` gets each board after a slide.
    fn play(&self, seed: u64, moves: u32, mut seen: impl FnMut(&dyn Fn() -> Board)) {
        let cancel = Cancel::default();
        let mut player = self.spec.build(&self.evaluation, FakeHost::shared());
        let mut left = moves;
        for seed in seed << 32.. {
            let mut game = Game::new(seed);
            player.begin_game(Seed(seed));
            while let Some(direction) = player.choose(game.board(), &cancel).direction {
                seen(&|| game.board().slide(direction).expect("the move is legal").0);
                game.play(direction);
                left -= 1;
                if left == 0 {
                    return;
                }
            }
        }
    }

    fn moves_a_second(&self, seed: u64) -> f64 {
        f64::from(MOVES_A_TURN) / seconds(|| self.play(seed, MOVES_A_TURN, |_| {}))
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
    boards: Vec<[[u32; 4]; 4]>,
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

/// What new candidates take longer than one old one for the same games. That counts tables that fill during play too.
fn share_preparing(backend: &Backend, old: &Side, turn: u64) -> f64 {
    let mut with_new = 0.0;
    let mut with_old = 0.0;
    for seed in 100 * turn..100 * turn + u64::from(MOVES_A_TURN / MOVES_A_CANDIDATE) {
        with_new += seconds(|| Side::compiled(backend).play(2 * seed, MOVES_A_CANDIDATE, |_| {}));
        with_old += seconds(|| old.play(2 * seed + 1, MOVES_A_CANDIDATE, |_| {}));
        with_new += seconds(|| Side::compiled(backend).play(2 * seed + 1, MOVES_A_CANDIDATE, |_| {}));
        with_old += seconds(|| old.play(2 * seed, MOVES_A_CANDIDATE, |_| {}));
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
    let backend = Backend::new(Script::parse(&source)?.compile(&["evaluate"], &[])?);
    let side = Side::compiled(&backend);
    let mut boards = Vec::new();
    side.play(0, BOARDS, |board| boards.push(board()));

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
    let built_in = Side::new(weights.clone(), Evaluation::terms(&weights));

    println!("Kernel: {}\n", engine::cpu::kernel_name());
    println!("| Heuristic | Evaluations/s | Over CPython | Moves/s | Built-in terms' | Ratio | Preparing |");
    println!("|---|---:|---:|---:|---:|---:|---:|");
    files.iter().try_for_each(|file| measure(file, &built_in))
}
