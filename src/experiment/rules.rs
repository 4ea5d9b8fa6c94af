//! An experiment under other rules than the usual ones.

use base::error::Result;
use base::rules::NamedRules;
use players::discovered::{DiscoveredTerm, without_terms};
use players::{Evaluator, Player};

use super::{Experiment, Work};

impl Experiment {
    /// Changes what is named, and refuses what cannot follow. Says so, if it has left anything out.
    pub fn change_rules(&mut self, named: NamedRules) -> Result<Option<String>> {
        let rules = named.over(self.player.rules());
        if self.recipe().is_some() {
            rules.must_be_usual("learning a network")?;
        }
        let has_dropped = !rules.size.is_usual() && self.drop_discovered_terms();
        self.player.change_rules(named)?;
        Ok(has_dropped.then(|| format!("discovered terms keep to 4x4, so on {} this run has none", rules.size)))
    }

    /// Says whether there were any, or the run would have looked for some.
    fn drop_discovered_terms(&mut self) -> bool {
        let (Player::BuiltIn(player), Work::Tuning(tuning)) = (&mut self.player, &mut self.work) else { return false };
        let has_only_those = player.heuristic().is_some_and(|own| without_terms(&own.python.source).is_empty());
        if has_only_those {
            player.evaluator = Evaluator::Terms;
            let is_kept = |name: &str| DiscoveredTerm::of_key(name).is_none();
            tuning.space.tuned.retain(|name, _| is_kept(name));
            tuning.space.fixed = tuning.space.fixed.iter().filter(|(name, _)| is_kept(name)).collect();
        }
        std::mem::take(&mut tuning.discover) || has_only_those
    }
}
