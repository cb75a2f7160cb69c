//! Editing the properties of stored games.

use std::collections::BTreeMap;

use super::Writer;
use super::state::State;
use crate::go::{Game, is_game_information};
use crate::store::records::{EditLog, History, MAX_TREE};
use crate::store::segment::StoredGame;
use crate::store::{Edit, Error, Filter, GameId, Origin, Result};

impl Writer {
    /// Sets and unsets properties of some games, and gives the number of those that this changes.
    ///
    /// Ids stay as they are, and an import still knows an edited game's file for a duplicate. If an id or a
    /// property is refused, no game changes. The old text stays on disk until [`Writer::compact`].
    ///
    /// An edit changes the record that is named, and the facts that it sets hold for that record's whole game.
    ///
    /// ```
    /// use okonomi::{Edit, Filter, Game, Options, Size, Store, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let writer = Writer::open(&folder, Options::new())?;
    /// let id = writer.add(&Game::new(Size::STANDARD))?;
    /// writer.edit(&[id], &Edit::new().set("PB", "Ada Stone").unset("GC"))?;
    /// writer.commit()?;
    /// assert_eq!(Store::open(&folder)?.games(&Filter::new().black("ada")).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit(&self, games: &[GameId], edit: &Edit) -> Result<u64> {
        edit.check()?;
        self.change(|state| state.edit(games, edit))
    }

    /// Edits every game that a filter keeps. Gives their ids, and the number of those that have changed.
    ///
    /// The record that changes is the lead, or the first that meets any conditions on the file and the source.
    pub fn edit_matching(&self, filter: &Filter, edit: &Edit) -> Result<(Vec<GameId>, u64)> {
        edit.check()?;
        self.change(|state| {
            state.finish_segment()?;
            let mut firsts = BTreeMap::new();
            for record in state.view.kept_records(filter) {
                let id = record?.id();
                let part = state.view.part_of(id)?.filter(|_| !filter.records);
                let first = firsts.entry(part.map_or(id, |part| part.game.lead())).or_insert(id);
                if part.is_some_and(|part| !part.is_copy()) {
                    *first = id;
                }
            }
            let games = Vec::from_iter(firsts.into_values());
            let changed = state.edit(&games, edit)?;
            Ok((games, changed))
        })
    }
}

impl State {
    fn edit(&mut self, games: &[GameId], edit: &Edit) -> Result<u64> {
        for &id in games {
            self.catch_up_with_game(id)?;
            self.view.live_game(id)?;
            // A removal chooses a new lead, which must not depend on an edit that came after it.
            if self.view.records_of(id)?.into_iter().any(|record| self.require_not_removing(record).is_err())
            {
                self.finish_segment()?;
            }
        }
        let mut changed = 0;
        for &id in games {
            let records = self.view.records_of(id)?;
            let mut has_changed = false;
            for &record in &records {
                has_changed |= self.edit_record(record, edit, record == id, records.len() > 1)?;
            }
            changed += u64::from(has_changed);
        }
        Ok(changed)
    }

    /// A record that is not the one named takes only the facts that it has had edited before, so that no two edits of
    /// one game disagree.
    fn edit_record(&mut self, id: GameId, edit: &Edit, is_named: bool, is_linked: bool) -> Result<bool> {
        self.amend(id, None, |game, log| {
            for (name, values) in &edit.changes {
                let is_shared = is_linked && is_game_information(name);
                let was_edited = log.properties.contains_key(name);
                if !(is_named || (is_shared && was_edited)) {
                    continue;
                }
                let before = game.clone();
                set(game, name, values)?;
                // To confirm what one record says overrules the others.
                if *game != before || (is_shared && !was_edited) {
                    let history = log.properties.entry(name.clone()).or_default();
                    *history = history.continued();
                }
            }
            Ok(())
        })
    }

    /// Makes the edits of a game, perhaps of another store, to one here. `takes` is given the name of each
    /// edited property, this game's history of it and the other's, and says whether the other's value wins.
    pub fn carry_edits(
        &mut self,
        from: StoredGame<'_>,
        to: GameId,
        takes: impl Fn(&str, &History, &History) -> bool,
    ) -> Result<bool> {
        let Some(theirs) = from.log()? else { return Ok(false) };
        let edited = from.decode_without_data(true)?;
        self.amend(to, None, |game, log| {
            for (name, history) in &theirs.properties {
                let ours = log.properties.get(name).cloned().unwrap_or_default();
                if takes(name, &ours, history) {
                    set(game, name, edited.root().values(name))?;
                    log.properties.insert(name.clone(), ours.joined(history));
                }
            }
            Ok(())
        })
    }

    /// Says that a game is now in another file, or another place. Its source stays.
    #[cfg(feature = "sgf")]
    pub fn relabel(&mut self, id: GameId, origin: Origin<'_>) -> Result<()> {
        self.amend(id, Some(origin), |_, _| Ok(())).map(drop)
    }

    /// Writes an edit of a game, if its origin is new or `change` changes its log. Says whether it did.
    fn amend(
        &mut self,
        id: GameId,
        origin: Option<Origin<'_>>,
        change: impl FnOnce(&mut Game, &mut EditLog) -> Result<()>,
    ) -> Result<bool> {
        self.make_room()?;
        self.catch_up_with_game(id)?;
        let store = self.view.clone();
        let stored = store.live_game(id)?;
        let old_origin = stored.origin()?;
        let origin = origin.map_or(old_origin, |origin| Origin { source: old_origin.source, ..origin });
        let old_log = stored.log_or_new()?;
        let mut log = old_log.clone();
        let mut game = stored.decode_without_data(false)?;
        change(&mut game, &mut log)?;
        if log == old_log && origin == old_origin {
            return Ok(false);
        }
        let old_bytes = stored.bytes()?;
        let bytes = old_bytes.with_properties_of(&game);
        Error::limit("the game's text and setup", bytes.tree.len(), MAX_TREE)?;
        let log = Some(&log).filter(|log| !log.properties.is_empty());
        self.builder()?.add_edit(stored, &bytes, &game.info(), origin, log)?;
        self.far_duplicates.clear();
        self.unsettle(id)?;
        Ok(true)
    }

    /// Lets the view have the last word on a game, and refuses one that is being removed.
    fn catch_up_with_game(&mut self, id: GameId) -> Result<()> {
        self.require_not_removing(id)?;
        if self.builder.as_ref().is_some_and(|builder| id >= builder.meta.first_game || builder.edits(id)) {
            self.finish_segment()?;
        }
        Ok(())
    }

    /// Lets the view have every edit so far, as the search for duplicates needs.
    pub fn catch_up_with_edits(&mut self) -> Result<()> {
        if self.builder.as_ref().is_some_and(|builder| builder.edit_count() > 0) {
            self.finish_segment()?;
        }
        Ok(())
    }
}

fn set(game: &mut Game, name: &str, values: &[String]) -> Result<()> {
    game.set_game_property(name, values).map_err(|error| Error::Invalid(error.to_string()))
}
