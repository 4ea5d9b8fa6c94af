//! `tune2048 ablate`

use base::error::{Error, Result};
use base::units::{readable, signed};
use engine::heuristic::parameters;
use players::Summand;
use tuner::stats::{MIN_GAMES, Verdict, difference_text, range_text};

use super::contest::ContestFlags;
use super::{console, signals};
use crate::arena::league::{League, Likeness, Pair};
use crate::report::{Table, figures, json};

/// Says what each heuristic is worth, by switching it off and leaving the others as they are
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    contest: ContestFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let table = self.contest.claim_csv()?;
        let whole = self.contest.player.resolve()?;
        let weights = whole.player.values();
        let in_search = [&parameters::PATH_WEIGHT, &parameters::DEATH]
            .into_iter()
            .filter(|known| weights.get(known.name).is_some_and(|value| value != 0.0));
        let mut terms = whole.player.summands();
        terms.extend(in_search.map(|known| Summand::built_in(known.name)));
        if terms.is_empty() && whole.player.network().is_some() {
            return Err(Error::input("a network is one whole, and has no terms to switch off")
                .help("`tune2048 check` describes it, and `tune2048 compare` measures it against other players"));
        }
        if terms.is_empty() {
            return Err(Error::input(format!("{whole} has no heuristic to switch off"))
                .help("choose a player and weights that evaluate boards"));
        }
        let league = League::of_ablations(&whole, &terms, self.contest.objective);
        let mut league = self.contest.play(league, self.contest.arena.arena()?.as_mut(), false, table.as_ref())?;
        league.pairs.sort_by(|a, b| b.gain.gain.total_cmp(&a.gain.gain));
        console::print(if self.contest.arena.run.json { json::ablate(&league) } else { summary(&league) })?;
        signals::ending()
    }
}

fn summary(league: &League) -> String {
    let whole = league.sides[0].tally.estimate(league.objective);
    let mut table = Table::new(["heuristic", "without it", "it is worth", "95% interval", "games", "verdict"]);
    for pair in &league.pairs {
        let without = &league.sides[pair.a];
        let interval = pair.gain.gain_ci95;
        table.row([
            without.name.clone(),
            readable(without.mean()),
            interval.map_or("unknown".to_owned(), |_| difference_text(whole.mean, without.mean())),
            interval.map_or("none".to_owned(), |ends| range_text(ends, signed, "")),
            readable(pair.games as f64),
            verdict(pair).to_owned(),
        ]);
    }
    format!(
        "With every heuristic: {} {}\n\n{table}\n\n\
         Each interval is from the games that decided its row, and all hold together at 95%.\n\
         Nothing was tuned again, so others may be able to make up for a term.",
        league.objective.label(),
        figures::mean(whole)
    )
}

fn verdict(pair: &Pair) -> &'static str {
    match pair.gain.verdict() {
        Verdict::Stronger => "helps",
        Verdict::Weaker => "hurts",
        Verdict::Undecided if pair.likeness != Likeness::Different => "changed no game",
        Verdict::Undecided if pair.games < MIN_GAMES => "too few games",
        Verdict::Undecided => "within noise",
    }
}
