//! Ctrl-C and its kin, for the commands that have something to save or to show first.

use std::io;
use std::sync::LazyLock;

use base::error::{Error, Result};
use engine::cancel::Cancel;

/// A limit on file size then shows as a failed write, like a full disk, and leaves no half-written file.
pub fn survive_a_file_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Cancel::default().flag());
}

/// From the first call on, these signals set the flag and no longer end the process.
pub fn interrupt() -> &'static Cancel {
    static INTERRUPT: LazyLock<Cancel> = LazyLock::new(|| {
        let cancel = Cancel::default();
        // If this fails a signal kills as usual, which a run survives too.
        let _ = listen(cancel.clone());
        cancel
    });
    &INTERRUPT
}

#[cfg(unix)]
fn listen(cancel: Cancel) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    Ok(())
}

/// `nohup` ignores the hangup on the user's behalf, and a handler would undo that.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Without /proc: nohup never leaves stderr on a terminal.
    ignored
        .map_or_else(|| io::stderr().is_terminal(), |signals| signals & 1 == 0)
        .then_some(signal_hook::consts::SIGHUP)
}

/// A console sends events, of which the C library's signals are only an imitation that crashes under Wine. When it is
/// closed, Windows ends the process as soon as the handler returns. tokio's never does, which leaves the five seconds
/// that Windows allows for saving.
#[cfg(windows)]
fn listen(cancel: Cancel) -> io::Result<()> {
    use std::task::Poll;

    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let _inside = runtime.enter();
    let mut interrupted = ctrl_c()?;
    let mut broken = ctrl_break()?;
    let mut closed = ctrl_close()?;
    // It never ends, as an event that nobody listens for kills.
    let listener = std::future::poll_fn(move |context| {
        let events = [interrupted.poll_recv(context), broken.poll_recv(context), closed.poll_recv(context)];
        if events.iter().any(Poll::is_ready) {
            cancel.request();
        }
        Poll::<()>::Pending
    });
    std::thread::Builder::new().spawn(move || runtime.block_on(listener))?;
    Ok(())
}

/// How a command ends after it has shown what it had.
pub fn ending() -> Result<()> {
    if interrupt().requested() { Err(Error::interrupted()) } else { Ok(()) }
}
