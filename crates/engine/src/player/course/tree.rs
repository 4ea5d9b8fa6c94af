//! One search to a fixed number of plies: fail-soft alpha-beta, as a textbook has it.
//!
//! A node is a board that a student's recursion would visit, so that a budget of nodes can stand for its clock.
//! Boards that are only judged ahead, to fill a batch, do not count.

use super::settings::{Dead, MOST_PLIES, SpawnRule, Style};
use crate::game::{Board, Direction, Spawn, Spawns, nibbles};
use crate::heuristic::{Function, Real};
use crate::player::meter::Meter;

/// A loss is this many times the largest evaluation at the root, which leaves bits to tell equal risks apart.
const LOSS_OVER_ROOT: f64 = (1 << 24) as f64;

/// The values that matter to the callers. One outside them may be only a bound.
#[derive(Clone, Copy)]
struct Window {
    alpha: f64,
    beta: f64,
}

impl Window {
    const OPEN: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };

    fn above(self, value: f64) -> Self {
        Self { alpha: self.alpha.max(value), ..self }
    }

    fn below(self, value: f64) -> Self {
        Self { beta: self.beta.min(value), ..self }
    }
}

#[derive(Clone, Copy, Default)]
struct Position {
    board: Board,
    /// Scored since the root, if the function asks that they be added.
    points: u32,
}

impl Position {
    fn with(self, spawn: Spawn) -> Self {
        Self { board: self.board.with(spawn), ..self }
    }
}

/// The legal moves, in the order in which they are tried.
struct Slides {
    all: [(Direction, Position); 4],
    count: usize,
}

impl Slides {
    fn legal(&self) -> &[(Direction, Position)] {
        &self.all[..self.count]
    }
}

/// The value after each new tile, by [`slot`].
type BySpawn = [f64; 32];

fn slot(spawn: Spawn) -> usize {
    2 * spawn.cell() + usize::from(spawn.rank() - 1)
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub direction: Option<Direction>,
    /// By direction. Unless exact values were asked for, those of the other moves may be upper bounds.
    pub values: [Option<f64>; 4],
}

/// With `NIBBLES`, every board of the search fits into nibbles, and no points are added.
pub struct Tree<'a, const NIBBLES: bool> {
    style: Style,
    directions: [Direction; 4],
    function: &'a dyn Function,
    is_quick: bool,
    tables: &'static nibbles::Tables,
    root: Board,
    /// Worked out when the first dead board is met.
    loss: Option<f64>,
    /// By plies left: the new tile that was last the worst. `None` where the order of tiles could change the move.
    killers: Option<[Spawn; MOST_PLIES as usize]>,
    /// Once it has stopped, each board is judged as it stands, as in an agent whose time is up.
    pub meter: Meter<'a>,
    pub fault: Option<Board>,
}

impl<'a, const NIBBLES: bool> Tree<'a, NIBBLES> {
    pub fn new(style: Style, function: &'a dyn Function, root: Board, meter: Meter<'a>, counts_nodes: bool) -> Self {
        let may_reorder = !counts_nodes && !style.loose_pruning;
        Self {
            style,
            directions: style.directions(),
            function,
            is_quick: function.is_quick(),
            tables: nibbles::tables(),
            root,
            loss: None,
            killers: may_reorder.then_some([Spawn::default(); MOST_PLIES as usize]),
            meter,
            fault: None,
        }
    }

    pub fn search(&mut self, plies: u8, exact_values: bool) -> Outcome {
        let slides = self.ordered_slides(Position { board: self.root, points: 0 });
        let judged = (plies == 1).then(|| self.judge_slides(&slides));
        let mut outcome = Outcome::default();
        let mut best = f64::NEG_INFINITY;
        for (index, &(direction, after)) in slides.legal().iter().enumerate() {
            self.meter.nodes += 1;
            let value = match judged {
                Some(answers) => self.checked(answers[index], after),
                None if exact_values => self.after_slide(after, plies - 1, Window::OPEN),
                None => self.after_slide(after, plies - 1, Window::OPEN.above(best)),
            };
            outcome.values[direction as usize] = Some(value);
            if index == 0 || value > best {
                (outcome.direction, best) = (Some(direction), value);
            }
        }
        outcome
    }

    /// The player is to move.
    fn after_spawn(&mut self, position: Position, plies: u8, window: Window) -> f64 {
        if plies == 0 || self.meter.must_stop() {
            return self.judge(position);
        }
        let slides = self.ordered_slides(position);
        if slides.count == 0 {
            return self.dead(position);
        }
        let judged = (plies == 1).then(|| self.judge_slides(&slides));
        let mut best = f64::NEG_INFINITY;
        for (index, &(_, after)) in slides.legal().iter().enumerate() {
            self.meter.nodes += 1;
            best = best.max(match judged {
                Some(answers) => self.checked(answers[index], after),
                None => self.after_slide(after, plies - 1, window.above(best)),
            });
            if best >= window.beta {
                break;
            }
        }
        best
    }

