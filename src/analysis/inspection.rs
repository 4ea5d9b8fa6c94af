//! Looks for the slips that heuristics commonly have.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use base::error::{Cause, Error, Result};
use base::seed::{Purpose, Seed};
use base::units::{readable, significant};
use compiler::{GridForm, Origin};
use engine::cancel::Cancel;
use engine::game::{Board, Game, Rules, Size};
use engine::heuristic::{Function, values_of_many};
use players::{BuiltIn, Chosen, Compiled, EVALUATE, Evaluator, Heuristic, Key, Player, Summand};
use serde::Serialize;
use tuner::Objective;
use tuner::stats::{Estimate, Verdict};

use crate::arena::league::{Format, League};
use crate::arena::measure::{Amount, Assessment};
use crate::arena::{Arena, Watcher};
use crate::experiment::for_python::by_variable;
use crate::player::{self, Disk};
use crate::system::clock::Instant;

/// For the games that try the heuristic without each of its terms.
const MOST_TIME: Duration = Duration::from_secs(10);
const MOST_GAMES: u64 = 640;

const GAMES_TO_MEASURE: u64 = 100;

/// Many a sound heuristic gains a little from exponents in place of tile values. This many times its score is a sign.
const GAIN_FROM_EXPONENTS: f64 = 2.0;
const TIME_FOR_EXPONENTS: Duration = Duration::from_secs(5);

#[derive(Serialize)]
pub struct Slip {
    pub kind: SlipKind,
    /// Only of one in a module beside the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SlipKind {
    Raises,
    IdleConstant,
    UnusedTerm,
    ConstantTerm,
    HarmfulTerm,
    ListAgainstNumber,
    ExpectsExponents,
}

#[derive(Default, Serialize)]
pub struct Findings {
    pub evaluations_per_second: Option<f64>,
    /// On one core.
    pub moves_per_second: Option<f64>,
    pub score: Option<Estimate>,
    pub slips: Vec<Slip>,
}

/// The boards that the player could slide to, from positions of weak and of strong games.
struct Choices(Vec<Vec<Board>>);

impl Choices {
    fn shared(size: Size) -> Result<Arc<Self>> {
        static KNOWN: LazyLock<Mutex<HashMap<Size, Result<Arc<Choices>>>>> = LazyLock::new(Mutex::default);
        KNOWN
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(size)
            .or_insert_with(|| Self::new(size).map(Arc::new))
            .clone()
    }

    fn new(size: Size) -> Result<Self> {
        /// A good game on a larger board would go on for long.
        const MOST_MOVES: u32 = 10_000;
        let rules = Rules { size, ..Rules::USUAL };
        let mut choices = Vec::new();
        for (name, games, every) in [("random", 4, 5), ("greedy", 3, 20), ("alphabeta-2", 6, 40)] {
            let mut player = player::build(&player::named_under(name, rules)?, 1)?;
            for seed in (0..games).map(|game| Seed(0).for_purpose(Purpose::Bench).child(game)) {
                let mut game = Game::begin(rules, None, seed);
                player.begin_game(seed);
                while game.moves() < MOST_MOVES
                    && let Some(direction) = player.choose(game.board(), &Cancel::default()).direction
                {
                    // Crowded boards are rare, and it is on them that a game is decided.
                    if game.moves().is_multiple_of(every) || game.board().spawns().is_empty() {
                        choices.push(game.board().moves().map(|(_, after)| after).collect());
                    }
                    game.play(direction);
                }
                // A search also evaluates the board on which it would die.
                choices.push(vec![game.board()]);
            }
        }
        Ok(Self(choices))
    }

    fn boards(&self) -> impl Iterator<Item = Board> {
        self.0.iter().flatten().copied()
    }

    fn values(&self, function: &dyn Function) -> Vec<f64> {
        values_of_many(function, &self.boards().collect::<Vec<_>>())
    }

    /// Says why the player's evaluation has failed, if one of its `values` shows that.
    fn check(&self, spec: &Player, values: &[f64]) -> Result<()> {
        let failed = self.boards().zip(values).find(|(_, value)| value.is_nan());
        failed.map_or(Ok(()), |(board, _)| Err(player::fault(spec, board)))
    }

