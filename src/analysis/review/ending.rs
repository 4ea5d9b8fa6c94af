//! Why a game was lost: what took it from its last safe position to its end, the moves or the tiles.

use base::error::Result;
use serde::Serialize;

use super::playouts::{Playouts, Start, Use};
use super::{Blunder, Danger, Deaths, HORIZON, Risk, Turn};
use crate::files::recording::Recording;

/// A move is blamed for the end only if it is among so many last ones.
pub const BLAMED_MOVES: usize = 2 * HORIZON as usize;

/// The most danger that a safe position has.
const SAFE: f64 = 0.05;

/// Moves that are no blunders are blamed if their risk together is surely above 0, and doubles the danger or is this.
const MISTAKES: f64 = 0.2;

/// The playouts that all disputed moves of the last stretch share, in those of one side of a blunder.
const SHARED_PLAYOUTS: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Blunder,
    SmallMistakes,
    BadLuck,
}

pub struct Ending {
    pub cause: Cause,
    /// Where the last stretch begins: at the last safe position, or else a horizon before the end.
    pub since: Danger,
    /// The number of the worst blunder that the game never recovered from.
    pub blunder: Option<usize>,
    /// Of the last stretch.
    pub disputes: Vec<Dispute>,
    /// The sum of their risks.
    pub moves_risk: Risk,
    /// `None` if no tile is shown to have done harm.
    pub worst_tile: Option<WorstTile>,
}

pub struct WorstTile {
    /// The number of the move that it followed.
    pub number: usize,
    /// With any tile that might have come.
    pub before: Deaths,
    pub after: Deaths,
}

pub struct LastStretch<'a> {
    game: &'a Recording,
    turns: &'a [Turn],
    /// Of each of its positions.
    danger: &'a [Danger],
    /// A blunder up to this move was made good, or is too long ago to blame.
    forgiven_until: usize,
}

/// A move in which the player and the judge differ.
pub struct Dispute {
    pub number: usize,
    played: Start,
    judges: Start,
}

impl Dispute {
    /// After the move played, and after the judge's.
    pub fn deaths(&self) -> (Deaths, Deaths) {
        (self.played.deaths, self.judges.deaths)
    }
}

impl<'a> LastStretch<'a> {
    /// `danger` has every position of the last horizon.
    pub fn of(game: &'a Recording, turns: &'a [Turn], danger: &'a [Danger]) -> Self {
        let is_safe = |danger: &Danger| danger.deaths.chance() <= SAFE;
        let last_safe = danger.iter().rfind(|danger| is_safe(danger)).map_or(0, |danger| danger.moves);
        let forgiven_until = last_safe.max(game.moves().saturating_sub(BLAMED_MOVES));

        let danger = &danger[danger.len().saturating_sub(HORIZON as usize + 1)..];
        let danger = &danger[danger.iter().rposition(is_safe).unwrap_or(0)..];
        let turns = &turns[turns.partition_point(|turn| turn.number <= danger[0].moves)..];
        Self { game, turns, danger, forgiven_until }
    }

    /// `most` is the playouts of one side of a blunder.
    pub fn explain(&self, blunders: &[Blunder], most: u32, playouts: &mut Playouts) -> Result<Ending> {
        let since = self.danger[0];
        let own_blunders = blunders.iter().filter(|blunder| blunder.turn.number > self.forgiven_until);
        let blunder = own_blunders.max_by(|a, b| a.risk.value.total_cmp(&b.risk.value));
        let mut disputes = self.disputes(most, playouts)?;
        let worst_tile = self.worst_tile(&mut disputes, most, playouts)?;
        let moves_risk = Risk::sum(disputes.iter().map(Dispute::deaths));
        let cause = match blunder {
            Some(_) => Cause::Blunder,
            None if moves_risk.value >= MISTAKES.min(since.deaths.chance()) && moves_risk.ci95[0] > 0.0 => {
                Cause::SmallMistakes
            }
            None => Cause::BadLuck,
        };
        let blunder = blunder.map(|blunder| blunder.turn.number);
        Ok(Ending { cause, since, blunder, disputes, moves_risk, worst_tile })
    }

    /// Each is set against the judge's move. Against the best that playouts find, their noise would add up to a fault.
    fn disputes(&self, most: u32, playouts: &mut Playouts) -> Result<Vec<Dispute>> {
        let dispute = |turn: &Turn| {
            let start = |direction| Start::after(turn.number, turn.board, direction);
            Some(Dispute { number: turn.number, played: start(turn.played)?, judges: start(turn.judges_move)? })
        };
        let mut disputes: Vec<Dispute> =
            self.turns.iter().filter(|turn| turn.is_disputed()).filter_map(dispute).collect();
        let each = (SHARED_PLAYOUTS * most).div_ceil(2 * disputes.len().max(1) as u32).min(most);
        let starts = disputes.iter_mut().flat_map(|dispute| [&mut dispute.played, &mut dispute.judges]);
        playouts.top_up(Use::Mistakes, starts, each)?;
        Ok(disputes)
    }

    /// The tile that seems worst by the playouts so far is measured afresh, as the worst of many is overstated.
    /// If the move before it is disputed, that takes the fresh figure too, so that one move has one danger.
    fn worst_tile(&self, disputes: &mut [Dispute], most: u32, playouts: &mut Playouts) -> Result<Option<WorstTile>> {
        let danger_after = |moves: usize| self.danger[moves - self.danger[0].moves].deaths;
        let harm = |turn: &Turn| {
            let dispute = disputes.iter().find(|dispute| dispute.number == turn.number);
            let before = dispute.map_or(danger_after(turn.number - 1), |dispute| dispute.played.deaths);
            danger_after(turn.number).chance() - before.chance()
        };
        let Some(turn) = self.turns.iter().max_by(|a, b| harm(a).total_cmp(&harm(b))) else { return Ok(None) };
        let Some(mut before) = Start::after(turn.number, turn.board, turn.played) else { return Ok(None) };
        let mut after = Start::at(turn.number, self.game.steps[turn.number].board);
        playouts.top_up(Use::WorstTile, [&mut before, &mut after].into_iter(), most)?;
        if let Some(dispute) = disputes.iter_mut().find(|dispute| dispute.number == turn.number) {
            dispute.played = before;
        }
        let did_harm = Risk::of(after.deaths, before.deaths, 1).ci95[0] > 0.0;
        Ok(did_harm.then_some(WorstTile { number: turn.number, before: before.deaths, after: after.deaths }))
    }
}
