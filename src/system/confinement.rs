//! A process that works for a web page keeps to one folder, and starts no other program.
//!
//! That holds for the whole process, because files name further files: whatever opens one asks here first.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use base::error::{Error, Result};

/// With all links resolved.
static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// It cannot be undone.
pub fn confine_to_the_working_folder() -> Result<&'static Path> {
    let here = Path::new(".");
    let root = here.canonicalize().map_err(|error| Error::reading(here, &error))?;
    Ok(ROOT.get_or_init(|| root))
}

pub fn is_confined() -> bool {
    cfg!(target_family = "wasm") || ROOT.get().is_some()
}

/// Refuses a path that leads out of the folder, whether or not anything is there yet.
pub fn check(path: &Path) -> Result<()> {
    if ROOT.get().is_none_or(|root| is_inside(root, &root.join(path))) {
        return Ok(());
    }
    let error = Error::input(format!("{} is no plain file or folder under the working folder", path.display()));
    Err(error.help("the workbench keeps to the folder in which it was started: copy the file there, or use a terminal"))
}

/// [`check`] for a folder, and for all that it holds itself.
pub fn check_folder(folder: &Path) -> Result<()> {
    check(folder)?;
    fs::read_dir(folder).into_iter().flatten().flatten().try_for_each(|entry| check(&entry.path()))
}

fn is_inside(root: &Path, path: &Path) -> bool {
    // A link that leads nowhere counts as there, and fails to resolve: a write would make the file that it names.
    let Some(there) = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()) else { return false };
    let is_name = |part: Component| matches!(part, Component::Normal(_));
    let only_descends = path.strip_prefix(there).is_ok_and(|rest| rest.components().all(is_name));
    // To open a pipe or a device may take for ever.
    let is_plain =
        |real: PathBuf| real.starts_with(root) && real.metadata().is_ok_and(|it| it.is_file() || it.is_dir());
    only_descends && there.canonicalize().is_ok_and(is_plain)
}
