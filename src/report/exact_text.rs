//! What an endgame table or a solved board says, in words.

use base::units::{counted, readable};

use super::Table;
use crate::analysis::review::{ExactMove, Loss, Review};

/// A chance near 100% gets more digits, as it is the risk that tells moves apart.
pub fn chance(chance: f64) -> String {
    let digits = if chance > 0.999 && chance < 1.0 { 4 } else { 2 };
    format!("{:.digits$}%", 100.0 * chance)
}

pub fn of_move(exact: &ExactMove) -> String {
    let ExactMove { number, played, chances } = exact;
    let (goal, best, most) = (chances.goal, chances.best_move(), chance(chances.best()));
    let number = readable(*number as f64);
    match (exact.chance(), exact.loss()) {
        (None, _) => format!(
            "Move {number} left the formation, in which {best} had an exact chance of {most} to build a {goal}."
        ),
        (Some(own), None) => format!(
            "Move {number} was the table's own choice, with an exact chance of {} to build a {goal}.",
            chance(own)
        ),
        (Some(own), Some(_)) => format!(
            "Move {number} went {played}, with an exact chance of {} to build a {goal}; {best} had {most}.",
            chance(own)
        ),
    }
}

/// A sentence each. None if no table applied.
pub fn of_game(review: &Review) -> Vec<String> {
    let moves: Vec<_> = review.exact_moves().collect();
    let Some(last) = moves.last() else { return Vec::new() };
    let losses = || moves.iter().filter_map(|exact| Some((exact.loss()?, exact)));
    let left = moves.iter().filter(|exact| exact.chance().is_none()).count();
    let mut lines = vec![format!(
        "An endgame table applied to {}. Of those, {} gave some chance away, and {} left the formation.",
        counted(moves.len() as u64, "move"),
        readable(losses().count() as f64),
        readable(left as f64),
    )];
    let worst = losses().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, exact)| exact);
    lines.extend(worst.map(|exact| format!("Most was given away here: {}", of_move(exact))));
    if worst.is_none_or(|worst| worst.number != last.number) {
        lines.push(format!("The last time that a table applied: {}", of_move(last)));
    }
    lines
}

pub fn of_loss(loss: Loss) -> String {
    match loss.points {
        0.0 => "It is a perfect move.".to_owned(),
        points => format!("It lost exactly {} points: perfect play goes {}.", readable(points), loss.best),
    }
}

/// `None` unless the board is solved.
pub fn of_losses(review: &Review) -> Option<String> {
    let perfect = review.losses().filter(|loss| loss.points == 0.0).count();
    Some(format!(
        "Perfect play expected {} points at the first move. {} of the {} were perfect, and the others lost {} in all. \
         Any other difference is the luck of the tiles.",
        readable(review.losses().next()?.expected),
        readable(perfect as f64),
        counted(review.losses().count() as u64, "move"),
        readable(review.total_loss()?),
    ))
}

/// The dearest moves first. `None` if no move lost anything.
pub fn loss_table(review: &Review) -> Option<Table> {
    const MOST: usize = 10;
    let mut losses: Vec<Loss> = review.losses().filter(|loss| loss.points > 0.0).collect();
    losses.sort_by(|a, b| b.points.total_cmp(&a.points));
    let mut table = Table { names: 0, ..Table::new(["move", "played", "perfect", "exact loss"]) };
    for Loss { number, played, best, points, .. } in losses.into_iter().take(MOST) {
        table.row([readable(number as f64), played.to_string(), best.to_string(), readable(points)]);
    }
    (!table.rows.is_empty()).then_some(table)
}
