//! What `tune2048.Player` is made of.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units;
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use engine::heuristic::{Function, values_of_many};
use engine::player::{Budget, Strategy};
use players::{BuiltIn, Choice, Chosen, Shares};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::errors::Raised;
use super::listener::watched;
use super::side::SideArgument;
use super::{boards, from_json};
use crate::analysis::advice::Adviser;
use crate::arena::Watcher;

use crate::player::{self, Disk};

/// A whole player as JSON, from the arguments of `Player(…)`.
#[pyfunction]
pub fn resolve(
    py: Python<'_>,
    side: SideArgument,
    kind: Option<&str>,
    options: Vec<(String, String)>,
) -> Result<String, Raised> {
    watched(py, |mut listener| {
        let search: Choice = kind.map(str::parse).transpose()?.unwrap_or_default();
        let weights = side.as_weights(search.kind)?;
        let named = Choice {
            kind: search.kind.or(weights.kind),
            budget: search.budget.or(weights.budget),
            settings: weights.settings.iter().chain(search.settings.iter()).collect(),
            weights: weights.weights.or(search.weights),
            ..weights
        };
        let mut choice = Choice { kind: player::resolve_unchecked(&named)?.player.kind(), ..named };
        options.iter().try_for_each(|(key, value)| choice.set(key, value))?;
        let chosen = player::resolve(&choice)?;
        chosen.warnings.iter().for_each(|warning| listener.warn(warning));
        Ok(crate::report::json::text(&chosen))
    })
}

#[pyclass(frozen)]
pub struct Engine {
    chosen: Chosen,
    strategy: Mutex<Box<dyn Strategy>>,
    evaluation: OnceLock<Result<Arc<dyn Function>>>,
    threads: usize,
    /// It has a search of its own, so that a hint changes no later move.
    adviser: Mutex<Option<Adviser>>,
    shares: OnceLock<Result<Shares>>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(player: &str, threads: &str) -> Result<Self, Raised> {
        let chosen: Chosen = from_json(player)?;
        let threads = units::threads(threads)?;
        let mut strategy = player::build(&chosen.player, threads)?;
        // The first move fills the shared tables, which must not be paid for within a time limit.
        strategy.choose(Board::empty(chosen.player.rules().size), &Cancel::default());
        Ok(Self {
            chosen,
            strategy: Mutex::new(strategy),
            evaluation: OnceLock::new(),
            threads,
            adviser: Mutex::new(None),
            shares: OnceLock::new(),
        })
    }

    /// Its board's rows and columns.
    fn shape(&self) -> (usize, usize) {
        let size = self.chosen.player.rules().size;
        (size.rows(), size.columns())
    }

    fn describe(&self) -> String {
        self.chosen.to_string()
    }

    fn best_move(&self, py: Python<'_>, rows: Vec<Vec<f64>>) -> Result<Option<u32>, Raised> {
        let board = boards::of_rows(&rows, Some(self.chosen.player.rules().size))?;
        let choose = |cancel: &Cancel| Ok(self.choose(board, cancel)?.map(|direction| direction as u32));
        if self.is_quick() { Ok(py.detach(|| choose(&Cancel::default()))?) } else { interruptible(py, choose) }
    }

