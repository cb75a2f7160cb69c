//! The boards of a segment and the indexes of its positions and patterns, and finding a board in them.

mod boards;
mod build;
mod busy;
mod find;
mod occurrences;
mod pattern_block;
mod pattern_index;
mod tally;
mod thin;
mod timeline;

pub use find::Found;

pub(crate) use self::{
    boards::*, build::*, busy::*, occurrences::*, pattern_block::*, pattern_index::*, tally::*, thin::*,
    timeline::*,
};
