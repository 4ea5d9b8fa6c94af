//! Writes other values into a script.

use crate::{Diagnostic, DiagnosticKind, Script};

impl Script {
    /// The file with these constants' literals replaced, and every other byte as it was.
    ///
    /// A literal stays as it is if its value does, and an int stays an int if its new value is whole.
    pub fn with_values(&self, values: &[(&str, f64)]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        let mut copied = 0;
        for (constant, value) in self.constants().iter().zip(self.values_by_constant(values)?) {
            if let Some(value) = value.filter(|&value| value != constant.value) {
                text += &self.source()[copied..constant.span.start];
                text += &constant.literal_for(value);
                copied = constant.span.end;
            }
        }
        Ok(text + &self.source()[copied..])
    }

    /// The given value of each constant, if it has one.
    fn values_by_constant(&self, values: &[(&str, f64)]) -> Result<Vec<Option<f64>>, Diagnostic> {
        let mut by_constant = vec![None; self.constants().len()];
        for &(name, value) in values {
            let Some(index) = self.constants().iter().position(|constant| constant.name == name) else {
                let message = format!("the file has no top-level number `{name}`");
                return Err(self.diagnostic_at_line(DiagnosticKind::Broken, 1, message));
            };
            if !value.is_finite() {
                let message = format!("`{name}` must be a finite number, not {value}");
                return Err(self.diagnostic_at_line(DiagnosticKind::Broken, self.constants()[index].line, message));
            }
            by_constant[index] = Some(value);
        }
        Ok(by_constant)
    }
}
