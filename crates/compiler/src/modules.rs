//! The files of a script. They share one space of offsets, so that a range of text also says which file it is in.

use std::collections::BTreeSet;
use std::sync::Arc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};
use ruff_python_parser::ParseErrorType;
use ruff_text_size::{Ranged, TextSize};

use crate::limits::{MOST_NESTING, MOST_SOURCE_BYTES};
use crate::names::each_statement;
use crate::{Diagnostic, DiagnosticKind};

const BYTE_ORDER_MARK: &str = "\u{feff}";

const COLUMBIA_MODULES: [&str; 6] = ["Grid", "BaseAI", "GameManager", "Displayer", "BaseDisplayer", "ComputerAI"];

/// Whether a course hands out this module. We stand in for those, so their numbers are nobody's weights.
pub fn is_course_module(name: &str) -> bool {
    name == "game" || COLUMBIA_MODULES.contains(&name.strip_suffix("_3").unwrap_or(name))
}

/// The user's file, or one beside it that it imports.
#[derive(Clone, Debug)]
pub struct SourceModule {
    /// Such as `scoring.py`. `None` for the user's file itself.
    pub file: Option<String>,
    pub source: String,
    /// The offset of its first byte. That of the user's file is 0.
    pub base: usize,
    /// Empty if there is a `problem`.
    pub(crate) body: Arc<[Stmt]>,
    /// Why it could not be parsed.
    pub(crate) problem: Option<Diagnostic>,
    /// Within `source`.
    line_starts: Vec<usize>,
}

impl SourceModule {
    /// This recurses, so it needs the large stack.
    pub(crate) fn parse(file: Option<&str>, source: &str, base: usize) -> Self {
        let line_ends = source.match_indices(['\n', '\r']).filter(|&(at, _)| !source[at..].starts_with("\r\n"));
        let mut module = Self {
            file: file.map(str::to_owned),
            source: source.to_owned(),
            base,
            body: Arc::new([]),
            problem: None,
            line_starts: std::iter::once(0).chain(line_ends.map(|(at, _)| at + 1)).collect(),
        };
        match module.read_syntax() {
            Ok(body) => module.body = body,
            Err(problem) => module.problem = Some(problem),
        }
        module
    }

    fn read_syntax(&self) -> Result<Arc<[Stmt]>, Diagnostic> {
        if self.source.len() > MOST_SOURCE_BYTES {
            let message = format!("the file has {} bytes, and may have {MOST_SOURCE_BYTES}", self.source.len());
            return Err(self.diagnostic_at_line(DiagnosticKind::TooLarge, 1, message));
        }
        // The parser counts from 0, so blank lines stand for all that comes before this file's text.
        let text = self.source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.source);
        let padded = "\n".repeat(self.end() - text.len()) + text;
        let too_deep = |at| self.diagnostic(DiagnosticKind::TooLarge, at, "this is nested too deeply".to_owned());
        let parsed = ruff_python_parser::parse_module(&padded).map_err(|error| match error.error {
            ParseErrorType::RecursionLimitExceeded => too_deep(error.location.start()),
            _ if padded[error.location.start().to_usize()..].starts_with('\u{a0}') => {
                let message = "syntax error: this is a non-breaking space, as web pages have; type a plain one";
                self.diagnostic(DiagnosticKind::Broken, error.location.start(), message.to_owned())
            }
            _ if self.is_python_2(error.location.start()) => {
                let message =
                    "syntax error: this is Python 2, and must be Python 3, as in print(x) and `except Error as e`";
                self.diagnostic(DiagnosticKind::Broken, error.location.start(), message.to_owned())
            }
            problem => {
                self.diagnostic(DiagnosticKind::Broken, error.location.start(), format!("syntax error: {problem}"))
            }
        })?;
        let mut nesting = Nesting::default();
        nesting.visit_body(parsed.suite());
        match nesting.too_deep {
            Some(at) => Err(too_deep(at)),
            None => Ok(parsed.into_suite().into_iter().collect()),
        }
    }

    /// For a line that does not parse.
    fn is_python_2(&self, at: TextSize) -> bool {
        let line = self.source[self.line_starts[self.line(at) as usize - 1]..].lines().next().unwrap_or_default();
        let prints = |part: &str| {
            part.trim_start().strip_prefix("print ").is_some_and(|rest| !rest.trim_start().starts_with('('))
        };
        line.split([':', ';']).any(prints) || line.trim_start().starts_with("except ") && line.contains(',')
    }

    /// What `import` calls it. `None` for the user's file itself.
    pub fn name(&self) -> Option<&str> {
        self.file.as_deref()?.strip_suffix(".py")
    }

    /// Whether it is no file of the user's, but stands in for a course's.
    pub fn is_the_adapter(&self) -> bool {
        self.file.as_deref() == Some(crate::ADAPTER)
    }

    /// The offset just after its last byte.
    pub fn end(&self) -> usize {
        self.base + self.source.len()
    }

    /// The packages that it imports, at whatever level: `numpy` for `import numpy.linalg as la`.
    pub fn imported_modules(&self) -> BTreeSet<&str> {
        let mut paths: Vec<&str> = Vec::new();
        each_statement(&self.body, |statement| {
            match statement {
                Stmt::Import(import) => paths.extend(import.names.iter().map(|alias| alias.name.as_str())),
                Stmt::ImportFrom(import) => paths.extend(import.module.as_deref()),
                _ => {}
            }
            true
        });
        paths.into_iter().filter_map(|path| path.split('.').next()).collect()
    }

    pub(crate) fn line(&self, at: TextSize) -> u32 {
        self.line_starts.partition_point(|&start| start <= at.to_usize().saturating_sub(self.base)) as u32
    }

    pub(crate) fn diagnostic(&self, kind: DiagnosticKind, at: TextSize, message: String) -> Diagnostic {
        let line = self.line(at);
        let before = self.line_starts[line as usize - 1]..at.to_usize().saturating_sub(self.base);
        let before = self.source.get(before).unwrap_or_default();
        let column = before.trim_start_matches(BYTE_ORDER_MARK).chars().count() as u32 + 1;
        Diagnostic { kind, file: self.file.clone(), line, column, message, help: None }
    }

    /// A diagnostic at the first word of a line.
    pub(crate) fn diagnostic_at_line(&self, kind: DiagnosticKind, line: u32, message: String) -> Diagnostic {
        let text = self.line_starts.get(line as usize - 1).map_or("", |&start| &self.source[start..]);
        let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
        Diagnostic { kind, file: self.file.clone(), line, column: indent as u32 + 1, message, help: None }
    }
}

/// The parser limits brackets and blocks, but a long chain such as `a + b + …` nests without either.
#[derive(Default)]
struct Nesting {
    depth: usize,
    too_deep: Option<TextSize>,
}

impl<'a> Visitor<'a> for Nesting {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if self.depth == MOST_NESTING {
            self.too_deep.get_or_insert(expr.start());
            return;
        }
        self.depth += 1;
        visitor::walk_expr(self, expr);
        self.depth -= 1;
    }
}
