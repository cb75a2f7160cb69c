//! Each query as one function from a request to a reply, both of them plain data.
//!
//! The command line, the HTTP server and its peers all use these, so a reply serialises to their JSON. A request
//! reads from JSON or from a query string, with each field under its option's name.
//!
//! ```
//! use okonomi::{Options, Store, Writer, api};
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! # let writer = Writer::open(folder, Options::new())?;
//! # writer.add(&okonomi::Game::new(okonomi::Size::STANDARD))?;
//! # writer.commit()?;
//!
//! let mut request = api::LookupRequest::default();
//! request.position.moves = Some("Q16 D4".to_owned());
//! request.filters.since = Some("2016".parse()?);
//! let reply = api::lookup(&Store::open(folder)?, &request)?;
//! println!("{} games: {}", reply.counts.games, serde_json::to_string(&reply)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod addable;
mod alias_list;
mod anchor;
mod cards;
mod comment;
mod comments;
mod diagram;
mod export;
mod fields;
mod filters;
pub(crate) mod forms;
mod game_ranges;
mod games;
mod info;
mod lookup;
mod lookup_json;
mod names;
mod page;
mod peers;
mod players;
mod position;
#[cfg(feature = "sgf")]
mod record;
#[cfg(feature = "sgf")]
mod review;
mod roster;
mod search;
mod show;
mod tree;

pub use addable::Addable;
pub use alias_list::read_aliases;
pub use anchor::Anchor;
pub use cards::{CheckReply, MistakeLine, SolveReply, StepLine};
pub use comment::{Body, CommentLine, MarkLine};
pub use comments::{CommentsReply, CommentsRequest, FoundCommentLine, comments};
pub use diagram::{DiagramReply, DiagramRequest, diagram};
pub use export::ExportRequest;
pub use fields::{FieldError, read_fields};
pub use filters::{Filters, GameFilters, Given, PropertyPart};
pub use game_ranges::GameRanges;
pub use games::{DedupeReply, DuplicateGroup, GameLine, GamesReply, GamesRequest, duplicates, games};
pub use info::{FaultLine, InfoReply, info};
pub use lookup::{Counts, LookupReply, LookupRequest, MatchLine, ValueLine, lookup};
pub use names::{Names, PartialName, UnknownName, names};
pub use page::Page;
pub use peers::{Answer, PeersReply, Share, add_up};
pub use players::{AliasesReply, PlayersReply, PlayersRequest, aliases, players};
pub use position::{
    ChildLine, PositionReply, PositionRequest, Stones, play_for, play_moves, position, read_moves,
};
#[cfg(feature = "sgf")]
pub use record::{NodeLine, RecordReply, RecordRequest, record};
#[cfg(feature = "sgf")]
pub use review::{ReviewReply, ReviewRequest, review, review_game};
pub use roster::{RosterLine, Sharing};
pub use search::{
    ContinuationLine, HitCommentLine, HitLine, SearchReply, SearchRequest, Sequel, search, search_until,
};
pub use show::{ShowReply, ShowRequest, show};
pub use tree::{TreeReply, TreeRequest, tree, tree_until};

#[cfg(feature = "sgf")]
use self::review::*;
use self::{page::*, position::*, roster::*};
