//! The answer to a call: lines of JSON, sent as the work goes on.

use base::error::{Error, Result};
use engine::cancel::Cancel;
use serde::Serialize;

pub struct Reply<'a> {
    /// `false` if nobody listens any more.
    deliver: Box<dyn Fn(Vec<u8>) -> bool + 'a>,
    pub cancel: Cancel,
}

impl<'a> Reply<'a> {
    pub fn new(cancel: Cancel, deliver: impl Fn(Vec<u8>) -> bool + 'a) -> Self {
        Self { deliver: Box::new(deliver), cancel }
    }

    pub fn send(&self, answer: &impl Serialize) -> Result<()> {
        (self.deliver)(line(answer)).then_some(()).ok_or_else(Error::interrupted)
    }
}

/// An [`Error`] as the page shows it.
#[derive(Serialize)]
pub struct Problem<'a> {
    message: &'a str,
    /// A line of it that begins with two spaces is a command.
    help: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<u32>,
}

impl<'a> Problem<'a> {
    pub fn of(error: &'a Error) -> Self {
        let file = error.place().map(|place| place.file.as_str());
        Self { message: error.message(), help: error.advice(), file, line: error.line() }
    }
}

fn line(answer: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec(answer).expect("an answer has only string keys");
    bytes.push(b'\n');
    bytes
}

pub fn error_line(error: &Error) -> Vec<u8> {
    #[derive(Serialize)]
    struct Failed<'a> {
        error: Problem<'a>,
    }
    line(&Failed { error: Problem::of(error) })
}
