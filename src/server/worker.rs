//! The workbench as the static site runs it: each call in a Web Worker. `web/js` is the other side.

use std::sync::LazyLock;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use serde::Deserialize;

use super::reply::{Reply, error_line};
use super::{Workbench, api};
use crate::arena::{self, Threads, Watcher};
use crate::folder::Folder;
use crate::run::Plan;
use crate::system::ledger::{Ledger, digest};
use crate::system::web::host;

static WORKBENCH: LazyLock<Workbench> = LazyLock::new(|| Workbench {
    folder: None,
    threads: Threads::all_cores(),
    tuners: Tuners,
    rows: Default::default(),
});

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Task {
    Call { name: String, body: String },
    Help,
}

/// Does the one task that the worker has been given. The page cancels a call by ending its worker.
pub fn main() {
    std::panic::set_hook(Box::new(|panic| host::tell(&("panic", panic.to_string()))));
    let Some(Task::Call { name, body }) = host::ask(&["task"]) else { arena::help() };
    let reply = &Reply::new(Cancel::default(), |line| answer(&line));
    let handler = api::find(&name).ok_or_else(|| Error::failure(format!("there is no call `{name}`")));
    if let Err(error) = handler.and_then(|it| it(&api::Call { workbench: &WORKBENCH, body: body.as_bytes(), reply })) {
        answer(&error_line(&error));
    }
}

fn answer(line: &[u8]) -> bool {
    host::ask_with(&["answer"], line);
    true
}

/// Other workers have to know of these too.
const FAILURES: Ledger = Ledger("failures");

pub(super) struct Tuners;

impl Tuners {
    /// Runs to the end. The page has its answer as soon as the run is under way.
    pub fn start(&self, plan: &dyn Fn() -> Result<Plan>) -> Result<Option<Folder>> {
        let plan = plan()?;
        if plan.experiment.recipe().is_some() {
            return Err(crate::player::needs_the_program("learning a network"));
        }
        let folder = plan.folder.clone();
        FAILURES.put(&key(&folder), "")?;
        let watcher = Box::new(Announcer(Some(folder.clone())));
        match plan.arena(plan.threads, None).and_then(|arena| plan.run(arena, watcher)) {
            Ok(conclusion) => Ok((!conclusion.was_finished).then_some(folder)),
            Err(error) => FAILURES.put(&key(&folder), &error.to_string()).and(Err(error)),
        }
    }

    pub fn failure(&self, folder: &Folder) -> Option<String> {
        FAILURES.get(&key(folder)).filter(|reason| !reason.is_empty())
    }
}

fn key(folder: &Folder) -> String {
    digest(&[folder.path().as_os_str().as_encoded_bytes()])
}

struct Announcer(Option<Folder>);

impl Watcher for Announcer {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {
        if let Some(folder) = self.0.take() {
            host::tell(&("answerAndGoOn", folder.path()));
        }
    }

    fn say(&mut self, _: &str) {}

    fn warn(&mut self, _: &str) {}

    fn interrupted(&mut self) -> bool {
        false
    }
}
