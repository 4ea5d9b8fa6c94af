//! `[heuristic]`, in a weights file or an experiment; and a Python file that stands for such a table.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Values;
use compiler::Script;
use engine::player::Heuristic;
use toml_edit::{Table, value};

use super::document::{Document, Entry};
use super::text_file::read_text;
use crate::discovery::{self, Term};
use crate::heuristic::{EVALUATE, GridClues, Loaded, form_of, unknown_name};

/// What messages call a source that came with no `file`.
const NO_FILE: &str = "heuristic.py";

pub fn is_python(path: impl AsRef<Path>) -> bool {
    path.as_ref().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

/// A file whose `evaluate` is the whole evaluation, with the form of its grid.
pub fn open(path: &Path, clues: GridClues) -> Result<Heuristic> {
    let file = read_file(path)?;
    GridClues { may_run: file.may_run, ..clues }.settle(file)
}

/// Only the text. The user has named the file, so Python may run it.
pub fn read_file(path: &Path) -> Result<Heuristic> {
    let absolute = std::path::absolute(path).map_err(|error| Error::reading(path, &error))?;
    Ok(Heuristic {
        // A stray byte does no harm in a comment, and anywhere else it is then a syntax error.
        source: read_text(path)?.replace(char::REPLACEMENT_CHARACTER, "?"),
        file: absolute.to_string_lossy().into_owned(),
        functions: vec![EVALUATE.to_owned()],
        weights: Values::default(),
        grid: None,
        may_run: true,
    })
}

/// A heuristic with no weights yet, and the entries that give them, each under its whole name: `MATRIX[0][1]`.
pub struct HeuristicTable<'a> {
    pub heuristic: Heuristic,
    pub entries: Vec<(String, Entry<'a>)>,
    /// Only tune2048 itself has a reason to write both `file` and `source`.
    is_a_copy: bool,
}

impl HeuristicTable<'_> {
    /// What an early release wrote has a `format` and no `grid`. It keeps the form that it was tuned with.
    pub fn settle_grid(&mut self, document: &Document, clues: GridClues) -> Result<()> {
        let is_unrecorded = self.is_a_copy && self.heuristic.grid.is_none() && document.entry("format").is_some();
        if !is_unrecorded || clues.named.is_some() {
            self.heuristic = clues.settle(self.heuristic.clone())?;
        }
        Ok(())
    }
}

/// `tables` are the keys under which names may stand. A `file` is looked for in `directory`.
pub fn read<'a>(table: Entry<'a>, tables: &[&'static str], directory: &Path) -> Result<HeuristicTable<'a>> {
    let mut file = None;
    let mut source = None;
    let mut grid = None;
    let mut entries = Vec::new();
    for entry in table.table()? {
        match entry.key() {
            "file" => file = Some(entry),
            "source" => source = Some(entry.text()?),
            "grid" => grid = Some(entry.parse(str::parse)?),
            key if tables.contains(&key) => {
                entry.table_as_typed()?.into_iter().try_for_each(|own| flatten(own.typed_key(), own, &mut entries))?;
            }
            _ => return Err(entry.unknown(["file", "source", "grid"].into_iter().chain(tables.iter().copied()))),
        }
    }
    let is_a_copy = source.is_some() && file.is_some();
    let mut heuristic = match (source, file) {
        // Beside a source, the file only says where that came from.
        (Some(source), file) => {
            let file = file.map_or(Ok(NO_FILE.to_owned()), Entry::text)?;
            Heuristic { source, file, functions: Vec::new(), weights: Values::default(), grid: None, may_run: false }
        }
        (None, Some(file)) => read_file(&directory.join(file.text()?)).map_err(|error| file.blame(error))?,
        (None, None) => {
            let terms: Option<Vec<_>> = entries.iter().map(|(name, _)| Term::named(name)).collect();
            let Some(terms) = terms.filter(|terms| !terms.is_empty()) else {
                let error = Error::input("this heuristic has no `file` and no `source`");
                let help = "add a line such as file = \"mine.py\"; only discovered terms need none";
                return Err(table.blame_key(error.help(help)));
            };
            discovery::heuristic_with(None, &terms)
        }
    };
    heuristic.grid = grid.or(heuristic.grid);

    let script = Loaded::parse(&heuristic)?;
    for (index, (name, entry)) in entries.iter().enumerate() {
        check_name(name, &script).map_err(|error| entry.blame_key(error))?;
        if entries[..index].iter().any(|(earlier, _)| earlier == name) {
            return Err(entry.given_twice(name));
        }
    }
    let is_named = |function: &&str| entries.iter().any(|(name, _)| name == function);
    heuristic.functions = script.functions().into_iter().filter(is_named).map(str::to_owned).collect();
    if heuristic.functions.is_empty() {
        heuristic.functions.push(EVALUATE.to_owned());
    }
    Ok(HeuristicTable { heuristic, entries, is_a_copy })
}

/// A matrix may be given whole, as a list of lists.
fn flatten<'a>(name: &str, entry: Entry<'a>, entries: &mut Vec<(String, Entry<'a>)>) -> Result<()> {
    if !entry.is_list() {
        entries.push((name.to_owned(), entry));
        return Ok(());
    }
    let mut items = entry.list("")?.into_iter().enumerate();
    items.try_for_each(|(index, item)| flatten(&format!("{name}[{index}]"), item, entries))
}

pub fn has(table: Entry, key: &str) -> bool {
    table.table().is_ok_and(|entries| entries.iter().any(|entry| entry.key() == key))
}

pub fn defines(heuristic: &Heuristic, name: &str) -> bool {
    Loaded::parse(heuristic).is_ok_and(|script| check_name(name, &script).is_ok())
}

fn check_name(name: &str, script: &Script) -> Result<()> {
    let constants = script.constants().iter().map(|constant| constant.name.as_str());
    let known: Vec<&str> = script.functions().into_iter().chain(constants).collect();
    if known.contains(&name) { Ok(()) } else { Err(unknown_name("function or constant", name, known.into_iter())) }
}

/// With the source, so that it is whole without the file. `names` go under `key`.
pub fn write(heuristic: &Heuristic, file: &str, key: &str, names: Table) -> Table {
    let mut table = Table::new();
    table["file"] = value(file);
    table.extend(form_of(heuristic).map(|form| ("grid", form.name())));
    table["source"] = value(&heuristic.source);
    if !names.is_empty() {
        table[key] = names.into();
    }
    table
}
