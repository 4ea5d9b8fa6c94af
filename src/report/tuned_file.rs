//! The user's own Python with the champion's numbers: links that hold the files, and the command that writes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

use super::RunView;
use crate::folder::best::Holding;
use crate::hand_in::python_export::{self, File};
use crate::system::shell::shell_word;

/// Those in which the numbers stand. There are none if the run has no Python, or if `export` would refuse it.
fn files(view: &RunView) -> Vec<File> {
    let champion = view.experiment.player_of(&view.published());
    let files = champion.python().and_then(|_| python_export::files(&champion).ok());
    files.into_iter().flatten().filter(|file| file.is_tuned).collect()
}

pub fn links(view: &RunView) -> Markup {
    let is_offered = view.holding == Holding::Champion && !view.experiment.discovers();
    let files = if is_offered { files(view) } else { Vec::new() };
    let address = |file: &File| format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&file.bytes));
    html! { @if !files.is_empty() { p {
        span.soft { "Your Python, with the champion's numbers" }
        @for file in &files { a download=(file.name) href=(address(file)) { "Download " (file.name) } }
    } } }
}

/// A module keeps its name, so it needs a folder.
pub fn command(view: &RunView) -> Option<String> {
    let name = view.experiment.player.python()?.name();
    let has_modules = files(view).iter().any(|file| file.name != name);
    let out = if has_modules { "tuned".to_owned() } else { shell_word(format!("tuned_{name}")) };
    Some(format!("tune2048 export {} --python --out {out}", view.folder.word()))
}
