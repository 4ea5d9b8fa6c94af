//! Keeps the machine from idling to sleep, where the system allows.

/// Holds until what it gives is dropped, or the process ends.
#[cfg(any(windows, target_os = "macos"))]
pub fn stay_awake() -> Option<impl Sized> {
    keepawake::Builder::default().idle(true).reason("tuning a 2048 player").app_name("tune2048").create().ok()
}

/// Holds until what it gives is dropped, or the process ends: `cat` then finds the end of its input.
/// This is the one program that the workbench starts too, as nothing of the user's decides what it does.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn stay_awake() -> Option<impl Sized> {
    use std::process::{Child, Command, Stdio};

    struct Inhibitor(Child);

    impl Drop for Inhibitor {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    // Inhibiting sleep also stops a desktop's own timer, but needs a right that a remote login may lack.
    let inhibit = |what: &str| {
        let mut command = Command::new("systemd-inhibit");
        command.args([what, "--who=tune2048", "--why=tuning a 2048 player", "cat"]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Inhibitor)
    };
    Some((inhibit("--what=idle")?, inhibit("--what=sleep")))
}
