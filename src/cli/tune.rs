//! `tune2048 tune`

use std::path::PathBuf;
use std::time::Duration;

use base::error::{Error, Result};
use base::seed::Seed;
use base::units::{self, counted, readable, rough_duration};

use super::console::{self, Console};
use super::flags::{ArenaFlags, SearchFlags};
use crate::arena::Arena;
use crate::experiment::{Approach, shipped};
use crate::run::{Conclusion, Forecast, LearningForecast, Limit, Plan, Request, TimeOfDay};
use crate::system::memory;

/// Tunes a player's weights, or learns a network. The same command goes on with a run that was stopped
#[derive(clap::Args)]
#[command(after_help = format!("Shipped experiments: {}", shipped::names().collect::<Vec<_>>().join(", ")))]
pub struct Args {
    /// An experiment file, a Python file with evaluate(grid) or a whole agent, or a shipped name [default: the run in --out, else quick]
    experiment: Option<String>,
    /// The run's folder [default: runs/<experiment name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Stop after this long from now, such as 8h, the final measurement and the proof included
    #[arg(long = "for", value_name = "TIME", group = "stop", value_parser = units::duration)]
    duration: Option<Duration>,
    /// Stop by the next time that the clock shows this, such as 07:00
    #[arg(long, value_name = "CLOCK", group = "stop")]
    until: Option<TimeOfDay>,
    /// Stop when the whole run has this many generations, those on a ladder included
    #[arg(long, value_name = "N", group = "stop", value_parser = units::generations)]
    generations: Option<u64>,
    /// For a whole agent's file: the most time that the agent itself then plays, before and after; 0 for none [default: 5m]
    #[arg(long, value_name = "TIME", value_parser = units::pause)]
    proof: Option<Duration>,
    /// cma-es or random, in place of the experiment's
    #[arg(long)]
    method: Option<Approach>,
    /// In place of the experiment's seed
    #[arg(long, value_name = "N", value_parser = units::seed)]
    seed: Option<Seed>,
    /// Start a new run at earlier weights: a file, a run's folder or a shipped name. It gets no ladder unasked
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<String>,
    /// Say how many games the time buys and the smallest gain that they can show; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run the code inside a run or a weights file, though you have never named it. Only for files that you trust
    #[arg(long)]
    run_python: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    arena: ArenaFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut console = Console::new();
        let until = self.until.map(TimeOfDay::next).transpose()?;
        if let Some(until) = &until {
            console::say(&until.sentence);
            until.warning.iter().for_each(console::warn);
        }
        let limit = self
            .duration
            .map(Limit::lasting)
            .or(until.map(|until| until.limit))
            .or(self.generations.map(Limit::Generations));
        let Self { experiment, out, method, seed, from, .. } = self;
        let mut plan = Request {
            given: None,
            experiment,
            out,
            limit,
            proof: self.proof,
            method,
            seed,
            from,
            player: self.search.choice()?,
            threads: Some(self.arena.run.threads()),
            run_python: self.run_python,
        }
        .plan()?;
        let mut arena = plan.arena(self.arena.run.threads(), self.arena.cluster()?)?;
        if self.dry_run {
            plan.match_search(&mut console)?;
            plan.fit_effort_to(arena.as_mut(), &mut console)?;
            return forecast(&plan, arena.as_mut(), console, self.arena.run.json);
        }
        let conclusion = plan.run(arena, Box::new(console))?;
        let printed = if self.arena.run.json {
            console::print(conclusion.view.json())
        } else {
            console::print(summary(&conclusion))
        };
        if conclusion.was_interrupted {
            console::say("Interrupted, and saved. The same command goes on from here.");
            return Err(Error::interrupted());
        }
        printed
    }
}

fn summary(Conclusion { view, was_finished, .. }: &Conclusion) -> String {
    let mut lines = vec![view.verdict(), String::new()];
    if *was_finished {
        lines.insert(0, format!("The run in {} is already finished.\n", view.folder.path().display()));
    }
    lines.push(format!("Weights:    {}", view.folder.best().display()));
    lines.push(format!("Report:     {}", view.folder.report().display()));
    lines.extend(view.play_command().map(|command| format!("Play:       {command}")));
    lines.extend(view.deeper_command().map(|command| format!("Deeper:     {command}")));
    lines.extend(view.export_command().map(|command| format!("As Python:  {command}")));
    lines.extend(view.settle_command().map(|command| format!("Settle it:  {command}")));
    lines.push(format!("More time:  {}", view.more_time_command()));
    lines.join("\n")
}

fn forecast(plan: &Plan, arena: &mut dyn Arena, mut console: Console, json: bool) -> Result<()> {
    plan.notes.iter().for_each(|note| console::say(format_args!("Note: {note}.")));
    if let Some(recipe) = plan.experiment.recipe() {
        let forecast = plan.forecast_learning(recipe)?;
        drop(console);
        return console::print(if json { crate::report::json::text(&forecast) } else { learning_text(&forecast) });
    }
    let forecast = plan.forecast(arena, &mut console)?;
    drop(console);
    console::print(if json { crate::report::json::text(&forecast) } else { forecast_text(plan, &forecast) })
}

fn learning_text(forecast: &LearningForecast) -> String {
    let rough = |number: f64| readable(units::significant(number, 2));
    [
        format!(
            "The network is {}, and takes up to {} of memory.",
            forecast.network,
            memory::size(forecast.memory_bytes)
        ),
        format!(
            "It learns about {} moves a second now, and somewhat fewer as it grows.",
            rough(forecast.moves_per_second)
        ),
        format!("{} buys about {} moves.", rough_duration(forecast.seconds), rough(forecast.moves as f64)),
        format!("The final measurement would have about {} games.", rough(forecast.evidence_games as f64)),
        "Nothing was written.".to_owned(),
    ]
    .join("\n")
}

fn forecast_text(plan: &Plan, forecast: &Forecast) -> String {
    let player = &plan.experiment.player;
    let sample = counted(forecast.sample_games, "game");
    let rate = readable(forecast.games_per_second);
    let time = rough_duration(forecast.seconds);
    let games = counted(units::significant(forecast.games as f64, 2) as u64, "game");
    let evidence = counted(forecast.evidence_games, "game");
    let share = format!("{:.1}% of the {}", 100.0 * forecast.smallest_share, plan.experiment.objective.label());
    let mut lines = if forecast.is_upper_bound {
        vec![
            format!(
                "{player} is too slow to time in a few seconds: {sample} ended, so it plays under {rate} a second."
            ),
            format!("{time} buys fewer than {games}, and perhaps far fewer."),
            format!("The final measurement would have at most {evidence}: it can show no gain under {share}."),
        ]
    } else {
        let gain = readable(forecast.smallest_gain);
        vec![
            format!("{player} plays about {rate} games a second once it plays well ({sample} timed at the start)."),
            format!("{time} buys about {games}, with drills counted by their moves."),
            format!(
                "The final measurement would have up to about {evidence}: the smallest gain that it can show is {gain}, or {share}."
            ),
        ]
    };
    if forecast.games < forecast.evidence_games {
        lines[2] = format!("That is too short for a final measurement, which takes {evidence} of the champion alone.");
    }
    if plan.experiment.stop.generations.is_some() && plan.deadline.is_none() {
        lines.push("Generations grow as progress slows. This counts them at their largest.".to_owned());
    }
    lines.push("Nothing was written.".to_owned());
    lines.join("\n")
}
