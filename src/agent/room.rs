//! The private folder in which an agent plays one game, and all else that it may reach from there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use base::error::{Error, Result};
use base::rules::Rules;
use compiler::ADAPTER;
use players::{Agent, PythonFile};
use tempfile::TempDir;

use super::belongings::{Belongings, named_weights};
use crate::system::folders;
use crate::system::ledger::digest;
use crate::system::python::{self, Python};
use crate::system::sandbox::{self, Sandbox};

/// A variable with one of these in its name is not passed on.
const SECRETS: [&str; 6] = ["TOKEN", "PASSWORD", "PASSWD", "CREDENTIAL", "_KEY", "_SECRET"];

/// The variables that tell Python and numba where to write.
const FOR_SCRATCH: [&str; 4] = ["TMPDIR", "TEMP", "TMP", "NUMBA_CACHE_DIR"];

pub fn is_switched_off() -> bool {
    std::env::var_os("TUNE2048_CONFINE").is_some_and(|value| value == "off")
}

/// Says what an agent's code can still do, if that is much.
pub fn warning() -> Option<String> {
    let (reason, gaps) = match is_switched_off() {
        true => ("TUNE2048_CONFINE is off", "do all that you can".to_owned()),
        false => ("this system cannot confine it", sandbox::gaps().join(", ")),
    };
    let advice = "use a recent Linux, a container or a spare account for others' files";
    (!gaps.is_empty()).then(|| format!("the file's code can {gaps}, as {reason}: {advice}"))
}

/// Dropping it removes the folder.
pub struct Room {
    folder: TempDir,
    /// The agent's own, as it is to know it.
    pub file: PathBuf,
}

impl Room {
    /// `tuned` has the sources that are to play.
    pub fn furnish(agent: &Agent, tuned: &PythonFile) -> Result<Self> {
        let failed = |error| Error::writing(&std::env::temp_dir(), &error);
        let folder = tempfile::Builder::new().prefix("tune2048-").tempdir().map_err(failed)?;
        let mut room = Self { folder, file: agent.python.file.clone().into() };
        [room.for_modules(), room.for_scratch()].iter().try_for_each(fs::create_dir).map_err(failed)?;
        if !is_switched_off() || !room.file.parent().is_some_and(Path::is_dir) {
            room.file = room.copy(&Belongings::of(agent)?, tuned).map_err(failed)?;
        }
        Ok(room)
    }

    fn copy(&self, own: &Belongings, tuned: &PythonFile) -> io::Result<PathBuf> {
        let copy = self.folder.path().join("agent");
        let place = |file: &Path| {
            let place = copy.join(file);
            place.parent().map_or(Ok(()), fs::create_dir_all).map(|()| place)
        };
        for file in &own.files {
            // The copy gets no permissions from its original, which may be read-only.
            if let Ok(mut original) = fs::File::open(own.root.join(file)) {
                io::copy(&mut original, &mut fs::File::create(place(file)?)?)?;
            }
        }
        let within = Path::new(&tuned.file).parent().and_then(|folder| folder.strip_prefix(&own.root).ok());
        let file = place(&within.unwrap_or(Path::new("")).join(tuned.name()))?;
        let helpers = tuned.helpers.iter().map(|(name, source)| (&**name, source)).filter(|it| it.0 != ADAPTER);
        for (name, source) in helpers.chain([(tuned.name(), &tuned.source)]) {
            fs::write(file.with_file_name(name), tuned.bytes(name, source))?;
        }
        Ok(file)
    }

    /// Where our own modules are written.
    pub fn for_modules(&self) -> PathBuf {
        self.folder.path().join("modules")
    }

    fn for_scratch(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    /// Starts one of our modules in it.
    pub fn start(&self, module: &str, agent: &Agent) -> io::Result<Python> {
        let sandbox = Sandbox { writable: vec![self.folder.path().to_owned()], ..Sandbox::default() };
        start_confined(module, agent, sandbox, Some(&self.for_scratch()))
    }
}

/// For a heuristic that does not compile. It lives as long as we do, so it gets no copy: it reads its files in place.
/// It writes only into a folder of its own in our cache, as `tempfile` and numba must write somewhere.
pub fn start_beside(module: &str, python: PythonFile) -> io::Result<Python> {
    let agent = Agent::of(&python.into(), Rules::USUAL);
    let own = Belongings::named_by(&agent).map_err(|error| io::Error::other(error.headline()))?;
    let file = &agent.python.file;
    let readable = own.files.iter().map(|file| own.root.join(file)).chain([file.into()]).collect();
    let scratch = folders::cache().ok().map(|cache| cache.join("scratch").join(digest(&[file.as_bytes()])));
    let scratch = scratch.filter(|folder| !is_switched_off() && fs::create_dir_all(folder).is_ok());
    let sandbox = Sandbox { readable, listable: vec![own.root], writable: Vec::from_iter(scratch.clone()) };
    start_confined(module, &agent, sandbox, scratch.as_deref())
}

fn start_confined(module: &str, agent: &Agent, mut sandbox: Sandbox, scratch: Option<&Path>) -> io::Result<Python> {
    let weights = named_weights(agent);
    let ours = [("TUNE2048_TABLES", folders::cache()), ("TUNE2048_DATA", folders::data())];
    let ours = ours.into_iter().filter_map(|(name, folder)| Some((name, std::path::absolute(folder.ok()?).ok()?)));
    let ours: Vec<_> = ours.chain(weights.iter().map(|it| ("TUNE2048_WEIGHTS", it.root.clone()))).collect();
    let prepare = |command: &mut Command| _ = command.envs(ours.iter().cloned());
    if is_switched_off() {
        return python::start_module_with(module, None, &prepare);
    }
    let mut readable: Vec<PathBuf> = ours.iter().map(|(_, path)| path.clone()).collect();
    readable.extend(weights.into_iter().flat_map(|weights| weights.files));
    readable.extend(python::installation()?.folders.iter().cloned());
    // An entry such as `.` in PYTHONPATH would open the teacher's whole folder.
    let private = [std::env::current_dir()?, agent.python.file.clone().into()].map(|it| it.canonicalize().ok());
    readable
        .retain(|path| path.canonicalize().is_ok_and(|path| !private.iter().flatten().any(|it| it.starts_with(&path))));
    sandbox.readable.extend(readable);
    python::start_module_with(module, Some(&sandbox), &|command| {
        prepare(command);
        command.envs(scratch.iter().flat_map(|folder| FOR_SCRATCH.map(|name| (name, folder))));
        for (name, _) in std::env::vars_os() {
            if SECRETS.iter().any(|word| name.to_string_lossy().to_uppercase().contains(word)) {
                command.env_remove(name);
            }
        }
    })
}
