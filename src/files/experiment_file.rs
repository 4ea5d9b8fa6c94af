//! Reading an experiment file.

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use base::seed::Seed;
use base::units;
use engine::heuristic::parameters;
use engine::player::{HEURISTIC_PREFIX, Heuristic, Kind, PlayerSpec};
use indexmap::IndexMap;
use tuner::Objective;
use tuner::optimizer::Effort;

use super::ladder;
use super::range::{self, EXAMPLE};
use crate::experiment::{Experiment, Method, Origin, Program, Stop, Subject};
use crate::files::document::{Document, Entry};
use crate::files::{heuristic_experiment, heuristic_table, weights_file};
use crate::heuristic::{GridClues, Loaded};

pub(super) const FORMAT: u64 = 1;
const SEARCH_KEYS: [&str; 10] =
    ["method", "objective", "seed", "population", "games", "step", "drills", "ladder", "discover", "lookups"];

/// Enough for all nine squares.
pub(super) const USUAL_LOOKUPS: u32 = 9;

/// CMA-ES needs games by the square of this, and the log holds every parameter of every candidate.
pub(super) const MAX_PARAMETERS: usize = 128;
const MAX_NUMBERS_A_GENERATION: u64 = 100_000;

/// The `origin` of a run that was not started with a shipped experiment.
pub(super) const FROM_A_FILE: &str = "a file";

impl Experiment {
    /// `directory` is where an outside program runs, unless the file says otherwise.
    pub fn parse(document: &Document, directory: &Path) -> Result<Self> {
        Self::parse_with(document, directory, GridClues::default())
    }

    pub fn parse_with(document: &Document, directory: &Path, clues: GridClues) -> Result<Self> {
        document.check_format(FORMAT)?;
        let subject = match document.entry("player") {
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
            discover: false,
            lookups: USUAL_LOOKUPS,
            ladder: None,
            stop: Stop::default(),
            fixed: Values::default(),
            tuned: IndexMap::new(),
            recipe: None,
            parent: None,
            origin: None,
        };
        // Wherever it stands, its parameters come first, as they do when the experiment is written.
        if let Some(table) = document.entry("heuristic") {
            experiment.read_heuristic(table, document, directory, clues)?;
        }
        for entry in document.entries() {
            match entry.key() {
                "format" | "player" | "heuristic" | "network" => {}
                "parent" => experiment.parent = Some(entry.text()?),
                "origin" => experiment.origin = Some(read_origin(entry)?),
                "search" => entry.table()?.into_iter().try_for_each(|entry| experiment.read_search(entry))?,
                "stop" => entry.table()?.into_iter().try_for_each(|entry| experiment.read_stop(entry))?,
                "parameters" => {
                    entry.table_as_typed()?.into_iter().try_for_each(|entry| experiment.read_parameters(entry))?
                }
                "weights" => {
                    let error = Error::input("this is a weights file, not an experiment");
                    return Err(entry.blame_key(error.help("to start a run at these weights, give the file to --from")));
                }
                _ if entry.is_table() => {
                    return Err(entry.unknown(["player", "search", "stop", "parameters", "heuristic", "network"]));
                }
                key => {
                    let error = Error::input(format!("`{key}` stands before any header"));
                    return Err(entry.blame_key(error.help("move it under [player], [search], [stop] or [parameters]")));
                }
            }
        }
        experiment.read_network(document, directory)?;
        if let Some(heuristic) = experiment.heuristic().filter(|_| experiment.tuned.is_empty()) {
            for (name, range) in heuristic_experiment::ranges(heuristic)? {
                let name = format!("{HEURISTIC_PREFIX}{name}");
                if experiment.fixed.get(&name).is_none() {
                    experiment.tuned.insert(name, range);
                }
            }
        }
        if experiment.tuned.is_empty() && experiment.recipe.is_none() {
            let error = Error::input("there is nothing to tune")
                .help(format!("under [parameters], give one a range: {EXAMPLE}"));
            return Err(document.blame_table("parameters", error));
        }
        if let Err(error) = experiment.check_discovery() {
            let mut search =
                document.entries().filter(|entry| entry.key() == "search").flat_map(Entry::table).flatten();
            let switch = search.find(|entry| entry.key() == "discover");
            return Err(switch.map_or(error.clone(), |switch| switch.blame_key(error)));
        }
        if experiment.stop == Stop::default() {
            experiment.stop.after = Some(Duration::from_secs(600));
        }
        Ok(experiment)
    }

