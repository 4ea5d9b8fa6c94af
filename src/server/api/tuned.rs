//! Carries a run's numbers over to the draft that it tuned, whose text may have been edited since.

use base::error::Result;
use base::parameter::Values;
use players::{GridClues, Heuristic, PythonFile};

use super::runs;
use crate::experiment::{Experiment, for_python::by_variable};
use crate::folder::Folder;
use crate::player;
use crate::server::drafts::{Draft, TunedBy};
use crate::system::ledger::digest;

fn digest_of(python: &PythonFile) -> String {
    digest(&[python.source.as_bytes()])
}

pub fn note_run(draft: &mut Draft, folder: &Folder) -> Result<()> {
    draft.notes.run = Some(TunedBy { path: folder.path().to_owned(), digest: digest_of(&draft.python()?) });
    draft.save_notes()
}

/// `None` also if the folder holds another run by now.
pub fn run_of(draft: &Draft) -> Option<(Folder, Experiment)> {
    let run = draft.notes.run.as_ref()?;
    let folder = runs::open(&run.path).ok()?;
    let experiment = folder.experiment().ok()?;
    (digest_of(experiment.player.python()?) == run.digest).then_some((folder, experiment))
}

pub struct Carried {
    pub numbers: Values,
    /// For the user: which numbers a download has.
    pub sentence: String,
}

/// A number is carried over by its name, unless the user has typed another one in its place.
pub fn carried_over(draft: &Draft, now: &Heuristic) -> Result<Carried> {
    let run = run_of(draft);
    let Some((folder, experiment, then)) =
        run.as_ref().and_then(|(it, plan)| Some((it, plan, plan.player.heuristic()?)))
    else {
        let sentence = "The download has the numbers that are in the text.".to_owned();
        return Ok(Carried { numbers: Values::default(), sentence });
    };
    let path = folder.path().display().to_string();
    let champion = player::open(&path, GridClues::default())?.chosen.player;
    let (before, after) = (then.constants()?.script, now.constants()?.script);
    let written = |script: &compiler::Script, name: &str| {
        script.constants().iter().find(|constant| constant.name == name).map(|constant| constant.value)
    };
    let tuned = champion.heuristic().into_iter().flat_map(|it| it.weights.iter());
    let (kept, edited): (Vec<_>, Vec<_>) = tuned
        .filter(|(name, _)| written(&before, name).is_some())
        .partition(|(name, _)| written(&before, name) == written(&after, name));

    let mut sentence = match kept.is_empty() {
        true => format!("The download has none of the numbers of {path}."),
        false => format!("The download has the numbers of the champion of {path}, tuned for {}.", experiment.player),
    };
    if !edited.is_empty() {
        let names = by_variable(edited.iter().map(|(name, _)| *name));
        sentence += &format!(" You have edited {names} since, so there the text holds.");
    }
    Ok(Carried { numbers: kept.into_iter().collect(), sentence })
}
