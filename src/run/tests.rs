//! A run against the clock, with a fake arena and a fake clock.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use base::error::Result;
use base::units::significant;
use players::Player;
use tuner::Outcome;

use super::{Limit, Request};
use crate::arena::{Arena, Batch, Silent, Update};
use crate::report::RunView;

const EXPERIMENT: &str = "[player]\nkind = 'greedy'\n[search]\npopulation = 8\ngames = 10\n\
    [parameters]\nmerges = { start = 1, min = 0, max = 10 }";

/// Each game moves the clock on, and scores better the higher `merges` is. Its CPU time grows with that too.
struct FakeArena {
    /// In seconds from the start.
    clock: Rc<Cell<f64>>,
    seconds_a_game: f64,
    /// The machine sleeps from the first of these times to the second.
    sleep: (f64, f64),
}

impl Arena for FakeArena {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        for (index, game) in batch.games.iter().enumerate() {
            let now = self.clock.get() + self.seconds_a_game;
            self.clock.set(if (self.sleep.0..self.sleep.1).contains(&now) { self.sleep.1 } else { now });
            let Player::BuiltIn(player) = &batch.sides[game.side] else { unreachable!() };
            let score = 1000.0 * player.spec.weights.get("merges").unwrap_or(0.0).min(10.0)
                + 1000.0 * game.seed.random().unit();
            let cpu_seconds = self.seconds_a_game * player.spec.weights.get("merges").unwrap_or(0.0);
            let outcome = Outcome { score, moves: 100, cpu_seconds, ..Outcome::default() };
            if !report(Update { finished: vec![(index, outcome)], ..Update::default() }) {
                break;
            }
        }
        Ok(())
    }
}

/// `tune --for`. Also gives the time on the clock at the end.
fn tune_for(folder: &Path, seconds: u64, seconds_a_game: f64, sleep: (f64, f64)) -> (RunView, f64) {
    let file = folder.join("e.toml");
    std::fs::write(&file, EXPERIMENT).unwrap();
    let start = SystemTime::now();
    let request = Request {
        experiment: Some(file.to_str().unwrap().to_owned()),
        out: Some(folder.join("run")),
        limit: Some(Limit::Deadline(start + Duration::from_secs(seconds))),
        ..Request::default()
    };
    let clock = Rc::new(Cell::new(0.0));
    let arena = FakeArena { clock: Rc::clone(&clock), seconds_a_game, sleep };
    let wall = Rc::clone(&clock);
    let wall = Box::new(move || start + Duration::from_secs_f64(wall.get()));
    let conclusion = request.plan().unwrap().run_by(wall, Box::new(arena), Box::new(Silent)).unwrap();
    (conclusion.view, clock.get())
}

const AWAKE: (f64, f64) = (0.0, 0.0);

#[test]
fn a_run_keeps_back_time_for_its_final_measurement_and_ends_by_its_deadline() {
    let (view, ended) = tune_for(tempfile::tempdir().unwrap().path(), 14, 0.005, AWAKE);
    let champion = view.champion().unwrap();
    assert!(champion.closing && champion.from_generation > 0 && champion.evidence.estimate.games >= 40);
    assert!((13.6..14.0).contains(&ended), "{ended}");
}

#[test]
fn the_verdict_gives_each_sides_time_a_move_and_the_headline_a_dear_one() {
    let (view, _) = tune_for(tempfile::tempdir().unwrap().path(), 14, 0.005, AWAKE);
    let merges = view.champion().unwrap().weights.get("merges").unwrap();
    let sentence = format!("stronger than its start. But its moves take {} times as long.", significant(merges, 2));
    assert!(view.headline().ends_with(&sentence), "{}", view.headline());
    let times = format!("champion {} µs, start 50 µs, shipped", significant(50.0 * merges, 3));
    assert!(view.verdict().contains(&times), "{}", view.verdict());
}

#[test]
fn a_run_that_sleeps_through_its_deadline_still_proves_its_champion() {
    for sleep in [(9.0, 20.0), (9.0, 13.9), (13.3, 500.0)] {
        let (view, ended) = tune_for(tempfile::tempdir().unwrap().path(), 14, 0.005, sleep);
        let champion = view.champion().unwrap();
        assert!(champion.closing && champion.evidence.estimate.games >= 16, "{sleep:?}");
        assert!(view.headline().starts_with("It worked") && view.best.contains("[evidence]"), "{sleep:?}");
        assert!(ended < sleep.1 + 2.0 && view.history.counters.seconds < 15.0, "{sleep:?}");
    }
}

#[test]
fn short_starts_of_a_slow_player_add_up() {
    let folder = tempfile::tempdir().unwrap();
    // A generation takes 80 s.
    let tune = || tune_for(folder.path(), 30, 1.0, AWAKE).0;
    let first = tune();
    assert!(first.champion().is_none() && first.history.notes[0].message.contains("from its 30 games"));
    assert_eq!([tune(), tune()].map(|view| view.history.generation), [0, 1]);
    assert!((0..3).any(|_| tune().champion().is_some_and(|champion| champion.evidence.estimate.games >= 16)));
}
