//! The experiment that tunes a Python file: what `tune mine.py` runs, and what `init mine.py` writes.

use base::error::{Error, Result};
use base::parameter::Scale;
use base::units::counted;
use compiler::{ADAPTER, Course, Guess, Parameter};
use engine::heuristic::formula;
use engine::player::PlayerSpec;
use players::discovered::DiscoveredTerm;
use players::player_table;
use players::{Constants, Heuristic, Player};
use toml_edit::{DocumentMut, Item, Table, value};
use tuner::Dimension;

use super::Agreement;
use super::reading::MAX_PARAMETERS;
use super::writing::range;
use crate::player::Disk;

const SEARCH: &str = r#"[player]
kind = "alphabeta"        # the search that the heuristic is for: or "expectimax", "greedy", …
depth = 2                 # the player's own moves: slide, spawn, slide
# after_spawn = true      # evaluate boards after the new tile, not after the slide
"#;

const STOP: &str = r#"
[stop]
after = "90s"             # or generations = 200
"#;

const AGENT: &str = r#"[player]
kind = "agent"            # the file chooses its own moves
# time = "200ms"          # of CPU a move; a candidate that takes longer forfeits its game

[stop]
after = "10m"             # or generations = 200
"#;

const TERMS: &str = r#"
# Built-in terms can be added to the function's value:
# [parameters]
# monotonicity = { start = 10, min = 0.1, max = 1000, scale = "log" }
"#;

/// A factor on the whole heuristic matters beside built-in terms. With no other weight, its sign is still to be found.
pub fn worth_tuning<'a>(player: &Player, guess: &'a Guess) -> Vec<&'a Parameter> {
    let has_terms = player.built_in().is_some_and(|it| formula::terms_in(&it.spec.weights).next().is_some());
    let takes_all = has_terms || guess.parameters.iter().all(|parameter| parameter.idle.is_some());
    guess.parameters.iter().filter(|parameter| takes_all || parameter.idle.is_none()).collect()
}

/// The ranges of all the constants that can be tuned.
pub fn ranges(player: &Player) -> Result<Vec<(String, Dimension)>> {
    let (Some(python), Some(constants)) = (player.python(), player.constants()?) else { return Ok(Vec::new()) };
    let parameters = worth_tuning(player, &constants.guess);
    if parameters.is_empty() {
        // Its numbers may be idle because it makes no sense of the grid. To find that out here, nothing is run.
        let compiled = player.heuristic().filter(|heuristic| !heuristic.needs_python());
        if let Some(doubt) = compiled.map(|it| it.doubts(&Disk)).transpose()?.and_then(|mut doubts| doubts.pop()) {
            return Err(Error::input(format!("there is nothing to tune: {doubt}")).help("correct the file"));
        }
        let error = Error::input(format!("{} has no weight to tune", python.name()));
        return Err(error.help("give the heuristic two terms or more, and weigh them, as in corner + 40 * empty_cells"));
    }
    let dimension = |parameter: &compiler::Parameter| {
        Ok::<_, Error>(Dimension {
            start: parameter.start,
            min: parameter.min,
            max: parameter.max,
            scale: if parameter.scale == compiler::Scale::Log { Scale::Log } else { Scale::Linear },
            integer: parameter.whole,
            widen: super::widening::of(player, parameter)?,
        })
    };
    // Past the limit, lone numbers go before the cells of matrices.
    let mut kept: Vec<usize> = (0..parameters.len()).collect();
    kept.sort_by_key(|&index| parameters[index].name.contains('['));
    kept.truncate(MAX_PARAMETERS);
    kept.sort_unstable();
    kept.into_iter().map(|index| Ok((parameters[index].name.clone(), dimension(parameters[index])?))).collect()
}

