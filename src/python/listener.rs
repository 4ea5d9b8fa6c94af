//! Long work under Python: without the GIL, logging to its logger, and answering Ctrl-C.

use std::cell::RefCell;
use std::rc::Rc;

use base::error::Result;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use super::errors::Raised;
use crate::arena::Watcher;

/// Logs, and keeps the exception that a signal raised until the work has been saved.
#[derive(Clone, Default)]
pub struct Listener {
    raised: Rc<RefCell<Option<PyErr>>>,
    /// Is called with each generation of a run, as JSON.
    pub callback: Option<Rc<Py<PyAny>>>,
}

impl Listener {
    /// Stops the work, which then raises this.
    pub fn keep(&self, raised: PyErr) {
        self.raised.borrow_mut().get_or_insert(raised);
    }

    fn log(&self, level: &str, line: &str) {
        Python::attach(|py| {
            let logger = py.import("logging").and_then(|logging| logging.call_method1("getLogger", ("tune2048",)));
            let logged = logger.and_then(|logger| logger.call_method1(level, ("%s", line)));
            // A broken log handler is no reason to stop a run. A Ctrl-C may surface here too, and is no `Exception`.
            if let Some(raised) = logged.err().filter(|raised| !raised.is_instance_of::<PyException>(py)) {
                self.keep(raised);
            }
        });
    }
}

impl Watcher for Listener {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {}

    fn say(&mut self, line: &str) {
        self.log("info", line);
    }

    fn warn(&mut self, line: &str) {
        self.log("warning", line);
    }

    fn generation(&mut self, row: &dyn Fn() -> String) {
        let Some(callback) = self.callback.as_ref().filter(|_| self.raised.borrow().is_none()) else { return };
        Python::attach(|py| callback.call1(py, (row(),)).err()).into_iter().for_each(|raised| self.keep(raised));
    }

    fn interrupted(&mut self) -> bool {
        let mut raised = self.raised.borrow_mut();
        *raised = raised.take().or_else(|| Python::attach(|py| py.check_signals()).err());
        raised.is_some()
    }
}

/// Runs long work without the GIL.
pub fn watched<T: Send>(py: Python<'_>, work: impl FnOnce(Listener) -> Result<T> + Send) -> Result<T, Raised> {
    py.detach(|| {
        let listener = Listener::default();
        let result = work(listener.clone());
        listener.raised.take().map_or(result.map_err(Raised::from), |raised| Err(Raised(raised)))
    })
}
