//! Built-in players on the static site. Web Workers share no memory, so each helper asks for its games by message.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use serde::{Deserialize, Serialize};
use tuner::Outcome;

use super::seat::{self, Desk};
use super::{Arena, Batch, Progress, Update};
use crate::system::clock::Instant;
use crate::system::web::host;

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// A message costs as much as a short game, so a helper takes games for about this long at a time.
const WORTH_A_MESSAGE: Duration = Duration::from_millis(5);

/// From a helper.
#[derive(Default, Serialize, Deserialize)]
struct News {
    update: Update,
    /// The most games that it wants now.
    wanted: usize,
    /// Only its last news of a batch has this.
    end: Option<Result<(), String>>,
}

/// Its next games, or `None` if it is to stop.
type Orders = Option<Range<usize>>;

/// The number of helpers. There are none in a browser that cannot suspend a worker.
pub struct Threads(usize);

impl Threads {
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self(host::ask(&("hire", threads)).unwrap_or(0)))
    }

    pub fn all_cores() -> usize {
        host::ask(&["cores"]).unwrap_or(1)
    }
}

impl Arena for Threads {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        let (threads, last_report) = (self.0.max(1), Instant::now());
        let mut foreman =
            Foreman { batch, threads, next_game: 0, news: Update::default(), last_report, goes_on: true, report };
        let played = match self.0 {
            0 => work(batch, 1, &mut |news| foreman.answer(news)),
            _ => foreman.lead(),
        };
        (foreman.report)(foreman.news);
        played
    }
}

/// Hands out a batch's games, and gathers their outcomes.
struct Foreman<'a> {
    batch: &'a Batch,
    threads: usize,
    next_game: usize,
    news: Update,
    last_report: Instant,
    goes_on: bool,
    report: &'a mut dyn FnMut(Update) -> bool,
}

impl Foreman<'_> {
    fn lead(&mut self) -> Result<()> {
        send(None, &(self.batch, self.threads));
        let (mut busy, mut played) = (self.threads, Ok(()));
        while busy > 0 {
            let Some((helper, mut news)) = host::receive::<(usize, News)>(REPORT_EVERY) else {
                self.answer(News::default());
                continue;
            };
            let end = news.end.take();
            let orders = self.answer(news);
            match end {
                None => send(Some(helper), &orders),
                Some(result) => {
                    busy -= 1;
                    self.goes_on &= result.is_ok();
                    played = played.and(result);
                }
            }
        }
        played.map_err(Error::failure)
    }

    fn answer(&mut self, News { update, wanted, .. }: News) -> Orders {
        self.news.finished.extend(update.finished);
        self.news.under_way.extend(update.under_way);
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.goes_on &= (self.report)(std::mem::take(&mut self.news));
            self.last_report = Instant::now();
        }
        let games = self.batch.claim(self.next_game, wanted, self.threads);
        self.next_game = games.end;
        self.goes_on.then_some(games)
    }
}

/// To that helper, or else to all that this worker talks to.
fn send(helper: Option<usize>, message: &impl Serialize) {
    host::ask_with(&("send", helper), &serde_json::to_vec(message).expect("a message has only string keys"));
}

/// The whole life of a helper. The worker that has hired it also ends it.
pub fn help() -> ! {
    fn next<T: serde::de::DeserializeOwned>() -> T {
        loop {
            if let Some(message) = host::receive(Duration::from_secs(60)) {
                return message;
            }
        }
    }
    loop {
        let (batch, threads): (Batch, usize) = next();
        let played = work(&batch, threads, &mut |news| {
            send(None, &news);
            next()
        });
        send(None, &News { end: Some(played.map_err(|error| error.headline())), ..News::default() });
    }
}

fn work(batch: &Batch, threads: usize, exchange: &mut dyn FnMut(News) -> Orders) -> Result<()> {
    let now = Instant::now();
    let state = ShiftState { exchange, update: Update::default(), last_news: now, last_claim: now, appetite: 1 };
    let shift = Shift { cancel: Cancel::default(), state: RefCell::new(state) };
    let played = seat::play(batch, threads, &shift.cancel, &shift);
    shift.ask_for(0);
    played
}

/// One worker's part of a batch.
struct Shift<'a> {
    cancel: Cancel,
    state: RefCell<ShiftState<'a>>,
}

struct ShiftState<'a> {
    exchange: &'a mut dyn FnMut(News) -> Orders,
    update: Update,
    last_news: Instant,
    last_claim: Instant,
    /// The fewest games that it asks for.
    appetite: usize,
}

impl Shift<'_> {
    fn ask_for(&self, wanted: usize) -> Range<usize> {
        let state = &mut *self.state.borrow_mut();
        let orders = (state.exchange)(News { update: std::mem::take(&mut state.update), wanted, end: None });
        state.last_news = Instant::now();
        if orders.is_none() {
            self.cancel.request();
        }
        orders.unwrap_or_default()
    }

    fn note(&self, add: impl FnOnce(&mut Update)) {
        add(&mut self.state.borrow_mut().update);
        if self.state.borrow().last_news.elapsed() >= REPORT_EVERY {
            self.ask_for(0);
        }
    }
}

impl Desk for Shift<'_> {
    fn claim(&self, most: usize) -> Option<Range<usize>> {
        let mut state = self.state.borrow_mut();
        let was_quick = std::mem::replace(&mut state.last_claim, Instant::now()).elapsed() < WORTH_A_MESSAGE;
        state.appetite = if was_quick { (2 * state.appetite).min(256) } else { state.appetite.div_ceil(2) };
        let wanted = most.max(state.appetite);
        drop(state);
        Some(self.ask_for(wanted)).filter(|games| !games.is_empty())
    }

    fn finish(&self, game: usize, outcome: Outcome) {
        self.note(|update| update.finished.push((game, outcome)));
    }

    fn tell(&self, game: usize, progress: Progress) {
        self.note(|update| update.under_way.push((game, progress)));
    }
}
