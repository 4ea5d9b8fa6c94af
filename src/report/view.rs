//! A run as its readers see it, and the verdict on it in words.

use std::fmt;

use base::error::Result;
use base::parameter::Values;
use base::units::{counted, readable, rough_duration, significant};
use players::Player;
use players::discovered::DiscoveredTerm;
use solver::perfect::can_be_solved;
use tuner::Contender;
use tuner::stats::{Estimate, Gain, MIN_GAMES, Verdict};

use super::own_agent::OwnAgent;
use super::run_json::RunJson;
use super::{Quotable, json, run_table, tuned_file};
use crate::experiment::{Experiment, Recipe};
use crate::folder::best::{self, Holding};
use crate::folder::event::{Champion, Reason};
use crate::folder::proof::Proof;
use crate::folder::{Folder, History};
use crate::player::solutions;

pub struct RunView {
    pub folder: Folder,
    pub experiment: Experiment,
    pub history: History,
    /// The text of `best.toml`.
    pub best: String,
    /// Whether that is what the log's evidence is about.
    pub holding: Holding,
    /// Perhaps of an earlier champion: it is quoted only through [`OwnAgent`].
    pub proof: Option<Proof>,
    pub running: bool,
    /// Whether this is the run's own view of itself, from which it writes its page again every few seconds.
    pub is_kept_up: bool,
    /// The games that have ended since the last whole step. Only the run itself knows them.
    pub games_ahead: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Running,
    Ended(Reason),
    /// The log has no ending, and no process holds the folder.
    Killed,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Running => "running",
            Self::Ended(Reason::Finished) => "finished",
            Self::Ended(Reason::Interrupted) => "interrupted",
            Self::Ended(Reason::Failed) => "stopped by a failure",
            Self::Killed => "stopped without warning",
        })
    }
}

impl RunView {
    /// With warnings, as of damaged lines in the log.
    pub fn read(folder: &Folder) -> Result<(Self, Vec<String>)> {
        let running = folder.is_running();
        let (history, warning) = History::read(folder)?;
        let best = crate::system::text_file::read_text(&folder.best()).unwrap_or_default();
        let experiment = folder.experiment()?;
        let holding = match best::holding(folder, &experiment, &history) {
            // A live run may have gone on since its log was read, and sets an edited file aside by itself.
            Holding::Edited if running => Holding::Champion,
            holding => holding,
        };
        let proof = Proof::read(folder);
        let folder = folder.clone();
        let view =
            Self { folder, experiment, history, best, holding, proof, running, is_kept_up: false, games_ahead: 0 };
        let warnings = warning.into_iter().chain(view.edit_of_best()).collect();
        Ok((view, warnings))
    }

    /// A warning, if the folder holds another player than the run gave it.
    pub fn edit_of_best(&self) -> Option<String> {
        match &self.holding {
            Holding::Champion | Holding::NewerTables(_) => None,
            Holding::Edited => Some(format!(
                "{} has been edited: the run's evidence is not about its weights, which `eval` can measure",
                self.folder.best().display()
            )),
            Holding::SwappedTables(file) => {
                Some(format!("{} has been replaced: the run's evidence is not about these tables", file.display()))
            }
        }
    }

    /// What the run has put into `best.toml`, whatever has become of that since.
    pub fn published(&self) -> Contender {
        match (&self.holding, self.history.champions.last()) {
            (Holding::NewerTables(generation), _) => Contender::Network(*generation),
            (_, Some(check)) => check.contender(&self.experiment),
            (_, None) => self.experiment.start(),
        }
    }

    pub fn published_weights(&self) -> Values {
        crate::folder::event::as_weights(self.published())
    }

    pub fn is_learning(&self) -> bool {
        self.experiment.recipe().is_some()
    }

    /// `None` unless the run learns a network.
    pub fn moves_learned(&self) -> Option<u64> {
        let last = self.history.generations().next_back().and_then(|(last, _)| last.learned);
        self.is_learning().then(|| last.map_or(0, |learned| learned.moves))
    }

