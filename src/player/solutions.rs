//! The solved boards of this machine. They lie beside the endgame tables, and all players of a process share them.

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base::error::{Error, Result};
use base::rules::Rules;
use solver::perfect::{self, GoesOn, Solution};

use super::endgames;
use crate::system::fs;
use crate::system::{Machine, atomic, confinement};

pub struct Solved {
    pub solution: Arc<Solution>,
    /// Why it will have to be solved again next time.
    pub unsaved: Option<Error>,
}

fn opened() -> MutexGuard<'static, Vec<(Rules, Arc<Solution>)>> {
    static OPENED: Mutex<Vec<(Rules, Arc<Solution>)>> = Mutex::new(Vec::new());
    OPENED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn path(rules: Rules) -> Result<PathBuf> {
    Ok(endgames::folder()?.join(Solution::file_name(rules)))
}

/// `None` if the board has not been solved here, or its file is damaged.
pub fn find(rules: Rules) -> Option<Arc<Solution>> {
    perfect::can_be_solved(rules.size).then_some(())?;
    let mut opened = opened();
    if let Some((_, solution)) = opened.iter().find(|(known, _)| *known == rules) {
        return Some(solution.clone());
    }
    let solution = Arc::new(Solution::open(rules, endgames::map(&path(rules).ok()?).ok()?).ok()?);
    opened.push((rules, solution.clone()));
    Some(solution)
}

pub fn find_or_solve(rules: Rules, threads: usize, goes_on: GoesOn) -> Result<Solved> {
    // The threads of a batch all ask at once, and one of them solves.
    static SOLVING: Mutex<()> = Mutex::new(());
    let _turn = SOLVING.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(solution) = find(rules) {
        return Ok(Solved { solution, unsaved: None });
    }
    let file = perfect::solve(rules, &Machine::new(threads), goes_on)?;
    let unsaved = save(rules, &file).err();
    let solution = Arc::new(Solution::open(rules, Box::new(file)).expect("the solver has just written it"));
    opened().push((rules, solution.clone()));
    Ok(Solved { solution, unsaved })
}

fn save(rules: Rules, file: &[u8]) -> Result<()> {
    let (folder, path) = (endgames::folder()?, path(rules)?);
    confinement::check(&path)?;
    fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, &error))?;
    atomic::replace_with(&path, None, &mut |out| out.write_all(file))
}
