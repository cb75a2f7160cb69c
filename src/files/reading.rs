//! Holding the games of one file against those that the store has from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Borrowed, FileName, FileRecord, FileState, ImportEvent, Problem, Reach, Recognised, Sink};
use crate::games::{Origin, Prepared, Search, Skip, StoredGame};
use crate::go::{GameNode, Property};
use crate::identity::{Fate, FateKind};
use crate::sgf::Extent;
use crate::store::{GameId, Result, Store, stamp_after};

/// A game that a file had before the import.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub id: GameId,
    pub print: u64,
    pub place: u32,
    pub tie: Tie,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// It came from the file.
    Own,
    /// It came from another file.
    Borrowed,
    /// It came from some file of this name, so it gives way only to a version of itself.
    Namesake,
}

pub(super) struct Reading {
    file: Arc<FileName>,
    known: Recognised,
    record: FileRecord,
    /// The games that it had and has not been found to have, by print, place and id.
    missing: BTreeMap<(u64, u32, GameId), Held>,
    /// The games that it had in each place.
    places: BTreeMap<u32, Vec<GameId>>,
    /// The whole games that it has now, with their places, but for those that have only moved.
    present: Vec<Present>,
    added: u64,
    is_whole: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Present {
    pub id: GameId,
    pub place: u32,
    pub is_new: bool,
}

/// A file that has lost some games.
pub(super) struct ChangedFile {
    pub missing: Vec<Held>,
    pub present: Vec<Present>,
    /// Whether a game may go that has no new version.
    pub may_leave: bool,
}

impl Sink<'_> {
    pub fn open(&mut self, file: Arc<FileName>, hash: Option<u64>, mut known: Recognised) -> Result<Reading> {
        let follows = self.rules.skip != Skip::None || self.rules.reach > Reach::Versions;
        if known.is_renamed && self.seen[known.files[0]] {
            known = Recognised::default();
        }
        known.has_same_bytes &= self.rules.encoding.is_none();
        let state = hash.map_or(FileState::Unread, FileState::Read);
        let record = FileRecord { state, ..FileRecord::gone(FileRecord::key_of(file.stored_label())) };
        let (missing, places, present, added) = Default::default();
        let mut reading = Reading { file, known, record, missing, places, present, added, is_whole: true };
        for held in if follows { self.held_by(&reading)? } else { Vec::new() } {
            reading.missing.entry((held.print, held.place, held.id)).or_insert(held);
            reading.places.entry(held.place).or_default().push(held.id);
        }
        reading.known.files.iter().for_each(|&file| self.seen[file] = true);
        Ok(reading)
    }

    fn held_by(&self, reading: &Reading) -> Result<Vec<Held>> {
        let store = self.known.store;
        let mut held = Vec::new();
        for &file in &reading.known.files {
            for id in self.known.games_of(file) {
                held.push(Held::new(store.live_game(id)?, Tie::Own)?);
            }
            for &Borrowed { place, print } in self.known.borrowed(file) {
                held.extend(store.with_print(print)?.map(|id| Held { id, print, place, tie: Tie::Borrowed }));
            }
        }
        let mut namesakes = Vec::new();
        for id in self.known.strays(reading.file.stored_label()) {
            let record = store.live_game(id)?;
            if record.origin()?.source == self.rules.source.as_deref() {
                namesakes.push(Held::new(record, Tie::Namesake)?);
            }
        }
        // A stream has only its name to go by. That will do, unless two games show that several files have had it.
        namesakes.sort_by_key(|held| held.place);
        let is_one_file =
            namesakes.windows(2).all(|two| two[0].place != two[1].place || two[0].print == two[1].print);
        let tie = if reading.file.folder().is_none() && is_one_file { Tie::Own } else { Tie::Namesake };
        held.extend(namesakes.into_iter().map(|held| Held { tie, ..held }));
        Ok(held)
    }

    /// Gives the record that is this very game, unless it is left out.
    pub fn take_game(
        &mut self,
        reading: &mut Reading,
        place: u32,
        game: &Prepared,
        extent: Extent,
        source: Option<&str>,
    ) -> Result<Option<GameId>> {
        let print = game.identity_hash;
        reading.is_whole &= extent == Extent::Whole;
        let stored = match reading.identical(self.known.store, game, place)? {
            None if self.rules.skip != Skip::None => self.state.like_of(game, Search::Original)?,
            held => held,
        };
        if let Some(id) = stored {
            self.keep(reading, place, id, print)?;
            reading.present.pop_if(|last| last.place == place && extent != Extent::Whole);
        } else if extent == Extent::CutOff && self.is_start_of_one(reading, place, game)? {
            self.report.duplicates += 1;
        } else if !self.leave_out(reading, place, print)? {
            let origin =
                reading.file.origin(place, self.rules.source.as_deref().or(source).or(self.folder_source));
            let (id, _) = self.state.add(game, origin)?;
            if let Some(fate) = self.known.store.fates()?.get(print) {
                self.state.note_arrival(self.known.store, print, stamp_after(fate.stamp))?;
            }
            self.report.games += 1;
            self.report.nodes += u64::from(game.node_count());
            reading.record.own_games = reading.record.own_games.saturating_add(1);
            reading.added += 1;
            if extent == Extent::Whole && !reading.places.is_empty() {
                reading.present.push(Present { id, place, is_new: true });
            }
            return Ok(Some(id));
        }
        Ok(stored)
    }

