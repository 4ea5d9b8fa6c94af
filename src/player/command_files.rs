//! The files that an outside program is made of.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use fnv::FnvHasher;
use players::CommandLine;

/// A path counts from the program's directory. A bare name is left for the system to find on the PATH.
pub fn executable(line: &CommandLine) -> PathBuf {
    let name = Path::new(&line.words[0]);
    if name.components().count() > 1 { line.directory.join(name) } else { name.to_owned() }
}

/// The files that the command names, also within an argument, as in `--book=moves.txt` or `sh -c "./bot -q"`.
/// A program on the PATH counts only if no file is named: beside a script it is an interpreter, and plays no part.
pub fn files(line: &CommandLine) -> Vec<PathBuf> {
    let arguments = line.words.iter().map(String::as_str);
    let parts = arguments.clone().filter(|argument| argument.contains([' ', '=']));
    let words = arguments.chain(parts.flat_map(|argument| argument.split([' ', '='])));
    let mut files: Vec<PathBuf> = words.map(|word| line.directory.join(word)).filter(|file| file.is_file()).collect();
    if files.is_empty() {
        files.extend(which::which(executable(line)));
    }
    files
}

/// Of what those files hold, wherever they lie.
pub fn hash(line: &CommandLine) -> u64 {
    let mut hasher = FnvHasher::default();
    for file in files(line) {
        // What cannot be read cannot be compared. If the program needs it, the program will say so.
        let _ = hash_file(&file, &mut hasher);
    }
    hasher.finish()
}

fn hash_file(path: &Path, hasher: &mut FnvHasher) -> io::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    while !file.fill_buf()?.is_empty() {
        hasher.write(file.buffer());
        file.consume(file.buffer().len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fingerprint_follows_the_named_files_and_nothing_else() {
        let fingerprint = |command: &[&str], script: &str, notes: &str| {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("bot.py"), script).unwrap();
            std::fs::write(folder.path().join("notes.txt"), notes).unwrap();
            let words = command.iter().map(|&word| word.to_owned()).collect();
            hash(&CommandLine { words, directory: folder.path().to_owned(), timeout: Default::default() })
        };
        let commands: [&[&str]; 4] =
            [&["python3", "bot.py"], &["./bot.py"], &["run", "--script=bot.py"], &["sh", "-c", "python3 bot.py -q"]];
        for command in commands {
            let original = fingerprint(command, "depth = 2", "a");
            assert_eq!(fingerprint(command, "depth = 2", "b"), original);
            assert_ne!(fingerprint(command, "depth = 3", "a"), original, "{command:?}");
        }
    }
}
