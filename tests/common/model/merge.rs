//! What a merge does to the model.

use std::collections::BTreeMap;

use okonomi::{Skip, Symmetry};

use super::contents::{Changes, Contents, Entry, Note, Record};
use super::copies::Link;
use super::linking::Occasion;
use super::questions::Conditions;

/// Ids of the other store's games, each with an id here.
type Ids = BTreeMap<usize, usize>;

impl Contents {
    /// Also gives the new id of each game that was added, by its old one, and what the store may link.
    pub fn merge(&mut self, other: &Self, filter: &Conditions, skip: Skip) -> (Changes, Ids, Occasion) {
        let mut changes = Changes::default();
        let (homes, moved) = self.merge_games(other, filter, skip, &mut changes);
        let notes =
            other.notes.iter().filter_map(|there| Some((there, other.placed(there, filter, &homes)?)));
        let notes: Vec<_> = notes.collect();
        let known = self.notes.len();
        let mut corrected = Vec::new();
        if skip != Skip::None {
            corrected = self.take_corrections(other, &notes, &mut changes);
        }
        for (_, note) in notes {
            let makes_it_needless = |(id, old): (usize, &Note)| {
                let says_the_same = !(corrected.contains(&id) || old.deleted || note.deleted)
                    && (&old.board, &old.body, &old.source) == (&note.board, &note.body, &note.source);
                old.place == note.place && (says_the_same || old.history.has_seen(&note.history))
            };
            if skip == Skip::None || !self.notes[..known].iter().enumerate().any(makes_it_needless) {
                changes.comments += u64::from(!note.deleted);
                self.notes.push(note);
            }
        }
        if filter.is_empty() {
            self.values.0.extend(other.values.0.clone());
            changes.values = other.values.0.len() as u64;
        }
        changes.aliases = self.aliases.merge(&other.aliases);
        let occasion =
            if skip == Skip::None { Occasion::default() } else { self.take_links(other, &homes, &moved) };
        (changes, moved, occasion)
    }

    fn take_links(&mut self, other: &Self, homes: &Ids, moved: &Ids) -> Occasion {
        let mut occasion = Occasion { tried: moved.values().copied().collect(), ..Occasion::default() };
        for (_, entry) in other.live().filter(|&(id, entry)| entry.link.records.first() == Some(&id)) {
            let records: Vec<usize> =
                entry.link.records.iter().filter_map(|id| homes.get(id).copied()).collect();
            // Splits here may keep some of the records apart, so it is not known which of them get those from there.
            for id in records.iter().flat_map(|&id| self.records_of(id)).collect::<Vec<_>>() {
                self.games[id].link.is_heir |= entry.link.is_heir || !entry.link.splits.is_empty();
            }
            occasion.bound.push(records);
        }
        occasion
    }

    /// Whether some edited game is now identical to another.
    pub fn has_reverted_copies(&self) -> bool {
        let has_its_like =
            |id, entry: &Entry| self.first(|other, it| other != id && it.record.game == entry.record.game);
        self.live().any(|(id, entry)| !entry.edits.is_empty() && has_its_like(id, entry).is_some())
    }

    fn has_several_like(&self, entry: &Entry) -> bool {
        self.live().filter(|(_, other)| other.original.game == entry.original.game).count() > 1
    }

    /// The games that a filter keeps, as they come with a merge.
    fn offered(&self, filter: &Conditions) -> BTreeMap<usize, Entry> {
        let offer = |(id, entry): (usize, &Entry)| {
            let mut entry = entry.clone();
            if filter.main_line {
                entry.record =
                    Record::new(entry.record.line(entry.record.main_line, Symmetry::IDENTITY, true));
            }
            if entry.edits.is_empty() {
                entry.original = entry.record.clone();
            }
            (id, entry)
        };
        self.kept_records(filter).map(offer).collect()
    }

