//! The judge's word on each move, for a replay's panel. It is made of the very playouts that the headline rests on.

use std::collections::BTreeMap;

use engine::game::Direction;
use serde::Serialize;

use super::exact_text;
use super::review_text::{self, chance};
use crate::analysis::review::{Cause, Deaths, ExactMove, HORIZON, Review, Risk, Turn};

/// Arrays are by direction.
#[derive(Serialize)]
struct Opinion {
    text: String,
    points: [Option<i64>; 4],
    danger: [Option<String>; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    blunder: Option<Marked>,
}

#[derive(Serialize)]
struct Marked {
    better: Direction,
}

/// By the number of the move.
pub fn script_data(review: &Review) -> impl Serialize {
    review.turns.iter().map(|turn| (turn.number, opinion(turn, review))).collect::<BTreeMap<_, _>>()
}

fn opinion(turn: &Turn, review: &Review) -> Opinion {
    let points = turn.points.map(|points| points.map(|points| points.max(0.0).round() as i64));
    let suspect = review.suspects.iter().find(|suspect| suspect.turn.number == turn.number);
    let mut deaths = Direction::ALL.map(|direction| suspect?.deaths_after(direction));
    let blunder = review.blunders.iter().find(|blunder| blunder.turn.number == turn.number);
    let text = match blunder {
        Some(blunder) => format!("A blunder. {}", review_text::blunder(blunder)),
        None => other_move(turn, review, &mut deaths),
    };
    let text = ExactMove::of(turn).map_or(text.clone(), |exact| format!("{text} {}", exact_text::of_move(&exact)));
    let text = review.loss(turn).map_or(text.clone(), |loss| format!("{} {text}", exact_text::of_loss(loss)));
    let danger = deaths.map(|deaths| deaths.map(with_interval));
    Opinion { text, points, danger, blunder: blunder.map(|blunder| Marked { better: blunder.better }) }
}

/// A move that is no blunder. Where the verdict has measured it again, those figures go into `deaths`.
fn other_move(turn: &Turn, review: &Review, deaths: &mut [Option<Deaths>; 4]) -> String {
    let (played, judges) = (turn.played as usize, turn.judges_move as usize);
    let ending = review.ending();
    let dispute = ending.and_then(|ending| ending.disputes.iter().find(|dispute| dispute.number == turn.number));
    if let Some((after_played, after_judges)) = dispute.map(|dispute| dispute.deaths()) {
        (deaths[played], deaths[judges]) = (Some(after_played), Some(after_judges));
    }
    let tile = ending.and_then(|ending| ending.worst_tile.as_ref()).filter(|tile| tile.number == turn.number);
    deaths[played] = tile.map(|tile| tile.before).or(deaths[played]);

    let is_blamed = dispute.is_some() && ending.is_some_and(|ending| ending.cause == Cause::SmallMistakes);
    let text = match deaths[played].zip(deaths[judges]) {
        _ if turn.board.moves().count() == 1 => "There is no other move.".to_owned(),
        _ if played == judges => "The judge would go the same way.".to_owned(),
        Some((after_played, after_judges)) => compared(turn, after_played, after_judges, is_blamed),
        None => format!("The judge would go {}, but playing on shows no blunder.", turn.judges_move),
    };
    tile.map_or(text.clone(), |tile| format!("{text} {}", review_text::worst_tile(tile)))
}

/// `is_blamed` says that the headline adds this move's risk to those of others.
fn compared(turn: &Turn, after_played: Deaths, after_judges: Deaths, is_blamed: bool) -> String {
    let risk = Risk::sum(std::iter::once((after_played, after_judges)));
    let word = match is_blamed {
        true if risk.value > 0.0 => "One of the small mistakes that together lost the game.",
        _ if risk.ci95[0] > 0.0 => "A mistake, though not shown to be a blunder.",
        _ if risk.ci95[1] < 0.0 => "Safer than the judge's move.",
        _ => "Playing on shows no clear difference.",
    };
    format!(
        "{word} The judge would go {}, where the chance of dying within {HORIZON} moves was {}; {} had {}. \
         That is a risk of {}.",
        turn.judges_move,
        chance(after_judges),
        turn.played,
        chance(after_played),
        review_text::risk(risk)
    )
}

fn with_interval(deaths: Deaths) -> String {
    let [low, high] = deaths.ci95().map(|end| 100.0 * end);
    format!("{} ({low:.0}–{high:.0})", chance(deaths))
}
