//! Games as later segments have left them: removed, edited, linked or untouched.

use super::Store;
use crate::store::copies::Links;
use crate::store::segment::{Amended, Amendments, Segment, StoredGame};
use crate::store::{Error, GameId, Result};

impl Store {
    /// What later segments have done to the games of one. That is gathered for all of them on first use.
    #[inline]
    pub(crate) fn amended(&self, segment: usize) -> Result<Amended<'_>> {
        let all = match self.0.amendments.get() {
            Some(all) => all,
            None => self.gather_amendments()?,
        };
        Ok(Amended { amendments: &all[segment], segments: self.segments() })
    }

    #[cold]
    fn gather_amendments(&self) -> Result<&Vec<Amendments>> {
        let segments = self.segments();
        let mut all: Vec<_> = segments.iter().map(|_| Amendments::default()).collect();
        let mut touched = vec![Vec::new(); segments.len()];
        for (home, later) in segments.iter().enumerate() {
            for id in later.removals()? {
                let (number, game) = self.amended_by(later, id)?;
                all[number].remove(&segments[number], game);
                touched[number].push(game);
            }
            for (edit, row) in later.edits()?.enumerate() {
                let (number, game) = self.amended_by(later, row.game)?;
                all[number].edit(&segments[number], game, row, home, edit);
                touched[number].push(game);
            }
        }
        let links = Links::gather(self, &all)?;
        for (number, (touched, links)) in touched.into_iter().zip(links).enumerate() {
            all[number].finish(&segments[number], touched, links)?;
        }
        Ok(self.0.amendments.get_or_init(|| all))
    }

    /// The segment and the number of a game that a later segment names.
    #[inline]
    pub(super) fn amended_by(&self, later: &Segment, id: GameId) -> Result<(usize, u32)> {
        if id < later.meta.first_game {
            let number = self.segment_of(id)?;
            if let Some(game) = self.segments()[number].game_number(id) {
                return Ok((number, game));
            }
        }
        Err(later.damaged("it removes or edits a game that does not come before it").into())
    }

    /// A game as its own segment has it, unless its id lies in a gap.
    pub(crate) fn unamended_game(&self, id: GameId) -> Result<Option<StoredGame<'_>>> {
        let segment = &self.segments()[self.segment_of(id)?];
        Ok(segment.game_number(id).map(|game| segment.game(game)).transpose()?)
    }

    /// A game as it is now, unless it is gone.
    pub(crate) fn current_game(&self, id: GameId) -> Result<Option<StoredGame<'_>>> {
        let Some(game) = self.unamended_game(id)? else { return Ok(None) };
        Ok(self.amended(self.segment_of(id)?)?.current(game)?)
    }

    /// A game that is still there.
    pub(crate) fn live_game(&self, id: GameId) -> Result<StoredGame<'_>> {
        self.current_game(id)?.ok_or(Error::Removed(id))
    }

    /// The game of a node, if that game is gone.
    #[inline(never)]
    pub(super) fn removed_game_of(&self, number: usize, node: u32) -> Result<Option<GameId>> {
        let segment = &self.segments()[number];
        let amendments = self.amended(number)?.amendments;
        if segment.meta.dropped_games == 0 && amendments.surely_spares(node) {
            return Ok(None);
        }
        amendments.map_removed(segment)?;
        let game = segment.game_of(node)?;
        Ok((game.is_dropped() || amendments.is_removed(game.number)).then(|| game.id()))
    }
}
