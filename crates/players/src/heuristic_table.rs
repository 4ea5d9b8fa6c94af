//! `[heuristic]`, in a weights file or an experiment: the Python of a heuristic or an agent, and its numbers.

use std::collections::BTreeMap;
use std::path::Path;

use base::error::{Error, Result};
use compiler::{Script, is_course_module};
use toml_edit::{Table, value};

use crate::discovered::{DiscoveredTerm, heuristic_with};
use crate::document::{Document, Entry};
use crate::{Compiled, EVALUATE, Evaluator, GridClues, Heuristic, Loader, Player, PythonFile, unknown_name};

/// What messages call a source that came with no `file`.
const NO_FILE: &str = "heuristic.py";

const KEYS: [&str; 6] = ["file", "source", "grid", "function", "helpers", "encodings"];

/// The entries that give the numbers, each under its whole name: `MATRIX[0][1]`.
pub type Numbers<'a> = Vec<(String, Entry<'a>)>;

pub struct Reading<'a> {
    /// The keys under which numbers may stand.
    pub tables: &'a [&'static str],
    /// Where a `file` is looked for.
    pub directory: &'a Path,
    pub clues: GridClues<'a>,
    pub loader: &'a dyn Loader,
}

/// Gives a built-in player the document's heuristic. An agent has its file already.
pub fn read<'a>(document: &'a Document, player: &mut Player, reading: &Reading) -> Result<Numbers<'a>> {
    let Some(table) = document.entry("heuristic") else { return Ok(Vec::new()) };
    let mut numbers = Vec::new();
    for entry in table.table()?.into_iter().filter(|entry| !KEYS.contains(&entry.key())) {
        if !reading.tables.contains(&entry.key()) {
            return Err(entry.unknown(KEYS.iter().chain(reading.tables).copied()));
        }
        entry.table_as_typed()?.into_iter().try_for_each(|own| flatten(own.typed_key(), own, &mut numbers))?;
    }
    match player {
        Player::Agent(agent) => check_names(&numbers, &agent.python.parse()?)?,
        Player::BuiltIn(player) if player.spec.kind.uses_weights() => {
            player.evaluator = Evaluator::Heuristic(read_heuristic(table, document, &numbers, reading)?);
        }
        _ => {
            let error = Error::input(format!("{player} evaluates no boards, so it cannot use a heuristic"));
            return Err(table.blame_key(error.help("choose a player such as alphabeta or expectimax")));
        }
    }
    Ok(numbers)
}

fn read_heuristic(table: Entry, document: &Document, numbers: &Numbers, reading: &Reading) -> Result<Heuristic> {
    let [file, source, grid, function, ..] = KEYS.map(|key| table.get(key));
    let terms: Option<Vec<_>> = numbers.iter().map(|(name, _)| DiscoveredTerm::named(name)).collect();
    let mut heuristic = match terms.filter(|terms| !terms.is_empty() && file.or(source).is_none()) {
        Some(terms) => heuristic_with(None, &terms),
        None => read_python(table, reading.directory, reading.loader)?.into(),
    };
    // Discovered terms would only raise on another size. Whoever sets the player's rules refuses them by name.
    if numbers.iter().all(|(name, _)| DiscoveredTerm::named(name).is_none()) {
        heuristic.python.size = reading.clues.rules.size.unwrap_or_default();
    }
    heuristic.grid = grid.map(|grid| grid.parse(str::parse)).transpose()?.or(heuristic.grid);

    let script = heuristic.python.parse()?;
    check_names(numbers, &script)?;
    let mut weighed = script.functions();
    weighed.retain(|function| numbers.iter().any(|(name, _)| name == function));
    let recorded = function.map(Entry::text).transpose()?;
    let named = reading.clues.function.or(recorded.as_deref());
    if named.is_some() || weighed.is_empty() && !script.functions().contains(&EVALUATE) {
        let clues = GridClues { function: named, ..reading.clues };
        heuristic.functions = vec![clues.function_of(&heuristic.python)?];
        weighed.retain(|&name| name != heuristic.functions[0]);
    } else if !weighed.is_empty() {
        heuristic.functions.clear();
    }
    heuristic.functions.extend(weighed.into_iter().map(str::to_owned));
    // Only tune2048 writes `format`, `file` and `source` together. With no `grid`, that was an early release.
    let keeps_its_guess = document.entry("format").and(file).and(source).is_some() && grid.is_none();
    if !keeps_its_guess || reading.clues.named.is_some() {
        heuristic = reading.clues.settle(heuristic, reading.loader)?;
    }
    // No Python could run what this refuses.
    Compiled::as_written(&heuristic).map(|_| heuristic)
}

