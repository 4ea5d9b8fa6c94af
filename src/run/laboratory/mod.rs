//! What the tuner asks about terms and boards. It is all worked out on this machine, also in a run on a cluster.

mod close_calls;

use std::sync::OnceLock;

use base::parameter::Values;
use base::seed::{Random, Seed};
use compiler::{Backend, GridForm, Script};
use engine::heuristic::Evaluation;
use engine::host::Host;
use indexmap::IndexSet;
use players::BuiltIn;
use players::discovered::material::FACTORS;
use players::discovered::{DiscoveredTerm, pick};

use self::close_calls::CloseCalls;
use crate::player::Disk;
use crate::system::Machine;

/// Each of the first so many terms that a round is told of brings so many relatives.
const RELATIVES: usize = 8;
const FAMILIES: usize = 20;

pub struct Laboratory {
    /// The experiment's, without its parameters.
    player: BuiltIn,
    most_lookups: u32,
    threads: usize,
    close_calls: CloseCalls,
}

impl Laboratory {
    pub fn new(player: BuiltIn, most_lookups: u32, threads: usize) -> Self {
        Self { player, most_lookups, threads, close_calls: CloseCalls::default() }
    }

    fn evaluation(&self, weights: &Values) -> Evaluation {
        self.player.with(weights).evaluation(&Disk).expect("a run discovers terms only beside Python that compiles")
    }

    /// It is compiled apart from any player, so that its tables go when it is done.
    fn contrasts_of_term(&self, key: &str) -> Option<Vec<f64>> {
        let term = DiscoveredTerm::of_key(key)?;
        let script = Script::parse(&format!("import math\n{}", term.python(GridForm::Lists))).ok()?;
        let program = script.keeping_constants(|_| false).compile_for(&[&term.to_string()], GridForm::Lists).ok()?;
        let weights = vec![1.0; program.functions[0].parts.len()];
        Some(self.close_calls.contrasts(&*Backend::new(program).evaluation(&[], &[weights], None).as_function()))
    }
}

impl tuner::Laboratory for Laboratory {
    /// A round offers one factor, as each needs tables of its own.
    fn propose(&self, around: &[String], count: u64, random: &mut Random) -> Vec<String> {
        let factor = pick(&FACTORS, random);
        let mut terms = Vec::new();
        for known in around.iter().filter_map(|key| DiscoveredTerm::of_key(key)).take(FAMILIES) {
            terms.extend([known, known.times(None), known.times(Some(factor))]);
            terms.extend((0..RELATIVES).map(|_| known.relative(random)));
        }
        let is_affordable = |term: &DiscoveredTerm| DiscoveredTerm::lookups([*term].into_iter()) <= self.most_lookups;
        // Those that treat rows and columns alike pay most often, so they come up three times as often.
        let tickets = |term: DiscoveredTerm| std::iter::repeat_n(term, if term.is_even_handed() { 3 } else { 1 });
        let plain: Vec<DiscoveredTerm> = DiscoveredTerm::plain_ones().filter(is_affordable).flat_map(tickets).collect();
        for index in 0..count {
            let stranger = pick(&plain, random).with_any_size(random);
            terms.push(stranger.times((index % 5 == 0).then_some(factor)));
        }
        let keys: IndexSet<String> =
            terms.iter().filter(|term| !self.player.has(term)).map(DiscoveredTerm::key).collect();
        keys.into_iter().collect()
    }

    /// Terms that the experiment has from an earlier run have their tables already.
    fn lookups(&self, terms: &[&str]) -> Option<u32> {
        let functions = self.player.heuristic().into_iter().flat_map(|heuristic| &heuristic.functions);
        let earlier = functions.filter_map(|name| DiscoveredTerm::named(name));
        let all = earlier.clone().chain(terms.iter().filter_map(|key| DiscoveredTerm::of_key(key)));
        Some(DiscoveredTerm::lookups(all) - DiscoveredTerm::lookups(earlier))
            .filter(|&added| added <= self.most_lookups)
    }

    fn terms_of(&self, player: &Values) -> Vec<String> {
        self.player.with(player).whole_summands().into_iter().map(|term| term.key).collect()
    }

    fn survey(&mut self, player: &Values, seed: Seed) -> Vec<f64> {
        self.close_calls = CloseCalls::of(&self.player.with(player).spec, &self.evaluation(player), seed);
        self.close_calls.advice.clone()
    }

    fn contrasts_of_player(&self, player: &Values) -> Vec<f64> {
        self.close_calls.contrasts(&*self.evaluation(player).as_function())
    }

    fn contrasts_of_terms(&self, terms: &[String]) -> Vec<Vec<f64>> {
        let contrasts: Vec<OnceLock<Vec<f64>>> = vec![OnceLock::new(); terms.len()];
        let machine = Machine::new(self.threads);
        machine.on_threads(&|thread| {
            for (key, slot) in terms.iter().zip(&contrasts).skip(thread).step_by(machine.threads()) {
                slot.get_or_init(|| self.contrasts_of_term(key).expect("every term of the material compiles"));
            }
        });
        contrasts.into_iter().filter_map(OnceLock::into_inner).collect()
    }
}
