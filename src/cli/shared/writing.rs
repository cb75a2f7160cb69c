//! The options of commands that write much.

use std::fs;
use std::path::Path;

use clap::builder::BoolishValueParser;
use tempfile::TempDir;

use crate::api::Given;
use crate::cli::failure::CommandResult;
use crate::store::{PositionIndex, Stride};
use crate::{Options, Writer};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct WritingArgs {
    /// A tenth of the size, with the same answers: the same as --stride 64 --index thin
    #[arg(long, conflicts_with_all = ["stride", "index"])]
    small: bool,
    /// Store one board in N, from 1 to 64: smaller, but slower to read [default: the store's, at first 1]
    #[arg(long, value_name = "N")]
    stride: Option<Stride>,
    /// How positions are found; thin is smaller, but slower [default: the store's, at first full]
    #[arg(long, value_name = "full|thin")]
    index: Option<PositionIndex>,
    /// Whether to keep the index that makes `search` fast [default: the store's, at first yes]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pattern_index: Option<bool>,
    /// How many threads work; ids never depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// The memory to work in: 64M, 1.5G [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
}

impl WritingArgs {
    /// A dry run does all the work and never commits. It must not leave a new store behind either, so it gets a
    /// temporary folder for one.
    pub fn open(&self, store: &Path, is_dry_run: bool) -> CommandResult<(Writer, Option<TempDir>)> {
        let is_new = fs::read_dir(store).map_or(!store.exists(), |mut names| names.next().is_none());
        let scratch = (is_dry_run && is_new).then(tempfile::tempdir).transpose()?;
        Ok((Writer::open(scratch.as_ref().map_or(store, TempDir::path), self.options())?, scratch))
    }

    pub fn options(&self) -> Options {
        let options = if self.small { Options::new().small() } else { Options::new() };
        options
            .given(self.stride, Options::stride)
            .given(self.index, Options::index)
            .given(self.pattern_index, Options::pattern_index)
            .given(self.threads, Options::threads)
            .given(
                self.memory.map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX)),
                Options::memory_budget,
            )
    }
}

/// Reads an amount of memory or of disk. It needs its unit.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size with its unit, such as 64M or 2G";
    const MIB: f64 = (1 << 20) as f64;
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let number: f64 = number.parse().map_err(|_| EXPECTED)?;
    let unit = match unit.trim().to_ascii_uppercase().as_str() {
        "B" => 1.0,
        "K" | "KB" | "KIB" => 1024.0,
        "M" | "MB" | "MIB" => MIB,
        "G" | "GB" | "GIB" => 1024.0 * MIB,
        "T" | "TB" | "TIB" => MIB * MIB,
        _ => return Err(EXPECTED),
    };
    let bytes = number * unit;
    if (1.0..u64::MAX as f64).contains(&bytes) { Ok(bytes as u64) } else { Err(EXPECTED) }
}

#[cfg(test)]
mod tests {
    use super::bytes;

    #[test]
    fn a_size_needs_its_unit() {
        let read = ["512M", " 0.5 GiB", "524288k", "536870912B"].map(bytes);
        assert_eq!(read, [Ok(512 << 20); 4]);
        assert!(
            ["", "512", "0M", "-1", "1X", "1.2.3", "99999999999T"].iter().all(|text| bytes(text).is_err())
        );
    }
}
