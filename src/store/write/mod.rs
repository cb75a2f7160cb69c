//! Changing a store.

#[cfg(feature = "sgf")]
mod import;
mod join;
mod known_notes;
mod memtable;
mod options;
mod skip;
mod state;
mod values;
mod writer;

#[cfg(feature = "sgf")]
pub use import::{Import, ImportEvent, ImportReport, Problem};
pub use join::{MergeReport, MovedIds};
pub use options::Options;
pub use skip::Skip;
pub use writer::Writer;
