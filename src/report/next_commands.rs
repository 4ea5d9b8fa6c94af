//! What a run's reader will want to type next.

use maud::{Markup, html};

use super::view::State;
use super::{RunView, tuned_file};
use crate::folder::event::Reason;

pub fn next_commands(view: &RunView) -> Markup {
    let resume = view.folder.resume_command();
    html! {
        div.next {
            (tuned_file::links(view))
            @if let Some(export) = view.export_command() { (command("Write the tuned Python", &export)) }
            @if let Some(settle) = view.settle_command() { (command("Settle it in the agent", &settle)) }
            @match view.state() {
                // The style sheet shows this once `follow.js` finds that the run has gone silent.
                State::Running => @if view.is_kept_up { div.if-silent { (command("If it has stopped, resume it", &resume)) } },
                State::Ended(Reason::Finished) => (command("Give it more time", &view.more_time_command())),
                State::Ended(Reason::Interrupted) | State::Killed => (command("Resume it", &resume)),
                State::Ended(Reason::Failed) => (after_failure(view)),
            }
            @if let Some(play) = view.play_command() { (command("Watch the champion play", &play)) }
            @if let Some(play) = view.deeper_command() { (command("Let it look ahead", &play)) }
        }
    }
}

fn command(purpose: &str, line: &str) -> Markup {
    html! { p { span.soft { (purpose) } code { (line) } } }
}

fn after_failure(view: &RunView) -> Markup {
    // The run keeps its own copy of a heuristic, so a resume would not see the mended file.
    let must_start_again = view.experiment.player.python().is_some() && view.history.generation == 0;
    html! {
        @if let Some(cause) = view.history.notes.back() { p.wary { (cause.message) } }
        @if must_start_again { p { "Mend that, and give the same command again." } }
        @else { (command("Once that is mended, resume it", &view.folder.resume_command())) }
    }
}
