//! `tune2048 export`, of a network: a weights file with its own copy of the tables beside it.

use std::path::Path;

use base::error::{Error, Result};
use engine::player::NetworkFile;

use super::{console, output};
use crate::files::network_file;
use crate::files::weights_file::WeightsFile;
use crate::heuristic::networks;

pub fn write(file: &WeightsFile, network: &NetworkFile, out: &Path) -> Result<()> {
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
        let error = Error::input(format!("{} is no name for this export", out.display()));
        return Err(error.help("end it in .toml; the network's table file is written beside it"));
    }
    let tables = out.with_extension(network_file::ENDING);
    let is_there =
        network_file::identify(tables.to_string_lossy().into_owned()).is_ok_and(|it| it.checksum == network.checksum);
    if !is_earlier_export(out, &tables) {
        if out.exists() {
            return Err(output::refusal(out));
        }
        if tables.exists() && !is_there {
            return Err(output::refusal(&tables));
        }
    }
    // Damaged tables must not replace good ones.
    networks::load(network)?;
    network_file::copy(network, &tables)?;
    output::write(out, text_beside(file, &tables))?;
    console::say(format_args!("Wrote {} and {}. Keep the two in one folder.", out.display(), tables.display()));
    Ok(())
}

fn text_beside(file: &WeightsFile, tables: &Path) -> String {
    let name = tables.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let network = file.network.as_ref().map(|network| NetworkFile { file: name, checksum: network.checksum });
    WeightsFile { network, ..file.clone() }.to_document().to_string()
}

fn is_earlier_export(out: &Path, tables: &Path) -> bool {
    let Ok(old) = std::fs::read_to_string(out) else { return false };
    let is_ours = |(file, _): (WeightsFile, _)| file.network.is_some() && old == text_beside(&file, tables);
    WeightsFile::open(&out.to_string_lossy()).is_ok_and(is_ours)
}
