//! The flags that several commands share.

use std::ops::RangeInclusive;
use std::path::Path;

use base::error::Result;
use base::rules::{NamedRules, Odds, Size};
use base::units;
use compiler::GridForm;
use engine::game::Board;
use engine::player::{Budget, Kind};
use players::{Choice, Chosen, NamedCourse, Player};

use super::console::{self, Console};
use crate::analysis::exact;
use crate::arena::cluster::{Bridge, Cluster};
use crate::arena::{Arena, Threads};
use crate::files::board_text::{self, Notation};
use crate::player;
use crate::system::text_file::read_text;

pub fn count(name: &'static str, range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64> + Clone {
    move |text| units::count(name, text, range.clone())
}

fn budget(key: &'static str) -> impl Fn(&str) -> Result<Budget> + Clone {
    move |text| Budget::parse(key, text)
}

fn player_help() -> String {
    format!(
        "One of {}, or agent:FILE for a course file. Settings follow a colon, as in expectimax:cutoff=0.001 [default: what the weights or the experiment name, else alphabeta]",
        Kind::ALL.map(Kind::name).join(", ")
    )
}

#[derive(clap::Args)]
#[command(next_help_heading = "Player")]
pub struct PlayerFlags {
    /// A weights file, a Python file, a run's folder or a shipped name [default: the shipped weights that fit the player]
    #[arg(long, value_name = "W")]
    weights: Option<String>,
    /// Run the code inside weights or a run, though you have never named it. Only for files that you trust
    #[arg(long)]
    run_python: bool,
    #[command(flatten)]
    search: SearchFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Player")]
pub struct SearchFlags {
    #[arg(long, value_name = "KIND", help = player_help())]
    player: Option<Choice>,
    /// Look this many of the player's moves ahead; depth 2 is a slide, a spawn and a slide
    #[arg(long, value_name = "N", group = "budget", value_parser = budget("depth"))]
    depth: Option<Budget>,
    /// Search as deep as this many slides a move allow
    #[arg(long, value_name = "N", group = "budget", value_parser = budget("nodes"))]
    nodes: Option<Budget>,
    /// Random playouts a move, all directions together (montecarlo and uct)
    #[arg(long, value_name = "N", group = "budget", value_parser = budget("playouts"))]
    playouts: Option<Budget>,
    /// Answer within this time a move, such as 200ms. Games then no longer repeat exactly. An agent forfeits if it takes 50 ms more CPU time than this
    #[arg(long, value_name = "TIME", group = "budget", value_parser = budget("time"))]
    time: Option<Budget>,
    #[command(flatten)]
    grid: GridFlag,
    #[command(flatten)]
    rules: RulesFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RulesFlags {
    /// The board's rows and columns, each from 2 to 5, such as 3x3 [default: what the file says, else 4x4]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// The chance that a new tile is a 4 [default: what the file says, else 0.1]
    #[arg(long, value_name = "CHANCE", allow_negative_numbers = true)]
    fours: Option<Odds>,
}

impl RulesFlags {
    pub fn named(&self) -> NamedRules {
        NamedRules { size: self.size, odds: self.fours }
    }
}

#[derive(clap::Args)]
pub struct StartFlag {
    /// Begin each game at this position, in any form that `hint` reads, or in this file. Scores count from there
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    start: Option<String>,
}

impl StartFlag {
    pub fn board(&self, player: &Player) -> Result<Option<Board>> {
        let read = |typed: &String| {
            let is_a_file = Path::new(typed).is_file() || super::hint::is_file_name(typed);
            let text = if is_a_file { read_text(Path::new(typed))? } else { typed.clone() };
            let parse = |notation| board_text::parse(&text, notation, player.rules().size);
            // Only `hint` has --exponents.
            let board = parse(Notation::Tiles).map_err(|error| match parse(Notation::Exponents) {
                Ok(_) => error.help("if these are exponents, write the tiles in their place: 2 for 1, and 2048 for 11"),
                Err(_) => error,
            });
            player::starting_board(player, board?)
        };
        self.start.as_ref().map(read).transpose().map_err(|error| error.about("--start"))
    }
}

#[derive(clap::Args)]
pub struct GridFlag {
    /// What a Python heuristic gets as its grid: lists, numpy or columbia [default: what its code or its file says]
    #[arg(long = "grid", value_name = "FORM")]
    pub form: Option<GridForm>,
    /// Which function of a Python file is the heuristic, such as rate or PlayerAI.rate [default: the one that its search calls, or evaluate]
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// The course that a Python file is for: a shipped one, or the .py file of your own adapter [default: the one whose names the file has]
    #[arg(long, value_name = "COURSE", value_parser = player::named_course)]
    pub course: Option<NamedCourse>,
}

impl SearchFlags {
    pub fn choice(&self) -> Result<Choice> {
        let player = self.player.clone().unwrap_or_default();
        let budget = self.depth.or(self.nodes).or(self.playouts).or(self.time);
        if player.budget.is_some() && budget.is_some() {
            return Err(Budget::doubled());
        }
        Ok(Choice {
            budget: budget.or(player.budget),
            grid: self.grid.form,
            function: self.grid.function.clone(),
            course: self.grid.course.clone(),
            rules: self.rules.named(),
            ..player
        })
    }
}

impl PlayerFlags {
    pub fn choice(&self) -> Result<Choice> {
        let search = self.search.choice()?;
        Ok(Choice { weights: self.weights.clone().or(search.weights.clone()), run_python: self.run_python, ..search })
    }

    /// Also says which player and weights these are.
    pub fn resolve(&self) -> Result<Chosen> {
        let chosen = player::resolve(&self.choice()?).inspect(console::introduce)?;
        exact::prepare(&chosen.player, Threads::all_cores(), &mut Console::new())?;
        Ok(chosen)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = units::threads)]
    threads: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl RunFlags {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(Threads::all_cores)
    }
}

#[derive(clap::Args)]
pub struct ArenaFlags {
    #[command(flatten)]
    pub run: RunFlags,
    /// Play the games on a Dask cluster: tcp://host:8786, or `local` to try one on this machine
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
}

impl ArenaFlags {
    pub fn cluster(&self) -> Result<Option<Box<dyn Arena>>> {
        let connect = |address: &String| {
            Ok(Box::new(Cluster::new(Bridge::start(address, self.run.threads())?)) as Box<dyn Arena>)
        };
        self.cluster.as_ref().map(connect).transpose()
    }

    /// `None` on a cluster.
    pub fn local_threads(&self) -> Option<usize> {
        self.cluster.as_deref().is_none_or(|address| address == "local").then(|| self.run.threads())
    }

    pub fn arena(&self) -> Result<Box<dyn Arena>> {
        self.cluster()?.map_or_else(|| Ok(Box::new(Threads::new(self.run.threads())?) as Box<dyn Arena>), Ok)
    }
}
