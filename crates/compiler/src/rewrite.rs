//! Writes other values into a script.

use std::collections::HashMap;

use crate::{Constant, Diagnostic, DiagnosticKind, Script, SourceModule};

impl Script {
    /// The user's file with these constants' literals replaced, and every other byte as it was.
    ///
    /// A literal stays as it is if its value does, and an int stays an int if its new value is whole.
    pub fn with_values(&self, values: &[(&str, f64)]) -> Result<String, Diagnostic> {
        self.module_with_values(&self.modules()[0], values)
    }

    /// As [`Self::with_values`], for any of the script's modules.
    pub fn module_with_values(&self, module: &SourceModule, values: &[(&str, f64)]) -> Result<String, Diagnostic> {
        let mut changes = self.changes(values)?;
        changes.retain(|(constant, value)| constant.file == module.file && constant.value != *value);
        changes.sort_by_key(|(constant, _)| constant.span.start);
        let source = &module.source;
        let mut text = String::new();
        let mut copied = 0;
        for (constant, value) in changes {
            text += &source[copied..constant.span.start - module.base];
            copied = constant.span.end - module.base;
            let literal = literal_for(constant, value);
            // `return-3` must not become `return3`.
            let space = |joins: bool| if joins { " " } else { "" };
            text += space(text.ends_with(char::is_alphanumeric) && !literal.starts_with(['-', '(']));
            text += &literal;
            text += space(source[copied..].starts_with(char::is_alphabetic));
        }
        Ok(text + &source[copied..])
    }

    /// Of several values for one name, the last counts.
    fn changes(&self, values: &[(&str, f64)]) -> Result<Vec<(&Constant, f64)>, Diagnostic> {
        let mut changes = HashMap::new();
        for &(name, value) in values {
            let Some(constant) = self.constants().iter().find(|constant| constant.name == name) else {
                let message = format!("the file has no number `{name}`");
                return Err(self.diagnostic_at_line(DiagnosticKind::Broken, 1, message));
            };
            if !value.is_finite() {
                let message = format!("`{name}` must be a finite number, not {value}");
                return Err(self.diagnostic(DiagnosticKind::Broken, constant.range().start(), message));
            }
            changes.insert(name, (constant, value));
        }
        Ok(changes.into_values().collect())
    }
}

/// The shortest text that Python reads back as exactly this value.
fn literal_for(constant: &Constant, value: f64) -> String {
    let digits = if constant.with_value(value).is_int { format!("{:.0}", value + 0.0) } else { format!("{value:?}") };
    if constant.is_base && value.is_sign_negative() { format!("({digits})") } else { digits }
}
