//! From what the user asked for to the run that is meant: a new one, or the one that is in the folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::{Error, Result};
use base::parameter::Values;
use base::rules::{NamedRules, Rules};
use base::seed::Seed;
use engine::heuristic::parameters::{DEATH, TRUST};
use engine::player::PlayerSpec;
use players::{Agent, Choice, Evaluator, GridClues, Key, NetworkFile, Player, PlayerKind, is_python};

use super::proof::ProofPlan;
use super::{Limit, Plan};
use crate::arena::Threads;
use crate::experiment::{Approach, Experiment, Origin, Recipe, Stop, Work, for_python, shipped};
use crate::folder::Folder;
use crate::player::consent::Code;
use crate::player::{self, network_file};
use crate::system::fs::Lookup;
use crate::system::shell::shell_word;

#[derive(Default)]
pub struct Request {
    pub experiment: Option<String>,
    /// An experiment that is in no file. `experiment` then only names its run.
    pub given: Option<Experiment>,
    pub out: Option<PathBuf>,
    pub limit: Option<Limit>,
    /// The most time for the games of the heuristic's own agent.
    pub proof: Option<Duration>,
    pub method: Option<Approach>,
    pub seed: Option<Seed>,
    pub from: Option<String>,
    /// The kind, budget and settings that replace the experiment's.
    pub player: Choice,
    /// For learning a network, or trying new terms on boards. Left out, all cores.
    pub threads: Option<usize>,
    /// Whether code may run that the user has never named.
    pub run_python: bool,
}

impl Request {
    fn source(&self) -> &str {
        self.experiment.as_deref().unwrap_or(shipped::DEFAULT)
    }

    /// Without `out`, a run under other rules gets a folder of its own: `runs/quick-3x3`.
    pub fn folder(&self) -> Folder {
        let mut name = run_name(self.source()).to_owned();
        let tag = self.player.rules.over(Rules::USUAL).tag();
        if !name.to_string_lossy().ends_with(&tag) {
            name.push(format!("-{tag}"));
        }
        Folder::new(self.out.clone().unwrap_or_else(|| Path::new("runs").join(name)))
    }

    pub fn plan(&self) -> Result<Plan> {
        let source = self.source();
        let folder = self.folder();
        let is_named = self.experiment.is_some();
        let saved = folder.saved_experiment()?.filter(|saved| !(is_named && folder.failed_at_once(saved)));
        let names_the_code = is_named && (self.given.is_some() || !shipped::is_weights(source));
        let clues = GridClues {
            named: self.player.grid,
            function: self.player.function.as_deref(),
            course: self.player.course.as_ref(),
            earlier: saved.as_ref().and_then(|saved| saved.player.heuristic()),
            may_run: names_the_code || self.run_python,
            rules: self.player.rules,
        };
        let (mut experiment, source) = match &saved {
            Some(saved) if self.experiment.is_none() && self.out.is_some() => {
                (saved.clone(), shell_word(folder.experiment_path()))
            }
            _ => (self.given.clone().map_or_else(|| shipped::open(source, clues), Ok)?, shell_word(source)),
        };
        let leaves_size_open = experiment.recipe().is_some_and(|recipe| recipe.tuples.is_none());
        let named_code = experiment.code().filter(|_| names_the_code);
        // What the run chose at its start stands.
        if let (Work::Learning(recipe), Some(chosen)) =
            (&mut experiment.work, saved.as_ref().and_then(Experiment::recipe))
        {
            *recipe = recipe.or(chosen);
        }
        if let (Work::Tuning(tuning), Some(chosen)) =
            (&mut experiment.work, saved.as_ref().and_then(Experiment::tuning))
            && tuning.first_effort.is_none()
            && chosen.first_effort.is_some()
        {
            (tuning.first_effort, tuning.drills) = (chosen.first_effort, tuning.drills && chosen.drills);
        }
        let mut notes = Vec::new();
        let is_whole_file = self.names_a_whole_file(&experiment);
        let names_search = self.player.names_a_search();
        if let Some(saved) = saved.as_ref().filter(|_| is_whole_file && !names_search) {
            keep_search(&mut experiment, saved);
        }
        if let (Some(Origin::Shipped(name)), Some(saved)) = (&experiment.origin, &saved)
            && saved.origin == experiment.origin
            && self.has_changed_since(&experiment, saved)?
        {
            notes.push(format!("this run goes on with {name} as it was when the run began; a new --out gets today's"));
            experiment = Experiment { stop: experiment.stop, ..saved.clone() };
        }
        if saved.as_ref().is_some_and(|saved| experiment.keep_ranges_of(saved)) {
            notes.push(
                "this run keeps the parameters and ranges that it began with; a new --out gets today's".to_owned(),
            );
        }
        let (mut experiment, parent_notes) = self.with_flags(experiment, saved.as_ref())?;
        notes.extend(parent_notes);
        notes.extend(experiment.remarks());
        // Before any advice that would have the user name the run's own experiment.
        let allowed_code = self.allow_code(&mut experiment, named_code, &folder)?;
        let is_new = saved.is_none();
        if let Some(saved) = saved {
            self.refuse_changes(&saved, &experiment, &source, &folder)?;
            // The order of the parameters is no change, but the checkpoint's vectors are in the saved one.
            experiment = Experiment { stop: experiment.stop, player: experiment.player, ..saved };
        }
        let corner = Recipe::usual_corner(experiment.player.network().is_some());
        if let (Work::Learning(recipe), true) = (&mut experiment.work, is_new) {
            recipe.corner.get_or_insert(corner);
        }
        notes.extend(heuristic_notes(&experiment, is_new)?);
        if is_new && is_whole_file && names_search {
            notes.push(format!("the search is {}, as named, and is not matched with the agent's", experiment.player));
        }
        let watches_the_agent = is_new && is_whole_file && !names_search;
        let deadline = match self.limit {
            Some(Limit::Deadline(deadline)) => Some(deadline),
            Some(Limit::Generations(generations)) => {
                experiment.stop = Stop { after: None, generations: Some(generations) };
                None
            }
            None => None,
        };
        let threads = self.threads.unwrap_or_else(Threads::all_cores);
        let proof = ProofPlan::of(&experiment, self.proof, deadline);
        notes.extend(proof.as_ref().map(ProofPlan::note));
        let deadline = deadline.map(|deadline| deadline - proof.as_ref().map_or(Duration::ZERO, ProofPlan::time));
        let mut plan =
            Plan { folder, experiment, deadline, proof, notes, threads, allowed_code, is_new, watches_the_agent };
        if is_new || !plan.folder.is_running() {
            plan.choose_network()?;
        }
        // A run's own copy of its experiment no longer shows who chose the size.
        if !is_new && (leaves_size_open || !is_named) {
            let source = Some(source.as_str()).filter(|_| leaves_size_open && self.given.is_none());
            plan.notes.extend(plan.larger_network(source));
        }
        Ok(plan)
    }

