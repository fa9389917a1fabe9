//! `cargo cfglens …`: hands over to the `cfglens` that was installed beside it.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let name = format!("cfglens{}", env::consts::EXE_SUFFIX);
    let program = env::current_exe().unwrap_or_default().with_file_name(name);
    let mut command = Command::new(&program);
    command.args(env::args_os().skip(1));
    #[cfg(unix)]
    let cause = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let cause = match command.status() {
        Ok(status) => return ExitCode::from(status.code().unwrap_or(1) as u8),
        Err(cause) => cause,
    };
    eprintln!("error: cannot run {}: {cause}", program.display());
    ExitCode::FAILURE
}
