//! `--watch` and `--open`: what follows a build.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::console;
use crate::input::saves::Saves;
use crate::output::server::Server;
use crate::tools::browser;
use crate::tools::watched::{self, Build, Report};
use crate::{Error, Result};

#[derive(clap::Args)]
pub struct WatchArgs {
    /// Build again when the input or a file that it uses is saved. An open page follows
    #[arg(long)]
    watch: bool,

    /// Open the page in the default browser, or in $BROWSER
    #[arg(long)]
    open: bool,
}

impl WatchArgs {
    /// Does the work of a command that reads `input` and may write `page`: once, or at each save.
    pub fn run(
        &self,
        input: &Path,
        page: Option<&Path>,
        build: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if self.open && page.is_none() {
            return Err(Error::new("there is no page to open").with_remedy("add `-o PAGE.html`"));
        }
        if !self.watch {
            build()?;
            let page = page.filter(|&page| self.open && page != Path::new("-"));
            page.map_or(Ok(()), browser::open)
        } else if watched::report_to_watcher() {
            build().inspect_err(watched::report_error)
        } else {
            check_watchable(input)?;
            let saves = Saves::of(input)?;
            let server = page.map(|page| self.serve(page)).transpose()?;
            keep_building(input, saves, server.as_ref())
        }
    }

    fn serve(&self, page: &Path) -> Result<Server> {
        if page == Path::new("-") {
            let error = Error::new("`--watch` cannot write one page after another to a stream");
            return Err(error.with_remedy("name a file after `-o`"));
        }
        let server = Server::start()?;
        console::note(format_args!("the live page is at {}", server.url()));
        if self.open {
            browser::open_url(&server.url()).unwrap_or_else(|error| console::report(&error));
        }
        Ok(server)
    }
}

fn check_watchable(input: &Path) -> Result<()> {
    let refusal = if input == Path::new("-") {
        "cannot watch standard input".to_owned()
    } else if !input.metadata().map_err(|cause| Error::io("read", input, &cause))?.is_file() {
        format!("cannot watch {}: it is not a regular file", input.display())
    } else {
        return Ok(());
    };
    Err(Error::new(refusal).with_remedy("name a file, or leave out `--watch`"))
}

/// Until Ctrl-C.
fn keep_building(input: &Path, mut saves: Saves, server: Option<&Server>) -> Result<()> {
    let program = std::env::current_exe()
        .map_err(|cause| Error::new(format!("cannot find cfglens itself: {cause}")))?;
    loop {
        server.inspect(|server| server.show_building());
        let started = SystemTime::now();
        let saved = match build(&program, &mut saves)? {
            Ending::Overtaken(saved) => saved,
            Ending::Finished(Report { mut dependencies, page, error }) => {
                dependencies.push(input.to_owned());
                // A build that failed may not have got as far as the others.
                if error.is_none() {
                    saves.keep_only(&dependencies);
                }
                let missed = saves.add(&dependencies, started)?;
                server.inspect(|server| server.show(page.as_deref(), error.as_deref()));
                missed.map_or_else(|| next_save(&mut saves), Ok)?
            }
        };
        console::aside("");
        console::note(format_args!(
            "{} changed",
            saved.strip_prefix(".").unwrap_or(&saved).display()
        ));
    }
}

enum Ending {
    Finished(Report),
    /// This file was edited meanwhile, so the build was stopped.
    Overtaken(PathBuf),
}

fn build(program: &Path, saves: &mut Saves) -> Result<Ending> {
    let build = Build::start(program, saves.waker())?;
    loop {
        // A build script may write a source file anew each time. That must not start it again.
        if let Some(save) = saves.wait()?.filter(|save| save.is_edit) {
            return Ok(Ending::Overtaken(save.file));
        }
        if let Some(report) = build.report() {
            return Ok(Ending::Finished(report));
        }
    }
}

fn next_save(saves: &mut Saves) -> Result<PathBuf> {
    console::note("waiting for changes; Ctrl-C stops");
    loop {
        if let Some(save) = saves.wait()? {
            return Ok(save.file);
        }
    }
}
