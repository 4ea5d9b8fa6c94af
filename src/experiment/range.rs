//! The range of a tuned parameter, in an experiment file.

use base::error::{Error, Result};
use base::parameter::Scale;
use base::units::{self, plain_key};
use players::Key;
use players::document::Entry;
use tuner::{Dimension, Widen};

pub(super) const EXAMPLE: &str = "smoothness = { start = 10, min = 0.1, max = 1000, scale = \"log\" }";

/// `is_whole` says that the parameter is an integer whatever the file says. `number` reads and checks one value.
pub(super) fn read(
    name: &str,
    table: Entry,
    is_whole: bool,
    number: impl Fn(Entry) -> Result<f64>,
) -> Result<Dimension> {
    let mut start = None;
    let mut bounds = (None, None);
    let mut scale = Scale::Linear;
    let mut integer = is_whole;
    let mut widen = Widen::Never;
    for field in table.table()? {
        match field.key() {
            "start" => start = Some((number(field)?, field)),
            "min" => bounds.0 = Some(number(field)?),
            "max" => bounds.1 = Some(number(field)?),
            "scale" => scale = field.parse(read_scale)?,
            "integer" => integer |= field.parse(|text| units::switch("integer", text))?,
            "widen" => widen = field.parse(read_widen)?,
            _ => return Err(field.unknown(["start", "min", "max", "scale", "integer", "widen"])),
        }
    }

    let refuse = |problem: &str, help: &str| Err(table.blame(Error::input(format!("`{name}` {problem}")).help(help)));
    let (Some(min), Some(max)) = bounds else {
        return refuse("needs a `min` and a `max`", &format!("write it as in {EXAMPLE}"));
    };
    if min >= max {
        let problem = format!("has a min of {min}, which is not below its max of {max}");
        return refuse(&problem, "swap them; or, to hold it fixed, write a plain number");
    }
    if scale == Scale::Log && (min * max <= 0.0 || !(max / min).is_normal()) {
        return refuse("has a log scale that reaches zero", "keep both bounds above zero, or use scale = \"linear\"");
    }
    if integer && [min, max, start.map_or(0.0, |(start, _)| start)].iter().any(|value| value.fract() != 0.0) {
        return refuse("is an integer", "give it whole numbers as its start, min and max");
    }

    if widen == Widen::SameSign && scale == Scale::Linear {
        return refuse("can keep its sign only on a log scale", "add scale = \"log\", or use widen = \"any-sign\"");
    }
    if widen != Widen::Never && (integer || !name.starts_with(&Key::Own("").to_string())) {
        return refuse(
            "cannot widen: only a real number of a Python file can",
            "leave out `widen`, and give wider bounds",
        );
    }

    let range = Dimension { start: min, min, max, scale, integer, widen };
    let [lowest, highest] = range.limits();
    if !(highest - lowest).is_finite() {
        return refuse("is too wide to widen", "leave out `widen`");
    }
    let start = match start {
        Some((start, _)) if (lowest..=highest).contains(&start) => start,
        Some((start, field)) => {
            let error = Error::input(format!("`{name}` starts at {start}, outside its bounds"));
            return Err(field.blame(error.help(format!("start it from {min} to {max}, or widen the bounds"))));
        }
        None if integer => range.value(0.5).round(),
        None => units::significant(range.value(0.5), 6).clamp(min, max),
    };
    Ok(Dimension { start, ..range })
}

fn read_scale(text: &str) -> Result<Scale> {
    match plain_key(text).as_str() {
        "linear" => Ok(Scale::Linear),
        "log" | "logarithmic" => Ok(Scale::Log),
        _ => Err(Error::unknown("scale", text, ["linear", "log"])),
    }
}

const WIDENINGS: [(Widen, &str); 3] =
    [(Widen::Never, "never"), (Widen::SameSign, "same-sign"), (Widen::AnySign, "any-sign")];

pub(super) fn widen_name(widen: Widen) -> &'static str {
    WIDENINGS.iter().find(|(known, _)| *known == widen).map_or("never", |(_, name)| name)
}

fn read_widen(text: &str) -> Result<Widen> {
    let known = WIDENINGS.iter().find(|(_, name)| plain_key(name) == plain_key(text));
    known.map(|(widen, _)| *widen).ok_or_else(|| Error::unknown("way to widen", text, WIDENINGS.map(|(_, name)| name)))
}
