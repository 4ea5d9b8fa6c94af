//! Commands that are printed for the user to paste.

/// One word of a command line that is printed for the user to paste.
pub fn shell_word(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let plain = |c: char| c.is_alphanumeric() || "-_./:=,+@".contains(c) || (cfg!(windows) && c == '\\');
    match (!word.is_empty() && word.chars().all(plain), cfg!(windows)) {
        (true, _) => word.into_owned(),
        (false, true) => format!("\"{word}\""),
        (false, false) => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
