//! `tune2048 review`

use std::path::PathBuf;

use base::error::Result;
use base::seed::Seed;
use base::units::{self, counted};
use engine::game::Rules;
use players::Choice;
use solver::perfect::can_be_solved;

use super::console::{self, Console};
use super::flags::{self, RunFlags};
use super::output::{self, Force};
use crate::analysis::exact;
use crate::analysis::review::{Review, Reviewer, USUAL_PLAYOUTS, usual_judge};
use crate::arena::Threads;
use crate::files::recording::Recording;
use crate::player::{self, solutions};
use crate::report::{exact_text, outcome_of, replay_page, review_json, review_text};

/// The page and the JSON have them all.
const BLUNDERS_SHOWN: usize = 10;

/// Finds the moves that lost a recorded game, and writes a replay that marks them
#[derive(clap::Args)]
pub struct Args {
    /// A file from `play --record` or `browser --record`
    game: PathBuf,
    /// The replay [default: the game's name with .html; none under --json]
    #[arg(long, value_name = "PAGE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Who plays on from each position: weights, or a player as in expectimax:depth=3,weights=runs/mine [default: alphabeta-3, or a network if the player is stronger; perfect on a solved board, and expectimax on another size]
    #[arg(long, value_name = "PLAYER")]
    judge: Option<String>,
    /// Playouts after a suspect move, and after the better one. Four times as many halve the interval
    #[arg(long, value_name = "N", default_value_t = USUAL_PLAYOUTS.into(), value_parser = flags::count("playouts", 16..=100_000))]
    playouts: u64,
    /// Another seed gives other playouts
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::seed)]
    seed: Seed,
    /// Run the code inside the judge's weights. Only for files that you trust
    #[arg(long)]
    run_python: bool,
    #[command(flatten)]
    grid: flags::GridFlag,
    #[command(flatten)]
    rules: flags::RulesFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (game, warning) = Recording::read(&self.game, self.rules.named())?;
        let rules = game.header.rules;
        warning.into_iter().for_each(console::warn);
        let choice = Choice {
            run_python: self.run_python,
            grid: self.grid.form,
            function: self.grid.function.clone(),
            course: self.grid.course.clone(),
            rules: rules.into(),
            ..player::contender(self.judge.as_deref().unwrap_or_else(|| usual_judge(rules)))?
        };
        let judge = player::resolve(&choice).map_err(|error| {
            // The game was played by its rules, so it is the judge that must change.
            let knows_only_the_usual_game =
                !rules.is_usual() && player::resolve(&Choice { rules: Rules::USUAL.into(), ..choice }).is_ok();
            if knows_only_the_usual_game {
                error.help("leave out --judge, and one is chosen for this game")
            } else {
                error
            }
        })?;
        console::say(format_args!("Judge: {judge}"));
        judge.warnings.iter().for_each(console::warn);
        exact::prepare(&judge.player, self.run.threads(), &mut Console::new())?;
        if can_be_solved(rules.size) && solutions::find(rules).is_none() {
            console::say("With --judge perfect the board is solved, and each move gets its exact loss.");
        }
        let page = self.out.or_else(|| (!self.run.json).then(|| output::replay_of(&self.game)));
        let replay = self.force.claim(&page, output::REVIEW)?;

        let mut reviewer = Reviewer { judge, playouts: self.playouts as u32, seed: self.seed };
        let (arena, console) = (&mut Threads::new(self.run.threads())?, &mut Console::new());
        let review = match self.judge {
            Some(_) => reviewer.review(&game, arena, console)?,
            None => reviewer.review_or_give_way(&game, arena, console)?,
        };
        review_text::caveat(&review).into_iter().for_each(console::warn);
        if let Some(replay) = replay {
            let name = self.game.file_name().unwrap_or_default().to_string_lossy();
            replay.write(replay_page(&name, &game, Some((&reviewer, &review))))?;
        }
        if self.run.json {
            return console::print(review_json(&game, &reviewer, &review, page.as_deref()));
        }
        console::print(summary(&game, &review))?;
        page.iter().try_for_each(|page| console::print(format_args!("\nWrote {}", page.display())))
    }
}

fn summary(game: &Recording, review: &Review) -> String {
    let mut lines = vec![format!("{}. {}.", outcome_of(game), review_text::headline(review))];
    lines.extend(review_text::reasons(review));
    lines.extend(exact_text::of_game(review));
    lines.extend(exact_text::of_losses(review).map(|losses| format!("\n{losses}")));
    lines.extend(exact_text::loss_table(review).map(|table| table.to_string()));
    let blunders = review_text::by_risk(review);
    let heading = review_text::blunders_heading(review);
    if blunders.is_empty() {
        lines.push(format!("\n{heading} in {}.", counted(game.moves() as u64, "move")));
        return lines.join("\n");
    }
    let shown = &blunders[..blunders.len().min(BLUNDERS_SHOWN)];
    let which =
        if shown.len() < blunders.len() { format!(", of which the worst {}", shown.len()) } else { String::new() };
    lines.push(format!("\n{heading}{which}:\n{}\n{}", review_text::blunder_table(shown), review_text::table_note()));
    lines.join("\n")
}
