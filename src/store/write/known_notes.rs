//! Telling whether a store has an added comment already.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use crate::store::records::Note;
use crate::store::segment::Segment;
use crate::store::{GameId, Result, Store};

/// What a store's indexes find comments by.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Game(GameId),
    /// The key of a board.
    Position(u64),
}

/// Reads the comments on each game or position once, however many new ones are held against them.
pub(super) struct KnownNotes<'a> {
    store: &'a Store,
    read: HashSet<Subject>,
    /// By a hash of each comment that has been read: its segment, and its offset there.
    places: HashMap<u64, (&'a Segment, usize)>,
    hasher: RandomState,
}

impl<'a> KnownNotes<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, read: HashSet::new(), places: HashMap::new(), hasher: RandomState::new() }
    }

    pub fn contains(&mut self, note: &Note<'_>) -> Result<bool> {
        let subject = match note.place {
            Some((game, _)) => Subject::Game(game),
            None => Subject::Position(note.board.key()),
        };
        if !self.read.contains(&subject) {
            self.read_notes_on(subject)?;
        }
        match self.places.get(&self.hasher.hash_one(note)) {
            Some(&(segment, offset)) => Ok(segment.note(offset)?.0 == *note),
            None => Ok(false),
        }
    }

    fn read_notes_on(&mut self, subject: Subject) -> Result<()> {
        for segment in self.store.segments() {
            let (index, key) = match subject {
                Subject::Game(game) => (&segment.notes_by_game, Note::game_key(game)),
                Subject::Position(key) => (&segment.notes_by_key, key),
            };
            for offset in index.nominees(&segment.file, key) {
                let offset = offset? as usize;
                let (note, _) = segment.note(offset)?;
                self.places.insert(self.hasher.hash_one(note), (segment, offset));
                // A subject without comments costs nothing to look at again, and so takes no memory.
                self.read.insert(subject);
            }
        }
        Ok(())
    }
}
