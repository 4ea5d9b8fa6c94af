//! `tables.json`: the table files that a run has written, each with its checksum.
//!
//! A run deletes and replaces only these, and knows by them that its evidence is about the tables on the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::error::Result;
use serde::{Deserialize, Serialize};

use crate::player::network_file;
use crate::system::atomic;
use crate::system::fs::Lookup;
use crate::system::text_file::read_text;

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    /// Eight hex digits, by the file's name.
    checksums: BTreeMap<String, String>,
}

pub struct TableList {
    path: PathBuf,
    contents: Contents,
    /// Whether the file at `path` is something else than such a list.
    pub is_foreign: bool,
}

fn name(table: &Path) -> String {
    table.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl TableList {
    /// A list that is missing or cannot be read vouches for nothing.
    pub fn read(path: PathBuf) -> Self {
        let contents = read_text(&path).ok().and_then(|text| serde_json::from_str::<Contents>(&text).ok());
        Self { is_foreign: contents.is_none() && path.is_there(), path, contents: contents.unwrap_or_default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn checksum(&self, table: &Path) -> Option<u32> {
        u32::from_str_radix(self.contents.checksums.get(&name(table))?, 16).ok()
    }

    /// Whether the file is there, and is the one that the run wrote.
    pub fn is_own(&self, table: &Path) -> bool {
        self.checksum(table).is_some_and(|listed| network_file::checksum(table).is_ok_and(|found| found == listed))
    }

    /// Also drops the files that are gone.
    pub fn add(&mut self, table: &Path) -> Result<()> {
        self.contents.checksums.retain(|name, _| self.path.with_file_name(name).is_there());
        self.contents.checksums.insert(name(table), format!("{:08x}", network_file::checksum(table)?));
        let json = serde_json::to_string_pretty(&self.contents).expect("the list has only string keys");
        atomic::replace(&self.path, &json)
    }
}
