//! What a run that tunes parameters is asked to do, and what follows from that.

use base::parameter::Values;
use engine::heuristic::formula;
use engine::player::Budget;
use players::{Key, Player};
use tuner::{FirstEffort, Method, Phase, RunKind, Setup, Space};

use super::Experiment;

#[derive(Debug, Clone, PartialEq)]
pub struct Tuning {
    pub method: Method,
    /// At least one parameter has a range.
    pub space: Space,
    /// Left out, these two start small and grow as the run needs.
    pub population: Option<u64>,
    pub games: Option<u64>,
    /// Where they start instead. A new run on a large cluster chooses it.
    pub first_effort: Option<FirstEffort>,
    /// CMA-ES's first step, as a share of each parameter's range.
    pub step: f64,
    /// Whether candidates may be judged by drills.
    pub drills: bool,
    /// Whether the run also searches for new terms.
    pub discover: bool,
    /// The table lookups that those may add to the cost of a board.
    pub lookups: u32,
    /// `None` leaves it to [`Experiment::rungs`].
    pub ladder: Option<Vec<Rung>>,
}

/// A cheaper budget that a run tunes under before the one that will be played.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rung {
    pub budget: Budget,
    pub generations: u64,
}

impl Rung {
    /// What `"auto"` puts under a deeper search from a rough start.
    const AUTO: Self = Self { budget: Budget::Depth(2), generations: 50 };

    /// The rung's budget replaces the player's. It was checked against that player when it was read.
    pub fn applied_to(&self, mut player: Player) -> Player {
        let _ = player.set_budget(self.budget);
        player
    }
}

impl Tuning {
    /// Of all its parameters, fixed or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.space.fixed.iter().map(|(name, _)| name).chain(self.space.tuned.keys().map(String::as_str))
    }
}

impl Experiment {
    pub(super) fn setup_of(&self, tuning: &Tuning, shipped: Option<Values>) -> Setup {
        let phase = |(rung, last_generation): (Rung, u64)| {
            let is_idle = |name: &String| tuning.idleness(name, Some(rung.budget)).is_some();
            let idle = tuning.space.tuned.keys().enumerate().filter(|(_, name)| is_idle(name)).map(|(index, _)| index);
            Phase { last_generation, idle: idle.collect() }
        };
        Setup {
            kind: RunKind::Tuning,
            space: tuning.space.clone(),
            method: tuning.method,
            objective: self.objective,
            seed: self.seed,
            population: tuning.population,
            games: tuning.games,
            first_effort: tuning.first_effort,
            step: tuning.step,
            is_rough: self.is_rough(tuning),
            // Drills measure survival, which raises every objective but says little about the rate of one tile.
            may_drill: tuning.drills && self.plans_its_games(tuning) && !self.objective.is_rate(),
            discover: tuning.discover,
            ladder: self.rung_ends().map(phase).collect(),
            shipped,
        }
    }

    /// Whether the tuner chooses the games. Whoever fixes their number gets just those: whole, and at full depth.
    fn plans_its_games(&self, tuning: &Tuning) -> bool {
        !matches!(self.player, Player::Command(_)) && tuning.method == Method::CmaEs && tuning.games.is_none()
    }

    /// A wide step and no parent suggest that the start is only a guess.
    fn is_rough(&self, tuning: &Tuning) -> bool {
        tuning.step > 0.1 && self.parent.is_none()
    }

    /// The ladder's rungs. Left to itself, it has one if the search is deep and the start is rough: weights that are
    /// already good at their own depth would get worse at another.
    pub fn rungs(&self) -> &[Rung] {
        let Some(tuning) = self.tuning() else { return &[] };
        let is_deep = self.player.built_in().is_some_and(|player| match player.spec.budget {
            Some(Budget::Depth(depth)) => depth > 2,
            Some(Budget::Nodes(nodes)) => nodes >= 1000,
            Some(Budget::Time(_)) => player.spec.kind.uses_weights(),
            Some(Budget::Playouts(_)) | None => false,
        });
        let has_terms = tuning.space.tuned.keys().any(|name| shapes_the_evaluation(name));
        match &tuning.ladder {
            Some(rungs) if tuning.method == Method::CmaEs => rungs,
            // A large cluster needs long generations, so cheap ones would save it nothing.
            None if tuning.first_effort.is_some() => &[],
            None if self.plans_its_games(tuning) && is_deep && has_terms && self.is_rough(tuning) => &[Rung::AUTO],
            _ => &[],
        }
    }

    /// Each rung with its last generation.
    fn rung_ends(&self) -> impl Iterator<Item = (Rung, u64)> {
        self.rungs().iter().scan(0, |end: &mut u64, &rung| {
            *end = end.saturating_add(rung.generations);
            Some((rung, *end))
        })
    }

    /// The rung that is not finished after this many generations, with its last one.
    pub fn rung_after(&self, generations: u64) -> Option<(Rung, u64)> {
        self.rung_ends().find(|&(_, end)| generations < end)
    }
}

/// Whether a parameter belongs to the evaluation, and not to the search.
pub(super) fn shapes_the_evaluation(name: &str) -> bool {
    formula::is_part_of_a_term(name) || Key::parse(name).own().is_some()
}
