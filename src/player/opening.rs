//! From the name of some weights to their player.

use std::path::Path;

use base::error::{Cause, Error, Result};
use base::rules::NamedRules;
use compiler::{ADAPTER, Course};
use players::document::Document;
use players::{
    Agent, BuiltIn, Choice, Chosen, Compiled, GridClues, Loader, NamedCourse, Player, PlayerKind, PythonFile,
    is_python, shipped as shipped_weights, weights_file,
};

use super::consent::Code;
use super::{Disk, network_file};
use crate::system::fs::Lookup;
use crate::system::shell::shell_word;
use crate::system::text_file::read_text;

/// What a run folder calls its champion.
pub const BEST: &str = "best.toml";

pub struct Opened {
    pub chosen: Chosen,
    /// A weights file that holds this player, and needs no other file but a network's tables.
    pub toml: String,
}

impl From<Chosen> for Opened {
    fn from(chosen: Chosen) -> Self {
        Self { toml: weights_file::write(&chosen.player, chosen.is_specified).to_string(), chosen }
    }
}

/// Opens a file, a run folder or a shipped name, in that order.
pub fn open(source: &str, clues: GridClues) -> Result<Opened> {
    let path = Path::new(source);
    let named = Agent::path_in(source).unwrap_or(path);
    let for_a_class =
        || format!("a class's hand-ins go to `tune2048 compare {}`", shell_word(format!("agent:{}", named.display())));
    if named.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) && named.is_a_file() {
        let error = Error::input(format!("{} is a zip, and no player", named.display()));
        return Err(error.help(format!("unpack it, and name a file; {}", for_a_class())));
    }
    if Agent::path_in(source).is_some() || is_python(path) && !path.is_a_folder() {
        return open_python(source, clues).map(Opened::from);
    }
    if network_file::is_table_file(path) && !path.is_a_folder() {
        let network = Disk.name_network(source, Path::new(""), None)?;
        return Ok(under(Chosen::unnamed(Player::BuiltIn(BuiltIn::of_network(network)), true), clues.rules)?.into());
    }
    let (name, text) = match Disk.shipped_weights(source) {
        _ if path.is_a_file() || path.join(BEST).is_there() => {
            let file = if path.is_a_folder() { path.join(BEST) } else { path.to_owned() };
            (file.display().to_string(), read_text(&file)?)
        }
        Some(text) => (source.to_owned(), text.to_owned()),
        None if path.is_a_folder() => {
            let error = Error::input(format!("the folder {source} holds no {BEST}"));
            return Err(
                error.help(format!("name a file, or the folder of one run, such as runs/quick; {}", for_a_class()))
            );
        }
        None if path.is_there() => (source.to_owned(), read_text(path)?),
        None => return Err(not_found(source)),
    };
    let document = Document::parse(&name, &text)?;
    let chosen = weights_file::parse(&document, clues, &Disk)?;
    // A copy of the text would leave behind a file that is only named, and a form of the grid that was settled just now.
    let lacks = |key| document.entry("heuristic").is_some_and(|table| table.get(key).is_none());
    let names_tables = chosen.player.network().is_some_and(|network| network.file != shipped_weights::NETWORK);
    let has_grid = chosen.player.heuristic().is_some_and(|heuristic| heuristic.grid.is_some());
    match document.is_json()
        || clues.function.is_some()
        || clues.rules != NamedRules::default()
        || lacks("source")
        || names_tables
        || has_grid && (clues.named.is_some() || lacks("grid"))
    {
        true => Ok(chosen.into()),
        false => Ok(Opened { chosen, toml: text }),
    }
}

/// A heuristic's file, or `agent:FILE`. The user has named it, so Python may run it.
pub fn open_python(source: &str, clues: GridClues) -> Result<Chosen> {
    let read = |path| {
        Ok::<_, Error>(PythonFile {
            may_run: true,
            ..Disk.read_python(path)?.for_course(clues.course).with_neighbours(&Disk)
        })
    };
    let under_its_courses_odds = |chosen: Chosen| {
        let script = chosen.player.python().map(PythonFile::parse).transpose()?;
        let odds = script.as_ref().and_then(|script| script.mover()).map(|mover| mover.course.odds);
        under(chosen, NamedRules { odds: clues.rules.odds.or(odds), ..clues.rules })
    };
    if let Some(path) = Agent::path_in(source) {
        return under_its_courses_odds(Chosen::unnamed(Player::Agent(Agent::new(read(path)?, &Disk)?), true));
    }
    let heuristic = GridClues { may_run: true, ..clues }.open(read(Path::new(source))?, &Disk)?;
    Compiled::of(&heuristic)?;
    under_its_courses_odds(heuristic.into())
}

