//! Showing a page in the user's browser.
//!
//! The crate `opener` takes an empty `$BROWSER` for a program, and reports success where there is
//! no `xdg-open`, so the user would not be told to open the page by hand.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// Does not wait, since a browser that was not yet running stays until it is closed.
pub fn open(page: &Path) -> Result<()> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    let browser = std::env::var_os("BROWSER").filter(|it| !it.is_empty()).unwrap_or(opener.into());
    let started = std::path::absolute(page).and_then(|page| {
        let mut command = Command::new(&browser);
        command.arg(page).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    });
    started.map(drop).map_err(|cause| {
        let remedy = format!("open {} yourself, or set BROWSER", page.display());
        Error::io("run", browser.as_ref(), &cause).with_remedy(remedy)
    })
}
