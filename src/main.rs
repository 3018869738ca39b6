fn main() -> std::process::ExitCode {
    goldbit::cli::main(std::env::args_os()).into()
}