    /// Whether these numbers, one a board, ever differ between the moves of one position by more than rounding.
    fn tell_moves_apart(&self, numbers: &[f64], rounding: &[f64]) -> bool {
        let mut first = 0;
        self.0.iter().any(|moves| {
            let boards = first..first + moves.len();
            first = boards.end;
            let differs = |board: usize| (numbers[board] - numbers[boards.start]).abs() > 1e-14 * rounding[board].abs();
            boards.clone().any(|board| numbers[board].is_nan() || differs(board))
        })
    }
}

fn function_of(player: &Player) -> Result<Arc<dyn Function>> {
    let built_in = player.built_in().ok_or_else(|| Error::input(format!("{player} evaluates no boards")))?;
    Ok(built_in.evaluation(&Disk)?.as_function())
}

/// The slips that show at once. An error says where the evaluation fails.
pub fn glance(spec: &Player, loaded: &Compiled) -> Result<Vec<Slip>> {
    let choices = &*Choices::shared(spec.rules().size)?;
    choices.check(spec, &choices.values(&*function_of(spec)?))?;
    Ok(spec.heuristic().map(|heuristic| slips_in_the_source(heuristic, loaded)).unwrap_or_default())
}

pub fn inspect(
    chosen: &Chosen,
    loaded: &Compiled,
    arena: &mut dyn Arena,
    watcher: &mut dyn Watcher,
) -> Result<Findings> {
    let spec = &chosen.player;
    let choices = &*Choices::shared(spec.rules().size)?;
    let function = function_of(spec)?;
    let values = choices.values(&*function);
    let slips = spec.heuristic().map(|heuristic| slips_in_the_source(heuristic, loaded)).unwrap_or_default();
    let mut findings = Findings { slips, ..Findings::default() };
    if let Err(error) = choices.check(spec, &values) {
        findings.slips.push(raises(&error));
        let works = |function: Arc<dyn Function>| choices.values(&*function).iter().all(|it| it.is_finite());
        if with_exponents(spec).is_some_and(|spec| function_of(&spec).is_ok_and(works)) {
            findings.slips.push(expects_exponents("it raises on no board"));
        }
        return Ok(findings);
    }

    let began = Instant::now();
    let mut evaluations = 0;
    while began.elapsed() < Duration::from_millis(100) {
        evaluations += choices.values(&*function).len();
    }
    findings.evaluations_per_second = Some(evaluations as f64 / began.elapsed().as_secs_f64());

    findings.slips.extend(idle_constants(spec, loaded, choices, &values));
    findings.slips.extend(constant_terms(spec, choices)?);
    match play_without_each_term(chosen, arena, watcher, &mut findings) {
        Err(error) if error.place().is_some() => findings.slips.push(raises(&error)),
        played => played?,
    }
    if let Some(slip) = play_with_exponents(chosen, arena, watcher)? {
        // That explains why a term hurts, and its sign may well be right.
        findings.slips.retain(|slip| slip.kind != SlipKind::HarmfulTerm);
        findings.slips.insert(0, slip);
    }
    Ok(findings)
}

pub fn raises(error: &Error) -> Slip {
    Slip { kind: SlipKind::Raises, file: None, line: error.line(), message: error.message().to_owned() }
}

/// One slip for each variable among these constants.
fn idle(loaded: &Compiled, names: &[&str], finding: &str) -> Vec<Slip> {
    let constants: Vec<_> =
        loaded.constants.script.constants().iter().filter(|constant| names.contains(&&*constant.name)).collect();
    let slip = |group: &[&compiler::Constant]| Slip {
        kind: SlipKind::IdleConstant,
        file: group[0].file.clone(),
        line: Some(group[0].line),
        message: format!("{} {finding}", by_variable(group.iter().map(|constant| &*constant.name))),
    };
    constants.chunk_by(|a, b| a.variable() == b.variable()).map(slip).collect()
}

pub fn slips_in_the_source(heuristic: &Heuristic, loaded: &Compiled) -> Vec<Slip> {
    let comparison = loaded.program().and_then(|program| program.misfits.compares_list_with_number).map(|line| Slip {
        kind: SlipKind::ListAgainstNumber,
        file: None,
        line: Some(line),
        message: format!("a list is compared with a number, and never equals it; {}", loaded.grid.explanation()),
    });
    let forgotten = loaded.constants.script.forgotten_terms(&heuristic.function_names()).into_iter().map(|term| Slip {
        kind: SlipKind::UnusedTerm,
        file: term.file,
        line: Some(term.line),
        message: format!("`{}` is worked out and never used. Should it be part of the result?", term.name),
    });
    comparison.into_iter().chain(forgotten).chain(unused_constants(loaded)).collect()
}

