//! Reading an experiment file.

use std::path::Path;
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Parameter;
use base::seed::Seed;
use base::units;
use engine::heuristic::parameters;
use engine::player::Kind;
use players::document::{Document, Entry};
use players::heuristic_table::{self, Reading};
use players::{BuiltIn, Compiled, GridClues, Key, Player, player_table, rules};
use tuner::optimizer::Effort;
use tuner::{FirstEffort, Method, Objective, Space};

use super::range::{self, EXAMPLE};
use super::{Agreement, Approach, Experiment, Origin, Stop, Tuning, Work, for_python, ladder};
use crate::player::Disk;

pub(super) const FORMAT: u64 = 1;
const SEARCH_KEYS: [&str; 11] = [
    "method",
    "objective",
    "seed",
    "population",
    "games",
    "first_effort",
    "step",
    "drills",
    "ladder",
    "discover",
    "lookups",
];

/// Enough for all nine squares.
pub(super) const USUAL_LOOKUPS: u32 = 9;

/// CMA-ES needs games by the square of this, and the log holds every parameter of every candidate.
pub(super) const MAX_PARAMETERS: usize = 128;
const MAX_NUMBERS_A_GENERATION: u64 = 100_000;

/// The `origin` of a run that was not started with a shipped experiment.
pub(super) const FROM_A_FILE: &str = "a file";

impl Experiment {
    /// `directory` is where its files are looked for, and where an outside program runs unless it says otherwise.
    pub fn parse(document: &Document, directory: &Path, clues: GridClues) -> Result<Self> {
        document.check_format(FORMAT)?;
        let rules = clues.rules.over(rules::read(document)?);
        let clues = GridClues { rules: rules.into(), ..clues };
        let named = player_table::read(document, directory, &Disk)?;
        if let Some(Player::Command(command)) = &named
            && command.line.words.is_empty()
        {
            let help = format!("add a line such as {}", player_table::COMMAND_EXAMPLE);
            return Err(document.blame_table("player", Error::input("this player has no `command`").help(help)));
        }
        let mut reader = Reader {
            player: named.unwrap_or(Player::BuiltIn(BuiltIn::at_depth(Kind::Alphabeta, 2))),
            tuning: Tuning {
                method: Method::CmaEs,
                space: Space::default(),
                population: None,
                games: None,
                first_effort: None,
                step: STEP.neutral,
                drills: true,
                discover: false,
                lookups: USUAL_LOOKUPS,
                ladder: None,
            },
            learns: false,
            objective: Objective::MeanScore,
            seed: Seed(1),
            stop: Stop::default(),
        };
        reader.player.set_rules(rules);
        if let Player::Command(_) = reader.player {
            reader.player.change_rules(clues.rules)?;
        }
        // Wherever it stands, its parameters come first, as they do when the experiment is written.
        reader.read_heuristic(
            document,
            &Reading { tables: &["parameters", "weights"], directory, clues, loader: &Disk },
        )?;
        document.entries().try_for_each(|entry| reader.read(entry))?;
        reader.give_ranges()?;

        let Reader { player, tuning, learns, objective, seed, mut stop } = reader;
        if stop == Stop::default() {
            stop.after = Some(Duration::from_secs(600));
        }
        let parent = document.entry("parent").map(Entry::text).transpose()?;
        let origin = document.entry("origin").map(read_origin).transpose()?;
        let agreement = document.entry("agreement").map(Agreement::read).transpose()?;
        let mut experiment =
            Self { agreement, player, work: Work::Tuning(tuning), objective, seed, stop, parent, origin };
        experiment.read_network(document, directory, learns)?;
        let Some(tuning) = experiment.tuning() else { return Ok(experiment) };
        if tuning.space.tuned.is_empty() {
            let error = Error::input("there is nothing to tune")
                .help(format!("under [parameters], give one a range: {EXAMPLE}"));
            return Err(document.blame_table("parameters", error));
        }
        if let Err(error) = tuning.check_discovery(&experiment.player) {
            let switch = document.entry("search").and_then(|search| search.get("discover"));
            return Err(switch.map_or(error.clone(), |switch| switch.blame_key(error)));
        }
        Ok(experiment)
    }

