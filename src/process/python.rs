//! Finding Python, and running our own modules in it. They are built in, so the package need not be installed there.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufReader, PipeReader, PipeWriter, Write};
use std::process::Command;
use std::sync::OnceLock;

use super::capture::Capture;
use super::child::Supervised;

macro_rules! modules {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../python/tune2048/", $name, ".py")))),*]
    };
}

/// Each comes after those that it imports.
const MODULES: &[(&str, &str)] = modules!["_grid", "_evaluator", "_skeleton", "_agent"];

/// Reads a line of modules, makes a package of them, and calls `main` of the last.
/// It reads unbuffered, so that what follows the line is left for that module.
/// The working folder leaves the path first, as a file there may be called `json.py`.
const LOADER: &str = "\
import sys
sys.path[:] = [folder for folder in sys.path if folder]
import json, types
sys.modules['_tune2048'] = types.ModuleType('_tune2048')
for name, source in json.loads(sys.stdin.buffer.raw.readline()):
    module = sys.modules['_tune2048.' + name] = types.ModuleType('_tune2048.' + name)
    module.__package__ = '_tune2048'
    exec(compile(source, name, 'exec'), module.__dict__)
module.main()";

const KEPT_STDERR_BYTES: usize = 2000;

/// Set where this code runs inside Python: that interpreter.
pub static HOST_INTERPRETER: OnceLock<OsString> = OnceLock::new();

/// Tries `start` on the interpreters that may be meant.
pub fn with_interpreter<T>(start: impl Fn(&OsStr) -> io::Result<T>) -> io::Result<T> {
    match std::env::var_os("TUNE2048_PYTHON").or(HOST_INTERPRETER.get().cloned()) {
        Some(python) => start(&python),
        None => start("python3".as_ref()).or_else(|_| start("python".as_ref())),
    }
}

/// A running module. Dropping this ends it.
pub struct Python {
    pub input: PipeWriter,
    pub output: BufReader<PipeReader>,
    stderr: Capture,
    _process: Supervised,
}

pub fn start_module(name: &str) -> io::Result<Python> {
    let last = MODULES.iter().position(|(known, _)| *known == name).expect("the module is built in");
    with_interpreter(|interpreter| {
        let (its_input, mut input) = io::pipe()?;
        let (output, its_output) = io::pipe()?;
        let (stderr, its_stderr) = Capture::start(KEPT_STDERR_BYTES)?;
        let mut command = Command::new(interpreter);
        command.args(["-B", "-c", LOADER]).stdin(its_input).stdout(its_output).stderr(its_stderr);
        // Sets are then ordered alike in every game, and no idle threads of numpy's count as CPU time.
        command.env("PYTHONHASHSEED", "0").env("OPENBLAS_NUM_THREADS", "1");
        let process = Supervised::start(command)?;
        writeln!(input, "{}", serde_json::to_string(&MODULES[..=last])?)?;
        Ok(Python { input, output: BufReader::new(output), stderr, _process: process })
    })
}

impl Python {
    /// For when it has ended.
    pub fn last_words(&self) -> String {
        self.stderr.text().lines().last().unwrap_or("it gave no reason").to_owned()
    }
}
