//! A whole agent for a course, as one file of plain Python. Its search is in `template/`, and follows the engine's.

mod limits;
pub mod network;
mod own_code;
pub mod python_export;
mod section;

use std::time::Duration;

use base::error::{Error, Result};
use base::seed::mix;
use base::units;
use engine::heuristic::formula;
use engine::heuristic::parameters::PATH_WEIGHT;
use engine::player::settings::{self, AFTER_SPAWN, ENDGAMES, ORDERING};
use engine::player::{Budget, Kind, PlayerSpec};
use limits::COURSE_TIME;
use own_code::OwnCode;
use players::{BuiltIn, Choice, HAND_IN_BEGINS, Heuristic, Player, PlayerKind};
use section::Section;

use crate::player::Disk;
use crate::player::consent::check_export;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("template/", $name, ".py"))
    };
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Course {
    /// `getMove(grid)` on `PlayerAI` and on `IntelligentAgent`
    Columbia,
    /// `find_best_move(board)`
    Zhaw,
}

impl Course {
    /// The names that its skeletons import.
    fn entry_points(self) -> &'static [&'static str] {
        match self {
            Self::Columbia => &["PlayerAI", "IntelligentAgent"],
            Self::Zhaw => &["find_best_move"],
        }
    }

    fn template(self) -> &'static str {
        match self {
            Self::Columbia => template!("columbia"),
            Self::Zhaw => template!("zhaw"),
        }
    }
}

pub struct HandIn {
    pub text: String,
    /// The one that the file is.
    pub player: Player,
    /// What it leaves out, or does otherwise than the engine.
    pub notes: Vec<String>,
}

impl HandIn {
    /// `source` names the weights, and `asked` is what the user has said of the search.
    pub fn new(player: &Player, source: &str, course: Course, asked: &Choice) -> Result<Self> {
        player.rules().must_be_usual("a hand-in")?;
        let is_hybrid = player.kind() == Some(PlayerKind::BuiltIn(Kind::Hybrid));
        if !is_hybrid || course != Course::Columbia || asked.kind.is_some() {
            return Self::of(player, source, course, asked);
        }
        let mut pure = player.clone();
        let settings = player.built_in().map(|hybrid| hybrid.spec.settings.clone()).unwrap_or_default();
        Choice { kind: Some(PlayerKind::BuiltIn(Kind::Alphabeta)), settings, ..Choice::default() }
            .change_search(&mut pure)?;
        let mut hand_in = Self::of(&pure, source, course, asked)?;
        hand_in.notes.push(format!(
            "The course asks for alpha-beta, so the file is pure. But {source} was tuned for hybrid, which averages over \
             spawns, and is much weaker without that. Export alphabeta-4, which was tuned pure; or choose --player hybrid, \
             if your course allows it."
        ));
        Ok(hand_in)
    }

