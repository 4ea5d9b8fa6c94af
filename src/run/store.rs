//! Keeps a run's folder so that a kill at any moment loses seconds.
//!
//! The checkpoint is the truth. The log is synced before it, so it never lacks a generation that the checkpoint has;
//! what it has beyond that is cut off on resume and played again, with the same result.

use std::path::Path;
use std::time::Duration;

use base::error::Result;
use tuner::{Contender, Record};

use crate::experiment::Experiment;
use crate::files::Journal;
use crate::folder::best::{self, BestFile, Holding};
use crate::folder::event::Event;
use crate::folder::log;
use crate::folder::proof::Proof;
use crate::folder::{Checkpoint, Folder, History, Lock, set_aside};
use crate::report::{self, RunView};
use crate::system::atomic;
use crate::system::clock::Instant;
use crate::system::fs::{self, Lookup};

const SAVE_EVERY: Duration = Duration::from_secs(1);
const REPORT_EVERY: Duration = Duration::from_secs(3);

/// A disk that refuses to write is tried again for this long: while the run goes on, and when it ends.
const PATIENCE: Duration = Duration::from_secs(300);
const LAST_PATIENCE: Duration = Duration::from_secs(3);

pub struct Store {
    folder: Folder,
    experiment: Experiment,
    lock: Lock,
    log: log::Writer,
    history: History,
    best: BestFile,
    pub journal: Journal,
    /// The record of the last whole step, which may not be on the disk yet.
    pub checkpoint: Checkpoint,
    /// Perhaps of an earlier champion.
    pub proof: Option<Proof>,
    /// The games finished since that step.
    pub games_ahead: u64,
    /// False while the checkpoint on the disk may be damaged, and must not push out the one before it.
    keep_last: bool,
    /// In a learning run: the generation whose tables are on the disk. No later checkpoint may be saved.
    tables_saved_after: Option<u64>,
    last_save: Instant,
    last_report: Instant,
    failing_since: Option<Instant>,
    report_failed: bool,
    /// For the runner to pass on.
    pub warnings: Vec<String>,
}

impl Store {
    /// Cuts the log back to the checkpoint. `damage` is the warning if that is not the last one that was saved.
    pub fn open(
        folder: Folder,
        experiment: Experiment,
        mut lock: Lock,
        checkpoint: Checkpoint,
        damage: Option<String>,
    ) -> Result<Self> {
        // `best.toml` may be a step ahead of the checkpoint, and then only the part of the log that is to go has it.
        let (whole_log, _) = History::read(&folder)?;
        let logged = whole_log.champions.iter().map(|champion| champion.contender(&experiment));
        let published = checkpoint.published();
        let networks = folder.own_networks().into_iter().filter(|_| experiment.recipe().is_some());
        let records = [&published.start, published.champion()];
        let known = logged.chain(records.map(|record| experiment.contender(&record.weights, record.generation)));
        let known = known.chain(networks.map(Contender::Network));
        let best = BestFile::new(folder.best(), best::is_accounted_for(&folder, &experiment, known));
        let not_a_journal = Journal::is_foreign(&folder.journal()).then(|| set_aside(&folder.journal())).transpose()?;

        let generation = checkpoint.generation();
        let (log, last_logged) = log::Writer::resume(&folder.log(), generation)?;
        let (history, skipped) = History::read(&folder)?;
        let gap = (last_logged < generation).then(|| {
            format!("{} ends at generation {last_logged}, and the run is at {generation}", folder.log().display())
        });
        Ok(Self {
            keep_last: damage.is_none(),
            tables_saved_after: experiment.recipe().map(|_| generation),
            warnings: [lock.warning.take(), damage, gap, skipped, not_a_journal].into_iter().flatten().collect(),
            journal: Journal::open(folder.journal()),
            proof: Proof::read(&folder),
            folder,
            experiment,
            lock,
            log,
            history,
            best,
            checkpoint,
            games_ahead: 0,
            last_save: Instant::now(),
            last_report: Instant::now(),
            failing_since: None,
            report_failed: false,
        })
    }

