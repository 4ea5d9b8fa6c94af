//! The rules that a player plays under: `[rules]` in a file, and what keeps to the usual ones.

use base::error::{Error, Result};
use base::rules::{NamedRules, Rules};
use compiler::{GridForm, is_course_module};
use engine::player::Kind;
use toml_edit::{Table, value};

use crate::discovered::DiscoveredTerm;
use crate::document::Document;
use crate::player_table::number;
use crate::{BuiltIn, Heuristic, Player};

pub const TABLE: &str = "rules";
const KEYS: [&str; 2] = ["size", "fours"];

/// A file without the table has the usual rules.
pub fn read(document: &Document) -> Result<Rules> {
    let mut rules = Rules::USUAL;
    for entry in document.entry(TABLE).map(|table| table.table()).transpose()?.unwrap_or_default() {
        match entry.key() {
            "size" if entry.is_list() => {
                return Err(entry.blame(Error::input("`size` cannot be a list").help("write it as in size = \"3x3\"")));
            }
            "size" => rules.size = entry.parse(str::parse)?,
            "fours" => rules.odds = entry.parse(str::parse)?,
            _ => return Err(entry.unknown(KEYS)),
        }
    }
    Ok(rules)
}

/// `None` for the usual rules.
pub fn write(rules: Rules) -> Option<(&'static str, Table)> {
    let mut table = Table::new();
    table["size"] = value(rules.size.to_string());
    table["fours"] = value(number(rules.odds.into()));
    (!rules.is_usual()).then_some((TABLE, table))
}

/// The advice for one of the table's keys that stands elsewhere.
pub fn misplaced(key: &str, error: Error) -> Error {
    if KEYS.contains(&key) { error.help("it belongs under a line [rules]") } else { error }
}

impl Player {
    /// An outside program's are its own business, and count as the usual ones.
    pub fn rules(&self) -> Rules {
        match self {
            Self::BuiltIn(player) => player.spec.rules,
            Self::Agent(agent) => agent.rules,
            Self::Policy(policy) => policy.rules,
            Self::Command(_) => Rules::USUAL,
        }
    }

    /// Leaves open whether it can play under them.
    pub fn set_rules(&mut self, rules: Rules) {
        match self {
            Self::BuiltIn(player) => player.spec.rules = rules,
            Self::Agent(agent) => agent.rules = rules,
            Self::Policy(policy) => policy.rules = rules,
            Self::Command(_) => {}
        }
    }

    /// Changes what is named, and refuses rules that this player cannot play under.
    pub fn change_rules(&mut self, named: NamedRules) -> Result<()> {
        let rules = named.over(self.rules());
        self.set_rules(rules);
        self.python_mut().into_iter().for_each(|python| python.size = rules.size);
        match self {
            Self::BuiltIn(player) => player.check_rules(),
            Self::Agent(_) => rules.size.must_be_usual("a course's agent"),
            Self::Policy(_) => Ok(()),
            Self::Command(_) if rules.is_usual() => Ok(()),
            Self::Command(_) => Err(Error::input("an outside program plays by its own rules")
                .help("leave out --size, --fours and [rules], and tell the program in its `command`")),
        }
    }
}

impl BuiltIn {
    fn check_rules(&self) -> Result<()> {
        let rules = self.spec.rules;
        if self.endgames().is_some() {
            rules.must_be_usual("an endgame table")?;
        }
        if self.network().is_some() {
            rules.size.must_be_usual("a network")?;
        }
        if self.spec.kind == Kind::Perfect {
            solver::perfect::check_size(rules.size).map_err(|error| error.about("the perfect player"))?;
        }
        self.heuristic().filter(|_| !rules.size.is_usual()).map_or(Ok(()), Heuristic::check_size)
    }
}

impl Heuristic {
    fn check_size(&self) -> Result<()> {
        let size = self.python.size;
        if let Some(term) = self.functions.iter().find(|name| DiscoveredTerm::named(name).is_some()) {
            let help = "leave out --weights, or name some with only built-in terms, such as alphabeta-2";
            size.must_be_usual(&format!("the discovered term {term}")).map_err(|error| error.help(help))?;
        }
        let script = self.python.parse()?;
        let is_a_courses = script.mover().is_some() || script.imported_modules().into_iter().any(is_course_module);
        if is_a_courses || self.grid == Some(GridForm::Columbia) {
            let help = "for this size, put the heuristic into a file of its own, as a function of a list of rows";
            size.must_be_usual(&format!("{}, as a course's code,", self.python.name()))
                .map_err(|error| error.help(help))?;
        }
        Ok(())
    }
}
