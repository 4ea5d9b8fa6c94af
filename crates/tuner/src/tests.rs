//! The tuner's decisions, with games that are only random numbers.

use base::error::Result;
use base::parameter::{Scale, Values};
use base::seed::Seed;

use crate::*;

/// Scores are skewed like real ones, with a spread of 45% of their mean.
struct FakeArena {
    mean_score: Box<dyn Fn(&Values) -> f64>,
    moves: u32,
    /// Games until the clock runs out.
    games_left: usize,
    fails_above: f64,
    schedules: Vec<Schedule>,
    events: Vec<Event>,
}

impl FakeArena {
    fn new(mean_score: impl Fn(&Values) -> f64 + 'static) -> Self {
        Self {
            mean_score: Box::new(mean_score),
            moves: 500,
            games_left: usize::MAX,
            fails_above: f64::INFINITY,
            schedules: Vec::new(),
            events: Vec::new(),
        }
    }

    /// The best `x` is 0.8, where the score is twice the start's.
    fn with_a_hill() -> Self {
        Self::new(|weights| 2000.0 - 1000.0 * ((x(weights) - 0.8) / 0.6).powi(2))
    }
}

pub(crate) fn weights(contender: &Contender) -> &Values {
    let Contender::Weights(weights) = contender else { panic!("these runs tune") };
    weights
}

fn x(weights: &Values) -> f64 {
    weights.get("x").unwrap()
}

impl GameSource for FakeArena {
    fn play(&mut self, schedule: &Schedule) -> Result<Vec<Outcome>, Halt> {
        let played = schedule.games.len().min(self.games_left);
        self.games_left -= played;
        if played < schedule.games.len() && !matches!(schedule.stage, Stage::Final { .. }) {
            return Err(Halt::OutOfTime);
        }
        self.schedules.push(schedule.clone());
        let means: Vec<f64> = schedule.sides.iter().map(weights).map(&self.mean_score).collect();
        let position = Position(base::tile::Cells::usual([1; 16]));
        let outcome = |game: &Fixture| {
            let mut random = game.seed.random();
            let luck = -(0..5).map(|_| random.unit()).product::<f64>().ln() / 5.0;
            let score = means[game.side] * luck;
            Outcome {
                score,
                moves: game.drill.map_or(self.moves, |drill| drill.moves.min(score as u32 / 2)),
                rewound: schedule.rewind.map(|_| position),
                fault: (x(weights(&schedule.sides[game.side])) > self.fails_above).then_some(position),
                ..Outcome::default()
            }
        };
        Ok(schedule.games[..played].iter().map(outcome).collect())
    }
}

impl Observer for FakeArena {
    fn observe(&mut self, _: &Tuner, events: &[Event]) -> Result<()> {
        self.events.extend_from_slice(events);
        Ok(())
    }
}

fn setup(seed: u64) -> Setup {
    let dimension = Dimension::bounded(0.2, 0.0, 1.0, Scale::Linear);
    Setup {
        space: Space { fixed: Values::default(), tuned: [("x".to_owned(), dimension)].into() },
        method: Method::CmaEs,
        objective: Objective::MeanScore,
        seed: Seed(seed),
        population: Some(8),
        games: Some(10),
        first_effort: None,
        step: 0.15,
        is_rough: false,
        may_drill: false,
        discover: false,
        ladder: Vec::new(),
        shipped: None,
        kind: RunKind::Tuning,
    }
}

fn tuner(setup: Setup) -> Tuner {
    let state = State::new(&setup);
    Tuner::new(setup, state, None)
}

fn printed(tuner: &Tuner) -> String {
    format!("{:?}", tuner.state())
}

