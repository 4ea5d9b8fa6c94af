//! Reads a recording. A line is passed over only where the boards show that no move goes with it.

use std::io::{BufRead, BufReader};
use std::path::Path;

use base::error::{Error, Result};
use base::rules::{NamedRules, Size};
use base::tile::USUAL_MAX_RANK;
use base::units::counted;
use players::document::newer_format;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::{FORMAT, Header, Recording, Step, breaks, direction_named};
use crate::system::fs::File;

const WHAT_A_GAME_IS: &str = "a game is a file that `tune2048 play --record FILE` wrote, with one JSON object a line";
const WHAT_A_LINE_IS: &str =
    r#"each line after the first is like {"board": [[2, 0, 0, 0], …four rows], "score": 0, "move": "up"}"#;

/// A line that holds a position.
pub struct Line {
    pub number: usize,
    pub step: Step,
    /// A key that holds the name of a move.
    pub move_key: Option<String>,
}

/// A line that adds nothing to the game.
pub struct Skipped {
    pub number: usize,
    why: String,
}

impl Skipped {
    /// For a line that may hide a move.
    pub fn refusal(&self) -> Error {
        Error::input(format!("line {} {}, and the game is not whole without it", self.number, self.why))
            .help(WHAT_A_LINE_IS)
    }
}

impl Recording {
    /// Refuses a game whose boards do not follow from its moves. Also gives warnings about what it has passed over.
    pub fn read(path: &Path, rules: NamedRules) -> Result<(Self, Vec<String>)> {
        Self::read_from(File::open(path).map_err(|error| Error::reading(path, &error))?, path, rules)
    }

    pub fn read_from(file: impl std::io::Read, path: &Path, rules: NamedRules) -> Result<(Self, Vec<String>)> {
        let mut lines = BufReader::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file))
            .split(b'\n')
            .map_while(Result::ok)
            .zip(1..)
            .filter(|(line, _)| !line.trim_ascii().is_empty());
        let no_game = |cause: &str| {
            Error::input(format!("{} is not a recorded game: {cause}", path.display())).help(WHAT_A_GAME_IS)
        };
        let (first, number) = lines.next().ok_or_else(|| no_game("it is empty"))?;
        let header = object(&first).and_then(|keys| Header::deserialize(keys).map_err(|error| error.to_string()));
        let header = header.map_err(|cause| no_game(&format!("line {number} is no header ({cause})")))?;
        if header.format > FORMAT {
            return Err(newer_format(header.format, FORMAT).about(path.display()));
        }
        let header = Header { rules: rules.over(header.rules), ..header };
        let (game, warnings) = game_in(header, lines).map_err(|error| error.about(path.display()))?;
        Ok((game, warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect()))
    }
}

fn object(line: &[u8]) -> Result<Map<String, Json>, String> {
    serde_json::from_slice(line).map_err(|error| match error.is_eof() {
        true => "it is cut short".to_owned(),
        false => format!("it is no JSON object, from column {} on", error.column().max(1)),
    })
}

fn game_in(header: Header, text: impl Iterator<Item = (Vec<u8>, usize)>) -> Result<(Recording, Vec<String>)> {
    let (mut lines, damaged) = positions_and_other_lines(text, header.rules.size)?;
    let idle = take_out_idle(&mut lines);
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        return Err(damaged.first().map_or(Error::input("it has no board").help(WHAT_A_LINE_IS), Skipped::refusal));
    };
    if let Some(early) = damaged.first().filter(|line| line.number < first.number && !first.step.is_opening()) {
        return Err(early.refusal());
    }
    // `browser` writes what the page shows, even where that is against the rules.
    if !header.is_of_a_browser() {
        breaks::check(&lines, &damaged)?;
    }

    let last_line = last.number;
    let mut game = Recording { header, steps: lines.into_iter().map(|line| line.step).collect() };
    let mut warnings = Vec::new();
    if !game.header.is_ours()
        && let Some(end) = game.last().deadly_sequel()
    {
        game.steps.push(end);
        warnings.push(format!(
            "no board follows the move in line {last_line}; a new tile there can end the game, and is taken to have done so"
        ));
    }
    // A program that is killed leaves at most one line unfinished.
    if let [late, _, ..] = &damaged[damaged.partition_point(|line| line.number < last_line)..]
        && game.last().direction.is_some()
    {
        return Err(late.refusal());
    }
    warnings.extend(game.last_break().map(|number| format!("move {number} did not do what the rules say")));
    warnings.extend([damaged, idle].iter().filter_map(|lines| {
        let Skipped { number, why } = lines.first()?;
        Some(format!("line {number} {why}; {} skipped, and not counted as moves", counted(lines.len() as u64, "line")))
    }));
    Ok((game, warnings))
}

fn positions_and_other_lines(
    text: impl Iterator<Item = (Vec<u8>, usize)>,
    size: Size,
) -> Result<(Vec<Line>, Vec<Skipped>)> {
    let (mut lines, mut others) = (Vec::new(), Vec::new());
    for (line, number) in text {
        // The board is full of the largest tiles before so many moves.
        if lines.len() + others.len() > 1 << size.top_rank().max(USUAL_MAX_RANK) {
            return Err(Error::input("it has more lines than any game has moves").help(WHAT_A_GAME_IS));
        }
        match object(&line) {
            Ok(keys) if keys.contains_key("board") => {
                let step = Step::deserialize(&keys)
                    .map_err(|error| Error::input(format!("line {number}: {error}")).help(WHAT_A_LINE_IS))?;
                let found = step.board.size();
                if found != size {
                    let help = format!(
                        "for a game on {found}, add \"rules\": {{\"size\": \"{found}\"}} to the first line, \
                         or give `review` --size {found}"
                    );
                    return Err(Error::input(format!(
                        "line {number}: the board is {found}, and the game's rules say {size}"
                    ))
                    .help(help));
                }
                let move_key = keys.into_iter().find(|(_, value)| value.as_str().and_then(direction_named).is_some());
                lines.push(Line { number, step, move_key: move_key.map(|(key, _)| key) });
            }
            Ok(keys) if Header::deserialize(&keys).is_ok() => return Err(breaks::second_game(number)),
            Ok(_) => others.push(Skipped { number, why: "has no \"board\"".to_owned() }),
            Err(cause) => others.push(Skipped { number, why: format!("is damaged ({cause})") }),
        }
    }
    Ok((lines, others))
}

/// Some programs also log the moves that move no tile, or the board again when they stop.
fn take_out_idle(lines: &mut Vec<Line>) -> Vec<Skipped> {
    let mut idle = Vec::new();
    let mut rest = std::mem::take(lines).into_iter().peekable();
    while let Some(mut line) = rest.next() {
        let is_last_but_one = rest.len() == 1;
        let moves_no_tile = line.step.slid().is_none();
        match rest.peek() {
            Some(next) if next.step.board == line.step.board && (moves_no_tile || is_last_but_one) => {
                idle.push(Skipped { number: line.number, why: "has the same board as the next".to_owned() });
                continue;
            }
            None if moves_no_tile => line.step.direction = None,
            _ => {}
        }
        lines.push(line);
    }
    idle
}