/// Says which constants are tuned, which are not, and why.
pub fn findings(player: &Player, tuned: &[&str]) -> Result<Vec<String>> {
    let heuristic = player.heuristic();
    // The user has written none of this, and needs no advice on it.
    let is_ours = heuristic.is_some_and(|it| it.functions.iter().all(|name| DiscoveredTerm::named(name).is_some()));
    let (Some(python), Some(Constants { guess: constants, script }), false) =
        (player.python(), player.constants()?, is_ours)
    else {
        return Ok(Vec::new());
    };
    let mut findings = Vec::new();
    if !tuned.is_empty() {
        findings.push(format!("tuning {} of {}", by_variable(tuned.iter().copied()), python.name()));
    }
    findings.extend(
        heuristic.and_then(Heuristic::sole_function).map(|name| format!("the heuristic is {name} (--function {name})")),
    );
    for parameter in &constants.parameters {
        let verb = if tuned.contains(&&*parameter.name) { "expect little from" } else { "holding" };
        findings.extend(parameter.idle.map(|reason| format!("{verb} {}, which {reason}", parameter.name)));
    }
    let left = constants.parameters.iter().filter(|parameter| parameter.idle.is_none());
    let left = left.map(|parameter| &*parameter.name).filter(|name| !tuned.contains(name));
    if left.clone().next().is_some() {
        findings.push(format!("not tuning {}", by_variable(left)));
    }
    for held in constants.held.chunk_by(|a, b| variable(&a.name) == variable(&b.name) && a.reason == b.reason) {
        findings.push(format!(
            "holding {}, which {}",
            by_variable(held.iter().map(|held| &*held.name)),
            held[0].reason
        ));
    }
    if !constants.unused.is_empty() {
        findings.push(format!("nothing depends on {}", by_variable(constants.unused.iter().map(String::as_str))));
    }
    findings.extend(
        heuristic
            .filter(|_| !script.has_its_courses_forms())
            .and_then(Heuristic::form)
            .map(|form| format!("the grid is given as {} (--grid {form})", form.description())),
    );
    Ok(findings)
}

fn variable(name: &str) -> &str {
    name.split('[').next().unwrap_or_default()
}

/// `A, MATRIX (16 numbers), B`.
pub fn by_variable<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.collect();
    let group = |names: &[&str]| match names {
        [name] => (*name).to_owned(),
        _ => format!("{} ({})", variable(names[0]), counted(names.len() as u64, "number")),
    };
    names.chunk_by(|a, b| variable(a) == variable(b)).map(group).collect::<Vec<_>>().join(", ")
}

/// `file` is the path that the experiment is to name.
pub fn text(player: &Player, file: &str) -> Result<String> {
    let parameters: Table = ranges(player)?.iter().map(|(name, dimension)| (name, range(dimension))).collect();
    let mut table = Table::new();
    table["file"] = value(file);
    table.extend(player.heuristic().and_then(|heuristic| heuristic.grid).map(|form| ("grid", form.name())));
    table.extend(player.heuristic().and_then(Heuristic::named_function).map(|name| ("function", name)));
    // `--course` has brought these, and they stand nowhere beside the file.
    if let Some(python) = player.python().filter(|python| python.helpers.contains_key(ADAPTER)) {
        let course = Course::of(&python.helpers[ADAPTER])?;
        let is_the_courses = |name: &str| name == ADAPTER || course.hands_out(name.trim_end_matches(".py"));
        table["helpers"] = Item::Table(python.own_helpers().filter(|(name, _)| is_the_courses(name)).collect());
    }
    table["parameters"] = Item::Table(parameters);
    let mut document = DocumentMut::new();
    document.extend(players::rules::write(player.rules()));
    document["heuristic"] = Item::Table(table);
    let (player, terms) =
        if player.heuristic().is_some() { (SEARCH.to_owned() + STOP, TERMS) } else { (AGENT.to_owned(), "") };
    Ok(format!(
        "# Tunes the weights of a Python file. A plain number in place of a range holds one fixed.\n\
         # `widen` lets a number leave its range: take it out where your bounds must hold.\n\n\
         {player}\n{document}{terms}"
    ))
}

/// That text, with the search that is most like the agent's own in place of the usual one.
pub fn with_search(text: &str, search: PlayerSpec, agreement: Agreement) -> String {
    let mut tables = format!("# This search {agreement}.\n[player]\n");
    tables += &player_table::write(&Player::BuiltIn(search.clone().into())).to_string();
    if !search.weights.is_empty() {
        tables += "\n[parameters]\n";
        tables.extend(search.weights.iter().map(|(name, value)| format!("{name} = {value}\n")));
    }
    // The agent would know nothing of built-in terms.
    text.replacen(SEARCH, &tables, 1).replacen(TERMS, "", 1)
}
