//! What a review adds to a replay: the danger over time, and the blunders.

use base::units::{counted, readable};
use maud::{Markup, html};

use super::{exact_text, review_text};
use crate::analysis::review::{Danger, HORIZON, Review, Reviewer};
use crate::files::recording::Recording;

/// The whole game, and beside it the last moves, which would be a sliver of a long one.
pub fn timelines(game: &Recording, review: &Review) -> Markup {
    let last_moves = game.moves().saturating_sub(HORIZON as usize);
    html! {
        div.timelines {
            (timeline(&format!("Danger: the chance of dying within {HORIZON} moves"), 0, game.moves(), review))
            @if last_moves > 2 * HORIZON as usize {
                (timeline(&format!("The last {HORIZON} moves"), last_moves, game.moves(), review))
            }
        }
    }
}

/// It is no [`super::chart::Chart`], as it stretches to any width, and the script must know where each move lies in it.
fn timeline(title: &str, first: usize, last: usize, review: &Review) -> Markup {
    let width = (last - first).max(1);
    let shown = || review.danger.iter().filter(|danger| danger.moves >= first);
    let point = |danger: &Danger, chance: f64| format!("{},{:.1} ", danger.moves - first, 100.0 * (1.0 - chance));
    let line: String = shown().map(|danger| point(danger, danger.deaths.chance())).collect();
    let lows = shown().map(|danger| point(danger, danger.deaths.ci95()[0]));
    let highs = shown().rev().map(|danger| point(danger, danger.deaths.ci95()[1]));
    let band: String = lows.chain(highs).collect();
    html! {
        figure.timeline {
            figcaption { (title) }
            div.scale aria-hidden="true" { span { "100%" } span { "50%" } span { "0%" } }
            div.plot data-first=(first) data-last=(last) {
                svg viewBox={ "0 0 " (width) " 100" } preserveAspectRatio="none" role="img" aria-label=(title) {
                    line.middle x1="0" x2=(width) y1="50" y2="50" {}
                    polygon points=(band) {}
                    polyline points=(line) {}
                }
                div.cursor {}
                @for blunder in review.blunders.iter().filter(|blunder| blunder.turn.number > first) {
                    @let left = 100.0 * (blunder.turn.number - 1 - first) as f64 / width as f64;
                    @let bottom = 100.0 * blunder.after_played.chance();
                    // The table has the same buttons for the keyboard.
                    button.mark tabindex="-1" data-move=(blunder.turn.number) title=(review_text::blunder(blunder))
                        style=(format!("left: {left:.2}%; bottom: {bottom:.1}%")) {}
                }
            }
            div.ends { span { "move " (readable(first as f64)) } span { (readable(last as f64)) } }
        }
    }
}

pub fn blunder_list(reviewer: &Reviewer, review: &Review) -> Markup {
    let blunders = review_text::by_risk(review);
    let table = review_text::blunder_table(&blunders);
    html! {
        @if let Some(losses) = exact_text::of_losses(review) {
            h2 { "Against perfect play" }
            p { (losses) }
            @if let Some(table) = exact_text::loss_table(review) { (table.html()) }
        }
        h2 { (review_text::blunders_heading(review)) }
        @if !blunders.is_empty() {
            div.scroll { table #blunders {
                thead { tr { @for title in &table.head { th { (title) } } } }
                tbody { @for (blunder, row) in blunders.iter().zip(&table.rows) { tr {
                    td { button data-move=(blunder.turn.number) { (row[0]) } }
                    @for cell in &row[1..] { td { (cell) } }
                } } }
            } }
        }
        p.soft {
            @if !blunders.is_empty() { (review_text::table_note()) " Each is a red dot in the plot. " }
            "The judge is " (reviewer.judge) ". It has measured " (counted(review.suspects.len() as u64, "suspect move"))
            " by playing on from them, up to " (readable(reviewer.playouts.into())) " times, and the intervals allow for that many. "
            "The plot's band is a 95% interval."
        }
        @let exact = exact_text::of_game(review);
        @if !exact.is_empty() { p { (exact.join(" ")) } }
    }
}
