//! The part of a segment that a filter's conditions on ids and on the last games leave.

use std::ops::Range;

use super::Store;
use crate::engine::partition_point;
use crate::store::copies::{Concern, Links, Part};
use crate::store::{Filter, GameId, Result};

const ALL: Range<GameId> = GameId(0)..GameId(u64::MAX);

#[derive(Debug)]
pub(crate) struct Window {
    /// The numbers outside which the filter keeps no record of the segment.
    pub numbers: Range<u32>,
    /// The ids among which a game's lead must be, if `numbers` does not see to that.
    pub leads: Option<Range<GameId>>,
}

impl Store {
    #[inline]
    pub(crate) fn window(&self, number: usize, filter: &Filter) -> Result<Window> {
        let mut leads = ALL;
        if let Some(count) = filter.last {
            leads.start = self.first_of_last(count, filter)?;
        }
        if filter.except_last > 0 {
            leads.end = self.first_of_last(filter.except_last, filter)?;
        }
        let named = self.with_their_games(filter.games.as_ref().map_or(ALL, |games| games.span()), filter)?;
        let newest = self.with_their_games(leads.clone(), filter)?;
        let numbers = self.numbers_of(number, named.start.max(newest.start)..named.end.min(newest.end))?;
        Ok(Window { numbers, leads: (leads != ALL && self.link_counts().copies > 0).then_some(leads) })
    }

    /// The links of a segment, unless the filter ignores them.
    pub(crate) fn links_for(&self, number: usize, filter: &Filter) -> Result<&Links> {
        Ok(if filter.records { Links::NONE } else { &self.amended(number)?.amendments.links })
    }

    /// The numbers of the records of a segment that have these ids.
    fn numbers_of(&self, number: usize, ids: Range<GameId>) -> Result<Range<u32>> {
        let segment = &self.segments()[number];
        let records = segment.meta.games;
        if ids == ALL {
            return Ok(0..records);
        }
        let first_from =
            |id: GameId| partition_point(0..records as usize, |game| Ok(segment.game_id(game as u32) < id));
        Ok(first_from(ids.start)? as u32..first_from(ids.end)? as u32)
    }

    /// The least range that has these ids, and the other records of their games.
    fn with_their_games(&self, ids: Range<GameId>, filter: &Filter) -> Result<Range<GameId>> {
        let mut wider = ids.clone();
        if ids != ALL && self.link_counts().copies > 0 {
            for number in 0..self.segments().len() {
                for part in self.links_for(number, filter)?.within(self.numbers_of(number, ids.clone())?) {
                    wider = wider.start.min(part.game.span.start)..wider.end.max(part.game.span.end);
                }
            }
        }
        Ok(wider)
    }

    /// The id from which games are among the store's last `count`.
    fn first_of_last(&self, count: u64, filter: &Filter) -> Result<GameId> {
        let mut left = count;
        for (number, segment) in self.segments().iter().enumerate().rev() {
            let amendments = self.amended(number)?.amendments;
            let links = self.links_for(number, filter)?;
            let uncounted =
                segment.meta.dropped_games + amendments.removed as u32 + links.copies.len() as u32;
            if let Some(rest) = left.checked_sub(segment.meta.games.saturating_sub(uncounted).into()) {
                left = rest;
                continue;
            }
            let mut first = segment.meta.games;
            if uncounted == 0 {
                first -= std::mem::take(&mut left) as u32;
            }
            while left > 0 && first > 0 {
                first -= 1;
                let is_dropped = segment.meta.dropped_games > 0 && segment.game(first)?.is_dropped();
                let is_copy = links.part(first, Concern::Counts).is_some_and(Part::is_copy);
                left -= u64::from(!is_dropped && !is_copy && !amendments.is_removed(first));
            }
            return Ok(if first < segment.meta.games {
                segment.game_id(first)
            } else {
                segment.meta.end_game()
            });
        }
        Ok(ALL.start)
    }
}
