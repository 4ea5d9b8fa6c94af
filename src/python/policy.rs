//! An arena that also plays Python functions. They are called on the caller's own thread, as a model may need.

use std::collections::HashMap;
use std::time::Instant;

use base::error::{Error, Result};
use engine::game::{Direction, Game};
use players::Player;
use pyo3::prelude::*;
use tuner::{Forfeit, Foul, Outcome};

use super::listener::Listener;
use super::side::SideArgument;
use crate::agent::{MOST_IDLE_MOVES, Stop, Turn};
use crate::arena::guests::play_by_asking;
use crate::arena::{Arena, Batch, Update};

pub struct WithPolicies<'a> {
    others: Box<dyn Arena>,
    /// By their numbers. Each gives a move from 0 to 3, or raises.
    functions: HashMap<u64, &'a Py<PyAny>>,
    listener: Listener,
}

impl<'a> WithPolicies<'a> {
    pub fn of(others: Box<dyn Arena>, sides: &'a [SideArgument], listener: &Listener) -> Self {
        let policies = sides.iter().filter_map(|side| side.policy.as_ref());
        let functions = policies.map(|(number, function)| (*number, function)).collect();
        Self { others, functions, listener: listener.clone() }
    }

    fn play_game(&self, batch: &Batch, game: usize, function: &Py<PyAny>) -> Result<Option<Outcome>> {
        let (mut seconds, mut slowest) = (0.0, 0.0_f64);
        let outcome = play_by_asking(batch, game, &|_| {}, &mut |game| {
            let began = Instant::now();
            let turn = self.ask(function, game);
            seconds += began.elapsed().as_secs_f64();
            slowest = slowest.max(began.elapsed().as_secs_f64());
            turn
        })?;
        Ok(outcome.map(|outcome| Outcome { cpu_seconds: seconds, slowest_move_seconds: slowest, ..outcome }))
    }

    fn ask(&self, function: &Py<PyAny>, game: &Game) -> Result<Turn, Stop> {
        let board = game.board();
        if board.moves().next().is_none() {
            return Ok(Turn::GameOver);
        }
        for _ in 0..MOST_IDLE_MOVES {
            let answer = Python::attach(|py| function.call1(py, (board.tiles(),))?.extract::<usize>(py));
            let number = answer.map_err(|raised| self.listener.keep(raised)).map_err(|()| Error::interrupted())?;
            if let Some(&direction) = Direction::ALL.get(number).filter(|&&it| board.slide(it).is_some()) {
                return Ok(Turn::Move(direction));
            }
        }
        let message = format!("chose a move that moves no tile, {MOST_IDLE_MOVES} times in a row");
        Err(Stop::Forfeit(Forfeit::new(Foul::IllegalMove, message)))
    }
}

impl Arena for WithPolicies<'_> {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        let mut rest = Vec::new();
        for (index, game) in batch.games.iter().enumerate() {
            let Player::Policy(policy) = &batch.sides[game.side] else {
                rest.push(index);
                continue;
            };
            let outcome = self.play_game(batch, index, self.functions[&policy.number])?;
            if !report(Update { finished: Vec::from_iter(outcome.map(|it| (index, it))), ..Update::default() }) {
                return Ok(());
            }
        }
        if rest.is_empty() {
            return Ok(());
        }
        let games = rest.iter().map(|&index| batch.games[index]).collect();
        self.others.play(&Batch { games, ..batch.clone() }, &mut |mut update| {
            update.finished.iter_mut().for_each(|(index, _)| *index = rest[*index]);
            update.under_way.iter_mut().for_each(|(index, _)| *index = rest[*index]);
            report(update)
        })
    }
}
