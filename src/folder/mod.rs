//! The files of one run, each with its format.

pub mod best;
mod checkpoint;
pub mod event;
pub mod evidence;
mod history;
mod lock;
pub mod log;
mod migration;
pub mod proof;
mod table_list;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::error::{Cause, Error, Result};
pub use checkpoint::Checkpoint;
pub use event::Counters;
pub use history::History;
pub use lock::Lock;
use players::NetworkFile;
pub use table_list::TableList;

use self::event::Reason;
use crate::experiment::{Experiment, shipped};
use crate::files::Journal;
use crate::player::{BEST, network_file};
use crate::system::atomic;
use crate::system::fs::{self, Lookup};
use crate::system::shell::shell_word;
use crate::system::text_file::read_text;

/// The first line of a run's experiment, which tells it from a user's own file of that name.
const MARK: &str =
    "# The experiment of this run, written by tune2048 with every default filled in. Change only [stop] here.\n";

pub(super) fn network_name(generation: u64) -> String {
    format!("network-{generation}.{}", network_file::ENDING)
}

/// Renames a file that is in a run's way and is not the run's own, and gives the warning that says so.
pub fn set_aside(path: &Path) -> Result<String> {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let mut names = (1..).map(|number| path.with_extension(format!("kept-{number}.{ending}")));
    let kept = names.find(|name| !name.is_there()).unwrap_or_default();
    atomic::rename(path, &kept).map_err(|error| Error::writing(&kept, &error))?;
    Ok(format!("{} was not as this run left it: it is kept as {}", path.display(), kept.display()))
}

