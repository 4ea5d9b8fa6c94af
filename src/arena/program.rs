//! An outside program as the player: it reads weights and seeds as JSON, and prints one score a game.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use base::units::{counted, exact_duration};
use tuner::Outcome;

use super::workers::{Job, Workers};
use super::{Arena, Batch, Contestant, Update};
use crate::arena::child::{Supervised, last_output};
use crate::experiment::Program;

/// Enough to hide an interpreter's start, and few enough that a failure loses little.
const GAMES_A_CALL: usize = 16;
const ATTEMPTS: u32 = 3;
const MAX_OUTPUT: u64 = 1 << 24;

pub struct Programs {
    program: Program,
    workers: Workers,
}

impl Programs {
    pub fn new(program: Program, at_once: usize) -> Result<Self> {
        Ok(Self { program, workers: Workers::new(at_once)? })
    }
}

impl Arena for Programs {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        self.workers.run(batch, report, |job| {
            while let Some(games) = job.claim(GAMES_A_CALL) {
                let Contestant::Program(weights) = &batch.sides[batch.games[games.start].side] else {
                    return Err(Error::failure("a built-in player cannot be played as an outside program"));
                };
                let seeds: Vec<_> = batch.games[games.clone()].iter().map(|game| game.seed).collect();
                let request = serde_json::json!({ "weights": weights, "seeds": seeds }).to_string();
                let outcomes = self.program.insist(&request, seeds.len(), job)?;
                games.zip(outcomes).for_each(|(game, outcome)| job.finish(game, outcome));
            }
            Ok(())
        })
    }
}

impl Program {
    /// Gives no games if cancelled.
    fn insist(&self, request: &str, games: usize, job: &Job) -> Result<Vec<Outcome>> {
        let name = self.command.join(" ");
        for attempt in 1..=ATTEMPTS {
            let began = Instant::now();
            let answer = self.call(request, games, job).map_err(|error| {
                Error::input(format!("cannot start `{}` in {}: {error}", self.command[0], self.directory.display()))
                    .help("`command` is a list of the program and each of its arguments, and no shell reads it")
            })?;
            let cpu_seconds = began.elapsed().as_secs_f64() / games as f64;
            match answer {
                Ok(scores) => {
                    return Ok(scores
                        .into_iter()
                        .map(|score| Outcome { score, cpu_seconds, ..Outcome::default() })
                        .collect());
                }
                Err(_) if job.cancel.requested() => return Ok(Vec::new()),
                Err(fault) => {
                    job.notice(format!("`{name}`, attempt {attempt} of {ATTEMPTS}, {fault}\nIts input: {request}"))
                }
            }
        }
        Err(Error::failure(format!("`{name}` failed {ATTEMPTS} times on the same games"))
            .help("the log has its input and its stderr: fix the program, then give the same command again"))
    }

    /// The scores, or what was wrong. Files stand in for pipes, so that no amount of output can block either side.
    fn call(&self, request: &str, games: usize, job: &Job) -> io::Result<Result<Vec<f64>, String>> {
        let (mut input, output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        writeln!(input, "{request}")?;
        input.rewind()?;
        let program = Path::new(&self.command[0]);
        let mut command = Command::new(if program.components().count() > 1 {
            self.directory.join(program)
        } else {
            program.to_owned()
        });
        command.args(&self.command[1..]).current_dir(&self.directory);
        let mut child =
            Supervised::start(command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?))?;

        let began = Instant::now();
        let is_flooded = |file: &File| file.metadata().is_ok_and(|metadata| metadata.len() > MAX_OUTPUT);
        let scores = loop {
            match child.0.try_wait()? {
                Some(status) if status.success() => break read_scores(&last_output(&output, MAX_OUTPUT), games),
                Some(status) => break Err(format!("ended with {status}")),
                None if is_flooded(&output) || is_flooded(&errors) => break Err("printed over 16 MB".to_owned()),
                None if job.cancel.requested() || began.elapsed() > self.timeout * games as u32 => {
                    break Err(format!("ran past its `timeout` of {} a game", exact_duration(self.timeout)));
                }
                None => std::thread::sleep(
                    (began.elapsed() / 50).clamp(Duration::from_micros(200), Duration::from_millis(50)),
                ),
            }
        };
        drop(child);
        Ok(scores.map_err(|fault| format!("{fault}\nIts stderr: {}", last_output(&errors, 2000))))
    }
}

fn read_scores(output: &str, games: usize) -> Result<Vec<f64>, String> {
    let lines = output.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let read = |line: &str| {
        // Larger numbers would overflow when squared.
        line.parse::<f64>().ok().filter(|score| score.abs() < 1e100).ok_or_else(|| {
            format!(
                "printed `{}`, which is no score; print anything else to stderr",
                line.chars().take(80).collect::<String>()
            )
        })
    };
    let scores: Vec<f64> = lines.map(read).collect::<Result<_, _>>()?;
    if scores.len() != games {
        return Err(format!("printed {} for {}", counted(scores.len() as u64, "score"), counted(games as u64, "seed")));
    }
    Ok(scores)
}
