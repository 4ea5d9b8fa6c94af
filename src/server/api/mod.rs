//! The page's calls. Each reads its request, and calls the code that a command would.

mod download;
mod lists;
mod play;
mod player;
pub mod runs;
mod score;
mod search;
mod tune;
mod write;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use serde::de::DeserializeOwned;

use super::Workbench;
use super::reply::Reply;
use crate::arena::Watcher;

pub struct Call<'a> {
    pub workbench: &'a Workbench,
    pub body: &'a [u8],
    pub reply: &'a Reply,
}

pub fn find(name: &str) -> Option<fn(&Call) -> Result<()>> {
    Some(match name {
        "lists" => lists::lists,
        "player" => player::describe,
        "board" => play::read_board,
        "turn" => play::turn,
        "score" => score::measure,
        "search" => search::trace,
        "check" => write::check,
        "inspect" => write::inspect,
        "download" => download::download,
        "runs" => runs::list,
        "run" => runs::show,
        "report" => runs::report,
        "compare" => runs::compare,
        "tune" => tune::start,
        "tune-draft" => tune::start_draft,
        "resume" => tune::resume,
        "stop" => tune::stop,
        _ => return None,
    })
}

impl Call<'_> {
    fn request<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.body)
            .map_err(|error| Error::input(format!("the request cannot be read: {error}")).help("load the page again"))
    }

    fn watcher(&self) -> Listener<'_> {
        Listener(&self.reply.cancel)
    }
}

/// Interrupts work when the page no longer waits for it.
struct Listener<'a>(&'a Cancel);

impl Watcher for Listener<'_> {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {}

    fn say(&mut self, _: &str) {}

    fn warn(&mut self, _: &str) {}

    fn interrupted(&mut self) -> bool {
        self.0.requested()
    }
}

/// Refuses what would run someone's code. `command` does it.
fn only_in_a_terminal(reason: &str, command: &str) -> Error {
    Error::input(format!("{reason}, and the workbench starts no other program"))
        .help(format!("if you trust it, give this command in a terminal:\n  {command}"))
}
