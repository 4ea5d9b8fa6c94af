//! The run of an outside program, as a side of `eval` and `compare`.

use std::path::{Component, Path};

use base::error::{Error, Result};
use engine::player::{Kind, PlayerSpec};

use super::{Choice, Chosen};
use crate::experiment::{Program, Subject};
use crate::files::Folder;
use crate::files::weights_file::{BEST, WeightsFile};

/// `None` if the choice names anything else.
pub fn open(choice: &Choice) -> Result<Option<Chosen>> {
    let is_only_named = choice.kind.is_none() && choice.given.is_none();
    let Some(source) = choice.weights.as_deref().filter(|_| is_only_named) else { return Ok(None) };
    let run = Path::new(source.strip_suffix(BEST).unwrap_or(source));
    if !run.join(BEST).is_file() {
        return Ok(None);
    }
    let (file, _) = WeightsFile::open(source)?;
    let experiment = if file.for_program { Folder::new(run.to_owned()).saved_experiment()? } else { None };
    let Some(Subject::Program(program)) = experiment.map(|experiment| experiment.subject) else { return Ok(None) };
    let place = program.directory.display();
    if !choice.run_python && !is_own(run, &program) {
        let error =
            Error::input(format!("{source} was not tuned from this folder, and would run {program} in {place}"));
        return Err(error.help("if you trust it, --run-python allows that"));
    }
    if !program.directory.is_dir() {
        let error = Error::input(format!("{source} runs {program} in {place}, and there is no such folder"));
        return Err(error.help("correct `directory` in the run's experiment.toml"));
    }
    Ok(Some(Chosen {
        spec: PlayerSpec { weights: file.weights, budget: None, ..PlayerSpec::new(Kind::Agent) },
        source: Some(source.to_owned()),
        is_specified: true,
        warnings: vec![format!("{source} runs {program} in {place}, with all your rights")],
        program: Some(program),
    }))
}

/// Whether the run lies where `tune` puts the user's own, or names the working folder by its whole path, which
/// somebody else's run would have to guess.
fn is_own(run: &Path, program: &Program) -> bool {
    let (Ok(here), Ok(run)) = (std::env::current_dir(), std::path::absolute(run)) else { return false };
    let directory = &program.directory;
    // A relative `directory` has been joined to the run's.
    let was_whole = !directory.starts_with(&run) && directory.components().all(|part| part != Component::ParentDir);
    run.parent() == Some(&here.join("runs")) || was_whole && directory.starts_with(here)
}
