//! Discovery in a world of vectors. A term's contrasts are random numbers, and a player's mean score falls with the
//! square of its contrasts' distance from those of an ideal player.

use base::error::Result;
use base::parameter::{Scale, Values};
use base::seed::{Random, Seed, mix};

use super::MOST_TERMS;
use crate::*;

const CALLS: usize = 200;

#[derive(Clone)]
struct World {
    ideal: Vec<f64>,
    /// Games until the clock runs out.
    games_left: usize,
    /// Beyond this size a term's weight is ruinous, which no close call shows.
    cliff: f64,
    rounds: Vec<Round>,
}

/// `echo` is nearly `x`. Names that begin with `dear` cost five lookups.
fn contrasts(name: &str) -> Vec<f64> {
    let mut random = Seed(name.bytes().map(u64::from).fold(0, mix)).random();
    let own = (0..CALLS).map(|_| random.normal() / (CALLS as f64).sqrt());
    if name == "echo" { own.zip(contrasts("x")).map(|(own, x)| x + 0.02 * own).collect() } else { own.collect() }
}

fn sum<'a>(weights: impl Iterator<Item = (&'a str, f64)>) -> Vec<f64> {
    weights.fold(vec![0.0; CALLS], |sums, (name, weight)| {
        sums.iter().zip(contrasts(name)).map(|(sum, contrast)| sum + weight * contrast).collect()
    })
}

impl World {
    /// The ideal player has the start's `anchor`, an `x` of 0.5, and these.
    fn where_it_pays_to_have(terms: &[(&str, f64)]) -> Self {
        let ideal = sum([("anchor", 1.0), ("x", 0.5)].into_iter().chain(terms.iter().copied()));
        Self { ideal, games_left: usize::MAX, cliff: f64::INFINITY, rounds: Vec::new() }
    }

    fn misses(&self, player: &Values) -> impl Iterator<Item = f64> {
        self.ideal.iter().zip(sum(player.iter())).map(|(ideal, own)| ideal - own)
    }

    fn mean_score(&self, player: &Values) -> f64 {
        let is_past_the_cliff =
            player.iter().any(|(name, weight)| name.starts_with("good") && weight.abs() > self.cliff);
        (if is_past_the_cliff { 500.0 } else { 1000.0 })
            * libm::exp(-0.12 * self.misses(player).map(|miss| miss * miss).sum::<f64>())
    }

    fn added(&self) -> Vec<&str> {
        self.rounds.iter().flat_map(|round| &round.added).map(String::as_str).collect()
    }
}

impl Laboratory for World {
    fn propose(&self, _: &[String], count: u64, random: &mut Random) -> Vec<String> {
        let useless = (0..count).map(|_| format!("noise{}", random.bits()));
        let named = (0..20).map(|number| format!("good{number}")).chain(["echo", "dear1", "dear2"].map(String::from));
        named.chain(useless).collect()
    }

    fn lookups(&self, terms: &[&str]) -> Option<u32> {
        Some(5 * terms.iter().filter(|name| name.starts_with("dear")).count() as u32).filter(|&lookups| lookups <= 9)
    }

    fn terms_of(&self, player: &Values) -> Vec<String> {
        player.iter().map(|(name, _)| name.to_owned()).collect()
    }

    /// The adviser is right in part, and has its own fancies.
    fn survey(&mut self, player: &Values, seed: Seed) -> Vec<f64> {
        self.misses(player).zip(contrasts(&seed.0.to_string())).map(|(miss, fancy)| miss + 0.5 * fancy).collect()
    }

    fn contrasts_of_player(&self, player: &Values) -> Vec<f64> {
        sum(player.iter())
    }

    fn contrasts_of_terms(&self, terms: &[String]) -> Vec<Vec<f64>> {
        terms.iter().map(|name| contrasts(name)).collect()
    }
}

impl GameSource for World {
    /// Scores spread by 45% of their mean, as real ones do.
    fn play(&mut self, schedule: &Schedule) -> Result<Vec<Outcome>, Halt> {
        self.games_left = self.games_left.checked_sub(schedule.games.len()).ok_or(Halt::OutOfTime)?;
        let means: Vec<f64> = schedule.sides.iter().map(|side| self.mean_score(crate::tests::weights(side))).collect();
        let outcome = |game: &Fixture| {
            let mut random = game.seed.random();
            let luck = -(0..5).map(|_| random.unit()).product::<f64>().ln() / 5.0;
            Outcome { score: means[game.side] * luck, ..Outcome::default() }
        };
        Ok(schedule.games.iter().map(outcome).collect())
    }
}

impl Observer for World {
    fn observe(&mut self, _: &Tuner, events: &[Event]) -> Result<()> {
        let rounds =
            events.iter().filter_map(|event| if let Event::Searched(round) = event { Some(round) } else { None });
        self.rounds.extend(rounds.cloned());
        Ok(())
    }
}

