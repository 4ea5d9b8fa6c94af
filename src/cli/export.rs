//! `tune2048 export`

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use engine::heuristic::formula;
use engine::player::PlayerSpec;
use players::{Choice, Chosen, NetworkFile, is_python};

use super::flags::SearchFlags;
use super::output::{self, Force};
use super::{console, export_network};
use crate::files::output::Kind;
use crate::folder::{Folder, evidence};
use crate::hand_in::python_export::{self, File};
use crate::hand_in::{Course, HandIn};
use crate::player::{self, network_file};
use crate::report::RunView;
use crate::system::shell::shell_word;
use crate::system::text_file::read_bytes;

/// Keeps a run's champion as a weights file of its own, as plain Python, or as a whole agent for a course
#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, a weights file or a shipped name
    weights: String,
    /// Write your own file with only its numbers changed, or else the built-in terms as `evaluate(board)`
    #[arg(long)]
    python: bool,
    /// Write the evaluation and the search as one Python file for this course's skeleton
    #[arg(long, value_name = "COURSE", conflicts_with = "python", ignore_case = true)]
    agent: Option<Course>,
    /// The file to write, or a folder if the tuned numbers are in modules beside your file [default: print it]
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
        let chosen = player::resolve_unchecked(&Choice { weights: Some(self.weights.clone()), ..choice.clone() })?;
        choice.refuse_idle_grid([&chosen.player])?;
        let hand_in = HandIn::new(&chosen.player, &self.weights, course, &choice)?;
        let chosen = Chosen { player: hand_in.player, ..chosen };
        console::introduce(&chosen);
        player::doubts(&chosen.player).into_iter().for_each(console::warn);
        self.write(&hand_in.text, output::HAND_IN, chosen.player.network())?;
        hand_in.notes.iter().for_each(console::say);
        Ok(())
    }

    fn write_evaluation(&self, chosen: &Chosen) -> Result<()> {
        let player = &chosen.player;
        let files = python_export::files(player)?;
        player.python().into_iter().flat_map(player::edited_files).for_each(|file| {
            console::warn(format!(
                "{file} has been edited since it was tuned, and this export is the earlier code, without those edits. \
                 To keep them, tune the edited file with --from {}",
                shell_word(&self.weights)
            ));
        });
        let tuned: Vec<&File> = files.iter().filter(|file| file.is_tuned).collect();
        let is_named =
            |file: &File| self.out.as_ref().and_then(|out| out.file_name()).is_some_and(|it| *it == *file.name);
        let is_in_first = matches!(tuned[..], [only] if only.name == files[0].name);
        let is_folder = |out: &&PathBuf| match is_in_first {
            true => out.is_dir() && files.len() > 1,
            false => out.is_dir() || !out.exists() && !is_python(out),
        };
        match (self.out.as_ref().filter(is_folder), &tuned[..]) {
            (Some(folder), _) => self.write_folder(folder, &files)?,
            // A module under another name would not be imported.
            (None, [only]) if is_in_first || is_named(only) => {
                self.write(&only.bytes, output::PYTHON, player.network())?
            }
            (None, _) => {
                let names: Vec<&str> = tuned.iter().map(|file| &*file.name).collect();
                let error = Error::input(format!("the tuned numbers are in {}", names.join(" and ")));
                return Err(
                    error.help(format!("to write {} with its modules, name a folder: --out tuned", files[0].name))
                );
            }
        }
        if let Some(own) = player.python().filter(|own| files.iter().all(|file| python_export::is_as_typed(own, file)))
        {
            console::say(format_args!("No number differs from those of {}.", own.name()));
        }
        let player = player.built_in().filter(|it| !it.heuristic().is_some_and(players::Heuristic::is_in_an_agent));
        player.map(|it| left_out_of_evaluation(&it.spec, chosen.is_specified)).into_iter().for_each(console::say);
        Ok(())
    }

    /// Writes none of the files if one of them is refused.
    fn write_folder(&self, folder: &Path, files: &[File]) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
        let is_new = |file: &&File| read_bytes(&folder.join(&file.name)).map_or(true, |old| old != file.bytes);
        let claim = |file: &File| self.force.output(&folder.join(&file.name), output::PYTHON).claim();
        let new: Vec<&File> = files.iter().filter(is_new).collect();
        let outputs = new.iter().copied().map(claim).collect::<Result<Vec<_>>>()?;
        outputs.iter().zip(new).try_for_each(|(output, file)| output.write(&file.bytes))?;
        let names: Vec<&str> = files.iter().map(|file| &*file.name).collect();
        console::say(format_args!("Wrote {} into {}", names.join(", "), folder.display()));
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
    fn write(&self, text: impl AsRef<[u8]>, kind: Kind, network: Option<&NetworkFile>) -> Result<()> {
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
