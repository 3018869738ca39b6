use std::process::ExitCode;

fn main() -> ExitCode {
    goldbit::cli::main(std::env::args_os()).into()
}
