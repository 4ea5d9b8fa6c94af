//! A pool of threads that take a batch's games in order, while the calling thread reports on them.

use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use tuner::Outcome;

use super::seat::Desk;
use super::{Batch, Progress, Update};

pub struct Workers(rayon::ThreadPool);

/// One batch's work, as a worker sees it.
pub struct Job<'a> {
    pub batch: &'a Batch,
    threads: usize,
    queue: Mutex<Queue>,
    pub cancel: Cancel,
}

#[derive(Default)]
struct Queue {
    next_game: usize,
    news: Update,
    failure: Option<Error>,
}

impl Job<'_> {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn notice(&self, notice: String) {
        self.queue().news.notices.push(notice);
    }
}

impl Desk for Job<'_> {
    fn claim(&self, most: usize) -> Option<Range<usize>> {
        let mut queue = self.queue();
        let games = self.batch.claim(queue.next_game, most, self.threads);
        queue.next_game = games.end;
        Some(games).filter(|games| !games.is_empty() && !self.cancel.requested())
    }

    fn finish(&self, game: usize, outcome: Outcome) {
        self.queue().news.finished.push((game, outcome));
    }

    fn tell(&self, game: usize, progress: Progress) {
        self.queue().news.under_way.push((game, progress));
    }
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map(Self);
        pool.map_err(|error| {
            Error::failure(format!("cannot start {threads} threads: {error}")).help("try fewer --threads")
        })
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `work` on every thread. The first failure cancels the others.
    pub fn run(
        &self,
        batch: &Batch,
        report: &mut dyn FnMut(Update) -> bool,
        work: impl Fn(&Job) -> Result<()> + Sync,
    ) -> Result<()> {
        let job = Job { batch, threads: self.threads(), queue: Mutex::default(), cancel: Cancel::default() };
        // Nothing is ever sent: the channel closes when the last worker ends, and a finished game wakes no one.
        let (working, all_done) = mpsc::channel::<()>();
        self.0.in_place_scope(|scope| {
            for working in vec![working; job.threads] {
                let (job, work) = (&job, &work);
                scope.spawn(move |_| {
                    if let Err(error) = work(job) {
                        job.queue().failure.get_or_insert(error);
                        job.cancel.request();
                    }
                    drop(working);
                });
            }
            let mut running = true;
            while running {
                running = all_done.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout);
                let news = std::mem::take(&mut job.queue().news);
                if !report(news) {
                    job.cancel.request();
                }
            }
        });
        job.queue().failure.take().map_or(Ok(()), Err)
    }
}
