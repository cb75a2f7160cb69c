//! `lookup --peer`: asking other stores, and adding up what they say.

#[cfg(feature = "server")]
mod ask;
#[cfg(feature = "server")]
mod merge;
#[cfg(feature = "server")]
mod proxy;
#[cfg(feature = "server")]
mod report;

use std::time::Duration;

use okonomi::{Board, Store};

use crate::failure::Outcome;
use crate::json::LookupOptions;
use crate::output::Output;

#[derive(Debug, clap::Args)]
#[cfg_attr(not(feature = "server"), allow(dead_code))]
#[command(next_help_heading = "Peers")]
pub struct PeerArgs {
    /// Also ask the `okonomi serve` at this address; repeatable
    #[arg(long, value_name = "URL")]
    peer: Vec<String>,
    /// The token for the peer with exactly this address; repeatable
    #[arg(
        long,
        value_name = "URL=TOKEN",
        env = "OKONOMI_PEER_TOKENS",
        hide_env_values = true,
        value_delimiter = ' '
    )]
    peer_token: Vec<String>,
    /// How long each peer has to answer
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    peer_timeout: Duration,
}

impl PeerArgs {
    pub fn is_empty(&self) -> bool {
        self.peer.is_empty()
    }

    #[cfg(feature = "server")]
    pub fn run(
        &self,
        out: &mut Output,
        store: Option<&Store>,
        board: &Board,
        options: &LookupOptions,
    ) -> Outcome {
        let answers = ask::all(self, store, board, options)?;
        report::print(out, board, merge::Merged::of(answers), options)
    }

    #[cfg(not(feature = "server"))]
    pub fn run(&self, _: &mut Output, _: Option<&Store>, _: &Board, _: &LookupOptions) -> Outcome {
        Err(crate::serve::not_built("`--peer`"))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 3600")
}
