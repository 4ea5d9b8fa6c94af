//! `tune2048 solve`

use base::error::Result;
use base::rules::Rules;

use super::console::{self, Console};
use super::flags::{RulesFlags, RunFlags};
use crate::analysis::exact;
use crate::player::solutions;
use crate::report::prospect;

/// Finds perfect play on a board of up to nine cells, such as 3x3, and keeps it for the player `perfect`
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let rules = self.rules.named().over(Rules::USUAL);
        let solution = exact::solve(rules, self.run.threads(), &mut Console::new())?;
        let file = solutions::path(rules).ok().filter(|file| file.is_file());
        if self.run.json {
            return console::print(prospect::solution_json(rules, &solution, file));
        }
        console::print(prospect::solution_text(rules, &solution))?;
        file.iter().try_for_each(|file| console::print(format_args!("\nKept in {}", file.display())))?;
        console::print(format_args!("Next:  tune2048 eval --exact{}", rules.named().flags()))
    }
}