    /// The limits of a new run. One that an earlier release began goes on whatever its size.
    pub(super) fn check_size(&self, document: &Document) -> Result<()> {
        let refuse = |table: &str, message: String, help: &str| {
            Err(document.blame_table(table, Error::input(message).help(help)))
        };
        let Some(tuning) = self.tuning() else { return Ok(()) };
        let parameters = tuning.names().count();
        if parameters > MAX_PARAMETERS {
            let message = format!("there are {parameters} parameters, and the limit is {MAX_PARAMETERS}");
            return refuse("parameters", message, "keep those that matter most, or derive many from a few");
        }
        let population = self.setup(None).first_effort().max_population();
        let games = population * self.setup(None).first_effort().games;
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
}

/// What has been read so far. Only its end shows which kind of run it is.
struct Reader {
    player: Player,
    tuning: Tuning,
    learns: bool,
    objective: Objective,
    seed: Seed,
    stop: Stop,
}

impl Reader {
    fn read(&mut self, entry: Entry) -> Result<()> {
        match entry.key() {
            "format" | "rules" | "player" | "heuristic" | "network" | "parent" | "origin" | "agreement" => Ok(()),
            "search" => entry.table()?.into_iter().try_for_each(|entry| self.read_search(entry)),
            "stop" => entry.table()?.into_iter().try_for_each(|entry| self.read_stop(entry)),
            "parameters" => entry.table_as_typed()?.into_iter().try_for_each(|entry| self.read_parameters(entry)),
            "weights" => {
                let error = Error::input("this is a weights file, not an experiment");
                Err(entry.blame_key(error.help("to start a run at these weights, give the file to --from")))
            }
            _ if entry.is_table() => {
                Err(entry.unknown(["rules", "player", "search", "stop", "parameters", "heuristic", "network"]))
            }
            key => {
                let error = Error::input(format!("`{key}` stands before any header"));
                Err(entry.blame_key(rules::misplaced(
                    key,
                    error.help("move it under [player], [search], [stop] or [parameters]"),
                )))
            }
        }
    }

    /// If no parameter has a range, all the numbers of the user's Python are tuned that are not held.
    fn give_ranges(&mut self) -> Result<()> {
        let space = &mut self.tuning.space;
        if self.player.python().is_some() && space.tuned.is_empty() && !self.learns {
            let ranges = for_python::ranges(&self.player)?.into_iter();
            let ranges = ranges.map(|(name, range)| (Key::Own(&name).to_string(), range));
            space.tuned = ranges.filter(|(name, _)| space.fixed.get(name).is_none()).collect();
        }
        Ok(())
    }

    fn read_search(&mut self, entry: Entry) -> Result<()> {
        let is_auto = entry.text().is_ok_and(|text| text.eq_ignore_ascii_case("auto"));
        let amount = |range| (!is_auto).then(|| entry.count(range)).transpose();
        match entry.key() {
            "method" => match entry.parse(str::parse)? {
                Approach::Optimiser(method) => self.tuning.method = method,
                Approach::TemporalDifferences => self.learns = true,
            },
            "objective" => self.objective = entry.parse(str::parse)?,
            "seed" => self.seed = entry.parse(units::seed)?,
            "population" => self.tuning.population = amount(2..=10_000)?,
            "games" => self.tuning.games = amount(1..=1_000_000)?,
            "first_effort" => self.tuning.first_effort = (!is_auto).then(|| read_first_effort(entry)).transpose()?,
            "step" => self.tuning.step = entry.parse(|text| STEP.check(units::number("step", text)?))?,
            "discover" => self.tuning.discover = entry.parse(|text| units::switch("discover", text))?,
            "lookups" => self.tuning.lookups = entry.count(0..=60)? as u32,
            "drills" => {
                let switch = |text| units::switch("drills", text).map_err(|error| error.help("use \"auto\" or false"));
                self.tuning.drills = is_auto || entry.parse(switch)?;
            }
            "ladder" if entry.parse(|text| units::switch("ladder", text)).is_ok_and(|on| !on) => {
                self.tuning.ladder = Some(Vec::new())
            }
            "ladder" if is_auto => self.tuning.ladder = None,
            "ladder" => {
                let Some(kind) = self.player.kind() else {
                    return Err(entry.blame_key(Error::input("an outside program has no ladder").help("leave it out")));
                };
                self.tuning.ladder = Some(ladder::read(entry, kind)?);
            }
            _ => return Err(Self::misplaced(entry, &SEARCH_KEYS)),
        }
        if matches!(self.player, Player::Command(_)) && self.objective != Objective::MeanScore {
            let error = Error::input("an outside program gives only a score");
            return Err(
                entry.blame(error.help("leave the objective out, and have the program print what is to be raised"))
            );
        }
        Ok(())
    }

