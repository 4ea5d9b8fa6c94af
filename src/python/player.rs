//! What `tune2048.Player` is made of.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use base::error::{Error, Result};
use base::units;
use engine::cancel::Cancel;
use engine::game::Board;
use engine::heuristic::{Function, values_of_many};
use engine::player::{Budget, Strategy};
use players::{Choice, Chosen};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::errors::Raised;
use super::listener::watched;
use super::side::SideArgument;
use super::{boards, from_json};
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
            budget: search.budget,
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
}

#[pymethods]
impl Engine {
    #[new]
    fn new(player: &str, threads: &str) -> Result<Self, Raised> {
        let chosen: Chosen = from_json(player)?;
        let mut strategy = player::build(&chosen.player, units::threads(threads)?)?;
        // The first move fills the shared tables, which must not be paid for within a time limit.
        strategy.choose(Board::empty(chosen.player.rules().size), &Cancel::default());
        Ok(Self { chosen, strategy: Mutex::new(strategy), evaluation: OnceLock::new() })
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
        let (board, cancel) = (boards::of_rows(&rows, Some(self.chosen.player.rules().size))?, Cancel::default());
        let choose = || -> Result<Option<u32>> {
            let decision = self.strategy.lock().unwrap_or_else(PoisonError::into_inner).choose(board, &cancel);
            Ok(player::checked(decision, &self.chosen.player)?.map(|direction| direction as u32))
        };
        let is_short = match self.chosen.player.budget() {
            Some(Budget::Depth(depth)) => depth <= 4,
            Some(Budget::Nodes(count) | Budget::Playouts(count)) => count <= 200_000,
            Some(Budget::Time(time)) => time.as_millis() <= 500,
            None => true,
        };
        if is_short {
            return Ok(py.detach(choose)?);
        }
        // Python sees a Ctrl-C only on its own thread, so a long search needs another.
        watched(py, |mut listener| {
            let (answer, answered) = mpsc::channel();
            std::thread::scope(|scope| {
                scope.spawn(move || answer.send(choose()));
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

    /// Both `cells` and the answer are 64-bit floats. `first` is the first board's index in the user's array.
    fn evaluate_boards<'py>(&self, py: Python<'py>, cells: &[u8], first: usize) -> Result<Bound<'py, PyBytes>, Raised> {
        let player = &self.chosen.player;
        let Some(player) = player.built_in().filter(|player| player.spec.kind.uses_weights()) else {
            let error = Error::input(format!("the player {player} evaluates no boards"));
            return Err(error.help("choose a player such as greedy or alphabeta").into());
        };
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
