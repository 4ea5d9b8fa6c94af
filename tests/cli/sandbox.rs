//! An empty folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tune2048");

/// Plays hundreds of generations a second.
pub const TINY: &str = r#"
[player]
kind = "greedy"

[search]
population = 8
games = 5

[parameters]
monotonicity = 10
monotonicity_power = { start = 1, min = 0.5, max = 4 }
merges = { start = 0.1, min = 0.01, max = 30, scale = "log" }
smoothness = { start = 0, min = -5, max = 20 }
"#;

/// Leaves its games to the tuner: two generations on a rung, and then drills.
pub const DRILLED: &str = r#"
[player]
kind = "alphabeta"
depth = 2

[search]
population = 6
ladder = [{ depth = 1, generations = 2 }]

[parameters]
monotonicity = 10
monotonicity_power = { start = 2, min = 0.5, max = 4 }
smoothness = 3
smoothness_power = 0.4
tile_mass = 8
tile_mass_power = 2
merges = { start = 0.5, min = 0.05, max = 20, scale = "log" }
path_weight = { start = 0.4, min = 0, max = 1 }
"#;

pub fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(path)
}

/// The working folder, and the data folder of its user.
pub struct Sandbox(tempfile::TempDir, tempfile::TempDir);

impl Sandbox {
    /// Holds `tiny.toml` and `drilled.toml`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        sandbox.write("tiny.toml", TINY);
        sandbox.write("drilled.toml", DRILLED);
        sandbox
    }

    /// With a copy of this sample in `run`.
    pub fn with_run(run: &str) -> Self {
        let sandbox = Self::new();
        for file in fs::read_dir(sample(run)).unwrap().map(Result::unwrap) {
            sandbox.write(&format!("run/{}", file.file_name().to_str().unwrap()), fs::read(file.path()).unwrap());
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// From here on, the folder's files are somebody else's.
    pub fn change_user(&mut self) {
        self.1 = tempfile::tempdir().unwrap();
    }

    /// `line` is split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        self.running(PROGRAM, line.split_whitespace())
    }

    /// In the script, `$0` is tune2048.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        self.running("sh", ["-c", script, PROGRAM])
    }

    fn running<'a>(&self, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("TUNE2048_DATA", self.1.path())
            .env("TUNE2048_TABLES", self.1.path().join("tables"))
            .stdin(Stdio::null());
        command
    }

    pub fn start(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Gives stdout and stderr, after checking the exit status.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> (String, String) {
        finish(self.start(line), status)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.expect(0, line).0
    }

    #[track_caller]
    pub fn refused(&self, line: &str) -> String {
        self.expect(2, line).1
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    pub fn events(&self, run: &str, kind: &str) -> Vec<Value> {
        let log = self.read(&format!("{run}/log.jsonl"));
        log.lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .filter(|event| event["event"] == kind)
            .collect()
    }

    /// All of a run that must not depend on threads, stops or the clock.
    pub fn substance(&self, run: &str) -> (Vec<Value>, String) {
        let mut generations = self.events(run, "generation");
        for generation in &mut generations {
            generation.as_object_mut().unwrap().retain(|key, _| !key.ends_with("seconds"));
        }
        (generations, self.read(&format!("{run}/best.toml")))
    }

    pub fn wait_for(&self, name: &str, text: &str) {
        let began = Instant::now();
        while !fs::read_to_string(self.path(name)).is_ok_and(|found| found.contains(text)) {
            assert!(began.elapsed() < Duration::from_secs(120), "{name} never held {text}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

#[track_caller]
pub fn finish(child: Child, status: i32) -> (String, String) {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{stdout}\n{stderr}");
    (stdout, stderr)
}

#[cfg(unix)]
pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}
