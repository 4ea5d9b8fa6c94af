//! A parsed Python file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_python_parser::ParseErrorType;
use ruff_text_size::{Ranged, TextSize};

use crate::limits::{MOST_CONSTANTS, MOST_NESTING, MOST_SOURCE_BYTES, on_large_stack};
use crate::names::{Mentions, each_statement};
use crate::{Constant, Diagnostic, DiagnosticKind, constants};

/// A file that is valid Python, whether or not it compiles.
#[derive(Clone, Debug)]
pub struct Script {
    source: String,
    line_starts: Vec<usize>,
    body: Arc<[Stmt]>,
    /// The place in `body` of the last top-level `def` of each name.
    definitions: BTreeMap<String, usize>,
    /// The names in `global` statements.
    globals: BTreeSet<String>,
    constants: Vec<Constant>,
}

impl Script {
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        let mut script = Self {
            source: String::new(),
            line_starts: vec![0],
            body: Arc::new([]),
            definitions: BTreeMap::new(),
            globals: BTreeSet::new(),
            constants: Vec::new(),
        };
        if source.len() > MOST_SOURCE_BYTES {
            let message = format!("the file has {} bytes, and may have {MOST_SOURCE_BYTES}", source.len());
            return Err(script.diagnostic_at_line(DiagnosticKind::TooLarge, 1, message));
        }
        script.source = source.to_owned();
        let line_ends = source.match_indices(['\n', '\r']).filter(|&(at, _)| !source[at..].starts_with("\r\n"));
        script.line_starts.extend(line_ends.map(|(at, _)| at + 1));
        on_large_stack(|| script.read_syntax())?;
        Ok(script)
    }

    fn read_syntax(&mut self) -> Result<(), Diagnostic> {
        let too_deep = |at| self.diagnostic(DiagnosticKind::TooLarge, at, "this is nested too deeply".to_owned());
        let parsed = ruff_python_parser::parse_module(&self.source).map_err(|error| match error.error {
            ParseErrorType::RecursionLimitExceeded => too_deep(error.location.start()),
            _ if self.source[error.location.start().to_usize()..].starts_with('\u{a0}') => {
                let message = "syntax error: this is a non-breaking space, as web pages have; type a plain one";
                self.diagnostic(DiagnosticKind::Broken, error.location.start(), message.to_owned())
            }
            problem => {
                self.diagnostic(DiagnosticKind::Broken, error.location.start(), format!("syntax error: {problem}"))
            }
        })?;
        let mut nesting = Nesting::default();
        nesting.visit_body(parsed.suite());
        if let Some(at) = nesting.too_deep {
            return Err(too_deep(at));
        }
        self.body = parsed.into_suite().into_iter().collect();

        for (place, statement) in self.body.iter().enumerate() {
            if let Stmt::FunctionDef(function) = statement {
                self.definitions.insert(function.name.to_string(), place);
            }
            self.globals.extend(Mentions::within(statement).globals.into_iter().map(str::to_owned));
        }
        self.constants = constants::find(self);
        if let Some(extra) = self.constants.get(MOST_CONSTANTS) {
            let message = format!("the file has more than {MOST_CONSTANTS} top-level numbers");
            return Err(self.diagnostic(DiagnosticKind::TooLarge, extra.range().start(), message));
        }
        Ok(())
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The top-level functions that can be called with one argument, in the file's order.
    pub fn functions(&self) -> Vec<&str> {
        let mut places: Vec<usize> = self.definitions.values().copied().collect();
        places.sort_unstable();
        let definitions = places.into_iter().filter_map(|place| self.body[place].as_function_def_stmt());
        definitions
            .filter(|function| takes_one_argument(&function.parameters))
            .map(|function| function.name.as_str())
            .collect()
    }

    /// The packages that the file imports, at whatever level: `numpy` for `import numpy.linalg as la`.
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

    /// Whether the top level has `from module import *`.
    pub fn imports_all_of(&self, module: &str) -> bool {
        let mut imports = self.body.iter().filter_map(Stmt::as_import_from_stmt);
        imports.any(|it| it.module.as_deref() == Some(module) && it.names.iter().any(|alias| &*alias.name == "*"))
    }

    /// The top-level numbers, and those in top-level lists, tuples and arrays, in the file's order.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    pub(crate) fn body(&self) -> &[Stmt] {
        &self.body
    }

    pub(crate) fn definition(&self, name: &str) -> Option<&ast::StmtFunctionDef> {
        self.body[*self.definitions.get(name)?].as_function_def_stmt()
    }

    pub(crate) fn function_start(&self, name: &str) -> TextSize {
        self.definition(name).map(|function| function.name.start()).unwrap_or_default()
    }

    pub(crate) fn declared_globals(&self) -> impl Iterator<Item = &str> {
        self.globals.iter().map(String::as_str)
    }

    pub(crate) fn line(&self, at: TextSize) -> u32 {
        self.line_starts.partition_point(|&start| start <= at.to_usize()) as u32
    }

    pub(crate) fn diagnostic(&self, kind: DiagnosticKind, at: TextSize, message: String) -> Diagnostic {
        let line = self.line(at);
        let before = self.source.get(self.line_starts[line as usize - 1]..at.to_usize()).unwrap_or_default();
        let column = before.trim_start_matches('\u{feff}').chars().count() as u32 + 1;
        Diagnostic { kind, line, column, message, help: None }
    }

    /// A diagnostic at the first word of a line.
    pub(crate) fn diagnostic_at_line(&self, kind: DiagnosticKind, line: u32, message: String) -> Diagnostic {
        let text = &self.source[self.line_starts[line as usize - 1]..];
        let indent = text.len() - text.trim_start_matches([' ', '\t']).len();
        Diagnostic { kind, line, column: indent as u32 + 1, message, help: None }
    }
}

fn takes_one_argument(parameters: &ast::Parameters) -> bool {
    let positional = parameters.posonlyargs.len() + parameters.args.len();
    let others_are_optional = parameters.iter_non_variadic_params().skip(1).all(|other| other.default.is_some());
    positional > 0 && others_are_optional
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
