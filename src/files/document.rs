//! TOML as people type and save it. Every value keeps its place in the file, for the error that may point at it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use base::error::{Error, Place, Result};
use base::units::{self, plain_key};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::files::text_file::read_text;

pub struct Document {
    name: String,
    text: String,
    root: Vec<Node>,
}

struct Node {
    key: String,
    typed_key: String,
    key_bytes: Range<usize>,
    bytes: Range<usize>,
    content: Content,
}

enum Content {
    /// A number, a string or a switch. Which of them it must be is up to the reader.
    Text(String),
    List(Vec<Node>),
    Table(Vec<Node>),
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &read_text(path)?)
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        let mut document = Self { name: name.to_owned(), text, root: Vec::new() };
        let joined = join_spaced_keys(&document.text);
        let table = DeTable::parse(&joined).map_err(|error| document.syntax_error(&error))?;
        document.root = document.nodes(table.get_ref())?;
        Ok(document)
    }

    /// The keys before any header, and the tables.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.root.iter().map(|node| Entry { document: self, node })
    }

    /// Points `error` at the start of the file.
    pub fn blame(&self, error: Error) -> Error {
        self.error_at(0..0, error)
    }

    /// Refuses a file of a later release before anything else in it can be misread.
    pub fn check_format(&self, newest: u64) -> Result<()> {
        let Some(entry) = self.entries().find(|entry| entry.key() == "format") else { return Ok(()) };
        match entry.count(1..=u64::from(u32::MAX))? {
            format if format > newest => Err(entry.blame(newer_format(format, newest))),
            _ => Ok(()),
        }
    }

    fn error_at(&self, bytes: Range<usize>, error: Error) -> Error {
        let boundary =
            |at: usize| (0..=at.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        error.at(Place {
            file: self.name.clone(),
            text: self.text.clone(),
            bytes: boundary(bytes.start)..boundary(bytes.end),
        })
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let bytes = error.span().unwrap_or(0..0);
        let number = self.text.bytes().take(bytes.start).filter(|&byte| byte == b'\n').count();
        let line = self.text.lines().nth(number).and_then(|line| line.split('#').next()).unwrap_or_default();
        let help = match error.message() {
            message if message.contains("duplicate") => "it is given twice: keep one of the two",
            message if message.contains("mantissa") => "write a digit on each side of the point, as in 0.35",
            _ if units::has_comma_in_a_number(line) => units::COMMA_HELP,
            _ if line.contains(['“', '”', '‘', '’']) => "use plain quotes, as in \"text\"",
            _ if line.contains('\\') => "put text with backslashes in single quotes, as in 'C:\\folder'",
            _ => "write one `key = value` a line, with text in \"quotes\" and numbers like 0.5",
        };
        self.error_at(bytes, Error::input(format!("this is not valid TOML: {}", error.message())).help(help))
    }

    fn nodes(&self, table: &DeTable) -> Result<Vec<Node>> {
        let mut nodes: Vec<Node> = Vec::new();
        for (key, value) in table {
            let node = self.node(key.get_ref(), key.span(), value)?;
            if nodes.iter().any(|earlier| earlier.key == node.key) {
                let error = Error::input(format!("`{}` is given twice", node.key)).help("keep one of the two");
                return Err(self.error_at(node.key_bytes, error));
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn node(&self, key: &str, key_bytes: Range<usize>, value: &Spanned<DeValue>) -> Result<Node> {
        let content = match value.get_ref() {
            DeValue::String(text) => Content::Text(text.to_string()),
            DeValue::Integer(integer) => Content::Text(
                i128::from_str_radix(integer.as_str(), integer.radix()).map_or(integer.to_string(), |n| n.to_string()),
            ),
            DeValue::Float(float) => Content::Text(float.as_str().to_owned()),
            DeValue::Boolean(switch) => Content::Text(switch.to_string()),
            DeValue::Datetime(time) => Content::Text(time.to_string()),
            DeValue::Array(items) => {
                Content::List(items.iter().map(|item| self.node(key, key_bytes.clone(), item)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Content::Table(self.nodes(table)?),
        };
        Ok(Node { key: plain_key(key), typed_key: key.to_owned(), key_bytes, bytes: value.span(), content })
    }
}

pub fn newer_format(format: u64, newest: u64) -> Error {
    Error::input(format!("this is format {format}, and this tune2048 reads up to format {newest}"))
        .help("upgrade tune2048 to open it")
}

/// TOML has no `empty cells = 1`. Underscores in place of the spaces fix it, and move no byte.
fn join_spaced_keys(text: &str) -> String {
    let mut in_long_string = false;
    let join_key = |line: &str| {
        let was_in_string = in_long_string;
        in_long_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        match line.split_once('=') {
            Some((key, value))
                if !was_in_string && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-. \t".contains(c)) =>
            {
                let join = |part: &str| part.replacen(part.trim(), &part.trim().replace([' ', '\t'], "_"), 1);
                format!("{}={value}", key.split('.').map(join).collect::<Vec<_>>().join("."))
            }
            _ => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(join_key).collect()
}

/// A key with its value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    document: &'a Document,
    node: &'a Node,
}

impl<'a> Entry<'a> {
    pub fn key(self) -> &'a str {
        &self.node.key
    }

    /// The key in the user's own spelling.
    pub fn typed_key(self) -> &'a str {
        &self.node.typed_key
    }

    /// Points `error` at the value.
    pub fn blame(self, error: Error) -> Error {
        self.document.error_at(self.node.bytes.clone(), error)
    }

    pub fn blame_key(self, error: Error) -> Error {
        self.document.error_at(self.node.key_bytes.clone(), error)
    }

    pub fn unknown<'k>(self, known: impl IntoIterator<Item = &'k str>) -> Error {
        self.blame_key(Error::unknown("key", self.key(), known))
    }

    fn not_a(self, what: &str, example: &str) -> Error {
        self.blame(Error::input(format!("`{}` must be {what}", self.key())).help(format!("write it as in {example}")))
    }

    pub fn is_table(self) -> bool {
        matches!(self.node.content, Content::Table(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.node.content, Content::List(_))
    }

    pub fn table(self) -> Result<Vec<Self>> {
        match &self.node.content {
            Content::Table(nodes) => Ok(nodes.iter().map(|node| Self { node, ..self }).collect()),
            _ => Err(self.not_a("a table", &format!("[{}], on a line of its own above its keys", self.key()))),
        }
    }

    pub fn list(self, example: &str) -> Result<Vec<Self>> {
        match &self.node.content {
            Content::List(nodes) => Ok(nodes.iter().map(|node| Self { node, ..self }).collect()),
            _ => Err(self.not_a("a list", example)),
        }
    }

    /// Reads a single value with `parse`, and points any error at it.
    pub fn parse<T>(self, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        match &self.node.content {
            Content::Text(text) => parse(text).map_err(|error| self.blame(error)),
            _ => Err(self.not_a("a single value", &format!("{} = 1", self.key()))),
        }
    }

    pub fn text(self) -> Result<String> {
        self.parse(|text| Ok(text.to_owned()))
    }

    pub fn number(self) -> Result<f64> {
        self.parse(|text| units::number(self.key(), text))
    }

    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64> {
        self.parse(|text| units::count(self.key(), text, range))
    }
}

/// A string as TOML writes it.
pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A number as TOML writes it, with no digit lost.
pub fn literal(number: f64) -> String {
    // `-0` would be read back as the integer 0.
    let number = number + 0.0;
    if number == 0.0 || (1e-6..1e15).contains(&number.abs()) { number.to_string() } else { format!("{number:e}") }
}

/// A key as TOML writes it.
pub fn key_literal(key: &str) -> String {
    let bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if bare { key.to_owned() } else { quoted(key) }
}
