//! `okonomi gtp`.

use std::io;
use std::path::PathBuf;

use crate::analysis::GtpEngine;
use crate::api::Given;
use crate::cli::failure::CommandResult;
use crate::cli::shared::engine::EngineArgs;
use crate::cli::shared::listing::tell_names;
use crate::{Filter, Store};

/// Be an engine for Sabaki, Lizzie or a match program, which plays and shows what the store has
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi gtp go.okonomi --since 2017
  okonomi gtp go.okonomi --seed 7 --engine \"katago gtp -config gtp.cfg -model b.bin.gz\"")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// Draw each move by how often it was played [default: play the commonest]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    filter: Filter,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let store = Store::open(&self.store)?;
        tell_names(&store, &self.filter)?;
        let mut engine = GtpEngine::new(store, self.filter).given(self.seed, GtpEngine::seed);
        if let Some(command) = self.engine.command()? {
            engine = engine.second_engine(command, self.engine.timeout)?;
        }
        Ok(engine.serve(io::stdin(), io::stdout())?)
    }
}
