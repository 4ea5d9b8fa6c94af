//! A player's advice, as `hint` prints it.

use base::units::{counted, readable, significant};
use engine::game::Direction;
use engine::player::Kind;
use players::{PlayerKind, Summand};

use super::play;
use crate::analysis::advice::{Advice, LegalMove};
use crate::report::figures::percent;
use crate::report::{Table, exact_text};

/// Begins with the board as it was read.
pub fn text(advice: &Advice) -> String {
    let drawing = play::painted(advice.board);
    let decision = &advice.explanation.decision;
    let Some(best) = decision.direction else {
        let reason = if advice.board.top_rank() == 0 { "the board is empty" } else { "the game is over" };
        return format!("{drawing}\nNo move is possible: {reason}.");
    };
    let cost = match advice.explanation.is_from_a_table {
        true => "from an endgame table".to_owned(),
        false if advice.chosen.player.kind() == Some(PlayerKind::BuiltIn(Kind::Perfect)) => "perfect play".to_owned(),
        false => format!("depth {}, {}", decision.depth, counted(decision.nodes, "node")),
    };
    let dissent = advice.dissent().map(|dissent| format!("\n{dissent}")).unwrap_or_default();
    format!("{drawing}\nBest move: {best} ({cost}){dissent}\n\n{}\n\n{}", table(advice), advice.legend())
}

fn table(advice: &Advice) -> Table {
    let moves = Direction::ALL.map(|direction| advice.legal_move(direction));
    let mut table = Table::new([""].into_iter().chain(Direction::ALL.map(Direction::name)));
    let mut row = |name: &str, cell: &dyn Fn(&LegalMove) -> String| {
        let cells = moves.iter().map(|legal| legal.as_ref().map_or("-".to_owned(), cell));
        table.row([name.to_owned()].into_iter().chain(cells));
    };
    if let Some(chances) = advice.chances {
        row(&format!("chance of {}", chances.goal), &|legal| {
            legal.chance.map_or("leaves".to_owned(), exact_text::chance)
        });
    }
    if advice.explanation.is_from_a_table {
        return table;
    }
    if advice.values_are_expected_points() {
        // A network's fractions of a point mean nothing.
        let rounded = |points: Option<f64>| {
            points.map_or(0.0, |it| {
                if advice.chosen.player.network().is_some() { it.round() } else { (100.0 * it).round() / 100.0 }
            })
        };
        row("value", &|legal| readable(rounded(legal.value)));
        row("cost", &|legal| readable(rounded(legal.cost)));
    } else {
        row("value", &|legal| significant(legal.value.unwrap_or_default(), 7).to_string());
    }
    if advice.explanation.survival.is_some() {
        row("chance to live", &|legal| percent(legal.survival.unwrap_or_default()));
    }
    row("points", &|legal| legal.points.to_string());
    for Summand { name, .. } in advice.chosen.player.summands() {
        row(&name, &|legal| significant(legal.shares.get(&name).unwrap_or_default(), 4).to_string());
    }
    table
}
