//! A number of a player that can be swept, found by its name.

use base::error::{Error, Result};
use base::parameter::{Parameter, Values};
use base::units::plain_key;
use engine::heuristic::{formula, parameters};
use engine::player::{Budget, PlayerSpec, settings};
use players::{Compiled, Constants, Key, Player, unknown_name};

pub struct Knob {
    pub name: String,
    /// As [`Player::with`] takes it.
    pub key: String,
    pub present: f64,
    pub is_whole: bool,
    /// `None` if only the user can tell.
    pub usual: Option<Span>,
    number: Number,
}

enum Number {
    BuiltIn(&'static Parameter),
    Constant,
    Function,
}

#[derive(Clone, Copy)]
pub struct Span {
    pub low: f64,
    pub high: f64,
    pub is_log: bool,
}

impl Span {
    fn linear(low: f64, high: f64) -> Self {
        Self { low, high, is_log: false }
    }

    /// For a weight. `others` is the size of the weights beside it.
    fn of_weight(present: f64, others: f64) -> Self {
        match present {
            0.0 => Self::linear(-others, others),
            ..0.0 => Self::linear(3.0 * present, -present),
            _ => Self { low: present / 10.0, high: present * 10.0, is_log: true },
        }
    }
}

impl Knob {
    /// The user's own names come first. `weights.`, `player.` or `heuristic.` before a name says which is meant.
    pub fn find(player: &Player, name: &str) -> Result<Self> {
        let own_name = Key::parse(name).own().unwrap_or(name);
        let mut known: Vec<String> = Vec::new();
        let compiled = player.heuristic().map(Compiled::of).transpose()?;
        if let Some(constants) = compiled.map(|compiled| compiled.constants.clone()).or(player.constants()?) {
            if let Some(knob) = Self::own(player, &constants, own_name) {
                return Ok(knob);
            }
            known.extend(constants.script.constants().iter().map(|constant| constant.name.clone()));
            known.extend(player.heuristic().iter().flat_map(|_| constants.script.functions()).map(str::to_owned));
        }
        let spec = match player {
            Player::BuiltIn(player) => &player.spec,
            Player::Agent(_) | Player::Policy(_) => {
                return Err(unknown_name("parameter", own_name, known.iter().map(String::as_str)));
            }
            Player::Command(command) => return Self::of_a_program(&command.parameters, name),
        };
        if let Key::Setting(setting) = Key::parse(name) {
            return Self::setting(spec, &plain_key(setting));
        }
        let key = plain_key(name.strip_prefix("weights.").unwrap_or(name));
        if let Ok(parameter) = parameters::find(&key) {
            player.parameter(&key)?;
            let weights = spec.search_weights(player.network().is_some());
            return Ok(Self::built_in(spec, key, parameter, weights.of(parameter)));
        }
        if Budget::KEYS.contains(&&*key) || settings::find(spec.kind, &key).is_ok() {
            return Self::setting(spec, &key);
        }
        known.extend(parameters::ALL.iter().filter(|_| spec.kind.uses_weights()).map(|known| known.name.to_owned()));
        known.extend(settings::of(spec.kind).map(|setting| Key::Setting(setting.name).to_string()));
        if known.is_empty() {
            return Err(Error::input(format!("the {} player has no parameters", spec.kind)).help("choose another"));
        }
        Err(unknown_name("parameter", own_name, known.iter().map(String::as_str)))
    }

    /// Whether sweeping this adds a function beside the evaluation, which may call that function already.
    pub fn is_an_added_term(&self) -> bool {
        matches!(self.number, Number::Function) && self.present == 0.0
    }

    fn constant(name: &str, key: &str, present: f64) -> Self {
        Self { name: name.into(), key: key.into(), present, is_whole: false, usual: None, number: Number::Constant }
    }

    /// Only the program knows which values it can take, so there is no usual range.
    fn of_a_program(values: &Values, name: &str) -> Result<Self> {
        let unknown = || Error::unknown("parameter", name, values.iter().map(|(known, _)| known));
        let present = values.get(name).ok_or_else(unknown)?;
        Ok(Self::constant(name, name, present))
    }

    fn setting(spec: &PlayerSpec, name: &str) -> Result<Self> {
        if Budget::KEYS.contains(&name) {
            let error = Error::input(format!("`{name}` is a budget, not a parameter"));
            return Err(
                error.help("budgets are compared, as in: tune2048 compare alphabeta:depth=1..4 --out page.html")
            );
        }
        let setting = settings::find(spec.kind, name)?;
        Ok(Self::built_in(spec, Key::Setting(name).to_string(), setting, spec.settings.of(setting)))
    }

    fn built_in(spec: &PlayerSpec, key: String, parameter: &'static Parameter, present: f64) -> Self {
        let width = parameter.max - parameter.min;
        // Exponents and factors have narrow limits, and weights wide ones. `cutoff` is a chance, which goes by decades.
        let span = if parameter.whole {
            Span::linear(present - 4.0, present + 4.0)
        } else if width >= 100.0 || *parameter == settings::CUTOFF {
            let sizes = formula::terms_in(&spec.weights).map(|term| spec.weights.of(term.weight).abs());
            Span::of_weight(present, sizes.reduce(f64::max).unwrap_or(10.0))
        } else {
            let reach = (width / 4.0).min(2.0);
            Span::linear(present - reach, present + reach)
        };
        let allowed = Span { low: span.low.max(parameter.min), high: span.high.min(parameter.max), ..span };
        let usual = present.is_finite().then_some(allowed);
        Self { name: key.clone(), key, present, is_whole: parameter.whole, usual, number: Number::BuiltIn(parameter) }
    }

    fn own(player: &Player, Constants { script, guess }: &Constants, name: &str) -> Option<Self> {
        let key = Key::Own(name).to_string();
        if let Some(heuristic) = player.heuristic().filter(|_| script.functions().contains(&name)) {
            let is_a_term = heuristic.functions.iter().any(|function| function == name);
            let present = if is_a_term { heuristic.weight(name) } else { 0.0 };
            let usual = Some(Span::of_weight(present, 10.0));
            return Some(Self { usual, number: Number::Function, ..Self::constant(name, &key, present) });
        }
        let constant = script.constants().iter().find(|constant| constant.name == name)?;
        let present = player.values().get(&key).unwrap_or(constant.value);
        let tuned = guess.parameters.iter().find(|parameter| parameter.name == name);
        // The range that `tune` would search, which a tuned value may have left.
        let usual = tuned.map(|range| match range.scale {
            compiler::Scale::Log if present > 0.0 => {
                let shift = present / range.start;
                Span { low: range.min * shift, high: range.max * shift, is_log: true }
            }
            _ => Span::linear(range.min.min(present), range.max.max(present)),
        });
        let is_whole = tuned.is_some_and(|range| range.whole);
        Some(Self { is_whole, usual, ..Self::constant(name, &key, present) })
    }

    pub fn check(&self, value: f64) -> Result<f64> {
        match self.number {
            Number::BuiltIn(parameter) => parameter.check(value),
            Number::Constant | Number::Function => Ok(value),
        }
    }

    /// The player with this value. A function that was no term becomes one.
    pub fn set(&self, player: &Player, value: f64) -> Player {
        let mut player = player.clone();
        if let (Number::Function, Player::BuiltIn(player)) = (&self.number, &mut player)
            && let Some(heuristic) =
                player.heuristic_mut().filter(|heuristic| !heuristic.functions.contains(&self.name))
        {
            heuristic.functions.push(self.name.clone());
        }
        player.with(&[(self.key.as_str(), value)].into_iter().collect())
    }
}
