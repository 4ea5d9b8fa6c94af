//! Another program, started so that neither it nor its own children outlive this one, however this one ends.

use std::io;
use std::process::{Command, ExitStatus};

pub(super) fn refuse_if_confined() -> io::Result<()> {
    if crate::system::confinement::is_confined() {
        return Err(io::Error::other("the workbench starts no other program"));
    }
    Ok(())
}

/// Dropping it kills the program and all that it has started.
#[cfg(unix)]
pub struct Supervised {
    program: std::process::Child,
    /// A shell that kills the program's group when its input ends, which even a `kill -9` of this process brings about.
    /// Linux's signal on a parent's death would not do: it misses whatever a wrapper script has started.
    /// It learns of the group just after the program starts, so a `kill -9` in that instant leaves the program running.
    watchdog: Option<std::process::Child>,
}

#[cfg(unix)]
impl Supervised {
    /// In a process group of its own, which a Ctrl-C at the terminal does not reach: the caller decides how it ends.
    pub fn start(mut command: Command) -> io::Result<Self> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        refuse_if_confined()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"read group || exit; read end; kill -s KILL -- "-$group""#]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // A system with no shell still runs programs.
        let mut watchdog = shell.process_group(0).spawn().ok();
        let program = command.process_group(0).spawn().inspect_err(|_| watchdog.iter_mut().for_each(end))?;
        let supervised = Self { program, watchdog };
        if let Some(mut input) = supervised.watchdog.as_ref().and_then(|watchdog| watchdog.stdin.as_ref()) {
            writeln!(input, "{}", supervised.program.id())?;
        }
        Ok(supervised)
    }

    /// `None` while the program runs.
    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.program.try_wait()
    }

    pub fn id(&self) -> u32 {
        self.program.id()
    }
}

#[cfg(unix)]
impl Drop for Supervised {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        // This fails only if the processes are gone already.
        let _ = kill_process_group(Pid::from_child(&self.program), Signal::KILL);
        self.watchdog.iter_mut().for_each(end);
        end(&mut self.program);
    }
}

#[cfg(unix)]
fn end(child: &mut std::process::Child) {
    let _ = child.kill();
    let _ = child.wait();
}

/// The program is in a job object, which Windows ends when this is dropped or this process dies.
#[cfg(windows)]
pub struct Supervised(Box<dyn process_wrap::std::ChildWrapper>);

#[cfg(windows)]
impl Supervised {
    /// On a hidden console of its own, which neither a Ctrl-C at ours nor the closing of ours reaches: the caller
    /// decides how it ends. A process group would shield it from the first only.
    pub fn start(command: Command) -> io::Result<Self> {
        use process_wrap::std::{CommandWrap, CreationFlags, JobObject, KillOnDrop};
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        refuse_if_confined()?;
        let mut command = CommandWrap::from(command);
        command.wrap(CreationFlags(CREATE_NO_WINDOW)).wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
    }

    /// `None` while the program runs. The job itself would wait for the program's children too.
    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

/// A page starts no program.
#[cfg(target_family = "wasm")]
pub enum Supervised {}

#[cfg(target_family = "wasm")]
impl Supervised {
    pub fn start(_: Command) -> io::Result<Self> {
        refuse_if_confined().and(Err(io::ErrorKind::Unsupported.into()))
    }

    pub fn exit_status(&mut self) -> io::Result<Option<ExitStatus>> {
        match *self {}
    }

    pub fn id(&self) -> u32 {
        match *self {}
    }
}
