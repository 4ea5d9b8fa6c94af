//! Which files are an agent's own. It plays in a copy of them, and its kept games are known by them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use base::error::{Error, Result};
use compiler::Script;
use players::{Agent, Home, is_python};

use crate::system::ledger::digest;
use crate::system::text_file::read_text;

pub const MOST_BYTES: u64 = 200_000_000;
pub const MOST_FILES: usize = 2000;

/// A shorter string begins too many names by chance.
const SHORTEST_PREFIX: usize = 4;
/// Among several hand-ins, such a file is the teacher's.
const TEACHERS_ENDINGS: [&str; 5] = ["csv", "xlsx", "ods", "html", "zip"];

pub struct Belongings {
    pub root: PathBuf,
    /// From the root.
    pub files: BTreeSet<PathBuf>,
    bytes: u64,
}

/// What tools leave in a folder, and nobody means to hand in.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || ["__pycache__", "__MACOSX", "node_modules", "site-packages", "venv", "Thumbs.db"].contains(&name)
}

pub fn too_large(name: &str) -> Error {
    Error::input(format!("{name} has over {MOST_FILES} files, or over {} MB", MOST_BYTES / 1_000_000))
        .help("take out what the agent does not need")
}

impl Belongings {
    pub fn of(agent: &Agent) -> Result<Self> {
        match &agent.home {
            Home::Own(root) if Path::new(&agent.python.file).starts_with(root) => {
                let mut all = Self { root: root.clone(), files: BTreeSet::new(), bytes: 0 };
                all.add(Path::new("")).map(|()| all)
            }
            _ => Self::named_by(agent),
        }
    }

    /// What its code imports or names in a string, and what that names in turn.
    pub fn named_by(agent: &Agent) -> Result<Self> {
        let root = Path::new(&agent.python.file).parent().unwrap_or(Path::new("")).to_owned();
        let mut named = Self { root, files: BTreeSet::new(), bytes: 0 };
        let listing = fs::read_dir(&named.root).into_iter().flatten().flatten();
        let beside: Vec<String> = listing.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let mut sources: Vec<String> = agent.python.helpers.values().chain([&agent.python.source]).cloned().collect();
        let mut read = BTreeSet::new();
        while let Some(source) = sources.pop() {
            let paths = Script::parse(&source).map(|script| named.paths_in(&script, &beside)).unwrap_or_default();
            for path in paths {
                if agent.home != Home::AmongOthers || !is_somebody_elses(&named.root.join(&path)) {
                    named.add(&path)?;
                }
            }
            let unread = named.files.iter().filter(|&file| is_python(file) && read.insert(file.clone()));
            sources.extend(unread.filter_map(|file| read_text(&named.root.join(file)).ok()));
        }
        Ok(named)
    }

    fn paths_in(&self, script: &Script, beside: &[String]) -> Vec<PathBuf> {
        let (modules, texts) = (script.imported_modules(), script.texts());
        let is_there = |path: &&Path| {
            let only_descends = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            only_descends && path.file_name().is_some() && self.root.join(path).exists()
        };
        // Of `data/stage-` in `f"data/stage-{n}.npy"`, the folder is there.
        let whole = texts.iter().filter_map(|text| Path::new(text).ancestors().take(2).find(is_there));
        let is_meant = |name: &&String| {
            let is_begun = |text: &&str| text.len() >= SHORTEST_PREFIX && name.starts_with(text);
            let is_code = [".py", ".so", ".pyd"].iter().any(|ending| name.ends_with(ending)) || !name.contains('.');
            is_code && name.split('.').next().is_some_and(|stem| modules.contains(stem))
                || texts.iter().any(is_begun) && self.root.join(name).is_file()
        };
        whole.map(Path::to_owned).chain(beside.iter().filter(is_meant).map(PathBuf::from)).collect()
    }

