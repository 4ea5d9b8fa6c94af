//! A class's hand-ins, as a course platform downloads them: one entry for each student.

mod choosing;
mod download;
mod platform;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::units::some_of;
use choosing::Chooser;
pub use choosing::may_be_code;
use download::{Download, Entry, HandIn, Place, is_zip};
use platform::{Label, Student};
use players::is_python;

use crate::arena::keeping;
use crate::player::BEST;
use crate::system::ledger::digest;

/// Of all students together, once unpacked.
const MOST_BYTES: usize = 4_000_000_000;

pub struct Class {
    pub members: Vec<Member>,
    /// What the teacher should know of how the files were read.
    pub notes: Vec<String>,
}

pub struct Member {
    pub name: String,
    /// Where the teacher finds the hand-in.
    pub source: String,
    pub agent: Result<Unpacked>,
}

pub struct Unpacked {
    /// It holds all that was handed in, and nothing else.
    pub folder: PathBuf,
    pub file: PathBuf,
}

/// A file of a student's, still in the download.
#[derive(Clone)]
struct Upload {
    version: (u64, u64),
    path: PathBuf,
    place: Place,
    /// Its path in the download.
    origin: PathBuf,
}

/// A run's folder names one agent.
pub fn is_class(path: &Path) -> bool {
    is_zip(path) || path.is_dir() && !path.join(BEST).exists()
}

impl Class {
    /// Runs nobody's code. `adapter` is that of the course, if the user has named one.
    pub fn read(path: &Path, adapter: Option<&str>) -> Result<Self> {
        let (mut download, chooser) = (Download::open(path)?, Chooser::new(adapter)?);
        let (top, entries) = unwrapped(std::mem::take(&mut download.entries));
        let (mut students, loose) = by_student(entries);
        let strays = share_out(loose, &mut students, &mut download, &chooser);
        if students.is_empty() {
            let error = Error::input(format!("{} holds no hand-in", path.display()));
            return Err(error.help(
                "name the zip that Moodle or Canvas gives, or a folder with a folder or a .py file for each student",
            ));
        }
        let mut class = Self { members: Vec::new(), notes: Vec::new() };
        let strays: Vec<&str> = strays.iter().map(String::as_str).collect();
        class.notes.extend((!strays.is_empty()).then(|| format!("These are no student's: {}.", some_of(&strays))));
        let mut room = MOST_BYTES;
        for (student, uploads) in &students {
            let has_namesake = students.keys().any(|other| other != student && other.name == student.name);
            let number = student.number.as_ref().filter(|_| has_namesake).map(|number| format!(" ({number})"));
            let name = student.name.clone() + &number.unwrap_or_default();
            let mut origin = uploads.first().and_then(|upload| upload.origin.iter().next()).map(PathBuf::from);
            let agent = gather(uploads, &mut download).and_then(|hand_in| {
                let (file, others) = chooser.choose(&hand_in)?;
                let holds_it =
                    |upload: &&Upload| file == upload.path || file.starts_with(upload.path.with_extension(""));
                origin = uploads.iter().filter(holds_it).max_by_key(|it| it.version).map(|it| it.origin.clone());
                let others: Vec<String> = others.iter().map(|other| other.display().to_string()).collect();
                let note = format!("{name}: {} counts, and not {}.", file.display(), others.join(" or "));
                class.notes.extend((!others.is_empty()).then_some(note));
                let folder = unpack(&name, &hand_in, &mut room)?;
                Ok(Unpacked { file: folder.join(file), folder })
            });
            let source = path.join(&top).join(origin.unwrap_or_default()).display().to_string();
            class.members.push(Member { name, source, agent });
        }
        Ok(class)
    }
}

/// Without the folders that hold everything, as when a teacher has zipped the class's folder.
fn unwrapped(mut entries: Vec<Entry>) -> (PathBuf, Vec<Entry>) {
    let mut top = PathBuf::new();
    while let Some(first) = entries.first().map(|entry| entry.parts[0].clone())
        && Label::of(&first).is_none()
        && entries.iter().all(|entry| entry.parts[0] == first && (entry.parts.len() > 1 || entry.place.is_none()))
    {
        entries.iter_mut().for_each(|entry| drop(entry.parts.remove(0)));
        entries.retain(|entry| !entry.parts.is_empty());
        top.push(first);
    }
    (top, entries)
}

