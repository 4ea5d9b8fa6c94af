//! Discovery: between stretches of tuning, a *round* looks for new terms and drops those that no longer pay.
//!
//! A term is only a name here, which is also that of its weight. docs/discovery.md explains the method.

mod lineup;
mod screening;
mod sensitivity;

use base::parameter::{Scale, Values};
use base::seed::{Purpose, Random, Seed};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use self::lineup::Proposal;
use self::screening::{Finding, Screening};
use self::sensitivity::Sensitivity;
use crate::optimizer::AnyOptimizer;
use crate::{Dimension, GameSource, Halt, Setup, Space, State, judging};

const FIRST_ROUND: u64 = 10;
const GENERATIONS_A_ROUND: u64 = 20;

/// A round gets a proposal for so many of its games, within these bounds. Trying one on the close calls takes about as
/// long as a dozen drills at depth 2.
const GAMES_A_PROPOSAL: u64 = 25;
const PROPOSALS: (u64, u64) = (100, 400);

/// So that people can read the result.
const MOST_TERMS: usize = 12;

/// What a term must gain, as a share of the result: for being there, and for each table lookup that it adds.
const PRICE_OF_A_TERM: f64 = 0.002;
const PRICE_OF_A_LOOKUP: f64 = 0.003;

/// A round's change must hold up in so many generations' games, and is taken back if it loses by so many standard errors.
const GENERATIONS_TO_CONFIRM: u64 = 2;
const CLEARLY_WORSE: f64 = 1.645;

/// A found term's weight is tuned within this many times its size, and the range follows it from round to round.
const RANGE: f64 = 6.0;

/// All that discovery needs to know of boards and of Python.
///
/// A *close call* is a position whose two best moves the player values nearly alike. Only there can a small change of
/// the evaluation change a move. A *contrast* is a value for the better of those moves, less that for the other.
pub trait Laboratory {
    /// About `count` terms at random, and some that are like those `around`.
    fn propose(&self, around: &[String], count: u64, random: &mut Random) -> Vec<String>;

    /// What these terms together add to the cost of a board. `None` if that is more than the run allows.
    fn lookups(&self, terms: &[&str]) -> Option<u32>;

    /// The names of the weights that switch off each of a player's terms, the built-in ones too.
    fn terms_of(&self, player: &Values) -> Vec<String>;

    /// Collects this player's close calls for the two methods below. Gives their contrasts as a much stronger player
    /// sees them.
    fn survey(&mut self, player: &Values, seed: Seed) -> Vec<f64>;

    fn contrasts_of_player(&self, player: &Values) -> Vec<f64>;

    /// Each with a weight of 1.
    fn contrasts_of_terms(&self, terms: &[String]) -> Vec<Vec<f64>>;
}

/// What a run has found so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    /// Their weights are the optimiser's last coordinates.
    terms: IndexMap<String, FoundTerm>,
    /// Those that came nearest in the last round. They and their like are proposed again.
    promising: Vec<String>,
    rounds: u64,
    /// The change of the contrasts that costs [`sensitivity::LOSS`], in units of the contrasts themselves.
    tolerance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct FoundTerm {
    /// Its weight when the last round ended.
    weight: f64,
    /// What a wrong weight cost in games, over what the close calls foretold.
    stiffness: f64,
}

/// What a round did.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Round {
    pub proposed: usize,
    pub screened: usize,
    pub added: Vec<String>,
    pub dropped: Vec<String>,
    /// Whether it tried a change that then played worse.
    pub was_taken_back: bool,
}

impl Default for Discovery {
    fn default() -> Self {
        Self { terms: IndexMap::new(), promising: Vec::new(), rounds: 0, tolerance: 1.0 }
    }
}

impl Discovery {
    pub fn term_count(&self) -> usize {
        self.terms.len()
    }

    pub fn has_not_begun(&self) -> bool {
        self.rounds == 0
    }

    pub(crate) fn widened(&self, space: &Space) -> Space {
        let mut space = space.clone();
        for (name, term) in &self.terms {
            let max = RANGE * term.weight.abs();
            let range = Dimension::bounded(term.weight, -max, max, Scale::Linear);
            space.tuned.insert(name.clone(), range);
        }
        space
    }

    fn names(&self) -> Vec<&str> {
        self.terms.keys().map(String::as_str).collect()
    }

    /// The terms' ranges follow their weights.
    fn follow(&mut self, player: &Values) {
        self.terms.retain(|name, term| {
            term.weight = player.get(name).unwrap_or(0.0);
            term.weight != 0.0
        });
    }

    /// What a term must be worth beside the others. `None` if the board would cost too much with it.
    fn price(&self, term: &str, laboratory: &dyn Laboratory) -> Option<f64> {
        let mut terms = self.names();
        terms.retain(|&other| other != term);
        let without = laboratory.lookups(&terms)?;
        terms.push(term);
        let with = laboratory.lookups(&terms)?;
        Some(PRICE_OF_A_TERM + PRICE_OF_A_LOOKUP * f64::from(with - without))
    }
}

pub(crate) fn is_due(state: &State) -> bool {
    state.generation % GENERATIONS_A_ROUND == FIRST_ROUND
}

