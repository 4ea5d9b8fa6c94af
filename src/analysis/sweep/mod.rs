//! One player at many values of one or two parameters.

mod knob;
mod range;

use base::error::{Error, Result};
pub use knob::Knob;
use players::Chosen;
pub use range::Spacing;
use tuner::Objective;
use tuner::stats::{Estimate, Gain, MIN_GAMES, Verdict};

use crate::arena::league::League;
use crate::player;

/// Each point is a player of its own, with its own tables.
pub const MAX_POINTS: u64 = 225;

/// A parameter, and the values that it takes.
pub struct Swept {
    /// As the user knows it.
    pub name: String,
    /// Rising.
    pub values: Vec<f64>,
    /// The value that the player has now. It may be infinite.
    pub present: f64,
    pub is_log: bool,
    pub is_an_added_term: bool,
}

pub struct Sweep {
    pub player: Chosen,
    /// One or two.
    pub parameters: Vec<Swept>,
    /// Each point's value of each parameter. The first parameter changes fastest.
    pub points: Vec<Vec<f64>>,
    /// With a side for each point.
    pub league: League,
}

/// What the games show.
pub enum Finding {
    TooFewGames,
    /// Every point had the very same results.
    NoEffect,
    /// The points that no other was shown to beat. The truly best point is among them, with a chance of 95% or more.
    BestIsAmong(Vec<usize>),
}

impl Sweep {
    /// Each request is `NAME`, `NAME=LOW..HIGH` or `NAME=A,B,C`.
    pub fn new(player: Chosen, requests: &[String], spacing: Spacing, objective: Objective) -> Result<Self> {
        let mut knobs: Vec<Knob> = Vec::new();
        let mut parameters = Vec::new();
        for request in requests {
            let (name, range) = request.split_once('=').map_or((&**request, None), |(name, range)| (name, Some(range)));
            let knob = Knob::find(&player.player, name.trim())?;
            if knobs.iter().any(|other| other.key == knob.key) {
                return Err(Error::input(format!("`{name}` is given twice")).help("name two different parameters"));
            }
            parameters.push(range::values(&knob, range, spacing)?);
            knobs.push(knob);
        }
        let count: usize = parameters.iter().map(|swept| swept.values.len()).product();
        if count as u64 > MAX_POINTS {
            let error = Error::input(format!("these are {count} points, and the limit is {MAX_POINTS}"));
            return Err(error.help("give fewer values, or fewer --steps"));
        }
        let points = grid(&parameters);
        let side = |point: &Vec<f64>| {
            let mut spec = player.player.clone();
            for (knob, &value) in knobs.iter().zip(point) {
                spec = knob.set(&spec, value);
            }
            let name = label(&parameters, point);
            player::check(&spec).map_err(|error| error.about(format!("at {name}")))?;
            Ok((name, Chosen { player: spec, ..player.clone() }))
        };
        let sides = points.iter().map(side).collect::<Result<_>>()?;
        let league = League::new(sides, (1..points.len()).map(|point| (0, point)), objective);
        Ok(Self { player, parameters, points, league })
    }

    pub fn estimate(&self, point: usize) -> Estimate {
        self.league.sides[point].tally.estimate(self.league.objective)
    }

    /// Whether the player has these values now.
    pub fn is_present(&self, point: usize) -> bool {
        self.parameters.iter().zip(&self.points[point]).all(|(swept, &value)| swept.present == value)
    }

    pub fn finding(&self) -> Finding {
        let sides = &self.league.sides;
        if self.league.games() < MIN_GAMES {
            return Finding::TooFewGames;
        }
        if sides.iter().all(|side| side.tally == sides[0].tally) {
            return Finding::NoEffect;
        }
        // The truly best point is wrongly dropped only if one of the others seems to beat it, so they share the error.
        let alpha = 0.05 / (sides.len() - 1) as f64;
        let beats = |winner: usize, loser: usize| {
            let results = |point: usize| &sides[point].tally.objective;
            Gain::of(results(winner), results(loser), self.league.objective, alpha).verdict() == Verdict::Stronger
        };
        let leader = self.league.ranking()[0];
        Finding::BestIsAmong((0..sides.len()).filter(|&point| !beats(leader, point)).collect())
    }
}

impl Finding {
    /// Whether another point was shown to beat this one.
    pub fn is_beaten(&self, point: usize) -> bool {
        matches!(self, Self::BestIsAmong(unbeaten) if !unbeaten.contains(&point))
    }
}

fn grid(parameters: &[Swept]) -> Vec<Vec<f64>> {
    let mut points = vec![Vec::new()];
    for swept in parameters {
        let extended = |&value: &f64| points.iter().map(move |point: &Vec<f64>| [point, &[value][..]].concat());
        points = swept.values.iter().flat_map(extended).collect();
    }
    points
}

fn label(parameters: &[Swept], point: &[f64]) -> String {
    let parts = parameters.iter().zip(point).map(|(swept, value)| format!("{} = {value}", swept.name));
    parts.collect::<Vec<_>>().join(", ")
}
