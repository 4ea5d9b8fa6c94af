//! Why a file does not compile.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// The neighbour that is at fault, such as `scoring.py`. `None` for the file itself.
    pub file: Option<String>,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    pub message: String,
    /// How to rewrite it.
    pub help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    /// Python could not use it either: a syntax error, no such function, or one that raises on every board.
    Broken,
    /// Nothing says which function is the heuristic, or which of the forms of the grid that give other values is meant.
    Ambiguous,
    /// Python that the compiler does not know.
    Unsupported,
    /// It depends on something that the file's search changes. Python can run it only with that frozen.
    SearchState,
    /// Past a limit of size or unrolling.
    TooLarge,
}

impl Diagnostic {
    /// Whether real Python may run the file all the same.
    pub fn python_may_run_it(&self) -> bool {
        matches!(self.kind, DiagnosticKind::Unsupported | DiagnosticKind::SearchState | DiagnosticKind::TooLarge)
    }

    pub(crate) fn with_help(self, help: &str) -> Self {
        Self { help: Some(help.to_owned()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}, "))?;
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}