#[test]
fn a_run_climbs_the_hill_and_proves_it_on_games_that_chose_nothing() {
    let mut arena = FakeArena::with_a_hill();
    let mut tuner = tuner(setup(1));
    tuner.search(60, &mut arena).unwrap();
    tuner.finish(&mut arena, false).unwrap();
    let champion = tuner.state().published().champion();
    let true_mean = (arena.mean_score)(&champion.weights);
    let [low, high] = champion.evidence.mean_score().ci95.unwrap();
    assert!(true_mean > 1900.0 && (low..high).contains(&true_mean), "{champion:?}");

    let mut seeds: Vec<u64> = arena.schedules.iter().flat_map(|played| &played.games).map(|game| game.seed.0).collect();
    assert_eq!(seeds.len() as u64, tuner.state().counts.games);
    seeds.sort_unstable();
    assert!(seeds.windows(2).all(|pair| pair[0] != pair[1]), "a game is played twice");
}

#[test]
fn a_halted_generation_and_a_final_measurement_change_nothing_that_follows() {
    let mut whole = tuner(setup(1));
    whole.search(30, &mut FakeArena::with_a_hill()).unwrap();
    // The first check is due after 800 games, so the second of these halts within it.
    for games_left in [333, 810] {
        let mut broken = tuner(setup(1));
        let halt = broken.search(30, &mut FakeArena { games_left, ..FakeArena::with_a_hill() });
        assert!(matches!(halt, Err(Halt::OutOfTime)));
        broken.finish(&mut FakeArena::with_a_hill(), false).unwrap();
        broken.search(30, &mut FakeArena::with_a_hill()).unwrap();
        broken = Tuner::new(
            setup(1),
            State { counts: whole.state().counts, final_games: 0, measured_after: 0, ..broken.state().clone() },
            None,
        );
        assert_eq!(printed(&broken), printed(&whole));
    }
}

#[test]
fn a_final_measurement_with_no_time_leaves_the_champion_and_its_evidence() {
    for games_left in [0, 3, 60] {
        let mut tuner = tuner(setup(1));
        tuner.search(25, &mut FakeArena::with_a_hill()).unwrap();
        let before = tuner.state().published().champion().clone();
        assert!(before.generation > 0);
        tuner.finish(&mut FakeArena { games_left, ..FakeArena::with_a_hill() }, false).unwrap();
        let after = tuner.state().published().champion();
        assert_eq!((&after.weights, &after.evidence), (&before.weights, &before.evidence));
    }
}

#[test]
fn the_champion_is_not_compared_with_itself() {
    let shipped_games = |mut arena: FakeArena| {
        let mut tuner = tuner(Setup { shipped: Some(setup(1).space.start_values()), ..setup(1) });
        tuner.search(30, &mut arena).unwrap();
        tuner.finish(&mut arena, false).unwrap();
        let Some(Event::Checked { shipped, .. }) = arena.events.pop() else { panic!("no check came last") };
        shipped.map(|shipped| *shipped == tuner.state().published().start.evidence)
    };
    assert_eq!(shipped_games(FakeArena::new(|weights| 1000.0 - 500.0 * (x(weights) - 0.2).abs())), None);
    assert_eq!(shipped_games(FakeArena::with_a_hill()), Some(true));
}

#[test]
fn long_games_are_drilled_and_a_rung_is_never_checked() {
    let ladder = vec![Phase { last_generation: 40, idle: Vec::new() }];
    let mut tuner = tuner(Setup { may_drill: true, games: None, population: Some(32), ladder, ..setup(1) });
    let mut arena = FakeArena { moves: 2000, ..FakeArena::with_a_hill() };
    tuner.search(41, &mut arena).unwrap();
    let rungs: Vec<_> = arena
        .schedules
        .iter()
        .map(|schedule| match schedule.stage {
            Stage::Tuning { rung, .. } => rung,
            stage => panic!("{stage:?} is too dear for a rung's work"),
        })
        .collect();
    // Each rung begins with the games that find its first positions.
    assert_eq!(rungs, [vec![Some(0); 41], vec![None; 2]].concat());
    assert!(tuner.state().counts.drills > 40 * 32 * 8);
}

