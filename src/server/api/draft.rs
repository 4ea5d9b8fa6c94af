//! Opens, saves and takes in the drafts of the Write view.

use std::path::PathBuf;

use base::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use compiler::{Script, is_course_module};
use players::is_python;
use serde::{Deserialize, Serialize};

use super::Call;
use super::player::PlayerRequest;
use crate::hand_in::python_export;
use crate::server::drafts::{self, Draft, Files, Notes, Settings, file_name};
use crate::system::text_file::{decode, is_garbled, read_text};

#[derive(Serialize)]
struct Shown {
    path: String,
    name: String,
    source: String,
    settings: Settings,
    revision: String,
    helpers: Vec<String>,
    /// Whether some of its bytes are in a legacy encoding.
    has_strays: bool,
    run: Option<PathBuf>,
}

fn show(call: &Call, draft: Draft) -> Result<()> {
    call.reply.send(&Shown {
        path: super::page_path(&draft.path()),
        source: draft.python()?.source,
        has_strays: is_garbled(&read_text(&draft.path())?),
        revision: draft.revision()?,
        helpers: draft.helpers()?.into_iter().map(|(name, _)| name).collect(),
        run: super::tuned::run_of(&draft).map(|(folder, _)| folder.path().to_owned()),
        name: draft.notes.file,
        settings: draft.notes.settings,
    })
}

pub fn open(call: &Call) -> Result<()> {
    show(call, Draft::open(&call.request::<PathBuf>()?)?)
}

pub fn keep(call: &Call) -> Result<()> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Edit {
        /// These two are those of the draft that was edited, if there was one.
        path: PathBuf,
        revision: String,
        name: String,
        source: String,
        settings: Settings,
    }
    let Edit { path, revision, name, source, settings } = call.request()?;
    let (file, _turn) = (file_name(&name), drafts::turn());
    let draft = match Draft::open(&path) {
        Ok(draft) => draft.edit(&revision, &file, &source, settings)?,
        Err(_) => Draft::create(Notes { file: file.clone(), settings, run: None }, &vec![(file, source.into_bytes())])?,
    };
    show(call, draft)
}

/// A file from the user's own disk.
#[derive(Deserialize)]
pub struct Upload {
    pub name: String,
    base64: String,
}

impl Upload {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).map_err(|_| Error::input(format!("{} did not arrive whole", self.name)))
    }
}

/// A heuristic or a whole agent, with the modules that it imports.
pub fn add(call: &Call) -> Result<()> {
    let uploads: Vec<Upload> = call.request()?;
    if let Some(other) = uploads.iter().find(|upload| !is_python(&upload.name)) {
        let error = Error::input(format!("{} is no Python file", other.name));
        return Err(error.help("choose the .py file of your agent or heuristic, and the .py files that it imports"));
    }
    let files: Files = uploads.iter().map(|it| Ok((file_name(&it.name), it.bytes()?))).collect::<Result<_>>()?;
    let notes = Notes { file: main_file(&files)?, ..Notes::default() };
    let _turn = drafts::turn();
    show(call, Draft::create(notes, &files)?)
}

/// The one that is not the course's, and that none of the others imports. Of several, it is the one that moves.
fn main_file(files: &Files) -> Result<String> {
    let read = |(name, bytes): &(String, Vec<u8>)| decode(bytes).map_err(|error| error.about(name));
    let scripts: Vec<Option<Script>> =
        files.iter().map(|file| Ok(Script::parse(&read(file)?).ok())).collect::<Result<_>>()?;
    let modules = files.iter().map(|(name, _)| name.trim_end_matches(".py")).zip(&scripts);
    let own: Vec<_> = modules.filter(|(module, _)| files.len() == 1 || !is_course_module(module)).collect();
    let is_imported =
        |module: &str| own.iter().flat_map(|(_, it)| *it).any(|it| it.imported_modules().contains(module));
    let moves = |script: &Option<Script>| script.as_ref().is_some_and(|script| script.mover().is_some());
    let agents: Vec<&str> = own.iter().filter(|(_, script)| moves(script)).map(|(module, _)| *module).collect();
    let roots: Vec<&str> = own.iter().map(|(module, _)| *module).filter(|module| !is_imported(module)).collect();
    match (&agents[..], &roots[..]) {
        ([only], _) | (_, [only]) => Ok(format!("{only}.py")),
        _ => Err(Error::input("it cannot be told which of these files is your agent")
            .help("choose only that one, and the files that it imports")),
    }
}

/// Makes a new draft that has the tuned numbers in its files.
pub fn adopt(call: &Call) -> Result<()> {
    let request: PlayerRequest = call.request()?;
    let draft = Draft::open(request.name.as_ref())?;
    let mut files = draft.helpers()?;
    let tuned = python_export::files(&PlayerRequest { is_tuned: true, ..request }.resolve()?.player)?;
    files.extend(tuned.into_iter().map(|file| (file.name, file.bytes)));
    let _turn = drafts::turn();
    show(call, Draft::create(Notes { run: None, ..draft.notes }, &files)?)
}
