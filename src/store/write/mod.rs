//! Changing a store.

mod combine;
mod known_comments;
mod memtable;
mod merge;
mod options;
mod skip;
mod state;
mod values;
mod writer;

pub use merge::{MergeReport, MovedIds};
pub use options::Options;
pub use skip::Skip;
#[cfg(feature = "sgf")]
pub(crate) use state::State;
pub use writer::Writer;