#[test]
fn a_rough_start_with_many_parameters_opens_with_whole_games_and_then_narrows() {
    let mut rough = Setup { is_rough: true, may_drill: true, games: None, population: None, ..setup(1) };
    assert_eq!(rough.opening(), 0);
    let dimension = rough.space.tuned["x"];
    rough.space.tuned.extend((1..18).map(|index| (format!("y{index}"), dimension)));
    assert_eq!(Setup { is_rough: false, ..rough.clone() }.opening(), 0);

    let mut tuner = tuner(rough);
    let mut arena = FakeArena { moves: 2000, ..FakeArena::with_a_hill() };
    let width = |tuner: &Tuner| crate::optimizer::Optimizer::spread(&tuner.state().optimizer).into_iter().sum::<f64>();
    tuner.search(79, &mut arena).unwrap();
    let wide = width(&tuner);
    tuner.search(80, &mut arena).unwrap();
    assert_eq!((tuner.state().counts.tuning_games, tuner.state().counts.drills), (80 * 16 * 2, 0));
    assert!((0.45..0.55).contains(&(width(&tuner) / wide)));

    tuner.search(81, &mut arena).unwrap();
    assert_eq!(tuner.state().counts.drills, 16 * 8);
}

#[test]
fn a_candidate_whose_evaluation_fails_is_ranked_last_and_a_start_that_fails_stops_the_run() {
    let mut arena = FakeArena { fails_above: 0.6, ..FakeArena::with_a_hill() };
    let mut sound = tuner(setup(1));
    sound.search(60, &mut arena).unwrap();
    sound.finish(&mut arena, false).unwrap();
    assert!((0.3..=0.6).contains(&x(&sound.state().published().champion().weights)));
    assert!(
        arena
            .events
            .iter()
            .any(|event| matches!(event, Event::CandidatesFailed { fault, .. } if x(weights(&fault.contender)) > 0.6))
    );

    let halt = tuner(setup(1)).search(60, &mut FakeArena { fails_above: -1.0, ..FakeArena::with_a_hill() });
    assert!(matches!(halt, Err(Halt::Fault(_))));
}

/// All games of a run so far, those of its checks and trials included.
#[derive(Default)]
struct Takeover {
    /// When the gain first looked clear, and a rule with no trials would have taken it.
    shown: Option<u64>,
    taken: Option<u64>,
    in_trials: u64,
}

/// Runs only the checks, as if the tuning between them had found weights that are `gain` better than the start.
fn takeover(seed: u64, gain: f64, last_work: u64) -> Takeover {
    let setup = setup(seed);
    let mut arena = FakeArena::new(move |weights| if x(weights) == 0.2 { 1000.0 } else { 1000.0 * (1.0 + gain) });
    let optimizer = optimizer::AnyOptimizer::CmaEs(optimizer::CmaEs::new(vec![0.5], 0.1));
    let mut state = State { optimizer, ..State::new(&setup) };
    let mut run = Takeover::default();
    while state.work < last_work && run.taken.is_none() {
        state.generation += 1;
        state.work += 80;
        if check::is_due(&setup, &state) {
            check::routine(&setup, &mut state, &mut arena).unwrap();
            // A check has choosing games, perhaps a trial, and evidence.
            if let [_, trial, _] = &std::mem::take(&mut arena.schedules)[..] {
                run.in_trials += trial.games.len() as u64;
                run.shown = run.shown.or(Some(state.work + state.counts.games - run.in_trials));
            }
            run.taken = state.champions.winner.as_ref().map(|_| state.work + state.counts.games);
        }
    }
    run
}

