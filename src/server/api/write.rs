//! What `check` says of the heuristic that is being written.

use base::error::{Error, Result};
use players::{Chosen, Compiled};
use serde::Serialize;

use super::player::PlayerRequest;
use super::{Call, tuned};
use crate::analysis::inspection::{self, Slip};
use crate::arena::Threads;
use crate::experiment::for_python;
use crate::server::reply::Problem;

#[derive(Default, Serialize)]
struct Verdict<'a> {
    /// Why it cannot be played.
    problem: Option<Problem<'a>>,
    terms: Vec<String>,
    /// Which numbers `tune` would tune, and which not.
    notes: Vec<String>,
    slips: Vec<Slip>,
    /// Whether the file has a search of its own.
    is_an_agent: bool,
    /// Which numbers a download has.
    download: String,
}

/// Quick enough for every pause in typing. A mistake in the text is an answer, and no failure of the call.
pub fn check(call: &Call) -> Result<()> {
    match glance(&call.request()?) {
        Ok(verdict) => call.reply.send(&verdict),
        Err(error) => call.reply.send(&Verdict { problem: Some(Problem::of(&error)), ..Verdict::default() }),
    }
}

fn glance(request: &PlayerRequest) -> Result<Verdict<'static>> {
    let Chosen { player: spec, warnings, .. } = request.resolve()?;
    let heuristic = spec.heuristic().ok_or_else(no_heuristic)?;
    let loaded = Compiled::as_written(heuristic)?;
    let parameters = for_python::worth_tuning(&spec, &loaded.constants.guess);
    let tuned: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    Ok(Verdict {
        problem: None,
        terms: spec.summands().into_iter().map(|term| term.name).collect(),
        notes: [warnings, for_python::findings(&spec, &tuned)?].concat(),
        slips: inspection::glance(&spec, &loaded)?,
        is_an_agent: heuristic.is_in_an_agent(),
        download: request
            .draft()
            .map(|draft| tuned::carried_over(&draft, heuristic))
            .transpose()?
            .map(|it| it.sentence)
            .unwrap_or_default(),
    })
}

/// Also plays games without each term, for some seconds.
pub fn inspect(call: &Call) -> Result<()> {
    let chosen = call.request::<PlayerRequest>()?.resolve()?;
    let loaded = Compiled::as_written(chosen.player.heuristic().ok_or_else(no_heuristic)?)?;
    let mut arena = Threads::new(call.workbench.threads)?;
    call.reply.send(&inspection::inspect(&chosen, &loaded, &mut arena, &mut call.watcher())?)
}

fn no_heuristic() -> Error {
    Error::input("this player has no heuristic in Python")
}
