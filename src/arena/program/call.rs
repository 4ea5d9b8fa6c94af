//! One call of an outside program, from its start to its end, and why it may not start.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use base::units::exact_duration;
use engine::cancel::Cancel;
use players::CommandLine;

use super::protocol::{self, Answer};
use crate::player::command_files;
use crate::system::capture::Capture;
use crate::system::child::Supervised;

const MAX_STDOUT_BYTES: usize = 1 << 24;
const KEPT_STDERR_BYTES: usize = 2000;

/// If a look at the program comes later than this, the tuner was suspended, which is no fault of the program's.
const LONGEST_LOOK: Duration = Duration::from_millis(500);

pub struct Call {
    pub result: CallResult,
    pub time: Duration,
    pub stderr: Capture,
}

pub enum CallResult {
    Answered(Answer),
    /// With what the program did wrong, worded to follow its name.
    Failed(String),
    Cancelled,
}

pub fn call(program: &CommandLine, request: &str, games: usize, cancel: &Cancel) -> Result<Call> {
    let broken = |error| Error::failure(format!("cannot run {program}: {error}"));
    let (stdout, stdout_pipe) = Capture::start(MAX_STDOUT_BYTES).map_err(broken)?;
    let (stderr, stderr_pipe) = Capture::start(KEPT_STDERR_BYTES).map_err(broken)?;
    let mut command = Command::new(command_files::executable(program));
    command.args(&program.words[1..]).current_dir(&program.directory);
    command.stdin(input_file(request).map_err(broken)?).stdout(stdout_pipe).stderr(stderr_pipe);
    let mut child = Supervised::start(command).map_err(|error| start_error(program, &error))?;

    let time_limit = program.timeout.saturating_mul(games as u32);
    let mut time = Duration::ZERO;
    let mut last_look = Instant::now();
    let result = loop {
        if let Some(status) = child.exit_status().map_err(broken)? {
            // Whatever it has left running holds its stdout open.
            drop(child);
            break result_of(status, &stdout, games);
        }
        if stdout.is_full() {
            break flooded();
        }
        if time > time_limit {
            break CallResult::Failed(format!("ran past its `timeout` of {} a game", exact_duration(program.timeout)));
        }
        if cancel.requested() {
            break CallResult::Cancelled;
        }
        std::thread::sleep((time / 50).clamp(Duration::from_micros(200), Duration::from_millis(50)));
        time += last_look.elapsed().min(LONGEST_LOOK);
        last_look = Instant::now();
    };
    Ok(Call { result, time, stderr })
}

/// A file, since a pipe could block the tuner if the program never read it.
fn input_file(request: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    writeln!(file, "{request}")?;
    file.rewind()?;
    Ok(file)
}

fn result_of(status: ExitStatus, stdout: &Capture, games: usize) -> CallResult {
    if !status.success() {
        return CallResult::Failed(format!("ended with {status}"));
    }
    let text = stdout.text();
    if stdout.is_full() {
        return flooded();
    }
    protocol::read_answer(&text, games).map_or_else(CallResult::Failed, CallResult::Answered)
}

fn flooded() -> CallResult {
    CallResult::Failed("printed over 16 MB to stdout; print anything but scores to stderr".to_owned())
}

fn start_error(program: &CommandLine, error: &io::Error) -> Error {
    let name = &program.words[0];
    let is_there = program.directory.join(name).is_file();
    let help = match error.kind() {
        io::ErrorKind::NotFound if is_there && command_files::executable(program) == Path::new(name) => {
            format!("a bare name is looked for on the PATH: write \"./{name}\"")
        }
        io::ErrorKind::NotFound if is_there => "the file is there, so check the interpreter on its #! line".to_owned(),
        io::ErrorKind::PermissionDenied if is_there => "make it executable, with chmod +x".to_owned(),
        _ => "`command` is a list of the program and each of its arguments, and no shell reads it".to_owned(),
    };
    let error = Error::input(format!("cannot start `{name}` in {}: {error}", program.directory.display()));
    line_ending_error(program).unwrap_or(error.help(help))
}

/// For a program that has failed. A `#!` line and a shell take the CR of a CRLF for part of a word, and then report
/// that a file is missing; other interpreters do not mind it.
pub fn line_ending_error(program: &CommandLine) -> Option<Error> {
    let executable = command_files::executable(program);
    let is_shell = ["sh", "bash", "dash", "ksh", "zsh"].iter().any(|shell| executable.ends_with(shell));
    let script = command_files::files(program).into_iter().find(|file| {
        let mut head = Vec::new();
        let _ = File::open(file).and_then(|file| file.take(1024).read_to_end(&mut head));
        let first_line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_script = if *file == executable { first_line.starts_with(b"#!") } else { is_shell };
        is_script && first_line.ends_with(b"\r")
    })?;
    let error = Error::input(format!("{program} fails, and {} has Windows line endings (CRLF)", script.display()));
    Some(error.help("save it with Unix line endings (LF), then give the same command again"))
}
