//! Chooses the search that agrees best with the moves of a student's agent. docs/matching.md explains how.

use std::collections::{BTreeSet, HashMap};

use base::error::{Error, Result};

pub use super::samples::{boards_met, varied_boards};
use super::settings::{Dead, MOST_PLIES, ORDERS, SpawnRule, Style};
use super::{Reach, Turn};
use crate::cancel::Cancel;
use crate::game::{Board, Direction};
use crate::heuristic::parameters::DEATH;
use crate::heuristic::{Evaluation, Function};
use crate::host::FakeHost;
use crate::player::meter::Meter;
use crate::player::settings::{AFTER_SPAWN, CUTOFF};
use crate::player::{Budget, Kind, PlayerSpec};

/// A move of the agent's, made with no profiler on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    pub board: Board,
    pub direction: Direction,
    /// Of CPU.
    pub seconds: f64,
}

/// What a profiler saw of one search. It slows the agent, so one with a clock gets less far than usual.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sighting {
    pub board: Board,
    /// The slides and new tiles on the way to the deepest leaf. An even number ends after a new tile.
    pub plies: u8,
    /// The calls of the heuristic.
    pub leaves: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Match {
    /// Its only weight, if any, is `death`.
    pub search: PlayerSpec,
    /// The share of the agent's moves that a search makes which was chosen without seeing them.
    pub agreement: f64,
    /// The boards with more than one legal move, on which that was measured.
    pub boards: usize,
    /// Of CPU.
    pub agent_moves_a_second: f64,
}

const FOLDS: usize = 4;
/// The best few of the first candidates are each improved, as the very best may lead nowhere.
const CLIMBS: usize = 3;
/// In moves that agree. Of two budgets that agree alike, the smaller plays more games.
const COST_OF_A_DOUBLING: f64 = 0.01;
/// A fast kernel rounds otherwise, so it may break a near tie the other way on one board in this many.
const BOARDS_TO_A_TIE: usize = 100;
/// No Python visits more boards than this. A search that needs more is not the agent's, and is not finished.
const MOST_NODES_A_SECOND: f64 = 1e6;
const NODES_ALWAYS_ALLOWED: u64 = 5000;
const MOST_EXTRA_PLIES: u8 = 6;
/// Where no profiler has seen the leaves: those of a slow agent, and the depths that are common.
const USUAL_LEAVES_A_SECOND: f64 = 5000.0;
const USUAL_PLIES: [u8; 5] = [1, 2, 3, 4, 5];

/// `evaluation` is the agent's own heuristic, with the numbers that it had when it was watched.
pub fn choose(
    observations: &[Observation],
    sightings: &[Sighting],
    evaluation: &Evaluation,
    cancel: &Cancel,
) -> Result<Match> {
    let choices: Vec<_> = observations.iter().copied().filter(|seen| seen.board.moves().nth(1).is_some()).collect();
    if choices.len() < FOLDS {
        let error = Error::input(format!("the agent chose only {} moves, too few to tell its search", choices.len()));
        return Err(error.help("name a search with --player"));
    }
    let clock = clock(&choices);
    let function = evaluation.as_function();
    let mut judge = Judge {
        choices: &choices,
        function: &*function,
        reaches: reaches(sightings, clock),
        // A clock makes moves vary by chance, so more of them must speak for a setting.
        cost_of_a_setting: if clock.is_some() { 1.25 } else { 0.75 },
        known: HashMap::new(),
        cancel,
    };
    let all: Vec<usize> = (0..choices.len()).collect();
    let mut unseen_hits = 0;
    for fold in 0..FOLDS {
        let (unseen, seen): (Vec<usize>, Vec<usize>) = all.iter().partition(|&index| index % FOLDS == fold);
        let chosen = judge.best(&seen);
        unseen_hits += judge.hits(chosen, &unseen);
    }
    let best = judge.best(&all);
    let hits = judge.hits(best, &all);
    let fast = best.fast_search().and_then(|fast| {
        let lost = hits.saturating_sub(hits_of(&fast, evaluation, &choices, cancel));
        (lost <= choices.len().div_ceil(BOARDS_TO_A_TIE)).then_some((fast, lost))
    });
    let (search, lost) = fast.unwrap_or_else(|| (best.spec(), 0));
    if cancel.requested() {
        return Err(Error::interrupted());
    }
    let seconds: f64 = observations.iter().map(|seen| seen.seconds).sum();
    Ok(Match {
        search,
        agreement: unseen_hits.min(hits - lost) as f64 / choices.len() as f64,
        boards: choices.len(),
        // A coarse clock may have seen no time pass.
        agent_moves_a_second: observations.len() as f64 / seconds.max(1e-6),
    })
}

