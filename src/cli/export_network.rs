//! `tune2048 export`, of a network: a weights file with its own copy of the tables beside it.

use std::path::Path;

use base::error::{Error, Result};
use players::{BuiltIn, Evaluator, NetworkFile, Player, weights_file};

use super::console;
use super::output::{self, Force};
use crate::files::output::Output;
use crate::player::{network_file, networks};

pub fn write(file: &Player, network: &NetworkFile, out: &Path, force: &Force) -> Result<()> {
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        let error = Error::input(format!("{} is no name for this export", out.display()));
        return Err(error.help("end it in .toml; the network's table file is written beside it"));
    }
    let tables = out.with_extension(network_file::ENDING);
    let text = text_beside(file, &tables);
    let has_the_text = std::fs::read_to_string(out).is_ok_and(|old| old == text);
    let weights = (!has_the_text).then(|| force.output(out, output::NETWORK).claim()).transpose()?;
    let has_the_tables =
        network_file::identify(tables.to_string_lossy().into_owned()).is_ok_and(|it| it.checksum == network.checksum);
    // The same network may replace a copy of itself, which may be damaged.
    let copy = match has_the_tables {
        true => Output::new(&tables, output::TABLES, true),
        false => force.output(&tables, output::TABLES),
    };
    let copy = copy.holding(Some(network)).claim()?;
    // Damaged tables must not replace good ones.
    networks::load(network)?;
    copy.write_from(network_file::source(&network.file)?)?;
    weights.map_or(Ok(()), |weights| weights.write(text))?;
    console::say(format_args!("Wrote {} and {}. Keep the two in one folder.", out.display(), tables.display()));
    Ok(())
}

fn text_beside(file: &Player, tables: &Path) -> String {
    let name = tables.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut beside = file.clone();
    if let Player::BuiltIn(BuiltIn { evaluator: Evaluator::Network(network), .. }) = &mut beside {
        network.file = name;
    }
    weights_file::write(&beside, true).to_string()
}
