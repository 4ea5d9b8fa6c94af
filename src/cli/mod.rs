//! The command line: one file a command. Only the front ends print.

mod ablate;
mod advice;
mod bench;
#[cfg(feature = "browser")]
mod browser;
mod check;
mod check_network;
mod compare;
mod console;
mod contest;
mod csv_file;
mod endgames;
mod eval;
mod export;
mod export_network;
mod flags;
mod hint;
mod init;
mod log;
mod output;
mod play;
mod report;
mod review;
mod serve;
mod signals;
mod solve;
mod sweep;
mod tune;

use std::ffi::OsString;

use base::error::{Cause, Result};
use clap::{CommandFactory, Parser, Subcommand};

/// Tunes the weights of a 2048 player, and gives evidence of the gain.
#[derive(Parser)]
#[command(name = "tune2048", bin_name = "tune2048", version, max_term_width = 110, after_help = FIRST_STEPS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const FIRST_STEPS: &str = "\
First steps:
  tune2048 tune                          tune for a minute and a half, into runs/quick
  tune2048 play --weights runs/quick     watch the tuned player
  tune2048 log runs/quick                see how the run went
  tune2048 tune mine.py                  tune the numbers of your own evaluate(grid)
  tune2048 serve                         do all this in the browser";

#[derive(Subcommand)]
enum Command {
    Tune(tune::Args),
    Init(init::Args),
    Check(check::Args),
    Play(play::Args),
    Review(review::Args),
    Eval(eval::Args),
    Compare(compare::Args),
    Ablate(ablate::Args),
    Sweep(sweep::Args),
    Hint(hint::Args),
    Log(log::Args),
    Report(report::Args),
    Export(export::Args),
    Endgames(endgames::Args),
    Solve(solve::Args),
    Serve(serve::Args),
    #[cfg(feature = "browser")]
    Browser(browser::Args),
    Bench(bench::Args),
    /// Prints a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Tune(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Ablate(args) => args.run(),
            Self::Sweep(args) => args.run(),
            Self::Hint(args) => args.run(),
            Self::Log(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Endgames(args) => args.run(),
            Self::Solve(args) => args.run(),
            Self::Serve(args) => args.run(),
            #[cfg(feature = "browser")]
            Self::Browser(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "tune2048", &mut script);
                console::print(String::from_utf8_lossy(&script))
            }
        }
    }
}

/// Runs the command line, whose first argument is the program's name, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments.into_iter().map(hint::shield_board)) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    signals::survive_a_file_limit();
    let Err(error) = cli.command.run() else { return 0 };
    let status = match error.cause() {
        Cause::ReaderGone => return 0,
        Cause::Interrupted => return 130,
        Cause::Input | Cause::Unreadable => 2,
        Cause::Failure => 1,
    };
    console::show_error(&error);
    status
}
