//! Which of a student's files is the agent, or else why none is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::error::{Error, Result};
use base::units::some_of;
use compiler::{ADAPTER, Course, Script};
use players::is_python;

use super::download::{HandIn, is_zip};
use crate::system::text_file::decode;

/// Archives that we do not open.
const ARCHIVES: [&str; 5] = ["rar", "7z", "tar", "gz", "tgz"];

pub struct Chooser {
    /// Holds the adapter that the user has named, if any.
    neighbours: BTreeMap<String, String>,
    courses: Vec<Arc<Course>>,
}

/// The least is the likeliest to be meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Doubts {
    has_another_name: bool,
    is_faulty: bool,
    is_a_copy: bool,
    /// Of its name among the courses' own.
    rank: usize,
    folders: usize,
}

/// `playerai` for `PlayerAI (1).py`, `playerai-2.py` and `PlayerAI copy.py`.
fn plain_name(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.split([' ', '(', '-']).next().unwrap_or_default().to_owned()
}

fn ends_with(file: &Path, ending: &str) -> bool {
    file.to_string_lossy().to_lowercase().ends_with(ending)
}

/// Whether somebody may have meant this file for an agent.
pub fn may_be_code(file: &Path) -> bool {
    let is_archive = is_zip(file) || ARCHIVES.iter().any(|ending| ends_with(file, &format!(".{ending}")));
    is_python(file) || is_archive || ends_with(file, ".ipynb") || ends_with(file, ".py.txt")
}

impl Chooser {
    pub fn new(adapter: Option<&str>) -> Result<Self> {
        let courses =
            adapter.map_or(Ok(Course::shipped().to_vec()), |text| Course::of(text).map(|course| vec![course]))?;
        Ok(Self {
            neighbours: adapter.map(|text| (ADAPTER.to_owned(), text.to_owned())).into_iter().collect(),
            courses,
        })
    }

    pub fn is_of_the_skeleton(&self, file: &Path) -> bool {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        self.courses.iter().any(|course| course.hands_out(&stem))
    }

    pub fn parse(&self, bytes: &[u8]) -> Option<Script> {
        Script::parse_with(&decode(bytes).ok()?, &self.neighbours).ok()
    }

    /// The agent's file, and the others that might have been meant.
    pub fn choose<'a>(&self, hand_in: &'a HandIn) -> Result<(&'a Path, Vec<&'a Path>)> {
        let candidate = |(file, bytes): (&'a PathBuf, &'a Vec<u8>)| Some((self.doubts(file, bytes)?, &**file, bytes));
        let mut candidates: Vec<_> = hand_in.files.iter().filter_map(candidate).collect();
        candidates.sort();
        let Some(&(least, chosen, bytes)) = candidates.first() else { return Err(self.why_none(hand_in)) };
        candidates.retain(|&(doubts, _, other)| other != bytes && doubts.has_another_name == least.has_another_name);
        if let Some((_, rival, _)) = candidates.first().filter(|(doubts, ..)| *doubts == least && !least.is_faulty) {
            let error =
                Error::input(format!("two agents were handed in: {} and {}", chosen.display(), rival.display()));
            return Err(error.help("take out the one that is not to count"));
        }
        Ok((chosen, candidates.into_iter().map(|(_, file, _)| file).collect()))
    }

    /// `None` for a file that is surely not the agent.
    fn doubts(&self, file: &Path, bytes: &[u8]) -> Option<Doubts> {
        if !is_python(file) || self.is_of_the_skeleton(file) {
            return None;
        }
        let names = || self.courses.iter().flat_map(|course| &course.files).map(Path::new);
        let rank = names().position(|name| plain_name(name) == plain_name(file));
        let script = self.parse(bytes);
        let is_misnamed = script.as_ref().is_some_and(|script| script.misnamed_entry().is_some());
        let is_agent = script.as_ref().is_some_and(|script| script.mover().is_some()) && !is_misnamed;
        (is_agent || is_misnamed || script.is_none() || rank.is_some()).then(|| Doubts {
            has_another_name: rank.is_none(),
            is_faulty: !is_agent,
            is_a_copy: rank.is_some() && !names().any(|name| file.ends_with(name)),
            rank: rank.unwrap_or_default(),
            folders: file.components().count(),
        })
    }

    fn why_none(&self, hand_in: &HandIn) -> Error {
        let names: Vec<String> = hand_in.files.keys().map(|file| file.display().to_string()).collect();
        let find = |test: &dyn Fn(&Path) -> bool| names.iter().find(|name| test(Path::new(name)));
        let is_shut = |file: &Path| !hand_in.files.keys().any(|inner| inner.starts_with(file.with_extension("")));
        let (message, help) = if let Some(file) = find(&|file| ends_with(file, ".py.txt")) {
            (format!("{file} is saved as text: its name ends in .txt"), "take .txt off its name")
        } else if let Some(file) = find(&|file| ends_with(file, ".ipynb")) {
            (format!("{file} is a notebook, and no Python file"), "export it as a .py file")
        } else if let Some(file) = find(&|file| may_be_code(file) && !is_python(file) && is_shut(file)) {
            (format!("{file} is an archive that cannot be opened here"), "unpack it in the student's folder")
        } else if names.is_empty() {
            ("no file was handed in".to_owned(), "ask the student for it")
        } else {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            (
                format!("no agent is among {}", some_of(&names)),
                "for a course that is not shipped, give --course ADAPTER",
            )
        };
        Error::input(message).help(help)
    }
}
