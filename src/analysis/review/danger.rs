//! The danger of a position: the chance that the judge, playing on from it, dies within the horizon.

use base::error::Result;

use super::playouts::{Playouts, Start, Use};
use super::{Deaths, HORIZON, Review};
use crate::files::recording::Recording;

const PLAYOUTS: u32 = 64;

/// Positions that are measured, evenly spaced, besides every one of the last moves.
const POSITIONS: usize = 160;
/// In moves, so that a short game takes less time.
const CLOSEST: usize = 10;

/// A player as strong as the judge outlives this many of the judge's deaths in one game of 55.
const MOST_DEATHS_OF_AN_EQUAL: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Danger {
    /// The position is the one after so many moves.
    pub moves: usize,
    pub deaths: Deaths,
}

pub fn over_time(game: &Recording, playouts: &mut Playouts) -> Result<Vec<Danger>> {
    let last_moves = game.moves().saturating_sub(HORIZON as usize);
    let spacing = last_moves.div_ceil(POSITIONS).max(CLOSEST);
    let measured: Vec<usize> = (0..last_moves).step_by(spacing).chain(last_moves..=game.moves()).collect();
    let mut starts: Vec<Start> = measured.iter().map(|&moves| Start::at(moves, game.steps[moves].board)).collect();
    playouts.top_up(Use::Danger, starts.iter_mut(), PLAYOUTS)?;
    Ok(measured.into_iter().zip(starts).map(|(moves, start)| Danger { moves, deaths: start.deaths }).collect())
}

impl Review {
    /// How often the judge would have died in positions that the player lived through, if that shows it to be the weaker.
    pub fn judge_is_outlived(&self) -> Option<f64> {
        let end = self.danger.last()?.moves;
        let survived = self.danger.windows(2).filter(|pair| pair[0].moves + (HORIZON as usize) < end);
        let deaths_in = |pair: &[Danger]| pair[0].deaths.chance() * (pair[1].moves - pair[0].moves) as f64;
        let deaths = survived.map(deaths_in).sum::<f64>() / f64::from(HORIZON);
        (deaths > MOST_DEATHS_OF_AN_EQUAL).then_some(deaths)
    }
}
