//! Where games are played: on threads, or on a cluster that Python reaches. And what that cluster's workers call.

use base::error::{Cause, Error, Result};
use base::units;
use pyo3::prelude::*;

use super::errors::Raised;
use super::from_json;
use super::listener::Listener;
use crate::arena::cluster::{Cluster, Link};
use crate::arena::{Arena, Batch, Threads, Update, probes};
use crate::player::{endgame_building, endgames};

/// A `tune2048._cluster.Link`.
struct PythonLink(Py<PyAny>, Listener);

impl PythonLink {
    /// A Ctrl-C may surface inside the call. It is then kept like any other.
    fn call(&self, method: &str, line: Option<&str>) -> Result<Option<String>> {
        Python::attach(|py| {
            let answer =
                line.map_or_else(|| self.0.call_method0(py, method), |line| self.0.call_method1(py, method, (line,)));
            answer.and_then(|answer| answer.extract(py)).map_err(|raised| {
                self.1.keep(raised);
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

pub fn cluster(link: Option<Py<PyAny>>, listener: &Listener) -> Option<Box<dyn Arena>> {
    link.map(|link| Box::new(Cluster::new(PythonLink(link, listener.clone()))) as Box<dyn Arena>)
}

pub fn threads(text: Option<&str>) -> Result<usize> {
    text.map_or(Ok(Threads::all_cores()), units::threads)
}

pub fn arena(link: Option<Py<PyAny>>, thread_count: Option<&str>, listener: &Listener) -> Result<Box<dyn Arena>> {
    match cluster(link, listener) {
        Some(cluster) => Ok(cluster),
        None => Ok(Box::new(Threads::new(threads(thread_count)?)?)),
    }
}

/// What a cluster's worker does: plays a batch on one thread, and gives the outcomes in order. Once `is_cancelled()`
/// is true it stops, and gives those that it has.
#[pyfunction]
pub fn play(py: Python<'_>, batch: &str, is_cancelled: Py<PyAny>) -> Result<String, Raised> {
    let batch: Batch = from_json(batch)?;
    let is_cancelled = || Python::attach(|py| is_cancelled.call0(py)?.is_truthy(py)).unwrap_or(false);
    let mut outcomes = vec![None; batch.games.len()];
    let mut gather = |update: Update| {
        update.finished.into_iter().for_each(|(game, outcome)| outcomes[game] = Some(outcome));
        !is_cancelled()
    };
    py.detach(|| match provide_tables(&batch, &is_cancelled) {
        Err(error) if error.cause() == Cause::Interrupted => Ok(()),
        provided => provided.and_then(|()| Threads::new(1)?.play(&batch, &mut gather)),
    })?;
    let outcomes: Vec<_> = outcomes.into_iter().map_while(|outcome| outcome).collect();
    Ok(serde_json::to_string(&outcomes).expect("outcomes are JSON"))
}

/// Solving endgame tables is quicker than sending them. One thread of a machine does it on all cores, and the others wait.
fn provide_tables(batch: &Batch, is_cancelled: &dyn Fn() -> bool) -> Result<()> {
    for set in batch.sides.iter().filter_map(endgames::set_of) {
        if endgames::load(set).is_err() {
            endgame_building::build(set, Threads::all_cores(), &mut |_, _| !is_cancelled())?;
        }
    }
    Ok(())
}

#[pyfunction(name = "engine")]
pub fn engine_hash(py: Python<'_>) -> String {
    py.detach(probes::of_worker)
}
