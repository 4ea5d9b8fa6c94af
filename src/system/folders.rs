//! This user's folders for what we keep.

use std::path::PathBuf;

use base::error::{Error, Result};
use etcetera::BaseStrategy;

/// For what is dear to compute, and can be computed again.
pub fn cache() -> Result<PathBuf> {
    named_or("TUNE2048_TABLES", || Ok(etcetera::choose_base_strategy()?.cache_dir()))
}

pub fn data() -> Result<PathBuf> {
    named_or("TUNE2048_DATA", || Ok(etcetera::choose_base_strategy()?.data_dir()))
}

fn named_or(variable: &str, usual: fn() -> Result<PathBuf, etcetera::HomeDirError>) -> Result<PathBuf> {
    let no_home = |_| Error::failure("this user has no home folder").help(format!("name a folder in {variable}"));
    match std::env::var_os(variable).filter(|name| !name.is_empty()) {
        Some(name) => Ok(name.into()),
        None if cfg!(target_family = "wasm") => Ok(".tune2048".into()),
        None => Ok(usual().map_err(no_home)?.join("tune2048")),
    }
}
