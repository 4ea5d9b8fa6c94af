//! Keeps another program to some files and some memory, where the system allows that.

use std::io;
use std::path::PathBuf;

/// Of each process. Files that it only maps to read do not count.
pub const MEMORY_BYTES: u64 = 2 << 30;

#[derive(Default)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux can keep a program to them"))]
pub struct Sandbox {
    /// Files and folders that it may read, and run.
    pub readable: Vec<PathBuf>,
    /// Folders in which it may see the names.
    pub listable: Vec<PathBuf>,
    /// Folders in which it may do anything.
    pub writable: Vec<PathBuf>,
}

#[cfg(target_os = "linux")]
mod linux {
    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        RulesetError, Scope, make_bitflags, path_beneath_rules,
    };
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    use super::*;

    /// An older kernel enforces as much of it as it knows.
    const WANTED: ABI = ABI::V10;
    const LARGEST_FILE_BYTES: u64 = 1 << 30;

    /// The system's programs and libraries, and what numerical libraries ask about the processor.
    const SYSTEM: &str = "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin \
        /usr/local/lib /nix/store /etc/ld.so.cache /etc/localtime /proc/cpuinfo /proc/meminfo /proc/stat \
        /sys/devices/system/cpu /dev/random /dev/urandom /dev/zero";

    impl Sandbox {
        /// Landlock binds a thread for good, and all that it starts. So `start` gets a thread of its own.
        pub fn around<T: Send>(&self, start: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
            let inside = || self.bind_this_thread().map_err(io::Error::other).and_then(|()| start());
            std::thread::scope(|scope| scope.spawn(inside).join().expect("starting a program does not panic"))
        }

        fn bind_this_thread(&self) -> Result<(), RulesetError> {
            let all = AccessFs::from_all(WANTED);
            let to_read = AccessFs::from_read(WANTED) & !AccessFs::ResolveUnix;
            // A process pool's locks are files there. Their names are random, and cannot be listed.
            let for_locks = make_bitflags!(AccessFs::{MakeReg | ReadFile | WriteFile | RemoveFile | Truncate});
            Ruleset::default()
                .handle_access(all)?
                .handle_access(AccessNet::from_all(WANTED))?
                .scope(Scope::from_all(WANTED))?
                .create()?
                .add_rules(path_beneath_rules(SYSTEM.split(' '), to_read))?
                .add_rules(path_beneath_rules(&self.readable, to_read))?
                .add_rules(path_beneath_rules(&self.listable, AccessFs::ReadDir))?
                .add_rules(path_beneath_rules(&self.writable, all & !(AccessFs::MakeChar | AccessFs::MakeBlock)))?
                .add_rules(path_beneath_rules(["/dev/null", "/dev/shm"], for_locks))?
                .restrict_self()
                .map(drop)
        }
    }

    /// For a process that has not yet been handed any work. Its children inherit the limits.
    pub fn limit(process: u32) -> io::Result<()> {
        let process = Pid::from_raw(process as i32).ok_or(io::ErrorKind::InvalidInput)?;
        for (resource, most) in
            [(Resource::Data, MEMORY_BYTES), (Resource::Fsize, LARGEST_FILE_BYTES), (Resource::Core, 0)]
        {
            let most = Some(rustix::process::getrlimit(resource).maximum.map_or(most, |own| own.min(most)));
            prlimit(Some(process), resource, Rlimit { current: most, maximum: most })?;
        }
        Ok(())
    }

    /// What a program in a sandbox can still do on this system.
    pub fn gaps() -> Vec<&'static str> {
        let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let guards = [
            (strict().handle_access(AccessFs::WriteFile).is_ok(), "read and change your files"),
            (strict().handle_access(AccessFs::Truncate).is_ok(), "empty your files"),
            (strict().handle_access(AccessNet::ConnectTcp).is_ok(), "use the network"),
            (strict().scope(Scope::Signal).is_ok(), "end your other programs"),
        ];
        guards.into_iter().filter(|(is_there, _)| !is_there).map(|(_, gap)| gap).collect()
    }
}

#[cfg(target_os = "linux")]
pub use linux::{gaps, limit};

#[cfg(not(target_os = "linux"))]
impl Sandbox {
    pub fn around<T: Send>(&self, start: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
        start()
    }
}

#[cfg(not(target_os = "linux"))]
pub fn limit(_process: u32) -> io::Result<()> {
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn gaps() -> Vec<&'static str> {
    vec!["read and change your files", "use the network", "use all memory", "end your other programs"]
}
