//! Reading an experiment file.

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::{Parameter, Scale, Values};
use base::seed::Seed;
use base::units;
use base::units::plain_key;
use engine::heuristic::parameters;
use engine::player::{Kind, PlayerSpec};
use indexmap::IndexMap;
use tuner::Objective;
use tuner::optimizer::Dimension;

use super::ladder;
use crate::experiment::{Experiment, Method, Program, Stop, Subject};
use crate::files::document::{Document, Entry};
use crate::files::weights_file;

pub(super) const FORMAT: u64 = 1;
const SEARCH_KEYS: [&str; 8] = ["method", "objective", "seed", "population", "games", "step", "drills", "ladder"];
const EXAMPLE: &str = "smoothness = { start = 10, min = 0.1, max = 1000, scale = \"log\" }";

/// Keeps a generation's list of games within some hundred megabytes.
const MAX_GAMES_A_GENERATION: u64 = 2_100_000;

impl Experiment {
    /// `directory` is where an outside program runs, unless the file says otherwise.
    pub fn parse(document: &Document, directory: &Path) -> Result<Self> {
        document.check_format(FORMAT)?;
        let subject = match document.entries().find(|entry| entry.key() == "player") {
            Some(entry) if weights_file::is_command(entry)? => Subject::Program(read_program(entry, directory)?),
            Some(entry) => Subject::BuiltIn(weights_file::read_player(entry)?),
            None => Subject::BuiltIn(PlayerSpec {
                budget: Some(engine::player::Budget::Depth(2)),
                ..PlayerSpec::new(Kind::Alphabeta)
            }),
        };
        let mut experiment = Self {
            subject,
            method: Method::CmaEs,
            objective: Objective::MeanScore,
            seed: Seed(1),
            population: None,
            games: None,
            step: STEP.neutral,
            drills: true,
            ladder: None,
            stop: Stop::default(),
            fixed: Values::default(),
            tuned: IndexMap::new(),
            parent: None,
        };
        for entry in document.entries() {
            match entry.key() {
                "format" | "player" => {}
                "parent" => experiment.parent = Some(entry.text()?),
                "search" => entry.table()?.into_iter().try_for_each(|entry| experiment.read_search(entry))?,
                "stop" => entry.table()?.into_iter().try_for_each(|entry| experiment.read_stop(entry))?,
                "parameters" => {
                    entry.table_as_typed()?.into_iter().try_for_each(|entry| experiment.read_parameters(entry))?
                }
                "weights" => {
                    let error = Error::input("this is a weights file, not an experiment");
                    return Err(entry.blame_key(error.help("to start a run at these weights, give the file to --from")));
                }
                _ if entry.is_table() => return Err(entry.unknown(["player", "search", "stop", "parameters"])),
                key => {
                    let error = Error::input(format!("`{key}` stands before any header"));
                    return Err(entry.blame_key(error.help("move it under [player], [search], [stop] or [parameters]")));
                }
            }
        }
        if experiment.tuned.is_empty() {
            let error = Error::input("there is nothing to tune")
                .help(format!("under [parameters], give one a range: {EXAMPLE}"));
            let table = document.entries().find(|entry| entry.key() == "parameters");
            return Err(table.map_or(document.blame(error.clone()), |table| table.blame_key(error)));
        }
        if experiment.stop == Stop::default() {
            experiment.stop.after = Some(Duration::from_secs(600));
        }
        Ok(experiment)
    }

    fn read_search(&mut self, entry: Entry) -> Result<()> {
        let is_auto = entry.text().is_ok_and(|text| text.eq_ignore_ascii_case("auto"));
        let amount = |range| (!is_auto).then(|| entry.count(range)).transpose();
        match entry.key() {
            "method" => self.method = entry.parse(str::parse)?,
            "objective" => self.objective = entry.parse(str::parse)?,
            "seed" => self.seed = entry.parse(units::seed)?,
            "population" => self.population = amount(2..=10_000)?,
            "games" => self.games = amount(1..=1_000_000)?,
            "step" => self.step = entry.parse(|text| STEP.check(units::number("step", text)?))?,
            "drills" => {
                let switch = |text| units::switch("drills", text).map_err(|error| error.help("use \"auto\" or false"));
                self.drills = is_auto || entry.parse(switch)?;
            }
            "ladder" if entry.parse(|text| units::switch("ladder", text)).is_ok_and(|on| !on) => {
                self.ladder = Some(Vec::new())
            }
            "ladder" if is_auto => self.ladder = None,
            "ladder" => {
                let Subject::BuiltIn(spec) = &self.subject else {
                    return Err(entry.blame_key(Error::input("an outside program has no ladder").help("leave it out")));
                };
                self.ladder = Some(ladder::read(entry, spec.kind)?);
            }
            _ => return Err(Self::misplaced(entry, &SEARCH_KEYS)),
        }
        if matches!(self.subject, Subject::Program(_)) && self.objective != Objective::MeanScore {
            let error = Error::input("an outside program gives only a score");
            return Err(
                entry.blame(error.help("leave the objective out, and have the program print what is to be raised"))
            );
        }
        if self
            .population
            .zip(self.games)
            .is_some_and(|(population, games)| population * games > MAX_GAMES_A_GENERATION)
        {
            return Err(entry
                .blame(Error::input("a generation has over two million games").help("lower `population` or `games`")));
        }
        Ok(())
    }

