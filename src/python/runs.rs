//! `tune` and `read_log`.

use std::path::PathBuf;
use std::rc::Rc;

use base::error::{Error, Result};
use base::rules::NamedRules;
use base::units;
use players::document::Document;
use players::{Choice, GridClues};
use pyo3::prelude::*;

use super::cluster::{cluster, threads};
use super::errors::{EXPERIMENT_DICT, Raised};
use super::listener::watched;
use crate::arena::Watcher;
use crate::experiment::shipped;
use crate::folder::Folder;
use crate::report::run_table;
use crate::run::{Limit, Request};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TuneOptions {
    /// A path or a shipped name; or, beside a `document`, what the run is called.
    experiment: Option<String>,
    /// An experiment file, as JSON.
    document: Option<String>,
    out: Option<PathBuf>,
    generations: Option<String>,
    time: Option<String>,
    proof: Option<String>,
    method: Option<String>,
    seed: Option<String>,
    start_from: Option<String>,
    player: Option<String>,
    grid: Option<String>,
    size: Option<String>,
    fours: Option<String>,
    threads: Option<String>,
    run_python: bool,
}

#[pyfunction]
#[pyo3(signature = (options, link, callback = None))]
pub fn tune(
    py: Python<'_>,
    options: TuneOptions,
    link: Option<Py<PyAny>>,
    callback: Option<Py<PyAny>>,
) -> Result<String, Raised> {
    watched(py, |mut listener| {
        listener.callback = callback.map(Rc::new);
        let limit = match (options.generations, options.time) {
            (Some(_), Some(_)) => {
                return Err(Error::input("a run has one stop").help("give `generations` or `time`, not both"));
            }
            (Some(generations), None) => Some(Limit::Generations(units::generations(&generations)?)),
            (None, time) => time.as_deref().map(units::duration).transpose()?.map(Limit::lasting),
        };
        let grid = options.grid.as_deref().map(str::parse).transpose()?;
        let rules = NamedRules::parse(options.size.as_deref(), options.fours.as_deref())?;
        let player =
            Choice { grid, rules, ..options.player.as_deref().map(str::parse).transpose()?.unwrap_or_default() };
        let (experiment, out) = (options.experiment.clone(), options.out.clone());
        let folder = Request { experiment, out, player: player.clone(), ..Request::default() }.folder();
        let read = |text| {
            let saved = folder.saved_experiment()?;
            let clues = GridClues {
                named: grid,
                function: None,
                course: None,
                earlier: saved.as_ref().and_then(|saved| saved.player.heuristic()),
                may_run: true,
                rules,
            };
            shipped::from_document(&Document::parse(EXPERIMENT_DICT, text)?, clues)
        };
        let plan = Request {
            experiment: options.experiment,
            given: options.document.as_deref().map(read).transpose()?,
            out: options.out,
            limit,
            proof: options.proof.as_deref().map(units::pause).transpose()?,
            method: options.method.as_deref().map(str::parse).transpose()?,
            seed: options.seed.as_deref().map(units::seed).transpose()?,
            from: options.start_from,
            player,
            threads: Some(threads(options.threads.as_deref())?),
            run_python: options.run_python,
        }
        .plan()?;
        let arena = plan.arena(threads(options.threads.as_deref())?, cluster(link, &listener))?;
        Ok(plan.run(arena, Box::new(listener))?.view.json())
    })
}

#[pyfunction]
pub fn read_log(py: Python<'_>, run: PathBuf, candidates: bool) -> Result<Vec<String>, Raised> {
    watched(py, |mut listener| {
        let mut rows = Vec::new();
        let read = if candidates { run_table::candidate_rows } else { run_table::rows };
        let warning = read(&Folder::open(&run)?, &mut |row| {
            rows.push(serde_json::Value::Object(row).to_string());
            if rows.len() % 256 == 0 && listener.interrupted() { Err(Error::interrupted()) } else { Ok(()) }
        })?;
        warning.iter().for_each(|warning| listener.warn(warning));
        Ok(rows)
    })
}
