//! The run folders, read as `log`, `report` and `compare` read them, whichever process writes them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use base::error::{Error, Result};
use base::seed::Seed;
use players::Choice;
use serde::Serialize;
use tuner::Objective;
use tuner::stats::Estimate;

use super::Call;
use super::player::{PlayerRequest, refuse_other_programs};
use crate::analysis::lineup;
use crate::arena::Threads;
use crate::arena::league::Format;
use crate::folder::Folder;
use crate::report::{self, RunView, league_table};
use crate::server::catalogue::Catalogue;
use crate::system::{confinement, fs};

/// As many as the charts have plain colours for.
const MOST_COMPARED: usize = 9;
const MOST_GAMES: u64 = 2000;

#[derive(Clone, Default, Serialize)]
struct Row {
    path: String,
    state: String,
    is_running: bool,
    player: String,
    headline: String,
    has_gained: bool,
    objective: String,
    champion: Option<Estimate>,
    generation: u64,
    work: String,
    /// From 0 to 1.
    done: f64,
    /// For a run that the workbench cannot go on with: the command that does.
    command: Option<String>,
    /// Why it cannot be read, or has failed.
    trouble: Option<String>,
}

/// Tells whether a folder has changed.
#[derive(PartialEq)]
struct Stamp {
    /// Each file with its time and its length. A table file or `best.toml` may be changed after the run has ended.
    files: BTreeMap<PathBuf, Option<(SystemTime, u64)>>,
    is_running: bool,
}

/// The row of each folder, as a night's log is too long to be read every second.
#[derive(Default)]
pub struct Rows(Mutex<HashMap<PathBuf, (Stamp, Row)>>);

/// A run under the working folder, none of whose files lead out of it.
pub fn open(path: &Path) -> Result<Folder> {
    confinement::check_folder(path)?;
    let folder = Folder::open(path)?;
    confinement::check_folder(folder.path()).map(|()| folder)
}

pub fn list(call: &Call) -> Result<()> {
    let mut runs = Catalogue::scan().runs;
    // The newest first. A run writes its experiment at each start.
    runs.sort_by_cached_key(|run| std::cmp::Reverse(modified(&run.experiment_path())));
    call.reply.send(&runs.iter().map(|run| row(call, run.path())).collect::<Vec<_>>())
}

pub fn show(call: &Call) -> Result<()> {
    call.reply.send(&row(call, &call.request::<PathBuf>()?))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn row(call: &Call, path: &Path) -> Row {
    let read = open(path).and_then(|folder| {
        let row = call.workbench.rows.of(&folder)?;
        let failure = call.workbench.tuners.failure(&folder).filter(|_| !row.is_running);
        Ok(Row { trouble: failure, ..row })
    });
    let row = read.unwrap_or_else(|error| Row {
        state: "unreadable".to_owned(),
        trouble: Some(error.to_string()),
        ..Row::default()
    });
    Row { path: path.display().to_string(), ..row }
}

impl Rows {
    fn of(&self, folder: &Folder) -> Result<Row> {
        let paths = fs::read_dir(folder.path()).into_iter().flatten().flatten().map(|entry| entry.path());
        let state = |path: &Path| Some((modified(path)?, fs::metadata(path).ok()?.len()));
        let stamp =
            Stamp { files: paths.map(|path| (path.clone(), state(&path))).collect(), is_running: folder.is_running() };
        let mut rows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, row)) = rows.get(folder.path()).filter(|(known, _)| *known == stamp) {
            return Ok(row.clone());
        }
        let row = Row::of(&RunView::read(folder)?.0);
        rows.insert(folder.path().to_owned(), (stamp, row.clone()));
        Ok(row)
    }
}

impl Row {
    fn of(view: &RunView) -> Self {
        let RunView { experiment, history, .. } = view;
        let by_time = experiment.stop.after.map(|after| history.counters.seconds / after.as_secs_f64());
        let by_generations = experiment.stop.generations.map(|last| history.generation as f64 / last as f64);
        let command = view.folder.resume_command();
        Self {
            // A run holds its folder a little before its log says so, and a little longer.
            state: if view.running { "running".to_owned() } else { view.state().to_string() },
            is_running: view.running,
            player: experiment.player.to_string(),
            headline: view.headline(),
            has_gained: view.has_worked(),
            objective: experiment.objective.label(),
            champion: view.quotable().map(|known| known.champion).filter(|champion| champion.ci95.is_some()),
            generation: history.generation,
            work: view.work(),
            done: by_time.into_iter().chain(by_generations).fold(0.0, f64::max).min(1.0),
            command: refuse_other_programs(&experiment.player, &command).err().map(|_| command),
            ..Self::default()
        }
    }
}

fn chosen_runs(call: &Call) -> Result<Vec<Folder>> {
    let paths: Vec<PathBuf> = call.request()?;
    if !(1..=MOST_COMPARED).contains(&paths.len()) {
        return Err(Error::input(format!("choose from 1 to {MOST_COMPARED} runs")));
    }
    paths.iter().map(|path| open(path)).collect()
}

/// The body of the offline report, about one run or several.
pub fn report(call: &Call) -> Result<()> {
    let read = |folder: &Folder| RunView::read(folder).map(|(view, _)| view);
    let views: Vec<RunView> = chosen_runs(call)?.iter().map(read).collect::<Result<_>>()?;
    call.reply.send(&report::run_body(&views).into_string())
}

/// The learning curve alone.
pub fn curve(call: &Call) -> Result<()> {
    let (view, _) = RunView::read(&open(&call.request::<PathBuf>()?)?)?;
    call.reply.send(&report::learning_curve(&view).into_string())
}

/// Has the champions play new games, until their order is clear: by the runs' objective, if they share one.
pub fn compare(call: &Call) -> Result<()> {
    let folders = chosen_runs(call)?;
    let objectives: Vec<Objective> =
        folders.iter().map(|folder| Ok(folder.experiment()?.objective)).collect::<Result<_>>()?;
    let shared = objectives.iter().all(|&objective| objective == objectives[0]).then_some(objectives[0]);
    let mut sides = Vec::new();
    for folder in folders {
        let name = folder.path().display().to_string();
        PlayerRequest { name: name.clone(), ..PlayerRequest::default() }.resolve()?;
        sides.push((name.clone(), Choice { weights: Some(name), ..Choice::default() }));
    }
    let watcher = &mut call.watcher();
    let mut league = lineup(sides, &Choice::default(), shared.unwrap_or(Objective::MeanScore), watcher, &|_| None)?;
    let format = Format { cap: MOST_GAMES, full: false, play_identical: false, seed: Seed(1) };
    league.play(&format, &mut Threads::new(call.workbench.threads)?, watcher, &mut |_, _, _| Ok(()))?;
    let page = maud::html! {
        p.soft { "On new games" }
        @for (index, line) in league_table::verdict(&league).lines().enumerate() {
            @if index == 0 { h3 { (line) } } @else { p { (line) } }
        }
        @if league.games() > 0 { (league_table::table(&league).html()) }
    };
    call.reply.send(&page.into_string())
}
