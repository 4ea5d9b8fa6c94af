//! Files: those of the disk, or on the static site those that the browser keeps.
//!
//! The site has no `std::fs`, and there `Path::exists` is always false. So what runs on both asks here.

use std::path::Path;
#[cfg(not(target_family = "wasm"))]
pub use std::{fs::*, path::absolute};

#[cfg(target_family = "wasm")]
pub use super::web::fs::*;

/// What a path leads to.
pub trait Lookup: AsRef<Path> {
    fn is_there(&self) -> bool {
        metadata(self.as_ref()).is_ok()
    }

    fn is_a_file(&self) -> bool {
        metadata(self.as_ref()).is_ok_and(|found| found.is_file())
    }

    fn is_a_folder(&self) -> bool {
        metadata(self.as_ref()).is_ok_and(|found| found.is_dir())
    }
}

impl Lookup for Path {}
