//! The `okonomi` binary.

fn main() -> std::process::ExitCode {
    okonomi::cli::run(std::env::args_os()).into()
}
