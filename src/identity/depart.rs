//! Taking records out of a store, and keeping what the user had done to them.

use std::collections::BTreeMap;

use super::{Arrivals, Estate, Fate, FateKind, Outline};
use crate::comments::{AddedComment, Owner};
use crate::files::FileRecord;
use crate::games::StoredGame;
use crate::store::{GameId, Result, Stamp, State, Store, stamp_after};

/// Why a record goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    /// Its file now has this record in its place.
    #[cfg(feature = "sgf")]
    Replaced(GameId),
    /// Another store put this record in its place, at that time.
    Outdated(GameId, Stamp),
    Left,
    Removed,
}

impl State {
    /// Takes out records of the view, which must have all that was done to them. Says whether any of that now waits
    /// for [`State::welcome`]. What was done to a game that is removed as a whole goes with it.
    pub fn depart(&mut self, exits: &BTreeMap<GameId, Exit>) -> Result<bool> {
        let store = self.view.clone();
        let mut leaves_something = false;
        for (&id, &exit) in exits {
            let record = store.live_game(id)?;
            let print = record.print()?;
            let mut fate = self.fate_of(&store, record, exit)?;
            let others =
                || store.part_of(id).map(|part| part.into_iter().flat_map(|part| part.game.row.ids()));
            let survivor = others()?.find(|other| !exits.contains_key(other));
            if exit != Exit::Removed || survivor.is_some() {
                let mate = survivor.or(others()?.find(|&other| other != id));
                let estate = self.estate_of(&store, record, mate, exit)?;
                fate.is_fleeting &= estate.outline.is_none() && estate.splits.is_empty();
                fate.estate = Some(estate).filter(|estate| *estate != Estate::default()).map(Box::new);
                leaves_something = true;
            }
            self.add_fate(print, &fate)?;
        }
        exits.keys().try_for_each(|&id| self.remove(id))?;
        Ok(leaves_something)
    }

    /// Removes records on purpose.
    pub fn remove_for_good(&mut self, records: &[GameId]) -> Result<()> {
        self.take_out(&records.iter().map(|&id| (id, Exit::Removed)).collect())
    }

    /// Lets records depart when none come, and gives what they leave to those that stay.
    pub fn take_out(&mut self, exits: &BTreeMap<GameId, Exit>) -> Result<()> {
        if self.depart(exits)? {
            self.welcome(Arrivals::default(), &mut Vec::new())?;
        }
        Ok(())
    }

    pub fn add_fate(&mut self, print: u64, fate: &Fate) -> Result<()> {
        // When a record came bears on the facts of its game.
        let store = self.view.clone();
        if store.link_counts().copies > 0 {
            store.all_with_print(print).try_for_each(|id| self.unsettle(id?))?;
        }
        Ok(self.builder()?.fates.write(&fate.encode(print))?)
    }

    /// Notes that a record has come back, or has come as a new version. Its old estate still waits.
    #[cfg(feature = "sgf")]
    pub fn note_arrival(&mut self, before: &Store, print: u64, stamp: Stamp) -> Result<()> {
        let old = before.fates()?.get(print);
        let was_removed = old.is_some_and(|old| matches!(old.kind, FateKind::Removed | FateKind::Restored));
        let kind = if was_removed { FateKind::Restored } else { FateKind::Here };
        let estate = old.and_then(|old| old.estate.clone());
        self.add_fate(print, &Fate { estate, ..Fate::new(kind, stamp) })
    }

    fn fate_of(&mut self, store: &Store, record: StoredGame<'_>, exit: Exit) -> Result<Fate> {
        let print_of = |id: GameId| -> Result<u64> { Ok(store.live_game(id)?.print()?) };
        // A program may remove games all the time, and must not have the fates read each time.
        let is_named = record.origin()?.file.is_some();
        let last = if is_named { store.fates()?.arrival(record.print()?) } else { 0 };
        Ok(match exit {
            #[cfg(feature = "sgf")]
            Exit::Replaced(heir) => {
                let heir = print_of(heir)?;
                let last = last.max(record.log_or_new()?.newest());
                let stamp = stamp_after(last.max(store.fates()?.get(heir).map_or(0, |fate| fate.stamp)));
                self.note_arrival(store, heir, stamp)?;
                Fate { heir: Some(heir), ..Fate::new(FateKind::Replaced, stamp) }
            }
            Exit::Outdated(heir, stamp) => {
                Fate { heir: Some(print_of(heir)?), ..Fate::new(FateKind::Outdated, stamp) }
            }
            Exit::Left => Fate { is_fleeting: true, ..Fate::new(FateKind::Left, stamp_after(last)) },
            Exit::Removed => {
                Fate { is_fleeting: !is_named, ..Fate::new(FateKind::Removed, stamp_after(last)) }
            }
        })
    }

    /// Also takes its comments off their nodes, to wait on their positions.
    fn estate_of(
        &mut self,
        store: &Store,
        record: StoredGame<'_>,
        mate: Option<GameId>,
        exit: Exit,
    ) -> Result<Estate> {
        let print = record.print()?;
        let comments = store.all_added_to(record.id())?;
        for added in &comments {
            let offset = added.place.map_or(Ok(0), |(_, node)| record.offset_of(node))?;
            self.revise_comment(&AddedComment {
                place: None,
                owner: Some(Owner { print, offset }),
                ..*added
            })?;
        }
        let mut estate = Estate {
            splits: store.splits_of(record.id())?.to_vec(),
            log: record.log()?,
            ..Estate::default()
        };
        if let Some(mate) = mate {
            estate.mate = Some(store.live_game(mate)?.print()?);
        }
        // Comments that wait for an earlier version of it come this way too.
        let is_awaited = estate.log.is_some() || !comments.is_empty() || store.fates()?.arrival(print) > 0;
        if exit == Exit::Left && is_awaited {
            let file = FileRecord::key_of(record.origin()?.file.unwrap_or_default());
            estate.outline = Some((Outline::of(record)?, file));
        }
        Ok(estate)
    }
}
