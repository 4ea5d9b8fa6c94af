//! `tune2048 report`

use std::path::PathBuf;

use base::error::Result;

use super::{console, output};
use crate::files::Folder;
use crate::files::recording::Recording;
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
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (page, default) = match &self.sources[..] {
            [game] if game.is_file() && Folder::open(game).is_err() => {
                let (recording, warning) = Recording::read(game)?;
                warning.into_iter().for_each(console::warn);
                let name = game.file_name().unwrap_or_default().to_string_lossy();
                (replay_page(&name, &recording, None), output::replay_of(game))
            }
            runs => {
                let read = |path: &PathBuf| {
                    let (view, warnings) = RunView::read(&Folder::open(path)?)?;
                    warnings.into_iter().for_each(console::warn);
                    Ok(view)
                };
                let views: Vec<RunView> = runs.iter().map(read).collect::<Result<_>>()?;
                (run_page(&views), if let [view] = &views[..] { view.folder.report() } else { "report.html".into() })
            }
        };
        let out = self.out.unwrap_or(default);
        output::check_page(&out, &self.sources)?;
        output::write(&out, page)?;
        console::print(format_args!("Wrote {}", out.display()))
    }
}