/// The seconds at which the agent seems to stop: many of its moves take about as long as its longest.
fn clock(choices: &[Observation]) -> Option<f64> {
    let mut seconds: Vec<f64> = choices.iter().map(|seen| seen.seconds).collect();
    seconds.sort_by(|a, b| b.total_cmp(a));
    let (longest, long) = (seconds[seconds.len() / 20], seconds[seconds.len() / 5]);
    (long > 0.01 && long > 0.9 * longest).then_some(long)
}

fn hits_of(search: &PlayerSpec, evaluation: &Evaluation, choices: &[Observation], cancel: &Cancel) -> usize {
    let mut player = search.build(evaluation, FakeHost::shared());
    choices.iter().filter(|seen| player.choose(seen.board, cancel).direction == Some(seen.direction)).count()
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Candidate {
    style: Style,
    budget: Budget,
}

impl Candidate {
    fn of_plies(plies: u8) -> Self {
        let style = Style { after_spawn: plies.is_multiple_of(2), ..Style::default() };
        Self { style, budget: Budget::Depth(plies.div_ceil(2)) }
    }

    fn spec(self) -> PlayerSpec {
        PlayerSpec { budget: Some(self.budget), settings: self.style.settings(), ..PlayerSpec::new(Kind::Course) }
    }

    /// The player with a fast kernel that searches the same tree, if there is one.
    fn fast_search(self) -> Option<PlayerSpec> {
        let Budget::Depth(depth) = self.budget else { return None };
        let Style { spawn, after_spawn, dead, fours, deeper_below, .. } = self.style;
        let mut spec = PlayerSpec::new(match spawn {
            _ if deeper_below > 0 => return None,
            _ if depth == 1 && !after_spawn => Kind::Greedy,
            SpawnRule::Worst if fours => Kind::Alphabeta,
            SpawnRule::Average if fours => Kind::Expectimax,
            _ => return None,
        });
        spec.budget = spec.budget.and(Some(self.budget));
        if after_spawn {
            spec.settings.set(AFTER_SPAWN.name, 1.0);
        }
        // No line of two moves is unlikely enough to be cut.
        if spec.kind == Kind::Expectimax && depth > 2 {
            spec.settings.set(CUTOFF.name, 0.0);
        }
        if dead == Dead::Heuristic && depth > 1 {
            spec.weights.set(DEATH.name, 0.0);
        }
        Some(spec)
    }

    fn with_each_spawn_rule(self) -> impl Iterator<Item = Self> {
        use SpawnRule::{Average, Worst, WorstCell, WorstEach};
        let with = move |spawn, fours, loose_pruning| Self {
            style: Style { spawn, fours, loose_pruning, ..self.style },
            ..self
        };
        let exact = SpawnRule::ALL.map(|spawn| with(spawn, true, false));
        let twos = [Worst, Average].map(|spawn| with(spawn, false, false));
        let loose = [WorstCell, WorstEach].map(|spawn| with(spawn, true, true));
        exact.into_iter().chain(twos).chain(loose)
    }

    /// This search, as far-reaching as `other`.
    fn with_reach_of(self, other: Self) -> Self {
        let Style { spawn, fours, dead, order, sorted, loose_pruning, .. } = self.style;
        Self { style: Style { spawn, fours, dead, order, sorted, loose_pruning, ..other.style }, ..other }
    }

    /// Those that differ in one respect.
    fn neighbours(self, reaches: &[Self]) -> Vec<Self> {
        let Self { style, budget } = self;
        let mut styles = vec![Style { sorted: !style.sorted, ..style }];
        styles.extend(Dead::ALL.map(|dead| Style { dead, ..style }));
        styles.extend((0..ORDERS.len() as u8).map(|order| Style { order, ..style }));
        let mut near: Vec<Self> = self.with_each_spawn_rule().collect();
        near.extend(reaches.iter().map(|&reach| self.with_reach_of(reach)));
        if let Budget::Nodes(nodes) = budget {
            near.extend([0.7, 0.85, 1.2, 1.4].map(|factor| Self { style, budget: round_nodes(nodes as f64 * factor) }));
            let caps = (2..=8).chain([MOST_PLIES]).filter(|_| style.deepening);
            styles.extend(caps.map(|max_plies| Style { max_plies, ..style }));
        }
        near.extend(styles.into_iter().map(|style| Self { style, budget }));
        near
    }

    /// The settings that moves must speak for. The spawn rule and the last ply are free, as every search has them.
    fn oddities(self) -> usize {
        Style { spawn: SpawnRule::Worst, after_spawn: false, ..self.style }.settings().iter().count()
    }
}

/// To two digits, as no more are known.
fn round_nodes(nodes: f64) -> Budget {
    let nodes = nodes.max(10.0) as u64;
    let unit = 10u64.pow(nodes.ilog10() - 1);
    Budget::Nodes((nodes + unit / 2) / unit * unit)
}

/// How far the agent may be looking, given what was seen. Only the depth and the budget of these are set.
fn reaches(sightings: &[Sighting], clock: Option<f64>) -> Vec<Candidate> {
    let mut plies: BTreeSet<u8> = sightings.iter().map(|seen| seen.plies.clamp(1, MOST_PLIES)).collect();
    if plies.is_empty() {
        plies.extend(USUAL_PLIES);
    }
    // A search that deepens gets very far on a board that is nearly dead. That is no depth for all boards.
    let shallowest = plies.first().copied().unwrap_or(1);
    plies.retain(|&plies| plies <= shallowest + MOST_EXTRA_PLIES);
    let mut reaches: Vec<_> = plies.iter().map(|&plies| Candidate::of_plies(plies)).collect();
    if plies.len() > 1 {
        reaches.extend(depths_by_board(&plies, sightings));
    }
    if let Some(seconds) = clock {
        let seen = sightings.iter().map(|seen| seen.leaves as f64).reduce(f64::max);
        let leaves = seen.unwrap_or(seconds * USUAL_LEAVES_A_SECOND);
        let plain = Style::default();
        let mut styles = vec![plain, Style { after_spawn: true, ..plain }, Style { step: 1, ..plain }];
        styles.extend(plies.last().map(|&max_plies| Style { deepening: false, max_plies, ..plain }));
        for budget in [1.0, 2.0, 4.0, 8.0].map(|slowdown| round_nodes(leaves * slowdown)) {
            reaches.extend(styles.iter().map(|&style| Candidate { style, budget }));
        }
        // These are likely and cheap, and set a mark that the deep searches soon miss.
        reaches.sort_by_key(|reach| !matches!(reach.budget, Budget::Nodes(_)));
    }
    reaches
}

/// The rules for going deeper on some boards that fit the most sightings.
fn depths_by_board(plies: &BTreeSet<u8>, sightings: &[Sighting]) -> Vec<Candidate> {
    let mut rules = Vec::new();
    for Candidate { style, budget } in plies.iter().take(2).map(|&plies| Candidate::of_plies(plies)) {
        for (deeper_below, deepest_below) in (1..=16).flat_map(|deeper| (0..=deeper).map(move |it| (deeper, it))) {
            for deeper_from in [0, 128, 256, 512, 1024, 2048] {
                let style = Style { deeper_below, deepest_below, deeper_from, ..style };
                rules.extend([2, 1].map(|step| Candidate { style: Style { step, ..style }, budget }));
            }
        }
    }
    if sightings.is_empty() {
        rules.retain(|rule| rule.oddities() == 1);
    }
    let fit = |rule: &Candidate| {
        let fits = |seen: &&Sighting| Reach::of(rule.style, rule.budget, seen.board) == Reach::Plies(seen.plies);
        sightings.iter().filter(fits).count()
    };
    let best = rules.iter().map(fit).max();
    rules.retain(|rule| Some(fit(rule)) == best);
    rules
}

/// Tries candidates on the agent's boards, which it names by their indices.
struct Judge<'a> {
    choices: &'a [Observation],
    function: &'a dyn Function,
    reaches: Vec<Candidate>,
    /// In moves that agree.
    cost_of_a_setting: f64,
    /// Whether a search makes the agent's move on a board.
    known: HashMap<(Style, Reach), Vec<Option<bool>>>,
    cancel: &'a Cancel,
}

