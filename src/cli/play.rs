//! `tune2048 play`

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{Ansi256Color, Style};
use base::error::Result;
use base::seed::Seed;
use base::units::{self, counted, readable};
use engine::game::{Board, Direction, Game, Rules, draw, tile_value};
use engine::player::Strategy;
use players::{Chosen, Player};
use serde::Serialize;
use tuner::Forfeit;

use super::flags::{PlayerFlags, RunFlags, StartFlag};
use super::output::{self, Force};
use super::{console, signals};
use crate::agent::{AgentPlayer, Stop, Turn};
use crate::files::recording::Recorder;
use crate::player;
use crate::report::json;

/// Plays one game, showing the board after each move
#[derive(clap::Args)]
pub struct Args {
    /// The same seed gives the same game [default: a new one each time]
    #[arg(long, value_name = "N", value_parser = units::seed)]
    seed: Option<Seed>,
    /// Record the game; `tune2048 review FILE` finds its blunders, and `report FILE` makes a plain replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    start: StartFlag,
    /// Show only the result
    #[arg(long)]
    quiet: bool,
    /// Pause after each move, such as 50ms, to watch
    #[arg(long, value_name = "TIME", value_parser = units::pause)]
    delay: Option<Duration>,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    run: RunFlags,
}

/// How the game went, which is also what `--json` prints.
#[derive(Serialize)]
struct FinishedGame {
    player: String,
    weights: Option<String>,
    rules: Rules,
    seed: Seed,
    score: u32,
    moves: u32,
    top_tile: u32,
    board: Vec<Vec<u32>>,
    /// Whether moves were still open.
    stopped: bool,
    forfeit: Option<Forfeit>,
}

impl FinishedGame {
    fn line(&self) -> String {
        let ending = match self.forfeit {
            Some(forfeit) => &format!("Forfeit by {} ({forfeit})", forfeit.cause.name()),
            None if self.stopped => "Stopped",
            None => "Game over",
        };
        let score = readable(self.score.into());
        let moves = counted(self.moves.into(), "move");
        format!("{ending}: score {score}, {moves}, top tile {} (seed {})", self.top_tile, self.seed.0)
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let record = self.force.claim(&self.record, output::RECORDING)?;
        let chosen = self.player.resolve()?;
        let seed = self.seed.unwrap_or_else(|| Seed(RandomState::new().hash_one(()) % 1_000_000_000));
        let mut recorder = record.map(|file| Recorder::new(file, &chosen, Some(seed.0))).transpose()?;
        let played = self.play(chosen, seed, &mut recorder);
        recorder.map_or(Ok(()), Recorder::finish)?;
        let played = played?;
        console::print(if self.run.json { json::text(&played) } else { played.line() })?;
        signals::ending()
    }

    fn play(&self, chosen: Chosen, seed: Seed, recorder: &mut Option<Recorder>) -> Result<FinishedGame> {
        let interrupt = signals::interrupt();
        let mut player = player::build(&chosen.player, self.run.threads())?;
        let rules = chosen.player.rules();
        let mut game = Game::begin(rules, self.start.board(&chosen.player)?, seed);
        // The title, and the rows between their borders.
        let frame_lines = 2 + 2 * rules.size.rows();
        player.begin_game(seed);
        let mut agent =
            if let Player::Agent(agent) = &chosen.player { Some(AgentPlayer::new(agent.clone())) } else { None };
        agent.iter_mut().for_each(|agent| agent.begin_game(seed));
        let mut forfeit = None;
        // On a terminal each board is drawn over the one before.
        let in_place =
            std::io::stdout().is_terminal() && anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        let mut title = format!("Start, seed {}", seed.0);
        loop {
            if !self.quiet && !self.run.json {
                let rewind =
                    if in_place && game.moves() > 0 { format!("\x1b[{frame_lines}F\x1b[J") } else { String::new() };
                console::print(format_args!("{rewind}{title}\n{}", painted(game.board())))?;
                self.delay.into_iter().for_each(|delay| crate::system::sleep::sleep(delay, interrupt));
            }
            let direction = match &mut agent {
                Some(agent) => agents_move(agent, &mut game, recorder.as_mut(), &mut forfeit)?,
                None => next_move(player.as_mut(), &chosen.player, game.board(), game.score(), recorder.as_mut())?,
            };
            let Some(direction) = direction else { break };
            game.play(direction);
            title = format!("Move {}: {direction}, score {}", game.moves(), game.score());
        }
        Ok(FinishedGame {
            player: chosen.player.to_string(),
            rules,
            weights: chosen.source,
            seed,
            score: game.score(),
            moves: game.moves(),
            top_tile: tile_value(game.board().top_rank()),
            board: game.board().tiles(),
            stopped: game.board().moves().next().is_some(),
            forfeit,
        })
    }
}

/// As [`next_move`], and `None` too when it fills in `forfeit`.
fn agents_move(
    agent: &mut AgentPlayer,
    game: &mut Game,
    mut recorder: Option<&mut Recorder>,
    forfeit: &mut Option<Forfeit>,
) -> Result<Option<Direction>> {
    let direction = loop {
        match agent.ask(game.board(), Some(game.score()), signals::interrupt()) {
            Ok(Turn::Move(direction)) => break Some(direction),
            Ok(Turn::Pass) => {
                recorder.iter_mut().for_each(|recorder| recorder.pass(game.board(), game.score()));
                game.pass();
            }
            Ok(Turn::GameOver) | Err(Stop::Cancelled) => break None,
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Forfeit(reason)) => {
                *forfeit = Some(reason);
                break None;
            }
        }
    };
    match (recorder, *forfeit) {
        (Some(recorder), Some(forfeit)) => recorder.forfeit(game.board(), game.score(), forfeit),
        (Some(recorder), None) => {
            recorder.step(game.board(), game.score(), &AgentPlayer::explanation(game.board(), direction))
        }
        (None, _) => {}
    }
    Ok(direction)
}

/// `None` when the game is over, or after a Ctrl-C.
pub fn next_move(
    player: &mut dyn Strategy,
    spec: &Player,
    board: Board,
    score: u32,
    recorder: Option<&mut Recorder>,
) -> Result<Option<Direction>> {
    let interrupt = signals::interrupt();
    let Some(recorder) = recorder else {
        let direction = player::checked(player.choose(board, interrupt), spec)?;
        return Ok(direction.filter(|_| !interrupt.requested()));
    };
    let thought = Some(player.explain(board, interrupt)).filter(|_| !interrupt.requested()).unwrap_or_default();
    let direction = player::checked(thought.decision, spec)?;
    recorder.step(board, score, &thought);
    Ok(direction)
}

pub fn painted(board: Board) -> String {
    const BACKGROUNDS: [u8; 13] = [255, 230, 216, 209, 203, 196, 229, 228, 227, 226, 220, 121, 117];
    draw(board, |tile, text| {
        let Some(rank) = tile.checked_ilog2() else { return text };
        let background = BACKGROUNDS[(rank as usize - 1).min(BACKGROUNDS.len() - 1)];
        let style =
            Style::new().fg_color(Some(Ansi256Color(16).into())).bg_color(Some(Ansi256Color(background).into()));
        format!("{style}{text}{style:#}")
    })
}
