//! Tells which function of a student's whole file is the heuristic. docs/heuristic-language.md states the rule.

use ruff_text_size::{Ranged, TextSize};
use serde::Serialize;

use crate::limits::on_large_stack;
use crate::names::Bindings;
use crate::outline::{CallExpr, Outline};
use crate::{Diagnostic, DiagnosticKind, Program, Script};

/// The heuristic of a file that is no agent.
const EVALUATE: &str = "evaluate";

const NAMING: &str = "name it with --function, or with `function` under [heuristic]";

impl Script {
    /// The functions that the file's search may value its boards with, by their whole names.
    pub fn heuristic_candidates(&self) -> Vec<String> {
        if let Some(name) = self.declared_heuristic() {
            return vec![name.to_owned()];
        }
        let sorts = on_large_stack(|| Outline::of(self).leaves());
        if sorts[0].len() == 1 {
            return sorts[0].clone();
        }
        for names in sorts {
            let (mut sound, mut broken) = (Vec::new(), Vec::new());
            for name in names {
                match self.compile(&[&name]) {
                    Ok(program) if !rates_the_board(&program) => {}
                    Err(refusal) if refusal.kind == DiagnosticKind::Broken => broken.push(name),
                    _ => sound.push(name),
                }
            }
            // Compiling a broken one tells the user what is wrong with it.
            if let Some(names) = [sound, broken].into_iter().find(|names| !names.is_empty()) {
                return names;
            }
        }
        Vec::new()
    }

    /// The whole name of the heuristic. `named` is what the user has called it, if anything.
    pub fn find_heuristic(&self, named: Option<&str>) -> Result<String, Diagnostic> {
        let name = match named {
            Some(name) => self.whole_name(name)?,
            None if self.entry_points().is_empty() => return Ok(EVALUATE.to_owned()),
            None => self.only_candidate()?,
        };
        if self.entry_points().is_empty() {
            return Ok(name);
        }
        // Real Python would run such a function with its state frozen, so it is refused altogether.
        match self.compile(&[&name]) {
            Err(refusal) if refusal.kind == DiagnosticKind::SearchState => Err(refusal),
            Err(refusal) if refusal.python_may_run_it() => {
                let state =
                    on_large_stack(|| Outline::of(self).likely_state(&name).map(|(at, it)| self.search_state(at, it)));
                state.map_or(Ok(name), Err)
            }
            _ => Ok(name),
        }
    }

    /// Those that the file imports, and that may be the user's own.
    fn absent_modules(&self) -> Vec<&str> {
        const LIBRARIES: &str = "__future__ abc collections copy dataclasses enum functools heapq itertools math multiprocessing \
        numba numpy operator os random statistics sys time typing";
        let is_known = |name: &str| {
            LIBRARIES.split(' ').any(|library| library == name)
                || self.mover().is_some_and(|mover| mover.course.hands_out(name))
                || self.modules().iter().any(|module| module.file == Some(format!("{name}.py")))
        };
        self.imported_modules().into_iter().filter(|name| !is_known(name)).collect()
    }

    fn only_candidate(&self) -> Result<String, Diagnostic> {
        let candidates = self.heuristic_candidates();
        // The heuristic may be in a neighbour that could not be read.
        if let Some(problem) = self.modules().iter().find_map(|it| it.problem.clone()).filter(|_| candidates.is_empty())
        {
            return Err(problem);
        }
        let has_evaluate = self.functions().contains(&EVALUATE);
        let (at, message, help) = match &candidates[..] {
            [only] => return Ok(only.clone()),
            _ if has_evaluate && (candidates.is_empty() || candidates.iter().any(|name| name == EVALUATE)) => {
                return Ok(EVALUATE.to_owned());
            }
            [] => (
                0.into(),
                "the search of this file calls no function that gives a board a value".to_owned(),
                match self.absent_modules().first() {
                    Some(module) => format!(
                        "it imports `{module}`, and {module}.py is not beside it: if the heuristic is in there, add that file; or else {NAMING}"
                    ),
                    None => format!("if it has one, {NAMING}"),
                },
            ),
            [first, ..] => (
                self.function_start(first),
                format!("the heuristic cannot be told: it may be {}", candidates.join(" or ")),
                format!("{NAMING}, as in --function {first}"),
            ),
        };
        Err(self.diagnostic(DiagnosticKind::Ambiguous, at, message).with_help(&help))
    }