    /// Gives the game here that each edited one of the other's was made from.
    fn merge_edits(&mut self, other: &Self, filter: &Conditions, changes: &mut Changes) -> Ids {
        let mut twins = Ids::new();
        for (id, new) in other.offered(filter) {
            if new.edits.is_empty() || other.has_several_like(&new) || self.has_several_like(&new) {
                continue;
            }
            let Some(twin) = self.first(|_, old| old.shares_original(&new)) else { continue };
            let ours = &mut self.games[twin];
            let mut news = new.edits.clone();
            news.retain(|name, theirs| !ours.edits.get(name).is_some_and(|ours| ours.has_seen(theirs)));
            news.keys().for_each(|name| ours.take_edit(name, &new));
            changes.edited_games += u64::from(!news.is_empty());
            twins.insert(id, twin);
        }
        twins
    }

    /// Gives the game that stands for each of the other's, and then those of them that were added.
    fn merge_games(
        &mut self,
        other: &Self,
        filter: &Conditions,
        skip: Skip,
        changes: &mut Changes,
    ) -> (Ids, Ids) {
        let first_new = self.games.len();
        let mut homes =
            if skip == Skip::None { Ids::new() } else { self.merge_edits(other, filter, changes) };
        let mut moved = Ids::new();
        for (id, new) in other.offered(filter) {
            let was_it =
                |id, old: &Entry| id < first_new && new.edits.is_empty() && old.shares_original(&new);
            let twin = (homes.get(&id).copied())
                .or_else(|| self.first(|_, old| old.record.game == new.record.game))
                .or_else(|| self.first(was_it));
            if let Some(twin) = twin.filter(|_| skip != Skip::None) {
                changes.duplicates += 1;
                homes.insert(id, twin);
            } else {
                let added = self.add(&new.record, new.from.clone(), changes);
                self.games[added] = Entry { root: self.games[added].root, link: Link::default(), ..new };
                homes.insert(id, added);
                moved.insert(id, added);
            }
        }
        (homes, moved)
    }

    /// One of this store's notes in the place that a merge gives it, if it comes along.
    fn placed(&self, note: &Note, filter: &Conditions, homes: &Ids) -> Option<Note> {
        let Some((game, node)) = note.place else {
            let comes = if note.deleted {
                filter.split_sources().1.is_empty()
            } else {
                self.keeps_note(filter, note)
            };
            return comes.then(|| note.clone());
        };
        let place = Some((*homes.get(&game)?, node));
        filter.keeps_node(&self.games[game], node).then(|| Note { place, ..note.clone() })
    }

    /// Brings notes up to the other store's later versions, and gives their ids.
    fn take_corrections(
        &mut self,
        other: &Self,
        notes: &[(&Note, Note)],
        changes: &mut Changes,
    ) -> Vec<usize> {
        let mut corrected = Vec::new();
        for (there, here) in notes.iter().filter(|(there, _)| there.history.0.len() > 1) {
            if self.notes.iter().any(|old| old.place == here.place && old.history.has_seen(&here.history)) {
                continue;
            }
            let outdated = here.history.0.iter().rev().find_map(|&version| {
                let mut ours = self.holders(here, version);
                ours.retain(|id| !corrected.contains(id));
                ours.last().copied().filter(|_| ours.len() > other.holders(there, version).len())
            });
            let Some(id) = outdated else { continue };
            self.notes[id] = here.clone();
            corrected.push(id);
            changes.deleted_comments += u64::from(here.deleted);
            changes.edited_comments += u64::from(!here.deleted);
        }
        corrected
    }

    /// The notes in the place of this one that are at a version.
    fn holders(&self, like: &Note, version: u64) -> Vec<usize> {
        let holds = |note: &Note| {
            !note.deleted && note.place == like.place && note.history.0.last() == Some(&version)
        };
        (0..self.notes.len()).filter(|&id| holds(&self.notes[id])).collect()
    }
}
