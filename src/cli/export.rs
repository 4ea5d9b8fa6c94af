//! `tune2048 export`

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use engine::heuristic::formula;
use engine::player::{Budget, PlayerSpec};
use players::{Choice, Chosen, NetworkFile};

use super::flags::SearchFlags;
use super::output::{self, Force};
use super::{console, export_network};
use crate::files::output::Kind;
use crate::folder::{Folder, evidence};
use crate::hand_in::{Course, HandIn, python_export};
use crate::player::{self, network_file};
use crate::report::RunView;

/// Keeps a run's champion as a weights file of its own, as plain Python, or as a whole agent for a course
#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a weights file or a shipped name
    weights: String,
    /// Write `evaluate(board)` for your own search: your own file with the tuned numbers, or the built-in terms
    #[arg(long)]
    python: bool,
    /// Write the evaluation and the search as one Python file for this course's skeleton
    #[arg(long, value_name = "COURSE", conflicts_with = "python", ignore_case = true)]
    agent: Option<Course>,
    /// The file to write [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Export Python that came inside weights, and that you have never named. Only for files that you trust
    #[arg(long)]
    run_python: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let choice = Choice { run_python: self.run_python, ..self.search.choice()? };
        let run = Folder::open(Path::new(&self.weights)).and_then(|folder| RunView::read(&folder));
        run.ok().and_then(|(view, _)| view.edit_of_best()).into_iter().for_each(console::warn);
        let opened = player::open(&self.weights, choice.grid_clues());
        opened.iter().filter_map(|opened| opened.chosen.player.network()).try_for_each(network_file::refuse_empty)?;
        if let Some(course) = self.agent {
            return self.write_agent(course, choice);
        }
        if choice.kind.is_some() || choice.budget.is_some() {
            let error = Error::input("only an agent has a player and a budget to choose");
            return Err(error.help("add --agent columbia or --agent zhaw, or leave those flags out"));
        }
        let mut opened = opened?;
        let player = &mut opened.chosen.player;
        player.python_mut().into_iter().for_each(|python| python.may_run |= self.run_python);
        choice.refuse_idle_grid([&*player])?;
        player::doubts(player).into_iter().for_each(console::warn);
        match (player.network(), &self.out) {
            _ if self.python => self.write_evaluation(&opened.chosen),
            (Some(network), Some(out)) => export_network::write(player, network, out, &self.force),
            (Some(_), None) => {
                console::say("This only names the network's table file, which a run may delete. --out copies it too.");
                console::print_exactly(&opened.toml)
            }
            (None, _) => {
                let (toml, left_out) = evidence::checked_copy(&self.weights, opened);
                left_out.into_iter().for_each(console::say);
                self.write_toml(&toml)
            }
        }
    }

    fn write_agent(&self, course: Course, choice: Choice) -> Result<()> {
        // A time in a weights file is the engine's, and says nothing of what the course allows.
        let time = if let Some(Budget::Time(time)) = choice.budget { Some(time) } else { None };
        let chosen = player::resolve_unchecked(&Choice { weights: Some(self.weights.clone()), ..choice.clone() })?;
        choice.refuse_idle_grid([&chosen.player])?;
        let hand_in = HandIn::new(&chosen.player, &self.weights, course, time)?;
        console::introduce(&chosen);
        player::doubts(&chosen.player).into_iter().for_each(console::warn);
        self.write(&hand_in.text, output::HAND_IN, chosen.player.network())?;
        hand_in.notes.iter().for_each(console::say);
        Ok(())
    }

    fn write_evaluation(&self, file: &Chosen) -> Result<()> {
        self.write(&python_export::source(&file.player)?, output::PYTHON, file.player.network())?;
        file.player
            .built_in()
            .map(|player| left_out_of_evaluation(&player.spec, file.is_specified))
            .into_iter()
            .for_each(console::say);
        Ok(())
    }

    fn write_toml(&self, toml: &str) -> Result<()> {
        let was_rewritten = !self.weights.ends_with(".py")
            && Path::new(&self.weights).is_file()
            && std::fs::read_to_string(&self.weights).is_ok_and(|original| !original.ends_with(toml));
        self.write(toml, output::WEIGHTS, None)?;
        if was_rewritten {
            console::say("Left out: all but the evaluation and the player, such as comments and evidence.");
        }
        Ok(())
    }

    /// `network` is the one of which the text holds a copy.
    fn write(&self, text: &str, kind: Kind, network: Option<&NetworkFile>) -> Result<()> {
        let Some(out) = &self.out else { return console::print_exactly(text) };
        let is_python = self.python || self.agent.is_some();
        if out.extension().is_some_and(|ending| ending == if is_python { "toml" } else { "py" }) {
            let error = Error::input(format!("{} is no name for this export", out.display()));
            return Err(error.help("with --python or --agent end it in .py, and without, in .toml"));
        }
        self.force.output(out, kind).holding(network).claim_and_write(text)?;
        console::say(format_args!("Wrote {}", out.display()));
        Ok(())
    }
}

fn left_out_of_evaluation(spec: &PlayerSpec, is_specified: bool) -> String {
    let player = if is_specified { format!(" ({spec})") } else { String::new() };
    let names: Vec<_> =
        spec.weights.iter().map(|(name, _)| name).filter(|name| !formula::is_part_of_a_term(name)).collect();
    let parameters = match names.is_empty() {
        true => String::new(),
        false => format!(" and its parameters {}, without which these weights may play much worse", names.join(", ")),
    };
    format!(
        "This is only evaluate(). Left out: the search{player}{parameters}.\n\
         For a whole player, use --agent columbia or --agent zhaw in place of --python."
    )
}
