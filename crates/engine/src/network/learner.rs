//! Learning by self-play: the network plays greedily, and is taught each episode when it has ended.

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;

use base::error::Result;
use base::rules::Odds;
use base::seed::{Random, Seed};
use serde::{Deserialize, Serialize};

use super::halving::halved_nibbles;
use super::table::Table;
use super::teacher::{Step, Teacher};
use super::{Choices, Network, Shape, corner, guide, shape};
use crate::cpu::with_best_instructions;
use crate::game::{Spawns, nibbles};
use crate::host::Host;

/// The episodes that a thread plays in turn, so that it never waits for one's entries. The entries of more would push
/// each other out of the first cache.
const EPISODES_A_THREAD: usize = 2;

/// A shorter episode is not restarted: its start was hopeless.
const WORTH_A_RESTART: usize = 100;

/// A stage gets tables of its own once it has had this many moves for each of their entries. Until then it learns more
/// by sharing.
const MOVES_AN_ENTRY: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rule {
    /// The share of an error that one update removes, at most.
    pub rate: f32,
    /// How much a target trusts the episode's own later points, and not the network's next value.
    pub lambda: f32,
    pub coherence: bool,
    /// Whether a lost episode is played again from its middle, so that the hard late boards get their share of moves.
    pub restarts: bool,
    /// The points that self-play adds at first for the largest tile in a corner. They choose moves, and are not learned.
    pub corner: u32,
}

pub struct Learner {
    network: Network,
    coherence: Option<Table<AtomicU32>>,
    rule: Rule,
    pub progress: Progress,
}

/// All of a learner but its tables.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// By a board's large tiles: the moves that were learned.
    moves: [u64; 16],
    /// In all episodes so far that had no guide.
    #[serde(default)]
    made_32768s: u64,
    /// Those under way.
    episodes: Vec<Episode>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Episode {
    /// The next move is made on it. It is 0 before the episode begins.
    board: u64,
    steps: Vec<Step>,
    is_restart: bool,
}

/// What a stretch of learning has played.
#[derive(Debug, Default, PartialEq)]
pub struct Lesson {
    pub episodes: u64,
    /// Of those that were whole games.
    pub scores: Vec<u32>,
    moves: [u64; 16],
    made_32768s: u64,
}

/// What steers self-play beside the network's own values.
#[derive(Clone, Copy)]
struct Steering {
    corner_bonus: i32,
    /// Whether each thread's first episode has the [`guide`]. The others try what the network has learned from it.
    guides: bool,
}

impl Learner {
    pub fn new(network: Network, rule: Rule) -> Result<Self> {
        let coherence = rule.coherence.then(|| Table::zeroed(network.shape.entries())).transpose()?;
        Ok(Self { network, coherence, rule, progress: Progress::default() })
    }

    /// The most memory that the tables can take.
    pub fn bytes_needed(shape: &Shape, rule: Rule) -> u64 {
        let an_entry = size_of::<i16>() + if rule.coherence { size_of::<u32>() } else { 0 };
        shape.entries() as u64 * an_entry as u64
    }

    pub fn network_mut(&mut self) -> &mut Network {
        &mut self.network
    }

    /// The coherence of the open stages' weights, four bytes each; nothing if the rule has none.
    pub fn coherence_mut(&mut self) -> &mut [u8] {
        let bytes = self.network.shape().entries() * size_of::<u32>();
        self.coherence.as_mut().map_or(&mut [], |table| &mut table.bytes_mut()[..bytes])
    }

    /// Plays about so many moves on all the host's threads. With one thread, the same calls give the same tables.
    pub fn learn(&mut self, moves: u64, seed: Seed, host: &dyn Host) -> Lesson {
        let steering = Steering {
            corner_bonus: corner::faded(self.rule.corner, self.progress.moves.iter().sum()),
            guides: guide::is_needed(&self.network, self.progress.made_32768s),
        };
        let episodes = &mut self.progress.episodes;
        episodes.resize_with(host.threads() * EPISODES_A_THREAD, Episode::default);
        let turns = moves.div_ceil(episodes.len() as u64);
        let shares: Vec<_> = episodes.chunks_mut(EPISODES_A_THREAD).map(Mutex::new).collect();
        let coherence = self.coherence.as_ref().map(Table::cells);
        let teacher = Teacher { network: &self.network, coherence, rule: self.rule };

        let lesson = Mutex::new(Lesson::default());
        host.on_threads(&|thread| {
            let mut episodes = shares[thread].lock().expect("no other thread has this share");
            let own = play(teacher, steering, &mut episodes, turns, seed.child(thread as u64).random());
            lesson.lock().expect("adding a lesson does not panic").add(own);
        });
        let lesson = lesson.into_inner().expect("adding a lesson does not panic");
        add_each(&mut self.progress.moves, lesson.moves);
        self.progress.made_32768s += lesson.made_32768s;
        self.open_a_stage_if_due();
        lesson
    }

