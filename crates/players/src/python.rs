//! A user's Python file, which holds a heuristic or an agent.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use base::error::{Error, Place, Result};
use base::parameter::Values;
use base::rules::Size;
use compiler::{ADAPTER, Diagnostic, Guess, Script, is_course_module};
use serde::{Deserialize, Serialize};

use crate::{Encoding, Loader};

/// How a file that `export --agent` has written begins.
pub const HAND_IN_BEGINS: &str = "# A 2048 agent, written by `tune2048 export --agent`. Fingerprint: ";

pub const HOW_TO_ALLOW: &str =
    "read it in the weights file or in the run's experiment.toml, and if you trust it, add --run-python";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PythonFile {
    pub source: String,
    /// Where the source came from, for messages and for its imports. The file need not exist.
    pub file: String,
    /// The sources of the modules beside it that it imports, by their file names.
    #[serde(default)]
    pub helpers: BTreeMap<String, String>,
    /// Of those of these files that are not plain UTF-8, by their names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub encodings: BTreeMap<String, Encoding>,
    /// Whether real Python may run the source.
    pub may_run: bool,
    /// Of the boards that its functions are given. It follows the player's rules.
    #[serde(default, skip_serializing_if = "Size::is_usual")]
    pub size: Size,
}

/// The numbers that stand in a file.
#[derive(Clone)]
pub struct Constants {
    pub script: Arc<Script>,
    /// Which of them can be tuned, and in what ranges.
    pub guess: Arc<Guess>,
}

pub fn is_python(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

impl PythonFile {
    /// Without its folder.
    pub fn name(&self) -> &str {
        self.file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Whether it is a function of the user's own running Python, which has no file.
    pub fn is_from_memory(&self) -> bool {
        self.file.starts_with('<')
    }

    pub fn parse(&self) -> Result<Script> {
        self.script().map_err(|diagnostic| self.refusal(&diagnostic))
    }

    /// With the adapter and the skeleton of that course, in place of any copies beside the file.
    pub fn for_course(mut self, course: Option<&crate::NamedCourse>) -> Self {
        self.helpers.extend(course.into_iter().flat_map(|course| course.files.clone()));
        self
    }

    /// The helpers that are the user's own work, and not a course's.
    pub fn own_helpers(&self) -> impl Iterator<Item = (&String, &String)> {
        self.helpers.iter().filter(|(file, _)| !is_course_module(file.trim_end_matches(".py")))
    }

    /// With the user's own modules beside the file that it imports, directly or through each other.
    pub fn with_neighbours(self, loader: &dyn Loader) -> Self {
        self.with_imported(|module| !is_course_module(module), loader)
    }

    /// Reads the wanted modules that are not among the helpers yet.
    pub(crate) fn with_imported(mut self, is_wanted: impl Fn(&str) -> bool, loader: &dyn Loader) -> Self {
        let files_of = |source: &String| -> Vec<String> {
            let Ok(script) = Script::parse(source) else { return Vec::new() };
            script.imported_modules().into_iter().filter(|it| is_wanted(it)).map(|it| format!("{it}.py")).collect()
        };
        let mut pending: Vec<String> = self.helpers.values().chain([&self.source]).flat_map(files_of).collect();
        while let Some(name) = pending.pop() {
            if name != self.name()
                && name != ADAPTER
                && !self.helpers.contains_key(&name)
                && let Ok(helper) = loader.read_python(&Path::new(&self.file).with_file_name(&name))
            {
                pending.extend(files_of(&helper.source));
                self.encodings.extend(helper.encodings);
                self.helpers.insert(name, helper.source);
            }
        }
        self
    }

    /// The helper of this name, or else the file itself.
    pub(crate) fn part(&self, helper: Option<&str>) -> Self {
        match helper.and_then(|name| self.helpers.get_key_value(name)) {
            Some((file, source)) => Self { source: source.clone(), file: file.clone(), ..Self::default() },
            None => self.clone(),
        }
    }

    pub(crate) fn refusal(&self, diagnostic: &Diagnostic) -> Error {
        let help = diagnostic.help.as_deref().unwrap_or("correct the file there");
        self.part(diagnostic.file.as_deref()).blame_at(
            diagnostic.line,
            Some(diagnostic.column),
            Error::input(&diagnostic.message).help(help),
        )
    }

    /// Points `error` at a line, or else at the file.
    pub(crate) fn blame(&self, line: Option<u32>, error: Error) -> Error {
        match line {
            Some(line) => self.blame_at(line, None, error),
            None => error.about(self.name()),
        }
    }

    /// From the column, or from the line's first word, to its end.
    fn blame_at(&self, line: u32, column: Option<u32>, error: Error) -> Error {
        let text = self.source.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = text.split_inclusive('\n');
        let line_start: usize = lines.by_ref().take((line as usize).saturating_sub(1)).map(str::len).sum();
        let line = lines.next().unwrap_or_default().trim_end();
        let indent = line.len() - line.trim_start().len();
        let at_column = column.and_then(|column| line.char_indices().nth((column as usize).saturating_sub(1)));
        let start = at_column.map_or(indent, |(at, _)| at);
        let bytes = line_start + start..line_start + line.len();
        error.at(Place { file: self.name().to_owned(), bytes, text })
    }
}

/// The constants to which `numbers` give another value than the file does.
pub(crate) fn changed<'a>(script: &'a Script, numbers: &Values) -> Vec<(&'a str, f64)> {
    let changed = script.constants().iter().filter_map(|constant| {
        let value = numbers.get(&constant.name).filter(|&value| value != constant.value)?;
        Some((constant.name.as_str(), value))
    });
    changed.collect()
}

/// Refuses a name that is not among the `known` ones, some of which are the user's Python.
pub fn unknown_name<'a>(what: &str, name: &str, mut known: impl Iterator<Item = &'a str> + Clone) -> Error {
    let error = Error::unknown(what, name, known.clone());
    match known.find(|other| other.eq_ignore_ascii_case(name)) {
        Some(other) => error.help(format!("Python tells capitals apart: write `{other}`")),
        None => error,
    }
}
