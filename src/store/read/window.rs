//! The part of a segment that a filter's conditions on ids and on the last games leave.

use std::ops::Range;

use super::Store;
use crate::engine::partition_point;
use crate::store::{Filter, GameId, Result};

impl Store {
    /// The numbers outside which a filter keeps no game of a segment.
    #[inline]
    pub(super) fn window(&self, number: usize, filter: &Filter) -> Result<Range<u32>> {
        let segment = &self.segments()[number];
        let mut window = 0..segment.meta.games;
        if let Some(games) = &filter.games {
            let first_from = |id: GameId| {
                partition_point(0..window.end as usize, |game| Ok(segment.game_id(game as u32) < id))
            };
            let span = games.span();
            window = first_from(span.start)? as u32..first_from(span.end)? as u32;
        }
        if let Some(count) = filter.last {
            window.start = window.start.max(self.first_of_last(number, count)?);
        }
        if filter.except_last > 0 {
            window.end = window.end.min(self.first_of_last(number, filter.except_last)?);
        }
        Ok(window)
    }

    /// The number from which a segment's games are among the store's last `count`.
    fn first_of_last(&self, number: usize, count: u64) -> Result<u32> {
        let mut left = count;
        for later in number + 1..self.segments().len() {
            left = left.saturating_sub(self.live_games_in(later)?.into());
        }
        let segment = &self.segments()[number];
        let live = self.live_games_in(number)?;
        if left >= live.into() {
            return Ok(0);
        }
        let mut first = segment.meta.games;
        if live == segment.meta.games {
            return Ok(first - left as u32);
        }
        let amendments = self.amended(number)?.amendments;
        while left > 0 && first > 0 {
            first -= 1;
            let is_dropped = segment.meta.dropped_games > 0 && segment.game(first)?.is_dropped();
            left -= u64::from(!is_dropped && !amendments.is_removed(first));
        }
        Ok(first)
    }

    fn live_games_in(&self, number: usize) -> Result<u32> {
        let meta = &self.segments()[number].meta;
        Ok((meta.games - meta.dropped_games).saturating_sub(self.amended(number)?.amendments.removed as u32))
    }
}
