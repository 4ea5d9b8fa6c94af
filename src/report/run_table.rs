//! A run's generations as text: a table and a curve for the terminal, and rows for CSV and pandas.

use base::error::Result;
use base::parameter::Values;
use base::units::{counted, readable, rough_duration, significant};
use serde::Serialize;
use serde_json::{Map, Value as Json};
use tuner::stats::Estimate;

use super::{Quotable, RunView, Table};
use crate::folder::Folder;
use crate::folder::event::{Event, Generation, Learned};
use crate::folder::log;
use crate::system::fs::Lookup;

const ROWS: usize = 15;
const CURVE_WIDTH: usize = 60;
const CURVE_HEIGHT: usize = 8;

const HEAD: [&str; 8] = [
    "generation",
    "games and drills",
    "time",
    "population",
    "each played",
    "tuning games' mean",
    "survived",
    "step size",
];

const LEARNING_HEAD: [&str; 6] =
    ["generation", "moves learned", "time", "games", "training games' mean", "moves a second"];

pub fn head(view: &RunView) -> &'static [&'static str] {
    if view.is_learning() { &LEARNING_HEAD } else { &HEAD }
}

/// `games` are this generation's, and the speed is that of the whole run so far.
fn learning_cells(generation: &Generation, learned: Learned) -> Vec<String> {
    vec![
        readable(generation.generation as f64),
        readable(learned.moves as f64),
        rough_duration(generation.counters.seconds),
        readable(generation.games_each as f64),
        if generation.games_each > 0 { readable(generation.mean) } else { String::new() },
        moves_a_second(learned.moves, generation.counters.seconds),
    ]
}

pub fn moves_a_second(moves: u64, seconds: f64) -> String {
    readable(significant(moves as f64 / seconds.max(1e-3), 2))
}

pub fn cells(generation: &Generation, population: usize) -> Vec<String> {
    if let Some(learned) = generation.learned {
        return learning_cells(generation, learned);
    }
    let played = counted(generation.games_each, if generation.drilled.is_some() { "drill" } else { "game" });
    vec![
        readable(generation.generation as f64),
        readable(generation.counters.games as f64),
        rough_duration(generation.counters.seconds),
        population.to_string(),
        generation.rung.as_ref().map_or(played.clone(), |rung| format!("{played} at {rung}")),
        readable(generation.mean),
        generation.drilled.map(|drills| format!("{:.0}%", 100.0 * drills.survived)).unwrap_or_default(),
        significant(generation.step_size, 2).to_string(),
    ]
}

/// Evenly spaced generations, from the first to the last.
pub fn table(view: &RunView) -> Table {
    let generations: Vec<_> = view.history.generations().collect();
    let rows = generations.len().min(ROWS);
    let mut table = Table { names: 0, ..Table::new(head(view)) };
    for row in 0..rows {
        let (generation, population) = generations[row * (generations.len() - 1) / (rows - 1).max(1)];
        table.row(cells(generation, population));
    }
    table
}

/// The tuning games' mean by generation, in blocks an eighth of a line high.
pub fn curve(view: &RunView) -> Option<String> {
    let means: Vec<f64> = view.history.generations().map(|(generation, _)| generation.mean).collect();
    let width = CURVE_WIDTH.min(means.len());
    let column = |index: usize| {
        let part = &means[index * means.len() / width..(index + 1) * means.len() / width];
        part.iter().sum::<f64>() / part.len() as f64
    };
    let columns: Vec<f64> = (0..width).map(column).collect();
    let (low, high) = columns.iter().fold((f64::MAX, f64::MIN), |(low, high), &mean| (low.min(mean), high.max(mean)));
    let line = |line: usize| {
        let block = |mean: &f64| {
            let eighths = 1.0 + (mean - low) / (high - low) * (8 * CURVE_HEIGHT - 1) as f64 - (8 * line) as f64;
            [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths.round().clamp(0.0, 8.0) as usize]
        };
        let label = if line == 0 {
            readable(low)
        } else if line == CURVE_HEIGHT - 1 {
            readable(high)
        } else {
            String::new()
        };
        format!("{label:>10} │{}", columns.iter().map(block).collect::<String>())
    };
    let caption = format!(
        "{:>10}  the {} mean, generations 1 to {}",
        "",
        view.own_games().to_owned() + "'",
        readable(view.history.generation as f64)
    );
    (low < high).then(|| (0..CURVE_HEIGHT).rev().map(line).chain([caption]).collect::<Vec<_>>().join("\n"))
}

