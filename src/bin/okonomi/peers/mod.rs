//! `lookup --peer`: asking other stores, and adding up what they say.

#[cfg(feature = "server")]
mod ask;
#[cfg(feature = "server")]
mod proxy;
#[cfg(feature = "server")]
mod report;

use std::time::Duration;

use okonomi::api::LookupRequest;
use okonomi::{Board, Store};

use crate::failure::CommandResult;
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

    /// Takes a request whose position is `board`.
    #[cfg(feature = "server")]
    pub fn run(
        &self,
        out: &mut Output,
        store: Option<&Store>,
        board: &Board,
        request: &LookupRequest,
    ) -> CommandResult {
        let sum = okonomi::api::add_up(ask::all(self, store, board, request)?);
        report::print(out, board, &sum, request.page)
    }

    #[cfg(not(feature = "server"))]
    pub fn run(&self, _: &mut Output, _: Option<&Store>, _: &Board, _: &LookupRequest) -> CommandResult {
        Err(crate::failure::Failure::not_built("`--peer`", "server"))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 3600")
}
