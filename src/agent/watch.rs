//! Watches an agent: which function values its leaves, and which moves it makes. `_watch.py` is the profiler.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use base::seed::Seed;
use engine::cancel::Cancel;
use engine::game::Board;
use engine::heuristic::Evaluation;
use engine::player::matching::{self, Observation, Sighting};
use players::Agent;
use serde::{Deserialize, Serialize};
use tuner::{Forfeit, Foul};

use super::Stop;
use super::process::Process;

/// A slow agent gets up to this many times its time, until it has made [`FEW_MOVES`].
const PATIENCE: u32 = 4;
const FEW_MOVES: usize = 60;
const MOST_MOVES: usize = 480;
/// An agent that forfeits this often before it has made as many moves is not asked again.
const MOST_FORFEITS: usize = 4;

/// The function that values the leaves of an agent's search.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LeafFunction {
    /// From the agent's folder.
    pub file: String,
    /// As `rate`, `PlayerAI.rate` or `Heuristic.__call__`.
    pub name: String,
    /// Of its `def`, or of its first decorator.
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    pub function: LeafFunction,
    pub sightings: Vec<Sighting>,
}

#[derive(Debug, Default)]
pub struct Moves {
    pub observations: Vec<Observation>,
    /// Of an agent that moves on most boards, but not on all.
    pub forfeits: Vec<Forfeit>,
}

#[derive(Serialize)]
struct Request {
    boards: Vec<Vec<Vec<u32>>>,
    seconds: f64,
}

/// The profiler's answer.
#[derive(Deserialize)]
pub(super) struct Leaves {
    #[serde(flatten)]
    function: LeafFunction,
    searches: Vec<Search>,
}

#[derive(Deserialize)]
struct Search {
    /// An index into the request's.
    board: usize,
    plies: u8,
    leaves: u64,
}

/// `None` if no Python function in the agent's folder was seen to value a board.
pub fn profile(agent: &Agent, time: Duration, cancel: &Cancel) -> Result<Option<Profile>> {
    let mut process = start(agent, "_watch", cancel)?;
    // The first move settles the form of the grid, and lets the agent build its tables.
    let opening = engine::game::Game::new(0).board();
    process.ask(opening, None, cancel).map_err(|stop| explained(agent, stop))?;
    let boards = matching::varied_boards();
    let request = Request { boards: boards.iter().map(|board| board.tiles()).collect(), seconds: time.as_secs_f64() };
    let turn = process.exchange(&request, time + agent.time, cancel).map_err(|stop| explained(agent, stop))?;
    let sighting = |Search { board, plies, leaves }| Some(Sighting { board: *boards.get(board)?, plies, leaves });
    Ok(turn.leaves.map(|Leaves { function, searches }| Profile {
        function,
        sightings: searches.into_iter().filter_map(sighting).collect(),
    }))
}

/// The agent's moves on boards of games that are played with `evaluation`, its own heuristic.
pub fn moves(agent: &Agent, evaluation: &Evaluation, time: Duration, threads: usize, cancel: &Cancel) -> Result<Moves> {
    let boards = matching::boards_met(evaluation, MOST_MOVES, cancel);
    let (began, taken) = (Instant::now(), AtomicUsize::new(0));
    let next_board = || {
        let index = taken.fetch_add(1, Ordering::Relaxed);
        let allowed = if index < FEW_MOVES { PATIENCE * time } else { time };
        boards.get(index).copied().filter(|_| began.elapsed() < allowed)
    };
    let shares = std::thread::scope(|scope| {
        let work = || moves_in_one_process(agent, &next_board, cancel);
        let workers: Vec<_> = (0..threads.clamp(1, FEW_MOVES)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("watching does not panic")).collect::<Result<Vec<_>>>()
    })?;
    let mut all = Moves::default();
    for share in shares {
        all.observations.extend(share.observations);
        all.forfeits.extend(share.forfeits);
    }
    if cancel.requested() {
        return Err(Error::interrupted());
    }
    if all.forfeits.len() > all.observations.len() {
        return Err(explained(agent, Stop::Forfeit(all.forfeits.swap_remove(0))));
    }
    // So that the threads' timing does not change the match.
    all.observations.sort_by_cached_key(|seen| boards.iter().position(|&board| board == seen.board));
    Ok(all)
}

/// A forfeit may have ended the process, so it is then replaced.
fn moves_in_one_process(agent: &Agent, next_board: &dyn Fn() -> Option<Board>, cancel: &Cancel) -> Result<Moves> {
    let (mut moves, mut running) = (Moves::default(), None);
    while moves.forfeits.len() < MOST_FORFEITS.max(moves.observations.len() + 1)
        && !cancel.requested()
        && let Some(board) = next_board()
    {
        let mut process = running.take().map_or_else(|| start(agent, "_agent", cancel), Ok)?;
        match observe(&mut process, board, cancel) {
            Ok(observation) => {
                moves.observations.push(observation);
                running = Some(process);
            }
            Err(Stop::Forfeit(forfeit)) => moves.forfeits.push(forfeit),
            Err(stop) => return Err(explained(agent, stop)),
        }
    }
    Ok(moves)
}

fn start(agent: &Agent, module: &str, cancel: &Cancel) -> Result<Process> {
    Process::start_in(module, agent, Seed(0), cancel).map_err(|stop| super::not_loaded(agent, stop))
}

fn observe(process: &mut Process, board: Board, cancel: &Cancel) -> Result<Observation, Stop> {
    let (direction, seconds) = process.ask(board, None, cancel)?;
    match board.slide(direction) {
        Some(_) => Ok(Observation { board, direction, seconds }),
        None => Err(Stop::by(Foul::IllegalMove, format!("chose {direction}, which moves no tile"))),
    }
}

fn explained(agent: &Agent, stop: Stop) -> Error {
    match stop {
        Stop::Failed(error) => error,
        Stop::Cancelled => Error::interrupted(),
        Stop::Forfeit(forfeit) => {
            Error::input(format!("{} forfeits ({}): {forfeit}", agent.python.name(), forfeit.cause.name()))
        }
    }
}