    /// A file, or all in a folder. A link there could lead to anybody's files, and is not followed.
    fn add(&mut self, path: &Path) -> Result<()> {
        let full = self.root.join(path);
        if let Some(file) = fs::metadata(&full).ok().filter(fs::Metadata::is_file) {
            self.bytes += if self.files.insert(path.to_owned()) { file.len() } else { 0 };
            let fits = self.bytes <= MOST_BYTES && self.files.len() <= MOST_FILES;
            return if fits { Ok(()) } else { Err(too_large(&format!("the agent in {}", self.root.display()))) };
        }
        let entries = fs::read_dir(&full).into_iter().flatten().flatten();
        let mut plain = entries.filter(|it| !it.path().is_symlink() && !is_clutter(&it.file_name().to_string_lossy()));
        plain.try_for_each(|entry| self.add(&path.join(entry.file_name())))
    }

    /// Each file's name and digest.
    pub fn contents(&self) -> impl Iterator<Item = (&Path, String)> {
        self.files.iter().map(|file| (&**file, digest(&[&fs::read(self.root.join(file)).unwrap_or_default()])))
    }
}

fn is_somebody_elses(path: &Path) -> bool {
    let is_the_teachers = path.extension().is_some_and(|ending| TEACHERS_ENDINGS.iter().any(|it| ending == *it));
    let is_agent = || read_text(path).is_ok_and(|source| Script::parse(&source).is_ok_and(|it| it.mover().is_some()));
    path.is_symlink() || path.ends_with("runs") || is_the_teachers || is_python(path) && is_agent()
}

/// The weights that the user has named for `tune2048.course`, and the files that they name in turn.
pub fn named_weights(agent: &Agent) -> Option<Belongings> {
    let name = PathBuf::from(std::env::var_os("TUNE2048_WEIGHTS").filter(|name| !name.is_empty())?);
    let places = [Path::new(&agent.python.file).parent()?.join(&name), std::path::absolute(name).ok()?];
    let root = places.into_iter().find(|path| path.exists())?;
    let weights = if root.is_dir() { root.join("best.toml") } else { root.clone() };
    let tables: toml::Table = read_text(&weights).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
    let named = ["network", "heuristic"].into_iter().filter_map(|table| tables.get(table)?.get("file")?.as_str());
    // These are whole paths, so the root has no say in them.
    let mut files: BTreeSet<PathBuf> = named.filter_map(|file| Some(weights.parent()?.join(file))).collect();
    let script = read_text(&weights).ok().filter(|_| is_python(&weights)).and_then(|text| Script::parse(&text).ok());
    let modules = script.iter().flat_map(Script::imported_modules);
    files.extend(modules.map(|module| weights.with_file_name(format!("{module}.py"))));
    files.insert(weights);
    Some(Belongings { root, files, bytes: 0 })
}

/// Of all that decides its games beside the sources that it holds. `None` if there is no such file.
pub fn digest_of_other_files(agent: &Agent) -> Option<String> {
    let is_held = |file: &Path| file == agent.python.name() || agent.python.helpers.keys().any(|name| file == name);
    let all = [Belongings::of(agent).ok(), named_weights(agent)];
    let others = all.iter().flatten().flat_map(Belongings::contents).filter(|(file, _)| !is_held(file));
    let listing: String = others.map(|(file, content)| format!("{}\n{content}\n", file.display())).collect();
    (!listing.is_empty()).then(|| digest(&[listing.as_bytes()]))
}

/// The same for two agents with the same code and data, whatever their files are called and their lines end with.
pub fn likeness(agent: &Agent) -> String {
    let named = Belongings::named_by(agent).ok();
    let is_data = |(file, _): &(&Path, String)| !is_python(file) || file.components().count() > 1;
    let mut parts: BTreeSet<String> =
        named.iter().flat_map(Belongings::contents).filter(is_data).map(|it| it.1).collect();
    let code = agent.python.own_helpers().map(|(_, source)| source).chain([&agent.python.source]);
    parts.extend(code.map(|source| source.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n")));
    parts.extend(agent.numbers.iter().map(|(name, value)| format!("{name} = {value}")));
    digest(&parts.iter().map(String::as_bytes).collect::<Vec<_>>())
}