/// Also gives the files at the top whose names tell no student.
fn by_student(entries: Vec<Entry>) -> (BTreeMap<Student, Vec<Upload>>, Vec<Upload>) {
    let (mut students, mut loose) = (BTreeMap::<Student, Vec<Upload>>::new(), Vec::new());
    for Entry { parts, place } in entries {
        let origin = PathBuf::from_iter(&parts);
        let label = match (Label::of(&parts[0]), &place) {
            (Some(label), _) => label,
            (None, Some(place)) if parts.len() == 1 => {
                loose.push(Upload { version: (0, 0), path: origin.clone(), place: place.clone(), origin });
                continue;
            }
            (None, _) => Label {
                student: Student { name: parts[0].clone(), number: None },
                rest: String::new(),
                version: (0, 0),
            },
        };
        // A number at the end of a data file's name may be the student's own, so it gets both names.
        let first_name = label.first_name();
        let keeps_its_name = first_name.is_none() || !is_python(&label.rest) && !is_zip(&label.rest);
        let uploads = students.entry(label.student).or_default();
        for name in first_name.into_iter().chain(keeps_its_name.then_some(label.rest)) {
            let path =
                [&name].into_iter().chain(&parts[1..]).filter(|part| !["", ".", ".."].contains(&&***part)).collect();
            let upload = |place| Upload { version: label.version, path, place, origin: origin.clone() };
            uploads.extend(place.clone().map(upload).filter(|upload| upload.path != Path::new("")));
        }
    }
    (students, loose)
}

/// A loose file that may be an agent is a student's, and so are those that it names. Gives the rest.
fn share_out(
    loose: Vec<Upload>,
    students: &mut BTreeMap<Student, Vec<Upload>>,
    download: &mut Download,
    chooser: &Chooser,
) -> Vec<String> {
    let mut parse = |upload: &Upload| {
        let hand_in = is_python(&upload.path).then(|| gather(std::slice::from_ref(upload), download).ok()).flatten()?;
        chooser.parse(hand_in.files.get(&upload.path)?)
    };
    let scripts: Vec<_> = loose.iter().map(&mut parse).collect();
    let names = |user: usize, used: usize| {
        let (path, Some(script)) = (&loose[used].path, &scripts[user]) else { return false };
        let is_imported =
            is_python(path) && script.imported_modules().contains(&*path.with_extension("").to_string_lossy());
        is_imported || !may_be_code(path) && script.texts().contains(&*path.to_string_lossy())
    };
    let all = || 0..loose.len();
    let is_agent = |at: usize| scripts[at].as_ref().is_some_and(|script| script.mover().is_some());
    let is_helper =
        |at: usize| !is_agent(at) && (chooser.is_of_the_skeleton(&loose[at].path) || all().any(|user| names(user, at)));
    let mut strays: BTreeSet<usize> = all().collect();
    for at in all().filter(|&at| may_be_code(&loose[at].path) && !is_helper(at)) {
        let mut own = vec![at];
        while let Some(more) =
            all().find(|&it| !own.contains(&it) && !is_agent(it) && own.iter().any(|&user| names(user, it)))
        {
            own.push(more);
        }
        strays.retain(|at| !own.contains(at));
        let name = loose[at].path.to_string_lossy().into_owned();
        students.entry(Student { name, number: None }).or_default().extend(own.into_iter().map(|at| loose[at].clone()));
    }
    strays.into_iter().map(|at| loose[at].path.display().to_string()).collect()
}

/// A later upload replaces an earlier one of the same name.
fn gather(uploads: &[Upload], download: &mut Download) -> Result<HandIn> {
    let mut in_order: Vec<&Upload> = uploads.iter().collect();
    in_order.sort_by_key(|upload| upload.version);
    let mut hand_in = HandIn::default();
    in_order.into_iter().try_for_each(|upload| download.read_into(&mut hand_in, upload.path.clone(), &upload.place))?;
    Ok(hand_in)
}

/// The folder is named by all that it holds, so a hand-in that has changed gets a new one.
fn unpack(name: &str, hand_in: &HandIn, room: &mut usize) -> Result<PathBuf> {
    let too_large =
        || Error::input(format!("the class has over {} GB", MOST_BYTES / 1_000_000_000)).help("grade it in parts");
    *room = room.checked_sub(hand_in.files.values().map(Vec::len).sum()).ok_or_else(too_large)?;
    let parts = hand_in.files.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes]);
    let word: String = name.chars().take(40).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    let all = Path::new(keeping::FOLDER).join("hand-ins");
    let folder = all.join(format!("{word}-{}", &digest(&parts.collect::<Vec<_>>())[..12]));
    let write = || {
        if !folder.exists() {
            fs::create_dir_all(&all)?;
            let draft = tempfile::tempdir_in(&all)?;
            hand_in.write(draft.path()).and_then(|()| fs::rename(draft.path(), &folder))?;
        }
        std::path::absolute(&folder)
    };
    write().map_err(|error| Error::writing(&folder, &error))
}
