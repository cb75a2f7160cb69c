//! `okonomi compact`.

use std::path::PathBuf;

use indicatif::HumanBytes;
use serde::Serialize;

use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::wording::count;
use crate::cli::shared::writing::WritingArgs;
use crate::store::{PositionIndex, StoreInfo};
use crate::{Store, Writer};

/// Rewrite a store without its removed games, deleted text and old values; ids and answers stay
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi compact go.okonomi
  okonomi compact go.okonomi --small
  okonomi compact go.okonomi --stride 16 --index full --pattern-index no")]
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
    index: PositionIndex,
    pattern_index: bool,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let writer = Writer::open(&self.store, self.writing.options().create(false))?;
        let before = Store::open(&self.store)?.info();
        writer.compact()?;
        let after = Store::open(&self.store)?.info();
        let compacted = Compacted {
            segments_before: before.segments,
            bytes_before: before.bytes,
            segments: after.segments,
            bytes: after.bytes,
            stride: after.stride.get(),
            index: after.index,
            pattern_index: after.pattern_index,
        };
        out.print_with(&compacted, |out, _| {
            out.text(format_args!(
                "Compacted {} to {}, at stride {}",
                size(&before),
                size(&after),
                after.stride
            ))
        })
    }
}

fn size(info: &StoreInfo) -> String {
    format!("{} in {}", HumanBytes(info.bytes), count(info.segments as u64, "segment"))
}