pub(crate) fn round(
    setup: &Setup,
    state: &mut State,
    source: &mut dyn GameSource,
    laboratory: &mut dyn Laboratory,
) -> Result<Round, Halt> {
    state.discovery.rounds += 1;
    let seed = setup.seed.for_purpose(Purpose::Discovery).child(state.generation);
    let player = state.estimate(setup);
    let mut round = Round::default();
    let mut findings = Vec::new();

    // See where the player's moves hang in the balance, and what its parameters do there.
    let advice = laboratory.survey(&player, seed.child(0));
    let known = Sensitivity::measure(&state.space(setup), &player, state.discovery.tolerance, laboratory);

    if let Some(known) = &known {
        // Of many proposals, line up those that say something new and agree with a stronger player.
        let around: Vec<String> = state.discovery.terms.keys().chain(&state.discovery.promising).cloned().collect();
        let games = GENERATIONS_A_ROUND * state.effort.population * state.effort.games;
        let count = (games / GAMES_A_PROPOSAL).clamp(PROPOSALS.0, PROPOSALS.1);
        let mut names = laboratory.propose(&around, count, &mut seed.child(1).random());
        names.retain(|name| player.get(name).is_none() && state.discovery.price(name, laboratory).is_some());
        round.proposed = names.len();
        let proposals = names.iter().zip(laboratory.contrasts_of_terms(&names));
        let proposals = proposals.filter_map(|(name, contrasts)| Proposal::new(name, contrasts, known)).collect();
        let lineup = lineup::choose(proposals, &advice, known, &state.discovery.promising);
        round.screened = lineup.len();

        // Let games decide among them.
        findings = Screening { setup, state, source, known }.run(lineup, seed.child(2))?;
    }

    // Each slope was measured near the player, and all of them together may lead too far. Then the surest goes alone.
    for count in [findings.len()].into_iter().chain((findings.len() > 1).then_some(1)) {
        // Keep those that earn their price, and drop what the others can stand in for.
        let (mut discovery, mut round) = (state.discovery.clone(), round.clone());
        let add = |known| add_terms(&mut discovery, &findings[..count], known, laboratory, &mut round);
        let mut changed = known.as_ref().map_or_else(|| player.clone(), add);
        let known = drop_terms(setup, &mut discovery, &mut changed, laboratory, &mut round);

        let is_the_same = round.added.is_empty() && round.dropped.is_empty();
        if is_the_same || holds_up(setup, state, [&player, &changed], seed.child(3).child(count as u64), source)? {
            state.discovery = discovery;
            reshape(setup, state, &changed, known);
            return Ok(round);
        }
    }
    Ok(Round { was_taken_back: true, ..round })
}

/// Whether the player after a change is not clearly worse than before it.
fn holds_up(
    setup: &Setup,
    state: &mut State,
    before_and_after: [&Values; 2],
    seed: Seed,
    source: &mut dyn GameSource,
) -> Result<bool, Halt> {
    let each = GENERATIONS_TO_CONFIRM * state.effort.population * state.effort.games / 2;
    let results = judging::judge(setup, state, before_and_after.map(Values::clone).into(), each, seed, source)?.results;
    Ok(!results[0].exceeds(&results[1], CLEARLY_WORSE))
}

/// Gives the player with the new terms. The surest comes first, and each later one counts only for what it adds.
fn add_terms(
    discovery: &mut Discovery,
    findings: &[Finding],
    known: &Sensitivity,
    laboratory: &dyn Laboratory,
    round: &mut Round,
) -> Values {
    let mut taken: Vec<(&Proposal, f64)> = Vec::new();
    for Finding { proposal, best_amount, stiffness } in findings {
        let covered: f64 = taken.iter().map(|(other, amount)| amount * proposal.likeness(other)).sum();
        let amount = best_amount - covered;
        let gain = sensitivity::LOSS * stiffness * amount * amount;
        let pays = discovery.price(&proposal.name, laboratory).is_some_and(|price| gain > price);
        if pays && amount * best_amount > 0.0 {
            taken.push((proposal, amount));
            discovery.terms.insert(proposal.name.clone(), FoundTerm { weight: 0.0, stiffness: *stiffness });
            round.added.push(proposal.name.clone());
        }
    }
    lineup::blend(known, &taken)
}

/// One at a time, as two terms may each be needless only while the other is there. Gives what is known of the rest.
fn drop_terms(
    setup: &Setup,
    discovery: &mut Discovery,
    player: &mut Values,
    laboratory: &dyn Laboratory,
    round: &mut Round,
) -> Option<Sensitivity> {
    loop {
        discovery.follow(player);
        let known = Sensitivity::measure(&discovery.widened(&setup.space), player, discovery.tolerance, laboratory)?;
        let accounts = discovery.terms.iter().map(|(name, term)| {
            let worth = term.stiffness * known.loss_without(name);
            // Half the price keeps a term, so that chance does not take it in and out.
            (name, worth - discovery.price(name, laboratory).unwrap_or(1.0) / 2.0)
        });
        let weakest = accounts.min_by(|a, b| a.1.total_cmp(&b.1));
        let is_full = discovery.terms.len() > MOST_TERMS;
        let Some((name, _)) = weakest.filter(|&(_, profit)| profit < 0.0 || is_full) else {
            return Some(known);
        };
        *player = known.without(name);
        match round.added.iter().position(|added| added == name) {
            Some(place) => drop(round.added.remove(place)),
            None => round.dropped.push(name.clone()),
        }
    }
}

/// CMA-ES goes on from `player`, with a cloud that is narrow wherever moves change quickly.
fn reshape(setup: &Setup, state: &mut State, player: &Values, known: Option<Sensitivity>) {
    let space = state.space(setup);
    let coordinate = |(name, range): (&String, &Dimension)| range.coordinate(player.get(name).unwrap_or(range.start));
    let mean = space.tuned.iter().map(coordinate).collect();
    let covariance = sensitivity::cloud(known.as_ref(), space.tuned.len(), setup.step);
    let games = 2 * GENERATIONS_A_ROUND * state.effort.population * state.effort.games;
    if let AnyOptimizer::CmaEs(optimizer) = &mut state.optimizer {
        optimizer.reshape(mean, &covariance, games);
    }
}

#[cfg(test)]
mod tests;