    /// `PlayerAI.rate` for `rate`, and `Rater.__call__` for `Rater`.
    pub fn whole_name(&self, name: &str) -> Result<String, Diagnostic> {
        let mut all: Vec<String> = on_large_stack(|| {
            let outline = Outline::of(self);
            let lambdas = outline.leaves().into_iter().flatten();
            outline.functions.iter().map(|function| function.name.clone()).chain(lambdas).collect()
        });
        all.sort();
        all.dedup();
        let ends_so = |whole: &&String| {
            let called = whole.strip_suffix(".__call__").into_iter().chain([whole.as_str()]);
            called.into_iter().any(|whole| whole == name || whole.ends_with(&format!(".{name}")))
        };
        let matching: Vec<&str> = all.iter().filter(ends_so).map(String::as_str).collect();
        let (at, message, help) = match matching[..] {
            _ if matching.contains(&name) => return Ok(name.to_owned()),
            [only] => return Ok(only.to_owned()),
            [] if Bindings::of_block(self.body()).names.contains(name) => return Ok(name.to_owned()),
            [] => (0.into(), format!("the file has no function `{name}`"), all.join(", ")),
            [first, ..] => {
                (self.function_start(first), format!("several functions are called `{name}`"), matching.join(", "))
            }
        };
        let help =
            if help.is_empty() { format!("write `def {name}(grid):`") } else { format!("name one of these: {help}") };
        Err(self.diagnostic(DiagnosticKind::Broken, at, message).with_help(&help))
    }

    /// How to call a function on a board, as `_call.py` reads it.
    pub fn call_for_python<'a>(&'a self, function: &'a str) -> impl Serialize + 'a {
        on_large_stack(|| Outline::of(self).call_of(function))
    }

    /// Whether `function(grid)`, at the end of the file itself, gives the value.
    pub fn is_called_plainly(&self, function: &str) -> bool {
        on_large_stack(|| {
            let call = Outline::of(self).call_of(function);
            let takes_the_board =
                matches!(&call.result, CallExpr::Call(_, given) if matches!(given[..], [(_, CallExpr::Board)]));
            takes_the_board && !function.contains('.') && call.item.is_none() && call.setups.is_empty()
        })
    }

    pub(crate) fn search_state(&self, at: TextSize, name: &str) -> Diagnostic {
        let message = format!("the heuristic's value depends on `{name}`, which the search changes here");
        self.diagnostic(DiagnosticKind::SearchState, at, message)
            .with_help("work it out from the board inside the heuristic")
    }

    pub(crate) fn check_callable(&self, name: &str) -> Result<(), Diagnostic> {
        let functions = self.functions();
        let broken =
            |at, message, help: &str| Err(self.diagnostic(DiagnosticKind::Broken, at, message).with_help(help));
        let outline = Outline::of(self);
        if outline.course_form(name).is_some() || name.contains('.') && outline.named(name).is_some() {
            return Ok(());
        }
        if self.definition(name).is_some() && !functions.contains(&name) {
            let message = format!("`{name}` cannot be called with just a grid");
            return broken(self.function_start(name), message, &format!("write `def {name}(grid):`"));
        }
        if Bindings::of_block(self.body()).names.contains(name) {
            return Ok(());
        }
        let message = format!("the file has no top-level function `{name}`");
        let is_in_a_function = |whole: &str| {
            whole.rsplit_once('.').is_some_and(|(outer, _)| outline.functions.iter().any(|it| it.name == outer))
        };
        match outline.functions.iter().find(|function| function.syntax.name.as_str() == name) {
            Some(inner) if is_in_a_function(&inner.name) => {
                broken(inner.syntax.name.start(), message, "move this one out of the function around it")
            }
            Some(inner) => {
                broken(inner.syntax.name.start(), message, &format!("name this one with --function {}", inner.name))
            }
            None if functions.is_empty() => broken(0.into(), message, &format!("write `def {name}(grid):`")),
            None => broken(
                0.into(),
                message,
                &format!("rename one of these, or name it with --function: {}", functions.join(", ")),
            ),
        }
    }
}

/// A test of the board, such as whether the game is over, does not.
fn rates_the_board(program: &Program) -> bool {
    let facts = program.graph.facts(program.functions[0].value);
    facts.cells != 0 && !facts.is_condition()
}
