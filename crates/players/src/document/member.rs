//! The keys and values of a TOML or JSON text, each with its place in that text.

use std::fmt;
use std::ops::Range;

use base::units::plain_key;
use engine::heuristic::parameters;
use engine::player::{Kind, settings};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub struct Member {
    /// As the program spells it.
    pub key: String,
    pub typed_key: String,
    pub key_bytes: Range<usize>,
    pub bytes: Range<usize>,
    pub content: Content,
}

pub enum Content {
    /// A number, a string or a switch. Which of them it must be is up to the reader.
    Text(String),
    List(Vec<Member>),
    Table(Vec<Member>),
}

impl Member {
    fn new(key: &str, key_bytes: Range<usize>, bytes: Range<usize>, content: Content) -> Self {
        Self { key: known_spelling(key), typed_key: key.to_owned(), key_bytes, bytes, content }
    }
}

/// `emptyCells` is `empty_cells`. Capitals alone cannot say where words part, as `cutOff` is `cutoff`.
fn known_spelling(typed: &str) -> String {
    let key = plain_key(&typed.replace(char::is_whitespace, " "));
    let settings = Kind::ALL.into_iter().flat_map(settings::of);
    let mut names = parameters::ALL.iter().copied().chain(settings).map(|parameter| parameter.name);
    let known = names.find(|name| name.chars().filter(|&c| c != '_').eq(key.chars().filter(|&c| c != '_')));
    known.map_or(key, str::to_owned)
}

pub fn from_toml(table: &DeTable) -> Vec<Member> {
    table.iter().map(|(key, value)| toml_member(key.get_ref(), key.span(), value)).collect()
}

fn toml_member(key: &str, key_bytes: Range<usize>, value: &Spanned<DeValue>) -> Member {
    let content = match value.get_ref() {
        DeValue::String(text) => Content::Text(text.to_string()),
        DeValue::Integer(integer) => Content::Text(
            i128::from_str_radix(integer.as_str(), integer.radix()).map_or(integer.to_string(), |n| n.to_string()),
        ),
        DeValue::Float(float) => Content::Text(float.as_str().to_owned()),
        DeValue::Boolean(switch) => Content::Text(switch.to_string()),
        DeValue::Datetime(time) => Content::Text(time.to_string()),
        DeValue::Array(items) => {
            Content::List(items.iter().map(|item| toml_member(key, key_bytes.clone(), item)).collect())
        }
        DeValue::Table(table) => Content::Table(from_toml(table)),
    };
    Member::new(key, key_bytes, value.span(), content)
}

/// The members of the JSON object that `text` is.
pub fn from_json(text: &str) -> serde_json::Result<Vec<Member>> {
    // Raw values are not checked in full, nor is their depth limited.
    serde_json::from_str::<serde_json::Value>(text)?;
    json_members(text, text)
}

/// `object` is a part of `whole`.
fn json_members(whole: &str, object: &str) -> serde_json::Result<Vec<Member>> {
    let members = serde_json::Deserializer::from_str(object).deserialize_map(Members)?;
    members.into_iter().map(|(key, value)| json_member(whole, key.get(), value.get())).collect()
}

fn json_member(whole: &str, key: &str, value: &str) -> serde_json::Result<Member> {
    let content = match value.chars().next() {
        Some('{') => Content::Table(json_members(whole, value)?),
        Some('[') => {
            let items: Vec<&RawValue> = serde_json::from_str(value)?;
            Content::List(items.iter().map(|item| json_member(whole, key, item.get())).collect::<Result<_, _>>()?)
        }
        Some('"') => Content::Text(serde_json::from_str(value)?),
        _ => Content::Text(value.to_owned()),
    };
    let bytes = |part: &str| {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        start..start + part.len()
    };
    Ok(Member::new(&serde_json::from_str::<String>(key)?, bytes(key), bytes(value), content))
}

/// Keeps a key that is given twice, which a map would lose.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
