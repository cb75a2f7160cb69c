//! Changing a store.

mod aliases;
mod combine;
mod comments;
mod edits;
mod fingerprints;
#[cfg(feature = "sgf")]
mod heir;
mod known_comments;
mod merge;
mod options;
mod shared_folder;
mod skip;
mod state;
mod values;
mod writer;

#[cfg(feature = "sgf")]
pub(crate) use heir::Heir;
pub use merge::{MergeReport, MovedIds};
pub use options::Options;
pub use skip::Skip;
pub(crate) use state::State;
pub use writer::Writer;
