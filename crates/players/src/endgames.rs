//! Which endgame tables a player asks for.

use engine::player::settings::{self, ENDGAMES};
use solver::TableSet;

use crate::BuiltIn;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Endgames {
    /// Those that were built on the machine at hand.
    Any,
    Set(&'static TableSet),
}

impl BuiltIn {
    pub fn endgames(&self) -> Option<Endgames> {
        let value = self.spec.settings.of(&ENDGAMES);
        (value != 0.0)
            .then(|| TableSet::named(&settings::written(ENDGAMES.name, value)).map_or(Endgames::Any, Endgames::Set))
    }

    /// So that it plays alike on a machine that has built another set.
    pub fn name_its_tables(&mut self, set: &TableSet) {
        let value = settings::read(&ENDGAMES, set.name).expect("each set's name is a value of the setting");
        self.spec.settings.set(ENDGAMES.name, value);
    }
}
