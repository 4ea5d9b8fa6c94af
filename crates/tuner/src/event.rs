//! What a step tells its observer.

use base::parameter::Values;
use serde::{Deserialize, Serialize};

use crate::optimizer::Recovery;
use crate::stats::Summary;
use crate::{Counts, Fault, Lesson, Round, Tally};

#[derive(Debug, Clone)]
pub enum Event {
    Generation(GenerationSummary),
    /// A generation of a run that learns a network.
    Learned {
        counts: Counts,
        lesson: Lesson,
    },
    Recovered(Recovery),
    /// A scout has played better than the estimate, so the search goes on from its value.
    Leapt {
        parameter: String,
        from: f64,
        to: f64,
    },
    /// A search for new terms is over.
    Searched(Round),
    /// Progress has sunk into the noise. `drills` is what each candidate now plays in place of its `games`.
    EffortGrew {
        population: u64,
        games: u64,
        drills: Option<u64>,
    },
    /// These candidates were ranked last, as their evaluation failed. The fault is the first one's.
    CandidatesFailed {
        count: usize,
        fault: Fault,
    },
    /// The evaluation failed with the optimiser's estimate, so that cannot be champion.
    Disqualified(Fault),
    /// The champion was checked. The state has what is now known of it.
    Checked {
        is_final: bool,
        shipped: Option<Box<Tally>>,
        times: MoveTimes,
        /// The champion's scores without each of its terms. Only a discovering run's final measurement has them.
        without: Vec<(String, Summary)>,
    },
    /// The final measurement had too little time for evidence, and is still owed.
    FinalCutShort,
    /// This rung is finished.
    Climbed(usize),
}

/// The CPU time of a move in milliseconds, in one check's games of evidence. The sides take turns in those, so
/// their times can be compared, on whatever machine. A side that made no move has none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct MoveTimes {
    pub champion: Option<f64>,
    pub start: Option<f64>,
    pub shipped: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct GenerationSummary {
    /// As they were before this generation's check.
    pub counts: Counts,
    pub rung: Option<usize>,
    pub drills: Option<Drills>,
    pub candidates: Vec<(Values, Summary)>,
    /// In the objective's units, also where the candidates played drills.
    pub results: Summary,
    pub estimate: Values,
    /// The next samples' standard deviation along each coordinate.
    pub spread: Vec<f64>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Drills {
    pub moves: u32,
    /// The share, over all candidates.
    pub survived: f64,
}
