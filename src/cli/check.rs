//! `tune2048 check`

use std::path::PathBuf;

use base::error::{Cause, Error, Result};
use base::units::{counted, readable, significant};
use compiler::{GridForm, Origin};
use players::{Agent, Choice, Chosen, Compiled, Player, Route, is_python};
use serde::Serialize;

use super::console::{self, Console};
use super::flags::{RunFlags, SearchFlags};
use super::{check_network, signals};
use crate::analysis::inspection::{self, Findings};
use crate::analysis::matching::{self, Matched, USUAL_TIME};
use crate::arena::Threads;
use crate::experiment::for_python;
use crate::player::{self, Disk, network_file};
use crate::report::{Table, json};
use crate::system::shell::shell_word;

/// Says whether a Python heuristic compiles, what can be tuned in it, how fast it is, and what looks like a slip. Describes a network
#[derive(clap::Args)]
pub struct Args {
    /// A Python file with a function evaluate(grid), a course agent, or weights that are a network
    file: PathBuf,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    run: RunFlags,
}

/// The form of `--json`.
#[derive(Serialize)]
struct Report<'a> {
    file: String,
    compiled: bool,
    /// The one that is taken for the heuristic.
    function: Option<String>,
    grid: GridForm,
    /// Why it does not compile.
    reason: Option<Reason<'a>>,
    parameters: Vec<Parameter<'a>>,
    held: Vec<Held<'a>>,
    /// The parameters that are not at the top of the file.
    inline_numbers: Vec<InlineNumber>,
    terms: Vec<String>,
    player: String,
    /// The same. For a whole file, it is the one that is most like the agent's.
    search: String,
    agreement: Option<f64>,
    agent_moves_per_second: Option<f64>,
    #[serde(flatten)]
    findings: Findings,
}

#[derive(Serialize)]
struct Reason<'a> {
    line: u32,
    message: &'a str,
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    /// Only of one in a module beside the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: u32,
    start: f64,
    min: f64,
    max: f64,
    scale: &'static str,
    integer: bool,
}

#[derive(Serialize)]
struct Held<'a> {
    name: &'a str,
    line: u32,
    reason: &'a str,
}

#[derive(Serialize)]
struct InlineNumber {
    value: f64,
    line: u32,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if Agent::path_in(&self.file.to_string_lossy()).is_some() {
            let error = Error::input("`check` reads a heuristic or a network, and not an agent");
            let Choice { course, rules, .. } = self.search.choice()?;
            let player = shell_word(&self.file) + &Choice { course, rules, ..Choice::default() }.flags().concat();
            return Err(error.help(format!("to try the agent, run `tune2048 eval --player {player} --games 2`")));
        }
        if !is_python(&self.file) {
            let name = self.file.to_string_lossy();
            let choice = Choice { weights: Some(name.to_string()), ..self.search.choice()? };
            match player::resolve_unchecked(&choice) {
                Ok(chosen) if chosen.player.network().is_some() => {
                    return check_network::run(&name, &chosen, &self.run);
                }
                Err(error) if network_file::is_table_file(&self.file) => return Err(error),
                _ => {}
            }
            let error = Error::input(format!("{} is no Python file, and no network", self.file.display()));
            let ablate = format!("tune2048 ablate --weights {}", shell_word(&self.file));
            return Err(
                error.help(format!("name a .py file; if these are weights, `{ablate}` says what each term is worth"))
            );
        }
        let choice = Choice { weights: Some(self.file.to_string_lossy().into_owned()), ..self.search.choice()? };
        let mut chosen = player::resolve_unchecked(&choice)?;
        let matched = match &mut chosen.player {
            Player::BuiltIn(player) if !choice.names_a_search() => {
                let matched = matching::of(player, USUAL_TIME, self.run.threads(), &mut Console::new())?;
                matched.inspect(|matched| player.spec = matched.search.clone())
            }
            _ => None,
        };
        let no_heuristic = || Error::input(format!("{} holds no heuristic", self.file.display()));
        let heuristic = chosen.player.heuristic().ok_or_else(no_heuristic)?;
        let loaded = Compiled::as_written(heuristic)?;
        heuristic.doubts(&Disk)?.iter().for_each(console::warn);
        let findings = match player::check(&chosen.player) {
            Ok(_) => {
                inspection::inspect(&chosen, &loaded, &mut Threads::new(self.run.threads())?, &mut Console::new())?
            }
            // Without Python, the source alone still says much.
            Err(error) if error.cause() == Cause::Failure => {
                console::warn(error);
                Findings { slips: inspection::slips_in_the_source(heuristic, &loaded), ..Findings::default() }
            }
            Err(error) => Findings { slips: vec![inspection::raises(&error)], ..Findings::default() },
        };
        let report = self.report(&chosen, &loaded, findings, matched.as_ref());
        if self.run.json {
            console::print(json::text(&report))?;
        } else {
            let names: Vec<&str> = report.parameters.iter().map(|parameter| parameter.name).collect();
            let notes = for_python::findings(&chosen.player, &names)?;
            let notes = &notes[usize::from(!names.is_empty())..];
            console::print(text(&report, matched.as_ref(), notes, &choice))?;
        }
        signals::ending()
    }

    fn report<'a>(
        &self,
        chosen: &Chosen,
        loaded: &'a Compiled,
        findings: Findings,
        matched: Option<&Matched>,
    ) -> Report<'a> {
        let reason = match &loaded.route {
            Route::Native(_) => None,
            Route::Python(why) => Some(Reason { line: why.line, message: &why.message, help: why.help.as_deref() }),
        };
        let all = &loaded.constants.guess.parameters;
        let tuned = for_python::worth_tuning(&chosen.player, &loaded.constants.guess);
        let parameters = tuned.iter().map(|found| Parameter {
            name: &found.name,
            file: found.file.as_deref(),
            line: found.line,
            start: found.start,
            min: found.min,
            max: found.max,
            scale: if found.scale == compiler::Scale::Log { "log" } else { "linear" },
            integer: found.whole,
        });
        let held = loaded.constants.guess.held.iter().map(|held| Held {
            name: &held.name,
            line: held.line,
            reason: &held.reason,
        });
        let idle = all
            .iter()
            .filter(|it| !tuned.contains(it))
            .filter_map(|it| Some(Held { name: &it.name, line: it.line, reason: it.idle? }));
        let inner = loaded.constants.script.constants().iter().filter(|constant| constant.origin != Origin::Top);
        let inline_numbers = inner.filter(|constant| all.iter().any(|found| found.name == constant.name));
        Report {
            file: self.file.display().to_string(),
            compiled: reason.is_none(),
            function: chosen.player.heuristic().and_then(|heuristic| heuristic.functions.first().cloned()),
            grid: loaded.grid,
            reason,
            parameters: parameters.collect(),
            held: held.chain(idle).collect(),
            inline_numbers: inline_numbers
                .map(|number| InlineNumber { value: number.value, line: number.line })
                .collect(),
            terms: chosen.player.summands().into_iter().map(|term| term.name).collect(),
            player: chosen.player.to_string(),
            search: chosen.player.to_string(),
            agreement: matched.map(|matched| matched.agreement.share),
            agent_moves_per_second: matched.map(|matched| matched.agent_moves_a_second),
            findings,
        }
    }
}

