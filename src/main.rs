use std::process::ExitCode;

fn main() -> ExitCode {
    cfglens::cli::main()
}
