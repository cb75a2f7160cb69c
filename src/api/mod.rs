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
mod forms;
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
#[cfg(feature = "sgf")]
mod tree;

pub use addable::Addable;
pub use alias_list::read_aliases;
pub use anchor::Anchor;
pub use cards::*;
pub use comment::*;
pub use comments::*;
pub use diagram::*;
pub use export::*;
pub use fields::*;
pub use filters::*;
pub use game_ranges::GameRanges;
pub use games::*;
pub use info::*;
pub use lookup::*;
pub use names::*;
pub use page::Page;
pub use peers::*;
pub use players::*;
pub use position::*;
#[cfg(feature = "sgf")]
pub use record::*;
#[cfg(feature = "sgf")]
pub use review::*;
pub use roster::{RosterLine, Sharing};
pub use search::*;
pub use show::*;
#[cfg(feature = "sgf")]
pub use tree::*;
