//! A player as a file, as `export` writes it. The browser saves it.

use base::error::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use players::{Heuristic, NetworkFile, Player, PythonFile, weights_file};
use serde::{Deserialize, Serialize};

use super::Call;
use super::player::PlayerRequest;
use crate::hand_in::{Course, HandIn, python_export};
use crate::player::consent::Code;
use crate::player::network_file;

#[derive(Deserialize)]
struct Request {
    player: PlayerRequest,
    form: Form,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Weights,
    Python,
    Columbia,
    Zhaw,
}

#[derive(Default, Serialize)]
struct File {
    name: String,
    text: String,
    notes: Vec<String>,
    /// What is saved in place of the text, if there is any: the user's files, in the encoding that they had.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exact: Vec<Exact>,
}

#[derive(Serialize)]
struct Exact {
    name: String,
    base64: String,
}

pub fn download(call: &Call) -> Result<()> {
    let Request { player, form } = call.request()?;
    let spec = player.resolve()?.player;
    spec.network().into_iter().try_for_each(network_file::refuse_empty)?;
    let is_a_draft = player.draft().is_some();
    // A terminal may then export what is saved here, as it may a file that was named there.
    if is_a_draft {
        Code::of(&spec).iter().try_for_each(Code::remember)?;
    }
    let hand_in = |course, name: &str| {
        let HandIn { text, notes, .. } = HandIn::new(&spec, &player.name, course, &player.search()?)?;
        Ok::<_, Error>(File { name: name.to_owned(), text, notes, ..File::default() })
    };
    let file = match form {
        Form::Columbia => hand_in(Course::Columbia, "PlayerAI.py")?,
        Form::Zhaw => hand_in(Course::Zhaw, "searchai.py")?,
        Form::Weights => {
            let notes = spec
                .network()
                .into_iter()
                .filter(|network| network.file != players::shipped::NETWORK)
                .map(only_named)
                .collect();
            File {
                name: "weights.toml".to_owned(),
                text: weights_file::write(&spec, true).to_string(),
                notes,
                ..File::default()
            }
        }
        Form::Python => python(&spec, is_a_draft)?,
    };
    call.reply.send(&file)
}

/// Any file of a draft may have been edited, so there all are given.
fn python(player: &Player, is_a_draft: bool) -> Result<File> {
    let note = match player.heuristic().is_some_and(Heuristic::is_in_an_agent) {
        true => "This is your own Python, with these numbers in it.",
        false => "This is only evaluate(), without the search.",
    };
    let tuned: Vec<_> = python_export::files(player)?.into_iter().filter(|file| file.is_tuned || is_a_draft).collect();
    let names: Vec<&str> = tuned.iter().map(|file| &*file.name).collect();
    Ok(File {
        name: player.python().map_or("evaluate.py", PythonFile::name).to_owned(),
        text: python_export::source(player)?,
        notes: vec![format!("Saved {}.", names.join(" and ")), note.to_owned()],
        exact: tuned
            .into_iter()
            .map(|file| Exact { name: file.name, base64: BASE64_STANDARD.encode(file.bytes) })
            .collect(),
    })
}

fn only_named(network: &NetworkFile) -> String {
    format!(
        "This only names {}, which a run may delete. `tune2048 export weights.toml --out mine.toml` copies it too.",
        network.file
    )
}