    /// The new stage starts as a copy of the one before it. So does its coherence: at full rates, the first errors would
    /// undo what the weights know.
    fn open_a_stage_if_due(&mut self) {
        let Network { shape, open_stages, weights, .. } = &mut self.network;
        let next = *open_stages;
        let by_stage = shape.stage_table().into_iter().zip(self.progress.moves);
        let borrowed: u64 = by_stage.filter(|&(stage, _)| stage >= next).map(|(_, moves)| moves).sum();
        if borrowed >= MOVES_AN_ENTRY * shape.entries_a_stage() as u64 {
            copy_into_stage(next, weights.bytes_mut(), shape.entries_a_stage() * size_of::<i16>());
            if let Some(coherence) = &mut self.coherence {
                copy_into_stage(next, coherence.bytes_mut(), shape.entries_a_stage() * size_of::<u32>());
            }
            self.network.open(next + 1);
        }
    }
}

fn copy_into_stage(stage: usize, table: &mut [u8], bytes_a_stage: usize) {
    let start = stage * bytes_a_stage;
    table.copy_within(start - bytes_a_stage..start, start);
}

/// One thread's part: each of its episodes gets so many turns.
fn play(teacher: Teacher, steering: Steering, episodes: &mut [Episode], turns: u64, mut random: Random) -> Lesson {
    let network = teacher.network;
    let Steering { corner_bonus, guides } = steering;
    let is_guided = |lane: usize| guides && lane == 0;
    let shown = |lane: usize, board| if is_guided(lane) { guide::shown(board) } else { board };
    let bonus = |after| corner_bonus * i32::from(corner_bonus != 0 && corner::has_the_largest_tile(after));
    let mut lesson = Lesson::default();
    let mut choices: [Choices; EPISODES_A_THREAD] = Default::default();
    with_best_instructions(
        #[inline(always)]
        || {
            for (lane, (episode, choices)) in episodes.iter().zip(&mut choices).enumerate() {
                choices.prepare(network, shown(lane, episode.board));
            }
            for _ in 0..turns {
                for (lane, (episode, choices)) in episodes.iter_mut().zip(&mut choices).enumerate() {
                    if let Some(slide) = choices.best_with(network, bonus) {
                        let (after, points) = if is_guided(lane) {
                            nibbles::slide(episode.board, slide.direction())
                        } else {
                            (slide.after, slide.points)
                        };
                        let after = halved_nibbles(after);
                        episode.steps.push(Step(after, points));
                        episode.board = spawned(after, &mut random);
                    } else {
                        teacher.teach(&episode.steps, &mut random);
                        lesson.count(episode, is_guided(lane));
                        episode.begin_again(teacher.rule, &mut random);
                    }
                    choices.prepare(network, shown(lane, episode.board));
                }
            }
        },
    );
    lesson
}

#[inline(always)]
fn spawned(after: u64, random: &mut Random) -> u64 {
    after | Spawns::on_empty(after).draw(Odds::USUAL, random).bit()
}

#[cfg(test)]
impl Progress {
    pub(super) fn first_board(&self) -> u64 {
        self.episodes[0].board
    }

    /// All episodes of one thread stand at this board.
    pub(super) fn at(board: u64, made_32768s: u64) -> Self {
        let episodes = vec![Episode { board, ..Episode::default() }; EPISODES_A_THREAD];
        Self { made_32768s, episodes, ..Self::default() }
    }

    pub(super) fn first_steps(&self) -> Vec<Step> {
        self.episodes.iter().map(|episode| episode.steps[0]).collect()
    }

    pub(super) fn made_32768s(&self) -> u64 {
        self.made_32768s
    }
}

impl Episode {
    fn made_32768s(&self) -> u64 {
        // No other slide of a real game scores as much.
        self.steps.iter().filter(|step| step.1 >= 32768).count() as u64
    }

    /// Restarts end at 32768. The board is halved there, so they could go on for ever, and starve the early boards.
    fn begin_again(&mut self, rule: Rule, random: &mut Random) {
        self.is_restart = rule.restarts && self.steps.len() >= WORTH_A_RESTART && self.made_32768s() == 0;
        let start = if self.is_restart { self.steps[self.steps.len() / 2].0 } else { spawned(0, random) };
        self.board = spawned(start, random);
        self.steps.clear();
    }
}

impl Lesson {
    fn count(&mut self, episode: &Episode, is_guided: bool) {
        if episode.steps.is_empty() {
            return;
        }
        self.episodes += 1;
        if !episode.is_restart {
            self.scores.push(episode.steps.iter().fold(0, |score, step| score.saturating_add(step.1)));
        }
        if !is_guided {
            self.made_32768s += episode.made_32768s();
        }
        // Large tiles change so seldom that a sample of the boards will do.
        for steps in episode.steps.chunks(16) {
            self.moves[shape::large_tiles(steps[0].0)] += steps.len() as u64;
        }
    }

    fn add(&mut self, other: Self) {
        self.episodes += other.episodes;
        self.scores.extend(other.scores);
        self.made_32768s += other.made_32768s;
        add_each(&mut self.moves, other.moves);
    }
}

fn add_each(sums: &mut [u64; 16], more: [u64; 16]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_episode_that_made_32768_is_not_restarted() {
        let rule = Rule { rate: 1.0, lambda: 0.5, coherence: true, restarts: true, corner: 0 };
        for (points, is_restarted) in [(16384, true), (32768, false)] {
            let mut episode = Episode { steps: vec![Step(0xE, 4); WORTH_A_RESTART], ..Episode::default() };
            episode.steps.push(Step(0xE, points));
            episode.begin_again(rule, &mut Seed(1).random());
            assert_eq!(episode.is_restart, is_restarted);
            assert_eq!(super::super::has_rank(episode.board, 14), is_restarted);
        }
    }
}
