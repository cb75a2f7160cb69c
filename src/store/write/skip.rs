//! Telling whether a new game is already in the store.

use std::fmt;
use std::str::FromStr;

use super::state::State;
use crate::go::ParseError;
use crate::store::build::{Fingerprint, Prepared};
use crate::store::read::same_main_line;
use crate::store::records::GameBytes;
use crate::store::{GameId, Result};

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
    /// The first game, among those that `counts`, that makes a new one a duplicate. An identical one wins.
    pub fn duplicate_of(
        &mut self,
        game: &Prepared,
        skip: Skip,
        counts: impl Fn(GameId) -> bool,
    ) -> Result<Option<GameId>> {
        if skip == Skip::None {
            return Ok(None);
        }
        let identical =
            self.confirmed(game, Fingerprint::Identical, &counts, |stored| *stored == game.bytes)?;
        if identical.is_some() || skip == Skip::Identical || !game.is_bare() {
            return Ok(identical);
        }
        self.confirmed(game, Fingerprint::SameMoves, &counts, |stored| {
            stored.decode(true).zip(game.bytes.decode(true)).is_some_and(|(a, b)| same_main_line(&a, &b))
        })
    }

    /// The first game that a fingerprint nominates and whose bytes bear it out.
    fn confirmed(
        &mut self,
        game: &Prepared,
        kind: Fingerprint,
        counts: &impl Fn(GameId) -> bool,
        confirm: impl Fn(&GameBytes<'_>) -> bool,
    ) -> Result<Option<GameId>> {
        let Some(hash) = game.fingerprint(kind) else { return Ok(None) };
        for (number, segment) in self.view.segments().iter().enumerate() {
            let index = if kind == Fingerprint::Identical { &segment.identical } else { &segment.same_moves };
            for payload in index.nominees(&segment.file, hash) {
                let stored = segment.game(payload?.try_into().unwrap_or(u32::MAX))?;
                let is_there =
                    self.view.is_live(number, stored)? && self.require_not_removing(stored.id()).is_ok();
                if is_there && counts(stored.id()) && confirm(&stored.bytes()?) {
                    return Ok(Some(stored.id()));
                }
            }
        }
        let (Some(builder), hash) = (&mut self.builder, self.settings.key_bits.cut(hash)) else {
            return Ok(None);
        };
        for &(.., id) in self.fingerprints.range((kind, hash, GameId(0))..=(kind, hash, GameId(u64::MAX))) {
            if counts(id) && builder.game_bytes(id)?.is_some_and(|stored| confirm(&stored)) {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }
}