    fn misplaced(entry: Entry, known: &[&str]) -> Error {
        let error = entry.unknown(known.iter().copied());
        if parameters::find(entry.key()).is_ok() {
            error.help("it belongs under a line [parameters]")
        } else {
            rules::misplaced(entry.key(), error)
        }
    }

    /// Whether Python may run it is settled when the run is planned.
    fn read_heuristic(&mut self, document: &Document, reading: &Reading) -> Result<()> {
        let numbers = heuristic_table::read(document, &mut self.player, reading)?;
        let compiled = self.player.heuristic().map(Compiled::as_written).transpose()?;
        for (name, entry) in numbers {
            // Without the compiler, what is held is only a guess, and the user may know better.
            let held = compiled.as_ref().and_then(|it| it.program()?.held.iter().find(|held| held.name == name));
            if let Some(held) = held.filter(|_| entry.is_table()) {
                let error = Error::input(format!("`{name}` {}, so it cannot be tuned", held.reason));
                return Err(entry.blame_key(error.help("give it a plain number, or leave it out")));
            }
            self.read_parameter(&Key::Own(&name).to_string(), None, entry)?;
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
        match &self.player {
            Player::Command(_) => self.read_parameter(entry.typed_key(), None, entry),
            // TOML reads `player.cutoff = …` as a table in a table.
            _ if entry.key() == "player" => {
                entry.table()?.into_iter().try_for_each(|setting| self.read_known(Key::Setting(setting.key()), setting))
            }
            _ => self.read_known(Key::parse(entry.key()), entry),
        }
    }

    fn read_known(&mut self, key: Key, entry: Entry) -> Result<()> {
        if let (Key::Weight(name), Player::BuiltIn(player)) = (key, &mut self.player)
            && name == parameters::TRUST.name
        {
            player.expect_trust();
        }
        let name = key.to_string();
        let misplaced = |name: &str| {
            Error::input(format!("`{name}` is no built-in parameter")).help("move it under [heuristic.parameters]")
        };
        let is_a_constant = || {
            let script = self.player.python().and_then(|python| python.parse().ok());
            script.is_some_and(|script| script.constants().iter().any(|constant| constant.name == entry.typed_key()))
        };
        let parameter = match self.player.parameter(&name) {
            Err(_) if is_a_constant() => Err(misplaced(entry.typed_key())),
            found => found.and_then(|known| known.ok_or_else(|| misplaced(&name))),
        };
        self.read_parameter(&name, Some(parameter.map_err(|error| entry.blame_key(error))?), entry)
    }

    fn read_parameter(&mut self, name: &str, known: Option<&Parameter>, entry: Entry) -> Result<()> {
        if self.tuning.space.has(name) {
            return Err(entry.given_twice(name));
        }
        let number = |entry: Entry| {
            entry.parse(|text| known.unwrap_or(&ANY_NUMBER).check(units::number_or_switch(entry.key(), text)?))
        };
        if !entry.is_table() {
            let fixed = number(entry).map_err(|error| {
                if entry.is_list() { error.help(format!("write a range as in {EXAMPLE}")) } else { error }
            });
            self.tuning.space.fixed.set(name, fixed?);
            return Ok(());
        }
        let range = range::read(name, entry, known.is_some_and(|known| known.whole), number)?;
        self.tuning.space.tuned.insert(name.to_owned(), range);
        Ok(())
    }
}

const STEP: Parameter = Parameter { name: "step", meaning: "", neutral: 0.15, min: 0.001, max: 0.35, whole: false };
const ANY_NUMBER: Parameter = Parameter { name: "a parameter", min: -1e100, max: 1e100, ..STEP };

fn read_origin(entry: Entry) -> Result<Origin> {
    entry.text().map(|name| if name == FROM_A_FILE { Origin::File } else { Origin::Shipped(name) })
}

fn read_first_effort(entry: Entry) -> Result<FirstEffort> {
    const KEYS: [&str; 2] = ["population", "games"];
    let help = "write it as in first_effort = { population = 128, games = 500 }, or leave it out";
    if let Some(other) = entry.table().map_err(|error| error.help(help))?.iter().find(|it| !KEYS.contains(&it.key())) {
        return Err(other.unknown(KEYS));
    }
    let count = |key: &str, range| {
        let missing = || entry.blame(Error::input(format!("`first_effort` has no `{key}`")).help(help));
        entry.get(key).ok_or_else(missing)?.count(range)
    };
    Ok(FirstEffort { population: count("population", 2..=10_000)?, games: count("games", 1..=1_000_000)? })
}
