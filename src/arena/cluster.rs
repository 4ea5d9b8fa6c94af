//! A Dask cluster as the arena. The Python package talks to Dask; this side hands it batches and takes the results.

use std::collections::HashSet;
use std::io::{BufRead, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use players::Player;
use serde::{Deserialize, Serialize};

use super::{Arena, Batch, Update, probes};
use crate::player::endgames;
use crate::system::capture::Capture;
use crate::system::child::Supervised;
use crate::system::python::{Python, with_interpreter};

const INSTALL: &str = "with Python 3.10 or later, run this in a clone of tune2048: pip install \".[cluster]\" \
    (TUNE2048_PYTHON names the interpreter, if it is not the first on the PATH)";

/// Carries JSON to and from `tune2048._cluster`.
pub trait Link {
    fn send(&mut self, line: &str) -> Result<()>;
    /// `None` after a short wait with no news.
    fn receive(&mut self) -> Result<Option<String>>;
}

/// Any request ends the batch before it.
#[derive(Serialize)]
#[serde(untagged)]
enum ClusterRequest<'a> {
    Play { batch: u64, engine: String, needs: Vec<String>, play: &'a Batch },
    Cancel { cancel: bool },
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

    fn send(&mut self, request: &ClusterRequest) -> Result<()> {
        self.link.send(&serde_json::to_string(request).expect("a batch is JSON"))
    }

    /// An empty reply after a short wait with no news.
    fn receive(&mut self) -> Result<Reply> {
        let Some(line) = self.link.receive()? else { return Ok(Reply::default()) };
        let reply: Reply = serde_json::from_str(&line).map_err(|error| {
            Error::failure(format!("the Python package's answer makes no sense: {error}"))
                .help("install the same version of tune2048 for Python as this command's")
        })?;
        match reply.error {
            Some(error) => Err(Error::failure(error).help(reply.help)),
            None => Ok(reply),
        }
    }
}

impl<L: Link> Arena for Cluster<L> {
    fn is_a_cluster(&self) -> bool {
        true
    }

    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        if batch.sides.iter().any(|side| matches!(side, Player::Command(_))) {
            return Err(Error::input("a cluster plays no outside program").help("leave out --cluster"));
        }
        // It was loaded here only to be checked, and a worker on this machine needs the room for its own copy.
        crate::player::networks::unload();
        let batch = &Batch { sides: batch.sides.iter().cloned().map(endgames::pinned).collect(), ..batch.clone() };
        self.batches += 1;
        self.send(&ClusterRequest::Play {
            batch: self.batches,
            engine: probes::signature(),
            needs: probes::needs(&batch.sides),
            play: batch,
        })?;
        let mut unfinished: HashSet<usize> = (0..batch.games.len()).collect();
        while !unfinished.is_empty() {
            let mut reply = self.receive()?;
            reply.update.finished.retain(|(game, _)| reply.batch == self.batches && unfinished.remove(game));
            if !report(reply.update) && !unfinished.is_empty() {
                return self.send(&ClusterRequest::Cancel { cancel: true });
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
    stderr: Capture,
}

impl Bridge {
    /// `address` is a scheduler's, or `local` for one worker with so many `threads` on loopback.
    pub fn start(address: &str, threads: usize) -> Result<Self> {
        let started = with_interpreter(|python| {
            let mut command = Command::new(python);
            command.args(["-m", "tune2048._cluster", address, &threads.to_string()]);
            Python::start(command)
        });
        let Python { mut input, output, stderr, process: child } = started.map_err(|error| {
            Error::failure(format!("--cluster needs Python, which did not start: {error}")).help(INSTALL)
        })?;

        let (requests, to_send) = mpsc::channel::<String>();
        std::thread::spawn(move || to_send.iter().try_for_each(|line| writeln!(input, "{line}")));
        let (received, replies) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| received.send(line)));
        Ok(Self { child, requests: Some(requests), replies, stderr })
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
                let said = self.stderr.text();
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
        while matches!(self.child.exit_status(), Ok(None)) && began.elapsed() < Duration::from_secs(1) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
