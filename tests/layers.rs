//! The root's modules stand in layers: each uses only those that `src/lib.rs` names before it. So there are no circles.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().filter(|token| !matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':')).collect()
}

/// The first name of every path that starts at the root. The source stands `depth` modules below that.
fn modules_used(source: TokenStream, depth: usize) -> Vec<String> {
    let tokens = tokens(source);
    let is = |at: usize, word: &str| matches!(tokens.get(at), Some(TokenTree::Ident(name)) if name == word);
    let mut used = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let follows_root = at >= 1 && is(at - 1, "crate") || at >= depth && (at - depth..at).all(|at| is(at, "super"));
        match token {
            TokenTree::Ident(name) if follows_root => used.push(name.to_string()),
            TokenTree::Group(list) if follows_root => {
                let items = self::tokens(list.stream());
                let paths = items.split(|token| token.to_string() == ",");
                used.extend(paths.filter_map(|path| path.first().map(ToString::to_string)));
            }
            TokenTree::Group(block) => {
                let is_module = at >= 2 && is(at - 2, "mod");
                used.extend(modules_used(block.stream(), depth + usize::from(is_module)));
            }
            _ => {}
        }
    }
    used
}

fn parse(path: &Path) -> TokenStream {
    fs::read_to_string(path).unwrap().parse().unwrap()
}

#[test]
fn each_module_uses_only_those_before_it() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let words: Vec<String> = parse(&src.join("lib.rs")).into_iter().map(|token| token.to_string()).collect();
    let layers: Vec<&String> = words.windows(2).filter(|pair| pair[0] == "mod").map(|pair| &pair[1]).collect();
    assert!(layers.len() > 10, "{layers:?}");

    for (height, layer) in layers.iter().enumerate() {
        let pattern = format!("{}/{layer}/**/*.rs", glob::Pattern::escape(src.to_str().unwrap()));
        let files: Vec<_> = glob::glob(&pattern).unwrap().map(Result::unwrap).collect();
        assert!(!files.is_empty(), "{layer} is no folder");
        for file in files {
            let depth = file.strip_prefix(&src).unwrap().components().count() - usize::from(file.ends_with("mod.rs"));
            for used in modules_used(parse(&file), depth) {
                assert!(!layers[height + 1..].contains(&&used), "{} uses `{used}`, a later module", file.display());
            }
        }
    }
}

#[test]
fn a_use_is_seen_however_it_is_written() {
    let source = "use crate::{a::X, b}; use super::near; use super::super::c; fn f() { crate::d::g(\"crate::e\") }
        mod tests { use super::super::far; }";
    assert_eq!(modules_used(source.parse().unwrap(), 2), ["a", "b", "c", "d"]);
}
