//! The storage engine: checksummed containers, tables, sorted indexes, and a folder of immutable segments
//! under one manifest. It knows nothing of what the records mean.

mod bucket;
mod checked;
mod container;
mod container_writer;
mod error;
mod fields;
mod file_names;
mod folder;
mod index;
mod index_writer;
mod intervals;
mod layout;
mod manifest;
mod map;
mod parallel;
#[cfg(any(test, feature = "internals"))]
mod probes;
mod read_ahead;
mod rescue;
mod sorter;
mod spool;
mod staged_store;
#[cfg(test)]
mod tests;
mod tiers;
mod unfinished_file;
mod vfs;

pub(crate) use bucket::{Bucket, Entry};
pub(crate) use container::{Container, Section, SoundSection, partition_point};
pub(crate) use container_writer::{ContainerWriter, write_atomically};
pub(crate) use container_writer::{parent_of, random_id, temporary_beside};
pub(crate) use error::{Result, flatten_result};
pub use error::{StorageError, StorageErrorKind};
pub(crate) use fields::{Fields, Put};
pub(crate) use file_names::SegmentName;
pub(crate) use folder::{Folder, NewSegment};
pub(crate) use index::{Candidates, Index, Seek};
pub(crate) use index_writer::{IndexWriter, KeyBits};
pub(crate) use intervals::{Intervals, IntervalsWriter};
#[cfg(feature = "internals")]
pub use layout::mend_checksums;
pub(crate) use layout::{FORMAT_VERSION, Kind, Need, SectionName};
pub(crate) use manifest::{Manifest, SegmentRef, open_segment, open_snapshot, segment_names};
pub use map::Map;
pub(crate) use map::{FileBytes, prefetch};
#[cfg(feature = "sgf")]
pub(crate) use parallel::Pipeline;
pub(crate) use parallel::{available_threads, pipeline, share_out};
#[cfg(any(test, feature = "internals"))]
pub use probes::probes_on_this_thread;
pub(crate) use rescue::rescue_segment;
pub(crate) use sorter::Sorter;
pub(crate) use spool::{Spool, Spooled};
pub(crate) use staged_store::StagedStore;
#[cfg(feature = "sgf")]
pub(crate) use staged_store::real_path;
pub(crate) use tiers::next_to_combine;
pub(crate) use unfinished_file::FileMaker;
pub(crate) use vfs::sync_folder;
pub use vfs::{NewFile, OsVfs, Vfs};
