//! An outside program as the player: it reads weights and seeds as JSON, and prints one score a game.

mod call;
mod protocol;
mod seeds;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{exact_duration, rough_duration};
use engine::cancel::Cancel;
use players::{Command, CommandLine, Player};
use tuner::{Forfeit, Foul, Outcome};

use self::call::CallResult;
use self::protocol::Answer;
use self::seeds::SeedCheck;
use super::seat::Desk;
use super::workers::{Job, Workers};
use super::{Arena, Batch, Update};

/// Enough to hide an interpreter's start, and few enough that a failure loses little.
const GAMES_A_CALL: usize = 16;
const ATTEMPTS: u32 = 3;

/// A call that is cut short was hanging if it had taken this many times as long as the slowest before it,
const OVERDUE_FACTOR: u32 = 10;
/// and longer than a busy machine may hold up any program.
const OVERDUE_AT_LEAST: Duration = Duration::from_secs(1);

pub struct Programs {
    program: CommandLine,
    workers: Workers,
    seen: Mutex<Seen>,
}

/// What the program's answers have shown so far.
#[derive(Default)]
struct Seen {
    /// `None` before the first answer.
    slowest_game: Option<Duration>,
    has_printed_banner: bool,
    seeds: SeedCheck,
}

impl Arena for Programs {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        self.seen().seeds.begin_batch();
        self.workers.run(batch, report, |job| {
            while let Some(games) = job.claim(GAMES_A_CALL) {
                let side = batch.games[games.start].side;
                let Player::Command(Command { parameters: weights, .. }) = &batch.sides[side] else {
                    return Err(Error::failure("a built-in player cannot be played as an outside program"));
                };
                let seeds: Vec<Seed> = batch.games[games.clone()].iter().map(|game| game.seed).collect();
                let outcomes = self.play_games(&protocol::request(weights, &seeds), seeds.len(), job)?;
                self.seen().seeds.add_call(side, seeds.into_iter().zip(outcomes.iter().map(|outcome| outcome.score)));
                games.zip(outcomes).for_each(|(game, outcome)| job.finish(game, outcome));
            }
            Ok(())
        })
    }

    fn ignores_seeds(&self) -> bool {
        self.seen().seeds.are_ignored()
    }
}

/// One game in one call, for a program among other players. A failure forfeits it, with no score.
pub(super) fn play_game(command: &Command, seed: Seed, cancel: &Cancel) -> Option<Outcome> {
    let program = &command.line;
    let forfeit = |message| Some(Outcome { forfeit: Some(Forfeit::new(Foul::Crash, message)), ..Outcome::default() });
    let call = match call::call(program, &protocol::request(&command.parameters, &[seed]), 1, cancel) {
        Ok(call) => call,
        Err(error) => return forfeit(error.headline()),
    };
    match call.result {
        CallResult::Answered(answer) => {
            Some(Outcome { score: answer.scores[0], cpu_seconds: call.time.as_secs_f64(), ..Outcome::default() })
        }
        CallResult::Failed(fault) => {
            let last_words = call.stderr.text().lines().last().map(|line| format!(": {line:.200}"));
            forfeit(format!("{program} {fault}{}", last_words.unwrap_or_default()))
        }
        CallResult::Cancelled => None,
    }
}

impl Programs {
    pub fn new(program: CommandLine, at_once: usize) -> Result<Self> {
        Ok(Self { program, workers: Workers::new(at_once)?, seen: Mutex::default() })
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls the program until it answers. Gives no games if the job is cancelled first.
    fn play_games(&self, request: &str, games: usize, job: &Job) -> Result<Vec<Outcome>> {
        let program = &self.program;
        let mut waited = Duration::ZERO;
        for attempt in 1..=ATTEMPTS {
            let call = call::call(program, request, games, &job.cancel)?;
            waited += call.time;
            let fault = match &call.result {
                CallResult::Answered(answer) => return Ok(self.accept(answer, call.time, job)),
                CallResult::Cancelled if self.is_overdue(waited, games) => return Err(self.hang(waited, request)),
                CallResult::Cancelled => return Ok(Vec::new()),
                CallResult::Failed(fault) => fault,
            };
            let stderr = call.stderr.text();
            job.notice(format!(
                "{program}, attempt {attempt} of {ATTEMPTS}, {fault}\nIts stderr: {stderr}\nIts input: {request}"
            ));
        }
        let error = Error::failure(format!("{program} failed {ATTEMPTS} times on the same games"))
            .help("the log has its input and its stderr: fix the program, then give the same command again");
        Err(call::line_ending_error(program).unwrap_or(error))
    }

    fn accept(&self, answer: &Answer, time: Duration, job: &Job) -> Vec<Outcome> {
        let time_a_game = time / answer.scores.len() as u32;
        let mut seen = self.seen();
        seen.slowest_game = seen.slowest_game.max(Some(time_a_game));
        if let Some(banner) = answer.banner.as_ref().filter(|_| !seen.has_printed_banner) {
            seen.has_printed_banner = true;
            job.notice(format!(
                "{} printed `{banner}` before the scores; such text is passed over, and belongs on stderr",
                self.program
            ));
        }
        let cpu_seconds = time_a_game.as_secs_f64();
        answer.scores.iter().map(|&score| Outcome { score, cpu_seconds, ..Outcome::default() }).collect()
    }

    /// A run's time may end before the `timeout` does, and that must not hide a program that hangs.
    fn is_overdue(&self, waited: Duration, games: usize) -> bool {
        self.seen().slowest_game.is_none_or(|slowest| {
            let time_a_game = (OVERDUE_FACTOR * slowest).min(self.program.timeout);
            waited > OVERDUE_AT_LEAST.max(time_a_game * games as u32)
        })
    }

    fn hang(&self, waited: Duration, request: &str) -> Error {
        let waited = rough_duration(waited.as_secs_f64());
        let timeout = exact_duration(self.program.timeout);
        let help = format!(
            "try it by hand on that input; if it is only slow, give the run more time (its `timeout` is {timeout} a game)"
        );
        Error::failure(format!(
            "{} seems to hang: it had not answered after {waited}, when the run's time was up\nIts input: {request}",
            self.program
        ))
        .help(help)
    }
}
