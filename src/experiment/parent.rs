//! Starting an experiment at earlier weights.

use std::sync::Arc;

use base::parameter::Values;
use base::units::significant;
use engine::heuristic::formula;
use engine::player::HEURISTIC_PREFIX;

use super::{Experiment, Subject};
use crate::discovery::Term;
use crate::heuristic::Loaded;

impl Experiment {
    /// Moves the start to `earlier`, and says what it did with whatever did not fit.
    pub fn start_from(&mut self, source: &str, earlier: &Values) -> Vec<String> {
        self.parent = Some(source.to_owned());
        let mut notes = Vec::new();
        let earlier = self.rescaled(earlier, &mut notes);
        self.adopt_terms(&earlier);
        for (name, dimension) in &mut self.tuned {
            let Some(value) = earlier.get(name) else {
                notes.push(format!("{name} is new: it starts at the experiment's {}", dimension.start));
                continue;
            };
            let value = if dimension.integer { value.round() } else { value };
            dimension.start = value.clamp(dimension.min, dimension.max);
            if dimension.start != value {
                notes.push(format!("{name} was {value}, outside the bounds: it starts at {}", dimension.start));
            }
        }
        for (name, value) in earlier.iter().filter(|(name, _)| !self.tuned.contains_key(*name)) {
            let (given, usable) = match &self.subject {
                Subject::BuiltIn(spec) => {
                    (spec.values().get(name), spec.parameter(name).is_ok_and(|known| known.check(value).is_ok()))
                }
                Subject::Program(_) => (None, true),
            };
            let usable = usable || self.has_own(name);
            match self.fixed.get(name).or(given) {
                Some(fixed) if fixed == value => {}
                Some(fixed) => notes.push(format!("{name} was {value}: the experiment holds it at {fixed}")),
                None if usable => {
                    self.fixed.set(name, value);
                    notes.push(format!("{name} is not in the experiment: it is held at {value}"));
                }
                None => notes.push(format!("{name} is of no use to this player: it is left out")),
            }
        }
        notes
    }

    /// Whether this names a term or a constant of the experiment's heuristic.
    fn has_own(&self, name: &str) -> bool {
        let Some((heuristic, name)) = self.heuristic().zip(name.strip_prefix(HEURISTIC_PREFIX)) else { return false };
        let is_constant = |loaded: Arc<Loaded>| loaded.script.constants().iter().any(|constant| constant.name == name);
        heuristic.functions.iter().any(|function| function == name)
            || Loaded::as_written(heuristic).is_ok_and(is_constant)
    }

    /// Multiplying every weight by one number changes no move. So if the experiment holds a weight fixed at another
    /// value, the earlier weights are brought to its scale, and play just as they did.
    fn rescaled(&self, earlier: &Values, notes: &mut Vec<String>) -> Values {
        let is_weight = |name: &str| {
            matches!(&self.subject, Subject::BuiltIn(spec) if spec.heuristic.is_none() && spec.network.is_none())
                && (formula::scales_with_the_rest(name) || Term::of_key(name).is_some())
        };
        let anchor =
            self.fixed.iter().filter(|(name, _)| is_weight(name)).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let factor = anchor.and_then(|(name, fixed)| Some((name, fixed, fixed / earlier.get(name)?)));
        let Some((anchor, fixed, factor)) =
            factor.filter(|&(.., factor)| factor.is_finite() && factor > 0.0 && factor != 1.0)
        else {
            return earlier.clone();
        };
        notes.push(format!(
            "the weights are multiplied by {}, which changes no move, as {anchor} is held at {fixed}",
            significant(factor, 4)
        ));
        earlier
            .iter()
            .map(|(name, value)| (name, if is_weight(name) { significant(value * factor, 12) } else { value }))
            .collect()
    }
}