#[test]
fn weights_that_do_nothing_replace_the_start_in_under_one_run_of_twenty_however_long() {
    for (count, work) in [(1000, 4800), (400, 100_000)] {
        let runs: Vec<_> = (0..count).map(|seed| takeover(seed, 0.0, work)).collect();
        let shown = runs.iter().filter(|run| run.shown.is_some()).count() as u64;
        let taken = runs.iter().filter(|run| run.taken.is_some()).count() as u64;
        let cost = runs.iter().map(|run| run.in_trials).sum::<u64>() as f64 / (count * work) as f64;
        println!("{count} runs of {work} games: {shown} showed a gain, {taken} took it; trials added {cost:.3}");
        assert!(20 * taken < count && 10 * shown > count);
    }
}

#[test]
fn a_real_gain_is_taken_soon_after_it_first_shows() {
    // A small gain first shows mostly by luck, as none at all does above, so its proof has to come later.
    for (gain, most_delay) in [(0.5, 1.2), (0.2, 1.4), (0.1, 2.0), (0.05, 3.0)] {
        let runs: Vec<_> = (0..101).map(|seed| takeover(seed, gain, 10_000_000)).collect();
        let median = |mut games: Vec<u64>| *games.select_nth_unstable(50).1;
        let shown = median(runs.iter().map(|run| run.shown.unwrap()).collect());
        let taken = median(runs.iter().map(|run| run.taken.unwrap()).collect());
        println!("gain {gain}: shown after {shown} games, taken after {taken}");
        assert!(taken as f64 <= most_delay * shown as f64);
    }
}

/// The final measurement after so much `work`, whose estimates were all `gain` better than the start.
fn measured(seed: u64, gain: f64, work: u64) -> (Tuner, FakeArena) {
    let setup = setup(seed);
    let mut arena = FakeArena::new(move |weights| if x(weights) == 0.2 { 1000.0 } else { 1000.0 * (1.0 + gain) });
    let optimizer = optimizer::AnyOptimizer::CmaEs(optimizer::CmaEs::new(vec![0.5], 0.1));
    let mut state = State { optimizer, ..State::new(&setup) };
    while state.work < work {
        state.generation += 1;
        state.work += 80;
        if check::is_due(&setup, &state) {
            check::routine(&setup, &mut state, &mut arena).unwrap();
        }
    }
    let mut tuner = Tuner::new(setup, state, None);
    let planned = tuner.final_games();
    tuner.finish(&mut arena, false).unwrap();
    assert!(tuner.state().final_games <= planned && 4 * planned <= work, "{planned}");
    (tuner, arena)
}

#[test]
fn the_final_measurement_has_the_games_that_its_gain_needs_within_a_fifth_of_the_run() {
    for (gain, work, fewest_proven) in [(0.07, 10_000, 50), (0.07, 20_000, 80), (0.03, 100_000, 75)] {
        let is_proven = |seed: &u64| {
            let champions = measured(*seed, gain, work).0.state().published().clone();
            champions.champion().evidence.objective.exceeds(&champions.start.evidence.objective, 1.96)
        };
        let proven = (0..100).filter(is_proven).count();
        println!("gain {gain} after {work} games: proven in {proven} of 100 runs");
        assert!(proven >= fewest_proven);
    }
    // A large gain leaves the time to the tuning.
    assert!(measured(1, 1.0, 100_000).0.state().final_games < 8000);
}

#[test]
fn a_measurement_that_fills_the_time_plays_new_games_until_there_is_none() {
    let mut arena = FakeArena::with_a_hill();
    let mut tuner = tuner(setup(1));
    tuner.search(60, &mut arena).unwrap();
    arena.games_left = 10 * tuner.final_games() as usize;
    tuner.finish(&mut arena, true).unwrap();
    assert_eq!(arena.games_left, 0);
    assert!(3 * tuner.state().published().champion().evidence.games() > tuner.state().final_games);
    let seeds = arena.schedules.iter().flat_map(|played| &played.games).map(|game| game.seed.0);
    assert_eq!(seeds.clone().collect::<std::collections::HashSet<_>>().len(), seeds.count());
}

