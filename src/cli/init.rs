//! `tune2048 init`

use std::path::Path;

use base::error::Result;
use engine::heuristic::parameters;

use super::console;
use super::flags::GridFlag;
use super::output::Force;
use crate::files::document::Document;
use crate::files::output::Kind;
use crate::files::{heuristic_table, shipped_experiments};
use crate::heuristic::{self, GridClues};
use crate::player::Choice;
use crate::shell::shell_word;

/// Writes a commented experiment file to edit
#[derive(clap::Args)]
pub struct Args {
    /// The file is NAME.toml. A shipped experiment's name gives a copy of that one, mine.py the experiment that tunes that file, and any other a copy of quick
    #[arg(default_value = "experiment", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    grid: GridFlag,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let path = crate::agent::path_in(&self.name).unwrap_or(Path::new(&self.name));
        let clues = GridClues::named(self.grid.form);
        let is_heuristic = heuristic_table::is_python(path) && path == Path::new(&self.name);
        let own = is_heuristic.then(|| heuristic_table::open(path, clues)).transpose()?;
        Choice { grid: self.grid.form, ..Choice::default() }.refuse_idle_grid(own.iter())?;
        own.iter().flat_map(heuristic::doubts_as_warnings).for_each(console::warn);
        let (file, text) = if heuristic_table::is_python(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (
                path.with_extension("toml").display().to_string(),
                shipped_experiments::text_for_python(&self.name, &name, clues)?,
            )
        } else {
            let name = self.name.strip_suffix(".toml").unwrap_or(&self.name);
            (format!("{name}.toml"), shipped_text(name)?)
        };
        self.force.output(Path::new(&file), Kind::FOR_EDITING).claim()?.write(text)?;
        console::print(format_args!("Wrote {file}. Edit it, then run: tune2048 tune {}", shell_word(&file)))
    }
}

fn shipped_text(name: &str) -> Result<String> {
    let text = shipped_experiments::text(name).or(shipped_experiments::text(shipped_experiments::DEFAULT));
    let mut text = text.unwrap_or_default().to_owned();
    if shipped_experiments::from_document(&Document::parse(name, &text)?, GridClues::default())?.recipe.is_some() {
        return Ok(text);
    }
    text += "\n# Every parameter. One that is left out is off, or neutral.\n";
    text.extend(parameters::ALL.iter().map(|parameter| format!("#   {:<20} {}\n", parameter.name, parameter.meaning)));
    Ok(text)
}