    fn of(player: &Player, source: &str, course: Course, asked: &Choice) -> Result<Self> {
        let is_writable = |kind| has_adversary(kind) || matches!(kind, Kind::Expectimax | Kind::Greedy);
        let Some(built_in @ BuiltIn { spec, .. }) = player.built_in().filter(|it| is_writable(it.spec.kind)) else {
            let error = Error::input(format!("the player {player} cannot be written as an agent"));
            let has_its_own_search =
                matches!(player, Player::Agent(_)) || player.heuristic().is_some_and(Heuristic::is_in_an_agent);
            return Err(error.help(match player.built_in() {
                _ if has_its_own_search => "give --python in place of --agent, for your own file with its own search",
                Some(it) if it.has_an_evaluation() => "add --player alphabeta or --player expectimax",
                _ => "it evaluates no boards: export weights that do, such as alphabeta-4",
            }));
        };
        if player.network().is_some() && spec.weights.of(&PATH_WEIGHT) != 0.0 {
            let error = Error::input("an agent with a network cannot have a `path_weight`");
            return Err(
                error.help("export the weights with --out, remove that line, and make the agent from that file")
            );
        }
        player.python().into_iter().try_for_each(check_export)?;
        // A time in a weights file is the engine's, and says nothing of what the course allows.
        let time = if let Some(Budget::Time(time)) = asked.budget { time } else { COURSE_TIME };
        let own = player.heuristic().map(|heuristic| OwnCode::new(heuristic, course)).transpose()?;
        let search = section::join(&sections(built_in, own.as_ref(), time)?);
        let entry = section::join(&[Section::of_file(course.template())]);
        let code = match &own {
            None => search + &entry,
            Some(own) => {
                let (code, choose_move) = own.around(&search);
                code + &entry.replace("choose_move", &choose_move)
            }
        };
        let body = format!("{}\n{code}", header(built_in, source));
        let mut notes = notes(spec, course, time);
        notes.extend(own.into_iter().flat_map(|own| own.notes));
        let text = format!("{HAND_IN_BEGINS}{}\n{body}", fingerprint(&body));
        if text.len() > compiler::MOST_SOURCE_BYTES {
            notes
                .push("The file is too large for --player agent:FILE, so measure the weights in its place.".to_owned());
        }
        Ok(Self { text, player: player.clone(), notes })
    }
}

/// Whether this is a hand-in in which nobody has changed anything, and that can be no network's last copy.
pub fn is_untouched(text: &str) -> bool {
    let parts = text.strip_prefix(HAND_IN_BEGINS).and_then(|rest| rest.split_once('\n'));
    parts.is_some_and(|(stated, body)| stated == fingerprint(body) && !network::is_carried_in(body))
}

fn fingerprint(body: &str) -> String {
    format!("{:08x}", body.bytes().map(u64::from).fold(0, mix) as u32)
}

fn header(player @ BuiltIn { spec, .. }: &BuiltIn, source: &str) -> String {
    let in_comment = |name: &str| name.replace(char::is_control, " ");
    let mut spec = spec.clone();
    settings::OF_ENDGAMES.iter().for_each(|setting| _ = spec.settings.remove(setting.name));
    let authors = match player.heuristic() {
        Some(heuristic) => {
            format!("The first part is {}, with those weights. The rest is", in_comment(heuristic.python.name()))
        }
        None => "The evaluation and the search are".to_owned(),
    };
    format!(
        "#\n# The player is {spec}, with the weights {}.\n# {authors} the code of tune2048 {}.\n\
         # If your course asks which tools you used, or what is your own work, tell it so.\n",
        in_comment(source),
        env!("CARGO_PKG_VERSION"),
    )
}

fn has_adversary(kind: Kind) -> bool {
    kind.is_pure() || kind == Kind::Hybrid
}

/// All but the course's entry point. The last defines `choose_move`.
fn sections(player @ BuiltIn { spec, .. }: &BuiltIn, own: Option<&OwnCode>, time: Duration) -> Result<Vec<Section>> {
    let mut sections = vec![
        Section::new("The numbers of the search", limits::constants(player, time)),
        Section::of_file(template!("rules")),
        Section::of_file(template!("budget")),
    ];
    sections.extend(evaluation_sections(player, own)?);

    let (class, templates): (_, &[&str]) = match spec.kind {
        Kind::Hybrid => (
            "Hybrid",
            &[template!("last_resort"), template!("alphabeta"), template!("expectimax"), template!("hybrid")],
        ),
        kind if kind.is_pure() => ("AlphaBeta", &[template!("last_resort"), template!("alphabeta")]),
        _ => ("Expectimax", &[template!("expectimax")]),
    };
    sections.extend([template!("search")].iter().chain(templates).map(|text| Section::of_file(text)));
    let halving = match player.network() {
        Some(_) => {
            "    tiles = halved([int(tile) for row in rows for tile in row])\n    rows = [tiles[at : at + 4] for at in (0, 4, 8, 12)]\n"
        }
        None => "",
    };
    let choose_move = format!(
        "def choose_move(rows):\n{halving}    return {class}(tuple(tuple(map(int, row)) for row in rows)).best_move()"
    );
    sections.push(Section::new("One move", choose_move));
    Ok(sections)
}

