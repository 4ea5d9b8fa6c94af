//! The endgame tables on this machine: where they lie, and opening them. All players of a process share them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::error::{Error, Result};
use base::units::rough_duration;
use engine::game::Board;
use players::{Endgames, Player};
use solver::{Bytes, Chances, Formation, SETS, Table, TableSet, Tables};

use crate::system::fs::{self, Lookup};
use crate::system::memory;

/// A file with the name of the set that was last built.
pub(super) const CHOSEN: &str = "set.txt";

pub fn folder() -> Result<PathBuf> {
    crate::system::folders::cache()
}

/// What `endgames = true` means here. A process keeps to the first that it finds, so that its games stay the same.
pub fn chosen() -> Option<&'static TableSet> {
    static FOUND: OnceLock<&TableSet> = OnceLock::new();
    let read = || TableSet::named(fs::read_to_string(folder().ok()?.join(CHOSEN)).ok()?.trim());
    FOUND.get().copied().or_else(|| read().map(|set| *FOUND.get_or_init(|| set)))
}

/// The tables that this player has, or would have once they are built.
pub fn set_of(player: &Player) -> Option<&'static TableSet> {
    player.built_in()?.endgames().map(settled)
}

pub(super) fn settled(wanted: Endgames) -> &'static TableSet {
    match wanted {
        Endgames::Any => chosen().unwrap_or(TableSet::usual()),
        Endgames::Set(set) => set,
    }
}

pub fn load(set: &'static TableSet) -> Result<Arc<Tables>> {
    static LOADED: Mutex<Vec<(&TableSet, Arc<Tables>)>> = Mutex::new(Vec::new());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, tables)) = loaded.iter().find(|(known, _)| *known == set) {
        return Ok(tables.clone());
    }
    if cfg!(target_family = "wasm") {
        return Err(super::needs_the_program("playing with endgame tables"));
    }
    let folder = folder()?;
    let open = |formation: Formation| {
        let path = folder.join(formation.file_name());
        if !path.is_there() {
            return Err(missing(set, &folder));
        }
        Table::open(formation, map(&path)?).map_err(|damage| damaged(&path, damage, set))
    };
    let tables = Arc::new(Tables::new(set.formations().into_iter().map(open).collect::<Result<_>>()?));
    loaded.push((set, tables.clone()));
    Ok(tables)
}

/// What the tables say of a board, the one with the most free cells first. They are the player's, or else any that
/// this machine has.
pub fn chances(player: &Player, board: Board) -> Result<Vec<Chances>> {
    if !player.rules().is_usual() {
        return Ok(Vec::new());
    }
    let Some(set) = set_of(player).or_else(|| chosen().filter(|set| is_there(set))) else { return Ok(Vec::new()) };
    let tables = load(set)?;
    let chances: Result<_, _> = tables.chances(board).collect();
    chances.or_else(|(formation, damage)| Err(damaged(&folder()?.join(formation.file_name()), damage, set)))
}

/// Whether none of its files has been deleted. It is asked once, as a review asks for thousands of boards.
fn is_there(set: &TableSet) -> bool {
    static IS_THERE: OnceLock<bool> = OnceLock::new();
    let has_all =
        |folder: PathBuf| set.formations().iter().all(|formation| folder.join(formation.file_name()).is_there());
    *IS_THERE.get_or_init(|| folder().is_ok_and(has_all))
}

/// Refuses a player whose tables are missing, and warns of one that has only the sample without having asked for it.
pub fn check(player: &Player) -> Result<Option<String>> {
    let Some(wanted) = player.built_in().and_then(|player| player.endgames()) else { return Ok(None) };
    let set = settled(wanted);
    load(set)?;
    let fix = "`tune2048 endgames --memory 6GB` builds the usual ones";
    Ok((wanted == Endgames::Any && *set == SETS[0]).then(|| {
        format!(
            "this machine has only the sample of the endgame tables, so this player is far weaker than it can be; {fix}"
        )
    }))
}

/// The same player for any machine: it names the set that it has here.
pub fn pinned(mut player: Player) -> Player {
    if let (Some(set), Player::BuiltIn(player)) = (set_of(&player), &mut player) {
        player.name_its_tables(set);
    }
    player
}

#[allow(unsafe_code)]
pub(super) fn map(path: &Path) -> Result<Bytes> {
    // SAFETY: nobody changes mapped bytes. A finished table is never written to, and an unfinished one is only added
    // to, by whoever holds the folder's lock.
    let mapped = std::fs::File::open(path).and_then(|file| unsafe { memmap2::Mmap::map(&file) });
    Ok(Box::new(mapped.map_err(|error| Error::reading(path, &error))?))
}

fn command(set: &TableSet) -> String {
    let is_the_default = set == chosen().unwrap_or(TableSet::usual());
    format!("tune2048 endgames{}", if is_the_default { String::new() } else { format!(" {}", flag(set)) })
}

pub fn flag(set: &TableSet) -> String {
    format!("--memory {}", memory::size(set.memory).replace(".0", "").replace(' ', ""))
}

fn missing(set: &TableSet, folder: &Path) -> Error {
    let message =
        format!("this player needs the {} set of endgame tables, which is not in {}", set.name, folder.display());
    Error::input(message).help(format!(
        "build it once with `{}`. That takes {} on two fast cores, {} of disk, and a machine with {} of memory; \
         `tune2048 endgames --help` lists the other sets",
        command(set),
        rough_duration(set.seconds.into()),
        memory::size(set.disk),
        memory::size(set.memory),
    ))
}

fn damaged(path: &Path, damage: solver::Damage, set: &TableSet) -> Error {
    Error::input(format!("{} is damaged: {damage}", path.display())).help(format!("`{}` builds it again", command(set)))
}
