//! A heuristic that does not compile. Each thread of our search has a Python process evaluate its boards.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::mix;
use engine::game::{Board, Direction, Game};
use engine::heuristic::{Function, Terms};
use engine::player::Heuristic;
use serde::{Deserialize, Serialize};

use super::{Loaded, weighted_functions};
use crate::consent::HOW_TO_ALLOW;
use crate::process::python::{self, Python};

pub(super) struct InPython {
    loaded: Arc<Loaded>,
    /// A [`Job`] as JSON.
    job: Arc<str>,
    file: String,
    terms: Option<Terms>,
    /// A failure that every further board would meet too, or that takes seconds to show.
    lasting_failure: OnceLock<Failure>,
}

#[derive(Serialize)]
struct Job<'a> {
    source: String,
    file: &'a str,
    /// With their weights.
    functions: Vec<(&'a str, f64)>,
    form: &'static str,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Failure {
    pub line: Option<u32>,
    /// Python's words.
    pub message: String,
    /// Set if the file could not be loaded, so that no board is to blame: the interpreter that tried.
    pub loaded_by: Option<String>,
    pub lasting: bool,
}

/// The processes that no thread is using just now.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Process>>);

struct Process {
    python: Python,
    /// The job that it has loaded.
    job: Arc<str>,
    /// It remembers what that file has imported, so it is of no use to a copy in another folder.
    file: String,
}

impl InPython {
    pub fn new(heuristic: &Heuristic, loaded: &Arc<Loaded>, terms: Option<&Values>) -> Result<Self> {
        Self::with_argument(heuristic, loaded, terms, loaded.argument())
    }

    /// `form` is as `_evaluator.py` knows it.
    pub fn with_argument(
        heuristic: &Heuristic,
        loaded: &Arc<Loaded>,
        terms: Option<&Values>,
        form: &'static str,
    ) -> Result<Self> {
        if !heuristic.may_run
            && let Some(refusal) = loaded.refusal(heuristic)
        {
            let help = format!("so only Python can run this code, and you have never named it: {HOW_TO_ALLOW}");
            return Err(refusal.help(help));
        }
        let job = Job {
            source: loaded.source_with(heuristic)?,
            file: &heuristic.file,
            functions: weighted_functions(heuristic).collect(),
            form,
        };
        Ok(Self {
            loaded: Arc::clone(loaded),
            job: serde_json::to_string(&job).expect("a job has only string keys").into(),
            file: heuristic.file.clone(),
            terms: terms.map(Terms::new),
            lasting_failure: OnceLock::new(),
        })
    }

    /// An error means that Python itself failed.
    pub fn fault(&self, board: Board) -> Result<Option<Failure>> {
        self.ask(&[board], &mut [0.0])
    }

    /// `None` for a board on which the functions fail, and for the whole if Python does not start.
    pub fn values_on(&self, boards: &[Board]) -> Option<Vec<Option<f64>>> {
        let mut values = vec![0.0; boards.len()];
        self.ask(boards, &mut values).ok()?;
        Some(values.into_iter().map(|value| value.is_finite().then_some(value)).collect())
    }

    /// The time of this over that of the built-in terms, on the boards of a short game; or a board where this fails.
    pub fn slowdown(&self) -> Result<f64, Board> {
        let boards = boards_of_a_short_game();
        let mut values = vec![0.0; boards.len()];
        let mut quickest = |function: &dyn Function| {
            let mut seconds = f64::INFINITY;
            for _ in 0..3 {
                let began = Instant::now();
                function.values(&boards, &mut values);
                seconds = seconds.min(began.elapsed().as_secs_f64());
            }
            values
                .iter()
                .position(|value| value.is_nan())
                .map_or(Ok(seconds), |at| Err(Board::from_nibbles(boards[at])))
        };
        let terms = Terms::new(&[("monotonicity", 1.0)].into_iter().collect());
        Ok(quickest(self)? / quickest(&terms)?.max(1e-8))
    }