    /// Lets a stored record stand for the game in a place, which has this print.
    fn keep(&mut self, reading: &mut Reading, place: u32, id: GameId, print: u64) -> Result<()> {
        self.report.duplicates += 1;
        let store = self.known.store;
        let record = (id < self.first_new).then(|| store.live_game(id)).transpose()?;
        let print = record.map_or(Ok(print), StoredGame::print)?;
        let held = reading.take(print, id, place);
        if !reading.places.is_empty() && held.is_none_or(|held| held.place == place) {
            reading.present.push(Present { id, place, is_new: held.is_none() });
        }
        let Some(old) = record.map(StoredGame::origin).transpose()? else {
            return self.borrow(reading, place, id, print);
        };
        let new = reading.file.origin(place, old.source);
        // A game that has no folder becomes that of a file with its name, and so does one that has lost its file's name.
        let is_stray = old.folder.is_none()
            && new.folder.is_some()
            && old.file.is_none_or(|file| new.file == Some(file));
        let is_own = is_stray || held.is_some_and(|held| held.tie != Tie::Borrowed);
        if !(is_own && self.kept.insert(id)) {
            return self.borrow(reading, place, id, print);
        }
        reading.record.own_games = reading.record.own_games.saturating_add(1);
        if new == old { Ok(()) } else { self.state.relabel(id, new) }
    }

    fn borrow(&mut self, reading: &mut Reading, place: u32, id: GameId, print: u64) -> Result<()> {
        reading.record.borrowed.push(Borrowed { place, print });
        if reading.file.folder().is_none() && self.rules.reach > Reach::Versions {
            self.in_streams.entry(id).or_insert((Arc::clone(&reading.file), place));
        }
        Ok(())
    }

    /// Leaves out a game that the store has had, unless it has reason to come back. Says whether it did.
    fn leave_out(&mut self, reading: &mut Reading, place: u32, print: u64) -> Result<bool> {
        let store = self.known.store;
        let kind = store.fates()?.get(print).map_or(FateKind::Here, |fate| fate.kind);
        let is_unchanged = reading.known.has_same_bytes;
        let is_behind = kind == FateKind::Outdated || (kind == FateKind::Replaced && is_unchanged);
        let (last, version) = if is_behind { store.last_version(print)? } else { (print, None) };
        if let Some(id) = version {
            return self.keep(reading, place, id, last).map(|()| true);
        }
        let stays_out = match store.fates()?.get(last).map_or(FateKind::Here, |fate| fate.kind) {
            _ if self.rules.restore => false,
            FateKind::Removed => true,
            FateKind::Here | FateKind::Restored => {
                is_unchanged && self.rules.skip != Skip::None && reading.has_lost_the_game_at(self, place)
            }
            _ => is_unchanged,
        };
        if stays_out {
            if !kind.is_gone() {
                // An earlier release has removed it, and left no fate.
                self.state.add_fate(print, &Fate::new(FateKind::Removed, stamp_after(0)))?;
            }
            self.report.left_out += 1;
            reading.record.borrowed.push(Borrowed { place, print });
        }
        Ok(stays_out)
    }

