//! `proof.json`: what a champion's numbers did in the student's own agent.

use base::error::Result;
use base::parameter::Values;
use serde::{Deserialize, Serialize};
use tuner::stats::{Estimate, Gain, Verdict};

use super::{Folder, set_aside};
use crate::system::atomic;
use crate::system::fs::Lookup;
use crate::system::text_file::read_text;

const FORMAT: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Proof {
    format: u64,
    /// The champion that this is about. It says nothing of any other.
    pub weights: Values,
    #[serde(flatten)]
    pub result: ProofResult,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProofResult {
    /// With the reason.
    Skipped(String),
    Played(Box<ProofGames>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProofGames {
    pub ending: ProofEnding,
    /// The file as it is, and the file with the champion's numbers.
    pub before: Estimate,
    pub after: Estimate,
    /// Its interval allows for every look that was taken.
    pub gain: Gain,
    /// The games that were forfeited, before and after.
    pub forfeits: [u64; 2],
    pub first_forfeit: Option<String>,
    pub seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProofEnding {
    Decided,
    /// Every game went alike before and after.
    SameGames,
    /// All the games that were planned have been played.
    AllGames,
    OutOfTime,
    Interrupted,
}

impl Proof {
    pub fn new(weights: Values, result: ProofResult) -> Self {
        Self { format: FORMAT, weights, result }
    }

    /// One that is damaged, or of a later release, counts as none: its games can be played again.
    pub fn read(folder: &Folder) -> Option<Self> {
        serde_json::from_str(&read_text(&folder.proof()).ok()?).ok().filter(|proof: &Self| proof.format == FORMAT)
    }

    /// Gives a warning if another file was in its way.
    pub fn write(&self, folder: &Folder) -> Result<Option<String>> {
        let path = folder.proof();
        let warning = (path.is_there() && Self::read(folder).is_none()).then(|| set_aside(&path)).transpose()?;
        atomic::replace(&path, &serde_json::to_string_pretty(self).expect("a proof has only string keys"))?;
        Ok(warning)
    }

    pub fn games(&self) -> Option<&ProofGames> {
        if let ProofResult::Played(games) = &self.result { Some(games) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        self.games().map_or(Verdict::Undecided, |games| games.gain.verdict())
    }

    /// Whether it has had its last look. To play on and look again would make its interval too narrow.
    pub fn is_closed(&self) -> bool {
        self.games().is_some_and(|games| match games.ending {
            ProofEnding::Decided | ProofEnding::SameGames | ProofEnding::AllGames => true,
            ProofEnding::OutOfTime => games.gain.gain_ci95.is_some(),
            ProofEnding::Interrupted => false,
        })
    }
}
