//! The run of an outside program, as a side of `eval` and `compare`.

use std::path::Path;

use base::error::{Error, Result};
use players::{Choice, Chosen, Command, Player};

use crate::folder::Folder;
use crate::player::consent::Code;
use crate::player::{self, BEST};
use crate::system::fs::Lookup;

/// For whole games, which the run of an outside program can play too.
pub fn resolve_side(choice: &Choice) -> Result<Chosen> {
    open(choice)?.map_or_else(|| player::resolve(choice), Ok)
}

/// `None` if the choice names anything else.
pub(super) fn open(choice: &Choice) -> Result<Option<Chosen>> {
    let is_only_named = choice.kind.is_none() && choice.given.is_none();
    let Some(source) = choice.weights.as_deref().filter(|_| is_only_named) else { return Ok(None) };
    let run = Path::new(source.strip_suffix(BEST).unwrap_or(source));
    if !run.join(BEST).is_a_file() {
        return Ok(None);
    }
    let Player::Command(best) = player::open(source, choice.grid_clues())?.chosen.player else { return Ok(None) };
    // Only the experiment knows where the command runs.
    let tuned = Folder::new(run).saved_experiment()?.map(|experiment| experiment.player);
    let Some(Player::Command(Command { line, .. })) = tuned else { return Ok(None) };
    let mut player = Player::Command(Command { line: line.clone(), ..best });
    player.change_rules(choice.rules)?;
    let place = line.directory.display();
    if !choice.run_python && !Code::of(&player).is_some_and(|code| code.was_named()) {
        return Err(line.never_named(source));
    }
    if !line.directory.is_a_folder() {
        let error = Error::input(format!("{source} runs {line} in {place}, and there is no such folder"));
        return Err(error.help("correct `directory` in the run's experiment.toml"));
    }
    let warnings = vec![format!("{source} runs {line} in {place}, with all your rights")];
    Ok(Some(Chosen { player, source: Some(source.to_owned()), is_specified: true, warnings }))
}
