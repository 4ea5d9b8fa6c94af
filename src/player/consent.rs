//! The one rule for code: it runs, or is exported to be run, only if this user has asked for that.
//!
//! A user asks by naming the code's own file or experiment, now or before, or by `--run-python`. Weights and run
//! folders are handed around as data, so naming one of them is not enough.

use std::path::Path;

use base::error::{Error, Result};
use players::discovered::without_terms;
use players::document::Document;
use players::{GridClues, HOW_TO_ALLOW, Loader, Player, PythonFile, shipped, weights_file};

use super::Disk;
use crate::system::ledger::{Ledger, digest};

const NAMED: Ledger = Ledger("named");

/// Python or a command, known by its content.
#[derive(PartialEq)]
pub struct Code {
    /// It covers the place too, which decides what the code imports or starts.
    to_run: String,
    /// Naming a file allows what it imports from its own folder. So this does as well, if its helpers stand there.
    to_run_in_place: Option<String>,
    /// An export runs wherever the user puts it.
    to_export: Option<String>,
}

impl Code {
    pub fn of(player: &Player) -> Option<Self> {
        let Player::Command(command) = player else { return player.python().map(Self::of_python) };
        let mut parts = vec![b"command", command.line.directory.as_os_str().as_encoded_bytes()];
        parts.extend(command.line.words.iter().map(String::as_bytes));
        Some(Self { to_run: digest(&parts), to_run_in_place: None, to_export: None })
    }

    pub fn of_python(python: &PythonFile) -> Self {
        let source = without_terms(&python.source).as_bytes();
        let helpers: Vec<&[u8]> =
            python.own_helpers().flat_map(|(file, text)| [file, text]).map(String::as_bytes).collect();
        let stands_beside = |(name, source): (&String, &String)| {
            Disk.read_python(&Path::new(&python.file).with_file_name(name)).is_ok_and(|helper| helper.source == *source)
        };
        let place: [&[u8]; 3] = [b"python", source, python.file.as_bytes()];
        Self {
            to_run: digest(&[&place[..], &helpers[..]].concat()),
            to_run_in_place: python.own_helpers().all(stands_beside).then(|| digest(&place)),
            to_export: Some(digest(&[&place[..2], &helpers[..]].concat())),
        }
    }

    pub fn was_named(&self) -> bool {
        self.to_run_in_place.iter().chain([&self.to_run]).any(|key| NAMED.get(key).is_some())
    }

    pub fn remember(&self) -> Result<()> {
        self.to_export.iter().chain([&self.to_run]).try_for_each(|key| NAMED.put(key, ""))
    }
}

/// The compiler skips the statements that an evaluation does not need, and Python would run them all.
pub fn check_export(python: &PythonFile) -> Result<()> {
    let own = without_terms(&python.source);
    let is_shipped = |name: &&str| {
        let document = Document::parse(name, Disk.shipped_weights(name).unwrap_or_default());
        let shipped = document.and_then(|document| weights_file::parse(&document, GridClues::default(), &Disk));
        shipped.is_ok_and(|shipped| shipped.player.python().is_some_and(|python| without_terms(&python.source) == own))
    };
    let is_ours = || python.helpers.is_empty() && (own.is_empty() || shipped::NAMES.iter().any(is_shipped));
    let was_named = || Code::of_python(python).to_export.is_some_and(|key| NAMED.get(&key).is_some());
    if python.may_run || was_named() || is_ours() {
        return Ok(());
    }
    let message = format!(
        "these weights hold the Python of {}, which you have never named, and the export would be run with all of it",
        python.name()
    );
    Err(Error::input(message).help(HOW_TO_ALLOW))
}
