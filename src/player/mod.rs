//! Players on this machine: finding them on the disk, checking them, and building them. The type is in `crates/players`.

pub mod command_files;
pub mod consent;
mod disk;
#[cfg(not(target_family = "wasm"))]
pub mod endgame_building;
pub mod endgames;
mod in_python;
pub mod network_file;
pub mod networks;
mod opening;
pub mod solutions;
mod table_file;

use std::path::Path;
use std::sync::Arc;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{readable, significant};
pub use disk::Disk;
use engine::game::{Board, Direction, Game, Rules};
use engine::heuristic::{Evaluation, Function};
use engine::player::{Decision, Strategy};
pub use opening::{BEST, Opened, contender, named_course, open, open_python, or, resolve, resolve_unchecked};
use players::discovered::without_terms;
use players::{BuiltIn, Choice, Compiled, Evaluator, Heuristic, Loader, Player, PythonFile, Route, Shares};

use crate::agent::{self, AgentPlayer};
use crate::system::Machine;
use crate::system::clock::Instant;

/// `threads` share each move under a time budget.
pub fn build(player: &Player, threads: usize) -> Result<Box<dyn Strategy>> {
    match player {
        Player::BuiltIn(player) => player.build(&Disk, Arc::new(Machine::new(threads))),
        Player::Agent(agent) => Ok(Box::new(AgentPlayer::new(agent.clone()))),
        Player::Command(_) | Player::Policy(_) => Err(Error::input(format!("{player} plays only whole games"))),
    }
}

/// For what the static site cannot do.
pub fn needs_the_program(what: &str) -> Error {
    Error::input(format!("{what} needs more memory and time than a page has"))
        .help("install tune2048, and `tune2048 serve` gives this page with all of it")
}

/// The player of a name that we ship, or of any other side of `compare`.
pub fn named(name: &str) -> Result<Player> {
    Ok(resolve(&contender(name)?)?.player)
}

/// The same, whatever rules it names.
pub fn named_under(name: &str, rules: Rules) -> Result<Player> {
    Ok(resolve(&Choice { rules: rules.into(), ..contender(name)? })?.player)
}

/// Refuses a board from which this player cannot play a game.
pub fn starting_board(player: &Player, board: Board) -> Result<Board> {
    match player {
        Player::Command(_) => Err(Error::input("an outside program begins its own games").help("leave the start out")),
        _ if board.top_rank() == 0 => {
            Err(Error::input("the board is empty").help("give it a tile, or leave the start out"))
        }
        _ if board.moves().next().is_none() => {
            Err(Error::input("no move is possible on this board").help("empty one of its cells"))
        }
        _ => Ok(board),
    }
}

/// The move, unless the player failed on the way to it.
pub fn checked(decision: Decision, player: &Player) -> Result<Option<Direction>> {
    decision.fault.map_or(Ok(decision.direction), |board| Err(fault(player, board)))
}

/// Says why the player has failed on this board.
pub fn fault(player: &Player, board: Board) -> Error {
    match player {
        Player::BuiltIn(built_in) => {
            let damage = built_in.endgames().and_then(|_| endgames::chances(player, board).err());
            damage.unwrap_or_else(|| built_in.fault(board, &Disk))
        }
        Player::Agent(file) => agent::fault(file, board),
        Player::Command(_) | Player::Policy(_) => Error::failure(format!("{player} failed")),
    }
}

/// What each summand adds to a board's value. Only a built-in player has any.
pub fn shares(player: &Player) -> Result<Shares> {
    player.built_in().map_or(Ok(Shares::default()), |player| Shares::new(player, player.summands(), &Disk))
}

/// Refuses a player that cannot be played. Warns if it is in doubt or will be slow, and of a blank network.
pub fn check(player: &Player) -> Result<Vec<String>> {
    Ok(endgames::check(player)?.into_iter().chain(check_the_search(player)?).collect())
}