/// The last defines `Judge`.
fn evaluation_sections(player @ BuiltIn { spec, .. }: &BuiltIn, own: Option<&OwnCode>) -> Result<Vec<Section>> {
    if let Some(tables) = player.network() {
        let judges = [template!("network_judge"), template!("slow_judge")].map(Section::of_file);
        return Ok(network::sections(tables)?.into_iter().chain(judges).collect());
    }
    let has_terms = own.is_none() || formula::terms_in(&spec.weights).next().is_some();
    let after_spawn = spec.settings.of(&AFTER_SPAWN) != 0.0;
    // Discovered terms are such sums, and are then nearly as quick as the built-in ones.
    let is_own_by_line = own.is_some() && player.evaluation(&Disk)?.as_function().line_tables().is_some();

    let mut sections = Vec::new();
    if let Some(own) = own {
        sections.extend(own.grid_section());
        sections.push(Section::new("The functions above, each times its weight", own.own_value()));
    }
    sections.extend(is_own_by_line.then(|| Section::of_file(template!("own_lines"))));
    if has_terms {
        let own_share = if is_own_by_line { " + own_share(number, line)" } else { "" };
        let line_worth = format!(
            "\n\ndef line_worth(number, line):\n    \"\"\"The rows have the numbers 0 to 3, and the columns 4 to 7.\"\"\"\n    \
             return line_value(line, number % 4 in (1, 2)){own_share}\n"
        );
        sections.push(Section::new("The terms of the evaluation", python_export::terms(&spec.weights) + &line_worth));
        sections.push(Section::of_file(template!("terms")));
    }

    let is_all_by_line = own.is_none() || is_own_by_line;
    if is_all_by_line && !after_spawn {
        sections.push(Section::of_file(template!("quick_judge")));
        return Ok(sections);
    }
    let evaluate = match (is_all_by_line, has_terms) {
        (true, _) => "evaluate = terms\n",
        (false, true) => "def evaluate(board):\n    return terms(board) + own_value(board)\n\n\n",
        (false, false) => "evaluate = own_value\n",
    };
    let when = match after_spawn {
        true if has_adversary(spec.kind) => "WORST_NEW_TILE = True",
        true => "WORST_NEW_TILE = False",
        false => "value_after_slide = evaluate  # A board is judged before the new tile is on it.",
    };
    sections.push(Section::new("What a board is worth: higher is better", [evaluate, when].concat()));
    sections.extend(after_spawn.then(|| Section::of_file(template!("after_spawn"))));
    sections.push(Section::of_file(template!("slow_judge")));
    Ok(sections)
}

fn notes(spec: &PlayerSpec, course: Course, time: Duration) -> Vec<String> {
    let limit = units::exact_duration(time);
    let mut notes = vec![match spec.budget {
        Some(Budget::Time(_)) => format!(
            "It searches for up to {limit} a move. Python is far slower than the engine, and gets less deep in that time."
        ),
        _ => format!("Left out: the engine's speed. Where this search would pass {limit} a move, it looks less deep."),
    }];
    if course == Course::Columbia && time > COURSE_TIME {
        notes.push("The Columbia skeletons allow only 200ms, and one overrun ends the game.".to_owned());
    }
    if spec.kind == Kind::Minimax || spec.settings.of(&ORDERING) != ORDERING.neutral {
        notes.push("It prunes and orders moves as alphabeta does, which finds the same moves sooner.".to_owned());
    }
    if spec.settings.of(&ENDGAMES) != 0.0 {
        notes.push(
            "Left out: the endgame tables. A player that was tuned to lead into them is far weaker without.".to_owned(),
        );
    }
    if spec.kind == Kind::Hybrid {
        notes.push("This is no pure alpha-beta: on many moves it averages over spawns, as expectimax does.".to_owned());
    }
    notes
}