fn tuner(world: &World, seed: u64, games: u64) -> Tuner {
    let x = Dimension::bounded(0.3, -2.0, 2.0, Scale::Linear);
    let setup = Setup {
        space: Space { fixed: [("anchor", 1.0)].into_iter().collect(), tuned: [("x".to_owned(), x)].into() },
        method: Method::CmaEs,
        objective: Objective::MeanScore,
        seed: Seed(seed),
        population: Some(16),
        games: Some(games),
        first_effort: None,
        step: 0.1,
        is_rough: false,
        may_drill: false,
        discover: true,
        ladder: Vec::new(),
        shipped: None,
        kind: RunKind::Tuning,
    };
    let state = State::new(&setup);
    Tuner::new(setup, state, Some(Box::new(world.clone())))
}

fn kept(tuner: &Tuner) -> Vec<&str> {
    let mut names = tuner.state().discovery.names();
    names.sort_unstable();
    names
}

#[test]
fn useful_terms_are_found_and_tuned() {
    let mut world = World::where_it_pays_to_have(&[("good1", 0.9), ("good2", -0.7)]);
    let mut tuner = tuner(&world, 1, 60);
    tuner.search(75, &mut world).unwrap();
    assert_eq!(kept(&tuner), ["good1", "good2"]);
    tuner.finish(&mut world, false).unwrap();
    let champion = &tuner.state().published().champion().weights;
    assert!(world.mean_score(champion) > 990.0, "{champion:?}");
}

#[test]
fn of_thousands_of_useless_terms_next_to_none_is_kept() {
    let runs = 20;
    let [mut proposed, mut added] = [0, 0];
    for seed in 0..runs {
        let mut world = World::where_it_pays_to_have(&[]);
        tuner(&world, seed, 10).search(50, &mut world).unwrap();
        proposed += world.rounds.iter().map(|round| round.proposed).sum::<usize>();
        added += world.added().len();
    }
    println!("{runs} runs: {proposed} useless terms proposed, {added} added");
    assert!(proposed > 7000 && added <= 2, "{added} of {proposed}");
}

#[test]
fn a_term_must_earn_its_lookups_and_fit() {
    let mut world = World::where_it_pays_to_have(&[("dear1", 1.0), ("dear2", 0.8)]);
    let mut both_pay = tuner(&world, 1, 60);
    both_pay.search(55, &mut world).unwrap();
    assert_eq!(kept(&both_pay).iter().filter(|name| name.starts_with("dear")).count(), 1);

    // Each gains about 1%, which is more than a term's price and less than that of five lookups.
    let mut world = World::where_it_pays_to_have(&[("dear1", 0.25), ("good1", 0.3)]);
    let mut one_pays = tuner(&world, 1, 600);
    one_pays.search(12, &mut world).unwrap();
    assert_eq!(kept(&one_pays), ["good1"]);
}

#[test]
fn a_change_that_plays_worse_than_its_slope_foretold_is_taken_back() {
    let mut world = World { cliff: 0.6, ..World::where_it_pays_to_have(&[("good1", 1.5)]) };
    let mut tuner = tuner(&world, 1, 60);
    tuner.search(10, &mut world).unwrap();
    assert!(world.rounds[0].was_taken_back && kept(&tuner).is_empty(), "{:?}", world.rounds);
}

#[test]
fn a_term_that_no_longer_pays_is_dropped() {
    let mut world = World::where_it_pays_to_have(&[("good1", 0.9)]);
    let mut tuner = tuner(&world, 1, 100);
    tuner.search(12, &mut world).unwrap();
    assert_eq!(kept(&tuner), ["good1"]);
    tuner.search(110, &mut World::where_it_pays_to_have(&[])).unwrap();
    assert_eq!(kept(&tuner), [""; 0]);
}

#[test]
fn no_more_than_a_dozen_are_kept() {
    let names: Vec<String> = (0..20).map(|number| format!("good{number}")).collect();
    let mut world = World::where_it_pays_to_have(&names.iter().map(|name| (name.as_str(), 0.6)).collect::<Vec<_>>());
    let mut tuner = tuner(&world, 1, 200);
    tuner.search(72, &mut world).unwrap();
    assert_eq!(kept(&tuner).len(), MOST_TERMS);
}

#[test]
fn a_round_that_is_halted_changes_nothing() {
    let world = || World::where_it_pays_to_have(&[("good1", 0.9)]);
    let mut whole = tuner(&world(), 1, 40);
    whole.search(15, &mut world()).unwrap();
    let mut broken = tuner(&world(), 1, 40);
    assert!(matches!(broken.search(15, &mut World { games_left: 16_000, ..world() }), Err(Halt::OutOfTime)));
    assert_eq!(broken.state().generation, 9);
    broken.search(15, &mut world()).unwrap();
    assert_eq!(format!("{:?}", broken.state()), format!("{:?}", whole.state()));
}
