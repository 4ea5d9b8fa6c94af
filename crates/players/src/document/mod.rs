//! TOML or JSON as people type and save it. Every value keeps its place in the file, for the error that may point at it.

mod member;
#[cfg(test)]
mod tests;
mod toml_repair;

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::sync::LazyLock;

use base::error::{Error, Place, Result};
use base::units;
use regex_lite::Regex;
use toml::de::DeTable;

use self::member::{Content, Member};

pub const SAVE_AS_UTF8: &str = "save the file as UTF-8";

const BACKSLASH_HELP: &str = "put text with backslashes in single quotes, as in 'C:\\folder'";

pub struct Document {
    name: String,
    text: String,
    root: Vec<Member>,
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut document =
            Self { name: name.to_owned(), text: toml_repair::with_plain_spaces(&text), root: Vec::new() };
        if let Some(bytes) = toml_repair::find_garbled(&document.text) {
            return Err(document.error_at(bytes, Error::input("this character is not UTF-8").help(SAVE_AS_UTF8)));
        }
        document.root = if document.is_json() {
            member::from_json(&document.text).map_err(|error| document.json_error(&error))?
        } else {
            let joined = toml_repair::with_joined_keys(&document.text);
            member::from_toml(DeTable::parse(&joined).map_err(|error| document.toml_error(&error))?.get_ref())
        };
        refuse_doubles(document.entries())?;
        Ok(document)
    }

    /// Where the files that it names are looked for.
    pub fn directory(&self) -> &Path {
        Path::new(&self.name).parent().unwrap_or(Path::new(""))
    }

    /// No TOML begins with a brace.
    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    /// The keys before any header, and the tables.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.root.iter().map(|member| Entry { document: self, member })
    }

    pub fn entry(&self, key: &str) -> Option<Entry<'_>> {
        self.entries().find(|entry| entry.key() == key)
    }

    /// Points `error` at a table's header, or at the start of the file if there is no such table.
    pub fn blame_table(&self, key: &str, error: Error) -> Error {
        match self.entry(key) {
            Some(table) => table.blame_key(error),
            None => self.blame(error),
        }
    }

    /// Points `error` at the start of the file.
    pub fn blame(&self, error: Error) -> Error {
        self.error_at(0..0, error)
    }

    /// Refuses a file of a later release before anything else in it can be misread.
    pub fn check_format(&self, newest: u64) -> Result<()> {
        let Some(entry) = self.entry("format") else { return Ok(()) };
        match entry.count(1..=u64::from(u32::MAX))? {
            format if format > newest => Err(entry.blame(newer_format(format, newest))),
            _ => Ok(()),
        }
    }

    fn error_at(&self, bytes: Range<usize>, error: Error) -> Error {
        let bytes = self.text.floor_char_boundary(bytes.start)..self.text.ceil_char_boundary(bytes.end);
        error.at(Place { file: self.name.clone(), text: self.text.clone(), bytes })
    }

    fn toml_error(&self, error: &toml::de::Error) -> Error {
        let bytes = error.span().unwrap_or(0..0);
        // A line that is sound by itself can only clash with another.
        let help = match self.line_of(bytes.start).filter(|line| line.contains(['=', '['])).map(DeTable::parse) {
            Some(Ok(_)) => Some("it is given twice: keep one of the two"),
            _ => self.slip_near(bytes.start),
        };
        let help = help.unwrap_or("write one `key = value` a line, with text in \"quotes\" and numbers like 0.5");
        self.syntax_error(bytes, Error::input(format!("this is not valid TOML: {}", error.message())).help(help))
    }

    fn json_error(&self, error: &serde_json::Error) -> Error {
        let lines_before = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        let help = self.slip_near(at).filter(|&help| help != BACKSLASH_HELP);
        let help = help.unwrap_or("write it as in {\"merges\": 0.5, \"smoothness\": 2}");
        self.syntax_error(at..at, Error::input(format!("this is not valid JSON: {problem}")).help(help))
    }

    /// A parser may point between two characters, or past the last. The error marks one, so that its line is shown.
    fn syntax_error(&self, bytes: Range<usize>, error: Error) -> Error {
        let start = bytes.start.min(self.text.trim_end().len().saturating_sub(1));
        self.error_at(start..bytes.end.max(start + 1), error)
    }

    fn line_of(&self, at: usize) -> Option<&str> {
        self.text.lines().nth(self.text.bytes().take(at).filter(|&byte| byte == b'\n').count())
    }

    /// The fix for a common slip, if the line of the byte `at` has one.
    fn slip_near(&self, at: usize) -> Option<&'static str> {
        let lacks_a_digit =
            |word: &str| word.parse::<f64>().is_ok() && word.split('.').any(|side| side.trim_matches('-').is_empty());
        match self.line_of(at)?.split('#').next()? {
            line if line.trim_start().starts_with("```") => Some("delete the lines of backticks, which are Markdown's"),
            line if line.trim_start().starts_with("//") => Some("delete this comment; in TOML, one begins with #"),
            line if units::has_comma_in_a_number(line) => Some(units::COMMA_HELP),
            line if line.split([' ', '=', ',', '}', ']']).any(lacks_a_digit) => {
                Some("write a digit on each side of the point, as in 0.35")
            }
            line if line.contains(['“', '”', '‘', '’']) => Some("use plain quotes, as in \"text\""),
            line if line.contains('\\') => Some(BACKSLASH_HELP),
            _ => None,
        }
    }
}

