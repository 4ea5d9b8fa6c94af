//! `tune2048 init`

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use base::error::{Error, Result};
use engine::heuristic::parameters;

use super::console;
use crate::files::document::Document;
use crate::files::{heuristic_table, shipped_experiments};
use crate::shell::shell_word;

/// Writes a commented experiment file to edit
#[derive(clap::Args)]
pub struct Args {
    /// The file is NAME.toml. A shipped experiment's name gives a copy of that one, mine.py the experiment that tunes that file, and any other a copy of quick
    #[arg(default_value = "experiment", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let path = crate::agent::path_in(&self.name).unwrap_or(Path::new(&self.name));
        let (file, text) = if heuristic_table::is_python(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (
                path.with_extension("toml").display().to_string(),
                shipped_experiments::text_for_python(&self.name, &name)?,
            )
        } else {
            let name = self.name.strip_suffix(".toml").unwrap_or(&self.name);
            (format!("{name}.toml"), shipped_text(name)?)
        };
        File::create_new(&file).and_then(|mut new| new.write_all(text.as_bytes())).map_err(|error| {
            match error.kind() {
                ErrorKind::AlreadyExists => {
                    Error::input(format!("{file} exists already")).help("it was left as it is: choose another name")
                }
                _ => Error::writing(Path::new(&file), &error),
            }
        })?;
        console::print(format_args!("Wrote {file}. Edit it, then run: tune2048 tune {}", shell_word(&file)))
    }
}

fn shipped_text(name: &str) -> Result<String> {
    let text = shipped_experiments::text(name).or(shipped_experiments::text(shipped_experiments::DEFAULT));
    let mut text = text.unwrap_or_default().to_owned();
    if shipped_experiments::from_document(&Document::parse(name, &text)?)?.recipe.is_some() {
        return Ok(text);
    }
    text += "\n# Every parameter. One that is left out is off, or neutral.\n";
    text.extend(parameters::ALL.iter().map(|parameter| format!("#   {:<20} {}\n", parameter.name, parameter.meaning)));
    Ok(text)
}
