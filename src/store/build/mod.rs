//! Writing one segment. Imports, merges and compaction all go through the same builder.

mod boards;
mod builder;
mod busy;
mod copy;
mod names;
mod patterns;
mod prepare;
mod timeline;
mod values;

pub(crate) use builder::{Builder, Settings};
pub(crate) use copy::{copy_segments, for_each_prepared};
pub(crate) use prepare::{Fingerprint, Prepared};
pub(crate) use timeline::MAX_CHANGES;
pub(crate) use values::ValueSupply;
