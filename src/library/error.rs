use std::fmt;

/// A failure, worded for the person who has to fix it.
#[derive(Debug, Clone)]
pub struct Error(pub(super) base::error::Error);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