/// The same player, whose `evaluate` is handed 1 for a 2, 2 for a 4, and so on.
fn with_exponents(spec: &Player) -> Option<Player> {
    let mut heuristic: Heuristic = spec.heuristic().filter(|heuristic| heuristic.functions == [EVALUATE])?.clone();
    let form = heuristic.form()?;
    let rows = if form == GridForm::Columbia { "grid.map" } else { "grid" };
    heuristic.grid = Some(form);
    heuristic.python.source += &format!(
        "\n\ndef given_exponents(grid):\n    for row in {rows}:\n        for c in range(len(row)):\n            \
         row[c] = (int(row[c]) // 2).bit_length()\n    return {EVALUATE}(grid)\n"
    );
    heuristic.functions = vec!["given_exponents".to_owned()];
    Some(Player::BuiltIn(BuiltIn { evaluator: Evaluator::Heuristic(heuristic), ..spec.built_in()?.clone() }))
}

fn expects_exponents(finding: &str) -> Slip {
    let message = format!(
        "this seems to be written for exponents, where 1 is a 2 and 11 a 2048: given those, {finding}. The grid holds \
         tile values, so begin by turning each tile into `int(math.log2(tile)) if tile else 0`"
    );
    Slip { kind: SlipKind::ExpectsExponents, file: None, line: None, message }
}