    /// A student's whole file names no search, unless the flags do.
    fn names_a_whole_file(&self, experiment: &Experiment) -> bool {
        let is_in_an_agent = experiment.player.heuristic().is_some_and(|own| own.is_in_an_agent());
        is_python(self.source()) && self.given.is_none() && is_in_an_agent
    }

    /// Refuses code that would run unasked. A heuristic that compiles may be tuned without ever being run.
    fn allow_code(&self, experiment: &mut Experiment, named: Option<Code>, folder: &Folder) -> Result<Option<Code>> {
        let is_allowed = |code: &Code| self.run_python || named.as_ref() == Some(code) || code.was_named();
        let allowed = experiment.code().filter(is_allowed);
        match &mut experiment.player {
            Player::Command(command) if allowed.is_none() => return Err(command.line.never_named(&folder.word())),
            player if allowed.is_some() => player.python_mut().into_iter().for_each(|python| python.may_run = true),
            player if player.python().is_some() => drop(player::check(&experiment.player_of(&experiment.start()))?),
            _ => {}
        }
        Ok(allowed)
    }

    /// Whether the two differ in anything but the method, the seed and the player, which flags may have set.
    fn has_changed_since(&self, experiment: &Experiment, saved: &Experiment) -> Result<bool> {
        let (mut wanted, _) = self.with_flags(experiment.clone(), Some(saved))?;
        if let (Work::Tuning(wanted), Some(saved)) = (&mut wanted.work, saved.tuning()) {
            wanted.method = saved.method;
        }
        Ok(Experiment { seed: saved.seed, player: saved.player.clone(), ..wanted }.identity() != saved.identity())
    }