    /// A signed byte a board, which is -1 where no move is possible. `cells` are as for `evaluate_boards`.
    fn best_moves<'py>(&self, py: Python<'py>, cells: &[u8], first: usize) -> Result<Bound<'py, PyBytes>, Raised> {
        let boards = boards::read(cells, self.chosen.player.rules().size, first)?;
        let moves = interruptible(py, |cancel| {
            let wanted = boards.iter().take_while(|_| !cancel.requested());
            wanted
                .map(|&board| Ok(self.choose(board, cancel)?.map_or(u8::MAX, |direction| direction as u8)))
                .collect::<Result<Vec<_>>>()
        })?;
        Ok(PyBytes::new(py, &moves))
    }

    fn hint(&self, py: Python<'_>, rows: Vec<Vec<f64>>) -> Result<String, Raised> {
        let board = boards::of_rows(&rows, Some(self.chosen.player.rules().size))?;
        interruptible(py, |cancel| {
            let mut kept = self.adviser.lock().unwrap_or_else(PoisonError::into_inner);
            let adviser = kept.take().map_or_else(|| Adviser::new(self.chosen.clone(), self.threads), Ok)?;
            Ok(crate::report::json::text(&kept.insert(adviser).advise_with(board, Seed(0), cancel)?.record()))
        })
    }

    fn term_names(&self) -> Result<Vec<String>, Raised> {
        Ok(self.evaluator()?.summands().into_iter().map(|summand| summand.name).collect())
    }

    /// For each board in turn, a 64-bit float for each of `term_names`. It is NaN where that term fails.
    fn term_values<'py>(&self, py: Python<'py>, cells: &[u8], first: usize) -> Result<Bound<'py, PyBytes>, Raised> {
        let names = self.term_names()?;
        let values = py.detach(|| -> Result<Vec<_>> {
            let shares =
                self.shares.get_or_init(|| player::shares(&self.chosen.player)).as_ref().map_err(Error::clone)?;
            let of_board = |board| {
                let all = shares.on(board);
                names.iter().map(move |name| all.get(name).unwrap_or(f64::NAN).to_ne_bytes())
            };
            Ok(boards::read(cells, self.chosen.player.rules().size, first)?.into_iter().flat_map(of_board).collect())
        })?;
        Ok(PyBytes::new(py, values.as_flattened()))
    }

    /// Both `cells` and the answer are 64-bit floats. `first` is the first board's index in the user's array.
    fn evaluate_boards<'py>(&self, py: Python<'py>, cells: &[u8], first: usize) -> Result<Bound<'py, PyBytes>, Raised> {
        let player = self.evaluator()?;
        let values = py.detach(|| {
            let evaluation = self.evaluation.get_or_init(|| Ok(player.evaluation(&Disk)?.as_function())).clone()?;
            let boards = boards::read(cells, player.spec.rules.size, first)?;
            let values = values_of_many(evaluation.as_ref(), &boards);
            match values.iter().position(|value| value.is_nan()) {
                Some(at) => Err(player.fault(boards[at], &Disk).about(format!("boards[{}]", first + at))),
                None => Ok(values.into_iter().map(f64::to_ne_bytes).collect::<Vec<_>>()),
            }
        })?;
        Ok(PyBytes::new(py, values.as_flattened()))
    }
}

impl Engine {
    fn choose(&self, board: Board, cancel: &Cancel) -> Result<Option<Direction>> {
        let decision = self.strategy.lock().unwrap_or_else(PoisonError::into_inner).choose(board, cancel);
        player::checked(decision, &self.chosen.player)
    }

    /// Whether a move ends before anybody would press Ctrl-C.
    fn is_quick(&self) -> bool {
        match self.chosen.player.budget() {
            Some(Budget::Depth(depth)) => depth <= 4,
            Some(Budget::Nodes(count) | Budget::Playouts(count)) => count <= 200_000,
            Some(Budget::Time(time)) => time.as_millis() <= 500,
            None => true,
        }
    }

    fn evaluator(&self) -> Result<&BuiltIn> {
        let player = &self.chosen.player;
        player.built_in().filter(|player| player.spec.kind.uses_weights()).ok_or_else(|| {
            Error::input(format!("the player {player} evaluates no boards"))
                .help("choose a player such as greedy or alphabeta")
        })
    }
}

/// Python sees a Ctrl-C only on its own thread, so a long search needs another.
fn interruptible<T: Send>(py: Python<'_>, search: impl FnOnce(&Cancel) -> Result<T> + Send) -> Result<T, Raised> {
    let cancel = Cancel::default();
    watched(py, |mut listener| {
        let (answer, answered) = mpsc::channel();
        std::thread::scope(|scope| {
            let cancel = &cancel;
            scope.spawn(move || answer.send(search(cancel)));
            loop {
                match answered.recv_timeout(Duration::from_millis(50)) {
                    Err(mpsc::RecvTimeoutError::Timeout) if listener.interrupted() => cancel.request(),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    result => return result.map_err(|_| Error::failure("the search failed"))?,
                }
            }
        })
    })
}
