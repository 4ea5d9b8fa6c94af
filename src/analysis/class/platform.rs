//! Whose file is this? Moodle and Canvas say so in its name.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    pub name: String,
    /// The platform's, as two students may share a name.
    pub number: Option<String>,
}

/// A name at the top of a download, taken apart.
#[derive(Debug, PartialEq)]
pub struct Label {
    pub student: Student,
    /// What the student called the file. It is empty for the student's own folder.
    pub rest: String,
    /// Of several files with one name, the latest has the highest.
    pub version: (u64, u64),
}

static MOODLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+)_(\d+)_assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)(?:[_-](?i:late))?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))$"));
/// Canvas numbers a file that is uploaded again.
static AGAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+)-(\d{1,2})(\.[^.]+)$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is sound")
}

impl Label {
    /// `None` for a name that neither platform has made.
    pub fn of(name: &str) -> Option<Self> {
        let student = |name: &str, number: &str| Student { name: name.to_owned(), number: Some(number.to_owned()) };
        if let Some(parts) = MOODLE.captures(name) {
            return Some(Self { student: student(&parts[1], &parts[2]), rest: parts[3].to_owned(), version: (0, 0) });
        }
        let parts = CANVAS.captures(name)?;
        let rest = parts.get(4).or(parts.get(5))?.as_str();
        let upload = parts.get(3).and_then(|number| number.as_str().parse().ok()).unwrap_or(0);
        let again = AGAIN.captures(rest).and_then(|again| again[2].parse().ok()).unwrap_or(0);
        Some(Self { student: student(&parts[1], &parts[2]), rest: rest.to_owned(), version: (upload, again) })
    }

    /// `heur.py` for Canvas's `heur-1.py`.
    pub fn first_name(&self) -> Option<String> {
        AGAIN.captures(&self.rest).filter(|_| self.version.1 > 0).map(|parts| format!("{}{}", &parts[1], &parts[3]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_student_and_its_file() {
        let read = |name: &str| Label::of(name).map(|it| (it.first_name().unwrap_or(it.rest), it.student.name));
        for (name, student, file) in [
            ("Zoë Müller_4711_assignsubmission_file_", "Zoë Müller", ""),
            ("Zoë Müller_4711_assignsubmission_file", "Zoë Müller", ""),
            ("Al B_1_assignsubmission_file_PlayerAI-1.py", "Al B", "PlayerAI-1.py"),
            ("doejane_1001_50001_PlayerAI_3.py", "doejane", "PlayerAI_3.py"),
            ("doejane_LATE_1001_50001_my_2048_4_heur-2.py", "doejane", "my_2048_4_heur.py"),
            ("doe--jane-late_1001_text.html", "doe--jane", "text.html"),
        ] {
            assert_eq!(read(name), Some((file.to_owned(), student.to_owned())), "{name}");
        }
        assert_eq!([read("ann_2048_agent.py"), read("ann")], [None, None]);
    }
}
