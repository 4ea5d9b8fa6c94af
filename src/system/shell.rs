//! Commands that are printed for the user to paste.

use std::ffi::OsStr;

use os_display::Quotable;

/// One word of such a command, in quotes only if it needs them.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let quoted = word.maybe_quote().to_string();
    // The crate writes for PowerShell, whose single quotes cmd.exe does not know. Both know double ones.
    let needs_double_quotes = cfg!(windows) && quoted.starts_with('\'') && !quoted.contains(['$', '`']);
    if needs_double_quotes { format!("\"{}\"", word.display()) } else { quoted }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_paths_need_no_quotes() {
        for path in ["runs/quick-2.1", "/home/müller/my_run", "../a+b"] {
            assert_eq!(shell_word(path), path);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_each_word_back() {
        for word in ["my runs", "it's", "$HOME; `ls`", "a\\b \"c\" 'd'", "*", "~", ""] {
            let script = format!("printf '[%s]' {}", shell_word(word));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("[{word}]"));
        }
    }
}
