//! A player as a file, as `export` writes it. The browser saves it.

use base::error::{Error, Result};
use engine::player::{Budget, NetworkFile, PlayerSpec};
use serde::{Deserialize, Serialize};

use super::Call;
use super::player::PlayerRequest;
use crate::files::network_file::{self, SHIPPED_NAME};
use crate::files::python_export;
use crate::files::weights_file::WeightsFile;
use crate::hand_in::{self, Course, HandIn};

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

#[derive(Serialize)]
struct File {
    name: String,
    text: String,
    notes: Vec<String>,
}

pub fn download(call: &Call) -> Result<()> {
    let Request { player, form } = call.request()?;
    let spec = player.resolve()?.spec;
    spec.network.iter().try_for_each(network_file::refuse_empty)?;
    let hand_in = |course, name: &str| {
        // A time in a weights file is the engine's, and says nothing of what the course allows.
        let time = if let Some(Budget::Time(time)) = player.search()?.budget { Some(time) } else { None };
        let HandIn { text, notes } = HandIn::new(&spec, &player.name, course, time)?;
        Ok::<_, Error>(File { name: name.to_owned(), text, notes })
    };
    let file = match form {
        Form::Columbia => hand_in(Course::Columbia, "PlayerAI.py")?,
        Form::Zhaw => hand_in(Course::Zhaw, "searchai.py")?,
        Form::Weights => {
            let notes = spec.network.iter().filter(|network| network.file != SHIPPED_NAME).map(only_named).collect();
            File { name: "weights.toml".to_owned(), text: weights(&spec), notes }
        }
        Form::Python if spec.kind.uses_weights() => File {
            name: spec.heuristic.as_ref().map_or("evaluate.py", |heuristic| heuristic.name()).to_owned(),
            text: match &spec.network {
                Some(network) => hand_in::network::evaluation(network)?,
                None => python_export::source(&spec.weights, spec.heuristic.as_ref())?,
            },
            notes: vec!["This is only evaluate(), without the search.".to_owned()],
        },
        Form::Python => return Err(Error::input(format!("the {} player evaluates no boards", spec.kind))),
    };
    call.reply.send(&file)
}

fn only_named(network: &NetworkFile) -> String {
    format!(
        "This only names {}, which a run may delete. `tune2048 export weights.toml --out mine.toml` copies it too.",
        network.file
    )
}

fn weights(spec: &PlayerSpec) -> String {
    let file = WeightsFile {
        weights: spec.weights.clone(),
        heuristic: spec.heuristic.clone(),
        network: spec.network.clone(),
        player: Some(spec.clone()),
        ..WeightsFile::default()
    };
    file.to_document().to_string()
}
