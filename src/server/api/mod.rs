//! The page's calls. Each reads its request, and calls the code that a command would.

mod download;
mod draft;
mod games;
mod lists;
mod play;
mod player;
pub mod runs;
mod score;
mod search;
mod tune;
mod tuned;
mod write;

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use serde::de::DeserializeOwned;

use super::Workbench;
use super::reply::Reply;
use crate::arena::Watcher;
use crate::system::clock::Instant;

/// How often the page hears of work that is under way.
const SEND_EVERY: Duration = Duration::from_millis(150);

pub struct Call<'a> {
    pub workbench: &'a Workbench,
    pub body: &'a [u8],
    pub reply: &'a Reply<'a>,
}

pub fn find(name: &str) -> Option<fn(&Call) -> Result<()>> {
    Some(match name {
        "lists" => lists::lists,
        "player" => player::describe,
        "board" => play::read_board,
        "turn" => play::turn,
        "game" => games::open,
        "keep-game" => games::keep,
        "game-text" => games::text,
        "review" => games::review,
        "score" => score::measure,
        "search" => search::trace,
        "check" => write::check,
        "inspect" => write::inspect,
        "draft" => draft::open,
        "keep-draft" => draft::keep,
        "add-draft" => draft::add,
        "adopt" => draft::adopt,
        "download" => download::download,
        "runs" => runs::list,
        "run" => runs::show,
        "curve" => runs::curve,
        "report" => runs::report,
        "compare" => runs::compare,
        "tune" => tune::start,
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
        Listener { reply: self.reply, last_sent: Instant::now() }
    }
}

/// With slashes on every system, so that the page can compare paths as text.
pub fn page_path(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Tells the page how far work has come, and interrupts it when the page no longer waits.
struct Listener<'a> {
    reply: &'a Reply<'a>,
    last_sent: Instant,
}

impl Watcher for Listener<'_> {
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String) {
        if self.last_sent.elapsed() >= SEND_EVERY {
            self.last_sent = Instant::now();
            // If nobody listens, the call has been cancelled too.
            let _ = self.reply.send(&serde_json::json!({ "progress": { "done": done, "status": status() } }));
        }
    }

    fn say(&mut self, _: &str) {}

    fn warn(&mut self, _: &str) {}

    fn interrupted(&mut self) -> bool {
        self.reply.cancel.requested()
    }
}

const INSTALL: &str = if cfg!(target_family = "wasm") { "download it, install tune2048, and " } else { "" };

/// Refuses what would run someone's code. `command` does it.
fn only_in_a_terminal(reason: &str, command: &str) -> Error {
    Error::input(format!("{reason}, and the workbench starts no other program"))
        .help(format!("if you trust it, {INSTALL}give this command in a terminal:\n  {command}"))
}
