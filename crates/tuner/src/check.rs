//! Checks: choosing the champion on fresh games, and then measuring it on others.
//!
//! A check of size n plays the optimiser's estimate n times and the start n/2 times to choose, and then the champion
//! n times and the start n/2 times as evidence. Routine checks take under a tenth of a run's work, trials apart.
//! The final one has more games where a gain is small: see `final_size.rs`.

use base::parameter::Values;
use base::seed::{Purpose, Seed};

use crate::stats::{MIN_GAMES, Summary};
use crate::trial::Trial;
use crate::{
    Champions, Contender, Event, Fault, FinalSize, Fixture, GameSource, Halt, Laboratory, MoveTimes, Outcome, Record,
    Schedule, Setup, Stage, State, Tally,
};

/// A check is due when the work has grown by a tenth, and by at least this many games.
const CHECK_AFTER: u64 = 800;

/// Which of a generation's checks this is. Each has seeds of its own.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    Routine,
    Final,
    PlayChanged,
}

pub(crate) fn is_due(setup: &Setup, state: &State) -> bool {
    state.work_at_the_top(setup).saturating_sub(state.checked_at) >= CHECK_AFTER.max(state.checked_at / 10)
}

pub(crate) fn routine(setup: &Setup, state: &mut State, source: &mut dyn GameSource) -> Result<Vec<Event>, Halt> {
    let size = (state.work - state.checked_at) / 32;
    let (champions, events) = Check::new(setup, state, source, Occasion::Routine, size).run()?;
    state.champions = champions;
    state.final_champions = None;
    state.checked_at = state.work;
    state.source_results = Summary::default();
    Ok(events)
}

/// After a change of play, nothing is known of the champion.
pub(crate) fn measure_if_unknown(
    setup: &Setup,
    state: &mut State,
    source: &mut dyn GameSource,
) -> Result<Vec<Event>, Halt> {
    if state.champions.winner.as_ref().is_none_or(|winner| winner.choosing.count > 0) {
        return Ok(Vec::new());
    }
    let size = FinalSize::of(setup, state).usual / 4 + MIN_GAMES;
    let (champions, events) = Check::new(setup, state, source, Occasion::PlayChanged, size).run()?;
    state.champions = champions;
    state.final_champions = None;
    Ok(events)
}

pub(crate) fn final_measurement(
    setup: &Setup,
    state: &mut State,
    source: &mut dyn GameSource,
    laboratory: Option<&dyn Laboratory>,
    fills_the_time: bool,
) -> Result<Vec<Event>, Halt> {
    let games_before = state.counts.games;
    let size = FinalSize::of(setup, state);
    let check = Check::new(setup, state, source, Occasion::Final, size.usual);
    let (champions, mut events) = check.run_last(size, laboratory, fills_the_time)?;
    state.final_games += state.counts.games - games_before;

    // The clock may have left it less than the run had before. That is decided by counts, never by evidence.
    let earlier = state.published();
    let enough = (earlier.champion().evidence.games() + 1).clamp(MIN_GAMES, size.usual);
    let is_first_winner = champions.winner.is_some() && earlier.winner.is_none();
    if champions.champion().evidence.games() >= enough {
        state.measured_after = state.generation;
    } else if is_first_winner {
        events.push(Event::FinalCutShort);
    } else {
        return Ok(vec![Event::FinalCutShort]);
    }
    state.final_champions = Some(champions);
    Ok(events)
}

struct Check<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    source: &'a mut dyn GameSource,
    occasion: Occasion,
    size: u64,
    /// What the check makes of the state's champions.
    champions: Champions,
    /// The shipped weights' games, which only the final measurement has.
    shipped: Tally,
    /// Of the games of evidence: the start's, the winner's and the shipped weights'.
    costs: [Cost; 3],
    /// The batches of evidence so far.
    batches: u64,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    cpu_seconds: f64,
    moves: u64,
}

/// One side's part in a check.
struct Share {
    contender: Contender,
    games: u64,
}

