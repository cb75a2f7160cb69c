//! Go records on the engine: writing, looking up, filtering and searching.

pub(crate) mod build;
mod check;
mod comment;
mod edit;
mod error;
mod export;
mod filter;
mod ids;
mod layout;
mod origin;
mod read;
pub(crate) mod records;
mod sample;
mod search;
pub(crate) mod segment;
mod segment_filter;
mod stride;
mod tally;
mod write;

pub use check::*;
pub use comment::{Comment, CommentBody, CommentKind, CommentPlace};
pub use edit::Edit;
pub use error::{Error, ErrorKind, Result, SyncRefusal};
pub use export::{ExportReport, LeftOut};
pub use filter::Filter;
pub use ids::{CommentId, GameId, GameIds, NodeId};
pub(crate) use layout::Layout;
pub use layout::PositionIndex;
pub use origin::Origin;
pub use read::*;
pub use sample::{Sample, Sampler};
pub use search::*;
pub use stride::Stride;
pub use write::*;
