//! `tune2048 init`

use std::path::Path;

use base::error::Result;
use base::rules::NamedRules;
use engine::heuristic::parameters;
use players::document::Document;
use players::{Agent, Choice, GridClues, Player, is_python};
use toml_edit::{DocumentMut, Table};

use super::console::{self, Console};
use super::flags::{GridFlag, RulesFlags};
use super::output::Force;
use crate::analysis::matching::{self, USUAL_TIME};
use crate::arena::Threads;
use crate::experiment::{for_python, shipped};
use crate::files::output::Kind;
use crate::player;
use crate::system::shell::shell_word;

/// Writes a commented experiment file to edit
#[derive(clap::Args)]
pub struct Args {
    /// The file is NAME.toml. A shipped experiment's name gives a copy of that one, mine.py the experiment that tunes that file, and any other a copy of quick
    #[arg(default_value = "experiment", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: String,
    #[command(flatten)]
    grid: GridFlag,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rules: RulesFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let path = Agent::path_in(&self.name).unwrap_or(Path::new(&self.name));
        let choice = Choice {
            grid: self.grid.form,
            function: self.grid.function.clone(),
            course: self.grid.course.clone(),
            rules: self.rules.named(),
            ..Choice::default()
        };
        let clues = choice.grid_clues();
        let is_heuristic = is_python(path) && path == Path::new(&self.name);
        let own =
            is_heuristic.then(|| player::open_python(&self.name, clues).map(|chosen| chosen.player)).transpose()?;
        Choice { course: None, ..choice.clone() }.refuse_idle_grid(own.iter())?;
        own.iter().flat_map(player::doubts).for_each(console::warn);
        let (file, text) = if is_python(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let mut text = shipped::text_for_python(&self.name, &name, clues)?;
            if let Some(player) = own.as_ref().and_then(Player::built_in)
                && let Some(matched) = matching::of(player, USUAL_TIME, Threads::all_cores(), &mut Console::new())?
            {
                text = for_python::with_search(&text, matched.search, matched.agreement);
            }
            (path.with_extension("toml").display().to_string(), text)
        } else {
            let name = self.name.strip_suffix(".toml").unwrap_or(&self.name);
            (format!("{name}.toml"), with_rules(shipped_text(name)?, choice.rules)?)
        };
        self.force.output(Path::new(&file), Kind::FOR_EDITING).claim()?.write(text)?;
        console::print(format_args!("Wrote {file}. Edit it, then run: tune2048 tune {}", shell_word(&file)))
    }
}

fn with_rules(text: String, named: NamedRules) -> Result<String> {
    let own = players::rules::read(&Document::parse("experiment", &text)?)?;
    let table = |rules| DocumentMut::from(players::rules::write(rules).into_iter().collect::<Table>()).to_string();
    let (old, new) = (table(own), table(named.over(own)));
    Ok(if old == new { text } else { format!("{}\n{new}", text.replacen(&old, "", 1)) })
}

fn shipped_text(name: &str) -> Result<String> {
    let text = shipped::text(name).or(shipped::text(shipped::DEFAULT));
    let mut text = text.unwrap_or_default().to_owned();
    if shipped::from_document(&Document::parse(name, &text)?, GridClues::default())?.recipe().is_some() {
        return Ok(text);
    }
    text += "\n# Every parameter. One that is left out is off, or neutral.\n";
    text.extend(parameters::ALL.iter().map(|parameter| format!("#   {:<20} {}\n", parameter.name, parameter.meaning)));
    Ok(text)
}