/// A side's games, unless its evaluation failed in one.
type Played = Result<Vec<Outcome>, Fault>;

impl<'a> Check<'a> {
    fn new(
        setup: &'a Setup,
        state: &'a mut State,
        source: &'a mut dyn GameSource,
        occasion: Occasion,
        size: u64,
    ) -> Self {
        Self {
            setup,
            champions: state.champions.clone(),
            state,
            source,
            occasion,
            size,
            shipped: Tally::default(),
            costs: Default::default(),
            batches: 0,
            events: Vec::new(),
        }
    }

    fn run(mut self) -> Result<(Champions, Vec<Event>), Halt> {
        self.choose(self.challenger())?;
        self.gather_evidence(self.size, self.size / 2, 0, 1.0)?;
        Ok(self.conclude(Vec::new()))
    }

    /// With a laboratory, it also says what each of the champion's terms is worth.
    fn run_last(
        mut self,
        size: FinalSize,
        laboratory: Option<&dyn Laboratory>,
        fills_the_time: bool,
    ) -> Result<(Champions, Vec<Event>), Halt> {
        match self.challenger() {
            // The last chance is not spent on a first look.
            Some(challenger) if self.champions.winner.is_none() => self.hold_trial(challenger, size.trial)?,
            challenger => self.choose(challenger)?,
        }
        let games = if self.champions.winner.is_some() { size.evidence } else { size.usual };
        let start_games = size.start_games(self.champions.start.evidence.games());
        let share_of_time = if laboratory.is_some() { 0.8 } else { 1.0 };
        self.gather_evidence(games, start_games, (size.usual / 2).max(MIN_GAMES), share_of_time)?;
        let without = laboratory.map(|laboratory| self.play_without_each_term(laboratory, size.ablation));
        let without = without.transpose()?.unwrap_or_default();
        while fills_the_time && self.gather_evidence(games, games, 0, 1.0)? {}
        Ok(self.conclude(without))
    }

    fn conclude(mut self, without: Vec<(String, Summary)>) -> (Champions, Vec<Event>) {
        let is_final = self.occasion == Occasion::Final;
        let time = |cost: Cost| (cost.moves > 0).then(|| 1e3 * cost.cpu_seconds / cost.moves as f64);
        let [start, winner, mut shipped_time] = self.costs.map(time);
        let Champions { start: start_record, winner: winner_record, .. } = &self.champions;
        if is_final && winner_record.is_some() && self.setup.shipped.as_ref() == Some(&start_record.weights) {
            (self.shipped, shipped_time) = (start_record.evidence.clone(), start);
        }
        let times =
            MoveTimes { champion: if winner_record.is_some() { winner } else { start }, start, shipped: shipped_time };
        let shipped = (self.shipped.games() >= MIN_GAMES).then(|| Box::new(self.shipped));
        self.events.push(Event::Checked { is_final, shipped, times, without });
        (self.champions, self.events)
    }

    /// The optimiser's estimate, if it is anything new.
    fn challenger(&self) -> Option<Record> {
        let estimate = Record::new(self.state.estimate(self.setup), self.state.generation);
        let is_new = self.setup.contender(&estimate) != self.setup.contender(self.champions.champion());
        (self.state.generation > 0 && is_new && self.occasion != Occasion::PlayChanged).then_some(estimate)
    }

    fn share(&self, record: &Record, games: u64) -> Share {
        Share { contender: self.setup.contender(record), games }
    }

    fn choose(&mut self, challenger: Option<Record>) -> Result<(), Halt> {
        let challenger = self.play_choosing_games(challenger)?;
        if let Some(challenger) = &challenger {
            let is_on_top = self.state.rung(self.setup).is_none();
            let mut games = if is_on_top { self.state.source_results } else { Summary::default() };
            games.merge(challenger.choosing);
            self.champions.remember(games);
        }
        self.champions.drop_a_weak_winner();

        let Some(challenger) = challenger else { return Ok(()) };
        if self.champions.should_succeed(&challenger) {
            self.champions.winner = Some(challenger);
        } else if self.champions.winner.is_none()
            && let Some(seen) = self.champions.promise(&challenger)
        {
            let most = (self.state.work / 5).max(self.size);
            let games = self.next_trial().size(&seen, &self.champions.start.choosing, most);
            self.hold_trial(challenger, games)?;
        }
        Ok(())
    }

