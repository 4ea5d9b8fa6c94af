//! Results go to stdout; progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use base::error::{Cause, Error, Place, Result};
use base::units::rough_duration;
use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};
use players::Chosen;

use super::signals;
use crate::arena::Watcher;

/// Without a terminal, progress is a plain line this often, and more rarely as the work goes on.
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Colours are dropped where there is no terminal, and under `NO_COLOR`.
pub fn print(text: impl Display) -> Result<()> {
    anstream::stdout().write_all(format!("{text}\n").as_bytes()).map_err(|error| stdout_error(&error))
}

/// For a file's text, of which no byte may change.
pub fn print_exactly(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout();
    if stdout.is_terminal() {
        return print(inert(String::from_utf8_lossy(text.as_ref()).trim_end()));
    }
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).map_err(|error| stdout_error(&error))
}

pub fn stdout_error(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Error::new(Cause::ReaderGone, "the reader has gone"),
        _ => Error::writing(Path::new("the output"), error),
    }
}

pub fn say(text: impl Display) {
    write_line(inert(text));
}

pub fn warn(text: impl Display) {
    labelled(AnsiColor::Yellow.on_default(), "warning", text);
}

fn labelled(colour: Style, label: &str, text: impl Display) {
    let style = colour.bold();
    write_line(format_args!("{style}{label}:{style:#} {}", inert(text)));
}

/// A closed stderr is no reason to stop working.
fn write_line(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Messages quote users' files and programs, whose escape codes must not steer the terminal.
pub fn inert(text: impl Display) -> String {
    // Line by line, as a code that is never closed takes all that follows it.
    let inert_line =
        |line: &str| anstream::adapter::strip_str(line).to_string().replace(|c: char| c.is_control() && c != '\t', " ");
    text.to_string().replace("\r\n", "\n").split('\n').map(inert_line).collect::<Vec<_>>().join("\n")
}

pub fn introduce(player: &Chosen) {
    say(format_args!("Player: {player}"));
    player.warnings.iter().for_each(warn);
}

pub fn show_error(error: &Error) {
    labelled(AnsiColor::Red.on_default(), "error", error.headline());
    if let Some(excerpt) = error.place().and_then(excerpt) {
        excerpt.lines().skip(1).filter(|line| !line.trim().is_empty()).for_each(say);
    }
    if let Some(help) = error.advice() {
        labelled(Style::new(), "help", help);
    }
}

/// The lines around `place`, which is underlined.
fn excerpt(place: &Place) -> Option<String> {
    // A file that is no text, or is one endless line, is not worth showing.
    let is_text = !place.text.contains(|c: char| c.is_control() && !c.is_whitespace());
    if place.bytes.is_empty() || !is_text || place.text.lines().any(|line| line.len() >= 400) {
        return None;
    }
    let diagnostic = MietteDiagnostic::new("").with_label(LabeledSpan::underline(place.bytes.clone()));
    let report = miette::Report::new(diagnostic).with_source_code(NamedSource::new(&place.file, place.text.clone()));
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor());
    let mut excerpt = String::new();
    handler.render_report(&mut excerpt, report.as_ref()).ok()?;
    Some(excerpt)
}

/// Shows long work: a bar on a terminal, and plain lines elsewhere.
pub struct Console {
    /// When progress was first told, and how far the work was then.
    began: Option<(Instant, f64)>,
    last_done: f64,
    next_line: Duration,
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new() -> Self {
        signals::interrupt();
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{bar:20} {percent:>3}%  {wide_msg}")
                .unwrap_or(ProgressStyle::default_bar());
            ProgressBar::new(1000).with_style(style)
        });
        Self { began: None, last_done: 0.0, next_line: LINE_EVERY, bar }
    }

    fn above_bar(&self, write: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Watcher for Console {
    fn progress(&mut self, done: f64, status: &dyn Fn() -> String) {
        let done = done.clamp(0.0, 1.0);
        // Progress that falls far back is that of new work, such as the proof after the tuning.
        if done < std::mem::replace(&mut self.last_done, done) - 0.5 {
            self.began = None;
            self.next_line = LINE_EVERY;
        }
        let (began, done_at_first) = *self.began.get_or_insert_with(|| (Instant::now(), done));
        let elapsed = began.elapsed();
        let message = || {
            if done <= done_at_first {
                return status();
            }
            let seconds_left = elapsed.as_secs_f64() * (1.0 - done) / (done - done_at_first);
            format!("{}, {} left", status(), rough_duration(seconds_left.ceil().max(1.0)))
        };
        match &self.bar {
            Some(bar) if elapsed.as_millis() > 300 => {
                bar.set_position((done * 1000.0) as u64);
                bar.set_message(inert(message()));
            }
            None if elapsed >= self.next_line => {
                self.next_line = elapsed + LINE_EVERY.max(elapsed / 20);
                say(format_args!("{:>3.0}%  {}", 100.0 * done, message()));
            }
            _ => {}
        }
    }

    fn say(&mut self, line: &str) {
        self.above_bar(|| say(line));
    }

    fn warn(&mut self, line: &str) {
        self.above_bar(|| warn(line));
    }

    fn interrupted(&mut self) -> bool {
        signals::interrupt().requested()
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
