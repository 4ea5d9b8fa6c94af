//! A pattern of files, such as `class/*/PlayerAI.py`: what it matches, and what it passes over.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};

use super::class::may_be_code;
use crate::agent::belongings::is_clutter;

pub struct Pattern {
    pub paths: Vec<PathBuf>,
    /// The folders before its first wildcard.
    pub base: PathBuf,
    /// The part that has that wildcard.
    first_wild: String,
    goes_deeper: bool,
}

fn is_wild(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

pub fn is_pattern(source: &str) -> bool {
    is_wild(source) && !Path::new(source).exists()
}

impl Pattern {
    pub fn new(pattern: &str) -> Result<Self> {
        let mut parts = Path::new(pattern).iter().peekable();
        let base = std::iter::from_fn(|| parts.next_if(|part| !is_wild(&part.to_string_lossy()))).collect();
        let first_wild = parts.next().unwrap_or_default().to_string_lossy().into_owned();
        let paths = matches(pattern)?;
        if paths.is_empty() {
            return Err(Error::input(format!("nothing matches `{pattern}`")).help("check the folder and the pattern"));
        }
        Ok(Self { paths, base, first_wild, goes_deeper: parts.next().is_some() })
    }

    /// The neighbours of its matches that may hold somebody's agent.
    pub fn passed_over(&self) -> Vec<PathBuf> {
        let wild = if self.goes_deeper && self.first_wild != "**" { &self.first_wild } else { "*" };
        let mut neighbours = matches(&self.base.join(wild).to_string_lossy()).unwrap_or_default();
        // `ann_*.py` is a choice among the Python files, and `*.py` is not.
        let takes_all = self.first_wild.starts_with('*');
        neighbours.retain(|path| {
            let is_ours =
                path.join(".league").exists() || is_clutter(&path.file_name().unwrap_or_default().to_string_lossy());
            let may_hold_one = path.is_dir() && self.goes_deeper || takes_all && (path.is_dir() || may_be_code(path));
            may_hold_one && !is_ours && !self.paths.iter().any(|matched| matched.starts_with(path))
        });
        neighbours
    }

    /// The largest folder below the base that holds `path`, and none of the `others`.
    pub fn own_folder<'a>(&self, path: &'a Path, others: &[&PathBuf]) -> Option<&'a Path> {
        let depth = |path: &Path| path.iter().filter(|part| *part != ".").count();
        let folders = path.ancestors().skip(1).take_while(|folder| depth(folder) > depth(&self.base));
        folders.filter(|folder| others.iter().all(|other| *other == path || !other.starts_with(folder))).last()
    }

    /// Each path without the folders at its start, and the names at its end, that all have.
    pub fn short_names(&self) -> Vec<String> {
        let mut names: Vec<Vec<_>> = self.paths.iter().map(|path| path.iter().collect()).collect();
        while names.len() > 1 && names.iter().all(|name| name.len() > 1 && name[0] == names[0][0]) {
            names.iter_mut().for_each(|name| drop(name.drain(..1)));
        }
        while names.len() > 1 && names.iter().all(|name| name.len() > 1 && name.last() == names[0].last()) {
            names.iter_mut().for_each(|name| name.truncate(name.len() - 1));
        }
        names.into_iter().map(|name| PathBuf::from_iter(name).display().to_string()).collect()
    }
}

/// As in a shell, `*` matches no hidden file.
fn matches(pattern: &str) -> Result<Vec<PathBuf>> {
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(pattern, options).map_err(|error| {
        Error::input(format!("`{pattern}` is no pattern: {}", error.msg)).help("write it as in submissions/*.py")
    })?;
    // A folder that cannot be read is an entry too, and will be listed as unreadable.
    Ok(found.map(|path| path.unwrap_or_else(|error| error.path().to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(paths: &[&str]) -> Pattern {
        let paths = paths.iter().map(PathBuf::from).collect();
        Pattern { paths, base: "in".into(), first_wild: "*".to_owned(), goes_deeper: true }
    }

    #[test]
    fn a_name_is_what_tells_a_path_from_the_others() {
        assert_eq!(matched(&["in/ann/src/PlayerAI.py", "in/bob/src/PlayerAI.py"]).short_names(), ["ann", "bob"]);
        assert_eq!(matched(&["in/ann.py", "in/bob.py"]).short_names(), ["ann.py", "bob.py"]);
        assert_eq!(matched(&["ann.py"]).short_names(), ["ann.py"]);
    }

    #[test]
    fn a_folder_is_an_agents_own_if_no_other_is_in_it() {
        let pattern = matched(&["in/ann/src/a.py", "in/tuesday/bob.py", "in/tuesday/cy.py", "in/dee.py"]);
        let all: Vec<&PathBuf> = pattern.paths.iter().collect();
        let folders: Vec<_> = all.iter().map(|path| pattern.own_folder(path, &all)).collect();
        assert_eq!(folders, [Some(Path::new("in/ann")), None, None, None]);
    }
}
