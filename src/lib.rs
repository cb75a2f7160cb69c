//! An embedded store for game positions.

pub mod cards;
mod engine;
mod go;
#[cfg(feature = "sgf")]
pub mod sgf;
mod store;

pub use engine::{StorageError, StorageErrorKind};
pub use go::*;
pub use store::*;

/// Hooks for this project's own tests and fuzzers. Not part of the stable API.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::engine::{Map, NewFile, OsVfs, Vfs, mend_checksums};
}
