//! The one rule for code: it runs, or is exported to be run, only if this user has asked for that.
//!
//! A user asks by naming the code's own file or experiment, now or before, or by `--run-python`. Weights and run
//! folders are handed around as data, so naming one of them is not enough.

use base::error::{Error, Result};
use engine::player::Heuristic;

use crate::discovery;
use crate::experiment::Program;
use crate::files::ledger::{Ledger, digest};

const NAMED: Ledger = Ledger("named");

pub const HOW_TO_ALLOW: &str = "read it, and if you trust it, add --run-python";

/// Python or a command, known by its content.
#[derive(PartialEq)]
pub struct Code {
    /// It covers the place too, which decides what the code imports or starts.
    to_run: String,
    /// An export runs wherever the user puts it.
    to_export: Option<String>,
}

impl Code {
    pub fn of_python(heuristic: &Heuristic) -> Self {
        let source = discovery::without_terms(&heuristic.source).as_bytes();
        Self {
            to_run: digest(&[b"python", source, heuristic.file.as_bytes()]),
            to_export: Some(digest(&[b"python", source])),
        }
    }

    pub fn of_program(program: &Program) -> Self {
        let mut parts = vec![b"command", program.directory.as_os_str().as_encoded_bytes()];
        parts.extend(program.command.iter().map(String::as_bytes));
        Self { to_run: digest(&parts), to_export: None }
    }

    pub fn was_named(&self) -> bool {
        NAMED.get(&self.to_run).is_some()
    }

    pub fn remember(&self) -> Result<()> {
        self.to_export.iter().chain([&self.to_run]).try_for_each(|key| NAMED.put(key, ""))
    }
}

/// The compiler skips the statements that an evaluation does not need, and Python would run them all.
pub fn check_export(heuristic: &Heuristic) -> Result<()> {
    let is_only_our_terms = discovery::without_terms(&heuristic.source).is_empty();
    let was_named = || Code::of_python(heuristic).to_export.is_some_and(|key| NAMED.get(&key).is_some());
    if heuristic.may_run || is_only_our_terms || was_named() {
        return Ok(());
    }
    let message = format!(
        "these weights hold the Python of {}, which you have never named, and the export would be run with all of it",
        heuristic.name()
    );
    Err(Error::input(message).help(HOW_TO_ALLOW))
}
