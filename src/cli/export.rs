//! `tune2048 export`

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use engine::player::Heuristic;

use super::{console, output};
use crate::files::python_export;
use crate::files::weights_file::{BEST, WeightsFile};
use crate::heuristic::Loaded;

/// Keeps a run's champion as a weights file of its own, or as plain Python
#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a weights file or a shipped name
    weights: String,
    /// Write `evaluate(board)` for your own search: your own file with the tuned numbers, or the built-in terms
    #[arg(long)]
    python: bool,
    /// The file to write [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (file, toml) = WeightsFile::open(&self.weights)?;
        if self.python && (file.for_program || !file.has_an_evaluation()) {
            let error = Error::input(format!("{} holds no evaluation of boards", self.weights));
            return Err(error.help("leave out --python to keep it as TOML"));
        }
        let text = if self.python { python_export::source(&file.weights, file.heuristic.as_ref())? } else { toml };
        let Some(out) = self.out else { return console::print_exactly(&text) };
        if out.extension().is_some_and(|ending| ending == if self.python { "toml" } else { "py" }) {
            let error = Error::input(format!("{} is no name for this export", out.display()));
            return Err(error.help("with --python end it in .py, and without, in .toml"));
        }
        // Only an earlier export is replaced: not an experiment, a run's champion or the user's own code.
        let is_earlier = |old: String| match self.python {
            true => match &file.heuristic {
                Some(heuristic) => old.is_empty() || old == text || is_tuned_copy(&old, &out, heuristic),
                None => old.is_empty() || old.lines().next() == text.lines().next(),
            },
            false => {
                old.is_empty()
                    || (!out.ends_with(BEST)
                        && WeightsFile::open(&out.to_string_lossy()).is_ok_and(|(_, toml)| old.ends_with(&toml)))
            }
        };
        if out.is_file() && !std::fs::read_to_string(&out).is_ok_and(is_earlier) {
            return Err(output::refusal(&out));
        }
        output::write(&out, text)?;
        console::say(format_args!("Wrote {}", out.display()));
        Ok(())
    }
}

/// Whether a file differs from the heuristic's source only in its numbers, and is not the user's original.
fn is_tuned_copy(text: &str, path: &Path, heuristic: &Heuristic) -> bool {
    let skeleton = |source: &str| {
        let script = Loaded::parse(&Heuristic { source: source.to_owned(), ..heuristic.clone() }).ok()?;
        let alike: Vec<_> = script.constants().iter().map(|constant| (constant.name.as_str(), 0.125)).collect();
        script.with_values(&alike).ok()
    };
    !path.ends_with(heuristic.name()) && skeleton(text).is_some_and(|text| Some(text) == skeleton(&heuristic.source))
}