#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// A run to read, named by its folder or by a file in it.
    pub fn open(path: &Path) -> Result<Self> {
        let is_inside = path.is_a_file() && path.file_name().is_some_and(|name| name == "log.jsonl");
        let folder = Self::new(if is_inside { path.with_file_name(".") } else { path.to_owned() });
        if !folder.experiment_path().is_a_file() {
            let error =
                Error::new(Cause::Unreadable, format!("{} is not a run: it has no experiment.toml", path.display()));
            return Err(error.help(match folder.best().is_a_file() {
                true => "put that file back; its best.toml can still be played, exported or given to --from",
                false => "name a folder that `tune2048 tune` has written, such as runs/quick",
            }));
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// For a command that the user is to paste.
    pub fn word(&self) -> String {
        let word = shell_word(&self.0);
        if word.starts_with('-') { format!("./{word}") } else { word }
    }

    /// Goes on with the run, up to the stop that it was last given.
    pub fn resume_command(&self) -> String {
        format!("tune2048 tune --out {}", self.word())
    }

    pub fn name(&self) -> String {
        let path = self.0.canonicalize().unwrap_or(self.0.clone());
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn experiment_path(&self) -> PathBuf {
        self.0.join("experiment.toml")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("log.jsonl")
    }

    pub fn best(&self) -> PathBuf {
        self.0.join(BEST)
    }

    pub fn report(&self) -> PathBuf {
        self.0.join("report.html")
    }

    pub fn journal(&self) -> PathBuf {
        self.0.join("games.jsonl")
    }

    pub fn proof(&self) -> PathBuf {
        self.0.join("proof.json")
    }

    /// The folder of the proof's finished games.
    pub fn proof_games(&self) -> PathBuf {
        self.0.join("proof-games")
    }

    /// The network as it was after a generation. That of generation 0 is the run's start.
    pub fn network(&self, generation: u64) -> PathBuf {
        self.0.join(network_name(generation))
    }

    /// What a learner needs beside that network, to go on.
    pub fn learner(&self, generation: u64) -> PathBuf {
        self.0.join(format!("learner-{generation}.state"))
    }

    pub fn table_list(&self) -> TableList {
        TableList::read(self.0.join("tables.json"))
    }

    /// That of the network that the run saved after a generation. Runs of the first releases know only their start's.
    pub fn recorded_checksum(&self, experiment: &Experiment, generation: u64) -> Option<u32> {
        let start = experiment.player.network().filter(|_| generation == 0).map(|start| start.checksum);
        start.or_else(|| self.table_list().checksum(&self.network(generation)))
    }

    /// The network that the run saved after a generation. Any other in its place is refused.
    pub fn identify(&self, experiment: &Experiment, generation: u64) -> Result<NetworkFile> {
        let found = network_file::identify(network_file::find(&network_name(generation), &self.0)?)?;
        match self.recorded_checksum(experiment, generation) {
            Some(recorded) if recorded != found.checksum => Err(self.swapped(&self.network(generation))),
            _ => Ok(found),
        }
    }

    pub fn swapped(&self, table: &Path) -> Error {
        Error::input(format!("{} is not the file that this run wrote: it has been replaced", table.display()))
            .help("put the old file back; or start a new run, and give a network's .ntuple file to --from")
    }

    /// The generations for which a network or a learner lies in the folder, whoever wrote it.
    fn generations_with_tables(&self) -> BTreeSet<u64> {
        let generation = |entry: fs::DirEntry| entry.path().file_stem()?.to_str()?.split_once('-')?.1.parse().ok();
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(generation).collect()
    }

    /// The generations whose networks the run has saved, and not yet deleted.
    pub fn own_networks(&self) -> Vec<u64> {
        let list = self.table_list();
        let is_listed = |&generation: &u64| list.checksum(&self.network(generation)).is_some();
        self.generations_with_tables().into_iter().filter(is_listed).collect()
    }

    /// The networks and learners that the run has written, but for those that are named.
    pub fn own_tables_other_than(&self, kept: &[PathBuf]) -> Vec<PathBuf> {
        let list = self.table_list();
        let generations = self.generations_with_tables().into_iter();
        let tables = generations.flat_map(|generation| [self.network(generation), self.learner(generation)]);
        tables.filter(|table| !kept.contains(table) && list.is_own(table)).collect()
    }

    /// The table files that a learning run needs to go on from this checkpoint.
    pub fn tables_of(&self, checkpoint: &Checkpoint) -> Vec<PathBuf> {
        let generation = checkpoint.generation();
        let networks = checkpoint.winners().chain([0, generation]).map(|kept| self.network(kept));
        networks.chain((generation > 0).then(|| self.learner(generation))).collect()
    }

    fn checkpoints(&self) -> [PathBuf; 2] {
        [self.0.join("checkpoint.json"), self.0.join("checkpoint.previous.json")]
    }

    pub fn experiment(&self) -> Result<Experiment> {
        Ok(migration::experiment(shipped::read(&self.experiment_path())?, &self.name()))
    }

    /// The experiment of the run that is here, `None` if the folder is free, and an error if it holds anything else.
    pub fn saved_experiment(&self) -> Result<Option<Experiment>> {
        let is_marked = || read_text(&self.experiment_path()).is_ok_and(|text| text.starts_with(MARK.trim_end()));
        if self.experiment_path().is_a_file() && (is_marked() || self.checkpoints().iter().any(|path| path.is_there()))
        {
            return self.experiment().map(Some);
        }
        let is_foreign = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_empty_log = entry.path() == self.log() && entry.metadata().is_ok_and(|metadata| metadata.len() == 0);
            !([lock::LOCK, lock::OWNER, lock::STOP, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"]
                .contains(&name.as_str())
                || name.ends_with(atomic::PARTIAL)
                || is_empty_log)
        };
        let problem = match fs::read_dir(&self.0).map(|entries| entries.flatten().find(is_foreign)) {
            Ok(Some(entry)) => format!("holds {}, and no run", entry.file_name().to_string_lossy()),
            Err(_) if self.0.is_a_file() => "is a file".to_owned(),
            _ => return Ok(None),
        };
        Err(Error::input(format!("{} {problem}", self.0.display()))
            .help("nothing was changed: name a new or empty folder with --out"))
    }

    pub fn save_experiment(&self, experiment: &Experiment) -> Result<()> {
        atomic::replace(&self.experiment_path(), &format!("{MARK}{}", experiment.to_toml()))
    }

    /// Whether the run's own starting numbers failed, so that it holds nothing to keep.
    pub fn failed_at_once(&self, experiment: &Experiment) -> bool {
        let failed = |history: &History| history.ending == Some(Reason::Failed) && history.generation == 0;
        experiment.player.python().is_some()
            && History::read(self).is_ok_and(|(history, _)| failed(&history))
            && best::is_accounted_for(self, experiment, [experiment.start()])
    }

    /// Makes room for a new run, if the one that is here [failed at once](Self::failed_at_once).
    pub fn clear_failed_run(&self) -> Result<()> {
        if !self.saved_experiment()?.is_some_and(|saved| self.failed_at_once(&saved)) {
            return Ok(());
        }
        // The log goes last, as it is what tells of the failure.
        let journal = Some(self.journal()).filter(|journal| !Journal::is_foreign(journal));
        let files = self.checkpoints().into_iter().chain(journal).chain([self.best(), self.log()]);
        files
            .filter(|file| file.is_there())
            .try_for_each(|file| fs::remove_file(&file).map_err(|error| Error::writing(&file, &error)))
    }

    pub fn is_running(&self) -> bool {
        lock::is_held(&self.0)
    }

    /// Asks the tuner that is running here, in whatever process, to save and stop.
    pub fn request_stop(&self) -> Result<()> {
        fs::write(self.0.join(lock::STOP), "").map_err(|error| Error::writing(&self.0, &error))
    }

    pub fn take_stop_request(&self) -> bool {
        fs::remove_file(self.0.join(lock::STOP)).is_ok()
    }

    /// The newest checkpoint that is sound, with a warning if that is not the last one.
    pub fn checkpoint(&self, experiment: &Experiment) -> Result<(Option<Checkpoint>, Option<String>)> {
        let [current, previous] = self.checkpoints();
        if let Some(checkpoint) = Checkpoint::read(&current, experiment)? {
            return Ok((Some(checkpoint), None));
        }
        if let Some(checkpoint) = Checkpoint::read(&previous, experiment)? {
            let warning = format!("{} is damaged: going on from the checkpoint before it", current.display());
            return Ok((Some(checkpoint), current.is_there().then_some(warning)));
        }
        let holds_the_start = best::is_accounted_for(self, experiment, [experiment.start()]);
        if holds_the_start && History::read(self)?.0.champions.is_empty() {
            return Ok((None, current.is_there().then(|| format!("{} is damaged: starting again", current.display()))));
        }
        let message = format!("{} is damaged or missing, and so is the one before it", current.display());
        Err(Error::input(message).help(format!(
            "the champion is safe; start a new run there: tune2048 tune {} --from {} --out {}",
            shell_word(self.experiment_path()),
            self.word(),
            self.free_sibling().word()
        )))
    }

    /// `keep_last` is false if the last one may be damaged, and must not push out the one before it.
    pub fn save_checkpoint(&self, checkpoint: &Checkpoint, keep_last: bool) -> Result<()> {
        let [current, previous] = self.checkpoints();
        let json = serde_json::to_string(checkpoint).expect("a checkpoint has only string keys");
        atomic::replace_keeping(&current, &json, keep_last.then_some(&previous))
    }

    /// A folder beside this one that does not exist yet.
    pub fn free_sibling(&self) -> Self {
        let base = if self.0.file_name().is_some() { self.0.clone() } else { Path::new("runs").join(self.name()) };
        let mut paths = (2..).map(|number| base.with_file_name(format!("{}-{number}", self.name())));
        Self(paths.find(|path| !path.is_there()).unwrap_or_default())
    }
}
