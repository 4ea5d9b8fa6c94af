//! An arena that keeps a league's finished games on disk, and plays none of them twice.

use std::collections::HashMap;
use std::hash::Hasher;
use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use base::units::counted;
use fnv::FnvHasher;
use players::Player;
use tuner::{Outcome, Position};

use super::{Arena, Batch, Update, probes};
use crate::agent::belongings::digest_of_other_files;
use crate::files::Journal;
use crate::player::command_files;
use crate::system::clock::Instant;
use crate::system::fs;

/// It has a file for each entry.
pub const FOLDER: &str = "runs/.league";

/// A league that ends sooner leaves nothing behind, unless it has agents.
const LONG: Duration = Duration::from_secs(30);
const SAVE_EVERY: Duration = Duration::from_millis(250);
/// A built-in player's game that is quicker is as soon played as read.
const WORTH_SECONDS: f64 = 0.001;

/// For whole games.
pub struct Keeping {
    arena: Box<dyn Arena>,
    /// By the hash of what the entry holds.
    entries: HashMap<u64, Entry>,
    saver: Saver,
}

struct Entry {
    journal: Journal,
    /// By their seeds.
    games: HashMap<usize, Outcome>,
}

impl Keeping {
    /// `is_long` if that is known beforehand.
    pub fn new(arena: Box<dyn Arena>, is_long: bool) -> Self {
        let due = Instant::now() + if is_long { Duration::ZERO } else { LONG };
        Self {
            arena,
            entries: HashMap::new(),
            saver: Saver { due: Some(due), has_begun: false, folder: FOLDER.into() },
        }
    }

    pub fn in_folder(mut self, folder: PathBuf) -> Self {
        self.saver.folder = folder;
        self
    }

    /// Reads the side's file, the first time. Gives its key, and how many games were read.
    fn open(&mut self, side: &Player, start: Option<Position>) -> (u64, usize) {
        let mut hasher = FnvHasher::default();
        hasher.write(&serde_json::to_vec(side).unwrap_or_default());
        hasher.write(probes::fingerprint(std::slice::from_ref(side)).as_bytes());
        hasher.write(env!("CARGO_PKG_VERSION").as_bytes());
        hasher.write(start.map(String::from).unwrap_or_default().as_bytes());
        match side {
            Player::Command(command) => hasher.write_u64(command_files::hash(&command.line)),
            Player::Agent(agent) => hasher.write(digest_of_other_files(agent).unwrap_or_default().as_bytes()),
            Player::BuiltIn(_) | Player::Policy(_) => {}
        }
        let key = hasher.finish();
        if self.entries.contains_key(&key) {
            return (key, 0);
        }
        let mut journal = Journal::open(self.saver.folder.join(format!("{key:016x}.jsonl")));
        let games: HashMap<_, _> = journal.recall(key).into_iter().collect();
        let count = games.len();
        self.entries.insert(key, Entry { journal, games });
        (key, count)
    }
}

/// A forfeit before any move may be this machine's doing, such as a missing module.
fn is_worth_keeping(side: &Player, outcome: &Outcome) -> bool {
    let is_quick = matches!(side, Player::BuiltIn(_)) && outcome.cpu_seconds < WORTH_SECONDS;
    !is_quick && outcome.fault.is_none() && (outcome.forfeit.is_none() || outcome.moves > 0)
}

impl Arena for Keeping {
    fn play(&mut self, batch: &Batch, report: &mut dyn FnMut(Update) -> bool) -> Result<()> {
        let (keys, read): (Vec<u64>, Vec<usize>) = batch.sides.iter().map(|side| self.open(side, batch.start)).unzip();
        let mut known = Update::default();
        let mut missing = Vec::new();
        for (index, game) in batch.games.iter().enumerate() {
            match self.entries[&keys[game.side]].games.get(&(game.seed.0 as usize)) {
                Some(&outcome) => known.finished.push((index, outcome)),
                None => missing.push(index),
            }
        }
        if read.iter().sum::<usize>() > 0 && !known.finished.is_empty() {
            let games = counted(known.finished.len() as u64, "game");
            let folder = self.saver.folder.display();
            known.notes.push(format!("Going on with {games} from {folder}; remove that folder to start afresh."));
        }
        if !report(known) || missing.is_empty() {
            return Ok(());
        }

        let rest = Batch { games: missing.iter().map(|&index| batch.games[index]).collect(), ..batch.clone() };
        let Self { arena, entries, saver } = self;
        let played = arena.play(&rest, &mut |mut update| {
            update.under_way.iter_mut().for_each(|(index, _)| *index = missing[*index]);
            for (index, outcome) in &mut update.finished {
                *index = missing[*index];
                let game = batch.games[*index];
                let key = keys[game.side];
                if let Some(entry) =
                    entries.get_mut(&key).filter(|_| is_worth_keeping(&batch.sides[game.side], outcome))
                {
                    entry.games.insert(game.seed.0 as usize, *outcome);
                    entry.journal.note(key, vec![(game.seed.0 as usize, *outcome)]);
                }
            }
            saver.save_if_due(entries, &mut update);
            report(update)
        });
        let mut last = Update::default();
        if saver.has_begun {
            saver.save(entries, &mut last);
        }
        report(last);
        played
    }
}

struct Saver {
    /// `None` once saving has failed.
    due: Option<Instant>,
    has_begun: bool,
    folder: PathBuf,
}

impl Saver {
    fn save_if_due(&mut self, entries: &mut HashMap<u64, Entry>, update: &mut Update) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.save(entries, update);
        }
    }

    /// A disk that fails is no reason to stop the games.
    fn save(&mut self, entries: &mut HashMap<u64, Entry>, update: &mut Update) {
        if self.due.is_none() {
            return;
        }
        let folder = fs::create_dir_all(&self.folder).map_err(|error| Error::writing(&self.folder, &error));
        let saved = folder.and_then(|()| entries.values_mut().try_for_each(|entry| entry.journal.save()));
        self.due = saved.is_ok().then(|| Instant::now() + SAVE_EVERY);
        match saved {
            Err(error) => update.notices.push(format!("{}, so this league cannot be resumed", error.headline())),
            Ok(()) if self.has_begun => {}
            Ok(()) => {
                let folder = self.folder.display();
                update.notes.push(format!("Finished games are kept in {folder}: the same command goes on from them."))
            }
        }
        self.has_begun = true;
    }
}
