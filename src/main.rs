#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    tune2048::run_command_line(std::env::args_os()).into()
}

#[cfg(target_family = "wasm")]
fn main() {
    tune2048::run_in_a_web_worker();
}