    /// The limits of a new run. One that an earlier release began goes on whatever its size.
    pub(super) fn check_size(&self, document: &Document) -> Result<()> {
        let refuse = |table: &str, message: String, help: &str| {
            Err(document.blame_table(table, Error::input(message).help(help)))
        };
        let parameters = self.tuned.len() + self.fixed.iter().count();
        if parameters > MAX_PARAMETERS {
            let message = format!("there are {parameters} parameters, and the limit is {MAX_PARAMETERS}");
            return refuse("parameters", message, "keep those that matter most, or derive many from a few");
        }
        let population = self.setup(None).first_effort().max_population();
        let games = population * self.games.unwrap_or(1);
        if games > Effort::MAX_GAMES_A_GENERATION {
            let message = format!("a generation of up to {population} candidates has over two million games");
            return refuse("search", message, "lower `games`, or set a smaller `population`");
        }
        if population * parameters as u64 > MAX_NUMBERS_A_GENERATION {
            let most = MAX_NUMBERS_A_GENERATION / parameters as u64;
            let message = format!("{population} candidates of {parameters} parameters would flood the log");
            return refuse("search", message, &format!("lower `population` to {most} or less"));
        }
        Ok(())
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
            "discover" => self.discover = entry.parse(|text| units::switch("discover", text))?,
            "lookups" => self.lookups = entry.count(0..=60)? as u32,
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
        Ok(())
    }

    fn misplaced(entry: Entry, known: &[&str]) -> Error {
        let error = entry.unknown(known.iter().copied());
        if parameters::find(entry.key()).is_ok() { error.help("it belongs under a line [parameters]") } else { error }
    }

    /// Whether Python may run it is settled when the run is planned.
    fn read_heuristic(&mut self, table: Entry, document: &Document, directory: &Path, clues: GridClues) -> Result<()> {
        let spec = match &mut self.subject {
            Subject::BuiltIn(spec) if spec.kind.uses_weights() || spec.kind == Kind::Agent => spec,
            subject => {
                let error = Error::input(format!("{subject} evaluates no boards, so it cannot use a heuristic"));
                return Err(table.blame_key(error.help("choose a player such as alphabeta or expectimax")));
            }
        };
        let mut table = heuristic_table::read(table, &["parameters", "weights"], directory)?;
        if spec.kind == Kind::Agent {
            table.heuristic.functions.clear();
        }
        table.settle_grid(document, clues)?;
        let loaded = Loaded::as_written(&table.heuristic)?;
        spec.heuristic = Some(Heuristic { may_run: false, ..table.heuristic });
        for (name, entry) in table.entries {
            // Without the compiler, what is held is only a guess, and the user may know better.
            let held = loaded.program().and_then(|program| program.held.iter().find(|held| held.name == name));
            if let Some(held) = held.filter(|_| entry.is_table()) {
                let error = Error::input(format!("`{name}` {}, so it cannot be tuned", held.reason));
                return Err(entry.blame_key(error.help("give it a plain number, or leave it out")));
            }
            self.read_parameter(&format!("{HEURISTIC_PREFIX}{name}"), None, entry)?;
        }
        Ok(())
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
            return Err(entry.given_twice(name));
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
        let range = range::read(name, entry, known.is_some_and(|known| known.whole), number)?;
        self.tuned.insert(name.to_owned(), range);
        Ok(())
    }
}

const STEP: Parameter = Parameter { name: "step", meaning: "", neutral: 0.15, min: 0.001, max: 0.35, whole: false };
const ANY_NUMBER: Parameter = Parameter { name: "a parameter", min: -1e100, max: 1e100, ..STEP };

fn read_origin(entry: Entry) -> Result<Origin> {
    entry.text().map(|name| if name == FROM_A_FILE { Origin::File } else { Origin::Shipped(name) })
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
