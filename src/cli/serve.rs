//! `tune2048 serve`

use base::error::Result;
use base::units;

use super::{console, signals};
use crate::arena::Threads;
use crate::server::Server;

/// Serves the workbench, a page for this machine's browser: play, write a heuristic, see a search's tree, watch runs
#[derive(clap::Args)]
pub struct Args {
    /// The port on loopback; 0 takes any free one
    #[arg(long, value_name = "N", default_value = "2048")]
    port: u16,
    /// Threads for each run and measurement [default: all cores]
    #[arg(long, value_name = "N", value_parser = units::threads)]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let closing = signals::interrupt();
        let server = Server::bind(self.port, self.threads.unwrap_or_else(Threads::all_cores))?;
        console::print(server.address())?;
        console::say(
            "Open this address in a browser. Whoever has it can use the files under this folder. Ctrl-C ends it.",
        );
        for run in server.run(closing)? {
            console::say(format_args!("Saved a run. The page can resume it, as can: {}", run.resume_command()));
        }
        Ok(())
    }
}
