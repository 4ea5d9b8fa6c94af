//! Ctrl-C and its kin, for the commands that have something to save or to show first.

use std::sync::LazyLock;

use base::error::{Error, Result};
use engine::cancel::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

/// From the first call on, these signals set the flag and no longer end the process.
pub fn interrupt() -> &'static Cancel {
    static INTERRUPT: LazyLock<Cancel> = LazyLock::new(|| {
        let cancel = Cancel::default();
        // A limit on file size then shows as a failed write, like a full disk.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Cancel::default().flag());
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            // If this fails the signal kills as usual, which a run survives too.
            let _ = signal_hook::flag::register(signal, cancel.flag());
        }
        #[cfg(windows)]
        watch_the_console(cancel.clone());
        cancel
    });
    &INTERRUPT
}

/// `nohup` ignores the hangup on the user's behalf, and a handler would undo that.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Without /proc: nohup never leaves stderr on a terminal.
    ignored
        .map_or_else(|| std::io::stderr().is_terminal(), |signals| signals & 1 == 0)
        .then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

/// Closing a console sends no signal but an event, and Windows ends the process as soon as the event's handler
/// returns. tokio's handler never does, which leaves the five seconds that Windows allows for saving.
#[cfg(windows)]
fn watch_the_console(cancel: Cancel) {
    std::thread::spawn(move || -> std::io::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::signal::windows::ctrl_close()?.recv().await;
            cancel.request();
            Ok(())
        })
    });
}

/// How a command ends after it has shown what it had.
pub fn ending() -> Result<()> {
    if interrupt().requested() { Err(Error::interrupted()) } else { Ok(()) }
}