    /// A new tile is to come. `plies` is at least 1.
    fn after_slide(&mut self, position: Position, plies: u8, window: Window) -> f64 {
        if self.meter.must_stop() {
            return self.judge(position);
        }
        let Style { spawn: rule, fours, loose_pruning, odds, .. } = self.style;
        let mean = |two: f64, four: f64| odds.chance_of(1) * two + odds.chance_of(2) * four;
        let all = position.board.spawns();
        let only_fours = odds.only_rank() == Some(2);
        let spawns = if fours || only_fours { all.possible(odds) } else { all.twos() };
        let ahead = match plies {
            1 if NIBBLES && (self.is_quick || rule == SpawnRule::Average) => Some(self.judge_spawns(position, spawns)),
            2 if NIBBLES && rule == SpawnRule::Average => Some(self.best_slides(position, spawns)),
            _ => None,
        };
        let child = |tree: &mut Self, spawn: Spawn, window: Window| {
            tree.meter.nodes += 1;
            match &ahead {
                Some(values) => tree.checked(values[slot(spawn)], position.with(spawn)),
                None => tree.after_spawn(position.with(spawn), plies - 1, window),
            }
        };
        let of_cell = |tree: &mut Self, two: Spawn, window: Window| match fours {
            true => mean(child(tree, two, window), child(tree, two.as_four(), window)),
            false => child(tree, two.as_four_if(only_fours), window),
        };
        match rule {
            SpawnRule::Average => {
                all.twos().map(|two| of_cell(self, two, Window::OPEN)).sum::<f64>() / f64::from(all.cells())
            }
            SpawnRule::WorstCell if fours => self.worst(all.twos(), plies, window, |tree, two, worst| {
                of_cell(tree, two, if loose_pruning { window.below(worst) } else { Window::OPEN })
            }),
            SpawnRule::WorstEach if fours && loose_pruning => {
                let [two, four] = [false, true].map(|is_four| {
                    self.worst(all.twos(), plies, window, |tree, two, worst| {
                        child(tree, two.as_four_if(is_four), window.below(worst))
                    })
                });
                mean(two, four)
            }
            SpawnRule::WorstEach if fours => {
                // Both only fall from cell to cell, so their mean so far is an upper bound.
                let (mut worst_two, mut worst_four) = (f64::INFINITY, f64::INFINITY);
                self.worst(all.twos(), plies, window, |tree, two, _| {
                    worst_two = worst_two.min(child(tree, two, Window::OPEN.below(worst_two)));
                    worst_four = worst_four.min(child(tree, two.as_four(), Window::OPEN.below(worst_four)));
                    mean(worst_two, worst_four)
                })
            }
            _ => self.worst(spawns, plies, window, |tree, spawn, worst| child(tree, spawn, window.below(worst))),
        }
    }

    /// The lowest `value` of the spawns, which is also told the lowest so far.
    #[inline(always)]
    fn worst(
        &mut self,
        spawns: Spawns,
        plies: u8,
        window: Window,
        mut value: impl FnMut(&mut Self, Spawn, f64) -> f64,
    ) -> f64 {
        let first = self.killers.as_ref().map_or(Spawn::default(), |killers| killers[usize::from(plies)]);
        let (mut worst, mut killer) = (f64::INFINITY, first);
        for spawn in spawns.starting_at(first) {
            let value = value(self, spawn, worst);
            if value < worst {
                (worst, killer) = (value, spawn);
            }
            if worst <= window.alpha {
                break;
            }
        }
        if let Some(killers) = &mut self.killers {
            killers[usize::from(plies)] = killer;
        }
        worst
    }

    #[inline(always)]
    fn slides(&self, position: Position) -> Slides {
        let Position { board, points } = position;
        let by_direction = if NIBBLES {
            let slid = nibbles::slide_all(self.tables, board.bits().0);
            slid.map(|(after, _)| Position { board: Board::from_nibbles(after), points: 0 })
        } else {
            let counted = u32::from(self.function.adds_points());
            let after = |(board, scored)| Position { board, points: points + counted * scored };
            Direction::ALL.map(|direction| board.slide(direction).map_or(position, after))
        };
        let mut slides = Slides { all: [(Direction::Up, position); 4], count: 0 };
        for direction in self.directions {
            let after = by_direction[direction as usize];
            slides.all[slides.count % 4] = (direction, after);
            slides.count += usize::from(after.board != board);
        }
        slides
    }

