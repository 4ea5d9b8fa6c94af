//! What a line of moves is worth, given the evaluations along it: the search's own parameters, in the evaluator's units.

use base::parameter::Values;
use base::rules::Odds;

use crate::heuristic::parameters::{DEATH, MARGIN, PATH_FADE, PATH_WEIGHT, TRUST};
use crate::heuristic::{Units, Value};

const MAX_SHARE: f64 = 2.0;

/// Where nothing else says what dying costs, it is this many times the root's largest evaluation. That leaves 29 of
/// an `f64`'s bits to tell apart lines that risk it equally.
const DEATH_OVER_ROOT: i64 = 1 << 24;

/// In all of this `left` is the number of moves still to be searched below a board.
pub struct Scoring<V> {
    pub odds: Odds,
    death: Option<V>,
    trust: Option<V>,
    margin: Option<V>,
    /// By `left`: a board's share on the path.
    shares: [V; 64],
    /// By `left`: the sum of that share and all later ones.
    sums_of_shares: [V; 64],
    /// The lowest and the highest evaluation.
    range: Option<[V; 2]>,
    scale: f64,
}

impl<V: Value> Scoring<V> {
    pub fn new(weights: &Values, odds: Odds, units: Units) -> Self {
        let mut shares = [V::share(1.0); 64];
        let mut sums_of_shares = shares;
        let mut share = weights.of(&PATH_WEIGHT);
        let fade = weights.of(&PATH_FADE);
        for left in 1..shares.len() {
            shares[left] = V::share(share.clamp(-MAX_SHARE, MAX_SHARE));
            sums_of_shares[left] = sums_of_shares[left - 1] + shares[left];
            share *= fade;
        }
        let death = weights.of(&DEATH) * units.scale;
        let death = units.largest_death.map_or(death, |largest| death.clamp(-largest, largest));
        let gap = |name: &str| weights.get(name).map(|gap| V::from_f64((gap * units.scale).min(units.largest_gap)));
        Self {
            odds,
            death: death.is_finite().then(|| V::from_f64(death)),
            trust: gap(TRUST.name),
            margin: gap(MARGIN.name),
            shares,
            sums_of_shares,
            range: units.range.as_ref().map(|range| [*range.start(), *range.end()].map(V::from_f64)),
            scale: units.scale,
        }
    }

    /// The cost of dying, if it is the same in every search.
    #[inline(always)]
    pub fn fixed_death(&self) -> Option<V> {
        self.death
    }

    /// The cost of dying for each move left, in a search whose first moves have these evaluations.
    #[inline(always)]
    pub fn death(&self, at_root: impl Iterator<Item = V>) -> V {
        self.death.unwrap_or_else(|| at_root.map(size).fold(V::from_f64(1.0), V::max).times(DEATH_OVER_ROOT))
    }

    /// What a board after a slide adds to its line's value.
    #[inline(always)]
    pub fn on_path(&self, evaluation: V, left: u8) -> V {
        evaluation.part(self.shares[usize::from(left) % 64])
    }

    /// The value of a line that stays as good as this board.
    #[inline(always)]
    pub fn held(&self, evaluation: V, left: u8) -> V {
        evaluation.part(self.sums_of_shares[usize::from(left) % 64])
    }

    /// The value of a dead board. `left` is at least 1.
    #[inline(always)]
    pub fn dead(&self, evaluation: V, left: u8, death: V) -> V {
        self.held(evaluation, left - 1) - death.times(left.into())
    }

    /// The least that a line from a board this good may be worth, for the adversary to be believed.
    #[inline(always)]
    pub fn believable(&self, evaluation: V, left: u8) -> Option<V> {
        self.trust.map(|trust| self.held(evaluation, left) - size(self.held(trust, left)))
    }

    /// How much a line may gain, as far as a search that skips bad moves believes.
    #[inline(always)]
    pub fn margin(&self, left: u8) -> Option<V> {
        self.margin.map(|margin| size(self.held(margin, left)))
    }

    /// What no board is worth more than, if that is known. `left` is at least 1.
    pub fn ceiling(&self, left: u8) -> Option<V> {
        let [lowest, highest] = self.range?;
        // One unit a move covers the rounding of the shares.
        let slack = V::from_f64(1.0) - self.death?.min(V::ZERO);
        let most = |left: u8| self.on_path(highest, left).max(self.on_path(lowest, left));
        Some((0..left).fold(V::ZERO, |sum, left| sum + most(left) + slack))
    }

    pub fn in_user_units(&self, value: V) -> f64 {
        value.to_f64() / self.scale
    }
}

#[inline(always)]
fn size<V: Value>(value: V) -> V {
    value.max(-value)
}