    /// What the games are called that made the champion.
    pub fn own_games(&self) -> &'static str {
        if self.is_learning() { "training games" } else { "tuning games" }
    }

    /// The last check. All evidence is quoted through this, so none is while the folder holds a changed player.
    pub fn champion(&self) -> Option<&Champion> {
        self.history.champions.last().filter(|_| matches!(self.holding, Holding::Champion | Holding::NewerTables(_)))
    }

    /// What may be said of the folder's player with no word on which one is meant.
    pub fn quotable_of_best(&self) -> Option<Quotable> {
        self.quotable().filter(|_| self.holding == Holding::Champion)
    }

    pub fn quotable(&self) -> Option<Quotable> {
        self.champion().map(Quotable::of)
    }

    pub fn state(&self) -> State {
        match self.history.ending {
            Some(reason) => State::Ended(reason),
            None if self.running => State::Running,
            None => State::Killed,
        }
    }

    /// The champion against the start.
    pub fn verdict_on_start(&self) -> Verdict {
        self.quotable_of_best().and_then(|known| known.over_start).map_or(Verdict::Undecided, |gain| gain.verdict())
    }

    /// Whether a gain is proven where it counts: in the user's own agent, if there is one.
    pub fn has_worked(&self) -> bool {
        OwnAgent::of(self).map_or_else(|| self.verdict_on_start(), |agent| agent.verdict()) == Verdict::Stronger
    }

    /// The verdict in a few words.
    pub fn headline(&self) -> String {
        match self.holding {
            Holding::Champion => self.headline_of_the_check(),
            Holding::NewerTables(newer) => {
                let measured =
                    self.champion().map(|check| format!(" The figures are of generation {}.", check.from_generation));
                format!(
                    "best.toml holds the network of generation {newer}, which is not measured yet.{}",
                    measured.unwrap_or_default()
                )
            }
            Holding::Edited => "No gain is proven: best.toml is not the player that this run measured.".to_owned(),
            Holding::SwappedTables(_) => {
                "No gain is proven: the table file is not the one that this run wrote.".to_owned()
            }
        }
    }

    fn headline_of_the_check(&self) -> String {
        let Some(check) = self.champion() else { return "Nothing has been measured yet.".to_owned() };
        if check.ignores_seeds {
            return "No gain is proven: the program seems to ignore `seeds`, so its games are no sample.".to_owned();
        }
        let known = Quotable::of(check);
        if let Some(agent) = OwnAgent::of(self).filter(|_| known.is_tuned) {
            let warning = known.time_warning().map(|warning| format!(" {warning}"));
            return agent.headline(known.over_start) + &warning.unwrap_or_default();
        }
        if known.is_tuned {
            let is_from_nothing = self.is_learning() && self.experiment.player.network().is_none();
            return is_from_nothing.then(|| learned_headline(&known)).flatten().unwrap_or_else(|| {
                [Some(tuned_headline(&known)), known.time_warning()].into_iter().flatten().collect::<Vec<_>>().join(" ")
            });
        }
        let headline = if known.champion.games == 0 {
            "Nothing has been measured yet: best.toml holds the starting weights."
        } else if !check.closing {
            "Nothing has beaten the starting weights yet, so best.toml holds them."
        } else if self.history.generation == 0 {
            "There was no time for one generation, so best.toml holds the starting weights."
        } else {
            "Nothing beat the starting weights, so best.toml holds them."
        };
        headline.to_owned()
    }

    /// The figures behind the verdict, each with its name.
    pub fn findings(&self) -> Vec<(String, String)> {
        let label = self.experiment.objective.label();
        let mut findings = Vec::new();
        let rules = self.experiment.player.rules();
        findings.extend((!rules.is_usual()).then(|| ("Rules".to_owned(), rules.to_string())));
        if let Some(agent) = OwnAgent::of(self) {
            findings.extend(agent.findings());
            // A matched search has a line of its own.
            let search =
                self.experiment.agreement.map_or(self.experiment.player.to_string(), |_| "the matched search".into());
            findings.push(("In the engine".to_owned(), format!("its heuristic played, with {search}")));
        }
        if let Some(known) = self.champion().filter(|check| !check.ignores_seeds).map(Quotable::of) {
            let over = |name: &str, gain: Option<Gain>| Some((name.to_owned(), judged(gain?, known.champion.mean)?));
            findings.push(("Champion".to_owned(), format!("{label} {}", known.champion)));
            if known.is_tuned {
                findings.push(("Start".to_owned(), format!("{label} {}", known.start)));
                // A gain in per cent over a network that knew nothing would say nothing.
                let is_telling = !self.is_learning() || self.experiment.player.network().is_some();
                findings.extend(over("Over the start", known.over_start.filter(|_| is_telling)));
            }
            if let Some(shipped) = &known.shipped {
                findings.push((format!("Shipped {}", shipped.name), format!("{label} {}", shipped.estimate)));
                findings.extend(over("Over the shipped", Some(shipped.over_shipped)));
            }
            findings.extend(self.nearness_to_perfect().map(|text| ("Perfect play".to_owned(), text)));
            findings.extend(known.time_finding().map(|times| ("Time a move".to_owned(), times)));
        }
        if let Some(check) = self.champion().filter(|_| self.experiment.discovers()) {
            let count = check.weights.iter().filter_map(|(key, _)| DiscoveredTerm::of_key(key)).count();
            let terms = match count {
                0 => "none in the champion".to_owned(),
                _ => format!("{count} in the champion: the report shows each, and best.toml has their Python"),
            };
            findings.push(("Discovered terms".to_owned(), terms));
        }
        let search = &self.experiment.player;
        findings.extend(self.experiment.agreement.map(|it| ("Search".to_owned(), format!("{search} {it}"))));
        findings.extend(self.doubt().map(|doubt| ("Evidence".to_owned(), doubt)));
        findings.extend(self.experiment.recipe().and_then(recipe_text).map(|text| ("Network".to_owned(), text)));
        if let Some((rung, end)) = self.experiment.rung_after(self.history.generation) {
            let finding = format!(
                "tuning is at {} up to generation {end}, and has not reached {}; until then only the end of a run picks a champion",
                rung.budget, self.experiment.player
            );
            findings.push(("Ladder".to_owned(), finding));
        }
        findings
    }

    /// The mean score of perfect play and the champion's, if the board has been solved.
    pub fn against_perfect(&self) -> Option<(f64, Estimate)> {
        let score = self.champion()?.evidence.tally.mean_score();
        score.ci95?;
        Some((solutions::find(self.experiment.player.rules())?.prospect().score, score))
    }

    fn nearness_to_perfect(&self) -> Option<String> {
        let rules = self.experiment.player.rules();
        let exact = format!("`tune2048 eval --exact --weights {}`", self.folder.word());
        let Some((perfect, score)) = self.against_perfect() else {
            return can_be_solved(rules.size)
                .then(|| format!("{exact} solves the board, and says how near the champion is"));
        };
        let percent = |score: f64| format!("{:.1}%", 100.0 * score / perfect);
        let [low, high] = score.ci95?.map(percent);
        let (perfect, share) = (readable(perfect), percent(score.mean));
        Some(format!(
            "mean score {perfect}, of which the champion has {share} (95%: {low} to {high}); {exact} has no noise"
        ))
    }

    /// Why evidence is missing or may not fit, and how to get it.
    fn doubt(&self) -> Option<String> {
        let resume = self.folder.resume_command();
        match &self.holding {
            Holding::Edited => Some(format!(
                "none for the edited file; `{resume}` keeps it under another name, and puts the champion back"
            )),
            Holding::SwappedTables(file) => Some(format!("none until the run's own {} is put back", file.display())),
            Holding::NewerTables(_) => {
                (!self.running).then(|| format!("`{resume} --for 1m` goes on, and ends with a measurement"))
            }
            Holding::Champion => {
                let generation = self.experiment.tables_of(&self.champion()?.contender(&self.experiment))?;
                self.folder.recorded_checksum(&self.experiment, generation).is_none().then(|| {
                    format!(
                        "it holds only if {} was never replaced, which this run has no checksum to show; \
                         `{resume} --for 1m` measures it again, and records one",
                        self.folder.network(generation).display()
                    )
                })
            }
        }
    }

    /// The work done so far.
    pub fn work(&self) -> String {
        let counters = self.history.counters;
        if let Some(moves) = self.moves_learned() {
            return format!(
                "{}, {} learned, in {} of work ({} moves a second)",
                counted(self.history.generation, "generation"),
                counted(moves, "move"),
                rough_duration(counters.seconds),
                run_table::moves_a_second(moves, counters.seconds)
            );
        }
        let drills = (counters.drills > 0).then(|| format!(" and {}", counted(counters.drills, "drill")));
        format!(
            "{}, {}{}, in {} of work ({} of CPU time in games)",
            counted(self.history.generation, "generation"),
            counted(counters.games.saturating_sub(counters.drills), "game"),
            drills.unwrap_or_default(),
            rough_duration(counters.seconds),
            rough_duration(counters.cpu_seconds)
        )
    }

    /// The headline and the findings, for a terminal.
    pub fn verdict(&self) -> String {
        let mut findings = self.findings();
        findings.push(("Run".to_owned(), format!("{}: {}", self.state(), self.work())));
        let width = findings.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        findings.iter().fold(self.headline(), |text, (name, finding)| format!("{text}\n  {name:width$}  {finding}"))
    }

    pub fn is_built_in(&self) -> bool {
        !matches!(self.experiment.player, Player::Command(_))
    }

    /// An outside program has no command of ours that plays it.
    pub fn play_command(&self) -> Option<String> {
        self.is_built_in().then(|| format!("tune2048 play --weights {}", self.folder.word()))
    }

    /// A network is measured with no search, and plays better with one.
    pub fn deeper_command(&self) -> Option<String> {
        self.is_learning().then(|| format!("tune2048 play --weights {} --depth 3", self.folder.word()))
    }

    /// Has the user's own agent play until it is decided whether it has gained.
    pub fn settle_command(&self) -> Option<String> {
        OwnAgent::of(self)?.settle_command()
    }

    /// Writes the user's Python with the champion's numbers.
    pub fn export_command(&self) -> Option<String> {
        tuned_file::command(self)
    }

    pub fn more_time_command(&self) -> String {
        format!("{} --for 1h", self.folder.resume_command())
    }

    /// What `tune --json` and `log --json` print.
    pub fn json(&self) -> String {
        json::text(&RunJson::of(self))
    }
}

