//! Finds the moves that raised the chance of dying. Playouts double, and go only to moves that may still be blunders.

use base::error::Result;
use engine::game::Direction;

use super::playouts::{Playouts, Start, Use};
use super::{Deaths, HORIZON, Risk, Turn};

/// A blunder has at least this risk,
const BLUNDER: f64 = 0.10;
/// and its whole interval lies above this, which is a matter of taste.
const TASTE: f64 = 0.05;

/// A move is cleared once its risk is this many standard errors below that of a blunder.
const DOUBT: f64 = 1.0;

const FIRST_PLAYOUTS: u32 = 16;
const MOST_SCREENING_PLAYOUTS: u32 = 128;
/// Beyond this many playouts, only the safest of the other moves gets more.
const PLAYOUTS_FOR_ALL: u32 = 128;

/// A move that may be a blunder, with the playouts after it and after each other legal move.
pub struct Suspect {
    pub turn: Turn,
    played: Start,
    others: Vec<(Direction, Start)>,
    is_cleared: bool,
}

pub struct Blunder {
    pub turn: Turn,
    pub better: Direction,
    pub after_played: Deaths,
    pub after_better: Deaths,
    pub risk: Risk,
}

impl Suspect {
    /// `None` if there was no other move.
    fn new(turn: Turn) -> Option<Self> {
        let start = |direction| Start::after(turn.number, turn.board, direction);
        let others = Direction::ALL.into_iter().filter(|&direction| direction != turn.played);
        let others: Vec<_> = others.filter_map(|direction| Some((direction, start(direction)?))).collect();
        (!others.is_empty()).then_some(Self { turn, played: start(turn.played)?, others, is_cleared: false })
    }

    /// `None` for a move that has had no playouts.
    pub fn deaths_after(&self, direction: Direction) -> Option<Deaths> {
        let mut all = self.others.iter().copied().chain([(self.turn.played, self.played)]);
        all.find(|(own, start)| *own == direction && start.deaths.playouts > 0).map(|(_, start)| start.deaths)
    }

    /// The other move with the fewest deaths, among those with the most playouts.
    fn safest_other(&self) -> (Direction, Deaths) {
        let others = self.others.iter().map(|(direction, start)| (*direction, start.deaths));
        let safest = others.min_by_key(|(_, deaths)| (std::cmp::Reverse(deaths.playouts), deaths.died));
        safest.expect("a suspect has another move")
    }

    /// Those of the other moves that are to have `count` playouts.
    fn rivals(&mut self, count: u32) -> impl Iterator<Item = &mut Start> {
        let (safest, _) = self.safest_other();
        let all = self.others.iter_mut();
        all.filter(move |(direction, _)| count <= PLAYOUTS_FOR_ALL || *direction == safest).map(|(_, start)| start)
    }

    /// No move can have raised the chance of dying by more than that chance is.
    fn clear_if_safe(&mut self) {
        let played = self.played.deaths;
        self.is_cleared = played.chance() + DOUBT * played.variance().sqrt() < BLUNDER;
    }

    fn clear_if_no_worse(&mut self) {
        let played = self.played.deaths;
        let (_, other) = self.safest_other();
        let error = (played.variance() + other.variance()).sqrt();
        self.is_cleared = played.chance() - other.chance() + DOUBT * error < BLUNDER;
    }

    fn as_blunder(&self, comparisons: usize) -> Option<Blunder> {
        let after_played = self.played.deaths;
        let (better, after_better) = self.safest_other();
        let risk = Risk::of(after_played, after_better, comparisons);
        let is_blunder = risk.value >= BLUNDER && risk.ci95[0] > TASTE;
        is_blunder.then_some(Blunder { turn: self.turn, better, after_played, after_better, risk })
    }
}

fn open(suspects: &mut [Suspect]) -> impl Iterator<Item = &mut Suspect> {
    suspects.iter_mut().filter(|suspect| !suspect.is_cleared)
}

/// Doubles the playouts up to `most`, and clears what it can on the way. Stopping early never accuses a move.
fn narrow_down(suspects: &mut [Suspect], using: Use, most: u32, playouts: &mut Playouts) -> Result<()> {
    let doubling = std::iter::successors(Some(FIRST_PLAYOUTS), |&count| (count < most).then(|| most.min(2 * count)));
    for count in doubling {
        playouts.top_up(using, open(suspects).map(|suspect| &mut suspect.played), count)?;
        open(suspects).for_each(Suspect::clear_if_safe);
        playouts.top_up(using, open(suspects).flat_map(|suspect| suspect.rivals(count)), count)?;
        open(suspects).for_each(Suspect::clear_if_no_worse);
    }
    Ok(())
}

/// The moves that the scout cannot clear. One that the judge would make too is looked at only near the end.
pub fn screen(turns: &[Turn], playouts: &mut Playouts) -> Result<Vec<Turn>> {
    let is_late = |turn: &Turn| turn.number + HORIZON as usize > turns.last().map_or(0, |last| last.number);
    let turns = turns.iter().copied().filter(|turn| turn.is_disputed() || is_late(turn));
    let mut suspects: Vec<Suspect> = turns.filter_map(Suspect::new).collect();
    narrow_down(&mut suspects, Use::Screening, MOST_SCREENING_PLAYOUTS, playouts)?;
    Ok(open(&mut suspects).map(|suspect| suspect.turn).collect())
}

/// Has the judge measure these moves afresh. Gives them all, and the blunders among them.
pub fn confirm(turns: Vec<Turn>, most: u32, playouts: &mut Playouts) -> Result<(Vec<Suspect>, Vec<Blunder>)> {
    let mut suspects: Vec<Suspect> = turns.into_iter().filter_map(Suspect::new).collect();
    narrow_down(&mut suspects, Use::Blunders, most, playouts)?;
    // Any of these comparisons could have come out as a blunder by luck.
    let comparisons = suspects.iter().map(|suspect| suspect.others.len()).sum();
    let blunders = open(&mut suspects).filter_map(|suspect| suspect.as_blunder(comparisons)).collect();
    Ok((suspects, blunders))
}
