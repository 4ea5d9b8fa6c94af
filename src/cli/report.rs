//! `tune2048 report`

use std::path::PathBuf;

use base::error::Result;
use base::rules::NamedRules;

use super::console;
use super::output::{self, Force};
use crate::files::recording::Recording;
use crate::folder::Folder;
use crate::report::{RunView, replay_page, run_page};

/// Writes one offline HTML page about runs, or a replay of a recorded game
#[derive(clap::Args)]
pub struct Args {
    /// Runs' folders, which are overlaid; or one file from `play --record`
    #[arg(required = true, value_name = "RUN")]
    sources: Vec<PathBuf>,
    /// The page [default: report.html in the run's folder, or here for several runs; a game's name with .html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (page, out) = match &self.sources[..] {
            [game] if game.is_file() && Folder::open(game).is_err() => {
                let (recording, warning) = Recording::read(game, NamedRules::default())?;
                warning.into_iter().for_each(console::warn);
                let name = game.file_name().unwrap_or_default().to_string_lossy();
                let out = self.out.unwrap_or(output::replay_of(game));
                (replay_page(&name, &recording, None), self.force.output(&out, output::REPLAY))
            }
            runs => {
                let read = |path: &PathBuf| {
                    let (view, warnings) = RunView::read(&Folder::open(path)?)?;
                    warnings.into_iter().for_each(console::warn);
                    Ok(view)
                };
                let views: Vec<RunView> = runs.iter().map(read).collect::<Result<_>>()?;
                let out = match (&self.out, &views[..]) {
                    (None, [view]) => self.force.output(&view.folder.report(), output::REPORT),
                    (out, _) => self.force.output(out.as_deref().unwrap_or("report.html".as_ref()), output::REPORT),
                };
                (run_page(&views), out)
            }
        };
        let out = out.claim()?;
        out.write(page)?;
        console::print(format_args!("Wrote {}", out.path().display()))
    }
}
