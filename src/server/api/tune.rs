//! Starts, resumes and stops runs, as `tune` does.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::rules::Rules;
use base::units;
use players::document::Document;
use players::{Agent, Choice, Chosen, heuristic_table};
use serde::Deserialize;
use toml_edit::{DocumentMut, Table};

use super::player::{PlayerRequest, refuse_other_programs};
use super::{Call, runs, write};
use crate::experiment::shipped;

use crate::run::{Limit, Request};
use crate::system::confinement;
use crate::system::shell::shell_word;

#[derive(Deserialize)]
struct Timed<T> {
    what: T,
    /// As `--for` takes it. If it is empty, the experiment's own stop holds.
    #[serde(default)]
    time: String,
    /// Of a new run, in place of its experiment's.
    rules: Option<Rules>,
}

impl<T> Timed<T> {
    fn limit(&self) -> Result<Option<Limit>> {
        let time = Some(self.time.trim()).filter(|time| !time.is_empty());
        Ok(time.map(units::duration).transpose()?.map(Limit::lasting))
    }
}

/// A new run of a shipped experiment or of a file.
pub fn start(call: &Call) -> Result<()> {
    let request: Timed<String> = call.request()?;
    let source = &request.what;
    confinement::check(Agent::path_in(source).unwrap_or(Path::new(source)))?;
    let player = Choice { rules: request.rules.map(Rules::named).unwrap_or_default(), ..Choice::default() };
    let experiment = shipped::open(source, player.grid_clues())?;
    refuse_other_programs(&experiment.player, &format!("tune2048 tune {}", shell_word(source)))?;
    let limit = request.limit()?;
    launch(call, &|| {
        in_a_new_folder(Request {
            experiment: Some(source.clone()),
            limit,
            player: player.clone(),
            ..Request::default()
        })
    })
}

/// A new run of the heuristic in the Write view. The run keeps its own copy of the source.
pub fn start_draft(call: &Call) -> Result<()> {
    let request: Timed<PlayerRequest> = call.request()?;
    let heuristic = request.what.draft()?.ok_or_else(write::no_heuristic)?;
    let name = &heuristic.python.name().to_owned();
    let draft = Chosen::from(heuristic).player;
    refuse_other_programs(&draft, &format!("tune2048 tune {}", shell_word(name)))?;
    let mut text = DocumentMut::new();
    text.extend(heuristic_table::write(&draft, "parameters", Table::new()).map(|table| ("heuristic", table)));
    let player = request.what.search()?;
    let experiment = shipped::from_document(&Document::parse(name, &text.to_string())?, player.grid_clues())?;
    let limit = request.limit()?;
    launch(call, &|| {
        let given = Some(experiment.clone());
        in_a_new_folder(Request {
            experiment: Some(name.to_owned()),
            given,
            limit,
            player: player.clone(),
            ..Request::default()
        })
    })
}

pub fn resume(call: &Call) -> Result<()> {
    let request: Timed<PathBuf> = call.request()?;
    let folder = runs::open(&request.what)?;
    refuse_other_programs(&folder.experiment()?.player, &folder.resume_command())?;
    let limit = request.limit()?;
    launch(call, &|| Ok(Request { out: Some(folder.path().to_owned()), limit, ..Request::default() }))
}

pub fn stop(call: &Call) -> Result<()> {
    let folder = runs::open(&call.request::<PathBuf>()?)?;
    if folder.is_running() {
        folder.request_stop()?;
    }
    call.reply.send(&folder.path())
}

fn launch(call: &Call, request: &dyn Fn() -> Result<Request>) -> Result<()> {
    let plan = || Request { threads: Some(call.workbench.threads), ..request()? }.plan();
    let folder = call.workbench.tuners.start(&plan)?;
    let finished = || Error::input("this run is already finished").help("give it more time, such as 5m");
    call.reply.send(&folder.ok_or_else(finished)?.path())
}

/// `runs/NAME`, or the first free folder beside it.
fn in_a_new_folder(request: Request) -> Result<Request> {
    let name =
        Path::new(request.experiment.as_deref().unwrap_or_default()).file_stem().unwrap_or_default().to_string_lossy();
    let name = Some(name.trim_start_matches('.')).filter(|name| !name.is_empty()).unwrap_or("mine");
    let usual =
        Request { experiment: Some(name.to_owned()), player: request.player.clone(), ..Request::default() }.folder();
    confinement::check(usual.path())?;
    let folder = if usual.path().exists() { usual.free_sibling() } else { usual };
    confinement::check(folder.path())?;
    Ok(Request { out: Some(folder.path().to_owned()), ..request })
}
