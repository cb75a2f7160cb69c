//! The ranges of ids and of days outside which a filter keeps no game.

use std::ops::Range;

use super::{Condition, Filter};
use crate::copies::{Concern, Links, Part};
use crate::engine::partition_point;
use crate::games::date_code;
use crate::go::Date;
use crate::store::{GameId, Result, Store};

const ALL: Range<GameId> = GameId(0)..GameId(u64::MAX);

#[derive(Debug)]
pub(super) struct Window {
    /// The numbers outside which the filter keeps no record of the segment.
    pub numbers: Range<u32>,
    /// The ids among which a game's lead must be.
    pub leads: Range<GameId>,
    /// The numbers outside which it keeps every record.
    pub doubted: Range<u32>,
}

impl Store {
    #[inline]
    pub(super) fn window(&self, number: usize, filter: &Filter) -> Result<Window> {
        let mut leads = ALL;
        let mut named = ALL;
        for condition in &filter.conditions {
            match *condition {
                Condition::Last(count) => leads.start = leads.start.max(self.first_of_last(count, filter)?),
                Condition::ExceptLast(count) => leads.end = leads.end.min(self.first_of_last(count, filter)?),
                Condition::Game(ref ids) | Condition::Ids(ref ids) => {
                    named = common(named, self.with_their_games(ids.span(), filter)?)
                }
                _ => {}
            }
        }
        let newest = self.with_their_games(leads.clone(), filter)?;
        let numbers = self.numbers_of(number, common(named, newest))?;
        let doubted = match &filter.conditions[..] {
            [Condition::Except(ids)] => self.with_their_games(ids.span(), filter)?,
            _ => ALL,
        };
        Ok(Window { numbers, leads, doubted: self.numbers_of(number, doubted)? })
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
            let uncounted = amendments.removed as u32 + links.copies.len() as u32;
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
                let is_copy = links.part(first, Concern::Counts).is_some_and(Part::is_copy);
                left -= u64::from(!is_copy && !amendments.is_removed(first));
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

pub(super) fn common<T: Ord>(a: Range<T>, b: Range<T>) -> Range<T> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The codes of the days on which a game meets a condition, if that is on the date.
pub(super) fn days_of(condition: &Condition) -> Option<Range<u32>> {
    let after_unknown = first_day(0) + 1;
    match *condition {
        Condition::Since(date) => Some(date_code(date)..u32::MAX),
        Condition::Until(date) => Some(after_unknown..last_day(date) + 1),
        _ => None,
    }
}

/// A date code with 1 for a month or a day that is not known.
#[inline]
pub(super) fn first_day(code: u32) -> u32 {
    code.saturating_add(100 * u32::from(code.is_multiple_of(10_000)) + u32::from(code.is_multiple_of(100)))
}

/// A date code that is past every day of a year, a month or a day, and before any later one.
#[inline]
fn last_day(date: Date) -> u32 {
    date_code(date) + if date.month().is_none() { 9999 } else { date.day().map_or(99, |_| 0) }
}
