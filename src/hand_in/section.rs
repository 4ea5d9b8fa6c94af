//! A part of a hand-in, and how parts become one Python module.

use std::collections::{BTreeMap, BTreeSet};

/// What only our linters want. Python 3.9 would refuse the second.
const FOR_LINTERS: [&str; 2] = ["  # type: ignore[no-untyped-def]", ", strict=True"];

pub struct Section {
    title: String,
    /// Python, which may begin with imports.
    code: String,
}

impl Section {
    pub fn new(title: &str, code: String) -> Self {
        Self { title: title.to_owned(), code }
    }

    /// A Python file, whose docstring is the title.
    pub fn of_file(text: &str) -> Self {
        let text = FOR_LINTERS.iter().fold(text.to_owned(), |text, mark| text.replace(mark, ""));
        let parts = text.strip_prefix("\"\"\"").and_then(|rest| rest.split_once("\"\"\""));
        let (docstring, code) = parts.expect("a template begins with a docstring");
        Self::new(docstring.lines().next().unwrap_or_default(), code.to_owned())
    }
}

/// The sections under their titles, with their imports gathered at the top. Imports of each other are dropped.
pub fn join(sections: &[Section]) -> String {
    let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut body = String::new();
    for section in sections {
        let mut code = Vec::new();
        for line in section.code.lines() {
            match line.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
                Some((module, _)) if module.starts_with('.') => {}
                Some((module, names)) => imports.entry(module).or_default().extend(names.split(", ")),
                None => code.push(line),
            }
        }
        body += &format!("\n\n# ---- {} ----\n\n{}\n", section.title, code.join("\n").trim());
    }
    let import = |(module, names): (&str, BTreeSet<&str>)| {
        format!("from {module} import {}\n", Vec::from_iter(names).join(", "))
    };
    imports.into_iter().map(import).collect::<String>() + &body
}
