//! What a store knows of the files that its games came from, and taking in what a file has now.
//!
//! Every import follows its files in one way. It holds each file's games against those that the store has from that
//! file, and when all are read it decides which of the old ones go. Its reach only says which may.

#[cfg(feature = "sgf")]
mod extras;
#[cfg(feature = "sgf")]
mod known;
#[cfg(feature = "sgf")]
mod leaving;
#[cfg(feature = "sgf")]
mod names;
#[cfg(feature = "sgf")]
mod reading;
mod record;
#[cfg(feature = "sgf")]
mod report;
#[cfg(feature = "sgf")]
mod sink;

#[cfg(feature = "sgf")]
pub use report::{ImportEvent, ImportReport, Problem};

#[cfg(feature = "sgf")]
use self::reading::*;
pub(crate) use self::record::*;
#[cfg(feature = "sgf")]
pub(crate) use self::{extras::*, known::*, names::*, report::*, sink::*};
