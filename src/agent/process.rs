//! The Python process of one game. The protocol is described in `_agent.py`.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use base::error::Error;
use base::seed::Seed;
use base::units::rough_duration;
use compiler::{ADAPTER, Entry, IdleMove};
use engine::cancel::Cancel;
use engine::game::{Board, Direction};
use players::{Agent, HOW_TO_ALLOW};
use serde::{Deserialize, Serialize};

use tuner::{Forfeit, Foul, Incident};

use super::Stop;
use super::room::Room;
use crate::system::capture::plain;
use crate::system::python::{self, Python};

/// What the Columbia course adds to its limit.
const ALLOWANCE: Duration = Duration::from_millis(50);
const TIME_TO_LOAD: Duration = Duration::from_secs(20);
/// How much longer than its CPU time an agent may sleep or wait.
const TIME_TO_WAIT: Duration = Duration::from_secs(3);

/// The process stops itself, unless it is stuck inside one C call. Then it has this long, and ten times its CPU time.
const LAST_RESORT: Duration = Duration::from_secs(20);
/// That time is counted in ticks, so that a suspend adds only one.
const TICK: Duration = Duration::from_millis(50);

#[derive(Serialize)]
struct Job<'a> {
    source: &'a str,
    helpers: std::collections::BTreeMap<&'a String, &'a String>,
    file: PathBuf,
    /// An empty folder.
    modules: PathBuf,
    adapter: &'a str,
    entries: &'a [Entry],
    /// For the agent's own random numbers.
    seed: u32,
    /// By the user, without the allowance.
    seconds_given: Option<f64>,
    seconds_a_move: f64,
    seconds_to_load: f64,
    seconds_to_wait: f64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Answer {
    Forfeit { forfeit: Incident },
    Done(Reply),
}

#[derive(Deserialize)]
pub(super) struct Reply {
    #[serde(rename = "move")]
    number: Option<usize>,
    seconds: f64,
    /// Only the profiler gives these.
    pub leaves: Option<super::watch::Leaves>,
}

pub(super) struct Process {
    python: Python,
    answers: Receiver<String>,
    /// With the allowance.
    time: Duration,
    pub idle_move: IdleMove,
    /// It goes last, once Python has ended.
    _room: Room,
}

impl Process {
    /// Returns once the agent is loaded.
    pub fn start(agent: &Agent, seed: Seed, cancel: &Cancel) -> Result<Self, Stop> {
        Self::start_in("_agent", agent, seed, cancel)
    }

    /// `module` is `_agent`, or one that answers as it does.
    pub fn start_in(module: &str, agent: &Agent, seed: Seed, cancel: &Cancel) -> Result<Self, Stop> {
        if !agent.python.may_run {
            let error =
                Error::input(format!("the agent {} is a program that you have never named", agent.python.name()));
            return Err(error.help(HOW_TO_ALLOW).into());
        }
        let tuned = agent.python.with_numbers(&agent.numbers)?;
        let script = tuned.parse()?;
        let mover =
            script.mover().ok_or_else(|| Error::input(format!("{} is no agent", tuned.name())).help(Agent::NAMING))?;
        let room = Room::furnish(agent, &tuned)?;
        let (python, answers) = room.start(module, agent).and_then(with_its_answers).map_err(|error| {
            Error::failure(format!("an agent needs Python, which did not start: {error}")).help(python::HOW_TO_INSTALL)
        })?;
        let time = agent.time + ALLOWANCE;
        let job = Job {
            source: &tuned.source,
            helpers: tuned.own_helpers().filter(|(name, _)| *name != ADAPTER).collect(),
            file: room.file.clone(),
            modules: room.for_modules(),
            adapter: &mover.course.source,
            entries: mover.entries(),
            seed: seed.child(0).0 as u32,
            seconds_given: (agent.time != Agent::USUAL_TIME).then_some(agent.time.as_secs_f64()),
            seconds_a_move: time.as_secs_f64(),
            seconds_to_load: TIME_TO_LOAD.as_secs_f64(),
            seconds_to_wait: TIME_TO_WAIT.as_secs_f64(),
        };
        let mut process = Self { python, answers, time, idle_move: mover.course.idle_move, _room: room };
        process.exchange(&job, TIME_TO_LOAD, cancel)?;
        Ok(process)
    }

    /// The move, which may be illegal, and the CPU seconds that it took.
    pub fn ask(&mut self, board: Board, score: Option<u32>, cancel: &Cancel) -> Result<(Direction, f64), Stop> {
        let turn = self.exchange(&serde_json::json!({"rows": board.tiles(), "score": score}), self.time, cancel)?;
        if turn.seconds > self.time.as_secs_f64() {
            let taken = rough_duration(turn.seconds);
            let allowed = rough_duration(self.time.as_secs_f64());
            return Err(Stop::by(
                Foul::Overrun,
                format!("a move took {taken} of CPU time, and may take {allowed} with the allowance"),
            ));
        }
        let direction = turn.number.and_then(|number| Direction::ALL.get(number)).ok_or_else(garbled)?;
        Ok((*direction, turn.seconds))
    }

    pub fn exchange(&mut self, request: &impl Serialize, time: Duration, cancel: &Cancel) -> Result<Reply, Stop> {
        let line = serde_json::to_string(request).map_err(|error| Error::failure(error.to_string()))? + "\n";
        // If Python is gone, the end of its answers says so.
        let _ = self.python.input.write_all(line.as_bytes());
        let patience = LAST_RESORT + 10 * time;
        for _ in 0..patience.div_duration_f64(TICK) as u64 {
            match self.answers.recv_timeout(TICK) {
                Ok(line) => return read_answer(&line),
                Err(RecvTimeoutError::Timeout) if cancel.requested() => return Err(Stop::Cancelled),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let words: String = self.python.last_words().chars().take(200).collect();
                    return Err(Stop::by(Foul::Crash, format!("Python ended: {words}")));
                }
            }
        }
        Err(Stop::by(Foul::NoAnswer, format!("stuck for {}", rough_duration(patience.as_secs_f64()))))
    }
}

/// They are read on a thread, so that waiting for one can end.
fn with_its_answers(python: Python) -> io::Result<(Python, Receiver<String>)> {
    let output = BufReader::new(python.output.get_ref().try_clone()?);
    let (answered, answers) = mpsc::sync_channel(1);
    let pass_on = move || output.lines().map_while(Result::ok).try_for_each(|line| answered.send(line));
    std::thread::Builder::new().spawn(pass_on).map(|_| (python, answers))
}

fn read_answer(line: &str) -> Result<Reply, Stop> {
    match serde_json::from_str(line).map_err(|_| garbled())? {
        Answer::Done(turn) => Ok(turn),
        Answer::Forfeit { forfeit } => {
            let message = plain(&forfeit.message).replace('\n', " ");
            Err(Stop::Forfeit(Forfeit::from(Incident { message, ..forfeit })))
        }
    }
}

fn garbled() -> Stop {
    Stop::by(Foul::Crash, "it wrote into the referee's pipe".to_owned())
}
