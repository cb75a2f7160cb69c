//! The storage engine: checksummed containers, tables, sorted indexes, and a folder of immutable segments
//! under one manifest. It knows nothing of what the records mean.

mod blocks;
mod cancel;
mod container;
mod container_writer;
mod error;
mod fields;
mod file_names;
mod folder;
mod index;
mod intervals;
mod layout;
mod manifest;
mod parallel;
mod rescue;
mod sorter;
mod spool;
mod staged;
mod staged_store;
#[cfg(test)]
mod tests;
mod unfinished_file;
mod vfs;

pub use cancel::Cancel;
pub(crate) use cancel::require_wanted;
#[cfg(all(feature = "internals", debug_assertions))]
pub use container::reads_on_this_thread;
pub(crate) use container::{Container, Section, SoundSection, partition_point};
pub(crate) use container_writer::{ContainerWriter, random_id, write_atomically};
pub(crate) use error::{Result, flatten_result};
pub use error::{StorageError, StorageErrorKind};
pub(crate) use fields::{Fields, Put};
pub(crate) use file_names::SegmentName;
pub(crate) use folder::{Folder, NewSegment};
#[cfg(any(test, feature = "internals"))]
pub use index::probes_on_this_thread;
pub(crate) use index::{Candidates, Index, IndexWriter, KeyBits, Seek};
pub(crate) use intervals::{Intervals, IntervalsWriter};
#[cfg(feature = "internals")]
pub use layout::mend_checksums;
pub(crate) use layout::{FORMAT_VERSION, Kind, Need, SectionName};
pub(crate) use manifest::{
    Manifest, SegmentRef, next_to_combine, open_segment, open_snapshot, segment_names,
};
pub(crate) use parallel::{available_threads, pipeline, share_out};
pub(crate) use rescue::rescue_segment;
pub(crate) use sorter::{Bucket, Entry, Sorter};
pub(crate) use spool::{Spool, Spooled};
pub use staged::Staged;
#[cfg(feature = "sgf")]
pub(crate) use staged::parent_of;
pub(crate) use staged_store::StagedStore;
#[cfg(feature = "sgf")]
pub(crate) use staged_store::real_path;
pub(crate) use unfinished_file::FileMaker;
pub(crate) use vfs::{FileBytes, prefetch, sync_folder};
pub use vfs::{Map, NewFile, OsVfs, Vfs};
