//! Showing a page in the user's browser.
//!
//! The crate `opener` takes an empty `$BROWSER` for a program, and reports success where there is
//! no `xdg-open`, so the user would not be told to open the page by hand.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result};

pub fn open(page: &Path) -> Result<()> {
    let absolute = std::path::absolute(page).map_err(|cause| Error::io("open", page, &cause))?;
    start(absolute.as_os_str(), &page.display().to_string())
}

pub fn open_url(url: &str) -> Result<()> {
    start(url.as_ref(), url)
}

/// Does not wait, since a browser that was not yet running stays until it is closed.
fn start(address: &OsStr, name: &str) -> Result<()> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let browser = std::env::var_os("BROWSER").filter(|it| !it.is_empty()).unwrap_or(opener.into());
    let mut command = Command::new(&browser);
    command.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // The Ctrl-C that ends `--watch` is not meant for the browser.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.spawn().map(drop).map_err(|cause| {
        let remedy = format!("open {name} yourself, or set BROWSER");
        Error::io("run", browser.as_ref(), &cause).with_remedy(remedy)
    })
}
