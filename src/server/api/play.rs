//! A game, move by move. The page keeps only its seed and its moves, and each request plays them again.

use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use engine::game::{Board, Direction, Game, Rules, Size};
use players::Chosen;
use serde::{Deserialize, Serialize};

use super::Call;
use super::player::PlayerRequest;
use crate::analysis::advice::{Adviser, Record};
use crate::files::board_text::{self, Notation};
use crate::files::recording::{Recording, Step};
use crate::player;
use crate::system::clock::Instant;

/// The player's moves stop after this long, so that the board is drawn often enough.
const MOST_TIME: Duration = Duration::from_millis(40);

type Tiles = Vec<Vec<u32>>;

#[derive(Serialize, Deserialize)]
pub struct GameRequest {
    seed: u64,
    /// Without one, the seed deals the first two tiles.
    start: Option<Vec<Vec<f64>>>,
    #[serde(default)]
    pub rules: Rules,
    /// The first letter of each.
    moves: String,
}

impl GameRequest {
    pub fn replay(&self) -> Result<Game> {
        self.replay_with(|_, _| {})
    }

    pub fn recording(&self) -> Result<Recording> {
        let step =
            |game: &Game, direction| Step { board: game.board(), score: game.score(), direction, ..Step::default() };
        let mut steps = Vec::new();
        let end = self.replay_with(|game, direction| steps.push(step(game, Some(direction))))?;
        steps.push(step(&end, None));
        Ok(Recording::by_hand(self.rules, self.seed, steps))
    }

    /// `None` unless the recording's seed gives its very boards.
    pub fn of(recording: &Recording) -> Option<Self> {
        let (seed, rules) = (recording.header.seed?, recording.header.rules);
        let moves: String = recording.steps.iter().filter_map(|step| Some(&step.direction?.name()[..1])).collect();
        let rows =
            recording.steps[0].board.tiles().iter().map(|row| row.iter().copied().map(f64::from).collect()).collect();
        let boards = |game: &Recording| game.steps.iter().map(|step| step.board).collect::<Vec<_>>();
        let mut games = [None, Some(rows)].into_iter().map(|start| Self { seed, start, rules, moves: moves.clone() });
        games.find(|game| game.recording().is_ok_and(|again| boards(&again) == boards(recording)))
    }

    /// `each` sees every move before it is made.
    fn replay_with(&self, mut each: impl FnMut(&Game, Direction)) -> Result<Game> {
        let start =
            self.start.as_ref().map(|rows| board_text::from_numbers(&rows.concat(), self.rules.size)).transpose()?;
        let mut game = Game::begin(self.rules, start, Seed(self.seed));
        for letter in self.moves.chars() {
            let direction = Direction::ALL.into_iter().find(|direction| direction.name().starts_with(letter));
            if !direction.inspect(|&direction| each(&game, direction)).is_some_and(|direction| game.play(direction)) {
                return Err(Error::input(format!("move {} cannot be made", game.moves() + 1)).help("start a new game"));
            }
        }
        Ok(game)
    }

    /// For a player that draws lots, which must not draw the same at every move.
    fn seed_of_move(&self, game: &Game) -> Seed {
        Seed(self.seed).child(game.moves().into())
    }
}

#[derive(Deserialize)]
struct Turn {
    game: GameRequest,
    player: PlayerRequest,
    /// The most moves that the player is to make first.
    #[serde(default)]
    play: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Answer<'a> {
    Position {
        /// The moves that the player has just made.
        played: String,
        board: Tiles,
        score: u32,
        legal: Vec<Direction>,
    },
    Advice {
        #[serde(flatten)]
        record: Record<'a>,
        legend: String,
    },
}

/// The position comes at once, and the advice when the player has thought. One can play on without a sound player.
pub fn turn(call: &Call) -> Result<()> {
    let mut turn: Turn = call.request()?;
    turn.player.rules = Some(turn.game.rules);
    let mut game = turn.game.replay()?;
    let played = if turn.play > 0 { play_on(call, &turn, &turn.player.resolve()?, &mut game)? } else { String::new() };
    let board = game.board();
    let legal = board.moves().map(|(direction, _)| direction).collect();
    call.reply.send(&Answer::Position { played, board: board.tiles(), score: game.score(), legal })?;

    let mut adviser = Adviser::new(turn.player.resolve()?, call.workbench.threads)?;
    let advice = adviser.advise_with(board, turn.game.seed_of_move(&game), &call.reply.cancel)?;
    call.reply.send(&Answer::Advice { record: advice.record(), legend: advice.legend() })
}

fn play_on(call: &Call, turn: &Turn, chosen: &Chosen, game: &mut Game) -> Result<String> {
    let mut player = player::build(&chosen.player, call.workbench.threads)?;
    player.begin_game(turn.game.seed_of_move(game));
    let began = Instant::now();
    let mut played = String::new();
    while played.len() < turn.play as usize && began.elapsed() < MOST_TIME {
        let decision = player.choose(game.board(), &call.reply.cancel);
        let Some(direction) = player::checked(decision, &chosen.player)? else { break };
        game.play(direction);
        played += &direction.name()[..1];
    }
    Ok(played)
}

/// A board in any form that `hint` reads.
pub fn read_board(call: &Call) -> Result<()> {
    #[derive(Deserialize)]
    struct Typed {
        text: String,
        size: Size,
    }
    let Typed { text, size } = call.request()?;
    let board: Board = board_text::parse(&text, Notation::Tiles, size)?;
    call.reply.send(&board.tiles())
}
