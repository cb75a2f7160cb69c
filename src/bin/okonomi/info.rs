//! `okonomi info`.

use std::fmt;
use std::path::PathBuf;

use indicatif::HumanBytes;
use okonomi::Store;

use crate::failure::Outcome;
use crate::json::Info;
use crate::output::Output;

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
    pub fn run(self, out: &mut Output) -> Outcome {
        out.print(&Info::of(&Store::open(&self.store)?)?)
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "games               {}", self.games)?;
        writeln!(f, "nodes               {}", self.nodes)?;
        writeln!(f, "explored positions  {}", self.explored_positions)?;
        writeln!(f, "segments            {}", self.segments)?;
        writeln!(f, "size                {}", HumanBytes(self.bytes))?;
        writeln!(f, "stride              {}", self.stride)?;
        write!(f, "format version      {}", self.format_version)
    }
}