pub(crate) fn read_python(table: Entry, directory: &Path, loader: &dyn Loader) -> Result<PythonFile> {
    table.table()?;
    match (table.get("source"), table.get("file")) {
        // Beside a source, the file only says where that came from.
        (Some(source), file) => {
            let file = file.map_or(Ok(NO_FILE.to_owned()), Entry::text)?;
            let helpers = table.get("helpers").map(read_helpers).transpose()?.unwrap_or_default();
            let encodings = table.get("encodings").map(Entry::table_as_typed).transpose()?.unwrap_or_default();
            let encodings = encodings.into_iter().map(|it| Ok((it.typed_key().to_owned(), it.parse(str::parse)?)));
            let encodings = encodings.collect::<Result<_>>()?;
            Ok(PythonFile { source: source.text()?, file, helpers, encodings, ..PythonFile::default() })
        }
        (None, Some(file)) => {
            let python = loader.read_python(&directory.join(file.text()?)).map_err(|error| file.blame(error))?;
            let helpers = table.get("helpers").map(read_helpers).transpose()?.unwrap_or_default();
            Ok(PythonFile { helpers, ..python }.with_neighbours(loader))
        }
        (None, None) => {
            let help = "add a line such as file = \"mine.py\"; only discovered terms need none";
            Err(table.blame_key(Error::input("this heuristic has no `file` and no `source`").help(help)))
        }
    }
}

fn read_helpers(table: Entry) -> Result<BTreeMap<String, String>> {
    let is_module =
        |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let read = |entry: Entry| match entry.typed_key().strip_suffix(".py") {
        Some(name) if is_module(name) && !is_course_module(name) => Ok((entry.typed_key().to_owned(), entry.text()?)),
        _ => {
            let error = Error::input(format!("`{}` is not the file of a module of your own", entry.typed_key()));
            Err(entry.blame_key(error.help("give a name such as \"scoring.py\", in quotes and with no folder")))
        }
    };
    table.table_as_typed()?.into_iter().map(read).collect()
}

/// A matrix may be given whole, as a list of lists.
fn flatten<'a>(name: &str, entry: Entry<'a>, numbers: &mut Numbers<'a>) -> Result<()> {
    if !entry.is_list() {
        numbers.push((name.to_owned(), entry));
        return Ok(());
    }
    let mut items = entry.list("")?.into_iter().enumerate();
    items.try_for_each(|(index, item)| flatten(&format!("{name}[{index}]"), item, numbers))
}

fn check_names(numbers: &Numbers, script: &Script) -> Result<()> {
    for (index, (name, entry)) in numbers.iter().enumerate() {
        check_name(name, script).map_err(|error| entry.blame_key(error))?;
        if numbers[..index].iter().any(|(earlier, _)| earlier == name) {
            return Err(entry.given_twice(name));
        }
    }
    Ok(())
}

/// Refuses a name that is no function and no constant of the file.
pub fn check_name(name: &str, script: &Script) -> Result<()> {
    let constants = script.constants().iter().map(|constant| constant.name.as_str());
    let known: Vec<&str> = script.functions().into_iter().chain(constants).collect();
    let is_a_method = || name.contains('.') && script.whole_name(name).is_ok_and(|whole| whole == name);
    if known.contains(&name) || is_a_method() {
        Ok(())
    } else {
        Err(unknown_name("function or constant", name, known.into_iter()))
    }
}

/// With the source, so that it is whole without the file. `numbers` go under `key`.
pub fn write(player: &Player, key: &str, numbers: Table) -> Option<Table> {
    let python = player.python()?;
    let mut table = Table::new();
    table["file"] = value(&python.file);
    table.extend(player.heuristic().and_then(Heuristic::form).map(|form| ("grid", form.name())));
    table.extend(player.heuristic().and_then(Heuristic::named_function).map(|name| ("function", name)));
    table["source"] = value(&python.source);
    let encodings: Table = python.encodings.iter().map(|(file, encoding)| (file, encoding.to_string())).collect();
    if !encodings.is_empty() {
        table["encodings"] = encodings.into();
    }
    let helpers: Table = python.own_helpers().collect();
    if !helpers.is_empty() {
        table["helpers"] = helpers.into();
    }
    if !numbers.is_empty() {
        table[key] = numbers.into();
    }
    Some(table)
}
