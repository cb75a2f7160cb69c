//! `okonomi info`.

use std::path::PathBuf;

use indicatif::HumanBytes;

use crate::Store;
use crate::api::{self, InfoReply};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;

/// Count what a store holds
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi info go.okonomi
  okonomi info go.okonomi --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let reply = api::info(&Store::open(&self.store)?)?;
        out.print_with(&reply, |out, InfoReply { info, explored_positions, .. }| {
            out.text(format_args!("games               {}", info.games))?;
            out.text(format_args!("records             {}", info.records))?;
            out.text(format_args!("nodes               {}", info.nodes))?;
            out.text(format_args!("explored positions  {explored_positions}"))?;
            out.text(format_args!("segments            {}", info.segments))?;
            out.text(format_args!("size                {}", HumanBytes(info.bytes)))?;
            out.text(format_args!("stride              {}", info.stride))?;
            out.text(format_args!("index               {}", info.index))?;
            out.text(format_args!("pattern index       {}", if info.pattern_index { "yes" } else { "no" }))?;
            out.text(format_args!("format version      {}", info.format_version))
        })
    }
}
