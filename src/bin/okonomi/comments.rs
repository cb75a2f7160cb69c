//! `okonomi comments`.

use std::path::PathBuf;

use okonomi::api::{CommentsRequest, FoundCommentLine};
use okonomi::{Size, Store};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::shared::listing::print_comment_at;
use crate::shared::listing::tell_names;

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
    request: CommentsRequest,
}

impl Args {
    pub fn run(self, out: &mut Output) -> CommandResult {
        let store = Store::open(&self.store)?;
        tell_names(&store, &self.request.filters.filters)?;
        for found in store.find_comments(&self.request.to_search()).take(self.limit.unwrap_or(usize::MAX)) {
            out.print_with(&FoundCommentLine::from(found?), |out, found| print(out, &store, found))?;
        }
        Ok(())
    }
}

fn print(out: &mut Output, store: &Store, found: &FoundCommentLine) -> CommandResult {
    let comment = &found.comment;
    let (Some(game), Some(node), Some(number)) = (comment.game, comment.node, found.move_number) else {
        // Only a node's comment has marks, which need the board's size.
        return print_comment_at(out, comment, "on a position", Size::default());
    };
    let place = format!("in game {game}, move {number} (node {node})");
    print_comment_at(out, comment, &place, store.entry(game)?.size)
}
