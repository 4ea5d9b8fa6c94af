//! A recorded game as a page to step, scrub and play through, with its review if it has had one.

use base::units::{counted, readable};
use engine::game::{Direction, tile_value};
use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::page::{Page, page};
use super::{json, replay_opinions, replay_review, review_text};
use crate::analysis::review::{HORIZON, Review, Reviewer};
use crate::files::recording::{Recording, Step};

/// One position, as the page's script reads it.
#[derive(Serialize)]
struct Frame<'a> {
    #[serde(flatten)]
    step: &'a Step,
    /// Its cell, from 0 at the top left.
    new_tile: Option<usize>,
    legal: Vec<Direction>,
}

impl<'a> Frame<'a> {
    fn after(moves: usize, game: &'a Recording) -> Self {
        let step = &game.steps[moves];
        let legal = step.board.moves().map(|(direction, _)| direction).collect();
        Self { step, new_tile: game.new_tile(moves), legal }
    }
}

pub fn outcome_of(game: &Recording) -> String {
    let outcome = match game.last().forfeit {
        _ if game.is_lost() => "Score",
        Some(_) => "Forfeited at score",
        None => "Stopped at score",
    };
    let score = readable(game.last().score.into());
    let top = tile_value(game.last().board.top_rank());
    format!("{outcome} {score} in {}, top tile {top}", counted(game.moves() as u64, "move"))
}

/// No `<` may stand in a script element: a name in the data could close it.
fn data(id: &str, value: &impl Serialize) -> Markup {
    html! { script id=(id) type="application/json" { (PreEscaped(json::text(value).replace('<', "\\u003c"))) } }
}

pub fn replay_page(name: &str, game: &Recording, reviewed: Option<(&Reviewer, &Review)>) -> String {
    let header = &game.header;
    let review = reviewed.map(|(_, review)| review);
    let frames: Vec<Frame> = (0..=game.moves()).map(|moves| Frame::after(moves, game)).collect();
    let body = html! {
        style { (PreEscaped(include_str!("assets/replay.css"))) }
        p.soft {
            (name) ": " (header.player) (header.rules.suffix())
            @if let Some(weights) = &header.weights { " with the weights " (weights) }
            @if let Some(seed) = header.seed { ", seed " (seed) }
        }
        @if let Some(review) = review {
            h1 { (review_text::headline(review)) }
            p #reasons { (outcome_of(game)) ". " (review_text::reasons(review).join(" ")) }
            @if let Some(caveat) = review_text::caveat(review) { p.wary { (caveat) } }
            (replay_review::timelines(game, review))
        } @else {
            h1 { (outcome_of(game)) }
            @if let Some(forfeit) = game.last().forfeit { p #reasons { (review_text::forfeit(forfeit)) } }
            p.soft { code { "tune2048 review" } " finds the blunders of a game, and marks them here." }
        }
        div.replay {
            div { (board_and_controls(game, review)) }
            div { (thoughts(game, review)) }
        }
        @if let Some((reviewer, review)) = reviewed {
            (replay_review::blunder_list(reviewer, review))
            (data("review", &replay_opinions::script_data(review)))
        }
        (data("steps", &frames))
        script { (PreEscaped(include_str!("assets/replay.js"))) }
    };
    page(if review.is_some() { Page::Review } else { Page::Replay }, name, false, body)
}

fn board_and_controls(game: &Recording, review: Option<&Review>) -> Markup {
    let has_blunders = review.is_some_and(|review| !review.blunders.is_empty());
    let ending = review.and_then(Review::ending);
    let size = game.header.rules.size;
    let without_verdict = if game.last().forfeit.is_some() { game.moves() } else { 0 };
    let opening =
        ending.map_or(without_verdict, |ending| ending.blunder.map_or(ending.since.moves, |number| number - 1));
    html! {
        div.table-top {
            div #board style=(format!("--rows: {}; --columns: {}", size.rows(), size.columns())) {}
            span #played-arrow .arrow aria-hidden="true" {}
            span #better-arrow .arrow aria-hidden="true" {}
        }
        div.controls {
            input #scrub type="range" min="0" max=(game.moves()) value="0" data-opening=(opening) aria-label="Move";
            button #back { "Back" }
            button #play { "Play" }
            button #forward { "Step" }
            select #speed aria-label="Speed" {
                @for speed in [2, 10, 50] { option value=(speed) selected[speed == 10] { (speed) " a second" } }
            }
            @if has_blunders {
                button #previous-blunder { "Previous blunder" }
                button #next-blunder { "Next blunder" }
            }
        }
        p #keys .soft {
            span { kbd { "←" } kbd { "→" } " a move, or ten with " kbd { "Shift" } }
            span { kbd { "Space" } " play" }
            span { kbd { "Home" } kbd { "End" } " start, end" }
            @if has_blunders { span { kbd { "P" } kbd { "N" } " previous, next blunder" } }
            span { "A ring marks the new tile." }
        }
    }
}

fn thoughts(game: &Recording, review: Option<&Review>) -> Markup {
    let ending = match game.last().forfeit {
        _ if game.is_lost() => "No move is left: the game is over.",
        Some(forfeit) => &format!("{}.", review_text::forfeit(forfeit)),
        None => "The game was stopped here, with moves still open.",
    };
    let has_points = |review: &&Review| review.turns.iter().any(|turn| turn.points != [None; 4]);
    let valuer =
        review.filter(has_points).map(|review| if review.is_solved { "perfect play" } else { "a learned network" });
    html! {
        p #status data-ending=(ending) {}
        div #thoughts {
            @if review.is_some() { p #opinion {} }
            table {
                thead { tr {
                    th.name { "move" }
                    @if review.is_some() {
                        th data-column="danger" { "danger" }
                        @if valuer.is_some() { th data-column="points" { "points to come" } }
                    }
                    @if game.has_values() { th data-column="value" { "player's value" } }
                } }
                tbody #values {}
            }
            p.soft {
                @if review.is_some() {
                    "Danger is the chance that the judge dies within " (HORIZON) " moves, where it was measured. "
                    @if let Some(valuer) = valuer { "Points to come are those that " (valuer) " expects to score from here. " }
                }
                @if let Some(meaning) = game.header.value_meaning.as_ref().filter(|_| game.has_values()) {
                    "The player's value is " (meaning) "."
                }
            }
            details open[review.is_none()] hidden[game.steps.iter().all(|step| step.shares.is_empty())] {
                summary { "What the player saw in the board after its move" }
                table { thead { tr { th.name { "heuristic" } th { "share" } th {} } } tbody #shares {} }
                p.soft { "The shares add up to its evaluation of that board." }
            }
        }
    }
}
