//! What an imported file was, so that a sync need neither guess nor parse it again.

use std::sync::Arc;

use crate::engine::{Fields, Put, Result, flatten_result};
use crate::games::NameId;
use crate::go::mix;
use crate::store::{GameId, Segment, Store, sections};

/// The games that came from a file name it and its folder in their own rows. This has the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileRecord {
    /// A hash of its path below its folder. The newest record with a folder and a key wins.
    pub key: u64,
    pub state: FileState,
    /// How many stored games came from it, each in its present place.
    pub own_games: u32,
    /// Its other games, in order of place: those that the store has from elsewhere, or has left out.
    pub borrowed: Vec<Borrowed>,
    /// Its path, if it has borrowed games. Otherwise it is empty, and leaves the store with the file's games.
    pub path: String,
}

/// A game of a file that no stored game came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Borrowed {
    /// The place in the file.
    pub place: u32,
    pub print: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileState {
    /// It has left its folder.
    Gone,
    /// The store may lack some of what it holds, so a sync must read it.
    Unread,
    /// It was read whole, and its bytes had this hash.
    Read(u64),
}

impl FileRecord {
    pub fn key_of(path: &str) -> u64 {
        path.bytes().fold(path.len() as u64, |key, byte| mix(key.wrapping_add(byte.into())))
    }

    /// The record that says that a file has left its folder.
    #[cfg(feature = "sgf")]
    pub fn gone(key: u64) -> Self {
        Self { key, state: FileState::Gone, own_games: 0, borrowed: Vec::new(), path: String::new() }
    }

    pub fn encode(&self, folder: NameId) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(32);
        bytes.put_count(folder.0 as usize);
        bytes.put_u64(self.key);
        match self.state {
            FileState::Gone => bytes.push(0),
            FileState::Unread => bytes.push(1),
            FileState::Read(hash) => {
                bytes.push(2);
                bytes.put_u64(hash);
            }
        }
        bytes.put_count(self.own_games as usize);
        bytes.put_count(self.borrowed.len());
        for borrowed in &self.borrowed {
            bytes.put_u32(borrowed.place);
            bytes.put_u64(borrowed.print);
            bytes.push(2);
        }
        if !self.borrowed.is_empty() {
            bytes.put_counted(self.path.as_bytes());
        }
        bytes
    }

    /// Takes a record, and the name of its folder, off the front of some fields. Version 2 names borrowed games by
    /// their ids, whose prints `print_of` gives unless they are gone.
    pub fn decode(
        fields: &mut Fields<'_>,
        print_of: impl Fn(GameId) -> Option<u64>,
    ) -> Option<(NameId, Self)> {
        let folder = NameId(fields.count()?.try_into().ok()?);
        let key = fields.u64()?;
        let mut state = match fields.u8()? {
            0 => FileState::Gone,
            1 => FileState::Unread,
            2 => FileState::Read(fields.u64()?),
            _ => return None,
        };
        let own_games = fields.count()?.try_into().ok()?;
        let mut borrowed = Vec::new();
        let count = fields.count()?;
        for _ in 0..count {
            let place = fields.u32()?;
            let print = match (fields.u64()?, fields.u8()?) {
                (print, 2) => Some(print),
                (id, 0) => print_of(GameId(id)),
                // The file's record was removed for the sake of a fuller one, so the store lacks it.
                (id, _) => {
                    state = FileState::Unread;
                    print_of(GameId(id))
                }
            };
            borrowed.extend(print.map(|print| Borrowed { place, print }));
        }
        let path = if count == 0 { "" } else { fields.text()? };
        Some((folder, Self { key, state, own_games, borrowed, path: path.to_owned() }))
    }
}

impl Segment {
    /// The folder with the number that a game's row gives.
    pub fn folder(&self, number: u16) -> Result<Option<&str>> {
        let Some(row) = usize::from(number).checked_sub(1) else { return Ok(None) };
        self.name(NameId(u32::from_le_bytes(*self.file.row(self.folders, row)?)))
    }

    /// Its records of files, oldest first, each with its folder. Nothing follows an error.
    /// `print_of` is for [`FileRecord::decode`].
    pub fn file_records(
        &self,
        print_of: impl Fn(GameId) -> Option<u64>,
    ) -> impl Iterator<Item = Result<(&str, FileRecord)>> {
        let section = self.file.section(sections::FILES);
        flatten_result(self.file.whole(section).map(|bytes| {
            let mut fields = Fields(bytes);
            std::iter::from_fn(move || {
                let offset = bytes.len() - fields.0.len();
                let damaged = || self.file.damaged(section, offset, "the record of a file makes no sense");
                let record = (!fields.is_empty()).then(|| {
                    let (folder, record) = FileRecord::decode(&mut fields, &print_of).ok_or_else(damaged)?;
                    Ok((self.name(folder)?.ok_or_else(damaged)?, record))
                })?;
                if record.is_err() {
                    fields = Fields(&[]);
                }
                Some(record)
            })
        }))
    }
}

impl Store {
    /// The records of files in some of its segments, oldest first, each with its folder. Of those with one folder
    /// and one key, the last holds.
    pub(crate) fn file_records<'a>(
        &'a self,
        segments: &'a [Arc<Segment>],
    ) -> impl Iterator<Item = Result<(&'a str, FileRecord)>> {
        segments
            .iter()
            .flat_map(|segment| segment.file_records(|id| self.current_game(id).ok()??.print().ok()))
    }
}