    /// Applies `--method`, `--seed`, `--player`, the rules and `--from`, and says what they left out or changed.
    fn with_flags(&self, mut experiment: Experiment, saved: Option<&Experiment>) -> Result<(Experiment, Vec<String>)> {
        match (&mut experiment.work, self.method) {
            (Work::Tuning(tuning), Some(Approach::Optimiser(method))) => tuning.method = method,
            (_, None) | (Work::Learning(_), Some(Approach::TemporalDifferences)) => {}
            _ => {
                return Err(Error::input("`td` learns a network, and the other methods tune parameters")
                    .help("leave out --method; `tune2048 tune learn` learns a network"));
            }
        }
        experiment.seed = self.seed.unwrap_or(experiment.seed);
        change_player(&mut experiment, &self.player)?;
        let mut notes = Vec::from_iter(experiment.drop_unused_trust()?);
        notes.extend(experiment.change_rules(self.player.rules)?);
        match (&self.from, saved) {
            // The parent may have moved on, or be gone: the run keeps the start that it took then.
            (from, Some(saved @ Experiment { parent: Some(parent), .. }))
                if from.as_ref().is_none_or(|from| from == parent) =>
            {
                take_network(&mut experiment, saved.player.network())?;
                // Its `trust` may have come from the parent.
                if let Player::BuiltIn(player) = &mut experiment.player
                    && saved.start_values().get(TRUST.name).is_some()
                {
                    player.expect_trust();
                }
                experiment.start_from(parent, &saved.start_values());
            }
            (Some(from), _) => {
                let clues = GridClues { earlier: experiment.player.heuristic(), ..GridClues::named(self.player.grid) };
                let file = player::open(from, clues)?.chosen.player;
                if matches!(file, Player::Command(_)) != matches!(experiment.player, Player::Command(_)) {
                    let error = Error::input(format!("{from} and this experiment are not for the same sort of player"));
                    return Err(error.help(
                        "start an outside program from its own earlier run, and a built-in player from weights",
                    ));
                }
                let (earlier, now) = (file.rules(), experiment.player.rules());
                notes.extend((earlier != now).then(|| format!("{from} is for {earlier}, and this run plays on {now}")));
                if experiment.recipe().is_some() && file.network().is_none() {
                    return Err(Error::input(format!("{from} has no network to go on learning from"))
                        .help("leave out --from, or name an earlier learning run"));
                }
                file.network().into_iter().try_for_each(network_file::refuse_empty)?;
                take_network(&mut experiment, file.network())?;
                let mut values =
                    if experiment.recipe().is_some() { Values::default() } else { starting_values(&file)? };
                if self.names_a_whole_file(&experiment) && !self.player.names_a_search() {
                    // The search is matched anew, as the file's may have changed.
                    let is_of_the_search = |name| name == DEATH.name || matches!(Key::parse(name), Key::Setting(_));
                    values = values.iter().filter(|&(name, _)| !is_of_the_search(name)).collect();
                }
                notes.extend(keep_edited_numbers(&mut values, &file, &experiment)?);
                notes.extend(experiment.start_from(from, &values));
            }
            (None, _) => {}
        }
        experiment.tuning().map(|tuning| tuning.check_discovery(&experiment.player)).transpose()?;
        experiment.check_player().map_err(|(_, error)| error)?;
        experiment.player.change_rules(self.player.rules)?;
        Ok((experiment, notes))
    }

    fn refuse_changes(&self, saved: &Experiment, wanted: &Experiment, source: &str, folder: &Folder) -> Result<()> {
        let mut differences = wanted.changes_since(saved);
        if differences.is_empty() {
            return Ok(());
        }
        let mut command = format!("tune2048 tune {source}");
        command.extend(self.method.map(|method| format!(" --method {}", method.name())));
        command.extend(self.seed.map(|seed| format!(" --seed {}", seed.0)));
        command.extend(self.player.flags());
        let same_sort = std::mem::discriminant(&saved.player) == std::mem::discriminant(&wanted.player);
        let has_a_network = saved.recipe().is_some() || saved.player.network().is_some();
        let can_start_there = same_sort && (has_a_network || wanted.recipe().is_none());
        let from = self.from.as_ref().filter(|&from| saved.parent.as_ref() != Some(from)).map(shell_word);
        command.extend(
            from.or((can_start_there && folder.best().is_there()).then(|| folder.word()))
                .map(|from| format!(" --from {from}")),
        );
        if self.from.is_some() && saved.parent != self.from {
            differences = vec!["--from starts a new run, which needs a folder of its own".to_owned()];
        }
        command.extend(self.limit.map(Limit::flag));
        const SHOWN: usize = 12;
        if differences.len() > SHOWN {
            differences.splice(SHOWN.., ["…".to_owned()]);
        }
        let message =
            format!("{} holds a run of another experiment:\n  {}", folder.path().display(), differences.join("\n  "));
        if self.given.is_some() {
            return Err(Error::input(message).help("give another `out`, or none"));
        }
        Err(Error::input(message).help(format!(
            "start a new run (without --from, it starts afresh) with\n  {command} --out {}\nor go on with the old one, unchanged, with\n  tune2048 tune --out {}",
            folder.free_sibling().word(),
            folder.word()
        )))
    }
}

