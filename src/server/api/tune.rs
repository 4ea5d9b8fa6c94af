//! Starts, resumes and stops runs, as `tune` does.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::rules::Rules;
use base::units;
use players::{Agent, Heuristic, is_python};
use serde::Deserialize;

use super::player::{PlayerRequest, refuse_other_programs};
use super::{Call, runs, tuned};
use crate::experiment::shipped;
use crate::run::{Limit, Plan, Request};
use crate::server::drafts;
use crate::system::confinement;
use crate::system::fs::Lookup;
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

/// A new run of a shipped experiment, of a file or of a draft. The run keeps its own copy of any Python.
pub fn start(call: &Call) -> Result<()> {
    let request: Timed<String> = call.request()?;
    let source = &request.what;
    confinement::check(Agent::path_in(source).unwrap_or(Path::new(source)))?;
    let named = PlayerRequest { name: source.clone(), rules: request.rules, ..PlayerRequest::default() };
    let player = named.search()?;
    let experiment = shipped::open(source, player.grid_clues())?;
    refuse_other_programs(&experiment.player, &format!("tune2048 tune {}", shell_word(source)))?;
    if experiment.player.heuristic().is_some_and(Heuristic::is_in_an_agent)
        && is_python(source)
        && player.kind.is_none()
    {
        let error =
            Error::input(format!("{source} has a search of its own, and the page cannot watch it to tell which"));
        return Err(error.help(format!(
            "open the file under Write, which asks; or have a terminal find out:\n  tune2048 tune {}",
            shell_word(source)
        )));
    }
    let limit = request.limit()?;
    launch(call, &|| {
        let (experiment, player) = (Some(source.clone()), player.clone());
        let plan = plan(call, in_a_new_folder(Request { experiment, limit, player, ..Request::default() })?)?;
        let _turn = drafts::turn();
        named.draft().map_or(Ok(()), |mut draft| tuned::note_run(&mut draft, &plan.folder))?;
        Ok(plan)
    })
}

pub fn resume(call: &Call) -> Result<()> {
    let request: Timed<PathBuf> = call.request()?;
    let folder = runs::open(&request.what)?;
    refuse_other_programs(&folder.experiment()?.player, &folder.resume_command())?;
    let limit = request.limit()?;
    launch(call, &|| plan(call, Request { out: Some(folder.path().to_owned()), limit, ..Request::default() }))
}

pub fn stop(call: &Call) -> Result<()> {
    let folder = runs::open(&call.request::<PathBuf>()?)?;
    if folder.is_running() {
        folder.request_stop()?;
    }
    call.reply.send(&folder.path())
}

fn plan(call: &Call, request: Request) -> Result<Plan> {
    Request { threads: Some(call.workbench.threads), ..request }.plan()
}

fn launch(call: &Call, plan: &dyn Fn() -> Result<Plan>) -> Result<()> {
    let folder = call.workbench.tuners.start(plan)?;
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
    let folder = if usual.path().is_there() { usual.free_sibling() } else { usual };
    confinement::check(folder.path())?;
    Ok(Request { out: Some(folder.path().to_owned()), ..request })
}
