//! Changing a store.

mod aliases;
mod combine;
mod comments;
mod conflict;
mod edits;
mod fingerprints;
mod known_comments;
mod merge;
mod merge_report;
mod options;
mod shared_folder;
mod skip;
mod state;
mod values;
mod writer;

pub use conflict::{Conflict, Disputed};
pub use merge_report::{MergeReport, MovedIds};
pub use options::Options;
pub use skip::Skip;
pub(crate) use state::State;
pub use writer::Writer;
