//! Another program, started so that neither it nor its own children outlive this one's interest in it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command};

pub struct Supervised(pub Child);

impl Supervised {
    /// In a process group of its own, which a Ctrl-C at the terminal does not reach: the caller decides how it ends.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Self)
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // These fail only if the processes are gone already.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        #[cfg(windows)]
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.id().to_string()]).output();
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The last `most` bytes that a program wrote to a file.
pub fn last_output(mut file: &File, most: u64) -> String {
    let mut bytes = Vec::new();
    let start = file.metadata().map_or(0, |metadata| metadata.len().saturating_sub(most));
    let _ = file.seek(SeekFrom::Start(start)).and_then(|_| file.take(most).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).trim().to_owned()
}
