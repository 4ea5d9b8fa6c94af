//! From what the user asked for to the run that is meant: a new one, or the one that is in the folder.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use base::error::{Error, Result};
use base::parameter::Values;
use base::seed::Seed;

use super::Limit;
use crate::arena::program::Programs;
use crate::arena::{Arena, Threads};
use crate::experiment::{Experiment, Method, Origin, Stop, Subject};
use crate::files::weights_file::WeightsFile;
use crate::files::{Folder, shipped_experiments};
use crate::player::Choice;
use crate::shell::shell_word;

#[derive(Default)]
pub struct Request {
    pub experiment: Option<String>,
    pub out: Option<PathBuf>,
    pub limit: Option<Limit>,
    pub method: Option<Method>,
    pub seed: Option<Seed>,
    pub from: Option<String>,
}

/// A request that has been checked. Nothing is written until it runs.
pub struct Plan {
    pub folder: Folder,
    pub experiment: Experiment,
    pub deadline: Option<SystemTime>,
    /// What `--from` did, and what looks like a slip.
    pub notes: Vec<String>,
}

impl Request {
    pub fn plan(&self) -> Result<Plan> {
        let source = self.experiment.as_deref().unwrap_or(shipped_experiments::DEFAULT);
        let folder = Folder::new(self.out.clone().unwrap_or_else(|| Path::new("runs").join(run_name(source))));
        let saved = folder.saved_experiment()?;
        let (mut experiment, source) = match &saved {
            Some(saved) if self.experiment.is_none() && self.out.is_some() => {
                (saved.clone(), shell_word(folder.experiment_path()))
            }
            _ => (shipped_experiments::open(source)?, shell_word(source)),
        };
        let mut notes = Vec::new();
        if let (Some(Origin::Shipped(name)), Some(saved)) = (&experiment.origin, &saved)
            && shipped_experiments::was_started_with(saved, name)
            && self.has_changed_since(&experiment, saved)?
        {
            notes.push(format!("this run goes on with {name} as it was when the run began; a new --out gets today's"));
            experiment = Experiment { stop: experiment.stop, ..saved.clone() };
        }
        let (mut experiment, parent_notes) = self.with_flags(experiment, saved.as_ref())?;
        notes.extend(parent_notes);
        notes.extend(experiment.remarks());
        if let Some(saved) = saved {
            self.refuse_changes(&saved, &experiment, &source, &folder)?;
            // The order of the parameters is no change, but the checkpoint's vectors are in the saved one.
            experiment = Experiment { stop: experiment.stop, subject: experiment.subject, ..saved };
        }
        let deadline = match self.limit {
            Some(Limit::Deadline(deadline)) => Some(deadline),
            Some(Limit::Generations(generations)) => {
                experiment.stop = Stop { after: None, generations: Some(generations) };
                None
            }
            None => None,
        };
        Ok(Plan { folder, experiment, deadline, notes })
    }

    /// Whether the two differ in anything but the method and the seed, which flags may have set.
    fn has_changed_since(&self, experiment: &Experiment, saved: &Experiment) -> Result<bool> {
        let (wanted, _) = self.with_flags(experiment.clone(), Some(saved))?;
        Ok(Experiment { method: saved.method, seed: saved.seed, ..wanted }.identity() != saved.identity())
    }

    /// Applies `--method`, `--seed` and `--from`, and says what the last did.
    fn with_flags(&self, mut experiment: Experiment, saved: Option<&Experiment>) -> Result<(Experiment, Vec<String>)> {
        experiment.method = self.method.unwrap_or(experiment.method);
        experiment.seed = self.seed.unwrap_or(experiment.seed);
        let mut notes = Vec::new();
        match (&self.from, saved) {
            // The parent may have moved on, or be gone: the run keeps the start that it took then.
            (from, Some(saved @ Experiment { parent: Some(parent), .. }))
                if from.as_ref().is_none_or(|from| from == parent) =>
            {
                experiment.start_from(parent, &saved.start_values());
            }
            (Some(from), _) => {
                let (file, _) = WeightsFile::open(from)?;
                if file.for_program != matches!(experiment.subject, Subject::Program(_)) {
                    let error = Error::input(format!("{from} and this experiment are not for the same sort of player"));
                    return Err(error.help(
                        "start an outside program from its own earlier run, and a built-in player from weights",
                    ));
                }
                notes = experiment.start_from(from, &file.values());
            }
            (None, _) => {}
        }
        Ok((experiment, notes))
    }

