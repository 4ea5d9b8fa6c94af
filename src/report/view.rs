//! A run as its readers see it, and the verdict on it in words.

use base::error::Result;
use base::units::{counted, rough_duration};
use tuner::stats::{Gain, Verdict};

use crate::experiment::{Experiment, Subject};
use crate::files::event::{Champion, Reason};
use crate::files::{Folder, History};

pub struct RunView {
    pub folder: Folder,
    pub experiment: Experiment,
    pub history: History,
    /// The text of `best.toml`.
    pub best: String,
    pub running: bool,
}

impl RunView {
    /// Also gives a warning if lines of the log were damaged.
    pub fn read(folder: &Folder) -> Result<(Self, Option<String>)> {
        let running = folder.is_running();
        let (history, warning) = History::read(folder)?;
        let best = std::fs::read_to_string(folder.best()).unwrap_or_default();
        Ok((Self { folder: folder.clone(), experiment: folder.experiment()?, history, best, running }, warning))
    }

    pub fn champion(&self) -> Option<&Champion> {
        self.history.champions.last()
    }

    pub fn state(&self) -> &'static str {
        match self.history.ending {
            Some(Reason::Finished) => "finished",
            Some(Reason::Interrupted) => "interrupted",
            Some(Reason::Failed) => "stopped by a failure",
            None if self.running => "running",
            None => "stopped without warning",
        }
    }

    /// The verdict in a few words.
    pub fn headline(&self) -> String {
        let Some(champion) = self.champion().filter(|champion| champion.evidence.estimate.games > 0) else {
            return "Nothing has been measured yet: best.toml holds the starting weights.".to_owned();
        };
        match champion.over_start.map(|gain| (gain.verdict(), 100.0 * gain.gain / gain.base)) {
            None if champion.closing && self.history.generation == 0 => {
                "There was no time for one generation, so best.toml holds the starting weights.".to_owned()
            }
            None if champion.closing => "Nothing beat the starting weights, so best.toml holds them.".to_owned(),
            None => "Nothing has beaten the starting weights yet, so best.toml holds them.".to_owned(),
            Some((Verdict::Stronger, percent)) if percent.is_finite() && percent > 0.0 => {
                format!(
                    "It worked: the tuned player is {percent:.*}% stronger than its start.",
                    usize::from(percent < 10.0)
                )
            }
            Some((Verdict::Stronger, _)) => "It worked: the tuned player is stronger than its start.".to_owned(),
            Some((Verdict::Undecided, _)) => {
                "No gain is proven: the tuned player is within noise of its start.".to_owned()
            }
            Some((Verdict::Weaker, _)) => {
                "The tuned player measures weaker than its start: give the run more time.".to_owned()
            }
        }
    }

    /// The figures behind the verdict, each with its name.
    pub fn findings(&self) -> Vec<(String, String)> {
        let judged = |gain: &Gain| match (gain.text(gain.base + gain.gain), gain.verdict()) {
            (None, _) => "not known".to_owned(),
            (Some(gain), Verdict::Stronger) => format!("{gain}: stronger"),
            (Some(gain), Verdict::Weaker) => format!("{gain}: weaker"),
            (Some(gain), Verdict::Undecided) => format!("{gain}: within noise"),
        };
        let (mut findings, label) = (Vec::new(), self.experiment.objective.label());
        if let Some(champion) = self.champion() {
            findings.push(("Champion".to_owned(), format!("{label} {}", champion.evidence.estimate)));
            if let Some(gain) = &champion.over_start {
                findings.push(("Start".to_owned(), format!("{label} {}", champion.start.estimate)));
                findings.push(("Over the start".to_owned(), judged(gain)));
            }
            if let Some(shipped) = &champion.shipped {
                findings.push((format!("Shipped {}", shipped.name), format!("{label} {}", shipped.estimate)));
                findings.push(("Over the shipped".to_owned(), judged(&shipped.over_shipped)));
            }
        }
        if let Some((rung, end)) = self.experiment.rung_after(self.history.generation) {
            let (budget, player) = (rung.budget, &self.experiment.subject);
            let finding = format!(
                "tuning is at {budget} up to generation {end}, and has not reached {player}; until then only the end of a run picks a champion"
            );
            findings.push(("Ladder".to_owned(), finding));
        }
        let counters = self.history.counters;
        let drills = (counters.drills > 0).then(|| format!(" and {}", counted(counters.drills, "drill")));
        let work = format!(
            "{}, {}{}, in {} of work ({} of CPU time in games)",
            counted(self.history.generation, "generation"),
            counted(counters.games.saturating_sub(counters.drills), "game"),
            drills.unwrap_or_default(),
            rough_duration(counters.seconds),
            rough_duration(counters.cpu_seconds)
        );
        findings.push(("Run".to_owned(), format!("{}: {work}", self.state())));
        findings
    }

    /// The headline and the findings, for a terminal.
    pub fn verdict(&self) -> String {
        let findings = self.findings();
        let width = findings.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        findings.iter().fold(self.headline(), |text, (name, finding)| format!("{text}\n  {name:width$}  {finding}"))
    }

    /// An outside program has no command of ours that plays it.
    pub fn play_command(&self) -> Option<String> {
        matches!(self.experiment.subject, Subject::BuiltIn(_))
            .then(|| format!("tune2048 play --weights {}", self.folder.word()))
    }

    /// What `tune --json` and `log --json` print.
    pub fn json(&self) -> serde_json::Value {
        let (champion, counters) = (self.champion(), self.history.counters);
        let over_start = champion.and_then(|champion| champion.over_start);
        serde_json::json!({
            "run": self.folder.path().to_string_lossy(),
            "best": self.folder.best().to_string_lossy(),
            "state": self.state(),
            "objective": self.experiment.objective.to_string(),
            "generations": self.history.generation,
            "games": counters.games,
            "drills": counters.drills,
            "seconds": counters.seconds,
            "cpu_seconds": counters.cpu_seconds,
            "verdict": over_start.map_or(Verdict::Undecided, |gain| gain.verdict()),
            "weights": champion.map_or(self.experiment.start_values(), |champion| champion.weights.clone()),
            "champion": champion.map(|champion| champion.evidence.estimate),
            "start": champion.map(|champion| champion.start.estimate),
            "over_start": over_start,
            "shipped": champion.and_then(|champion| champion.shipped.as_ref()),
        })
    }
}
