//! `tune2048 ablate`

use base::error::{Error, Result};
use base::units::{readable, signed};
use engine::heuristic::{formula, parameters};
use serde_json::json;
use tuner::stats::Verdict;

use super::contest::{ContestFlags, pair_json};
use super::{console, signals};
use crate::arena::measure::player_json;
use crate::report::Table;

/// Says what each heuristic is worth, by switching it off and leaving the others as they are
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    contest: ContestFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let whole = self.contest.player.resolve()?;
        let weights = &whole.spec.weights;
        let in_search = [&parameters::PATH_WEIGHT, &parameters::DEATH]
            .into_iter()
            .filter(|known| weights.get(known.name).is_some_and(|value| value != 0.0));
        let mut players = vec![("all".to_owned(), whole.clone())];
        for parameter in formula::terms_in(weights).map(|term| term.weight).chain(in_search) {
            let mut without = whole.clone();
            without.spec.weights.set(parameter.name, 0.0);
            players.push((parameter.name.to_owned(), without));
        }
        if players.len() == 1 {
            return Err(Error::input(format!("{whole} has no heuristic to switch off"))
                .help("choose a player and weights that evaluate boards"));
        }
        // Each pair is the whole player against one without a term, so its gain is what the term is worth.
        let pairs: Vec<_> = (1..players.len()).map(|without| (without, 0)).collect();
        let mut league = self.contest.play(players, pairs)?;
        league.pairs.sort_by(|a, b| b.gain.gain.total_cmp(&a.gain.gain));
        let whole = &league.sides[0];

        if self.contest.arena.run.json {
            let mut json = player_json(&whole.player, &whole.tally, &whole.cost);
            let row = |pair| {
                let row = pair_json(&league, pair);
                json!({ "name": row["a"], "verdict": row["verdict"], "gain": row["gain"], "gain_ci95": row["gain_ci95"], "games": row["games"] })
            };
            json["objective"] = json!(league.objective.to_string());
            json["heuristics"] = league.pairs.iter().map(row).collect();
            return console::print(json).and(signals::ending());
        }
        let mut table = Table::new(["heuristic", "without it", "it is worth", "95% interval", "games", "verdict"]);
        for pair in &league.pairs {
            let interval = pair
                .gain
                .gain_ci95
                .map_or("unknown".to_owned(), |[low, high]| format!("{} to {}", signed(low), signed(high)));
            let verdict = match pair.gain.verdict() {
                Verdict::Stronger => "helps",
                Verdict::Weaker => "hurts",
                Verdict::Undecided => "within noise",
            };
            let name = league.sides[pair.a].name.clone();
            table.row([
                name,
                readable(pair.gain.base),
                signed(pair.gain.gain),
                interval,
                readable(pair.games as f64),
                verdict.to_owned(),
            ]);
        }
        console::print(format_args!(
            "With every heuristic: {} {}\n\n{table}\n\nThe intervals hold together at 95%. Nothing was tuned again, so others may be able to make up for a term.",
            league.objective.label(),
            whole.tally.estimate(league.objective)
        ))?;
        signals::ending()
    }
}
