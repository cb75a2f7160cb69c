//! The edits that a segment makes to earlier games, and the logs of edited games.

use super::{Segment, end_to_end};
use crate::engine::{Fields, Result, StorageError};
use crate::store::GameId;
use crate::store::records::{EditLog, EditRow, GameRow};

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

    /// The bytes that its logs take.
    pub fn logs_len(&self) -> usize {
        self.logs.len()
    }

    /// Every log with its offset and its game. Nothing follows an error.
    pub fn logs(&self) -> impl Iterator<Item = Result<(usize, (GameId, EditLog))>> {
        end_to_end(self.logs, |offset| self.log_at(offset))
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
