//! `tune2048 log`

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use base::error::Result;
use serde_json::Value as Json;

use super::{console, signals};
use crate::folder::Folder;
use crate::folder::event::Event;
use crate::folder::log;
use crate::report::{Quotable, RunView, csv_text, run_table};

/// The latest notes are shown; the log has them all.
const NOTES: usize = 3;

/// Shows a run's progress, also while it is going
#[derive(clap::Args)]
pub struct Args {
    /// The run's folder
    run: PathBuf,
    /// Go on printing each generation until the run stops
    #[arg(long, group = "form")]
    follow: bool,
    /// Print one row a generation, for a spreadsheet or pandas
    #[arg(long, group = "form")]
    csv: bool,
    /// Print the run's state and champion as JSON
    #[arg(long, group = "form")]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let folder = Folder::open(&self.run)?;
        if self.csv {
            return csv(&folder);
        }
        let (view, warnings) = RunView::read(&folder)?;
        warnings.into_iter().for_each(console::warn);
        if self.json {
            return console::print(view.json());
        }
        console::print(format_args!(
            "{}: {}, {}\n",
            folder.path().display(),
            view.experiment.player,
            view.experiment.approach().name()
        ))?;
        if self.follow && view.running {
            console::print(live_row(run_table::head(&view)))?;
            for (generation, population) in
                view.history.generations().rev().take(10).collect::<Vec<_>>().into_iter().rev()
            {
                console::print(live_row(run_table::cells(generation, population)))?;
            }
            return follow(&folder, view.history.generation);
        }
        console::print(format_args!("{}\n", run_table::table(&view)))?;
        run_table::curve(&view).into_iter().try_for_each(|curve| console::print(format_args!("{curve}\n")))?;
        if view.history.notes.len() > NOTES {
            console::print(format_args!("The latest {NOTES} notes; the report has more:"))?;
        }
        for note in view.history.notes.iter().rev().take(NOTES).rev() {
            console::print(format_args!("Generation {}: {}", note.generation, console::inert(&note.message)))?;
        }
        console::print(format_args!("{}{}", if view.history.notes.is_empty() { "" } else { "\n" }, view.verdict()))?;
        view.settle_command().map_or(Ok(()), |command| console::print(format_args!("\nSettle it:  {command}")))
    }
}

/// Later rows are not known yet, so the columns have room to spare.
fn live_row(cells: impl IntoIterator<Item = impl Display>) -> String {
    let widths = [10, 16, 11, 10, 20, 18, 8, 9];
    cells.into_iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join("  ")
}

fn follow(folder: &Folder, mut shown: u64) -> Result<()> {
    let interrupt = signals::interrupt();
    let mut reader = log::Reader::open(&folder.log())?;
    let known = shown;
    let mut running = true;
    while running && !interrupt.requested() {
        running = folder.is_running();
        if reader.was_cut() {
            reader = log::Reader::open(&folder.log())?;
        }
        while let Some(event) = reader.next(|head, _| {
            head.generation > shown || (head.generation == shown && shown > known && head.event != "generation")
        })? {
            match event {
                Event::Generation(generation) => {
                    shown = generation.generation;
                    console::print(live_row(run_table::cells(&generation, generation.candidates.len())))?;
                }
                Event::Champion(check) => console::print(format_args!("Champion: {}", Quotable::of(&check).champion))?,
                Event::Note(note) => console::print(format_args!("Note: {}", console::inert(&note.message)))?,
                _ => {}
            }
        }
        crate::system::sleep::sleep(Duration::from_millis(if running { 200 } else { 0 }), interrupt);
    }
    console::print(format_args!("\n{}", RunView::read(folder)?.0.verdict())).and(signals::ending())
}

fn csv(folder: &Folder) -> Result<()> {
    let mut writer = csv::Writer::from_writer(std::io::stdout().lock());
    let mut has_head = false;
    let mut write = |cells: Vec<String>| {
        writer.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => console::stdout_error(&error),
            _ => base::error::Error::input(format!(
                "the generations in {} have different parameters",
                folder.log().display()
            )),
        })
    };
    let warning = run_table::rows(folder, &mut |row| {
        if !std::mem::replace(&mut has_head, true) {
            write(row.keys().map(|key| csv_text(key)).collect())?;
        }
        let cell = |value: &Json| match value {
            Json::Null => String::new(),
            Json::String(text) => csv_text(text),
            number => number.to_string(),
        };
        write(row.values().map(cell).collect())
    })?;
    if !has_head {
        write(vec!["generation".to_owned()])?;
    }
    warning.into_iter().for_each(console::warn);
    writer.flush().map_err(|error| console::stdout_error(&error))
}
