//! Writing a segment's edits of earlier games, and the logs of all its edited games.

use std::collections::BTreeMap;

use super::Settings;
use crate::engine::{ContainerWriter, Result, Sorter, Spool};
use crate::store::GameId;
use crate::store::records::{EditLog, EditRow, GameRow, sections};

#[derive(Debug)]
pub(super) struct EditsWriter {
    /// Each edit with the game's new row and its new fingerprint.
    pub edits: BTreeMap<GameId, (EditRow, [u8; GameRow::LEN], u64)>,
    edited: Sorter,
    /// The fingerprints that the segment's own games had before their edits.
    pub originals: Sorter,
    logs: Spool,
    logs_by_game: Sorter,
}

impl EditsWriter {
    pub fn new(settings: &Settings) -> Self {
        Self {
            edits: BTreeMap::new(),
            edited: settings.sorter(256),
            originals: settings.sorter(256),
            logs: settings.spool(),
            logs_by_game: settings.sorter(256),
        }
    }

    pub fn logs_len(&self) -> usize {
        self.logs.len()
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
        for (number, (edit, _, fingerprint)) in (0..).zip(self.edits.values()) {
            out.write(&edit.encode())?;
            self.edited.push(*fingerprint, number)?;
        }
        out.end_section(sections::EDITS[0]);
        self.edits.values().try_for_each(|(_, row, _)| out.write(row))?;
        out.end_section(sections::EDITS[1]);
        self.edited.finish(out, sections::EDITED, self.edits.len() as u64, threads)?;
        self.originals.finish(out, sections::ORIGINALS, games.into(), threads)?;
        let len = self.logs.len() as u64;
        self.logs.finish(out, sections::LOGS)?;
        self.logs_by_game.finish(out, sections::LOGS_BY_GAME, len, threads)
    }
}
