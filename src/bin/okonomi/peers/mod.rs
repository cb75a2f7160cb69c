//! `--peer`: asking other stores, and adding up what they say.

#[cfg(feature = "server")]
mod ask;
#[cfg(feature = "server")]
mod proxy;
#[cfg(feature = "server")]
mod report;

use std::time::Duration;

use okonomi::Store;
use okonomi::api::{Addable, Page, Sharing};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::CommandResult;
use crate::output::Output;
use crate::shared::listing::warn_of_names;

/// A request that peers can be asked.
#[cfg_attr(not(feature = "server"), allow(dead_code))]
pub trait Question: Sync {
    type Request: Serialize;
    type Reply: Addable + DeserializeOwned;
    /// The last part of its address.
    const ROUTE: &str;

    fn page(&self) -> Page;
    fn request(&self, page: Page, sharing: Sharing) -> Self::Request;
    fn ask_locally(store: &Store, request: &Self::Request) -> okonomi::Result<Self::Reply>;
    /// Takes a peer's reply, or says what is wrong with it.
    fn accept(&self, reply: Self::Reply) -> Result<Self::Reply, String>;
    fn print_counts(&self, out: &mut Output, reply: &Self::Reply) -> CommandResult;
    /// Prints the comments of one reply, and the matches of the other.
    fn print_lists(&self, out: &mut Output, comments: &Self::Reply, matches: &Self::Reply) -> CommandResult;
}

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
    /// Prints the answer of the local store, together with those of any peers.
    pub fn run<Q: Question>(&self, out: &mut Output, store: Option<&Store>, question: &Q) -> CommandResult {
        let Some(store) = store.filter(|_| self.peer.is_empty()) else {
            return self.run_with_peers(out, store, question);
        };
        let found = Q::ask_locally(store, &question.request(question.page(), Sharing::default()))?;
        warn_of_names(found.names());
        out.print_with(&found, |out, found| {
            question.print_counts(out, found)?;
            question.print_lists(out, found, found)
        })
    }

    #[cfg(feature = "server")]
    fn run_with_peers(
        &self,
        out: &mut Output,
        store: Option<&Store>,
        question: &impl Question,
    ) -> CommandResult {
        report::print(out, question, &ask::all(self, store, question)?)
    }

    #[cfg(not(feature = "server"))]
    fn run_with_peers(&self, _: &mut Output, _: Option<&Store>, _: &impl Question) -> CommandResult {
        Err(crate::failure::Failure::not_built("`--peer`", "server"))
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 3600")
}
