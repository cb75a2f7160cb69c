//! `--peer`: asking other stores, and adding up what they say.

#[cfg(feature = "server")]
mod ask;
#[cfg(feature = "server")]
mod proxy;
#[cfg(feature = "server")]
mod report;

use std::time::Duration;

use serde_json::Value;

use crate::analysis::Evaluation;
use crate::api::{Next, Page, Reply, Sharing};
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::drawing::Sheet;
use crate::cli::shared::input::seconds;
use crate::cli::shared::listing::{print_lists, warn_of_names};
use crate::study::Figure;
use crate::{Filter, Size, Store};

/// A lookup or a search.
#[cfg_attr(not(feature = "server"), allow(dead_code))]
pub trait Question: Sync {
    type Next: Next;

    /// The size of the boards that it is about.
    fn size(&self) -> Size;
    /// The last part of its address, and its parameters: objects of them, and a filter.
    fn for_peers(&self) -> (&str, [Value; 2], &Filter);
    fn ask(&self, store: &Store, page: Page, sharing: Sharing) -> crate::Result<Reply<Self::Next>>;
    /// What is wrong with a peer's reply, if anything.
    fn nonsense(&self, reply: &Reply<Self::Next>, page: Page) -> Option<&str>;
    fn figure(&self, reply: &Reply<Self::Next>) -> Figure;
    fn print_counts(
        &self,
        out: &mut Output,
        reply: &Reply<Self::Next>,
        evaluations: &[Evaluation],
    ) -> CommandResult;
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
    pub fn run(
        &self,
        out: &mut Output,
        store: Option<&Store>,
        question: &impl Question,
        page: Page,
        sheet: Sheet,
    ) -> CommandResult {
        let Some(store) = store.filter(|_| self.peer.is_empty()) else {
            #[cfg(feature = "server")]
            return report::print(out, question, &ask::all(self, store, question, page)?, page, sheet);
            #[cfg(not(feature = "server"))]
            return Err(crate::cli::failure::Failure::not_built("`--peer`", "server"));
        };
        let found = question.ask(store, page, Sharing::default())?;
        warn_of_names(&found.names);
        let print = |out: &mut Output, found: &Reply<_>| {
            question.print_counts(out, found, found.evaluations())?;
            print_lists(out, found, found, question.size(), page)
        };
        sheet.finish(out, || Ok(vec![question.figure(&found)]), |out| out.print_with(&found, print))
    }
}
