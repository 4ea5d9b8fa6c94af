//! `[network]`. In a weights file it names a table file; in an experiment it may also say how one is learned.

use std::path::Path;

use base::error::{Error, Result};
use base::parameter::Parameter;
use base::units;
use engine::network::{Shape, Tuple};
use engine::player::NetworkFile;
use toml_edit::{Array, Table, value};

use super::document::Entry;
use super::network_file;
use super::tables::{number, or_auto};
use crate::experiment::Recipe;

const FILE_KEYS: [&str; 2] = ["file", "checksum"];
const RECIPE_KEYS: [&str; 9] =
    ["tuples", "stages", "optimism", "corner", "rate", "lambda", "coherence", "restarts", "moves"];

const RATE: Parameter = Parameter { name: "rate", meaning: "", neutral: 1.0, min: 1e-4, max: 1.0, whole: false };
const LAMBDA: Parameter = Parameter { name: "lambda", min: 0.0, ..RATE };

/// The table of a player that does not learn. Its `file` is looked for in `directory`.
pub fn read_fixed(table: Entry, directory: &Path) -> Result<NetworkFile> {
    if let Some(entry) = table.table()?.into_iter().find(|entry| !FILE_KEYS.contains(&entry.key())) {
        let help = "only an experiment with method = \"td\" under [search] learns; anything else names a `file`";
        let error = entry.unknown(FILE_KEYS);
        return Err(if RECIPE_KEYS.contains(&entry.key()) { error.help(help) } else { error });
    }
    let error = Error::input("this network has no `file`").help("add a line such as file = \"network-1000.ntuple\"");
    read_file(table, directory)?.ok_or_else(|| table.blame_key(error))
}

/// With a `checksum` the file is not opened yet: a run has its own copy by the time that the first is gone.
pub fn read_file(table: Entry, directory: &Path) -> Result<Option<NetworkFile>> {
    let entries = table.table()?;
    let entry = |key: &str| entries.iter().copied().find(|entry| entry.key() == key);
    let Some(named) = entry("file") else { return Ok(None) };
    let file = network_file::find(&named.text()?, directory)?;
    match entry("checksum") {
        Some(checksum) => Ok(Some(NetworkFile { file, checksum: checksum.parse(parse_checksum)? })),
        None => network_file::identify(file).map(Some).map_err(|error| named.blame(error)),
    }
}

fn parse_checksum(text: &str) -> Result<u32> {
    let error = Error::input(format!("`{text}` is no checksum")).help("give eight hex digits, or leave the line out");
    u32::from_str_radix(text, 16).map_err(|_| error)
}

pub fn read_recipe(table: Entry) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    let mut rate = None;
    for entry in table.table()? {
        let switch = || entry.parse(|text| units::switch(entry.key(), text));
        let share = |known: &Parameter| entry.parse(|text| known.check(units::number(known.name, text)?));
        let is_auto = entry.text().is_ok_and(|text| text.eq_ignore_ascii_case("auto"));
        match entry.key() {
            key if FILE_KEYS.contains(&key) || is_auto && RECIPE_KEYS.contains(&key) => {}
            "tuples" => recipe.tuples = Some(read_tuples(entry)?),
            "stages" => recipe.stages = Some(read_stages(entry)?),
            "optimism" => recipe.optimism = Some(entry.count(0..=1_000_000)? as i32),
            "corner" => recipe.corner = Some(entry.count(0..=1_000_000)? as u32),
            "rate" => rate = Some(share(&RATE)?),
            "lambda" => recipe.lambda = share(&LAMBDA)?,
            "coherence" => recipe.coherence = switch()?,
            "restarts" => recipe.restarts = switch()?,
            "moves" => recipe.moves = entry.count(10_000..=20_000_000)?,
            _ => return Err(entry.unknown(RECIPE_KEYS.into_iter().chain(FILE_KEYS))),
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

/// For a file that stands beside the table file.
pub fn naming(file: &str) -> Table {
    [("file", file)].into_iter().collect()
}

pub fn write(network: Option<&NetworkFile>, recipe: Option<&Recipe>) -> Table {
    let mut table = Table::new();
    if let Some(network) = network {
        table = naming(&network.file);
        table["checksum"] = value(format!("{:08x}", network.checksum));
    }
    if let Some(recipe) = recipe {
        let sums = |stages: &Vec<u32>| stages.iter().map(|&sum| i64::from(sum)).collect::<Array>().into();
        table["tuples"] = or_auto(recipe.tuples.as_ref().map(|tuples| Tuple::text_of_all(tuples).into()));
        table["stages"] = or_auto(recipe.stages.as_ref().map(sums));
        table["optimism"] = or_auto(recipe.optimism.map(|points| i64::from(points).into()));
        if let Some(points) = recipe.corner {
            table["corner"] = value(i64::from(points));
        }
        table["rate"] = value(number(recipe.rate));
        table["lambda"] = value(number(recipe.lambda));
        table["coherence"] = value(recipe.coherence);
        table["restarts"] = value(recipe.restarts);
        table["moves"] = value(recipe.moves as i64);
    }
    table
}
