//! The runs that the page has started. They belong to the server, so they outlive the tab.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};

use base::error::{Error, Result};
use engine::cancel::Cancel;

use crate::arena::Watcher;
use crate::folder::Folder;
use crate::run::Plan;

#[derive(Default)]
pub struct Tuners {
    started: Mutex<Vec<Tuner>>,
    closing: Cancel,
}

struct Tuner {
    folder: Folder,
    thread: JoinHandle<()>,
    failure: Arc<OnceLock<Error>>,
}

impl Tuners {
    fn started(&self) -> MutexGuard<'_, Vec<Tuner>> {
        self.started.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Plans a run, and waits until it has its folder. One begins at a time, so no two plans choose the same folder.
    /// The answer is `None` if the run had been finished before.
    pub fn start(&self, plan: &dyn Fn() -> Result<Plan>) -> Result<Option<Folder>> {
        let mut started = self.started();
        if self.closing.requested() {
            return Err(Error::failure("the server is closing"));
        }
        let plan = plan()?;
        let folder = plan.folder.clone();
        let (under_way, has_begun) = mpsc::channel();
        let watcher = Unattended { under_way: Some(under_way.clone()), closing: self.closing.clone() };
        let failure = Arc::new(OnceLock::new());
        let thread = thread::spawn({
            let failure = Arc::clone(&failure);
            move || {
                if let Err(error) = plan.arena(plan.threads, None).and_then(|arena| plan.run(arena, Box::new(watcher)))
                {
                    failure.get_or_init(|| error);
                }
                drop(under_way);
            }
        });
        if has_begun.recv().is_err() {
            return failure.get().cloned().map_or(Ok(None), Err);
        }
        started.retain(|tuner| tuner.folder.path() != folder.path());
        started.push(Tuner { folder: folder.clone(), thread, failure });
        Ok(Some(folder))
    }

    /// Why the last run that was started in this folder has failed.
    pub fn failure(&self, folder: &Folder) -> Option<String> {
        self.started().iter().find(|tuner| tuner.folder.path() == folder.path())?.failure.get().map(Error::to_string)
    }

    /// Interrupts those that are running, waits until they have saved themselves, and gives their folders.
    pub fn stop_all(&self) -> Vec<Folder> {
        let mut started = self.started();
        started.retain(|tuner| !tuner.thread.is_finished());
        self.closing.request();
        started.drain(..).filter_map(|tuner| tuner.thread.join().ok().map(|()| tuner.folder)).collect()
    }
}

/// What a run says is in its log too, which is what the page shows.
struct Unattended {
    under_way: Option<Sender<()>>,
    closing: Cancel,
}

impl Watcher for Unattended {
    fn progress(&mut self, _: f64, _: &dyn Fn() -> String) {
        if let Some(under_way) = self.under_way.take() {
            let _ = under_way.send(());
        }
    }

    fn say(&mut self, _: &str) {}

    fn warn(&mut self, _: &str) {}

    fn interrupted(&mut self) -> bool {
        self.closing.requested()
    }
}
