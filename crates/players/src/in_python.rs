//! A heuristic that does not compile: our search has real Python evaluate its boards.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::error::Result;
use engine::game::Board;
use engine::heuristic::Function;
use serde::{Deserialize, Serialize};

use crate::{Compiled, HOW_TO_ALLOW, Heuristic, Loader, PythonFile};

/// What `_evaluator.py` is to work out.
#[derive(Serialize)]
pub struct Job {
    pub(crate) source: String,
    file: String,
    helpers: BTreeMap<String, String>,
    /// The file as the user wrote it, which all candidates of a run share.
    #[serde(skip)]
    pub written: PythonFile,
    /// Each with its weight, and how to call it.
    functions: Vec<(String, f64, serde_json::Value)>,
    /// The source of the adapter, if it is a course's file.
    adapter: Option<String>,
    form: &'static str,
    rows: usize,
    columns: usize,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The helper that `line` is in. `None` for the file itself.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// Python's words.
    pub message: String,
    /// Set if the file could not be loaded, so that no board is to blame: the interpreter that tried.
    pub loaded_by: Option<String>,
    /// Whether every further board would meet it too, or it takes seconds to show.
    pub lasting: bool,
}

impl Failure {
    pub(crate) fn was_denied(&self) -> bool {
        self.message.starts_with("PermissionError")
    }
}

pub trait Interpreter: Send + Sync {
    /// Fills in `values`, with NaN where the function fails, and gives the first such failure.
    /// An error means that Python itself failed.
    fn ask(&self, boards: &[Board], values: &mut [f64]) -> Result<Option<Failure>>;
}

pub(crate) struct InPython {
    pub interpreter: Box<dyn Interpreter>,
    /// The built-in ones, which are added.
    pub terms: Option<Arc<dyn Function>>,
}

impl InPython {
    /// `form` is as `_evaluator.py` knows it.
    pub fn new(heuristic: &Heuristic, compiled: &Compiled, form: &'static str, loader: &dyn Loader) -> Result<Self> {
        let python = &heuristic.python;
        if !python.may_run
            && let Some(refusal) = compiled.refusal(heuristic)
        {
            let help = format!("so only Python can run this code, and you have never named it: {HOW_TO_ALLOW}");
            return Err(refusal.help(help));
        }
        let tuned = heuristic.tuned()?;
        let script = tuned.parse()?;
        let call = |name| serde_json::to_value(script.call_for_python(name)).expect("a call has only string keys");
        let job = Job {
            source: tuned.source,
            file: python.file.clone(),
            helpers: tuned.helpers,
            written: python.clone(),
            functions: heuristic
                .weighted_functions()
                .map(|(name, weight)| (name.to_owned(), weight, call(name)))
                .collect(),
            adapter: script.mover().map(|mover| mover.course.source.clone()),
            form,
            rows: python.size.rows(),
            columns: python.size.columns(),
        };
        Ok(Self { interpreter: loader.interpreter(job), terms: None })
    }

    /// `None` for a board on which the functions fail, and for the whole if Python does not start.
    pub fn values_on(&self, boards: &[Board]) -> Option<Vec<Option<f64>>> {
        let mut values = vec![0.0; boards.len()];
        self.interpreter.ask(boards, &mut values).ok()?;
        Some(values.into_iter().map(|value| value.is_finite().then_some(value)).collect())
    }

    fn evaluate(&self, boards: &[Board], values: &mut [f64]) {
        // A failure leaves NaN, and whoever meets that asks for the reason.
        let _ = self.interpreter.ask(boards, values);
        if let Some(terms) = &self.terms {
            values.iter_mut().zip(boards).for_each(|(value, &board)| *value += terms.value(board));
        }
    }
}

impl Function for InPython {
    fn value(&self, board: Board) -> f64 {
        let mut value = [0.0];
        self.evaluate(&[board], &mut value);
        value[0]
    }

    fn values_of_any(&self, boards: &[Board], values: &mut [f64]) {
        self.evaluate(boards, values);
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        self.evaluate(&boards.iter().map(|&nibbles| Board::from_nibbles(nibbles)).collect::<Vec<_>>(), values);
    }
}
