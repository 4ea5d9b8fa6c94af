//! A small network in plain Python: its table file as text, and the code that reads it.

use base::error::{Error, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use players::NetworkFile;

use super::section::{self, Section};
use crate::player::{network_file, networks};
use crate::system::memory;

/// Of the table file. The Python file is a third larger.
const MAX_BYTES: u64 = 4 << 20;

const TITLE: &str = r#""""A learned evaluation of 2048 boards, written by `tune2048 export --python`.

evaluate(board) takes four rows of four tile values, with 0 for an empty cell, right after a slide and before the new
tile. It gives the points that are still to come, so a search must add those that its moves score.
"""

"#;

const TABLE_LINE: &str = "TABLE_FILE = ";

/// Whether a file that we wrote, and that nobody has edited, has a network in it.
pub fn is_carried_in(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(TABLE_LINE))
}

/// They define `points_to_come`, and need `table` from the rules.
pub fn sections(network: &NetworkFile) -> Result<[Section; 2]> {
    let Some(bytes) = network_file::bytes_up_to(network, MAX_BYTES)? else {
        let message =
            format!("{} is over {}, which is too large for plain Python", network.file, memory::size(MAX_BYTES));
        return Err(Error::input(message).help(
            "with the Python package, a skeleton needs one line: `from tune2048.course import PlayerAI` (or \
             `find_best_move`), with TUNE2048_WEIGHTS set to these weights; or export the shipped `network`",
        ));
    };
    // The Python checks nothing.
    networks::load(network)?;
    let text = format!("{TABLE_LINE}\"{}\"", BASE64_STANDARD.encode(bytes));
    Ok([
        Section::new("The network's table file, as one long line", text),
        Section::of_file(include_str!("template/network.py")),
    ])
}

/// What `export --python` writes.
pub fn evaluation(network: &NetworkFile) -> Result<String> {
    let mut all = vec![Section::of_file(include_str!("template/rules.py"))];
    all.extend(sections(network)?);
    Ok(format!("{TITLE}{}\n\nevaluate = points_to_come\n", section::join(&all)))
}
