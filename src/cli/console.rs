//! Results go to stdout; progress, warnings and errors to stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use base::error::{Cause, Error, Result};
use base::units::rough_duration;
use indicatif::{ProgressBar, ProgressStyle};
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use super::signals;
use crate::arena::Watcher;
use crate::player::Chosen;

/// Without a terminal, progress is a plain line this often, and more rarely as the work goes on.
const LINE_EVERY: Duration = Duration::from_secs(10);

/// Colours are dropped where there is no terminal, and under `NO_COLOR`.
pub fn print(text: impl Display) -> Result<()> {
    anstream::stdout().write_all(format!("{text}\n").as_bytes()).map_err(|error| stdout_error(&error))
}

pub fn stdout_error(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Error::new(Cause::ReaderGone, "the reader has gone"),
        _ => Error::writing(Path::new("the output"), error),
    }
}

/// A closed stderr is no reason to stop working.
pub fn say(text: impl Display) {
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn warn(text: impl Display) {
    let style = AnsiColor::Yellow.on_default().bold();
    say(format_args!("{style}warning:{style:#} {text}"));
}

pub fn introduce(player: &Chosen) {
    say(format_args!("Player: {player}"));
    player.warnings.iter().for_each(warn);
}

pub fn show_error(error: &Error) {
    let (red, bold) = (AnsiColor::Red.on_default().bold(), Style::new().bold());
    say(format_args!("{red}error:{red:#} {}", error.headline()));
    // A file that is no text, or is one endless line, is not worth showing.
    let is_legible = |text: &str| {
        text.lines().all(|line| line.len() < 400) && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
    };
    if let Some(place) = error.place().filter(|place| !place.bytes.is_empty() && is_legible(&place.text)) {
        let diagnostic = MietteDiagnostic::new("").with_label(LabeledSpan::underline(place.bytes.clone()));
        let report =
            miette::Report::new(diagnostic).with_source_code(NamedSource::new(&place.file, place.text.clone()));
        let mut excerpt = String::new();
        if GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
            .render_report(&mut excerpt, report.as_ref())
            .is_ok()
        {
            excerpt.lines().skip(1).filter(|line| !line.trim().is_empty()).for_each(say);
        }
    }
    error.advice().into_iter().for_each(|help| say(format_args!("{bold}help:{bold:#} {help}")));
}

/// Shows long work: a bar on a terminal, and plain lines elsewhere.
pub struct Console {
    /// When progress was first told, and how far the work was then.
    began: Option<(Instant, f64)>,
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
        Self { began: None, next_line: LINE_EVERY, bar }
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
        let (began, done_at_first) = *self.began.get_or_insert_with(|| (Instant::now(), done));
        let elapsed = began.elapsed();
        let message = || match done > done_at_first {
            true => format!(
                "{}, {} left",
                status(),
                rough_duration((elapsed.as_secs_f64() * (1.0 - done) / (done - done_at_first)).ceil().max(1.0))
            ),
            false => status(),
        };
        match &self.bar {
            Some(bar) if elapsed.as_millis() > 300 => {
                bar.set_position((done * 1000.0) as u64);
                bar.set_message(message());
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
