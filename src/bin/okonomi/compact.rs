//! `okonomi compact`.

use std::fmt;
use std::path::PathBuf;

use indicatif::HumanBytes;
use okonomi::{Store, Writer};
use serde::Serialize;

use crate::failure::CommandResult;
use crate::output::Output;
use crate::shared::wording::count;
use crate::shared::writing::WritingArgs;

/// Rewrite a store without its removed games and old values; ids and answers stay
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi compact go.okonomi
  okonomi compact go.okonomi --stride 16")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    #[command(flatten)]
    writing: WritingArgs,
}

#[derive(Debug, Serialize)]
struct Compacted {
    segments_before: usize,
    bytes_before: u64,
    segments: usize,
    bytes: u64,
    stride: u8,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let writer = Writer::open(&self.store, self.writing.options().create(false))?;
        let before = Store::open(&self.store)?.info();
        writer.compact()?;
        let after = Store::open(&self.store)?.info();
        out.print(&Compacted {
            segments_before: before.segments,
            bytes_before: before.bytes,
            segments: after.segments,
            bytes: after.bytes,
            stride: after.stride.get(),
        })
    }
}

impl fmt::Display for Compacted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size =
            |bytes, segments| format!("{} in {}", HumanBytes(bytes), count(segments as u64, "segment"));
        let before = size(self.bytes_before, self.segments_before);
        let after = size(self.bytes, self.segments);
        write!(f, "Compacted {before} to {after}, at stride {}", self.stride)
    }
}
