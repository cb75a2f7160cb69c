//! `okonomi lookup`.

use std::path::PathBuf;

use okonomi::api::{self, LookupReply, LookupRequest, Page, Sharing};
use okonomi::{Board, Store};

use crate::failure::CommandResult;
use crate::output::Output;
use crate::peers::{PeerArgs, Question};
use crate::shared::listing::{
    print_comment, print_matches, print_more_comments, print_moves, print_trend, print_value,
};
use crate::shared::position::PositionArgs;

/// Find a position: its next moves, win rates, comments and games
#[derive(Debug, clap::Args)]
#[command(mut_arg("limit", |arg| arg.help("List this many comments and this many matches [default: 20]")))]
#[command(mut_arg("offset", |arg| arg.help("Pass over this many of each first [default: 0]")))]
#[command(after_help = "\
Examples:
  okonomi lookup go.okonomi --moves \"Q16 D4\"
  okonomi lookup go.okonomi --moves E5 --size 9 --to-play W
  okonomi lookup go.okonomi --board diagram.txt --since 2016 --min-rank 7p
  okonomi lookup go.okonomi --moves \"Q16 D4\" --by-year --sort newest
  okonomi lookup go.okonomi --sgf game.sgf --move 12 --json
  okonomi lookup --moves Q16 --peer http://127.0.0.1:1919")]
pub struct Args {
    /// The store's folder; with --peer it may be left out
    #[arg(required_unless_present = "peer")]
    store: Option<PathBuf>,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    request: LookupRequest,
    #[command(flatten)]
    peers: PeerArgs,
}

impl Args {
    pub fn run(mut self, out: &mut Output) -> CommandResult {
        let store = self.store.map(Store::open).transpose()?;
        let position = self.position.resolve(store.as_ref(), &self.request.filters.to_filter())?;
        self.request.position.board = Some(position);
        let lookup = Lookup { request: self.request, board: position.board };
        self.peers.run(out, store.as_ref(), &lookup)
    }
}

struct Lookup {
    request: LookupRequest,
    board: Board,
}

impl Question for Lookup {
    type Request = LookupRequest;
    type Reply = LookupReply;
    const ROUTE: &str = "lookup";

    fn page(&self) -> Page {
        self.request.page
    }

    fn request(&self, page: Page, sharing: Sharing) -> LookupRequest {
        let mut request = self.request.clone();
        request.page = page;
        request.filters.exact |= sharing.exact;
        request.sharing = sharing;
        request
    }

    fn ask_locally(store: &Store, request: &LookupRequest) -> okonomi::Result<LookupReply> {
        api::lookup(store, request)
    }

    fn accept(&self, reply: LookupReply) -> Result<LookupReply, String> {
        reply.nonsense(&self.board, self.page()).map_or(Ok(reply), Err)
    }

    fn print_counts(&self, out: &mut Output, found: &LookupReply) -> CommandResult {
        print_moves(out, &self.board, found.counts, &found.moves)?;
        print_trend(out, self.board.size(), found.years.as_deref(), &found.moves, &found.move_years)
    }

    fn print_lists(&self, out: &mut Output, found: &LookupReply, rest: &LookupReply) -> CommandResult {
        found.values.iter().try_for_each(|value| print_value(out, value))?;
        found.comments.iter().try_for_each(|comment| print_comment(out, comment, self.board.size()))?;
        if found.more_comments {
            print_more_comments(out, self.page(), found.next_offset)?;
        }
        print_matches(out, &rest.matches, self.page().offset(), rest.counts.occurrences)
    }
}
