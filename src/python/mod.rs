//! `tune2048._native`, which the typed Python package wraps. Arguments cross as text, and are read as the command line
//! reads them. Results cross as JSON, with the command line's keys.

mod boards;
mod cluster;
mod errors;
mod game;
mod listener;
mod measure;
mod player;
mod policy;
mod runs;
mod side;
mod vector;

use std::ffi::OsString;

use base::error::{Error, Result};
use pyo3::prelude::*;

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::input(format!("this comes from another version of tune2048: {error}")))
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        cluster::{engine_hash, play},
        game::{Game, slide},
        main,
        measure::{compare, evaluate},
        player::{Engine, resolve},
        runs::{read_log, tune},
        side::read_weights,
        vector::Games,
    };

    #[pymodule_init]
    fn init(module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        use pyo3::prelude::*;
        let executable: Option<std::ffi::OsString> = module.py().import("sys")?.getattr("executable")?.extract()?;
        if let Some(executable) = executable.filter(|executable| !executable.is_empty()) {
            crate::system::python::HOST_INTERPRETER.get_or_init(|| executable);
        }
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
