//! How well a run's search stands in for the agent whose heuristic it tunes.

use std::fmt;

use base::error::{Error, Result};
use base::units::counted;
use players::document::Entry;
use toml_edit::InlineTable;

/// Below this share, the search is said to be a poor likeness.
const FAIR: f64 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Agreement {
    /// Of the agent's moves, from 0 to 1.
    pub share: f64,
    /// On which the agent had a choice.
    pub boards: u64,
}

impl Agreement {
    pub fn is_poor(self) -> bool {
        self.share < FAIR
    }

    pub(super) fn read(entry: Entry) -> Result<Self> {
        let number = |key| {
            let missing = || entry.blame(Error::input(format!("`agreement` has no `{key}`")).help("delete the line"));
            entry.get(key).ok_or_else(missing)?.number()
        };
        Ok(Self { share: number("share")?, boards: number("boards")? as u64 })
    }

    pub(super) fn table(self) -> InlineTable {
        let mut table = InlineTable::new();
        table.insert("share", self.share.into());
        table.insert("boards", (self.boards as i64).into());
        table
    }
}

/// Follows the name of the search.
impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = (100.0 * self.share).floor();
        write!(f, "makes the agent's move on {percent}% of {} with a choice", counted(self.boards, "board"))?;
        if self.is_poor() {
            f.write_str(". That is poor, so a gain in the engine may not carry over to the agent")?;
        }
        Ok(())
    }
}
