//! Recording what each file of a folder was, and which stored games stand for its own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::names::FileName;
use crate::store::records::{Borrowed, FileRecord, FileState};
use crate::store::{FolderRecords, GameId, Result, State, Store};

pub(super) struct Recorder {
    /// The store as it was before the import.
    before: Store,
    /// Its records of the folders that have been met so far.
    known: HashMap<Arc<str>, FolderRecords>,
    /// The records of the files that have games yet to be decided on.
    drafts: BTreeMap<Arc<FileName>, FileRecord>,
}

impl Recorder {
    pub fn new(before: &Store) -> Self {
        Self { before: before.clone(), known: HashMap::new(), drafts: BTreeMap::new() }
    }

    pub fn open(&mut self, file: &Arc<FileName>, hash: Option<u64>) -> Result<()> {
        let Some(folder) = &file.folder else { return Ok(()) };
        if !self.known.contains_key(folder) {
            let records = self.before.file_records(|other| other == &**folder)?.pop_first();
            self.known.insert(Arc::clone(folder), records.map(|(_, records)| records).unwrap_or_default());
        }
        let state = hash.map_or(FileState::Unread, FileState::Read);
        let record = FileRecord { state, ..FileRecord::gone(FileRecord::key_of(&file.label)) };
        self.drafts.insert(Arc::clone(file), record);
        Ok(())
    }

    /// Notes that a file was not read whole.
    pub fn spoil(&mut self, file: &FileName) {
        if let Some(draft) = self.drafts.get_mut(file) {
            draft.state = FileState::Unread;
        }
    }

    /// Notes that a stored game came from a file, and is labelled with its present place there.
    pub fn own(&mut self, file: &FileName) {
        if let Some(draft) = self.drafts.get_mut(file) {
            draft.own_games = draft.own_games.saturating_add(1);
        }
    }

    /// Notes that a stored game stands for the one in a place of a file, and does not belong there itself.
    pub fn borrow(&mut self, file: &FileName, place: u32, id: GameId) {
        if let Some(draft) = self.drafts.get_mut(file) {
            draft.borrowed.push(Borrowed { place, game: id });
        }
    }

    /// Whether a game was in this place of a file before the import.
    pub fn was_in(&self, file: &FileName, place: u32, id: GameId) -> Result<bool> {
        let stored = if id < self.before.info().next_game { self.before.current_game(id)? } else { None };
        let origin = stored.map(|stored| stored.origin()).transpose()?;
        Ok(origin.is_some_and(|origin| origin == file.origin(place, origin.source)))
    }

    /// Notes that the files which relied on some games that have gone must be read again.
    pub fn reopen_borrowers(&self, state: &mut State, gone: &BTreeSet<GameId>) -> Result<()> {
        if gone.is_empty() {
            return Ok(());
        }
        for (folder, records) in self.before.file_records(|_| true)? {
            for record in records.into_values() {
                if record.borrowed.iter().any(|borrowed| gone.contains(&borrowed.game)) {
                    state.add_file(folder, &FileRecord { state: FileState::Unread, ..record })?;
                }
            }
        }
        Ok(())
    }

    /// Writes the records of the files so far, unless the store has the same.
    pub fn flush(&mut self, state: &mut State) -> Result<()> {
        while let Some((file, mut record)) = self.drafts.pop_first() {
            let Some(folder) = &file.folder else { continue };
            record.borrowed.sort_unstable();
            if !record.borrowed.is_empty() {
                record.path.clone_from(&file.label);
            }
            if self.known[folder].get(&record.key) != Some(&record) {
                state.add_file(folder, &record)?;
            }
        }
        Ok(())
    }
}