fn recipe_text(recipe: &Recipe) -> Option<String> {
    let mut parts =
        vec![recipe.shape().ok()?.to_string(), format!("rate {}", recipe.rate), format!("lambda {}", recipe.lambda)];
    parts.extend(recipe.optimism.filter(|&points| points > 0).map(|points| format!("optimism {points}")));
    parts.extend(recipe.corner.filter(|&points| points > 0).map(|points| format!("corner {points}")));
    parts.extend(recipe.coherence.then(|| "coherence".to_owned()));
    parts.extend(recipe.restarts.then(|| "restarts".to_owned()));
    Some(parts.join(", "))
}

/// For a network that began knowing nothing. `None` unless its gain is proven.
fn learned_headline(known: &Quotable) -> Option<String> {
    known.over_start.filter(|gain| gain.verdict() == Verdict::Stronger)?;
    let [before, after] = [known.start, known.champion].map(|side| readable(significant(side.mean, 3)));
    Some(format!("It worked: with no search the network scores about {after}, against {before} before it learned."))
}

fn tuned_headline(known: &Quotable) -> String {
    let Some(gain) = known.over_start.filter(|gain| gain.gain_ci95.is_some()) else {
        let reason = if known.champion.games.min(known.start.games) < MIN_GAMES {
            "too few games have compared the tuned player with its start"
        } else {
            "the tuned player's results never varied, nor did its start's, so they are no sample"
        };
        return format!("No gain is proven: {reason}.");
    };
    match (gain.verdict(), gain.percent().filter(|&percent| percent >= 0.05)) {
        (Verdict::Stronger, Some(percent)) => {
            let decimals = usize::from(percent < 10.0);
            format!("It worked: the tuned player is {percent:.decimals$}% stronger than its start.")
        }
        (Verdict::Stronger, None) => "It worked: the tuned player is stronger than its start.".to_owned(),
        (Verdict::Undecided, _) => "No gain is proven: the tuned player is within noise of its start.".to_owned(),
        (Verdict::Weaker, _) => "The tuned player measures weaker than its start: give the run more time.".to_owned(),
    }
}

/// `None` without an interval. `mean` is the champion's.
pub(super) fn judged(gain: Gain, mean: f64) -> Option<String> {
    let verdict = match gain.verdict() {
        Verdict::Stronger => "stronger",
        Verdict::Weaker => "weaker",
        Verdict::Undecided => "within noise",
    };
    Some(format!("{}: {verdict}", gain.text(mean)?))
}