fn refuse_doubles<'a>(entries: impl IntoIterator<Item = Entry<'a>>) -> Result<()> {
    let mut seen = HashSet::new();
    let double = entries.into_iter().find(|entry| !seen.insert(entry.key()));
    double.map_or(Ok(()), |entry| Err(entry.given_twice(entry.key())))
}

pub fn newer_format(format: u64, newest: u64) -> Error {
    Error::input(format!("this is format {format}, and this tune2048 reads up to format {newest}"))
        .help("upgrade tune2048 to open it")
}

/// A key with its value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    document: &'a Document,
    member: &'a Member,
}

impl<'a> Entry<'a> {
    pub fn key(self) -> &'a str {
        &self.member.key
    }

    /// The key in the user's own spelling.
    pub fn typed_key(self) -> &'a str {
        &self.member.typed_key
    }

    /// The value as it stands in the file.
    pub fn typed(self) -> &'a str {
        self.document.text.get(self.member.bytes.clone()).unwrap_or_default()
    }

    /// Points `error` at the value.
    pub fn blame(self, error: Error) -> Error {
        self.document.error_at(self.member.bytes.clone(), error)
    }

    pub fn blame_key(self, error: Error) -> Error {
        self.document.error_at(self.member.key_bytes.clone(), error)
    }

    pub fn unknown<'k>(self, known: impl IntoIterator<Item = &'k str>) -> Error {
        self.blame_key(Error::unknown("key", self.key(), known))
    }

    pub fn given_twice(self, name: &str) -> Error {
        self.blame_key(Error::input(format!("`{name}` is given twice")).help("keep one of the two"))
    }

    fn not_a(self, what: &str, example: &str) -> Error {
        self.blame(Error::input(format!("`{}` must be {what}", self.key())).help(format!("write it as in {example}")))
    }

    pub fn is_table(self) -> bool {
        matches!(self.member.content, Content::Table(_))
    }

    pub fn is_list(self) -> bool {
        matches!(self.member.content, Content::List(_))
    }

    /// A table of the program's keys, where two spellings of one key are an error.
    pub fn table(self) -> Result<Vec<Self>> {
        let entries = self.table_as_typed()?;
        refuse_doubles(entries.iter().copied())?;
        Ok(entries)
    }

    /// A table whose keys may be the user's own names, where `K` and `k` are two. Read them with `typed_key`.
    pub fn table_as_typed(self) -> Result<Vec<Self>> {
        let key = self.key();
        match &self.member.content {
            Content::Table(members) => Ok(members.iter().map(|member| Self { member, ..self }).collect()),
            _ if self.document.is_json() => Err(self.not_a("an object", &format!("\"{key}\": {{ … }}"))),
            _ => Err(self.not_a("a table", &format!("[{key}], on a line of its own above its keys"))),
        }
    }

    /// The member of a table that has this key.
    pub fn get(self, key: &str) -> Option<Self> {
        self.table_as_typed().ok()?.into_iter().find(|entry| entry.key() == key)
    }

    pub fn list(self, example: &str) -> Result<Vec<Self>> {
        match &self.member.content {
            Content::List(members) => Ok(members.iter().map(|member| Self { member, ..self }).collect()),
            _ => Err(self.not_a("a list", example)),
        }
    }

    /// Reads a single value with `parse`, and points any error at it.
    pub fn parse<T>(self, parse: impl FnOnce(&'a str) -> Result<T>) -> Result<T> {
        match &self.member.content {
            Content::Text(text) => parse(text).map_err(|error| self.blame(error)),
            _ => Err(self.not_a("a single value", &format!("{} = 1", self.key()))),
        }
    }

    pub fn text(self) -> Result<String> {
        self.parse(|text| {
            if self.is_escaped_path(text) {
                let error = Error::input("in double quotes, this path's backslashes turn into control characters");
                return Err(error.help(BACKSLASH_HELP));
            }
            Ok(text.to_owned())
        })
    }

    /// `"target\release\bot.exe"` is valid TOML, as `\r` and `\b` are escapes.
    fn is_escaped_path(self, text: &str) -> bool {
        static PATH: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"^"[^\\"'%$;<>=]*(\\+[^\\"'%$;<>=]{2,})+"$"#).unwrap());
        // A script for `sh -c` has line breaks and tabs between its words.
        let is_script = text.contains(' ') && !text.contains(|c: char| c.is_control() && !"\n\t".contains(c));
        text.contains(char::is_control) && !is_script && PATH.is_match(self.typed())
    }

    pub fn number(self) -> Result<f64> {
        self.parse(|text| units::number(self.typed_key(), text))
    }

    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64> {
        self.parse(|text| units::count(self.key(), text, range))
    }
}
