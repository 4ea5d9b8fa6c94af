//! The champion's terms, each with a board that it likes, one that it dislikes, and its worth.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use base::parameter::Values;
use base::seed::{Purpose, Seed};
use base::units::{counted, significant};
use compiler::GridForm;
use engine::cancel::Cancel;
use engine::game::{Board, Game, tile_value};
use engine::heuristic::Evaluation;
use engine::heuristic::formula::TERMS;
use engine::player::{Budget, Kind, PlayerSpec};
use maud::{Markup, html};
use players::discovered::DiscoveredTerm;
use players::{Player, Shares, Summand};

use super::RunView;
use super::page::section;
use crate::folder::event::{Champion, TermWorth};
use crate::player::Disk;
use crate::system::Machine;

/// The boards that are shown have tiles that sum to about this, so that they differ in order and not in size.
const SUMS: Range<u32> = 900..1000;

/// From games of a careful player and of a careless one.
static BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let careful = [("monotonicity", 100.0), ("merges", 20.0), ("tile_mass", 20.0), ("gradient", 30.0)];
    let careless = [("smoothness", 1.0), ("empty_cells", 1.0)];
    [&careful[..], &careless[..]].into_iter().flat_map(|weights| boards_of(weights.iter().copied().collect())).collect()
});

fn boards_of(weights: Values) -> Vec<Board> {
    let spec = PlayerSpec { budget: Some(Budget::Depth(2)), weights, ..PlayerSpec::new(Kind::Alphabeta) };
    let mut player = spec.build(&Evaluation::terms(&spec.weights, spec.rules), Arc::new(Machine::new(1)));
    let mut boards = Vec::new();
    for index in 0..8 {
        let mut game = Game::new(Seed(0).for_purpose(Purpose::Bench).child(index).0);
        while let Some(direction) = player.choose(game.board(), &Cancel::default()).direction {
            let sum = game.board().tile_sum();
            if sum >= SUMS.end {
                break;
            }
            if sum >= SUMS.start && game.moves().is_multiple_of(3) {
                boards.extend(game.board().slide(direction).map(|(after, _)| after));
            }
            game.play(direction);
        }
    }
    boards
}

/// Only a run that discovers terms has this section.
pub fn term_cards(view: &RunView, champion: &Champion) -> Markup {
    const INTRODUCTION: &str = "Each term comes with the board that it likes best and the one that it likes least, \
        among a few hundred from the same stage of a game, and with what it adds to their evaluations. Its worth is the \
        points that the champion loses when that term alone is switched off. The final measurement plays those games.";
    let Player::BuiltIn(spec) = &view.experiment.player else { return html! {} };
    if !view.experiment.discovers() {
        return html! {};
    }
    let player = spec.with(&champion.weights);
    let shares = Shares::new(&player, player.whole_summands(), &Disk).unwrap_or_default();
    let shares: Vec<_> = BOARDS.iter().map(|&board| (board, shares.on(board))).collect();
    let mut terms = player.whole_summands();
    terms.sort_by_key(|term| DiscoveredTerm::of_key(&term.key).is_none());

    let card = |term: &Summand| {
        let judged = shares.iter().filter_map(|(board, shares)| Some((*board, shares.get(&term.name)?)));
        let liked = judged.clone().max_by(|a, b| a.1.total_cmp(&b.1));
        let disliked = judged.min_by(|a, b| a.1.total_cmp(&b.1));
        let worth = champion.terms.iter().find(|worth| worth.term == term.key);
        html! { article {
            h3 { code { (term.name) } @if let Some(weight) = player.values().get(&term.key) { " × " (significant(weight, 4)) } }
            (description(term))
            @if let Some(worth) = worth { (worth_text(worth, champion)) }
            div.boards {
                @if let Some(liked) = liked { (picture("Likes", liked)) }
                @if let Some(disliked) = disliked { (picture("Dislikes", disliked)) }
            }
        } }
    };
    section("terms", "The terms", INTRODUCTION, html! { div.terms { @for term in &terms { (card(term)) } } })
}

fn description(term: &Summand) -> Markup {
    if let Some(found) = DiscoveredTerm::of_key(&term.key) {
        return html! {
            p { "Discovered. " (found.meaning()) "." }
            details id=(format!("python-{found}")) { summary { "Its Python" } pre { (found.python(GridForm::Lists)) } }
        };
    }
    let built_in = TERMS.iter().find(|known| known.weight.name == term.key);
    html! { p { @if let Some(known) = built_in { "Built in: " (known.weight.meaning) "." } @else { "Your own function." } } }
}

fn worth_text(term: &TermWorth, champion: &Champion) -> Markup {
    let text = term.worth.text(champion.evidence.tally.score.mean);
    html! { @if let Some(text) = text { p.worth { "Worth " (text) ", by " (counted(term.games, "game")) " without it." } } }
}

fn picture(verdict: &str, (board, share): (Board, f64)) -> Markup {
    html! { figure {
        div.tiles {
            @for rank in board.ranks() {
                @if rank == 0 { span {} } @else { span data-rank=(rank) { (tile_value(rank)) } }
            }
        }
        figcaption { (verdict) ": " (significant(share, 3)) }
    } }
}
