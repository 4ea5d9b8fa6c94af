//! What a run of a student's whole file shows of that file itself, beside what it shows of the engine.

use std::path::Path;

use base::units::{counted, rough_duration};
use players::{Heuristic, Loader, PlayerKind};
use serde::Serialize;
use tuner::stats::{Gain, MIN_GAMES, Verdict};

use super::RunView;
use super::quotable::{QuotedEstimate, QuotedGain};
use super::run_page::objective_flag;
use super::view::{State, judged};
use crate::folder::best::Holding;
use crate::folder::event::Reason;
use crate::folder::proof::{Proof, ProofEnding, ProofGames, ProofResult};
use crate::player::Disk;
use crate::system::shell::shell_word;

pub struct OwnAgent<'a> {
    view: &'a RunView,
    heuristic: &'a Heuristic,
    /// Only if it is about the player that the folder holds now.
    proof: Option<&'a Proof>,
}

/// `agent` in the run's JSON.
#[derive(Serialize)]
pub struct OwnAgentJson {
    file: String,
    verdict: Verdict,
    ending: Option<ProofEnding>,
    /// Why it has not played.
    skipped: Option<String>,
    before: Option<QuotedEstimate>,
    after: Option<QuotedEstimate>,
    gain: Option<QuotedGain>,
    forfeits: Option<[u64; 2]>,
    seconds: Option<f64>,
    settle: Option<String>,
}

impl<'a> OwnAgent<'a> {
    /// `None` unless the run's heuristic stands in an agent.
    pub fn of(view: &'a RunView) -> Option<Self> {
        let heuristic = view.experiment.player.heuristic().filter(|heuristic| heuristic.is_in_an_agent())?;
        let is_current =
            |proof: &&Proof| view.holding == Holding::Champion && proof.weights == view.published_weights();
        Some(Self { view, heuristic, proof: view.proof.as_ref().filter(is_current) })
    }

    fn name(&self) -> &str {
        self.heuristic.python.name()
    }

    fn games(&self) -> Option<&'a ProofGames> {
        self.proof?.games()
    }

    pub fn verdict(&self) -> Verdict {
        self.proof.map_or(Verdict::Undecided, Proof::verdict)
    }

    /// `in_the_engine` is the champion's gain over the start.
    pub fn headline(&self, in_the_engine: Option<Gain>) -> String {
        let claim = |gain: Option<Gain>| match gain.map(|gain| (gain.verdict(), gain.percent())) {
            Some((Verdict::Stronger, Some(percent))) => {
                let decimals = usize::from(percent < 10.0);
                format!("the tuned numbers are {percent:.decimals$}% stronger")
            }
            Some((Verdict::Stronger, None)) => "the tuned numbers are stronger".to_owned(),
            Some((Verdict::Weaker, _)) => "the tuned numbers are weaker".to_owned(),
            Some((Verdict::Undecided, _)) | None => "no gain is proven".to_owned(),
        };
        let opening = if self.verdict() == Verdict::Stronger { "It worked. " } else { "" };
        let in_the_agent = match self.games() {
            Some(games) => format!("In {} itself, {}", self.name(), claim(Some(games.gain))),
            None => format!("{} itself has not played", self.name()),
        };
        format!("{opening}{in_the_agent}. In the engine, {}.", claim(in_the_engine))
    }

    pub fn findings(&self) -> Vec<(String, String)> {
        let label = self.view.experiment.objective.label();
        let mut findings = vec![("In the agent", self.account())];
        if let Some(games) = self.games().filter(|games| games.gain.gain_ci95.is_some()) {
            findings.push(("Agent, after", format!("{label} {}", games.after)));
            findings.push(("Agent, before", format!("{label} {}", games.before)));
            findings.extend(judged(games.gain, games.after.mean).map(|gain| ("Agent's gain", gain)));
        }
        if let Some(ProofGames { forfeits: [before, after], first_forfeit: Some(first), .. }) = self.games() {
            let text = format!("{before} before and {after} after, which count with their score so far ({first})");
            findings.push(("Forfeits", text));
        }
        findings.into_iter().map(|(name, finding)| (name.to_owned(), finding)).collect()
    }

    /// How its games have gone, or why there are none.
    fn account(&self) -> String {
        let name = self.name();
        let resume = self.view.folder.resume_command();
        let games = match self.proof.map(|proof| &proof.result) {
            Some(ProofResult::Played(games)) => games,
            Some(ProofResult::Skipped(reason)) => return format!("{name} has not played: {reason}"),
            None if self.view.running => return format!("{name} plays once the tuning is over"),
            None if self.view.state() == State::Ended(Reason::Finished) && self.view.holding == Holding::Champion => {
                return format!("{name} has not played with these numbers; `{resume}` has it play");
            }
            None => return format!("{name} has not played with these numbers"),
        };
        let each = games.before.games.min(games.after.games);
        let time = rough_duration(games.seconds);
        let played = format!("{name} played {} a side under Python, in {time}", counted(each, "game"));
        match games.ending {
            ProofEnding::Decided | ProofEnding::AllGames => played,
            ProofEnding::SameGames => format!("{played}, and the numbers changed none of them"),
            ProofEnding::Interrupted => format!("{played}, until it was interrupted; `{resume}` goes on from them"),
            ProofEnding::OutOfTime if each == 0 => {
                format!("{name} is too slow: it finished no pair of games in {time}")
            }
            ProofEnding::OutOfTime if each < MIN_GAMES => {
                format!("{played}: too few, as an interval takes {MIN_GAMES}")
            }
            ProofEnding::OutOfTime => format!("{played}, which was all its time"),
        }
    }

    /// `None` if nothing is left open.
    pub fn settle_command(&self) -> Option<String> {
        let ending = self.games().map(|games| games.ending);
        let is_tuned = self.view.published_weights() != self.view.experiment.start_values();
        if self.verdict() != Verdict::Undecided || ending == Some(ProofEnding::SameGames) || !is_tuned {
            return None;
        }
        self.view.experiment.player_of(&self.view.published()).own_agent(self.name()).ok()?;
        let file = Path::new(&self.heuristic.python.file);
        // Once the file is edited or gone, only the run itself has the agent as it was before.
        let is_unchanged = Disk.read_python(file).is_ok_and(|now| now.source == self.heuristic.python.source);
        if !is_unchanged && !self.proof.is_some_and(Proof::is_closed) {
            return Some(format!("{} --proof 1h", self.view.folder.resume_command()));
        }
        let file = std::env::current_dir().ok().and_then(|here| file.strip_prefix(here).ok()).unwrap_or(file);
        let [after, before] =
            [self.view.folder.path(), file].map(|path| shell_word(format!("{}:{}", PlayerKind::Agent, path.display())));
        let more = if ending == Some(ProofEnding::AllGames) { " --games 20000" } else { "" };
        Some(format!("tune2048 compare {before} {after}{}{more}", objective_flag(self.view)))
    }

    pub fn json(&self) -> OwnAgentJson {
        let games = self.games();
        OwnAgentJson {
            file: self.heuristic.python.file.clone(),
            verdict: self.verdict(),
            ending: games.map(|games| games.ending),
            skipped: match self.proof.map(|proof| &proof.result) {
                Some(ProofResult::Skipped(reason)) => Some(reason.clone()),
                _ => None,
            },
            before: games.map(|games| games.before.into()),
            after: games.map(|games| games.after.into()),
            gain: games.map(|games| games.gain.into()),
            forfeits: games.map(|games| games.forfeits),
            seconds: games.map(|games| games.seconds),
            settle: self.settle_command(),
        }
    }
}
