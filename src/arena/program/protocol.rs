//! What an outside program reads, and what it prints.

use base::parameter::Values;
use base::seed::Seed;
use base::units::counted;
use indexmap::IndexMap;
use serde::Serialize;

/// Larger numbers would overflow when squared.
const MAX_SCORE: f64 = 1e100;
/// Every JSON reader holds the integers up to 2⁵³ exactly.
const MAX_INTEGER: f64 = (1u64 << 53) as f64;

#[derive(Serialize)]
struct ProgramInput<'a> {
    weights: IndexMap<&'a str, Number>,
    seeds: &'a [Seed],
}

/// Python's `range` takes 3 and refuses 3.0, while whatever takes 3.0 takes 3 too.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Integer(i64),
    Real(f64),
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        if value.fract() == 0.0 && value.abs() <= MAX_INTEGER { Self::Integer(value as i64) } else { Self::Real(value) }
    }
}

pub fn request(weights: &Values, seeds: &[Seed]) -> String {
    let weights = weights.iter().map(|(name, value)| (name, value.into())).collect();
    serde_json::to_string(&ProgramInput { weights, seeds }).expect("names and numbers are JSON")
}

#[derive(Debug, PartialEq)]
pub struct Answer {
    /// The start of any text before the scores, such as a library's greeting.
    pub banner: Option<String>,
    pub scores: Vec<f64>,
}

/// Text may come before the scores. Among or after them it may stand for a game that failed, and is refused.
pub fn read_answer(stdout: &str, games: usize) -> Result<Answer, String> {
    let lines: Vec<&str> = stdout.lines().map(str::trim).collect();
    let first_number = lines.iter().position(|line| line.parse::<f64>().is_ok());
    // With no number at all, the last line was probably meant for one.
    let (banner, rest) = lines.split_at(first_number.unwrap_or(lines.len().saturating_sub(1)));
    let scores: Vec<f64> = rest.iter().map(|line| read_score(line)).collect::<Result<_, _>>()?;
    let banner = banner.first().map(|line| excerpt(line));
    if scores.len() != games {
        let after = banner.map(|banner| format!(", after `{banner}`")).unwrap_or_default();
        let scores = counted(scores.len() as u64, "score");
        return Err(format!("printed {scores} for {}{after}", counted(games as u64, "seed")));
    }
    Ok(Answer { banner, scores })
}

fn read_score(line: &str) -> Result<f64, String> {
    let score = line.parse::<f64>().ok().filter(|score| score.abs() < MAX_SCORE);
    score.ok_or_else(|| format!("printed `{}`, which is no score; print anything else to stderr", excerpt(line)))
}

fn excerpt(line: &str) -> String {
    line.chars().take(80).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_numbers_are_sent_as_integers() {
        let weights = [("depth", 3.0), ("a", -0.25), ("b", -2.0), ("huge", 1e300)].into_iter().collect();
        let expected = r#"{"weights":{"depth":3,"a":-0.25,"b":-2,"huge":1e+300},"seeds":[7]}"#;
        assert_eq!(request(&weights, &[Seed(7)]), expected);
    }

    #[test]
    fn text_is_passed_over_only_before_a_whole_set_of_scores() {
        let answer = Answer { banner: Some("pygame 2.6.1".to_owned()), scores: vec![1.0, 2.5] };
        assert_eq!(read_answer("pygame 2.6.1\nHello\n1\n 2.5", 2), Ok(answer));
        for (stdout, fault) in [
            ("error\n2", "printed 1 score for 2 seeds, after `error`"),
            ("1\nerror\n2", "printed `error`"),
            ("1\n2\nbye", "printed `bye`"),
            ("nan\n1\n2", "printed `nan`"),
            ("hello\n0\n1\n2", "printed 3 scores"),
            ("hello\nScore: 12", "printed `Score: 12`"),
            ("", "printed 0 scores"),
        ] {
            let found = read_answer(stdout, 2).unwrap_err();
            assert!(found.starts_with(fault), "{found}");
        }
    }
}
