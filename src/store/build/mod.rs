//! Writing one segment. Imports, merges, combined segments and compaction all go through the same builder.

mod batches;
mod boards;
mod builder;
mod busy;
mod comments;
mod derived;
mod edits;
mod names;
mod node_data;
mod patterns;
mod positions;
mod prepare;
mod replay;
mod settings;
mod stretches;
mod thin;
mod timeline;
mod values;

pub(crate) use batches::for_each_game;
pub(crate) use builder::Builder;
pub(crate) use prepare::Prepared;
pub(crate) use replay::Replay;
pub(crate) use settings::Settings;
pub(crate) use stretches::Stretches;
pub(crate) use timeline::{MAX_CHANGES, TimelineWriter, timeline};
pub(crate) use values::ValueSupply;
