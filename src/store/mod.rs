//! Segments, commits and combining: the [`Store`] that reads, and the [`Writer`] that changes.

mod amendments;
mod builder;
mod check;
mod combine;
mod error;
mod history;
mod ids;
mod layout;
mod meta;
mod numbering;
mod options;
mod reports;
pub(crate) mod sections;
mod segment;
mod snapshot;
mod state;
mod version_1;
mod writer;

pub use error::{Error, ErrorKind, Result, SyncRefusal};
pub use history::{Conflict, Disputed};
pub use ids::{CommentId, GameId, GameIds, NodeId};
pub use layout::{PositionIndex, Stride};
pub use options::Options;
pub use reports::{Loss, Lost, MergeReport, MovedIds, SalvageReport};
pub use snapshot::{Store, StoreInfo};
pub use writer::Writer;

pub use crate::engine::{Cancel, StorageError, StorageErrorKind};

use self::combine::*;
pub(crate) use self::{
    amendments::*, builder::*, check::*, history::*, layout::*, meta::*, numbering::*, options::*,
    segment::*, snapshot::*, state::*,
};
