//! Builds the endgame tables that this machine lacks.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use base::error::{Error, Result};
use solver::{Builder, Formation, Table, TableSet};

use super::endgames::{self, CHOSEN};
use crate::system::{Machine, atomic};

/// Gets the share of the work that is done, and the table at hand. The answer is whether to go on.
pub type Progress<'a> = &'a mut dyn FnMut(f64, Option<&Formation>) -> bool;

/// Builds whatever of the set is missing or damaged, and says how many tables that was.
pub fn build(set: &TableSet, threads: usize, progress: Progress) -> Result<usize> {
    let folder = endgames::folder()?;
    let _lock = lock(&folder, progress)?;
    let path_of = |formation: &Formation| folder.join(formation.file_name());
    let mut missing = Vec::new();
    for formation in set.formations() {
        if !is_sound(&formation, &path_of(&formation)) {
            missing.push((Builder::new(&formation), formation));
        }
    }
    let all_boards: u64 = missing.iter().map(|(builder, _)| builder.boards()).sum();
    let mut boards_before = 0;
    for (builder, formation) in &missing {
        let mut goes_on = |boards| progress((boards_before + boards) as f64 / all_boards as f64, Some(formation));
        build_one(builder, &path_of(formation), threads, &mut goes_on)?;
        boards_before += builder.boards();
    }
    Ok(missing.len())
}

/// Makes it the set of all players that name none.
pub fn choose(set: &TableSet) -> Result<()> {
    atomic::replace(&endgames::folder()?.join(CHOSEN), &format!("{}\n", set.name))
}

/// Waits for any other builder, which may be another thread of a cluster's worker.
fn lock(folder: &Path, progress: Progress) -> Result<File> {
    let open = |()| File::options().create(true).write(true).truncate(false).open(folder.join(".lock"));
    let file = fs::create_dir_all(folder).and_then(open).map_err(|error| Error::writing(folder, &error))?;
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        if !progress(0.0, None) {
            return Err(Error::interrupted());
        }
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    Ok(file)
}

fn is_sound(formation: &Formation, path: &Path) -> bool {
    let table = endgames::map(path).ok().and_then(|bytes| Table::open(formation.clone(), bytes).ok());
    table.is_some_and(|table| table.is_sound())
}

/// The file gets its name only once it is whole. Until then every layer in it is kept for the next start.
fn build_one(builder: &Builder, path: &Path, threads: usize, goes_on: &mut dyn FnMut(u64) -> bool) -> Result<()> {
    let partial = path.with_extension("partial");
    let failed = |error| Error::writing(&partial, &error);
    let open = |append: bool| File::options().create(true).write(true).append(append).open(&partial).map_err(failed);
    let cutter = open(false)?;
    let usable = builder.usable((*endgames::map(&partial)?).as_ref());
    cutter.set_len(usable as u64).map_err(failed)?;

    let mut file = open(true)?;
    let earlier = endgames::map(&partial)?;
    if !builder.finish((*earlier).as_ref(), &mut file, &Machine::new(threads), goes_on).map_err(failed)? {
        return Err(Error::interrupted());
    }
    file.flush().and_then(|()| atomic::sync(&file)).map_err(failed)?;
    drop((earlier, file, cutter));
    atomic::rename(&partial, path).map_err(failed)
}
