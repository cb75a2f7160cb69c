//! `okonomi comments`.

use std::path::PathBuf;

use crate::Store;
use crate::cli::failure::CommandResult;
use crate::cli::output::Output;
use crate::cli::shared::listing::{print_comment, tell_names};
use crate::comments::{CommentSearch, FoundComment};

/// List comments, or find them by their words
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  okonomi comments go.okonomi --added
  okonomi comments go.okonomi --contains \"ladder breaker\" --player shusaku
  okonomi comments go.okonomi --game 7 --json")]
pub struct Args {
    /// The store's folder
    store: PathBuf,
    /// The most comments to list [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    search: CommentSearch,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        tell_names(&store, &self.search.filter)?;
        for found in store.find_comments(&self.search).take(self.limit.unwrap_or(usize::MAX)) {
            out.print_with(&found?, |out, FoundComment { comment, move_number, .. }| {
                // Only a node's comment has marks, which need the board's size.
                let size = comment.game.map(|game| store.entry(game)).transpose()?.map(|entry| entry.size);
                print_comment(out, comment, *move_number, None, size.unwrap_or_default())
            })?;
        }
        Ok(())
    }
}
