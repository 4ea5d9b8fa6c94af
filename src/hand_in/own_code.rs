//! The user's heuristic in a hand-in. Its file stays at the top level, and the search goes inside a function.

use base::error::{Error, Result};
use compiler::GridForm;
use players::{Compiled, Heuristic};

use super::Course;
use super::python_export::{indented, literal};
use super::section::Section;

/// Python's own names that the search may use. The user's file may have replaced any, as `from numpy import *` does.
const BUILTINS: &str = "Exception abs all any bool dict enumerate float int len list map max min range reversed set \
                        sorted str sum super tuple type zip";

pub struct OwnCode {
    /// With the tuned numbers in place.
    source: String,
    form: GridForm,
    /// What `as_argument` calls that form.
    argument: &'static str,
    /// Each function that counts, with its weight.
    functions: Vec<(String, f64)>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl OwnCode {
    pub fn new(heuristic: &Heuristic, course: Course) -> Result<Self> {
        let loaded = Compiled::of(heuristic)?;
        if let Some(name) = heuristic.functions.iter().find(|name| !loaded.constants.script.is_called_plainly(name)) {
            let error = Error::input(format!(
                "{name} is no top-level function of just the grid, so our search cannot be put around it"
            ));
            return Err(error.help("give --python in place of --agent, for your own file with its own search"));
        }
        let tuned = heuristic.tuned()?;
        if let Some((module, _)) =
            tuned.helpers.iter().find(|&(name, source)| heuristic.python.helpers[name] != *source)
        {
            let error = Error::input(format!("some of the tuned numbers are in {module}, and a hand-in is one file"));
            return Err(error.help("give --python in place of --agent, and a folder to --out"));
        }
        let form = loaded.grid;
        let mut own = Self {
            source: tuned.source.trim_start_matches('\u{feff}').to_owned(),
            form,
            argument: loaded.argument(),
            functions: heuristic.weighted_functions().map(|(name, weight)| (name.to_owned(), weight)).collect(),
            notes: Vec::new(),
        };
        for &name in course.entry_points() {
            if mentions(&own.source, name) {
                let new_name = own.unused_name(&format!("{name}_of_mine"));
                own.source = words(&own.source).map(|word| if word == name { &new_name } else { word }).collect();
                own.functions.iter_mut().filter(|(it, _)| it == name).for_each(|(it, _)| it.clone_from(&new_name));
                own.notes.push(format!("Your `{name}` is now `{new_name}`: the skeleton calls the new one."));
            }
        }
        if form == GridForm::Numpy || loaded.constants.script.imported_modules().iter().any(|module| *module != "math")
        {
            let numpy = if form == GridForm::Numpy { ", and it takes a numpy array" } else { "" };
            own.notes.push(format!(
                "Left out: what {} imports{numpy}. The grader must have any of that which is not in Python itself.",
                heuristic.python.name()
            ));
        }
        Ok(own)
    }

    /// What makes the argument of the user's functions.
    pub fn grid_section(&self) -> Option<Section> {
        let is_object = self.form == GridForm::Columbia;
        is_object.then(|| Section::of_file(python_sources::GRID))
    }

    /// Defines `own_value`. Each function gets a grid of its own, as it may change it.
    pub fn own_value(&self) -> String {
        let rows = "[list(row) for row in board]";
        let (import, grid) = match self.form {
            GridForm::Lists => ("", rows.to_owned()),
            GridForm::Numpy => ("from numpy import array\n", "array(board, dtype=\"int64\")".to_owned()),
            GridForm::Columbia => ("", format!("as_argument(\"{}\", {rows})", self.argument)),
        };
        format!(
            "{import}def own_value(board):\n    value = 0.0\n    for weight, function in own_terms:\n        \
             value += weight * float(function({grid}))\n    return value\n"
        )
    }

    /// The user's file, and then `search` where neither sees the other's names. Gives the name of its `choose_move`.
    pub fn around(&self, search: &str) -> (String, String) {
        let make = self.unused_name("make_search");
        let choose_move = self.unused_name("choose_move");
        let builtins: Vec<_> = BUILTINS.split(' ').filter(|name| mentions(search, name)).collect();
        let terms: Vec<_> =
            self.functions.iter().map(|(name, weight)| format!("({}, {name})", literal(*weight))).collect();
        let text = format!(
            "{}\n\n\n# ---- All that follows was added by tune2048 ----\n\n\ndef {make}(own_terms):\n    \
             \"\"\"Inside a function, the search's names cannot clash with those above.\"\"\"\n    \
             from builtins import {}\n{}\n    return choose_move\n\n\n{choose_move} = {make}([{}])\n",
            self.source.trim_end(),
            builtins.join(", "),
            indented(search),
            terms.join(", ")
        );
        (text, choose_move)
    }

    fn unused_name(&self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while mentions(&self.source, &name) {
            name.push('_');
        }
        name
    }
}

/// The whole text, in pieces that are either a name or what stands between two.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let pieces = text.as_bytes().chunk_by(move |a, b| is_in_name(a) == is_in_name(b));
    pieces.map(|piece| std::str::from_utf8(piece).expect("pieces end at ASCII"))
}

fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|word| word == name)
}