    pub fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Whether the last try to save worked.
    pub fn is_saved(&self) -> bool {
        self.failing_since.is_none()
    }

    /// For a run that is about to play.
    pub fn begin(&mut self) -> Result<()> {
        self.folder.save_experiment(&self.experiment)?;
        // The checkpoint comes before any other file, so a folder that has those has one.
        self.folder.save_checkpoint(&self.checkpoint, self.keep_last)?;
        self.keep_last = true;
        Ok(())
    }

    pub fn log(&mut self, event: Event) {
        self.log.add(&event);
        self.history.add(event);
    }

    /// Writes the log's new lines, and whatever else is due.
    pub fn keep_up(&mut self, has_news: bool) -> Result<()> {
        if self.last_save.elapsed() >= SAVE_EVERY {
            self.save_soon()?;
        } else if has_news && self.failing_since.is_none() {
            self.lock.check()?;
            // A failure shows at the next save, which tries again.
            let _ = self.log.flush();
        }
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.write_report(true)?;
        }
        Ok(())
    }

    /// Saves, or else puts it off: a night's work is not given up for one refusal.
    pub fn save_soon(&mut self) -> Result<()> {
        self.lock.check()?;
        let Err(error) = self.save() else {
            self.failing_since = None;
            return Ok(());
        };
        if self.failing_since.is_none() {
            self.warnings.push(format!("{}; the run goes on, and tries again", error.headline()));
        }
        if self.failing_since.get_or_insert_with(Instant::now).elapsed() < PATIENCE { Ok(()) } else { Err(error) }
    }

    /// The last save.
    pub fn close(&mut self) -> Result<()> {
        let began = Instant::now();
        loop {
            self.lock.check()?;
            match self.save() {
                Err(_) if began.elapsed() < LAST_PATIENCE => std::thread::sleep(Duration::from_millis(200)),
                saved => return saved.and_then(|()| self.write_report(false)),
            }
        }
    }

    fn save(&mut self) -> Result<()> {
        self.last_save = Instant::now();
        self.log.sync()?;
        if !self.has_its_tables() {
            return Ok(());
        }
        self.folder.save_checkpoint(&self.checkpoint, self.keep_last)?;
        self.journal.save()?;
        self.write_best()?;
        self.remove_old_tables()
    }

    /// Whether the disk has all that the checkpoint needs.
    pub fn has_its_tables(&self) -> bool {
        self.tables_saved_after.is_none_or(|generation| generation == self.checkpoint.generation())
    }

    pub fn check_lock(&self) -> Result<()> {
        self.lock.check()
    }

    /// For a table file that the run is about to write.
    pub fn make_room_for(&mut self, table: &Path) -> Result<()> {
        if table.is_there() && !self.folder.table_list().is_own(table) {
            self.warnings.push(set_aside(table)?);
        }
        Ok(())
    }

    /// For one that it has written.
    pub fn list_as_own(&mut self, table: &Path) -> Result<()> {
        let mut list = self.folder.table_list();
        if list.is_foreign {
            self.warnings.push(set_aside(list.path())?);
        }
        list.add(table)
    }

    /// Lists the tables that a learning run begins with: a new run's start, or all of a run that has no list yet.
    pub fn list_first_tables(&mut self) -> Result<()> {
        let list = self.folder.table_list();
        let tables = self.folder.tables_of(&self.checkpoint).into_iter().filter(|_| self.tables_saved_after.is_some());
        let unlisted: Vec<_> = tables.filter(|table| table.is_there() && list.checksum(table).is_none()).collect();
        unlisted.iter().try_for_each(|table| self.list_as_own(table))
    }

    pub fn tables_are_saved(&mut self) -> Result<()> {
        self.tables_saved_after = Some(self.checkpoint.generation());
        self.save_soon()
    }

    /// The checkpoint is saved once more first, so that the one before it needs no other tables.
    fn remove_old_tables(&mut self) -> Result<()> {
        if self.tables_saved_after.is_none() {
            return Ok(());
        }
        let old = self.folder.own_tables_other_than(&self.folder.tables_of(&self.checkpoint));
        if !old.is_empty() {
            self.folder.save_checkpoint(&self.checkpoint, true)?;
        }
        // One that stays behind only takes up room.
        old.iter().for_each(|path| drop(fs::remove_file(path)));
        Ok(())
    }

    /// Of the last generation's games.
    pub fn last_mean(&self) -> f64 {
        self.history.generations().next_back().map_or(0.0, |(generation, _)| generation.mean)
    }

    pub fn write_best(&mut self) -> Result<()> {
        self.warnings.extend(self.best.set_aside_foreign_weights()?);
        self.best.write(&self.best_text())
    }

    /// The verdict is still to be told, so a disk that refuses is only warned of.
    pub fn save_proof(&mut self, proof: Proof) -> Result<()> {
        self.lock.check()?;
        self.warnings.extend(proof.write(&self.folder).unwrap_or_else(|error| Some(error.headline())));
        self.proof = Some(proof);
        self.write_report(false)
    }

    fn best_text(&self) -> String {
        let newer = self.newer_tables().map(|generation| Record::new(Default::default(), generation));
        let shown = newer.unwrap_or_else(|| self.checkpoint.champion());
        let contender = self.experiment.contender(&shown.weights, shown.generation);
        best::text(&contender, &shown.evidence, &self.folder, &self.experiment, &self.checkpoint.fingerprint)
    }

    /// The last saved tables, unless a check has had its say on them. Learning nearly always gains, and a run may be
    /// stopped at any moment, so `best.toml` names them at once, with no evidence.
    fn newer_tables(&self) -> Option<u64> {
        let (generation, recipe) = self.tables_saved_after.zip(self.experiment.recipe())?;
        let is_newer = generation > self.checkpoint.published().champion().generation;
        (is_newer && !self.checkpoint.has_judged(generation, recipe.moves)).then_some(generation)
    }

    /// The page can be made again from the log, so no run ends for the want of it.
    pub fn write_report(&mut self, running: bool) -> Result<()> {
        self.last_report = Instant::now();
        let page = self.page(running);
        self.lock.check()?;
        if let Err(error) = self.replace_report(&page)
            && !std::mem::replace(&mut self.report_failed, true)
        {
            self.warnings.push(format!("{}; `tune2048 report {}` writes it", error.headline(), self.folder.word()));
        }
        Ok(())
    }

    fn replace_report(&mut self, page: &str) -> Result<()> {
        let path = self.folder.report();
        if fs::read(&path).is_ok_and(|old| !old.is_empty() && !report::is_run_page(&String::from_utf8_lossy(&old))) {
            self.warnings.push(set_aside(&path)?);
        }
        atomic::replace(&path, page)
    }

    /// The history is lent, as a copy of it would cost as much as the page.
    fn page(&mut self, running: bool) -> String {
        let history = std::mem::take(&mut self.history);
        let mut view = RunView { history, ..self.view(running) };
        if running {
            // Its clocks go on inside a generation, of which the log knows nothing yet.
            view.history.counters = self.checkpoint.counters;
        }
        let page = report::run_page(std::slice::from_ref(&view));
        self.history = view.history;
        page
    }

    pub fn view(&self, running: bool) -> RunView {
        RunView {
            folder: self.folder.clone(),
            experiment: self.experiment.clone(),
            history: self.history.clone(),
            best: self.best_text(),
            holding: self.newer_tables().map_or(Holding::Champion, Holding::NewerTables),
            proof: self.proof.clone(),
            running,
            is_kept_up: running,
            games_ahead: self.games_ahead,
        }
    }
}
