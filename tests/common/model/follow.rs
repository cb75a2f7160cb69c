//! Finding out what an import, a merge or a removal has done.
//!
//! Which record is a version of which, and whose change wins, is the store's to judge, and the tests of identity hold it
//! to that. The model takes on each record and each note as the store has it, and then checks every answer as always.

use std::collections::BTreeMap;

use okonomi::comments::CommentSearch;
use okonomi::internals::{comment_ids, standing};
use okonomi::store::CommentId;
use okonomi::{GameId, Store};

use super::aliases::Aliases;
use super::contents::{Contents, Note, Provenance, Record};
use super::folder::NAMES;
use super::linking::Occasion;
use super::questions::{FILES, SOURCES};
use crate::common::NaiveBoard;

/// What has changed.
#[derive(Debug, Default)]
pub struct Followed {
    pub games: u64,
    pub nodes: u64,
    /// The new records that add no game.
    pub copies: u64,
    pub gone: Vec<usize>,
    /// The notes that are in another place, and those that say something else or nothing.
    pub moved_notes: usize,
    pub changed_notes: u64,
    pub new_notes: u64,
    /// The properties that have been edited on a record.
    pub edits: usize,
}

impl Contents {
    /// `links` says whether new records were put to the rule. `other` is a store that was merged.
    pub fn follow(&mut self, store: &Store, links: bool, other: Option<&Self>) -> Followed {
        let first = self.games.len();
        let mut followed = self.follow_records(store);
        self.follow_notes(store, &mut followed);
        self.aliases = Aliases::of_store(store);
        self.has_departures |= !followed.gone.is_empty();
        let has_versions = self.games.iter().any(|entry| entry.arrival > 0);
        let has_links = |other: &Self| other.games.iter().any(|entry| !entry.link.records.is_empty());
        let is_open = self.has_departures || has_versions || other.is_some_and(has_links);
        if is_open && (self.has_splits() || other.is_some_and(Self::has_splits)) {
            self.games.iter_mut().for_each(|entry| entry.link.is_heir = true);
        }
        let tried = (first..self.games.len()).filter(|_| links).collect();
        followed.copies = self.follow_links(store, &Occasion { tried, is_open, ..Occasion::default() });
        followed
    }

    fn follow_records(&mut self, store: &Store) -> Followed {
        let mut followed = Followed::default();
        for id in 0..store.info().next_game.0 as usize {
            let Ok(found) = store.entry(GameId(id as u64)) else {
                followed.gone.extend((!std::mem::replace(&mut self.games[id].removed, true)).then_some(id));
                continue;
            };
            let game = store.game(found.id).unwrap();
            if id == self.games.len() {
                followed.games += 1;
                followed.nodes += game.node_count() as u64;
                self.add(&Record::new(game.clone()), Provenance::default());
            }
            let entry = &mut self.games[id];
            let standing = standing(store, found.id).unwrap();
            let edits = BTreeMap::from_iter(standing.edits);
            assert!(!entry.removed && entry.edits.keys().all(|name| edits.contains_key(name)), "record {id}");
            followed.edits += edits.len() - entry.edits.len();
            if game != entry.record.game {
                assert!(
                    !edits.is_empty() && standing.print == entry.print,
                    "record {id} has changed by itself"
                );
                entry.record = Record::new(game);
            }
            let known = |names: &[&'static str], name: Option<String>| {
                name.map(|name| *names.iter().find(|&&it| it == name).unwrap())
            };
            let file = known(&[&FILES[..], &NAMES].concat(), found.file);
            entry.from = Provenance { file, index: found.index, source: known(&SOURCES, standing.source) };
            entry.print = standing.print;
            entry.arrival = standing.arrival;
            entry.edits = edits;
        }
        followed
    }

    fn follow_notes(&mut self, store: &Store, followed: &mut Followed) {
        let search = CommentSearch::new().added_only(true);
        let found = store.find_comments(&search).map(Result::unwrap);
        let mut found: BTreeMap<_, _> = found.map(|found| (found.comment.id.unwrap(), found)).collect();
        for id in 0..comment_ids(store) as usize {
            let note = found.remove(&CommentId(id as u64)).map(|found| {
                let place = found.comment.node.map(|node| self.locate(node.0 as usize).unwrap());
                let on_node = place.map(|(game, node)| self.games[game].record.nodes[node].board.clone());
                let board = on_node.unwrap_or_else(|| NaiveBoard::of(&found.board.unwrap()));
                let source = found.comment.source.unwrap_or_default();
                Note { place, board, body: found.comment.body, source, deleted: false }
            });
            let Some(old) = self.notes.get(id) else {
                followed.new_notes += u64::from(note.is_some());
                let board = NaiveBoard::new(okonomi::Size::STANDARD);
                self.notes.push(note.unwrap_or(Note {
                    place: None,
                    board,
                    body: "".into(),
                    source: String::new(),
                    deleted: true,
                }));
                continue;
            };
            let has_its_game = old.place.is_none_or(|(game, _)| !self.games[game].removed);
            match note {
                Some(note) => {
                    assert!(
                        old.deleted || note.board.cells == old.board.cells,
                        "note {id} is on other stones"
                    );
                    followed.moved_notes += usize::from(note.place != old.place);
                    followed.changed_notes +=
                        u64::from(old.deleted || (&note.body, &note.source) != (&old.body, &old.source));
                    self.notes[id] = note;
                }
                None if old.deleted => {}
                None => {
                    followed.changed_notes +=
                        u64::from(has_its_game || followed.gone.contains(&old.place.unwrap().0));
                    self.notes[id].deleted = true;
                }
            }
        }
    }
}
