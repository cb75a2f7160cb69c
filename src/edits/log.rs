//! The rows that say that a game has been edited, and the log of its edited properties.

use std::collections::BTreeMap;

use byteorder::{ByteOrder, LE};

use crate::engine::{ContainerWriter, Fields, Put, Result, Sorter, Spool, StorageError};
use crate::games::GameRow;
use crate::go::{Game, Property, mix};
use crate::store::{GameId, History, Segment, Settings, Stamp, sections};

/// Names a game of an earlier segment, whose row this segment has anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EditRow {
    pub game: GameId,
    /// The winner is not the one that the summaries of the game's own segment count.
    pub changes_winner: bool,
    /// The root has a comment that the index of the game's own segment lacks.
    pub adds_comment: bool,
}

impl EditRow {
    pub const LEN: usize = 9;

    pub fn encode(self) -> [u8; Self::LEN] {
        let mut row = [u8::from(self.changes_winner) | u8::from(self.adds_comment) << 1; Self::LEN];
        row[..8].copy_from_slice(&self.game.0.to_le_bytes());
        row
    }

    #[inline]
    pub fn decode(&[game @ .., flags]: &[u8; Self::LEN]) -> Self {
        let game = GameId(u64::from_le_bytes(game));
        Self { game, changes_winner: flags & 1 != 0, adds_comment: flags & 2 != 0 }
    }
}

/// What is remembered of a game's edits for good. Until they are folded into its tree, a reader takes them from here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EditLog {
    /// The fingerprint of the game before its first edit, which is its print.
    pub original: u64,
    /// The properties that have been set or unset.
    pub properties: BTreeMap<String, EditedProperty>,
    /// Version 2 has the values in the tree alone.
    pub lacks_values: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct EditedProperty {
    pub history: History,
    /// None if it has been unset.
    pub values: Vec<String>,
    /// A [hash](EditedProperty::hash) of what the record's file says instead, by which a correction there is noticed.
    /// It is 0 if that is not known.
    pub base: u32,
}

impl EditedProperty {
    pub fn hash<'a>(values: impl IntoIterator<Item = &'a String>) -> u32 {
        let mut bytes = Vec::new();
        values.into_iter().for_each(|value| bytes.put_counted(value.as_bytes()));
        crc32fast::hash(&bytes).max(1)
    }
}

impl EditLog {
    /// The log of a game that has this fingerprint and has never been edited.
    pub fn new(original: u64) -> Self {
        Self { original, properties: BTreeMap::new(), lacks_values: false }
    }

    /// The key under which a game's log is indexed.
    pub fn key(game: GameId) -> u64 {
        mix(game.0)
    }

    /// Takes the edited properties off a game, to leave what no edit has touched.
    pub fn strip(&self, game: &mut Game) {
        for name in self.properties.keys() {
            game.set_game_property(name, &[]).expect("only a value needs a valid name");
        }
    }

    /// Makes the edits to a game.
    pub fn apply(&self, game: &mut Game) -> Option<()> {
        self.properties
            .iter()
            .try_for_each(|(name, edited)| game.set_game_property(name, &edited.values).ok())
    }

    /// When the last edit was made.
    pub fn newest(&self) -> Stamp {
        self.properties.values().map(|edited| edited.history.newest()).max().unwrap_or(0)
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        bytes.put_u64(self.original);
        bytes.push(0);
        for (name, edited) in &self.properties {
            bytes.put_counted(name.as_bytes());
            edited.history.encode(&mut bytes);
            bytes.put_u32(edited.base);
            bytes.put_count(edited.values.len());
            edited.values.iter().for_each(|value| bytes.put_counted(value.as_bytes()));
        }
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields(bytes);
        let mut log = Self { original: fields.u64()?, lacks_values: !fields.skip_zero(), ..Self::new(0) };
        while !fields.is_empty() {
            let name = Property::new(fields.text()?).ok()?.name().to_owned();
            let mut edited =
                EditedProperty { history: History::of(fields.rows()?), ..EditedProperty::default() };
            if !log.lacks_values {
                edited.base = fields.u32()?;
                for _ in 0..fields.count()? {
                    edited.values.push(fields.text()?.to_owned());
                }
            }
            log.properties.insert(name, edited);
        }
        Some(log)
    }
}

