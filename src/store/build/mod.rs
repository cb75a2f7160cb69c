//! Writing one segment. Imports, merges, combined segments and compaction all go through the same builder.

mod boards;
mod builder;
mod busy;
mod comments;
mod edits;
mod names;
mod patterns;
mod prepare;
mod replay;
mod settings;
mod timeline;
mod values;

pub(crate) use builder::Builder;
pub(crate) use prepare::Prepared;
pub(crate) use replay::{BATCH, for_each_prepared};
pub(crate) use settings::Settings;
pub(crate) use timeline::MAX_CHANGES;
pub(crate) use values::ValueSupply;
