//! `tune2048 export`

use std::path::PathBuf;

use super::console;
use crate::error::{Error, Result};
use crate::heuristic::python;
use crate::player::weights_file::WeightsFile;

/// Keeps a run's champion as a weights file of its own, or as plain Python
#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a weights file or a shipped name
    weights: String,
    /// Write `evaluate(board)` for your own search, with no imports beyond the standard library
    #[arg(long)]
    python: bool,
    /// The file to write [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (file, toml) = WeightsFile::open(&self.weights)?;
        if self.python && (file.for_program || file.weights.is_empty()) {
            let error = Error::input(format!("{} holds no weights of the built-in evaluation", self.weights));
            return Err(error.mend("leave out --python to keep it as TOML"));
        }
        let text = if self.python { python::source(&file.weights) } else { toml };
        let Some(out) = self.out else { return console::print(text.trim_end()) };
        if self.python && out.extension().is_some_and(|ending| ending == "toml") {
            return Err(Error::input(format!("{} is no name for a Python file", out.display())).mend("end it in .py"));
        }
        std::fs::write(&out, text).map_err(|error| Error::writing(&out, &error))?;
        console::say(format_args!("Wrote {}", out.display()));
        Ok(())
    }
}
