//! Finding Python, and running our own modules in it. They are built in, so the package need not be installed there.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, PipeReader, PipeWriter, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use python_sources::MODULES;

use super::capture::Capture;
use super::child::{Supervised, refuse_if_confined};
use super::sandbox::{self, Sandbox};

/// Reads a line of modules, makes a package of them, and calls `main` of the last.
/// It reads unbuffered, so that what follows the line is left for that module.
/// The working folder leaves the path first, as a file there may be called `json.py`.
const LOADER: &str = "\
import sys
sys.path[:] = [folder for folder in sys.path if folder]
import json, types
sys.modules['_tune2048'] = types.ModuleType('_tune2048')
sys.modules['_tune2048'].__path__ = []
for name, source in json.loads(sys.stdin.buffer.raw.readline()):
    module = sys.modules['_tune2048.' + name] = types.ModuleType('_tune2048.' + name)
    module.__package__ = '_tune2048'
    module.SOURCE = source
    exec(compile(source, name, 'exec'), module.__dict__)
module.main()";

const KEPT_STDERR_BYTES: usize = 2000;

/// The help for an error of [`start_module`].
pub const HOW_TO_INSTALL: &str =
    "install Python 3.10 or later (TUNE2048_PYTHON names it, if it is not the first on the PATH)";

/// Set where this code runs inside Python: that interpreter.
pub static HOST_INTERPRETER: OnceLock<OsString> = OnceLock::new();

/// A virtual environment on Windows has only `python`, and python.org's installer may put only `py` on the PATH.
const NAMES: &[&str] = if cfg!(windows) { &["python", "python3", "py"] } else { &["python3", "python"] };

/// Calls `start` with the interpreter that is meant.
pub fn with_interpreter<T>(start: impl Fn(&OsStr) -> io::Result<T>) -> io::Result<T> {
    static ON_THE_PATH: OnceLock<&str> = OnceLock::new();
    if let Some(python) = std::env::var_os("TUNE2048_PYTHON").or(HOST_INTERPRETER.get().cloned()) {
        return start(&python);
    }
    let name = ON_THE_PATH.get().copied().map_or_else(|| first_that_runs(NAMES), Ok)?;
    start(ON_THE_PATH.get_or_init(|| name).as_ref())
}

/// That a program starts is not enough: Windows and macOS put stubs on the PATH, which only offer to install Python.
fn first_that_runs<'a>(names: &[&'a str]) -> io::Result<&'a str> {
    refuse_if_confined()?;
    let runs = |name: &&str| {
        let answer = Command::new(name).arg("--version").stdin(Stdio::null()).output();
        answer.is_ok_and(|answer| answer.status.success())
    };
    let none = || io::Error::new(io::ErrorKind::NotFound, format!("no working {} is on the PATH", names.join(" or ")));
    names.iter().copied().find(runs).ok_or_else(none)
}

/// A running module. Dropping this ends it.
pub struct Python {
    pub input: PipeWriter,
    pub output: BufReader<PipeReader>,
    pub stderr: Capture,
    pub process: Supervised,
}

/// Where the interpreter that is meant lies, with its packages.
pub struct Installation {
    /// The program itself, and not a script that finds it.
    executable: PathBuf,
    pub folders: Vec<PathBuf>,
}

pub fn installation() -> io::Result<&'static Installation> {
    static FOUND: OnceLock<Installation> = OnceLock::new();
    const QUESTION: &str = "import sys; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path, sep='\\n')";
    if let Some(found) = FOUND.get() {
        return Ok(found);
    }
    refuse_if_confined()?;
    let answer = with_interpreter(|python| {
        Command::new(python).args(["-X", "utf8", "-c", QUESTION]).stdin(Stdio::null()).output()
    })?;
    let lines: Vec<PathBuf> = String::from_utf8_lossy(&answer.stdout).lines().map(PathBuf::from).collect();
    let [executable, environment, base, path @ ..] = &lines[..] else {
        return Err(io::Error::other("it did not say where it is installed"));
    };
    // A virtual environment may be a project's own folder, so only its parts are Python's.
    let parts = [environment, base]
        .into_iter()
        .flat_map(|prefix| ["bin", "lib", "lib64", "pyvenv.cfg"].map(|part| prefix.join(part)));
    let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders =
        parts.chain(path.iter().cloned()).chain(std::env::split_paths(&libraries)).filter(|it| it.is_absolute());
    Ok(FOUND.get_or_init(|| Installation { executable: executable.clone(), folders: folders.collect() }))
}

pub fn start_module(name: &str) -> io::Result<Python> {
    start_module_with(name, None, &|_| {})
}

/// `prepare` may change its environment.
pub fn start_module_with(name: &str, sandbox: Option<&Sandbox>, prepare: &dyn Fn(&mut Command)) -> io::Result<Python> {
    let last = MODULES.iter().position(|(known, _)| *known == name).expect("the module is built in");
    let command = |interpreter: &OsStr| {
        let mut command = Command::new(interpreter);
        command.args(["-B", "-c", LOADER]);
        // Sets are then ordered alike in every game, and no idle threads of numpy's count as CPU time.
        command.env("PYTHONHASHSEED", "0").env("OPENBLAS_NUM_THREADS", "1");
        prepare(&mut command);
        command
    };
    let mut python = match sandbox {
        None => with_interpreter(|interpreter| Python::start(command(interpreter)))?,
        Some(sandbox) => {
            let command = command(installation()?.executable.as_os_str());
            let python = sandbox.around(|| Python::start(command))?;
            sandbox::limit(python.process.id()).map(|()| python)?
        }
    };
    writeln!(python.input, "{}", serde_json::to_string(&MODULES[..=last])?)?;
    Ok(python)
}

impl Python {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let (its_input, input) = io::pipe()?;
        let (output, its_output) = io::pipe()?;
        let (stderr, its_stderr) = Capture::start(KEPT_STDERR_BYTES)?;
        command.stdin(its_input).stdout(its_output).stderr(its_stderr);
        Ok(Self { input, output: BufReader::new(output), stderr, process: Supervised::start(command)? })
    }

    /// For when it has ended.
    pub fn last_words(&self) -> String {
        self.stderr.text().lines().last().unwrap_or("it gave no reason").to_owned()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_stub_that_starts_and_fails_hides_no_later_python() {
        assert_eq!(first_that_runs(&["no-such-python", "false", "true"]).unwrap(), "true");
        assert_eq!(first_that_runs(&["false"]).unwrap_err().to_string(), "no working false is on the PATH");
    }
}