    fn refuse_changes(&self, saved: &Experiment, wanted: &Experiment, source: &str, folder: &Folder) -> Result<()> {
        let mut differences = wanted.changes_since(saved);
        if differences.is_empty() {
            return Ok(());
        }
        let mut command = format!("tune2048 tune {source}");
        command.extend(self.method.map(|method| format!(" --method {}", method.name())));
        command.extend(self.seed.map(|seed| format!(" --seed {}", seed.0)));
        let same_sort = std::mem::discriminant(&saved.subject) == std::mem::discriminant(&wanted.subject);
        let from = self.from.as_ref().filter(|&from| saved.parent.as_ref() != Some(from)).map(shell_word);
        command.extend(
            from.or((same_sort && folder.best().exists()).then(|| folder.word())).map(|from| format!(" --from {from}")),
        );
        if self.from.is_some() && saved.parent != self.from {
            differences = vec!["--from starts a new run, which needs a folder of its own".to_owned()];
        }
        if let Some(Limit::Generations(generations)) = self.limit {
            command += &format!(" --generations {generations}");
        }
        let message =
            format!("{} holds a run of another experiment:\n  {}", folder.path().display(), differences.join("\n  "));
        Err(Error::input(message).help(format!(
            "start a new run (without --from, it starts afresh) with\n  {command} --out {}\nor go on with the old one, unchanged, with\n  tune2048 tune --out {}",
            folder.free_sibling().word(),
            folder.word()
        )))
    }
}

fn run_name(source: &str) -> &std::ffi::OsStr {
    let path = Path::new(source);
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    if is_toml { path.file_stem() } else { path.file_name() }.unwrap_or(path.as_os_str())
}

impl Plan {
    /// `cluster` if there is one, and else what plays this experiment's games on this machine.
    pub fn arena(&self, threads: usize, cluster: Option<Box<dyn Arena>>) -> Result<Box<dyn Arena>> {
        match (&self.experiment.subject, cluster) {
            (Subject::BuiltIn(_), Some(cluster)) => Ok(cluster),
            (Subject::BuiltIn(_), None) => Ok(Box::new(Threads::new(threads)?)),
            (Subject::Program(program), None) => Ok(Box::new(Programs::new(program.clone(), threads)?)),
            (Subject::Program(_), Some(_)) => Err(Error::input("a cluster plays only the built-in players")
                .help("tune an outside program without --cluster")),
        }
    }

    /// The weights that this player would use if it were given none, with their name.
    pub(super) fn shipped_weights(&self) -> Option<(String, Values)> {
        let Subject::BuiltIn(spec) = &self.experiment.subject else { return None };
        let settings = spec.settings.clone();
        let chosen = Choice { kind: Some(spec.kind), budget: spec.budget, settings, weights: None }.resolve().ok()?;
        Some((chosen.source?, chosen.spec.values()))
    }

    /// The stop that counts the whole run. A deadline becomes the working time that it leaves room for.
    pub(super) fn stop(&self, worked: f64) -> Stop {
        let Some(deadline) = self.deadline else { return self.experiment.stop };
        let left = deadline.duration_since(SystemTime::now()).unwrap_or_default().as_secs_f64();
        Stop { after: Some(Duration::from_secs((worked + left).round().max(1.0) as u64)), generations: None }
    }
}
