//! Finding the record that a print now leads to.

use std::collections::HashSet;

use super::{Fate, FateKind};
use crate::store::copies::are_apart;
use crate::store::records::{FileRecord, Stamp};
use crate::store::{GameId, Result, Store};

/// The record that takes on what was done to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub id: GameId,
    /// When it came from the other's file. It is 0 if it is only a copy, whose facts correct nothing.
    pub corrected: Stamp,
    /// Whether it is the other record, or a version of that.
    pub is_version: bool,
}

impl Store {
    /// The records that have a print, in no order.
    pub(crate) fn all_with_print(&self, print: u64) -> impl Iterator<Item = Result<GameId>> {
        let has_it = move |id: GameId| match self.current_game(id)? {
            Some(record) if record.print()? == print => Ok(Some(id)),
            _ => Ok(None),
        };
        self.nominated_games(print).flatten().filter_map(move |id| id.and_then(has_it).transpose())
    }

    pub(crate) fn with_print(&self, print: u64) -> Result<Option<GameId>> {
        self.all_with_print(print).next().transpose()
    }

    /// Follows a print through the versions that have taken its place. Gives the last one's print, and its record
    /// if that is still there.
    pub(crate) fn last_version(&self, mut print: u64) -> Result<(u64, Option<GameId>)> {
        let fates = self.fates()?;
        // The bound is for a circle, which no writer makes.
        for _ in 0..=fates.0.len() {
            if let Some(id) = self.with_print(print)? {
                return Ok((print, Some(id)));
            }
            let Some(heir) = fates.get(print).and_then(|fate| fate.heir) else { break };
            print = heir;
        }
        Ok((print, None))
    }

    /// The record with a print, or else its last version, or else another record of its game.
    pub(crate) fn home_of(&self, print: u64) -> Result<Option<Home>> {
        let fates = self.fates()?;
        let mut next = Some(print);
        let mut passed = HashSet::new();
        while let Some(print) = next.filter(|&print| passed.insert(print)) {
            let is_version = passed.len() == 1;
            let (last, record) = self.last_version(print)?;
            if let Some(id) = record {
                return Ok(Some(Home {
                    id,
                    corrected: if is_version { fates.arrival(last) } else { 0 },
                    is_version,
                }));
            }
            let Some(fate) = fates.get(last) else { break };
            if let Some(home) = self.home_by_outline(fate)? {
                return Ok(Some(home));
            }
            next = fate.estate.as_ref().and_then(|estate| estate.mate);
        }
        Ok(None)
    }

    /// Whether the game of a print has been removed on purpose, and has no record left.
    pub(crate) fn has_removed(&self, print: u64) -> Result<bool> {
        let last = self.fates()?.get(self.last_version(print)?.0);
        Ok(last.is_some_and(|fate| fate.kind == FateKind::Removed) && self.home_of(print)?.is_none())
    }

    /// A record of the game of one that has left. If its file has the same name, it is the new version of that one.
    pub(super) fn home_by_outline(&self, fate: &Fate) -> Result<Option<Home>> {
        let Some(estate) = &fate.estate else { return Ok(None) };
        let Some((Some(game), file)) = estate.outline.as_ref().map(|(outline, file)| (outline.game(), *file))
        else {
            return Ok(None);
        };
        for lead in self.games_with(&game)? {
            if are_apart(&estate.splits, self.splits_of(lead)?) {
                continue;
            }
            for id in self.records_of(lead)? {
                if self.live_game(id)?.origin()?.file.map(FileRecord::key_of) == Some(file) {
                    return Ok(Some(Home { id, corrected: fate.stamp, is_version: true }));
                }
            }
            return Ok(Some(Home { id: lead, corrected: 0, is_version: false }));
        }
        Ok(None)
    }
}