fn play_with_exponents(chosen: &Chosen, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Option<Slip>> {
    let Some(spec) = with_exponents(&chosen.player).filter(|spec| player::check(spec).is_ok()) else {
        return Ok(None);
    };
    let sides = vec![
        ("values".to_owned(), chosen.clone()),
        ("exponents".to_owned(), Chosen { player: spec, ..chosen.clone() }),
    ];
    let mut league = League::new(sides, [(0, 1)], Objective::MeanScore);
    let format = Format { cap: GAMES_TO_MEASURE, full: false, play_identical: true, seed: Seed(1) };
    match league.play(&format, arena, &mut Hurried::new(watcher, TIME_FOR_EXPONENTS), &mut |_, _, _| Ok(())) {
        // One of the two raises on some board, so there is no score to compare.
        Err(error) if error.cause() == Cause::Input => return Ok(None),
        played => played?,
    }
    let [values, exponents] = [0, 1].map(|side| league.sides[side].mean());
    let is_far_stronger =
        league.pairs[0].gain.verdict() == Verdict::Stronger && exponents > GAIN_FROM_EXPONENTS * values;
    let rough = |score| readable(significant(score, 2));
    Ok(is_far_stronger
        .then(|| expects_exponents(&format!("it scores about {} in place of {}", rough(exponents), rough(values)))))
}

fn unused_constants(loaded: &Compiled) -> Vec<Slip> {
    let script = &loaded.constants.script;
    // An agent often names all four moves, and needs only three of the names.
    let is_a_move = |name: &str| {
        let fits = |it: &compiler::Constant| it.name == name && [0.0, 1.0, 2.0, 3.0].contains(&it.value);
        script.mover().is_some() && script.constants().iter().any(fits)
    };
    let names: Vec<&str> =
        loaded.constants.guess.unused.iter().map(String::as_str).filter(|it| !is_a_move(it)).collect();
    idle(loaded, &names, "changes nothing: the value does not depend on it")
}

fn idle_constants(spec: &Player, loaded: &Compiled, choices: &Choices, values: &[f64]) -> Vec<Slip> {
    let matters = |parameter: &compiler::Parameter, other: f64| {
        let Ok(changed) = function_of(&spec.with(&Key::values([(Key::Own(&parameter.name), other)]))) else {
            return true;
        };
        let changed = choices.values(&*changed);
        let differences: Vec<f64> = changed.iter().zip(values).map(|(new, old)| new - old).collect();
        let sizes: Vec<f64> = changed.iter().zip(values).map(|(new, old)| new.abs() + old.abs()).collect();
        choices.tell_moves_apart(&differences, &sizes)
    };
    let is_idle = |parameter: &&compiler::Parameter| {
        // The rest of a file's numbers are our choice, and so are no slips of the user's.
        let is_top = |it: &compiler::Constant| it.name == parameter.name && it.origin == Origin::Top;
        loaded.constants.script.constants().iter().any(is_top)
            && !matters(parameter, parameter.min)
            && !matters(parameter, parameter.max)
    };
    let names: Vec<&str> =
        loaded.constants.guess.parameters.iter().filter(is_idle).map(|parameter| &*parameter.name).collect();
    idle(loaded, &names, "changes nothing that tells two moves apart, on any board that was tried")
}

fn constant_terms(spec: &Player, choices: &Choices) -> Result<Vec<Slip>> {
    let shares = player::shares(spec)?;
    let by_board: Vec<_> = choices.boards().map(|board| shares.on(board)).collect();
    let slip = |term: Summand| {
        let values: Vec<f64> = by_board.iter().map(|shares| shares.get(&term.name).unwrap_or(f64::NAN)).collect();
        let message = if values.iter().all(|&value| value == values[0]) {
            format!("the term `{}` never varies: it is {} on every board that was tried", term.name, values[0])
        } else if !choices.tell_moves_apart(&values, &values) {
            format!("the term `{}` never varies between the moves of a position, so it cannot choose one", term.name)
        } else {
            return None;
        };
        Some(Slip { kind: SlipKind::ConstantTerm, file: None, line: term.line, message })
    };
    Ok(spec.summands().into_iter().filter_map(slip).collect())
}

/// The speed and the score of a player that has no terms.
pub fn measure(chosen: &Chosen, arena: &mut dyn Arena, watcher: &mut dyn Watcher) -> Result<Findings> {
    let assessment = Assessment {
        player: chosen.clone(),
        amount: Amount::Games(GAMES_TO_MEASURE),
        seed: Seed(1),
        stop_at: None,
        start: None,
    };
    let measured = assessment.run(arena, &mut Hurried::new(watcher, MOST_TIME), &mut |_, _| Ok(()))?;
    Ok(Findings {
        score: Some(measured.tally.mean_score()).filter(|score| score.ci95.is_some()),
        moves_per_second: (measured.cost.moves > 0).then(|| 1.0 / measured.cost.seconds_a_move()),
        ..Findings::default()
    })
}

/// Measures the player too.
fn play_without_each_term(
    chosen: &Chosen,
    arena: &mut dyn Arena,
    watcher: &mut dyn Watcher,
    findings: &mut Findings,
) -> Result<()> {
    let terms = chosen.player.summands();
    let mut league = League::of_ablations(chosen, &terms, Objective::MeanScore);
    let format = Format { cap: MOST_GAMES, full: false, play_identical: true, seed: Seed(1) };
    league.play(&format, arena, &mut Hurried::new(watcher, MOST_TIME), &mut |_, _, _| Ok(()))?;

    let whole = &league.sides[0];
    findings.score = Some(whole.tally.mean_score()).filter(|score| score.ci95.is_some());
    findings.moves_per_second = (whole.cost.moves > 0).then(|| 1.0 / whole.cost.seconds_a_move());
    for (pair, term) in league.pairs.iter().zip(terms).filter(|(pair, _)| pair.gain.verdict() == Verdict::Weaker) {
        let message = format!(
            "the term `{}` hurts: without it the mean score is {}. Is its sign reversed, or its weight too large?",
            term.name,
            league.sides[pair.a].tally.mean_score()
        );
        findings.slips.push(Slip { kind: SlipKind::HarmfulTerm, file: None, line: term.line, message });
    }
    Ok(())
}

/// Interrupts when its time is up.
struct Hurried<'a> {
    watcher: &'a mut dyn Watcher,
    began: Instant,
    time: Duration,
}

impl<'a> Hurried<'a> {
    fn new(watcher: &'a mut dyn Watcher, time: Duration) -> Self {
        Self { watcher, began: Instant::now(), time }
    }
}

impl Watcher for Hurried<'_> {
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String) {
        self.watcher.progress(done.max(self.began.elapsed().div_duration_f64(self.time)), status);
    }

    fn say(&mut self, line: &str) {
        self.watcher.say(line);
    }

    fn warn(&mut self, line: &str) {
        self.watcher.warn(line);
    }

    fn interrupted(&mut self) -> bool {
        self.began.elapsed() > self.time || self.watcher.interrupted()
    }
}
