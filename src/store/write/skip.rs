//! Telling whether a new game is already in the store.

use std::fmt;
use std::str::FromStr;

use super::state::State;
use crate::go::ParseError;
use crate::store::build::{Builder, Prepared};
use crate::store::read::same_main_line;
use crate::store::records::{Fingerprint, GameBytes};
use crate::store::{Error, GameId, Result, Store};

/// What is found behind this many removed copies is remembered, so that they are passed only once.
const FAR: usize = 16;

/// Which games are left out because the store has them. Reads and prints as `none`, `identical` or
/// `same-moves`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Skip {
    /// None: every game is stored.
    None,
    /// Those with the same tree and properties, whatever the layout of the file.
    #[default]
    Identical,
    /// Those too that bring no comments or variations, and have the same setup and main line of at least 20
    /// moves under some symmetry.
    SameMoves,
}

const NAMES: [(Skip, &str); 3] =
    [(Skip::None, "none"), (Skip::Identical, "identical"), (Skip::SameMoves, "same-moves")];

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[*self as usize].1)
    }
}

impl FromStr for Skip {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let named = NAMES.iter().find(|(_, name)| *name == text).map(|&(skip, _)| skip);
        named.ok_or_else(|| ParseError::expected("none, identical or same-moves", text))
    }
}

impl State {
    /// The first game that makes a new one a duplicate. An identical one wins.
    pub fn duplicate_of(&mut self, game: &Prepared, skip: Skip) -> Result<Option<GameId>> {
        if skip == Skip::None {
            return Ok(None);
        }
        let identical = self.confirmed(game, Fingerprint::Identical, |stored| *stored == game.bytes)?;
        if identical.is_some() || skip == Skip::Identical || !game.is_bare() {
            return Ok(identical);
        }
        self.confirmed(game, Fingerprint::SameMoves, |stored| {
            stored.decode(true).zip(game.bytes.decode(true)).is_some_and(|(a, b)| same_main_line(&a, &b))
        })
    }

    /// The first game that a fingerprint nominates and whose bytes bear it out.
    fn confirmed(
        &mut self,
        game: &Prepared,
        kind: Fingerprint,
        confirm: impl Fn(&GameBytes<'_>) -> bool,
    ) -> Result<Option<GameId>> {
        let Some(hash) = game.fingerprint(kind) else { return Ok(None) };
        let kept_bits = self.settings.key_bits.cut(hash);
        let Self { view, builder, fingerprints, far_duplicates, .. } = self;
        let known = match far_duplicates.get(&(kind, hash)) {
            Some(None) => return Ok(None),
            Some(&first) => first,
            None => None,
        };
        let finished = view.segments().iter().flat_map(|segment| {
            let index = if kind == Fingerprint::Identical { &segment.identical } else { &segment.same_moves };
            let game = |payload: u64| segment.game(payload.try_into().unwrap_or(u32::MAX));
            index.nominees(&segment.file, hash).map(move |payload| Ok::<_, Error>(game(payload?)?.id()))
        });
        let unfinished =
            fingerprints.range((kind, kept_bits, GameId(0))..=(kind, kept_bits, GameId(u64::MAX)));
        let nominees = known.map(Ok).into_iter().chain(finished).chain(unfinished.map(|&(.., id)| Ok(id)));
        let mut removed = 0;
        let mut has_other_game = false;
        for id in nominees {
            let id = id?;
            match live_bytes(view, builder.as_mut(), id)? {
                None => removed += 1,
                Some(stored) if !confirm(&stored) => has_other_game = true,
                Some(_) => {
                    if removed >= FAR {
                        far_duplicates.insert((kind, hash), Some(id));
                    }
                    return Ok(Some(id));
                }
            }
        }
        if removed >= FAR && !has_other_game {
            far_duplicates.insert((kind, hash), None);
        }
        Ok(None)
    }
}

/// The bytes of a game, in a finished segment or in the builder, unless it has been removed.
fn live_bytes<'a>(
    view: &'a Store,
    builder: Option<&mut Builder>,
    id: GameId,
) -> Result<Option<GameBytes<'a>>> {
    match builder {
        Some(builder) if builder.removes(id) => return Ok(None),
        Some(builder) if id >= builder.meta.first_game => return Ok(builder.game_bytes(id)?),
        _ => {}
    }
    match view.live_game(id) {
        Err(Error::Removed(_)) => Ok(None),
        game => Ok(Some(game?.bytes()?)),
    }
}
