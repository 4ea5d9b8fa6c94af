//! One generation, from top to bottom.

use base::seed::Purpose;

use crate::judging::{self, Judgement};
use crate::optimizer::{AnyOptimizer, Optimizer};
use crate::stats::Summary;
use crate::{
    Event, GameSource, GenerationSummary, Halt, Laboratory, Positions, Setup, State, check, discovery, opening,
    scouting,
};

pub(crate) fn generation(
    setup: &Setup,
    state: &mut State,
    source: &mut dyn GameSource,
    laboratory: Option<&mut (dyn Laboratory + 'static)>,
) -> Result<Vec<Event>, Halt> {
    state.generation += 1;
    let earlier_work = state.work;

    // Ask the optimiser for candidates. Each generation has a random stream of its own, so none need be saved.
    let mut random = setup.seed.for_purpose(Purpose::Sampling).child(state.generation).random();
    let points = state.optimizer.ask(state.effort.population as usize, &mut random);

    // Judge them by games, or by drills.
    let space = state.space(setup);
    let candidates: Vec<_> = points.iter().map(|point| space.values_at(point)).collect();
    let seeds = setup.seed.for_purpose(Purpose::Tuning).child(state.generation);
    let judgement = judging::judge(setup, state, candidates, state.effort.games, seeds, source)?;

    // Tell the optimiser how they did, and spend more on the next generation if progress has sunk into the noise.
    let recovery = state.optimizer.tell(&points, &judgement.results);
    let may_grow = !setup.discover && state.generation > setup.opening();
    let mut effort_grew = may_grow && state.effort.adapt(judgement.mean_result());

    let mut events = vec![Event::Generation(summary(setup, state, &judgement))];
    events.extend(judgement.failures);
    events.extend(recovery.map(Event::Recovered));
    if state.generation == setup.opening() {
        opening::end(setup, state);
    }

    // From time to time, try weights that are far out of the optimiser's sight.
    events.extend(scouting::scout_if_due(setup, state, earlier_work, source)?);

    // From time to time, look for new terms. Such a run spends more only once it finds none.
    if let Some(laboratory) = laboratory.filter(|_| discovery::is_due(state) && !rung_is_finished(setup, state)) {
        let round = discovery::round(setup, state, source, laboratory)?;
        effort_grew = round.added.is_empty() && state.effort.grow();
        events.push(Event::Searched(round));
    }
    if effort_grew && !rung_is_finished(setup, state) {
        let drills = judgement.drills.map(|_| judging::drills_for(state.effort.games));
        events.push(Event::EffortGrew { population: state.effort.population, games: state.effort.games, drills });
    }

    // From time to time, see whether the optimiser's estimate should be the champion.
    if check::is_due(setup, state) {
        events.extend(check::routine(setup, state, source)?);
    }
    events.extend(climb_if_due(setup, state));
    Ok(events)
}

fn summary(setup: &Setup, state: &State, judgement: &Judgement) -> GenerationSummary {
    GenerationSummary {
        counts: state.counts_of_a_generation(),
        rung: state.rung(setup),
        drills: judgement.drills,
        candidates: judgement.candidates.iter().cloned().zip(judgement.results.iter().copied()).collect(),
        results: judgement.in_objective_units,
        estimate: state.estimate(setup),
        spread: state.optimizer.spread(),
    }
}

fn rung_is_finished(setup: &Setup, state: &State) -> bool {
    setup.ladder.get(state.climbed).is_some_and(|phase| state.generation >= phase.last_generation)
}

/// The next rung keeps what the optimiser has learned, and starts small again.
pub(crate) fn climb_if_due(setup: &Setup, state: &mut State) -> Option<Event> {
    if !rung_is_finished(setup, state) {
        return None;
    }
    let finished = state.climbed;
    if let AnyOptimizer::CmaEs(optimizer) = &mut state.optimizer {
        let start = setup.space.start_point();
        let unlearned: Vec<_> = setup.ladder[finished].idle.iter().map(|&index| (index, start[index])).collect();
        optimizer.carry_over(&unlearned);
    }
    state.climbed += 1;
    state.effort = setup.first_effort();
    state.work = 0;
    state.checked_at = 0;
    state.positions = Positions::default();
    state.source_results = Summary::default();
    Some(Event::Climbed(finished))
}
