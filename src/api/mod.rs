//! Pages and wire forms: what the command line, the HTTP server, its peers and Python share.
//!
//! A [`Request`] is read from named texts, as a query string has them, and is answered in JSON.
//!
//! ```
//! use okonomi::Store;
//! use okonomi::api::{Fields, Request};
//! # let folder = tempfile::tempdir()?;
//! # okonomi::internals::write_two_games(folder.path())?;
//!
//! let request = Request::read("lookup", Fields::parse("moves=Q16&since=2021")?)?;
//! assert!(request.answer(&Store::open(&folder)?)?.starts_with(r#"{"games":1,"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fields;
mod figures;
mod forms;
mod games;
mod names;
mod page;
mod peers;
mod position;
#[cfg(feature = "sgf")]
mod record;
mod reply;
mod request;
mod roster;
mod shape;
#[cfg(feature = "sgf")]
mod study;
mod sum;

pub use fields::{Fields, Given};
pub use figures::svg;
pub use forms::{MarkLine, checked, solved};
pub use games::{GameLine, PlaceRequest, ShowReply, show};
pub use names::{Names, PartialName, UnknownName, names, players};
pub use page::Page;
pub use peers::{Answer, PeersReply, Share, Sharing, add_up};
pub use position::{
    PositionRequest, Stones, area, moves_for, play_for, play_moves, read_moves, situation_for,
};
pub use reply::{
    BoardLine, Dated, ExploredLine, MatchLine, Reply, SimilarReply, ValueLine, explored, lookup, search,
    similar,
};
pub use request::{Cost, InfoReply, Request, info};
pub use roster::{MAX_ROSTER, RosterLine};
pub use shape::{Selection, Shape};
#[cfg(feature = "sgf")]
pub use study::{ReportReply, ReviewReply, TreeReply, report, review, tree};
pub use sum::Next;

pub(crate) use forms::PointOrPass;

use self::{fields::*, figures::*, page::*, position::*, roster::*, shape::*};
