//! A recorded game as a page to step, scrub and play through.

use base::units::{counted, readable};
use maud::{PreEscaped, html};

use super::json;
use super::page::page;
use crate::files::recording::Recording;

pub fn replay_page(name: &str, recording: &Recording) -> String {
    let Recording { header, steps } = recording;
    // No `<` may stand in a script element: a name in the data could close it.
    let data = json::text(steps).replace('<', "\\u003c");
    let score = steps.last().map_or(0, |last| last.score);
    let top = steps.last().and_then(|last| last.board.into_iter().flatten().max()).unwrap_or(0);
    let (outcome, ending) = if recording.is_lost() {
        ("Score ", "No move is left: the game is over.")
    } else {
        ("Stopped at score ", "The game was stopped here, with moves still open.")
    };
    let moves = steps.len().saturating_sub(1);
    let body = html! {
        p.soft {
            (name) ": " (header.player)
            @if let Some(weights) = &header.weights { " with the weights " (weights) }
            @if let Some(seed) = header.seed { ", seed " (seed) }
        }
        h1 { (outcome) (readable(score.into())) " in " (counted(moves as u64, "move")) ", top tile " (top) }
        div.pair {
            div {
                div #board {}
                div.controls {
                    input #scrub type="range" min="0" max=(moves) value="0" aria-label="Move";
                    button #back { "Back" }
                    button #play { "Play" }
                    button #forward { "Step" }
                    select #speed aria-label="Speed" {
                        @for speed in [2, 10, 50] { option value=(speed) selected[speed == 10] { (speed) " moves a second" } }
                    }
                }
            }
            div {
                p #status data-ending=(ending) {}
                div #thoughts {
                    table { thead { tr { th.name { "move" } th { "value" } th { "against the move played" } } } tbody #values {} }
                    p.soft { "A value is " (header.value_meaning) "." }
                    div hidden[steps.iter().all(|step| step.shares.is_empty())] {
                        table { thead { tr { th.name { "heuristic" } th { "share" } th {} } } tbody #shares {} }
                        p.soft { "The shares add up to the evaluation of the board right after the move." }
                    }
                }
            }
        }
        script #steps type="application/json" { (PreEscaped(data)) }
        script { (PreEscaped(include_str!("assets/replay.js"))) }
    };
    page(name, false, body)
}
