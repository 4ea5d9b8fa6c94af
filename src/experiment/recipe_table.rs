//! The keys of `[network]` that say how one is learned.

use base::error::Result;
use base::parameter::Parameter;
use base::units;
use engine::network::{Shape, Tuple};
use players::document::Entry;
use players::player_table::{NETWORK_KEYS, number};
use toml_edit::{Array, Table, value};

use super::Recipe;
use super::writing::or_auto;

const RECIPE_KEYS: [&str; 9] =
    ["tuples", "stages", "optimism", "corner", "rate", "lambda", "coherence", "restarts", "moves"];

const RATE: Parameter = Parameter { name: "rate", meaning: "", neutral: 1.0, min: 1e-4, max: 1.0, whole: false };
const LAMBDA: Parameter = Parameter { name: "lambda", min: 0.0, ..RATE };

pub fn read(table: Entry) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let mut rate = None;
    for entry in table.table()? {
        let switch = || entry.parse(|text| units::switch(entry.key(), text));
        let share = |known: &Parameter| entry.parse(|text| known.check(units::number(known.name, text)?));
        let is_auto = entry.text().is_ok_and(|text| text.eq_ignore_ascii_case("auto"));
        match entry.key() {
            key if NETWORK_KEYS.contains(&key) || is_auto && RECIPE_KEYS.contains(&key) => {}
            "tuples" => recipe.tuples = Some(read_tuples(entry)?),
            "stages" => recipe.stages = Some(read_stages(entry)?),
            "optimism" => recipe.optimism = Some(entry.count(0..=1_000_000)? as i32),
            "corner" => recipe.corner = Some(entry.count(0..=1_000_000)? as u32),
            "rate" => rate = Some(share(&RATE)?),
            "lambda" => recipe.lambda = share(&LAMBDA)?,
            "coherence" => recipe.coherence = switch()?,
            "restarts" => recipe.restarts = switch()?,
            "moves" => recipe.moves = entry.count(10_000..=20_000_000)?,
            _ => return Err(entry.unknown(RECIPE_KEYS.into_iter().chain(NETWORK_KEYS))),
        }
    }
    Ok(Recipe { rate: rate.unwrap_or(Recipe::usual_rate(recipe.coherence)), ..recipe })
}

/// A name, or a list in which each tuple is hex digits or a list of cells.
fn read_tuples(entry: Entry) -> Result<Vec<Tuple>> {
    const EXAMPLE: &str = "tuples = [[0, 1, 2, 3], [4, 5, 6, 7]]";
    let read_tuple = |tuple: Entry| {
        if !tuple.is_list() {
            return tuple.parse(Tuple::parse);
        }
        let cells = tuple.list(EXAMPLE)?.into_iter().map(|cell| Ok(cell.count(0..=15)? as u8));
        Tuple::new(cells.collect::<Result<_>>()?).map_err(|error| tuple.blame(error))
    };
    let tuples = match entry.is_list() {
        true => entry.list(EXAMPLE)?.into_iter().map(read_tuple).collect::<Result<_>>()?,
        false => entry.parse(Tuple::parse_all)?,
    };
    Shape::check_tuples(&tuples).map_err(|error| entry.blame(error))?;
    Ok(tuples)
}

fn read_stages(entry: Entry) -> Result<Vec<u32>> {
    let sums = entry.list("stages = [16384, 24576]")?.into_iter().map(|sum| Ok(sum.count(0..=1 << 20)? as u32));
    let stages = sums.collect::<Result<Vec<_>>>()?;
    Shape::check_stages(&stages).map_err(|error| entry.blame(error))?;
    Ok(stages)
}

pub fn write(recipe: &Recipe, table: &mut Table) {
    let sums = |stages: &Vec<u32>| stages.iter().map(|&sum| i64::from(sum)).collect::<Array>().into();
    table["tuples"] = or_auto(recipe.tuples.as_ref().map(|tuples| Tuple::text_of_all(tuples).into()));
    table["stages"] = or_auto(recipe.stages.as_ref().map(sums));
    table["optimism"] = or_auto(recipe.optimism.map(|points| i64::from(points).into()));
    table.extend(recipe.corner.map(|points| ("corner", i64::from(points))));
    table["rate"] = value(number(recipe.rate));
    table["lambda"] = value(number(recipe.lambda));
    table["coherence"] = value(recipe.coherence);
    table["restarts"] = value(recipe.restarts);
    table["moves"] = value(recipe.moves as i64);
}
