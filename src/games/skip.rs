//! Telling whether a new game is already in the store.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;

use super::Prepared;
use crate::engine::KeyBits;
use crate::go::ParseError;
use crate::store::{Builder, Error, GameId, Result, Store};

/// What is found behind this many removed copies is remembered, so that they are passed only once.
const FAR: usize = 16;

/// Which games are left out because the store has them. Reads and prints as `none` or `identical`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skip {
    /// None: every record is stored, and as a game of its own.
    None,
    /// Those with the same tree, properties and data, whatever the layout of the file. A game that has been edited
    /// is still a duplicate of what it was. Any other record of a game that the store has is added, and linked to it.
    #[default]
    Identical,
}

const NAMES: [(Skip, &str); 2] = [(Skip::None, "none"), (Skip::Identical, "identical")];

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Skip {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = NAMES.iter().find(|(_, name)| *name == text).map(|&(skip, _)| skip);
        named.ok_or_else(|| ParseError::expected("none or identical", text))
    }
}

/// What a writer needs beside the store's indexes to find a game's like.
#[derive(Debug)]
pub(crate) struct Duplicates {
    /// Those of the builder's games.
    pub fingerprints: Fingerprints,
    /// By fingerprint, the first game that is still there or that there is none, where many are gone.
    far: HashMap<(Search, u64), Option<GameId>>,
}

impl Duplicates {
    pub fn new(key_bits: KeyBits) -> Self {
        Self { fingerprints: Fingerprints { entries: BTreeSet::new(), key_bits }, far: HashMap::new() }
    }

    /// Takes note of a game that has this number in the builder, and perhaps had another fingerprint before its edits.
    pub fn add(&mut self, game: &Prepared, id: GameId, number: u32, original: Option<u64>) {
        self.fingerprints.insert(game.identity_hash, number);
        for search in [Search::Identical, Search::Original] {
            if let Some(first) = self.far.get_mut(&(search, game.identity_hash)) {
                first.get_or_insert(id);
            }
        }
        if let Some(original) = original {
            self.far.remove(&(Search::Original, original));
        }
    }

    /// An edit may make any game the like of another.
    pub fn forget(&mut self) {
        self.far.clear();
    }

    /// The first game that the fingerprint of this one nominates, and whose bytes bear it out.
    pub fn first(
        &mut self,
        view: &Store,
        mut builder: Option<&mut Builder>,
        search: Search,
        game: &Prepared,
    ) -> Result<Option<GameId>> {
        let hash = game.identity_hash;
        let first_unfinished = builder.as_ref().map_or(0, |builder| builder.meta.first_game.0);

        let mut removed = 0;
        let mut has_other_game = false;
        // The first of some nominees, which are in order, that is confirmed and lies before the best so far.
        let mut first_of = |nominees: &mut dyn Iterator<Item = Result<GameId>>, best: Option<GameId>| {
            for id in nominees {
                let id = id?;
                if best.is_some_and(|best| best <= id) {
                    break;
                }
                match is_like(view, builder.as_deref_mut(), id, game, search)? {
                    None => removed += 1,
                    Some(true) => return Ok(Some(id)),
                    Some(false) => has_other_game = true,
                }
            }
            Ok::<_, Error>(best)
        };
        match self.far.get(&(search, hash)) {
            Some(None) => return Ok(None),
            Some(&known) if first_of(&mut known.into_iter().map(Ok), None)?.is_some() => return Ok(known),
            _ => {}
        }
        let mut first = None;
        for mut nominees in view.nominated_games(hash) {
            first = first_of(&mut nominees, first)?;
        }
        let unfinished = self.fingerprints.nominees(hash);
        first =
            first_of(&mut unfinished.map(|number| Ok(GameId(first_unfinished + u64::from(number)))), first)?;
        if removed >= FAR && (first.is_some() || !has_other_game) {
            self.far.insert((search, hash), first);
        }
        Ok(first)
    }
}

/// The ways to search for a game's like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Search {
    Identical,
    /// Identical now, or before it was edited.
    Original,
}

/// Whether a nominee, in a finished segment or in the builder, is a game's like. `None` if it has been removed.
fn is_like(
    view: &Store,
    builder: Option<&mut Builder>,
    id: GameId,
    game: &Prepared,
    search: Search,
) -> Result<Option<bool>> {
    match builder {
        Some(builder) if builder.removes(id) => Ok(None),
        Some(builder) if id >= builder.meta.first_game => {
            Ok(builder.game_bytes(id)?.map(|bytes| bytes == game.bytes))
        }
        _ => {
            let Some(stored) = view.current_game(id)? else { return Ok(None) };
            Ok(Some(match search {
                Search::Identical => stored.bytes()? == game.bytes,
                Search::Original => stored.is_or_was(&game.bytes)?,
            }))
        }
    }
}

/// The bits of an entry that hold a game's number. The fingerprint has the rest.
const NUMBER: u64 = (1 << 24) - 1;
/// What a set spends on an entry, at worst.
const ENTRY_BYTES: usize = 24;

#[derive(Debug)]
pub(crate) struct Fingerprints {
    entries: BTreeSet<u64>,
    key_bits: KeyBits,
}

impl Fingerprints {
    /// Whether it can take another game, and stay within about this many bytes.
    pub fn has_room(&self, bytes: usize) -> bool {
        self.entries.len() < (bytes / ENTRY_BYTES).min(NUMBER as usize)
    }

    pub fn insert(&mut self, hash: u64, game: u32) {
        self.entries.insert(self.key_bits.cut(hash) | u64::from(game));
    }

    /// The numbers of the games that may have a fingerprint, lowest first.
    pub fn nominees(&self, hash: u64) -> impl Iterator<Item = u32> {
        let first = self.key_bits.cut(hash);
        self.entries.range(first..=first | NUMBER).map(|entry| (entry & NUMBER) as u32)
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

impl Store {
    /// Whether two or more games had this fingerprint before any edit.
    pub(crate) fn has_several_from(&self, original: u64) -> Result<bool> {
        let mut first = None;
        for id in self.all_with_print(original) {
            let id = id?;
            if *first.get_or_insert(id) != id {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The games that may have a fingerprint, or had it before they were edited. They come in several lists,
    /// each in order of id, and may be gone.
    pub(crate) fn nominated_games(
        &self,
        hash: u64,
    ) -> impl Iterator<Item = impl Iterator<Item = Result<GameId>>> {
        self.segments().iter().flat_map(move |segment| {
            let indexes = [&segment.identical, &segment.originals, &segment.edited];
            indexes.into_iter().filter(|index| !index.is_empty()).map(move |index| {
                let names_edits = std::ptr::eq(index, &segment.edited);
                index.nominees(&segment.file, hash).map(move |payload| {
                    let number = payload?.try_into().unwrap_or(u32::MAX);
                    if !names_edits {
                        return Ok(segment.game(number)?.id());
                    }
                    let id = segment.edit(number as usize)?.game;
                    self.amended_by(segment, id).map(|_| id)
                })
            })
        })
    }
}
