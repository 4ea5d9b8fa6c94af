//! Checks that each board follows from the move before it, and finds the cause where one does not.

use base::error::{Error, Result};
use engine::game::Direction::{self, Down, Left, Right, Up};

use super::Step;
use super::reading::{Line, Skipped};

/// Another way to write a game down, which its boards may fit better than ours.
struct Habit {
    fits: fn(&Step, &Step) -> bool,
    cause: &'static str,
    fix: &'static str,
}

const HABITS: [Habit; 5] = [
    Habit {
        fits: |step, next| follows_if_turned([Left, Right, Up, Down], step, next),
        cause: "they are listed by columns",
        fix: "write each board as four rows, from the top",
    },
    Habit {
        fits: |step, next| follows_if_turned([Down, Up, Left, Right], step, next),
        cause: "up and down are swapped",
        fix: "write each board's top row first: up is towards that row",
    },
    Habit {
        fits: |step, next| follows_if_turned([Up, Down, Right, Left], step, next),
        cause: "left and right are swapped",
        fix: "write each row from the left: left is towards its first cell",
    },
    Habit {
        fits: |step, next| next.direction.is_some_and(|direction| step.new_tile_if(direction, next).is_some()),
        cause: "each line has the move that led to its board",
        fix: "write each board with the move that is made on it, and the last with null",
    },
    Habit {
        fits: |step, next| next.new_tile(step).is_some(),
        cause: "the lines are in reverse order",
        fix: "write the first move first",
    },
];

/// `meant` has what the file means by up, down, left and right.
fn follows_if_turned(meant: [Direction; 4], step: &Step, next: &Step) -> bool {
    step.direction.is_some_and(|written| step.new_tile_if(meant[written as usize], next).is_some())
}

fn follows(step: &Step, next: &Step) -> bool {
    step.new_tile(next).is_some()
}

/// `skipped` are the lines that hold no position.
pub fn check(lines: &[Line], skipped: &[Skipped]) -> Result<()> {
    let pairs = || lines.iter().zip(&lines[1..]);
    let Some((line, next)) = pairs().find(|(line, next)| !follows(&line.step, &next.step)) else { return Ok(()) };

    let fitting = |fits: fn(&Step, &Step) -> bool| pairs().filter(|(line, next)| fits(&line.step, &next.step)).count();
    let to_beat = fitting(follows).max(pairs().count() / 2);
    let habit = HABITS.iter().max_by_key(|habit| fitting(habit.fits)).filter(|habit| fitting(habit.fits) > to_beat);
    if let Some(Habit { cause, fix, .. }) = habit {
        let number = next.number;
        let message = format!("the boards do not follow from the moves, first in line {number}: it seems that {cause}");
        return Err(Error::input(message).help(*fix));
    }
    let between = skipped.iter().find(|skipped| (line.number..next.number).contains(&skipped.number));
    Err(between
        .filter(|_| !begins_anew(&line.step, &next.step))
        .map_or_else(|| one_break(line, next), Skipped::refusal))
}

fn begins_anew(step: &Step, next: &Step) -> bool {
    step.is_lost() || next.is_opening() || next.score < step.score
}

pub fn second_game(number: usize) -> Error {
    Error::input(format!("a second game begins in line {number}"))
        .help("give each game a file of its own, with the header as its first line")
}

fn one_break(Line { number, step, move_key }: &Line, next: &Line) -> Error {
    if begins_anew(step, &next.step) {
        return second_game(next.number);
    }
    let fitting = Direction::ALL.into_iter().find(|&direction| step.new_tile_if(direction, &next.step).is_some());
    let help = match (move_key, fitting) {
        (Some(key), _) if step.direction.is_none() => format!("the move is under {key:?}: call that key \"move\""),
        (_, Some(direction)) => format!("the move that leads there is \"move\": \"{direction}\""),
        _ => "log every move, each with its board before the slide; a move slides, and adds one 2 or 4".to_owned(),
    };
    let cause = match step.direction {
        None => format!("line {number} has no \"move\""),
        Some(direction) if step.slid().is_none() => format!("{direction} moves no tile in line {number}"),
        Some(direction) => format!("{direction} in line {number} does not lead to it"),
    };
    Error::input(format!("the board in line {} does not follow from the one before: {cause}", next.number)).help(help)
}
