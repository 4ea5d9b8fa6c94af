//! A person's own games: kept as recordings under `games/`, opened again, and reviewed.

use std::path::{Path, PathBuf};

use base::error::{Error, Result};
use base::seed::Seed;
use engine::game::Direction;
use players::Choice;
use serde::{Deserialize, Serialize};

use super::Call;
use super::draft::Upload;
use super::play::GameRequest;
use crate::analysis::review::{Review, Reviewer, USUAL_PLAYOUTS, usual_judge};
use crate::arena::Threads;
use crate::files::recording::Recording;
use crate::player;
use crate::report::{exact_text, outcome_of, review_text};
use crate::server::drafts;
use crate::system::ledger::digest;
use crate::system::{confinement, fs};

const GAMES: &str = "games";
const ENDING: &str = ".jsonl";

/// The file that holds a game, as the page last saw it.
#[derive(Serialize, Deserialize)]
struct Kept {
    path: String,
    revision: String,
}

/// The newest first.
pub fn all() -> Vec<String> {
    let paths = drafts::newest_first(Path::new(GAMES));
    paths.iter().map(|path| super::page_path(path)).filter(|path| path.ends_with(ENDING)).collect()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    confinement::check(path)?;
    fs::read(path).map_err(|error| Error::reading(path, &error))
}

/// Goes on in the game's own file, unless another tab has done so first.
pub fn keep(call: &Call) -> Result<()> {
    #[derive(Deserialize)]
    struct Request {
        game: GameRequest,
        file: Option<Kept>,
        /// For a new file.
        name: String,
    }
    let Request { game, file, name } = call.request()?;
    let (text, _turn) = (game.recording()?.text(), drafts::turn());
    let is_as_seen = |file: &Kept| {
        all().contains(&file.path) && read(file.path.as_ref()).is_ok_and(|bytes| digest(&[&bytes]) == file.revision)
    };
    let new_path = || drafts::free_path(GAMES, &drafts::plain_stem(&name), ENDING);
    let path = file.filter(is_as_seen).map_or_else(new_path, |file| file.path.into());
    drafts::write(&path, text.as_bytes())?;
    call.reply.send(&Kept { path: super::page_path(&path), revision: digest(&[text.as_bytes()]) })
}

pub fn text(call: &Call) -> Result<()> {
    call.reply.send(&call.request::<GameRequest>()?.recording()?.text())
}

pub fn open(call: &Call) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Source {
        Here(PathBuf),
        Uploaded(Upload),
    }
    #[derive(Serialize)]
    struct Opened {
        #[serde(flatten)]
        game: GameRequest,
        file: Option<Kept>,
    }
    let (name, bytes, is_here) = match call.request()? {
        Source::Here(path) => (super::page_path(&path), read(&path)?, true),
        Source::Uploaded(upload) => (upload.name.clone(), upload.bytes()?, false),
    };
    let (recording, _) = Recording::read_from(&bytes[..], name.as_ref(), Default::default())?;
    let game = GameRequest::of(&recording).ok_or_else(|| {
        let command = format!("tune2048 review {}", crate::system::shell::shell_word(&name));
        Error::input(format!("the new tiles in {name} do not follow from a seed, so the page cannot play it again"))
            .help(format!("review it in a terminal:\n  {command}"))
    })?;
    // A player's recording has its values too, which the page would not write back.
    let is_ours = is_here && recording.is_by_hand();
    call.reply.send(&Opened { game, file: is_ours.then(|| Kept { revision: digest(&[&bytes]), path: name }) })
}

#[derive(Serialize)]
struct Reviewed {
    headline: String,
    reasons: Vec<String>,
    /// In the order of the game.
    moments: Vec<Moment>,
    /// The one that decided the game, or else the worst.
    first: usize,
}

/// A position that is worth another try.
#[derive(Serialize)]
struct Moment {
    /// So many had been made.
    moves: usize,
    board: Vec<Vec<u32>>,
    /// Only a blunder has these three.
    played: Option<Direction>,
    better: Option<Direction>,
    risk: Option<f64>,
    text: String,
}

/// As `review` does.
pub fn review(call: &Call) -> Result<()> {
    let game = call.request::<GameRequest>()?.recording()?;
    if game.moves() == 0 {
        return Err(Error::input("this game has no move yet").help("play some with the arrow keys, or by swiping"));
    }
    let rules = game.header.rules;
    let judge = player::resolve(&Choice { rules: rules.into(), ..player::contender(usual_judge(rules))? })?;
    let mut reviewer = Reviewer { judge, playouts: USUAL_PLAYOUTS, seed: Seed(1) };
    let review = reviewer.review_or_give_way(&game, &mut Threads::new(call.workbench.threads)?, &mut call.watcher())?;

    let moments = moments(&game, &review);
    let fatal = review.ending().and_then(|ending| ending.blunder);
    let weight = |moment: &Moment| (fatal == Some(moment.moves + 1), moment.risk);
    let order = |a: &usize, b: &usize| weight(&moments[*a]).partial_cmp(&weight(&moments[*b]));
    // A fatal blunder is told beside its board.
    let mut reasons = if fatal.is_some() { Vec::new() } else { review_text::reasons(&review) };
    reasons.retain(|reason| moments.iter().all(|moment| moment.text != *reason));
    reasons.extend(exact_text::of_losses(&review).into_iter().chain(review_text::weak_judge(&review)));
    reasons.push(format!("{}. The judge is {}.", review_text::blunders_heading(&review), reviewer.judge));
    call.reply.send(&Reviewed {
        headline: format!("{}. {}.", outcome_of(&game), review_text::headline(&review)),
        reasons,
        first: (0..moments.len()).max_by(|a, b| order(a, b).expect("a risk is a number")).unwrap_or(0),
        moments,
    })
}

fn moments(game: &Recording, review: &Review) -> Vec<Moment> {
    let at = |moves: usize, text| Moment {
        moves,
        board: game.steps[moves].board.tiles(),
        played: None,
        better: None,
        risk: None,
        text,
    };
    let blunders = review.blunders.iter().map(|blunder| Moment {
        played: Some(blunder.turn.played),
        better: Some(blunder.better),
        risk: Some(blunder.risk.value),
        ..at(blunder.turn.number - 1, review_text::blunder(blunder))
    });
    let last_stretch = review.ending().filter(|ending| ending.blunder.is_none() && ending.since.moves < game.moves());
    let last_stretch = last_stretch.map(|it| at(it.since.moves, review_text::danger_at(it.since, game.moves())));
    let mut moments: Vec<Moment> = blunders.chain(last_stretch).collect();
    moments.sort_by_key(|moment| moment.moves);
    moments
}