    #[inline(always)]
    fn ordered_slides(&mut self, position: Position) -> Slides {
        let mut slides = self.slides(position);
        if self.style.sorted {
            self.sort(&mut slides);
        }
        slides
    }

    fn sort(&mut self, slides: &mut Slides) {
        self.meter.nodes += slides.count as u64;
        let answers = self.judge_slides(slides);
        let mut values = [0.0; 4];
        for (&(direction, after), answer) in slides.legal().iter().zip(answers) {
            values[direction as usize] = self.checked(answer, after);
        }
        slides.all[..slides.count].sort_by(|a, b| values[b.0 as usize].total_cmp(&values[a.0 as usize]));
    }

    /// The function's answers for the legal slides, not yet [checked](Self::checked).
    #[inline(always)]
    fn judge_slides(&self, slides: &Slides) -> [f64; 4] {
        let mut answers = [0.0; 4];
        if NIBBLES {
            let count = if self.is_quick { 4 } else { slides.count };
            self.function.values(&slides.all.map(|(_, after)| after.board.bits().0)[..count], &mut answers[..count]);
        } else {
            answers
                .iter_mut()
                .zip(slides.legal())
                .for_each(|(answer, slide)| *answer = self.function.value(slide.1.board));
        }
        answers
    }

    /// A quick function does best with whole fours of boards.
    fn padded(&self, count: usize) -> usize {
        if self.is_quick { count.next_multiple_of(4) } else { count }
    }

    /// The function's answers after each new tile, in one batch.
    fn judge_spawns(&self, position: Position, spawns: Spawns) -> BySpawn {
        let board = position.board.bits().0;
        let (mut boards, mut answers, mut count) = ([board; 32], [0.0; 32], 0);
        for spawn in spawns {
            boards[count] |= spawn.bit();
            count += 1;
        }
        let count = self.padded(count);
        self.function.values(&boards[..count], &mut answers[..count]);
        let mut values = [0.0; 32];
        spawns.zip(answers).for_each(|(spawn, answer)| values[slot(spawn)] = answer);
        values
    }

    /// The value of the best slide after each new tile, in one batch.
    fn best_slides(&mut self, position: Position, spawns: Spawns) -> BySpawn {
        let (mut boards, mut slots, mut count) = ([0; 128], [0; 128], 0);
        let mut values = [f64::NEG_INFINITY; 32];
        for spawn in spawns {
            let (board, before) = (position.with(spawn).board.bits().0, count);
            for (after, _) in nibbles::slide_all(self.tables, board) {
                (boards[count], slots[count]) = (after, slot(spawn) as u8);
                count += usize::from(after != board);
            }
            if count == before {
                values[slot(spawn)] = self.dead(position.with(spawn));
            }
        }
        self.meter.nodes += count as u64;
        let (mut answers, padded, first) = ([0.0; 128], self.padded(count), boards[0]);
        boards[count..padded].fill(first);
        self.function.values(&boards[..padded], &mut answers[..padded]);
        for index in 0..count {
            let value = self.checked(answers[index], Position { board: Board::from_nibbles(boards[index]), points: 0 });
            let best = &mut values[usize::from(slots[index])];
            *best = best.max(value);
        }
        values
    }

    fn judge(&mut self, position: Position) -> f64 {
        self.checked(self.function.value(position.board), position)
    }

    /// A function's answer as a value. A failure counts as 0, so that the search ends as usual. Only minus infinity
    /// stays infinite, so that no mean is NaN.
    #[inline(always)]
    fn checked(&mut self, answer: f64, position: Position) -> f64 {
        let value = if answer.abs() <= Real::LIMIT { answer } else { self.unusual(answer, position.board) };
        if NIBBLES { value } else { value + f64::from(position.points) }
    }

    #[cold]
    fn unusual(&mut self, answer: f64, board: Board) -> f64 {
        if answer.is_nan() {
            self.fault.get_or_insert_with(|| self.function.failing_board(board));
            return 0.0;
        }
        if answer == f64::NEG_INFINITY { answer } else { Real::LIMIT.copysign(answer) }
    }

    #[cold]
    fn dead(&mut self, position: Position) -> f64 {
        match self.style.dead {
            Dead::Heuristic => self.judge(position),
            Dead::Zero => position.points.into(),
            Dead::MinusInfinity => f64::NEG_INFINITY,
            Dead::Loss => *self.loss.get_or_insert_with(|| {
                let sizes = self.root.moves().map(|(_, after)| self.function.value(after).abs());
                -(sizes.filter(|size| size.is_finite()).fold(1.0, f64::max) * LOSS_OVER_ROOT).min(Real::LIMIT)
            }),
        }
    }
}
