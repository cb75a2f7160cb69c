//! The bytes of each kind of record, as FORMAT.md gives them. Each file encodes and decodes one kind.

mod added_comment;
mod alias;
mod busy;
mod edit;
mod file_record;
mod game_row;
mod gap;
mod history;
mod meta;
mod move_record;
mod node_data;
mod pattern_block;
mod run;
pub(crate) mod sections;
mod stretch;
mod tree;
mod value;

pub(crate) use added_comment::{AddedComment, Owner, Place};
pub(crate) use alias::AliasRow;
pub(crate) use busy::{BUSY, BusyHeader, Counts, MOVE_COUNTS, Occurrence};
pub(crate) use edit::{EditLog, EditRow, EditedProperty};
#[cfg(feature = "sgf")]
pub(crate) use file_record::Borrowed;
pub(crate) use file_record::{FileRecord, FileState};
pub(crate) use game_row::{GameFields, GameRow, NameId, Names, date_code, date_of};
pub(crate) use gap::Gap;
pub(crate) use history::{History, Stamp, Version, stamp_after};
pub(crate) use meta::{CommentIds, LinkCounts, MAX_ROWS, Meta};
pub(crate) use move_record::{Link, MoveRecord};
pub(crate) use node_data::{DataPage, GameData};
pub(crate) use pattern_block::{
    Block, BlockRow, Change, GROUP, LANES, LATE, NEVER, Plane, Timeline, lanes_with,
};
pub(crate) use run::{Pointer, Run};
pub(crate) use stretch::{MAX_STRETCHES, Stretch};
pub(crate) use tree::{Details, GameBytes, MAX_TREE, Tree, TreeWriter};
pub(crate) use value::{Subject, ValueCounts, ValueEntry};