fn check_the_search(player: &Player) -> Result<Vec<String>> {
    match player {
        Player::BuiltIn(built_in) => match &built_in.evaluator {
            Evaluator::Terms => Ok(Vec::new()),
            Evaluator::Network(network) => networks::check(network).map(Vec::from_iter),
            Evaluator::Heuristic(own) => {
                let unconfined =
                    agent::what_is_not_confined().filter(|_| own.needs_python() && !own.python.is_from_memory());
                Ok(own.doubts(&Disk)?.into_iter().chain(slowness(built_in, own)?).chain(unconfined).collect())
            }
        },
        Player::Agent(file) => {
            agent::check(file).map(|warning| warning.into_iter().chain(file.python.doubt_of_encoding()).collect())
        }
        Player::Command(_) | Player::Policy(_) => Ok(Vec::new()),
    }
}

/// For a command that plays no game, and can do its work all the same.
pub fn doubts(player: &Player) -> Vec<String> {
    let doubts = player.heuristic().map(|heuristic| heuristic.doubts(&Disk));
    doubts.transpose().unwrap_or_else(|error| Some(vec![error.headline()])).unwrap_or_default()
}

/// The paths of the file and its helpers that are no longer as this copy has them.
pub fn edited_files(python: &PythonFile) -> Vec<String> {
    let path = Path::new(&python.file);
    let helpers = python.own_helpers().map(|(name, source)| (path.with_file_name(name), source.as_str()));
    let files = [(path.to_owned(), without_terms(&python.source))].into_iter().chain(helpers);
    let edited =
        files.filter(|(path, source)| Disk.read_python(path).is_ok_and(|now| without_terms(&now.source) != *source));
    edited.map(|(path, _)| path.display().to_string()).collect()
}

fn slowness(player: &BuiltIn, heuristic: &Heuristic) -> Result<Option<String>> {
    let compiled = Compiled::of(heuristic)?;
    let (Route::Python(refusal), Some(_)) = (&compiled.route, heuristic.weighted_functions().next()) else {
        return Ok(None);
    };
    let boards = boards_of_a_short_game(player.spec.rules);
    let quickest = |function: &dyn Function| {
        let mut values = vec![0.0; boards.len()];
        let mut seconds = f64::INFINITY;
        for _ in 0..3 {
            let began = Instant::now();
            function.values_of_any(&boards, &mut values);
            seconds = seconds.min(began.elapsed().as_secs_f64());
        }
        let failed = values.iter().position(|value| value.is_nan());
        failed.map_or(Ok(seconds), |at| Err(player.fault(boards[at], &Disk)))
    };
    let terms = Evaluation::terms(&[("monotonicity", 1.0)].into_iter().collect(), player.spec.rules).as_function();
    let slowdown = quickest(&*player.evaluation(&Disk)?.as_function())? / quickest(&*terms)?.max(1e-8);
    let help = refusal.help.as_ref().map(|help| format!(" To have it compiled, {help}.")).unwrap_or_default();
    Ok(Some(format!(
        "{}:{}: {}. So Python evaluates the boards, which takes about {} times as long as the built-in terms.{help}",
        refusal.file.as_deref().unwrap_or(heuristic.python.name()),
        refusal.line,
        refusal.message,
        readable(significant(slowdown, 2)),
    )))
}

/// Changes when a file does of which a run keeps no copy: one that Python imports, or that a command names.
pub fn hash_of_other_files(player: &Player) -> Option<u64> {
    match player {
        Player::BuiltIn(player) => {
            player.heuristic().filter(|heuristic| heuristic.needs_python())?;
            let boards = boards_of_a_short_game(player.spec.rules);
            let mut values = vec![0.0; boards.len()];
            player.evaluation(&Disk).ok()?.as_function().values_of_any(&boards, &mut values);
            Some(values.into_iter().map(f64::to_bits).fold(0, base::seed::mix))
        }
        Player::Agent(agent) => {
            let others = agent::belongings::digest_of_other_files(agent);
            Some(
                agent
                    .python
                    .helpers
                    .values()
                    .chain(&others)
                    .flat_map(|text| text.bytes())
                    .map(u64::from)
                    .fold(0, base::seed::mix),
            )
        }
        Player::Policy(_) => None,
        Player::Command(command) => Some(command_files::hash(&command.line)),
    }
}

fn boards_of_a_short_game(rules: Rules) -> Vec<Board> {
    let mut game = Game::begin(rules, None, Seed(1));
    let mut boards = Vec::new();
    while boards.len() < 64 && Direction::ALL.into_iter().any(|direction| game.play(direction)) {
        boards.push(game.board());
    }
    boards
}