fn text(report: &Report, matched: Option<&Matched>, notes: &[String], choice: &Choice) -> String {
    let Report { file, findings, player, .. } = report;
    let mut lines = vec![match &report.reason {
        None => format!("{file} compiles. Its terms: {}.", report.terms.join(", ")),
        Some(Reason { line, message, help }) => {
            let help = help.map(|help| format!(" To have it compiled, {help}.")).unwrap_or_default();
            format!("{file} does not compile, so Python runs it, far more slowly.\nLine {line}: {message}.{help}")
        }
    }];
    let rounded = |rate: f64| readable(significant(rate, 2));
    lines.extend(
        findings
            .evaluations_per_second
            .map(|rate| format!("Speed:  {} evaluations a second on one core", rounded(rate))),
    );
    lines.extend(
        findings.moves_per_second.map(|rate| format!("        {} moves a second with {player}", rounded(rate))),
    );
    if let Some(Matched { search, agreement, agent_moves_a_second }) = matched {
        lines.push(format!("        {} moves a second in the agent itself", rounded(*agent_moves_a_second)));
        lines.push(format!("Search: {search} {agreement}."));
    }
    lines.extend(findings.score.map(|score| format!("Score:  {score}")));

    if report.parameters.is_empty() {
        lines.push("\nIt has no weight to tune.".to_owned());
    } else {
        let mut table = Table::new(["parameter", "line", "value", "min", "max", "scale"]);
        for Parameter { name, file, line, start, min, max, scale, .. } in &report.parameters {
            let numbers = [start, min, max].map(|number| significant(*number, 6).to_string());
            let line = file.map_or(line.to_string(), |file| format!("{file}:{line}"));
            table.row([name.to_string(), line].into_iter().chain(numbers).chain([scale.to_string()]));
        }
        lines.push(format!("\n{table}"));
    }
    lines.extend(notes.iter().map(|note| format!("Note: {note}.")));

    lines.push(match findings.slips.len() {
        0 => "\nNo slip was found.".to_owned(),
        count => format!("\n{}:", counted(count as u64, "possible slip")),
    });
    for slip in &findings.slips {
        let place = match (&slip.file, slip.line) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (None, Some(line)) => format!("line {line}: "),
            (_, None) => String::new(),
        };
        lines.push(format!("  {place}{}", console::inert(&slip.message)));
    }
    if findings.slips.is_empty() && !report.parameters.is_empty() {
        lines.push(format!("Next:   tune2048 tune {}{}", shell_word(file), choice.flags().concat()));
    }
    lines.join("\n")
}
