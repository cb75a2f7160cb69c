//! Which games are gone.

use super::Store;
use crate::store::segment::StoredGame;
use crate::store::segment_filter::SegmentFilter;
use crate::store::{Error, Filter, GameId, Result};

impl Store {
    /// The games of a segment that later segments remove, in order. The lists are gathered on first use.
    pub(crate) fn removed_from(&self, segment: usize) -> Result<&[u32]> {
        if !self.0.has_gaps {
            return Ok(&[]);
        }
        if let Some(removed) = self.0.removed.get() {
            return Ok(&removed[segment]);
        }
        let mut removed = vec![Vec::new(); self.segments().len()];
        for remover in self.segments() {
            for game in remover.removals()? {
                if game >= remover.meta.first_game {
                    return Err(remover.damaged("it removes a game that does not come before it").into());
                }
                let number = self.segment_of(game)?;
                removed[number].push((game.0 - self.segments()[number].meta.first_game.0) as u32);
            }
        }
        removed.iter_mut().for_each(|games| games.sort_unstable());
        Ok(&self.0.removed.get_or_init(|| removed)[segment])
    }

    /// A filter at work on a segment.
    pub(crate) fn segment_filter(&self, segment: usize, filter: &Filter) -> Result<SegmentFilter<'_>> {
        Ok(SegmentFilter::new(filter, self.removed_from(segment)?))
    }

    /// Whether a game of a segment is still there.
    pub(crate) fn is_live(&self, segment: usize, game: StoredGame<'_>) -> Result<bool> {
        Ok(!game.is_dropped() && self.removed_from(segment)?.binary_search(&game.number).is_err())
    }

    /// A game that is still there.
    pub(crate) fn live_game(&self, id: GameId) -> Result<StoredGame<'_>> {
        let game = self.any_game(id)?;
        if self.is_live(self.segment_of(id)?, game)? { Ok(game) } else { Err(Error::Removed(id)) }
    }

    /// The game of a node, if that game is gone.
    #[inline(never)]
    pub(super) fn removed_game_of(&self, number: usize, node: u32) -> Result<Option<GameId>> {
        let segment = &self.segments()[number];
        if segment.meta.dropped_games == 0 && self.removed_from(number)?.is_empty() {
            return Ok(None);
        }
        let game = segment.game_of(node)?;
        Ok((!self.is_live(number, game)?).then(|| game.id()))
    }

    #[inline(never)]
    pub(super) fn require_live_node(&self, segment: usize, node: u32) -> Result<()> {
        self.removed_game_of(segment, node)?.map_or(Ok(()), |game| Err(Error::Removed(game)))
    }
}
