//! `tune2048._native`, which the typed Python package wraps. Results cross as JSON, with the command line's keys.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use base::error::{Cause, Error, Result};
use base::units;
use engine::cancel::Cancel;
use engine::game::{Board, parse_tile};
use engine::player::{Budget, Strategy};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::arena::cluster::{Cluster, Link};
use crate::arena::measure::{self, Amount};
use crate::arena::{Arena, Batch, Threads, Watcher, fingerprint};
use crate::files::{Folder, board_text};
use crate::player::{Choice, Chosen};
use crate::report::run_table;
use crate::run::{Limit, Request};

fn exception(error: Error) -> PyErr {
    match error.cause() {
        Cause::Input => PyValueError::new_err(error.to_string()),
        Cause::Unreadable | Cause::Failure | Cause::ReaderGone => PyOSError::new_err(error.to_string()),
        Cause::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// What a function of this module raises: our own error, or one that Python raised beneath it.
struct Raised(PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self(exception(error))
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

fn log(level: &str, line: &str) {
    // A broken log handler is no reason to stop a run.
    let _ = Python::attach(|py| {
        py.import("logging")?.call_method1("getLogger", ("tune2048",))?.call_method1(level, ("%s", line)).map(drop)
    });
}

/// Logs, and keeps the exception that a signal raised until the work has been saved.
#[derive(Clone, Default)]
struct Listener(Rc<RefCell<Option<PyErr>>>);

impl Watcher for Listener {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {}

    fn say(&mut self, line: &str) {
        log("info", line);
    }

    fn warn(&mut self, line: &str) {
        log("warning", line);
    }

    fn interrupted(&mut self) -> bool {
        let mut raised = self.0.borrow_mut();
        *raised = raised.take().or_else(|| Python::attach(|py| py.check_signals()).err());
        raised.is_some()
    }
}

/// Runs long work without the GIL.
fn watched<T: Send>(py: Python<'_>, work: impl FnOnce(Listener) -> Result<T> + Send) -> Result<T, Raised> {
    py.detach(|| {
        let listener = Listener::default();
        let result = work(listener.clone());
        listener.0.take().map_or(result.map_err(Raised::from), |raised| Err(Raised(raised)))
    })
}

/// A `tune2048._cluster.Link`.
struct PythonLink(Py<PyAny>, Listener);

impl PythonLink {
    /// A Ctrl-C may surface inside the call. It is then kept like any other.
    fn call(&self, method: &str, line: Option<&str>) -> Result<Option<String>> {
        Python::attach(|py| {
            let answer =
                line.map_or_else(|| self.0.call_method0(py, method), |line| self.0.call_method1(py, method, (line,)));
            answer.and_then(|answer| answer.extract(py)).map_err(|raised| {
                self.1.0.borrow_mut().get_or_insert(raised);
                Error::interrupted()
            })
        })
    }
}

impl Link for PythonLink {
    fn send(&mut self, line: &str) -> Result<()> {
        self.call("send", Some(line)).map(drop)
    }

    fn receive(&mut self) -> Result<Option<String>> {
        self.call("receive", None)
    }
}

fn cluster(link: Option<Py<PyAny>>, listener: &Listener) -> Option<Box<dyn Arena>> {
    link.map(|link| Box::new(Cluster::new(PythonLink(link, listener.clone()))) as Box<dyn Arena>)
}

/// Numbers come as text, and are read as the command line reads them.
fn threads(text: Option<&str>) -> Result<usize> {
    text.map_or(Ok(Threads::all_cores()), units::threads)
}

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::input(format!("this comes from another version of tune2048: {error}")))
}

/// A whole player as JSON, from the arguments of `Player(…)`.
#[pyfunction]
fn resolve(
    weights: Option<String>,
    kind: Option<&str>,
    options: Vec<(String, String)>,
    run_python: bool,
) -> Result<String, Raised> {
    let named = Choice { weights, run_python, ..kind.map(str::parse).transpose()?.unwrap_or_default() };
    let mut choice = Choice { kind: Some(named.resolve_unchecked()?.spec.kind), ..named };
    options.iter().try_for_each(|(key, value)| choice.set(key, value))?;
    let chosen = choice.resolve()?;
    chosen.warnings.iter().for_each(|warning| log("warning", warning));
    Ok(serde_json::json!(chosen).to_string())
}

#[pyclass(frozen)]
struct Engine {
    chosen: Chosen,
    strategy: Mutex<Box<dyn Strategy>>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(player: &str, threads: &str) -> Result<Self, Raised> {
        let chosen: Chosen = from_json(player)?;
        let mut strategy = crate::player::build(&chosen.spec, self::threads(Some(threads))?);
        // The first move fills the shared tables, which must not be paid for within a time limit.
        strategy.choose(Board::default(), &Cancel::default());
        Ok(Self { chosen, strategy: Mutex::new(strategy) })
    }

    fn describe(&self) -> String {
        self.chosen.to_string()
    }

    fn best_move(&self, py: Python<'_>, tiles: Vec<f64>) -> Result<Option<u32>, Raised> {
        let (board, cancel) = (board_text::from_numbers(&tiles)?, Cancel::default());
        let choose = || -> Result<Option<u32>> {
            let decision = self.strategy.lock().unwrap_or_else(PoisonError::into_inner).choose(board, &cancel);
            Ok(crate::player::checked(decision, &self.chosen.spec)?.map(|direction| direction as u32))
        };
        let is_short = match self.chosen.spec.budget {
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

    fn evaluate(
        &self,
        py: Python<'_>,
        games: &str,
        seed: &str,
        stop_at: Option<&str>,
        threads: Option<&str>,
        link: Option<Py<PyAny>>,
    ) -> Result<String, Raised> {
        let amount = Amount::Games(units::games(games)?);
        let plan = measure::Assessment {
            player: self.chosen.clone(),
            amount,
            seed: units::seed(seed)?,
            stop_at: stop_at.map(parse_tile).transpose()?,
        };
        watched(py, |mut listener| {
            let mut arena = match cluster(link, &listener) {
                Some(cluster) => cluster,
                None => Box::new(Threads::new(self::threads(threads)?)?),
            };
            Ok(crate::report::json::eval(&plan, &plan.run(arena.as_mut(), &mut listener, &mut |_, _| Ok(()))?))
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TuneOptions {
    experiment: Option<String>,
    out: Option<PathBuf>,
    generations: Option<String>,
    time: Option<String>,
    method: Option<String>,
    seed: Option<String>,
    start_from: Option<String>,
    player: Option<String>,
    threads: Option<String>,
}

#[pyfunction]
fn tune(py: Python<'_>, options: TuneOptions, link: Option<Py<PyAny>>) -> Result<String, Raised> {
    watched(py, |listener| {
        let limit = match (options.generations, options.time) {
            (Some(_), Some(_)) => {
                return Err(Error::input("a run has one stop").help("give `generations` or `time`, not both"));
            }
            (Some(generations), None) => Some(Limit::Generations(units::generations(&generations)?)),
            (None, time) => time.as_deref().map(units::duration).transpose()?.map(Limit::lasting),
        };
        let (method, seed) = (
            options.method.as_deref().map(str::parse).transpose()?,
            options.seed.as_deref().map(units::seed).transpose()?,
        );
        let player = options.player.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let plan = Request {
            experiment: options.experiment,
            out: options.out,
            limit,
            method,
            seed,
            from: options.start_from,
            player,
        }
        .plan()?;
        let arena = plan.arena(threads(options.threads.as_deref())?, cluster(link, &listener))?;
        Ok(plan.run(arena, Box::new(listener))?.view.json())
    })
}

#[pyfunction]
fn read_log(py: Python<'_>, run: PathBuf) -> Result<Vec<String>, Raised> {
    watched(py, |mut listener| {
        let mut rows = Vec::new();
        let warning = run_table::rows(&Folder::open(&run)?, &mut |row| {
            rows.push(serde_json::Value::Object(row).to_string());
            if rows.len() % 256 == 0 && listener.interrupted() { Err(Error::interrupted()) } else { Ok(()) }
        })?;
        warning.iter().for_each(|warning| listener.warn(warning));
        Ok(rows)
    })
}

/// What a cluster's worker does: plays a batch on one thread, and gives the outcomes in order. Once `is_cancelled()`
/// is true it stops, and gives those that it has.
#[pyfunction]
fn play(py: Python<'_>, batch: &str, is_cancelled: Py<PyAny>) -> Result<String, Raised> {
    let batch: Batch = from_json(batch)?;
    let cancel = Cancel::default();
    let is_cancelled = || Python::attach(|py| is_cancelled.call0(py)?.is_truthy(py)).unwrap_or(false);
    let outcomes = py.detach(|| {
        let (answer, answered) = mpsc::channel();
        std::thread::scope(|scope| {
            let play = || Threads::play_here(&batch, &cancel);
            scope.spawn(move || answer.send(play()));
            loop {
                match answered.recv_timeout(Duration::from_millis(100)) {
                    Ok(outcomes) => return outcomes,
                    Err(mpsc::RecvTimeoutError::Timeout) if is_cancelled() => cancel.request(),
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Error::failure("a game failed")),
                }
            }
        })
    })?;
    Ok(serde_json::to_string(&outcomes).expect("outcomes are JSON"))
}

#[pyfunction(name = "engine")]
fn engine_hash(py: Python<'_>) -> String {
    py.detach(fingerprint::of_worker)
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Engine, engine_hash, main, play, read_log, resolve, tune};

    #[pymodule_init]
    fn init(module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        use pyo3::prelude::*;
        let executable: Option<std::ffi::OsString> = module.py().import("sys")?.getattr("executable")?.extract()?;
        if let Some(executable) = executable.filter(|executable| !executable.is_empty()) {
            crate::process::python::HOST_INTERPRETER.get_or_init(|| executable);
        }
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
