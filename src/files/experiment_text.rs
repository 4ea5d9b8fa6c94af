//! An experiment written out: for the run folder, and to tell whether it has changed.

use std::path::PathBuf;
use std::time::Duration;

use base::parameter::{Scale, Values};
use base::units;
use tuner::optimizer::Dimension;

use super::experiment_file::FORMAT;
use super::ladder;
use crate::experiment::{Experiment, Program, Stop, Subject};
use crate::files::document::{key_literal, literal, quoted};
use crate::files::weights_file::{self, COMMAND_KIND};

impl Experiment {
    /// The keys of `[player]`, here and in the weights file.
    pub fn player_lines(&self, values: &Values) -> String {
        match &self.subject {
            Subject::BuiltIn(spec) => weights_file::player_lines(&spec.with(values)),
            Subject::Program(program) => {
                let words: Vec<String> = program.command.iter().map(|word| quoted(word)).collect();
                format!("kind = {}\ncommand = [{}]\n", quoted(COMMAND_KIND), words.join(", "))
            }
        }
    }

    /// With every default filled in.
    pub fn to_toml(&self) -> String {
        let parent = self.parent.as_ref().map(|parent| format!("parent = {}\n", quoted(parent))).unwrap_or_default();
        let mut text = format!("format = {FORMAT}\n{parent}\n[player]\n{}", self.player_lines(&Values::default()));
        if let Subject::Program(Program { directory, timeout, .. }) = &self.subject {
            text += &format!("directory = {}\n", quoted(&directory.to_string_lossy()));
            text += &format!("timeout = {}\n", quoted(&units::exact_duration(*timeout)));
        }
        let amount = |amount: Option<u64>| amount.map_or(quoted("auto"), |amount| amount.to_string());
        text += &format!("\n[search]\nmethod = \"{}\"\nobjective = \"{}\"\n", self.method.name(), self.objective);
        text += &format!(
            "seed = {}\npopulation = {}\ngames = {}\n",
            self.seed.0,
            amount(self.population),
            amount(self.games)
        );
        let drills = if self.drills { quoted("auto") } else { "false".to_owned() };
        let ladder = self.ladder.as_deref().map_or(quoted("auto"), ladder::to_toml);
        text += &format!("step = {}\ndrills = {drills}\nladder = {ladder}\n\n[stop]\n", literal(self.step));
        text.extend(self.stop.after.map(|after| format!("after = \"{}\"\n", units::exact_duration(after))));
        text.extend(self.stop.generations.map(|generations| format!("generations = {generations}\n")));
        text += &format!("\n[parameters]\n{}", weights_file::value_lines(&self.fixed));
        for (name, Dimension { start, min, max, scale }) in &self.tuned {
            let [start, min, max] = [start, min, max].map(|number| literal(*number));
            let scale = if *scale == Scale::Log { "log" } else { "linear" };
            text += &format!(
                "{} = {{ start = {start}, min = {min}, max = {max}, scale = \"{scale}\" }}\n",
                key_literal(name)
            );
        }
        text
    }

    /// The lines that make this run what it is. When it stops, where its program is and how long that may take do not.
    pub fn identity(&self) -> Vec<String> {
        let mut plain = Self { stop: Stop::default(), ..self.clone() };
        if let Subject::Program(program) = &mut plain.subject {
            (program.directory, program.timeout) = (PathBuf::new(), Duration::ZERO);
        }
        // A checkpoint need not know a key that is left to the tuner.
        let is_silent = |line: &str| ["", "drills = \"auto\"", "ladder = \"auto\""].contains(&line);
        plain.to_toml().lines().filter(|line| !is_silent(line)).map(str::to_owned).collect()
    }

    /// How this differs from an earlier [`Experiment::identity`].
    pub fn changes_since(&self, old: &[String]) -> Vec<String> {
        let new = self.identity();
        let only_in = |these: &[String], those: &[String], when: &str| {
            these.iter().filter(|line| !those.contains(line)).map(|line| format!("{when} {line}")).collect::<Vec<_>>()
        };
        [only_in(old, &new, "was:"), only_in(&new, old, "now:")].concat()
    }
}
