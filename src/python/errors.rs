//! Our errors as Python's exceptions.

use base::error::{Cause, Error, Place};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::prelude::*;

/// What the documents that are made from dicts are called.
pub const WEIGHTS_DICT: &str = "<weights dict>";
pub const EXPERIMENT_DICT: &str = "<experiment dict>";

/// What a function of this module raises: our own error, or one that Python raised beneath it.
pub struct Raised(pub PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self(match error.cause() {
            Cause::Input => PyValueError::new_err(message(&error)),
            Cause::Unreadable | Cause::Failure | Cause::ReaderGone => PyOSError::new_err(message(&error)),
            Cause::Interrupted => PyKeyboardInterrupt::new_err(()),
        })
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}

/// A dict has keys in place of lines. The source that was gathered for a function is in no file, so its line is shown.
fn message(error: &Error) -> String {
    let help = error.advice().map(|help| format!(" ({help})")).unwrap_or_default();
    match error.place() {
        Some(place) if place.file == WEIGHTS_DICT => format!("weights{}: {}{help}", keys(place), error.message()),
        Some(place) if place.file == EXPERIMENT_DICT => format!("experiment{}: {}{help}", keys(place), error.message()),
        Some(place) if place.file.starts_with('<') => {
            format!("{error}\n    {}", lines_up_to(place).pop().unwrap_or_default().trim())
        }
        _ => error.to_string(),
    }
}

fn lines_up_to(place: &Place) -> Vec<&str> {
    let before = place.text.get(..place.bytes.start).unwrap_or_default();
    place.text.lines().take(before.matches('\n').count() + 1).collect()
}

/// `["search"]["games"]`, for a place in JSON that has one key a line, indented by its depth.
fn keys(place: &Place) -> String {
    let mut keys = String::new();
    let mut depth = usize::MAX;
    for line in lines_up_to(place).into_iter().rev() {
        let indent = line.len() - line.trim_start().len();
        if indent < depth {
            depth = indent;
            if let Some((key, _)) = line.trim_start().split_once("\": ") {
                keys.insert_str(0, &format!("[{key}\"]"));
            }
        }
    }
    keys
}
