fn main() -> std::process::ExitCode {
    tune2048::run_command_line(std::env::args_os()).into()
}
