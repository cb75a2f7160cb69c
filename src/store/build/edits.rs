//! Writing a segment's edits of earlier games, and the logs of all its edited games.

use std::collections::BTreeMap;

use byteorder::{ByteOrder, LE};

use super::Settings;
use crate::engine::{ContainerWriter, Result, Sorter, Spool};
use crate::store::GameId;
use crate::store::records::{EditLog, EditRow, GameRow, sections};

/// The bytes of a fingerprint and a row.
const DRAFT: usize = 8 + GameRow::LEN;

#[derive(Debug)]
pub(super) struct EditsWriter {
    /// Each edit, with its place in `drafts`.
    pub edits: BTreeMap<GameId, (EditRow, u32)>,
    /// Each edited game's new fingerprint and row, in order of arrival.
    drafts: Spool,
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
            drafts: settings.spool(),
            edited: settings.sorter(256),
            originals: settings.sorter(256),
            logs: settings.spool(),
            logs_by_game: settings.sorter(256),
        }
    }

    pub fn logs_len(&self) -> usize {
        self.logs.len()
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