    /// The challenger plays, and so does a winner of which nothing is known. Gives the challenger back if it is sound.
    fn play_choosing_games(&mut self, mut challenger: Option<Record>) -> Result<Option<Record>, Halt> {
        let unknown_winner = self.champions.winner.as_ref().filter(|winner| winner.choosing.count == 0);
        let winner_plays = unknown_winner.is_some();
        let mut sides = vec![self.share(&self.champions.start, self.size / 2)];
        sides.extend(challenger.iter().chain(unknown_winner).map(|record| self.share(record, self.size)));
        if sides.len() == 1 {
            return Ok(None);
        }

        let mut played = self.play(sides, Purpose::Choosing, 0.4)?.into_iter();
        let start_games = played.next().unwrap_or(Ok(Vec::new())).map_err(Halt::Fault)?;
        self.champions.start.choosing.merge(self.summary(&start_games));
        if let Some(record) = challenger {
            challenger = self.with_choosing_games(record, played.next());
        }
        if let Some(record) = self.champions.winner.take_if(|_| winner_plays) {
            self.champions.winner = self.with_choosing_games(record, played.next());
        }
        Ok(challenger)
    }

    fn with_choosing_games(&mut self, mut record: Record, played: Option<Played>) -> Option<Record> {
        let games = self.unless_disqualified(played)?;
        record.choosing.merge(self.summary(&games));
        Some(record)
    }

    fn next_trial(&self) -> Trial {
        Trial::number(self.champions.trials + 1)
    }

    fn hold_trial(&mut self, mut challenger: Record, games: u64) -> Result<(), Halt> {
        let trial = self.next_trial();
        self.champions.trials += 1;
        let sides = vec![self.share(&self.champions.start, games), self.share(&challenger, games)];
        let mut played = self.play(sides, Purpose::Trial, 0.55)?.into_iter();
        let start_games = played.next().unwrap_or(Ok(Vec::new())).map_err(Halt::Fault)?;
        let Some(own_games) = self.unless_disqualified(played.next()) else { return Ok(()) };

        let start = self.summary(&start_games);
        let own = self.summary(&own_games);
        // A lucky lead that is not borne out fades, and calls for no second trial.
        self.champions.start.choosing.merge(start);
        self.champions.remember(own);
        if trial.is_passed(&own, &start) {
            challenger.choosing.merge(own);
            self.champions.winner = Some(challenger);
        }
        Ok(())
    }

    /// The champion plays so many `games`. A start that it has beaten plays too, and so do shipped weights that are
    /// neither. The answer is whether there was time for all.
    fn gather_evidence(
        &mut self,
        games: u64,
        start_games: u64,
        shipped_games: u64,
        share_of_time: f64,
    ) -> Result<bool, Halt> {
        let Champions { start, winner, .. } = &self.champions;
        let start_games = if winner.is_some() { start_games } else { games };
        let mut sides = vec![self.share(start, start_games.max(MIN_GAMES.saturating_sub(start.evidence.games())))];
        sides.extend(winner.iter().map(|winner| self.share(winner, games)));
        let is_other = |weights: &&Values| ![start, self.champions.champion()].iter().any(|it| it.weights == **weights);
        let shipped = self.setup.shipped.as_ref().filter(|_| shipped_games > 0).filter(is_other);
        sides.extend(shipped.map(|it| Share { contender: Contender::Weights(it.clone()), games: shipped_games }));

        let wanted = self.state.counts.games + sides.iter().map(|side| side.games).sum::<u64>();
        let mut played = self.play(sides, Purpose::Evidence, share_of_time)?.into_iter();
        self.batches += 1;

        let objective = self.setup.objective;
        let add = |tally: &mut Tally, cost: &mut Cost, games: Vec<Outcome>| {
            for game in &games {
                tally.add(game, objective);
                cost.cpu_seconds += game.cpu_seconds;
                cost.moves += u64::from(game.moves);
            }
        };
        let start_games = played.next().unwrap_or(Ok(Vec::new())).map_err(Halt::Fault)?;
        add(&mut self.champions.start.evidence, &mut self.costs[0], start_games);
        if let Some(mut winner) = self.champions.winner.take()
            && let Some(games) = self.unless_disqualified(played.next())
        {
            add(&mut winner.evidence, &mut self.costs[1], games);
            self.champions.winner = Some(winner);
        }
        if let Some(Ok(games)) = played.next() {
            add(&mut self.shipped, &mut self.costs[2], games);
        }
        Ok(self.state.counts.games == wanted)
    }

