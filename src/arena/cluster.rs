//! A Dask cluster as the arena. The Python package talks to Dask; this side hands it batches and takes the results.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::{Arena, Batch, Update, bench};
use crate::arena::child::{Supervised, last_output};

const INSTALL: &str = "install Python 3.10 or later, then: pip install 'tune2048[cluster]' \
    (TUNE2048_PYTHON names the interpreter, if it is not the first on the PATH)";

/// Carries JSON to and from `tune2048._cluster`.
pub trait Link {
    fn send(&mut self, line: &str) -> Result<()>;
    /// `None` after a short wait with no news.
    fn receive(&mut self) -> Result<Option<String>>;
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Reply {
    /// The number of the batch that this is about.
    batch: u64,
    update: Update,
    error: Option<String>,
    help: String,
}

pub struct Cluster<L> {
    link: L,
    batches: u64,
}

impl<L: Link> Cluster<L> {
    pub fn new(link: L) -> Self {
        Self { link, batches: 0 }
    }
}

impl<L: Link> Arena for Cluster<L> {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        self.batches += 1;
        self.link.send(&json!({ "batch": self.batches, "engine": bench::engine(), "play": batch }).to_string())?;
        let (mut is_finished, mut left) = (vec![false; batch.games.len()], batch.games.len());
        while left > 0 {
            let reply: Reply = match self.link.receive()? {
                Some(line) => serde_json::from_str(&line).map_err(|error| {
                    Error::failure(format!("the Python package's answer makes no sense: {error}"))
                        .help("install the same version of tune2048 for Python as this command's")
                })?,
                None => Reply::default(),
            };
            if let Some(error) = reply.error {
                return Err(Error::failure(error).help(reply.help));
            }
            let mut update = reply.update;
            let mut is_new = |game: usize| is_finished.get_mut(game).is_some_and(|seen| !std::mem::replace(seen, true));
            update.finished.retain(|(game, _)| reply.batch == self.batches && is_new(*game));
            left -= update.finished.len();
            if !report(update) && left > 0 {
                return self.link.send(&json!({ "cancel": true }).to_string());
            }
        }
        Ok(())
    }
}

/// A Python process of its own, for the command line.
pub struct Bridge {
    child: Supervised,
    /// Lines go through a thread, so that a Python that is busy connecting cannot hold up a Ctrl-C.
    requests: Option<mpsc::Sender<String>>,
    replies: Receiver<String>,
    errors: File,
}

impl Bridge {
    /// `address` is a scheduler's, or `local` for a cluster of `workers` processes on loopback.
    pub fn start(address: &str, workers: usize) -> Result<Self> {
        let failure =
            |error| Error::failure(format!("--cluster needs Python, which did not start: {error}")).help(INSTALL);
        let errors = tempfile::tempfile().map_err(failure)?;
        let start = |python: &PathBuf| {
            let mut command = Command::new(python);
            command.args(["-m", "tune2048._cluster", address, &workers.to_string()]);
            Supervised::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?))
        };
        let pythons = std::env::var_os("TUNE2048_PYTHON")
            .map_or(vec!["python3".into(), "python".into()], |named| vec![named.into()]);
        let mut child = pythons[1..]
            .iter()
            .fold(start(&pythons[0]), |started, next| started.or_else(|_| start(next)))
            .map_err(failure)?;

        let (mut stdin, stdout) = child.0.stdin.take().zip(child.0.stdout.take()).expect("both were piped");
        let ((requests, to_send), (received, replies)) = (mpsc::channel::<String>(), mpsc::channel());
        std::thread::spawn(move || to_send.iter().try_for_each(|line| writeln!(stdin, "{line}")));
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| received.send(line))
        });
        Ok(Self { child, requests: Some(requests), replies, errors })
    }
}

impl Link for Bridge {
    fn send(&mut self, line: &str) -> Result<()> {
        // If Python is gone, `receive` says why.
        self.requests.iter().for_each(|requests| drop(requests.send(line.to_owned())));
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<String>> {
        match self.replies.recv_timeout(Duration::from_millis(50)) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                let said = last_output(&self.errors, 2000);
                let reason = said.lines().last().unwrap_or("it gave no reason");
                Err(Error::failure(format!("the Python side of --cluster ended: {reason}")).help(INSTALL))
            }
        }
    }
}

impl Drop for Bridge {
    /// The end of its input asks Python to take its tasks back from the cluster. It has a second for that.
    fn drop(&mut self) {
        self.requests = None;
        let began = Instant::now();
        while matches!(self.child.0.try_wait(), Ok(None)) && began.elapsed() < Duration::from_secs(1) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