    /// Whether a game that is cut off says nothing beyond one that the file had in its place.
    fn is_start_of_one(&self, reading: &Reading, place: u32, game: &Prepared) -> Result<bool> {
        let Some(start) = game.bytes.decode(false) else { return Ok(false) };
        for &id in reading.places.get(&place).into_iter().flatten() {
            let whole = self.known.store.game(id)?;
            if start.node_count() <= whole.node_count() && start.nodes().zip(whole.nodes()).all(adds_nothing)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn close(&mut self, mut reading: Reading) -> Result<()> {
        if reading.added > 0 && self.rules.reach == Reach::Folders {
            (self.observer)(ImportEvent::Added { file: reading.file.stored_label(), games: reading.added });
        }
        let missing: Vec<_> = reading.missing.into_values().collect();
        let may_leave = reading.is_whole && self.rules.reach > Reach::Versions;
        if !reading.is_whole {
            reading.record.state = FileState::Unread;
            let borrowed = missing.iter().filter(|held| held.tie == Tie::Borrowed);
            reading
                .record
                .borrowed
                .extend(borrowed.map(|held| Borrowed { place: held.place, print: held.print }));
            if self.rules.reach > Reach::Versions && !missing.is_empty() {
                let cause = "the file was not read whole, so none of its stored games is removed".to_owned();
                self.tell(Problem::warning(reading.file.shown(), cause));
            }
        }
        for held in missing.iter().filter(|held| held.tie == Tie::Own && !may_leave) {
            self.move_to(&reading.file, held.id)?;
        }
        self.record_file(&reading.file, reading.record, &reading.known)?;
        if !missing.is_empty() {
            self.changes.push(ChangedFile { missing, present: reading.present, may_leave });
        }
        Ok(())
    }

    /// Takes a file whose bytes the store knows, perhaps under another name.
    pub fn settle(&mut self, file: &FileName, known: &Recognised) -> Result<()> {
        let old = known.files[0];
        let is_second = std::mem::replace(&mut self.seen[old], true);
        *if known.is_renamed { &mut self.report.renamed } else { &mut self.report.unchanged } += 1;
        if known.is_renamed {
            // Of several files with the same bytes, there is no telling which it was.
            let from = self.known.label(old).filter(|_| !is_second);
            (self.observer)(ImportEvent::Renamed { from, to: file.stored_label() });
        }
        if !known.is_renamed && (is_second || !known.has_moved) {
            return Ok(());
        }
        let mut record =
            FileRecord { key: FileRecord::key_of(file.stored_label()), ..self.known.record(old) };
        for id in self.known.games_of(old) {
            if is_second {
                let held = Held::new(self.known.store.live_game(id)?, Tie::Borrowed)?;
                record.borrowed.push(Borrowed { place: held.place, print: held.print });
            } else {
                self.move_to(file, id)?;
            }
        }
        self.record_file(file, record, known)
    }

    /// Gives a game the name that its file has now.
    fn move_to(&mut self, file: &FileName, id: GameId) -> Result<()> {
        let old = self.known.store.live_game(id)?.origin()?;
        let new = Origin { index: old.index, ..file.origin(0, old.source) };
        if new == old { Ok(()) } else { self.state.relabel(id, new) }
    }

    /// Writes a file's record unless the store has the same, and forgets any other names that the file had.
    fn record_file(&mut self, file: &FileName, mut record: FileRecord, known: &Recognised) -> Result<()> {
        let Some(folder) = file.folder() else { return Ok(()) };
        record.borrowed.sort_unstable();
        record.path = if record.borrowed.is_empty() { "" } else { file.stored_label() }.to_owned();
        let mut is_stored = false;
        for &old in &known.files {
            let old_folder = self.known.folder(old).stored;
            let old = self.known.record(old);
            is_stored |= (old_folder, &old) == (folder, &record);
            if (old_folder, old.key) != (folder, record.key) {
                self.state.add_file(old_folder, &FileRecord::gone(old.key))?;
            }
        }
        if is_stored { Ok(()) } else { self.state.add_file(folder, &record) }
    }
}

impl Held {
    pub fn new(record: StoredGame<'_>, tie: Tie) -> Result<Self> {
        Ok(Self { id: record.id(), print: record.print()?, place: record.row.index(), tie })
    }
}

impl Reading {
    /// Notes that a game of it could not be read.
    pub fn spoilt(self) -> Self {
        Self { is_whole: false, ..self }
    }

    /// The missing games with a print, from this place on and then from the start.
    fn with_print(&self, print: u64, place: u32) -> impl Iterator<Item = Held> {
        let here = (print, place, GameId(0));
        let later = self.missing.range(here..=(print, u32::MAX, GameId(u64::MAX)));
        later.chain(self.missing.range((print, 0, GameId(0))..here)).map(|(_, &held)| held)
    }

    fn identical(&self, store: &Store, game: &Prepared, place: u32) -> Result<Option<GameId>> {
        for held in self.with_print(game.identity_hash, place) {
            if store.live_game(held.id)?.is_or_was(&game.bytes)? {
                return Ok(Some(held.id));
            }
        }
        Ok(None)
    }

    /// Notes that a missing game has been found.
    fn take(&mut self, print: u64, id: GameId, place: u32) -> Option<Held> {
        let held = self.with_print(print, place).find(|held| held.id == id)?;
        self.missing.remove(&(print, held.place, id))
    }

    /// Whether the file had a game in this place when it was last read, which the store no longer has. The same bytes
    /// may have more games now, since an earlier release took a tree for one.
    fn has_lost_the_game_at(&self, sink: &Sink<'_>, place: u32) -> bool {
        let has_borrowed =
            |&file: &usize| sink.known.borrowed(file).binary_search_by_key(&place, |it| it.place).is_ok();
        let had_place = |&file: &usize| (place as usize) < sink.known.places(file);
        self.known.files.iter().any(had_place)
            && !self.places.contains_key(&place)
            && !self.known.files.iter().any(has_borrowed)
    }
}

/// Whether a node has no move, setup or text beyond another's. A value may have lost its end.
fn adds_nothing((cut, whole): (GameNode<'_>, GameNode<'_>)) -> bool {
    let is_start =
        |property: &Property| whole.values(property.name()).concat().starts_with(&property.values().concat());
    let setup: Vec<_> = whole.setup().collect();
    cut.played().is_none_or(|played| whole.played() == Some(played))
        && cut.properties().iter().all(is_start)
        && cut.setup().all(|stone| setup.contains(&stone))
}
