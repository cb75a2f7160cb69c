//! Telling whether a store has an added comment already.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use crate::store::records::AddedComment;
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
pub(super) struct KnownComments<'a> {
    store: &'a Store,
    read: HashSet<Subject>,
    /// By a hash of each comment that has been read: its segment, and its offset there.
    places: HashMap<u64, (&'a Segment, usize)>,
    hasher: RandomState,
}

impl<'a> KnownComments<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, read: HashSet::new(), places: HashMap::new(), hasher: RandomState::new() }
    }

    pub fn contains(&mut self, added: &AddedComment<'_>) -> Result<bool> {
        let subject = match added.place {
            Some((game, _)) => Subject::Game(game),
            None => Subject::Position(added.board.key()),
        };
        if !self.read.contains(&subject) {
            self.read_comments_on(subject)?;
        }
        match self.places.get(&self.hasher.hash_one(added)) {
            Some(&(segment, offset)) => Ok(segment.added_comment(offset)?.0 == *added),
            None => Ok(false),
        }
    }

    fn read_comments_on(&mut self, subject: Subject) -> Result<()> {
        for segment in self.store.segments() {
            let (index, key) = match subject {
                Subject::Game(game) => (&segment.added_by_game, AddedComment::game_key(game)),
                Subject::Position(key) => (&segment.added_by_key, key),
            };
            for offset in index.nominees(&segment.file, key) {
                let offset = offset? as usize;
                let (added, _) = segment.added_comment(offset)?;
                self.places.insert(self.hasher.hash_one(added), (segment, offset));
                // A subject without comments costs nothing to look at again, and so takes no memory.
                self.read.insert(subject);
            }
        }
        Ok(())
    }
}
