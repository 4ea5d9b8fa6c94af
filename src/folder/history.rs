//! A log of any length, thinned to what a table or a plot can show.

use std::collections::{HashMap, VecDeque};

use base::error::Result;
use tuner::stats::{Association, Ranks};

use super::event::{Champion, Event, Generation, Note, Reason};
use super::{Counters, Folder, log};
use crate::system::fs::Lookup;

const MAX_GENERATIONS: usize = 400;
const MAX_CHAMPIONS: usize = 400;
const MAX_NOTES: usize = 100;

/// Of each generation that is kept, for plots. The first ones are a fair sample: they were drawn before any was played.
const MAX_CANDIDATES: usize = 16;

/// For a logarithmic axis, 2 to this power generations are kept from each doubling of their number.
const MILESTONE_BITS: u32 = 3;

#[derive(Debug, Clone, Default)]
pub struct History {
    /// Every 2^`halvings`-th generation, with its population.
    kept: Vec<(Generation, usize)>,
    halvings: u32,
    /// Generations evenly spaced on a logarithmic axis, without their candidates.
    milestones: Vec<Generation>,
    /// The last generation, if it is not among them.
    last: Option<(Generation, usize)>,
    /// By parameter, from all candidates of each generation that was ever kept: the first 400, and then ever fewer.
    associations: HashMap<String, Association>,
    pub champions: Vec<Champion>,
    /// The latest ones.
    pub notes: VecDeque<Note>,
    /// The last generation that was finished.
    pub generation: u64,
    pub counters: Counters,
    /// `None` while the run is going, or if it was killed.
    pub ending: Option<Reason>,
    pub engine: String,
}

impl History {
    /// Also gives a warning if lines were damaged.
    pub fn read(folder: &Folder) -> Result<(Self, Option<String>)> {
        let mut history = Self::default();
        if !folder.log().is_there() {
            return Ok((history, None));
        }
        let mut reader = log::Reader::open(&folder.log())?;
        history.catch_up(&mut reader)?;
        Ok((history, reader.take_warning()))
    }

    pub fn catch_up(&mut self, reader: &mut log::Reader) -> Result<()> {
        // Most generations are never parsed. The last one passed over is held as text, in case none follows it.
        let mut passed = Vec::new();
        loop {
            let event = reader.next(|head, line| {
                let wanted = head.event != "generation" || self.keeps(head.generation) || self.marks(head.generation);
                if head.event == "generation" {
                    passed.clear();
                    passed.extend_from_slice(if wanted { &[] } else { line });
                }
                wanted
            })?;
            if !matches!(event, Some(Event::Generation(_)))
                && let Ok(generation) = serde_json::from_slice(&std::mem::take(&mut passed))
            {
                self.add(generation);
            }
            let Some(event) = event else { return Ok(()) };
            self.add(event);
        }
    }

    fn keeps(&self, generation: u64) -> bool {
        generation == 1 || generation.trailing_zeros() >= self.halvings
    }

    /// Whether it is the next milestone. A log whose numbers repeat adds none.
    fn marks(&self, generation: u64) -> bool {
        let is_round = generation > 0 && generation.ilog2() <= generation.trailing_zeros() + MILESTONE_BITS;
        is_round && self.milestones.last().is_none_or(|last| last.generation < generation)
    }

    pub fn add(&mut self, event: Event) {
        match event {
            Event::Start(startup) | Event::Resume(startup) => {
                self.ending = None;
                self.engine = startup.engine;
            }
            Event::Generation(generation) => self.add_generation(generation),
            Event::Champion(champion) => {
                self.counters = champion.counters;
                if self.champions.len() == MAX_CHAMPIONS {
                    self.champions = std::mem::take(&mut self.champions).into_iter().step_by(2).collect();
                }
                self.champions.push(*champion);
            }
            Event::Note(note) => {
                if self.notes.len() == MAX_NOTES {
                    self.notes.pop_front();
                }
                self.notes.push_back(note);
            }
            Event::Stop(ending) => {
                self.counters = ending.counters;
                self.ending = Some(ending.reason);
                self.generation = ending.generation;
            }
        }
    }

    fn add_generation(&mut self, mut generation: Generation) {
        let population = generation.candidates.len();
        self.counters = generation.counters;
        self.generation = generation.generation;
        self.last = None;
        if self.marks(generation.generation) {
            self.milestones.push(Generation { candidates: Vec::new(), ..generation.clone() });
        }
        if self.kept.len() >= MAX_GENERATIONS {
            self.halvings = (self.halvings + 1).min(64);
            self.kept =
                std::mem::take(&mut self.kept).into_iter().filter(|(kept, _)| self.keeps(kept.generation)).collect();
        }
        let is_kept = self.keeps(generation.generation) && self.kept.len() < MAX_GENERATIONS;
        if is_kept {
            self.associate(&generation);
        }
        generation.candidates.truncate(MAX_CANDIDATES);
        generation.candidates.shrink_to_fit();
        if is_kept {
            self.kept.push((generation, population));
        } else {
            self.last = Some((generation, population));
        }
    }

    fn associate(&mut self, Generation { candidates, spread, .. }: &Generation) {
        let results = Ranks::of(&candidates.iter().map(|candidate| candidate.result).collect::<Vec<_>>());
        for (name, _) in spread.iter() {
            let values: Option<Vec<f64>> = candidates.iter().map(|candidate| candidate.weights.get(name)).collect();
            if let Some(values) = values {
                self.associations.entry(name.to_owned()).or_default().add(&Ranks::of(&values), &results);
            }
        }
    }

    /// Whether the candidates' results clearly go with this parameter.
    pub fn shows_effect_of(&self, parameter: &str) -> bool {
        self.associations.get(parameter).is_some_and(Association::is_clear)
    }

    /// The generations that were kept, each with its whole population's size. The last is always among them.
    pub fn generations(&self) -> impl DoubleEndedIterator<Item = (&Generation, usize)> + Clone {
        self.kept.iter().chain(&self.last).map(|(generation, population)| (generation, *population))
    }

    /// The same, but the milestones stand in for them where a logarithmic axis would spread them far apart.
    pub fn generations_for_a_log_axis(&self) -> impl Iterator<Item = &Generation> {
        let is_early =
            |generation: &&Generation| generation.generation.checked_ilog2() < Some(self.halvings + MILESTONE_BITS);
        let late = self.generations().map(|(generation, _)| generation).filter(move |generation| !is_early(generation));
        self.milestones.iter().filter(is_early).chain(late)
    }
}