    fn misplaced(entry: Entry, known: &[&str]) -> Error {
        let error = entry.unknown(known.iter().copied());
        if parameters::find(entry.key()).is_ok() { error.help("it belongs under a line [parameters]") } else { error }
    }

    fn read_stop(&mut self, entry: Entry) -> Result<()> {
        match entry.key() {
            "after" => self.stop.after = Some(entry.parse(units::duration)?),
            "generations" => self.stop.generations = Some(entry.parse(units::generations)?),
            _ => return Err(Self::misplaced(entry, &["after", "generations"])),
        }
        Ok(())
    }

    fn read_parameters(&mut self, entry: Entry) -> Result<()> {
        match &self.subject {
            Subject::Program(_) => self.read_parameter(entry.typed_key(), None, entry),
            // TOML reads `player.cutoff = …` as a table in a table.
            Subject::BuiltIn(_) if entry.key() == "player" => entry
                .table()?
                .into_iter()
                .try_for_each(|setting| self.read_known(&format!("player.{}", setting.key()), setting)),
            Subject::BuiltIn(_) => self.read_known(entry.key(), entry),
        }
    }

    fn read_known(&mut self, name: &str, entry: Entry) -> Result<()> {
        let Subject::BuiltIn(spec) = &self.subject else { return Ok(()) };
        let parameter = spec.parameter(name).map_err(|error| entry.blame_key(error))?;
        self.read_parameter(name, Some(parameter), entry)
    }

    fn read_parameter(&mut self, name: &str, known: Option<&Parameter>, entry: Entry) -> Result<()> {
        if self.tuned.contains_key(name) || self.fixed.get(name).is_some() {
            return Err(entry.blame_key(Error::input(format!("`{name}` is given twice")).help("keep one of the two")));
        }
        let number = |entry: Entry| {
            entry.parse(|text| known.unwrap_or(&ANY_NUMBER).check(units::number_or_switch(entry.key(), text)?))
        };
        if !entry.is_table() {
            let fixed = number(entry).map_err(|error| {
                if entry.is_list() { error.help(format!("write a range as in {EXAMPLE}")) } else { error }
            });
            self.fixed.set(name, fixed?);
            return Ok(());
        }
        let (mut start, mut min, mut max, mut scale) = (None, None, None, Scale::Linear);
        for field in entry.table()? {
            match field.key() {
                "start" => start = Some((number(field)?, field)),
                "min" => min = Some(number(field)?),
                "max" => max = Some(number(field)?),
                "scale" => scale = field.parse(read_scale)?,
                _ => return Err(field.unknown(["start", "min", "max", "scale"])),
            }
        }
        let refuse =
            |problem: String, help: &str| Err(entry.blame(Error::input(format!("`{name}` {problem}")).help(help)));
        let Some((min, max)) = min.zip(max) else {
            return refuse("needs a `min` and a `max`".to_owned(), &format!("write it as in {EXAMPLE}"));
        };
        if min >= max {
            return refuse(
                format!("has a min of {min}, which is not below its max of {max}"),
                "swap them; or, to hold it fixed, write a plain number",
            );
        }
        if scale == Scale::Log && (min * max <= 0.0 || !(max / min).is_normal()) {
            return refuse(
                "has a log scale that reaches zero".to_owned(),
                "keep both bounds above zero, or use scale = \"linear\"",
            );
        }
        let mut dimension = Dimension { start: min, min, max, scale };
        dimension.start = match start {
            Some((start, _)) if (min..=max).contains(&start) => start,
            Some((start, field)) => {
                let error = Error::input(format!("`{name}` starts at {start}, outside its bounds"));
                return Err(field.blame(error.help(format!("start it from {min} to {max}, or widen the bounds"))));
            }
            None if known.is_some_and(|known| known.whole) => dimension.value(0.5).round(),
            None => units::significant(dimension.value(0.5), 6).clamp(min, max),
        };
        self.tuned.insert(name.to_owned(), dimension);
        Ok(())
    }
}

const STEP: Parameter = Parameter { name: "step", meaning: "", neutral: 0.15, min: 0.001, max: 0.35, whole: false };
const ANY_NUMBER: Parameter = Parameter { name: "a parameter", min: -1e15, max: 1e15, ..STEP };

fn read_scale(text: &str) -> Result<Scale> {
    match plain_key(text).as_str() {
        "linear" => Ok(Scale::Linear),
        "log" | "logarithmic" => Ok(Scale::Log),
        _ => Err(Error::unknown("scale", text, ["linear", "log"])),
    }
}

fn read_program(table: Entry, directory: &Path) -> Result<Program> {
    const COMMAND: &str = "command = [\"python3\", \"my_player.py\"]";
    let mut program =
        Program { command: Vec::new(), directory: directory.to_owned(), timeout: Duration::from_secs(60) };
    for entry in table.table()? {
        match entry.key() {
            "kind" => {}
            "command" => program.command = entry.list(COMMAND)?.into_iter().map(Entry::text).collect::<Result<_>>()?,
            "directory" => program.directory = directory.join(entry.text()?),
            "timeout" => program.timeout = entry.parse(units::duration)?,
            _ => return Err(entry.unknown(["command", "directory", "timeout"])),
        }
    }
    if program.command.is_empty() {
        return Err(
            table.blame_key(Error::input("this player has no `command`").help(format!("add a line such as {COMMAND}")))
        );
    }
    Ok(program)
}
