//! What people type that TOML forbids, though its meaning is plain. Strings are never touched.

use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

const NO_BREAK_SPACE: char = '\u{a0}';

/// Text that is copied from a web page or a slide has no-break spaces.
pub fn with_plain_spaces(text: &str) -> String {
    // Two spaces are as long as one no-break space, so the tokens have their places in `text`.
    let tokens = Source::new(&text.replace(NO_BREAK_SPACE, "  ")).lex().into_vec();
    let repaired = tokens.iter().map(|token| match &text[bytes(token)] {
        string if token.kind().encoding().is_some() => string.to_owned(),
        other => other.replace(NO_BREAK_SPACE, " "),
    });
    repaired.collect()
}

/// TOML has no `empty cells = 1`. Underscores in place of the spaces move no byte.
pub fn with_joined_keys(text: &str) -> String {
    use TokenKind::{Atom, Dot, Equals, Newline, Whitespace};

    let mut joined = text.as_bytes().to_vec();
    for line in Source::new(text).lex().into_vec().split(|token| token.kind() == Newline) {
        let after_key = line.iter().position(|token| ![Atom, Dot, Whitespace].contains(&token.kind()));
        let Some(equals) = after_key.filter(|&index| line[index].kind() == Equals) else { continue };
        for three in line[..equals].windows(3) {
            if three.iter().map(Token::kind).eq([Atom, Whitespace, Atom]) {
                joined[bytes(&three[1])].fill(b'_');
            }
        }
    }
    String::from_utf8_lossy(&joined).into_owned()
}

/// Where the first character stands that could not be decoded. Comments may hold any.
pub fn find_garbled(text: &str) -> Option<Range<usize>> {
    Source::new(text).lex().filter(|token| token.kind() != TokenKind::Comment).find_map(|token| {
        let start = token.span().start() + text[bytes(&token)].find(char::REPLACEMENT_CHARACTER)?;
        Some(start..start + char::REPLACEMENT_CHARACTER.len_utf8())
    })
}

fn bytes(token: &Token) -> Range<usize> {
    token.span().start()..token.span().end()
}
