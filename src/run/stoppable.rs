//! Lets another process interrupt a run, through the run's folder.

use crate::arena::Watcher;
use crate::folder::Folder;

pub struct Stoppable {
    watcher: Box<dyn Watcher>,
    folder: Folder,
    is_stopped: bool,
}

impl Stoppable {
    pub fn new(watcher: Box<dyn Watcher>, folder: Folder) -> Self {
        Self { watcher, folder, is_stopped: false }
    }
}

impl Watcher for Stoppable {
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String) {
        self.watcher.progress(done, status);
    }

    fn say(&mut self, line: &str) {
        self.watcher.say(line);
    }

    fn warn(&mut self, line: &str) {
        self.watcher.warn(line);
    }

    fn generation(&mut self, row: &dyn Fn() -> String) {
        self.watcher.generation(row);
    }

    fn interrupted(&mut self) -> bool {
        if self.folder.take_stop_request() {
            self.is_stopped = true;
            self.watcher.say("The workbench has asked this run to stop.");
        }
        self.is_stopped || self.watcher.interrupted()
    }
}