/// A shipped course's name, or the file of an adapter.
pub fn named_course(word: &str) -> Result<NamedCourse> {
    let path = Path::new(word);
    let text = match Course::named(word) {
        Some(course) => course.name.clone(),
        None if is_python(path) => read_text(path)?,
        None => {
            let names: Vec<String> = Course::shipped().iter().map(|course| course.name.to_lowercase()).collect();
            return Err(Error::input(format!("there is no course `{word}`"))
                .help(format!("name the .py file of your adapter, or one of {}", names.join(", "))));
        }
    };
    let course = Course::of(&text).map_err(|error| error.about(word))?;
    let skeleton = course.skeleton.iter().filter(|_| is_python(path)).map(|module| format!("{module}.py"));
    let beside = skeleton.filter_map(|name| Some((Disk.read_python(&path.with_file_name(&name)).ok()?.source, name)));
    let files = beside.map(|(source, name)| (name, source)).chain([(ADAPTER.to_owned(), text)]).collect();
    Ok(NamedCourse { word: shell_word(word), files })
}

fn under(mut chosen: Chosen, rules: NamedRules) -> Result<Chosen> {
    chosen.player.change_rules(rules).map(|()| chosen)
}

fn not_found(name: &str) -> Error {
    let run = Path::new("runs").join(name);
    let help = match run.is_a_folder() {
        true => format!("did you mean `{}`?", run.display()),
        false => format!("check the path, or use one of: {}", shipped_weights::NAMES.join(", ")),
    };
    Error::new(Cause::Unreadable, format!("there is no weights file, run folder or shipped name `{name}`")).help(help)
}

/// One side of a comparison: weights, or a player as `--player` names it.
pub fn contender(text: &str) -> Result<Choice> {
    let names_player = text.split(':').next().is_some_and(|kind| kind.parse::<PlayerKind>().is_ok());
    let is_a_player = (names_player || text.contains(':') && text.contains('=')) && !Path::new(text).is_there();
    if is_a_player { text.parse() } else { Ok(Choice::of_weights(text)) }
}

/// Fills in from `shared` what a side leaves unsaid and its player can use.
pub fn or(mut side: Choice, shared: &Choice) -> Choice {
    if side.kind.is_none() || side.kind == shared.kind {
        side.settings = shared.settings.iter().chain(side.settings.iter()).collect();
    }
    side.kind = side.kind.or(shared.kind);
    side.run_python |= shared.run_python;
    side.grid = side.grid.or(shared.grid);
    side.rules = side.rules.or(shared.rules);
    side.course = side.course.or(shared.course.clone());
    side.function = side.function.or(shared.function.clone());
    // A side may be shipped weights that name their player, such as `greedy`.
    let has_more = shared.budget.is_some() || shared.weights.is_some();
    let kind = side.kind.or_else(|| has_more.then(|| resolve_unchecked(&side).ok()?.player.kind()).flatten());
    side.budget = side.budget.or(shared.budget.filter(|&budget| kind.is_none_or(|kind| kind.check(budget).is_ok())));
    side.weights = side.weights.or(shared.weights.clone().filter(|_| kind.is_none_or(PlayerKind::uses_weights)));
    side
}

pub fn resolve(choice: &Choice) -> Result<Chosen> {
    let mut chosen = resolve_unchecked(choice)?;
    choice.refuse_idle_grid([&chosen.player])?;
    chosen.warnings.extend(super::check(&chosen.player)?);
    Ok(chosen)
}

/// Leaves open whether a heuristic or an agent can be played.
pub fn resolve_unchecked(choice: &Choice) -> Result<Chosen> {
    let Some(source) = choice.weights.as_ref().filter(|_| choice.given.is_none()) else {
        return choice.complete(choice.given.clone(), &Disk);
    };
    let file = match choice.kind {
        Some(PlayerKind::Agent) if is_python(source) && Agent::path_in(source).is_none() => {
            open_python(&format!("{}:{source}", PlayerKind::Agent), choice.grid_clues())?
        }
        _ => open(source, choice.grid_clues())?.chosen,
    };
    if let Some(named) = file.player.python().filter(|python| python.may_run) {
        // If this fails, weights that hold the code ask for the flag.
        let _ = Code::of_python(named).remember();
    }
    choice.complete(Some(file), &Disk)
}
