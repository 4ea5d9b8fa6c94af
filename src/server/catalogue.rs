//! The runs, weights and experiments that lie under the working folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use compiler::Script;
use players::document::Document;
use players::{EVALUATE, is_python};

use super::drafts::DRAFTS;
use crate::folder::Folder;
use crate::system::confinement;
use crate::system::fs::{self, Lookup};
use crate::system::text_file::read_text;

/// The working folder may be a whole home, so the search ends at these.
const MOST_DEPTH: usize = 3;
const MOST_FOLDERS: usize = 1000;
const MOST_FILES: usize = 200;

/// They hold thousands of files, and none of the user's.
const BUILD_FOLDERS: [&str; 5] = ["target", "node_modules", "venv", "site-packages", "__pycache__"];

#[derive(Default)]
pub struct Catalogue {
    pub runs: Vec<Folder>,
    /// TOML and Python files outside runs, the nearest first.
    files: Vec<PathBuf>,
}

impl Catalogue {
    pub fn scan() -> Self {
        let mut catalogue = Self::default();
        let mut folders = VecDeque::from([PathBuf::new()]);
        for _ in 0..MOST_FOLDERS {
            let Some(folder) = folders.pop_front() else { break };
            for path in entries(&folder) {
                if path.join("experiment.toml").is_a_file() && path.join("log.jsonl").is_a_file() {
                    catalogue.runs.push(Folder::new(path));
                } else if path.is_a_folder() {
                    match path.components().count() {
                        1 if path == Path::new("runs") => folders.push_front(path),
                        MOST_DEPTH.. => {}
                        _ => folders.push_back(path),
                    }
                } else if catalogue.files.len() < MOST_FILES {
                    catalogue.files.push(path);
                }
            }
        }
        catalogue
    }

    /// The files that look like weights, and those that look like experiments. A Python file is both.
    /// Drafts have a list of their own.
    pub fn weights_and_experiments(&self) -> (Vec<String>, Vec<String>) {
        let mut weights = Vec::new();
        let mut experiments = Vec::new();
        for path in self.files.iter().filter(|path| !path.starts_with(DRAFTS)) {
            let Ok(text) = read_text(path) else { continue };
            let name = super::api::page_path(path);
            if is_python(path) {
                let has_heuristic = |script: Script| script.functions().contains(&EVALUATE) || script.mover().is_some();
                let found = Script::parse(&text).is_ok_and(has_heuristic).then_some(name);
                weights.extend(found.clone());
                experiments.extend(found);
            } else if let Ok(document) = Document::parse(&name, &text) {
                let has = |tables: &[&str]| document.entries().any(|entry| tables.contains(&entry.key()));
                if has(&["parameters", "search", "stop"]) {
                    experiments.push(name);
                } else if has(&["weights", "heuristic", "network"]) {
                    weights.push(name);
                }
            }
        }
        (weights, experiments)
    }
}

/// The folders, TOML files and Python files in a folder, by name.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let wanted = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let path = folder.join(&name);
        let is_file = path.is_a_file();
        let is_ignored = name.starts_with('.') || BUILD_FOLDERS.contains(&name.as_str());
        let is_other = is_file && !name.ends_with(".toml") && !is_python(&path);
        (!is_ignored && !is_other && confinement::check(&path).is_ok()).then_some(path)
    };
    let listed = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listed.filter_map(wanted).collect();
    paths.sort();
    paths
}
