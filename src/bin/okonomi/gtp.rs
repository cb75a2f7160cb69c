//! `okonomi gtp`.

use std::io;
use std::path::PathBuf;

use okonomi::analysis::GtpEngine;
use okonomi::api::Given;
use okonomi::{Filter, Store};

use crate::failure::CommandResult;
use crate::shared::engine::EngineArgs;
use crate::shared::listing::tell_names;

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
