//! `tune2048 browser`

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::error::Result;
use base::seed::Seed;
use base::units::{self, counted, readable};
use engine::game::tile_value;
use engine::player::Strategy;
use players::Chosen;
use serde::Serialize;

use super::console::{self, Console};
use super::flags::{PlayerFlags, RunFlags};
use super::output::{self, Force};
use super::signals;
use crate::arena::Watcher;
use crate::browser::{Launch, Page};
use crate::files::output::{Output, numbered};
use crate::files::recording::Recorder;
use crate::player;
use crate::report::json;

/// More than a browser plays in a night. Each later game's files are claimed as it begins.
const GAMES_CLAIMED_AT_ONCE: u64 = 1000;

/// Plays the original browser game with real key presses
#[derive(clap::Args)]
pub struct Args {
    /// A copy of gabrielecirulli/2048: its address, or the path of its index.html
    url: String,
    #[command(flatten)]
    launch: Launch,
    /// Games to play
    #[arg(long, value_name = "N", default_value = "1", value_parser = units::games)]
    games: u64,
    /// Pause after each move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = units::pause)]
    delay: Option<Duration>,
    /// Save a PNG of the last board; later games add -2, -3 to the name
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Record the game for `tune2048 report`; later games add -2, -3 to the name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    run: RunFlags,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Summary {
    player: String,
    weights: Option<String>,
    games: Vec<Game>,
}

#[derive(Serialize)]
struct Game {
    score: u32,
    moves: u64,
    top_tile: u32,
    board: Vec<Vec<u32>>,
    unexpected_moves: u64,
}

impl Args {
    pub fn run(self) -> Result<()> {
        (1..=self.games.min(GAMES_CLAIMED_AT_ONCE)).try_for_each(|number| self.claim(number).map(drop))?;
        let chosen = self.player.resolve()?;
        chosen.player.rules().must_be_usual("the game in a browser")?;
        let page = Page::open(&self.address(), &self.launch, signals::interrupt().clone())?;
        let mut player = player::build(&chosen.player, self.run.threads())?;
        let mut games = Vec::new();
        for number in 1..=self.games {
            if number > 1 {
                page.new_game()?;
            }
            let [record, screenshot] = self.claim(number)?;
            let mut recorder = record.map(|file| Recorder::new(file, &chosen, None)).transpose()?;
            let game = self.play(&page, &chosen, player.as_mut(), number, &mut recorder);
            recorder.map_or(Ok(()), Recorder::finish)?;
            games.push(game?);
            if let Some(screenshot) = screenshot {
                screenshot.write(page.screenshot()?)?;
            }
        }
        if self.run.json {
            let summary = Summary { player: chosen.player.to_string(), weights: chosen.source, games };
            console::print(json::text(&summary))?;
        }
        Ok(())
    }

    /// The recording and the screenshot of one game.
    fn claim(&self, number: u64) -> Result<[Option<Output>; 2]> {
        let claim =
            |path: &Option<PathBuf>, kind| self.force.claim(&path.as_ref().map(|it| numbered(it, number)), kind);
        let outputs = [claim(&self.record, output::RECORDING)?, claim(&self.screenshot, output::SCREENSHOT)?];
        Output::check_distinct(outputs.iter().flatten())?;
        Ok(outputs)
    }

    fn address(&self) -> String {
        let path = Path::new(&self.url);
        let file = std::path::absolute(if path.is_dir() { path.join("index.html") } else { path.to_owned() });
        match file.ok().filter(|file| file.is_file()).and_then(|file| url::Url::from_file_path(file).ok()) {
            Some(url) => url.into(),
            None if self.url.contains("://") => self.url.clone(),
            None => format!("http://{}", self.url),
        }
    }

    fn play(
        &self,
        page: &Page,
        chosen: &Chosen,
        player: &mut dyn Strategy,
        number: u64,
        recorder: &mut Option<Recorder>,
    ) -> Result<Game> {
        let mut position = page.position()?;
        let mut console = Console::new();
        if position.score > 0 {
            console.say(&format!("Carrying on with the game in progress, at score {}.", position.score));
        }
        let mut moves = 0;
        let mut unexpected_moves = 0;
        player.begin_game(Seed(number));
        while let Some(direction) =
            super::play::next_move(player, &chosen.player, position.board, position.score, recorder.as_mut())?
        {
            let (after, points) = position.board.slide(direction).expect("a player chooses only legal moves");
            let next = page.press(direction, position)?;
            if next.score != position.score + points || !after.spawns().any(|spawn| after.with(spawn) == next.board) {
                unexpected_moves += 1;
                console.warn(&format!(
                    "move {} did not do what the rules say; going on from what the page shows",
                    moves + 1
                ));
            }
            position = next;
            moves += 1;
            console.progress(0.0, &|| format!("game {number}, move {moves}, score {}", position.score));
            self.delay.into_iter().for_each(|delay| crate::system::sleep::sleep(delay, signals::interrupt()));
        }
        drop(console);
        signals::ending()?;
        let top_tile = tile_value(position.board.top_rank());
        if !self.run.json {
            console::print(format_args!(
                "Game {number}: score {}, {}, top tile {top_tile}",
                readable(position.score.into()),
                counted(moves, "move")
            ))?;
        }
        Ok(Game { score: position.score, moves, top_tile, board: position.board.tiles(), unexpected_moves })
    }
}
