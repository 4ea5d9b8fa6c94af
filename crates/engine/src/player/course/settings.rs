//! The ways in which students' searches differ, as settings of the `course` player.

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use base::units;

use crate::game::{Board, Direction, Odds, tile_value};
use crate::heuristic::MAX_DEPTH;
use crate::player::settings::{AFTER_SPAWN, ENDGAME_WORDS, ENDGAMES};

const fn whole(name: &'static str, meaning: &'static str, neutral: u32, min: u32, max: u32) -> Parameter {
    Parameter { name, meaning, neutral: neutral as f64, min: min as f64, max: max as f64, whole: true }
}

pub(super) const MOST_PLIES: u8 = 2 * MAX_DEPTH;

const SPAWN: Parameter = whole("spawn", "how the values after all new tiles become one", 0, 0, 3);
const FOURS: Parameter = whole("fours", "the search tries 4s as well as 2s", 1, 0, 1);
const DEAD: Parameter = whole("dead", "what a board with no move is worth", 0, 0, 3);
const ORDER: Parameter = whole("order", "the order in which moves are tried; the first wins a tie", 0, 0, 23);
const SORTED: Parameter = whole("sorted", "the move that looks best is tried first", 0, 0, 1);
const LOOSE_PRUNING: Parameter = whole("loose_pruning", "alpha and beta pass unchanged through a mean", 0, 0, 1);
const STEP: Parameter = whole("step", "the plies by which the search goes deeper at a time", 2, 1, 2);
const DEEPER_BELOW: Parameter = whole("deeper_below", "a step deeper with fewer empty cells than this", 0, 0, 16);
const DEEPEST_BELOW: Parameter = whole("deepest_below", "another step with fewer empty cells than this", 0, 0, 16);
const DEEPER_FROM: Parameter = whole("deeper_from", "those steps need a tile at least this large", 0, 0, 1 << 17);
const DEEPENING: Parameter = whole("deepening", "under nodes or time, search a step deeper each time", 1, 0, 1);
const MAX_PLIES: Parameter =
    whole("max_plies", "under nodes or time, the deepest search", MOST_PLIES as u32, 1, MOST_PLIES as u32);

pub const ALL: [&Parameter; 13] = [
    &SPAWN,
    &FOURS,
    &AFTER_SPAWN,
    &DEAD,
    &ORDER,
    &SORTED,
    &LOOSE_PRUNING,
    &STEP,
    &DEEPER_BELOW,
    &DEEPEST_BELOW,
    &DEEPER_FROM,
    &DEEPENING,
    &MAX_PLIES,
];

/// How the values after all new tiles become one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SpawnRule {
    Worst,
    Average,
    /// The worst cell of 0.9 × a 2 + 0.1 × a 4.
    WorstCell,
    /// 0.9 × the worst 2 + 0.1 × the worst 4.
    WorstEach,
}

impl SpawnRule {
    pub const ALL: [Self; 4] = [Self::Worst, Self::Average, Self::WorstCell, Self::WorstEach];
    const NAMES: [&str; 4] = ["worst", "average", "worst-cell", "worst-each"];
}

/// What a board is worth on which the search would move, and cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dead {
    Heuristic,
    /// Far below any living board, but finite, so that a smaller risk of it is better.
    Loss,
    /// Any risk of it is as bad as any other.
    MinusInfinity,
    Zero,
}

impl Dead {
    pub const ALL: [Self; 4] = [Self::Heuristic, Self::Loss, Self::MinusInfinity, Self::Zero];
    const NAMES: [&str; 4] = ["heuristic", "loss", "minus-infinity", "zero"];
}

/// The initials of the directions.
pub(super) const ORDERS: [&str; 24] = [
    "udlr", "udrl", "uldr", "ulrd", "urdl", "urld", "dulr", "durl", "dlur", "dlru", "drul", "drlu", "ludr", "lurd",
    "ldur", "ldru", "lrud", "lrdu", "rudl", "ruld", "rdul", "rdlu", "rlud", "rldu",
];

/// The words that stand for a setting's values, from 0 up. Most settings have none.
fn words(setting: &str) -> &'static [&'static str] {
    let named: [(_, &[_]); 4] = [
        (SPAWN.name, &SpawnRule::NAMES),
        (DEAD.name, &Dead::NAMES),
        (ORDER.name, &ORDERS),
        (ENDGAMES.name, &ENDGAME_WORDS),
    ];
    named.into_iter().find(|&(name, _)| name == setting).map_or(&[], |(_, words)| words)
}