impl Judge<'_> {
    fn best(&mut self, boards: &[usize]) -> Candidate {
        let first: Vec<_> = self.reaches.iter().flat_map(|reach| reach.with_each_spawn_rule()).collect();
        let tops = self.leaders(first, CLIMBS, boards).into_iter().map(|start| self.climb(start, boards)).collect();
        self.leaders(tops, 1, boards)[0]
    }

    fn climb(&mut self, mut current: Candidate, boards: &[usize]) -> Candidate {
        loop {
            let near = [vec![current], current.neighbours(&self.reaches)].concat();
            let best = self.leaders(near, 1, boards)[0];
            if best == current {
                return current;
            }
            current = best;
        }
    }

    /// The `count` with the lowest costs. Of equals the earlier one leads.
    fn leaders(&mut self, candidates: Vec<Candidate>, count: usize, boards: &[usize]) -> Vec<Candidate> {
        let mut leaders: Vec<(f64, Candidate)> = Vec::new();
        for candidate in candidates {
            let to_beat = leaders.get(count - 1).map_or(f64::INFINITY, |&(cost, _)| cost);
            if let Some(cost) = self.cost_below(to_beat, candidate, boards) {
                leaders.insert(leaders.partition_point(|&(other, _)| other <= cost), (cost, candidate));
                leaders.truncate(count);
            }
        }
        leaders.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// The moves that a candidate misses, and the price of its settings. Most are given up after a few boards.
    fn cost_below(&mut self, limit: f64, candidate: Candidate, boards: &[usize]) -> Option<f64> {
        let doublings = if let Budget::Nodes(nodes) = candidate.budget { nodes.ilog2() } else { 0 };
        let mut cost = self.cost_of_a_setting * candidate.oddities() as f64 + COST_OF_A_DOUBLING * f64::from(doublings);
        for &index in boards {
            if cost >= limit {
                return None;
            }
            cost += f64::from(!self.agrees(candidate, index));
        }
        (cost < limit).then_some(cost)
    }

    fn hits(&mut self, candidate: Candidate, boards: &[usize]) -> usize {
        boards.iter().filter(|&&index| self.agrees(candidate, index)).count()
    }

    fn agrees(&mut self, Candidate { style, budget }: Candidate, index: usize) -> bool {
        let Observation { board, direction, seconds } = self.choices[index];
        let reach = Reach::of(style, budget, board);
        let (style, node_limit) = match reach {
            Reach::Nodes(nodes) => (style, nodes),
            // The rules that come to the same plies share their answers.
            Reach::Plies(_) => (
                Candidate { style, budget }.with_reach_of(Candidate::of_plies(1)).style,
                NODES_ALWAYS_ALLOWED.max((seconds * MOST_NODES_A_SECOND) as u64),
            ),
        };
        let known = self.known.entry((style, reach)).or_insert_with(|| vec![None; self.choices.len()]);
        *known[index].get_or_insert_with(|| {
            if self.cancel.requested() {
                return false;
            }
            let turn = Turn { style, reach, function: self.function, board, wants_values: false };
            let decision = turn.run(Meter::new(node_limit, None, self.cancel)).decision;
            let gave_up = matches!(reach, Reach::Plies(_)) && decision.nodes >= node_limit;
            !gave_up && decision.direction == Some(direction)
        })
    }
}
