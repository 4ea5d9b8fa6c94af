//! Which proposals get games. Each counts only for what is new in it: the part that no tuned parameter can imitate.

use base::parameter::Values;
use base::units::significant;
use nalgebra::DVector;

use super::sensitivity::{Imitation, Sensitivity};

pub const SIZE: usize = 32;

/// Of last round's promising terms, so many get another chance whatever the stronger player says.
const SECOND_CHANCES: usize = 4;

/// As shares of a term's square: what must be new beside the player, and of that, beside the rest of the lineup.
const LEAST_NEW: f64 = 0.01;
const LEAST_NEW_IN_A_LINEUP: f64 = 0.2;

/// The size of a term that shows in fewer close calls cannot be judged.
const FEWEST_CALLS: f64 = 10.0;

/// A term together with the shift that cancels what is old in it. An *amount* of 1 is a change of length 1.
pub struct Proposal {
    pub name: String,
    /// For an amount of 1, as are the other two.
    weight: f64,
    contrasts: DVector<f64>,
    old: Imitation,
}

impl Proposal {
    /// `None` if it has too little to say.
    pub fn new(name: &str, contrasts: Vec<f64>, known: &Sensitivity) -> Option<Self> {
        let contrasts = DVector::from_vec(contrasts) * known.scale;
        let old = known.imitate(&contrasts);
        let square = contrasts.norm_squared();
        let new = square - old.shadow.norm_squared();
        let calls = square * square / contrasts.map(|contrast| contrast * contrast).norm_squared();
        (new > LEAST_NEW * square && calls >= FEWEST_CALLS).then(|| {
            let weight = 1.0 / new.sqrt();
            let old = Imitation { shift: old.shift * weight, shadow: old.shadow * weight };
            Self { name: name.to_owned(), weight, contrasts: contrasts * weight, old }
        })
    }

    /// The correlation of what is new in the two.
    pub fn likeness(&self, other: &Self) -> f64 {
        self.contrasts.dot(&other.contrasts) - self.old.shadow.dot(&other.old.shadow)
    }
}

/// The player with so much of each proposal.
pub fn blend(known: &Sensitivity, amounts: &[(&Proposal, f64)]) -> Values {
    let shift = amounts.iter().fold(known.no_shift(), |sum, (proposal, amount)| sum - &proposal.old.shift * *amount);
    let mut player = known.shifted(&shift);
    for (proposal, amount) in amounts {
        player.set(&proposal.name, significant(amount * proposal.weight, 6));
    }
    player
}

/// A proposal that waits for a place, with those before it taken out, as by Gram and Schmidt.
struct Waiting {
    proposal: Proposal,
    /// How much of it lies along each that has a place.
    along: Vec<f64>,
    /// The square of the rest, and the rest's dot product with the advice.
    rest: f64,
    agreement: f64,
}

impl Waiting {
    /// How much more of the advice it would explain.
    fn merit(&self) -> f64 {
        self.agreement * self.agreement / self.rest
    }

    fn take_out(&mut self, placed: &Self) {
        let shared: f64 = self.along.iter().zip(&placed.along).map(|(own, other)| own * other).sum();
        let along = (self.proposal.likeness(&placed.proposal) - shared) / placed.rest.sqrt();
        self.along.push(along);
        self.rest -= along * along;
        self.agreement -= along * placed.agreement / placed.rest.sqrt();
    }
}

/// Forward selection: each place goes to the proposal that best explains what is still unexplained in the `advice`.
pub fn choose(proposals: Vec<Proposal>, advice: &[f64], known: &Sensitivity, promising: &[String]) -> Vec<Proposal> {
    let advice = DVector::from_column_slice(advice);
    let old_advice = known.imitate(&advice).shadow;
    let wait = |proposal: Proposal| {
        let agreement = proposal.contrasts.dot(&advice) - proposal.old.shadow.dot(&old_advice);
        Waiting { proposal, along: Vec::new(), rest: 1.0, agreement }
    };
    let mut waiting: Vec<Waiting> = proposals.into_iter().map(wait).collect();
    let mut lineup = Vec::new();
    while lineup.len() < SIZE {
        let is_promising = |one: &Waiting| promising.iter().take(SECOND_CHANCES).any(|name| *name == one.proposal.name);
        let best = || (0..waiting.len()).max_by(|&a, &b| waiting[a].merit().total_cmp(&waiting[b].merit()));
        let Some(place) = waiting.iter().position(is_promising).or_else(best) else { break };
        let placed = waiting.remove(place);
        waiting.iter_mut().for_each(|one| one.take_out(&placed));
        waiting.retain(|one| one.rest >= LEAST_NEW_IN_A_LINEUP);
        lineup.push(placed.proposal);
    }
    lineup
}
