//! `cfglens completions` and `cfglens man`, both made from the command line's own definition.

use std::path::PathBuf;

use clap::CommandFactory;

use super::{Cli, console};
use crate::Result;
use crate::output::{Kind, Outputs};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens completions bash > ~/.local/share/bash-completion/completions/cfglens
  cfglens completions fish > ~/.config/fish/completions/cfglens.fish")]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "cfglens", &mut script);
        console::print_raw(&script)
    }
}

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfglens man | man -l -
  cfglens man -o ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write cfglens.1, cfglens-draw.1 and so on into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self) -> Result<()> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        let Some(folder) = self.output else {
            return console::print_raw(&page(&cli).1);
        };
        let outputs = Outputs::default();
        outputs.add_folder(&folder)?;
        for command in cli.get_subcommands().chain([&cli]) {
            let (name, roff) = page(command);
            outputs.write(outputs.reserve(&folder.join(name), Kind::Manual)?, &roff)?;
        }
        outputs.commit()?;
        console::note(format_args!("wrote the manual pages to {}", folder.display()));
        Ok(())
    }
}

/// A page's file name and text.
fn page(command: &clap::Command) -> (String, Vec<u8>) {
    let page = clap_mangen::Man::new(command.clone());
    let mut roff = Vec::new();
    page.render(&mut roff).expect("writing to memory succeeds");
    (page.get_filename(), roff)
}
