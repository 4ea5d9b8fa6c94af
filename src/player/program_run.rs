//! The run of an outside program, as a side of `eval` and `compare`.

use std::path::Path;

use base::error::{Error, Result};
use engine::player::{Kind, PlayerSpec};

use super::{Choice, Chosen};
use crate::consent::Code;
use crate::experiment::Subject;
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
    if !choice.run_python && !Code::of_program(&program).was_named() {
        return Err(program.never_named(source));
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
