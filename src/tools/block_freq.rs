//! How often `opt` expects each block to run, from its pass `print<block-freq>`.
//!
//! The pass prints names raw, so a name could pass for a figure. Those of blocks are stripped
//! first, and those of functions are skipped by their number of lines.

use super::Opt;
use crate::text::listing::BlockFrequency;
use crate::text::{functions, unescaped_bytes};
use crate::{Error, Result};

impl Opt {
    /// For each function that `module` defines, in order, its blocks in layout order.
    pub fn block_frequencies(&self, module: &[u8]) -> Result<Vec<Vec<BlockFrequency>>> {
        let job = self.job(module)?.args(["-S", "-passes=strip,function(print<block-freq>)"]);
        let output = job.succeed()?;
        let stripped = String::from_utf8_lossy(&output.stdout);
        let report = String::from_utf8_lossy(&output.stderr);
        let mut lines = report.split('\n').skip_while(|line| !line.starts_with(HEADING));
        let read = functions(&stripped).map(|function| {
            let breaks = unescaped_bytes(function.printed_name()).filter(|&byte| byte == b'\n');
            // The name stands in both lines of the heading, and an empty line ends the list.
            let list = lines.by_ref().skip(2 * (1 + breaks.count()));
            let blocks: Option<Vec<_>> =
                list.take_while(|line| !line.trim().is_empty()).map(frequency).collect();
            blocks.filter(|blocks| !blocks.is_empty())
        });
        read.collect::<Option<_>>().ok_or_else(|| {
            let path = self.tool().path().display();
            Error::new(format!("cannot read the block frequencies that {path} prints"))
        })
    }
}

const HEADING: &str = "Printing analysis results of BFI";

/// Reads ` - : float = 0.625, int = 11258999068426240, count = 63`.
fn frequency(line: &str) -> Option<BlockFrequency> {
    let field = |name| line.split_once(name)?.1.split(',').next().map(str::trim);
    let count = field(", count = ").and_then(|count| count.parse().ok());
    Some(BlockFrequency { relative: field(": float = ")?.parse().ok()?, count })
}