/// The value of any player's setting, from a number, a switch or one of the setting's own words.
pub fn read(setting: &Parameter, text: &str) -> Result<f64> {
    let words = words(setting.name);
    let is_a_switch = words.contains(&"on") && units::switch(setting.name, text).is_ok();
    if words.is_empty() || is_a_switch || text.parse::<f64>().is_ok() {
        return setting.check(units::number_or_switch(setting.name, text)?);
    }
    let found = words.iter().position(|word| word.eq_ignore_ascii_case(&text.replace('_', "-")));
    found.map(|index| index as f64).ok_or_else(|| {
        Error::input(format!("`{}` cannot be `{text}`", setting.name)).help(format!("use one of {}", words.join(", ")))
    })
}

/// What [`read`] reads back.
pub fn written(setting: &str, value: f64) -> String {
    let word = words(setting).iter().zip(0..).find(|&(_, index)| f64::from(index) == value);
    word.map_or_else(|| value.to_string(), |(word, _)| (*word).to_owned())
}

/// The settings, each as its declaration above explains it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub spawn: SpawnRule,
    pub fours: bool,
    pub after_spawn: bool,
    pub dead: Dead,
    /// An index into [`ORDERS`].
    pub order: u8,
    pub sorted: bool,
    pub loose_pruning: bool,
    pub step: u8,
    pub deeper_below: u32,
    pub deepest_below: u32,
    pub deeper_from: u32,
    pub deepening: bool,
    pub max_plies: u8,
    /// The rules', and no setting.
    pub odds: Odds,
}

impl Default for Style {
    fn default() -> Self {
        Self::new(&Values::default())
    }
}

impl Style {
    pub fn new(settings: &Values) -> Self {
        let of = |setting: &Parameter| settings.of(setting).clamp(setting.min, setting.max) as u32;
        Self {
            spawn: SpawnRule::ALL[of(&SPAWN) as usize],
            fours: of(&FOURS) != 0,
            after_spawn: of(&AFTER_SPAWN) != 0,
            dead: Dead::ALL[of(&DEAD) as usize],
            order: of(&ORDER) as u8,
            sorted: of(&SORTED) != 0,
            loose_pruning: of(&LOOSE_PRUNING) != 0,
            step: of(&STEP) as u8,
            deeper_below: of(&DEEPER_BELOW),
            deepest_below: of(&DEEPEST_BELOW),
            deeper_from: of(&DEEPER_FROM),
            deepening: of(&DEEPENING) != 0,
            max_plies: of(&MAX_PLIES) as u8,
            odds: Odds::USUAL,
        }
    }

    /// Where only one tile can come, the search tries only one.
    pub fn under(self, odds: Odds) -> Self {
        Self { odds, fours: self.fours && odds.only_rank().is_none(), ..self }
    }

    /// Those that are not at their defaults.
    pub fn settings(self) -> Values {
        let values: [(&Parameter, u32); ALL.len()] = [
            (&SPAWN, self.spawn as u32),
            (&FOURS, self.fours.into()),
            (&AFTER_SPAWN, self.after_spawn.into()),
            (&DEAD, self.dead as u32),
            (&ORDER, self.order.into()),
            (&SORTED, self.sorted.into()),
            (&LOOSE_PRUNING, self.loose_pruning.into()),
            (&STEP, self.step.into()),
            (&DEEPER_BELOW, self.deeper_below),
            (&DEEPEST_BELOW, self.deepest_below),
            (&DEEPER_FROM, self.deeper_from),
            (&DEEPENING, self.deepening.into()),
            (&MAX_PLIES, self.max_plies.into()),
        ];
        let changed = values.into_iter().filter(|&(setting, value)| setting.neutral != f64::from(value));
        changed.map(|(setting, value)| (setting.name, value.into())).collect()
    }

    pub fn directions(self) -> [Direction; 4] {
        let initials = ORDERS[usize::from(self.order)].as_bytes();
        let mut directions = Direction::ALL;
        directions.sort_by_key(|direction| initials.iter().position(|&it| it == direction.name().as_bytes()[0]));
        directions
    }

    /// How far a search of `depth` moves looks from this board. A ply is a slide, or a new tile.
    pub fn plies(self, depth: u8, board: Board) -> u8 {
        let empty = board.spawns().cells();
        let steps = u8::from(empty < self.deeper_below) + u8::from(empty < self.deepest_below);
        let steps = if steps > 0 && tile_value(board.top_rank()) >= self.deeper_from { steps } else { 0 };
        (2 * depth - 1 + u8::from(self.after_spawn) + steps * self.step).min(MOST_PLIES)
    }
}