/// A generation's columns, which those of its parameters follow.
#[derive(Serialize)]
struct Row<'a> {
    generation: u64,
    games: u64,
    seconds: f64,
    cpu_seconds: f64,
    #[serde(flatten)]
    work: Work<'a>,
    champion_mean: Option<f64>,
    champion_low: Option<f64>,
    champion_high: Option<f64>,
    champion_games: Option<u64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Work<'a> {
    Tuning {
        population: usize,
        games_each: u64,
        mean: f64,
        standard_error: f64,
        step_size: f64,
        drills: u64,
        drills_survived: Option<f64>,
        rung: Option<&'a str>,
    },
    Learning {
        moves: u64,
        training_games: u64,
        mean: f64,
        standard_error: f64,
        saving_seconds: f64,
    },
}

impl<'a> Work<'a> {
    fn of(generation: &'a Generation) -> Self {
        let &Generation { games_each, mean, standard_error, step_size, .. } = generation;
        match generation.learned {
            Some(Learned { moves, saving_seconds }) => {
                Self::Learning { moves, training_games: games_each, mean, standard_error, saving_seconds }
            }
            None => Self::Tuning {
                population: generation.candidates.len(),
                games_each,
                mean,
                standard_error,
                step_size,
                drills: generation.counters.drills,
                drills_survived: generation.drilled.map(|drills| drills.survived),
                rung: generation.rung.as_deref(),
            },
        }
    }
}

pub fn row(generation: &Generation, champion: Option<Estimate>) -> Map<String, Json> {
    let interval = champion.and_then(|champion| champion.ci95);
    let row = Row {
        generation: generation.generation,
        games: generation.counters.games,
        seconds: generation.counters.seconds,
        cpu_seconds: generation.counters.cpu_seconds,
        work: Work::of(generation),
        champion_mean: interval.and(champion).map(|champion| champion.mean),
        champion_low: interval.map(|[low, _]| low),
        champion_high: interval.map(|[_, high]| high),
        champion_games: champion.map(|champion| champion.games),
    };
    let parameters = if generation.learned.is_some() { &Values::default() } else { &generation.estimate };
    with_parameters(row, parameters, "estimate")
}

/// `prefix` goes before the name of a parameter that is also a column's.
fn with_parameters(row: impl Serialize, parameters: &Values, prefix: &str) -> Map<String, Json> {
    let Ok(Json::Object(mut row)) = serde_json::to_value(row) else { unreachable!("a struct makes an object") };
    for (name, value) in parameters.iter() {
        // An outside program may have a parameter called `mean`.
        let column = if row.contains_key(name) { format!("{prefix}.{name}") } else { name.to_owned() };
        row.insert(column, value.into());
    }
    row
}

/// Gives `each` one flat row a generation, in constant memory. Answers with a warning if lines were damaged.
pub fn rows(folder: &Folder, each: &mut dyn FnMut(Map<String, Json>) -> Result<()>) -> Result<Option<String>> {
    if !folder.log().is_there() {
        return Ok(None);
    }
    let mut reader = log::Reader::open(&folder.log())?;
    let mut champion = None;
    // A generation's check follows it in the log, so its row waits for the next one.
    let mut waiting: Option<Generation> = None;
    loop {
        let next = match reader.next(|head, _| ["generation", "champion"].contains(&&*head.event))? {
            Some(Event::Champion(check)) => {
                champion = Some(Quotable::of(&check).champion).filter(|estimate| estimate.games > 0);
                continue;
            }
            Some(Event::Generation(generation)) => Some(generation),
            _ => None,
        };
        if let Some(generation) = std::mem::replace(&mut waiting, next) {
            each(row(&generation, champion))?;
        }
        if waiting.is_none() {
            return Ok(reader.take_warning());
        }
    }
}

/// A candidate's columns, which those of its parameters follow.
#[cfg(feature = "python")]
#[derive(Serialize)]
struct CandidateRow<'a> {
    generation: u64,
    /// From 1, in its generation.
    candidate: usize,
    /// In the objective's units; or, if it played drills, the share that it survived.
    result: f64,
    games_each: u64,
    drilled: bool,
    rung: Option<&'a str>,
}

/// Like [`rows`], with one row a candidate.
#[cfg(feature = "python")]
pub fn candidate_rows(
    folder: &Folder,
    each: &mut dyn FnMut(Map<String, Json>) -> Result<()>,
) -> Result<Option<String>> {
    if !folder.log().is_there() {
        return Ok(None);
    }
    let mut reader = log::Reader::open(&folder.log())?;
    while let Some(Event::Generation(generation)) = reader.next(|head, _| head.event == "generation")? {
        for (index, candidate) in generation.candidates.iter().enumerate() {
            let row = CandidateRow {
                generation: generation.generation,
                candidate: index + 1,
                result: candidate.result,
                games_each: generation.games_each,
                drilled: generation.drilled.is_some(),
                rung: generation.rung.as_deref(),
            };
            each(with_parameters(row, &candidate.weights, "weights"))?;
        }
    }
    Ok(reader.take_warning())
}