fn change_player(experiment: &mut Experiment, wanted: &Choice) -> Result<()> {
    let player = &mut experiment.player;
    if let (Some(PlayerKind::Agent), Some(file)) = (wanted.kind, &wanted.weights) {
        let (agent, flags) = (shell_word(format!("agent:{file}")), Choice { kind: None, ..wanted.clone() }.flags());
        let help = format!("name it in the experiment's place: tune2048 tune {agent}{}", flags.concat());
        return Err(Error::input("--player cannot put an agent into an experiment").help(help));
    }
    wanted.refuse_idle_grid([&*player])?;
    let refuse = |message: &str, help: &str| Err(Error::input(message).help(help));
    let kind = match (player.kind(), wanted.kind) {
        _ if Choice { rules: NamedRules::default(), ..wanted.clone() }.flags().is_empty() => return Ok(()),
        (None, _) => return Err(players::Command::has_its_own_search()),
        _ if wanted.weights.is_some() => {
            return refuse("the player of a run takes no weights", "to start at some, give them to --from");
        }
        (Some(old), Some(new)) if old != new && [old, new].contains(&PlayerKind::Agent) => {
            return refuse("an agent has its own search", "leave out --player: tune agent:FILE");
        }
        (Some(old), new) => new.unwrap_or(old),
    };
    wanted.change_search(player)?;
    if let Player::BuiltIn(player) = player {
        if player.evaluator != Evaluator::Terms && !kind.uses_weights() {
            return refuse(
                &format!("the {kind} player evaluates no boards"),
                "choose a player such as alphabeta or expectimax",
            );
        }
        if let Some(heuristic) = player.heuristic_mut() {
            heuristic.grid = wanted.grid.or(heuristic.grid);
            wanted.function.iter().try_for_each(|name| heuristic.name_function(name))?;
        }
    }
    let mut rungs = experiment.tuning().into_iter().flat_map(|tuning| tuning.ladder.iter().flatten());
    rungs.try_for_each(|rung| kind.check(rung.budget).map(drop))
}

/// The search that a run chose at its start stands.
fn keep_search(experiment: &mut Experiment, saved: &Experiment) {
    if let (Some(player), Some(tuning)) = (saved.player.built_in(), saved.tuning()) {
        let weights = tuning.space.fixed.iter().filter(|&(name, _)| name == DEATH.name).collect();
        experiment.set_search(PlayerSpec { weights, ..player.spec.clone() });
    }
}

/// A run that starts from a network's weights has that network.
fn take_network(experiment: &mut Experiment, network: Option<&NetworkFile>) -> Result<()> {
    match (&mut experiment.player, network) {
        (Player::BuiltIn(player), Some(network)) => player.set_network(network.clone()),
        _ => Ok(()),
    }
}

fn has_own_numbers(player: &Player) -> bool {
    player.values().iter().any(|(name, _)| Key::parse(name).own().is_some())
}

/// A Python file that is given as it is has its values in its source.
fn starting_values(file: &Player) -> Result<Values> {
    let mut values = file.values();
    if let Some(constants) = file.constants()?.filter(|_| !has_own_numbers(file)) {
        constants.guess.parameters.iter().for_each(|own| values.set(&Key::Own(&own.name).to_string(), own.start));
    }
    Ok(values)
}

/// A constant that the user has changed in the file since the earlier run is meant to start at its new value.
fn keep_edited_numbers(values: &mut Values, earlier: &Player, experiment: &Experiment) -> Result<Vec<String>> {
    let tuned_before = earlier.python().filter(|_| has_own_numbers(earlier));
    let Some((old, new)) = tuned_before.zip(experiment.player.python()).filter(|(old, new)| old.name() == new.name())
    else {
        return Ok(Vec::new());
    };
    let old_script = old.parse()?;
    let mut notes = Vec::new();
    for constant in new.parse()?.constants() {
        let key = Key::Own(&constant.name).to_string();
        let was = old_script.constants().iter().find(|old| old.name == constant.name).map(|old| old.value);
        let is_edited = was.is_some_and(|was| was != constant.value);
        if let Some(tuned) = values.get(&key).filter(|&tuned| is_edited && tuned != constant.value) {
            values.set(&key, constant.value);
            notes.push(format!(
                "{key} has been edited in {}: it starts at {}, not at {tuned}",
                new.name(),
                constant.value
            ));
        }
    }
    Ok(notes)
}

/// What a new run found in the user's file; or, for an old one, whether that file has changed.
fn heuristic_notes(experiment: &Experiment, is_new: bool) -> Result<Vec<String>> {
    let Some(python) = experiment.player.python() else { return Ok(Vec::new()) };
    if is_new {
        let tuned: Vec<&str> = experiment.tuned().keys().filter_map(|name| Key::parse(name).own()).collect();
        return for_python::findings(&experiment.player, &tuned);
    }
    let note = |file| format!("{file} has been edited, and this run goes on with its own copy from before that");
    Ok(player::edited_files(python).into_iter().map(note).collect())
}

fn run_name(source: &str) -> &std::ffi::OsStr {
    let path = Agent::path_in(source).unwrap_or(Path::new(source));
    let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    if is_toml || is_python(path) { path.file_stem() } else { path.file_name() }.unwrap_or(path.as_os_str())
}
