//! Has the arena play on from positions of the game. To the arena a playout is a drill.

use base::error::{Error, Result};
use base::seed::{Purpose, Seed};
use engine::game::{Board, Direction, Odds};
use players::Player;
use tuner::{Drill, Fixture, Position};

use super::{Deaths, HORIZON};
use crate::arena::{Arena, Batch, Watcher, play_in_order};

/// Playouts go to the arena in batches of about this size, so that memory stays flat.
const BATCH: usize = 1 << 15;

/// What playouts are for. No two uses share a seed, so what picked a move out never counts as evidence against it.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Screening,
    Blunders,
    Danger,
    Mistakes,
    WorstTile,
}

impl Use {
    /// What to tell the user, and about how much of a review is done when this is.
    fn progress(self) -> (&'static str, f64) {
        match self {
            Self::Screening => ("screening the moves", 0.25),
            Self::Blunders => ("measuring the suspect moves", 0.65),
            Self::Danger => ("measuring the danger", 0.9),
            Self::Mistakes | Self::WorstTile => ("looking at the end", 1.0),
        }
    }
}

/// A place to play on from, with the deaths so far.
#[derive(Clone, Copy)]
pub struct Start {
    board: Board,
    /// Whether the board is one right after a slide, so that each playout begins by drawing a tile.
    lacks_tile: bool,
    /// Tells it from the other starts of the game.
    key: u64,
    pub deaths: Deaths,
}

impl Start {
    /// The position after so many `moves`.
    pub fn at(moves: usize, board: Board) -> Self {
        Self { board, lacks_tile: false, key: 5 * moves as u64 + 4, deaths: Deaths::default() }
    }

    /// `None` if the move is not legal.
    pub fn after(number: usize, board: Board, direction: Direction) -> Option<Self> {
        let (board, _) = board.slide(direction)?;
        Some(Self { board, lacks_tile: true, key: 5 * number as u64 + direction as u64, deaths: Deaths::default() })
    }

    /// The playouts that it lacks of `count`.
    fn fixtures(&self, count: u32, odds: Odds, seeds: Seed) -> impl Iterator<Item = Fixture> {
        let seeds = seeds.child(self.key);
        (self.deaths.playouts..count).map(move |index| {
            let seed = seeds.child(index.into());
            let tile = self.lacks_tile.then(|| self.board.spawns().draw(odds, &mut seed.child(0).random()));
            let board = tile.map_or(self.board, |tile| self.board.with(tile));
            Fixture {
                side: 0,
                seed,
                drill: Some(Drill { from: Position(solver::lowered(board).cells()), moves: HORIZON }),
            }
        })
    }
}

pub struct Playouts<'a> {
    scout: Player,
    judge: Player,
    seed: Seed,
    arena: &'a mut dyn Arena,
    watcher: &'a mut dyn Watcher,
    /// Of the whole review, from 0 to 1.
    done: f64,
}

impl<'a> Playouts<'a> {
    pub fn new(
        scout: Player,
        judge: Player,
        seed: Seed,
        arena: &'a mut dyn Arena,
        watcher: &'a mut dyn Watcher,
    ) -> Self {
        Self { scout, judge, seed: seed.for_purpose(Purpose::Eval), arena, watcher, done: 0.0 }
    }

    /// Plays on from each start until it has had `count` playouts.
    pub fn top_up<'s>(&mut self, using: Use, starts: impl Iterator<Item = &'s mut Start>, count: u32) -> Result<()> {
        let mut starts: Vec<&mut Start> = starts.filter(|start| start.deaths.playouts < count).collect();
        starts.chunks_mut(BATCH.div_ceil(count as usize)).try_for_each(|starts| self.play(using, starts, count))
    }

    fn play(&mut self, using: Use, starts: &mut [&mut Start], count: u32) -> Result<()> {
        let seeds = self.seed.child(using as u64);
        let player = if using == Use::Screening { &self.scout } else { &self.judge };
        let games = starts.iter().flat_map(|start| start.fixtures(count, player.rules().odds, seeds)).collect();
        let batch = Batch { sides: vec![player.clone()], games, ..Batch::default() };

        // How many batches a use takes is not known beforehand, so each goes a part of the way that is left.
        let (status, goal) = using.progress();
        let stride = (goal - self.done) / 3.0;
        let played = play_in_order(self.arena, &batch, self.watcher, |watcher, played| {
            let share = played.finished as f64 / batch.games.len() as f64;
            watcher.progress(self.done + share * stride, &|| status.to_owned());
            true
        })?;
        self.done += stride;
        if let Some((_, error)) = played.fault {
            return Err(error);
        }

        let mut outcomes = played.counted();
        for start in starts {
            while start.deaths.playouts < count {
                let outcome = outcomes.next().ok_or_else(Error::interrupted)?;
                if let Some(forfeit) = outcome.forfeit {
                    return Err(Error::input(format!("the judge forfeits: {forfeit}")).help("name another --judge"));
                }
                start.deaths.playouts += 1;
                start.deaths.died += u32::from(outcome.moves < HORIZON);
            }
        }
        Ok(())
    }
}
