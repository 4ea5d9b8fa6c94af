//! A parsed Python file, with the modules beside it that it imports.

use std::collections::{BTreeMap, BTreeSet};

use base::rules::Size;
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextSize};

use crate::limits::{MOST_CONSTANTS, MOST_MODULES, on_large_stack};
use crate::names::each_own;
use crate::{ADAPTER, Constant, Course, Diagnostic, DiagnosticKind, Mover, SourceModule, constants, is_course_module};

/// A file that is valid Python, whether or not it compiles.
#[derive(Clone, Debug)]
pub struct Script {
    /// In the order of their offsets. The first is the file itself.
    modules: Vec<SourceModule>,
    /// The place in the file's body of the last top-level `def` of each name.
    definitions: BTreeMap<String, usize>,
    pub(crate) constants: Vec<Constant>,
    /// Of the boards that its functions are given.
    pub(crate) size: Size,
    pub(crate) mover: Option<Mover>,
}

impl Script {
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        Self::parse_with(source, &BTreeMap::new())
    }

    /// `neighbours` are sources by file name. One that is not valid Python is at fault only where it is used.
    pub fn parse_with(source: &str, neighbours: &BTreeMap<String, String>) -> Result<Self, Diagnostic> {
        on_large_stack(|| {
            let own = SourceModule::parse(None, source, 0);
            if let Some(problem) = own.problem {
                return Err(problem);
            }
            let named = neighbours.get(ADAPTER).map(|text| Course::of(text)).transpose().map_err(|error| {
                own.diagnostic_at_line(DiagnosticKind::Broken, 1, format!("its course's adapter is at fault: {error}"))
            })?;
            let mover = Mover::find(&own.body, named.as_ref().map_or(Course::shipped(), std::slice::from_ref));
            let mut script = Self {
                modules: vec![own],
                definitions: BTreeMap::new(),
                constants: Vec::new(),
                size: Size::USUAL,
                mover,
            };
            script.add_imported(neighbours);
            script.read_names().map(|()| script)
        })
    }

    pub fn on_boards_of(self, size: Size) -> Self {
        Self { size, ..self }
    }

    fn add_imported(&mut self, neighbours: &BTreeMap<String, String>) {
        let mut next = 0;
        while let Some(importer) = self.modules.get(next) {
            let is_the_users = |name: &&str| !is_course_module(name) && !self.is_played_by_the_adapter(name);
            let names = importer.imported_modules().into_iter().filter(is_the_users);
            let found: Vec<_> = names.filter_map(|name| neighbours.get_key_value(&format!("{name}.py"))).collect();
            for (file, source) in found {
                if self.modules.len() < MOST_MODULES && self.modules.iter().all(|it| it.file.as_ref() != Some(file)) {
                    self.add_module(file, source);
                }
            }
            next += 1;
        }
        if let Some(course) = self.mover.as_ref().map(|it| it.course.clone()).filter(|course| !course.is_built_in()) {
            self.add_module(ADAPTER, &course.source);
        }
    }

    fn add_module(&mut self, file: &str, source: &str) {
        // The gap keeps the end of one file apart from the start of the next.
        let base = self.modules.last().map_or(0, |last| last.end() + 1);
        self.modules.push(SourceModule::parse(Some(file), source, base));
    }

    /// The number of the module that is the course's adapter. A course whose grid is built in has none.
    pub(crate) fn adapter(&self) -> Option<usize> {
        self.modules.iter().position(SourceModule::is_the_adapter)
    }

    fn is_played_by_the_adapter(&self, module: &str) -> bool {
        ADAPTER.strip_suffix(".py") == Some(module) || self.mover.as_ref().is_some_and(|it| it.course.hands_out(module))
    }

    fn read_names(&mut self) -> Result<(), Diagnostic> {
        for (place, statement) in self.modules[0].body.iter().enumerate() {
            if let Stmt::FunctionDef(function) = statement {
                self.definitions.insert(function.name.to_string(), place);
            }
        }
        self.constants = constants::find(self);
        if let Some(extra) = self.constants.iter().filter(|it| it.origin == crate::Origin::Top).nth(MOST_CONSTANTS) {
            let message = format!("the file has more than {MOST_CONSTANTS} top-level numbers");
            return Err(self.diagnostic(DiagnosticKind::TooLarge, extra.range().start(), message));
        }
        Ok(())
    }

    /// Of the file itself.
    pub fn source(&self) -> &str {
        &self.modules[0].source
    }

    /// The file itself, and then the neighbours that it imports, directly or through each other.
    pub fn modules(&self) -> &[SourceModule] {
        &self.modules
    }

    /// The module that an offset lies in.
    pub fn module_at(&self, offset: usize) -> &SourceModule {
        &self.modules[self.module_number(TextSize::new(offset as u32))]
    }

    pub(crate) fn module_number(&self, at: TextSize) -> usize {
        self.modules.partition_point(|module| module.base <= at.to_usize()) - 1
    }

    /// The number of the module that `import name` gives, if that is a neighbour.
    pub(crate) fn neighbour(&self, name: &str) -> Option<usize> {
        if self.is_played_by_the_adapter(name) {
            return self.adapter();
        }
        self.modules.iter().position(|module| module.name() == Some(name))
    }

    /// The top-level functions that can be called with one argument, in the file's order.
    pub fn functions(&self) -> Vec<&str> {
        let mut places: Vec<usize> = self.definitions.values().copied().collect();
        places.sort_unstable();
        let definitions = places.into_iter().filter_map(|place| self.body()[place].as_function_def_stmt());
        definitions
            .filter(|function| takes_one_argument(&function.parameters))
            .map(|function| function.name.as_str())
            .collect()
    }

    /// The packages that the file itself imports, at whatever level: `numpy` for `import numpy.linalg as la`.
    pub fn imported_modules(&self) -> BTreeSet<&str> {
        self.modules[0].imported_modules()
    }

    /// Whether the top level has `from module import *`.
    pub fn imports_all_of(&self, module: &str) -> bool {
        let mut imports = self.body().iter().filter_map(Stmt::as_import_from_stmt);
        imports.any(|it| it.module.as_deref() == Some(module) && it.names.iter().any(|alias| &*alias.name == "*"))
    }

    /// The numbers that may be weights, in the order of the source.
    pub fn constants(&self) -> &[Constant] {
        &self.constants
    }

    pub(crate) fn body(&self) -> &[Stmt] {
        &self.modules[0].body
    }

    /// By its whole name, such as `rate`, `PlayerAI.rate` or `scoring.rate`.
    pub(crate) fn definition(&self, name: &str) -> Option<&ast::StmtFunctionDef> {
        let Some((first, rest)) = name.split_once('.') else {
            return self.body()[*self.definitions.get(name)?].as_function_def_stmt();
        };
        defined_in(self.body(), name).or_else(|| defined_in(&self.modules[self.neighbour(first)?].body, rest))
    }

    /// For a lambda, that of the function which it stands in.
    pub(crate) fn function_start(&self, name: &str) -> TextSize {
        let function = self.definition(name).or_else(|| self.definition(name.rsplit_once('.')?.0));
        function.map(|function| function.name.start()).unwrap_or_default()
    }

    /// Within the module that `at` lies in.
    pub(crate) fn line(&self, at: TextSize) -> u32 {
        self.module_at(at.to_usize()).line(at)
    }

    /// The neighbour that `at` lies in. `None` for the file itself.
    pub(crate) fn file(&self, at: TextSize) -> Option<String> {
        self.module_at(at.to_usize()).file.clone()
    }

    pub(crate) fn diagnostic(&self, kind: DiagnosticKind, at: TextSize, message: String) -> Diagnostic {
        self.module_at(at.to_usize()).diagnostic(kind, at, message)
    }

    /// A diagnostic at the first word of a line of the file itself.
    pub(crate) fn diagnostic_at_line(&self, kind: DiagnosticKind, line: u32, message: String) -> Diagnostic {
        self.modules[0].diagnostic_at_line(kind, line, message)
    }
}

fn defined_in<'a>(mut body: &'a [Stmt], path: &str) -> Option<&'a ast::StmtFunctionDef> {
    let mut last = None;
    for part in path.split('.') {
        let mut found = None;
        let look = |statement: &'a Stmt| match statement {
            Stmt::FunctionDef(it) if it.name.as_str() == part => found = Some((Some(it), &it.body[..])),
            Stmt::ClassDef(it) if it.name.as_str() == part => found = Some((None, &it.body[..])),
            _ => {}
        };
        each_own(body, look, |_| false);
        (last, body) = found?;
    }
    last
}

fn takes_one_argument(parameters: &ast::Parameters) -> bool {
    let positional = parameters.posonlyargs.len() + parameters.args.len();
    let others_are_optional = parameters.iter_non_variadic_params().skip(1).all(|other| other.default.is_some());
    positional > 0 && others_are_optional
}
