//! What in an experiment can do no good, and so looks like a slip.

use engine::heuristic::formula;
use engine::heuristic::parameters::{MARGIN, PATH_FADE, TRUST};
use engine::player::settings::{CUTOFF, DEPTH_OFFSET};
use engine::player::{Budget, Kind};
use players::{BuiltIn, Key, Player};
use tuner::Method;

use super::{Experiment, Tuning};

/// Why tuning a parameter is of no use under some budget.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Idleness {
    /// It shapes the term of this weight, which is 0.
    TermIsOff(&'static str),
    NothingAtDepth(u8),
    NothingAtFixedDepth,
    /// It would win just by making the search slower.
    HigherIsSlower,
    LowerIsSlower,
}

impl Idleness {
    fn sentence(self, name: &str) -> String {
        match self {
            Self::TermIsOff(weight) => format!("{name} does nothing while {weight} is off"),
            Self::NothingAtDepth(depth) => format!("{name} does nothing at depth {depth}"),
            Self::NothingAtFixedDepth => format!("{name} does nothing at a fixed depth"),
            Self::HigherIsSlower => {
                format!("at a fixed depth a higher {name} is stronger, and slower: tune it under `nodes`")
            }
            Self::LowerIsSlower => {
                format!("at a fixed depth a lower {name} is always stronger, and slower: tune it under `nodes`")
            }
        }
    }
}

impl Tuning {
    pub(super) fn idleness(&self, name: &str, budget: Option<Budget>) -> Option<Idleness> {
        let is_off = |weight: &&str| {
            !self.space.tuned.contains_key(*weight) && self.space.fixed.get(weight).unwrap_or(0.0) == 0.0
        };
        if let Some(weight) = formula::weight_shaped_by(name).filter(is_off) {
            return Some(Idleness::TermIsOff(weight));
        }
        let Budget::Depth(depth) = budget.unwrap_or(Budget::Depth(1)) else { return None };
        match depth {
            1 if !super::tuning::shapes_the_evaluation(name) => Some(Idleness::NothingAtDepth(1)),
            2 if [PATH_FADE.name, MARGIN.name].contains(&name) => Some(Idleness::NothingAtDepth(2)),
            _ if Key::parse(name) == Key::Setting(DEPTH_OFFSET.name) => Some(Idleness::NothingAtFixedDepth),
            _ if name == MARGIN.name => Some(Idleness::HigherIsSlower),
            _ if [Key::Weight(TRUST.name), Key::Setting(CUTOFF.name)].contains(&Key::parse(name)) => {
                Some(Idleness::LowerIsSlower)
            }
            _ => None,
        }
    }
}

impl Experiment {
    /// A sentence on each slip.
    pub fn remarks(&self) -> Vec<String> {
        let (Player::BuiltIn(BuiltIn { spec, .. }), Some(tuning)) = (&self.player, self.tuning()) else {
            return Vec::new();
        };
        let remark = |name: &String| Some(tuning.idleness(name, spec.budget)?.sentence(name));
        let mut remarks: Vec<_> = tuning.space.tuned.keys().filter_map(remark).collect();
        if spec.kind == Kind::Hybrid && !tuning.space.has(TRUST.name) {
            remarks.push("there is no `trust`, so hybrid never averages, and plays as alphabeta does".to_owned());
        }
        if spec.kind.is_pure() && tuning.space.tuned.contains_key(MARGIN.name) {
            remarks.push(format!("margin prunes where spawns are averaged, so {} gains nothing from it", spec.kind));
        }
        if tuning.method == Method::Random && tuning.ladder.as_ref().is_some_and(|rungs| !rungs.is_empty()) {
            remarks.push("random search has nothing to carry up a ladder, so it uses none".to_owned());
        }
        for rung in self.rungs().iter().filter(|rung| is_no_cheaper(rung.budget, spec.budget)) {
            remarks.push(format!("the rung at {} is no cheaper than {spec}, so it saves nothing", rung.budget));
        }
        remarks
    }
}

fn is_no_cheaper(rung: Budget, top: Option<Budget>) -> bool {
    match (rung, top) {
        (Budget::Depth(rung), Some(Budget::Depth(top))) => rung >= top,
        (Budget::Nodes(rung), Some(Budget::Nodes(top))) => rung >= top,
        (Budget::Playouts(rung), Some(Budget::Playouts(top))) => rung >= top,
        (Budget::Time(rung), Some(Budget::Time(top))) => rung >= top,
        _ => false,
    }
}
