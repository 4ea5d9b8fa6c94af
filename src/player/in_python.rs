//! The Python processes that evaluate boards for a heuristic that does not compile: one for each thread of our search.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use base::error::{Error, Result};
use engine::game::Board;
use players::{Failure, Interpreter, Job, PythonFile};

use crate::agent;
use crate::system::python::{self, Python};

/// More than the sides of a league and their threads keep busy in turn.
const MOST_IDLE: usize = 512;

/// The processes that no thread is using just now, the one that was used last at the back.
static IDLE: Mutex<VecDeque<Process>> = Mutex::new(VecDeque::new());

pub(super) struct PythonProcesses {
    /// A [`Job`] as JSON.
    job: Arc<str>,
    /// The user's file. A process remembers what that has imported, so it is of no use to another.
    origin: Arc<PythonFile>,
    lasting_failure: OnceLock<Failure>,
}

struct Process {
    python: Python,
    /// The job that it has loaded.
    job: Arc<str>,
    origin: Arc<PythonFile>,
}

fn idle() -> MutexGuard<'static, VecDeque<Process>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl PythonProcesses {
    pub fn new(job: Job) -> Self {
        let text = serde_json::to_string(&job).expect("a job has only string keys");
        Self { job: text.into(), origin: Arc::new(job.written), lasting_failure: OnceLock::new() }
    }

    /// One that has this job loaded, if there is one.
    fn take(&self) -> Result<Process> {
        let mut idle = idle();
        let fitting = idle.iter().rposition(|process| process.job == self.job);
        let has_the_file = |it: &Process| it.origin.file == self.origin.file && it.origin.source == self.origin.source;
        let place = fitting.or_else(|| idle.iter().position(has_the_file));
        if let Some(process) = place.and_then(|place| idle.remove(place)) {
            return Ok(process);
        }
        drop(idle);
        // Such a function can do no more here than it could where it came from.
        let python = match self.origin.is_from_memory() {
            true => python::start_module("_evaluator"),
            false => agent::start_beside("_evaluator", (*self.origin).clone()),
        };
        let python = python.map_err(|error| {
            Error::failure(format!("this heuristic does not compile, and Python did not start: {error}"))
                .help(python::HOW_TO_INSTALL)
        })?;
        Ok(Process { python, job: "".into(), origin: Arc::clone(&self.origin) })
    }
}

impl Interpreter for PythonProcesses {
    fn ask(&self, boards: &[Board], values: &mut [f64]) -> Result<Option<Failure>> {
        values.fill(f64::NAN);
        if let Some(failure) = self.lasting_failure.get() {
            return Ok(Some(failure.clone()));
        }
        let mut process = self.take()?;
        let failure = process.exchange(&self.job, boards, values).unwrap_or_else(|_| {
            let message = format!("Python ended: {}", process.python.last_words());
            Some(Failure { message, lasting: true, ..Failure::default() })
        });
        match failure.as_ref().filter(|failure| failure.lasting) {
            Some(failure) => drop(self.lasting_failure.set(failure.clone())),
            None => {
                let mut idle = idle();
                idle.push_back(process);
                let surplus = idle.len().saturating_sub(MOST_IDLE);
                idle.drain(..surplus);
            }
        }
        Ok(failure)
    }
}

impl Process {
    /// The protocol is described in `_evaluator.py`.
    fn exchange(&mut self, job: &Arc<str>, boards: &[Board], values: &mut [f64]) -> io::Result<Option<Failure>> {
        let new_job = if self.job == *job { "" } else { job };
        let ranks: Vec<u8> = boards.iter().flat_map(|board| board.cells().to_vec()).collect();
        let mut request = [new_job.len(), ranks.len()].map(|count| (count as u32).to_le_bytes()).concat();
        request.extend(new_job.bytes());
        request.extend(ranks);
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
