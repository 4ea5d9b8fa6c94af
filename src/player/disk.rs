//! Where players get their files and their Python on this machine.

use std::path::Path;
use std::sync::Arc;

use base::error::{Error, Result};
use base::rules::Rules;
use engine::network::Network;
use players::{Encoding, Endgames, Interpreter, Job, Loader, NetworkFile, PythonFile, STRAY};
use solver::Tables;
use solver::perfect::Solution;

use super::consent::Code;
use super::in_python::PythonProcesses;
use super::{endgames, network_file, networks, solutions};
use crate::system::fs;
use crate::system::text_file::{decode, read_bytes};

macro_rules! texts {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../weights/", $name, ".toml")))),*] };
}

const SHIPPED: &[(&str, &str)] = players::with_shipped_weights!(texts);

pub struct Disk;

impl Loader for Disk {
    fn read_python(&self, path: &Path) -> Result<PythonFile> {
        let absolute = fs::absolute(path).map_err(|error| Error::reading(path, &error))?;
        let bytes = read_bytes(path)?;
        let text = decode(&bytes).map_err(|error| error.about(path.display()))?;
        let source = text.replace(char::REPLACEMENT_CHARACTER, &STRAY.to_string());
        let mut python = PythonFile { source, file: absolute.to_string_lossy().into_owned(), ..PythonFile::default() };
        let encoding = Some(Encoding::of(&bytes)).filter(|encoding| *encoding != Encoding::default());
        python.encodings = encoding.map(|encoding| (python.name().to_owned(), encoding)).into_iter().collect();
        Ok(python)
    }

    /// A run has its own copy of a network by the time that the first is gone, so a checksum stands for the file.
    fn name_network(&self, file: &str, directory: &Path, checksum: Option<u32>) -> Result<NetworkFile> {
        let file = network_file::find(file, directory)?;
        match checksum {
            Some(checksum) => Ok(NetworkFile { file, checksum }),
            None => network_file::identify(file),
        }
    }

    fn load_network(&self, named: &NetworkFile) -> Result<Arc<Network>> {
        networks::load(named)
    }

    fn load_endgames(&self, wanted: Endgames) -> Result<Arc<Tables>> {
        endgames::load(endgames::settled(wanted))
    }

    fn load_solution(&self, rules: Rules) -> Result<Arc<Solution>> {
        if cfg!(target_family = "wasm") {
            return Err(super::needs_the_program("solving a board"));
        }
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(solutions::find_or_solve(rules, threads, &mut |_| true)?.solution)
    }

    fn shipped_weights(&self, name: &str) -> Option<&'static str> {
        SHIPPED.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
    }

    fn was_named(&self, python: &PythonFile) -> bool {
        Code::of_python(python).was_named()
    }

    fn interpreter(&self, job: Job) -> Box<dyn Interpreter> {
        Box::new(PythonProcesses::new(job))
    }
}

#[cfg(test)]
mod tests {
    use engine::player::Kind;

    use super::*;

    #[test]
    fn the_manual_has_a_row_for_every_player_and_all_shipped_weights() {
        let (players, weights) = include_str!("../../docs/players.md").split_once("\n## Shipped weights").unwrap();
        for kind in Kind::ALL {
            assert!(players.contains(&format!("\n| `{kind}` |")), "{kind}");
        }
        for name in SHIPPED.iter().map(|(name, _)| *name).filter(|&name| name != "untuned") {
            assert!(weights.contains(&format!("\n| `{name}` |")), "{name}");
        }
    }

    #[test]
    fn all_shipped_weights_carry_evidence() {
        for (name, text) in SHIPPED {
            let file: toml::Table = text.parse().unwrap();
            let evidence = file.get("evidence").unwrap_or_else(|| panic!("{name} has no evidence"));
            let number = |value: &toml::Value| value.as_integer().unwrap();
            let interval = number(&evidence["score_ci95"][0])..number(&evidence["score_ci95"][1]);
            assert!(interval.contains(&number(&evidence["mean_score"])), "{name}");
            assert!(number(&evidence["games"]) >= tuner::stats::MIN_GAMES as i64, "{name}");
        }
    }
}
