//! What a course's adapter declares. It is read from the adapter's syntax tree, and nothing is run.

use std::sync::{Arc, LazyLock};

use base::error::{Error, Result};
use base::rules::Odds;
use ruff_python_ast::{Expr, Stmt};

use crate::constants::{elements, literal_value};
use crate::limits::on_large_stack;
use crate::{GridForm, SourceModule};

/// Among a file's neighbours, this one holds the source of its adapter, or the name of a shipped one.
pub const ADAPTER: &str = "_course_adapter.py";

static SHIPPED: LazyLock<[Arc<Course>; 5]> = LazyLock::new(|| {
    python_sources::COURSES.map(|source| Arc::new(Course::read(source).expect("the shipped adapters are sound")))
});

#[derive(Debug)]
pub struct Course {
    pub name: String,
    pub source: String,
    /// What the students call the file that they hand in.
    pub files: Vec<String>,
    /// What chooses a move, the most wanted first.
    pub entries: Vec<Entry>,
    pub idle_move: IdleMove,
    pub odds: Odds,
    /// The modules that the course hands out.
    pub skeleton: Vec<String>,
    /// The heuristic's name, if the course fixes it.
    pub(crate) heuristic: Option<String>,
    /// A grid that the compiler has built in. For any other, it reads the adapter.
    pub(crate) grid: Option<GridForm>,
    /// Its functions such as `as_board`, each of which gives a position in one form.
    pub(crate) forms: Vec<String>,
    /// Whether it has its own way to make the student's object.
    pub(crate) makes_the_agent: bool,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Entry {
    /// `*` is any class. A function has none.
    pub class: Option<String>,
    pub function: String,
}

/// What a course does with a move that shifts no tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdleMove {
    Forfeit,
    AskAgain,
    /// A new tile comes all the same. On a full board the game is forfeited.
    Pass,
}

impl Course {
    pub fn shipped() -> &'static [Arc<Self>] {
        &*SHIPPED
    }

    pub fn named(name: &str) -> Option<&'static Arc<Self>> {
        SHIPPED.iter().find(|course| course.name.eq_ignore_ascii_case(name))
    }

    /// From the text of an [`ADAPTER`].
    pub fn of(text: &str) -> Result<Arc<Self>> {
        Self::named(text).cloned().map_or_else(|| Self::read(text).map(Arc::new), Ok)
    }

    fn read(source: &str) -> Result<Self> {
        let module = on_large_stack(|| SourceModule::parse(None, source, 0));
        if let Some(problem) = &module.problem {
            return Err(Error::input(format!("line {}: {}", problem.line, problem.message)).help("correct it there"));
        }
        let declared = Declarations(&module.body);
        let idle_move = match declared.text("IDLE_MOVE")?.as_deref() {
            None | Some("forfeit") => IdleMove::Forfeit,
            Some("ask again") => IdleMove::AskAgain,
            Some("pass") => IdleMove::Pass,
            Some(_) => return Err(misfit("IDLE_MOVE", r#""forfeit", "ask again" or "pass""#)),
        };
        let fours = |value| literal_value(value).ok_or_else(|| misfit("FOURS", "0.5"))?.value.try_into();
        let entries: Vec<Entry> = declared.texts("ENTRIES")?.iter().map(|text| Entry::of(text)).collect();
        if entries.is_empty() {
            return Err(misfit("ENTRIES", r#"["Agent.step"]"#));
        }
        if !declared.value("MOVES").is_some_and(Expr::is_dict_expr) {
            return Err(misfit("MOVES", r#"{0: "up", 1: "down", 2: "left", 3: "right"}"#));
        }
        let functions = || module.body.iter().filter_map(Stmt::as_function_def_stmt).map(|it| it.name.as_str());
        Ok(Self {
            name: declared.text("NAME")?.unwrap_or_else(|| "your course".to_owned()),
            source: source.to_owned(),
            files: declared.texts("FILES")?,
            entries,
            idle_move,
            odds: declared.value("FOURS").map_or(Ok(Odds::USUAL), fours)?,
            skeleton: declared.texts("SKELETON")?,
            heuristic: declared.text("HEURISTIC")?,
            grid: declared.text("GRID")?.map(|name| name.parse()).transpose()?,
            forms: functions().filter(|name| name.starts_with("as_")).map(str::to_owned).collect(),
            makes_the_agent: functions().any(|name| name == "make"),
        })
    }

    pub fn hands_out(&self, module: &str) -> bool {
        self.skeleton.iter().any(|own| own == module)
    }

    /// Whether it is one of the two whose grids the compiler has built in.
    pub fn is_built_in(&self) -> bool {
        self.grid.is_some()
    }
}

impl Entry {
    fn of(text: &str) -> Self {
        let (class, function) = text.split_once('.').map_or((None, text), |(class, method)| (Some(class), method));
        Self { class: class.map(str::to_owned), function: function.to_owned() }
    }

    pub(crate) fn takes_any_class(&self) -> bool {
        self.class.as_deref() == Some("*")
    }
}

impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.class.iter().filter(|_| !self.takes_any_class()).try_for_each(|class| write!(f, "{class}."))?;
        f.write_str(&self.function)
    }
}

/// The top level of an adapter.
struct Declarations<'a>(&'a [Stmt]);

impl Declarations<'_> {
    fn value(&self, name: &str) -> Option<&Expr> {
        let assignments = self.0.iter().rev().filter_map(Stmt::as_assign_stmt);
        let mut own = assignments.filter(|it| it.targets[0].as_name_expr().is_some_and(|target| target.id == name));
        own.next().map(|it| &*it.value)
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        self.value(name).map(|value| text_of(value).ok_or_else(|| misfit(name, "\"some text\""))).transpose()
    }

    fn texts(&self, name: &str) -> Result<Vec<String>> {
        let read = |value| elements(value)?.iter().map(text_of).collect();
        self.value(name).map_or(Some(Vec::new()), read).ok_or_else(|| misfit(name, r#"["one", "another"]"#))
    }
}

fn text_of(value: &Expr) -> Option<String> {
    Some(value.as_string_literal_expr()?.value.to_str().to_owned())
}

fn misfit(name: &str, example: &str) -> Error {
    Error::input(format!("the adapter's `{name}` is missing, or not written out"))
        .help(format!("write it as in {name} = {example}; docs/courses.md has a whole example"))
}