    pub fn hash_of_values(&self) -> u64 {
        let boards = boards_of_a_short_game();
        let mut values = vec![0.0; boards.len()];
        self.values(&boards, &mut values);
        values.iter().fold(0, |hash, value| mix(hash, value.to_bits()))
    }

    /// Fills in `values`, with NaN where the function fails, and gives the first such failure.
    fn ask(&self, boards: &[Board], values: &mut [f64]) -> Result<Option<Failure>> {
        values.fill(f64::NAN);
        if let Some(failure) = self.lasting_failure.get() {
            return Ok(Some(failure.clone()));
        }
        let mut process = self.loaded.pool.take(&self.job, &self.file)?;
        let failure = process.exchange(&self.job, boards, values).unwrap_or_else(|_| {
            let message = format!("Python ended: {}", process.python.last_words());
            Some(Failure { message, lasting: true, ..Failure::default() })
        });
        match failure.as_ref().filter(|failure| failure.lasting) {
            Some(failure) => drop(self.lasting_failure.set(failure.clone())),
            None => self.loaded.pool.idle().push(process),
        }
        Ok(failure)
    }

    fn evaluate(&self, boards: &[Board], values: &mut [f64]) {
        // A failure leaves NaN, and whoever meets that asks `fault` for the reason.
        let _ = self.ask(boards, values);
        if let Some(terms) = &self.terms {
            values.iter_mut().zip(boards).for_each(|(value, &board)| *value += terms.value(board));
        }
    }
}

fn boards_of_a_short_game() -> Vec<u64> {
    let mut game = Game::new(1);
    let mut boards = Vec::new();
    while boards.len() < 64 && Direction::ALL.into_iter().any(|direction| game.play(direction)) {
        boards.extend(game.board().as_nibbles(0));
    }
    boards
}

impl Function for InPython {
    fn value(&self, board: Board) -> f64 {
        let mut value = [0.0];
        self.evaluate(&[board], &mut value);
        value[0]
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        self.evaluate(&boards.iter().map(|&nibbles| Board::from_nibbles(nibbles)).collect::<Vec<_>>(), values);
    }
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Process>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One that has this job loaded, if there is one.
    fn take(&self, job: &Arc<str>, file: &str) -> Result<Process> {
        let mut idle = self.idle();
        let fitting = idle.iter().rposition(|process| process.job == *job);
        if let Some(index) = fitting.or_else(|| idle.iter().position(|process| process.file == file)) {
            return Ok(idle.swap_remove(index));
        }
        drop(idle);
        let python = python::start_module("_evaluator").map_err(|error| {
            Error::failure(format!("this heuristic does not compile, and Python did not start: {error}"))
                .help(python::HOW_TO_INSTALL)
        })?;
        Ok(Process { python, job: "".into(), file: file.to_owned() })
    }
}

impl Process {
    /// The protocol is described in `_evaluator.py`.
    fn exchange(&mut self, job: &Arc<str>, boards: &[Board], values: &mut [f64]) -> io::Result<Option<Failure>> {
        let new_job = if self.job == *job { "" } else { job };
        let mut request = [new_job.len(), boards.len()].map(|count| (count as u32).to_le_bytes()).concat();
        request.extend(new_job.bytes());
        request.extend(boards.iter().flat_map(|board| board.ranks()));
        self.job = Arc::clone(job);
        self.python.input.write_all(&request)?;

        let mut length = [0; 4];
        self.python.output.read_exact(&mut length)?;
        let mut failure = Vec::new();
        self.python.output.by_ref().take(u32::from_le_bytes(length).into()).read_to_end(&mut failure)?;
        for value in values {
            let mut bytes = [0; 8];
            self.python.output.read_exact(&mut bytes)?;
            *value = f64::from_le_bytes(bytes);
        }
        Ok(serde_json::from_slice(&failure).ok())
    }
}