impl Segment {
    pub fn edit_count(&self) -> usize {
        self.edits.len() / EditRow::LEN
    }

    /// Its edits, in order of game.
    pub fn edits(&self) -> Result<impl Iterator<Item = EditRow>> {
        Ok(self.file.whole(self.edits)?.as_chunks().0.iter().map(EditRow::decode))
    }

    pub fn edit(&self, number: usize) -> Result<EditRow> {
        self.file.row(self.edits, number).map(EditRow::decode)
    }

    /// The row that an edit gives its game.
    #[inline]
    pub fn edited_row(&self, number: usize) -> Result<GameRow<'_>> {
        self.file.row(self.edited_rows, number).map(GameRow)
    }

    #[cold]
    pub fn damaged_edit(&self, number: usize, cause: &str) -> StorageError {
        self.file.damaged(self.edits, number.saturating_mul(EditRow::LEN), cause)
    }

    /// The log at an offset with its game, and where it ends.
    pub fn log_at(&self, offset: usize) -> Result<((GameId, EditLog), usize)> {
        let (record, end) = self.record_at(self.logs, offset)?;
        let mut fields = Fields(record);
        match fields.u64().map(GameId).zip(EditLog::decode(fields.0)) {
            Some(log) => Ok((log, end)),
            None => Err(self.file.damaged(self.logs, offset, "the log of a game's edits makes no sense")),
        }
    }

    /// The log of a game whose tree is in this segment, if it has been edited.
    pub fn log_of(&self, game: GameId) -> Result<Option<EditLog>> {
        for offset in self.logs_by_game.nominees(&self.file, EditLog::key(game)) {
            let ((owner, log), _) = self.log_at(offset? as usize)?;
            if owner == game {
                return Ok(Some(log));
            }
        }
        Ok(None)
    }
}

/// The bytes of a fingerprint and a row.
const DRAFT: usize = 8 + GameRow::LEN;

#[derive(Debug)]
pub(crate) struct EditsWriter {
    /// Each edit, with its place in `drafts`.
    pub edits: BTreeMap<GameId, (EditRow, u32)>,
    /// Each edited game's new fingerprint and row, in order of arrival.
    drafts: Spool,
    edited: Sorter,
    /// The fingerprints that the segment's own games had before their edits.
    pub originals: Sorter,
    pub logs: Spool,
    logs_by_game: Sorter,
}

impl EditsWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            edits: BTreeMap::new(),
            drafts: settings.spool(),
            edited: settings.sorter(256),
            originals: settings.sorter(256),
            logs: settings.spool(),
            logs_by_game: settings.sorter(256),
        }
    }

    pub fn add(&mut self, edit: EditRow, fingerprint: u64, row: &[u8; GameRow::LEN]) -> Result<()> {
        self.edits.insert(edit.game, (edit, (self.drafts.len() / DRAFT) as u32));
        self.drafts.write(&fingerprint.to_le_bytes())?;
        self.drafts.write(row)
    }

    pub fn add_log(&mut self, game: GameId, log: &EditLog) -> Result<()> {
        self.logs_by_game.push(EditLog::key(game), self.logs.len() as u32)?;
        let log = log.encode();
        self.logs.write(&(8 + log.len() as u32).to_le_bytes())?;
        self.logs.write(&game.0.to_le_bytes())?;
        self.logs.write(&log)
    }

    /// `games` is the number of the segment's own.
    pub fn finish(mut self, out: &mut ContainerWriter, games: u32, threads: usize) -> Result<()> {
        self.edits.values().try_for_each(|(edit, _)| out.write(&edit.encode()))?;
        out.end_section(sections::EDITS[0]);
        let drafts = self.drafts.close()?;
        for (number, &(_, place)) in (0..).zip(self.edits.values()) {
            let (fingerprint, row) = drafts[place as usize * DRAFT..][..DRAFT].split_at(8);
            self.edited.push(LE::read_u64(fingerprint), number)?;
            out.write(row)?;
        }
        out.end_section(sections::EDITS[1]);
        self.edited.finish(out, sections::EDITED, self.edits.len() as u64, threads)?;
        self.originals.finish(out, sections::ORIGINALS, games.into(), threads)?;
        let len = self.logs.len() as u64;
        self.logs.finish(out, sections::LOGS)?;
        self.logs_by_game.finish(out, sections::LOGS_BY_GAME, len, threads)
    }
}
