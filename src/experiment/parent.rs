//! Starting an experiment at earlier weights.

use base::parameter::Values;
use base::units::significant;
use engine::heuristic::formula;
use players::discovered::DiscoveredTerm;
use players::{Evaluator, Key, Player};
use tuner::Space;

use super::{Experiment, Work};

impl Experiment {
    /// Moves the start to `earlier`, and says what it did with whatever did not fit.
    pub fn start_from(&mut self, source: &str, earlier: &Values) -> Vec<String> {
        self.parent = Some(source.to_owned());
        let mut notes = Vec::new();
        let Work::Tuning(tuning) = &mut self.work else { return notes };
        let earlier = rescaled(earlier, &tuning.space.fixed, &self.player, &mut notes);
        if let Player::BuiltIn(player) = &mut self.player
            && player.spec.rules.size.is_usual()
        {
            tuning.adopt_terms(player, &earlier);
        }
        let Space { fixed, tuned } = &mut tuning.space;
        for (name, dimension) in &mut *tuned {
            let Some(value) = earlier.get(name) else {
                notes.push(format!("{name} is new: it starts at the experiment's {}", dimension.start));
                continue;
            };
            let value = if dimension.integer { value.round() } else { value };
            let [lowest, highest] = dimension.limits();
            dimension.start = value.clamp(lowest, highest);
            if dimension.start != value {
                notes.push(format!("{name} was {value}, outside the bounds: it starts at {}", dimension.start));
            }
        }
        let given = self.player.values();
        for (name, value) in earlier.iter().filter(|(name, _)| !tuned.contains_key(*name)) {
            match fixed.get(name).or(given.get(name)) {
                Some(fixed) if fixed == value => {}
                Some(fixed) => notes.push(format!("{name} was {value}: the experiment holds it at {fixed}")),
                None if can_use(&self.player, name, value) => {
                    fixed.set(name, value);
                    notes.push(format!("{name} is not in the experiment: it is held at {value}"));
                }
                None => notes.push(format!("{name} is of no use to this player: it is left out")),
            }
        }
        notes
    }
}

fn can_use(player: &Player, name: &str, value: f64) -> bool {
    match (player.parameter(name), Key::parse(name).own(), player.constants()) {
        (Err(_), ..) => false,
        (Ok(Some(known)), ..) => known.check(value).is_ok(),
        (Ok(None), Some(name), Ok(Some(own))) => {
            player.heuristic().is_some_and(|heuristic| heuristic.function_names().contains(&name))
                || own.script.constants().iter().any(|constant| constant.name == name)
        }
        (Ok(None), ..) => true,
    }
}

/// Multiplying every weight by one number changes no move. So if the experiment holds a weight fixed at another
/// value, the earlier weights are brought to its scale, and play just as they did.
fn rescaled(earlier: &Values, fixed: &Values, player: &Player, notes: &mut Vec<String>) -> Values {
    let is_weight = |name: &str| {
        player.built_in().is_some_and(|player| player.evaluator == Evaluator::Terms)
            && (formula::scales_with_the_rest(name) || DiscoveredTerm::of_key(name).is_some())
    };
    let anchor = fixed.iter().filter(|(name, _)| is_weight(name)).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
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
