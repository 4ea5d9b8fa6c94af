//! The one error type: what went wrong, where, and how to fix it.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who has to fix it.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    cause: Cause,
    message: String,
    help: Option<String>,
    place: Option<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The user asked for something that cannot be done.
    Input,
    /// A file that the user named cannot be read.
    Unreadable,
    /// The machine, or another program, failed.
    Failure,
    /// The work was stopped on request.
    Interrupted,
    /// Whoever read the output has closed the pipe, as `head` does.
    ReaderGone,
}

/// A stretch of a user's file.
#[derive(Debug, Clone)]
pub struct Place {
    pub file: String,
    pub text: String,
    pub bytes: Range<usize>,
}

impl Place {
    /// Both count from 1.
    fn line_and_column(&self) -> (usize, usize) {
        let before = self.text.get(..self.bytes.start).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl Error {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details { cause, message: message.into(), help: None, place: None }))
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Cause::Input, message)
    }

    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(Cause::Failure, message)
    }

    pub fn interrupted() -> Self {
        Self::new(Cause::Interrupted, "interrupted")
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        Self::new(Cause::Unreadable, format!("cannot read {}: {error}", path.display()))
            .help("check the path and its permissions")
    }

    pub fn writing(path: &Path, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                "the disk is full: free some space, then give the same command again"
            }
            _ => "check that the folder exists and that you may write to it",
        };
        Self::failure(format!("cannot write {}: {error}", path.display())).help(help)
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Says what the error is about, in front of its message.
    pub fn about(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Of the place, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.place().map(|place| place.line_and_column().0 as u32)
    }

    /// Without its place and its help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The message behind `file:line:column`, without the help.
    pub fn headline(&self) -> String {
        match &self.0.place {
            Some(place) => {
                let (line, column) = place.line_and_column();
                format!("{}:{line}:{column}: {}", place.file, self.0.message)
            }
            None => self.0.message.clone(),
        }
    }

    /// For a name that is none of `known`: offers the nearest one, or lists them all.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let nearest =
            known.iter().map(|other| (strsim::jaro_winkler(name, other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
        let help = match nearest {
            Some((likeness, other)) if likeness > 0.78 => format!("did you mean `{other}`?"),
            _ => format!("use one of: {}", known.join(", ")),
        };
        Self::input(format!("unknown {what} `{name}`")).help(help)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        self.advice().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Error {}