/// A weight of a Python file, which starts at 1.
fn weight(widen: Widen) -> Dimension {
    Dimension { widen, ..Dimension::bounded(1.0, 1.0 / 30.0, 30.0, Scale::Log) }
}

#[test]
fn a_scale_that_widens_rises_all_the_way_and_is_unchanged_within_its_bounds() {
    let negative = Dimension::bounded(-2.0, -60.0, -0.1, Scale::Log);
    let linear = Dimension::bounded(0.0, -3.0, 5.0, Scale::Linear);
    for (bounded, widen) in [
        (weight(Widen::Never), Widen::SameSign),
        (weight(Widen::Never), Widen::AnySign),
        (negative, Widen::SameSign),
        (negative, Widen::AnySign),
        (linear, Widen::AnySign),
    ] {
        let open = Dimension { widen, ..bounded };
        let [first, last] = open.ends();
        let places: Vec<f64> = (0..=500).map(|step| first + (last - first) * f64::from(step) / 500.0).collect();
        assert!(places.windows(2).all(|pair| open.value(pair[0]) < open.value(pair[1])), "{open:?}");
        for place in places {
            assert!((open.coordinate(open.value(place)) - place).abs() < 1e-9, "{open:?} at {place}");
            assert!(!(0.0..=1.0).contains(&place) || (open.value(place) - bounded.value(place)).abs() < 1e-9);
        }
        let [lowest, highest] = open.limits();
        assert_eq!(lowest * highest < 0.0, widen == Widen::AnySign);
        assert!(lowest.abs().max(highest.abs()) > 100.0 * (bounded.max - bounded.min));
    }
}

/// The champions' true scores, lowest first, of runs with four weights. All are best at 1, but `x` at `best`.
/// A score is 2000 where the weights point the best way, as only their ratios count.
fn scores_with_a_weight_best_at(best: f64, widen: Widen) -> Vec<f64> {
    let score = move |weights: &Values| {
        let terms: Vec<f64> =
            weights.iter().map(|(name, value)| if name == "x" { value / best } else { value }).collect();
        let cosine = terms.iter().sum::<f64>() / (4.0 * terms.iter().map(|term| term * term).sum::<f64>()).sqrt();
        2000.0 * (3.0 * (cosine - 1.0)).exp()
    };
    let run = |seed| {
        let tuned = ["x", "a", "b", "c"].map(|name| (name.to_owned(), weight(widen))).into();
        let space = Space { fixed: Values::default(), tuned };
        let mut tuner = tuner(Setup { space, population: None, games: None, ..setup(seed) });
        let mut arena = FakeArena { games_left: 30_000, ..FakeArena::new(score) };
        assert!(matches!(tuner.search(u64::MAX, &mut arena), Err(Halt::OutOfTime)));
        tuner.finish(&mut FakeArena::new(score), false).unwrap();
        score(&tuner.state().published().champion().weights)
    };
    let mut scores: Vec<f64> = (0..10).map(run).collect();
    scores.sort_by(f64::total_cmp);
    println!("best at {best}, {widen:?}: {scores:.0?}");
    scores
}

#[test]
fn a_weight_that_is_far_off_or_has_the_wrong_sign_gets_there() {
    // Without that weight, the score is 1339 at best.
    for best in [1000.0, 10_000.0, -1.0, -100.0] {
        assert!(scores_with_a_weight_best_at(best, Widen::Never)[0] < 1340.0);
        assert!(scores_with_a_weight_best_at(best, Widen::AnySign)[1] > 1850.0);
    }
    assert!(scores_with_a_weight_best_at(0.001, Widen::AnySign)[0] > 1850.0);
}

#[test]
fn weights_that_need_no_room_are_tuned_as_well_with_it_in_as_many_games() {
    let mean = |widen| scores_with_a_weight_best_at(3.0, widen).into_iter().collect::<stats::Summary>().mean;
    assert!(mean(Widen::AnySign) > mean(Widen::Never) - 5.0);
}