    /// These games choose nothing either.
    fn play_without_each_term(
        &mut self,
        laboratory: &dyn Laboratory,
        games: u64,
    ) -> Result<Vec<(String, Summary)>, Halt> {
        let champion = self.champions.champion().weights.clone();
        let terms = laboratory.terms_of(&champion);
        let games = (games / terms.len().max(1) as u64).max(MIN_GAMES);
        let without = |term: &String| Share {
            contender: Contender::Weights(champion.iter().chain([(term.as_str(), 0.0)]).collect()),
            games,
        };
        let played = self.play(terms.iter().map(without).collect(), Purpose::Ablation, 1.0)?;
        let scores = |games: Played| games.unwrap_or_default().iter().map(|game| game.score).collect();
        Ok(terms.into_iter().zip(played.into_iter().map(scores)).collect())
    }

    fn unless_disqualified(&mut self, played: Option<Played>) -> Option<Vec<Outcome>> {
        played?.map_err(|fault| self.events.push(Event::Disqualified(fault))).ok()
    }

    fn summary(&self, games: &[Outcome]) -> Summary {
        games.iter().map(|game| self.setup.objective.of(game)).collect()
    }

    /// `share_of_time` limits only the final measurement.
    fn play(&mut self, sides: Vec<Share>, purpose: Purpose, share_of_time: f64) -> Result<Vec<Played>, Halt> {
        let seeds = self.setup.seed.for_purpose(purpose).child(self.state.generation).child(self.occasion as u64);
        // The first batch's sides are numbered from 0, so later batches are counted from the far end.
        let seeds = if self.batches > 0 { seeds.child(u64::MAX - self.batches) } else { seeds };
        let schedule = Schedule {
            games: interleaved(&sides, seeds),
            sides: sides.into_iter().map(|side| side.contender).collect(),
            stage: if self.occasion == Occasion::Final { Stage::Final { share_of_time } } else { Stage::Check },
            rewind: None,
        };
        let outcomes = self.state.play(self.source, &schedule)?;
        let mut played: Vec<Played> = vec![Ok(Vec::new()); schedule.sides.len()];
        for (game, outcome) in schedule.games.iter().zip(outcomes) {
            match (&mut played[game.side], outcome.fault) {
                (Ok(games), None) => games.push(outcome),
                (Ok(_), Some(position)) => {
                    played[game.side] = Err(Fault { contender: schedule.sides[game.side].clone(), position });
                }
                (Err(_), _) => {}
            }
        }
        Ok(played)
    }
}

/// Each side's games are spread over the whole batch, so that one that is cut short is still fair to all.
fn interleaved(sides: &[Share], seeds: Seed) -> Vec<Fixture> {
    let rounds = sides.iter().map(|side| side.games).max().unwrap_or(0);
    let block = (rounds / 16).clamp(1, 8);
    let mut games = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let round_of = |game: u64| game / block * rounds / side.games;
        games.extend((0..side.games).map(|game| (round_of(game), index, game)));
    }
    games.sort_unstable();
    games.into_iter().map(|(_, side, game)| Fixture::whole(side, seeds.child(side as u64).child(game))).collect()
}
